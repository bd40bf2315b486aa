//! Runs real programs, on this kernel and as on one whose Landlock knows nothing of signals.

mod attempts;
mod ordinary;
mod paths;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use rustix::process::{Gid, Uid, geteuid};
use rustix::thread::{set_thread_groups, set_thread_res_gid, set_thread_res_uid};
use tempfile::TempDir;

use super::{Signals, confined, ensure_confined, listen, spawn_with};
use crate::paths::Readable;
use crate::scratch::Scratch;
use crate::{Confinement, Error, system_paths};

const NOBODY: u32 = 65534;

/// A scratch folder with a project in it. Making one turns a test's thread from root into `nobody`.
struct Site {
    folder: TempDir,
}

impl Site {
    fn new() -> Self {
        if geteuid().is_root() {
            let (user, group) = (Uid::from_raw(NOBODY), Gid::from_raw(NOBODY));
            set_thread_groups(&[]).unwrap();
            set_thread_res_gid(group, group, group).unwrap();
            set_thread_res_uid(user, user, user).unwrap();
        }
        let site = Self { folder: TempDir::new().unwrap() };
        fs::create_dir(site.path("project")).unwrap();
        site
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    fn confinement(&self) -> Confinement {
        Confinement::new().read(system_paths()).read([self.path("project")])
    }

    fn prepare<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        command.env_clear().env("PATH", "/usr/local/bin:/usr/bin:/bin").env("HOME", self.path("home"));
        command.current_dir(self.path("project")).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped())
    }

    fn run(
        &self,
        confinement: &Confinement,
        signals: Signals,
        words: &[&str],
        configure: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Output {
        let confined = confinement.spawn_with(
            |readable, scratch, command| spawn_with(signals, readable, scratch, command),
            words[0].as_ref(),
            |command| configure(self.prepare(command).args(&words[1..])),
        );
        confined.unwrap().wait_with_output().unwrap()
    }

    fn shell(&self, confinement: &Confinement, script: &str) -> Output {
        self.run(confinement, Signals::supported(), &["sh", "-c", script], |command| command)
    }
}

fn kernels() -> [Signals; 2] {
    [Signals::supported(), Signals::Nobody]
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[test]
fn the_launch_test_passes_only_under_confinement() {
    crate::launch_test().unwrap();
    let (_listener, address) = listen().unwrap();
    let error = ensure_confined(&Scratch::new().unwrap(), &address).unwrap_err();
    assert!(matches!(error, Error::Unavailable(_)), "{error}");
}

#[test]
fn the_caller_stays_free() {
    let site = Site::new();
    assert!(site.shell(&site.confinement(), ":").status.success());
    site.write("project/after", "");
    listen().unwrap();
}

#[test]
fn the_thread_that_starts_the_program_cannot_be_signalled() {
    let site = Site::new();
    let signal_this_thread = || {
        let script = format!("kill -CONT {}", rustix::thread::gettid().as_raw_nonzero());
        Ok(site.prepare(&mut Command::new("/bin/sh")).args(["-c", &script]).output().unwrap())
    };
    assert!(signal_this_thread().unwrap().status.success());
    let readable = Readable::resolve(&system_paths(), [].into_iter()).unwrap();
    let output = confined(Signals::supported(), &readable, &Scratch::new().unwrap(), signal_this_thread).unwrap();
    assert!(text(&output.stderr).contains("not permitted"), "{output:?}");
}

#[test]
fn the_program_has_no_capabilities_even_under_root() {
    // Only a capability, or the owner's right, opens a file. This one gives its owner none.
    let script = r#"import os; p = os.environ["TMPDIR"] + "/f"; os.open(p, os.O_CREAT, 0); open(p)"#;
    let confined = Confinement::new()
        .read(system_paths())
        .spawn("/usr/bin/python3", |command| command.args(["-I", "-c", script]).stderr(Stdio::piped()));
    assert!(text(&confined.unwrap().wait_with_output().unwrap().stderr).contains("PermissionError"));
}

#[test]
fn the_temporary_folder_is_removed_whatever_was_put_there() {
    let site = Site::new();
    let script = r#"cd "$TMPDIR" && mkdir a && echo x > a/b && pwd
        perl -e 'mkdir "c", 0300; open F, ">c/d"; umask 0400; mkdir "e"; open F, ">e/f"'"#;
    let output = site.shell(&site.confinement(), script);
    let temp = Path::new(text(&output.stdout).trim());
    assert!(temp.is_absolute() && !temp.parent().unwrap().exists(), "{output:?}");
}

#[test]
fn a_program_outside_the_list_is_not_started() {
    let error = Confinement::new().spawn("/bin/true", |command| command).unwrap_err();
    assert!(matches!(error, Error::Start { .. }), "{error}");
}

#[test]
fn it_works_inside_a_sandbox_that_refuses_sockets() {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    let inside = std::thread::spawn(|| {
        let (calls, refuse) =
            ([(libc::SYS_socket, Vec::new())].into(), SeccompAction::Errno(libc::EPERM.cast_unsigned()));
        let filter =
            SeccompFilter::new(calls, SeccompAction::Allow, refuse, std::env::consts::ARCH.try_into().unwrap());
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        assert!(listen().unwrap().0.is_none());
        crate::launch_test()
    });
    inside.join().unwrap().unwrap();
}
