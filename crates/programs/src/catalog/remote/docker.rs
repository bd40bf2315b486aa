//! `docker`, `podman` and their `compose`.

use super::{
    deleting, distrust_equals_signs, executing, group, privileged, publishing, query, reading, request, runs_elsewhere,
};
use crate::catalog::prelude::*;

const DAEMON: Options = values(Role::Mention, "-H --host, -c --context, --config").dangerous(Danger::Obscures);
/// Podman takes these after a subcommand too.
const RUNTIME: Options = values(Role::Mention, "--url, --connection, --runtime, --conmon, --hooks-dir")
    .dangerous(Danger::RunsAnything)
    .inherited();
const LISTING: &[Options] = &[
    switches("-a --all, -q --quiet, -s --size, --no-trunc, --no-stream, --digests, --services"),
    values(Role::Text, "--format, -f --filter, -n --last, --type, --status"),
];

pub(super) const PROGRAMS: &[Draft] = &[
    program("docker podman nerdctl", "Docker 28.2")
        .throughout(distrust_equals_signs)
        // Help asks the daemon for its version.
        .probes("--version -v")
        .options(&[DAEMON, RUNTIME, switches("-D --debug")])
        .subcommands(&[
            viewer("ps"),
            viewer("images"),
            viewer("info"),
            viewer("version"),
            viewer("stats"),
            viewer("top, port, diff"),
            // It shows the arguments of a build, which often hold tokens.
            viewer("history").does_more(),
            INSPECT,
            LOGS,
            RUN,
            EXEC,
            BUILD,
            PULL,
            START,
            STOP,
            RESTART,
            KILL,
            REMOVE,
            COPY,
            PUSH,
            query("tag"),
            deleting("rmi"),
            privileged("login, logout"),
            publishing("swarm, service, stack, node, config, trust"),
            privileged("secret"),
            group("manifest", &[INSPECT, PUSH, REMOVE]),
            executing("attach, debug, unshare, plugin, machine"),
            group("container", &[LIST, INSPECT, LOGS, RUN, EXEC, START, STOP, RESTART, KILL, REMOVE, COPY, PRUNE]),
            group("image", &[LIST, INSPECT, BUILD, PULL, PUSH, REMOVE, PRUNE]),
            group("volume", &[LIST, INSPECT, request("create").never_widened(), REMOVE, PRUNE]),
            group("network", &[LIST, INSPECT, query("create"), REMOVE, PRUNE]),
            group("system", &[viewer("df"), viewer("info"), PRUNE, deleting("reset")]),
            group("buildx builder", &[LIST, INSPECT, BUILD, REMOVE, PRUNE, publishing("bake, imagetools")]),
            group("context", &[LIST, INSPECT, request("use, create, update").dangerous(Danger::ChangesSystem), REMOVE]),
            group("compose", COMPOSE).options(COMPOSE_OPTIONS),
        ]),
    program("docker-compose podman-compose", "Docker Compose 5.5")
        .throughout(distrust_equals_signs)
        .probes("--version -v --help")
        .options(COMPOSE_OPTIONS)
        .subcommands(COMPOSE),
];

const LIST: Draft = viewer("ls list ps");
/// It prints the variables of a container or an image, which often hold passwords.
const INSPECT: Draft = viewer("inspect").does_more();
const LOGS: Draft = reading("logs").options(&[
    switches("-f --follow, -t --timestamps, --no-color, --no-log-prefix"),
    values(Role::Text, "-n --tail, --since, --until"),
]);
const PULL: Draft = query("pull").options(&[switches("-q --quiet"), values(Role::Text, "--platform")]);
const START: Draft = query("start");
const STOP: Draft = query("stop").options(&[values(Role::Text, "-t --timeout --time")]);
const RESTART: Draft = query("restart").options(&[values(Role::Text, "-t --timeout --time")]);
const KILL: Draft = query("kill").dangerous(Danger::ChangesSystem);
const REMOVE: Draft = deleting("rm remove").options(&[switches("-f --force, -v --volumes, -s --stop")]);
const PRUNE: Draft = deleting("prune").options(&[switches("-f --force, -a --all, --volumes")]);
const COPY: Draft = publishing("cp");
const PUSH: Draft = publishing("push");

