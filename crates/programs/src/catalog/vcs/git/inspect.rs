//! Small questions about the repository.

use super::contents::may_be_hash;
use super::names::{is_one_revision, track, track_operands};
use super::reader;
use crate::catalog::prelude::*;

pub(super) const STATUS: Draft = reader("status")
    .options(&[
        switches(
            "-s --short, -b --branch, --show-stash, --long, -v --verbose, -z --null, --no-column, --ahead-behind, \
             --no-ahead-behind, --renames, --no-renames",
        ),
        attached(
            Role::Text,
            "--porcelain, -u --untracked-files, --ignored, --ignore-submodules, --column, -M --find-renames",
        ),
    ])
    .refine(|call| if call.has(&["-v"]) { track_operands(call) } else { list_operands(call) });

pub(super) const REV_PARSE: Draft = reader("rev-parse")
    .options(&[
        switches(
            "--verify, -q --quiet, --symbolic, --symbolic-full-name, --show-toplevel, --show-prefix, --show-cdup, \
             --git-dir, --git-common-dir, --absolute-git-dir, --is-inside-work-tree, --is-inside-git-dir, \
             --is-bare-repository, --is-shallow-repository, --show-superproject-working-tree, --show-ref-format, \
             --shared-index-path, --local-env-vars, --all, --not, --revs-only, --no-revs, --flags, --no-flags, --sq",
        ),
        attached(
            Role::Text,
            "--short, --abbrev-ref, --path-format, --show-object-format, --branches, --tags, --remotes",
        ),
        values(Role::Text, "--git-path, --default"),
    ])
    .operands(&[Role::Text])
    .refine(rev_parse);

pub(super) const MERGE_BASE: Draft = reader("merge-base")
    .options(&[switches("-a --all, --octopus, --independent, --is-ancestor, --fork-point")])
    .operands(&[Role::Text])
    .refine(|call| {
        if call.has_only(&["--octopus", "--fork-point"]) {
            call.prints(KnownOutput::Atom);
        }
    });

pub(super) const LS_TREE: Draft = reader("ls-tree")
    .options(&[
        switches("-d, -r, -t, -l --long, -z, --name-only --name-status, --object-only, --full-name, --full-tree"),
        attached(Role::Text, "--abbrev"),
        values(Role::Text, "--format"),
    ])
    .refine(track_operands);

pub(super) const CAT_FILE: Draft = reader("cat-file")
    .options(&[
        switches(
            "-p, -t, -s, -e, --allow-unknown-type, --batch-all-objects, --buffer, --mailmap --use-mailmap, \
             --unordered, -Z",
        ),
        attached(Role::Text, "--batch-check"),
        // These print whichever objects their input names.
        attached(Role::Text, "--batch, --batch-command").runs(CodeSource::Program),
        switches("--textconv, --filters").runs(CodeSource::Files),
    ])
    .refine(|call| {
        track_operands(call);
        // A hash does not tell which file is printed, and that may be a secret that was once committed.
        let prints_contents =
            !call.has(&["-t", "-s", "-e"]) && !call.operands().first().is_some_and(|kind| kind.is_one_of("commit tag"));
        for name in call.operands().into_iter().filter(|&name| prints_contents && may_be_hash(name)) {
            call.touch(Access::Read, name.obscured());
        }
    });

pub(super) const DESCRIBE: Draft = reader("describe")
    .options(&[
        switches("--all, --tags, --contains, --exact-match, --debug, --long, --always, --first-parent"),
        attached(Role::Text, "--dirty, --broken, --abbrev"),
        values(Role::Text, "--candidates, --match, --exclude"),
    ])
    .operands(&[Role::Text]);

pub(super) const NAME_REV: Draft = reader("name-rev")
    .options(&[
        switches("--tags, --all, --name-only, --no-undefined, --always, --annotate-stdin"),
        values(Role::Text, "--refs, --exclude"),
    ])
    .operands(&[Role::Text]);

pub(super) const CHERRY: Draft = reader("cherry").options(&[switches("-v --verbose")]).operands(&[Role::Text]);

