//! The code for Windows, where a job object does what a supervisor process does on Unix. Each
//! exported name means what it does in `unix` or `linux`.

mod endings;
mod events;
pub mod files;
mod handles;
pub mod identity;
mod in_place;
mod inspector;
mod job;
mod members;
mod ntdll;
mod overlapped;
mod pipes;
mod spawn;
mod stack_size;
mod stand_in;
mod supervisor;
mod waits;
mod write_queue;

use std::io;
use std::path::PathBuf;

pub use endings::{
    CLOSED_OUTPUT, INTERRUPT, catch_termination, catch_termination as catch_interrupt, crash_name,
};
pub use events::{WaitEvent, wait};
pub use in_place::run_in_place;
pub use inspector::Inspector;
pub use pipes::{Handle, PipeReader, PipeWriter, pipe_name};
pub use stand_in::{StandIn, StandInConnection, StandInListener, stand_in};
pub use supervisor::{Core, ProcessTree, Supervisor};

pub use super::no_attaching::{StoppedProcess, admit_debuggers, check_attaching};
use super::process::{RationedResource, SystemTraits};

pub const TRAITS: SystemTraits = SystemTraits {
    languages: include_str!("languages.toml"),
    has_powershell: true,
    needs_ascii_names: true,
    must_poll_named_pipes: false,
    looking_stirs_threads: true,
    obeys_interpreter_lines: false,
};

/// Two programs cannot be joined directly, because asking a pipe what it holds would block while a
/// program reads it.
pub fn can_follow_shared_pipes() -> bool {
    false
}

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn system_limit(_resource: RationedResource) -> Option<u64> {
    None
}

pub fn raise_open_file_limit(wanted: u64) -> u64 {
    wanted
}

pub fn release_thread() {}

pub fn system_files() -> Vec<PathBuf> {
    Vec::new()
}

pub fn check_sandbox() -> io::Result<()> {
    Err(io::Error::other("it needs Linux's Landlock and seccomp, which WSL 2 has"))
}

pub fn check_debugging() -> io::Result<()> {
    Err(io::Error::other("`debug` does not work on Windows, except in WSL"))
}

/// Nothing can be done with it, because [`check_debugging`] lets no process be debugged.
pub struct DebuggedProcess;

impl DebuggedProcess {
    pub fn with_id(_id: u32) -> Self {
        Self
    }

    pub fn is_alive(&self) -> bool {
        false
    }

    pub fn interrupt(&self) {}

    pub fn terminate(&self) {}

    pub fn kill(&self) {}
}
