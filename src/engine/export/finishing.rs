//! Makes the finished problem from a judge that has been studied and searched.

use std::path::Path;

use super::killing::GroupFate;
use super::original::OriginalJudge;
use super::test_set::{SolutionRole, TestSet};
use crate::error::Result;
use crate::files;
use crate::formats::export::finished::{
    FinishedCase, FinishedProblem, FinishedSolution, GroupStanding, ProblemScoring, portable_name,
    uuid_of,
};
use crate::formats::export::programs::JudgeCode;
use crate::model::label;
use crate::model::outcome::{CostUnit, Spending};
use crate::model::subtotal::rounded;
use crate::problems::{self, Builtin};
use crate::scoring::subtasks::share_of;
use crate::text::{count, figure};

/// A finished problem, and what the user should know about its solutions.
pub struct FinishedExport {
    pub problem: FinishedProblem,
    /// For each solution of the set, its index in the problem, unless it is left out.
    pub places: Vec<Option<usize>>,
    pub notes: Vec<String>,
    /// A sentence on each solution that was to be killed, and was not.
    pub survivors: Vec<String>,
}

/// `fates` are those of each solution of the set in each group.
pub fn finish(
    original: &OriginalJudge<'_>,
    fates: &[Vec<GroupFate>],
    uuid: Option<String>,
) -> Result<FinishedExport> {
    let (set, scoring) = (&original.set, original.scoring());
    let (mut solutions, mut places) = (Vec::new(), Vec::new());
    let (mut notes, mut survivors, mut right_ones) = (Vec::new(), Vec::new(), Vec::new());
    for (index, fates) in fates.iter().enumerate() {
        let solution = finished_solution(original, index, &scoring, fates)?;
        let is_meant_to_fail = matches!(set.solutions[index].role, SolutionRole::Wrong(_));
        let filed = match solution
            .map(|solution| (objection(&solution, is_meant_to_fail, fates), solution))
        {
            Some((Some(objection), _)) => {
                if is_meant_to_fail { &mut survivors } else { &mut notes }.push(objection);
                None
            }
            Some((None, solution)) => Some(solution),
            None => None,
        };
        places.push(filed.as_ref().map(|_| solutions.len()));
        if let Some(solution) = &filed
            && solution.is_right
        {
            right_ones.push(index);
            if fates.iter().any(|fate| matches!(fate, GroupFate::Unsure(_))) {
                notes.push(format!(
                    "{} failed once in the search, but never when that case was played again",
                    solution.name
                ));
            }
        }
        solutions.extend(filed);
    }
    if let JudgeCode::BuiltIn { problem, .. } = original.code {
        solutions.extend(classic_mistakes(problem));
    }
    notes.extend(right_ones.first().into_iter().flat_map(|&right| margins(set, right)));

    let (sample, sample_dialogue) = original.sample(right_ones.first().copied());
    if sample_dialogue.is_none() {
        notes.push(match right_ones[..] {
            [] => "the package has no sample dialogue, which takes an accepted solution; name one after the judge",
            _ => "the package has no sample dialogue, because it would have over 1 MiB",
        }.to_owned());
    }
    let mut order: Vec<usize> = (0..set.cases.len()).collect();
    order.sort_by_key(|&index| (set.cases[index].subtask, index != sample));
    let (title, identity) = match &original.code {
        JudgeCode::OneFile(source) => (title(original.path), &*source.text),
        JudgeCode::BuiltIn { problem, .. } => (problem.title.to_owned(), problem.id),
    };
    let problem = FinishedProblem {
        title,
        uuid: uuid.unwrap_or_else(|| uuid_of(identity)),
        judge: original.code.clone(),
        limits: original.prepared.settings.limits,
        scoring,
        passes: original.passes(),
        cases: order.iter().map(|&index| finished_case(set, index, &right_ones)).collect(),
        sample: order.iter().position(|&index| index == sample).unwrap_or(0),
        sample_dialogue,
        solutions,
    };
    Ok(FinishedExport { problem, places, notes, survivors })
}

fn finished_case(set: &TestSet<'_>, index: usize, right_ones: &[usize]) -> FinishedCase {
    let case = &set.cases[index];
    let scores = right_ones
        .iter()
        .map(|&right| set.solutions[right].results[index].outcome.score().unwrap_or(0.0));
    let best_score = scores.reduce(f64::min).unwrap_or(0.0);
    FinishedCase {
        name: case.name.clone(),
        input: case.input.clone(),
        subtask: case.subtask,
        best_score,
    }
}

