//! `grep` and its kin.
//!
//! `grep` may be GNU's, BSD's, or ugrep, which Claude Code's shell runs as `ugrep -G --ignore-files --hidden -I`. What
//! is reported covers all three.

use super::{PROBES, depth, links_if, prints_names, take_pattern};
use crate::catalog::prelude::*;
use crate::{
    EntryKinds, FollowedLinks, GivenOption, IgnoreRules, MatchedPart, NameRule, Selection, SkipOptions, TreeFilter,
    TreeVisit,
};

pub(super) const PROGRAMS: &[Draft] = &[
    program("grep egrep fgrep ggrep", "GNU grep 3.8, FreeBSD's options, ugrep 3.11 and 7.6")
        .probes("--version --help -V")
        .options(&[
            MATCHING,
            PATTERNS,
            switches(
                "-R --dereference-recursive, -r --recursive, -S, -T --initial-tab, -U --binary, -Z --null, \
                 -z --null-data, --line-buffered, --no-group-separator, --no-ignore-case",
            ),
            attached(Role::Text, "--color --colour, --context"),
            values(
                Role::Text,
                "-D --devices, -d --directories, --binary-files, --exclude, --exclude-dir, --group-separator, \
                 --include, --label",
            ),
            values(Role::Read, "-f --file, --exclude-from"),
        ])
        .refine(grep),
    program("zgrep zegrep zfgrep bzgrep xzgrep", "GNU gzip 1.12").probes(PROBES).options(&[MATCHING, PATTERNS]).refine(
        |call| {
            let files = take_pattern(call, &["-e"]);
            call.assign(&files, &[Role::Read]);
            super::archive::read_compressed(call, &files);
        },
    ),
    program("ag", "The Silver Searcher 2.2")
        .probes(PROBES)
        .options(&[
            switches(
                "-c --count, -F -Q --literal, -f --follow, -i --ignore-case, -L --files-without-matches, \
                 -l --files-with-matches, -o --only-matching, -S --smart-case, -s --case-sensitive, \
                 -u --unrestricted, -v --invert-match, -w --word-regexp, --column, --hidden, --nocolor, --nogroup, \
                 --noheading, --numbers, --go, --js, --python, --rust, --ts",
            ),
            // The count after these is optional, and a word that is no number is the pattern.
            attached(Role::Text, "-A --after, -B --before, -C --context"),
            values(Role::Text, "-G --file-search-regex, -m --max-count, --depth, --ignore, --ignore-dir"),
        ])
        .refine(|call| {
            let mut roots = take_pattern(call, &[]);
            roots.extend(call.has(&["-A", "-B", "-C"]).then_some(ArgValue::HERE));
            let (skips_hidden, links) = (!call.has(&["-u", "--hidden"]), links_if(call.has(&["-f"])));
            call.visit(Access::Read, &roots, TreeFilter { skips_hidden, links, ..TreeFilter::default() });
        }),
];

const MATCHING: Options = switches(
    "-NUM, -a --text, -b --byte-offset, -c --count, -E --extended-regexp, -F --fixed-strings, -G --basic-regexp, \
     -H --with-filename, -h --no-filename, -I, -i -y --ignore-case, -L --files-without-match, \
     -l --files-with-matches, -n --line-number, -o --only-matching, -P --perl-regexp, -q --quiet --silent, \
     -s --no-messages, -v --invert-match, -w --word-regexp, -x --line-regexp",
);
const PATTERNS: Options =
    values(Role::Text, "-A --after-context, -B --before-context, -C, -e --regexp, -m --max-count");

/// The options with which the output is still a selection of whole input lines, or with `-c` their count.
const SELECTING: &[&str] = &["-a", "-c", "-E", "-e", "-F", "-f", "-G", "-i", "-m", "-P", "-s", "-v", "-w", "-x"];

fn grep(call: &mut Call<'_>) {
    doubt_disputed_values(call);
    let files = take_pattern(call, &["-e", "-f"]);
    let may_recurse = |action: ArgValue<'_>| !action.is_one_of("skip read");
    let is_recursive = call.has(&["-r", "-R"]) || call.value(&["-d"]).is_some_and(may_recurse);
    let reach = if is_recursive { Reach::Below(None) } else { reach_of_ugrep(call) };
    let filter = TreeFilter { max_depth: reach.depth(), ..filter(call) };
    let mut roots = roots(call, &files, reach);
    let counts = call.meaning.options.iter().filter(|&&given| has_separate_count(call, given)).count();
    // Without the counts, GNU may be left with no file.
    let may_lack_files = counts > 0 && files.iter().filter(|file| file.is_single()).count() <= counts;
    roots.extend((may_lack_files && is_recursive).then_some(ArgValue::HERE));
    let reads_input = files.iter().any(|file| file.text() == Some("-")) || (files.is_empty() && !is_recursive);
    if call.has(&["-l", "-L"])
        && !reads_input
        && !call.has(&["-c", "--color", "--context", "--group-separator", "--label"])
    {
        prints_names(call, &roots, filter.clone(), call.has(&["-Z"]));
    } else if files.is_empty() && !is_recursive && call.has_only(SELECTING) {
        let lines = || glob_of_lines(call).map_or(KnownOutput::InputLines, KnownOutput::MatchingLines);
        call.prints(if call.has(&["-c"]) { KnownOutput::Atom } else { lines() });
    }
    if is_recursive {
        return call.visit(Access::Read, &roots, filter);
    }
    call.assign(&files, &[Role::Read]);
    if !roots.is_empty() {
        call.add(ProgramEffect::ShellSearch(Box::new(TreeVisit { roots, filter })));
    }
}

