//! Keeps the Landlock rulesets of a supervisor's latest programs, which later cases need again.

use std::io;
use std::path::{Path, PathBuf};

use super::files::{LandlockAbi, Ruleset, is_in_system_folder};
use crate::os::process::Confinement;
use crate::os::unix::identity::FileIdentity;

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
    /// A rule holds for a file, and not for another that later takes its place. So these are the paths
    /// that may change between cases, each with the file that it had when the ruleset was made.
    identities: Vec<(PathBuf, Option<FileIdentity>)>,
    ruleset: Ruleset,
    uses: usize,
}

impl CachedRuleset {
    fn new(confinement: &Confinement, abi: LandlockAbi) -> io::Result<Self> {
        // The system's files are most of the paths, and checking them all would take too long.
        let readable = confinement.readable.iter().map(Path::new);
        let changeable = readable.filter(|path| !is_in_system_folder(path));
        let paths = changeable.chain(confinement.writable.iter().map(Path::new));
        let identities = paths.map(|path| (path.to_owned(), FileIdentity::at(path))).collect();
        let ruleset = Ruleset::new(confinement, abi)?;
        Ok(Self { confinement: confinement.clone(), identities, ruleset, uses: 0 })
    }

    fn is_usable(&self) -> bool {
        self.uses < MOST_USES
            && self.identities.iter().all(|(path, identity)| FileIdentity::at(path) == *identity)
    }
}

impl RulesetCache {
    pub fn ruleset_for(
        &mut self,
        confinement: &Confinement,
        abi: LandlockAbi,
    ) -> io::Result<Ruleset> {
        let index = self.entries.iter().position(|entry| entry.confinement == *confinement);
        let mut entry = match index.map(|index| self.entries.remove(index)) {
            Some(entry) if entry.is_usable() => entry,
            _ => CachedRuleset::new(confinement, abi)?,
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
