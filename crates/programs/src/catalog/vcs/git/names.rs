//! Revisions and pathspecs.

use crate::catalog::prelude::*;
use crate::{EntryKinds, NameRule, NamesStart, PrintedNames, Role, Selection, Separator, TreeFilter, TreeVisit};

/// Reports every operand as a revision or pathspec.
pub(super) fn track_operands(call: &mut Call<'_>) {
    for operand in call.operands() {
        track(call, operand);
    }
}

/// Reports the path in `path`, `revision:path`, `:stage:path` or `:(magic)path`.
pub(super) fn track<'a>(call: &mut Call<'a>, name: ArgValue<'a>) {
    let Some(rest) = name.strip_prefix(":") else {
        call.apply(Role::Tracked, name);
        if let Some(path) = path_in_revision(name).filter(|path| path.text() != Some("")) {
            call.apply(Role::Tracked, path);
        }
        return;
    };
    if is_exclusion(name) {
        return;
    }
    let path = rest.strip_prefix("(").map_or_else(|| after_short_magic(rest), after_long_magic);
    if path.text() != Some("") {
        call.apply(Role::Tracked, path);
    }
}

/// Whether git would read more into a pathspec than the one path that it spells.
pub(super) fn is_pattern(pathspec: ArgValue<'_>) -> bool {
    pathspec.start().starts_with(':') || pathspec.start().contains(['*', '?', '[', '\\'])
}

/// Whether a word is certain to stand for one revision at most, unlike `a..b` or `a^!`.
pub(super) fn is_one_revision(name: ArgValue<'_>) -> bool {
    name.text().is_some_and(|text| !["..", "^!", "^@", "^-"].iter().any(|range| text.contains(range)))
}

/// A visit that takes at least the files that `pathspecs` select.
pub(super) fn selection<'a>(pathspecs: &[ArgValue<'a>], mut filter: TreeFilter<'a>) -> Option<TreeVisit<'a>> {
    let included: Vec<_> = pathspecs.iter().copied().filter(|&pathspec| !is_exclusion(pathspec)).collect();
    if !included.iter().copied().any(is_pattern) {
        return Some(TreeVisit { roots: or_here(&included).collect(), filter });
    }
    let stays_below = |text: &str| !text.starts_with([':', '/']) && !text.contains("..");
    let texts: Vec<_> =
        included.iter().map(|one| one.text().filter(|text| stays_below(text))).collect::<Option<_>>()?;
    let is_extension =
        |text: &&str| text.strip_prefix("*.").is_some_and(|rest| rest.chars().all(char::is_alphanumeric));
    if texts.iter().all(is_extension) {
        filter.rules.extend(texts.into_iter().map(|glob| NameRule::named(Selection::Take, EntryKinds::Files, glob)));
        filter.unmatched = Selection::Leave;
    }
    Some(TreeVisit { roots: vec![ArgValue::HERE], filter })
}

/// Claims that only names from `tree` are printed. After `-C` they would be read from the wrong folder.
pub(super) fn print_names<'a>(call: &mut Call<'a>, tree: Option<TreeVisit<'a>>) {
    let separator = if call.has(&["-z"]) { Separator::Nul } else { Separator::Line };
    if let Some(mut tree) = tree.filter(|_| call.meaning.folders.is_empty() && !call.has(&["--literal-pathspecs"])) {
        tree.filter.names_from_index = true;
        call.prints(KnownOutput::Names(Box::new(PrintedNames { tree, separator, start: NamesStart::Here })));
    }
}

/// Options that take pathspecs from a file, which may name anything.
pub(super) const PATHSPEC_FILE: Options = values(Role::Read, "--pathspec-from-file").dangerous(Danger::Obscures);

/// The path in `/path` or `2:path`.
fn after_short_magic(rest: ArgValue<'_>) -> ArgValue<'_> {
    let magic = rest.start().len() - rest.start().trim_start_matches(['/', ':']).len();
    let path = rest.strip_prefix(&rest.start()[..magic]).unwrap_or(rest);
    path.split_once(':').filter(|(stage, _)| stage.len() == 1).map_or(path, |(_, path)| path)
}

/// The path in `top,glob)path`. Other magic selects files that it does not name.
fn after_long_magic(rest: ArgValue<'_>) -> ArgValue<'_> {
    rest.split_once(')')
        .filter(|(magic, _)| magic.split(',').all(|word| matches!(word, "top" | "glob" | "literal")))
        .map_or(rest.obscured(), |(_, path)| path)
}

fn is_exclusion(pathspec: ArgValue<'_>) -> bool {
    [":!", ":^", ":(exclude)", ":(exclude,"].iter().any(|magic| pathspec.start().starts_with(magic))
}

/// What follows the first colon outside braces, as `main@{9:30}` holds no path.
fn path_in_revision(name: ArgValue<'_>) -> Option<ArgValue<'_>> {
    let mut depth = 0usize;
    let colon = name.start().bytes().position(|byte| {
        match byte {
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        byte == b':' && depth == 0
    })?;
    name.strip_prefix(&name.start()[..=colon])
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("git show HEAD:.env", "repository, tracked HEAD:.env, tracked .env"),
        (
            "git show main@{9:30}:.env",
            "repository, tracked main@{9:30}:.env, tracked .env, History files main@{9:30}:.env?",
        ),
        ("git show HEAD:…", "repository, tracked HEAD:…, tracked …"),
        ("git show :.env :2:.env", "repository, tracked .env, tracked .env"),
        ("git log -- :/.env :(top,glob).env", "repository, tracked .env, tracked .env"),
        ("git log -- :(icase).ENV", "repository, tracked …"),
        ("git log -- . :!.env :(exclude).env", "repository, tracked ."),
    ]);
}
