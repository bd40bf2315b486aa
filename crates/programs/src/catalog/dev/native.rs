//! C compilers, build systems, and the tools of Swift, Dart and Zig.

use super::common::{
    command, console, drastic, flag_words, group, hides_command, installer, interpreter, script, suite, targets,
    targets_and_arguments, task, tool, work,
};
use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[
    suite("gcc g++ cc c++ clang clang++", UNCOMPARED)
        .syntax(Syntax::Plain)
        .probes("--version -v --help -dumpversion -dumpmachine")
        .does(Work::Build)
        .refine(compile),
    tool("clang-format", UNCOMPARED).syntax(Syntax::Words),
    suite("cmake", "CMake 4.4").does(Work::Build).syntax(Syntax::Plain).refine(cmake),
    suite("ninja", "Ninja 1.13")
        .options(&[
            switches("-v --verbose, -n"),
            values(Role::Selector, "-j, -k, -l"),
            values(Role::Folder, "-C"),
            values(Role::Mention, "-f, -t").dangerous(Danger::RunsAnything),
        ])
        .refine(targets),
    suite("meson", "Meson 1.13").subcommands(&[
        work("setup, compile").options(&[
            values(Role::Mention, "-C"),
            values(Role::Mention, "--native-file, --cross-file, --ninja-args").dangerous(Danger::RunsAnything),
        ]),
        work("test").options(&[values(Role::Mention, "-C"), values(Role::Code, "--wrapper, --gdb-path")]),
        drastic("install", Danger::ChangesSystem),
        drastic("devenv, runpython", Danger::RunsAnything).refine(hides_command),
    ]),
    interpreter("valgrind", UNCOMPARED)
        .options(&[
            switches("-q --quiet, -s, -v"),
            attached(Role::Text, "--tool, --leak-check, --show-leak-kinds, --track-origins, --error-exitcode"),
            attached(Role::Write, "--log-file, --callgrind-out-file, --massif-out-file"),
        ])
        .refine(command),
    // Their commands include `shell`, and come from standard input too.
    suite("gdb lldb", UNCOMPARED)
        .classed(ProgramClass::Interpreter)
        .syntax(Syntax::Plain)
        .runs(CodeSource::Inline)
        .operands(&[Role::Mention])
        .refine(hides_command),
    tool("ctest", "CMake 4.4")
        .syntax(Syntax::Words)
        .options(&[
            switches("--output-on-failure, -V --verbose, -VV, -N"),
            values(Role::Text, "-R --tests-regex, -E --exclude-regex, -L --label-regex, -C --build-config, --preset"),
            values(Role::Mention, "--test-dir"),
        ])
        .refine(|call| {
            flag_words(
                call,
                "-S --script --build-and-test --test-command --launch --overwrite --presets-file",
                Danger::RunsAnything,
            );
            flag_words(call, "-D --dashboard -T --test-action -M --test-model --extra-submit", Danger::Publishes);
        }),
    // Bazelisk, which is often installed as `bazel`, fetches a release before it looks at its options.
    suite("bazel bazelisk", UNCOMPARED)
        .probes("")
        .options(&[
            switches("-k --keep_going, --verbose_failures, --nocache_test_results").inherited(),
            values(
                Role::Text,
                "--test_output, --test_filter, --test_timeout, --config, --output, -c --compilation_mode, -j --jobs",
            )
            .inherited(),
        ])
        .subcommands(&[
            group("build, test, query, cquery, info").does(Work::Build).refine(labels),
            group("run").refine(task),
        ])
        .throughout(|call| {
            let running = "--run_under --workspace_status_command --shell_executable --credential_helper --override_ \
                           --action_env --repo_env --test_env --inject_repository --registry";
            flag_words(call, running, Danger::RunsAnything);
            flag_words(call, "--remote_ --bes_backend", Danger::Publishes);
        }),
    interpreter("swift", UNCOMPARED)
        .syntax(Syntax::WordsFirst)
        .options(&[values(Role::Code, "-e")])
        .subcommands(&[
            work("build").syntax(Syntax::Gnu),
            work("test").syntax(Syntax::Gnu).options(&[values(Role::Text, "--filter, --skip")]),
            group("run").refine(task),
            group("package").refine(task),
            work("format").syntax(Syntax::Gnu),
            drastic("package-registry", Danger::Publishes),
            drastic("sdk", Danger::ChangesSystem),
            console("repl"),
        ])
        .throughout(|call| flag_words(call, "-X --disable-sandbox --toolchain", Danger::RunsAnything)),
    suite("xcodebuild", UNCOMPARED)
        .syntax(Syntax::Words)
        .probes("-version -help -usage -showsdks")
        .options(&[
            switches("-quiet, -list, -json, -showBuildSettings, -showdestinations"),
            values(Role::Selector, "-scheme, -target, -configuration, -destination, -sdk, -arch, -testPlan"),
            values(Role::Mention, "-project, -workspace"),
            values(Role::Write, "-derivedDataPath, -resultBundlePath, -archivePath"),
            values(Role::Mention, "-xcconfig, -toolchain").dangerous(Danger::RunsAnything),
            switches("-exportArchive, -allowProvisioningUpdates").dangerous(Danger::Publishes),
        ])
        .refine(targets),
    interpreter("xcrun", UNCOMPARED)
        .syntax(Syntax::WordsFirst)
        .options(&[switches("-f -find, -show-sdk-path, -show-sdk-version"), values(Role::Mention, "-sdk")])
        .refine(command)
        .subcommands(&[group("simctl")
            .refine(|call| {
                task(call);
                call.does_more();
            })
            .subcommands(&[
                drastic("delete, erase, uninstall", Danger::Deletes),
                drastic("spawn", Danger::RunsAnything).refine(hides_command),
            ])]),
    interpreter("dart flutter", UNCOMPARED).probes("").subcommands(&[
        work("test, analyze, format, fix, build, doctor").syntax(Syntax::Gnu),
        group("run").refine(task),
        group("pub").subcommands(&[
            installer("get, add, upgrade").syntax(Syntax::Gnu),
            group("run").refine(task),
            drastic("publish", Danger::Publishes),
            drastic("global, token", Danger::ChangesSystem),
        ]),
    ]),
    suite("zig", UNCOMPARED).probes("version help --help -h").subcommands(&[
        group("build").refine(targets_and_arguments),
        work("test").options(&[values(Role::Text, "--test-filter"), values(Role::Code, "--test-cmd")]),
        work("fmt"),
        group("run").refine(script),
        group("cc, c++").syntax(Syntax::Plain).refine(compile),
        drastic("fetch", Danger::RunsAnything),
    ]),
];

