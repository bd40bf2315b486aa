//! Subcommands that talk to other repositories.

use super::changes::{MERGING, SKIP_HOOKS, STRATEGY};
use super::{hazardous, reader, surely_has, writer};
use crate::TreeFilter;
use crate::catalog::prelude::*;
use crate::destination::clone_operands;

const TALK: Options = switches("-q --quiet, -v --verbose, --progress, --no-progress, -4 --ipv4, -6 --ipv6");
const FETCHING: Options = switches(
    "--all, -p --prune, -t --tags, --no-tags, --unshallow, --dry-run, --set-upstream, --no-recurse-submodules",
);
const DEPTH: Options = values(Role::Text, "--depth, --deepen, --shallow-since, --shallow-exclude, --filter");
const JOBS: Options = values(Role::Text, "-j --jobs");
const SUBMODULES: Options = attached(Role::Text, "--recurse-submodules");
const UPLOAD_PACK: Options = values(Role::Code, "--upload-pack");
const OVERWRITING: Options =
    switches("-f --force, -P --prune-tags, -u --update-head-ok").dangerous(Danger::RewritesHistory);
const REFMAP: Options = values(Role::Text, "--refmap").dangerous(Danger::RewritesHistory);

pub(super) const PUSH: Draft = writer("push")
    .does(Work::Push)
    .uses_network()
    .options(&[
        switches(
            "-u --set-upstream, --all --branches, --tags, --follow-tags, -n --dry-run, --porcelain, --atomic, \
             --verify, --force-if-includes",
        ),
        values(Role::Text, "-o --push-option, --recurse-submodules"),
        switches("-f --force").dangerous(Danger::RewritesHistory),
        attached(Role::Text, "--force-with-lease").dangerous(Danger::RewritesHistory),
        switches("-d --delete, --mirror, --prune").dangerous(Danger::Deletes),
        values(Role::Mention, "--repo").dangerous(Danger::Publishes),
        values(Role::Code, "--receive-pack --exec"),
        TALK,
        SKIP_HOOKS,
    ])
    .refine(push);

pub(super) const FETCH: Draft = writer("fetch")
    .does(Work::Fetch)
    .uses_network()
    .options(&[
        switches("-m --multiple, --atomic, --refetch, -n"),
        switches("--stdin").dangerous(Danger::Obscures),
        TALK,
        FETCHING,
        DEPTH,
        JOBS,
        SUBMODULES,
        OVERWRITING,
        REFMAP,
        UPLOAD_PACK,
    ])
    .refine(fetch);

pub(super) const PULL: Draft = writer("pull")
    .does(Work::Fetch)
    .uses_network()
    .options(&[
        switches("--no-rebase"),
        attached(Role::Text, "-r --rebase, -j --jobs"),
        TALK,
        MERGING,
        FETCHING,
        STRATEGY,
        DEPTH,
        SUBMODULES,
        OVERWRITING,
        REFMAP,
        UPLOAD_PACK,
        SKIP_HOOKS,
    ])
    .refine(fetch);

pub(super) const CLONE: Draft = writer("clone")
    .uses_network()
    .options(&[
        switches(
            "--bare, --mirror, -n --no-checkout, --single-branch, --no-single-branch, --no-tags, --sparse, \
             --recursive, --shallow-submodules, -l --local, --no-local, --no-hardlinks, -s --shared",
        ),
        values(Role::Text, "-b --branch, -o --origin"),
        values(Role::Mention, "--reference, --reference-if-able"),
        values(Role::Place, "--separate-git-dir"),
        values(Role::Text, "-c --config").dangerous(Danger::RunsAnything),
        values(Role::Mention, "--template").dangerous(Danger::RunsAnything),
        values(Role::Code, "-u --upload-pack"),
        TALK,
        DEPTH,
        JOBS,
        SUBMODULES,
    ])
    .refine(|call| {
        if let Some(&source) = call.operands().first() {
            contact(call, source);
            // A clone of a folder is a copy of all that git tracks there.
            let folder = source.strip_prefix("file://").unwrap_or(source);
            if folder.text().is_some_and(|text| !text.contains(':')) {
                call.visit(Access::Read, &[folder], TreeFilter { tracked_only: true, ..TreeFilter::default() });
            }
        }
        clone_operands(call);
    });

pub(super) const LS_REMOTE: Draft = reader("ls-remote")
    .does(Work::Fetch)
    .uses_network()
    .options(&[
        switches("-b -h --branches --heads, -t --tags, --refs, --symref, --exit-code, --get-url, -q --quiet"),
        values(Role::Text, "--sort"),
        values(Role::Code, "--upload-pack --exec"),
    ])
    .refine(|call| call.operands().into_iter().take(1).for_each(|remote| contact(call, remote)));

pub(super) const REMOTE: Draft = reader("remote").options(&[switches("-v --verbose").inherited()]).subcommands(&[
    reader("get-url").options(&[switches("--push, --all")]).operands(&[Role::Text]),
    reader("show").does(Work::Fetch).options(&[switches("-n")]).refine(|call| {
        if !call.operands().is_empty() && !surely_has(call, &["-n"]) {
            call.add(ProgramEffect::Network);
            call.operands().into_iter().for_each(|remote| contact(call, remote));
        }
    }),
    writer("update").does(Work::Fetch).uses_network().options(&[switches("-p --prune")]).operands(&[Role::Text]),
    writer("prune, set-head").uses_network().operands(&[Role::Text]),
    writer("rename, set-branches").operands(&[Role::Text]),
    // These decide where a granted `git push` sends the project.
    hazardous("add", Danger::Publishes).refine(keep_passwords_out),
    hazardous("set-url", Danger::Publishes).refine(keep_passwords_out),
    hazardous("remove rm", Danger::Deletes),
]);

