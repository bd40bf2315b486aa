//! The tools of Java and .NET.

use super::common::{
    drastic, flag_values, flag_words, interpreter, is_plain, lifecycle_targets, obeying, sounds_drastic, suite,
    targets, task, tool, work,
};
use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[
    interpreter("java", UNCOMPARED)
        .syntax(Syntax::WordsFirst)
        .probes("--version -version --help -help")
        .options(&[switches("-jar, -ea"), values(Role::Mention, "-cp -classpath --class-path")])
        .refine(|call| {
            task(call);
            flag_words(call, "@ -javaagent -agentlib -agentpath -XX:On", Danger::RunsAnything);
        }),
    tool("javac", UNCOMPARED)
        .syntax(Syntax::Words)
        .probes("--version -version --help -help")
        .refine(|call| flag_words(call, "@ -J -processor --processor -Xplugin", Danger::RunsAnything)),
    suite("mvn mvnw", "Maven 3")
        .syntax(Syntax::Words)
        .probes("--version -v --help -h")
        .configured_by(&obeying(&[".mvn"]))
        .options(&[
            switches("-q --quiet, -B --batch-mode, -o --offline, -am --also-make, -ntp --no-transfer-progress")
                .seen_through(),
            switches("-U, -e, -X, -DskipTests"),
            values(Role::Selector, "-pl --projects, -T --threads"),
            attached(Role::Selector, "-Dtest, -Dit.test"),
            values(Role::Mention, "-f --file"),
            values(Role::Text, "-P --activate-profiles, -rf --resume-from"),
            values(Role::Write, "-l --log-file"),
            values(Role::Mention, "-s --settings, -gs --global-settings, -t --toolchains, -gt --global-toolchains")
                .dangerous(Danger::RunsAnything),
        ])
        .refine(maven),
    suite("gradle gradlew", "Gradle 9.3")
        .probes("--version -v")
        .configured_by(&obeying(&["gradle.properties", "gradle"]))
        .options(&[
            switches("-q --quiet, -i --info, -s --stacktrace, --no-daemon, --offline, --continue").seen_through(),
            switches("--rerun-tasks, --rerun, --parallel, --no-build-cache, --refresh-dependencies"),
            values(Role::Selector, "--console, --warning-mode"),
            values(Role::Text, "--tests, -x --exclude-task, --configuration"),
            values(Role::Mention, "-P --project-prop, -D --system-prop, --args"),
            values(Role::Folder, "-p --project-dir"),
            values(
                Role::Mention,
                "-I --init-script, --include-build, -b --build-file, -c --settings-file, -g --gradle-user-home",
            )
            .dangerous(Danger::RunsAnything),
            switches("--scan").dangerous(Danger::Publishes),
        ])
        .refine(|call| {
            lifecycle_targets(call);
            flag_values(call, &["-D", "-P"], |property| property.starts_with("org.gradle.j"));
        }),
    suite("sbt", UNCOMPARED).probes("").refine(|call| {
        targets(call);
        // One word can hold several commands, `eval` and `set` among them.
        for command in call.operands().into_iter().filter(|&word| !is_plain(word)) {
            call.hazard(command.word, Danger::RunsAnything);
        }
        flag_words(call, "-D -J -java-home --java-home -sbt- --sbt- --addPlugin", Danger::RunsAnything);
    }),
    interpreter("dotnet", UNCOMPARED)
        .syntax(Syntax::WordsFirst)
        .probes("--version --info --list-sdks --list-runtimes --help -h")
        .configured_by(&obeying(&["global.json"]))
        .subcommands(&[
            dotnet("build, test, run, restore, format, clean, pack, list, sln"),
            dotnet("new").never_widened(),
            dotnet("ef").never_widened(),
            drastic("add, package, exec, fsi, msbuild, watch, dnx", Danger::RunsAnything),
            drastic("publish, nuget", Danger::Publishes),
            drastic("tool, workload, dev-certs", Danger::ChangesSystem),
            drastic("user-secrets", Danger::Escalates),
        ]),
];

fn maven(call: &mut Call<'_>) {
    const RUNNING: &str = "-Dexec. -DargLine -Djvm -Dmaven.ext -Dmaven.compiler.exe -Dmaven.surefire.debug \
                           -Dmaven.failsafe.debug -Dmaven.repo --define";
    // A plug-in's goal may do anything, so only these count as building, beside the phases.
    const BUILDING_GOALS: &str = "checkstyle:check compiler:compile dependency:analyze dependency:resolve \
        dependency:tree jacoco:report javadoc:javadoc pmd:check quarkus:dev spotbugs:check spotless:apply spotless:check \
        spring-boot:run surefire:test";
    lifecycle_targets(call);
    flag_words(call, RUNNING, Danger::RunsAnything);
    let profiles = call.given(&["-P"]).filter_map(|given| given.value);
    let profiles: Vec<_> = profiles.chain(call.words_from(1).filter(|word| word.start().starts_with("-P"))).collect();
    for profile in profiles.iter().filter(|profile| sounds_drastic(profile.start())) {
        call.hazard(profile.word, Danger::Publishes);
    }
    if call.operands().iter().any(|goal| goal.start().contains(':') && !goal.is_one_of(BUILDING_GOALS)) {
        call.does_more();
    }
    // A goal such as `group:plugin:test` fetches that plug-in, however routine it sounds.
    for goal in call.operands().iter().skip(1).filter(|goal| goal.start().matches(':').count() > 1) {
        call.hazard(goal.word, Danger::RunsAnything);
    }
}

/// A build property can be a command to run, as `PreBuildEvent` is.
const fn dotnet(names: &'static str) -> Draft {
    const OPTIONS: &[Options] = &[
        switches("--no-build, --no-restore, --nologo"),
        values(Role::Text, "--filter, -c --configuration, -f --framework, -v --verbosity"),
        values(Role::Mention, "-s --source, --configfile").dangerous(Danger::RunsAnything),
    ];
    work(names).syntax(Syntax::Words).options(OPTIONS).refine(|call| {
        flag_words(call, "@ -p: /p: -property --property /property -t: /t: -target", Danger::RunsAnything);
    })
}

#[test]
fn examples() {
    crate::examples::check(&[
        (
            "mvn -q clean test -Dtest=A",
            "run, mention clean, mention test, configured; through -q -Dtest=A; grant mvn clean test :*",
        ),
        ("mvn test deploy", "run, mention test, mention deploy, configured; hazard deploy; grant exact"),
        ("gradle :app:test --tests A", "run, mention :app:test, configured; grant gradle :app:test :*"),
        (
            "gradle test -I x.gradle",
            "mention x.gradle, change, run, mention test, configured; hazard x.gradle; grant exact",
        ),
        ("java -jar a.jar", "run, mention a.jar; grant java -jar a.jar :*"),
        ("dotnet test --filter A", "run, configured; grant dotnet test :*"),
        (
            "dotnet build -p:PreBuildEvent=x",
            "unknown -p:PreBuildEvent=x, run, mention x, configured; hazard -p:PreBuildEvent=x; grant exact",
        ),
        (
            "mvn test org.a:b:test",
            "run, mention test, mention org.a:b:test, configured; hazard org.a:b:test; grant exact",
        ),
        ("sbt 'test; publish'", "run, mention test; publish; hazard test; publish; grant exact"),
        ("mvn verify -Prelease", "unknown -Prelease, run, mention verify, configured; hazard -Prelease; grant exact"),
    ]);
}
