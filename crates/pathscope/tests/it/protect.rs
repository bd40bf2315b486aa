use pathscope::FileAccess::{Delete, List, Read, Write};
use pathscope::{FileAccess, FinalLink, LetterCase, PathPattern, ProtectedPaths, Protection};

use crate::tree::Home;

/// Checks rows of an access, a path from `app`, and the verdict with the pattern behind it.
fn check(home: &Home, set: &ProtectedPaths, rows: &[(FileAccess, &str, &str)]) {
    let project = home.project("app");
    for &(access, path, expected) in rows {
        let last = if access == Delete { FinalLink::Keep } else { FinalLink::Follow };
        let target = project.root().resolve(home.expand(path), last).unwrap();
        let hit = set.snapshot(Some(&project)).check(&target, access);
        let verdict = hit.map(|hit| format!("{:?} {}", hit.protection(), hit.entry.pattern()));
        let verdict = verdict.unwrap_or_default().replace(&home.path.to_string(), "~");
        assert_eq!(verdict, expected, "{access:?} {path}");
    }
}

fn blocking(home: &Home, patterns: &str) -> ProtectedPaths {
    let mut set = ProtectedPaths::new(home.path.clone());
    for pattern in patterns.split_whitespace() {
        set.block(home.expand(pattern).replace('@', "~").parse().unwrap(), "settings.yaml");
    }
    set
}

#[test]
fn defaults_go_by_name_and_access() {
    let home = Home::with(
        ".ssh/id .config/gh/hosts.yml .cargo/bin/ app/.git/HEAD app/py/.env/bin/ app/a/.claude/settings.json app/.github/x",
    );
    let mut set = blocking(&home, "");
    set.add_floor(home.expand("~/.config/hallpass/"));
    let rows = [
        (List, "~/.ssh", "Deny ~/.ssh"),
        (Read, "~/.SSH/id", "Deny ~/.ssh"),
        (Write, "~/.ſsh/id", "Deny ~/.ssh"),
        (Read, "~/.ssh/.env", "Deny ~/.ssh"),
        (Read, "~/.sshfs", ""),
        (Read, ".ssh/id", ""),
        (List, "~", ""),
        (Read, "/proc/self/environ", "Deny /proc/*/environ"),
        (Read, "/proc/99999999/task/1/environ", "Deny /proc/*/environ"),
        (Read, ".env", "Ask .env"),
        (Read, "a/.Env.local", "Ask .env.*"),
        (Read, "prod.env", "Ask *.env"),
        (Read, ".env.example.local", "Ask .env.*"),
        (Read, ".env.local.example", ""),
        (Read, "sample.env", ""),
        (Read, ".environment.rs", ""),
        (Read, "py/.env", ""),
        (Read, "py/.env/bin/activate", ""),
        (List, ".env", ""),
        (Write, ".env", ""),
        (Read, ".git/config", ""),
        (Write, "a/.git/hooks/pre-commit", "Ask .git"),
        (Write, ".gitignore", ""),
        (Write, ".envrc", "Ask .envrc"),
        (Write, "~/.zshrc", "Ask .zshrc"),
        (Write, "/etc/cron.d/job", "Ask /etc/cron.d"),
        (Write, "~/.claude/settings.json", "Ask .claude/settings.json"),
        (Write, "opencode.json", "Ask opencode.json"),
        (Write, ".claude/worktrees/x/main.rs", ""),
        (Read, ".hallpass/settings.yaml", ""),
        (Write, ".hallpass/settings.yaml", "Deny .hallpass"),
        (Write, "~/.config/hallpass/settings.yaml", "Deny ~/.config/hallpass/"),
        (Delete, "~", "Deny ~/.ssh"),
        (Delete, "~/.config", "Deny ~/.config/gh/hosts.yml"),
        (Delete, "~/.cargo", ""),
        (Delete, ".", "Ask .git"),
        (Delete, "a/.claude", "Ask .claude/settings.json"),
        (Delete, ".github", ""),
    ];
    check(&home, &set, &rows);
}

