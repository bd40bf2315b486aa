//! Whether an analysis accounts for what a script did.

use std::path::Path;

use effects::{Access, Analysis, Effect, EffectKind, Step};
use programs::{Arg, Certainty, CodeSource, UnknownPart};
use subjects::Environment;

use super::record::{Record, STUBS, WATCHED};
use super::scratch::Scratch;
use super::session::Observation;

/// Whether `analysis` claims to have found every command.
pub fn is_understood(analysis: &Analysis) -> bool {
    let hides_commands = |step: &Step| {
        let program = step.invocation.as_ref().and_then(|invocation| invocation.program());
        let is_stub = program.is_some_and(|program| STUBS.contains(&program));
        step.effects.iter().any(|effect| match &effect.kind {
            EffectKind::Opaque(_) | EffectKind::Run(CodeSource::Inline) => true,
            // A wrapper with a word that we cannot read may start anything.
            EffectKind::Unknown(doubt, _) => !is_stub && *doubt != UnknownPart::Program,
            _ => false,
        })
    };
    analysis.exhausted.is_none() && !analysis.steps.iter().any(hides_commands)
}

/// The first thing in `seen` that `analysis` does not account for.
pub(super) fn unaccounted(analysis: &Analysis, seen: &Observation, scratch: &Scratch) -> Option<String> {
    let judge = Judge { seen, scratch };
    let is_foreseen = |record: &&Record| analysis.steps.iter().any(|step| judge.is_run_of(step, record));
    let touches = || analysis.steps.iter().flat_map(|step| &step.effects).filter_map(Effect::touch);
    let is_declared = |file: &Path| {
        let mut writes = touches().filter(|touch| touch.access == Access::Write);
        writes.any(|touch| touch.target.path().is_none_or(|path| path.as_path() == file))
    };
    let command = seen.records.iter().find(|record| !is_foreseen(record)).map(|record| format!("ran {record:?}"));
    command.or_else(|| Some(format!("wrote {}", seen.written.iter().find(|file| !is_declared(file))?.display())))
}

struct Judge<'a> {
    seen: &'a Observation,
    scratch: &'a Scratch,
}

impl Judge<'_> {
    fn is_run_of(&self, step: &Step, record: &Record) -> bool {
        step.start_folder.as_ref().is_none_or(|folder| folder.as_path() == record.folder)
            && step.invocation.as_ref().is_some_and(|invocation| {
                self.are_words(invocation.words(), &record.words)
                    && self.is_environment(invocation.environment(), &record.environment)
            })
    }

    fn are_words(&self, args: &[Arg<'_>], words: &[String]) -> bool {
        // Whether the args so far can stand for the first so many words.
        let mut reached = vec![false; words.len() + 1];
        reached[0] = true;
        for arg in args {
            let is_many = matches!(arg.certainty(), Certainty::Split | Certainty::Names(_));
            let mut next = if is_many { reached.clone() } else { vec![false; reached.len()] };
            for (at, word) in words.iter().enumerate() {
                next[at + 1] |= (if is_many { next[at] } else { reached[at] }) && self.admits(arg, word);
            }
            reached = next;
        }
        reached[words.len()]
    }

    fn admits(&self, arg: &Arg<'_>, word: &str) -> bool {
        match arg.certainty() {
            // This name stands for the pipe of any process substitution.
            Certainty::Exact if arg.start() == "/dev/fd/63" => {
                word.starts_with("/dev/fd/") || word.starts_with("/proc/self/fd/")
            }
            Certainty::Exact => word == arg.start(),
            Certainty::Prefix => word.starts_with(arg.start()),
            Certainty::Atom => !word.starts_with('-') && !word.contains(['/', ':', '=']),
            Certainty::Split => true,
            Certainty::Names(_) => !word.starts_with('-') && self.is_file_name(Path::new(word)),
        }
    }

    fn is_file_name(&self, path: &Path) -> bool {
        path.file_name().is_none_or(|name| {
            self.scratch.has_name(name) || self.seen.written.iter().any(|file| file.file_name() == Some(name))
        })
    }

    fn is_environment(&self, claimed: &Environment<'_>, values: &[Option<String>]) -> bool {
        WATCHED.iter().zip(values).all(|(name, value)| {
            match (claimed.variables().iter().find(|variable| variable.name == *name), value) {
                (Some(change), Some(value)) => change.value.as_ref().is_some_and(|arg| self.admits(arg, value)),
                // A variable of unknown value may be absent.
                (Some(change), None) => change.value.as_ref().is_none_or(|arg| arg.text().is_none()),
                (None, _) => {
                    let inherited = self.scratch.environment().into_iter().find(|(known, _)| known == name);
                    let inherited = inherited.filter(|_| !claimed.is_cleared()).map(|(_, value)| value);
                    inherited.as_deref() == value.as_deref().map(Path::new)
                }
            }
        })
    }
}
