//! Turns what `programs` says that a command leads to into effects.

use std::sync::Arc;

use pathscope::{FinalLink, ResolvedPath};
use programs::{Arg, ArgValue, Certainty, GitAction, GitFiles, GitSource, Meaning, ProgramConsequence};
use subjects::Environment;

use super::Walker;
use crate::expand::Words;
use crate::program::Launch;
use crate::shell::{Shell, WorkingFolder};
use crate::{
    Access, Consequence, Effect, EffectKind, EffectOrigin, GitSelection, PathAccess, PathTarget, Sketch, Step,
};

/// A consequence, and the index of the word that causes it.
pub(super) type Caused = (Consequence, Option<usize>);

/// Whose files a delegated command works on.
#[derive(Clone, Copy, PartialEq)]
enum Files {
    /// Those of another machine.
    Remote,
    /// Perhaps those of a container, which can be made again.
    Unknown,
}

impl Walker<'_, '_> {
    /// Adds the consequences of step number `index`, which has these `words`.
    pub(super) fn add_consequences<'a>(
        &mut self,
        index: usize,
        words: &'a [Arg<'a>],
        meaning: &Meaning<'a>,
        launch: &Launch,
    ) {
        let input = self.likely_input(launch);
        let likely = with_likely_starts(words, &launch.words);
        let consequences = match &likely {
            Some(likely) => programs::consequences(likely, &programs::describe(likely), input.as_deref()),
            None => programs::consequences(words, meaning, input.as_deref()),
        };
        let words = likely.as_deref().unwrap_or(words);
        for consequence in consequences {
            let folder = self.progress.steps[index].folder.clone();
            let resolve = |path: ArgValue<'_>| PathTarget::resolve(folder.as_ref(), path.text()?, FinalLink::Follow);
            let found = match consequence {
                ProgramConsequence::Destroys { resource, word, file } => {
                    vec![(Consequence::Destroys(resource, file.and_then(resolve)), word)]
                }
                ProgramConsequence::OverwritesBranch { refspec, word } => {
                    vec![(Consequence::OverwritesBranch(refspec), Some(word))]
                }
                ProgramConsequence::Clears { folder, inner } => {
                    let target = resolve(folder)
                        .and_then(|it| PathTarget::resolve(it.path(), inner.unwrap_or("."), FinalLink::Follow));
                    let all = |it| PathAccess { visit: Some(Arc::default()), ..PathAccess::new(Access::Delete, it) };
                    Vec::from_iter(target.map(|target| (Consequence::Clears(all(target)), Some(folder.word))))
                }
                ProgramConsequence::RemovesWorkTree(path) => {
                    resolve(path).as_ref().and_then(PathTarget::path).map_or(Vec::new(), |top| work_in(top, path.word))
                }
                ProgramConsequence::PackageScript { name, may_be_program, by_name } => {
                    let mut found = self.package_script(folder.as_ref(), name, words, by_name);
                    if may_be_program && !found.iter().any(|(it, _)| matches!(it, Consequence::Script(_))) {
                        found.extend(self.delegated(quoted(&words[name.word..]), None, words, Files::Unknown));
                    }
                    found
                }
                ProgramConsequence::Delegates(first) => {
                    self.delegated(quoted(&words[first..]), input.as_deref(), words, Files::Unknown)
                }
                ProgramConsequence::DelegatesText(first) if first == words.len() => {
                    self.delegated("sh".to_owned(), input.as_deref(), &[], Files::Remote)
                }
                ProgramConsequence::DelegatesText(first) => {
                    let text: Vec<_> = words[first..].iter().map(Arg::start).collect();
                    self.delegated(text.join(" "), input.as_deref(), words, Files::Remote)
                }
            };
            let effects = found.into_iter().map(|(consequence, word)| Effect {
                kind: EffectKind::Consequence(Box::new(consequence)),
                origin: word.map_or(EffectOrigin::Shell, EffectOrigin::Word),
                span: word.map_or(launch.span, |word| launch.words.spans[word]),
            });
            self.progress.steps[index].effects.extend(effects);
        }
    }

    /// The consequences of a command that may run on another machine. A grant has to spell all the `words` that hold the
    /// command.
    fn delegated(&mut self, mut text: String, input: Option<&str>, words: &[Arg<'_>], files: Files) -> Vec<Caused> {
        if let Some(input) = input {
            text = format!("{text} <<<{}", quoted(&[Arg::exact(input)]));
        }
        let word = words.len().checked_sub(1).filter(|_| input.is_none());
        // A shell on another machine starts in home.
        let home =
            (files == Files::Remote).then(|| WorkingFolder { real: self.progress.context.home.clone(), logical: None });
        let shell = Shell::new(home, Environment::default());
        let effects = self.aside_among(files, &text, &shell).into_iter().flat_map(|it| it.effects);
        let kept = effects.filter_map(|effect| match effect.kind {
            EffectKind::Consequence(it)
                if matches!(
                    *it,
                    Consequence::Destroys(..) | Consequence::RunsDownload | Consequence::ChangesElsewhere(_)
                ) =>
            {
                Some((*it, word))
            }
            EffectKind::Path(touch) if files == Files::Remote && touch.access.changes() => {
                Some((Consequence::ChangesElsewhere(touch), word))
            }
            _ => None,
        });
        kept.collect()
    }

    /// The steps of `text`, which do not become steps of the command. Past a limit, only the first ones are found.
    pub(super) fn aside(&mut self, text: &str, shell: &Shell) -> Vec<Step> {
        self.aside_among(Files::Unknown, text, shell)
    }

    fn aside_among(&mut self, files: Files, text: &str, shell: &Shell) -> Vec<Step> {
        self.progress.aside(text, |progress| {
            progress.is_elsewhere |= files == Files::Remote;
            if progress.budget.script(text.len()).is_ok()
                && let Ok(script) = shellwords::parse(text)
            {
                _ = Walker { progress, jumps: &mut Vec::new() }.subshell(&script, shell);
            }
        })
    }
}

