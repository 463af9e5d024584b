//! The events that the engine sends while it works, from which every kind of report is made.

use std::path::PathBuf;
use std::time::Duration;

use super::cause::{Cause, FailureShare};
use super::excerpt::Excerpt;
use super::group::{Grade, overall};
use super::hashes::CommandHashes;
use super::label::Breach;
use super::limits::Limits;
use super::outcome::Outcome;
use super::search_results::{ExhaustedCases, ShrinkResult};
use super::subtotal::{Subtotal, rounded};
use super::transcript::LinePrefix;
use crate::error::{Error, Result};
use crate::judge_api::verdict::Verdict;

pub enum Event<'a> {
    /// What the engine is doing, such as building a program. It is shown only while it lasts.
    Status(&'a str),
    /// Something that the user should know, beside the results.
    Note(&'a str),
    /// Files that a program was built from, beside those that the request names.
    Dependencies(&'a [PathBuf]),
    /// The names of the solutions that are to be judged. It comes before anything is built.
    Requested(&'a [String]),
    /// A function that hashes the problem. It reads every case, so a sink calls it only if it
    /// needs the hashes.
    Identity(&'a dyn Fn() -> Result<CommandHashes>),
    /// The judging begins.
    Begin(&'a WorkPlan),
    /// The programs of `play` or `debug` are built, and the dialogue begins.
    Ready,
    /// A line of a dialogue that is shown live.
    Line(LinePrefix, &'a [u8]),
    /// A case has failed, and the slow search for the line at fault begins. The same case comes
    /// next as a `Case`, with the findings.
    Failed {
        record: &'a JudgedCase,
        /// The solution will be judged on no further case.
        is_last: bool,
    },
    Case(&'a JudgedCase),
    /// The result of a solution, which is sent after its last case.
    Solution(&'a Standing),
    /// A generated case that `stress` ran, and did not keep.
    Tried(&'a Outcome),
    Summary(&'a Summary),
    /// The work ends with this error, and without a verdict. No summary follows.
    Abandoned(&'a Error),
}

/// Receives the events of one command. An error from a sink ends the work.
pub trait Sink: Send {
    fn send(&mut self, event: &Event<'_>) -> Result<()>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkKind {
    /// One solution is judged on a set of cases.
    Run,
    /// Several solutions are judged on the same cases.
    Compare,
    Verify,
    Stress,
}

/// What a command is about to judge. Reports lay out their tables by it.
#[derive(Clone, Debug)]
pub struct WorkPlan {
    pub kind: WorkKind,
    pub judge: String,
    pub solutions: Vec<String>,
    /// The most cases that will be judged, where that is known.
    pub cases: Option<u64>,
    /// The length of the longest case name.
    pub name_width: usize,
    /// `None` while a package's time limit is still to be derived.
    pub limits: Option<Limits>,
    pub seed: Option<u64>,
    /// The names of the cases do not tell their sizes, so a table should.
    pub shows_sizes: bool,
    /// The columns of `verify`'s grid.
    pub groups: Vec<GroupColumn>,
    /// If this is set, the solutions are compared case by case, with this goal for their scores.
    pub comparison: Option<ScoreGoal>,
}

impl WorkPlan {
    /// A plan that says nothing yet of the cases or the limits.
    pub fn new(kind: WorkKind, judge: &str, solutions: Vec<String>) -> Self {
        Self {
            kind,
            judge: judge.to_owned(),
            solutions,
            cases: None,
            name_width: 0,
            limits: None,
            seed: None,
            shows_sizes: false,
            groups: Vec::new(),
            comparison: None,
        }
    }
}

/// A column of `verify`'s grid. The last column stands for the whole problem.
#[derive(Clone, Debug)]
pub struct GroupColumn {
    pub group: String,
    pub is_scored: bool,
    pub full_score: Option<f64>,
}

impl GroupColumn {
    /// The whole problem is the group whose name is empty.
    pub fn is_whole_problem(&self) -> bool {
        self.group.is_empty()
    }
}

/// Which of two scores is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScoreGoal {
    Higher,
    Lower,
}

/// A case that was judged, and where its files were saved.
#[derive(Clone, Debug)]
pub struct JudgedCase {
    pub solution: String,
    pub case: String,
    /// The position of the case among all the cases of a `run`, counted from 1.
    pub number: Option<u64>,
    pub outcome: Outcome,
    pub input: Option<PathBuf>,
    pub transcript: Option<PathBuf>,
    /// For a failure, the solution's stderr, if it wrote any.
    pub solution_log: Option<StderrLog>,
    /// For a failure, the judge's stderr, if it wrote any.
    pub judge_log: Option<StderrLog>,
    /// The excerpt is empty for an accepted case.
    pub excerpt: Excerpt,
    /// Remarks for the user. Each is shown once, however many cases have it.
    pub notes: Vec<String>,
    /// The command that repeats a failure, or any case of a comparison.
    pub repeat: Option<String>,
}

impl JudgedCase {
    /// A case of which nothing was saved, and no dialogue is known.
    pub fn without_files(solution: &str, case: &str, outcome: Outcome) -> Self {
        Self {
            solution: solution.to_owned(),
            case: case.to_owned(),
            number: None,
            outcome,
            input: None,
            transcript: None,
            solution_log: None,
            judge_log: None,
            excerpt: Excerpt::default(),
            notes: Vec::new(),
            repeat: None,
        }
    }
}

/// A file with all the stderr of one side.
#[derive(Clone, Debug)]
pub struct StderrLog {
    pub path: PathBuf,
    /// The file holds more than the part that the case's outcome keeps.
    pub has_more: bool,
}

/// How a solution did on all its cases.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    pub solution: String,
    /// `None` if the solution could not be judged.
    pub verdict: Option<Verdict>,
    pub not_accepted: Option<NotAcceptedReason>,
    pub cases: u64,
    pub passed: u64,
    pub score: Option<f64>,
    /// The sum of its cases' unbounded scores, if the problem has such scores.
    pub unbounded_sum: Option<f64>,
    pub slowest: Duration,
    /// The plays of all its cases, if each was played several times.
    pub plays: Option<FailureShare>,
    pub label: Option<LabelCheck>,
    /// This is empty unless the cases are in several groups, and the solution has an overall result.
    pub groups: Vec<GroupResult>,
    /// These stand in for the score if other shards have some of the solution's cases.
    pub subtotals: Option<Vec<Subtotal>>,
}

/// How a solution did on one group of cases.
#[derive(Clone, Debug)]
pub struct GroupResult {
    pub name: String,
    pub grade: Grade,
    pub full_score: Option<f64>,
    pub cases: u64,
    pub passed: u64,
}

/// Why a solution is not accepted.
#[derive(Clone, Debug)]
pub enum NotAcceptedReason {
    /// The first case that the solution failed, or a later case on which the judge failed.
    Case { name: String, cause: Cause },
    /// The solution could not be built, run or scored.
    Error(Error),
}

/// Whether the verdict of the next case replaces a solution's verdict so far. That case then
/// becomes the reason why the solution is not accepted.
pub fn changes_verdict(so_far: Verdict, next: Verdict) -> bool {
    overall(so_far, next) != so_far
}

impl Standing {
    /// A solution counts as accepted until a case fails.
    pub fn new(solution: &str) -> Self {
        Self { solution: solution.to_owned(), verdict: Some(Verdict::Accepted), ..Self::default() }
    }

    pub fn add(&mut self, judged: &JudgedCase) {
        let cause = &judged.outcome.cause;
        self.cases += 1;
        self.passed += u64::from(cause.is_accepted());
        if let Some(share) = judged.outcome.plays {
            *self.plays.get_or_insert_default() += share;
        }
        if let Some(score) = judged.outcome.unbounded_score {
            *self.unbounded_sum.get_or_insert(0.0) += score;
        }
        self.slowest = self.slowest.max(judged.outcome.usage.cpu);
        if self.verdict.is_some_and(|so_far| changes_verdict(so_far, cause.verdict())) {
            self.verdict = Some(cause.verdict());
            self.not_accepted =
                Some(NotAcceptedReason::Case { name: judged.case.clone(), cause: cause.clone() });
        }
    }

    /// Frontier-CS's second total, which is 100 times the mean. Only a solution with a score has it.
    pub fn unbounded_score(&self) -> Option<f64> {
        let sum = self.score.and(self.unbounded_sum)?;
        Some(rounded(100.0 * sum / self.cases.max(1) as f64))
    }

    pub fn fail(&mut self, verdict: Option<Verdict>, error: Error) {
        self.verdict = verdict;
        self.not_accepted = Some(NotAcceptedReason::Error(error));
    }

    /// Takes the verdict and the score from a solution whose passed cases are not enough to accept it.
    pub fn withhold_verdict(&mut self, reason: Error) {
        self.withhold_score();
        self.fail(None, reason);
    }

    pub fn withhold_score(&mut self) {
        self.score = None;
        self.groups.clear();
        self.subtotals = None;
    }

    /// Whether `verify` has skipped this submission: its label was not checked, or it has no label
    /// and could not be judged.
    pub fn is_skipped(&self) -> bool {
        let Some(check) = &self.label else { return false };
        check.matches.is_none() && (!check.label.is_empty() || self.verdict.is_none())
    }

    pub fn error(&self) -> Option<&Error> {
        match &self.not_accepted {
            Some(NotAcceptedReason::Error(error)) => Some(error),
            _ => None,
        }
    }
}

/// Whether a package's submission earned its label.
#[derive(Clone, Debug, Default)]
pub struct LabelCheck {
    /// The label. It is empty if the submission has none.
    pub label: String,
    /// `None` if the submission was skipped, or has no label.
    pub matches: Option<bool>,
    pub breaches: Vec<Breach>,
    /// Breaches that do not cost the submission its label.
    pub warnings: Vec<Breach>,
    /// The first case that a breach cites.
    pub culprit: Option<Box<JudgedCase>>,
    /// The submission's grade in each of [`WorkPlan::groups`], or `None` where it was not judged.
    pub groups: Vec<Option<Grade>>,
}

/// The result of a whole command.
#[derive(Clone, Debug)]
pub struct Summary {
    /// `None` if nothing was rejected, but something could not be judged.
    pub verdict: Option<Verdict>,
    pub conclusion: Conclusion,
    pub cases: u64,
    pub passed: u64,
    pub score: Option<f64>,
    pub unbounded_score: Option<f64>,
    /// The groups and the subtotals are given only if the command has a single solution.
    pub groups: Vec<GroupResult>,
    pub subtotals: Option<Vec<Subtotal>>,
    /// Some of the work could not be done, for a cause that is not the judge's.
    pub incomplete: bool,
    pub stress: Option<StressSummary>,
    /// The plays of all cases, if each case was played several times.
    pub plays: Option<FailureShare>,
    /// Warnings change neither the verdict nor the exit status.
    pub warnings: Vec<String>,
}

impl Summary {
    /// The summary that a report file shows for work that ended with an error.
    pub fn abandoned(error: &Error) -> Self {
        Self { incomplete: true, ..Self::new(None, Conclusion::Error(error.clone())) }
    }

    pub fn new(verdict: Option<Verdict>, conclusion: Conclusion) -> Self {
        Self {
            verdict,
            conclusion,
            cases: 0,
            passed: 0,
            score: None,
            unbounded_score: None,
            groups: Vec::new(),
            subtotals: None,
            incomplete: false,
            stress: None,
            plays: None,
            warnings: Vec::new(),
        }
    }
}

/// How the whole work ended.
#[derive(Clone, Debug)]
pub enum Conclusion {
    Interrupted,
    /// A program did not compile, or one on the judge's side failed.
    Error(Error),
    /// One solution was judged on all its cases.
    Cases,
    /// One solution failed a case, and was not judged on the rest. `of` counts all the cases.
    StoppedEarly {
        of: usize,
    },
    /// No case fell to this shard.
    EmptyShard,
    /// The solution was played against a transcript.
    Replayed,
    /// Several solutions were judged.
    Solutions {
        accepted: usize,
        of: usize,
    },
    /// `verify` has checked the labels of a package's submissions.
    Labels {
        earned: u64,
        missed: u64,
        skipped: u64,
        unlabelled: u64,
    },
    /// `stress` found no failure.
    NoFailure,
    /// Only one case has failed under `stress`.
    OneFailure {
        /// The number of the case in the search. It is `None` for a case that an earlier search saved.
        number: Option<u64>,
        shrinking: ShrinkResult,
        /// It is known if the failure is flaky.
        share: Option<FailureShare>,
    },
    /// `stress` went on after a failure, and counted the failed cases.
    Failures,
}

/// What `stress` adds to its summary.
#[derive(Clone, Debug, Default)]
pub struct StressSummary {
    /// The failure did not come back on the same case.
    pub flaky: bool,
    /// The case that came closest to the budget, when none failed.
    pub closest: Option<JudgedCase>,
    /// The least and the greatest size that was tried.
    pub sizes: Option<(u64, u64)>,
    /// What the reference solver spends on the closest case.
    pub reference: Option<f64>,
    /// The case with the worst score, when none failed.
    pub worst_scored: Option<JudgedCase>,
    pub exhausted: Option<ExhaustedCases>,
    /// The search ended because it found no further case.
    pub has_run_out: bool,
    /// The user ended the search early.
    pub was_interrupted: bool,
    /// The solution or the judge did not always repeat itself.
    pub is_random: bool,
    /// How many of the cases that earlier searches have saved were passed.
    pub earlier_passed: u64,
    /// How many of them were left out, because they did not fit the judge or the sizes.
    pub earlier_unfit: u64,
}
