//! The index keys of ask and deny rules on commands.
//!
//! A restriction matches many spellings of a command, but its operands still have to appear among the command's words.
//! So a rule on `git push` is filed under one operand, `push`, and a command is looked up under each of its words. A
//! command that could match in another way, such as through an alias, is checked against all of the program's rules.

use programs::{Danger, Meaning, ProgramEffect};
use subjects::{Candidate, CommandPattern, Invocation};

use super::keys::{Keys, Shelf, on};
use super::table::{Key, Table};

/// What may stand around an operand in a word that still matches it, as in `./main`, `+main` and `HEAD:main`.
const SEPARATORS: [char; 3] = ['/', ':', '+'];

pub(super) fn file(pattern: &CommandPattern, number: usize, table: &mut Table) {
    let program = of_program(&pattern.restriction_key());
    let meaning = programs::describe(pattern.words());
    let wraps = meaning.effects.iter().any(|effect| matches!(effect, ProgramEffect::Inner(_)));
    let is_plain = !wraps && !pattern.program().contains(|letter: char| letter == '/' || letter.is_ascii_uppercase());
    let operands = meaning.operands.iter().filter(|_| is_plain).filter_map(|operand| landmark(operand.start()));
    let rarest = operands.map(|name| program.then(name)).min_by_key(|&key| table.count(key));
    if rarest.is_some() {
        // An abbreviated subcommand or an alias might match any rule, whatever that rule's operands are.
        (0..meaning.path.len()).for_each(|depth| table.file(program.then(&meaning.path[..depth]), number));
    }
    for key in [on(Shelf::AnyProgram), program, rarest.unwrap_or(program.then(Shelf::NoOperand))] {
        table.file(key, number);
    }
    if let Some(script) = pattern.script_key().map(|name| of_program(&name)) {
        table.file(script, number);
        table.file(script.then(Shelf::NoOperand), number);
    }
}

/// The keys under which to look for restrictions on a command, without duplicates.
pub(super) fn keys(command: &Invocation<'_>, meaning: &Meaning<'_>, folder: Option<&str>, table: &Table) -> Keys {
    let mut keys = Keys::new();
    let Some(programs) = Candidate::new(command, meaning, folder).restriction_keys() else {
        keys.push(on(Shelf::AnyProgram));
        return keys;
    };
    for (index, program) in programs.map(|name| of_program(&name)).enumerate() {
        if table.count(program) == 0 {
            continue;
        }
        if index > 0 || !is_plain(command, meaning) {
            keys.push(program);
            continue;
        }
        let words = command.words()[1..].iter().map(programs::Arg::start);
        let values = meaning.options.iter().filter_map(|given| given.value).chain(meaning.operands.iter().copied());
        let texts =
            words.chain(values.map(programs::ArgValue::start)).chain(meaning.path.iter().copied()).chain(folder);
        let names = texts.flat_map(|text| text.split(SEPARATORS)).map(|name| program.then(name));
        let deeper = (!meaning.operands.is_empty()).then(|| program.then(&meaning.path[..]));
        keys.extend(names.chain(deeper).chain([program.then(Shelf::NoOperand)]).filter(|&key| table.count(key) > 0));
    }
    keys.sort_unstable();
    keys.dedup();
    keys
}

fn is_plain(command: &Invocation<'_>, meaning: &Meaning<'_>) -> bool {
    command.program_name().is_some_and(|name| !name.bytes().any(|byte| byte.is_ascii_uppercase()))
        && command.words().iter().all(|word| word.text().is_some())
        && meaning.operands.iter().all(|operand| operand.text().is_some())
        && meaning.form.hazards.iter().all(|hazard| hazard.danger != Danger::Obscures)
}

/// The part of an operand that every spelling of it has, if there is one.
fn landmark(operand: &str) -> Option<&str> {
    let name = operand.trim_end_matches('/').rsplit(SEPARATORS).next()?;
    (!operand.contains(['*', '?', '[', '~']) && !matches!(name, "" | "." | "..")).then_some(name)
}

fn of_program(name: &str) -> Key {
    on(Shelf::Program).then(name)
}