pub(super) const SHOW_BRANCH: Draft = reader("show-branch")
    .options(&[
        switches("-a --all, -r --remotes, --current, --list, --merge-base, --independent, --no-name, --topics"),
        attached(Role::Text, "--more, --color"),
    ])
    .operands(&[Role::Text]);

pub(super) const CHECK_IGNORE: Draft = reader("check-ignore")
    .options(&[switches("-q --quiet, -v --verbose, -n --non-matching, --no-index, --stdin, -z")])
    .operands(&[Role::List]);

pub(super) const CHECK_ATTR: Draft =
    reader("check-attr").options(&[switches("-a --all, --cached, --stdin, -z")]).operands(&[Role::List]);

pub(super) const CHECK_REF_FORMAT: Draft = reader("check-ref-format")
    .options(&[switches("--branch, --normalize, --allow-onelevel, --no-allow-onelevel, --refspec-pattern")])
    .operands(&[Role::Text]);

pub(super) const COUNT_OBJECTS: Draft =
    reader("count-objects").options(&[switches("-v --verbose, -H --human-readable")]);

pub(super) const FSCK: Draft = reader("fsck")
    .options(&[
        switches(
            "--full, --no-full, --strict, --unreachable, --dangling, --no-dangling, --root, --tags, --cache, \
             --no-reflogs, --connectivity-only, --name-objects, --progress, --no-progress, -v --verbose",
        ),
        switches("--lost-found").runs(CodeSource::Program),
    ])
    .operands(&[Role::Text]);

pub(super) const VERIFY_PACK: Draft =
    reader("verify-pack").options(&[switches("-v --verbose, -s --stat-only")]).operands(&[Role::Read]);

pub(super) const VERSION: Draft = reader("version").options(&[switches("--build-options")]);

pub(super) const HELP: Draft = reader("help")
    .options(&[
        switches("-a --all, -g --guides, -c --config, -m --man, -v --verbose"),
        switches("-w --web, -i --info").runs(CodeSource::Program),
    ])
    .refine(help);

fn list_operands(call: &mut Call<'_>) {
    call.assign(&call.operands(), &[Role::List]);
}

fn rev_parse(call: &mut Call<'_>) {
    // The hash of a file is all that another command needs to print it.
    for name in call.operands().into_iter().filter(|name| name.start().contains(':')) {
        track(call, name);
    }
    // Unless it verifies, it echoes `--` and any word that is no revision. It prints both ends of a range even then.
    let is_revision =
        |name: ArgValue<'_>| name.text() == Some("HEAD") || call.has(&["--short", "--verify"]) && is_one_revision(name);
    match *call.operands() {
        _ if call.operands_before_dashes.is_some() => {}
        [] if call.has(&["--show-toplevel"]) && call.has_only(&["--show-toplevel"]) => {
            call.prints(KnownOutput::WorkTree);
        }
        [name] if is_revision(name) && call.has_only(&["--short", "--verify", "-q"]) => call.prints(KnownOutput::Atom),
        [name] if name.text() == Some("HEAD") && call.has_only(&["--abbrev-ref"]) => call.prints(KnownOutput::Branch),
        _ => {}
    }
}

/// `man` takes a topic with a slash for a file.
fn help(call: &mut Call<'_>) {
    for topic in call.operands().into_iter().filter(|topic| topic.text().is_none_or(|text| text.contains('/'))) {
        call.touch(Access::Read, topic.obscured());
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("git status -sb -uall .env", "repository, list .env, submodules"),
        ("git status -v .env", "repository, tracked .env, IndexAndHistory files, submodules"),
        ("git rev-parse HEAD", "repository; prints Atom"),
        ("git rev-parse --short a..b", "repository"),
        ("git describe --dirty", "repository, submodules"),
        ("git rev-parse .env", "repository"),
        ("git rev-parse --abbrev-ref HEAD", "repository; prints Branch"),
        ("git rev-parse --show-toplevel", "repository; prints WorkTree"),
        ("git merge-base a b", "repository; prints Atom"),
        ("git merge-base --all a b", "repository"),
        ("git cat-file -p :.env", "repository, tracked .env"),
        ("git fsck --lost-found", "repository, change; grant git fsck :*"),
        ("git help log", "nothing"),
        ("git help git/../.env", "read …"),
        ("git rev-parse -- HEAD", "repository"),
    ]);
}
