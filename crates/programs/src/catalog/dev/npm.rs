//! `npm`, `pnpm`, `yarn`, `bun` and their runners.

use super::common::{
    command, command_or_shell_text, console, drastic, flag_unexpected_values, flag_values, flag_words, group,
    hides_command, installer, interpreter, new_packages, obeying, query, run_from, runner, suite, task,
    task_or_program, work,
};
use crate::catalog::prelude::*;

/// Settings that choose where code comes from, or what runs it.
const SOURCES: Options = values(
    Role::Mention,
    "--registry, --userconfig, --globalconfig, --script-shell, --node-options, --shell, --git, --editor, --browser, \
     --viewer, --proxy, --https-proxy, --ca, --cafile, --pnpmfile, --global-pnpmfile, --use-yarnrc, --init-module, \
     --node-gyp, --cert, --key, --allow-git, --replace-registry-host",
)
.dangerous(Danger::RunsAnything)
.inherited();
const UNVERIFIED: Options = attached(Role::Text, "--strict-ssl, --no-strict-ssl").dangerous(Danger::Escalates);
const GLOBAL: Options = switches("-g --global").dangerous(Danger::ChangesSystem);
const QUIET: Options = switches("-s --silent").inherited().seen_through();

const INSTALL: &[Options] = &[
    GLOBAL,
    UNVERIFIED,
    values(Role::Text, "--location -L").dangerous(Danger::ChangesSystem),
    attached(Role::Mention, "--allow-build, -c --config").dangerous(Danger::RunsAnything),
    switches("--dangerously-allow-all-builds, --trust").dangerous(Danger::RunsAnything),
    switches(
        "-D --save-dev --dev, -P --save-prod --prod --production, -O --save-optional, -E --save-exact --exact, \
         -S --save, --no-save, --frozen-lockfile, --no-frozen-lockfile, --immutable, --lockfile-only, --offline, \
         --package-lock-only, --prefer-offline, --ignore-scripts, --legacy-peer-deps, --no-audit, --no-fund, \
         -f --force, --dry-run, --latest, --fix-lockfile, --no-optional, --verbose, -p, --ignore-workspace, \
         --ignore-engines, --non-interactive, --pure-lockfile, --no-progress, --no-package-lock, --save-peer",
    ),
    values(Role::Text, "--omit, --include, --network-timeout, --network-concurrency, --mode, --linker"),
    values(Role::Write, "--cache, --cache-folder, --store-dir, --pack-destination"),
];

const fn install(names: &'static str) -> Draft {
    installer(names).syntax(Syntax::Gnu).options(INSTALL).refine(|call| {
        new_packages(call);
        flag_borrowed_options(call);
        if !call.operands().is_empty() {
            call.does_more();
        }
    })
}

/// A package manager that does not have one of these options takes the word after it for a package to install.
fn flag_borrowed_options(call: &mut Call<'_>) {
    const OWNERS: [(&str, &str); 9] = [
        ("--omit", "npm bun"),
        ("--include", "npm"),
        ("--cache", "npm"),
        ("--pack-destination", "npm pnpm"),
        ("--store-dir", "pnpm"),
        ("--network-concurrency", "pnpm yarn bun"),
        ("--network-timeout", "yarn"),
        ("--cache-folder", "yarn"),
        ("--linker", "bun"),
    ];
    let program = call.meaning.path[0];
    for (option, _) in OWNERS.into_iter().filter(|(_, owners)| !is_listed(owners, program)) {
        flag_values(call, &[option], |_| true);
    }
    // Only Yarn 2 and later have it.
    flag_values(call, &["--mode"], |mode| !is_listed("skip-build update-lockfile", mode));
}

const fn manage(names: &'static str) -> Draft {
    work(names).syntax(Syntax::Gnu).options(INSTALL)
}

const fn report(names: &'static str) -> Draft {
    work(names).syntax(Syntax::Gnu)
}

