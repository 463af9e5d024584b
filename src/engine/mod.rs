//! The commands that run programs. Each takes a request, a sink for its events and a cancel
//! token, and knows nothing of the command line or the terminal.

pub mod audit;
mod case_runner;
mod cases;
mod context;
mod deadline;
pub mod debug;
mod explain;
pub mod export;
mod files_read;
mod generate;
mod generated_files;
mod identity;
mod interact;
mod judge_builds;
mod last_failure;
mod opening;
mod out_of_step;
mod package_bounds;
mod play;
mod pool;
mod prepare;
mod repetition;
pub mod request;
mod run;
mod saved_folders;
mod skipping;
mod solutions;
mod store;
mod stress;
mod stress_finding;
mod verify;
pub mod worker;

pub use generate::generate;
pub use interact::interact;
pub use play::{Keyboard, play};
pub use run::{replay, run};
pub use saved_folders::is_marked as is_saved_folder;
pub use stress::stress;
pub use stress_finding::StressFinding;
pub use verify::verify;
