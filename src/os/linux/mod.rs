//! Every call that only Linux has.

mod cores;
mod inspector;
mod procfs;
mod sample;
mod sandbox;
mod waits;

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

pub use cores::{Core, gather, release_thread};
pub use inspector::{Inspector, busiest_thread};
pub use procfs::descendants;
pub use sample::{holds_output, read};
pub use sandbox::{Warden, check_sandbox, confine, system_files};

/// A statically linked glibc would look up a home folder in the system's plug-ins, which are
/// made for another glibc and may crash.
#[cfg(target_env = "gnu")]
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = {
    unsafe extern "C" {
        fn __nss_configure_lookup(
            database: *const libc::c_char,
            services: *const libc::c_char,
        ) -> i32;
    }
    extern "C" fn use_no_plug_ins() {
        // SAFETY: both texts end in a zero, and before `main` there is one thread.
        unsafe {
            // The address of the dynamic loader.
            if libc::getauxval(libc::AT_BASE) == 0 {
                __nss_configure_lookup(c"passwd".as_ptr(), c"files".as_ptr());
            }
        }
    }
    use_no_plug_ins
};

pub fn own_executable() -> io::Result<PathBuf> {
    // Without /proc, the kernel still tells the path that it was asked to execute.
    std::env::current_exe().or_else(|_| {
        std::path::absolute(std::ffi::OsStr::from_bytes(rustix::param::linux_execfn().to_bytes()))
    })
}

/// Without the relay, only the system can tell how a dialogue goes.
pub fn can_follow_shared_pipes() -> bool {
    waits::shows_calls()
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

/// Makes the kernel kill a process group when this process dies, however it dies.
///
/// It is a pipe whose ends are both set to send `SIGKILL` when the other one closes. Unlike
/// [`die_with_parent`], it needs no `fork` and reaches a wrapper's children too.
pub struct Tripwire([OwnedFd; 2]);

impl Tripwire {
    pub fn new() -> Option<Self> {
        /// Missing from `libc`. It has this number on every architecture that Rust supports.
        const F_SETSIG: i32 = 10;
        let (reader, writer) = std::io::pipe().ok()?;
        let tripwire = Self([reader.into(), writer.into()]);
        let is_set =
            tripwire.set(F_SETSIG, libc::SIGKILL) && tripwire.set(libc::F_SETFL, libc::O_ASYNC);
        is_set.then_some(tripwire)
    }

    /// The kernel remembers the group itself, so a later group with the same id is safe.
    pub fn aim_at_group(&self, leader: i32) {
        self.set(libc::F_SETOWN, -leader);
    }

    fn set(&self, command: i32, value: i32) -> bool {
        // SAFETY: the descriptors are open, and each command that is passed takes an integer.
        self.0.iter().all(|end| unsafe { libc::fcntl(end.as_raw_fd(), command, value) } != -1)
    }
}
