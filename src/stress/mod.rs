//! Searching generated cases for a failure, and shrinking it.

mod source;

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use source::Draw;
pub use source::Source;

use crate::error::{ErrorKind, Result};
use crate::kit::simulate::simulate;
use crate::kit::verdict::Verdict;
use crate::run::campaign::Shard;
use crate::run::case::Case;
use crate::run::event::{Event, Record, Sink, StressSummary, Summary, overall};
use crate::run::interrupt;
use crate::run::limits::Settings;
use crate::run::outcome::{Evidence, Outcome};
use crate::run::pool::{Pool, Supervisor};
use crate::run::program::Program;
use crate::run::station::{Arbiter, Station, Trial, built_in_judge};
use crate::run::store::Store;
use crate::text::count;

/// How often a failure must come back, before and after shrinking, not to be called flaky.
const CONFIRMATIONS: usize = 2;

pub struct Stress<'a> {
    pub arbiter: &'a Arbiter,
    pub source: Source,
    pub solution: &'a Program,
    pub name: &'a str,
    pub settings: &'a Settings,
    pub store: &'a Store,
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
        self.outcome.ruling.verdict
    }

    /// The share of the budget that was spent, and then the amount.
    fn closeness(&self) -> Option<(f64, f64)> {
        self.outcome.spending().map(|(spent, most)| (most.map_or(0.0, |most| spent / most), spent))
    }
}

