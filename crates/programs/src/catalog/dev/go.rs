//! `go` and the formatters and linters of Go code.

use super::common::{drastic, flag_values, flag_words, group, installer, pin, suite, task_or_program, tool, work};
use crate::catalog::prelude::*;
use crate::glob::GlobCase;
use crate::{EntryKinds, Isolation, MatchedPart, NameRule, Selection, TreeFilter};

/// A module can ask for another toolchain, which `go` then fetches and runs.
const MODULE: Isolation = Isolation { files: &["go.mod", "go.work"], environment: &[("GOTOOLCHAIN", Some("local"))] };

const BUILD: &[Options] = &[
    switches(
        "-a, -n, -v, -x, -race, -msan, -asan, -cover, -trimpath, -work, -json, -short, -failfast, -benchmem, -c, -e, \
         -m, -u, -deps, -test, -versions, -fullpath, -artifacts, -modcacherw, -linkshared",
    ),
    attached(Role::Text, "-buildvcs"),
    values(
        Role::Text,
        "-p, -tags, -mod, -buildmode, -covermode, -coverpkg, -run, -skip, -list, -bench, -benchtime, -fuzz, \
         -fuzztime, -count, -cpu, -parallel, -timeout, -shuffle, -vet, -f, -fuzzminimizetime, -installsuffix",
    ),
    values(Role::Mention, "-gcflags, -asmflags, -ldflags, -modfile, -pgo, -pkgdir"),
    values(
        Role::Write,
        "-o, -coverprofile, -cpuprofile, -memprofile, -blockprofile, -mutexprofile, -trace, -outputdir",
    ),
];

const fn building(names: &'static str) -> Draft {
    work(names).options(BUILD)
}

const VENDOR: Draft = work("vendor").uses_network().options(&[values(Role::Place, "-o")]);
const EDIT: Draft = work("edit")
    .does_more()
    .options(&[values(Role::Mention, "-replace, -require, -tool, -toolchain").dangerous(Danger::RunsAnything)]);

const GO: Draft = suite("go", "Go 1.26")
    .probes("help --help -h")
    .syntax(Syntax::Words)
    .configured_by(&MODULE)
    .options(&[
        values(Role::Folder, "-C").inherited(),
        values(Role::Code, "-exec, -toolexec, -vettool, -fixtool").inherited(),
        values(Role::Mention, "-overlay, -compiler, -gccgoflags").dangerous(Danger::RunsAnything).inherited(),
    ])
    .throughout(|call| {
        flag_values(call, &["-ldflags", "-gcflags", "-asmflags"], reaches_beyond_build);
        leave_work_if_fetched(call);
    })
    .subcommands(&[
        subcommand("version").options(&[switches("-m, -v, -json")]).operands(&[Role::Read]),
        subcommand("help").operands(&[Role::Text]),
        subcommand("env")
            .options(&[switches("-json, -changed"), switches("-w, -u").dangerous(Danger::ChangesSystem)])
            .refine(settings),
        building("build, test, vet, list, generate, fmt, fix"),
        work("doc").options(&[
            switches("-all, -c, -cmd, -short, -src, -u"),
            switches("-http").dangerous(Danger::RunsAnything),
        ]),
        building("run").syntax(Syntax::WordsFirst).refine(run),
        installer("install").does_more().options(BUILD),
        installer("get").does_more().options(BUILD),
        group("tool").syntax(Syntax::WordsFirst).options(&[switches("-n")]).refine(|call| {
            task_or_program(call, &call.operands());
        }),
        work("clean").options(&[switches("-testcache"), switches("-modcache, -i").dangerous(Danger::Deletes)]).refine(
            |call| {
                if !call.has_only(&["-testcache"]) {
                    call.does_more();
                }
            },
        ),
        group("mod").subcommands(&[
            work("tidy, download").uses_network(),
            VENDOR,
            work("verify, graph, why, init"),
            EDIT,
        ]),
        group("work").subcommands(&[work("init, use"), work("sync").uses_network(), VENDOR, EDIT]),
        drastic("telemetry", Danger::ChangesSystem),
    ]);

pub(super) const PROGRAMS: &[Draft] = &[
    GO,
    program("gofmt", "Go 1.26")
        .syntax(Syntax::WordsFirst)
        .probes("-h -help --help")
        .options(&[switches("-d, -e, -l, -s, -w"), values(Role::Text, "-r")])
        .does(Work::Build)
        .refine(format),
    // These ask `go` about the module.
    tool("goimports", UNCOMPARED).syntax(Syntax::WordsFirst).options(FORMATTER),
    tool("gofumpt", UNCOMPARED).syntax(Syntax::WordsFirst).options(FORMATTER),
    tool("staticcheck", UNCOMPARED).syntax(Syntax::WordsFirst),
    tool("govulncheck", UNCOMPARED).syntax(Syntax::WordsFirst).uses_network(),
    tool("gotestsum", UNCOMPARED)
        .options(&[
            values(Role::Text, "-f --format, --packages"),
            values(Role::Write, "--junitfile, --jsonfile"),
            values(Role::Code, "--post-run-command"),
            switches("--raw-command").dangerous(Danger::RunsAnything),
        ])
        .refine(|call| {
            flag_words(call, "-exec --exec -toolexec --toolexec -overlay --overlay", Danger::RunsAnything);
            flag_words(call, "-ldflags --ldflags -gcflags --gcflags -gccgoflags --gccgoflags", Danger::RunsAnything);
        }),
    suite("golangci-lint", "golangci-lint 2.12")
        .probes("--version --help -h version help")
        .options(&[
            switches("-v --verbose, -h --help, --no-config, --fix").inherited(),
            values(Role::Read, "-c --config, --new-from-patch").inherited(),
            values(Role::Text, "--timeout, --build-tags, -E --enable, -D --disable, --enable-only, --new-from-rev")
                .inherited(),
        ])
        .subcommands(&[
            work("run").probes("--help -h"),
            work("fmt, linters"),
            subcommand("version").options(&[switches("--debug, --json, --short"), values(Role::Text, "--format")]),
            drastic("custom", Danger::RunsAnything),
        ]),
];

