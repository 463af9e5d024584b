//! Every program is started by a *supervisor*: a second copy of this executable, which runs one
//! program at a time.
//!
//! - It is small, and a child's peak memory starts from its parent's size.
//! - It adopts orphans, so its descendants are exactly the program's processes.
//! - It holds the program to its ceiling while colloq is suspended.
//! - When colloq ends, by `SIGKILL` too, it kills the program and removes its own folder.

mod client;
mod fork_server;
mod server;
mod spawn;

pub use client::{ProcessTree, Supervisor};
