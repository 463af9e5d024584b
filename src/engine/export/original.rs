//! Learning what an export must reproduce, by running the original judge.

use std::path::{Path, PathBuf};

use super::own_cases;
use super::playing::JudgeUnderTest;
use super::request::ExportRequest;
use super::test_set::{SetCase, SetSolution, SolutionRole, TestSet};
use crate::engine::cases;
use crate::engine::cases::ladders::CaseLadders;
use crate::engine::cases::plans::DEFAULT_LADDER_LENGTH;
use crate::engine::context::Engine;
use crate::engine::prepare::PreparedProblem;
use crate::engine::request::SolutionRequest;
use crate::engine::solutions::BuiltSolution;
use crate::engine::worker::Worker;
use crate::error::{Error, Result};
use crate::files;
use crate::formats::export::finished::ProblemScoring;
use crate::formats::export::programs::JudgeCode;
use crate::model::recipe::Recipe;
use crate::problems::Builtin;
use crate::protocol::one_file::{Abilities, OneFileJudge};
use crate::text::escape;

/// The sample is the longest accepted dialogue of at most this many bytes.
const LONGEST_SAMPLE: usize = 100;

/// The judge that is exported, and what its compiled program and its runs have shown.
pub struct OriginalJudge<'a> {
    pub path: &'a Path,
    pub prepared: &'a PreparedProblem,
    pub code: JudgeCode,
    /// The sources of the drawn cases, in which a search can look for more.
    pub ladders: CaseLadders,
    pub set: TestSet<'a>,
    /// The index of the sample, unless colloq is to choose it.
    chosen_sample: Option<usize>,
    /// How many cases the set had before any of the setter's or of the search were added.
    drawn_cases: usize,
    abilities: Abilities,
}

impl<'a> OriginalJudge<'a> {
    /// Makes the cases, and plays the solutions on them. Fails if the judge cannot be exported as
    /// one file.
    pub fn study(
        engine: &'a Engine<'a>,
        prepared: &'a PreparedProblem,
        request: &'a ExportRequest,
        wrong_solutions: &[PathBuf],
    ) -> Result<Self> {
        let path = &*request.judge.path;
        let code = match (&prepared.one_file, request.judge.built_in()) {
            (Some(judge), _) => JudgeCode::OneFile(judge.source.clone()),
            (None, Some(problem)) => {
                JudgeCode::BuiltIn { problem, is_adaptive: request.judge.adversary }
            }
            (None, None) => {
                return Err(Error::in_file(
                    path,
                    "only a built-in problem or a one-file judge can be exported",
                ));
            }
        };
        let sources = cases::sources_for(engine, prepared, None, None)?;
        let ladders = CaseLadders::new(
            sources,
            request.seed,
            request.cases.unwrap_or(DEFAULT_LADDER_LENGTH),
            None,
        );
        let cases = match code {
            JudgeCode::OneFile(_) => draw_cases(engine, &ladders)?,
            JudgeCode::BuiltIn { problem, .. } => built_in_cases(problem, request.seed),
        };
        let abilities = match &prepared.one_file {
            Some(judge) => abilities_of(engine, prepared, judge, &cases[0], path)?,
            None => Abilities::default(),
        };
        let named = request.solutions.iter().cloned().map(SolutionRole::Named);
        let roles = named.chain(wrong_solutions.iter().cloned().map(SolutionRole::Wrong));
        let solutions = build_solutions(engine, prepared, &code, roles.collect())?;
        let mut set =
            TestSet { judge: JudgeUnderTest::of(engine, prepared), cases: Vec::new(), solutions };
        set.add(cases)?;
        // The first case of a built-in problem is its sample.
        let chosen_sample = request.judge.built_in().map(|_| 0);
        let drawn_cases = set.cases.len();
        let mut original =
            Self { path, prepared, code, ladders, set, chosen_sample, drawn_cases, abilities };
        if let Some(file) = &request.sample {
            if file.is_dir() {
                return Err(Error::in_file(
                    file,
                    "the sample must be one case file, and this is a folder",
                ));
            }
            original.chosen_sample = original.add_own_cases(std::slice::from_ref(file))?.pop();
        }
        Ok(original)
    }

    /// Adds the cases in the setter's files and folders, and returns their indices.
    pub fn add_own_cases(&mut self, paths: &[PathBuf]) -> Result<Vec<usize>> {
        let cases = own_cases::read(paths, &self.set, &self.code, &self.ladders)?;
        self.set.add(cases)
    }

    /// How many times the solution may run on one case.
    pub fn passes(&self) -> u32 {
        let least = if self.abilities.can_restart { 2 } else { 1 };
        self.set.all_results().map(|result| result.outcome.counts.passes).fold(least, u32::max)
    }

    pub fn scoring(&self) -> ProblemScoring {
        let can_score = self.abilities.can_score
            || self.set.all_results().any(|result| result.outcome.score().is_some());
        let subtasks: Vec<_> = self.set.groups().into_iter().flatten().collect();
        match (subtasks.is_empty(), can_score) {
            (true, false) => ProblemScoring::PassFail,
            (true, true) => ProblemScoring::SumOfCases,
            (false, has_shares) => ProblemScoring::Subtasks { subtasks, has_shares },
        }
    }