const FORMATTER: &[Options] = &[switches("-d, -e, -l, -w, -v, -extra, -format-only"), values(Role::Text, "-local")];

/// The compiler and linker take further options from `@file`, and start tools and write files as they are told.
fn reaches_beyond_build(flags: &str) -> bool {
    let is_outside = |word: &str| word.starts_with('/') || word.contains("../");
    flags.contains("-ext") || flags.contains('@') || flags.split([' ', '\t', '=', '\'', '"']).any(is_outside)
}

/// The addresses of proxies, and options for other tools, may hold passwords.
fn settings(call: &mut Call<'_>) {
    let names = call.operands();
    if call.has(&["-w", "-u"]) {
        return call.assign(&names, &[Role::Mention]);
    }
    if names.is_empty() {
        call.add(ProgramEffect::Environment(None));
    }
    for name in names {
        if name.text().is_none() || name.is_one_of("GOPROXY GOSUMDB GOAUTH GOFLAGS GOCACHEPROG") {
            call.add(ProgramEffect::Environment(Some(name)));
        }
    }
}

fn run(call: &mut Call<'_>) {
    let Some(&package) = call.operands().first() else { return call.widen(Widening::Exact) };
    if matches!(package.text(), Some("-" | "/dev/stdin")) {
        call.apply(Role::Code, package);
    }
    pin(call, package);
    call.does_named(Work::Build, package, &call.operands()[1..]);
    if package.start().contains('@') {
        call.add(ProgramEffect::Network);
    }
}

/// `go` takes only the modules that `go.mod` lists, unless a package comes with a version or `-mod=mod` lets it add one.
fn leave_work_if_fetched(call: &mut Call<'_>) {
    let may_add = call.values(&["-mod"]).iter().any(|mode| !mode.is_one_of("readonly vendor"));
    let is_fetched = |package: &ArgValue<'_>| {
        let host = package.start().split('/').next().unwrap_or_default();
        !host.starts_with('.') && (package.start().contains('@') || (may_add && host.contains('.')))
    };
    // The further operands of `go run` are for the program.
    let count = if call.meaning.path.last() == Some(&"run") { 1 } else { usize::MAX };
    if call.operands().iter().take(count).any(is_fetched) {
        call.does_more();
    }
}

/// `gofmt` takes the `.go` files below a folder, or without a path its standard input.
fn format(call: &mut Call<'_>) {
    let paths = call.operands();
    if paths.is_empty() {
        return;
    }
    let sources = NameRule {
        glob: "*.go".into(),
        selection: Selection::Take,
        target: EntryKinds::Files,
        part: MatchedPart::Name,
        case: GlobCase::Sensitive,
    };
    // It opens a file through a link, though it enters no linked folder.
    let filter = TreeFilter {
        rules: vec![sources],
        unmatched: Selection::Leave,
        links: crate::FollowedLinks::FollowToFiles,
        ..TreeFilter::default()
    };
    if call.has(&["-w"]) {
        call.visit(Access::Write, &paths, filter.clone());
    }
    call.visit(Access::Read, &paths, filter);
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("go env GOPATH", "configured; grant go env :*"),
        ("go env GOPROXY", "environment GOPROXY, configured; grant go env :*"),
        ("go env -w GOFLAGS=-x", "change, mention GOFLAGS=-x, mention -x, configured; hazard -w; grant exact"),
        ("go test ./... -run /Sub -count=1", "run, mention ./..., configured; grant go test :*"),
        ("go test --exec=sh .", "run inline, run, mention ., configured; hazard --exec=sh; grant never"),
        (
            "go -C api build -o /tmp/api .",
            "write /tmp/api, run, mention ., configured; in api; through -C api; grant go build :*",
        ),
        ("go build -ldflags=-extld=sh", "mention sh, run, configured; hazard -ldflags=-extld=sh; grant exact"),
        ("go run ./cmd/x -exec y", "run, mention ./cmd/x, mention y, configured; grant go run ./cmd/x :*"),
        (
            "go install example.com/x@latest",
            "run, network, mention example.com/x@latest, mention latest, \
             configured; hazard example.com/x@latest; grant exact",
        ),
        ("go mod tidy", "run, network, configured; grant go mod tidy :*"),
        ("gofmt -l -s .", "read tree . (+*.go only follow to files)"),
        ("gofmt -w a.go", "write tree a.go (+*.go only follow to files), read tree a.go (+*.go only follow to files)"),
        ("golangci-lint run --timeout=5m", "run; grant golangci-lint run :*"),
        ("go build -ldflags '-s -o /tmp/x'", "run, configured; hazard -s -o /tmp/x; grant exact"),
        ("go work edit -replace a=b", "mention a=b, mention b, change, run, configured; hazard a=b; grant exact"),
        ("gotestsum -- -exec sh", "run, mention sh; hazard -exec; grant exact"),
    ]);
}
