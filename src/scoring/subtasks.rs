//! The score of a solution in the subtasks of a one-file judge.
//!
//! A subtask earns its points times the lowest share among its cases. A rejected case has the share 0,
//! and an accepted one has 1 unless the judge gave it another.

use std::collections::BTreeMap;

use super::totals::{TotalScore, sum_of_scores};
use crate::judge_api::verdict::Verdict;
use crate::model::cause::Cause;
use crate::model::event::GroupResult;
use crate::model::group::{Grade, overall};
use crate::model::subtask::DeclaredSubtask;
use crate::model::subtotal::{Subtotal, SubtotalMerge, rounded};

/// How one solution has done so far in each subtask of which it has had a case.
#[derive(Clone, Default)]
pub struct SubtaskTally(BTreeMap<DeclaredSubtask, GroupResult>);

/// The part of its subtask's points that a case allows.
pub fn share_of(cause: &Cause) -> f64 {
    if cause.is_accepted() { cause.score().map_or(1.0, |score| score.value) } else { 0.0 }
}

impl SubtaskTally {
    pub fn add(&mut self, subtask: DeclaredSubtask, cause: &Cause) {
        let full = subtask.points as f64;
        let result = self.0.entry(subtask).or_insert_with(|| GroupResult {
            name: subtask.name(),
            grade: Grade::new(Verdict::Accepted, Some(full)),
            full_score: Some(full),
            cases: 0,
            passed: 0,
        });
        result.cases += 1;
        result.passed += u64::from(cause.is_accepted());
        result.grade.verdict = overall(result.grade.verdict, cause.verdict());
        result.grade.score =
            result.grade.score.map(|so_far| so_far.min(rounded(full * share_of(cause))));
    }

    /// Takes the results of other subtasks.
    pub fn join(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the subtask has had cases, and all were accepted.
    pub fn is_passed(&self, subtask: DeclaredSubtask) -> bool {
        self.0.get(&subtask).is_some_and(|result| result.passed == result.cases)
    }

    /// The result of each subtask. There is a score only if every subtask has had a case, and the judge
    /// has not failed.
    pub fn total(&self) -> TotalScore {
        let groups: Vec<GroupResult> = self.0.values().cloned().collect();
        let is_whole = self.0.keys().all(|subtask| subtask.count == groups.len())
            && groups.iter().all(|group| group.grade.verdict != Verdict::JudgeError);
        let sum = sum_of_scores(groups.iter().map(|group| group.grade.score)).map(rounded);
        TotalScore { score: if is_whole { sum } else { None }, groups }
    }

    /// What one shard knows of the score.
    pub fn subtotals(&self) -> Vec<Subtotal> {
        let subtotal = |result: &GroupResult| Subtotal {
            group: result.name.clone(),
            score: result.grade.score.unwrap_or(0.0),
            merge: SubtotalMerge::Min,
            of_shares: false,
        };
        self.0.values().map(subtotal).collect()
    }
}
