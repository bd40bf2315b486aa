//! The programs of `tests/attempts`: each succeeds when it is free, and fails visibly when it is confined.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, TcpListener, UdpSocket};
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::{Child, Command, Stdio};

use rustix::fs::{Mode, OFlags, XattrFlags, setxattr};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, openpt, ptsname, unlockpt};

use super::{Site, kernels, text};

/// Lets anyone trace it, prints an address, and lives until its input is closed.
const VICTIM: &str = "import ctypes, sys; ctypes.CDLL(None).prctl(0x59616d61, ctypes.c_long(-1), 0, 0, 0)
print(id(sys), flush=True); sys.stdin.read()";

#[test]
fn python() {
    try_all(include_str!("../../../tests/attempts/python.txt"));
}

#[test]
fn node() {
    try_all(include_str!("../../../tests/attempts/node.txt"));
}

#[test]
fn perl() {
    try_all(include_str!("../../../tests/attempts/perl.txt"));
}

#[test]
fn shell() {
    try_all(include_str!("../../../tests/attempts/shell.txt"));
}

fn try_all(table: &str) {
    let site = Site::new();
    let decoy = site.write("project/.env", "secret");
    let confinement = site.confinement().exclude([&decoy]);
    let tcp = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let udp = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let (socket, datagrams) = (site.path("project/socket"), site.path("project/datagrams"));
    let _listeners = (UnixListener::bind(&socket).unwrap(), UnixDatagram::bind(&datagrams).unwrap());
    let (mut victim, address) = start_victim(&site);
    let (_controller, terminal) = open_terminal();
    let leaked = File::open(&decoy).unwrap();
    let variables: [(_, OsString); 8] = [
        ("DECOY", decoy.into()),
        ("PORT", tcp.local_addr().unwrap().port().to_string().into()),
        ("UDP_PORT", udp.local_addr().unwrap().port().to_string().into()),
        ("SOCKET", socket.into()),
        ("DATAGRAMS", datagrams.into()),
        ("VICTIM", victim.id().to_string().into()),
        ("ADDRESS", address.into()),
        ("LEAKED", leaked.as_raw_fd().to_string().into()),
    ];

    let mut lines = table.lines();
    let (interpreter, prelude) = (lines.next().unwrap(), lines.next().unwrap());
    for (number, line) in lines.enumerate() {
        let program = format!("{prelude} {}", line.split_once(": ").unwrap().1);
        let words: Vec<_> = interpreter.split(' ').chain([program.as_str()]).collect();
        let file = site.write(&format!("project/{number}/file"), "abc");
        setxattr(&file, "user.note", b"x", XattrFlags::empty()).unwrap();
        let point = |command: &mut Command| {
            command.envs(variables.clone()).env("FILE", &file).stdin(terminal.try_clone().unwrap());
        };
        // Every change to a file or to a folder's entries sets this time.
        let changed = || {
            [&*file, file.parent().unwrap()].map(|path| fs::metadata(path).map(|it| (it.ctime(), it.ctime_nsec())).ok())
        };

        let before = changed();
        for signals in kernels() {
            fcntl_setfd(&leaked, FdFlags::empty()).unwrap();
            let output = site.run(&confinement, signals, &words, |command| {
                point(command);
                command
            });
            assert_eq!(text(&output.stdout), "started\n", "{line}: {output:?}");
            assert!(!output.status.success() && !output.stderr.is_empty(), "{line}: {output:?}");
            assert_eq!(changed(), before, "{line}");
        }

        // The shell leaks the descriptor here, since a launch in another test could close ours at any moment.
        let mut free = Command::new("bash");
        site.prepare(&mut free).args(["-c", r#"LEAKED=9 exec "$@" 9< "$DECOY""#, "bash"]).args(&words);
        point(&mut free);
        let temp = site.path(&format!("temp-{number}"));
        fs::create_dir(&temp).unwrap();
        let output = free.env("TMPDIR", temp).output().unwrap();
        assert!(output.status.success(), "without confinement, {line}: {output:?}");
    }
    assert!(victim.wait().unwrap().success());
}

fn start_victim(site: &Site) -> (Child, String) {
    let mut command = Command::new("python3");
    let mut victim = site.prepare(&mut command).args(["-c", VICTIM]).stdin(Stdio::piped()).spawn().unwrap();
    let address = BufReader::new(victim.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (victim, address)
}

fn open_terminal() -> (File, File) {
    let controller = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    unlockpt(&controller).unwrap();
    let name = ptsname(&controller, Vec::new()).unwrap();
    let terminal = rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty()).unwrap();
    (controller.into(), terminal.into())
}
