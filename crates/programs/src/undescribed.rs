//! Cautious guesses about a program or subcommand that has no description, made from how its words look.

use crate::call::Call;
use crate::description::Description;
use crate::scan::scan_call;
use crate::spelling::is_listed;
use crate::{
    Arg, ArgValue, CodeSource, Danger, GivenOption, KnownOutput, Meaning, ProgramEffect, UnknownPart, Widening, Work,
};

/// Subcommands that destroy or publish in whichever program has them.
const DESTRUCTIVE_VERBS: &str = "rm rmi del delete remove destroy drop purge prune wipe erase clear reset uninstall \
    flush truncate kill cancel revoke terminate";
const PUBLISHING_VERBS: &str = "publish unpublish deploy release apply push upload";
/// Subcommands whose further words are usually a command or code.
const RUNNING_VERBS: &str = "exec execute eval shell sh x sql";
/// Subcommands that only look. What follows one is the thing to look at.
const READING_VERBS: &str = "list ls show get view status info describe inspect search explain which why version logs";
/// Other subcommands that do something themselves, and are seldom a group of further ones.
const WORKING_VERBS: &str = "build check test lint fmt format fix compile typecheck validate verify generate render";
/// Groups of subcommands in which one tends to print or change a credential, as `auth token` does.
const SENSITIVE_TOPICS: &str = "auth config credential credentials secret secrets token tokens";
/// Options whose value is usually code.
pub(crate) const CODE_OPTIONS: &str = "-c -e -E --command --eval --execute";

pub(crate) fn describe<'a>(words: &'a [Arg<'a>]) -> Meaning<'a> {
    let mut call = sort_words(words);
    if let Some(program) = call.word(0) {
        call.doubt(if program.text().is_some() { UnknownPart::Program } else { UnknownPart::Value }, program);
        call.does_named(Work::Undescribed, program, &call.operands());
        call.leave_work_if_steered();
    }
    call.meaning
}

/// Describes a run of the file that the first word names, which may be a copy of `namesake`.
pub(crate) fn describe_file<'a>(namesake: Option<&'static Description>, words: &'a [Arg<'a>]) -> Meaning<'a> {
    let mut call = match namesake {
        Some(program) => {
            let mut call = scan_call(program, words);
            for word in call.words_from(1) {
                call.mention(word);
            }
            call.meaning.form.seen_through.clear();
            call.prints(KnownOutput::Unknown);
            call
        }
        None => sort_words(words),
    };
    // The project's copy of a tool does that tool's work. A file that only shares its name with `test` is a script.
    let is_copy = call.meaning.effects.iter().any(|it| matches!(it, ProgramEffect::Run(_) | ProgramEffect::Network));
    match (call.word(0), call.meaning.form.work) {
        (Some(file), _) if !is_copy => call.does_named(Work::Build, file, &call.operands()),
        (_, Some(Work::Build | Work::TaskOrProgram(_) | Work::Module(_))) => {}
        _ => call.does_more(),
    }
    call.leave_work_if_steered();
    call.run(CodeSource::Files);
    let script_words = namesake.is_none().then(|| words_of_script(&call)).flatten();
    let form = &mut call.meaning.form;
    if let Some(count) = script_words.filter(|_| form.hazards.is_empty() && form.widening == Widening::Exact) {
        form.widening = Widening::Prefix(count);
    }
    call.meaning
}

/// How many words a suggested grant for a script names. `./check.sh :*` is narrow enough, but `./tool db reset` seems
/// to have subcommands, so there the result is `None` and the grant is exact.
fn words_of_script(call: &Call<'_>) -> Option<usize> {
    if call.has(&["--help", "-h", "--version"]) {
        return None;
    }
    let mut operands = call.meaning.operands.iter().filter(|operand| stands_alone(call, **operand));
    let Some(first) = operands.clone().next() else { return Some(1) };
    operands.all(|operand| is_datum(*operand)).then_some(first.word + 1)
}

/// Suggests a grant up to the word that says what the program does, as in `tool refunds list :*`. If no word is known
/// to say that, the grant is exact.
pub(crate) fn widen_by_guess(call: &mut Call<'_>) {
    let operands = call.operands();
    for verb in operands.iter().take(3) {
        if let Some(danger) = verb.text().and_then(danger_of_verb) {
            call.hazard(verb.word, danger);
        }
    }
    for statement in operands.iter().filter(|operand| destroys_data(operand.start())) {
        call.hazard(statement.word, Danger::Deletes);
    }
    call.meaning.may_hide_command = true;
    let widening = match operands.first() {
        _ if operands.iter().any(|operand| is_code(call, *operand)) => Widening::Never,
        Some(first) if call.meaning.form.hazards.is_empty() && first.text() == Some("run") => {
            pin_what_runs(call, *first, &operands[1..])
        }
        Some(_) if call.meaning.form.hazards.is_empty() => pin_verb(call, &operands),
        _ => Widening::Exact,
    };
    call.widen(widening);
}

