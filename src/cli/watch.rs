//! Waiting for a file to be saved.
//!
//! There are few files, so looking at each beats a notification service: it works on shared
//! folders, and follows editors that save by renaming.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::Result;
use crate::files;
use crate::run::interrupt;

const PAUSE: Duration = Duration::from_millis(100);

type Stamp = Option<(u64, u64, i64, i64)>;

pub struct Watch {
    paths: Vec<PathBuf>,
    /// What colloq writes itself.
    ignored: Vec<PathBuf>,
    stamps: BTreeMap<PathBuf, Stamp>,
}

impl Watch {
    /// Starts before the run, so that a save during the run is not missed.
    pub fn start(paths: Vec<PathBuf>, ignored: impl Iterator<Item = PathBuf>) -> Self {
        let ignored = ignored.filter_map(|path| std::path::absolute(path).ok()).collect();
        let mut watch = Self { paths, ignored, stamps: BTreeMap::new() };
        watch.stamps = watch.look();
        watch
    }

    /// Returns once a file, or one of `more`, has changed and come to rest.
    pub fn wait(mut self, more: &[PathBuf]) -> Result<()> {
        for path in more {
            self.stamps.entry(path.clone()).or_insert_with(|| stamp(path));
        }
        self.paths.extend_from_slice(more);
        let mut has_changed = false;
        loop {
            std::thread::sleep(PAUSE);
            interrupt::check()?;
            let now = self.look();
            if now == self.stamps && has_changed {
                return Ok(());
            }
            has_changed = std::mem::replace(&mut self.stamps, now) != self.stamps;
        }
    }

    fn look(&self) -> BTreeMap<PathBuf, Stamp> {
        let is_ours = |path: &PathBuf| {
            std::path::absolute(path)
                .is_ok_and(|path| self.ignored.iter().any(|ours| path.starts_with(ours)))
        };
        let within = |path: &PathBuf| match path.is_dir() {
            true => files::list_deep(path)
                .unwrap_or_default()
                .iter()
                .map(|inner| path.join(inner))
                .filter(|inner| !is_ours(inner))
                .collect(),
            false => vec![path.clone()],
        };
        self.paths.iter().flat_map(within).map(|path| (path.clone(), stamp(&path))).collect()
    }
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|meta| (meta.ino(), meta.len(), meta.mtime(), meta.mtime_nsec()))
}
