//! Which files a subcommand prints or takes in without naming each one.

use super::surely_has;
use crate::catalog::prelude::*;
use crate::{Certainty, GitAction, GitFiles, GitSource};

/// Options that replace the patch by names and counts.
const SUMMARIES: &[&str] = &[
    "--stat",
    "--numstat",
    "--shortstat",
    "--name-only",
    "--name-status",
    "--raw",
    "--summary",
    "--compact-summary",
    "--dirstat-by-file",
    "-X",
    "-s",
    "--quiet",
];

/// Options that print lines of files, or tell whether a file holds some text.
const PATCHES: &[&str] = &[
    "-p",
    "-U",
    "-W",
    "-c",
    "--cc",
    "--dd",
    "--binary",
    "--check",
    "--color-words",
    "--diff-merges",
    "--patch-with-raw",
    "--patch-with-stat",
    "--word-diff",
    "--word-diff-regex",
    "-G",
    "-I",
    "-S",
];

/// Options after which the pathspecs select other files than they seem to, or no longer limit what is printed.
const WIDENERS: &[&str] = &[
    "--full-diff",
    "--glob-pathspecs",
    "--icase-pathspecs",
    "--ignore-missing",
    "--literal-pathspecs",
    "--noglob-pathspecs",
    "--pathspec-from-file",
];

/// Reports the files of every subcommand but `grep`, which reads its operands in a way of its own.
pub(super) fn report(call: &mut Call<'_>) {
    let has_patch = call.is_doubtful || call.has(PATCHES);
    let has_default_patch = has_patch || !call.has(SUMMARIES);
    match call.meaning.path.get(1..).unwrap_or_default() {
        ["diff"] if has_default_patch && !call.has(&["--no-index"]) => {
            let is_about_commits = call.has(&["--cached", "--merge-base"]);
            report_operands(call, if is_about_commits { GitSource::IndexAndHistory } else { GitSource::Index });
            report_objects(call);
        }
        ["diff-files"] if has_patch => report_operands(call, GitSource::Index),
        ["diff-index"] if has_patch => report_operands(call, GitSource::IndexAndHistory),
        ["checkout-index"] => report_all(call, GitSource::Index),
        ["read-tree"] if call.has(&["--prefix"]) => report_all(call, GitSource::History),
        ["show"] => {
            let names_only_files = !call.operands().is_empty() && call.operands().into_iter().all(names_one_object);
            if has_default_patch && !names_only_files {
                report_operands(call, GitSource::History);
            }
            report_objects(call);
        }
        // With `-L`, git prints the named files alone.
        ["log" | "reflog" | "diff-tree", ..] | ["stash", "show" | "list"] if has_patch && !call.has(&["-L"]) => {
            report_operands(call, GitSource::History);
            // The file may have had any other name.
            if call.has(&["--follow"]) {
                report_all(call, GitSource::AnyObject);
            }
        }
        ["format-patch" | "range-diff" | "archive" | "merge-tree"] => report_operands(call, GitSource::History),
        ["status"] if call.has(&["-v"]) => report_all(call, GitSource::IndexAndHistory),
        ["commit"] if call.has(&["-v"]) && call.has(&["--dry-run"]) => report_all(call, GitSource::IndexAndHistory),
        ["add" | "commit" | "checkout" | "restore" | "reset" | "stash", ..] if call.has(&["-p"]) => {
            report_operands(call, GitSource::Index);
        }
        ["add"] if call.has(&["-i", "-e"]) => report_operands(call, GitSource::Index),
        _ => {}
    }
    match call.meaning.path.get(1..).unwrap_or_default() {
        ["add"] => report_staged(call),
        ["stash"] | ["stash", "push"] => report_stashed(call, true),
        ["stash", "save"] => report_stashed(call, false),
        _ => {}
    }
}

/// Reports the files that `names` select, of which the first `revisions` may be revisions.
pub(super) fn report_search<'a>(call: &mut Call<'a>, names: &[ArgValue<'a>], revisions: usize) {
    let files =
        GitFiles { starts_here: true, ..select(call, GitSource::Index, &names[..revisions], &names[revisions..]) };
    if call.has(&["--untracked"]) {
        let source = if call.has(&["--no-exclude-standard"]) || call.is_doubtful {
            GitSource::UntrackedOrIgnored
        } else {
            GitSource::Untracked
        };
        let untracked = GitFiles { starts_here: true, ..select(call, source, &[], names) };
        call.add(ProgramEffect::GitFiles(Box::new(untracked)));
    }
    call.add(ProgramEffect::GitFiles(Box::new(files)));
    if names[..revisions].iter().copied().any(may_be_hash) {
        report_all(call, GitSource::AnyObject);
    }
}

