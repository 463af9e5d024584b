//! Confining a process without privileges: Landlock for files and signals, seccomp for the rest.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use crate::os::process::Confinement;

/// The first that can keep signals inside the sandbox. It came with Linux 6.12.
const NEEDED: ABI = ABI::V6;

/// What programs need in order to start, beside their toolchain.
const SYSTEM: &[&str] = &[
    "/usr/share",
    "/lib32",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/localtime",
    "/etc/ssl/openssl.cnf",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
];

/// Calls that reach the network, other processes, state that outlives the run, or memory that
/// no limit counts.
const FORBIDDEN: &[libc::c_long] = &[
    libc::SYS_socket,
    libc::SYS_connect,
    libc::SYS_bind,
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

/// The files that every sandboxed program may read.
pub fn system_files() -> Vec<PathBuf> {
    // Debian keeps part of these toolchains here.
    let settings =
        std::fs::read_dir("/etc").into_iter().flatten().flatten().map(|entry| entry.path());
    let is_needed = |path: &PathBuf| {
        ["/etc/java", "/etc/python", "/etc/pypy", "/etc/mono", "/etc/fpc"]
            .iter()
            .any(|stem| path.to_string_lossy().starts_with(stem))
    };
    SYSTEM.iter().map(PathBuf::from).chain(settings.filter(is_needed)).collect()
}

/// Fails unless the kernel can enforce every guard.
pub fn check_sandbox() -> io::Result<()> {
    ruleset()
        .map_err(|_| io::Error::other("it needs Linux 6.12 or later with Landlock enabled"))?;
    filter(false).map(drop).map_err(io::Error::other)
}

/// Confines the calling process, which must have one thread, and all that it starts.
pub fn confine(confinement: &Confinement) -> io::Result<()> {
    restrict_files(confinement).map_err(io::Error::other)?;
    // Root's capabilities would reach past both guards. Landlock has set `no_new_privs`, so
    // they do not come back with `exec`.
    let none = CapabilitySet::empty();
    rustix::thread::set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?;
    let filter = filter(confinement.may_change_modes).map_err(io::Error::other)?;
    let ignoring = answering(IGNORED.iter().map(|&call| (call as _, Vec::new())).collect(), 0);
    [filter, ignoring.map_err(io::Error::other)?]
        .iter()
        .try_for_each(|own| seccompiler::apply_filter(own))
        .map_err(io::Error::other)
}

fn ruleset() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(NEEDED))?
        .handle_access(AccessNet::from_all(NEEDED))?
        .scope(Scope::from_all(NEEDED))?
        .create()
}

fn restrict_files(confinement: &Confinement) -> Result<(), RulesetError> {
    ruleset()?
        .add_rules(path_beneath_rules(&confinement.readable, AccessFs::from_read(NEEDED)))?
        .add_rules(path_beneath_rules(&confinement.writable, AccessFs::from_all(NEEDED)))?
        // The link is followed here, in the program's own process.
        .add_rules(path_beneath_rules(["/proc/self"], AccessFs::from_read(NEEDED)))?
        .add_rules(path_beneath_rules(["/dev/null"], AccessFs::from_all(NEEDED)))?
        .restrict_self()
        .map(drop)
}

fn filter(may_change_modes: bool) -> Result<BpfProgram, BackendError> {
    let when = |argument, test, value| {
        SeccompRule::new(vec![SeccompCondition::new(
            argument,
            SeccompCmpArgLen::Dword,
            test,
            value,
        )?])
    };
    let always = FORBIDDEN.iter().chain(if may_change_modes { &[] } else { CHANGE_METADATA });
    let mut rules: BTreeMap<i64, Vec<SeccompRule>> =
        always.map(|&call| (call as _, Vec::new())).collect();
    // Process 0 is the caller itself.
    for call in [libc::SYS_prlimit64, libc::SYS_sched_setaffinity] {
        rules.insert(call as _, vec![when(0, SeccompCmpOp::Ne, 0)?]);
    }
    // One of a pair of datagram sockets can still send to any named socket.
    let of_type = |kind: libc::c_int| when(1, SeccompCmpOp::MaskedEq(0xf), kind as u64);
    rules.insert(
        libc::SYS_socketpair as _,
        vec![of_type(libc::SOCK_DGRAM)?, of_type(libc::SOCK_RAW)?],
    );
    answering(rules, libc::EPERM)
}

/// A filter under which these calls are not made, and give this error. Error 0 is success.
fn answering(
    mut rules: BTreeMap<i64, Vec<SeccompRule>>,
    error: i32,
) -> Result<BpfProgram, BackendError> {
    if cfg!(target_arch = "x86_64") {
        // The x32 interface has the same calls under other numbers.
        let aliases: Vec<i64> =
            rules.keys().copied().chain(512..548).map(|call| call | 0x4000_0000).collect();
        rules.extend(aliases.into_iter().map(|call| (call, Vec::new())));
    }
    let refuse = SeccompAction::Errno(error as u32);
    SeccompFilter::new(rules, SeccompAction::Allow, refuse, std::env::consts::ARCH.try_into()?)?
        .try_into()
}
