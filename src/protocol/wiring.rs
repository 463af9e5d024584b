//! Finding out how a solution reaches its manager, where nothing says so.
//!
//! A package may leave open how many processes run, and whether they get FIFOs. No format says in
//! which direction each FIFO is used. So colloq plays one case in each way, until one works.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::trial::{Assignment, SolutionSide, Trial};
use crate::build::Cache;
use crate::error::{Error, Result};
use crate::files::{self, Fingerprint};
use crate::judge_api::verdict::Verdict;
use crate::model::dialect::ProcessLayout;
use crate::model::flag::Flag;
use crate::process::program::Program;

/// A manager that waits for a FIFO which nobody opens is given up on after this long.
const LONGEST_TRY: Duration = Duration::from_secs(5);

/// The file in the cache's entry that holds the index of the wiring that has worked.
const INDEX_FILE: &str = "index";

/// How far a dialogue got, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum DialogueProgress {
    Silence,
    OneSideSpoke,
    SolutionSpoke,
    /// The solution spoke, and the manager rejected it without a failure on either side.
    Rejected,
    Accepted,
}

impl DialogueProgress {
    fn of(trial: &Trial<'_>) -> Self {
        let cause = &trial.outcome.cause;
        if trial.transcript.lines == 0 {
            Self::Silence
        } else if trial.outcome.counts.exchanges == Some(0)
            || cause.verdict() == Verdict::JudgeError
        {
            Self::OneSideSpoke
        } else if cause.is_accepted() {
            Self::Accepted
        } else if cause.ruling().is_some() {
            Self::Rejected
        } else {
            Self::SolutionSpoke
        }
    }
}

/// Chooses among the wirings that a package allows, and remembers the one that works.
pub struct WiringSearch {
    /// The usual wiring of the package's format comes first.
    candidates: Vec<ProcessLayout>,
    /// A right solution. Without one, the solution that is being judged is tried.
    model: Option<Program>,
    cache: Arc<Cache>,
    key: Fingerprint,
    /// It is locked during a search, so that the other workers wait for the result.
    chosen: Mutex<Option<ProcessLayout>>,
}

/// The candidate with which the dialogue got furthest.
struct BestWiring {
    index: usize,
    progress: DialogueProgress,
}

impl WiringSearch {
    /// `key` is a hash of the manager and the stubs.
    pub fn new(
        candidates: Vec<ProcessLayout>,
        model: Option<Program>,
        cache: Arc<Cache>,
        mut key: Fingerprint,
    ) -> Self {
        key.add(format!("wiring {candidates:?}"));
        let chosen = match candidates[..] {
            [only] => Some(only),
            _ => cached_index(&cache, &key).and_then(|index| candidates.get(index).copied()),
        };
        Self { candidates, model, cache, key, chosen: Mutex::new(chosen) }
    }

    /// Returns the wiring in which to play this trial. `play` holds one dialogue in a given wiring.
    pub fn choose(
        &self,
        trial: &mut Trial<'_>,
        play: impl Fn(&mut Trial<'_>, ProcessLayout) -> Result<()>,
    ) -> Result<ProcessLayout> {
        // Without a model, the search plays a solution, so waiting for it is no test of the judge.
        let mut chosen = match self.model {
            Some(_) => trial.lock_judge_facts(&self.chosen),
            None => self.chosen.lock().unwrap_or_else(PoisonError::into_inner),
        };
        if let Some(chosen) = *chosen {
            return Ok(chosen);
        }
        let best = match (&self.model, trial.assignment.solution) {
            (Some(model), _) => trial.testing_judge(|trial| {
                self.try_candidates(trial, SolutionSide::Program(model), play)
            })?,
            (None, SolutionSide::Person(_)) => return Ok(self.usual()),
            (None, program) => self.try_candidates(trial, program, play)?,
        };
        if best.progress == DialogueProgress::Accepted {
            self.cache_index(best.index);
        }
        let wiring = self.candidates[best.index];
        // A broken solution proves nothing about the wiring, so the next trial searches again.
        if best.progress >= DialogueProgress::Rejected || self.model.is_some() {
            *chosen = Some(wiring);
        }
        Ok(wiring)
    }

    /// Plays the trial's case in each wiring, until one works. Fails if the model solution works in
    /// none, and the user could state another.
    fn try_candidates(
        &self,
        trial: &mut Trial<'_>,
        solution: SolutionSide<'_>,
        play: impl Fn(&mut Trial<'_>, ProcessLayout) -> Result<()>,
    ) -> Result<BestWiring> {
        let mut settings = *trial.assignment.settings;
        settings.judge_limits.time = settings.judge_limits.time.min(LONGEST_TRY);
        let enough = if self.model.is_some() {
            // The user's limits are meant for the solution under test.
            settings.limits.time = settings.limits.time.max(2 * LONGEST_TRY);
            DialogueProgress::Accepted
        } else {
            DialogueProgress::Rejected
        };
        let assignment =
            Assignment { solution, settings: &settings, listener: None, ..trial.assignment };
        let mut best = BestWiring { index: 0, progress: DialogueProgress::Silence };
        let mut usual_cause = None;
        for (index, &candidate) in self.candidates.iter().enumerate() {
            let mut attempt = Trial::new(assignment, trial.runners);
            play(&mut attempt, candidate)?;
            let progress = DialogueProgress::of(&attempt);
            if progress > best.progress {
                best = BestWiring { index, progress };
            }
            if best.progress >= enough {
                return Ok(best);
            }
            usual_cause.get_or_insert(attempt.outcome.cause);
        }
        if self.model.is_some()
            && self.candidates.iter().any(|&candidate| self.needs_flags(candidate))
            && let Some(cause) = usual_cause
        {
            return Err(Error::input(format!(
                "the package does not say how solutions reach the manager, and its own solution worked in no way that colloq tried; in the usual way, {cause}\n\
                 state the way with {} N, and with {} or {}",
                Flag::Processes,
                Flag::Fifo,
                Flag::Stdio
            )));
        }
        Ok(best)
    }

    fn cache_index(&self, index: usize) {
        let fill = |folder: &Path| {
            files::write(&folder.join(INDEX_FILE), index.to_string()).map(|()| Vec::new())
        };
        // If the cache cannot be written, the next command searches again.
        let _ = self.cache.entry(&self.key, fill);
    }

    pub fn model(&self) -> Option<&Program> {
        self.model.as_ref()
    }

    /// A note that tells the user the flags of the chosen wiring, if it is not the usual one.
    pub fn note_on(&self, chosen: ProcessLayout) -> Option<String> {
        if !self.needs_flags(chosen) {
            return None;
        }
        Some(format!(
            "the package does not say how solutions reach the manager; a trial showed that they work as with {} {} {}",
            Flag::Processes,
            chosen.count.unwrap_or(1),
            if chosen.has_fifos { Flag::Fifo } else { Flag::Stdio }
        ))
    }

    fn usual(&self) -> ProcessLayout {
        self.candidates[0]
    }

    /// Whether a wiring differs from the usual one in something that a flag can state. No flag
    /// states the direction of the FIFOs.
    fn needs_flags(&self, wiring: ProcessLayout) -> bool {
        let usual = self.usual();
        wiring.count.unwrap_or(1) != usual.count.unwrap_or(1) || wiring.has_fifos != usual.has_fifos
    }
}

fn cached_index(cache: &Cache, key: &Fingerprint) -> Option<usize> {
    let path = cache.existing(key)?.folder.join(INDEX_FILE);
    files::read_text(&path, 1).ok()?.parse().ok()
}
