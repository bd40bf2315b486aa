//! The package and environment managers of Python.

use super::common::{
    command, console, drastic, emptied, flag_values, group, hides_command, installer, interpreter, obeying, query,
    runner, suite, work,
};
use super::python::module_or_script;
use crate::catalog::prelude::*;

const SOURCES: Options = values(
    Role::Mention,
    "-i --index-url, --extra-index-url, --index, --default-index, -f --find-links, --trusted-host, --proxy, \
     --allow-insecure-host, --config-file, --source, --cert, --client-cert, --keyring-provider, \
     --python-downloads-json-url, --global-option, --pypi-mirror",
)
.dangerous(Danger::RunsAnything)
.inherited();

const INSTALL: &[Options] = &[
    SOURCES,
    switches("--break-system-packages, --system, --user").dangerous(Danger::ChangesSystem),
    // `-e` is declared as a switch, so that its value becomes an operand and is checked like any other package.
    switches(
        "-e --editable, -U --upgrade, --no-deps, --no-build-isolation, --no-cache-dir, --force-reinstall, --pre, \
         --dry-run, -y --yes, --dev, --no-dev, --all-extras, --all-groups, --all-packages, --no-root, \
         --no-install-project, --reinstall, --check, --inexact, --no-editable, --no-default-groups, \
         --refresh, --no-index, --require-hashes, --prefer-binary, -I --ignore-installed",
    ),
    values(
        Role::Text,
        "--extra --extras -E, --group -G, --only, --without, --package, -P --upgrade-package, --no-group, \
        --only-group, --no-extra, --optional, --only-binary, --reinstall-package, --resolution, --python-version, \
        --progress-bar, --root-user-action, --upgrade-strategy, --timeout, --retries",
    ),
    values(Role::Read, "-r --requirement --requirements, -c --constraint --constraints, --overrides"),
    values(Role::Place, "-t --target, --prefix, --root"),
    values(Role::Write, "-d --dest, -o --output-file"),
];

const fn install(names: &'static str) -> Draft {
    installer(names).syntax(Syntax::Gnu).options(INSTALL).probes("--help -h")
}

const PIP: &[Draft] = &[
    install("install, download, wheel"),
    work("sync, compile").does_more().uses_network().options(INSTALL).never_widened(),
    drastic("uninstall", Danger::Deletes),
    work("list, freeze, check"),
    work("show").options(&[switches("-f --files")]),
    query("index"),
    drastic("config", Danger::Escalates),
    work("cache").pins_operands(1),
];

const UV_RUN: &[Options] = &[
    SOURCES,
    switches("-m --module, -s --script, --isolated, --no-project, --active, --exact, --no-editable, --refresh"),
    switches("--no-sync, --all-packages, --dev, --no-dev, --only-dev, --all-extras, --all-groups, --no-default-groups")
        .seen_through(),
    values(Role::Selector, "--package, --extra, --no-extra, --group, --no-group, --only-group"),
    values(Role::Mention, "-w --with, --with-editable, --from, --spec"),
    values(Role::Read, "--with-requirements, --env-file"),
];
const PYTHON: Options = values(Role::Mention, "-p --python").inherited();
const PUBLISH: Draft =
    drastic("publish upload", Danger::Publishes).options(&[values(Role::Secret, "-t --token, -p --password")]);
const SELF: Draft = drastic("self", Danger::ChangesSystem);
const CONFIG: Draft = drastic("config, auth", Danger::Escalates);
const SHELL: Draft = console("shell");

/// What Poetry, PDM, Pipenv and Hatch share.
const PROJECT: &[Draft] = &[
    group("run").syntax(Syntax::Posix).refine(program_or_script),
    install("install").options(&[
        SOURCES,
        switches("-g --global").dangerous(Danger::ChangesSystem),
        switches("--no-root, --sync, --all-extras, -d --dev, -n --no-interaction, --deploy"),
        values(Role::Text, "--with, --without, --only, -E --extras, -G --group"),
    ]),
    install("sync, add, update"),
    work("lock").uses_network().options(&[switches("--check")]).refine(|call| {
        // Only Poetry keeps the versions that are locked already.
        if call.meaning.path[0] != "poetry" && !call.has(&["--check"]) {
            call.does_more();
        }
    }),
    work("remove, show, check, test"),
    work("build").options(&[switches("--clean").dangerous(Danger::Deletes), emptied("-d --dest")]),
    work("env").pins_operands(1).subcommands(&[drastic("run", Danger::RunsAnything).refine(hides_command)]),
    drastic("source", Danger::RunsAnything),
    PUBLISH,
    SELF,
    CONFIG,
    SHELL,
];

const UV: Draft = suite("uv", "uv 0.12")
    .probes("--version -V --help -h help")
    .options(&[
        switches("-q --quiet, -v --verbose, --frozen, --locked, --offline, --no-progress").inherited().seen_through(),
        switches("-n --no-cache").inherited(),
        values(Role::Folder, "--directory").inherited(),
        values(Role::Mention, "--project, --cache-dir").inherited(),
        PYTHON,
        SOURCES,
    ])
    .subcommands(&[
        group("run").syntax(Syntax::Posix).probes("--help -h").options(UV_RUN).refine(program_or_script),
        group("pip").subcommands(PIP),
        install("sync, add, lock"),
        work("remove"),
        work("venv").options(&[switches("-c --clear, --force").dangerous(Danger::Deletes)]),
        work("build").options(&[switches("--clear").dangerous(Danger::Deletes)]),
        work("tree, export"),
        group("tool").subcommands(&[
            runner("run").uses_network().options(UV_RUN),
            work("list"),
            drastic("install, upgrade, uninstall, update-shell", Danger::ChangesSystem),
        ]),
        group("python").subcommands(&[
            work("list, find"),
            drastic("install, upgrade, uninstall, update-shell", Danger::ChangesSystem),
        ]),
        work("cache").pins_operands(1),
        PUBLISH,
        SELF,
        CONFIG,
    ])
    .throughout(|call| {
        flag_values(call, &["-p"], |python| python.contains('/') && !python.contains("venv"));
        // These are short for `--upgrade-package` and `--upgrade`, also where they are not described.
        if call.meaning.options.iter().any(|given| !given.name.starts_with("--") && given.name.contains(['P', 'U'])) {
            call.does_more();
        }
    });

