//! Checking that an export judges as its original does. The export is played in a temporary folder,
//! where it cannot use the files beside the original.

use std::path::Path;

use tempfile::TempDir;

use super::agreement::ExpressedResult;
use super::original::OriginalJudge;
use super::playing::{JudgeUnderTest, PlayedCase};
use super::test_set::{SetSolution, SolutionRole};
use crate::engine::context::Engine;
use crate::engine::prepare::{ExtraPrograms, PreparedProblem};
use crate::engine::request::{DEFAULT_SEED, JudgeRequest};
use crate::engine::verify;
use crate::engine::worker::Worker;
use crate::error::{Error, ErrorContext, ErrorKind, Result};
use crate::files;
use crate::formats::export::package_files::PackageFiles;
use crate::formats::export::writing;
use crate::formats::interactor::{self, StatedConvention};
use crate::judge_api::verdict::Verdict;
use crate::model::case::Case;
use crate::model::dialect::Dialect;
use crate::model::event::Event;
use crate::model::judging::Judging;
use crate::scoring::Causes;
use crate::scoring::totals::ScoredCases;
use crate::text::{count, figure};

/// The most times that a case is played again on each judge. If they still differ, the export is at
/// fault, and not a solution that uses randomness or is close to a limit.
const MOST_PLAYS: usize = 16;
/// How far the score of a whole package may be from the original's, since CMS rounds each subtask.
const SCORE_TOLERANCE: f64 = 1e-4;

pub struct ExportCheck<'a> {
    engine: &'a Engine<'a>,
    original: &'a OriginalJudge<'a>,
    expressed: ExpressedResult,
    folder: TempDir,
}

/// How the export has compared on one case.
#[derive(Clone, Copy, PartialEq)]
enum CaseAgreement {
    AtOnce,
    /// The two agreed only after the case had been played again.
    Eventually,
    /// They never agreed, but neither did the original with itself.
    Unknown,
}

impl<'a> ExportCheck<'a> {
    pub fn new(
        engine: &'a Engine<'a>,
        original: &'a OriginalJudge<'a>,
        expressed: ExpressedResult,
    ) -> Result<Self> {
        let folder = tempfile::tempdir().cannot("make a temporary folder")?;
        Ok(Self { engine, original, expressed, folder })
    }

    /// Checks an export of one file, which gets these further arguments.
    pub fn check_program(&self, program: &str, dialect: Dialect, arguments: &[&str]) -> Result<()> {
        let name = format!("export.{}", self.original.code.extension());
        let path = self.folder.path().join(&name);
        files::write(&path, program)?;
        let convention = StatedConvention { dialect: Some(dialect), ..StatedConvention::default() };
        let mut problem = interactor::read(&path, &convention, self.engine.builder)?;
        if let Judging::Icpc { most_passes, .. } = &mut problem.judging {
            *most_passes = self.original.passes();
        }
        let arguments = arguments.iter().map(Into::into).collect();
        let request = JudgeRequest { path, convention, arguments, ..JudgeRequest::default() };
        let prepared = self.engine.prepare(name, problem, &request, ExtraPrograms::default());
        let (exported, _) = prepared.map_err(|error| self.build_failure(error))?;
        let cases: Vec<_> =
            self.original.set.cases.iter().map(|case| case.to_case()).enumerate().collect();
        for solution in &self.original.set.solutions {
            self.check_solution(&exported, solution, &cases)?;
        }
        Ok(())
    }

    /// Checks a package, in which each solution of the set must get its one of the `scores`. Returns for
    /// each solution whether its results were the same in every play.
    pub fn check_package(
        &self,
        contents: &PackageFiles,
        scores: &[Option<f64>],
    ) -> Result<Vec<bool>> {
        let path = self.folder.path().join("package");
        writing::write(contents, &path)?;
        let request = JudgeRequest { path, ..JudgeRequest::default() };
        let exported =
            self.engine.open(&request, DEFAULT_SEED).map_err(|error| self.build_failure(error))?;
        if let Some(finding) = verify::invalid_inputs(self.engine, &exported)?.first() {
            return Err(self.refusal(finding));
        }
        let cases = exported.problem.cases.list.iter().map(|case| self.with_index_in_set(case));
        let cases = cases.collect::<Result<Vec<_>>>()?;
        let check = |(solution, score): (&SetSolution, &Option<f64>)| {
            let causes = self.check_solution(&exported, solution, &cases)?;
            if let (Some(causes), Some(score)) = (&causes, *score) {
                self.check_score(&exported, solution, causes, score)?;
            }
            Ok(causes.is_some())
        };
        self.original.set.solutions.iter().zip(scores).map(check).collect()
    }

    fn with_index_in_set(&self, case: &Case) -> Result<(usize, Case)> {
        let input = case.input.bytes()?;
        match self.original.set.cases.iter().position(|known| known.input == input) {
            Some(index) => Ok((index, case.clone())),
            None => {
                Err(self.refusal(&format!("its case {} is not read as it was written", case.name)))
            }
        }
    }

