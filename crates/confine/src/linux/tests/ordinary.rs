//! Programs that only look work as they do without confinement.

use std::process::Command;

use super::{Signals, Site, kernels, text};

const SNIPPETS: &[[&str; 3]] = &[
    [
        "python3",
        "-c",
        "import json, glob; print(json.load(open('data.json')), sorted(glob.glob('**', recursive=True)))",
    ],
    ["python3", "-c", "import asyncio; print(asyncio.run(asyncio.to_thread(sum, [1, 2])))"],
    ["python3", "-c", "import subprocess; print(subprocess.check_output('ls | wc -l', shell=True))"],
    ["python3", "-c", "import tempfile; f = tempfile.NamedTemporaryFile(); print(f.write(b'x'))"],
    ["python3", "-c", "import getpass, mimetypes, ssl, uuid; print(getpass.getuser(), mimetypes.guess_type('a.png'))"],
    ["python3", "-c", "import sqlite3; print(sqlite3.connect('plain.db').execute('select * from t').fetchall())"],
    ["node", "-e", "console.log(require('./data.json'), crypto.randomUUID().length, new Date(0).toString())"],
    ["node", "-e", "fs.promises.readFile('data.json', 'utf8').then(console.log)"],
    ["node", "-e", "console.log(child_process.execSync('ls').toString())"],
    ["node", "-e", "new worker_threads.Worker('console.log(1)', {eval: true})"],
    ["perl", "-e", "use JSON::PP; use POSIX; print decode_json(`cat data.json`)->{a}, floor(1.5)"],
    ["sqlite3", "plain.db", "create temp table u as select * from t; select * from u order by 1"],
    ["sh", "-c", "ls -l data.json; find . -name '*.json' | sort | xargs grep -c a; awk 1 data.json 2> /dev/null"],
    ["sh", "-c", "f=$(mktemp) && cat data.json > $f && cp $f $f.2 && mv $f.2 $f && cat $f && rm $f"],
    ["bash", "-c", "cat <(echo a) <<< b; echo c | cat /dev/stdin; head -c 4 /dev/urandom | wc -c"],
];

#[test]
fn snippets_give_the_same_output() {
    let site = Site::new();
    site.write("project/data.json", r#"{"a": 1}"#);
    free(&site, &["sqlite3", "plain.db", "create table t(a); insert into t values (2), (1)"]);
    let confinement = site.confinement().exclude([site.write("project/.env", "")]);
    for words in SNIPPETS {
        let expected = free(&site, words);
        for signals in kernels() {
            let output = site.run(&confinement, signals, words, |command| command);
            assert_eq!((text(&output.stdout), text(&output.stderr)), (expected.as_str(), ""), "{words:?}");
            assert!(output.status.success(), "{words:?}");
        }
    }
}

#[test]
fn its_own_processes_can_be_signalled_where_landlock_tells_them_apart() {
    let site = Site::new();
    for signals in kernels() {
        let words = ["sh", "-c", "sleep 1 & kill $!"];
        let output = site.run(&site.confinement(), signals, &words, |command| command);
        assert_eq!(output.status.success(), signals == Signals::OwnProcesses, "{output:?}");
    }
}

#[test]
fn a_database_in_wal_mode_needs_both_of_its_side_files_or_neither() {
    let site = Site::new();
    let query = |name: &str| {
        let output = site.shell(&site.confinement(), &format!("sqlite3 '{name}' 'select count(*) from t'"));
        output.status.success().then(|| text(&output.stdout).trim().to_owned())
    };
    free(&site, &["sqlite3", "a.db", "pragma journal_mode = wal; create table t(a); insert into t values (1)"]);
    assert_eq!(query("a.db"), None);
    assert_eq!(query("file:a.db?immutable=1").as_deref(), Some("1"));

    // A writer that dies leaves its second row in the log.
    let writer = "import os, sqlite3; c = sqlite3.connect('a.db'); c.execute('insert into t values (2)'); c.commit(); os._exit(0)";
    free(&site, &["python3", "-c", writer]);
    assert_eq!(query("a.db").as_deref(), Some("2"));
    assert_eq!(query("file:a.db?immutable=1").as_deref(), Some("1"));

    std::fs::remove_file(site.path("project/a.db-shm")).unwrap();
    assert_eq!(query("a.db"), None);
}

fn free(site: &Site, words: &[&str]) -> String {
    let output = site.prepare(&mut Command::new(words[0])).args(&words[1..]).output().unwrap();
    assert!(output.status.success(), "{words:?}: {output:?}");
    text(&output.stdout).to_owned()
}
