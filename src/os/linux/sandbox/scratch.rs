//! Adds up the size of the files that a sandboxed program has written.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use crate::os::linux::procfs;

/// Every file and folder counts as at least this large. That also bounds how many there can be, and
/// so the time that adding up takes.
const LEAST_BYTES: u64 = 16 << 10;

/// The folders that a program may write in, and how much they may hold.
pub struct ScratchFolders {
    folders: Vec<PathBuf>,
    /// The folders as `/proc` names them. Most programs end before that is needed.
    real_names: OnceCell<Vec<String>>,
    most_bytes: u64,
}

impl ScratchFolders {
    pub fn new(folders: impl Iterator<Item = PathBuf>, most_bytes: u64) -> Self {
        Self { folders: folders.collect(), real_names: OnceCell::new(), most_bytes }
    }

    /// Raises the limit by what the folders hold now, so that only their growth counts.
    pub fn exempt_present_files(&mut self) {
        // Counting stops at the limit, so the limit is lifted meanwhile.
        let most_growth = std::mem::replace(&mut self.most_bytes, u64::MAX);
        let mut present = FileTotal::of(self);
        let _ = present.add_folders();
        self.most_bytes = most_growth.saturating_add(present.bytes);
    }

    /// Whether the files take too much room. A deleted file counts while one of these processes
    /// holds it. A program that hides a folder or its descriptors from the count is over the limit.
    pub fn is_overfull(&self, processes: &[i32]) -> bool {
        let mut total = FileTotal::of(self);
        total
            .add_folders()
            .and_then(|()| processes.iter().try_for_each(|&pid| total.add_deleted_files(pid)))
            .is_err()
    }

    /// Whether a path, or a line of `/proc/PID/maps`, names something in one of the folders.
    fn are_named_in(&self, text: &str) -> bool {
        let real_name = |folder: &PathBuf| {
            fs::canonicalize(folder).as_ref().unwrap_or(folder).to_string_lossy().into_owned()
        };
        let names = self.real_names.get_or_init(|| self.folders.iter().map(real_name).collect());
        names.iter().any(|name| text.contains(name))
    }
}

/// One pass of adding up.
struct FileTotal<'a> {
    scratch: &'a ScratchFolders,
    bytes: u64,
    /// The files that have been counted, so that a second link adds only [`LEAST_BYTES`].
    inodes: BTreeSet<u64>,
}

/// The files are too large, or some of them cannot be counted.
struct OverQuota;

/// Gives `None` if the program has just removed or replaced the entry. Any other error hides files
/// from the count.
fn unless_removed<T>(result: io::Result<T>) -> Result<Option<T>, OverQuota> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match result {
        Err(error) if !matches!(error.kind(), NotFound | NotADirectory) => Err(OverQuota),
        result => Ok(result.ok()),
    }
}

impl<'a> FileTotal<'a> {
    fn of(scratch: &'a ScratchFolders) -> Self {
        Self { scratch, bytes: 0, inodes: BTreeSet::new() }
    }

    fn add(&mut self, bytes: u64) -> Result<(), OverQuota> {
        self.bytes = self.bytes.saturating_add(bytes.max(LEAST_BYTES));
        if self.bytes > self.scratch.most_bytes { Err(OverQuota) } else { Ok(()) }
    }

    /// Counts the lesser of a file's length and its blocks. Holes take no room, and blocks that a
    /// file system reserves ahead are not the program's doing.
    fn add_file(&mut self, file: &Metadata) -> Result<(), OverQuota> {
        let is_new = self.inodes.insert(file.ino());
        self.add(if is_new { file.len().min(file.blocks() * 512) } else { 0 })
    }

    fn add_folders(&mut self) -> Result<(), OverQuota> {
        let mut unvisited = self.scratch.folders.clone();
        while let Some(folder) = unvisited.pop() {
            for entry in unless_removed(fs::read_dir(folder))?.into_iter().flatten() {
                let Some(entry) = unless_removed(entry)? else { break };
                let Some(file) = unless_removed(entry.metadata())? else { continue };
                self.add_file(&file)?;
                if file.is_dir() {
                    unvisited.push(entry.path());
                }
            }
        }
        Ok(())
    }

    /// Counts the deleted files that a process still has open or mapped.
    fn add_deleted_files(&mut self, pid: i32) -> Result<(), OverQuota> {
        let mut maps = String::new();
        // Each thread may have descriptors of its own.
        for thread in procfs::threads(pid) {
            let task = format!("/proc/{pid}/task/{thread}");
            // The maps are read before the descriptors. A file that is both mapped and open is then
            // nearly always found open, and counted at its true size.
            if maps.is_empty() {
                maps = procfs::read(format!("{task}/maps")).unwrap_or_default();
            }
            self.add_open_deleted_files(&task)?;
        }
        self.add_mapped_deleted_files(&maps)
    }

    /// `task` is the folder of one thread in `/proc`.
    fn add_open_deleted_files(&mut self, task: &str) -> Result<(), OverQuota> {
        let Ok(descriptors) = fs::read_dir(format!("{task}/fd")) else {
            return if hides_descriptors(task) { Err(OverQuota) } else { Ok(()) };
        };
        for link in descriptors.flatten().map(|entry| entry.path()) {
            if let Ok(file) = fs::metadata(&link)
                && file.nlink() == 0
                && !self.inodes.contains(&file.ino())
                && let Ok(path) = fs::read_link(&link)
                && self.scratch.are_named_in(&path.to_string_lossy())
            {
                self.add_file(&file)?;
            }
        }
        Ok(())
    }

    /// Nothing tells the size of a deleted file that is only mapped, so each counts as half of the quota.
    fn add_mapped_deleted_files(&mut self, maps: &str) -> Result<(), OverQuota> {
        for line in maps.lines() {
            if line.ends_with(" (deleted)")
                && self.scratch.are_named_in(line)
                && let Some(inode) =
                    line.split_whitespace().nth(4).and_then(|word| word.parse().ok())
                && self.inodes.insert(inode)
            {
                self.add(self.scratch.most_bytes / 2)?;
            }
        }
        Ok(())
    }
}

/// Whether a living thread keeps us from listing its descriptors. A thread that is ending does so
/// too, but it has no memory any more.
fn hides_descriptors(task: &str) -> bool {
    let status = procfs::read(format!("{task}/status")).unwrap_or_default();
    status.contains("\nVmRSS:")
        && fs::read_dir(format!("{task}/fd"))
            .is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
}