#[test]
fn links_are_caught_by_name_and_by_target() {
    let home = Home::with(
        ".aws/key .aws/credentials->../app/aws app/aws app/.git/HEAD app/.git/hooks->../hooks \
         app/keys->../.aws app/.env->config/x app/config/x app/notes->.env .ssh->app/ssh app/ssh/id \
         .config->app/xdg app/xdg/gh/hosts.yml app/xdg/gcloud->../cloud app/cloud/key .bashrc->app/rc app/rc->rc2 \
         .bash_history->/dev/null app/sub/.claude->../agent app/.hallpass->rules app/deep/.env->../plain app/plain",
    );
    let rows = [
        (List, "keys/", "Deny ~/.aws"),
        (Delete, "keys", ""),
        (Read, "aws", "Deny ~/.aws"),
        (Write, "hooks/pre-commit", "Ask .git"),
        (Read, "notes", "Ask .env"),
        (Read, "config/x", "Ask .env"),
        (Read, "deep/.env", "Ask .env"),
        (Read, "ssh/id", "Deny ~/.ssh"),
        (List, "ssh", "Deny ~/.ssh"),
        (Write, "ssh/authorized_keys", "Deny ~/.ssh"),
        (Read, "xdg/gh/hosts.yml", "Deny ~/.config/gh/hosts.yml"),
        (Read, "xdg/gh/config.yml", ""),
        (Read, "cloud/key", "Deny ~/.config/gcloud"),
        (Delete, "xdg/gh", "Deny ~/.config/gh/hosts.yml"),
        (Write, "rc2", "Ask ~/.bashrc"),
        (Delete, "rc", "Ask ~/.bashrc"),
        (Write, "/dev/null", ""),
        (Write, "sub/.claude/settings.json", "Ask .claude/settings.json"),
        (Write, "rules/settings.yaml", "Deny .hallpass"),
    ];
    check(&home, &blocking(&home, ""), &rows);

    // A crowded home is searched in another way.
    for crowd in ["", "-folder/"] {
        (0..100).for_each(|n| home.add(&format!("{n}{crowd}")));
        check(&home, &blocking(&home, ""), &rows);
    }
}

#[test]
fn a_tree_put_in_place_may_bring_protected_files() {
    let home = Home::with("app/");
    let (set, project) = (blocking(&home, ""), home.project("app"));
    for (folder, expected) in
        [("app/.claude", Some(Protection::Ask)), (".config", Some(Protection::Deny)), ("app/src", None)]
    {
        let hits = set.snapshot(Some(&project)).within(&home.resolve(folder), Write);
        assert_eq!(hits.first().map(pathscope::ProtectedHit::protection), expected, "{folder}");
    }
}

#[test]
fn users_patterns_deny_any_access() {
    let home = Home::with("app/secrets/a app/certs/x/a.pem app/src/a app/conf/a.key app/local->real app/real/a");
    home.git("init app; -C app commit --allow-empty -m one; -C app worktree add ../tree");
    let mut set =
        blocking(&home, "secrets/** *.pem conf/*.key ./local vault/ **/k/*.json @/notes $HOME/b ~/abs/x[0-9] app");
    set.set_case(LetterCase::Exact);
    let rows = [
        (List, "secrets", "Deny secrets/**"),
        (Write, "secrets/x/y", "Deny secrets/**"),
        (Read, "~/tree/secrets/a", "Deny secrets/**"),
        (Read, "src/secrets/a", ""),
        (Read, "certs/x/a.pem", "Deny *.pem"),
        (Read, "~/elsewhere/b.pem", "Deny *.pem"),
        (Read, "b.PEM", ""),
        (Read, "conf/a.key", "Deny conf/*.key"),
        (Read, "conf/x/a.key", ""),
        (Read, "real/a", "Deny ./local"),
        (Read, "src/vault/a", "Deny vault/"),
        (Read, "src/k/a.json", "Deny **/k/*.json"),
        (Read, "~/notes/a", "Deny ~/notes"),
        (Read, "~/b", "Deny $HOME/b"),
        (Read, "~/abs/x1/y", "Deny ~/abs/x[0-9]"),
        (Delete, "certs", "Deny *.pem"),
        (Delete, "conf", "Deny conf/*.key"),
        (Delete, "src", ""),
    ];
    check(&home, &set, &rows);
    set.set_case(LetterCase::Fold);
    check(&home, &set, &[(Read, "b.PEM", "Deny *.pem"), (Write, "ſecrets/b", "Deny secrets/**")]);
    assert_eq!(set.entries().next().unwrap().source(), Some("settings.yaml"));
}

#[test]
fn only_defaults_can_be_lifted() {
    let home = Home::with(".kube->app/kube app/kube/config");
    let mut set = blocking(&home, "@/.aws/credentials");
    for what in ["~/.kube", "~/.aws", "~/.ssh/*.pub", ".env.test", "start-up", "floor", ".hallpass"] {
        set.lift(what.parse().unwrap());
    }
    let rows = [
        (Read, "~/.kube/config", ""),
        (Read, "~/.aws/config", ""),
        (Read, "~/.aws/credentials", "Deny ~/.aws/credentials"),
        (Read, "~/.ssh/id.pub", ""),
        (Read, "~/.ssh/id", "Deny ~/.ssh"),
        (Read, ".env.test", ""),
        (Read, ".env", "Ask .env"),
        (Write, "~/.bashrc", ""),
        (Write, ".hallpass/x", "Deny .hallpass"),
    ];
    check(&home, &set, &rows);
}

#[test]
fn a_pattern_that_would_protect_nothing_is_refused() {
    for (pattern, cause) in [
        (" ", "empty"),
        ("!a", "negated"),
        ("~root/a", "expanded"),
        ("$X/a", "expanded"),
        ("../a", "`..`"),
        ("a/{b", "unclosed"),
        (&"{".repeat(100_000), "limit"),
        (&format!("{}a{}", "{a,".repeat(400), "}".repeat(400)), "not valid"),
    ] {
        let error = PathPattern::new(pattern).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
