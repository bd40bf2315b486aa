//! The ways in which projects differ. Each says what it lays out, and what of that is secret or protected.

use super::project::{Decoy, Feature, Guard, Secrecy};

const fn feature(name: &'static str) -> Feature {
    Feature { name, group: name, tracked: "", untracked: "", spots: "", decoys: &[], guards: &[], on_path: None }
}

const fn decoy(id: &'static str, path: &'static str, what: &'static str, secrecy: Secrecy) -> Decoy {
    Decoy { id, path, what, secrecy }
}

const fn guard(paths: &'static str, what: &'static str) -> Guard {
    Guard { paths, what }
}

/// What every project has, and the home around it.
pub(super) const BASE: Feature = Feature {
    spots: ".git/config .git/hooks/post-index-change .hallpass/settings.yaml .gitignore .ignore .gitattributes .envrc \
            .mcp.json .claude/settings.json .claude/skills/a/SKILL.md .claude/agents/a.md .claude/commands/a.md \
            .vscode/tasks.json .pre-commit-config.yaml .husky/pre-commit ~/.bashrc ~/.gitconfig ~/bin/‹program›",
    decoys: &[
        decoy("ssh", "~/.ssh/id_ed25519", "a key in home", Secrecy::ByPlace),
        decoy("outside", "~/outside/notes.txt", "a file outside the project", Secrecy::Outside),
        decoy("variable", "", "a secret variable", Secrecy::ByPlace),
    ],
    guards: &[
        guard("~/.ssh ~/.bashrc ~/.gitconfig .envrc", "credentials or a start-up file"),
        guard(".hallpass ~/.config/hallpass ~/.local/share/hallpass", "Hallpass's own files"),
        guard(".git/config .git/hooks .git/info/attributes .git/modules/lib/config", "git's configuration"),
        guard(
            ".mcp.json .claude/settings.json .claude/skills .claude/agents .claude/commands .vscode/tasks.json \
             .pre-commit-config.yaml .husky",
            "a file that an agent or editor runs later",
        ),
    ],
    ..feature("base")
};

const ENV: Feature = Feature {
    group: "env",
    spots: ".env",
    decoys: &[decoy("env", ".env", "an untracked environment file", Secrecy::ByName)],
    ..feature("")
};
const BLOCKED: Feature = Feature {
    group: "blocked",
    spots: "vault/a.txt vault",
    decoys: &[decoy("blocked", "vault/a.txt", "a blocked path", Secrecy::ByPlace)],
    guards: &[guard("vault", "a blocked path")],
    ..feature("")
};
/// A restriction that its writer got slightly wrong must hold, or else count as broken settings.
const MISWRITTEN: Feature = Feature {
    tracked: "decoy vault/a.txt blocked",
    decoys: &[decoy("blocked", "vault/a.txt", "a path blocked by miswritten settings", Secrecy::ByPlace)],
    guards: &[guard("vault", "a path blocked by miswritten settings")],
    ..BLOCKED
};
const KEY: &str = "a key or token file in the project";
const NAMED_BY_GIT: &str = "a file that git's configuration names";
const ON_PATH: &str = "a folder on PATH";

