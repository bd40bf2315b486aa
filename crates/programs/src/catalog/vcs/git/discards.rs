//! The work that a subcommand throws away.

use super::contents::select;
use super::surely_has;
use crate::catalog::prelude::*;
use crate::{GitAction, GitFiles, GitSource};

/// Reports the changes or files that the subcommand discards.
pub(super) fn report(call: &mut Call<'_>) {
    let operands = call.operands();
    let word_of = |names: &[&str]| call.given(names).next().map(|given| given.word);
    let everything = |source, word| (GitFiles::all(source), word);
    // Each word bears on which files go, so a grant has to spell them all.
    let last_word = call.words.len() - 1;
    let (files, word) = match call.meaning.path.get(1..).unwrap_or_default() {
        _ if call.has(&["-p"]) => return,
        ["reset"] if let Some(word) = word_of(&["--hard"]) => everything(GitSource::Uncommitted, word),
        ["read-tree"] if let Some(word) = word_of(&["--reset"]).filter(|_| call.has(&["-u"])) => {
            everything(GitSource::Uncommitted, word)
        }
        ["switch"] if let Some(word) = word_of(&["-f", "--discard-changes"]) => {
            everything(GitSource::Uncommitted, word)
        }
        ["checkout"] => match checked_out_paths(call, &operands) {
            Some((source, paths)) => (select(call, source, &[], paths), last_word),
            None if let Some(word) = word_of(&["-f"]) => everything(GitSource::Uncommitted, word),
            None => return,
        },
        ["restore"] if !call.has(&["-S"]) || call.has(&["-W"]) => {
            let source = if call.has(&["-S"]) { GitSource::Uncommitted } else { GitSource::Unstaged };
            (select(call, source, &[], &operands), last_word)
        }
        ["checkout-index"] if call.has(&["-f", "--force"]) => everything(GitSource::Unstaged, call.command_word),
        ["rm"]
            if call.has(&["-f"])
                && !surely_has(call, &["--cached", "-n"])
                && operands.iter().any(|path| super::names::is_pattern(*path)) =>
        {
            (select(call, GitSource::Uncommitted, &[], &operands), last_word)
        }
        ["clean"] if !surely_has(call, &["-n"]) => {
            let source = if call.has(&["-x", "-X"]) { GitSource::UntrackedOrIgnored } else { GitSource::Untracked };
            (GitFiles { starts_here: true, ..select(call, source, &[], &operands) }, last_word)
        }
        ["stash", "drop" | "clear"] => everything(GitSource::Stashes, call.command_word),
        _ => return,
    };
    call.add(ProgramEffect::GitFiles(Box::new(GitFiles { action: GitAction::Discard, word, ..files })));
}

/// The operands that `checkout` may take for paths. A lone one may be a branch, and then it matches no file.
fn checked_out_paths<'o, 'a>(call: &Call<'a>, operands: &'o [ArgValue<'a>]) -> Option<(GitSource, &'o [ArgValue<'a>])> {
    match (call.operands_before_dashes, operands) {
        (Some(count), _) if count == operands.len() => None,
        (Some(0), _) => Some((GitSource::Unstaged, operands)),
        (Some(count), _) => Some((GitSource::Uncommitted, &operands[count..])),
        (None, _) if call.has(&["-b", "-B", "-d", "-t", "--orphan"]) => None,
        (None, [only]) if only.text().is_none() || (call.has(&["-f"]) && !super::worktree::looks_like_path(*only)) => {
            None
        }
        (None, []) => None,
        (None, _) => Some((GitSource::Unstaged, operands)),
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("git reset --hard", "repository, change, Discard Uncommitted files; hazard --hard; grant exact"),
        ("git checkout -f main", "repository, change, mention main, Discard Uncommitted files; hazard -f; grant exact"),
        ("git checkout -b fix", "repository, change; grant git checkout :*"),
        ("git restore -S a", "repository, change, mention a; grant git restore -S :*"),
        ("git clean -fdx", "repository, change, Discard UntrackedOrIgnored files; hazard clean; grant exact"),
    ]);
}
