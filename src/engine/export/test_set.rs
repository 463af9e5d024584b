//! The cases of an export, its solutions, and how each solution does on each case.

use std::path::PathBuf;

use super::playing::{JudgeUnderTest, PlayedCase, require_ruling};
use crate::error::Result;
use crate::formats::export::finished::portable_name;
use crate::model::case::{Case, Input};
use crate::model::event::Event;
use crate::model::subtask::DeclaredSubtask;
use crate::process::program::Program;
use crate::protocol::case_completer::GENEROUS_TIME;
use crate::text::count;

/// A case's name is cut to this many characters, since it becomes that of a file.
const LONGEST_NAME: usize = 80;
const FEW_FAILURES: usize = 3;

pub struct TestSet<'a> {
    pub judge: JudgeUnderTest<'a>,
    /// No two have the same input, or the same name within a subtask.
    pub cases: Vec<SetCase>,
    pub solutions: Vec<SetSolution>,
}

pub struct SetCase {
    /// The name does not include the subtask's.
    pub name: String,
    pub input: Vec<u8>,
    pub subtask: Option<DeclaredSubtask>,
}

impl SetCase {
    /// `name` may have a folder before it, which is dropped.
    pub fn new(name: &str, input: Vec<u8>, subtask: Option<DeclaredSubtask>) -> Self {
        let mut name = portable_name(name.rsplit('/').next().unwrap_or_default());
        name.truncate(LONGEST_NAME);
        Self { name, input, subtask }
    }

    /// The case to play. Its name includes the subtask's.
    pub fn to_case(&self) -> Case {
        let folder = self.subtask.map(|subtask| subtask.name() + "/").unwrap_or_default();
        Case { is_drawn: true, ..Case::new(folder + &self.name, Input::text(&*self.input)) }
    }
}

/// Why a solution is in the set.
#[derive(Clone, PartialEq)]
pub enum SolutionRole {
    /// The user has named it, and claims nothing of it.
    Named(PathBuf),
    /// The user has named it as one that must not get the full score.
    Wrong(PathBuf),
    /// It is the solver of a built-in problem.
    Reference,
    /// It prints nothing, and stands in where the user has named no solution.
    Silent,
}

pub struct SetSolution {
    pub name: String,
    pub role: SolutionRole,
    pub program: Program,
    /// One for each case of the set.
    pub results: Vec<PlayedCase>,
}

impl TestSet<'_> {
    /// Adds the cases that are new, and plays every solution on them. Returns the index that each of the
    /// given cases has in the set.
    pub fn add(&mut self, cases: impl IntoIterator<Item = SetCase>) -> Result<Vec<usize>> {
        let first_new = self.cases.len();
        let indices = cases.into_iter().map(|case| self.insert(case)).collect();
        let (judge, new_cases) = (self.judge, &self.cases[first_new..]);
        for SetSolution { name, role, program, results } in &mut self.solutions {
            let mut settings = *judge.settings;
            if *role == SolutionRole::Reference {
                // It is known to be right, and a slow machine must not change its label.
                settings.limits.time = GENEROUS_TIME;
            }
            let judge = JudgeUnderTest { settings: &settings, ..judge };
            judge.engine.send(&Event::Status(&format!(
                "playing {name} on {}",
                count(new_cases.len(), "case")
            )))?;
            results.extend(judge.engine.pool.map(new_cases.iter(), |worker, case| {
                let case = case.to_case();
                let played = judge.play(worker, program, &case)?;
                require_ruling(&played.outcome, name, &case).map(|()| played)
            })?);
        }
        Ok(indices)
    }

    fn insert(&mut self, mut case: SetCase) -> usize {
        if let Some(index) = self.cases.iter().position(|known| known.input == case.input) {
            return index;
        }
        let (wanted_name, mut number) = (case.name.clone(), 1);
        while self.cases.iter().any(|known| {
            known.subtask == case.subtask && known.name.eq_ignore_ascii_case(&case.name)
        }) {
            number += 1;
            case.name = format!("{wanted_name}-{number}");
        }
        self.cases.push(case);
        self.cases.len() - 1
    }

    /// The subtask of each group of cases, in order. Without subtasks, the only group is `None`.
    pub fn groups(&self) -> Vec<Option<DeclaredSubtask>> {
        let mut groups: Vec<_> = self.cases.iter().map(|case| case.subtask).collect();
        groups.sort();
        groups.dedup();
        groups
    }

    /// The cases of a group, each with the result of the solution that has this index.
    pub fn results_in(
        &self,
        solution: usize,
        group: Option<DeclaredSubtask>,
    ) -> impl Iterator<Item = (&SetCase, &PlayedCase)> {
        let pairs = self.cases.iter().zip(&self.solutions[solution].results);
        pairs.filter(move |(case, _)| case.subtask == group)
    }

    /// Whether some solution fails the case with this index, and hardly any other.
    pub fn is_rare_killer(&self, index: usize) -> bool {
        self.solutions.iter().any(|solution| {
            let failures = solution.results.iter().filter(|result| !result.is_accepted());
            !solution.results[index].is_accepted() && failures.count() <= FEW_FAILURES
        })
    }

    pub fn all_results(&self) -> impl Iterator<Item = &PlayedCase> {
        self.solutions.iter().flat_map(|solution| &solution.results)
    }
}
