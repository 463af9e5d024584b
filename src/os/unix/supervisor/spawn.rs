//! Starts a program with its limits, and inside the sandbox if it has one.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use crate::os::native::{self, ConfinedSpawner, Warden};
use crate::os::process::Launch;
use crate::os::unix::resource_limits::ResourceLimits;

/// A program that has just started.
pub struct SpawnedProgram {
    /// The id of its first process. A supervisor waits for all its children at once, so it needs
    /// no other handle.
    pub leader: i32,
    /// Only a sandboxed program has a warden.
    pub warden: Option<Warden>,
}

/// Starts a program. `stdio` holds its stdin, stdout and stderr.
pub fn spawn(
    launch: &Launch,
    stdio: Vec<OwnedFd>,
    sandbox: &mut ConfinedSpawner,
) -> io::Result<SpawnedProgram> {
    let stdio = stdio.try_into().map_err(|_| io::ErrorKind::InvalidInput)?;
    Ok(match &launch.confinement {
        Some(confinement) => {
            let (leader, warden) = sandbox.spawn(launch, confinement, stdio)?;
            SpawnedProgram { leader, warden: Some(warden) }
        }
        None => {
            SpawnedProgram { leader: spawn_unconfined(launch, stdio)?.id() as i32, warden: None }
        }
    })
}

fn spawn_unconfined(launch: &Launch, [stdin, stdout, stderr]: [OwnedFd; 3]) -> io::Result<Child> {
    let (program, arguments) = launch.argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut command = Command::new(program);
    command.args(arguments).current_dir(&launch.folder).envs(launch.environment.clone());
    command.stdin(stdin).stdout(stdout).stderr(stderr).process_group(0);
    let limits = ResourceLimits::of(launch);
    if !launch.is_measured {
        // This way needs no `fork`, so it is faster. But the program's peak memory starts from the
        // supervisor's, and it must inherit its limits.
        match limits.apply_during(|| command.spawn()) {
            // A script that has no `#!` line can be started only after a `fork`.
            Err(error) if error.raw_os_error() == Some(libc::ENOEXEC) => {}
            result => return result,
        }
    }
    let prepare_child = move || {
        native::die_with_parent();
        limits.apply()
    };
    // SAFETY: the closure only makes system calls. It neither allocates nor takes a lock.
    unsafe { command.pre_exec(prepare_child) }.spawn()
}
