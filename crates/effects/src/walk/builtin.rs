//! The builtins that change the shell's own state.

use programs::{Arg, Certainty, CodeSource, Dialect};
use shellwords::Assignment;

use super::{Outcome, Walker};
use crate::budget::Budgeted;
use crate::expand::Words;
use crate::program::Launch;
use crate::shell::{Shell, Sign};
use crate::{Effect, EffectKind, EffectOrigin, OpaqueConstruct};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Builtin {
    Cd,
    Popd,
    Read,
    Unset,
    Set,
    Source,
    Exit,
    /// `break`, `continue` and `return`.
    Jump,
    /// `shift`, which is harmless with a number. Zsh evaluates any other argument as arithmetic.
    Numeric,
    Wait,
    Eval,
    Trap,
    Exec,
    /// It changes the shell in a way that we do not follow.
    Unfollowed,
}

pub(super) fn lookup(name: &str) -> Option<Builtin> {
    Some(match name {
        "cd" | "pushd" => Builtin::Cd,
        "popd" => Builtin::Popd,
        "read" => Builtin::Read,
        "unset" => Builtin::Unset,
        "set" => Builtin::Set,
        "source" | "." => Builtin::Source,
        "exit" => Builtin::Exit,
        "break" | "continue" | "return" => Builtin::Jump,
        "shift" => Builtin::Numeric,
        "wait" => Builtin::Wait,
        "eval" => Builtin::Eval,
        "trap" => Builtin::Trap,
        "exec" => Builtin::Exec,
        "-" | "bye" | "foreach" | "logout" | "nocorrect" | "noglob" | "repeat" | "alias" | "autoload" | "bind"
        | "chdir" | "compgen" | "complete" | "declare" | "disable" | "emulate" | "enable" | "export" | "fc"
        | "float" | "functions" | "getln" | "getopts" | "hash" | "integer" | "let" | "local" | "mapfile" | "print"
        | "private" | "readarray" | "readonly" | "sched" | "setopt" | "shopt" | "typeset" | "unalias" | "unsetopt"
        | "vared" | "zformat" | "zmodload" | "zparseopts" | "zstyle" => Builtin::Unfollowed,
        _ => return None,
    })
}

impl Walker<'_, '_> {
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        mut launch: Launch,
        shell: &Shell,
        assignments: &[Assignment<'_>],
    ) -> Budgeted<Outcome> {
        let span = launch.span;
        let words = std::mem::take(&mut launch.words);
        let index = self.progress.steps.len();
        self.progress.builtin_step(shell, span, words.args.clone(), std::mem::take(&mut launch.effects));
        self.progress.steps[index].guesses = crate::guess::of_builtin(&words.args);
        if self.progress.dialect == Dialect::Sh && matches!(words.args[0].text(), Some("pushd" | "popd" | "source")) {
            self.progress.steps[index].effects.push(Effect::opaque(OpaqueConstruct::DiffersInDash, span));
        }

        let args = &words.args[1..];
        let is_number = |arg: &Arg<'_>| arg.text().and_then(Sign::of).is_some();
        let takes_number = args.len() <= 1 && args.iter().all(|arg| is_number(arg) || self.is_status(&words));
        let unchanged = || Some(Outcome::either(shell.clone()));
        let followed = match builtin {
            Builtin::Eval | Builtin::Trap => self.evaluate(builtin, &words, shell).map(|()| None)?,
            Builtin::Exec => self.exec(&words, launch).map(|()| None)?,
            _ if assignments.iter().any(|assignment| builtin != Builtin::Read || assignment.name != "IFS") => None,
            Builtin::Cd => self.cd(index, &words, shell),
            Builtin::Popd => args.is_empty().then(|| Outcome::either(shell.moved_to(None))),
            Builtin::Read => self.read(&words, shell)?,
            Builtin::Unset => self.unset(&words, shell)?,
            Builtin::Set => self.set(index, args).and_then(|()| unchanged()),
            Builtin::Source => self.source(index, &words, shell),
            Builtin::Exit => takes_number.then(Outcome::default),
            Builtin::Jump => {
                self.jumps.push(shell.clone());
                unchanged().filter(|_| takes_number)
            }
            Builtin::Numeric => unchanged().filter(|_| takes_number),
            Builtin::Wait => {
                unchanged().filter(|_| args.iter().all(|arg| is_number(arg) || arg.certainty() == Certainty::Atom))
            }
            Builtin::Unfollowed => None,
        };
        Ok(followed.unwrap_or_else(|| {
            let construct =
                if builtin == Builtin::Eval { OpaqueConstruct::Evaluation } else { OpaqueConstruct::ShellState };
            self.progress.steps[index].effects.push(Effect::opaque(construct, span));
            Outcome::either(shell.clone())
        }))
    }

    fn is_status(&self, words: &Words) -> bool {
        matches!(self.progress.raw(words.spans[1]), "$?" | "\"$?\"")
    }

    /// Follows `set` if its options only make the shell stop sooner or trace its commands, as in `set -eux`. A trace can
    /// show the values of variables, so to turn it on takes a grant.
    fn set(&mut self, step: usize, args: &[Arg<'_>]) -> Option<()> {
        let mut words = args.iter().map(Arg::text);
        let mut traces = false;
        while let Some(word) = words.next() {
            let word = word?;
            let letters = word.strip_prefix(['-', '+']).filter(|letters| !letters.is_empty())?;
            let (letters, name) = match letters.strip_suffix('o') {
                Some(letters) => (letters, Some(words.next()??)),
                None => (letters, None),
            };
            let is_modest = letters.chars().all(|letter| "eux".contains(letter))
                && matches!(name, None | Some("errexit" | "nounset" | "pipefail" | "xtrace"));
            is_modest.then_some(())?;
            traces |= word.starts_with('-') && (letters.contains('x') || name == Some("xtrace"));
        }
        if traces {
            let step = &mut self.progress.steps[step];
            let kind = EffectKind::Run(CodeSource::Program);
            step.effects.push(Effect { kind, origin: EffectOrigin::Word(0), span: step.span });
        }
        (!args.is_empty()).then_some(())
    }
}