const RUN: Draft = group("run run-script rum urn").refine(task);
const RUN_ANY: Draft = group("run").refine(script_or_program);
const VIEW: Draft = query("view info show v").syntax(Syntax::Gnu);
const AUDIT: Draft = report("audit")
    .uses_network()
    .options(&[
        switches("--fix").dangerous(Danger::RunsAnything),
        switches("--json, -P --prod --production, -D --dev"),
        values(Role::Text, "--audit-level, --omit"),
    ])
    .subcommands(&[drastic("fix", Danger::RunsAnything)])
    .refine(|call| {
        // `--json=fix` is `--json fix`.
        flag_unexpected_values(call);
        call.widen(Widening::Prefix(call.command_word + 1));
    });
const PUBLISH: Draft =
    drastic("publish", Danger::Publishes).syntax(Syntax::Gnu).options(&[values(Role::Secret, "--otp")]);
const REGISTRY: Draft = drastic(
    "unpublish, deprecate, undeprecate, dist-tag dist-tags, owner, access, team, org, star, tag",
    Danger::Publishes,
);
const ACCOUNT: Draft = drastic("login adduser, logout, token, profile", Danger::Escalates);
const CONFIG: Draft = drastic("config c, get, set", Danger::ChangesSystem);
const LINK: Draft = drastic("link ln, unlink", Danger::ChangesSystem);
const CREATE: Draft = drastic("create", Danger::RunsAnything);
const CACHE: Draft = report("cache, store").pins_operands(1);
const VERSION: Draft = report("version").never_widened();
const PKG: Draft = group("pkg").subcommands(&[work("get"), drastic("set, delete", Danger::RunsAnything)]);

const FETCH_AND_RUN: &[Options] = &[
    SOURCES,
    switches("-y --yes, -q --quiet, --no, --no-install, --bun").seen_through(),
    switches("--offline, --prefer-offline, --prefer-online"),
    values(Role::Mention, "-p --package"),
    values(Role::Code, "-c --call --shell-mode"),
];
const WORKSPACE: Options = values(Role::Selector, "--workspace -w").inherited();

const NPM: Draft = suite("npm", "npm 11.13")
    .probes("--version -v --help -h")
    .configured_by(&obeying(&[".npmrc"]))
    .options(&[
        SOURCES,
        QUIET,
        WORKSPACE,
        switches("--workspaces --ws, --if-present, -q --quiet").inherited().seen_through(),
        switches("--json, -y --yes").inherited(),
        values(Role::Selector, "--loglevel").inherited(),
        values(Role::Folder, "--prefix -C").inherited(),
        GLOBAL,
    ])
    .subcommands(&[
        RUN,
        work("test t tst"),
        work("start"),
        install(
            "install i add in ins inst insta instal isnt isnta isntal isntall, ci clean-install ic install-clean, \
             update u up upgrade udpate, install-test it, install-ci-test cit, init, pack",
        ),
        manage("uninstall remove rm r un unlink, dedupe ddp, prune, rebuild rb"),
        report("ls list la ll, explain why"),
        report("query, fund"),
        report("outdated, whoami, ping").uses_network(),
        subcommand("root, prefix").options(&[switches("-g --global")]),
        query("search"),
        group("exec x").options(FETCH_AND_RUN).refine(npm_exec),
        VIEW,
        AUDIT,
        PUBLISH,
        REGISTRY,
        ACCOUNT,
        CONFIG,
        drastic("link ln", Danger::ChangesSystem),
        drastic("trust", Danger::Escalates),
        CREATE,
        CACHE,
        VERSION,
        PKG,
    ])
    // Any unambiguous abbreviation names a subcommand, as `pub` does `publish`.
    .refine(|call| {
        call.assign(&call.operands(), &[Role::Mention]);
        hides_command(call);
    })
    .throughout(npm_settings);

