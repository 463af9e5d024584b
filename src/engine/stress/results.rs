//! The summary of `stress`, from the results of its searches. Each subtask has a search of its own.

use super::candidates::height_of;
use crate::engine::request::Shard;
use crate::judge_api::verdict::Verdict;
use crate::model::event::{Conclusion, JudgedCase, ScoreGoal, StressSummary, Summary};
use crate::model::group::overall;
use crate::scoring::subtasks::SubtaskTally;
use crate::scoring::totals::TotalScore;

/// What the search of one source has found.
pub struct SearchResult {
    pub summary: Summary,
    pub details: StressSummary,
    pub subtasks: SubtaskTally,
}

impl SearchResult {
    /// Adds the result of the next subtask.
    pub fn join(mut self, next: Self, goal: ScoreGoal) -> Self {
        let (so_far, added) = (&mut self.summary, next.summary);
        so_far.cases += added.cases;
        so_far.passed += added.passed;
        so_far.incomplete |= added.incomplete;
        // A failure stands even if another subtask has proved too little for a verdict.
        so_far.verdict = match (so_far.verdict, added.verdict) {
            (Some(first), Some(second)) => Some(overall(first, second)),
            (None, Some(Verdict::Accepted)) | (Some(Verdict::Accepted), None) => None,
            (first, second) => first.or(second),
        };
        so_far.conclusion = match (so_far.conclusion.clone(), added.conclusion) {
            (Conclusion::NoFailure, only) | (only, Conclusion::NoFailure) => only,
            (Conclusion::Error(_), failure) | (failure, Conclusion::Error(_)) => failure,
            _ => Conclusion::Failures,
        };
        self.subtasks.join(next.subtasks);
        Self { details: joined_details(self.details, next.details, goal), ..self }
    }

    pub fn into_summary(self, shard: Shard) -> Summary {
        let Self { mut summary, mut details, subtasks } = self;
        if summary.passed < summary.cases {
            // These came from the subtasks that passed, and a failure says more.
            (details.closest, details.worst_scored, details.exhausted) = (None, None, None);
        }
        let is_scored = !subtasks.is_empty() && !summary.incomplete && summary.verdict.is_some();
        if is_scored && shard.count > 1 {
            summary.subtotals = Some(subtasks.subtotals());
        } else if is_scored {
            TotalScore { score: summary.score, groups: summary.groups } = subtasks.total();
        }
        Summary { stress: Some(details), ..summary }
    }
}

fn joined_details(first: StressSummary, second: StressSummary, goal: ScoreGoal) -> StressSummary {
    let closeness = |case: &JudgedCase| case.outcome.spending().map(|spent| spent.closeness());
    let height = |case: &JudgedCase| height_of(&case.outcome, goal);
    let all_sizes = first.sizes.into_iter().chain(second.sizes);
    StressSummary {
        flaky: first.flaky || second.flaky,
        closest: greater_by(closeness, first.closest, second.closest),
        sizes: all_sizes.reduce(|first, second| (first.0.min(second.0), first.1.max(second.1))),
        reference: None,
        worst_scored: greater_by(height, first.worst_scored, second.worst_scored),
        exhausted: first.exhausted.zip(second.exhausted).map(|(first, second)| first.and(second)),
        has_run_out: first.has_run_out && second.has_run_out,
        was_interrupted: first.was_interrupted || second.was_interrupted,
        is_random: first.is_random || second.is_random,
        earlier_passed: first.earlier_passed + second.earlier_passed,
        // Each search is offered all saved cases, and finds those of the other subtasks unfit.
        earlier_unfit: first.earlier_unfit.saturating_sub(second.earlier_passed),
    }
}

fn greater_by<K: PartialOrd>(
    key: impl Fn(&JudgedCase) -> K,
    first: Option<JudgedCase>,
    second: Option<JudgedCase>,
) -> Option<JudgedCase> {
    if second.as_ref().map(&key) > first.as_ref().map(&key) { second } else { first }
}
