//! Every call that is special to an operating system.
//!
//! The names that are exported here are the whole interface. None of them shows a descriptor or
//! a signal, and only those for debuggers take a process id. So another system needs only a module
//! that defines the same names.
//!
//! Two aliases choose the code. `family` is `unix` or `windows`. `native` holds what differs within
//! a family: it is `linux`, `portable` on every other Unix, or `windows`.

mod crowding;
pub use crowding::is_crowded;

mod process;
pub use process::{
    Activity, ConfinedRole, Confinement, CrashKind, Exit, ExitStatus, HardLimits, Interruption,
    Launch, MOST_TASKS, MovedScript, PipeId, RationedResource, SandboxQuota, UsageSample,
};

#[cfg(unix)]
mod unix;
#[cfg(unix)]
use unix as family;

pub use family::identity::{Ownership, output_stream_at};
pub use family::{
    CLOSED_OUTPUT, DebuggedProcess, Handle, INTERRUPT, PipeReader, PipeWriter, ProcessTree,
    StandIn, StandInConnection, StandInListener, Supervisor, TRAITS, WaitEvent, catch_interrupt,
    catch_termination, check_debugging, crash_name, files, pipe_name, raise_open_file_limit,
    run_in_place, stand_in, system_limit, wait,
};

#[cfg(windows)]
mod windows;
#[cfg(windows)]
use windows as native;
#[cfg(windows)]
use windows as family;

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(not(target_os = "linux"))]
mod no_attaching;
#[cfg(target_os = "linux")]
use linux as native;
#[cfg(all(unix, not(target_os = "linux")))]
mod portable;
#[cfg(all(unix, not(target_os = "linux")))]
use portable as native;

pub use native::{
    Core, Inspector, StoppedProcess, admit_debuggers, can_follow_shared_pipes, check_attaching,
    check_sandbox, own_executable, release_thread, system_files,
};