/// Suggests a grant up to the program's verb. If it seems to wrap a described program, as in `tool make test`, the
/// grant goes up to that program's verb.
fn pin_verb(call: &mut Call<'_>, operands: &[ArgValue<'_>]) -> Widening {
    let own = last_verb(call, operands).map_or(Widening::Exact, |verb| Widening::Prefix(verb.word + 1));
    let described = |word: ArgValue<'_>| word.text().and_then(crate::lookup);
    let Some(&first) = operands.iter().find(|word| stands_alone(call, **word) || described(**word).is_some()) else {
        return own;
    };
    // `file` and `host` are programs, but in `tool file show` the word is more likely a group of subcommands.
    let is_surely_wrapped =
        described(first).is_some_and(|it| it.traits.runs == Some(CodeSource::Files) || !it.children().is_empty());
    match (pin_wrapped(call, first), own) {
        (Some(Widening::Prefix(count)), Widening::Prefix(own)) if !is_surely_wrapped => {
            Widening::Prefix(count.max(own))
        }
        (Some(Widening::Prefix(_)), _) if !is_surely_wrapped => own,
        (wrapped, _) => wrapped.unwrap_or(own),
    }
}

/// The operand after which no further subcommand is to be expected.
///
/// A name that we do not know may be a group, as in `ip route`. It counts as a verb only if data follows it.
fn last_verb<'a>(call: &Call<'_>, operands: &[ArgValue<'a>]) -> Option<ArgValue<'a>> {
    let alone: Vec<_> = operands.iter().copied().filter(|operand| stands_alone(call, *operand)).collect();
    if let Some(&verb) = alone.iter().find(|word| word.is_one_of(READING_VERBS)) {
        return Some(verb);
    }
    let position = alone.iter().rposition(|word| is_name(*word))?;
    let (name, rest) = (alone[position], &alone[position + 1..]);
    let takes_data = !rest.is_empty() && rest.iter().all(|word| is_datum(*word)) && !name.is_one_of(SENSITIVE_TOPICS);
    (name.is_one_of(WORKING_VERBS) || takes_data).then_some(name)
}

/// Whether `operand` is certain not to be the value of an option.
fn stands_alone(call: &Call<'_>, operand: ArgValue<'_>) -> bool {
    option_before(call, operand).is_none()
}

/// Whether `word` is spelled as subcommands are: `list`, `set-url`, `db:migrate`.
fn is_name(word: ArgValue<'_>) -> bool {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_' | ':');
    word.text().is_some_and(|text| text.starts_with(|it: char| it.is_ascii_alphabetic()) && text.chars().all(is_plain))
}

/// Whether `word` is a path, an address, a number or the like. Text with a space in it may be a statement.
fn is_datum(word: ArgValue<'_>) -> bool {
    !is_name(word) && !word.start().contains(char::is_whitespace)
}

fn is_code(call: &Call<'_>, operand: ArgValue<'_>) -> bool {
    let text = operand.start();
    let follows_option = option_before(call, operand).is_some_and(|option| is_listed(CODE_OPTIONS, option));
    text.contains('\n') || (follows_option && text.contains([' ', '(', ';']))
}

/// The option right before `operand`, unless it has its value already.
fn option_before<'a>(call: &Call<'a>, operand: ArgValue<'_>) -> Option<&'a str> {
    let before = call.word(operand.word.checked_sub(1)?)?.start();
    (before.starts_with('-') && before != "--" && !before.contains('=')).then_some(before)
}

