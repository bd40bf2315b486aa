//! The seccomp filters, for all that Landlock does not cover.
//!
//! Only known calls get through, so `io_uring`, IPC, keyrings, mounts and whatever a later kernel adds need no mention.

use std::collections::BTreeMap;

#[allow(clippy::wildcard_imports, reason = "this file is a table of libc's constants")]
use libc::*;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::Signals;

/// For each call, the cases in which it matches. A call with no cases always matches.
type Calls = BTreeMap<c_long, Vec<SeccompRule>>;

/// Holds the calling thread to the known calls. Where several filters fail a call, the last one chooses the error.
pub(super) fn restrict(signals: Signals) -> Result<(), seccompiler::Error> {
    let fail = |errno: c_int| SeccompAction::Errno(errno.cast_unsigned());
    seccompiler::apply_filter(&only([KNOWN, KNOWN_OLD].concat(), &fail(ENOSYS)))?;
    install(always(&[UNSUPPORTED]), fail(EOPNOTSUPP))?;
    install(refusals(signals)?, fail(EPERM))
}

/// A filter that lets only `calls` through. The other filters check the processor mode.
///
/// The kernel tries each call number on a filter when it loads it. That takes a millisecond for the list of comparisons
/// that seccompiler would write, so this one is a binary search.
#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "call numbers are small")]
fn only(mut calls: Vec<c_long>, otherwise: &SeccompAction) -> BpfProgram {
    calls.sort_unstable();
    let mut stretches = vec![(0, otherwise)];
    for run in calls.chunk_by(|call, next| call + 1 == *next) {
        stretches.extend([(run[0] as u32, &SeccompAction::Allow), (run[run.len() - 1] as u32 + 1, otherwise)]);
    }
    let load_number = instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0);
    [vec![load_number], search(&stretches)].concat()
}

/// Instructions that answer with the action of the last stretch that starts at or below the call's number.
fn search(stretches: &[(u32, &SeccompAction)]) -> BpfProgram {
    if let [(_, action)] = *stretches {
        return vec![instruction(BPF_RET | BPF_K, action.clone().into(), 0)];
    }
    let (lower, upper) = stretches.split_at(stretches.len() / 2);
    let below = search(lower);
    let skip = u8::try_from(below.len()).expect("the known calls form fewer than 128 runs");
    [vec![instruction(BPF_JMP | BPF_JGE | BPF_K, upper[0].0, skip)], below, search(upper)].concat()
}

/// If it is a comparison that holds, the next `skip` instructions are passed over.
#[expect(clippy::cast_possible_truncation, reason = "an opcode has 16 bits")]
fn instruction(code: u32, k: u32, skip: u8) -> seccompiler::sock_filter {
    seccompiler::sock_filter { code: code as u16, jt: skip, jf: 0, k }
}

fn install(calls: Calls, on_match: SeccompAction) -> Result<(), seccompiler::Error> {
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, on_match, std::env::consts::ARCH.try_into()?)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}

/// The forbidden calls, and the arguments with which a known call would reach beyond the program.
fn refusals(signals: Signals) -> Result<Calls, BackendError> {
    let mut calls = always(&[FORBIDDEN, FORBIDDEN_OLD]);
    let has_address = SeccompCondition::new(4, SeccompCmpArgLen::Qword, Ne, 0)?;
    // Either end of a pair of datagram sockets could send to any address. Linux takes a raw socket for one of those.
    let is_kind = |kind| rule([(1, MaskedEq(0xf), kind)]);
    calls.extend([
        (SYS_ioctl, vec![none_of(1, IOCTLS.map(low_half))?]),
        // `O_ASYNC` makes a terminal signal the processes in its foreground.
        (SYS_fcntl, vec![none_of(1, FCNTLS)?, rule([(1, Eq, F_SETFL), has_bit(2, O_ASYNC)])?]),
        (SYS_socketpair, vec![none_of(0, [AF_UNIX])?, is_kind(SOCK_DGRAM)?, is_kind(SOCK_RAW)?]),
        (SYS_sendto, vec![SeccompRule::new(vec![has_address])?]),
        (SYS_prlimit64, vec![none_of(0, [0])?]),
        // In another's process group, a read from the terminal would stop that whole group.
        (SYS_setpgid, vec![none_of(1, [0])?]),
        (SYS_clone, vec![rule([has_bit(0, CLONE_NEWUSER)])?, rule([has_bit(0, CLONE_PARENT)])?]),
        // A folder that is closed to its owner could not be removed afterwards.
        (SYS_umask, OWNER_BITS.into_iter().map(|bit| rule([has_bit(0, bit)])).collect::<Result<_, _>>()?),
        (SYS_mkdirat, lacks_owner_bit(2)?),
        #[cfg(target_arch = "x86_64")]
        (SYS_mkdir, lacks_owner_bit(1)?),
    ]);
    // Landlock would let the program signal this thread while it lives, and with it our whole process.
    let thread = rustix::thread::gettid().as_raw_nonzero().get();
    for (call, target) in [(SYS_kill, 0), (SYS_tkill, 0), (SYS_tgkill, 1)] {
        let cases = match signals {
            Signals::OwnProcesses => vec![rule([(target, Eq, thread)])?],
            Signals::Nobody => Vec::new(),
        };
        calls.insert(call, cases);
    }
    Ok(calls)
}

/// The position of an argument, and a comparison of its low 32 bits, which are all that the kernel reads.
type Condition = (u8, SeccompCmpOp, c_int);