const CONTAINER: &[Options] = &[
    switches(
        "--interactive -i, -t --tty, -T --no-TTY --no-tty, -d --detach, --rm, --init, --privileged, --no-deps, --build",
    ),
    values(
        Role::Text,
        "-e --env, -w --workdir, -u --user, -p --publish, --name, --network --net, --platform, --entrypoint, \
         -m --memory, --cpus, --add-host, -l --label, --pull, --restart, -v --volume, --mount",
    ),
    values(Role::Read, "--env-file"),
];
const RUN: Draft = executing("run, create").syntax(Syntax::Posix).options(CONTAINER).refine(run);
const EXEC: Draft = executing("exec").syntax(Syntax::Posix).options(CONTAINER).refine(run);

const BUILD: Draft = request("build")
    .runs(CodeSource::Files)
    .options(&[
        switches("-q --quiet, --no-cache, --pull, --load, --rm"),
        values(Role::Text, "-t --tag, --target, --platform, --progress, --build-arg, --label, --cache-from"),
        values(Role::Read, "-f --file"),
        values(Role::Write, "--iidfile, --metadata-file"),
        switches("--push").dangerous(Danger::Publishes),
        values(Role::Mention, "-o --output, --cache-to").dangerous(Danger::Publishes),
        values(
            Role::Mention,
            "--secret, --ssh, --allow, --network, --build-context, -v --volume, --security-opt, --builder",
        )
        .dangerous(Danger::Escalates),
    ])
    .refine(build);

const COMPOSE_OPTIONS: &[Options] = &[
    values(Role::Mention, "-f --file, --env-file, --project-directory"),
    values(Role::Text, "-p --project-name, --profile, --progress, --ansi").inherited(),
    values(Role::Mention, "-H --host, --context").dangerous(Danger::Obscures),
];
const COMPOSE: &[Draft] = &[
    query("up").runs(CodeSource::Files).options(&[
        switches(
            "-d --detach, --build, --no-build, --wait, --force-recreate, --no-deps, --remove-orphans, \
             --abort-on-container-exit",
        ),
        values(Role::Text, "--pull, --scale, --exit-code-from, --wait-timeout, -t --timeout"),
        switches("-V --renew-anon-volumes").dangerous(Danger::Deletes),
    ]),
    query("down").options(&[
        switches("--remove-orphans"),
        values(Role::Text, "-t --timeout"),
        switches("-v --volumes").dangerous(Danger::Deletes),
        values(Role::Text, "--rmi").dangerous(Danger::Deletes),
    ]),
    viewer("ps"),
    viewer("ls, images, top, port, version"),
    // It prints the settings with the values from `.env` filled in.
    query("config convert").dangerous(Danger::Escalates).options(&[values(Role::Write, "-o --output")]),
    LOGS,
    BUILD,
    PULL,
    START,
    STOP,
    RESTART,
    RUN,
    EXEC,
    KILL,
    REMOVE,
    COPY,
    publishing("push, publish"),
];

const fn viewer(names: &'static str) -> Draft {
    reading(names).options(LISTING)
}

fn build(call: &mut Call<'_>) {
    let is_foreign = |place: &ArgValue<'_>| place.text() == Some("-") || place.start().contains([':', '@']);
    for source in call.operands().into_iter().chain(call.values(&["-f"])).filter(is_foreign) {
        call.hazard(source.word, Danger::RunsAnything);
        if source.text() == Some("-") {
            call.run(CodeSource::Inline);
        }
    }
    // A name without a value takes that of the variable.
    for name in call.values(&["--build-arg"]).into_iter().filter(|argument| !argument.start().contains('=')) {
        call.add(ProgramEffect::Environment(Some(name)));
    }
}

