//! The search itself: trying cases until one fails, and then smaller ones.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::source::{CaseSource, Draw};
use crate::engine::context::Engine;
use crate::engine::prepare::Prepared;
use crate::engine::request::Shard;
use crate::engine::worker::Worker;
use crate::error::{ErrorKind, Result};
use crate::kit::simulate::simulate;
use crate::kit::verdict::Verdict;
use crate::model::cancel::Scheduler;
use crate::model::case::Case;
use crate::model::cause::Cause;
use crate::model::event::{Conclusion, CutShort, Event, Record, Shrinking, StressSummary, Summary};
use crate::model::group::overall;
use crate::model::outcome::{Evidence, Outcome};
use crate::model::problem::Judging;
use crate::process::program::Program;
use crate::protocol::built_in::judge_of;
use crate::protocol::trial::{Assignment, SolutionSide};
use crate::text::count;

/// How often a failure must come back, before and after shrinking, not to be called flaky.
const CONFIRMATIONS: usize = 2;

pub struct Search<'a> {
    pub engine: &'a Engine<'a>,
    pub prepared: &'a Prepared,
    pub source: CaseSource,
    pub solution: &'a Program,
    pub name: &'a str,
    /// Within the store. Each finding gets a new folder in it.
    pub folder: PathBuf,
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
    pub largest: Option<u64>,
    pub shard: Shard,
    pub keep_going: bool,
    /// The command that runs a saved case.
    pub repeat: &'a (dyn Fn(&Path) -> String + Sync),
}

struct Attempt {
    draw: Draw,
    case: Case,
    outcome: Outcome,
    evidence: Evidence,
}

impl Attempt {
    fn verdict(&self) -> Verdict {
        self.outcome.cause.verdict()
    }

    /// The share of the budget that was spent, and then the amount.
    fn closeness(&self) -> Option<(f64, f64)> {
        let spending = self.outcome.spending()?;
        Some((spending.budget.map_or(0.0, |budget| spending.spent / budget), spending.spent))
    }
}

