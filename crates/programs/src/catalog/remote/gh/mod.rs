//! `gh`, the client of GitHub.

mod api;
mod conversations;

pub(super) use api::{API, commented_endpoint};

use super::forge::{Forge, judge_repositories};
use super::{deleting, distrust_equals_signs, executing, group, privileged, publishing, query, request};
use crate::catalog::prelude::*;
use crate::catalog::text::jq::free_names;

const OUTPUT: Options = values(Role::Text, "--json, -q --jq, -t --template, -L --limit");
const WEB: Options = switches("-w --web");

pub(super) const PROGRAMS: &[Draft] = &[program("gh", "GitHub CLI 2.102")
    .probes("--version --help -h version help")
    .options(&[values(Role::Text, "-R --repo").inherited()])
    .subcommands(&[
        API,
        conversations::PULL_REQUESTS,
        conversations::ISSUES,
        conversations::DISCUSSIONS,
        RUNS,
        REPOSITORIES,
        RELEASES,
        group(
            "auth",
            &[
                query("status").options(&[
                    switches("-a --active"),
                    values(Role::Text, "-h --hostname, --json, --jq"),
                    switches("-t --show-token").dangerous(Danger::Escalates),
                ]),
                privileged("token"),
                privileged("login, logout, refresh, switch, setup-git, git-credential"),
            ],
        ),
        query("search").options(&[
            values(
                Role::Text,
                "--owner, --state, --match, --author, --assignee, --label, --language, --sort, --order, --created, \
                 --updated, --filename, --extension",
            ),
            switches("--include-prs, --merged, --archived"),
            OUTPUT,
            WEB,
        ]),
        group(
            "workflow",
            &[
                query("list ls").options(&[switches("-a --all"), OUTPUT]),
                query("view").options(&[switches("-y --yaml"), values(Role::Text, "-r --ref"), WEB]),
                publishing("run"),
                publishing("enable, disable"),
            ],
        ),
        group("label", &[LIST, query("create"), query("edit"), deleting("delete")]),
        group("cache", &[LIST, deleting("delete")]),
        group("gist", &[LIST, VIEW, CLONE, publishing("create new, edit, rename"), deleting("delete")]),
        group("secret", &[LIST, privileged("set"), deleting("delete remove")]),
        group("variable", &[LIST, query("get"), publishing("set"), deleting("delete remove")]),
        group("ssh-key, gpg-key", &[LIST, privileged("add"), deleting("delete")]),
        group("ruleset rs", &[LIST, VIEW, query("check")]),
        group("org", &[LIST]),
        group(
            "project",
            &[
                LIST,
                VIEW,
                query("item-list, field-list"),
                deleting("delete, item-delete, field-delete"),
                publishing("edit"),
            ],
        ),
        group("extension extensions ext", &[LIST, query("search"), executing("install, upgrade, exec")]),
        group("codespace cs", &[LIST, VIEW, executing("ssh"), publishing("cp, ports"), deleting("delete")]),
        group("alias", &[LIST, request("set, import, delete").dangerous(Danger::RunsAnything)]),
        group("config", &[LIST, privileged("get"), request("set").dangerous(Danger::ChangesSystem)]),
        group("skill", &[LIST, query("search, preview"), executing("install, update"), publishing("publish")]),
        group("agent-task", &[LIST, VIEW, publishing("create")]),
        executing("copilot"),
        query("co").never_widened(),
        query("status"),
        query("browse"),
    ])
    .throughout(|call| {
        distrust_equals_signs(call);
        reveal_environment(call);
        judge_repositories(call, Forge::GitHub);
    })];

const LIST: Draft = query("list ls").options(&[OUTPUT]);
const VIEW: Draft = query("view").options(&[OUTPUT, WEB]);
pub(super) const CLONE: Draft =
    query("clone").options(&[values(Role::Text, "-u --upstream-remote-name")]).refine(|call| {
        // What follows `--` is for `git clone`.
        let operands = call.operands();
        let (own, for_git) = operands.split_at(call.operands_before_dashes.unwrap_or(operands.len()));
        if let Some(&source) = own.first() {
            call.clone_to(source, own.get(1).copied());
        }
        call.assign(own.get(2..).unwrap_or_default(), &[Role::Place]);
        // The first word after it that is no option names the folder too.
        for &word in for_git.iter().filter(|word| !word.start().starts_with('-')) {
            call.touch(Access::Place, word);
        }
        let flags = call.operands().into_iter().filter(|word| word.start().starts_with('-') || word.text().is_none());
        for flag in flags.filter(|flag| !flag.start().starts_with("--depth")) {
            call.hazard(flag.word, Danger::RunsAnything);
        }
    });

