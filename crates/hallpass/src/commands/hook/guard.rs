//! Agents let a call through when its hook fails. So the hook must print exactly one valid answer, even if it panics or
//! hangs.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{panic, process, thread};

use hosts::hook::Gate;
use signal_hook::consts::SIGABRT;
use signal_hook::flag::register_conditional_shutdown;

/// The gate that still waits for its answer.
static WAITING: Mutex<Option<Gate>> = Mutex::new(None);

/// After this call, a panic or the passing of `deadline` prints a failure for `gate` and ends the process.
pub(super) fn start(gate: Gate, deadline: Duration) {
    answer_at(gate);
    panic::set_hook(Box::new(|panic| fail(&format!("an internal error: {panic}"))));
    // When memory or stack runs out, Rust says so on standard error and aborts. Nothing can be printed then, but every
    // agent treats this exit status as a denial.
    if let Err(error) = register_conditional_shutdown(SIGABRT, crate::FAILURE.into(), Arc::new(true.into())) {
        fail(&format!("cannot prepare for a lack of memory: {error}"));
    }
    // Only another thread can answer while this one hangs on a pipe or a network folder.
    let watchdog = thread::Builder::new().stack_size(1 << 16).spawn(move || {
        thread::sleep(deadline);
        fail(&format!("no verdict within {deadline:?}"));
    });
    if let Err(error) = watchdog {
        fail(&format!("cannot keep to a deadline: {error}"));
    }
}

pub(super) fn answer_at(gate: Gate) {
    *waiting() = Some(gate);
}

/// Prints the answer, unless one was given. Returns the exit status.
pub(super) fn answer(text: &str) -> u8 {
    let mut waiting = waiting();
    waiting.take().map_or(0, |_| print(text))
}

/// Stops the call for `cause`, unless an answer was given, and ends the process.
pub(super) fn fail(cause: &str) -> ! {
    let mut waiting = waiting();
    process::exit(waiting.take().map_or(0, |gate| print(&gate.failure(cause))).into())
}

fn print(text: &str) -> u8 {
    let Err(error) = io::stdout().write_all(text.as_bytes()) else { return 0 };
    // Every agent treats this exit status, with a message, as a denial.
    _ = writeln!(io::stderr(), "Hallpass cannot write its answer: {error}");
    crate::FAILURE
}

fn waiting() -> MutexGuard<'static, Option<Gate>> {
    WAITING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The guard ends its process, so the test runs itself again as a child.
#[test]
fn a_panic_is_answered_with_a_denial() {
    const IS_CHILD: &str = "HALLPASS_TEST_PANIC";
    if std::env::var_os(IS_CHILD).is_some() {
        start(Gate::usual(hosts::Host::ALL[0]), Duration::MAX);
        panic!("on purpose");
    }
    let mut child = process::Command::new(std::env::current_exe().unwrap());
    let output = child.arg("a_panic_is_answered_with_a_denial").env(IS_CHILD, "").output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success());
    assert!(printed.contains(r#""permissionDecision":"deny""#) && printed.contains("on purpose"), "{printed}");
}