/// Reports what it takes to reach `remote`, which is a name, a path or a URL.
pub(super) fn contact<'a>(call: &mut Call<'a>, remote: ArgValue<'a>) {
    keep_passwords_out(call);
    let text = remote.start();
    let scheme = text.split_once("://").map(|(scheme, _)| scheme);
    if let Some(path) = remote.strip_prefix("file://") {
        call.touch(Access::Mention, if text.contains('%') { path.obscured() } else { path });
    } else if text.contains("::") || scheme.is_some_and(|scheme| !matches!(scheme, "https" | "http" | "ssh" | "git")) {
        call.hazard(remote.word, Danger::RunsAnything);
    } else if scheme.is_none() && is_address(remote) {
        call.touch(Access::Mention, remote);
    }
}

fn keep_passwords_out(call: &mut Call<'_>) {
    let has_password = |url: &ArgValue<'_>| url.start().starts_with("http") && url.start().contains('@');
    if call.operands().iter().any(has_password) {
        call.widen(Widening::Never);
    }
}

/// Whether it may be something other than the name of a remote that is already set up.
fn is_address(remote: ArgValue<'_>) -> bool {
    remote.text().is_none_or(|text| text.contains([':', '/']) || text.starts_with(['.', '~']))
}

fn push(call: &mut Call<'_>) {
    // A tag may start a release, and an option for the server may merge.
    if call.has(&["--all", "--tags", "--follow-tags", "-o", "--recurse-submodules"]) {
        call.does_more();
    }
    let operands = call.operands();
    if let Some(&remote) = operands.first().filter(|&&remote| is_address(remote)) {
        keep_passwords_out(call);
        call.hazard(remote.word, Danger::Publishes);
    }
    for refspec in operands.iter().skip(1) {
        match refspec.start().chars().next() {
            Some('+') => call.hazard(refspec.word, Danger::RewritesHistory),
            // An object name of zeros deletes, as an empty one does.
            Some(_) if refspec.start().trim_start_matches('0').starts_with(':') => {
                call.hazard(refspec.word, Danger::Deletes);
            }
            Some(_) if refspec.start().contains('*') => call.hazard(refspec.word, Danger::Publishes),
            None if call.operands_before_dashes.is_some() => call.hazard(refspec.word, Danger::Obscures),
            _ => {}
        }
    }
}

fn fetch(call: &mut Call<'_>) {
    if call.meaning.path[1] == "fetch" && call.has(&["-m"]) {
        call.does_more();
    }
    for (index, operand) in call.operands().into_iter().enumerate() {
        if index == 0 || call.has(&["-m"]) {
            keep_passwords_out(call);
            // A grant such as `git fetch :*` covers only the configured remotes. Any other address could bring in
            // anyone's code, so a grant has to name it.
            if is_address(operand) {
                call.hazard(operand.word, Danger::RunsAnything);
                call.mention(operand);
            }
        } else if writes_local_refs(operand) {
            call.hazard(operand.word, Danger::RewritesHistory);
        }
    }
}

/// Whether a fetch of `refspec` may set or prune anything but the record of a remote's branches.
fn writes_local_refs(refspec: ArgValue<'_>) -> bool {
    match refspec.split_once(':') {
        Some((_, target)) => !target.start().starts_with("refs/remotes/"),
        None => refspec.text().is_none() && refspec.certainty != crate::Certainty::Atom,
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("git push -u origin HEAD:topic", "repository, change, network; grant git push :*"),
        ("git push -uf origin", "repository, change, network; hazard -uf; grant exact"),
        ("git push origin +main :old", "repository, change, network; hazard +main :old; grant exact"),
        ("git push origin -- …", "repository, change, network; hazard …; grant exact"),
        ("git push --del", "repository, change, unknown --del, network; hazard --del; grant exact"),
        ("git push host:repo", "repository, change, network; hazard host:repo; grant exact"),
        ("git fetch --prune origin main", "repository, change, network; grant git fetch :*"),
        ("git fetch origin +a:main", "repository, change, network; hazard +a:main; grant exact"),
        ("git fetch origin a:b", "repository, change, network; hazard a:b; grant exact"),
        ("git fetch origin +a:refs/remotes/origin/a", "repository, change, network; grant git fetch :*"),
        ("git fetch ext::sh", "repository, change, network, mention ext::sh; hazard ext::sh; grant exact"),
        ("git pull a:r", "repository, change, network, mention a:r; hazard a:r; grant exact"),
        (
            "git clone file:///srv/r out",
            "change, network, mention /srv/r, read tree /srv/r (tracked), place out; grant git clone :*",
        ),
        ("git clone https://me:pw@a.example/r", "change, network, place r; grant never"),
        ("git remote -v", "repository, settings remote.*, settings url.*"),
        ("git remote show origin", "repository, network, settings remote.*, settings url.*; grant git remote show :*"),
        ("git clone ext::sh", "change, network, place sh; hazard ext::sh; grant exact"),
        ("git pull -j --force", "repository, change, network; hazard --force; grant exact"),
    ]);
}
