//! The formats that a package can be exported in.

use super::finished::{FinishedProblem, ProblemScoring};
use super::package_files::PackageFiles;
use super::programs::ScoreUnit;
use super::{cms, icpc, polygon};
use crate::error::Result;
use crate::formats::IcpcVersion;
use crate::formats::metadata::ICPC_VARIANTS;
use crate::model::solution_rules::SolutionRules;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TargetFormat {
    Icpc(IcpcVersion),
    Polygon,
    /// The format italy_yaml.
    Cms,
}

impl TargetFormat {
    /// `built_manager` is the executable of [`cms::manager_source`], which only CMS needs.
    pub fn files(self, problem: &FinishedProblem, built_manager: &[u8]) -> Result<PackageFiles> {
        let unit = self.score_unit(&problem.scoring);
        match self {
            Self::Icpc(version) => icpc::files(problem, version, unit),
            Self::Polygon => polygon::files(problem, unit),
            Self::Cms => cms::files(problem, unit, built_manager),
        }
    }

    /// How the format's systems build a solution. Its label must hold for that build.
    pub fn solution_rules(self) -> SolutionRules {
        match self {
            Self::Icpc(_) => SolutionRules { variants: ICPC_VARIANTS, ..SolutionRules::default() },
            Self::Polygon => SolutionRules::default(),
            // The task's name matters only to a stub, which an export does not have.
            Self::Cms => {
                SolutionRules { task: Some("task".to_owned()), ..SolutionRules::default() }
            }
        }
    }

    /// The unit in which the format wants a case's score.
    pub fn score_unit(self, scoring: &ProblemScoring) -> ScoreUnit {
        match (scoring, self) {
            (ProblemScoring::PassFail, _) => ScoreUnit::Unscored,
            (ProblemScoring::SumOfCases, _) => ScoreUnit::CasePoints,
            (ProblemScoring::Subtasks { has_shares: false, .. }, _) => ScoreUnit::Unscored,
            (_, Self::Icpc(version)) if icpc::grades_subtasks(version) => ScoreUnit::SubtaskPoints,
            (_, Self::Icpc(_) | Self::Cms) => ScoreUnit::Share,
            (_, Self::Polygon) => ScoreUnit::Percent,
        }
    }
}
