//! Tells when a folder is so full that colloq does not wait for its removal.

use std::path::Path;

/// A folder with more entries than this counts as crowded.
const CROWD: usize = 200;

/// Whether a folder holds so many entries that removing them may take seconds.
pub fn is_crowded(folder: &Path) -> bool {
    walkdir::WalkDir::new(folder).into_iter().nth(CROWD).is_some()
}
