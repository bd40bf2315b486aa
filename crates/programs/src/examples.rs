//! The test helper behind every description's examples.
//!
//! An example is a command and a summary of its meaning: the effects, then `in` for folders, `prints`, `hazard` and
//! `repository` and `through` for the words that are those, and `grant` where a command grant would be needed. In the command, words are
//! split at spaces and single quotes group them. `$x` is an unquoted unknown word, a trailing `…` makes one unknown
//! word with that start, `$n` is a number or hash, and `$names` stands for file names.

use crate::{
    Access, Arg, Certainty, CodeSource, Destination, FedWords, FeedSource, FollowedLinks, InnerCommand, KnownOutput,
    Meaning, NamesId, ProgramEffect, Selection, TreeFilter, TreeVisit, Widening,
};

pub(crate) fn check(examples: &[(&str, &str)]) {
    let mismatches: Vec<_> = examples
        .iter()
        .map(|(command, expected)| (command, expected, summarise(command)))
        .filter(|(_, expected, found)| *expected != found)
        .map(|(command, expected, found)| format!("{command}\n  expected: {expected}\n     found: {found}"))
        .collect();
    assert!(mismatches.is_empty(), "\n{}", mismatches.join("\n"));
}

fn summarise(command: &str) -> String {
    let words = split(command);
    let meaning =
        if words[0].start().contains('/') { crate::describe_lookalike(&words) } else { crate::describe(&words) };
    let effects = join(meaning.effects.iter().map(|effect| show_effect(effect, &words)), ", ");
    let listed = |label, text: String| (!text.is_empty()).then(|| format!("{label} {text}"));
    let parts = [
        Some(if effects.is_empty() { "nothing".to_owned() } else { effects }),
        listed("in", join(&meaning.folders, " ")),
        listed("prints", show_output(&meaning.output)),
        listed("hazard", join(meaning.form.hazards.iter().map(|hazard| &words[hazard.word]), " ")),
        listed("repository", join(meaning.repositories.iter().map(|named| named.name), " ")),
        listed("through", join(meaning.form.seen_through.iter().map(|&word| &words[word]), " ")),
        listed("grant", show_grant(&meaning, &words)),
    ];
    join(parts.into_iter().flatten(), "; ")
}

fn split(command: &str) -> Vec<Arg<'static>> {
    let mut words = vec![String::new()];
    let mut is_quoted = false;
    for letter in command.chars() {
        match letter {
            '\'' => is_quoted = !is_quoted,
            ' ' if !is_quoted => words.push(String::new()),
            _ => words.last_mut().unwrap().push(letter),
        }
    }
    let read = |word: String| match word.as_str() {
        "$x" => Arg::unknown(Certainty::Split),
        "$n" => Arg::unknown(Certainty::Atom),
        "$names" => Arg::unknown(Certainty::Names(NamesId(0))),
        text => text.strip_suffix('…').map_or(Arg::exact(word.clone()), |start| Arg::prefixed(start.to_owned())),
    };
    words.into_iter().map(read).collect()
}

fn show_effect(effect: &ProgramEffect<'_>, words: &[Arg<'_>]) -> String {
    match effect {
        ProgramEffect::Path(access, path) => format!("{} {path}", show_access(*access)),
        ProgramEffect::Tracked(name) => format!("tracked {name}"),
        ProgramEffect::Tree(access, tree) => format!("{} tree {}", show_access(*access), show_tree(tree)),
        ProgramEffect::TreeFrom(folders, tree) => {
            let folders: Vec<_> = folders.iter().map(ToString::to_string).collect();
            format!("in {} read tree {}", folders.join(" "), show_tree(tree))
        }
        ProgramEffect::ShellSearch(tree) => format!("search folders {}", show_tree(tree)),
        ProgramEffect::IfPresent(access, path) => format!("{} {path} if present", show_access(*access)),
        ProgramEffect::Transfer { how, from, to } => match to {
            Destination::Path(to) => format!("{how:?} {from} as {to}"),
            Destination::Folder(to) => format!("{how:?} {from} into {to}"),
            Destination::Either(to) => format!("{how:?} {from} to {to}"),
        },
        ProgramEffect::Suffixed(access, path, suffix) => format!("{} {path}{suffix}", show_access(*access)),
        ProgramEffect::Patch(patch) => {
            format!("patch {}", patch.file.map_or("input".to_owned(), |file| file.to_string()))
        }
        ProgramEffect::WriteInside(folder, name) => format!("write {folder}/{name}"),
        ProgramEffect::Submodules => "submodules".to_owned(),
        ProgramEffect::Repository => "repository".to_owned(),
        ProgramEffect::GitFiles(files) => {
            let doubtful = files.revisions_or_pathspecs.iter().map(|word| format!(" {word}?"));
            let words = doubtful.chain(files.pathspecs.iter().map(|word| format!(" {word}")));
            let action =
                if files.action == crate::GitAction::Show { String::new() } else { format!("{:?} ", files.action) };
            format!("{action}{:?} files{}", files.source, join(words, ""))
        }
        ProgramEffect::GitSettings(start) => format!("settings {start}*"),
        ProgramEffect::Configured(_) => "configured".to_owned(),
        ProgramEffect::Run(CodeSource::Files) => "run".to_owned(),
        ProgramEffect::Run(CodeSource::Inline) => "run inline".to_owned(),
        ProgramEffect::Run(CodeSource::Program) => "change".to_owned(),
        ProgramEffect::Network => "network".to_owned(),
        ProgramEffect::Fetch(url) => format!("fetch {url}"),
        ProgramEffect::Environment(None) => "environment".to_owned(),
        ProgramEffect::Environment(Some(name)) => format!("environment {name}"),
        ProgramEffect::ChangeRules => "change rules".to_owned(),
        ProgramEffect::Inner(inner) => show_inner(inner, words),
        ProgramEffect::Script(dialect, Some(text)) => format!("{dialect:?} script [{text}]"),
        ProgramEffect::Script(dialect, None) => format!("{dialect:?} script from input"),
        ProgramEffect::Unknown(_, word) => format!("unknown {word}"),
    }
}

