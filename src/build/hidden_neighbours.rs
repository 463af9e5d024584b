//! The files beside a problem's script that the sandbox hides from it.
//!
//! In the sandbox, a script outside any package runs from a copy. If its neighbours were simply
//! missing there, the script might go on without them, and rule wrongly. So the sandbox's warden is
//! told the original's folder, and looks there for each file that the script fails to open.
//!
//! A script may also test whether a file exists, or import it, without trying to open it. So the copy
//! gets a link to each neighbour that the script names. The sandbox lets no program follow such a link.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::error::{ErrorContext, Result};
use crate::files::{self, Fingerprint};
use crate::os::{self, MovedScript};
use crate::process::local_files::reachable_from;

#[derive(Clone)]
pub struct HiddenNeighbours {
    original_folder: PathBuf,
    /// The absolute path of each file, by its path from the script's folder.
    targets: BTreeMap<PathBuf, PathBuf>,
}

impl HiddenNeighbours {
    /// `script` must be an absolute path.
    pub fn of(script: &Path) -> Self {
        let with_relative_path = |target: PathBuf| {
            Some((target.strip_prefix(files::folder_of(script)).ok()?.to_owned(), target))
        };
        let targets = reachable_from(script).into_iter().filter_map(with_relative_path).collect();
        Self { original_folder: files::folder_of(script).to_owned(), targets }
    }

    /// What the warden needs to know, if the script's copy is in this folder.
    pub fn moved_to(&self, copy_folder: PathBuf) -> MovedScript {
        let original_folder = self.original_folder.clone().into();
        MovedScript { original_folder, copy_folder: copy_folder.into() }
    }

    /// Adds the links to the key of a build.
    pub fn add_to(&self, key: &mut Fingerprint) {
        for target in self.targets.values() {
            key.add(target.as_os_str().as_encoded_bytes());
        }
    }

    /// Makes the links in the folder that holds the script's copy. A file that is there stays.
    pub fn link_in(&self, folder: &Path) -> Result<()> {
        for (relative, target) in &self.targets {
            let link = folder.join(relative);
            if !link.exists() {
                std::fs::create_dir_all(files::folder_of(&link)).writing(&link)?;
                os::files::link(target, &link).writing(&link)?;
            }
        }
        Ok(())
    }
}
