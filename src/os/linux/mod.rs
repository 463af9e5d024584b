//! Every call that only Linux has.

mod attaching;
mod cores;
mod inspector;
mod kill_switch;
mod procfs;
mod sample;
mod sandbox;
#[cfg(target_env = "gnu")]
mod static_glibc;
mod waits;

use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

pub use attaching::{StoppedProcess, admit_debuggers, check_attaching};
pub use cores::{Core, move_to_this_core, release_thread};
pub use inspector::{Inspector, busiest_thread};
pub use kill_switch::{GroupKillSwitch, die_with_parent};
pub use procfs::descendants;
pub use sample::{holds_output, read_usage};
pub use sandbox::{ConfinedSpawner, Warden, check_sandbox, request_stand_in_socket, system_files};

pub fn own_executable() -> io::Result<PathBuf> {
    // Without /proc, the kernel still tells the path that it was asked to execute.
    std::env::current_exe().or_else(|_| {
        std::path::absolute(std::ffi::OsStr::from_bytes(rustix::param::linux_execfn().to_bytes()))
    })
}

/// Whether two programs may be joined by pipes directly. colloq then does not see their messages,
/// so it must be able to see what each program waits for.
pub fn can_follow_shared_pipes() -> bool {
    waits::shows_calls()
}

/// Makes this process the parent of every descendant whose own parent ends.
pub fn adopt_orphans() {
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

/// Grows a pipe to the 1 MiB that contest judges give, where the user's quota allows.
pub fn enlarge_pipe(pipe: BorrowedFd<'_>) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}
