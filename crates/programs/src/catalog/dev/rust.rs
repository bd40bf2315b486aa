//! `cargo`, `rustc`, `rustfmt` and `rustup`.

use super::common::{
    command_after_operand, drastic, flag_words, group, hides_command, installer, obeying, query, suite, task, tool,
    work,
};
use crate::Isolation;
use crate::catalog::prelude::*;

/// A toolchain file can name a folder of the project as the toolchain.
const TOOLCHAIN_FILES: Isolation = obeying(&["rust-toolchain", "rust-toolchain.toml"]);
/// A project can also give the short names of subcommands, such as `t`, a meaning of its own.
const ALIAS_FILES: Isolation =
    obeying(&["rust-toolchain", "rust-toolchain.toml", ".cargo/config", ".cargo/config.toml"]);
const TOOLCHAIN: Options = attached(Role::Mention, "+TOOLCHAIN").runs(CodeSource::Files);

const BUILD: &[Options] = &[
    switches(
        "--workspace --all, --lib, --bins, --examples, --tests, --benches, --all-targets, --doc, -r --release, \
         --all-features, --no-default-features, --no-run, --no-fail-fast, --no-deps, --keep-going, --fix, --check, \
         --allow-dirty, --allow-staged, --document-private-items, --ignore-rust-version, --no-capture --nocapture",
    ),
    attached(Role::Text, "--timings"),
    values(
        Role::Text,
        "-p --package, --exclude, --bin, --example, --test, --bench, -F --features, -j --jobs, --profile, \
         --message-format, -E --filterset, --test-threads, --retries, --partition, --run-ignored, \
         --status-level, --cargo-profile",
    ),
    values(Role::Mention, "--target"),
    values(Role::Write, "--target-dir, --artifact-dir, --output-path, --output-dir"),
    // These belong to nextest, which other subcommands start too.
    values(Role::Code, "--debugger, --tracer"),
    values(Role::Mention, "--config-file, --user-config-file, --tool-config-file, --archive-file, --binaries-metadata")
        .dangerous(Danger::RunsAnything),
];

const fn building(names: &'static str) -> Draft {
    work(names).options(BUILD)
}

const CARGO: Draft = suite("cargo", "Cargo 1.95, nextest 0.9")
    .probes("--version -V -vV -Vv --help -h --list version help")
    .configured_by(&TOOLCHAIN_FILES)
    .options(&[
        TOOLCHAIN,
        switches("-q --quiet, -v --verbose").inherited().seen_through(),
        switches("--locked, --offline, --frozen, -h --help").inherited(),
        values(Role::Selector, "--color").inherited(),
        values(Role::Mention, "--manifest-path, --lockfile-path").inherited(),
        values(Role::Mention, "--config, -Z, --registry, --index, --git").dangerous(Danger::RunsAnything).inherited(),
        values(Role::Secret, "--token").inherited(),
    ])
    .subcommands(&[
        building("build b, check c, test t, bench, doc d").probes("--help -h").configured_by(&ALIAS_FILES),
        building("run r").probes("--help -h").configured_by(&ALIAS_FILES).refine(|call| {
            let name = call.value(&["--bin", "--example", "-p"]).unwrap_or(ArgValue::implied("run"));
            call.does_named(Work::Build, name, &call.operands());
        }),
        building("fix, package, fmt"),
        building("expand, machete, udeps, bloat"),
        building("clippy, rustc, rustdoc").refine(compiler_arguments),
        building("llvm-cov"),
        building("miri").pins_operands(1),
        group("nextest").subcommands(&[building("run r, list"), drastic("self", Danger::ChangesSystem)]),
        work("tree").options(&[
            switches("-d --duplicates, --workspace, --all-features, --no-default-features, --no-dedupe"),
            values(Role::Text, "-p --package, -i --invert, -e --edges, -f --format, -F --features, --depth, --target"),
        ]),
        work("metadata"),
        work("fetch, update, generate-lockfile").uses_network(),
        work("remove rm"),
        work("clean").options(&[values(Role::Delete, "--target-dir")]),
        query("search, info"),
        installer("add").options(&[
            switches("-D --dev, -B --build, --optional, --no-default-features, -n --dry-run"),
            values(Role::Text, "-p --package, -F --features, --rename, --target"),
            values(Role::Mention, "--path"),
        ]),
        drastic("install, binstall, uninstall", Danger::ChangesSystem),
        drastic("publish, yank, owner, release", Danger::Publishes),
        drastic("login", Danger::Escalates).operands(&[Role::Secret]),
        drastic("logout", Danger::ChangesSystem),
        drastic("config", Danger::Escalates),
        drastic("watch, hack", Danger::RunsAnything).refine(hides_command),
        group("xtask, make").syntax(Syntax::Posix).refine(task),
        work("insta, fuzz, deny").pins_operands(1),
        work("audit")
            .uses_network()
            .options(&[values(Role::Text, "-u --url").dangerous(Danger::Obscures)])
            .subcommands(&[drastic("fix", Danger::RunsAnything)])
            .refine(|call| call.widen(Widening::Prefix(call.command_word + 1))),
        work("flamegraph").options(&[
            values(Role::Code, "-c --cmd, --post-process"),
            switches("--root").dangerous(Danger::Escalates),
        ]),
    ]);

