//! Confining a program without privileges. Landlock guards files, and seccomp refuses calls.
//! What neither can decide alone is asked of the supervisor's [`Warden`].

mod calls;
mod files;
mod scratch;
mod warden;

use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

pub use files::system_files;
use rustix::thread::{CapabilitySet, CapabilitySets};
pub use warden::Warden;

use crate::os::process::Confinement;
use crate::os::unix::messages;

/// Fails unless the kernel can enforce every guard.
pub fn check_sandbox() -> io::Result<()> {
    let level = files::Level::of_kernel()?;
    // A filter cannot be taken off again, so a thread of its own tries it.
    let tried = std::thread::spawn(move || {
        rustix::thread::set_no_new_privs(true)?;
        calls::ask_warden(level, false).map(drop)
    });
    tried.join().map_err(|_| io::ErrorKind::Other)?.map_err(|error| match error.raw_os_error() {
        Some(libc::EBUSY) => io::Error::other(
            "it needs seccomp's notifications, which a container or an outer sandbox has taken",
        ),
        _ => io::Error::other(format!("it needs seccomp filters: {error}")),
    })
}

/// Confines the calling process, which must have one thread, and all that it starts. What its
/// [`Warden`] needs goes out through `socket`.
pub fn confine(confinement: &Confinement, socket: &UnixStream) -> io::Result<()> {
    let level = files::Level::of_kernel()?;
    // In a session of its own, it cannot join another's group and then signal that group.
    rustix::process::setsid()?;
    files::restrict(confinement, level).map_err(io::Error::other)?;
    // Root's capabilities would reach past both guards. Landlock has set `no_new_privs`, so
    // they do not come back with `exec`.
    let none = CapabilitySet::empty();
    rustix::thread::set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?;
    let listener = calls::ask_warden(level, confinement.is_compiler)?;
    messages::send(socket, &(), &[listener.as_fd()])?;
    calls::refuse(level, confinement.is_compiler)
}
