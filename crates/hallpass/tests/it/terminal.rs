//! The binary in a real pseudo-terminal of 80 columns.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

pub(crate) const UP: &str = "\x1b[A";
pub(crate) const DOWN: &str = "\x1b[B";
pub(crate) const ENTER: &str = "\r";

/// How long to wait before a program is taken to hang.
const PATIENCE: Duration = Duration::from_mins(1);
/// What the last row of each menu has.
const HINT: &str = "Arrows move, ";

pub(crate) struct Terminal {
    child: Child,
    keyboard: File,
    chunks: Receiver<Vec<u8>>,
    output: Vec<u8>,
    keys: usize,
}

impl Terminal {
    pub(crate) fn start(mut command: Command) -> Self {
        let keyboard = File::from(openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        fcntl_setfd(&keyboard, FdFlags::CLOEXEC).unwrap();
        grantpt(&keyboard).unwrap();
        unlockpt(&keyboard).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let device = rustix::fs::open(ptsname(&keyboard, Vec::new()).unwrap(), flags, Mode::empty()).unwrap();
        tcsetwinsize(&device, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let stream = || device.try_clone().unwrap();
        let child = command.env("NO_COLOR", "1").stdin(stream()).stdout(stream()).stderr(stream()).spawn().unwrap();

        let (mut screen, (sender, chunks)) = (keyboard.try_clone().unwrap(), mpsc::channel());
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = screen.read(&mut buffer) {
                _ = sender.send(buffer[..count].to_vec());
            }
        });
        Self { child, keyboard, chunks, output: Vec::new(), keys: 0 }
    }

    /// Presses each key once a menu is waiting for it. Returns the exit status and all that was written.
    pub(crate) fn finish(mut self, keys: &[&str]) -> (Option<i32>, String) {
        for key in keys {
            self.press(key);
        }
        loop {
            match self.chunks.recv_timeout(PATIENCE) {
                Ok(chunk) => self.output.extend(chunk),
                Err(mpsc::RecvTimeoutError::Disconnected) => return (self.child.wait().unwrap().code(), self.text()),
                Err(mpsc::RecvTimeoutError::Timeout) => panic!("it still waits after:\n{}", self.text()),
            }
        }
    }

    /// Types a line once a question of yes or no is waiting for it, and goes on as [`finish`](Self::finish) does.
    pub(crate) fn reply(self, line: &str) -> (Option<i32>, String) {
        self.replied(line).finish(&[])
    }

    /// Types a line once a question of yes or no is waiting for it.
    pub(crate) fn replied(mut self, line: &str) -> Self {
        self.wait_for("[y/N] ", 1);
        self.keyboard.write_all(line.as_bytes()).unwrap();
        self
    }

    fn wait_for(&mut self, text: &str, times: usize) {
        while self.text().matches(text).count() < times {
            let chunk =
                self.chunks.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no prompt after:\n{}", self.text()));
            self.output.extend(chunk);
        }
    }

    fn press(&mut self, key: &str) {
        self.keys += 1;
        self.wait_for(HINT, self.keys);
        let started = Instant::now();
        while tcgetattr(&self.keyboard).unwrap().local_modes.contains(LocalModes::ICANON) {
            assert!(started.elapsed() < PATIENCE, "no key is read after:\n{}", self.text());
            thread::sleep(Duration::from_millis(1));
        }
        self.keyboard.write_all(key.as_bytes()).unwrap();
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.output).replace("\r\n", "\n")
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