const RUNS: Draft = group(
    "run",
    &[
        query("view").options(&[
            switches("--log, --log-failed, --exit-status, -v --verbose"),
            values(Role::Text, "-j --job, -a --attempt"),
            OUTPUT,
            WEB,
        ]),
        query("list ls").options(&[
            switches("-a --all"),
            values(
                Role::Text,
                "-b --branch, -w --workflow, -e --event, -s --status, -c --commit, -u --user, --created",
            ),
            OUTPUT,
        ]),
        query("watch").options(&[switches("--exit-status, --compact"), values(Role::Text, "-i --interval")]),
        query("download").options(&[values(Role::Text, "-n --name, -p --pattern, -D --dir")]).refine(download),
        query("rerun").options(&[switches("--failed, -d --debug"), values(Role::Text, "-j --job")]),
        query("cancel"),
        deleting("delete"),
    ],
);

const REPOSITORIES: Draft = group(
    "repo",
    &[
        query("view").options(&[values(Role::Text, "-b --branch"), OUTPUT, WEB]),
        LIST,
        CLONE,
        query("read-file, read-dir").options(&[values(Role::Text, "--ref"), values(Role::Write, "-o --output")]),
        query("set-default"),
        publishing("create new"),
        publishing("fork"),
        publishing("edit"),
        publishing("rename, archive, unarchive, autolink"),
        query("sync")
            .options(&[
                switches("--force").dangerous(Danger::RewritesHistory),
                values(Role::Text, "-b --branch, -s --source"),
            ])
            .refine(|call| {
                // With an operand it updates that remote repository.
                call.operands().iter().for_each(|target| call.hazard(target.word, Danger::Publishes));
            }),
        privileged("deploy-key"),
        deleting("delete"),
    ],
);

const RELEASES: Draft = group(
    "release",
    &[
        VIEW,
        LIST,
        query("download")
            .options(&[
                switches("--skip-existing"),
                values(Role::Text, "-p --pattern, -A --archive, -D --dir, -O --output"),
                switches("--clobber").dangerous(Danger::Deletes),
            ])
            .refine(download),
        publishing("create new")
            .options(&[
                values(Role::Text, "-t --title, -n --notes, --notes-start-tag, --target, --discussion-category"),
                switches("-d --draft, -p --prerelease, --generate-notes, --notes-from-tag, --verify-tag"),
                switches("--fail-on-no-commits"),
                attached(Role::Text, "--latest"),
                values(Role::Read, "-F --notes-file"),
            ])
            .operands(&[Role::Text, Role::Mention])
            .refine(create_release),
        publishing("edit"),
        publishing("upload"),
        deleting("delete, delete-asset"),
    ],
);

/// A grant may leave the tag and the notes free. It has to name each file that is uploaded.
fn create_release(call: &mut Call<'_>) {
    for asset in call.operands().iter().skip(1) {
        call.hazard(asset.word, Danger::Publishes);
    }
    // A yes to a draft or a pre-release is not a yes to a real one.
    if !call.is_doubtful && !call.has(&["-d", "-p"]) {
        call.pin_through(call.command_word);
    }
}

/// The service names the files, unless `-O` does.
pub(super) fn download(call: &mut Call<'_>) {
    match call.value(&["-O"]) {
        Some(file) if file.text() == Some("-") => {}
        Some(file) => call.touch(Access::Write, file),
        None => call.fill(&call.values(&["-D"])),
    }
}

/// A `--jq` filter can read the environment, through `env` or `$ENV`.
fn reveal_environment(call: &mut Call<'_>) {
    let names_it = |filter| free_names(filter).iter().any(|name| matches!(*name, "env" | "ENV"));
    if call.values(&["-q", "--jq"]).iter().any(|filter| filter.text().is_none_or(names_it)) {
        call.add(ProgramEffect::Environment(None));
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("gh --version", "nothing"),
        ("gh run view 1 --log-failed -R a/b", "network; grant gh run view :*"),
        ("gh run list --jq .[].env", "network; grant gh run list :*"),
        ("gh run list --jq env.TOKEN", "network, environment; grant gh run list :*"),
        ("gh auth status -t", "change, network; hazard -t; grant exact"),
        ("gh auth token", "network; hazard token; grant exact"),
        ("gh secret set KEY", "network, mention KEY; hazard set; grant never"),
        ("gh repo delete a/b", "network, mention a/b; hazard delete; repository a/b; grant exact"),
        ("gh repo clone a/b -- -ux", "network, place b; hazard -ux; grant exact"),
        ("gh pr view 1 -R a.example/b/c", "network; hazard a.example/b/c; grant exact"),
        ("gh pr view https://github.com/a/b/pull/1", "network; grant gh pr view :*"),
        (
            "gh pr view https://github.com@a.example/a/b/pull/1",
            "network; hazard https://github.com@a.example/a/b/pull/1; grant exact",
        ),
        ("gh repo clone git@github.com:a/b", "network, place b; grant gh repo clone :*"),
        ("gh pr comment 1 -R a/b", "network; repository a/b; grant gh pr comment :*"),
        ("gh release download v1 -D out", "network, place out; grant gh release download :*"),
        ("gh gist clone 1 -- -ux", "network, place 1; hazard -ux; grant exact"),
        ("gh pr comment 1 --attach a.png", "read a.png, change, network; hazard a.png; grant exact"),
    ]);
}
