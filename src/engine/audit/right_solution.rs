//! Finding a solution whose dialogues the judge accepts.

use super::judge::JudgeBuild;
use super::recorder::{self, RecordedCases};
use crate::engine::cases::recipe::SharedRecipe;
use crate::engine::context::Engine;
use crate::engine::request::SolutionRequest;
use crate::engine::solutions::BuiltSolution;
use crate::error::{Error, ErrorKind, Result};
use crate::model::label::{AC, LabelRule, Submission, WantedResult};
use crate::model::problem::Problem;

/// At most this many of a package's submissions are tried.
const MOST_SUBMISSIONS: usize = 3;

/// Records the dialogues of the solution that the user has named, or else of one of the package's.
/// Returns them with that solution's name. Fails if there is neither a dialogue to edit nor a fault.
pub fn record(
    engine: &Engine<'_>,
    build: &JudgeBuild,
    named: Option<BuiltSolution>,
    cases: &[SharedRecipe],
) -> Result<(String, RecordedCases)> {
    if let Some(solution) = named {
        return record_with(engine, build, solution, cases);
    }
    let problem = &build.prepared.problem;
    let mut first_error = None;
    for submission in right_submissions(problem).into_iter().take(MOST_SUBMISSIONS) {
        let request = [SolutionRequest::Path(submission.recipe.path.clone())];
        let built = engine.build_solutions(&request, Some(problem), false)?.swap_remove(0);
        let built = BuiltSolution { name: submission.name.clone(), ..built };
        match record_with(engine, build, built, cases) {
            Err(error) if error.kind != ErrorKind::Cancelled => first_error.get_or_insert(error),
            result => return result,
        };
    }
    Err(first_error.unwrap_or_else(|| {
        Error::input("the package has no submission that must be accepted; name a right solution")
    }))
}

fn record_with(
    engine: &Engine<'_>,
    build: &JudgeBuild,
    solution: BuiltSolution,
    cases: &[SharedRecipe],
) -> Result<(String, RecordedCases)> {
    let program = solution.program.as_ref().map_err(|error| match error.kind {
        // The status of a compile error would say that a solution was judged and rejected.
        ErrorKind::Compile => Error::input(error.to_string()),
        _ => error.clone(),
    })?;
    let recorded = recorder::record(engine, build, program, cases)?;
    if !recorded.accepted.is_empty() {
        return Ok((solution.name, recorded));
    }
    match (&recorded.faulty, recorded.left_out_cases.first()) {
        (Some((_, fault)), _) if recorded.may_be_miscalled => Err(fault.clone()),
        (Some(_), _) => Ok((solution.name, recorded)),
        (None, Some(setback)) => {
            Err(Error::input(format!("{} gives no dialogue to edit; {setback}", solution.name)))
        }
        (None, None) => Err(Error::input("there is no case")),
    }
}

/// The submissions that must pass every case, with the package's main solution first.
fn right_submissions(problem: &Problem) -> Vec<&Submission> {
    let main_path = problem.cases.reference_solution.as_ref().map(|recipe| &recipe.path);
    let is_main = |submission: &Submission| Some(&submission.recipe.path) == main_path;
    let is_right = |submission: &&Submission| {
        let mut rules = submission.rules.iter().filter(|rule| !rule.is_advice).peekable();
        is_main(submission) || (rules.peek().is_some() && rules.all(demands_acceptance))
    };
    let mut right: Vec<&Submission> = problem.submissions.iter().filter(is_right).collect();
    right.sort_by_key(|submission| !is_main(submission));
    right
}

fn demands_acceptance(rule: &LabelRule) -> bool {
    let demands = [&rule.verdicts.permitted, &rule.verdicts.overall];
    demands.into_iter().flatten().any(|classes| *classes == [AC])
        || rule.worst.as_ref().is_some_and(|worst| worst.wanted == WantedResult::Full)
}
