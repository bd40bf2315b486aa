//! Task runners, and the managers of tool versions and environments.

use super::common::{
    command_after_dashes, command_after_operand, drastic, flag_words, group, hides_command, installer, is_input,
    is_plain, obeying, query, runner, sounds_drastic, suite, targets, targets_and_arguments, task, work,
};
use crate::catalog::prelude::*;
use crate::{Arg, Isolation};

const MISE_FILES: Isolation = obeying(&[
    "mise.toml",
    "mise.local.toml",
    ".mise.toml",
    ".mise.local.toml",
    ".config/mise.toml",
    ".config/mise",
    ".mise",
    "mise/config.toml",
    "mise/conf.d",
    ".tool-versions",
]);

const MISE_RUN: Draft = group("run r")
    .options(&[
        switches("-f --force, -n --dry-run, -c --continue-on-error, -S --silent, --no-timings").seen_through(),
        values(Role::Selector, "-o --output, --timeout"),
        values(Role::Mention, "-t --tool").dangerous(Danger::RunsAnything),
        values(Role::Code, "-s --shell"),
    ])
    .refine(mise_task);

const MISE: Draft = suite("mise", "mise 2026.4")
    .syntax(Syntax::Posix)
    // Its version flags also look for a newer release.
    .probes("--help -h help")
    .configured_by(&MISE_FILES)
    .options(&[
        switches("-q --quiet, -v --verbose, --raw").inherited().seen_through(),
        switches("-y --yes").inherited(),
        values(Role::Selector, "-j --jobs").inherited(),
        values(Role::Text, "-E --env").inherited(),
        values(Role::Folder, "-C --cd").inherited(),
    ])
    .subcommands(&[
        MISE_RUN,
        group("exec x").syntax(Syntax::Gnu).options(&[values(Role::Code, "-c --command")]).refine(command_after_dashes),
        work("tasks t task").subcommands(&[
            MISE_RUN,
            work("ls, info, deps, validate"),
            drastic("add, edit", Danger::RunsAnything),
        ]),
        installer("install i").syntax(Syntax::Gnu),
        work("ls list, which, where, doctor dr, bin-paths, activate"),
        query("ls-remote, latest, outdated, search").runs(CodeSource::Files),
        drastic(
            "use u, upgrade up, uninstall, unuse rm remove, prune, link ln, self-update, implode, \
             settings, set, unset, config cfg, alias, plugins plugin p, generate gen g",
            Danger::ChangesSystem,
        ),
        drastic("install-into, tool-alias, shell-alias, sync, edit", Danger::ChangesSystem),
        drastic("trust, env e, hook-env, token, github, mcp", Danger::Escalates),
        drastic("test-tool, tool-stub", Danger::RunsAnything),
        drastic("watch w, en, shell sh", Danger::RunsAnything).refine(hides_command),
    ])
    .refine(mise_task);

pub(super) const PROGRAMS: &[Draft] = &[
    MISE,
    suite("make gmake", "GNU Make 4.3")
        .probes("--version -v --help -h")
        .options(&[
            switches("-s --silent --quiet, -k --keep-going, --no-print-directory, -w --print-directory").seen_through(),
            switches("-n --dry-run --just-print --recon, --trace"),
            switches("-B --always-make, -i --ignore-errors, -q --question, -r, -d"),
            values(Role::Mention, "-o --old-file --assume-old, -W --what-if --new-file --assume-new"),
            attached(Role::Selector, "-j --jobs, -l --load-average --max-load, -O --output-sync"),
            values(Role::Folder, "-C --directory"),
            values(Role::Mention, "-f --file --makefile, -I --include-dir"),
            values(Role::Code, "-E --eval"),
            switches("-e --environment-overrides, -t --touch").dangerous(Danger::RunsAnything),
            switches("-p --print-data-base").dangerous(Danger::Escalates),
        ])
        .refine(make),
    suite("just", "just 1.48")
        .syntax(Syntax::Posix)
        .options(&[
            switches("-l --list, --summary, -n --dry-run, -q --quiet, -v --verbose, --unsorted"),
            values(Role::Text, "-s --show"),
            values(Role::Mention, "-f --justfile, -d --working-directory"),
            values(Role::Read, "-E --dotenv-path"),
            values(Role::Code, "-c --command, --shell, --shell-arg, --chooser, --cygpath"),
            pairs(Role::Text, Role::Code, "--set"),
            switches("--yes, --evaluate").dangerous(Danger::Escalates),
        ])
        .refine(just),
    suite("task go-task", "Task 3.51")
        .options(&[
            switches("-l --list, -a --list-all, -f --force, -s --silent, -v --verbose, -p --parallel, -n --dry"),
            values(Role::Folder, "-d --dir"),
            values(Role::Mention, "-t --taskfile").dangerous(Danger::RunsAnything),
            switches("-g --global, -y --yes").dangerous(Danger::Escalates),
        ])
        .refine(targets_and_arguments),
    suite("hk", UNCOMPARED).subcommands(&[
        work("check c, fix f"),
        work("run r").pins_operands(1),
        drastic("install i, uninstall", Danger::ChangesSystem),
    ]),
    suite("asdf", UNCOMPARED).subcommands(&[
        runner("exec"),
        installer("install"),
        work("current, list"),
        drastic("plugin, set, global, uninstall", Danger::ChangesSystem),
        drastic("env", Danger::RunsAnything).refine(hides_command),
    ]),
    suite("direnv", UNCOMPARED).probes("--version --help version help").subcommands(&[
        work("status"),
        group("exec").syntax(Syntax::Plain).refine(command_after_operand),
        drastic("allow permit grant, edit, export, dump, dotenv", Danger::Escalates),
    ]),
    suite("dotenv dotenv-cli", UNCOMPARED)
        .classed(ProgramClass::Interpreter)
        .options(&[
            switches("-o --override, --no-expand"),
            values(Role::Read, "-e, -f --file"),
            values(Role::Code, "-v"),
            values(Role::Text, "-p").dangerous(Danger::Escalates),
        ])
        .refine(|call| {
            if !call.has(&["-e", "-f"]) {
                call.touch(Access::Read, ArgValue::implied(".env"));
            }
            command_after_dashes(call);
        }),
];