fn show_access(access: Access) -> String {
    if access == Access::CreateFolder { "mkdir".to_owned() } else { format!("{access:?}").to_lowercase() }
}

fn show_tree(tree: &TreeVisit<'_>) -> String {
    let TreeFilter { rules, unmatched, skips_hidden, ignores, tracked_only, links, max_depth, .. } = &tree.filter;
    let sign = |selection| if selection == Selection::Take { '+' } else { '-' };
    let flags = [
        (*unmatched == Selection::Leave, "only"),
        (*skips_hidden, "unhidden"),
        (ignores.is_some() && !tree.filter.takes_ignored, "unignored"),
        (ignores.is_some() && tree.filter.takes_ignored, "exceptions"),
        (*tracked_only, "tracked"),
        (*links == FollowedLinks::FollowToFiles, "follow to files"),
        (*links == FollowedLinks::Follow, "follow"),
    ];
    let details = (rules.iter().map(|rule| format!("{}{}", sign(rule.selection), rule.glob)))
        .chain(flags.iter().filter(|(is_set, _)| *is_set).map(|(_, name)| (*name).to_owned()))
        .chain(max_depth.map(|depth| format!("depth {depth}")));
    match join(details, " ").as_str() {
        "" => join(&tree.roots, " "),
        details => format!("{} ({details})", join(&tree.roots, " ")),
    }
}

fn show_inner(inner: &InnerCommand<'_>, words: &[Arg<'_>]) -> String {
    let environment = (inner.clears_environment.then(|| "-i".to_owned()).into_iter())
        .chain(inner.removals.iter().map(|name| format!("-{name}")))
        .chain(inner.assignments.iter().map(ToString::to_string));
    let command = join(environment.chain(words[inner.words.clone()].iter().map(ToString::to_string)), " ");
    let Some(FedWords { source, marker }) = &inner.feed else { return format!("inner [{command}]") };
    let source = match source {
        FeedSource::Input(separator) => format!("{separator:?} input"),
        FeedSource::Found(tree) => show_tree(tree),
        FeedSource::Unknown => "anything".to_owned(),
    };
    format!("inner [{command}] with {source} at {}", marker.unwrap_or("the end"))
}

fn show_output(output: &KnownOutput<'_>) -> String {
    match output {
        KnownOutput::Unknown => String::new(),
        KnownOutput::Names(names) if names.start == crate::NamesStart::Root => {
            format!("entries of {}", show_tree(&names.tree))
        }
        KnownOutput::Names(names) => format!("{:?} names {}", names.separator, show_tree(&names.tree)),
        other => format!("{other:?}"),
    }
}

fn show_grant(meaning: &Meaning<'_>, words: &[Arg<'_>]) -> String {
    let needs_grant = |effect: &ProgramEffect<'_>| {
        matches!(
            effect,
            ProgramEffect::Run(_) | ProgramEffect::Network | ProgramEffect::Unknown(..) | ProgramEffect::Configured(_)
        )
    };
    match meaning.form.widening {
        _ if !meaning.effects.iter().any(needs_grant) => String::new(),
        Widening::Never => "never".to_owned(),
        Widening::Exact => "exact".to_owned(),
        Widening::Prefix(count) => {
            let spelled =
                meaning.form.standalone.moved_up(count).filter(|word| !meaning.form.seen_through.contains(word));
            format!("{} :*", join(spelled.map(|word| &words[word]), " "))
        }
    }
}

fn join(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
