//! ripgrep.

use super::{depth, links_if, prints_names, take_pattern};
use crate::catalog::prelude::*;
use crate::glob::GlobCase;
use crate::{EntryKinds, IgnoreRules, MatchedPart, NameRule, Selection, SkipOptions, TreeFilter};

pub(super) const PROGRAMS: &[Draft] = &[program("rg", "ripgrep 13")
    .probes("--version --help -V -h --type-list --pcre2-version")
    .options(&[
        switches(
            "-. --hidden, -0 --null, -a --text, -b --byte-offset, -c --count, -F --fixed-strings, -H --with-filename, \
             -I --no-filename, -i --ignore-case, -L --follow, -l --files-with-matches, -N --no-line-number, \
             -n --line-number, -o --only-matching, -P --pcre2, -p --pretty, -q --quiet, -S --smart-case, \
             -s --case-sensitive, -U --multiline, -u --unrestricted, -v --invert-match, -w --word-regexp, \
             -x --line-regexp, --auto-hybrid-regex, --binary, --block-buffered, --column, --count-matches, --crlf, \
             --debug, --files, --files-without-match, --glob-case-insensitive, --heading, --include-zero, --json, \
             --line-buffered, --max-columns-preview, --mmap, --multiline-dotall, --no-config, --no-heading, \
             --no-ignore, --no-ignore-messages, \
             --no-ignore-vcs --no-ignore-dot --no-ignore-exclude --no-ignore-files --no-ignore-global \
             --no-ignore-parent, \
             --no-messages, --no-mmap, --no-pcre2-unicode, --no-require-git, --no-unicode, --null-data, \
             --one-file-system, --passthru --passthrough, --stats, --stop-on-nonmatch, --trace, --trim, --vimgrep",
        ),
        values(
            Role::Text,
            "-A --after-context, -B --before-context, -C --context, -d --max-depth --maxdepth, -E --encoding, \
             -e --regexp, -g --glob, -j --threads, -M --max-columns, -m --max-count, -r --replace, -T --type-not, \
             -t --type, --color, --colors, --context-separator, --dfa-size-limit, --engine, --field-context-separator, \
             --field-match-separator, --iglob, --max-filesize, --path-separator, --pre-glob, --regex-size-limit, \
             --sort, --sortr, --type-add",
        ),
        values(Role::Read, "-f --file, --ignore-file"),
        values(Role::Code, "--hostname-bin, --pre"),
        switches("-z --search-zip").runs(CodeSource::Program),
    ])
    .refine(rg)];

/// With these, a search obeys ignore files that we do not read, whose `!` lines may bring any entry back.
pub(super) const MORE_IGNORE_FILES: &[&str] = &["--ignore-file", "--no-require-git"];

/// The names in the commonest file types. Any other type may take any file.
const TYPES: &[(&str, &str)] = &[
    ("c", "*.[chH] *.[chH].in *.cats"),
    ("css", "*.css *.scss"),
    ("go", "*.go"),
    ("html", "*.htm *.html *.ejs"),
    ("java", "*.java *.jsp *.jspx *.properties"),
    ("js", "*.js *.jsx *.vue *.cjs *.mjs"),
    ("json", "*.json *.sarif composer.lock"),
    ("md markdown", "*.markdown *.md *.mdown *.mdwn *.mkd *.mkdn *.mdx"),
    ("py python", "*.py *.pyi"),
    ("rust", "*.rs"),
    ("toml", "*.toml Cargo.lock"),
    ("ts typescript", "*.ts *.tsx *.cts *.mts"),
    ("yaml", "*.yaml *.yml"),
];

/// The options that leave a list of names as it is.
const KEEPING_NAMES: &[&str] = &[
    "-.",
    "-0",
    "-a",
    "-d",
    "-e",
    "-F",
    "-f",
    "-g",
    "-i",
    "-L",
    "-l",
    "-n",
    "-P",
    "-S",
    "-s",
    "-T",
    "-t",
    "-U",
    "-u",
    "-v",
    "-w",
    "-x",
    "--files",
    "--files-without-match",
    "--iglob",
    "--no-ignore",
    "--no-ignore-vcs",
    "--no-messages",
    "--sort",
];

fn rg(call: &mut Call<'_>) {
    // It drops the `=` of `-f=name`, which the scanner keeps.
    let with_equals = call.meaning.options.iter().find(|given| {
        matches!(given.name, "-f" | "-g" | "-t")
            && given.value.is_some_and(|value| value.word == given.word && value.start().starts_with('='))
    });
    if let Some(value) = with_equals.and_then(|given| given.value) {
        call.doubt(UnknownPart::Option, value);
        call.touch(Access::Read, value.obscured());
    }
    let roots = take_pattern(call, &["-e", "-f", "--files"]);
    let filter = filter(call);
    let reads_input = roots.iter().any(|root| root.text() == Some("-"));
    if call.has(&["-l", "--files", "--files-without-match"]) && call.has_only(KEEPING_NAMES) && !reads_input {
        prints_names(call, &roots, filter.clone(), call.has(&["-0"]));
    }
    call.visit(if call.has(&["--files"]) { Access::List } else { Access::Read }, &roots, filter);
}

