//! Identifies files: who owns a file, and whether two paths or streams lead to the same one.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// Who controls a file, which tells whether its contents can be trusted.
#[derive(Clone, Copy)]
pub struct Ownership {
    owner: u32,
    pub is_writable_by_everyone: bool,
}

impl Ownership {
    pub fn of(meta: &Metadata) -> Self {
        Self { owner: meta.uid(), is_writable_by_everyone: meta.mode() & 0o002 != 0 }
    }

    pub fn belongs_to_user_or_root(self) -> bool {
        [0, rustix::process::geteuid().as_raw()].contains(&self.owner)
    }

    /// Whether both files have the same owner.
    pub fn has_owner_of(self, other: Self) -> bool {
        self.owner == other.owner
    }
}

/// Tells a file from every other that exists at the same time, whatever their paths are.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::os) struct FileIdentity {
    device: u64,
    inode: u64,
}

impl FileIdentity {
    fn of(meta: &Metadata) -> Self {
        Self { device: meta.dev(), inode: meta.ino() }
    }

    /// The identity of the file that `path` leads to, if there is one.
    pub fn at(path: impl AsRef<Path>) -> Option<Self> {
        fs::metadata(path).ok().as_ref().map(Self::of)
    }
}

/// This process's stdout or stderr, if `path` leads to the same file.
pub fn output_stream_at(path: &Path) -> Option<File> {
    let wanted = FileIdentity::at(path)?;
    let copies =
        [io::stdout().as_fd(), io::stderr().as_fd()].map(|stream| stream.try_clone_to_owned());
    let mut streams = copies.into_iter().flatten().map(File::from);
    streams.find(|stream| stream.metadata().is_ok_and(|meta| FileIdentity::of(&meta) == wanted))
}
