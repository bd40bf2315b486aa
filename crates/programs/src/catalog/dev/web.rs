//! The compilers, linters, test runners and build tools of JavaScript projects. Their settings are often code.

use super::common::{
    NODE_MODULES, chosen_tasks, console, drastic, emptied, flag_values, flag_words, group, hides_command, obeying,
    suite, targets_and_arguments, task, tool, work,
};
use crate::catalog::prelude::*;

const fn local(names: &'static str, manual: &'static str) -> Draft {
    tool(names, manual).configured_by(&NODE_MODULES)
}

const fn local_suite(names: &'static str, manual: &'static str) -> Draft {
    suite(names, manual).configured_by(&NODE_MODULES)
}

const TEST_NAME: Options = values(Role::Text, "-t --testNamePattern").inherited();

const TURBO: &[Options] = &[
    values(Role::Selector, "-F --filter, --concurrency, --output-logs, --log-order, --ui"),
    values(Role::Folder, "--cwd"),
    switches("--force, --affected, --parallel, --no-cache, --no-daemon, --only"),
    attached(Role::Text, "--continue, --dry --dry-run"),
    values(Role::Secret, "--token"),
    values(Role::Text, "--api, --login").dangerous(Danger::Publishes),
];

pub(super) const PROGRAMS: &[Draft] = &[
    tool("tsc tsgo vue-tsc", "TypeScript 5.9").syntax(Syntax::Words).probes("--version -v --help -h").options(&[
        switches("--noEmit, -b --build, -w --watch, --skipLibCheck, --strict, --pretty, --incremental"),
        values(Role::Mention, "-p --project"),
        values(Role::Write, "--outDir, --outFile, --declarationDir"),
    ]),
    local("eslint", "ESLint 10").options(&[
        switches("--fix, --quiet, --cache"),
        values(Role::Text, "--ext, --rule, --max-warnings, --ignore-pattern"),
        values(Role::Mention, "-c --config, -f --format"),
        values(Role::Write, "-o --output-file"),
        switches("--init, --inspect-config, --mcp").dangerous(Danger::RunsAnything),
    ]),
    local("prettier", "Prettier 3.10").options(&[
        switches("-c --check, -w --write, -l --list-different, -u --ignore-unknown, --cache"),
        values(Role::Text, "--parser, --log-level"),
        values(Role::Mention, "--config, --ignore-path"),
        values(Role::Mention, "--plugin").dangerous(Danger::RunsAnything),
    ]),
    local("oxlint", UNCOMPARED),
    local("stylelint", UNCOMPARED),
    local("knip", UNCOMPARED).options(&[switches("--allow-remove-files").dangerous(Danger::Deletes)]),
    local_suite("biome", UNCOMPARED).subcommands(&[work("check, lint, format, ci")]),
    local("jest", "Jest 30")
        .options(&[
            TEST_NAME,
            values(Role::Text, "--testPathPattern --testPathPatterns, --testPathIgnorePatterns, -w --maxWorkers"),
            values(Role::Mention, "-c --config"),
            values(Role::Write, "--outputFile, --coverageDirectory"),
            switches("--clearCache --clear-cache").dangerous(Danger::Deletes),
        ])
        // Settings in JSON can name modules anywhere.
        .refine(|call| flag_values(call, &["-c"], |config| config.contains('{'))),
    local("vitest", "Vitest 4.1")
        .options(&[
            TEST_NAME,
            switches("--run, --coverage, -u --update, -w --watch, --no-coverage, --no-color, --passWithNoTests")
                .inherited(),
            values(Role::Mention, "--reporter, -c --config, -r --root, --dir, --project, --environment, --bail")
                .inherited(),
        ])
        .subcommands(&[work("run, watch, related, bench, list"), drastic("init", Danger::RunsAnything)])
        .throughout(|call| {
            flag_words(call, "--api --browser.api --inspect", Danger::Publishes);
            flag_words(call, "--execArgv --exec-argv --poolOptions", Danger::RunsAnything);
            flag_words(call, "--coverage.reportsDirectory", Danger::Deletes);
        })
        .refine(|call| call.widen(Widening::Prefix(1))),
    // It runs `.mocharc.js` before it reads its options.
    tool("mocha", "Mocha 12")
        .probes("")
        .options(&[values(Role::Text, "-g --grep, -f --fgrep, -t --timeout")])
        .refine(|call| flag_words(call, "data: --import=data: --loader=data: -n --node-option", Danger::RunsAnything)),
    local_suite("playwright", UNCOMPARED).subcommands(&[
        work("test").options(&[
            values(Role::Text, "-g --grep, --grep-invert, --project, -j --workers, --timeout"),
            emptied("--output"),
            values(Role::Text, "--ui-host").dangerous(Danger::Publishes),
        ]),
        work("show-report"),
        work("install").does_more().uses_network().options(&[switches("--with-deps").dangerous(Danger::ChangesSystem)]),
        drastic("install-deps", Danger::ChangesSystem),
    ]),
    local_suite("turbo", UNCOMPARED).options(TURBO).refine(targets_and_arguments).subcommands(&[
        group("run, watch").options(TURBO).refine(targets_and_arguments),
        drastic("login, link", Danger::Escalates),
        drastic("gen generate", Danger::RunsAnything),
    ]),
    suite("nx", UNCOMPARED)
        .configured_by(&obeying(&["node_modules", ".nx"]))
        .options(&[values(Role::Code, "--command, --commands, --args").inherited()])
        .refine(task)
        .subcommands(&[
            group("run").refine(task),
            group("run-many, affected")
                .options(&[
                    values(Role::Text, "-t --targets --target, --base, --head, --exclude"),
                    values(Role::Selector, "-p --projects"),
                ])
                .refine(|call| chosen_tasks(call, &["-t"])),
            drastic("exec, watch", Danger::RunsAnything).refine(hides_command),
            drastic("add, generate g, migrate", Danger::RunsAnything),
            drastic("release", Danger::Publishes),
        ]),
    local("vite", UNCOMPARED)
        .options(&[
            attached(Role::Text, "--host").dangerous(Danger::Publishes).inherited(),
            emptied("--outDir").inherited(),
        ])
        .subcommands(&[work("build, dev serve, preview")]),
    tool("webpack rollup esbuild", UNCOMPARED).probes("").refine(|call| {
        // Rollup evaluates the text of a plug-in.
        flag_words(call, "-p --plugin --configPlugin --watch.on --node-options", Danger::RunsAnything);
        flag_words(call, "--output-clean", Danger::Deletes);
        flag_words(call, "--host --serve", Danger::Publishes);
    }),
    tool("tsup", UNCOMPARED)
        .probes("")
        .options(&[values(Role::Code, "--onSuccess --on-success"), emptied("-d --out-dir --outDir")]),
    tool("ava", UNCOMPARED)
        .probes("")
        .options(&[values(Role::Text, "-m --match"), values(Role::Code, "--node-arguments")]),
    suite("lerna", UNCOMPARED).probes("").subcommands(&[
        group("run").options(&[values(Role::Selector, "--scope"), switches("--stream, --parallel")]).refine(task),
        drastic("exec, watch", Danger::RunsAnything).refine(hides_command),
        drastic("publish, version", Danger::Publishes),
        drastic("clean", Danger::Deletes),
    ]),
    local_suite("next", UNCOMPARED).subcommands(&[work("build, dev, start, lint")]),
    suite("prisma", UNCOMPARED).probes("").subcommands(&[
        work("generate, validate, format"),
        group("migrate").subcommands(&[
            work("dev, status, diff").does_more().options(&[
                values(Role::Text, "-n --name"),
                values(Role::Secret, "--url, --shadow-database-url").dangerous(Danger::Deletes),
            ]),
            drastic("reset", Danger::Deletes),
            drastic("deploy", Danger::Publishes),
        ]),
        group("db").subcommands(&[work("pull").does_more(), drastic("push", Danger::Deletes), console("execute")]),
    ]),
];

#[test]
fn examples() {
    crate::examples::check(&[
        ("tsc --noEmit -p web", "mention web, run; grant tsc :*"),
        ("eslint --fix src", "run, mention src, configured; grant eslint :*"),
        ("jest -t /api/ src", "run, mention src, configured; grant jest :*"),
        ("vitest run a.test.ts", "run, mention a.test.ts, configured; grant vitest run :*"),
        ("biome check --write .", "unknown --write, run, mention ., configured; grant biome check :*"),
        (
            "turbo run build --filter web",
            "run, mention build, configured; through --filter web; grant turbo run build :*",
        ),
        ("turbo run build deploy", "run, mention build, mention deploy, configured; hazard deploy; grant exact"),
        ("prisma migrate reset", "run; hazard reset; grant exact"),
        ("jest -t --config={}", "run, configured; hazard --config={}; grant exact"),
        ("mocha --version", "unknown --version, run; grant mocha :*"),
        ("vite build --outDir src", "delete src, change, run, configured; hazard src; grant exact"),
        ("nx run-many -t test", "run, configured; grant nx run-many -t test :*"),
        ("nx run-many -t test deploy", "run, configured; hazard deploy; grant exact"),
    ]);
}
