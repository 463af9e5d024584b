//! The search of `stress` for other commands. It saves nothing, and shrinks nothing.

use std::path::PathBuf;
use std::time::Duration;

pub use super::attempt::Attempt;
use super::attempt::Tester;
use super::bounds::{DEFAULT_CASES, DEFAULT_TIME, SearchBounds};
use super::forking::ForkedSolution;
use super::search::Search;
use crate::draws::scale::SizeLimits;
use crate::engine::cases::source::CaseSource;
use crate::engine::context::Engine;
use crate::engine::prepare::PreparedProblem;
use crate::engine::request::Shard;
use crate::error::Result;
use crate::model::cancel::Scheduler;
use crate::model::event::ScoreGoal;
use crate::process::program::Program;

/// A search ends when it has used either of these.
#[derive(Clone, Copy)]
pub struct HuntEffort {
    pub most_cases: Option<u64>,
    pub time: Duration,
}

impl HuntEffort {
    /// What `stress` spends by default.
    pub const USUAL: Self = Self { most_cases: Some(DEFAULT_CASES), time: DEFAULT_TIME };
}

/// A search for cases on which one solution fails.
pub struct CaseHunt<'a> {
    pub engine: &'a Engine<'a>,
    pub prepared: &'a PreparedProblem,
    pub source: &'a dyn CaseSource,
    pub solution: &'a Program,
    pub seed: u64,
    pub effort: HuntEffort,
    /// The judge looks for rivals by itself.
    pub has_adversary: bool,
}

/// The accepted cases on which the solution did worst.
#[derive(Default)]
pub struct HardestCases {
    pub dearest: Option<Attempt>,
    pub worst_scored: Option<Attempt>,
}

impl CaseHunt<'_> {
    /// Hands each failure to `take`, until that returns false or the effort is spent.
    pub fn run(&self, mut take: impl FnMut(Attempt) -> Result<bool>) -> Result<HardestCases> {
        let Self { engine, prepared, solution, .. } = *self;
        let tester = Tester {
            engine,
            prepared,
            settings: prepared.settings,
            solution,
            forked: ForkedSolution::of(engine, solution)?,
            // These four matter only for cases that are saved.
            solution_name: "",
            case_maker: None,
            folder: PathBuf::new(),
            repeat_command: &|_, _| String::new(),
        };
        let bounds = SearchBounds {
            seed: self.seed,
            most_cases: self.effort.most_cases,
            time: Some(self.effort.time),
            shrink_time: Duration::ZERO,
            sizes: SizeLimits::default(),
            shard: Shard::WHOLE,
            keep_going: true,
            keeps_to_family: false,
            has_adversary: self.has_adversary,
            goal: ScoreGoal::Higher,
        };
        let mut search = Search::new(&tester, self.source, &bounds);
        while let Some(failure) = search.next_failure()?
            && take(failure)?
        {}
        // A search takes an interruption for an ordinary end.
        engine.cancel.check()?;
        let tally = &search.progress().tally;
        Ok(HardestCases {
            dearest: tally.closest.clone(),
            worst_scored: tally.worst_scored.clone(),
        })
    }
}
