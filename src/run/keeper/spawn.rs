//! How a keeper starts a program.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::protocol::Launch;
use crate::run::sys;

/// Returns the process's id. The keeper waits for all its children at once, so it needs no handle.
pub fn spawn(launch: &Launch, descriptors: Vec<OwnedFd>) -> io::Result<i32> {
    let mut command = command(launch, descriptors).ok_or(io::ErrorKind::InvalidInput)?;
    let limits = [
        (Resource::Stack, launch.stack_bytes),
        (Resource::Cpu, launch.cpu_seconds),
        (Resource::Fsize, launch.file_bytes),
        (Resource::Core, Some(0)),
    ];
    // A solution needs `fork`, or its peak memory would start from the keeper's. The judge's
    // programs start faster without, and inherit limits that the keeper takes on for a moment.
    if launch.cpu_seconds.is_none() && launch.confinement.is_none() {
        let own = limits.map(|(resource, _)| (resource, getrlimit(resource)));
        let child = set_limits(limits, false).and_then(|()| command.spawn());
        own.into_iter().try_for_each(|(resource, limit)| setrlimit(resource, limit))?;
        match child {
            // Only the other way runs a script that has no `#!` line.
            Err(error) if error.raw_os_error() == Some(libc::ENOEXEC) => {}
            child => return child.map(|child| child.id() as i32),
        }
    }
    let confinement = launch.confinement.clone();
    let prepare = move || {
        sys::die_with_parent();
        set_limits(limits, confinement.is_some())?;
        confinement.as_ref().map_or(Ok(()), sys::confine)
    };
    // SAFETY: the keeper has one thread, so no lock is held at the fork and the child may allocate.
    unsafe { command.pre_exec(prepare) };
    command.spawn().map(|child| child.id() as i32)
}

fn command(launch: &Launch, descriptors: Vec<OwnedFd>) -> Option<Command> {
    let (program, arguments) = launch.argv.split_first()?;
    let [stdin, stdout, stderr] = descriptors.try_into().ok()?;
    let mut command = Command::new(program);
    if launch.confinement.is_some() {
        // Variables often hold the user's secrets.
        let harmless =
            |name: &str| matches!(name, "PATH" | "LANG" | "JAVA_HOME") || name.starts_with("LC_");
        command
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(harmless)));
    }
    command.args(arguments).current_dir(&launch.folder).envs(launch.environment.clone());
    command.stdin(stdin).stdout(stdout).stderr(stderr).process_group(0);
    Some(command)
}

/// With `binding`, the program cannot raise its limit on the size of a file again.
fn set_limits(limits: [(Resource, Option<u64>); 4], binding: bool) -> io::Result<()> {
    for (resource, wanted) in limits {
        let Some(wanted) = wanted else { continue };
        let most = getrlimit(resource).maximum;
        let current = Some(wanted.min(most.unwrap_or(u64::MAX)));
        let maximum = if binding && resource == Resource::Fsize { current } else { most };
        setrlimit(resource, Rlimit { current, maximum })?;
    }
    Ok(())
}
