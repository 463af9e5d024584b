//! Decides what each solution of an export has earned, or that no label would be true of it.

use super::killing::GroupFate;
use super::original::OriginalJudge;
use super::test_set::{SolutionRole, TestSet};
use crate::error::Result;
use crate::files;
use crate::formats::export::finished::{
    FinishedSolution, GroupStanding, ProblemScoring, portable_name,
};
use crate::formats::export::programs::JudgeCode;
use crate::model::subtask::DeclaredSubtask;
use crate::model::subtotal::rounded;
use crate::problems;
use crate::scoring::subtasks::share_of;
use crate::text::count;

pub enum SolutionFiling {
    Filed(FinishedSolution),
    /// The text says why.
    LeftOut(String),
    /// It was to be killed, and was not. The text says so.
    Survivor(String),
    /// It is the silent solution, which no package holds.
    Silent,
}

/// `fates` are those of the solution with this index, in each group.
pub fn file(
    original: &OriginalJudge<'_>,
    index: usize,
    fates: &[GroupFate],
) -> Result<SolutionFiling> {
    let (set, solution) = (&original.set, &original.set.solutions[index]);
    let (file_name, text) = match (&solution.role, &original.code) {
        (SolutionRole::Named(path) | SolutionRole::Wrong(path), _) => {
            (portable_name(&files::name_of(path)), files::read(path, 16)?)
        }
        (SolutionRole::Reference, JudgeCode::BuiltIn { problem, .. }) => {
            ("reference.rs".to_owned(), problems::export::solver(problem).into())
        }
        _ => return Ok(SolutionFiling::Silent),
    };
    let groups = Vec::from_iter(
        set.groups().into_iter().zip(fates).map(|(group, &fate)| standing(set, index, group, fate)),
    );
    let scoring = original.scoring();
    let is_outscored =
        scoring == ProblemScoring::SumOfCases && sum_of_cases(set, index) < best_sum(set);
    let finished = FinishedSolution {
        name: solution.name.clone(),
        file_name,
        text,
        score: score(set, index, &scoring, &groups),
        is_right: groups.iter().all(|group| group.share == 1.0) && !is_outscored,
        is_unsteady: fates.iter().any(|fate| matches!(fate, GroupFate::Unsure(_))),
        groups,
    };
    Ok(decide(finished, matches!(solution.role, SolutionRole::Wrong(_)), fates))
}

/// A loss that is too rare to count on is left out of the standing.
fn standing(
    set: &TestSet<'_>,
    solution: usize,
    group: Option<DeclaredSubtask>,
    fate: GroupFate,
) -> GroupStanding {
    if let GroupFate::Unsure(_) = fate {
        return GroupStanding { failures: Vec::new(), share: 1.0 };
    }
    let results = || set.results_in(solution, group).map(|(_, result)| result);
    let failures = Vec::from_iter(
        results().filter(|result| !result.is_accepted()).map(|result| result.verdict()),
    );
    let share = match group {
        Some(_) => results().map(|result| share_of(&result.outcome.cause)).fold(1.0, f64::min),
        None => f64::from(failures.is_empty()),
    };
    GroupStanding { failures, share }
}

fn score(
    set: &TestSet<'_>,
    solution: usize,
    scoring: &ProblemScoring,
    groups: &[GroupStanding],
) -> Option<f64> {
    match scoring {
        ProblemScoring::PassFail => None,
        ProblemScoring::SumOfCases => Some(sum_of_cases(set, solution)),
        ProblemScoring::Subtasks { subtasks, .. } => {
            let earned = subtasks
                .iter()
                .zip(groups)
                .map(|(subtask, group)| subtask.points as f64 * group.share);
            Some(rounded(earned.sum()))
        }
    }
}

fn sum_of_cases(set: &TestSet<'_>, solution: usize) -> f64 {
    let scores = set.solutions[solution].results.iter().filter_map(|result| result.outcome.score());
    rounded(scores.fold(0.0, |sum, score| sum + score))
}

/// The full score of a sum of cases. It is the best of the solutions that pass every case and are not
/// called wrong.
fn best_sum(set: &TestSet<'_>) -> f64 {
    let candidates = set.solutions.iter().enumerate().filter(|(_, solution)| {
        !matches!(solution.role, SolutionRole::Wrong(_))
            && solution.results.iter().all(|result| result.is_accepted())
    });
    candidates.map(|(index, _)| sum_of_cases(set, index)).fold(f64::NEG_INFINITY, f64::max)
}

fn decide(
    solution: FinishedSolution,
    is_called_wrong: bool,
    fates: &[GroupFate],
) -> SolutionFiling {
    let name = &solution.name;
    let rare_losses = fates.iter().filter_map(|fate| match fate {
        GroupFate::Unsure(replays) => Some(*replays),
        _ => None,
    });
    // The label of a partial solution promises that it passes some subtask.
    let passes_a_group =
        fates.iter().any(|fate| !matches!(fate, GroupFate::Killed | GroupFate::Unsure(_)));
    let reason = match rare_losses.max_by_key(|replays| replays.failed) {
        Some(replays) if solution.is_right || !passes_a_group => format!(
            "it fails, but too rarely for any label to be sure; its worst case failed again in {} of {}",
            replays.failed,
            count(replays.plays, "play")
        ),
        _ if is_called_wrong && solution.is_right && solution.score.is_some() => {
            "it survives every case that was tried, and no solution has a higher score".to_owned()
        }
        _ if is_called_wrong && solution.is_right => {
            "it survives every case that was tried".to_owned()
        }
        _ => return SolutionFiling::Filed(solution),
    };
    let sentence = format!("{name} is left out: {reason}");
    if is_called_wrong && solution.is_right {
        SolutionFiling::Survivor(sentence)
    } else {
        SolutionFiling::LeftOut(sentence)
    }
}