pub(super) const PROGRAMS: &[Draft] = &[
    suite("pip pip3", "pip 26.2")
        .probes("--version -V --help -h")
        .options(&[
            switches("-q --quiet, -v --verbose, --disable-pip-version-check, --no-input").inherited().seen_through(),
            values(Role::Mention, "--python").dangerous(Danger::RunsAnything).inherited(),
            SOURCES,
        ])
        .subcommands(PIP),
    UV,
    interpreter("uvx", "uv 0.12")
        .uses_network()
        .options(&[SOURCES, PYTHON, switches("-q --quiet, --isolated"), values(Role::Mention, "-w --with, --from")])
        .refine(command),
    suite("pipx", UNCOMPARED).subcommands(&[
        runner("run").uses_network().options(UV_RUN),
        work("list"),
        drastic("install, inject, upgrade, upgrade-all, reinstall, uninstall, uninstall-all", Danger::ChangesSystem),
        drastic("runpip", Danger::RunsAnything),
    ]),
    suite("poetry", "Poetry 2.5")
        .configured_by(&obeying(&[".poetry"]))
        .options(&[values(Role::Folder, "-C --directory").inherited()])
        .subcommands(PROJECT),
    suite("pdm", "PDM 2.29").configured_by(&obeying(&[".pdm-plugins"])).subcommands(PROJECT),
    suite("pipenv", UNCOMPARED).subcommands(PROJECT),
    suite("hatch", "Hatch 1.18").subcommands(PROJECT),
    suite("twine", UNCOMPARED).subcommands(&[work("check"), PUBLISH]),
    suite("conda mamba micromamba", UNCOMPARED).subcommands(&[
        runner("run").options(&[
            switches("--no-capture-output --live-stream"),
            values(Role::Mention, "-n --name, -p --prefix"),
            values(Role::Folder, "--cwd"),
        ]),
        work("list, info"),
        query("search"),
        group("env").subcommands(&[work("list"), drastic("create, update, remove, config", Danger::ChangesSystem)]),
        drastic("install, create, update upgrade, remove uninstall, clean, init", Danger::ChangesSystem),
        CONFIG,
    ]),
];

fn program_or_script(call: &mut Call<'_>) {
    let is_script = |word: &ArgValue<'_>| {
        let text = word.start();
        text == "-" || text.contains("://") || text.rsplit_once('.').is_some_and(|(_, extension)| extension == "py")
    };
    if call.has(&["-m", "-s"]) || call.operands().first().is_some_and(is_script) {
        module_or_script(call);
    } else {
        command(call);
    }
    // These add packages that the project does not declare.
    if call.has(&["-w", "--with-editable", "--from", "--spec", "--with-requirements"]) {
        call.does_more();
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("pip install -r requirements.txt", "read requirements.txt, run, network; grant pip install :*"),
        ("pip install -e .[dev]", "run, network, mention .[dev]; grant pip install :*"),
        ("pip install requests", "run, network, mention requests; hazard requests; grant exact"),
        ("pip install -e git+ssh:x", "run, network, mention git+ssh:x; hazard git+ssh:x; grant exact"),
        (
            "pip install -r https://example.com/r.txt",
            "read https://example.com/r.txt, run, network; hazard https://example.com/r.txt; grant exact",
        ),
        ("pip install -r /dev/stdin", "read /dev/stdin, run, network; hazard /dev/stdin; grant exact"),
        ("uv sync --extra dev", "run, network; grant uv sync :*"),
        ("uv sync --index x", "mention x, change, run, network; hazard x; grant exact"),
        ("uv run --frozen pytest -x", "run, inner [pytest -x]; through --frozen; grant uv run pytest :*"),
        ("uv run tools/a.py 1", "run, read tools/a.py, mention 1; grant uv run tools/a.py :*"),
        ("uv run -m http.server", "run; hazard http.server; grant exact"),
        ("uv run -", "run, run inline; grant never"),
        ("uv run --novel x pytest", "unknown --novel, run, inner [x pytest]; hazard x --novel; grant exact"),
        ("uvx ruff check", "run, network, inner [ruff check]; grant uvx ruff :*"),
        ("poetry run mypy .", "run, inner [mypy .], configured; grant poetry run mypy :*"),
        ("poetry publish", "run, configured; hazard publish; grant exact"),
        ("uv tree --index x", "mention x, change, run; hazard x; grant exact"),
        ("pip list --outdated -i x", "unknown --outdated, mention x, change, run; hazard x; grant exact"),
        ("uv sync --no-group docs", "run, network; grant uv sync :*"),
        ("hatch env run sh", "run, mention sh; hazard run sh; grant exact"),
    ]);
}