/// A glob that each selected line matches, if the pattern is plain text with dots and anchors, such as `\.log$`.
fn glob_of_lines(call: &Call<'_>) -> Option<String> {
    let [pattern] = *call.meaning.operands else { return None };
    let pattern = pattern.text().filter(|_| call.has_only(&["-E"]) && call.words[0].text() == Some("grep"))?;
    let (start, rest) = pattern.strip_prefix('^').map_or(("*", pattern), |rest| ("", rest));
    let (end, rest) = rest.strip_suffix('$').map_or(("*", rest), |rest| ("", rest));
    let is_plain = |piece: &str| piece.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    let pieces = rest.split("\\.").map(|piece| is_plain(piece).then(|| piece.replace('.', "*")));
    Some([start, &pieces.collect::<Option<Vec<_>>>()?.join("."), end].concat())
}

/// Where a search of folders may start.
fn roots<'a>(call: &Call<'a>, files: &[ArgValue<'a>], reach: Reach) -> Vec<ArgValue<'a>> {
    // Given only standard input, ugrep searches the current folder too.
    let mut roots: Vec<_> = files.iter().copied().filter(|file| file.text() != Some("-")).collect();
    // It takes an operand before `-f` for one more pattern.
    let may_be_pattern =
        |root: &ArgValue<'_>| Some(root) == files.first() && call.given(&["-f"]).any(|f| root.word < f.word);
    if reach != Reach::Operands && roots.iter().all(|root| !root.is_single() || may_be_pattern(root)) {
        roots.push(ArgValue::HERE);
    }
    roots
}

/// How far a search goes.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// To the files directly inside each operand that is a folder.
    Operands,
    /// Down to this depth, from the current folder if there is no operand.
    Below(Option<usize>),
}

impl Reach {
    fn depth(self) -> Option<usize> {
        match self {
            Self::Operands => Some(1),
            Self::Below(depth) => depth,
        }
    }
}

/// ugrep reads folders in two cases where GNU and BSD grep do not: it takes `-3` for a search depth, and it descends
/// for an `--include` pattern with a slash.
fn reach_of_ugrep(call: &Call<'_>) -> Reach {
    let goes_down = |given: &GivenOption<'_>| match given.name {
        "--include" => given.value.and_then(ArgValue::text).is_none_or(|glob| glob.contains('/')),
        // A cluster such as `-n3` is unknown to us, but not to the program.
        name => name == "--depth" || (!name.starts_with("--") && name.contains(|letter: char| letter.is_ascii_digit())),
    };
    if call.meaning.options.iter().any(goes_down) {
        Reach::Below(None)
    } else if call.has(&["-NUM"]) {
        Reach::Below(depth(call, "-NUM").map(|depth| depth.max(1)))
    } else {
        Reach::Operands
    }
}

/// Whether `given` is the `--context` of `--context 2`. To GNU the number is the count, and to the others an operand.
/// We read it as an operand, which leaves every file of GNU's reading among the files.
fn has_separate_count(call: &Call<'_>, given: GivenOption<'_>) -> bool {
    let next = call.word(given.word + 1).and_then(ArgValue::text);
    given.name == "--context" && given.value.is_none() && next.is_some_and(crate::spelling::is_number)
}

/// Reports an option as not understood if GNU grep, BSD grep and ugrep disagree on which word is its value.
fn doubt_disputed_values(call: &mut Call<'_>) {
    for given in call.meaning.options.clone() {
        let Some(word) = call.word(given.word) else { continue };
        let attached = given.value.filter(|value| value.word == given.word);
        let is_disputed = match (given.name, attached) {
            ("--context", None) if has_separate_count(call, given) => false,
            // Only GNU takes the next word for the count, and ugrep does not take it for the separator.
            ("--context" | "--group-separator", value) => value.is_none(),
            (_, None) => false,
            // After `--include=`, ugrep takes the next word.
            (_, Some(value)) if word.start().starts_with("--") => {
                value.text() == Some("") || (value.start().is_empty() && value.certainty != crate::Certainty::Atom)
            }
            // It drops the `=` of `-f=name`.
            (_, Some(value)) => value.start().starts_with('='),
        };
        if is_disputed {
            call.doubt(UnknownPart::Option, word);
        }
    }
}

