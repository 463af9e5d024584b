//! The code that all Unix systems share. What differs between them comes from `os::native`.

mod debugged;
pub(super) mod events;
pub mod files;
pub mod identity;
mod in_place;
mod limits;
pub(in crate::os) mod messages;
pub(super) mod meter;
mod pipes;
pub(super) mod resource_limits;
pub(super) mod signals;
mod stand_in;
mod supervisor;
pub(super) mod violation;

pub use debugged::{DebuggedProcess, check_debugging};
pub use events::{WaitEvent, wait};
pub use in_place::run_in_place;
pub use limits::{raise_open_file_limit, system_limit};
pub use pipes::{Handle, PipeReader, PipeWriter, pipe_name};
pub use signals::{CLOSED_OUTPUT, INTERRUPT, catch_interrupt, catch_termination, crash_name};
pub use stand_in::{StandIn, StandInConnection, StandInListener, stand_in};
pub use supervisor::{ProcessTree, Supervisor};

use super::process::SystemTraits;

pub const TRAITS: SystemTraits = SystemTraits {
    languages: "",
    has_powershell: false,
    needs_ascii_names: false,
    must_poll_named_pipes: cfg!(target_os = "macos"),
    looking_stirs_threads: false,
    obeys_interpreter_lines: true,
};
