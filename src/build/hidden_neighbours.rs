//! The files beside a problem's script that the sandbox hides from it.
//!
//! In the sandbox, a script outside any package runs from a copy. If its neighbours were simply
//! missing there, the script might go on without them, and rule wrongly. So the copy gets a link to
//! each file that the script names. The sandbox lets no program follow such a link, and colloq
//! learns which file was wanted.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::error::{ErrorContext, Result};
use crate::files::{self, Fingerprint};
use crate::os;
use crate::process::local_files::reachable_from;

#[derive(Clone, Default)]
pub struct HiddenNeighbours {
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
        Self { targets }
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
