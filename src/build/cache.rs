//! Keeps finished builds on disk, where every colloq process of a user can find them.
//!
//! An entry is a folder and a manifest, `KEY.json`. The manifest is written last, so a build
//! that was killed is never found. A lock on `KEY.lock` keeps two processes from building the
//! same thing.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use super::prune::{self, Lease};
use super::{cache_names, headers};
use crate::error::{ErrorContext, Result};
use crate::files::{self, Fingerprint};
use crate::model::cancel::{CancelToken, Scheduler};
use crate::os;
use crate::os::files::FileStamp;
use crate::process::runner::Runner;

/// The folder of finished builds, and of other results that are worth keeping between commands.
pub struct Cache {
    root: PathBuf,
    lease: Lease,
    /// If the user's cache cannot be written, this owns the temporary folder that is used instead.
    _temporary_root: Option<Runner>,
    cancel: CancelToken,
}

/// Names an entry's folder, and says what must be unchanged for the entry to be used.
#[derive(Serialize, Deserialize)]
struct Manifest {
    /// The name of the entry's folder.
    folder: String,
    /// The total size of the folder's files, which tells when one has been lost.
    bytes: u64,
    dependencies: Vec<Dependency>,
    /// The environment variables that the build read, as Rust's `option_env!` does. Each has its
    /// name and the hash of its value.
    #[serde(default)]
    variables: Vec<(String, String)>,
}

/// A file that the build read, or would have read if it had existed. The cache key does not cover
/// its contents, so it is checked each time that the entry is looked up.
#[derive(Serialize, Deserialize)]
struct Dependency {
    path: StoredPath,
    /// It is `None` if the file did not exist.
    stamp: Option<FileStamp>,
    /// The hash of the file, kept only if it changed in the 3 seconds before the build. Where the
    /// file system's clock is coarse, a second change so soon may leave `stamp` the same.
    contents: Option<String>,
}

/// A path in JSON, whose strings cannot hold one that is not UTF-8.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredPath {
    Text(String),
    Other(OsString),
}

impl Manifest {
    /// Returns `None` if a dependency changed during the build. The build may have read its old
    /// text. Without a manifest, the entry is used this once and is never found again.
    fn of(folder: &Path, dependencies: &[PathBuf], build_began: SystemTime) -> Option<Self> {
        let dependencies: Vec<Dependency> =
            dependencies.iter().map(|path| Dependency::of(path, build_began)).collect();
        let mut stamps = dependencies.iter().filter_map(|dependency| dependency.stamp);
        if stamps.any(|stamp| stamp.changed() > build_began) {
            return None;
        }
        let with_fingerprint = |name: String| {
            let fingerprint = fingerprint_of_variable(&name);
            (name, fingerprint)
        };
        Some(Self {
            folder: files::name_of(folder),
            bytes: size_of_files(folder),
            dependencies,
            variables: headers::variables_read(folder).into_iter().map(with_fingerprint).collect(),
        })
    }

    /// Whether the entry in `folder` is whole, and all that it was built from is unchanged.
    fn is_valid(&self, folder: &Path) -> bool {
        self.dependencies.iter().all(Dependency::is_unchanged)
            && self.variables.iter().all(|(name, hash)| fingerprint_of_variable(name) == *hash)
            && folder.is_dir()
            && size_of_files(folder) == self.bytes
    }
}

impl Dependency {
    fn of(path: &Path, build_began: SystemTime) -> Self {
        let stamp = FileStamp::of(path);
        let is_fresh =
            stamp.is_some_and(|stamp| stamp.changed() + Duration::from_secs(3) > build_began);
        let contents = if is_fresh { Some(fingerprint_of_file(path)) } else { None };
        let path = match path.to_str() {
            Some(text) => StoredPath::Text(text.into()),
            None => StoredPath::Other(path.into()),
        };
        Self { path, stamp, contents }
    }

    fn path(&self) -> &Path {
        match &self.path {
            StoredPath::Text(text) => text.as_ref(),
            StoredPath::Other(name) => name.as_ref(),
        }
    }

    fn is_unchanged(&self) -> bool {
        FileStamp::of(self.path()) == self.stamp
            && self.contents.as_ref().is_none_or(|hash| fingerprint_of_file(self.path()) == *hash)
    }
}

/// A finished folder in the cache.
#[derive(Clone)]
pub struct Entry {
    pub folder: PathBuf,
    /// The paths outside the folder at which a change makes the entry stale.
    pub dependencies: Vec<PathBuf>,
}

impl Cache {
    pub fn open(cancel: &CancelToken) -> Result<Self> {
        let mut temporary_root = None;
        let root = match writable_user_cache() {
            Some(root) => root,
            None => temporary_root.insert(Runner::default()).fresh_folder("builds")?,
        };
        let lease = Lease::take(&root, cancel)?;
        Ok(Self { root, lease, _temporary_root: temporary_root, cancel: cancel.clone() })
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
        self.entry_until(key, &self.cancel, fill)
    }

