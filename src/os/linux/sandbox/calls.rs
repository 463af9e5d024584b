//! The seccomp filters: which calls fail, and which wait for the warden.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{BPF_ABS, BPF_JA, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, sock_filter,
};

use super::files::Level;

/// Calls that reach the network, other processes, state that outlives the run, or memory that
/// no limit counts.
const FORBIDDEN: &[libc::c_long] = &[
    libc::SYS_socket,
    libc::SYS_connect,
    libc::SYS_bind,
    // These two carry descriptors, and a file in such a message could not be counted.
    libc::SYS_sendmsg,
    libc::SYS_sendmmsg,
    libc::SYS_io_uring_setup,
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    libc::SYS_perf_event_open,
    libc::SYS_bpf,
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
    libc::SYS_sched_setattr,
    libc::SYS_keyctl,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_memfd_create,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
];

/// Calls that could reach other processes too, but that Mono needs to succeed. They do nothing.
const IGNORED: &[libc::c_long] = &[libc::SYS_sched_setscheduler, libc::SYS_sched_setparam];

/// Calls whose flags a filter cannot see. Programs use older ones when these seem to be missing.
const MISSING: &[libc::c_long] = &[libc::SYS_clone3, libc::SYS_openat2];

/// Calls that start a process or a thread.
pub const STARTS: &[libc::c_long] = &[
    libc::SYS_clone,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_fork,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_vfork,
];

/// Calls that send a signal to the process, thread or group in their first argument.
const SIGNALS: &[libc::c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];

/// Calls that open a file, each with the place of its flags.
const OPENS: &[(libc::c_long, u8)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];

/// All that runtimes ask of a pipe or a file through `ioctl`. Other requests can aim a signal,
/// change a file's attributes, or reserve room on a disk.
const HARMLESS_IOCTLS: [libc::Ioctl; 4] =
    [libc::FIONREAD, libc::FIONBIO, libc::FIOCLEX, libc::FIONCLEX];

// Calls that are newer than `libc`, and have one number on every architecture.
const FCHMODAT2: libc::c_long = 452;
const SETXATTRAT: libc::c_long = 463;
const REMOVEXATTRAT: libc::c_long = 466;
const FILE_SETATTR: libc::c_long = 469;

/// Landlock does not guard a file's mode, owner, times or attributes.
const CHANGE_METADATA: &[libc::c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    SETXATTRAT,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    REMOVEXATTRAT,
    FILE_SETATTR,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
];

/// A call matches if one of its rules does, or always if it has none.
type Rules = BTreeMap<i64, Vec<SeccompRule>>;

/// Makes the calls that the warden rules on wait for it, and returns what it listens to.
pub fn ask_warden(level: Level, is_compiler: bool) -> io::Result<OwnedFd> {
    // A compiler runs none of the solution's code, and may have a thread for each core.
    let starts = if is_compiler { &[] } else { STARTS };
    let signals = if level.guards_signals() { &[] } else { SIGNALS };
    let program = setting_child_handler().and_then(|rule| {
        let mut asked = always(starts.iter().chain(signals));
        asked.extend((!is_compiler).then(|| (libc::SYS_rt_sigaction as _, vec![rule])));
        compile([(asked, libc::SECCOMP_RET_USER_NOTIF)])
    });
    let program = program.map_err(io::Error::other)?;
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
    // From Linux 5.19 on, a signal need not interrupt a call that the warden is looking at.
    let listener = install(&program, flags | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
        .or_else(|_| install(&program, flags))?;
    // SAFETY: with that flag, the call has returned a new descriptor.
    Ok(unsafe { OwnedFd::from_raw_fd(listener) })
}

fn setting_child_handler() -> Result<SeccompRule, BackendError> {
    SeccompRule::new(vec![
        SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, libc::SIGCHLD as u64)?,
        SeccompCondition::new(1, SeccompCmpArgLen::Qword, SeccompCmpOp::Ne, 0)?,
    ])
}

/// Makes the calls fail that no sandboxed program may make.
pub fn refuse(level: Level, is_compiler: bool) -> io::Result<()> {
    let program = refusals(level, is_compiler).and_then(|all| {
        compile(all.map(|(rules, error)| (rules, libc::SECCOMP_RET_ERRNO | error as u32)))
    });
    install(&program.map_err(io::Error::other)?, 0).map(drop)
}

