//! What a shape costs the binary. Processor time is measured, since a busy machine hardly changes that.

use std::fmt;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use wait4::Wait4;

use crate::{ALLOW, DENY, FULL_SIZE, Shape, Site};

const MAX_TIME: Duration = Duration::from_secs(10);
const MAX_MEMORY_KIB: u64 = 1 << 20;
/// Ten times the input may cost this many times as much. Caches explain some excess; a square would make it 100.
const MAX_GROWTH: u32 = 25;
/// Below this, a time is mostly noise.
const LEAST_TIME: Duration = Duration::from_millis(4);
/// How the reason ends when a request holds too many commands.
const TOO_MANY: &str = "limit of 50000 commands";
/// A shape of this size holds too many commands only if its loops repeat them.
const LEAST_SIZE: usize = FULL_SIZE / 16;
const ATTEMPTS: usize = 3;
/// Room for the decision and the reason, which come before the steps.
const HEAD_LEN: u64 = 4096;

/// What a shape costs, at a tenth of the full size and at the full size.
#[derive(Debug)]
pub struct Cost {
    small: Duration,
    large: Duration,
    peak_bytes: u64,
}

/// A shape, laid out at a tenth of the full size and at the full size.
#[derive(Debug)]
pub struct Trial<'s> {
    shape: &'s Shape,
    size: usize,
    small: Site,
    large: Site,
}

impl<'s> Trial<'s> {
    /// Lays out `shape`.
    ///
    /// # Errors
    /// If the scratch files cannot be written.
    pub fn new(shape: &'s Shape) -> Result<Self> {
        Self::of_size(shape, FULL_SIZE)
    }

    fn of_size(shape: &'s Shape, size: usize) -> Result<Self> {
        Ok(Self { shape, size, small: Site::new(&shape.input, size / 10)?, large: Site::new(&shape.input, size)? })
    }

    /// Measures it with `hallpass check --batch`, and checks the cost and the answer. If it holds too many commands, its
    /// refusal must keep to the caps, and its growth and answer are checked at a smaller size.
    ///
    /// # Errors
    /// If the binary fails or passes a cap, if its time grows too fast, or if its answer is not the expected one.
    pub fn check(&self, binary: &Path, has_rules: bool) -> Result<Cost> {
        let Self { shape: shape @ Shape { outcome, .. }, size, small, large } = self;
        let mut cost = Cost { small: Duration::MAX, large: Duration::MAX, peak_bytes: 0 };
        for _ in 0..ATTEMPTS {
            cost.small = cost.small.min(Reply::to(binary, small, has_rules).context("at a tenth of the size")?.time);
            let reply = Reply::to(binary, large, has_rules).with_context(|| format!("after {:.0?}", cost.small))?;
            if reply.reason.contains(TOO_MANY) && *size > LEAST_SIZE {
                return Self::of_size(shape, size / 4)?.check(binary, has_rules);
            }
            (cost.large, cost.peak_bytes) = (cost.large.min(reply.time), reply.peak_bytes);
            let is_expected = has_rules || outcome.admits(reply.decision == "allow", &reply.reason);
            ensure!(is_expected, "expected {outcome:?}, got {}: {}", reply.decision, reply.reason);
            if cost.large <= cost.small.max(LEAST_TIME) * MAX_GROWTH {
                return Ok(cost);
            }
        }
        anyhow::bail!("{cost}: the time grows faster than the input")
    }
}

struct Reply {
    decision: String,
    reason: String,
    time: Duration,
    peak_bytes: u64,
}

impl Reply {
    fn to(binary: &Path, site: &Site, has_rules: bool) -> Result<Self> {
        let (allow, deny) = if has_rules { (ALLOW, DENY) } else { Default::default() };
        let request = site.home().join("request.json");
        fs::write(&request, format!("{}\n", json!({"command": site.command, "allow": allow, "deny": deny})))?;
        let mut child = capped(binary, site).stdin(File::open(request)?).stdout(Stdio::piped()).spawn()?;
        let mut output = child.stdout.take().context("the output is not piped")?;
        let mut head = Vec::new();
        output.by_ref().take(HEAD_LEN).read_to_end(&mut head)?;
        std::io::copy(&mut output, &mut std::io::sink())?;
        let used = child.wait4()?;
        let (time, peak_bytes) = (used.rusage.utime + used.rusage.stime, used.rusage.maxrss);
        ensure!(used.status.success(), "it ended with {} after {time:.1?} and {} MiB", used.status, peak_bytes >> 20);
        ensure!(time <= MAX_TIME, "it took {time:.1?}");
        ensure!(peak_bytes >> 10 <= MAX_MEMORY_KIB, "it took {} MiB", peak_bytes >> 20);
        let head = String::from_utf8_lossy(&head);
        Ok(Self { decision: member(&head, "decision")?, reason: member(&head, "reason")?, time, peak_bytes })
    }
}

/// The call of the binary, which the kernel ends at the caps. macOS has none on memory.
fn capped(binary: &Path, site: &Site) -> Command {
    let memory = if cfg!(target_os = "linux") { format!("ulimit -v {MAX_MEMORY_KIB};") } else { String::new() };
    // The kernel counts more coarsely than the report does.
    let seconds = 2 * MAX_TIME.as_secs();
    let mut command = Command::new("/bin/sh");
    command.arg("-ec").arg(format!("ulimit -c 0; ulimit -t {seconds}; {memory} exec \"$0\" check --batch"));
    command.arg(binary).current_dir(site.project()).env_clear().env("HOME", site.home()).env("PATH", "/usr/bin:/bin");
    command
}

/// The first string under `key` in the start of a JSON text.
fn member(head: &str, key: &str) -> Result<String> {
    let (_, rest) = head.split_once(&format!("\"{key}\":")).with_context(|| format!("no {key} in {head:.200}"))?;
    serde::Deserialize::deserialize(&mut serde_json::Deserializer::from_str(rest))
        .with_context(|| format!("the {key} is not a short string: {rest:.200}"))
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (small, large) = (self.small.as_secs_f64() * 1e3, self.large.as_secs_f64() * 1e3);
        write!(f, "{small:6.1} ms {large:7.1} ms {:5.1}× {:4} MiB", large / small, self.peak_bytes >> 20)
    }
}
