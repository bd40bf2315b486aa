//! The script, module or command that a program starts, so that a rule on `./deploy.py` also stops `python3 -m deploy`.

use programs::spelling::{is_listed, last_component};
use programs::{Access, Arg, ArgValue, CodeSource, Meaning, ProgramClass, ProgramEffect};

use super::reading::Reading;
use super::respell::owned;
use crate::invocation::inner_start;

/// Modules of Python's standard library that read the files they are given, and never run them.
const READING_MODULES: &str = "ast compileall dis json.tool py_compile pyclbr symtable tabnanny tokenize";
const SHELL_EXTENSIONS: &str = "bash sh zsh";
const OTHER_EXTENSIONS: &str = "cjs js lua mjs php pl py rb ts";

type Words = Vec<Arg<'static>>;

/// The commands that `program` starts, other than those that its description reports as inner commands.
pub(super) fn commands(program: &str, words: &[Arg<'_>], meaning: &Meaning<'_>) -> Vec<Words> {
    if meaning.path[..] == ["python3"]
        && let Some((module, word)) = python_module(words)
    {
        let is_attached = words[word].start().starts_with('-');
        let is_inner = inner_start(meaning, words.len()) == Some(word);
        let rest = &words[word + 1..];
        let spaced = is_attached.then(|| joined(&[program, "-m", module], rest));
        let rest = if is_listed(READING_MODULES, module) { &[] } else { rest };
        // `python -m tools.deploy` runs `tools/deploy.py`, and `python -m black` is the program `black`.
        let module = module.strip_suffix(".__main__").unwrap_or(module);
        let as_program = (!is_inner && !module.contains('.')).then(|| joined(&[module], rest));
        let as_file = (!is_inner).then(|| joined(&[&format!("./{}.py", module.replace('.', "/"))], rest));
        return [spaced, as_program, as_file].into_iter().flatten().collect();
    }
    Vec::from_iter(command(program, words, meaning))
}

fn command(program: &str, words: &[Arg<'_>], meaning: &Meaning<'_>) -> Option<Words> {
    let from = |word: usize| Some(owned(words.get(word..).filter(|rest| !rest.is_empty())?).collect());
    // `git push` runs the file `git-push`, which can also be run directly. Plug-ins are named in the same way.
    if let Some((parent @ ("git" | "kubectl"), subcommand)) = program.split_once('-') {
        return Some(joined(&[parent, subcommand], &words[1..]));
    }
    let first = meaning.operands.first();
    let is_package = || first.is_some_and(|first| ["npm:", "jsr:"].iter().any(|it| first.start().starts_with(it)));
    let script = match (program, &meaning.path[..]) {
        ("busybox" | "toybox", _) => return from(1),
        ("chroot", _) => return from(meaning.operands.get(1)?.word),
        ("source" | ".", _) => *first?,
        (_, ["deno", "x"]) => return from(first?.word),
        (_, ["deno"] | ["deno", "run" | "serve"]) if is_package() => return from(first?.word),
        _ => script_of(meaning)?,
    };
    let name = script.text()?;
    let folder = if name.contains('/') { "" } else { "./" };
    Some(joined(&[&format!("{folder}{name}")], &words[script.word + 1..]))
}

/// The file that an interpreter is told to run.
pub(super) fn script_of<'a>(meaning: &Meaning<'a>) -> Option<ArgValue<'a>> {
    let first = *meaning.operands.first()?;
    let takes_script = match meaning.path[..] {
        [program] => programs::lookup(program)?.class() == ProgramClass::Interpreter,
        // `uv run x.py` reads the file, while `npm run x` only names a task.
        [program, "run"] => program == "bun" || meaning.effects.contains(&ProgramEffect::Path(Access::Read, first)),
        _ => false,
    };
    let is_other_work = |effect: &ProgramEffect<'_>| {
        matches!(effect, ProgramEffect::Run(CodeSource::Inline) | ProgramEffect::Inner(_) | ProgramEffect::Script(..))
    };
    // `node -c` and `ruby -c` only check the syntax.
    let only_checks = meaning.options.iter().any(|given| given.name == "-c");
    let runs_file =
        meaning.effects.contains(&ProgramEffect::Run(CodeSource::Files)) && !meaning.effects.iter().any(is_other_work);
    (takes_script && runs_file && !only_checks).then_some(first)
}

/// The module that Python runs, and the index of its word. The name may be attached, as in `-mruff` and `-Bmruff`.
fn python_module<'w>(words: &'w [Arg<'_>]) -> Option<(&'w str, usize)> {
    let mut index = 1;
    loop {
        let option = words.get(index)?.text()?.strip_prefix('-').filter(|option| !matches!(*option, "" | "-"))?;
        let with_value = option.find(['c', 'm', 'W', 'X']).filter(|_| !option.starts_with('-'));
        index += match with_value.map(|at| option[at..].split_at(1)) {
            Some(("c", _)) => return None,
            Some(("m", "")) => return Some((words.get(index + 1)?.text()?, index + 1)),
            Some(("m", module)) => return Some((module, index)),
            Some((_, "")) => 2,
            None if option == "-check-hash-based-pycs" => 2,
            _ => 1,
        };
    }
}

/// The script that `command` runs, unless an operand is a known program, as in `./retry.py python3 deploy.py`.
pub(super) fn script_on_files(command: Reading<'_>) -> Option<&str> {
    let names_program = |operand: &ArgValue<'_>| programs::lookup(last_component(operand.start())).is_some();
    let script = command.words.first()?.text().filter(|program| is_script(program))?;
    (!command.operands.iter().any(names_program)).then_some(script)
}

/// Whether `operand` is a source file that `script` works on, as in `./lint.py deploy.py`, and not a command to run.
///
/// A path that is written as a command is, such as `./deploy.py`, may be run. So may any path given to a shell script.
pub(super) fn is_input_of(script: &str, operand: &str) -> bool {
    let may_run = operand.starts_with(['.', '/']) || (operand.contains('/') && has_extension(script, SHELL_EXTENSIONS));
    is_script(operand) && !may_run
}

fn is_script(path: &str) -> bool {
    has_extension(path, SHELL_EXTENSIONS) || has_extension(path, OTHER_EXTENSIONS)
}

fn has_extension(path: &str, extensions: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| is_listed(extensions, extension))
}

fn joined(start: &[&str], rest: &[Arg<'_>]) -> Words {
    start.iter().map(|&word| Arg::exact(word.to_owned())).chain(owned(rest)).collect()
}