/// Calls, and the error that they give. Error 0 is success.
fn refusals(level: Level, is_compiler: bool) -> Result<[(Rules, i32); 5], BackendError> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};
    let test = |argument, test, value: u64| {
        SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)
    };
    let when = |argument, op, value: i32| SeccompRule::new(vec![test(argument, op, value as u64)?]);
    let masked = |argument, mask: i32, value| when(argument, MaskedEq(mask as u64), value);

    let mut forbidden =
        always(FORBIDDEN.iter().chain(if is_compiler { &[] } else { CHANGE_METADATA }));
    let mut forbid = |call: libc::c_long, rules| drop(forbidden.insert(call as _, rules));
    // Process 0 is the caller itself.
    forbid(libc::SYS_prlimit64, vec![when(0, Ne, 0)?]);
    forbid(libc::SYS_sched_setaffinity, vec![when(0, Ne, 0)?]);
    // One of a pair of datagram sockets can still send to any named socket.
    let [datagram, raw] = [libc::SOCK_DGRAM, libc::SOCK_RAW].map(|kind| masked(1, 0xf, kind));
    forbid(libc::SYS_socketpair, vec![when(0, Ne, libc::AF_UNIX)?, datagram?, raw?]);
    forbid(libc::SYS_clone, vec![masked(0, libc::CLONE_NEWUSER, libc::CLONE_NEWUSER)?]);
    // The owner of a descriptor gets signals from it, and a lease holds up others who open the file.
    const F_SETOWN_EX: i32 = 15;
    let commands = [libc::F_SETOWN, F_SETOWN_EX, libc::F_SETLEASE];
    forbid(
        libc::SYS_fcntl,
        commands.map(|own| when(1, Eq, own)).into_iter().collect::<Result<_, _>>()?,
    );
    // A listener of its own could stand in for a warden that has died.
    let listens = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER as i32;
    forbid(libc::SYS_seccomp, vec![masked(1, listens, listens)?]);
    for &(call, flags) in OPENS {
        // Landlock lets any file be opened for neither reading nor writing.
        let mut rules = vec![masked(flags, 3, 3)?];
        if !level.guards_truncation() {
            rules.push(masked(flags, 3 | libc::O_TRUNC, libc::O_RDONLY | libc::O_TRUNC)?);
        }
        forbid(call, rules);
    }
    if !level.guards_truncation() {
        forbid(libc::SYS_truncate, Vec::new());
    }

    let by_descriptor = (!level.guards_signals()).then_some(&libc::SYS_pidfd_send_signal);
    let requests = HARMLESS_IOCTLS.iter().map(|&request| test(1, Ne, request as _));
    let odd_ioctl = SeccompRule::new(requests.collect::<Result<_, _>>()?)?;
    Ok([
        (forbidden, libc::EPERM),
        (always(IGNORED), 0),
        (always(MISSING.iter().chain(by_descriptor)), libc::ENOSYS),
        // It fills a disk faster than files are added up.
        (always(&[libc::SYS_fallocate]), libc::EOPNOTSUPP),
        ([(libc::SYS_ioctl as _, vec![odd_ioctl])].into(), libc::ENOTTY),
    ])
}

fn always<'a>(calls: impl IntoIterator<Item = &'a libc::c_long>) -> Rules {
    calls.into_iter().map(|&call| (call as _, Vec::new())).collect()
}

/// One program that gives each set of calls its answer, and allows the rest. A call is in one set.
///
/// `seccompiler` knows one answer for a filter, and not the warden's. It also tries one call after
/// another, and the kernel runs a new filter for every call there is, which would take as long as
/// a tiny case. So it only compiles each call's rules, and a binary search leads to them.
fn compile<const N: usize>(sets: [(Rules, u32); N]) -> Result<BpfProgram, BackendError> {
    let filter = |rules: Rules, answer| -> Result<BpfProgram, BackendError> {
        let (allow, mark) = (SeccompAction::Allow, SeccompAction::Trap);
        let own = SeccompFilter::new(rules, allow, mark, std::env::consts::ARCH.try_into()?)?;
        let answered = |own: sock_filter| match (u32::from(own.code), own.k) {
            (BPF_RET, libc::SECCOMP_RET_TRAP) => end(answer),
            _ => own,
        };
        Ok(BpfProgram::try_from(own)?.into_iter().map(answered).collect())
    };
    // Each number begins a range that has one program. The x32 interface has the same calls again.
    let missing = end(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32);
    let allow = vec![end(libc::SECCOMP_RET_ALLOW)];
    let mut ranges = BTreeMap::from([(0, allow.clone()), (0x4000_0000, vec![missing])]);
    for (rules, answer) in sets {
        for (call, own) in rules {
            let program = match own.is_empty() {
                true => vec![end(answer)],
                false => filter([(call, own)].into(), answer)?,
            };
            ranges.insert(call as u32, program);
            ranges.entry(call as u32 + 1).or_insert_with(|| allow.clone());
        }
    }
    let mut ranges = Vec::from_iter(ranges);
    ranges.dedup_by(|next, last| next.1 == last.1);
    // A filter without rules checks the architecture, and then allows.
    let mut program = filter(Rules::new(), 0)?;
    program.pop();
    program.push(step(BPF_LD | BPF_W | BPF_ABS, 0, 0));
    Ok([program, search(&ranges)].concat())
}

fn search(ranges: &[(u32, BpfProgram)]) -> BpfProgram {
    if let [(_, only)] = ranges {
        return only.clone();
    }
    let (lower, upper) = ranges.split_at(ranges.len() / 2);
    let lower = search(lower);
    // Only a plain jump can go further than 255 steps.
    let choice =
        vec![step(BPF_JMP | BPF_JGE, 1, upper[0].0), step(BPF_JMP | BPF_JA, 0, lower.len() as u32)];
    [choice, lower, search(upper)].concat()
}

fn step(code: u32, skipped_if_false: u8, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: skipped_if_false, k }
}

fn end(answer: u32) -> sock_filter {
    step(BPF_RET, 0, answer)
}

fn install(program: &[sock_filter], flags: libc::c_ulong) -> io::Result<i32> {
    let program =
        libc::sock_fprog { len: program.len() as u16, filter: program.as_ptr().cast_mut().cast() };
    // SAFETY: `sock_filter` has the kernel's layout, and the kernel only reads the program.
    match unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program)
    } {
        -1 => Err(io::Error::last_os_error()),
        result => Ok(result as i32),
    }
}