    /// As [`Self::entry`], but `cancel` ends the wait for another process that makes the same entry.
    pub fn entry_until(
        &self,
        key: &Fingerprint,
        cancel: &CancelToken,
        fill: impl FnOnce(&Path) -> Result<Vec<PathBuf>>,
    ) -> Result<Entry> {
        if let Some(entry) = self.existing(key) {
            return Ok(entry);
        }
        let stem = cache_names::stem(key);
        let _lock = self.lock(&stem, cancel)?;
        // Another process may have made the entry while this one waited for the lock.
        if let Some(entry) = self.existing(key) {
            return Ok(entry);
        }
        let build_began = SystemTime::now();
        let draft = tempfile::Builder::new()
            .prefix(&format!("{stem}-"))
            .tempdir_in(&self.root)
            .writing(&self.root)?;
        let dependencies = fill(draft.path())?;
        if let Some(manifest) = Manifest::of(draft.path(), &dependencies, build_began) {
            let write_json = |file: &mut File| file.write_all(&serde_json::to_vec(&manifest)?);
            files::write_atomically(&self.manifest_path(key), write_json)?;
            self.count_size_of(&self.manifest_path(key));
        }
        self.count_size_of(draft.path());
        // Pruning spares what was used after the oldest running colloq process took its `Lease`.
        // Touch the folder so that it counts as such, even where the file system's clock is coarse.
        touch(draft.path());
        Ok(Entry { folder: draft.keep(), dependencies })
    }

    /// A folder that holds only one file, with this text, at the relative path `name`.
    pub fn folder_with_file(&self, name: &str, text: &str) -> Result<PathBuf> {
        let fill = |folder: &Path| files::write(&folder.join(name), text).map(|()| Vec::new());
        Ok(self.entry(Fingerprint::default().add(name).add(text), fill)?.folder)
    }

    /// The path of a file with this text. It is alone in its folder, and its path ends in `name`.
    pub fn file(&self, name: &str, text: &str) -> Result<PathBuf> {
        Ok(self.folder_with_file(name, text)?.join(name))
    }

    /// The entry for `key`, if it is finished and up to date.
    pub fn existing(&self, key: &Fingerprint) -> Option<Entry> {
        let manifest_path = self.manifest_path(key);
        let manifest: Manifest = serde_json::from_slice(&fs::read(&manifest_path).ok()?).ok()?;
        let folder = self.root.join(&manifest.folder);
        if !manifest.is_valid(&folder) {
            return None;
        }
        touch(&manifest_path);
        touch(&folder);
        let paths = manifest.dependencies.iter().map(|dependency| dependency.path().to_owned());
        Some(Entry { folder, dependencies: paths.collect() })
    }

    fn manifest_path(&self, key: &Fingerprint) -> PathBuf {
        self.root.join(format!("{}.json", cache_names::stem(key)))
    }

    /// Waits until no other process builds this entry. The lock lasts as long as the returned file.
    fn lock(&self, stem: &str, cancel: &CancelToken) -> Result<File> {
        let path = self.root.join(format!("{stem}.lock"));
        let file = File::create(&path).writing(&path)?;
        // The file stays even if the build fails, so it counts towards the cache's size.
        self.count_size_of(&path);
        // If the file system has no locks, two processes may build the same entry. Each has its own
        // folder, and the manifest that is written last wins.
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            cancel.check()?;
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(file)
    }

    /// A folder that a tool keeps up to date by itself, and a lock that keeps others out of it.
    pub fn workspace(&self, key: &Fingerprint) -> Result<(PathBuf, File)> {
        let stem = cache_names::stem(key);
        let lock = self.lock(&stem, &self.cancel)?;
        let folder = self.root.join(format!("{stem}-work"));
        fs::create_dir_all(&folder).writing(&folder)?;
        touch(&folder);
        Ok((folder, lock))
    }

    /// Counts a new file, or a folder that has been filled, towards the cache's size.
    pub fn count_size_of(&self, folder: &Path) {
        self.lease.add(prune::size_on_disk(folder));
    }

    /// Notes on disk that `key` has been asked for, and tells whether an earlier call had noted that.
    pub fn mark_as_wanted(&self, key: &Fingerprint) -> bool {
        let path = self.root.join(format!("{}.mark", cache_names::stem(key)));
        File::create_new(&path).is_err() && path.exists()
    }
}

/// Creates the user's cache if need be, and returns its real path. Returns `None` if it cannot be
/// written.
fn writable_user_cache() -> Option<PathBuf> {
    let folder = match std::env::var_os("COLLOQ_CACHE_DIR") {
        Some(chosen) if !chosen.is_empty() => PathBuf::from(chosen),
        _ => etcetera::choose_base_strategy().ok()?.cache_dir().join("colloq"),
    };
    let root = folder.join("builds");
    fs::create_dir_all(&root).ok()?;
    os::files::check_writable(&root).ok()?;
    Some(os::files::plain_path(&fs::canonicalize(root).ok()?))
}

/// Records that a file has been used, which keeps it from being pruned.
fn touch(path: &Path) {
    let _ = os::files::touch(path);
}

fn fingerprint_of_variable(name: &str) -> String {
    let mut value = Fingerprint::default();
    value.add(format!("{:?}", std::env::var_os(name)));
    value.hex()
}

fn fingerprint_of_file(path: &Path) -> String {
    Fingerprint::default().add_file(path).map(|fingerprint| fingerprint.hex()).unwrap_or_default()
}

fn size_of_files(folder: &Path) -> u64 {
    // Python may add `__pycache__` to a finished entry when it runs code from there. That must not
    // change the size, or the entry would look damaged.
    let entries = walkdir::WalkDir::new(folder)
        .into_iter()
        .filter_entry(|entry| entry.file_name() != "__pycache__");
    entries
        .filter_map(|entry| entry.ok()?.metadata().ok())
        .filter(|metadata| metadata.is_file())
        .map(|metadata| metadata.len())
        .sum()
}