fn filter<'a>(call: &Call<'a>) -> TreeFilter<'a> {
    let mut rules = type_rules(call);
    let mut takes_only = !rules.is_empty();
    // Whatever their order on the line, `--iglob` patterns come after the others.
    let globs: Vec<_> = call.given(&["-g"]).chain(call.given(&["--iglob"])).collect();
    let folds_all = call.has(&["--glob-case-insensitive"]);
    let last_taking = globs.iter().rposition(|given| given.value.is_some_and(|glob| !glob.start().starts_with('!')));
    for (at, given) in globs.iter().enumerate() {
        let is_folded = given.name == "--iglob" || folds_all;
        let case = if is_folded { GlobCase::Folded } else { GlobCase::Sensitive };
        let added = match given.value.and_then(ArgValue::text) {
            Some(glob) if glob.starts_with('!') => leaving(&glob[1..], last_taking < Some(at)).into_iter().collect(),
            // As in an ignore file, these are a blank line and a comment.
            Some(glob) if glob.trim().is_empty() || glob.starts_with('#') => Vec::new(),
            Some(glob) => {
                takes_only = true;
                taking(glob)
            }
            None => taking("*"),
        };
        rules.extend(added.into_iter().map(|rule| NameRule { case, ..rule }));
    }
    let lifted = call.given(&["-u"]).count();
    TreeFilter {
        rules,
        unmatched: if takes_only { Selection::Leave } else { Selection::Take },
        skips_hidden: lifted < 2 && !call.has(&["-."]) && !call.has(MORE_IGNORE_FILES),
        ignores: (lifted < 1 && !call.has(&["--no-ignore"])).then_some(IgnoreRules::Ripgrep),
        takes_ignored: call.has(&["--no-ignore-vcs"]) || call.has(MORE_IGNORE_FILES),
        links: links_if(call.has(&["-L"])),
        max_depth: depth(call, "-d"),
        avoid: Some(if call.has(&["--iglob"]) {
            SkipOptions { file: &["--iglob=!{}"], folder: &["--iglob=!{}"], instead: None }
        } else {
            SkipOptions { file: &["--glob=!{}"], folder: &["--glob=!{}"], instead: None }
        }),
        ..TreeFilter::default()
    }
}

fn type_rules(call: &Call<'_>) -> Vec<NameRule<'static>> {
    let is_redefined = call.has(&["--type-add"]);
    let globs = call.given(&["-t"]).flat_map(|given| {
        let name = given.value.and_then(ArgValue::text).filter(|_| !is_redefined).unwrap_or_default();
        TYPES.iter().find(|(names, _)| is_listed(names, name)).map_or("*", |(_, globs)| globs).split(' ')
    });
    globs.map(|glob| NameRule::named(Selection::Take, EntryKinds::Files, glob)).collect()
}

/// Rules that select every file that an ignore-file pattern matches, and perhaps more.
fn taking(glob: &str) -> Vec<NameRule<'_>> {
    let rule = |glob| NameRule::named(Selection::Take, EntryKinds::All, glob);
    let name = last_component(glob.trim_end().trim_end_matches('/'));
    let choices = name.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
    let folder = glob.strip_suffix("/**").map(last_component).unwrap_or_default();
    match choices {
        _ if !folder.is_empty() && !glob.contains(['\\', '[', '{']) => {
            vec![NameRule { part: MatchedPart::Path, ..rule(format!("*{folder}/*").into()) }]
        }
        // Unlike a wildcard, a bracket expression can match a slash.
        _ if glob.contains(['\\', '[']) || name.is_empty() => vec![rule("*".into())],
        None if !name.contains(['{', '}']) => vec![rule(std::borrow::Cow::Borrowed(name))],
        Some((before, (choices, after))) if name.matches(['{', '}']).count() == 2 && name.len() < 256 => {
            choices.split(',').map(|choice| rule(format!("{before}{choice}{after}").into())).collect()
        }
        _ => vec![rule("*".into())],
    }
}

/// A rule on names that skips only files that an ignore-file pattern matches, and perhaps fewer.
///
/// `**/name/**` skips the contents of a folder, but not the folder itself. Skipping the folder is the same if
/// `only_files_matter` and no later pattern selects something in it.
pub(super) fn leaving(glob: &str, only_files_matter: bool) -> Option<NameRule<'_>> {
    let anywhere = glob.strip_prefix("**/");
    let glob = anywhere.unwrap_or(glob);
    let emptied = anywhere.and_then(|glob| glob.strip_suffix("/**")).filter(|_| only_files_matter);
    let (name, target) =
        emptied.or(glob.strip_suffix('/')).map_or((glob, EntryKinds::All), |name| (name, EntryKinds::Folders));
    is_plain(name).then(|| NameRule::named(Selection::Leave, target, name))
}

fn is_plain(name: &str) -> bool {
    !name.contains(['/', '{', '}', '\\', '[', ' '])
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("rg -n x", "read tree . (unhidden unignored)"),
        ("rg --no-ignore x", "read tree . (unhidden)"),
        ("rg --no-ignore-dot x", "read tree . (unhidden exceptions)"),
        ("rg --no-require-git x", "read tree . (exceptions)"),
        ("rg -uu x src", "read tree src"),
        ("rg -t rust -e x src", "read tree src (+*.rs only unhidden unignored)"),
        ("rg -t sh x", "read tree . (+* only unhidden unignored)"),
        ("rg x -g src/**/*.{ts,js} -g !*.d.ts", "read tree . (+*.ts +*.js -*.d.ts only unhidden unignored)"),
        ("rg x -g {a/b,.env}", "read tree . (+* only unhidden unignored)"),
        ("rg x -g #", "read tree . (unhidden unignored)"),
        ("rg -uu x -g !src/.env -g !**/dist/**", "read tree . (-dist)"),
        ("rg -uu x -g !**/dist/** -g src/**", "read tree . (+*src/* only)"),
        ("rg -uu x --iglob .ENV -g !.env", "read tree . (-.env +.ENV only)"),
        ("rg -uu --files src", "list tree src; prints Line names src"),
        ("rg -uu -l0 x", "read tree .; prints Nul names ."),
        ("rg -uu --pre ./a x", "run inline, read tree .; hazard ./a; grant never"),
    ]);
}
