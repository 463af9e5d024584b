//! What Landlock guards: files at every level, and signals at the newest.

use std::io;
use std::path::PathBuf;

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope, path_beneath_rules,
};

use crate::os::process::Confinement;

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

/// The version of Landlock's ABI that is used. Linux 5.13 has 1, and 6.12 has 6.
#[derive(Clone, Copy)]
pub struct Level(u8);

impl Level {
    const NEWEST: u8 = 6;

    /// `COLLOQ_LANDLOCK_ABI` lowers it, to show what an older kernel would do.
    pub fn of_kernel() -> io::Result<Self> {
        const VERSION: libc::c_uint = 1;
        // SAFETY: with this flag the call reads nothing, and returns a number.
        let own = unsafe {
            libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0, VERSION)
        };
        let most = match std::env::var("COLLOQ_LANDLOCK_ABI") {
            Ok(typed) => typed.parse().map_err(|_| {
                io::Error::other(format!("COLLOQ_LANDLOCK_ABI is `{typed}`, and not a number"))
            })?,
            Err(_) => Self::NEWEST,
        };
        match own.clamp(0, most.min(Self::NEWEST).into()) {
            0 => Err(io::Error::other("it needs Linux 5.13 or later with Landlock enabled")),
            level => Ok(Self(level as u8)),
        }
    }

    pub fn guards_truncation(self) -> bool {
        self.0 >= 3
    }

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
    SYSTEM.iter().map(PathBuf::from).chain(settings.filter(is_needed)).collect()
}

pub fn restrict(confinement: &Confinement, level: Level) -> Result<(), RulesetError> {
    let abi = ABI::from(i32::from(level.0));
    let (read, all) = (AccessFs::from_read(abi), AccessFs::from_all(abi));
    let mut ruleset =
        Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(all)?;
    if level.guards_signals() {
        ruleset = ruleset.scope(Scope::from_all(abi))?;
    }
    ruleset
        .create()?
        .add_rules(path_beneath_rules(&confinement.readable, read))?
        .add_rules(path_beneath_rules(&confinement.writable, all))?
        // The link is followed here, in the program's own process.
        .add_rules(path_beneath_rules(["/proc/self"], read))?
        .add_rules(path_beneath_rules(["/dev/null"], all))?
        .restrict_self()
        .map(drop)
}
