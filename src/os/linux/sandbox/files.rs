//! Sets up Landlock, which limits the files that a program can open. Its newest version also keeps
//! signals inside the sandbox.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::fs::{Mode, OFlags};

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

/// The folders of the operating system have these names, in the root or in one of its prefixes.
const SYSTEM_FOLDER_NAMES: [&str; 12] = [
    "bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "etc", "dev", "proc",
    "sys",
];

/// Whether a path belongs to the operating system. The user's own files may lie in `/usr/src`.
pub fn is_in_system_folder(path: &Path) -> bool {
    let in_prefix =
        ["/usr/local", "/usr", "/"].iter().find_map(|prefix| path.strip_prefix(prefix).ok());
    let folder = in_prefix.and_then(|rest| rest.iter().next());
    folder.is_some_and(|folder| SYSTEM_FOLDER_NAMES.iter().any(|name| folder == *name))
}

/// The version of Landlock's ABI that is used. Linux 5.13 has 1, and 6.12 has 6.
#[derive(Clone, Copy, PartialEq)]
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

    fn version(self) -> ABI {
        ABI::from(i32::from(self.0))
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

/// The kernel's list of the files that a program may use. Its clones are handles on the same list.
#[derive(Clone)]
pub struct Ruleset {
    descriptor: Arc<OwnedFd>,
    /// The bits with which a rule allows reading.
    read_access: u64,
}

impl Ruleset {
    pub fn new(confinement: &Confinement, abi: LandlockAbi) -> io::Result<Self> {
        let rules = create_rules(confinement, abi).map_err(io::Error::other)?;
        let descriptor = Option::<OwnedFd>::from(rules).ok_or(io::ErrorKind::Unsupported)?;
        let read_access = AccessFs::from_read(abi.version()).bits();
        Ok(Self { descriptor: Arc::new(descriptor), read_access })
    }

    /// Limits the calling process to these files and to its own folder in `/proc`. The process must
    /// have set `no_new_privs`. This runs where nothing may be allocated, which the `landlock` crate
    /// does not promise, so it makes the two calls itself.
    pub fn restrict_this_process(&self) -> io::Result<()> {
        /// The kernel's `landlock_path_beneath_attr`.
        #[repr(C, packed)]
        struct PathRule {
            allowed_access: u64,
            folder: i32,
        }
        const PATH_RULE: libc::c_int = 1;
        let ruleset = self.descriptor.as_raw_fd();
        let flags = OFlags::PATH | OFlags::CLOEXEC;
        if let Ok(folder) = rustix::fs::open(c"/proc/self", flags, Mode::empty()) {
            let rule = PathRule { allowed_access: self.read_access, folder: folder.as_raw_fd() };
            // SAFETY: the call only reads `rule`, which has the layout that `PATH_RULE` stands for.
            unsafe { libc::syscall(libc::SYS_landlock_add_rule, ruleset, PATH_RULE, &rule, 0) };
        }
        // SAFETY: the call takes no pointer.
        match unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

fn create_rules(
    confinement: &Confinement,
    abi: LandlockAbi,
) -> Result<RulesetCreated, RulesetError> {
    let read = AccessFs::from_read(abi.version());
    let all = AccessFs::from_all(abi.version());
    let mut ruleset = landlock::Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(all)?;
    if abi.guards_signals() {
        ruleset = ruleset.scope(Scope::from_all(abi.version()))?;
    }
    ruleset
        .create()?
        .add_rules(path_beneath_rules(&confinement.readable, read))?
        .add_rules(path_beneath_rules(&confinement.writable, all & !withheld(confinement.role)))?
        .add_rules(path_beneath_rules(["/dev/null"], all))
}
