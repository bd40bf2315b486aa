//! The runtimes of JavaScript and TypeScript, apart from Bun, which is also a package manager.

use super::common::{
    NODE_MODULES, console, drastic, flag_values, flag_words, group, hides_command, installer, interpreter, is_inline,
    pin, script, task, work,
};
use crate::InnerCommand;
use crate::catalog::prelude::*;

const NODE: &[Options] = &[
    values(Role::Code, "-e --eval, -p --print"),
    switches("-i --interactive").runs(CodeSource::Inline),
    switches(
        "-c --check, --test, --test-only, --watch, --no-warnings, --no-deprecation, --trace-warnings, --expose-gc, \
         --trace-deprecation, --trace-uncaught, --enable-source-maps, --experimental-vm-modules, --no-cache, --esm, \
         --experimental-strip-types, --experimental-transform-types, --experimental-test-coverage, --cpu-prof, \
         --test-force-exit, --test-update-snapshots, --experimental-test-module-mocks, \
         -T --transpile-only, --files, --swc",
    ),
    values(
        Role::Text,
        "--run, --input-type, --max-old-space-size, --stack-size, -C --conditions, --test-name-pattern, \
         --test-skip-pattern, --test-concurrency, --test-timeout, --test-shard, --test-isolation, --disable-warning",
    ),
    values(
        Role::Mention,
        "-r --require, --import, --loader --experimental-loader, --test-reporter, --test-global-setup",
    ),
    values(Role::Write, "--test-reporter-destination"),
    values(Role::Mention, "--experimental-config-file, --snapshot-blob, --openssl-config")
        .dangerous(Danger::RunsAnything),
    values(Role::Read, "--env-file, --env-file-if-exists, --tsconfig, -P --project"),
    attached(Role::Text, "--inspect, --inspect-brk, --inspect-wait").dangerous(Danger::Escalates),
];

const DENO: &[Options] = &[
    switches("-A --allow-all, -q --quiet, --no-check, --no-lock, --watch, --check, --frozen"),
    attached(Role::Mention, "-R --allow-read, -W --allow-write, --allow-run, --allow-ffi"),
    attached(Role::Text, "-N --allow-net, -E --allow-env, -S --allow-sys"),
    values(Role::Text, "--filter"),
    attached(Role::Text, "--inspect, --inspect-brk, --inspect-wait, -t --tunnel").dangerous(Danger::Publishes),
    values(Role::Read, "-c --config, --import-map"),
];

pub(super) const PROGRAMS: &[Draft] = &[
    interpreter("node nodejs", "Node.js 24")
        .probes("--version -v --help -h")
        .options(NODE)
        .refine(node)
        .subcommands(&[console("inspect")]),
    interpreter("ts-node", UNCOMPARED).configured_by(&NODE_MODULES).options(NODE).refine(node),
    interpreter("tsx", UNCOMPARED).options(NODE).refine(node).subcommands(&[group("watch").options(NODE).refine(node)]),
    interpreter("esno esmo babel-node sucrase-node ts-node-esm", UNCOMPARED).probes("").options(NODE).refine(node),
    interpreter("zx coffee", UNCOMPARED).probes("").options(&[
        values(Role::Code, "-e --eval"),
        switches("--repl, --interactive").runs(CodeSource::Inline),
        switches("--quiet, --verbose"),
    ]),
    interpreter("cross-env", UNCOMPARED).probes("").syntax(Syntax::Plain).refine(cross_env),
    interpreter("concurrently cross-env-shell", UNCOMPARED).probes("").syntax(Syntax::Plain).refine(|call| {
        call.assign(&call.operands(), &[Role::Mention]);
        hides_command(call);
    }),
    interpreter("nodemon", UNCOMPARED).probes("").refine(|call| {
        script(call);
        // It takes its own options from anywhere.
        flag_words(call, "-x --exec --config", Danger::RunsAnything);
    }),
    interpreter("deno", "Deno 2.8").probes("--version -V --help -h").options(DENO).subcommands(&[
        group("run, serve").options(DENO).refine(script),
        group("task").options(&[values(Role::Folder, "--cwd"), values(Role::Code, "--eval")]).refine(task),
        deno_work("test, bench, check, lint, fmt, doc, info, coverage, compile, cache"),
        console("eval, repl"),
        installer("install i").syntax(Syntax::Gnu).options(&[
            switches("-g --global").dangerous(Danger::ChangesSystem),
            attached(Role::Text, "--allow-scripts").dangerous(Danger::RunsAnything),
        ]),
        installer("add").syntax(Syntax::Gnu),
        drastic("x, init", Danger::RunsAnything),
        drastic("publish, deploy", Danger::Publishes),
        drastic("upgrade, uninstall", Danger::ChangesSystem),
    ]),
];

