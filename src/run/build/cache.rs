//! Finished builds, shared by every colloq process of a user.
//!
//! An entry is a folder and a manifest, `KEY.json`. The manifest is written last, so a build
//! that was killed is never found. A lock on `KEY.lock` keeps two processes from building the
//! same thing.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use crate::error::{Context, Result};
use crate::files::{self, Fingerprint};
use crate::run::interrupt;
use crate::run::keeper::Keeper;

const KEPT_UNUSED: Duration = Duration::from_secs(30 * 24 * 3600);

pub struct Cache {
    root: PathBuf,
    /// Holds the cache for this process alone, where the user's cannot be written.
    _stand_in: Option<Keeper>,
    pruned: OnceLock<()>,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    folder: String,
    /// The total size of the folder's files, which tells when one has been lost.
    bytes: u64,
    /// Files outside the key that the build read, with their fingerprints.
    dependencies: Vec<(OsString, String)>,
}

pub struct Entry {
    pub folder: PathBuf,
    pub dependencies: Vec<PathBuf>,
}

impl Cache {
    pub fn open() -> Result<Self> {
        let usual =
            || etcetera::choose_base_strategy().ok().map(|base| base.cache_dir().join("colloq"));
        let chosen =
            std::env::var_os("COLLOQ_CACHE_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
        let usable = chosen.or_else(usual).and_then(|root| {
            let root = root.join("builds");
            fs::create_dir_all(&root).ok()?;
            rustix::fs::access(&root, rustix::fs::Access::WRITE_OK).ok()?;
            fs::canonicalize(root).ok()
        });
        let (root, stand_in) = match usable {
            Some(root) => (root, None),
            None => {
                let keeper = Keeper::new()?;
                (keeper.fresh_folder("builds")?, Some(keeper))
            }
        };
        Ok(Self { root, _stand_in: stand_in, pruned: OnceLock::new() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The entry for `key`. If there is none, `fill` makes it in an empty folder, and returns
    /// the other files that it depends on.
    pub fn entry(
        &self,
        key: &Fingerprint,
        fill: impl FnOnce(&Path) -> Result<Vec<PathBuf>>,
    ) -> Result<Entry> {
        let key = key.hex();
        let manifest_path = self.root.join(format!("{key}.json"));
        if let Some(entry) = self.find(&manifest_path) {
            return Ok(entry);
        }
        self.pruned.get_or_init(|| self.prune());
        let _lock = self.lock(&key)?;
        if let Some(entry) = self.find(&manifest_path) {
            return Ok(entry);
        }
        let started = SystemTime::now();
        let draft = tempfile::Builder::new()
            .prefix(&format!("{key}-"))
            .tempdir_in(&self.root)
            .writing(&self.root)?;
        let dependencies = fill(draft.path())?;
        // A header that was saved during the build may not be the one that was compiled.
        if !dependencies.iter().any(|path| changed_since(path, started)) {
            let manifest = Manifest {
                folder: files::name_of(draft.path()),
                bytes: size_of_files(draft.path()),
                dependencies: dependencies
                    .iter()
                    .map(|path| (path.into(), fingerprint(path)))
                    .collect(),
            };
            files::publish(&manifest_path, |file| file.write_all(&serde_json::to_vec(&manifest)?))?;
        }
        Ok(Entry { folder: draft.keep(), dependencies })
    }

    fn find(&self, manifest_path: &Path) -> Option<Entry> {
        let manifest: Manifest = serde_json::from_slice(&fs::read(manifest_path).ok()?).ok()?;
        let folder = self.root.join(&manifest.folder);
        let unchanged =
            manifest.dependencies.iter().all(|(path, known)| fingerprint(path.as_ref()) == *known);
        (unchanged && folder.is_dir() && size_of_files(&folder) == manifest.bytes).then(|| {
            for path in [manifest_path, &folder] {
                let _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
            }
            Entry {
                folder,
                dependencies: manifest
                    .dependencies
                    .into_iter()
                    .map(|(path, _)| path.into())
                    .collect(),
            }
        })
    }

    fn lock(&self, key: &str) -> Result<File> {
        let path = self.root.join(format!("{key}.lock"));
        let file = File::create(&path).writing(&path)?;
        // Where the file system has no locks, both build, and the manifest names one of the two.
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            interrupt::check()?;
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(file)
    }

    fn prune(&self) {
        let is_ours = |name: &[u8]| name.len() > 32 && name[..32].iter().all(u8::is_ascii_hexdigit);
        for entry in fs::read_dir(&self.root).into_iter().flatten().flatten() {
            let age = entry
                .metadata()
                .and_then(|meta| meta.modified())
                .ok()
                .and_then(|time| time.elapsed().ok());
            if age.is_some_and(|age| age > KEPT_UNUSED)
                && is_ours(entry.file_name().as_encoded_bytes())
            {
                let _ = files::remove(&entry.path());
            }
        }
    }
}

fn fingerprint(path: &Path) -> String {
    Fingerprint::default().add_file(path).map(|fingerprint| fingerprint.hex()).unwrap_or_default()
}

fn changed_since(path: &Path, moment: SystemTime) -> bool {
    let changed = |meta: fs::Metadata| {
        UNIX_EPOCH + Duration::new(meta.ctime().max(0) as u64, meta.ctime_nsec() as u32)
    };
    fs::metadata(path).map(changed).is_ok_and(|changed| changed > moment)
}

fn size_of_files(folder: &Path) -> u64 {
    // Python writes bytecode beside a validator that a script starts.
    let entries = walkdir::WalkDir::new(folder)
        .into_iter()
        .filter_entry(|entry| entry.file_name() != "__pycache__");
    entries
        .filter_map(|entry| entry.ok()?.metadata().ok())
        .filter(|meta| meta.is_file())
        .map(|meta| meta.len())
        .sum()
}
