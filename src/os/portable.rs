//! What stands in for `linux` on other Unix systems, which lack `/proc`, subreapers, CPU affinity
//! and Landlock. Each name is documented in `linux`, and most do nothing here.
//!
//! Except on macOS, nothing is known of a running program, so its limits are checked when it ends.

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

#[cfg(target_os = "macos")]
pub use super::macos::{descendants, read_usage};
pub use super::no_attaching::{StoppedProcess, admit_debuggers, check_attaching};
use super::process::{Confinement, Launch};
use super::unix::meter::WatchedProgram;
use super::unix::violation::SandboxViolation;

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn can_follow_shared_pipes() -> bool {
    false
}

pub fn adopt_orphans() {}

pub fn die_with_parent() {}

pub fn enlarge_pipe(_pipe: BorrowedFd<'_>) {}

#[cfg(not(target_os = "macos"))]
pub fn descendants(_ancestor: i32) -> Vec<i32> {
    Vec::new()
}

#[cfg(not(target_os = "macos"))]
pub fn read_usage(_program: &WatchedProgram) -> super::unix::meter::UsageReading {
    use super::process::Activity;
    use super::unix::meter::UsageReading;
    let activity = Activity { is_opaque: true, ..Activity::default() };
    UsageReading { processes: 1, activity, ..UsageReading::default() }
}

/// Another process's descriptors cannot be seen, so the output may always be open.
pub fn holds_output(_program: &WatchedProgram) -> bool {
    true
}

pub fn move_to_this_core(_program: &WatchedProgram) {}

pub fn release_thread() {}

pub fn busiest_thread(program: &WatchedProgram) -> Option<i32> {
    program.leader
}

pub fn system_files() -> Vec<PathBuf> {
    Vec::new()
}

pub fn check_sandbox() -> io::Result<()> {
    Err(io::Error::other("it needs Linux"))
}

#[derive(Default)]
pub struct ConfinedSpawner {}

impl ConfinedSpawner {
    pub fn spawn(
        &mut self,
        _launch: &Launch,
        _confinement: &Confinement,
        _stdio: [OwnedFd; 3],
    ) -> io::Result<(i32, Warden)> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// Only a program in the sandbox gets a socket in this way.
pub fn request_stand_in_socket() -> Option<UnixStream> {
    None
}

/// It has no values, because no program can be confined here.
pub enum Warden {}

impl Warden {
    pub fn listener(&self) -> BorrowedFd<'_> {
        match *self {}
    }

    pub fn check_files(&mut self) {}

    pub fn check_files_left(&mut self) {}

    pub fn answer(&mut self) {}

    pub fn has_violation(&self) -> bool {
        match *self {}
    }

    pub fn take_violation(&mut self) -> Option<SandboxViolation> {
        match *self {}
    }
}

/// It has no values, because only Linux can send `SIGKILL` when a pipe closes.
pub enum GroupKillSwitch {}

impl GroupKillSwitch {
    pub fn new() -> Option<Self> {
        None
    }

    pub fn aim_at_group(&self, _leader: i32) {}
}

/// It has no values, because the system alone places the threads.
pub enum Core {}

impl Core {
    pub fn claim() -> Option<Self> {
        None
    }

    pub fn pin_thread(&self) {}

    pub(super) fn pin_process(&self, _pid: i32) {}

    pub(super) fn unpin_process(&self, _pid: i32) {}
}

/// It has no values, because another process's memory cannot be read.
pub enum Inspector {}

impl Inspector {
    pub(super) fn of(_program: &WatchedProgram) -> Option<Self> {
        None
    }

    pub fn executable(&self) -> Option<PathBuf> {
        match *self {}
    }

    pub fn bytes_written(&self) -> Option<u64> {
        match *self {}
    }

    pub fn send_flush_signal(&self) -> bool {
        match *self {}
    }

    pub fn writable_memory(&self) -> Vec<std::ops::Range<u64>> {
        match *self {}
    }

    pub fn read_memory(&self, _range: std::ops::Range<u64>) -> Option<Vec<u8>> {
        match *self {}
    }
}