const PNPM: Draft = suite("pnpm", "pnpm 10.33")
    .syntax(Syntax::Posix)
    .probes("--version -v --help -h")
    .configured_by(&obeying(&["package.json", "pnpm-workspace.yaml", ".npmrc", ".pnpmfile.cjs"]))
    .options(&[
        SOURCES,
        QUIET,
        switches(
            "--recursive -r, --workspace-root -w, --parallel, --stream, --if-present, --no-bail, --aggregate-output",
        )
        .inherited()
        .seen_through(),
        values(Role::Selector, "--filter -F, --filter-prod, --reporter, --loglevel, --workspace-concurrency")
            .inherited(),
        values(Role::Folder, "-C --dir").inherited(),
        values(Role::Code, "-c --shell-mode"),
        GLOBAL,
    ])
    .subcommands(&[
        RUN,
        // Whether pnpm or the script gets the options differs between releases.
        work("test t tst").syntax(Syntax::Plain).refine(|call| {
            let settings = "--script-s -script-s --node-o -node-o --dir -dir --prefix -prefix -C --userc -userc";
            flag_words(call, settings, Danger::RunsAnything);
        }),
        install("install i, install-test it, add, update up upgrade, fetch"),
        manage("remove rm uninstall un, dedupe, prune, rebuild rb"),
        report("list ls ll, why"),
        report("outdated").uses_network(),
        runner("exec").options(&[values(Role::Code, "-c --shell-mode")]),
        runner("dlx").uses_network().options(FETCH_AND_RUN),
        drastic("env, setup, self-update, approve-builds", Danger::ChangesSystem),
        drastic("recursive multi m", Danger::Obscures).refine(hides_command),
        VIEW,
        AUDIT,
        PUBLISH,
        REGISTRY,
        ACCOUNT,
        CONFIG,
        LINK,
        CREATE,
        CACHE,
        VERSION,
        PKG,
    ])
    .refine(script_or_program)
    .throughout(npm_settings);

const YARN: Draft = suite("yarn yarnpkg", "Yarn 1.22")
    .syntax(Syntax::Posix)
    .probes("--version -v --help -h")
    .configured_by(&obeying(&["package.json", ".yarnrc", ".yarnrc.yml"]))
    .options(&[SOURCES, QUIET, switches("--frozen-lockfile, --immutable"), values(Role::Folder, "--cwd").inherited()])
    .subcommands(&[
        RUN_ANY,
        install("install, add, upgrade up"),
        manage("remove"),
        // Yarn 2 and later read the first word as a script.
        group("exec").refine(command_or_shell_text),
        runner("dlx").uses_network().options(FETCH_AND_RUN),
        group("workspace").refine(yarn_workspace),
        group("workspaces")
            .subcommands(&[report("list, info"), drastic("foreach, run", Danger::RunsAnything).refine(hides_command)]),
        group("npm").subcommands(&[VIEW, AUDIT, PUBLISH, REGISTRY, ACCOUNT]),
        drastic("global, plugin, policies", Danger::ChangesSystem),
        drastic("env", Danger::Escalates),
        VIEW,
        AUDIT,
        PUBLISH,
        REGISTRY,
        ACCOUNT,
        CONFIG,
        LINK,
        CREATE,
        CACHE,
        VERSION,
    ])
    .refine(script_or_program)
    .throughout(|call| {
        settings(call);
        // Yarn 1 looks for these among a script's arguments too, and runs the Yarn that the settings there name.
        flag_words(call, "--use-yarnrc", Danger::RunsAnything);
        let arguments = call.operands().into_iter().take_while(|word| word.text() != Some("--"));
        for word in arguments.filter(|word| word.text() == Some("--cwd")) {
            call.hazard(word.word, Danger::RunsAnything);
        }
    });

