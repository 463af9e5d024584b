//! A problem that is ready to be exported. Every package format is written from this.

use super::programs::JudgeCode;
use crate::files::Fingerprint;
use crate::judge_api::verdict::Verdict;
use crate::model::limits::Limits;
use crate::model::subtask::DeclaredSubtask;
use crate::text::figure;

pub struct FinishedProblem {
    pub title: String,
    pub uuid: String,
    pub judge: JudgeCode,
    pub limits: Limits,
    pub scoring: ProblemScoring,
    /// How many times the solution may run on one case.
    pub passes: u32,
    /// They are in the order of their subtasks.
    pub cases: Vec<FinishedCase>,
    /// The index of the case that is the sample. It is judged like any other.
    pub sample: usize,
    /// The sample's dialogue, as an `.interaction` file. It takes a right solution.
    pub sample_dialogue: Option<Vec<u8>>,
    pub solutions: Vec<FinishedSolution>,
}

#[derive(Clone, PartialEq)]
pub enum ProblemScoring {
    PassFail,
    /// The score is the sum of the points that the judge gives on each case.
    SumOfCases,
    /// A subtask earns its points times its lowest share. Without `has_shares`, the judge never calls
    /// `score`, so each subtask earns all its points or none.
    Subtasks {
        subtasks: Vec<DeclaredSubtask>,
        has_shares: bool,
    },
}

impl ProblemScoring {
    /// The list is empty if the problem has no subtasks.
    pub fn subtasks(&self) -> &[DeclaredSubtask] {
        match self {
            Self::Subtasks { subtasks, .. } => subtasks,
            Self::PassFail | Self::SumOfCases => &[],
        }
    }

    pub fn total_points(&self) -> u64 {
        self.subtasks().iter().map(|subtask| subtask.points).sum()
    }
}

pub struct FinishedCase {
    /// It is unique within its subtask, and can be a file's name on any system.
    pub name: String,
    pub input: Vec<u8>,
    pub subtask: Option<DeclaredSubtask>,
    /// In a sum of cases, the points that the best solutions are known to get here.
    pub best_score: f64,
}

/// A solution, and what it earns on the problem's cases.
pub struct FinishedSolution {
    /// The name by which the user knows it.
    pub name: String,
    pub file_name: String,
    pub text: Vec<u8>,
    /// One for each subtask, or a single one for all cases.
    pub groups: Vec<GroupStanding>,
    pub score: Option<f64>,
    /// It passes every case with the full score. In a sum of cases, that is the best score of any
    /// solution.
    pub is_right: bool,
    /// It has been seen to get another result on the same case, so no label may state its exact score.
    pub is_unsteady: bool,
}

/// How a solution does on the cases of one subtask.
pub struct GroupStanding {
    /// The verdict of each case that it fails.
    pub failures: Vec<Verdict>,
    /// The part of the subtask's points that it earns.
    pub share: f64,
}

impl FinishedSolution {
    pub fn failures(&self) -> impl Iterator<Item = Verdict> {
        self.groups.iter().flat_map(|group| group.failures.iter().copied())
    }

    /// Whether it has no failure whose verdict is outside this class.
    pub fn fails_only_with(&self, class: &[Verdict]) -> bool {
        self.failures().all(|verdict| class.contains(&verdict))
    }
}

impl FinishedProblem {
    /// The title, as a name for a file or a task.
    pub fn short_name(&self) -> String {
        match &self.judge {
            JudgeCode::BuiltIn { problem, .. } => problem.id.to_owned(),
            JudgeCode::OneFile(_) => portable_name(&self.title).replace('.', "-").to_lowercase(),
        }
    }

    /// The sentence that tells the user where a solution has been put, and what it earns.
    pub fn filing_note(&self, solution: &FinishedSolution, place: &str) -> String {
        let mut note = format!("{} is {place}", solution.name);
        if let Some(score) = solution.score {
            note += &format!(", with a score of {}", figure(score));
        }
        if let subtasks @ [_, _, ..] = self.scoring.subtasks() {
            let earned = subtasks.iter().zip(&solution.groups);
            let parts = earned.map(|(subtask, group)| figure(subtask.points as f64 * group.share));
            note += &format!(" ({})", parts.collect::<Vec<_>>().join(" + "));
        }
        if solution.is_unsteady && solution.score.is_some() && !solution.is_right {
            note += ", which varies from run to run";
        }
        note
    }
}

/// A name that every package format allows. Each other character becomes `_`.
pub fn portable_name(name: &str) -> String {
    let is_allowed = |index: usize, letter: char| {
        letter.is_ascii_alphanumeric() || (index > 0 && matches!(letter, '.' | '-'))
    };
    let letters = name.chars().enumerate();
    letters.map(|(index, letter)| if is_allowed(index, letter) { letter } else { '_' }).collect()
}

/// The hash of a text as a UUID of version 8, which is the version for custom UUIDs.
pub fn uuid_of(identity: &str) -> String {
    let hash = Fingerprint::default().add("colloq").add(identity).hex();
    format!("{}-{}-8{}-8{}-{}", &hash[..8], &hash[8..12], &hash[13..16], &hash[17..20], &hash[20..])
}
