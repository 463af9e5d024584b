//! Waiting for a file to be saved.
//!
//! There are few files, so looking at each beats a notification service: it works on shared
//! folders, and follows editors that save by renaming.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use crate::error::Result;
use crate::files;
use crate::model::cancel::{Cancel, Scheduler};
use crate::os::files::Stamp;

const PAUSE: Duration = Duration::from_millis(100);

pub struct Watch {
    paths: Vec<PathBuf>,
    /// What colloq writes itself.
    ignored: Vec<PathBuf>,
    stamps: BTreeMap<PathBuf, Option<Stamp>>,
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
    pub fn wait(mut self, more: &[PathBuf], cancel: &Cancel) -> Result<()> {
        for path in more {
            self.stamps.entry(path.clone()).or_insert_with(|| Stamp::of(path));
        }
        self.paths.extend_from_slice(more);
        let mut has_changed = false;
        loop {
            std::thread::sleep(PAUSE);
            cancel.check()?;
            let now = self.look();
            if now == self.stamps && has_changed {
                return Ok(());
            }
            has_changed = std::mem::replace(&mut self.stamps, now) != self.stamps;
        }
    }

    fn look(&self) -> BTreeMap<PathBuf, Option<Stamp>> {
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
        self.paths.iter().flat_map(within).map(|path| (path.clone(), Stamp::of(&path))).collect()
    }
}