    /// The index of the sample's case, and its dialogue with the solution that has the index `right`.
    pub fn sample(&self, right: Option<usize>) -> (usize, Option<Vec<u8>>) {
        let dialogue = |index: usize| self.set.solutions[right?].results[index].dialogue.as_ref();
        let distance = |length: usize| LONGEST_SAMPLE.checked_sub(length).unwrap_or(length);
        let rank = |&index: &usize| {
            (
                self.set.is_rare_killer(index),
                dialogue(index).map_or(usize::MAX, |text| distance(text.len())),
            )
        };
        // The setter's own cases and those of the search stay secret.
        let index = self.chosen_sample.or((0..self.drawn_cases).min_by_key(rank)).unwrap_or(0);
        match self.code {
            JudgeCode::BuiltIn { problem, .. } if index == 0 => {
                (0, Some(problem.sample_dialogue.into()))
            }
            _ => (index, dialogue(index).cloned()),
        }
    }

    /// Fails if the judge has given a negative score.
    pub fn refuse_negative_scores(&self) -> Result<()> {
        for solution in &self.set.solutions {
            for (case, result) in self.set.cases.iter().zip(&solution.results) {
                if let Some(score) = result.outcome.score().filter(|&score| score < 0.0) {
                    let cause = format!(
                        "it gives {} the score {score} on case {}, and this format has no negative scores; add a constant in score()",
                        solution.name, case.name
                    );
                    return Err(Error::in_file(self.path, cause));
                }
            }
        }
        Ok(())
    }
}

fn draw_cases(engine: &Engine<'_>, ladders: &CaseLadders) -> Result<Vec<SetCase>> {
    engine.pool.map(ladders.recipes().into_iter(), |worker, recipe| {
        let made = recipe.make(worker, engine.cancel)?;
        ladders.add_made(&made);
        let name = &made.case.name;
        if !made.case.is_drawn {
            return Err(Error::judge(format!(
                "the judge fails as it draws case {name}; `colloq run` tells why"
            )));
        }
        Ok(SetCase::new(name, made.case.input.bytes()?, made.recipe.subtask()))
    })
}

/// The default cases, and the case that an earlier search has found to be the dearest for the solver.
fn built_in_cases(problem: &Builtin, seed: u64) -> Vec<SetCase> {
    let numbered = problem.default_cases().enumerate();
    let defaults = numbered.map(|(number, (name, family, size))| {
        (format!("{number:02}-{name}"), family.case(size, seed))
    });
    let dearest = problem
        .family("dearest")
        .map(|family| (family.name.to_owned(), family.case(*problem.sizes.end(), seed)));
    defaults.chain(dearest).map(|(name, text)| SetCase::new(&name, text.into(), None)).collect()
}

/// Fails if the judge uses another file of the user's.
fn abilities_of(
    engine: &Engine<'_>,
    prepared: &PreparedProblem,
    judge: &OneFileJudge,
    case: &SetCase,
    path: &Path,
) -> Result<Abilities> {
    let (runner, limits) = (&mut Worker::default().runners.judge, prepared.settings.judge_limits);
    let abilities = judge.abilities(&case.to_case(), runner, limits, engine.cancel)?;
    let headers =
        judge.interactor.program.origin.built_from.iter().map(|file| files::name_of(file));
    let is_other_file = |name: &String| *name != files::name_of(path) && name != "colloq.h";
    if let Some(name) = headers.filter(is_other_file).chain(abilities.neighbours.clone()).next() {
        let cause = format!(
            "it uses your `{}`, and an export is one file; move that code into the judge",
            escape(name)
        );
        return Err(Error::in_file(path, cause));
    }
    Ok(abilities)
}

/// Builds the user's solutions. A built-in problem's solver comes before them, and a silent solution
/// stands in if there is no other.
fn build_solutions(
    engine: &Engine<'_>,
    prepared: &PreparedProblem,
    code: &JudgeCode,
    roles: Vec<SolutionRole>,
) -> Result<Vec<SetSolution>> {
    let mut requested = Vec::new();
    if let JudgeCode::BuiltIn { problem, .. } = *code {
        requested.push((SolutionRole::Reference, SolutionRequest::Reference(problem)));
    }
    for role in roles {
        if let SolutionRole::Named(path) | SolutionRole::Wrong(path) = role.clone() {
            requested.push((role, SolutionRequest::Path(path)));
        }
    }
    if requested.is_empty() {
        // It is written in the judge's language, which is sure to be installed.
        let text = if code.is_python() { "pass\n" } else { "int main() {}\n" };
        let file = engine.builder.cache.file(&format!("silent.{}", code.extension()), text)?;
        let program = engine.builder.build(&Recipe::new(file), None)?;
        let name = "a silent solution".to_owned();
        return Ok(vec![SetSolution {
            name,
            role: SolutionRole::Silent,
            program,
            results: Vec::new(),
        }]);
    }
    let (roles, requests): (Vec<_>, Vec<_>) = requested.into_iter().unzip();
    let built = engine.build_solutions(&requests, Some(&prepared.problem), true)?;
    let with_role = |(role, built): (SolutionRole, BuiltSolution)| {
        Ok(SetSolution { name: built.name, role, program: built.program?, results: Vec::new() })
    };
    roles.into_iter().zip(built).map(with_role).collect()
}
