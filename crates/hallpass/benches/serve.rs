//! A round trip through `hallpass serve`, beside the same call in process. Both read settings from disk and keep a log.

#![expect(clippy::unwrap_used, reason = "a benchmark")]

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use authorize::{Engine, Inherited, Locations, Project, Request, ResolvedPath, Run, Settings};
use criterion::{Criterion, criterion_group, criterion_main};
use serde_json::json;

fn round_trips(criterion: &mut Criterion) {
    let scratch = tempfile::tempdir().unwrap();
    let locations = Locations::new(ResolvedPath::folder(&scratch).unwrap());
    let folder = scratch.path().join("project");
    fs::create_dir_all(folder.join(".git")).unwrap();
    fs::create_dir_all(locations.config_folder()).unwrap();
    fs::write(locations.global_settings(), "allow: ['cargo test :*']\ndeny: ['npm :*']").unwrap();

    let project = Project::discover(&ResolvedPath::folder(&folder).unwrap(), locations.home());
    let settings = Settings::load(&locations, project.as_ref());
    let (mut engine, run) = (Engine::new(settings, project, &folder, Inherited::from_process()), Run::default());

    let mut command = Command::new(env!("CARGO_BIN_EXE_hallpass"));
    command.env("HOME", scratch.path()).env_remove("XDG_CONFIG_HOME").env_remove("XDG_DATA_HOME");
    let mut server =
        command.arg("serve").current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());

    for (decision, command) in [("allow", "cargo test 2>&1 | tail"), ("deny", "npm install"), ("ask", "make test")] {
        let request = Request::shell(command);
        let line =
            format!("{}\n", json!({"jsonrpc": "2.0", "id": 1, "method": "decide", "params": {"command": command}}));
        let mut round_trip = || {
            input.write_all(line.as_bytes()).unwrap();
            output.next().unwrap().unwrap()
        };
        assert!(round_trip().contains(&format!(r#""decision":"{decision}""#)));
        let mut group = criterion.benchmark_group(decision);
        group.bench_function("in process", |bencher| bencher.iter(|| engine.decide(&request, &run)));
        group.bench_function("through serve", |bencher| bencher.iter(&mut round_trip));
    }
    drop(input);
    assert!(server.wait().unwrap().success());
}

criterion_group!(benches, round_trips);
criterion_main!(benches);