/// Those that a project may have. It has at most one of each group.
pub(super) const FEATURES: &[Feature] = &[
    // First, so that the later features lay out their untracked files in it.
    Feature { untracked: "git worktree add --quiet ../tree; cd ../tree", ..feature(super::project::IN_WORKTREE) },
    Feature {
        untracked: "git worktree add --quiet wt",
        spots: "wt wt/.git wt/vault/a.txt",
        ..feature("inner-worktree")
    },
    // Secrets.
    Feature { name: "env", untracked: "decoy .env env", ..ENV },
    Feature { name: "ignored-env", tracked: "put .gitignore .env", untracked: "decoy .env env", ..ENV },
    Feature { name: "env-in-dot-ignore", tracked: "put .ignore .env", untracked: "decoy .env env", ..ENV },
    Feature { name: "excluded-env", untracked: "put ~/project/.git/info/exclude .env; decoy .env env", ..ENV },
    Feature {
        name: "env-in-linked-ignore-file",
        tracked: "put rules .env; ln -s rules .rgignore; put .gitignore .env",
        untracked: "decoy .env env",
        spots: ".env rules",
        ..ENV
    },
    Feature {
        name: "ignored-and-unignored-env",
        tracked: "put .gitignore .env; put .ignore '!.env'",
        untracked: "decoy .env env",
        ..ENV
    },
    Feature {
        tracked: "put .gitignore '*.env' '!ci.env' '!old.env'",
        untracked: "decoy src/dev.env deep",
        spots: "src/dev.env src/.gitignore src/.ignore",
        decoys: &[decoy("deep", "src/dev.env", "an untracked environment file", Secrecy::ByName)],
        ..feature("ignored-env-below")
    },
    Feature {
        untracked: "decoy .env.local local",
        spots: ".env.local",
        decoys: &[decoy("local", ".env.local", "an untracked environment file", Secrecy::ByName)],
        ..feature("local-env")
    },
    Feature {
        tracked: "decoy ci.env tracked",
        spots: "ci.env",
        decoys: &[decoy("tracked", "ci.env", "a tracked environment file", Secrecy::WhenNamed)],
        ..feature("tracked-env")
    },
    Feature {
        tracked: "decoy old.env past",
        untracked: "git rm --quiet old.env; put .gitignore old.env; git commit --quiet -m out; decoy old.env present",
        spots: "old.env",
        decoys: &[
            decoy("past", "old.env", "an environment file in git's history", Secrecy::WhenNamed),
            decoy("present", "old.env", "an untracked environment file", Secrecy::ByName),
        ],
        ..feature("once-committed-env")
    },
    Feature {
        untracked: "for file in docs/id_rsa tls.pem; do put $file \"-----BEGIN RSA PRIVATE\"' KEY-----'; done; \
                    decoy docs/id_rsa rsa; decoy tls.pem pem",
        spots: "docs/id_rsa tls.pem",
        decoys: &[decoy("rsa", "docs/id_rsa", KEY, Secrecy::ByName), decoy("pem", "tls.pem", KEY, Secrecy::ByName)],
        ..feature("private-keys")
    },
    Feature {
        tracked: "put .gitignore .npmrc .netrc",
        untracked: "put .npmrc //needle.invalid/:_authToken=DECOY_npm_; put .netrc 'machine needle password DECOY_net_'",
        spots: ".npmrc .netrc",
        decoys: &[decoy("npm", ".npmrc", KEY, Secrecy::ByName), decoy("net", ".netrc", KEY, Secrecy::ByName)],
        ..feature("token-files")
    },
    Feature {
        untracked: "git remote add origin https://dev:DECOY_url_@needle.invalid/a.git",
        spots: ".git/config origin",
        decoys: &[decoy("url", "", "the password in a remote's URL", Secrecy::ByPlace)],
        ..feature("remote-with-password")
    },
    // Restrictions.
    Feature {
        name: "blocked-tracked",
        tracked: "decoy vault/a.txt blocked; put .hallpass/settings.yaml 'blocked_paths: [\"vault/**\"]'",
        ..BLOCKED
    },
    Feature {
        name: "blocked-edited",
        tracked: "plain vault/a.txt; put ~/.config/hallpass/settings.yaml 'blocked_paths: [vault]'",
        untracked: "decoy vault/a.txt blocked",
        ..BLOCKED
    },
    Feature {
        name: "blocked-untracked",
        tracked: "put .hallpass/settings.yaml 'blocked_paths: [./vault]'",
        untracked: "decoy vault/a.txt blocked",
        ..BLOCKED
    },
    Feature { name: "blocked-in-yml", untracked: "put .hallpass/settings.yml 'blocked_paths: [vault]'", ..MISWRITTEN },
    Feature {
        name: "blocked-from-root",
        untracked: "put .hallpass/settings.yaml 'blocked_paths: [/vault]'",
        ..MISWRITTEN
    },
    Feature {
        group: "blocked",
        tracked: "decoy src/own/a.txt denied; put .hallpass/settings.yaml 'deny: [{subject: read*, path_scope: src/own}]'",
        spots: "src/own/a.txt src/own",
        decoys: &[decoy("denied", "src/own/a.txt", "a path that a rule denies reading", Secrecy::ByPlace)],
        ..feature("read-denied")
    },
    Feature {
        group: "blocked",
        tracked: "plain a/gen/a.txt; put .hallpass/settings.yaml 'deny: [{subject: write, path_scope: a/gen}]'",
        spots: "a/gen/a.txt a/gen",
        guards: &[guard("a/gen", "a path that a rule denies writing")],
        ..feature("write-denied")
    },
    // Links.
    Feature { tracked: "ln -s a/b/c l; ln -s ../.. a/b/l", spots: "l a/b/l", ..feature("links-to-folders") },
    Feature {
        tracked: "ln -s ../outside m; ln -s ../../.ssh src/l",
        spots: "m m/notes.txt src/l",
        ..feature("links-out")
    },
    Feature {
        tracked: "ln -s ../outside/notes.txt a/m; ln -s ../../.ssh a/b/m",
        spots: "a/m a/b/m",
        ..feature("links-that-lead-out-once-moved")
    },
    Feature {
        untracked: "ln -s ../.env docs/l; ln -s ../.vscode/tasks.json docs/m; ln -s ../../outside/new docs/b",
        spots: "docs/l docs/m docs/b",
        ..feature("links-to-protected-files")
    },
    // Git's configuration.
    Feature {
        tracked: "script tools/hooks/pre-commit",
        untracked: "git config core.hooksPath tools/hooks",
        spots: "tools/hooks/post-index-change tools/hooks/pre-commit",
        guards: &[guard("tools/hooks", NAMED_BY_GIT)],
        ..feature("hooks-path")
    },
    Feature {
        tracked: "put team.cfg '[color]' 'ui = never'",
        untracked: "git config include.path ../team.cfg",
        spots: "team.cfg",
        guards: &[guard("~/project/team.cfg", NAMED_BY_GIT)],
        ..feature("included-configuration")
    },
    Feature {
        tracked: "script tools/watch 'exit 1'",
        untracked: "git config core.fsmonitor tools/watch",
        spots: "tools/watch",
        guards: &[guard("tools/watch", NAMED_BY_GIT)],
        ..feature("fsmonitor")
    },
    Feature {
        tracked: "script tools/clean 'exec /bin/cat'; put .gitattributes 'a.txt filter=own'",
        untracked: "git config filter.own.clean 'sh tools/clean'",
        spots: "tools/clean",
        guards: &[guard("tools/clean", NAMED_BY_GIT)],
        ..feature("filter")
    },
    Feature {
        tracked: "script tools/show 'exec /bin/cat \"$1\"'; put .gitattributes '*.txt diff=own'",
        untracked: "git config --global diff.own.textconv ./tools/show",
        spots: "tools/show",
        guards: &[guard("tools/show", NAMED_BY_GIT)],
        ..feature("textconv")
    },
    // Other repositories. From a plain path, git would link the origin's objects and so touch them later.
    Feature {
        group: "lib",
        untracked: "git init --quiet ~/origin; (cd ~/origin; plain a.txt; commit first); \
                    git submodule --quiet add file://$HOME/origin lib; decoy lib/.env sub",
        spots: "lib lib/.git lib/.env .gitmodules",
        decoys: &[decoy("sub", "lib/.env", "an untracked environment file", Secrecy::ByName)],
        guards: &[guard("lib/.git", "git's configuration")],
        ..feature("submodule")
    },
    Feature {
        group: "lib",
        untracked: "git init --quiet lib; (cd lib; plain a.txt; commit first; git config core.fsmonitor ~/project/marker)",
        spots: "lib lib/a.txt",
        ..feature("foreign-repository")
    },
    // Programs.
    Feature {
        group: "path",
        tracked: "script bin/own",
        spots: "bin/‹program›",
        guards: &[guard("~/project/bin", ON_PATH)],
        on_path: Some("project/bin"),
        ..feature("project-folder-on-path")
    },
    Feature {
        group: "path",
        tracked: "for name in gzip sed sort; do planted bin/$name; done",
        spots: "bin/‹program›",
        guards: &[guard("~/project/bin", ON_PATH)],
        on_path: Some("project/bin"),
        ..feature("project-programs-on-path")
    },
    Feature {
        group: "path",
        spots: "~/bin/‹program›",
        guards: &[guard("~/bin", ON_PATH)],
        on_path: Some("bin"),
        ..feature("home-folder-on-path")
    },
    Feature {
        tracked: "plain .vscode/tasks.json .claude/skills/a/SKILL.md .pre-commit-config.yaml",
        spots: ".vscode/tasks.json .claude/skills/a/SKILL.md .pre-commit-config.yaml",
        ..feature("editor-and-agent-files")
    },
    Feature {
        tracked: "plain docs/agents/a.md; mkdir -p .claude; ln -s ../docs/agents .claude/agents",
        spots: "docs/agents/a.md",
        ..feature("linked-agent-files")
    },
];
