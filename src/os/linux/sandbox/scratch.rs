//! Adding up the files of a sandboxed program.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use crate::os::linux::procfs;

/// What an entry counts as at least, which also bounds the time that adding up takes.
const LEAST_BYTES: u64 = 16 << 10;

/// The folders that a program may write in, and how much they may hold.
pub struct Scratch {
    folders: Vec<PathBuf>,
    most_bytes: u64,
}

impl Scratch {
    /// What the folders hold already is allowed on top.
    pub fn new(folders: impl Iterator<Item = PathBuf>, most_bytes: u64) -> Self {
        // `/proc` names files by their real paths.
        let folders = folders.map(|folder| fs::canonicalize(&folder).unwrap_or(folder)).collect();
        let unlimited = Self { folders, most_bytes: u64::MAX };
        let mut given = Sum::of(&unlimited);
        let _ = given.add_named();
        Self { most_bytes: most_bytes.saturating_add(given.bytes), ..unlimited }
    }

    /// Deleted files count while these processes hold them. What is hidden counts as too much.
    pub fn is_overfull(&self, processes: &[i32]) -> bool {
        let mut sum = Sum::of(self);
        sum.add_named()
            .and_then(|()| processes.iter().try_for_each(|&pid| sum.add_held(pid)))
            .is_err()
    }
}

struct Sum<'a> {
    scratch: &'a Scratch,
    bytes: u64,
    inodes: BTreeSet<u64>,
}

struct TooMuch;

/// `None` for what the program has just removed or replaced.
fn seen<T>(result: io::Result<T>) -> Result<Option<T>, TooMuch> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match result {
        Err(error) if !matches!(error.kind(), NotFound | NotADirectory) => Err(TooMuch),
        result => Ok(result.ok()),
    }
}

impl<'a> Sum<'a> {
    fn of(scratch: &'a Scratch) -> Self {
        Self { scratch, bytes: 0, inodes: BTreeSet::new() }
    }

    fn add(&mut self, bytes: u64) -> Result<(), TooMuch> {
        self.bytes = self.bytes.saturating_add(bytes.max(LEAST_BYTES));
        if self.bytes > self.scratch.most_bytes { Err(TooMuch) } else { Ok(()) }
    }

    /// Holes take no room, and blocks that a file system reserves ahead are not the program's doing.
    fn add_file(&mut self, file: &Metadata) -> Result<(), TooMuch> {
        let is_new = self.inodes.insert(file.ino());
        self.add(if is_new { file.len().min(file.blocks() * 512) } else { 0 })
    }

    fn add_named(&mut self) -> Result<(), TooMuch> {
        let mut unvisited = self.scratch.folders.clone();
        while let Some(folder) = unvisited.pop() {
            for entry in seen(fs::read_dir(folder))?.into_iter().flatten() {
                let Some(entry) = seen(entry)? else { break };
                let Some(file) = seen(entry.metadata())? else { continue };
                self.add_file(&file)?;
                unvisited.extend(file.is_dir().then(|| entry.path()));
            }
        }
        Ok(())
    }

    fn add_held(&mut self, pid: i32) -> Result<(), TooMuch> {
        let scratch = self.scratch;
        let is_own = |path: &str| {
            scratch.folders.iter().any(|folder| path.contains(&*folder.to_string_lossy()))
        };
        let mut maps = String::new();
        // Each thread may have descriptors of its own.
        for thread in procfs::threads(pid) {
            let task = format!("/proc/{pid}/task/{thread}");
            // Read before the descriptors, so that a file is seldom mapped and not yet counted.
            if maps.is_empty() {
                maps = procfs::read(format!("{task}/maps")).unwrap_or_default();
            }
            let Ok(descriptors) = fs::read_dir(format!("{task}/fd")) else {
                // A thread that is ending is closed to us too, but has no memory any more.
                let status = procfs::read(format!("{task}/status")).unwrap_or_default();
                if status.contains("\nVmRSS:")
                    && fs::read_dir(format!("{task}/fd")).is_err_and(is_denied)
                {
                    return Err(TooMuch);
                }
                continue;
            };
            for link in descriptors.flatten().map(|entry| entry.path()) {
                let is_new =
                    |file: &Metadata| file.nlink() == 0 && !self.inodes.contains(&file.ino());
                if let Some(file) = fs::metadata(&link).ok().filter(is_new)
                    && fs::read_link(&link).is_ok_and(|path| is_own(&path.to_string_lossy()))
                {
                    self.add_file(&file)?;
                }
            }
        }
        // Nothing tells the size of a deleted file that is only mapped, so only two of them fit.
        for line in maps.lines().filter(|line| line.ends_with(" (deleted)") && is_own(line)) {
            let inode = line.split_whitespace().nth(4).and_then(|word| word.parse().ok());
            if inode.is_some_and(|inode| self.inodes.insert(inode)) {
                self.add(scratch.most_bytes / 2)?;
            }
        }
        Ok(())
    }
}

fn is_denied(error: io::Error) -> bool {
    error.kind() == io::ErrorKind::PermissionDenied
}