/// Whether a word may be the hash of an object, which tells nothing about the file that the object came from.
pub(super) fn may_be_hash(word: ArgValue<'_>) -> bool {
    let start = word.start().split(['^', '~']).next().unwrap_or_default();
    word.certainty == Certainty::Atom || (start.len() >= 4 && start.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// Once git has staged a file, any later command that shows a change prints it.
fn report_staged(call: &mut Call<'_>) {
    let takes_new_files = call.is_doubtful
        || call.has(&["-A", "-i", "--pathspec-from-file"])
        || !(call.operands().is_empty() || call.has(&["-u", "--refresh"]));
    if takes_new_files && !surely_has(call, &["-n"]) {
        let source = if call.has(&["-f"]) { GitSource::UntrackedOrIgnored } else { GitSource::Untracked };
        call.add(ProgramEffect::GitFiles(Box::new(select(call, source, &[], &call.operands()))));
    }
}

fn report_stashed(call: &mut Call<'_>, takes_pathspecs: bool) {
    let untracked = [("-a", GitSource::UntrackedOrIgnored), ("-u", GitSource::Untracked)];
    let untracked = untracked.into_iter().find_map(|(option, source)| call.has(&[option]).then_some(source));
    for source in [GitSource::Uncommitted].into_iter().chain(untracked) {
        let files = if takes_pathspecs { select(call, source, &[], &call.operands()) } else { GitFiles::all(source) };
        call.add(ProgramEffect::GitFiles(Box::new(GitFiles { action: GitAction::Stash, ..files })));
    }
}

fn report_operands(call: &mut Call<'_>, source: GitSource) {
    let operands = call.operands();
    let (before, after) = operands.split_at(call.operands_before_dashes.unwrap_or(operands.len()));
    call.add(ProgramEffect::GitFiles(Box::new(select(call, source, before, after))));
}

fn report_objects(call: &mut Call<'_>) {
    let revisions = call.operands_before_dashes.unwrap_or(call.meaning.operands.len());
    if call.meaning.operands[..revisions].iter().copied().any(may_be_hash) {
        report_all(call, GitSource::AnyObject);
    }
}

fn report_all(call: &mut Call<'_>, source: GitSource) {
    call.add(ProgramEffect::GitFiles(Box::new(GitFiles::all(source))));
}

pub(super) fn select<'a>(
    call: &Call<'a>,
    source: GitSource,
    before_dashes: &[ArgValue<'a>],
    pathspecs: &[ArgValue<'a>],
) -> GitFiles<'a> {
    let has_dashes = call.operands_before_dashes.is_some();
    // In `git diff a:docs b:docs -- x`, the pathspec starts in `docs`.
    if call.is_doubtful || call.has(WIDENERS) || before_dashes.iter().copied().any(names_one_object) {
        return GitFiles::all(if source == GitSource::Index { GitSource::IndexAndHistory } else { source });
    }
    let is_about_commits = source == GitSource::Index
        && ((has_dashes && !before_dashes.is_empty()) || call.has(&["--recurse-submodules", "--submodule"]));
    GitFiles {
        source: if is_about_commits { GitSource::IndexAndHistory } else { source },
        action: GitAction::Show,
        word: 0,
        revisions_or_pathspecs: if has_dashes { Vec::new() } else { before_dashes.to_vec() },
        pathspecs: pathspecs.to_vec(),
        starts_here: false,
        separator: Some(if has_dashes || !before_dashes.is_empty() { "" } else { "-- " }),
    }
}

/// Whether it has the form `revision:path` or `:path`, unlike the search `:/text` and the date in `main@{9:30}`.
fn names_one_object(word: ArgValue<'_>) -> bool {
    let text = word.start();
    let is_magic = [":/", ":!", ":^", ":("].iter().any(|magic| text.starts_with(magic));
    !is_magic && text.split('{').next().is_some_and(|start| start.contains(':'))
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("git diff src", "repository, tracked src, Index files src?, submodules"),
        ("git diff main -- src", "repository, tracked main, tracked src, IndexAndHistory files src, submodules"),
        ("git diff --stat", "repository, submodules"),
        ("git diff --stat -p", "repository, Index files, submodules"),
        ("git log -G KEY", "repository, History files"),
        ("git log -p --full-diff -- src", "repository, tracked src, History files"),
        ("git show HEAD:a", "repository, tracked HEAD:a, tracked a"),
        ("git show --stat 12ab34", "repository, tracked 12ab34, AnyObject files"),
        ("git add -A", "repository, change, Untracked files; grant git add :*"),
        ("git add -u", "repository, change; grant git add :*"),
        (
            "git stash -a",
            "repository, change, Stash Uncommitted files, Stash UntrackedOrIgnored files; hazard -a; grant exact",
        ),
    ]);
}
