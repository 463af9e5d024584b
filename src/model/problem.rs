//! An interactive problem, whatever form it came in.

use std::path::Path;
use std::time::Duration;

use super::dialect::StandaloneJudge;
use super::group::{Group, ScoringRules};
use super::judging::Judging;
use super::label::Submission;
use super::limits::StatedLimits;
use super::problem_cases::ProblemCases;
use super::recipe::Recipe;
use super::solution_rules::SolutionRules;

pub struct Problem {
    pub judging: Judging,
    /// What is known of a judge that came without a package. It is `None` for any other judge.
    pub standalone: Option<StandaloneJudge>,
    pub cases: ProblemCases,
    pub limits: ProblemLimits,
    pub scoring: Scoring,
    pub solution_rules: SolutionRules,
    /// The solutions that come with a package.
    pub submissions: Vec<Submission>,
    /// What colloq has worked out because the problem does not say it. Every command shows these.
    pub notes: Vec<String>,
    /// Likely mistakes of the setter's. Only `verify` shows these.
    pub warnings: Vec<String>,
}

impl Problem {
    /// A problem with the default limits, and with no scores or submissions.
    pub fn new(judging: Judging, cases: ProblemCases) -> Self {
        Self {
            judging,
            standalone: None,
            cases,
            limits: ProblemLimits::default(),
            scoring: Scoring::default(),
            solution_rules: SolutionRules::default(),
            submissions: Vec::new(),
            notes: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// The package's submission at this path, if there is one.
    pub fn submission_at(&self, path: &Path) -> Option<&Submission> {
        let real_path = path.canonicalize().ok()?;
        self.submissions.iter().find(|submission| {
            let candidate = &submission.recipe.path;
            candidate.file_name() == path.file_name()
                && candidate.canonicalize().is_ok_and(|candidate| candidate == real_path)
        })
    }
}

#[derive(Default)]
pub struct ProblemLimits {
    pub stated: StatedLimits,
    /// How to derive the time limit if none is stated. Without a rule, the default limit holds.
    pub time_rule: Option<TimeRule>,
    /// The time limit holds for all the solution's processes together, and not for each.
    pub sums_cpu: bool,
    /// The languages whose solutions get twice the stated time.
    pub slow_languages: &'static [&'static str],
}

/// How the results of the cases add up to a score.
#[derive(Default)]
pub struct Scoring {
    /// The group that holds all other groups.
    pub root: Group,
    pub rules: ScoringRules,
    /// The program that grades the groups of a legacy ICPC package with `grading: custom`.
    pub grader: Option<Recipe>,
}

/// A derived time limit is the slowest accepted time, times `multiplier`, rounded up to a multiple
/// of `resolution`.
#[derive(Clone, Copy, Debug)]
pub struct TimeRule {
    pub multiplier: f64,
    pub resolution: Duration,
    /// A submission that must time out should take this many times the limit.
    pub safety_margin: f64,
}
