//! The JSON records, which are written one to a line, and which `colloq report` reads back.
//!
//! Scripts depend on the name and the order of every field, so a new field goes at the end of its
//! struct. A field that an earlier release did not write is read as empty.

pub mod audit;
mod verdict_code;

use serde::{Deserialize, Serialize};

use super::hashes::ProblemHashes;
use super::subtotal::Subtotal;
use crate::judge_api::verdict::Verdict;

/// One line of JSON. Its last two fields identify the problem.
#[derive(Serialize, Deserialize)]
pub struct JsonRecord {
    #[serde(flatten)]
    pub body: RecordBody,
    /// The judge's name on the command line. Version 1 did not write it.
    pub judge: Option<String>,
    /// Old records have no hashes, and neither have the records of a judge that did not build.
    pub hashes: Option<ProblemHashes>,
}

/// A command writes each solution's cases, then that solution, and at its end one summary.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum RecordBody {
    Case(Box<CaseRecord>),
    Solution(Box<SolutionRecord>),
    Summary(Box<SummaryRecord>),
    /// A type of record that a later release has added. It is never written.
    #[serde(other)]
    Unknown,
}

/// How one solution did on one case.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CaseRecord {
    pub solution: Option<String>,
    pub case: Option<String>,
    #[serde(with = "verdict_code")]
    pub verdict: Option<Verdict>,
    pub message: String,
    pub queries: Option<u64>,
    pub cost: Option<f64>,
    pub budget: Option<f64>,
    pub size: Option<u64>,
    pub exchanges: Option<u64>,
    pub score: Option<f64>,
    pub cpu_ms: Option<u64>,
    pub wall_ms: Option<u64>,
    pub memory_kib: Option<u64>,
    /// The path of the case file.
    pub input: Option<String>,
    /// The path of the transcript.
    pub transcript: Option<String>,
    pub stderr: Option<String>,
    pub judge_stderr: Option<String>,
    /// The command that judges this case again.
    pub repeat: Option<String>,
    /// The number of the test that failed, in a case that holds several.
    pub test: Option<u64>,
    /// The values that a one-file judge drew for the test that failed.
    pub secret: Option<String>,
    /// The line at fault, as in `main.cpp:12`.
    pub location: Option<String>,
    /// What the search for the line at fault has shown.
    pub finding: Option<String>,
    pub stderr_file: Option<String>,
    pub judge_stderr_file: Option<String>,
    /// The position of the case among all the cases of a `run`, counted from 1.
    pub number: Option<u64>,
    pub unbounded_score: Option<f64>,
    /// How often the case was played, if that was several times, and how many of the plays failed.
    pub plays: Option<u64>,
    pub failed_plays: Option<u64>,
    /// After a QLE, the queries or the cost with which the solution would have been accepted.
    pub needed: Option<f64>,
    /// The number of the case's subtask, if a one-file judge has subtasks.
    pub subtask: Option<usize>,
    /// The lines with which a failure's dialogue ends, as the terminal shows them.
    pub dialogue: Option<Vec<String>>,
}

impl CaseRecord {
    /// The message, followed by the finding if that names a line at fault.
    pub fn explanation(&self) -> String {
        match (&self.location, &self.finding) {
            (Some(_), Some(finding)) => format!("{}; {finding}", self.message),
            _ => self.message.clone(),
        }
    }
}

/// How one solution did on all its cases. A `run` of a single solution writes only a summary.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SolutionRecord {
    pub solution: String,
    /// The label of a package's submission.
    pub expected: Option<String>,
    /// `None` if the solution could not be judged.
    #[serde(with = "verdict_code")]
    pub verdict: Option<Verdict>,
    /// Whether the submission earned its label.
    pub matches: Option<bool>,
    pub message: String,
    pub cases: u64,
    pub passed: u64,
    pub score: Option<f64>,
    pub groups: Vec<GroupRecord>,
    pub warnings: Vec<String>,
    /// These stand in for the score if other shards have some of the solution's cases.
    pub subtotals: Option<Vec<Subtotal>>,
    pub unbounded_score: Option<f64>,
}

