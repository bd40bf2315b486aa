//! Operands that are a script or another command.

use super::{pass_on, pin};
use crate::InnerCommand;
use crate::catalog::prelude::*;

/// The operands are another command.
pub(crate) fn command(call: &mut Call<'_>) {
    match call.operands().first() {
        Some(&first) => run_from(call, first),
        None => call.widen(Widening::Exact),
    }
}

/// The words from `first` on are another command.
pub(crate) fn run_from<'a>(call: &mut Call<'a>, first: ArgValue<'a>) {
    // With `--filter` and the like, the command runs in that package's folder. We do not know which that is, so we
    // cannot tell where `..` leads.
    let has_selector = call.has(&["--filter", "--recursive", "--workspace", "--workspaces", "--workspace-root"]);
    let in_unknown_folder = has_selector && call.words_from(first.word).any(|word| climbs(word.start()));
    call.wrap(first, InnerCommand { in_unknown_folder, ..InnerCommand::default() });
    pin(call, first);
    let fetches = call.meaning.effects.contains(&ProgramEffect::Network);
    match call.meaning.path[..] {
        ["npx" | "bunx"] | ["npm", "exec"] | ["bun", "x"] if call.has(&["-p"]) => call.does_more(),
        ["npx" | "bunx"] | ["npm", "exec"] | ["bun", "x"] => call.does(Work::PackageTool(first.word)),
        _ if fetches => call.does_more(),
        _ => call.does(Work::Build),
    }
    // `tsx@4` has no description of its own, yet is as dangerous as `tsx`.
    if let Some(program) = first.split_once('@').and_then(|(name, _)| crate::lookup(name)) {
        let form = crate::scan::scan(program, &call.words[first.word..]).form;
        form.hazards.iter().for_each(|hazard| call.hazard(first.word + hazard.word, hazard.danger));
        if form.widening == Widening::Never {
            call.widen(Widening::Never);
        }
    }
}

/// The operands after the first are another command.
pub(crate) fn command_after_operand(call: &mut Call<'_>) {
    match *call.operands() {
        [own, first, ..] if own.is_single() && !first.start().starts_with('-') => run_from(call, first),
        ref operands => {
            call.assign(operands, &[Role::Mention]);
            hides_command(call);
        }
    }
}

/// The operands are another command, which may pass through a shell.
pub(crate) fn command_or_shell_text(call: &mut Call<'_>) {
    command(call);
    if call.operands().first().is_some_and(|&first| !is_plain(first)) {
        call.run(CodeSource::Inline);
        hides_command(call);
    }
}

/// The words after `--` are another command.
pub(crate) fn command_after_dashes(call: &mut Call<'_>) {
    let operands = call.operands();
    let (own, inner) = operands.split_at(call.operands_before_dashes.unwrap_or(operands.len()));
    call.assign(own, &[Role::Mention]);
    match inner.first() {
        Some(&first) => run_from(call, first),
        None => hides_command(call),
    }
    // Its own operands name further tools to fetch.
    if !own.is_empty() {
        call.does_more();
    }
}

/// The operands may be a command that we cannot follow.
pub(crate) fn hides_command(call: &mut Call<'_>) {
    call.meaning.may_hide_command = true;
    call.does_more();
    call.hazard(call.words.len() - 1, Danger::RunsAnything);
}

/// The first operand is a file of code, and without one the code comes from standard input.
pub(crate) fn script(call: &mut Call<'_>) {
    let operands = call.operands();
    match operands.split_first() {
        Some((&file, arguments)) if !is_inline(call) && !is_input(file) => {
            call.touch(Access::Read, file);
            pass_on(call, arguments);
            pin(call, file);
            call.does_named(Work::Build, file, arguments);
            // Deno fetches a module such as `npm:name`.
            if file.start().contains(':') {
                call.does_more();
            }
            if file.start().contains("://") {
                call.hazard(file.word, Danger::RunsAnything);
            }
        }
        _ => {
            call.run(CodeSource::Inline);
            call.assign(&operands, &[Role::Mention]);
        }
    }
}

/// The first operand is a script, or with `check` each is a file whose syntax is checked.
pub(crate) fn script_or_check(call: &mut Call<'_>, check: &str) {
    let option = call.given(&[check]).next();
    match option {
        Some(option) if !is_inline(call) && !call.operands().is_empty() => {
            call.assign(&call.operands(), &[Role::Read]);
            call.widen(Widening::Prefix(option.word + 1));
            call.does(Work::Build);
        }
        _ => script(call),
    }
}

/// Whether a shell would read `word` as one word with this very text.
pub(crate) fn is_plain(word: ArgValue<'_>) -> bool {
    let is_inert = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./:,@+=".contains(&byte);
    word.text().is_some_and(|text| !text.is_empty() && text.bytes().all(is_inert))
}

pub(crate) fn is_inline(call: &Call<'_>) -> bool {
    call.meaning.effects.contains(&ProgramEffect::Run(CodeSource::Inline))
}

/// Whether code from this file comes from a pipe or a here-document.
pub(crate) fn is_input(file: ArgValue<'_>) -> bool {
    let path = file.start();
    path == "-" || path.ends_with("/stdin") || path.contains("/fd/")
}

fn climbs(word: &str) -> bool {
    word.split(['/', '=']).any(|part| part == "..")
}