    fn check_score(
        &self,
        exported: &PreparedProblem,
        solution: &SetSolution,
        causes: &Causes,
        wanted: f64,
    ) -> Result<()> {
        let mut worker = Worker::default();
        let mut grader = exported.custom_grader(&mut worker, self.engine.cancel);
        let total = ScoredCases::WholePackage(&exported.problem).total(causes, &mut grader)?;
        let found = total.score.unwrap_or(0.0);
        if (found - wanted).abs() > SCORE_TOLERANCE * wanted.abs().max(1.0) {
            let (name, wanted, found) = (&solution.name, figure(wanted), figure(found));
            return Err(self.refusal(&format!(
                "{name} scores {wanted} with the judge, but {found} in the package"
            )));
        }
        Ok(())
    }

    /// Plays the export's cases, each of which comes after its index in the set. Returns the results,
    /// unless they vary from run to run.
    fn check_solution(
        &self,
        exported: &PreparedProblem,
        solution: &SetSolution,
        cases: &[(usize, Case)],
    ) -> Result<Option<Causes>> {
        let (engine, name) = (self.engine, &solution.name);
        engine.send(&Event::Status(&format!("checking the export with {name}")))?;
        let results = engine.pool.map(cases.iter(), |worker, (index, case)| {
            self.compare(worker, exported, solution, *index, case)
        })?;
        let unknown =
            results.iter().filter(|(agreement, _)| *agreement == CaseAgreement::Unknown).count();
        if unknown > 0 {
            let cases = count(unknown, "case");
            engine.send(&Event::Note(&format!(
                "the result of {name} varies from run to run on {cases}, so there the export could not be compared"
            )))?;
        }
        if solution.role == SolutionRole::Silent {
            engine.send(&Event::Note(
                "the export was checked only with a silent solution; name solutions after the judge to check whole dialogues",
            ))?;
        }
        let is_steady = results.iter().all(|(agreement, _)| *agreement == CaseAgreement::AtOnce);
        Ok(is_steady.then(|| {
            results.into_iter().map(|(_, result)| result.outcome.cause).enumerate().collect()
        }))
    }

    /// Plays a case on the export, and again on both judges while they differ. Returns the export's last
    /// result too. Fails if only the export differs.
    fn compare(
        &self,
        worker: &mut Worker,
        exported: &PreparedProblem,
        solution: &SetSolution,
        index: usize,
        exported_case: &Case,
    ) -> Result<(CaseAgreement, PlayedCase)> {
        let (original, first) = (self.original.set.judge, &solution.results[index]);
        let original_case = self.original.set.cases[index].to_case();
        let exported = JudgeUnderTest { protocol: &*exported.protocol, ..original };
        let play_export =
            |worker: &mut Worker| exported.play(worker, &solution.program, exported_case);
        let (expected, mut result) = (self.expressed.expected(first), play_export(worker)?);
        let has_ruled = |result: &PlayedCase| result.verdict() != Verdict::JudgeError;
        let found = self.expressed.found(&result);
        if has_ruled(&result) && found == expected {
            return Ok((CaseAgreement::AtOnce, result));
        }
        // Either play may have had a rare result, so each side is played many times before the export is blamed.
        for _ in (0..MOST_PLAYS).take_while(|_| has_ruled(&result)) {
            let again = self.expressed.expected(&original.play(
                worker,
                &solution.program,
                &original_case,
            )?);
            if again != expected {
                return Ok((
                    if again == found { CaseAgreement::Eventually } else { CaseAgreement::Unknown },
                    result,
                ));
            }
        }
        for _ in 0..MOST_PLAYS {
            if has_ruled(&result) {
                result = play_export(worker)?;
            }
            if has_ruled(&result) && self.expressed.found(&result) == expected {
                return Ok((CaseAgreement::Eventually, result));
            }
        }
        Err(self.refusal(&format!(
            "on case {}, {} gets {} from the judge, but {} from its export: {}",
            original_case.name,
            solution.name,
            describe(first),
            describe(&result),
            result.outcome.cause
        )))
    }

    fn build_failure(&self, error: Error) -> Error {
        match error.kind {
            ErrorKind::Judge => self.refusal(&format!("the export does not build: {error}")),
            _ => error,
        }
    }

    fn refusal(&self, cause: &str) -> Error {
        let folder = self.folder.path().join(Path::new("")).display().to_string();
        Error::in_file(self.original.path, format!("nothing was written, because {}", cause.replace(&folder, "")))
            .with_hint("an export runs alone, without the judge's folder, its arguments or colloq's environment")
    }
}

fn describe(result: &PlayedCase) -> String {
    let verdict = result.verdict();
    result
        .outcome
        .score()
        .map_or_else(|| verdict.to_string(), |score| format!("{verdict} with the score {score}"))
}