fn rule(conditions: impl IntoIterator<Item = Condition>) -> Result<SeccompRule, BackendError> {
    let conditions = conditions.into_iter().map(|(argument, comparison, value)| {
        SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value.cast_unsigned().into())
    });
    SeccompRule::new(conditions.collect::<Result<_, _>>()?)
}

fn none_of(argument: u8, values: impl IntoIterator<Item = c_int>) -> Result<SeccompRule, BackendError> {
    rule(values.into_iter().map(|value| (argument, Ne, value)))
}

fn has_bit(argument: u8, bit: c_int) -> Condition {
    (argument, MaskedEq(bit.cast_unsigned().into()), bit)
}

fn lacks_owner_bit(argument: u8) -> Result<Vec<SeccompRule>, BackendError> {
    OWNER_BITS.into_iter().map(|bit| rule([(argument, MaskedEq(bit.cast_unsigned().into()), 0)])).collect()
}

fn always(lists: &[&[c_long]]) -> Calls {
    lists.iter().copied().flatten().map(|&call| (call, Vec::new())).collect()
}

#[allow(clippy::cast_possible_truncation, reason = "a request has 32 bits, whatever type the C library gives it")]
fn low_half(request: Ioctl) -> c_int {
    request as c_int
}

const OWNER_BITS: [c_int; 3] = [0o400, 0o200, 0o100];

/// Requests that ask about a terminal or a stream, or set a flag of the descriptor. None changes a file or a terminal.
const IOCTLS: [Ioctl; 8] = [TCGETS, TCGETS2, TIOCGWINSZ, TIOCGPGRP, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];

/// Descriptors, locks and pipes. Leases and signal owners are left out, as they act on other processes.
#[rustfmt::skip]
const FCNTLS: [c_int; 14] = [
    F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL,
    F_GETLK, F_SETLK, F_SETLKW, F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW,
    F_GETPIPE_SZ, F_SETPIPE_SZ,
];

/// Calls that touch only the process itself, or that Landlock or `refusals` keeps within bounds.
#[rustfmt::skip]
const KNOWN: &[c_long] = &[
    // Open files.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev, SYS_preadv2,
    SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_fcntl, SYS_ioctl, SYS_flock, SYS_fsync,
    SYS_fdatasync, SYS_ftruncate, SYS_fallocate, SYS_fadvise64, SYS_sendfile, SYS_splice, SYS_tee, SYS_copy_file_range,
    SYS_getdents64, SYS_fstat, SYS_fstatfs, SYS_fchdir, SYS_pipe2, SYS_memfd_create,
    // Paths.
    SYS_openat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getcwd,
    SYS_chdir, SYS_mkdirat, SYS_mknodat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_truncate,
    SYS_umask,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_membarrier, SYS_pkey_alloc,
    SYS_pkey_free, SYS_pkey_mprotect,
    // Processes and threads. The flags of `clone3` are hidden from seccomp, and the C library falls back on `clone`.
    SYS_clone, SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_prctl, SYS_prlimit64, SYS_getrlimit, SYS_setrlimit,
    SYS_getrusage, SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_sched_get_priority_min, SYS_sched_get_priority_max, SYS_getpriority, SYS_getcpu, SYS_setpgid, SYS_setsid,
    // Identity, which cannot grow without capabilities.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_setresuid, SYS_setresgid,
    // Signals.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend, SYS_rt_sigtimedwait,
    SYS_sigaltstack, SYS_signalfd4, SYS_restart_syscall, SYS_kill, SYS_tkill, SYS_tgkill,
    // Time and waiting.
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times, SYS_getitimer,
    SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime, SYS_timer_delete, SYS_timerfd_create,
    SYS_timerfd_settime, SYS_timerfd_gettime, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl,
    SYS_epoll_pwait, SYS_epoll_pwait2, SYS_eventfd2,
    // Sockets that are connected already: pairs, and standard streams.
    SYS_socketpair, SYS_sendto, SYS_recvfrom, SYS_recvmsg, SYS_shutdown, SYS_getsockname, SYS_getpeername,
    SYS_getsockopt,
    // Facts about the system, and further confinement.
    SYS_uname, SYS_sysinfo, SYS_getrandom, SYS_seccomp, SYS_landlock_create_ruleset, SYS_landlock_add_rule,
    SYS_landlock_restrict_self,
];

/// The older forms of those calls, which newer processors lack.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const KNOWN_OLD: &[c_long] = &[
    SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir, SYS_rmdir, SYS_mknod,
    SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_dup2, SYS_pipe, SYS_poll, SYS_select,
    SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_fork, SYS_vfork, SYS_getpgrp, SYS_arch_prctl, SYS_alarm,
    SYS_pause, SYS_time,
];
#[cfg(not(target_arch = "x86_64"))]
const KNOWN_OLD: &[c_long] = &[];

/// Unknown calls fail anyway. These are named so that their error says "not permitted", and not "not implemented".
#[rustfmt::skip]
const FORBIDDEN: &[c_long] = &[
    SYS_socket, SYS_connect, SYS_bind, SYS_sendmsg, SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat,
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, SYS_ptrace,
];

/// The older forms of those calls.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const FORBIDDEN_OLD: &[c_long] = &[
    SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const FORBIDDEN_OLD: &[c_long] = &[];

/// Landlock would let these read any file's extended attributes. `ls -l` and `cp` carry on if they are "not supported".
#[rustfmt::skip]
const UNSUPPORTED: &[c_long] = &[
    SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr,
];
