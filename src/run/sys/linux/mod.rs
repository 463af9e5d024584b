//! Every call that only Linux has.

mod cores;
mod observe;
mod procfs;
mod sandbox;

use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

pub use cores::{Core, gather};
pub use observe::{holds_output, observe, python_process, writable_memory};
pub use procfs::descendants;
pub use sandbox::{check_sandbox, confine};

pub fn own_executable() -> io::Result<PathBuf> {
    // Without /proc, the kernel still tells the path that it was asked to execute.
    std::env::current_exe().or_else(|_| {
        std::path::absolute(std::ffi::OsStr::from_bytes(rustix::param::linux_execfn().to_bytes()))
    })
}

/// Makes this process the parent of every descendant whose own parent ends.
pub fn adopt_orphans() {
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

pub fn die_with_parent() {
    let _ = rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL));
}

/// Grows a pipe to the 1 MiB that contest judges give, where the user's quota allows.
pub fn enlarge_pipe(pipe: BorrowedFd<'_>) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}
