//! Python, and the tools that test and check Python code.

use super::common::{
    chosen_tasks, console, drastic, emptied, flag_values, flag_words, group, hides_command, interpreter, is_inline,
    pass_on, pin, run_from, script, suite, task, tool, work,
};
use crate::catalog::prelude::*;

/// Modules that do what the program of the same name does.
const PROGRAM_MODULES: &str = "pip pipx uv poetry pdm hatch twine pytest ruff mypy pyright black isort flake8 pylint \
                               tox nox coverage alembic flask mkdocs bandit yamllint";
/// Modules that run code from their arguments or their standard input.
const CONSOLE_MODULES: &str = "timeit code pdb ipdb asyncio IPython sqlite3 pickle";
/// Modules that only build or check the project.
const BUILDING_MODULES: &str = "build compileall doctest json.tool py_compile unittest venv";
/// Modules that run another module or script.
const RUNNING_MODULES: &str = "runpy cProfile profile trace debugpy pyinstrument memray pip.__main__ pip._internal";

const DJANGO_CONSOLES: &str = "shell shell_plus dbshell";
const DJANGO_DELETERS: &str = "flush reset_db reset_schema";

const MODULE: Options = switches("-m --module");

const PYTEST: &[Options] = &[
    switches(
        "-v --verbose, -q --quiet, -x --exitfirst, -s, -l --showlocals, --lf --last-failed, --ff --failed-first, \
         --co --collect-only, --no-header, --no-cov, --disable-warnings, --doctest-modules",
    ),
    values(
        Role::Text,
        "-k, -m, -r, -n --numprocesses, -W, -p, --tb, --maxfail, --durations, --timeout, --color, --cov-report, \
         --log-level, --log-cli-level, --capture, --import-mode, --dist",
    ),
    values(Role::Mention, "-c --config-file, --rootdir, --ignore, --deselect, -o --override-ini"),
    values(Role::Write, "--junitxml --junit-xml, --log-file"),
    emptied("--basetemp"),
    values(Role::Text, "--pastebin, --tx, --px").dangerous(Danger::Publishes),
    switches("--pdb, --trace").dangerous(Danger::RunsAnything),
    values(Role::Text, "--pdbcls").dangerous(Danger::RunsAnything),
];

