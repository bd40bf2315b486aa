//! Operands that name the project's tasks.

use super::{is_input, pin, run_from, script};
use crate::catalog::prelude::*;
use crate::task_name;

/// Programs whose names are far more often those of a project's scripts.
const USUAL_SCRIPT_NAMES: &str = "bundle coverage fmt install size stat sync test watch";

/// Words in the names of tasks that only build or check.
const ROUTINE_WORDS: &str = "all assemble bench build check checks checkstyle clippy codegen compile cover coverage detekt \
                             fmt format ktlint lint package spotless test tests typecheck verify vet";

/// The first operand names a task of the project, which gets the others.
pub(crate) fn task(call: &mut Call<'_>) {
    task_in(call, &call.operands());
}

/// The first of `words` names a task, or failing that a program.
pub(crate) fn task_or_program<'a>(call: &mut Call<'a>, words: &[ArgValue<'a>]) {
    match words.first() {
        Some(&first) if is_input(first) => script(call),
        Some(&first) if described(first).is_some() => run_from(call, first),
        Some(&first) => {
            task_in(call, words);
            if call.meaning.form.work == Some(Work::Build) && !first.is_one_of(USUAL_SCRIPT_NAMES) {
                call.does(Work::TaskOrProgram(first.word));
            }
        }
        None => task_in(call, words),
    }
}

/// The first of `words` names a task, which gets the others.
pub(crate) fn task_in<'a>(call: &mut Call<'a>, words: &[ArgValue<'a>]) {
    call.does(Work::Build);
    let Some((&name, arguments)) = words.split_first() else { return call.widen(Widening::Exact) };
    call.does_named(Work::Build, name, arguments);
    // Tasks such as `with-env` run their arguments.
    let first = arguments.iter().copied().find(|word| word.text() != Some("--"));
    let is_wrapper = name.start().starts_with("with-") || name.start().starts_with("with:");
    let is_powerful = |word| described(word).is_some_and(|program| program.class() != ProgramClass::Ordinary);
    if let Some(first) = first.filter(|&word| is_wrapper || is_powerful(word)) {
        return run_from(call, first);
    }
    call.mention(name);
    pass_on(call, arguments);
    pin(call, name);
}

/// The words go to code that we know nothing of, and the first few may be its subcommands.
pub(crate) fn pass_on<'a>(call: &mut Call<'a>, arguments: &[ArgValue<'a>]) {
    call.assign(arguments, &[Role::Mention]);
    let verbs = arguments.iter().filter(|word| !word.start().starts_with('-')).take(3);
    for verb in verbs.filter(|verb| verb.text().is_some_and(task_name::is_drastic_verb)) {
        let is_publishing = verb.is_one_of("apply deploy promote provision publish push release rollout upload");
        call.hazard(verb.word, if is_publishing { Danger::Publishes } else { Danger::Deletes });
    }
}

/// Each operand is a target or sets a variable. A grant such as `make build :*` covers further targets only if they are
/// routine ones, such as `test`.
pub(crate) fn targets(call: &mut Call<'_>) {
    leading_targets(call, usize::MAX, "");
}

/// As [`targets`], for Maven and Gradle. There `clean` has a fixed meaning: it removes what the build has made.
pub(crate) fn lifecycle_targets(call: &mut Call<'_>) {
    leading_targets(call, usize::MAX, "clean");
}

/// As [`targets`], while the words after `--` go to them.
pub(crate) fn targets_and_arguments(call: &mut Call<'_>) {
    leading_targets(call, call.operands_before_dashes.unwrap_or(usize::MAX), "");
}

/// A grant has to name the tasks that these options choose. `tox -e lint :*` does not cover a further `-e release`.
pub(crate) fn chosen_tasks(call: &mut Call<'_>, options: &[&str]) {
    let chosen = call.values(options);
    let Some((&first, further)) = chosen.split_first() else { return call.widen(Widening::Exact) };
    pin(call, first);
    call.does_named(Work::Build, first, &[]);
    let operands = call.operands();
    for name in further.iter().chain(&operands[..call.operands_before_dashes.unwrap_or(operands.len())]) {
        call.hazard(name.word, Danger::RunsAnything);
    }
}

/// Whether a word is the name of a task that publishes or destroys, and no path.
pub(crate) fn sounds_drastic(word: &str) -> bool {
    !word.contains(['/', '.']) && task_name::sounds_drastic(word)
}

/// The first `count` operands are targets, of which those in `harmless` are routine whatever they sound like.
fn leading_targets(call: &mut Call<'_>, count: usize, harmless: &str) {
    let mut operands = call.operands();
    call.assign(&operands, &[Role::Mention]);
    operands.truncate(count);
    call.does(Work::Build);
    for (index, operand) in operands.iter().enumerate().filter(|(_, operand)| !operand.is_one_of(harmless)) {
        call.does_named(Work::Build, *operand, &[]);
        if !operand.text().is_some_and(|name| !name.contains(['=', '[']) && (index == 0 || is_routine(name))) {
            call.hazard(operand.word, Danger::RunsAnything);
        }
    }
    match operands.last() {
        Some(&last) => pin(call, last),
        None => call.widen(Widening::Exact),
    }
}

fn described(name: ArgValue<'_>) -> Option<&'static crate::Description> {
    crate::lookup(name.text()?).filter(|_| !name.is_one_of(USUAL_SCRIPT_NAMES))
}

/// Only whole words of the name count, so that the `test` in `ship-latest` does not make it a test.
fn is_routine(task: &str) -> bool {
    task_name::words_of(task).iter().any(|word| is_listed(ROUTINE_WORDS, word)) && !task_name::sounds_drastic(task)
}
