//! The one stream of events behind every kind of report.

use std::path::PathBuf;
use std::time::Duration;

use super::limits::Limits;
use super::outcome::Outcome;
use super::transcript::Line;
use crate::error::Result;
use crate::kit::verdict::Verdict;

pub enum Event<'a> {
    /// What is being done now. It needs no trace afterwards.
    Status(&'a str),
    /// Something that the user should know, beside the results.
    Note(&'a str),
    Begin(&'a Plan),
    Case(&'a Record),
    /// Follows a solution's last case.
    Solution(&'a Standing),
    /// A generated case that `stress` ran, and did not keep.
    Tried(&'a Outcome),
    Summary(&'a Summary),
}

pub trait Sink: Send {
    fn send(&mut self, event: &Event<'_>) -> Result<()>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// One solution on a set of cases.
    Run,
    /// Several solutions.
    Compare,
    Verify,
    Stress,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub task: Task,
    pub judge: String,
    pub solutions: Vec<String>,
    /// The most cases that will be judged, where that is known.
    pub cases: Option<u64>,
    /// The length of the longest case name.
    pub name_width: usize,
    /// Unknown while a package's time limit is still to be derived.
    pub limits: Option<Limits>,
    pub seed: Option<u64>,
    /// The columns of `verify`'s grid.
    pub groups: Vec<String>,
}

/// A case that was judged.
#[derive(Clone, Debug)]
pub struct Record {
    pub solution: String,
    pub case: String,
    pub outcome: Outcome,
    pub input: Option<PathBuf>,
    pub transcript: Option<PathBuf>,
    /// The last lines of a failed dialogue.
    pub dialogue: Vec<Line>,
    /// Warnings, of which each is to be shown once.
    pub notes: Vec<String>,
    /// The command that repeats a failure.
    pub repeat: Option<String>,
}

/// How a solution did on all its cases.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    pub solution: String,
    /// That of its first failure. `None` if it could not be judged, as the message says.
    pub verdict: Option<Verdict>,
    pub message: String,
    pub cases: u64,
    pub passed: u64,
    pub score: Option<f64>,
    pub slowest: Duration,
    pub label: Option<LabelCheck>,
}

impl Standing {
    pub fn new(solution: &str) -> Self {
        Self { solution: solution.to_owned(), verdict: Some(Verdict::Accepted), ..Self::default() }
    }

    pub fn add(&mut self, record: &Record) {
        let ruling = &record.outcome.ruling;
        self.cases += 1;
        self.passed += u64::from(ruling.is_accepted());
        self.slowest = self.slowest.max(record.outcome.cpu);
        if self.verdict.is_some_and(|so_far| overall(so_far, ruling.verdict) != so_far) {
            (self.verdict, self.message) =
                (Some(ruling.verdict), format!("{}: {}", record.case, ruling.message));
        }
    }
}

/// The first failure stands for a series of verdicts, unless the judge fails later.
pub fn overall(so_far: Verdict, next: Verdict) -> Verdict {
    if so_far == Verdict::Accepted || next == Verdict::JudgeError { next } else { so_far }
}

/// Whether a package's submission earned its label.
#[derive(Clone, Debug)]
pub struct LabelCheck {
    pub expected: String,
    /// `None` if it was skipped.
    pub matches: Option<bool>,
    /// Each way in which it misses its label.
    pub mismatches: Vec<String>,
    /// Its verdict and score in each of the plan's groups.
    pub groups: Vec<(Option<Verdict>, Option<f64>)>,
}

#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// `None` if nothing was rejected, but something could not be judged.
    pub verdict: Option<Verdict>,
    pub message: String,
    pub cases: u64,
    pub passed: u64,
    pub score: Option<f64>,
    /// Some of the work could not be done, for a cause that is not the judge's.
    pub incomplete: bool,
    pub stress: Option<StressSummary>,
}

impl Summary {
    const INTERRUPTED: &str = "interrupted";

    pub fn interrupted() -> Self {
        Self { message: Self::INTERRUPTED.to_owned(), ..Self::default() }
    }

    pub fn is_interrupted(&self) -> bool {
        self.message == Self::INTERRUPTED
    }
}

#[derive(Clone, Debug, Default)]
pub struct StressSummary {
    /// The failure did not come back on the same case.
    pub flaky: bool,
    /// The case that came closest to the budget, when none failed.
    pub closest: Option<Record>,
    /// What the reference solver spends on that case.
    pub reference: Option<f64>,
}