/// `args`, in which a word such as `users/$id` is one word with a known start, as it would be in quotes. `None` if there
/// is no such word.
fn with_likely_starts<'a>(args: &[Arg<'a>], words: &Words) -> Option<Vec<Arg<'a>>> {
    let mut likely: Option<Vec<_>> = None;
    for (index, _) in args.iter().enumerate().skip(1).filter(|(_, arg)| arg.certainty() == Certainty::Split) {
        let text = words.spans.get(index).and_then(|&span| words.sketch_at(span)).map(Sketch::text).unwrap_or_default();
        if let Some(start) = text.split(Sketch::GAP).next().filter(|start| !start.is_empty()) {
            likely.get_or_insert_with(|| args.to_vec())[index] = Arg::prefixed(start.to_owned());
        }
    }
    likely
}

/// The changed and the untracked files of the worktree at `top`.
fn work_in(top: &ResolvedPath, word: usize) -> Vec<Caused> {
    let all = |source| GitFiles { action: GitAction::Discard, ..GitFiles::all(source) };
    let discard = |source| (Consequence::Discards(GitSelection::new(&all(source), top.clone(), top)), Some(word));
    if top.as_path().join(".git").is_file() {
        vec![discard(GitSource::Uncommitted), discard(GitSource::Untracked)]
    } else {
        Vec::new()
    }
}

/// Shell text for `words`, in which what is not known of them stays unknown.
pub(super) fn quoted(words: &[Arg<'_>]) -> String {
    let is_inert = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./:=@".contains(&byte);
    let quote = |word: &Arg<'_>| match word.text() {
        Some(text) if !text.is_empty() && text.bytes().all(is_inert) => text.to_owned(),
        text => format!("'{}'{}", word.start().replace('\'', r"'\''"), if text.is_some() { "" } else { "\"$1\"" }),
    };
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}
