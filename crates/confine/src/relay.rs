//! Standing in for a child: signals go to it, and its end becomes ours.

use std::ffi::c_int;
use std::os::unix::process::ExitStatusExt;
use std::process::{self, Child, ExitStatus};
use std::{fs, io};

use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;
use signal_hook::low_level::emulate_default_handler;

const PASSED_ON: [c_int; 7] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM];

/// How Linux marks a signal that no process sent.
const SI_KERNEL: c_int = 0x80;

/// Catches signals from before the child starts, so that none is lost.
pub(crate) struct Relay(SignalsInfo<WithRawSiginfo>);

impl Relay {
    pub(crate) fn new() -> io::Result<Self> {
        // A signal that is ignored, as under `nohup`, stays ignored in the child only if it is not caught here.
        let ignored = ignored_signals().unwrap_or(0);
        let caught = PASSED_ON.into_iter().filter(|signal| ignored & (1 << (signal - 1)) == 0);
        SignalsInfo::new(caught.chain([SIGCHLD])).map(Self)
    }

    pub(crate) fn wait(mut self, child: &mut Child) -> io::Result<ExitStatus> {
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            for info in self.0.wait() {
                // The terminal sends these to the whole process group, so the child has them already.
                let was_typed = matches!(info.si_signo, SIGINT | SIGQUIT) && info.si_code == SI_KERNEL;
                if let Some(signal) = Signal::from_named_raw(info.si_signo)
                    && signal != Signal::CHILD
                    && !was_typed
                {
                    // This fails only if the child has just ended, which the next round sees.
                    _ = kill_process(Pid::from_child(child), signal);
                }
            }
        }
    }
}

/// Ends this process as a child ended.
pub(crate) fn exit_with(status: ExitStatus) -> ! {
    if let Some(signal) = status.signal() {
        // A signal that cannot be raised again is reported as a shell would.
        _ = emulate_default_handler(signal);
        process::exit(128 + signal);
    }
    process::exit(status.code().unwrap_or(1))
}

/// One bit for each ignored signal, where the system tells.
fn ignored_signals() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u64::from_str_radix(mask.trim(), 16).ok()
}