pub(super) const PROGRAMS: &[Draft] = &[
    interpreter("python3 python python2 pypy3", "Python 3.15")
        .probes("--version -V -VV --help -h")
        .options(&[
            // `-m` is declared as a switch, so that the module becomes an operand. That ends Python's own options, as
            // the module does in Python.
            MODULE,
            values(Role::Code, "-c"),
            switches("-i").runs(CodeSource::Inline),
            switches("-B, -u").seen_through(),
            switches("-b, -d, -E, -I, -O, -P, -q, -s, -S, -v, -x"),
            values(Role::Text, "-W, -X, --check-hash-based-pycs"),
        ])
        .refine(module_or_script),
    interpreter("ipython ipython3 bpython ptpython ptipython xonsh", UNCOMPARED)
        .probes("")
        .options(&[values(Role::Code, "-c"), switches("-i --interactive").runs(CodeSource::Inline)]),
    program("django-admin manage.py", UNCOMPARED).runs(CodeSource::Files).syntax(Syntax::Posix).refine(|call| {
        management_command(call, &call.operands());
    }),
    // These load the project's plug-ins even to print their version.
    tool("pytest py.test", "pytest 9.1").probes("").options(PYTEST).refine(pytest),
    tool("flake8", UNCOMPARED).probes(""),
    tool("pylint", "Pylint 4.2").probes("").options(&[values(Role::Code, "--init-hook, --evaluation")]),
    tool("tox", "tox 4")
        .probes("")
        .options(&[
            values(Role::Text, "-e, -m, -f").inherited(),
            values(Role::Mention, "-x --override, --force-dep, -c --conf, --discover, --installpkg")
                .dangerous(Danger::RunsAnything)
                .inherited(),
        ])
        .subcommands(&[work("run r"), drastic("exec e", Danger::RunsAnything).refine(hides_command)])
        .throughout(|call| chosen_tasks(call, &["-e", "-m", "-f"])),
    tool("nox", "Nox 2026.12")
        .probes("")
        .options(&[
            values(Role::Text, "-s --session --sessions -e, -k --keywords, -t --tags"),
            values(Role::Mention, "-f --noxfile").dangerous(Danger::RunsAnything),
        ])
        .refine(|call| chosen_tasks(call, &["-s", "-k", "-t"])),
    tool("mypy", "mypy 2.5").options(&[
        values(Role::Text, "-p --package, -m --module, --exclude, --python-version"),
        values(Role::Mention, "--python-executable").dangerous(Danger::RunsAnything),
        switches("--install-types").dangerous(Danger::RunsAnything),
    ]),
    tool("pyright basedpyright", UNCOMPARED)
        .probes("")
        .options(&[values(Role::Mention, "--pythonpath").dangerous(Danger::RunsAnything)]),
    tool("black", "Black 26")
        .options(&[values(Role::Text, "-l --line-length, --exclude, --extend-exclude, --include")]),
    tool("isort", UNCOMPARED),
    suite("ruff", "Ruff 0.16")
        .probes("--version -V --help -h version")
        .subcommands(&[work("check, format").probes("--help -h"), subcommand("rule").operands(&[Role::Text])]),
    suite("coverage", "Coverage.py 7.18").subcommands(&[
        group("run")
            .syntax(Syntax::Posix)
            .options(&[
                MODULE,
                switches("-a --append, --branch, -p --parallel-mode"),
                values(Role::Mention, "--source, --include, --omit, --rcfile, --data-file"),
            ])
            .refine(module_or_script),
        work("report, html, xml"),
    ]),
    suite("alembic", "Alembic 1.20")
        .options(&[values(Role::Mention, "-c --config, -n --name, -x"), switches("-q --quiet")])
        .subcommands(&[
            work("revision, merge").options(&[values(Role::Text, "-m --message"), switches("--autogenerate")]),
            work("upgrade, current, history, heads, check, show"),
            drastic("downgrade, stamp", Danger::Deletes),
        ]),
    suite("flask", "Flask 3")
        .probes("")
        .syntax(Syntax::Posix)
        .options(&[values(Role::Mention, "-A --app"), switches("--debug")])
        .refine(task)
        .subcommands(&[
            work("run").syntax(Syntax::Gnu).options(&[values(Role::Text, "-h --host").dangerous(Danger::Publishes)]),
            console("shell"),
        ]),
    suite("pre-commit prek", "pre-commit 4.7").subcommands(&[
        work("run").options(&[values(Role::Mention, "-c --config").dangerous(Danger::RunsAnything)]),
        drastic("install, uninstall", Danger::ChangesSystem),
        drastic("try-repo, autoupdate", Danger::RunsAnything),
    ]),
];

fn pytest(call: &mut Call<'_>) {
    flag_words(call, "@", Danger::Obscures);
    flag_values(call, &["-o"], |setting| setting.len() > "addopts=".len() && setting.starts_with("addopts"));
    // `--cache-clear` deletes inside the folder that this names.
    flag_values(call, &["-o"], |setting| setting.starts_with("cache_dir"));
    flag_values(call, &["-p"], |plugin| !plugin.starts_with("no:"));
    let reports = call.values(&["--cov-report"]);
    for report in reports {
        match report.split_once(':') {
            Some((kind, path)) if !kind.starts_with("term") => call.touch(Access::Write, path),
            None if report.text().is_none() => call.touch(Access::Write, report.obscured()),
            _ => {}
        }
    }
}

/// The first operand is a module after `-m`, and else a script.
pub(super) fn module_or_script(call: &mut Call<'_>) {
    let operands = call.operands();
    let option = call.given(&["-m"]).next();
    match (option, operands.split_first()) {
        (Some(option), Some((&name, arguments))) if !is_inline(call) => {
            let spelling = call.words[option.word].start();
            // In `-mpdb` the module is the rest of the word.
            if name.word != option.word + 1 || spelling != "--module" && spelling.find('m') != Some(spelling.len() - 1)
            {
                call.assign(&operands, &[Role::Mention]);
                return hides_command(call);
            }
            module(call, name, arguments);
        }
        (None, Some((&file, arguments))) if !is_inline(call) && has_commands(file) => {
            call.touch(Access::Read, file);
            management_command(call, arguments);
        }
        _ => script(call),
    }
}