/// A compiler has too many options to list, so those that start other programs are recognised by their prefixes.
fn compile(call: &mut Call<'_>) {
    const RUNNING: &str = "@ -B -wrapper -fplugin -fpass-plugin -specs --specs --config -Xclang -Xlinker -fuse-ld=/ \
                           -fuse-ld=. --ld-path -Wl,-plugin -Wl,--plugin -Wl,@ --prefix";
    flag_words(call, RUNNING, Danger::RunsAnything);
    let mut is_output = false;
    for word in call.operands() {
        match word.text() {
            Some("-") => call.run(CodeSource::Inline),
            _ if is_output => call.apply(Role::Write, word),
            // Headers and libraries are looked up there, mostly in the system's folders.
            Some(text) if text.len() > 2 && matches!(text.get(..2), Some("-I" | "-L")) => {}
            _ => call.mention(word),
        }
        is_output = word.text() == Some("-o");
    }
}

/// Bazel's `//package:target` is not a path, and the tests of another repository are not the project's code.
fn labels(call: &mut Call<'_>) {
    let mut paths = call.operands();
    if call.meaning.path[1] == "test" && paths.iter().any(|label| crate::work::is_foreign_label(label.start())) {
        call.does_more();
    }
    paths.retain(|word| !word.start().starts_with("//"));
    call.assign(&paths, &[Role::Mention]);
}

/// The first word chooses the mode. Cache variables can name the compiler, or a script to include.
fn cmake(call: &mut Call<'_>) {
    const RUNNING: [&str; 7] = ["COMPILE", "LAUNCHER", "PROGRAM", "INCLUDE", "TOOLCHAIN", "_FLAGS", "LINKER"];
    // What follows `-j` is a number of jobs, and no path.
    let mut words = call.operands();
    words.retain(|word| !word.start().starts_with("-j") || call.word(1).and_then(ArgValue::text) != Some("--build"));
    call.assign(&words, &[Role::Mention]);
    flag_words(call, "-E -P -C --toolchain --presets-file --project-file", Danger::RunsAnything);
    flag_words(call, "--install install uninstall --target=install --target=uninstall", Danger::ChangesSystem);
    for word in call.operands() {
        let name = word.start().split_once('=').map_or("", |(name, _)| name);
        if RUNNING.iter().any(|part| name.contains(part)) && !name.ends_with("EXPORT_COMPILE_COMMANDS") {
            call.hazard(word.word, Danger::RunsAnything);
        }
    }
    // What follows `--` goes to the build tool, where it can name targets and set variables.
    let is_job_count = |word: &ArgValue<'_>| {
        word.text().is_some_and(|text| text.trim_start_matches("-j").bytes().all(|byte| byte.is_ascii_digit()))
    };
    for word in
        call.words_from(1).skip_while(|word| word.text() != Some("--")).skip(1).filter(|word| !is_job_count(word))
    {
        call.hazard(word.word, Danger::RunsAnything);
    }
    let targets = call.words_from(1).skip_while(|word| !word.start().starts_with("--t") && word.start() != "-t");
    for target in targets {
        call.does_named(Work::Build, target, &[]);
    }
    call.meaning.may_hide_command = call.word(1).is_some_and(|mode| mode.start() == "-E");
    call.widen(if call.words.len() > 1 { Widening::Prefix(2) } else { Widening::Exact });
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("gcc -Wall -I/usr/include a.c -o a", "run, mention a.c, write a; grant gcc :*"),
        ("gcc -wrapper sh a.c", "run, mention sh, mention a.c; hazard -wrapper; grant exact"),
        ("gcc -xc -", "run, run inline; grant never"),
        ("cmake --build build", "run, mention build; grant cmake --build :*"),
        ("cmake -E rm -rf src", "run, mention rm, mention src; hazard -E; grant exact"),
        (
            "cmake -B build -DCMAKE_C_COMPILER=./x",
            "run, mention build, mention ./x; hazard -DCMAKE_C_COMPILER=./x; grant exact",
        ),
        (
            "bazel test //a --run_under=sh",
            "unknown --run_under=sh, run, mention //a, mention sh; hazard --run_under=sh; grant exact",
        ),
        ("swift test --filter A", "run; grant swift test :*"),
        ("ninja -C build all", "run, mention all; in build; through -C build; grant ninja all :*"),
        (
            "cmake --build build -- SHELL=x",
            "run, mention build, mention SHELL=x, mention x; hazard SHELL=x; grant exact",
        ),
        ("bazel test //a --test_output=errors", "run; grant bazel test :*"),
        ("valgrind --leak-check=full ./a", "run, inner [./a]; grant valgrind --leak-check=full ./a :*"),
        ("xcrun simctl list devices", "run, mention list, mention devices; grant xcrun simctl list :*"),
        ("flutter pub add a", "run, network, mention a; hazard a; grant exact"),
    ]);
}