impl Stress<'_> {
    /// Ctrl-C ends the search early, and is no error.
    pub fn run(&self, pool: &mut Pool, sink: &mut dyn Sink) -> Result<Summary> {
        let deadline = self.time.map(|time| Instant::now() + time);
        let mut summary = Summary { verdict: Some(Verdict::Accepted), ..Summary::default() };
        let (mut details, mut closest, mut next) = (StressSummary::default(), None::<Attempt>, 0);
        loop {
            let indices =
                (next..self.cases.unwrap_or(u64::MAX)).filter(|&index| self.shard.owns(index));
            let indices =
                indices.take_while(|_| deadline.is_none_or(|deadline| Instant::now() < deadline));
            let work = |station: &mut Station, index, supervisor: &dyn Supervisor| {
                Ok((
                    index,
                    self.attempt(
                        self.source.draw(self.seed, index, self.largest),
                        station,
                        supervisor,
                    )?,
                ))
            };
            let mut failure = None;
            until_interrupted(pool.in_order(indices, work, |(index, attempt)| {
                next = index + 1;
                summary.cases += 1;
                sink.send(&Event::Tried(&attempt.outcome))?;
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
            let (record, account, flaky) = self.pursue(failure, pool, sink)?;
            sink.send(&Event::Case(&record))?;
            details.flaky |= flaky;
            summary.verdict =
                summary.verdict.map(|so_far| overall(so_far, record.outcome.ruling.verdict));
            summary.message = match summary.cases - summary.passed {
                1 => format!("case {next} failed{account}"),
                failures => format!("{failures} of {} failed", count(summary.cases, "case")),
            };
            if !self.keep_going || interrupt::signal().is_some() {
                break;
            }
        }
        if summary.passed == summary.cases {
            summary.verdict.take_if(|_| summary.cases == 0 && interrupt::signal().is_some());
            summary.message = format!("no failure in {}", count(summary.cases, "case"));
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
        station: &mut Station,
        supervisor: &dyn Supervisor,
    ) -> Result<Attempt> {
        station.occupy();
        let case = self.source.make(&draw, station, self.settings.judge_limits)?;
        let (mut outcome, evidence) = station.judge(
            self.arbiter,
            Trial { solution: self.solution, case: &case, settings: self.settings, supervisor },
        )?;
        if let Draw::Generated { size, .. } = draw {
            outcome.size.get_or_insert(size);
        }
        Ok(Attempt { draw, case, outcome, evidence })
    }

    fn keep(&self, stem: &Path, attempt: Attempt) -> Record {
        let mut record = self.store.keep(
            stem,
            self.name,
            &attempt.case,
            (attempt.outcome, attempt.evidence),
            true,
        );
        record.repeat = record.input.as_deref().map(self.repeat);
        record
    }

    /// Saves a failure at once, and each smaller one as it is found. Returns the record to
    /// report, what became of the failure in words, and whether it is flaky.
    fn pursue(
        &self,
        failure: Attempt,
        pool: &mut Pool,
        sink: &mut dyn Sink,
    ) -> Result<(Record, String, bool)> {
        let folder = self.store.claim_folder(&self.folder);
        let (verdict, mut draw) = (failure.verdict(), failure.draw.clone());
        let found = self.keep(&folder.join("found"), failure);
        let flaky = |mut found: Record| {
            found.outcome.ruling.message = format!("flaky: {}", found.outcome.ruling.message);
            Ok((
                found,
                ", but not on every try: it is flaky, and its first transcript is kept".to_owned(),
                true,
            ))
        };
        sink.send(&Event::Status(&format!(
            "{verdict} on {}; checking that it repeats",
            found.case
        )))?;
        if !self.repeats(&draw, verdict, pool)? {
            return flaky(found);
        }
        let deadline = Instant::now() + self.shrink_time;
        let (mut best, mut steps, mut sizes_tried) = (None, 0, BTreeSet::new());
        while Instant::now() < deadline {
            let candidates =
                self.source.smaller(&draw, &sizes_tried)?.take_while(|_| Instant::now() < deadline);
            let mut smaller = None;
            until_interrupted(pool.in_order(
                candidates,
                |station, draw, supervisor| self.attempt_smaller(draw, station, supervisor),
                |attempt| {
                    let Some(attempt) = attempt else { return Ok(ControlFlow::Continue(())) };
                    if let Draw::Generated { size, .. } = attempt.draw {
                        sizes_tried.insert(size);
                    }
                    smaller = Some(attempt).filter(|attempt| attempt.verdict() == verdict);
                    Ok(if smaller.is_some() {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    })
                },
            ))?;
            let Some(smaller) = smaller else { break };
            draw = smaller.draw.clone();
            steps += 1;
            let size =
                smaller.outcome.size.map(|size| format!(" to size {size}")).unwrap_or_default();
            best = Some(self.keep(&folder.join("shrunk"), smaller));
            sink.send(&Event::Status(&format!(
                "{verdict}; shrunk{size} in {}",
                count(steps, "step")
            )))?;
        }
        let unfinished = match interrupt::signal() {
            Some(_) => " (shrinking was interrupted)",
            None if Instant::now() >= deadline => " (shrinking ran out of time; see --shrink-for)",
            None => "",
        };
        match best {
            Some(_) if !self.repeats(&draw, verdict, pool)? => flaky(found),
            Some(best) => {
                let sizes = found
                    .outcome
                    .size
                    .zip(best.outcome.size)
                    .map(|(from, to)| format!(" from size {from} to {to}"));
                Ok((
                    best,
                    format!(
                        ", and was shrunk{} in {}{unfinished}",
                        sizes.unwrap_or_default(),
                        count(steps, "step")
                    ),
                    false,
                ))
            }
            None => Ok((found, unfinished.to_owned(), false)),
        }
    }

    /// A generator may refuse a size that the search never gave it.
    fn attempt_smaller(
        &self,
        draw: Draw,
        station: &mut Station,
        supervisor: &dyn Supervisor,
    ) -> Result<Option<Attempt>> {
        match self.attempt(draw, station, supervisor) {
            Err(error) if error.kind == ErrorKind::Judge => Ok(None),
            attempt => attempt.map(Some),
        }
    }

    fn repeats(&self, draw: &Draw, verdict: Verdict, pool: &mut Pool) -> Result<bool> {
        let mut same = true;
        let draws = std::iter::repeat_n(draw.clone(), CONFIRMATIONS);
        until_interrupted(pool.in_order(
            draws,
            |station, draw, supervisor| self.attempt(draw, station, supervisor),
            |attempt| {
                same &= attempt.verdict() == verdict;
                Ok(ControlFlow::Continue(()))
            },
        ))?;
        Ok(same)
    }

    fn reference_spending(&self, attempt: &Attempt) -> Option<f64> {
        let (Source::BuiltIn(problem), Arbiter::BuiltIn(make_judge)) = (&self.source, self.arbiter)
        else {
            return None;
        };
        let referee = simulate(built_in_judge(*make_judge, &attempt.case).ok()?, problem.solver);
        Some(referee.judge().cost().unwrap_or(referee.queries() as f64))
    }
}

fn until_interrupted(result: Result<()>) -> Result<()> {
    result.or_else(|error| if interrupt::signal().is_some() { Ok(()) } else { Err(error) })
}
