//! Systems without `/proc`, subreapers, affinity or Landlock. Limits are then checked when a
//! program ends, and a deadlock runs into the wall limit.

use std::io;
use std::os::fd::BorrowedFd;
use std::path::PathBuf;

use super::{Confinement, Snapshot, Subject, Unwaited};

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn adopt_orphans() {}

pub fn die_with_parent() {}

pub fn enlarge_pipe(_pipe: BorrowedFd<'_>) {}

pub fn descendants(_ancestor: i32) -> Vec<i32> {
    Vec::new()
}

pub fn observe(_subject: &Subject, _unwaited: &mut Unwaited) -> Snapshot {
    Snapshot { processes: 1, opaque: true, ..Snapshot::default() }
}

pub fn holds_output(_subject: &Subject) -> bool {
    true
}

pub fn python_process(_subject: &Subject) -> Option<i32> {
    None
}

pub fn writable_memory(_subject: &Subject) -> Option<Vec<u8>> {
    None
}

pub struct Core;

impl Core {
    pub fn claim() -> Option<Self> {
        None
    }

    pub fn pin(&self, _process: Option<i32>) {}

    pub fn unpin(&self, _process: i32) {}
}

pub fn gather(_subject: &Subject) {}

pub fn check_sandbox() -> io::Result<()> {
    Err(io::Error::other("it needs Linux"))
}

pub fn confine(_confinement: &Confinement) -> io::Result<()> {
    check_sandbox()
}
