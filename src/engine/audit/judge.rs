//! The judge under audit, in its usual build and in one with run-time checks.
//!
//! Only the usual build says what is accepted, since that is what a contest runs. The checked build
//! shows the faults that the usual one passes over, and the line of a crash.

use crate::engine::context::Engine;
use crate::engine::prepare::{ExtraPrograms, PreparedProblem};
use crate::engine::request::RunRequest;
use crate::engine::solutions::BuiltSolution;
use crate::error::{Error, ErrorContext, ErrorKind, Result};
use crate::model::judging::Judging;
use crate::model::problem::Problem;
use crate::process::program::Program;
use crate::text;

/// One build of all the programs on the judge's side.
pub struct JudgeBuild {
    pub prepared: PreparedProblem,
    pub programs: Vec<Program>,
}

impl JudgeBuild {
    /// Whether a stub writes the solution's side of the dialogue.
    pub fn has_stub(&self) -> bool {
        self.prepared.problem.solution_rules.has_stub()
    }
}

pub struct AuditedJudge {
    pub usual: JudgeBuild,
    /// It is `None` if the judge's language has no run-time checks, or if they cannot be built.
    pub checked: Option<JudgeBuild>,
    pub warnings: Vec<String>,
}

impl AuditedJudge {
    /// Makes both builds at the same time. Also returns the built solutions of `extras`.
    pub fn open(
        engine: &Engine<'_>,
        request: &RunRequest<'_>,
        extras: ExtraPrograms<'_>,
    ) -> Result<(Self, Vec<BuiltSolution>)> {
        let checked_problem =
            with_checks(engine, engine.read_problem(&request.judge, request.seed)?)?;
        let (opened, checked_programs) = std::thread::scope(|scope| {
            let build_all = || build_programs(engine, &checked_problem.judging);
            let thread = std::thread::Builder::new().spawn_scoped(scope, build_all);
            let opened = engine.open_with(&request.judge, request.seed, extras);
            let programs: Result<Vec<Program>> =
                thread.cannot("start a thread").and_then(|thread| {
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                });
            (opened, programs)
        });
        let (prepared, solutions) = opened?;
        let programs = build_programs(engine, &prepared.problem.judging)?;
        let usual = JudgeBuild { prepared, programs };
        let mut judge = Self { usual, checked: None, warnings: Vec::new() };
        match checked_programs {
            Ok(programs) if programs.iter().any(|program| program.diagnosis.has_debug_build) => {
                let name = text::name(&request.judge.path);
                let extras =
                    ExtraPrograms { has_own_cases: extras.has_own_cases, ..Default::default() };
                let (prepared, _) =
                    engine.prepare(name, checked_problem, &request.judge, extras)?;
                judge.checked = Some(JudgeBuild { prepared, programs });
            }
            Ok(programs) if programs.iter().any(|program| program.origin.language.is_none()) => {
                let warning =
                    "colloq does not compile the judge itself, so it could add no sanitizers";
                judge.warnings.push(warning.to_owned());
            }
            Ok(_) => {}
            Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
            Err(error) => judge.warnings.push(format!(
                "the judge was audited without sanitizers: {}",
                error.to_string().lines().next().unwrap_or_default()
            )),
        }
        Ok((judge, solutions))
    }
}

fn build_programs(engine: &Engine<'_>, judging: &Judging) -> Result<Vec<Program>> {
    judging.recipes().into_iter().map(|recipe| engine.build_judge_program_quietly(recipe)).collect()
}

/// The same problem, whose judge is built with run-time checks. It has no cases of its own, so that
/// none are generated twice. Fails if the judge holds no dialogue.
fn with_checks(engine: &Engine<'_>, mut problem: Problem) -> Result<Problem> {
    if matches!(problem.judging, Judging::Grader { .. }) {
        return Err(Error::input(
            "a grader is linked with the solution, so it has no dialogue that an audit could edit",
        ));
    }
    for recipe in problem.judging.recipes_mut() {
        recipe.compiler.is_debug = !engine.builder.is_executable(recipe);
    }
    problem.cases.list.clear();
    problem.cases.generated.clear();
    problem.notes.clear();
    Ok(problem)
}