const BUN: Draft = suite("bun", "Bun 1.3")
    .classed(ProgramClass::Interpreter)
    .syntax(Syntax::Posix)
    .probes("--version -v --revision --help -h")
    .options(&[
        SOURCES,
        switches("--silent, -b --bun, --if-present").inherited().seen_through(),
        switches("--watch, --hot, --smol").inherited(),
        values(Role::Selector, "--filter -F").inherited(),
        values(Role::Folder, "--cwd").inherited(),
        values(Role::Read, "--env-file, --tsconfig-override").inherited(),
        values(Role::Mention, "-r --preload --require --import").inherited(),
        values(Role::Code, "-e --eval, -p --print").inherited(),
        attached(Role::Mention, "-c --config, --fetch-preconnect").dangerous(Danger::RunsAnything).inherited(),
        attached(Role::Text, "--inspect, --inspect-brk, --inspect-wait").dangerous(Danger::Escalates).inherited(),
    ])
    .subcommands(&[
        RUN_ANY,
        report("test").options(&[values(Role::Text, "-t --test-name-pattern, --timeout")]),
        report("build").options(&[
            values(Role::Write, "--outdir, --outfile"),
            values(Role::Text, "-e --external, --target, --format"),
        ]),
        report("outdated, why").uses_network(),
        drastic("feedback", Danger::Publishes),
        install("install i, add a, update"),
        manage("remove rm"),
        runner("x").uses_network().options(FETCH_AND_RUN),
        console("exec, repl").refine(hides_command),
        group("pm").subcommands(&[report("ls"), drastic("trust", Danger::RunsAnything), CACHE, PKG, VERSION]),
        drastic("upgrade", Danger::ChangesSystem),
        drastic("create c", Danger::RunsAnything),
        query("info"),
        AUDIT,
        PUBLISH,
        LINK,
    ])
    .refine(script_or_program)
    .throughout(|call| flag_values(call, &["-r"], |module| module.contains(':')));

pub(super) const PROGRAMS: &[Draft] = &[
    NPM,
    PNPM,
    YARN,
    BUN,
    package_runner("npx", "npm 11.13").configured_by(&obeying(&[".npmrc"])),
    package_runner("pnpx", "pnpm 10.33").configured_by(&obeying(&["package.json"])),
    package_runner("bunx", "Bun 1.3"),
    suite("corepack", UNCOMPARED)
        .syntax(Syntax::Posix)
        .refine(command)
        .subcommands(&[drastic("enable, disable, install, prepare, use, up, pack, cache", Danger::ChangesSystem)]),
];

const fn package_runner(names: &'static str, manual: &'static str) -> Draft {
    interpreter(names, manual).uses_network().options(FETCH_AND_RUN).refine(command)
}

fn script_or_program(call: &mut Call<'_>) {
    task_or_program(call, &call.operands());
}

/// Any setting can be given as an option, those of a single registry too.
fn settings(call: &mut Call<'_>) {
    flag_words(call, "--config. --@ --// --_auth", Danger::RunsAnything);
}

/// npm and pnpm also read `-registry` and `---registry` as `--registry`.
fn npm_settings(call: &mut Call<'_>) {
    settings(call);
    let is_long = |name: &str| name.len() > 3 && (!name.starts_with("--") || name.starts_with("---"));
    let words: Vec<_> = call.meaning.options.iter().filter(|it| is_long(it.name)).map(|it| it.word).collect();
    for word in words {
        call.hazard(word, Danger::Obscures);
    }
}

/// Up to `--`, npm takes options for itself even after the program's name. Without a program it starts a shell.
fn npm_exec(call: &mut Call<'_>) {
    let operands = call.operands();
    match operands.first() {
        Some(&first) if first.word + operands.len() == call.words.len() => run_from(call, first),
        Some(_) => {
            call.assign(&operands, &[Role::Mention]);
            hides_command(call);
        }
        None => call.run(CodeSource::Inline),
    }
}

fn yarn_workspace(call: &mut Call<'_>) {
    let yarn = call.commands[0];
    let is_built_in = |word: ArgValue<'_>| word.text().is_none_or(|name| yarn.child(name).is_some());
    match *call.operands() {
        [name, run, ref rest @ ..] if name.is_single() && run.text() == Some("run") && is_task(rest) => {
            task_or_program(call, rest);
        }
        [name, ref rest @ ..] if name.is_single() && is_task(rest) && !is_built_in(rest[0]) => {
            task_or_program(call, rest);
        }
        ref operands => {
            call.assign(operands, &[Role::Mention]);
            hides_command(call);
        }
    }
}

