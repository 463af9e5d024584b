//! An interactive problem, whatever form it came in.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use super::case::Case;
use super::group::Group;
use super::label::Submission;
use super::limits::StatedLimits;
use super::recipe::Recipe;
use super::sample::Sample;
use crate::kit::serve::JudgeMaker;
use crate::problems::Builtin;

pub struct Problem {
    pub judging: Judging,
    pub limits: StatedLimits,
    /// How to find the time limit if none is stated. Without it, the default holds.
    pub time_rule: Option<TimeRule>,
    pub cases: Vec<Case>,
    pub case_origin: CaseOrigin,
    /// Cases that have no file yet.
    pub generated: Vec<Generated>,
    pub groups: Group,
    /// Grades the groups that ask for a custom grader.
    pub grader: Option<Recipe>,
    pub submissions: Vec<Submission>,
    /// A folder, by language, of files that are built with each solution.
    pub included: Option<PathBuf>,
    /// Replace `{{name}}` in each solution.
    pub constants: BTreeMap<String, String>,
    /// What is legal in it, but likely a slip.
    pub notes: Vec<String>,
}

impl Problem {
    /// One that states nothing else.
    pub fn new(judging: Judging, cases: Vec<Case>, case_origin: CaseOrigin) -> Self {
        Self {
            judging,
            limits: StatedLimits::default(),
            time_rule: None,
            cases,
            case_origin,
            generated: Vec::new(),
            groups: Group::default(),
            grader: None,
            submissions: Vec::new(),
            included: None,
            constants: BTreeMap::new(),
            notes: Vec::new(),
        }
    }

    /// How to build a solution of this problem.
    pub fn recipe(&self, solution: Recipe) -> Recipe {
        Recipe { included: self.included.clone(), constants: self.constants.clone(), ..solution }
    }
}

/// The way of judging and its programs. Each has a file in `protocol`.
#[derive(Clone)]
pub enum Judging {
    BuiltIn(JudgeMaker),
    Plain(Recipe),
    Testlib {
        interactor: Recipe,
        checker: Option<Box<Recipe>>,
        second_run: Option<SecondRun>,
        /// The solution whose run makes the answer files that are missing.
        answerer: Option<Box<Recipe>>,
    },
    Icpc {
        validator: Recipe,
        most_passes: u32,
        /// Legacy validators may write a score with a rejection, which later versions forbid.
        may_score_rejections: bool,
    },
    /// A judge on one of colloq's kits.
    OneFile(Recipe),
    /// Each case's input is a transcript, unless the case is one of these samples.
    Replay {
        samples: BTreeMap<String, Sample>,
        tolerance: f64,
    },
}

impl Judging {
    /// Its programs, the interactor first.
    pub fn recipes(&self) -> Vec<&Recipe> {
        match self {
            Self::BuiltIn(_) | Self::Replay { .. } => Vec::new(),
            Self::Plain(only) | Self::OneFile(only) | Self::Icpc { validator: only, .. } => {
                vec![only]
            }
            Self::Testlib { interactor, checker, .. } => {
                [interactor].into_iter().chain(checker.as_deref()).collect()
            }
        }
    }
}

/// In a run-twice problem, what the interactor wrote in the first run is the second's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SecondRun {
    /// The interactor gets it.
    Interactive,
    /// The solution gets it.
    Batch,
}

/// Where a problem's own cases come from, which tells how to name one again.
#[derive(Clone, Copy)]
pub enum CaseOrigin {
    /// A built-in problem's families, and a seed.
    Families(&'static Builtin),
    Package,
    /// A one-file judge draws them from a seed.
    Draws,
    /// There is one case, which needs no name.
    Single,
}

/// A time limit is the slowest accepted time, multiplied and rounded up.
#[derive(Clone, Copy, Debug)]
pub struct TimeRule {
    pub multiplier: f64,
    pub resolution: Duration,
}

/// How to make the input of a case.
pub struct Generated {
    pub case: usize,
    pub generator: Recipe,
    pub arguments: Vec<OsString>,
    /// The file that holds the case, where a generator writes several.
    pub made: Option<PathBuf>,
}