impl Search<'_> {
    pub fn run(&self) -> Result<Summary> {
        let deadline = self.time.map(|time| Instant::now() + time);
        let mut summary = Summary::new(Some(Verdict::Accepted), Conclusion::NoFailure);
        let (mut details, mut closest, mut next) = (StressSummary::default(), None::<Attempt>, 0);
        loop {
            let indices =
                (next..self.cases.unwrap_or(u64::MAX)).filter(|&index| self.shard.owns(index));
            let indices =
                indices.take_while(|_| deadline.is_none_or(|deadline| Instant::now() < deadline));
            let work = |worker: &mut Worker, index, scheduler: &dyn Scheduler| {
                let draw = self.source.draw(self.seed, index, self.largest);
                Ok((index, self.attempt(draw, worker, scheduler)?))
            };
            let mut failure = None;
            self.until_cancelled(self.engine.pool.in_order(indices, work, |(index, attempt)| {
                next = index + 1;
                summary.cases += 1;
                self.engine.send(&Event::Tried(&attempt.outcome))?;
                if attempt.verdict() != Verdict::Accepted {
                    failure = Some(attempt);
                    return Ok(ControlFlow::Break(()));
                }
                summary.passed += 1;
                if closest.as_ref().is_none_or(|closest| attempt.closeness() > closest.closeness())
                {
                    closest = Some(attempt);
                }
                Ok(ControlFlow::Continue(()))
            }))?;
            let Some(failure) = failure else { break };
            let (record, shrinking) = self.shrink(failure)?;
            self.engine.send(&Event::Case(&record))?;
            details.flaky |= matches!(shrinking, Shrinking::Flaky);
            summary.verdict =
                summary.verdict.map(|so_far| overall(so_far, record.outcome.cause.verdict()));
            summary.conclusion = match summary.cases - summary.passed {
                1 => Conclusion::OneFailure { number: next, shrinking },
                _ => Conclusion::Failures,
            };
            if !self.keep_going || self.engine.cancel.is_set() {
                break;
            }
        }
        if summary.passed == summary.cases {
            summary.verdict.take_if(|_| summary.cases == 0 && self.engine.cancel.is_set());
            if let Some(closest) = closest {
                details.reference = self.reference_spending(&closest);
                details.closest =
                    Some(self.keep(&self.folder.join("closest").join(&closest.case.name), closest));
            }
        }
        Ok(Summary { stress: Some(details), ..summary })
    }

    fn attempt(
        &self,
        draw: Draw,
        worker: &mut Worker,
        scheduler: &dyn Scheduler,
    ) -> Result<Attempt> {
        worker.pin();
        let settings = &self.prepared.settings;
        let case = self.source.make(&draw, worker, settings.judge_limits, scheduler)?;
        let solution = SolutionSide::Program(self.solution);
        let assignment = Assignment { solution, case: &case, settings, listener: None, scheduler };
        let (mut outcome, evidence) = worker.judge(&*self.prepared.protocol, assignment)?;
        if let Draw::Generated { size, .. } = draw {
            outcome.size.get_or_insert(size);
        }
        Ok(Attempt { draw, case, outcome, evidence })
    }

    fn keep(&self, stem: &Path, attempt: Attempt) -> Record {
        let judged = (attempt.outcome, attempt.evidence);
        let mut record = self.engine.store.keep(stem, self.name, &attempt.case, judged, true);
        record.repeat = record.input.as_deref().map(self.repeat);
        record
    }

    /// Saves a failure at once, and each smaller one as it is found. Returns the one to report.
    fn shrink(&self, failure: Attempt) -> Result<(Record, Shrinking)> {
        let folder = self.engine.store.claim_folder(&self.folder);
        let (verdict, mut draw) = (failure.verdict(), failure.draw.clone());
        let found = self.keep(&folder.join("found"), failure);
        let flaky = |mut found: Record| {
            found.outcome.cause = Cause::Flaky(found.outcome.cause.into());
            Ok((found, Shrinking::Flaky))
        };
        self.engine.send(&Event::Status(&format!(
            "{verdict} on {}; checking that it repeats",
            found.case
        )))?;
        if !self.repeats(&draw, verdict)? {
            return flaky(found);
        }
        let deadline = Instant::now() + self.shrink_time;
        let (mut best, mut steps, mut sizes_tried) = (None, 0, BTreeSet::new());
        while Instant::now() < deadline {
            let candidates =
                self.source.smaller(&draw, &sizes_tried)?.take_while(|_| Instant::now() < deadline);
            let mut smaller = None;
            let work = |worker: &mut Worker, draw, scheduler: &dyn Scheduler| {
                self.attempt_smaller(draw, worker, scheduler)
            };
            self.until_cancelled(self.engine.pool.in_order(candidates, work, |attempt| {
                if let Some(Attempt { draw: Draw::Generated { size, .. }, .. }) = attempt {
                    sizes_tried.insert(size);
                }
                smaller = attempt.filter(|attempt| attempt.verdict() == verdict);
                Ok(if smaller.is_some() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                })
            }))?;
            let Some(smaller) = smaller else { break };
            draw = smaller.draw.clone();
            steps += 1;
            let size =
                smaller.outcome.size.map(|size| format!(" to size {size}")).unwrap_or_default();
            best = Some(self.keep(&folder.join("shrunk"), smaller));
            self.engine.send(&Event::Status(&format!(
                "{verdict}; shrunk{size} in {}",
                count(steps, "step")
            )))?;
        }
        let cut_short = match self.engine.cancel.is_set() {
            true => Some(CutShort::Interrupted),
            false => (Instant::now() >= deadline).then_some(CutShort::OutOfTime),
        };
        if best.is_some() && !self.repeats(&draw, verdict)? {
            return flaky(found);
        }
        let sizes = found.outcome.size.zip(best.as_ref().and_then(|best| best.outcome.size));
        Ok((best.unwrap_or(found), Shrinking::Done { steps, sizes, cut_short }))
    }

    /// A generator may refuse a size that the search never gave it.
    fn attempt_smaller(
        &self,
        draw: Draw,
        worker: &mut Worker,
        scheduler: &dyn Scheduler,
    ) -> Result<Option<Attempt>> {
        match self.attempt(draw, worker, scheduler) {
            Err(error) if error.kind == ErrorKind::Judge => Ok(None),
            attempt => attempt.map(Some),
        }
    }

    fn repeats(&self, draw: &Draw, verdict: Verdict) -> Result<bool> {
        let mut is_same = true;
        let draws = std::iter::repeat_n(draw.clone(), CONFIRMATIONS);
        let work = |worker: &mut Worker, draw, scheduler: &dyn Scheduler| {
            self.attempt(draw, worker, scheduler)
        };
        self.until_cancelled(self.engine.pool.in_order(draws, work, |attempt| {
            is_same &= attempt.verdict() == verdict;
            Ok(ControlFlow::Continue(()))
        }))?;
        Ok(is_same)
    }

    fn reference_spending(&self, attempt: &Attempt) -> Option<f64> {
        let (CaseSource::BuiltIn(problem), Judging::BuiltIn(make_judge)) =
            (&self.source, &self.prepared.problem.judging)
        else {
            return None;
        };
        let referee = simulate(judge_of(*make_judge, &attempt.case).ok()?, problem.solver);
        Some(referee.judge().cost().unwrap_or(referee.queries() as f64))
    }

    fn until_cancelled(&self, result: Result<()>) -> Result<()> {
        result.or_else(|error| if self.engine.cancel.is_set() { Ok(()) } else { Err(error) })
    }
}
