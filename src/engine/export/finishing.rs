//! Makes the finished problem from a judge that has been studied and searched.

use std::path::Path;

use super::filing::{self, SolutionFiling};
use super::killing::GroupFate;
use super::original::OriginalJudge;
use super::test_set::TestSet;
use crate::error::Result;
use crate::files;
use crate::formats::export::finished::{
    FinishedCase, FinishedProblem, FinishedSolution, GroupStanding, uuid_of,
};
use crate::formats::export::programs::JudgeCode;
use crate::model::label;
use crate::model::outcome::{CostUnit, Spending};
use crate::problems::Builtin;
use crate::text::figure;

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
    let set = &original.set;
    let (mut solutions, mut places) = (Vec::new(), Vec::new());
    let (mut notes, mut survivors, mut right_ones) = (Vec::new(), Vec::new(), Vec::new());
    for (index, fates) in fates.iter().enumerate() {
        let mut place = None;
        match filing::file(original, index, fates)? {
            SolutionFiling::Filed(solution) => {
                if fates.contains(&GroupFate::FailedOnce) {
                    let name = &solution.name;
                    notes.push(format!("{name} failed once in the search, but never when that case was played again"));
                }
                right_ones.extend(solution.is_right.then_some(index));
                place = Some(solutions.len());
                solutions.push(solution);
            }
            SolutionFiling::LeftOut(reason) => notes.push(reason),
            SolutionFiling::Survivor(reason) => survivors.push(reason),
            SolutionFiling::Silent => {}
        }
        places.push(place);
    }
    if let JudgeCode::BuiltIn { problem, .. } = original.code {
        solutions.extend(classic_mistakes(problem));
    }
    notes.extend(right_ones.first().into_iter().flat_map(|&right| margins(set, right)));

    let (sample, sample_dialogue) = original.sample(right_ones.first().copied());
    if sample_dialogue.is_none() {
        let reason = if right_ones.is_empty() {
            "none of its solutions is right; name a right one after the judge"
        } else {
            "it would have over 1 MiB"
        };
        notes.push(format!("the package has no sample dialogue, because {reason}"));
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
        scoring: original.scoring(),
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