/// `pixi run :*` would stand for any command, so a grant also names the program or task that follows.
fn pin_what_runs(call: &mut Call<'_>, run: ArgValue<'_>, rest: &[ArgValue<'_>]) -> Widening {
    if let Some(&program) = rest.iter().find(|word| word.text().and_then(crate::lookup).is_some()) {
        call.hazard(program.word, Danger::RunsAnything);
        return pin_wrapped(call, program).unwrap_or(Widening::Exact);
    }
    let Some(task) = rest.first().filter(|task| task.word == run.word + 1) else {
        return Widening::Prefix(run.word + 1);
    };
    call.hazard(task.word, Danger::RunsAnything);
    Widening::Prefix(task.word + 1)
}

/// If the first operand is a described program, the unknown one probably wraps it.
fn pin_wrapped(call: &mut Call<'_>, first: ArgValue<'_>) -> Option<Widening> {
    let wrapped = crate::lookup(first.text()?)?;
    if !call.commands.is_empty() {
        return None;
    }
    let inner = scan_call(wrapped, &call.words[first.word..]).meaning;
    for hazard in inner.form.hazards.iter().filter(|hazard| hazard.danger != Danger::Obscures) {
        call.hazard(first.word + hazard.word, hazard.danger);
    }
    let hides_more =
        inner.effects.iter().any(|effect| matches!(effect, ProgramEffect::Inner(_) | ProgramEffect::Script(..)));
    Some(match inner.form.widening {
        // A grant on the outer program names words only where they stand.
        Widening::Prefix(_) if !inner.form.standalone.is_empty() => Widening::Exact,
        Widening::Prefix(count) if !hides_more => Widening::Prefix(first.word + count),
        Widening::Never => Widening::Never,
        _ => Widening::Exact,
    })
}

/// Whether `text` holds a statement of SQL that destroys data.
fn destroys_data(text: &str) -> bool {
    const STATEMENTS: [&str; 6] =
        ["drop table ", "drop database ", "drop schema ", "delete from ", "truncate table ", "alter table "];
    text.contains(' ') && {
        let lower = text.to_ascii_lowercase();
        STATEMENTS.iter().any(|statement| lower.contains(statement))
    }
}

fn danger_of_verb(verb: &str) -> Option<Danger> {
    [(DESTRUCTIVE_VERBS, Danger::Deletes), (PUBLISHING_VERBS, Danger::Publishes), (RUNNING_VERBS, Danger::RunsAnything)]
        .into_iter()
        .find_map(|(verbs, danger)| is_listed(verbs, verb).then_some(danger))
}

/// Takes each word that starts with a dash for an option, and the others for operands. Any of them may name a path.
fn sort_words<'a>(words: &'a [Arg<'a>]) -> Call<'a> {
    let mut call = Call::new(words);
    for word in call.words_from(1) {
        call.mention(word);
        if word.start().starts_with('-') && word.start().len() > 1 {
            let (name, value) = word.split_once('=').map_or((word.start(), None), |(name, value)| (name, Some(value)));
            call.meaning.options.push(GivenOption { name, value, word: word.word, is_global: false, is_guess: false });
        } else {
            call.meaning.operands.push(word);
        }
    }
    widen_by_guess(&mut call);
    call.guess_destinations();
    call.meaning.form.widening = call.chosen_widening.unwrap_or_default();
    call
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("novel build --out=../x", "mention build, mention ../x, unknown novel; grant novel build :*"),
        ("novel -f.env", "mention .env, unknown novel; grant exact"),
        ("novel stack destroy", "mention stack, mention destroy, unknown novel; hazard destroy; grant exact"),
        (
            "novel -q log make test",
            "mention log, mention make, mention test, unknown novel; grant novel -q log make test :*",
        ),
        ("novel -e 1", "mention 1, unknown novel; grant exact"),
        ("novel -e f(1)", "mention f(1), unknown novel; grant never"),
        ("novel auth status", "mention auth, mention status, unknown novel; grant novel auth status :*"),
        (
            "novel refunds list a",
            "mention refunds, mention list, mention a, unknown novel; grant novel refunds list :*",
        ),
        ("novel file show", "mention file, mention show, unknown novel; grant novel file show :*"),
        ("novel route", "mention route, unknown novel; grant exact"),
        ("novel route -n 3", "mention route, mention 3, unknown novel; grant exact"),
        ("novel play a.txt", "mention play, mention a.txt, unknown novel; grant novel play :*"),
        ("novel a.db 'SELECT 1'", "mention a.db, mention SELECT 1, unknown novel; grant exact"),
        (
            "novel get 'DROP TABLE a'",
            "mention get, mention DROP TABLE a, unknown novel; hazard DROP TABLE a; grant exact",
        ),
        ("./tool --help", "run; grant exact"),
        ("./check.sh --fast", "run; grant ./check.sh :*"),
        ("./sort -o out", "write out, mention out, run; grant ./sort :*"),
        (
            "novel run lint a",
            "mention run, mention lint, mention a, unknown novel; hazard lint; grant novel run lint :*",
        ),
        (
            "novel run -e dev pytest a",
            "mention run, mention dev, mention pytest, mention a, unknown novel; hazard pytest; grant novel run -e \
             dev pytest :*",
        ),
        ("novel run --spec a", "mention run, mention a, unknown novel; grant novel run :*"),
    ]);
}
