//! Text that the command itself supplies to a standard input. A program may take it for code, and a bot for an order.

use std::rc::Rc;

use programs::spelling::is_listed;
use programs::{Arg, Work, commands_a_bot, may_name_input};
use shellwords::{Command, Redirect, RedirectKind};

use super::Walker;
use crate::program::Launch;
use crate::progress::SuppliedText;
use crate::shell::PipeContents;
use crate::{EffectKind, Step};

/// Programs that print what files hold or are called, unless a word gives them a format or a script.
const READERS: &str = "cat cd cut diff fd find git grep gunzip head jq ls pwd rg sort tail tee true uniq wc zcat";
/// What answers a tool's question, and is no code in any language.
const ANSWERS: [&str; 5] = ["", "n", "no", "y", "yes"];

impl Walker<'_, '_> {
    /// Notes the text that the redirections of `command` supply to the steps inside it.
    pub(super) fn supply_redirected(&mut self, command: &Command<'_>) {
        let supplies = |redirect: &Redirect<'_>| {
            let text = self.progress.raw(redirect.span);
            !matches!(redirect.kind, RedirectKind::File(..)) || text.contains("<(") || text.contains(">(")
        };
        if command.redirects.iter().any(supplies) {
            self.progress.supplied = SuppliedText::Unknown;
        }
    }

    /// Notes the text that a stage of a pipeline, whose steps start at `first`, supplies to the later stages.
    pub(super) fn supply_piped(&mut self, first: usize) {
        let stage = &self.progress.steps[first..];
        let is_first = self.progress.supplied == SuppliedText::Nothing;
        if is_first && !stage.iter().any(may_print_own_text) {
            return;
        }
        let lines = match stage {
            [step] if is_first && matches!(words(step), [only] if only.text() == Some("cat")) => {
                self.progress.likely_input.clone()
            }
            [step] if is_first => echoed_lines(words(step)),
            _ => None,
        };
        self.progress.supplied = lines.map_or(SuppliedText::Unknown, SuppliedText::Lines);
    }

    /// Whether a comment may get an order for a bot from its input, from `<(…)`, or from a word that is known only in part.
    pub(super) fn may_command_a_bot(&self, args: &[Arg<'_>], launch: &Launch) -> bool {
        let reads_input = args.iter().map(Arg::start).any(|word| may_name_input(word) || word.ends_with("@-"));
        let input_commands = || match (&launch.input, &launch.words.input, &self.progress.supplied) {
            (PipeContents::Text(text), ..) | (_, None, SuppliedText::Lines(text)) => commands_a_bot(text),
            (_, Some(sketch), _) => commands_a_bot(&sketch.text()),
            (_, None, supplied) => *supplied == SuppliedText::Unknown,
        };
        launch.words.sketches.iter().any(|(_, sketch)| commands_a_bot(&sketch.value().text()))
            || args.iter().any(|arg| arg.start().contains("/dev/fd/"))
            || (reads_input && input_commands())
    }
}

/// Whether what `step` prints may be text of the command's choice.
fn may_print_own_text(step: &Step) -> bool {
    let [program, args @ ..] = words(step) else { return false };
    let is_answer =
        |text: &str| text.split("\\n").all(|line| ANSWERS.iter().any(|answer| line.eq_ignore_ascii_case(answer)));
    let is_inert = |text: &str| text.chars().all(|letter| letter.is_alphanumeric() || "-_./*,:=@+~^".contains(letter));
    let has_only = |test: &dyn Fn(&str) -> bool| args.iter().all(|arg| arg.text().is_some_and(test));
    let is_tool = matches!(
        step.form.work,
        Some(Work::Build | Work::TaskOrProgram(_) | Work::Module(_) | Work::PackageTool(_) | Work::Undescribed)
    );
    let only_wraps = || step.effects.is_empty() && step.form.hazards.is_empty() && is_wrapper(step);
    step.is_fed_text
        || step.effects.iter().any(|effect| matches!(effect.kind, EffectKind::Fetch(_)))
        || match program.start() {
            "echo" | "printf" | "yes" => !has_only(&is_answer),
            name => !((is_tool || is_listed(READERS, name) || only_wraps()) && has_only(&is_inert)),
        }
}

/// Whether `step` starts another command, which is a step of its own.
fn is_wrapper(step: &Step) -> bool {
    let is_inner = |effect: &programs::ProgramEffect<'_>| matches!(effect, programs::ProgramEffect::Inner(_));
    step.invocation.as_ref().is_some_and(|it| it.meaning().effects.iter().any(is_inner))
}

/// The lines that an `echo` or a `printf` may print, whether it joins its words or not. `None` if an escape or a format
/// could make other text of them.
fn echoed_lines(words: &[Arg<'_>]) -> Option<Rc<str>> {
    let [program, args @ ..] = words else { return None };
    let texts = args.iter().map(|arg| arg.to_string().replace("\\n", "\n"));
    let texts: Vec<_> = texts.skip_while(|text| matches!(&**text, "-e" | "-n" | "%s\n")).collect();
    let is_plain = match program.text()? {
        "echo" => true,
        "printf" => texts.first().is_none_or(|format| !format.contains('%')),
        _ => false,
    };
    (is_plain && !texts.iter().any(|text| text.contains('\\')))
        .then(|| format!("{}\n{}", texts.join(" "), texts.join("\n")).into())
}

fn words(step: &Step) -> &[Arg<'static>] {
    step.invocation.as_ref().map_or(&[], |invocation| invocation.words())
}
