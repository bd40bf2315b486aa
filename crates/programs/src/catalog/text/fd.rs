//! `fd`.

use super::rg::{MORE_IGNORE_FILES, leaving};
use super::{depth, links_if, prints_names, take_pattern};
use crate::catalog::prelude::*;
use crate::glob::GlobCase;
use crate::scan::scan_call;
use crate::{
    EntryKinds, FedWords, FeedSource, IgnoreRules, InnerCommand, NameRule, Selection, SkipOptions, TreeFilter,
};

pub(super) const PROGRAMS: &[Draft] = &[program("fd fdfind", "fd 8.6")
    .probes("--version --help -V -h")
    .options(&[
        switches(
            "-0 --print0, -1, -a --absolute-path, -F --fixed-strings, -g --glob, -H --hidden, \
             -I --no-ignore, --no-ignore-vcs --no-ignore-parent, --no-require-git, \
             -i --ignore-case, -L --follow, -l --list-details, -p --full-path, -q --quiet, -s --case-sensitive, \
             -u --unrestricted, --one-file-system, --prune, --regex, -x --exec, -X --exec-batch",
        ),
        values(
            Role::Text,
            "-c --color, -d --max-depth, -E --exclude, -e --extension, -j --threads, -S --size, -t --type, --and, \
             --changed-before, --changed-within, --exact-depth, --max-results, --min-depth, --search-path",
        ),
        values(Role::Read, "--ignore-file"),
    ])
    .refine(fd)];

fn fd(call: &mut Call<'_>) {
    let exec = call.given(&["-x", "-X"]).next();
    if let Some(option) = exec.and_then(|given| call.word(given.word)) {
        return execute(call, option);
    }
    let mut roots = take_pattern(call, &[]);
    roots.extend(call.given(&["--search-path"]).filter_map(|given| given.value));
    let filter = filter(call);
    if !call.has(&["-c", "-l"]) {
        prints_names(call, &roots, filter.clone(), call.has(&["-0"]));
    }
    call.visit(Access::List, &roots, filter);
}

/// The words after `option` are a command, so only those before it are `fd`'s own.
fn execute<'a>(call: &mut Call<'a>, option: ArgValue<'a>) {
    let (words, exec) = (call.words, call.given(&["-x", "-X"]).next());
    *call = scan_call(call.commands[0], &words[..option.word]);
    call.words = words;
    call.meaning.options.extend(exec);
    let source = match std::mem::take(&mut call.meaning.output) {
        KnownOutput::Names(names) => FeedSource::Found(names.tree),
        _ => FeedSource::Unknown,
    };
    // After `;` more options may follow, and placeholders other than `{}` make new names.
    let is_unclear =
        |word: &ArgValue<'_>| word.text().is_none_or(|text| text == ";" || text.replace("{}", "").contains('{'));
    let is_alone = matches!(option.text(), Some("-x" | "-X" | "--exec" | "--exec-batch"));
    if let Some(word) = call.words_from(option.word + 1).find(is_unclear).or((!is_alone).then_some(option)) {
        call.doubt(UnknownPart::Operand, word);
        call.hazard(option.word, Danger::RunsAnything);
    }
    let marker = call.words_from(option.word).any(|word| word.start().contains("{}")).then_some("{}");
    if let Some(first) = call.word(option.word + 1) {
        call.wrap(first, InnerCommand { feed: Some(FedWords { source, marker }), ..InnerCommand::default() });
    }
}

fn filter<'a>(call: &Call<'a>) -> TreeFilter<'a> {
    let with_extension = |extension: Option<&str>| {
        let plain = extension.filter(|text| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.'));
        let glob = format!("*{}", plain.unwrap_or_default().trim_start_matches('.'));
        NameRule { case: GlobCase::Folded, ..NameRule::named(Selection::Take, EntryKinds::Files, glob) }
    };
    let mut rules: Vec<_> =
        call.given(&["-e"]).map(|given| with_extension(given.value.and_then(ArgValue::text))).collect();
    let unmatched = if rules.is_empty() { Selection::Take } else { Selection::Leave };
    // It drops the `=` of `-E=name`, which the scanner keeps.
    let excluded = call.given(&["-E"]).filter_map(|given| given.value?.text()).filter(|glob| !glob.starts_with('='));
    rules.extend(excluded.filter_map(|glob| leaving(glob, false)));
    TreeFilter {
        rules,
        unmatched,
        skips_hidden: !call.has(&["-H", "-u"]) && !call.has(MORE_IGNORE_FILES),
        ignores: (!call.has(&["-I", "-u"])).then_some(IgnoreRules::Fd),
        takes_ignored: call.has(&["--no-ignore-vcs"]) || call.has(MORE_IGNORE_FILES),
        links: links_if(call.has(&["-L"])),
        max_depth: depth(call, "-d").filter(|_| !call.has(&["--exact-depth"])),
        avoid: Some(SkipOptions { file: &["--exclude={}"], folder: &["--exclude={}"], instead: None }),
        ..TreeFilter::default()
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("fd -u x src", "list tree src; prints Line names src"),
        ("fd -u -E **/dist/** -E old", "list tree . (-old); prints Line names . (-old)"),
        ("fd -l --no-ignore-vcs", "list tree . (unhidden exceptions)"),
        ("fd -ul -E=a", "list tree ."),
        ("fd -l -e rs", "list tree . (+*rs only unhidden unignored)"),
        ("fd -u x -x wc -l", "list tree ., inner [wc -l] with . at the end"),
        ("fd -u -X cat {}", "list tree ., inner [cat {}] with . at {}"),
        ("fd -u -x cat {.}", "list tree ., unknown {.}, inner [cat {.}] with . at the end; hazard -x {.}; grant exact"),
    ]);
}
