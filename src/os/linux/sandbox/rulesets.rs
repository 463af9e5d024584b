//! Keeps the Landlock rulesets of a supervisor's latest programs, which later cases need again.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::files::{LandlockAbi, Ruleset, is_in_system_folder};
use crate::os::process::Confinement;

/// A supervisor takes turns with at most a few programs, such as a generator and an interactor.
const MOST_RULESETS: usize = 4;
/// Each program adds a rule to its ruleset, for its own folder in `/proc`. So a ruleset is made
/// anew after this many programs.
const MOST_USES: usize = 32;

#[derive(Default)]
pub struct RulesetCache {
    /// The entry that was used last is at the end.
    entries: Vec<CachedRuleset>,
}

struct CachedRuleset {
    confinement: Confinement,
    identities: FileIdentities,
    ruleset: Ruleset,
    uses: usize,
}

/// The device and the inode of each path of a confinement, or `None` where a path is missing. A
/// rule holds for a file, and not for another that later takes its place.
#[derive(PartialEq)]
struct FileIdentities(Vec<Option<(u64, u64)>>);

impl FileIdentities {
    /// The system's files are left out. They are most of the paths, and do not change between cases.
    fn of(confinement: &Confinement) -> Self {
        let readable = confinement.readable.iter().map(Path::new);
        let changeable = readable.filter(|path| !is_in_system_folder(path));
        let paths = changeable.chain(confinement.writable.iter().map(Path::new));
        Self(paths.map(|path| path.metadata().map(|file| (file.dev(), file.ino())).ok()).collect())
    }
}

impl RulesetCache {
    pub fn ruleset_for(
        &mut self,
        confinement: &Confinement,
        abi: LandlockAbi,
    ) -> io::Result<Ruleset> {
        let identities = FileIdentities::of(confinement);
        let index = self.entries.iter().position(|entry| entry.confinement == *confinement);
        let mut entry = match index.map(|index| self.entries.remove(index)) {
            Some(entry) if entry.identities == identities && entry.uses < MOST_USES => entry,
            _ => CachedRuleset {
                confinement: confinement.clone(),
                identities,
                ruleset: Ruleset::new(confinement, abi)?,
                uses: 0,
            },
        };
        entry.uses += 1;
        let ruleset = entry.ruleset.clone();
        if self.entries.len() == MOST_RULESETS {
            self.entries.remove(0);
        }
        self.entries.push(entry);
        Ok(ruleset)
    }
}
