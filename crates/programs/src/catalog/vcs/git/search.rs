//! `git grep` and `git ls-files`.

use super::names::{is_pattern, print_names, selection, track};
use super::reader;
use crate::TreeFilter;
use crate::catalog::prelude::*;

pub(super) const GREP: Draft = reader("grep")
    .options(&[
        switches(
            "-n --line-number, -i --ignore-case, -w --word-regexp, -v --invert-match, -E --extended-regexp, \
             -G --basic-regexp, -P --perl-regexp, -F --fixed-strings, -l --files-with-matches --name-only, \
             -L --files-without-match, -c --count, -h, -H, -I, -a --text, -o --only-matching, -q --quiet, -z --null, \
             -r --recursive, --no-recursive, -p --show-function, -W --function-context, -NUM, --column, --full-name, \
             --break, --heading, --no-color, --and, --or, --not, --all-match, --cached, --untracked, --no-index, \
             --exclude-standard, --no-exclude-standard, --recurse-submodules, --no-textconv",
        ),
        attached(Role::Text, "--color"),
        values(
            Role::Text,
            "-e, -A --after-context, -B --before-context, -C --context, -m --max-count, --max-depth, --threads",
        ),
        values(Role::Read, "-f"),
        attached(Role::Code, "-O --open-files-in-pager").dangerous(Danger::RunsAnything),
        switches("--textconv, --ext-grep").runs(CodeSource::Files),
    ])
    .refine(grep);

pub(super) const LS_FILES: Draft = reader("ls-files")
    .options(&[
        switches(
            "-c --cached, -d --deleted, -m --modified, -o --others, -i --ignored, -s --stage, -u --unmerged, \
             -k --killed, -z, -t, -v, -f, --directory, --no-empty-directory, --deduplicate, --exclude-standard, \
             --error-unmatch, --full-name, --recurse-submodules, --eol, --debug, --sparse, --resolve-undo, \
             --empty-directory",
        ),
        attached(Role::Text, "--abbrev"),
        values(Role::Text, "-x --exclude, --with-tree, --format"),
        values(Role::Read, "-X --exclude-from"),
    ])
    .operands(&[Role::List])
    .refine(|call| {
        if call.has_only(&["-c", "-m", "-o", "-z", "--exclude-standard", "--deduplicate"]) {
            let filter = TreeFilter { tracked_only: !call.has(&["-o"]), ..TreeFilter::default() };
            print_names(call, selection(&call.operands(), filter));
        }
    });

fn grep(call: &mut Call<'_>) {
    let (names, revisions) = searched(call, !call.has(&["-e", "-f"]));
    for &name in &names {
        track(call, name);
    }
    if !call.has(&["--no-index"]) {
        super::contents::report_search(call, &names, revisions);
    }
    if call.has(&["--no-index"]) || (call.has(&["--untracked"]) && call.has(&["-f"])) {
        read_from_disk(call, &names);
        // If the file of patterns is empty, the first operand is the pattern after all.
        if call.has(&["-f"]) && !call.has(&["-e"]) && !names.is_empty() {
            read_from_disk(call, &searched(call, true).0);
        }
    } else if call.has(&["-l"]) && call.has_only(&["-l", "-z", "-e", "-i", "-w", "-E", "-F", "-P", "-I"]) {
        // With a revision among the operands, each name would start with it.
        if revisions == 0 {
            print_names(call, selection(&names, TreeFilter { tracked_only: true, ..TreeFilter::default() }));
        }
    }
}

/// The revisions and pathspecs among the operands, and how many of the leading ones may be revisions.
fn searched<'a>(call: &Call<'a>, takes_pattern: bool) -> (Vec<ArgValue<'a>>, usize) {
    let operands = call.operands();
    let dashes = call.operands_before_dashes.unwrap_or(operands.len());
    // Up to the first real operand, parentheses are options that group patterns.
    let mut first = operands[..dashes].iter().take_while(|word| word.is_one_of("( )")).count();
    // A list of words may stand where the pattern seems to.
    if takes_pattern && operands.get(first).is_some_and(|pattern| pattern.is_single()) {
        first += 1;
    }
    let mut names = operands[first..].to_vec();
    if first <= dashes {
        return (names, dashes - first);
    }
    // A `--` before the pattern only ends the options. The next one ends the revisions.
    let revisions = names.iter().position(|word| word.text() == Some("--")).unwrap_or(names.len());
    if revisions < names.len() {
        names.remove(revisions);
    }
    (names, revisions)
}

/// Git obeys fewer ignore files than search tools do, so we do not rely on any of them to skip a file.
fn read_from_disk<'a>(call: &mut Call<'a>, pathspecs: &[ArgValue<'a>]) {
    match selection(pathspecs, TreeFilter::default()) {
        Some(tree) => call.add(ProgramEffect::Tree(Access::Read, Box::new(tree))),
        None => {
            for pathspec in pathspecs.iter().filter(|&&pathspec| is_pattern(pathspec)) {
                call.touch(Access::Read, pathspec.obscured());
            }
        }
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("git grep -n .env -- src", "repository, tracked src, Index files src"),
        ("git grep -e x .env", "repository, tracked .env, Index files .env?"),
        ("git grep --no-index x", "repository, read tree ."),
        ("git grep --no-index ( -e x --or -e y )", "repository, read tree ."),
        ("git grep --no-index ( -e x ) src", "repository, tracked src, read tree src"),
        ("git grep --no-index -e x -- (", "repository, tracked (, read tree ("),
        ("git grep --no-index -- x --", "repository, read tree ."),
        ("git grep --no-index -- x -- src", "repository, tracked src, read tree src"),
        ("git grep --no-index -f a x", "repository, read a, tracked x, read tree x, read tree ."),
        ("git grep -l -- x HEAD", "repository, tracked HEAD, IndexAndHistory files"),
        ("git grep --untracked x -- *.rs", "repository, tracked *.rs, Untracked files *.rs, Index files *.rs"),
        ("git grep --no-index x ../*", "repository, tracked ../*, read …"),
        ("git grep -l x -- src", "repository, tracked src, Index files src; prints Line names src (tracked)"),
        ("git grep -l x HEAD", "repository, tracked HEAD, Index files HEAD?"),
        ("git grep -nOvi x", "repository, run inline, change, Index files; hazard -nOvi -nOvi; grant never"),
        ("git ls-files -z *.rs", "repository, list *.rs; prints Nul names . (+*.rs only tracked)"),
        ("git ls-files -o", "repository; prints Line names ."),
        ("git ls-files -s", "repository"),
        ("git -C sub ls-files", "repository; in sub; through -C sub"),
    ]);
}
