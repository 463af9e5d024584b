//! The sandbox, which confines a program without needing privileges.
//!
//! Landlock limits the files that the program can open, and a seccomp filter refuses dangerous
//! system calls. Calls that neither can decide alone are passed to the supervisor's [`Warden`].

mod bpf;
mod calls;
mod files;
mod scratch;
mod services;
mod warden;

use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use rustix::thread::{CapabilitySet, CapabilitySets};

pub use files::system_files;
pub use services::request_stand_in_socket;
pub use warden::Warden;

use crate::os::process::Confinement;
use crate::os::unix::messages;

/// Fails, with the reason, unless the kernel can enforce every part of the sandbox.
pub fn check_sandbox() -> io::Result<()> {
    let abi = files::LandlockAbi::of_kernel()?;
    // A filter cannot be removed again, so it is tried on a thread that ends at once.
    let tried = std::thread::spawn(move || {
        rustix::thread::set_no_new_privs(true)?;
        calls::hold_calls_for_warden(abi, &Confinement::default()).map(drop)
    });
    match tried.join().map_err(|_| io::ErrorKind::Other)? {
        Ok(()) => Ok(()),
        Err(error) if error.raw_os_error() == Some(libc::EBUSY) => Err(io::Error::other(
            "it needs seccomp's notifications, which a container or an outer sandbox has taken",
        )),
        Err(error) => Err(io::Error::other(format!("it needs seccomp filters: {error}"))),
    }
}

/// Confines the calling process, which must have one thread, and all that it starts. The descriptor
/// that its [`Warden`] listens to is sent through `socket`.
pub fn confine(confinement: &Confinement, socket: &UnixStream) -> io::Result<()> {
    let abi = files::LandlockAbi::of_kernel()?;
    // In a session of its own, the program cannot join another's process group and then signal that
    // group.
    rustix::process::setsid()?;
    files::restrict(confinement, abi).map_err(io::Error::other)?;
    // Root's capabilities would reach past both guards. Landlock has set `no_new_privs`, so
    // they do not come back with `exec`.
    let none = CapabilitySet::empty();
    rustix::thread::set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?;
    let listener = calls::hold_calls_for_warden(abi, confinement)?;
    messages::send(socket, &(), &[listener.as_fd()])?;
    calls::refuse_calls(abi, confinement)
}
