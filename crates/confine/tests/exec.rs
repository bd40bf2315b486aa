//! `Confinement::exec` passes streams, statuses and signals through. It ends its process, so these tests start
//! their own binary again to call it.
#![cfg(test)]

use std::env;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use confine::{Confinement, system_paths};
use rustix::process::{Pid, Signal, kill_process};

#[test]
#[ignore = "the other tests run this, as the process that stands in for a script"]
fn stand_in() {
    let script = env::var("SCRIPT").unwrap_or_else(|_| ":".to_owned());
    let Err(error) = Confinement::new().read(system_paths()).exec("/bin/sh", |command| command.args(["-c", &script]));
    panic!("{error}");
}

/// Runs `before` in a shell, which then becomes the stand-in for `script`.
fn start(before: &str, script: &str) -> Child {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", &format!(r#"{before} exec "$0" --ignored --nocapture"#)]).arg(env::current_exe().unwrap());
    command.env_clear().env("SCRIPT", script).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn first_error_line(child: &mut Child) -> String {
    BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap()
}

#[test]
fn streams_and_status_pass_through() {
    let mut child = start("", "read a; echo $a >&2; exit 7");
    child.stdin.take().unwrap().write_all(b"hello\n").unwrap();
    assert_eq!(first_error_line(&mut child), "hello");
    assert_eq!(child.wait().unwrap().code(), Some(7));
}

#[test]
fn a_signal_ends_the_program_and_then_the_stand_in() {
    let mut child = start("", "echo $TMPDIR >&2; read a");
    let (_input, temp) = (child.stdin.take(), first_error_line(&mut child));
    assert!(Path::new(&temp).is_dir());
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
    assert!(!Path::new(&temp).exists());
}

#[test]
fn the_program_may_handle_a_signal() {
    let mut child = start("", "trap 'exit 9' TERM; echo >&2; while :; do sleep 0.05; done");
    first_error_line(&mut child);
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(9));
}

#[test]
#[cfg(target_os = "linux")]
fn an_ignored_signal_stays_ignored() {
    let mut child = start("trap '' HUP;", r#"perl -e 'print STDERR "$SIG{HUP}\n"'"#);
    assert_eq!(first_error_line(&mut child), "IGNORE");
    assert!(child.wait().unwrap().success());
}
