//! What `export` is asked for.

use std::path::PathBuf;
use std::time::Duration;

use crate::engine::request::JudgeRequest;
use crate::formats::export::target::TargetFormat;

/// What every export needs.
#[derive(Clone)]
pub struct ExportRequest {
    pub judge: JudgeRequest,
    /// The export must judge these as the original does. A package also holds them.
    pub solutions: Vec<PathBuf>,
    /// How many cases a one-file judge draws in each subtask.
    pub cases: Option<u64>,
    pub seed: u64,
    /// The case file of the sample, if the setter has chosen one.
    pub sample: Option<PathBuf>,
}

/// What only a package needs.
pub struct PackageRequest {
    pub format: TargetFormat,
    /// The solutions that must not get the full score.
    pub wrong_solutions: Vec<PathBuf>,
    /// The setter's own case files, and folders of them.
    pub inputs: Vec<PathBuf>,
    /// How long the search may take for each solution, if the user has chosen that.
    pub search_time: Option<Duration>,
    /// The UUID of the export that this one replaces.
    pub earlier_uuid: Option<String>,
}