/// `:::` starts a further task.
fn mise_task(call: &mut Call<'_>) {
    task(call);
    flag_words(call, ":::", Danger::RunsAnything);
}

fn make(call: &mut Call<'_>) {
    // The number in `-j 8` is not a target.
    let words = call.words;
    let is_count = |word: &ArgValue<'_>| {
        word.text().is_some_and(|text| text.parse::<u32>().is_ok())
            && matches!(words.get(word.word - 1).and_then(Arg::text), Some("-j" | "--jobs"))
    };
    call.meaning.form.seen_through.extend(call.operands().into_iter().filter(is_count).map(|count| count.word));
    call.meaning.operands.retain(|word| !is_count(word));
    targets(call);
    // In another file, the granted target may do something else entirely.
    let first = call.operands().first().map_or(0, |target| target.word);
    let files = call.values(&["-f", "-I"]);
    for file in files {
        if is_input(file) {
            call.apply(Role::Code, file);
        } else if file.word > first {
            call.hazard(file.word, Danger::RunsAnything);
        }
    }
}

/// A later word is a further recipe, or an argument that is pasted into a script without quotes.
fn just(call: &mut Call<'_>) {
    task(call);
    for (index, word) in call.operands().into_iter().enumerate() {
        let is_drastic = if index == 0 { word.start().contains('=') } else { sounds_drastic(word.start()) };
        if is_drastic || !is_plain(word) {
            call.hazard(word.word, Danger::RunsAnything);
        }
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("mise run lint", "run, mention lint, configured; grant mise run lint :*"),
        ("mise lint", "run, mention lint, configured; grant mise lint :*"),
        (
            "mise --cd web run test -- -x",
            "run, mention test, configured; in web; through --cd web; grant mise run test :*",
        ),
        (
            "mise run lint ::: deploy",
            "run, mention lint, mention :::, mention deploy, configured; hazard deploy :::; grant exact",
        ),
        (
            "mise exec go@1 -- go test",
            "run, mention go@1, mention 1, inner [go test], configured; grant mise exec go@1 -- go :*",
        ),
        ("mise exec -c x", "run inline, run, configured; hazard x x; grant never"),
        ("mise x go", "run, mention go, configured; hazard go; grant exact"),
        ("mise tasks run deploy", "run, mention deploy, configured; grant mise tasks run deploy :*"),
        ("mise github token", "run, mention token, configured; hazard github; grant exact"),
        ("mise trust", "run, configured; hazard trust; grant exact"),
        ("make", "run; grant exact"),
        ("make -j 8 -C web test", "run, mention test; in web; through -j -C web 8; grant make test :*"),
        ("make lint test", "run, mention lint, mention test; grant make lint test :*"),
        ("make test deploy", "run, mention test, mention deploy; hazard deploy; grant exact"),
        ("make test SHELL=./x", "run, mention test, mention SHELL=./x, mention ./x; hazard SHELL=./x; grant exact"),
        ("make test -f x.mk", "mention x.mk, run, mention test; hazard x.mk; grant exact"),
        ("make -f - test", "run, mention test, run inline; hazard -; grant never"),
        ("just test parser", "run, mention test, mention parser; grant just test :*"),
        ("just test db-reset", "run, mention test, mention db-reset; hazard db-reset; grant exact"),
        ("just test 'a; b'", "run, mention test, mention a; b; hazard a; b; grant exact"),
        ("task test -- -run X", "run, mention test, mention X; grant task test :*"),
        ("dotenv -- node a.js", "run, read .env, inner [node a.js]; grant dotenv -- node :*"),
        ("make test ship-latest", "run, mention test, mention ship-latest; hazard ship-latest; grant exact"),
    ]);
}