fn filter<'a>(call: &Call<'a>) -> TreeFilter<'a> {
    // In ugrep, an exclusion that starts with `!` includes files again. A file of exclusions may hold such a line.
    let may_take_back = |glob: ArgValue<'_>| glob.start().starts_with('!') || glob.start().is_empty();
    let trusts_exclusions = !call.has(&["--exclude-from"])
        && !call.given(&["--exclude", "--exclude-dir"]).filter_map(|given| given.value).any(may_take_back);
    let mut rules = Vec::new();
    for given in call.given(&["--include", "--exclude", "--exclude-dir"]) {
        let glob = given.value.and_then(ArgValue::text);
        if given.name == "--include" {
            rules.extend(including(glob.unwrap_or("*")));
        } else if let Some(glob) = glob.filter(|glob| trusts_exclusions && is_read_alike(glob)) {
            let target = if given.name == "--exclude" { EntryKinds::Files } else { EntryKinds::Folders };
            rules.push(NameRule::named(Selection::Leave, target, glob));
        }
    }
    let first = call.given(&["--include", "--exclude", "--exclude-from"]).next();
    let takes_only = first.is_some_and(|given| given.name == "--include");
    let instead = (call.has(&["-NUM"]) && !call.has(&["-r", "-R", "-d"]))
        .then_some("`-C` before the number of context lines, as in `-C3`");
    TreeFilter {
        ignores: rules.iter().any(|rule| rule.selection == Selection::Leave).then_some(IgnoreRules::Ugrep),
        takes_ignored: true,
        rules,
        unmatched: if takes_only { Selection::Leave } else { Selection::Take },
        links: links(call),
        avoid: trusts_exclusions.then_some(SkipOptions {
            file: &["--exclude={}"],
            folder: &["--exclude-dir={}"],
            instead,
        }),
        ..TreeFilter::default()
    }
}

/// Rules that select every file that any of the three programs would select for `--include`.
fn including(glob: &str) -> impl Iterator<Item = NameRule<'_>> {
    let rule = |glob| NameRule::named(Selection::Take, EntryKinds::Files, glob);
    // BSD also tries the pattern on the whole path.
    let may_span_folders = glob.trim_start_matches('*').contains(['*', '?', '[', '/']);
    let on_path = may_span_folders.then(|| NameRule { part: MatchedPart::Path, ..rule(glob) });
    // With a slash at its end, ugrep tries it on folders alone, and takes every file.
    let name = glob.rsplit('/').next().filter(|name| !name.is_empty() && is_read_alike(name));
    on_path.into_iter().chain([rule(name.unwrap_or("*"))])
}

/// ugrep has a `**` of its own, and no character classes.
fn is_read_alike(glob: &str) -> bool {
    !["**", "[:", "\\"].iter().any(|special| glob.contains(special))
}

fn links(call: &Call<'_>) -> FollowedLinks {
    let dereferences = |action: ArgValue<'_>| !action.is_one_of("skip read") && !action.start().starts_with("rec");
    if call.has(&["-R", "-S"]) || call.value(&["-d"]).is_some_and(dereferences) {
        FollowedLinks::Follow
    } else if call.has(&["-a", "-D", "-U", "--binary-files"]) {
        FollowedLinks::FollowToFiles
    } else {
        // Older releases of ugrep follow these even under `-r`.
        FollowedLinks::FollowToText
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("grep -n .env a", "read a, search folders a (depth 1)"),
        ("grep -e x ../a", "read ../a, search folders ../a (depth 1)"),
        ("grep -f.env a", "read .env, read a, search folders a (depth 1)"),
        ("grep -r x -f a", "read a, read tree x ."),
        ("grep -r -f a x", "read a, read tree x"),
        ("grep --context 2 x a", "read x, read a, search folders x a (depth 1)"),
        ("grep -r --context 2 x", "read tree x ."),
        ("grep -C3 x -", "nothing"),
        ("grep -3 x -", "search folders . (depth 3)"),
        ("grep --include=a/*.go x", "search folders . (+a/*.go +*.go only)"),
        ("grep -f=a", "read =a, unknown -f=a, mention a; grant exact"),
        ("grep -r --include=a/ x", "read tree . (+a/ +* only)"),
        ("grep -r x --exclude=a --exclude=!a", "read tree ."),
        ("grep -r x --exclude=**a", "read tree ."),
        ("grep -d dereference-recurse x", "read tree . (follow)"),
        ("grep -v test", "nothing; prints InputLines"),
        ("grep ^a.b", "nothing; prints MatchingLines(\"a*b*\")"),
        ("grep -c x", "nothing; prints Atom"),
        ("grep -o x", "nothing"),
        ("grep -A3 -rn x", "read tree ."),
        ("grep -d rec x", "read tree ."),
        ("grep -R x src --exclude-dir=a", "read tree src (-a exceptions follow)"),
        ("grep -r x --include=*.go --exclude=*_test.go", "read tree . (+*.go -*_test.go only exceptions)"),
        ("grep -r x --exclude=a --include=*.go", "read tree . (-a +*.go exceptions)"),
        ("grep -r x --include …", "read tree . (+* only)"),
        ("grep -rlZ x src", "read tree src; prints Nul names src"),
        ("grep -l x a", "read a, search folders a (depth 1); prints Line names a (depth 1)"),
        ("grep $names", "unknown {}, mention {}; grant exact"),
    ]);
}
