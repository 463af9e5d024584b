//! The seccomp policy: which system calls fail in the sandbox, and which wait for the warden.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{BackendError, BpfProgram, SeccompCondition, SeccompRule};

use super::bpf::{self, CallRules, always, fail_with};
use super::files::LandlockAbi;
use super::listener::CallListener;
use super::services::STAND_IN_PROTOCOL;
use crate::os::process::{ConfinedRole, Confinement};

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

/// Calls that could reach other processes too, but that Mono needs to succeed. They report success
/// and do nothing.
const IGNORED: &[libc::c_long] = &[libc::SYS_sched_setscheduler, libc::SYS_sched_setparam];

/// Calls whose flags a filter cannot see. They fail as if the kernel lacked them, so programs fall
/// back to older calls.
const MISSING: &[libc::c_long] = &[libc::SYS_clone3, libc::SYS_openat2];

/// Calls that start a process or a thread.
pub const TASK_STARTS: &[libc::c_long] = &[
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

/// Calls that open a file, each with the index of the argument that holds its flags.
const OPENS: &[(libc::c_long, u8)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];

/// Calls that execute or make a file, and have no flags that say how they use it.
const PLAIN_FILE_USES: &[libc::c_long] = &[
    libc::SYS_execve,
    libc::SYS_mkdirat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_mkdir,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_creat,
];

/// Whether the call opens, executes or makes a file.
pub fn uses_file(call: libc::c_long) -> bool {
    PLAIN_FILE_USES.contains(&call) || OPENS.iter().any(|&(open, _)| open == call)
}

/// The only requests of `ioctl` that runtimes need. Other requests can direct a signal at a
/// process, change a file's attributes, or reserve room on a disk.
const HARMLESS_IOCTLS: [libc::Ioctl; 4] =
    [libc::FIONREAD, libc::FIONBIO, libc::FIOCLEX, libc::FIONCLEX];

// These calls are newer than the `libc` crate, and have one number on every architecture.
const FCHMODAT2: libc::c_long = 452;
const SETXATTRAT: libc::c_long = 463;
const REMOVEXATTRAT: libc::c_long = 466;
const FILE_SETATTR: libc::c_long = 469;

/// Calls that change a file's mode, which Landlock does not guard.
pub const CHANGE_MODE: &[libc::c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
];

/// Calls that change a file's owner, times or attributes, which Landlock does not guard either.
const CHANGE_METADATA: &[libc::c_long] = &[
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

/// The `libc` crate lacks this command of `fcntl`.
const F_SETOWN_EX: i32 = 15;
/// The bits of an `open` call's flags that say whether to read or write.
const ACCESS_MODE: i32 = 3;
/// The bits of a socket's type that are not flags.
const SOCKET_TYPE: i32 = 0xf;

/// All that the filters of a program depend on.
#[derive(Clone, Copy, PartialEq)]
pub struct CallPolicy {
    role: ConfinedRole,
    starts_stand_ins: bool,
    abi: LandlockAbi,
}

impl CallPolicy {
    pub fn of(confinement: &Confinement, abi: LandlockAbi) -> Self {
        let starts_stand_ins = confinement.stand_in_folder.is_some();
        Self { role: confinement.role, starts_stand_ins, abi }
    }

    /// Gives the calling thread the filter that makes some calls wait for the warden.
    pub fn hold_calls_for_warden(self) -> io::Result<CallListener> {
        let program = warden_filter(self).map_err(io::Error::other)?;
        let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
        // From Linux 5.19 on, a signal need not interrupt a call that the warden is looking at.
        let listener = bpf::install(&program, flags | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
            .or_else(|_| bpf::install(&program, flags))?;
        // SAFETY: with the flag for a new listener, the call has returned a new descriptor.
        Ok(CallListener(unsafe { OwnedFd::from_raw_fd(listener) }))
    }

    /// Gives the calling thread the filter that refuses the calls which the program may not make.
    pub fn refuse_calls(self) -> io::Result<()> {
        let program = refusal_filter(self).map_err(io::Error::other)?;
        bpf::install(&program, 0).map(drop)
    }
}

fn warden_filter(policy: CallPolicy) -> Result<BpfProgram, BackendError> {
    let mut held = CallRules::new();
    // A compiler runs none of the solution's code, and may have a thread for each core.
    if policy.role != ConfinedRole::Compiler {
        held.extend(always(TASK_STARTS));
        // The warden must adjust each handler for `SIGCHLD`, as `add_restart_flag` explains.
        let sets_child_handler = SeccompRule::new(vec![
            SeccompCondition::new(0, Dword, Eq, libc::SIGCHLD as u64)?,
            SeccompCondition::new(1, Qword, Ne, 0)?,
        ])?;
        held.insert(libc::SYS_rt_sigaction as _, vec![sets_child_handler]);
    }
    if !policy.abi.guards_signals() {
        held.extend(always(SIGNALS));
    }
    if policy.role.came_with_problem() {
        held.extend(always(CHANGE_MODE));
    }
    if policy.role == ConfinedRole::ProblemProgram {
        // The warden looks for hidden files in these calls. It ignores opens of a folder, and those
        // with `O_PATH`, which neither read nor write.
        held.extend(always(PLAIN_FILE_USES));
        for &(call, flags_index) in OPENS {
            let opens_file = when_masked(flags_index, libc::O_DIRECTORY | libc::O_PATH, 0)?;
            held.insert(call as _, vec![opens_file]);
        }
    }
    if policy.starts_stand_ins {
        held.insert(libc::SYS_socket as _, vec![when(2, Eq, STAND_IN_PROTOCOL)?]);
    }
    bpf::compile([(held, libc::SECCOMP_RET_USER_NOTIF)])
}

fn refusal_filter(policy: CallPolicy) -> Result<BpfProgram, BackendError> {
    let mut missing = always(MISSING);
    if !policy.abi.guards_signals() {
        // The warden cannot check a target that is given as a descriptor.
        missing.extend(always(&[libc::SYS_pidfd_send_signal]));
    }
    let mut ignored = always(IGNORED);
    if policy.role.came_with_problem() {
        // `cp -p` and `touch` would fail without these calls, though nothing depends on them.
        ignored.extend(always(CHANGE_METADATA));
    }
    bpf::compile([
        (forbidden_calls(policy)?, fail_with(libc::EPERM)),
        (ignored, fail_with(0)),
        (missing, fail_with(libc::ENOSYS)),
        // `fallocate` can fill a disk faster than the warden adds up the files.
        (always(&[libc::SYS_fallocate]), fail_with(libc::EOPNOTSUPP)),
        (unusual_ioctls()?, fail_with(libc::ENOTTY)),
    ])
}

/// The calls that fail with `EPERM`, always or with certain arguments.
fn forbidden_calls(policy: CallPolicy) -> Result<CallRules, BackendError> {
    let mut forbidden = always(FORBIDDEN);
    if policy.role == ConfinedRole::Solution {
        forbidden.extend(always(CHANGE_MODE.iter().chain(CHANGE_METADATA)));
    }
    if policy.starts_stand_ins {
        // A stand-in gets its one socket from the warden, and sends its pipes through it.
        forbidden.insert(libc::SYS_socket as _, vec![when(2, Ne, STAND_IN_PROTOCOL)?]);
        forbidden.remove(&(libc::SYS_sendmsg as _));
    }
    let mut forbid = |call: libc::c_long, rules| {
        forbidden.insert(call as _, rules);
    };
    // These two may act only on process 0, which is the caller itself.
    forbid(libc::SYS_prlimit64, vec![when(0, Ne, 0)?]);
    forbid(libc::SYS_sched_setaffinity, vec![when(0, Ne, 0)?]);
    // One of a pair of datagram sockets can still send to any named socket.
    let unsafe_pairs = vec![
        when(0, Ne, libc::AF_UNIX)?,
        when_masked(1, SOCKET_TYPE, libc::SOCK_DGRAM)?,
        when_masked(1, SOCKET_TYPE, libc::SOCK_RAW)?,
    ];
    forbid(libc::SYS_socketpair, unsafe_pairs);
    forbid(libc::SYS_clone, vec![when_flag_is_set(0, libc::CLONE_NEWUSER)?]);
    // The owner of a descriptor gets signals from it, and a lease holds up others who open the file.
    let owners_and_leases = vec![
        when(1, Eq, libc::F_SETOWN)?,
        when(1, Eq, F_SETOWN_EX)?,
        when(1, Eq, libc::F_SETLEASE)?,
    ];
    forbid(libc::SYS_fcntl, owners_and_leases);
    // With a listener of its own, a program could answer in place of a warden that has died.
    let new_listener = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER as i32;
    forbid(libc::SYS_seccomp, vec![when_flag_is_set(1, new_listener)?]);
    for &(call, flags_index) in OPENS {
        // The access mode 3 asks for neither reading nor writing, which Landlock allows on any file.
        let mut rules = vec![when_masked(flags_index, ACCESS_MODE, 3)?];
        if !policy.abi.guards_truncation() {
            let mask = ACCESS_MODE | libc::O_TRUNC;
            rules.push(when_masked(flags_index, mask, libc::O_RDONLY | libc::O_TRUNC)?);
        }
        forbid(call, rules);
    }
    if !policy.abi.guards_truncation() {
        forbid(libc::SYS_truncate, Vec::new());
    }
    Ok(forbidden)
}

/// Matches each call of `ioctl` whose request is none of [`HARMLESS_IOCTLS`].
fn unusual_ioctls() -> Result<CallRules, BackendError> {
    let differs = |&request: &libc::Ioctl| SeccompCondition::new(1, Dword, Ne, request as _);
    let differs_from_all = HARMLESS_IOCTLS.iter().map(differs).collect::<Result<_, _>>()?;
    Ok([(libc::SYS_ioctl as _, vec![SeccompRule::new(differs_from_all)?])].into())
}

/// A rule that compares the low 32 bits of the argument with this index to `value`.
fn when(index: u8, comparison: SeccompCmpOp, value: i32) -> Result<SeccompRule, BackendError> {
    SeccompRule::new(vec![SeccompCondition::new(index, Dword, comparison, value as u64)?])
}

fn when_masked(index: u8, mask: i32, value: i32) -> Result<SeccompRule, BackendError> {
    when(index, MaskedEq(mask as u64), value)
}

fn when_flag_is_set(index: u8, flag: i32) -> Result<SeccompRule, BackendError> {
    when_masked(index, flag, flag)
}