/// Returns `None` for the silent solution, which no package holds.
fn finished_solution(
    original: &OriginalJudge<'_>,
    index: usize,
    scoring: &ProblemScoring,
    fates: &[GroupFate],
) -> Result<Option<FinishedSolution>> {
    let (set, solution) = (&original.set, &original.set.solutions[index]);
    let (file_name, text) = match (&solution.role, &original.code) {
        (SolutionRole::Named(path) | SolutionRole::Wrong(path), _) => {
            (portable_name(&files::name_of(path)), files::read(path, 16)?)
        }
        (SolutionRole::Reference, JudgeCode::BuiltIn { problem, .. }) => {
            ("reference.rs".to_owned(), problems::export::solver(problem).into())
        }
        _ => return Ok(None),
    };
    let standing_in = |group: Option<_>| {
        let results = || set.results_in(index, group).map(|(_, result)| result);
        let failures: Vec<_> = results()
            .filter(|result| !result.is_accepted())
            .map(|result| result.verdict())
            .collect();
        let share = match group {
            Some(_) => results().map(|result| share_of(&result.outcome.cause)).fold(1.0, f64::min),
            None => f64::from(failures.is_empty()),
        };
        GroupStanding { failures, share }
    };
    let groups: Vec<GroupStanding> = set.groups().into_iter().map(standing_in).collect();
    let mut is_right = groups.iter().all(|group| group.share == 1.0);
    let score = match scoring {
        ProblemScoring::PassFail => None,
        ProblemScoring::Subtasks { subtasks, .. } => {
            let earned = subtasks
                .iter()
                .zip(&groups)
                .map(|(subtask, group)| subtask.points as f64 * group.share);
            Some(rounded(earned.sum()))
        }
        ProblemScoring::SumOfCases => {
            let passes_all = |other: &usize| {
                set.solutions[*other].results.iter().all(|result| result.is_accepted())
            };
            let others = (0..set.solutions.len()).filter(passes_all);
            is_right &= others
                .map(|other| sum_of_cases(set, other))
                .all(|sum| sum <= sum_of_cases(set, index));
            Some(sum_of_cases(set, index))
        }
    };
    let is_unsteady =
        fates.iter().any(|fate| matches!(fate, GroupFate::Unsure(share) if share.failed > 0));
    Ok(Some(FinishedSolution {
        name: solution.name.clone(),
        file_name,
        text,
        groups,
        score,
        is_right,
        is_unsteady,
    }))
}

fn sum_of_cases(set: &TestSet<'_>, solution: usize) -> f64 {
    let scores = set.solutions[solution].results.iter().filter_map(|result| result.outcome.score());
    rounded(scores.fold(0.0, |sum, score| sum + score))
}

/// Why no label would be true of a solution, or why it has survived, if either is so.
fn objection(
    solution: &FinishedSolution,
    is_meant_to_fail: bool,
    fates: &[GroupFate],
) -> Option<String> {
    let name = &solution.name;
    let unsure = fates.iter().filter_map(|fate| match fate {
        GroupFate::Unsure(share) => Some(*share),
        _ => None,
    });
    let has_failed = solution.failures().next().is_some();
    match unsure.max_by_key(|share| share.failed) {
        _ if fates.contains(&GroupFate::Killed) => None,
        Some(share)
            if share.failed > 0 || has_failed || (is_meant_to_fail && solution.is_right) =>
        {
            Some(format!(
                "{name} is left out: it fails, but too rarely to be sure of a kill; its worst case failed again in {} of {}",
                share.failed,
                count(share.plays, "play")
            ))
        }
        _ if is_meant_to_fail && solution.is_right => {
            Some(format!("{name} is left out: it survives every case that was tried"))
        }
        _ => None,
    }
}

/// The wrong solutions that come with a built-in problem. The project's tests check their verdicts.
fn classic_mistakes(problem: &Builtin) -> impl Iterator<Item = FinishedSolution> {
    let rejected = problem.mistakes.iter().filter(|mistake| label::WA.contains(&mistake.verdict));
    rejected.map(|mistake| FinishedSolution {
        name: mistake.file_name.to_owned(),
        file_name: mistake.file_name.to_owned(),
        text: mistake.text.into(),
        groups: vec![GroupStanding { failures: vec![mistake.verdict], share: 0.0 }],
        score: None,
        is_right: false,
        is_unsteady: false,
    })
}

/// For each group, a sentence on how close a solution comes to the budget.
fn margins(set: &TestSet<'_>, solution: usize) -> Vec<String> {
    let margin_in = |group| {
        let spendings = set
            .results_in(solution, group)
            .filter_map(|(case, result)| Some((case, result.outcome.spending()?)));
        let (case, Spending { unit, spent, budget }) =
            spendings.reduce(
                |most, next| if next.1.closeness() > most.1.closeness() { next } else { most },
            )?;
        let (budget, name, case) = (budget?, &set.solutions[solution].name, case.to_case().name);
        let spending = match unit {
            CostUnit::Cost => format!("costs {} of {}", figure(spent), figure(budget)),
            _ => format!("takes {} of {} queries", figure(spent), figure(budget)),
        };
        Some(format!(
            "the dearest case for {name} is {case}: it {spending}, a margin of {}",
            figure(budget - spent)
        ))
    };
    set.groups().into_iter().filter_map(margin_in).collect()
}

/// The title of the package. It is the name of the judge's file, or that of its folder if the file
/// is just called `judge`.
fn title(judge: &Path) -> String {
    match (files::stem_of(judge), std::path::absolute(judge)) {
        (stem, Ok(path)) if stem == "judge" => files::name_of(files::folder_of(&path)),
        (stem, _) => stem,
    }
}