pub(super) const PROGRAMS: &[Draft] = &[
    CARGO,
    tool("rustc", "rustc 1.95")
        .probes("--version -V -vV -Vv --help -h")
        .configured_by(&TOOLCHAIN_FILES)
        .options(&[
            TOOLCHAIN,
            switches("-O, -g, --test, -V --version, -v --verbose"),
            values(Role::Text, "--edition, --crate-type, --crate-name, --cfg, --explain, -A, -W, -D"),
            values(Role::Mention, "-C --codegen, -Z, -L, -l, --print, --emit, --extern, --target"),
            values(Role::Write, "-o, --out-dir"),
        ])
        .refine(compiler_arguments),
    tool("rustfmt", "rustfmt 1.9").probes("--version -V --help -h").configured_by(&TOOLCHAIN_FILES).options(&[
        TOOLCHAIN,
        switches("--check, -l --files-with-diff, -q --quiet, -v --verbose"),
        values(Role::Text, "--edition, --emit, --config, --color"),
        values(Role::Read, "--config-path"),
    ]),
    suite("rustup", "rustup 1.29")
        .probes("--version -V --help -h")
        .configured_by(&TOOLCHAIN_FILES)
        .options(&[TOOLCHAIN, switches("-v --verbose, -q --quiet").inherited()])
        .subcommands(&[
            work("show, which"),
            query("check"),
            group("toolchain, target, component, override").subcommands(INSTALLED),
            group("run").syntax(Syntax::Posix).options(&[switches("--install")]).refine(command_after_operand),
            drastic("update upgrade, install, default, set, self", Danger::ChangesSystem),
        ]),
];

const INSTALLED: &[Draft] = &[
    subcommand("list").options(&[switches("--installed")]),
    drastic("add install, remove uninstall, link, set, unset", Danger::ChangesSystem),
];

/// The compiler runs the linker, back end or test tool that it is told to, and takes further options from `@file`.
fn compiler_arguments(call: &mut Call<'_>) {
    const RUNNING: [&str; 7] = ["linker", "link-arg", "link_arg", "dlltool", "backend", "plugins", "runtool"];
    flag_words(call, "@ --test-builder --sysroot", Danger::RunsAnything);
    for word in call.words_from(call.command_word + 1) {
        let (setting, _) = word.start().rsplit_once('=').unwrap_or_default();
        if RUNNING.iter().any(|name| setting.contains(name)) || word.start().ends_with("runtool") {
            call.hazard(word.word, Danger::RunsAnything);
        }
    }
    if call.operands().iter().any(|file| file.text() == Some("-")) {
        call.run(CodeSource::Inline);
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("cargo --version", "configured; grant exact"),
        ("cargo -q test -p core --lib", "run, configured; through -q; grant cargo test :*"),
        (
            "cargo +nightly build --target-dir /tmp/t",
            "mention nightly, run, write /tmp/t, configured; grant cargo +nightly build :*",
        ),
        ("cargo +nightly publish", "mention nightly, run, configured; hazard publish; grant exact"),
        (
            "cargo test --config target.x.runner=sh",
            "mention target.x.runner=sh, mention sh, change, run, configured; hazard target.x.runner=sh; grant exact",
        ),
        ("cargo clippy -- -D warnings", "run, mention warnings, configured; grant cargo clippy :*"),
        ("cargo rustc -- -Clinker=sh", "run, mention sh, configured; hazard -Clinker=sh; grant exact"),
        ("cargo add serde", "run, network, mention serde, configured; hazard serde; grant exact"),
        ("cargo xtask dist --fast", "run, mention dist, configured; grant cargo xtask dist :*"),
        ("cargo novel", "run, unknown novel, mention novel, configured; grant exact"),
        ("rustup run stable cargo test", "run, inner [cargo test], configured; grant rustup run stable cargo :*"),
        ("rustup toolchain list", "configured; grant rustup toolchain list :*"),
        ("rustc -", "run, run inline, configured; grant never"),
        ("cargo nextest run --debugger sh", "run inline, run, configured; hazard sh; grant never"),
        ("cargo tree -i --config=build.rustc=x", "run, configured; hazard --config=build.rustc=x; grant exact"),
    ]);
}