fn module<'a>(call: &mut Call<'a>, name: ArgValue<'a>, arguments: &[ArgValue<'a>]) {
    if name.is_one_of(PROGRAM_MODULES) {
        return run_from(call, name);
    }
    if name.text() == Some("django") {
        return management_command(call, arguments);
    }
    pin(call, name);
    let work = if name.is_one_of(BUILDING_MODULES) { Work::Build } else { Work::Module(name.word) };
    call.does_named(work, name, if name.is_one_of("unittest") { &[] } else { arguments });
    match (name.text(), arguments) {
        (Some("json.tool"), [input]) if input.is_single() && is_path(*input) => call.apply(Role::Read, *input),
        _ => pass_on(call, arguments),
    }
    if name.is_one_of(CONSOLE_MODULES) {
        call.apply(Role::Code, name);
    } else if name.is_one_of(RUNNING_MODULES) {
        hides_command(call);
    } else if name.text() == Some("http.server") {
        call.hazard(name.word, Danger::Publishes);
    } else if name.is_one_of("tarfile zipfile") {
        if let Some(mode) =
            arguments.iter().position(|word| word.start().starts_with("-e") || word.start().starts_with("--e"))
        {
            call.fill(arguments.get(mode + 2).copied().as_slice());
        }
    } else if name.is_one_of("venv virtualenv") {
        flag_words(call, "--cl", Danger::Deletes);
    }
}

fn is_path(word: ArgValue<'_>) -> bool {
    word.text().is_some_and(|text| !text.starts_with('-'))
}

fn has_commands(script: ArgValue<'_>) -> bool {
    matches!(script.text().map(last_component), Some("manage.py" | "setup.py"))
}

/// The first of `words` is one of many commands that the script offers.
fn management_command<'a>(call: &mut Call<'a>, words: &[ArgValue<'a>]) {
    call.assign(words, &[Role::Mention]);
    if let Some((&name, arguments)) = words.split_first() {
        call.does_named(Work::Build, name, arguments);
    }
    match words.first().copied() {
        Some(name) if name.is_one_of(DJANGO_CONSOLES) => call.apply(Role::Code, name),
        Some(name) if name.is_one_of(DJANGO_DELETERS) => call.hazard(name.word, Danger::Deletes),
        Some(name) if !name.start().starts_with('-') => pin(call, name),
        _ => call.widen(Widening::Exact),
    }
    // Setuptools runs several commands in a row, and Django migrates to `zero` by dropping the tables.
    for word in words.iter().filter(|word| word.is_one_of("upload register zero")) {
        call.hazard(word.word, if word.start() == "zero" { Danger::Deletes } else { Danger::Publishes });
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("python3 --version", "nothing"),
        ("python3.13 a.py -c x", "run, read a.py, mention x; grant python3.13 a.py :*"),
        ("python3 -c 1", "run inline, run; hazard 1; grant never"),
        ("python3 -", "run, run inline; grant never"),
        ("python3 -um pytest -c x.ini", "run, inner [pytest -c x.ini]; grant python3 -um pytest :*"),
        ("python3 -m json.tool a.json", "run, read a.json; grant python3 -m json.tool :*"),
        ("python3 -m timeit 1", "run, mention 1, run inline; hazard timeit; grant never"),
        ("python3 -mpdb a.py", "unknown -mpdb, run, mention a.py; hazard a.py; grant exact"),
        ("python3 -m cProfile a.py", "run, mention a.py; hazard a.py; grant exact"),
        ("python3 -m venv --clear src", "run, mention src; hazard --clear; grant exact"),
        ("python manage.py test app", "run, read manage.py, mention test, mention app; grant python manage.py test :*"),
        ("python manage.py shell", "run, read manage.py, mention shell, run inline; hazard shell; grant never"),
        ("./manage.py flush", "run, mention flush, mention flush; hazard flush; grant exact"),
        ("pytest -k /x tests", "run, mention tests; grant pytest :*"),
        ("pytest --basetemp=src", "delete src, change, run; hazard --basetemp=src; grant exact"),
        ("pylint --init-h=1", "run inline, unknown --init-h=1, run, mention 1; hazard --init-h=1; grant never"),
        ("tox -e lint", "run; grant tox -e lint :*"),
        ("nox -s lint release", "run, mention release; hazard release; grant exact"),
        ("coverage run -m pytest", "run, inner [pytest]; grant coverage run -m pytest :*"),
        ("pytest --cov-report=html:/tmp/c -p no:x -p y", "run, write /tmp/c; hazard y; grant exact"),
        ("pytest -o cache_dir=a", "mention cache_dir=a, mention a, run; hazard cache_dir=a; grant exact"),
        ("python -u a.py", "run, read a.py; through -u; grant python a.py :*"),
        ("alembic downgrade base", "run, mention base; hazard downgrade; grant exact"),
    ]);
}