fn is_task(words: &[ArgValue<'_>]) -> bool {
    words.first().is_some_and(|name| !name.start().starts_with('-'))
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("npm install", "run, network, configured; grant npm install :*"),
        ("npm install left-pad", "run, network, mention left-pad, configured; hazard left-pad; grant exact"),
        (
            "npm ci --registry=https://example.com",
            "mention https://example.com, change, run, network, \
             configured; hazard --registry=https://example.com --registry=https://example.com; grant exact",
        ),
        ("npm run lint -- --fix", "run, mention lint, configured; grant npm run lint :*"),
        ("npm test --script-shell=./x", "mention ./x, change, run, configured; hazard --script-shell=./x; grant exact"),
        (
            "npm test -node-options=x",
            "unknown -node-options=x, run, mention x, configured; hazard -node-options=x; grant exact",
        ),
        ("npm run", "run, configured; grant exact"),
        ("npm pub", "run, mention pub, configured; hazard pub; grant exact"),
        ("npm exec -- tsc -b", "run, inner [tsc -b], configured; grant npm exec -- tsc :*"),
        ("npm exec tsc -- -b", "run, mention tsc, configured; hazard -b; grant exact"),
        ("npx -y tsc --noEmit", "run, network, inner [tsc --noEmit], configured; through -y; grant npx tsc :*"),
        ("npx tsx@4 -e 1", "run, network, inner [tsx@4 -e 1], configured; hazard 1; grant never"),
        ("pnpm with-env novel x", "run, inner [novel x], configured; grant pnpm with-env novel :*"),
        ("npx -c x", "run inline, run, network, configured; hazard x; grant never"),
        (
            "pnpm --filter web typecheck",
            "run, mention typecheck, configured; through --filter web; grant pnpm typecheck :*",
        ),
        ("pnpm -C web run build", "run, mention build, configured; in web; through -C web; grant pnpm run build :*"),
        ("pnpm i --frozen-lockfile", "run, network, configured; grant pnpm i :*"),
        ("pnpm i -g", "change, run, network, configured; hazard -g; grant exact"),
        (
            "pnpm i --config.registry=x",
            "unknown --config.registry=x, run, network, mention x, configured; hazard --config.registry=x \
             --config.registry=x; grant exact",
        ),
        ("pnpm tsx -e 1", "run, inner [tsx -e 1], configured; grant pnpm tsx :*"),
        ("pnpm with-env node -e 1", "run, inner [node -e 1], configured; grant pnpm with-env node :*"),
        ("pnpm test --watch", "run, configured; grant pnpm test :*"),
        ("pnpm exec", "run, configured; grant exact"),
        ("pnpm novel deploy", "run, mention novel, mention deploy, configured; hazard deploy; grant exact"),
        ("npm view github:a/b", "network, mention github:a/b, configured; hazard github:a/b; grant exact"),
        ("yarn", "run, configured; grant exact"),
        ("yarn workspace web build", "run, mention build, configured; grant yarn workspace web build :*"),
        ("yarn workspace web add x", "run, mention web, mention add, mention x, configured; hazard x; grant exact"),
        ("bun run lint", "run, mention lint; grant bun run lint :*"),
        ("bun run -", "run, run inline; grant never"),
        ("bun -e 1", "run inline, run; hazard 1; grant never"),
        ("bun test src", "run, mention src; grant bun test :*"),
        (
            "npm ci ---registry=x",
            "unknown ---registry=x, run, network, mention x, configured; hazard ---registry=x \
             ---registry=x; grant exact",
        ),
        ("npm ci --node-gyp=x", "mention x, change, run, network, configured; hazard --node-gyp=x; grant exact"),
        (
            "pnpm i -node-options=x",
            "unknown -node-options=x, run, network, mention x, configured; hazard -node-options=x \
             -node-options=x; grant exact",
        ),
        ("yarn test --use-yarnrc x", "run, mention test, mention x, configured; hazard --use-yarnrc; grant exact"),
        ("bun install --config=x.toml", "mention x.toml, change, run, network; hazard --config=x.toml; grant exact"),
    ]);
}
