//! Keeps the cache within its size.
//!
//! Each process that uses the cache holds a lock on a lease file. Nothing is removed that was
//! used after the oldest lease began, since a program may be running from it.

use std::fs::{self, File, TryLockError};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use tempfile::NamedTempFile;

use super::cache_names;
use crate::error::{Error, ErrorContext, Result};
use crate::files::{self, MIB};
use crate::model::cancel::CancelToken;

const LIMIT_VARIABLE: &str = "COLLOQ_CACHE_MIB";
const DEFAULT_LIMIT_MIB: u64 = 2048;
const DAY: Duration = Duration::from_secs(24 * 3600);
const KEPT_UNUSED: Duration = Duration::from_secs(30 * DAY.as_secs());
/// The start of the name of each lease file.
const LEASE: &str = "lease";
/// The file that holds an upper bound on the cache's bytes, and the day on which they were last
/// counted. Counting takes too long to do after every build.
const TALLY: &str = "tally";
const DISK_BLOCK_BYTES: u64 = 4096;

/// A process's use of the cache. When it ends, the cache is brought back within its limit.
pub struct Lease {
    root: PathBuf,
    file: Option<NamedTempFile>,
    limit_bytes: u64,
    /// How much this process has put into the cache.
    added_bytes: AtomicU64,
    /// Pruning stops at this token's deadline, and is left to a later process that has more time.
    cancel: CancelToken,
}

impl Lease {
    pub fn take(root: &Path, cancel: &CancelToken) -> Result<Self> {
        let limit_mib = match std::env::var_os(LIMIT_VARIABLE).filter(|value| !value.is_empty()) {
            None => DEFAULT_LIMIT_MIB,
            Some(value) => value.to_str().and_then(|text| text.parse().ok()).ok_or_else(|| {
                let value = value.display();
                Error::input(format!("{LIMIT_VARIABLE} is `{value}`; expected a number of MiB"))
            })?,
        };
        let file =
            NamedTempFile::with_prefix_in(cache_names::bookkeeping(LEASE), root).writing(root)?;
        let _ = file.as_file().lock();
        let limit_bytes = limit_mib.saturating_mul(MIB);
        Ok(Self {
            root: root.to_owned(),
            file: Some(file),
            limit_bytes,
            added_bytes: AtomicU64::new(0),
            cancel: cancel.clone(),
        })
    }

    pub fn add(&self, bytes: u64) {
        self.added_bytes.fetch_add(bytes, Ordering::Relaxed);
    }

    /// Adds to the tally. Prunes the cache if the tally is over the limit, or is from another day.
    fn update_tally(&self, added_bytes: u64) -> std::io::Result<()> {
        let path = self.root.join(cache_names::bookkeeping(TALLY));
        let mut tally =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        while let Err(TryLockError::WouldBlock) = tally.try_lock() {
            if self.cancel.is_past_end() {
                return Err(std::io::ErrorKind::TimedOut.into());
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        let mut text = String::new();
        tally.read_to_string(&mut text)?;
        let today = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() / DAY.as_secs();
        let counted_today: Option<u64> =
            text.strip_suffix(&format!(" {today}")).and_then(|bytes| bytes.parse().ok());
        let bytes = match counted_today.map(|bytes| bytes.saturating_add(added_bytes)) {
            Some(bytes) if bytes <= self.limit_bytes => bytes,
            // If the count is cut off, the tally stays over the limit.
            _ => self.prune().unwrap_or(u64::MAX),
        };
        tally.set_len(0)?;
        tally.rewind()?;
        write!(tally, "{bytes} {today}")
    }

    /// Removes what has expired, and then what was used longest ago. Returns the bytes left, or
    /// `None` if a deadline has cut the count off.
    fn prune(&self) -> Option<u64> {
        let mut items = Vec::new();
        let mut oldest_lease = SystemTime::now();
        for entry in fs::read_dir(&self.root).into_iter().flatten().flatten() {
            if self.cancel.is_past_end() {
                return None;
            }
            let path = entry.path();
            let name = files::name_of(&path);
            let Some(used) = last_use(&path) else { continue };
            if cache_names::is_entry(&name) {
                items.push((used, size_on_disk(&path), path));
            } else if name.starts_with(&cache_names::bookkeeping(LEASE)) {
                if is_abandoned(&path, used) {
                    let _ = fs::remove_file(&path);
                } else {
                    oldest_lease = oldest_lease.min(used);
                }
            }
        }
        items.sort();
        let mut bytes: u64 = items.iter().map(|(_, size, _)| size).sum();
        // Pruning leaves room to spare, so that the next builds need no count.
        let goal =
            if bytes > self.limit_bytes { self.limit_bytes / 4 * 3 } else { self.limit_bytes };
        for (used, size, path) in items.into_iter().take_while(|_| !self.cancel.is_past_end()) {
            let is_expired = used.elapsed().is_ok_and(|age| age > KEPT_UNUSED);
            // The time is read again, since another process may have used the item meanwhile.
            let is_idle = || last_use(&path).is_some_and(|used| used < oldest_lease);
            if (bytes > goal || is_expired) && is_idle() && files::remove(&path).is_ok() {
                bytes -= size;
            }
        }
        Some(bytes)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        // The lease ends first, so that it does not protect what only this process has used.
        self.file = None;
        let added_bytes = *self.added_bytes.get_mut();
        if added_bytes > 0 {
            let _ = self.update_tally(added_bytes);
        }
    }
}

/// Whether a lease was left behind by a process that was killed.
fn is_abandoned(lease: &Path, taken: SystemTime) -> bool {
    // A new lease may not have been locked yet.
    let is_old = taken.elapsed().is_ok_and(|age| age > Duration::from_secs(10));
    is_old && File::open(lease).is_ok_and(|file| file.try_lock().is_ok())
}

fn last_use(path: &Path) -> Option<SystemTime> {
    path.symlink_metadata().and_then(|metadata| metadata.modified()).ok()
}

/// The bytes that a file or a folder takes on disk. Even an empty one takes a block.
pub fn size_on_disk(path: &Path) -> u64 {
    let contents =
        walkdir::WalkDir::new(path).into_iter().filter_map(|entry| entry.ok()?.metadata().ok());
    contents.map(|metadata| metadata.len().max(1).next_multiple_of(DISK_BLOCK_BYTES)).sum()
}
