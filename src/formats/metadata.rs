//! Helpers that the package readers share, to find and read files and to word common errors.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::files;
use crate::model::dialect::StatedWiring;
use crate::model::recipe::Recipe;

/// The language variants that are tried for an ICPC submission, in order. ICPC contests run Python
/// on PyPy and have a new compiler, but an old package may need an old C++ standard.
pub const ICPC_VARIANTS: &[&str] = &["pypy", "cpp26", "cpp23", "cpp20", "cpp17", "cpp14"];

/// The size limit for a file of metadata, such as `problem.yaml`.
pub const LARGEST_METADATA_MIB: u64 = 4;

/// What a reader may need beside the package's files.
pub struct ReaderContext<'a> {
    /// The wiring that the user stated, which overrides what the package says.
    pub stated_wiring: StatedWiring,
    /// The user asks for the package's adaptive interactor.
    pub wants_adversary: bool,
    /// It is called with the package's folder, before any of its files is read.
    pub admit_folder: &'a dyn Fn(&Path) -> Result<()>,
    /// Runs one of the package's programs, and returns its output.
    pub run: &'a dyn Fn(&Recipe) -> Result<Vec<u8>>,
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = files::read_text(path, LARGEST_METADATA_MIB)?;
    serde_json::from_str(&text).map_err(|error| Error::in_file(path, error))
}

/// Lists a folder's entries. A folder that does not exist has none.
pub fn list_if_any(folder: &Path) -> Result<Vec<PathBuf>> {
    if folder.is_dir() { files::list(folder) } else { Ok(Vec::new()) }
}

/// The path, if a file is there.
pub fn existing_file(path: PathBuf) -> Option<PathBuf> {
    if path.is_file() { Some(path) } else { None }
}

/// The path, if a folder is there.
pub fn existing_folder(path: PathBuf) -> Option<PathBuf> {
    if path.is_dir() { Some(path) } else { None }
}

/// The error for a package whose problem is not interactive. `evidence` says what shows that.
pub fn not_interactive(metadata: &Path, evidence: &str) -> Error {
    Error::in_file(
        metadata,
        format!(
            "the problem is not interactive ({evidence}), and colloq judges only interactive problems"
        ),
    )
}

/// The error for a file that uses a feature which colloq lacks.
pub fn unsupported(path: &Path, feature: impl std::fmt::Display) -> Error {
    Error::in_file(path, format!("{feature} is not supported"))
}

/// Checks a number of seconds that the file at `path` states for the limit called `name`.
pub fn checked_duration(seconds: f64, name: &str, path: &Path) -> Result<Duration> {
    match Duration::try_from_secs_f64(seconds) {
        Ok(time) if !time.is_zero() && seconds <= 1e6 => Ok(time),
        _ => {
            let cause = format!("{name} is {seconds}; expected a positive number of seconds");
            Err(Error::in_file(path, cause))
        }
    }
}
