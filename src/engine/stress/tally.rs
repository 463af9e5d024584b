//! Counts what a search has tried, and keeps the accepted cases that did worst.

use std::collections::HashSet;

use super::attempt::Attempt;
use super::candidates::height_of;
use crate::error::Result;
use crate::model::event::ScoreGoal;
use crate::scoring::subtasks::SubtaskTally;

/// The keys of cases that the solution has passed.
pub type PassedCases = HashSet<u64>;

pub struct SearchTally {
    pub cases: u64,
    pub passed: u64,
    pub passed_keys: PassedCases,
    /// The least and the greatest size of the cases that were tried.
    pub sizes: Option<(u64, u64)>,
    /// The accepted case that spent the largest share of its budget of queries or cost.
    pub closest: Option<Attempt>,
    /// The accepted case with the worst score.
    pub worst_scored: Option<Attempt>,
    pub subtasks: SubtaskTally,
    goal: ScoreGoal,
}

impl SearchTally {
    pub fn new(goal: ScoreGoal) -> Self {
        Self {
            cases: 0,
            passed: 0,
            passed_keys: PassedCases::new(),
            sizes: None,
            closest: None,
            worst_scored: None,
            subtasks: SubtaskTally::default(),
            goal,
        }
    }

    pub fn add(&mut self, attempt: &Attempt) -> Result<()> {
        self.cases += 1;
        if let Some(subtask) = attempt.outcome.subtask {
            self.subtasks.add(subtask, &attempt.outcome.cause);
        }
        if let Some(size) = attempt.outcome.size {
            let (least, most) = self.sizes.unwrap_or((size, size));
            self.sizes = Some((least.min(size), most.max(size)));
        }
        if attempt.has_failed() {
            return Ok(());
        }
        self.passed += 1;
        self.passed_keys.insert(attempt.made.key()?);
        let closeness =
            |attempt: &Attempt| attempt.outcome.spending().map(|spent| spent.closeness());
        if self.closest.as_ref().is_none_or(|closest| closeness(attempt) > closeness(closest)) {
            self.closest = Some(attempt.clone());
        }
        let height = |attempt: &Attempt| height_of(&attempt.outcome, self.goal);
        if attempt.outcome.score().is_some()
            && self.worst_scored.as_ref().is_none_or(|worst| height(attempt) > height(worst))
        {
            self.worst_scored = Some(attempt.clone());
        }
        Ok(())
    }
}