/// For a test or build command in a container, suggests the grant that it would get outside one, with the container
/// named exactly.
fn pin_command(call: &mut Call<'_>, mut first: usize) {
    const MOST_RUNNERS: usize = 4;
    for _ in 0..MOST_RUNNERS {
        let words = &call.words[first..];
        let is_project_file = words[0].start().contains('/') && !words[0].start().starts_with('/');
        let meaning = if is_project_file { crate::describe_lookalike(words) } else { crate::describe(words) };
        meaning.form.hazards.iter().for_each(|hazard| call.hazard(first + hazard.word, hazard.danger));
        let mut is_work = meaning.effects.contains(&ProgramEffect::Run(CodeSource::Files)) && !meaning.may_hide_command;
        let mut inner = None;
        for effect in &meaning.effects {
            match *effect {
                ProgramEffect::Inner(ref command) if !command.words.is_empty() => {
                    inner = Some(first + command.words.start);
                }
                ProgramEffect::Script(..) | ProgramEffect::Path(Access::Delete, _) => is_work = false,
                // The project is usually mounted as the container's folder, with its secrets.
                ProgramEffect::Path(_, mut path) | ProgramEffect::Tracked(mut path)
                    if path.text().is_some_and(|text| !text.starts_with('/')) =>
                {
                    path.word += first;
                    call.touch(Access::Mention, path);
                }
                _ => {}
            }
        }
        if let Some(word) = inner {
            call.hazard(word, Danger::RunsAnything);
        }
        match (meaning.form.widening, inner) {
            (Widening::Prefix(_), Some(word)) if is_work => first = word,
            (Widening::Prefix(count), None) if is_work => return call.pin_through(first + count - 1),
            (Widening::Never, _) => return call.widen(Widening::Never),
            _ => return,
        }
    }
}

/// The container can do anything to the folders that are mounted in it.
fn run(call: &mut Call<'_>) {
    runs_elsewhere(call);
    for volume in call.values(&["-v"]) {
        call.touch(Access::Mention, volume.split_once(':').map_or(volume, |(source, _)| volume.piece(source)));
    }
    for mount in call.values(&["--mount"]) {
        let fields = mount.start().split(',').filter_map(|field| field.split_once('='));
        for (_, source) in fields.filter(|(key, _)| matches!(*key, "source" | "src")) {
            call.touch(Access::Mention, if mount.text().is_some() { mount.piece(source) } else { mount.obscured() });
        }
    }
    if let Some(command) = call.operands().get(1).filter(|_| !call.is_doubtful && !call.has(&["--entrypoint"])) {
        pin_command(call, command.word);
    }
    // A shell without a script reads one from standard input, which `compose` passes on unasked.
    if call.operands().last().is_some_and(|last| matches!(last.text(), Some("sh" | "bash"))) {
        call.widen(Widening::Never);
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("docker --version", "nothing"),
        ("docker ps --help", "unknown --help, network; grant docker ps :*"),
        ("docker ps -a --format {{.ID}}", "network; grant docker ps :*"),
        ("docker run --rm -v /a:/b img ls -l", "network, mention /a, mention .; hazard run; grant exact"),
        ("docker exec -i db psql", "network; hazard exec; grant never"),
        ("docker build -t a/b .", "run, network, mention .; grant docker build :*"),
        ("docker build --push .", "change, run, network, mention .; hazard --push; grant exact"),
        ("docker compose -f a.yml up -d", "mention a.yml, run, network; grant docker compose -f a.yml up :*"),
        ("docker compose down -v", "change, network; hazard -v; grant exact"),
        ("docker system prune -af", "network; hazard prune; grant exact"),
        (
            "docker compose exec -T web bundle exec rspec spec",
            "network, mention spec; hazard exec rspec; grant docker compose exec -T web bundle exec rspec :*",
        ),
        ("docker exec app pytest --basetemp=/", "network; hazard exec --basetemp=/; grant exact"),
        ("docker exec app rm -r x", "network; hazard exec -r; grant exact"),
        ("docker exec app python -c 1", "network; hazard exec 1; grant never"),
        (
            "docker build https://a.example/x.git",
            "run, network, mention https://a.example/x.git; hazard https://a.example/x.git; grant exact",
        ),
        ("docker build --build-arg TOKEN .", "run, network, mention ., environment TOKEN; grant docker build :*"),
        ("docker manifest push a", "network, mention a; hazard push; grant exact"),
        (
            "docker exec app bin/rails test a.rb",
            "network, mention test, mention a.rb, mention test, mention a.rb; hazard exec; grant docker exec app \
             bin/rails test :*",
        ),
    ]);
}
