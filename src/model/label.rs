//! What a package says that a submission must get.

use globset::GlobMatcher;

use super::cause::Cause;
use super::recipe::Recipe;
use crate::error::Error;
use crate::kit::verdict::Verdict::{self, *};

// The four verdicts that ICPC formats know. They do not say which one too much output is.
pub const AC: &[Verdict] = &[Accepted];
pub const WA: &[Verdict] = &[WrongAnswer, PresentationError, QueryLimit, OutputLimit];
pub const TLE: &[Verdict] = &[TimeLimit, IdleLimit];
pub const RTE: &[Verdict] = &[RuntimeError, MemoryLimit, OutputLimit];

pub type Classes = Vec<&'static [Verdict]>;

pub struct Submission {
    pub name: String,
    pub recipe: Recipe,
    /// The label's name, such as `wrong_answer`. It is empty where the format needs none, and such
    /// a submission is run all the same.
    pub label: String,
    /// Empty if it has no label that we know.
    pub rules: Vec<Rule>,
    pub bounds_time_limit: bool,
}

impl Submission {
    pub fn is_run(&self) -> bool {
        !self.rules.is_empty() || self.label.is_empty()
    }
}

#[derive(Clone, Default)]
pub struct Rule {
    /// The cases or groups that the rule is about, if not all.
    pub scope: Option<GlobMatcher>,
    /// Every case must get one of these.
    pub permitted: Option<Classes>,
    /// Some case must get one of these.
    pub required: Option<Classes>,
    pub score: Option<WantedScore>,
    /// Some `judgemessage.txt` must hold this.
    pub message: Option<String>,
    pub worst: Option<WorstCase>,
}

/// What an olympiad's label asks of a subtask's cases with the lowest score.
#[derive(Clone)]
pub struct WorstCase {
    /// As the package words it.
    pub label: String,
    pub wanted: Wanted,
    /// It must hold in one of these.
    pub subtasks: Vec<String>,
    /// It must hold for the first such case, and not just for any.
    pub is_first: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Full,
    Partial,
    NotFull,
    Zero,
    OneOf(&'static [Verdict]),
    /// A rejection whose message speaks of a violation.
    Violation,
}

#[derive(Clone, Copy)]
pub enum WantedScore {
    Between(f64, f64),
    /// Accepted overall, with the best score or with less, where the best is known.
    Best,
    Partial,
}

impl Rule {
    pub fn of(permitted: &[&'static [Verdict]], required: &[&'static [Verdict]]) -> Self {
        let listed =
            |classes: &[&'static [Verdict]]| (!classes.is_empty()).then(|| classes.to_vec());
        Self { permitted: listed(permitted), required: listed(required), ..Self::default() }
    }

    pub fn covers(&self, case: &str) -> bool {
        self.scope.as_ref().is_none_or(|scope| matches_path_or_parent(scope, case))
    }

    pub fn asks_for(&self, verdict: Verdict) -> bool {
        self.required.iter().flatten().any(|class| class.contains(&verdict))
    }
}

/// A way in which a submission misses its label. `within` is the pattern of the rule's scope.
#[derive(Clone, Debug)]
pub enum Breach {
    /// It could not be built or scored.
    Error(Error),
    JudgeFailed {
        case: String,
        cause: Cause,
    },
    NoSuchCases {
        within: Option<String>,
    },
    NotPermitted {
        case: String,
        cause: Cause,
        permitted: Classes,
        within: Option<String>,
    },
    Missing {
        required: Classes,
        within: Option<String>,
    },
    NoMessage {
        message: String,
        within: Option<String>,
    },
    /// The case is the worst of the subtask, which is the last of those that the label is about.
    WrongWorstCase {
        label: String,
        subtask: String,
        case: String,
        cause: Cause,
        has_others: bool,
    },
    NotAcceptedOverall(Verdict),
    FullScore(f64),
    ShortOfFullScore {
        score: f64,
        full: f64,
    },
    ProblemIsUnscored,
    ScopeIsUnscored,
    /// Without a group, it is the score on the whole problem.
    ScoreOutOfRange {
        group: Option<String>,
        score: f64,
        least: f64,
        most: f64,
    },
}

impl Breach {
    /// The case that shows it, if one does.
    pub fn case(&self) -> Option<&str> {
        match self {
            Self::JudgeFailed { case, .. }
            | Self::NotPermitted { case, .. }
            | Self::WrongWorstCase { case, .. } => Some(case),
            _ => None,
        }
    }
}

pub fn matches_path_or_parent(glob: &GlobMatcher, path: &str) -> bool {
    path.match_indices('/')
        .map(|(end, _)| &path[..end])
        .chain([path])
        .any(|prefix| glob.is_match(prefix))
}