/// How a whole command ended.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SummaryRecord {
    /// `None` if nothing was rejected, but something could not be judged.
    #[serde(with = "verdict_code")]
    pub verdict: Option<Verdict>,
    pub message: String,
    pub cases: u64,
    pub passed: u64,
    pub score: Option<f64>,
    pub seed: Option<u64>,
    pub groups: Vec<GroupRecord>,
    pub warnings: Vec<String>,
    pub comparison: Option<Vec<ComparedSolution>>,
    /// The command's solution, if it had exactly one. Version 1 did not write it.
    pub solution: Option<String>,
    pub shard: Option<ShardRecord>,
    pub subtotals: Option<Vec<Subtotal>>,
    #[serde(flatten)]
    pub stress: Option<StressRecord>,
    pub unbounded_score: Option<f64>,
}

/// How one solution did on one group of cases.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GroupRecord {
    pub group: String,
    #[serde(with = "verdict_code")]
    pub verdict: Option<Verdict>,
    pub cases: u64,
    pub passed: u64,
    pub score: Option<f64>,
    pub full_score: Option<f64>,
}

/// How one solution of a comparison did against the baseline, which is the first solution.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ComparedSolution {
    pub solution: String,
    pub passed: usize,
    pub wins: usize,
    pub losses: usize,
    /// The mean over the cases that any solution passed. `None` unless this one passed them all.
    pub mean_spent: Option<f64>,
    pub mean_score: Option<f64>,
    /// The mean of the solution's scores, each as a percentage of the best score on its case.
    pub relative_score: Option<f64>,
    /// The worst losses, with the very worst first.
    pub regressions: Vec<Regression>,
}

/// A case on which a solution did worse than the baseline.
#[derive(Serialize, Deserialize)]
pub struct Regression {
    pub case: String,
    /// The baseline's score, spending or verdict.
    pub before: String,
    /// The solution's score, spending or verdict.
    pub after: String,
    pub repeat: Option<String>,
}

/// Says which part of a sharded run a command has done.
#[derive(Clone, Serialize, Deserialize)]
pub struct ShardRecord {
    /// Counted from 1.
    pub part: u64,
    pub parts: u64,
    /// The solutions whose cases are split among the parts.
    pub shared: Vec<String>,
    /// A hash that is the same in all the parts of one run.
    #[serde(default)]
    pub work: String,
}

/// The fields that `stress` adds to its summary.
#[derive(Serialize, Deserialize)]
pub struct StressRecord {
    /// The failure did not come back on the same case.
    pub flaky: bool,
    pub spent: Option<SpendingRange>,
    /// The case that came closest to the budget, if no case failed.
    pub worst: Option<CaseRecord>,
    /// What the reference solver spends on the worst case.
    pub reference: Option<f64>,
    pub sizes: Option<TriedSizes>,
    /// The case with the worst score, if no case failed.
    pub worst_score: Option<CaseRecord>,
    pub exhausted: Option<ExhaustedRecord>,
    /// The solution or the judge did not always repeat itself.
    #[serde(default)]
    pub random: bool,
    /// How many of the cases that earlier searches have saved were passed.
    #[serde(default)]
    pub earlier_passed: u64,
}

/// The cases that `stress` has all tried.
#[derive(Serialize, Deserialize)]
pub struct ExhaustedRecord {
    /// It is `None` if the cases of all sizes were tried.
    pub up_to_size: Option<u64>,
    /// Only the cases with one test are meant.
    pub one_test: bool,
    /// Each tree or graph was tried with its edges in only one order.
    pub one_edge_order: bool,
}

/// What the solution spent on a case, over all the cases that `stress` tried.
#[derive(Serialize, Deserialize)]
pub struct SpendingRange {
    pub least: f64,
    pub mean: f64,
    pub most: f64,
}

#[derive(Serialize, Deserialize)]
pub struct TriedSizes {
    pub least: u64,
    pub most: u64,
}
