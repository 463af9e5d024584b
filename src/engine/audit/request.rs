//! The request for an audit.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::engine::request::{CaseChoice, RunRequest};

pub struct AuditRequest<'a> {
    /// The judge, the cases and the right solution, as `run` would take them.
    pub run: RunRequest<'a>,
    /// No further edit is played after this long.
    pub time: Duration,
    /// The file of a saved finding. If it is set, only that finding's dialogue is played.
    pub finding: Option<PathBuf>,
    pub repeat: RepeatFinding<'a>,
}

/// Writes the command that plays the finding in a file again, on a case.
pub type RepeatFinding<'a> = &'a (dyn Fn(CaseChoice<'_>, &Path) -> String + Sync);
