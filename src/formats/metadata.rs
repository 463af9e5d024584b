//! What the readers of packages share: limits on their files, and the errors that they give.

use std::path::Path;
use std::time::Duration;

use crate::error::{Error, Result};

/// The largest file of metadata.
pub const LARGEST_METADATA_MIB: u64 = 4;

pub fn not_interactive(metadata: &Path, sign: &str) -> Error {
    Error::in_file(
        metadata,
        format!(
            "the problem is not interactive ({sign}), and colloq judges only interactive problems"
        ),
    )
}

pub fn unsupported(path: &Path, feature: impl std::fmt::Display) -> Error {
    Error::in_file(path, format!("{feature} is not supported"))
}

/// A limit in seconds, as a file states it.
pub fn duration(seconds: f64, name: &str, path: &Path) -> Result<Duration> {
    let legal =
        Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero() && seconds <= 1e6);
    legal.ok_or_else(|| {
        Error::in_file(path, format!("{name} is {seconds}; expected a positive number of seconds"))
    })
}
