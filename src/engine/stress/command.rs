//! The course of `stress` on one source of cases: the earlier failures, the search, and what is said
//! of them.

use super::attempt::{Attempt, Tester};
use super::bounds::SearchBounds;
use super::earlier::play_saved_failures;
use super::failure::confirm_and_shrink;
use super::results::SearchResult;
use super::search::{Search, SearchProgress};
use super::tally::PassedCases;
use crate::engine::cases::recipe::SharedRecipe;
use crate::engine::cases::source::CaseSource;
use crate::engine::explain::Explainer;
use crate::error::Result;
use crate::judge_api::simulate::simulate;
use crate::judge_api::verdict::Verdict;
use crate::model::case::Case;
use crate::model::event::{Conclusion, Event, JudgedCase, StressSummary, Summary};
use crate::model::group::overall;
use crate::model::judging::Judging;
use crate::model::problem_cases::CaseOrigin;
use crate::protocol::built_in::judge_of;
use crate::scoring::subtasks::SubtaskTally;

/// The first samples of a search, up to this many, include those that try to make each size as large
/// as the judge allows.
const OPENING_CASES: u64 = 16;

pub struct StressCommand<'a, 'e> {
    pub tester: &'a Tester<'a>,
    pub source: &'a dyn CaseSource,
    pub bounds: &'a SearchBounds,
    pub explainer: &'a mut Explainer<'e>,
    /// The failures that were saved for this judge are played first.
    pub begins_with_earlier: bool,
    /// The user has named a generator. A built-in problem's reference solver is then not run on the
    /// closest case.
    pub has_generator: bool,
}

impl StressCommand<'_, '_> {
    pub fn run(mut self) -> Result<SearchResult> {
        let mut summary = Summary::new(Some(Verdict::Accepted), Conclusion::NoFailure);
        let mut details = StressSummary::default();
        let (mut earlier_failures, mut subtasks) = (0, SubtaskTally::default());
        if self.begins_with_earlier {
            let earlier = play_saved_failures(self.tester, self.source, self.bounds.sizes)?;
            (details.earlier_passed, details.earlier_unfit) = (earlier.passed, earlier.unfit);
            if let Some(failure) = earlier.failure {
                earlier_failures = 1;
                if let Some(subtask) = failure.outcome.subtask {
                    subtasks.add(subtask, &failure.outcome.cause);
                }
                self.report(failure, None, &PassedCases::new(), &mut summary, &mut details)?;
            }
        }
        let mut search = Search::new(self.tester, self.source, self.bounds);
        while (summary.verdict == Some(Verdict::Accepted) || self.bounds.keep_going)
            && let Some(failure) = search.next_failure()?
        {
            let tally = &search.progress().tally;
            let number = self.bounds.shard.number_among_all(tally.cases);
            self.report(failure, Some(number), &tally.passed_keys, &mut summary, &mut details)?;
        }

        let SearchProgress { planner, tally, has_run_out, .. } = search.progress();
        (summary.cases, summary.passed) = (tally.cases + earlier_failures, tally.passed);
        details.sizes = tally.sizes;
        if summary.passed == summary.cases {
            self.withhold_unproven_pass(&mut summary, search.progress())?;
            details.is_random = planner.has_seen_randomness();
            details.exhausted = if details.is_random { None } else { planner.exhausted() };
            details.has_run_out = *has_run_out;
            details.was_interrupted = self.tester.engine.cancel.is_set();
            details.reference = tally
                .closest
                .as_ref()
                .and_then(|closest| self.reference_spending(&closest.made.case));
            details.closest = tally.closest.clone().map(|closest| self.save_accepted(closest));
            details.worst_scored =
                tally.worst_scored.clone().map(|worst| self.save_accepted(worst));
        }
        // An earlier failure has settled the subtask, whatever the search went on to find.
        if subtasks.is_empty() {
            subtasks.clone_from(&tally.subtasks);
        }
        Ok(SearchResult { summary, details, subtasks })
    }

    /// Shrinks and reports a failure, and adds it to the summary. `number` is that of its case in the
    /// search, or `None` for a saved case.
    fn report(
        &mut self,
        failure: Attempt,
        number: Option<u64>,
        passed: &PassedCases,
        summary: &mut Summary,
        details: &mut StressSummary,
    ) -> Result<()> {
        let failure = confirm_and_shrink(self.tester, failure, self.bounds, passed)?;
        let (record, share) = (&failure.saved.record, failure.saved.record.outcome.plays);
        if share.is_some() {
            details.flaky = true;
            if let Some(advice) = self.source.advice_on_flakiness() {
                self.tester.engine.send(&Event::Note(advice))?;
            }
        }
        let verdict = record.outcome.cause.verdict();
        summary.verdict = summary.verdict.map(|so_far| overall(so_far, verdict));
        summary.conclusion = match summary.conclusion {
            Conclusion::NoFailure => {
                Conclusion::OneFailure { number, shrinking: failure.shrinking, share }
            }
            _ => Conclusion::Failures,
        };
        self.explainer.report(failure.saved.record, Some(&failure.saved.case), true)
    }

    fn save_accepted(&self, attempt: Attempt) -> JudgedCase {
        let stem = self.tester.folder.join("closest").join(&attempt.made.case.name);
        self.tester.save(&stem, attempt).record
    }

    /// Removes the accepted verdict from the summary if the search proved too little. That is so if
    /// it was cancelled before its first case, or if its cases stayed too far below the sizes that
    /// the judge states.
    fn withhold_unproven_pass(
        &self,
        summary: &mut Summary,
        progress: &SearchProgress<'_>,
    ) -> Result<()> {
        let (engine, shard) = (self.tester.engine, self.bounds.shard);
        if summary.cases == 0 && engine.cancel.is_set() {
            summary.verdict = None;
        }
        let Some(coverage) = self.source.coverage() else { return Ok(()) };
        let cases_of_all_shards = self.bounds.most_cases.unwrap_or(summary.cases * shard.count);
        let of_other_shards: Vec<SharedRecipe> = (0..cases_of_all_shards.min(OPENING_CASES))
            .filter(|&index| !shard.owns(index))
            .map(|index| self.source.recipe(progress.planner.plan(index)))
            .collect();
        if let Some(shortfall) = coverage.shortfall(engine, &of_other_shards)? {
            (summary.verdict, summary.incomplete) = (None, true);
            summary.conclusion = Conclusion::Error(shortfall);
        }
        engine.warn(coverage.warning());
        Ok(())
    }

    /// What a built-in problem's reference solver spends on a case.
    fn reference_spending(&self, case: &Case) -> Option<f64> {
        let problem = &self.tester.prepared.problem;
        match (problem.cases.origin, &problem.judging) {
            (CaseOrigin::Families(built_in), Judging::BuiltIn(make_judge))
                if !self.has_generator =>
            {
                let referee = simulate(judge_of(*make_judge, case).ok()?, built_in.solver);
                Some(referee.judge().cost().unwrap_or(referee.queries() as f64))
            }
            _ => None,
        }
    }
}
