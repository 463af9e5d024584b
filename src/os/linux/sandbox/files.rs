//! Sets up Landlock, which limits the files that a program can open. Its newest version also keeps
//! signals inside the sandbox.

use std::io;
use std::path::PathBuf;

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};

use crate::os::process::{ConfinedRole, Confinement};

/// The files that programs need in order to start, apart from their toolchain.
const SYSTEM_FILES: &[&str] = &[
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

/// The version of Landlock's ABI that is used. Linux 5.13 has 1, and 6.12 has 6.
#[derive(Clone, Copy)]
pub struct LandlockAbi(u8);

impl LandlockAbi {
    const NEWEST: u8 = 6;

    /// The newest version that both the kernel and colloq support. `COLLOQ_LANDLOCK_ABI` lowers it,
    /// to show what an older kernel would do.
    pub fn of_kernel() -> io::Result<Self> {
        const VERSION: libc::c_uint = 1;
        // SAFETY: with this flag the call reads no memory, and only returns the version.
        let supported = unsafe {
            libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0, VERSION)
        };
        let most = match std::env::var("COLLOQ_LANDLOCK_ABI") {
            Ok(typed) => typed.parse().map_err(|_| {
                io::Error::other(format!("COLLOQ_LANDLOCK_ABI is `{typed}`, and not a number"))
            })?,
            Err(_) => Self::NEWEST,
        };
        match supported.clamp(0, most.min(Self::NEWEST).into()) {
            0 => Err(io::Error::other("it needs Linux 5.13 or later with Landlock enabled")),
            version => Ok(Self(version as u8)),
        }
    }

    /// Whether Landlock can forbid truncating a file. If not, seccomp has to.
    pub fn guards_truncation(self) -> bool {
        self.0 >= 3
    }

    /// Whether Landlock can keep signals inside the sandbox. If not, the warden has to.
    pub fn guards_signals(self) -> bool {
        self.0 >= 6
    }
}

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
    SYSTEM_FILES.iter().map(PathBuf::from).chain(settings.filter(is_needed)).collect()
}

/// What a program may not do even in the folders in which it may write. colloq would follow a link
/// to any of the user's files, and would wait for ever when it opens a named pipe.
fn withheld(role: ConfinedRole) -> BitFlags<AccessFs> {
    let special_files =
        AccessFs::MakeFifo | AccessFs::MakeSock | AccessFs::MakeChar | AccessFs::MakeBlock;
    match role {
        ConfinedRole::Solution | ConfinedRole::Compiler => BitFlags::EMPTY,
        ConfinedRole::BuildScript => special_files,
        ConfinedRole::ProblemProgram => special_files | AccessFs::MakeSym,
    }
}

/// Limits the calling process to the files that `confinement` lists.
pub fn restrict(confinement: &Confinement, abi: LandlockAbi) -> Result<(), RulesetError> {
    let version = ABI::from(i32::from(abi.0));
    let read = AccessFs::from_read(version);
    let all = AccessFs::from_all(version);
    let mut ruleset =
        Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(all)?;
    if abi.guards_signals() {
        ruleset = ruleset.scope(Scope::from_all(version))?;
    }
    ruleset
        .create()?
        .add_rules(path_beneath_rules(&confinement.readable, read))?
        .add_rules(path_beneath_rules(&confinement.writable, all & !withheld(confinement.role)))?
        // This code runs in the program's own process, so the link leads to that process's folder.
        .add_rules(path_beneath_rules(["/proc/self"], read))?
        .add_rules(path_beneath_rules(["/dev/null"], all))?
        .restrict_self()
        .map(drop)
}
