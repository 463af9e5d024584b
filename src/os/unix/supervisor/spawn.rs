//! How a supervisor starts a program.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::os::native::{self, Warden};
use crate::os::process::Launch;
use crate::os::unix::signals;

/// Returns the process's id. A supervisor waits for all its children at once, and needs no handle.
pub fn spawn(launch: &Launch, descriptors: Vec<OwnedFd>) -> io::Result<(i32, Option<Warden>)> {
    let mut command = command(launch, descriptors).ok_or(io::ErrorKind::InvalidInput)?;
    // For systems on which the supervisor cannot read the time of a running program.
    let cpu = launch.ceiling.filter(|_| launch.is_measured).map(|ceiling| ceiling.cpu);
    let limits = [
        (Resource::Stack, launch.stack_bytes),
        (Resource::Cpu, cpu.map(|cpu| cpu.as_secs().saturating_add(2))),
        (Resource::Fsize, launch.file_bytes),
        (Resource::Core, Some(0)),
    ];
    // Without `fork`, a program's peak memory starts from the supervisor's. But it starts faster,
    // and inherits limits that the supervisor takes on for a moment.
    if !launch.is_measured && launch.confinement.is_none() {
        let own = limits.map(|(resource, _)| (resource, getrlimit(resource)));
        let child = set_limits(limits, false).and_then(|()| command.spawn());
        own.into_iter().try_for_each(|(resource, limit)| setrlimit(resource, limit))?;
        match child {
            // Only the other way runs a script that has no `#!` line.
            Err(error) if error.raw_os_error() == Some(libc::ENOEXEC) => {}
            child => return child.map(|child| (child.id() as i32, None)),
        }
    }
    let (ours, theirs) =
        launch.confinement.as_ref().map(|_| UnixStream::pair()).transpose()?.unzip();
    let mut warden = ours.map(|socket| Warden::new(socket, launch));
    let confinement = launch.confinement.clone().zip(theirs);
    let prepare = move || {
        native::die_with_parent();
        set_limits(limits, confinement.is_some())?;
        confinement.as_ref().map_or(Ok(()), |(own, socket)| native::confine(own, socket))
    };
    // SAFETY: a supervisor has one thread, so no lock is held at the fork, and the child may
    // allocate.
    unsafe { command.pre_exec(prepare) };
    let leader = command.spawn()?.id() as i32;
    // With the child's end closed here too, a child that was killed cannot keep us waiting.
    drop(command);
    let watched = warden.iter_mut().try_for_each(|warden| warden.watch(leader));
    watched.inspect_err(|_| signals::send(-leader, libc::SIGKILL)).map(|()| (leader, warden))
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
    } else {
        // A confined program gets its group with a session of its own.
        command.process_group(0);
    }
    command.args(arguments).current_dir(&launch.folder).envs(launch.environment.clone());
    command.stdin(stdin).stdout(stdout).stderr(stderr);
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
