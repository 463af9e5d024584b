//! `run` and `replay`: judging solutions on a list of cases.

pub(super) mod selection;
mod series;
mod summary;

use selection::CaseSelection;
use series::CaseSeries;

use super::context::{Engine, EngineSetup};
use super::deadline::Deadline;
use super::identity::{CaseSet, HashedCommand};
use super::prepare::{ExtraPrograms, PreparedProblem};
use super::request::{
    DEFAULT_SEED, JudgeRequest, ReplayRequest, RunRequest, Shard, SolutionRequest,
};
use super::solutions::BuiltSolution;
use super::verify;
use crate::error::Result;
use crate::formats;
use crate::model::cancel::CancelToken;
use crate::model::case::{Case, Input};
use crate::model::event::{Sink, Standing, Summary, WorkKind};

pub fn run(request: &RunRequest<'_>, sink: &mut dyn Sink, cancel: &CancelToken) -> Result<Summary> {
    let cases = request.inputs.iter().chain(&request.generator).cloned();
    let has_one_solution = request.solutions.len() <= 1;
    let deadline = request.deadline.map(|limit| Deadline::start(limit, has_one_solution, cancel));
    let setup = EngineSetup {
        secrets: request.judge.files().chain(cases).collect(),
        deadline: deadline.as_ref(),
        ..EngineSetup::default()
    };
    let cancel = deadline.as_ref().map_or(cancel, |deadline| &deadline.cancel);
    Engine::serve(&request.options, setup, sink, cancel, |engine| {
        let summary = judge_run(engine, request);
        if let Some(deadline) = &deadline {
            deadline.bound_cleanup();
        }
        summary
    })
}

fn judge_run(engine: &Engine<'_>, request: &RunRequest<'_>) -> Result<Summary> {
    let solutions = SolutionRequest::or_built_in_solver(&request.solutions, &request.judge)?;
    let is_comparison = solutions.len() > 1 || request.comparison.is_some();
    let (solutions, case_shard) = split_work(solutions, request.options.shard);
    engine.announce_solutions(&solutions)?;
    engine.announce_input_files(&request.inputs)?;

    let files = formats::case_files::read(&request.inputs)?;
    let generator = request.generator.as_deref();
    let extras = ExtraPrograms {
        solutions: &solutions,
        are_isolated: is_comparison,
        generator,
        has_own_cases: generator.is_some() || !files.is_empty(),
    };
    let (mut prepared, built) = open_and_build(engine, request, extras)?;
    let listed = selection::listed_cases(engine, request, files, &prepared)?;
    let subject = HashedCommand {
        judge: &request.judge,
        prepared: &prepared,
        cases: listed.as_deref().map_or(selection::ladder_of(request), CaseSet::Listed),
        shared: if case_shard.count > 1 { &built } else { &[] },
    };
    subject.announce(engine)?;
    let select = |prepared: &PreparedProblem| match listed {
        Some(listed) => CaseSelection::of_listed(listed, request, &prepared.problem),
        None => CaseSelection::generated(engine, request, prepared),
    };
    // A single solution that cannot be built ends the run before any time is spent on cases.
    if !is_comparison && let Some(Err(error)) = built.first().map(|only| &only.program) {
        if !error.is_compile_error() {
            return Err(error.clone());
        }
        let mut standing = Standing::default();
        if let Ok(cases) = engine.concluding(|| select(&prepared)) {
            cases.score_as_unbuilt(&mut standing, &prepared.problem);
        }
        return Ok(summary::of_compile_error(error.clone(), &standing));
    }
    let cases = engine.preparing(|| {
        verify::settle_time_limit(engine, &mut prepared)?;
        select(&prepared)
    })?;
    let series = CaseSeries {
        kind: if is_comparison { WorkKind::Compare } else { WorkKind::Run },
        prepared: &prepared,
        judge_path: &request.judge.path,
        file_suffix: file_suffix(cases.seed, request.judge.adversary),
        cases,
        comparison: request.comparison,
        plays: request.plays,
        keep_going: request.keep_going
            || request.comparison.is_some()
            || request.plays.is_some()
            || request.options.shard.is_some(),
        shard: case_shard,
        repeat: request.repeat,
    };
    series.judge(engine, &solutions, &built)
}

/// Prepares the problem, and builds the solutions. Under a deadline it does one after the other, so that
/// it is clear whose time has run out.
fn open_and_build(
    engine: &Engine<'_>,
    request: &RunRequest<'_>,
    extras: ExtraPrograms<'_>,
) -> Result<(PreparedProblem, Vec<BuiltSolution>)> {
    let open = |extras| engine.open_with(&request.judge, request.seed, extras);
    if engine.deadline.is_none() {
        return open(extras);
    }
    let (prepared, _) = engine.preparing(|| open(ExtraPrograms { solutions: &[], ..extras }))?;
    let built =
        engine.build_solutions(extras.solutions, Some(&prepared.problem), extras.are_isolated)?;
    Ok((prepared, built))
}

/// The solutions that this shard judges, and its share of their cases.
fn split_work(
    solutions: Vec<SolutionRequest>,
    shard: Option<Shard>,
) -> (Vec<SolutionRequest>, Shard) {
    match shard {
        Some(shard) if shard.takes_whole(solutions.len()) => {
            (shard.select(solutions), Shard::WHOLE)
        }
        _ => (solutions, shard.unwrap_or(Shard::WHOLE)),
    }
}

/// Keeps the saved files of another seed, or of the adversary, apart from those of the usual cases.
fn file_suffix(seed: Option<u64>, has_adversary: bool) -> String {
    let seed = seed.filter(|&seed| seed != DEFAULT_SEED).map(|seed| format!("-seed{seed}"));
    seed.unwrap_or_default() + if has_adversary { "-adversary" } else { "" }
}

pub fn replay(
    request: &ReplayRequest<'_>,
    sink: &mut dyn Sink,
    cancel: &CancelToken,
) -> Result<Summary> {
    let setup = EngineSetup { secrets: vec![request.transcript.clone()], ..EngineSetup::default() };
    Engine::serve(&request.options, setup, sink, cancel, |engine| judge_replay(engine, request))
}

fn judge_replay(engine: &Engine<'_>, request: &ReplayRequest<'_>) -> Result<Summary> {
    let solutions = std::slice::from_ref(&request.solution);
    engine.announce_solutions(solutions)?;
    engine.announce_files([request.transcript.clone()].into_iter())?;
    let problem =
        formats::transcript::read(&request.transcript, request.tolerance, request.processes)?;
    let (judge, extras) =
        (&JudgeRequest::default(), ExtraPrograms { solutions, ..ExtraPrograms::default() });
    let (prepared, built) = engine.prepare("replay".to_owned(), problem, judge, extras)?;
    let transcript = [Case::new("", Input::Saved(request.transcript.clone()))];
    HashedCommand { judge, prepared: &prepared, cases: CaseSet::Listed(&transcript), shared: &[] }
        .announce(engine)?;
    let series = CaseSeries {
        kind: WorkKind::Run,
        prepared: &prepared,
        judge_path: &request.transcript,
        cases: CaseSelection::of_transcript(&prepared.problem),
        // The new transcript must never replace the one that is being replayed.
        file_suffix: "-replayed".to_owned(),
        keep_going: true,
        comparison: None,
        plays: None,
        shard: Shard::WHOLE,
        repeat: request.repeat,
    };
    series.judge(engine, solutions, &built)
}