/// Deno takes a module from the network wherever it takes a file.
const fn deno_work(names: &'static str) -> Draft {
    work(names).syntax(Syntax::Gnu).options(DENO).refine(|call| {
        flag_words(call, "http: https: npm: jsr: data: --preload --require --import=", Danger::RunsAnything);
    })
}

fn cross_env(call: &mut Call<'_>) {
    let words = call.operands();
    let (assignments, command) = words.split_at(words.iter().take_while(|word| word.start().contains('=')).count());
    // It fills in variables and drops quotes by itself.
    match command.first() {
        Some(&first) if words.iter().all(|word| word.text().is_some_and(|text| !text.contains(['$', '\\', '\'']))) => {
            call.wrap(first, InnerCommand { assignments: assignments.to_vec(), ..InnerCommand::default() });
            pin(call, first);
            call.does(Work::Build);
        }
        _ => {
            call.assign(&words, &[Role::Mention]);
            hides_command(call);
        }
    }
}

fn node(call: &mut Call<'_>) {
    // A module may be a `data:` URL, which holds its own code.
    flag_values(call, &["-r", "--import", "--loader", "--test-reporter", "--test-global-setup"], |module| {
        module.contains(':')
    });
    let operands = call.operands();
    let mode = call.given(&["--test", "--run", "-c"]).next();
    match mode {
        Some(mode) if !is_inline(call) => {
            call.assign(&operands, &[Role::Mention]);
            match mode.value {
                Some(task) => call.does_named(Work::Build, task, &operands),
                None => call.does(Work::Build),
            }
            call.widen(Widening::Prefix(mode.value.map_or(mode.word, |name| name.word) + 1));
        }
        _ => script(call),
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("node -v", "nothing"),
        ("node build.js -e x", "run, read build.js, mention x; grant node build.js :*"),
        ("node -pe 1", "run inline, run, mention 1; hazard -pe; grant never"),
        ("node", "run, run inline; grant never"),
        ("node /dev/stdin", "run, run inline, mention /dev/stdin; grant never"),
        ("node --novel x a.js", "unknown --novel, run, read x, mention a.js, mention x; hazard --novel x; grant exact"),
        ("node --import tsx --test", "mention tsx, run; grant node --import tsx --test :*"),
        (
            "node --test --import data:text/javascript,1",
            "mention data:text/javascript,1, run; hazard data:text/javascript,1; grant exact",
        ),
        ("tsx watch a.ts", "run, read a.ts; grant tsx watch a.ts :*"),
        (
            "deno run -A https://example.com/a.ts",
            "run, read https://example.com/a.ts; hazard https://example.com/a.ts; grant exact",
        ),
        ("deno eval 1", "run inline, mention 1; hazard eval; grant never"),
        ("cross-env A=1 jest x", "run, inner [A=1 jest x]; grant cross-env A=1 jest :*"),
        ("concurrently a b", "run, mention a, mention b; hazard b; grant exact"),
        ("nodemon a.js --exec sh", "run, read a.js, mention sh; hazard --exec; grant exact"),
    ]);
}
