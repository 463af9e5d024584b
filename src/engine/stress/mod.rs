//! `stress`: searching generated cases for a failure, and shrinking it.
//!
//! `command` leads the whole work. Its `search` goes in `rounds`, whose `candidates` are made and
//! played on each worker. Each `failure` is then confirmed and shrunk. [`crate::draws::search`] has the
//! methods by which the cases are chosen.

mod attempt;
mod bounds;
mod candidates;
mod command;
mod earlier;
mod failure;
mod forking;
pub(super) mod hunt;
mod ledger;
mod repeatability;
mod results;
mod rounds;
mod search;
mod shrinking;
mod tally;

use attempt::Tester;
use bounds::SearchBounds;
use command::StressCommand;
use earlier::SEARCH_FOLDER;
pub(super) use earlier::{case_maker, was_made_by};
use forking::ForkedSolution;

use super::cases::seeds::SeedSource;
use super::cases::source::CaseSource;
use super::context::{Engine, EngineSetup};
use super::explain::Explainer;
use super::identity::{CaseSet, HashedCommand};
use super::prepare::{ExtraPrograms, PreparedProblem};
use super::request::{CaseChoice, DEFAULT_SEED, RerunCommand, SolutionRequest, StressRequest};
use super::{cases, store, verify};
use crate::error::{Error, ErrorKind, Result};
use crate::model::cancel::CancelToken;
use crate::model::event::{Event, Sink, Summary, WorkKind, WorkPlan};
use crate::process::program::Program;

/// Cancelling ends the search early, and is no error.
pub fn stress(
    request: &StressRequest<'_>,
    sink: &mut dyn Sink,
    cancel: &CancelToken,
) -> Result<Summary> {
    let bounds = SearchBounds::of(request)?;
    let secrets = request.judge.files().chain(request.generator.clone()).collect();
    let setup = EngineSetup { secrets, ..EngineSetup::default() };
    Engine::serve(&request.options, setup, sink, cancel, |engine| search(engine, request, bounds))
}

fn search(
    engine: &Engine<'_>,
    request: &StressRequest<'_>,
    bounds: SearchBounds,
) -> Result<Summary> {
    let solutions =
        SolutionRequest::or_built_in_solver(request.solution.as_slice(), &request.judge)?;
    engine.announce_solutions(&solutions)?;
    let generator = request.generator.as_deref();
    let extras = ExtraPrograms {
        solutions: &solutions,
        are_isolated: false,
        generator,
        has_own_cases: true,
    };
    let (mut prepared, built) = engine.open_with(&request.judge, DEFAULT_SEED, extras)?;
    let SearchBounds { seed, most_cases, sizes, .. } = bounds;
    let family = request.family.as_deref();
    let subject = HashedCommand {
        judge: &request.judge,
        prepared: &prepared,
        cases: CaseSet::Search {
            generator,
            seed,
            count: most_cases,
            sizes,
            family,
            subtask: request.subtask,
        },
        shared: if request.options.shard.is_some() { &built } else { &[] },
    };
    subject.announce(engine)?;
    let built = &built[0];
    let solution = built.program.as_ref().map_err(Error::clone)?;
    verify::settle_time_limit(engine, &mut prepared)?;
    let sources = case_sources(engine, request, &prepared, solution)?;

    let settings = engine.settings_for(&prepared);
    engine.send(&Event::Begin(&WorkPlan {
        cases: bounds.own_cases().map(|cases| cases.saturating_mul(sources.len() as u64)),
        limits: Some(settings.limits),
        seed: Some(seed),
        ..WorkPlan::new(WorkKind::Stress, &prepared.name, vec![built.name.clone()])
    }))?;
    let tester = Tester {
        engine,
        prepared: &prepared,
        settings,
        solution,
        forked: ForkedSolution::of(engine, solution)?,
        solution_name: &built.name,
        case_maker: sources[0]
            .editor()
            .is_none()
            .then(|| earlier::case_maker(engine, generator))
            .transpose()?,
        folder: prepared.folder().join(store::file_name(&built.name)).join(SEARCH_FOLDER),
        repeat_command: &|input, plays| {
            (request.repeat)(&RerunCommand {
                judge: &request.judge.path,
                solution: solutions[0].path(),
                case: CaseChoice::File(input),
                derived_time_limit: prepared.derived_time_limit(),
                plays,
            })
        },
    };
    let explainer = &mut Explainer::new(engine, &prepared, built).for_stress();
    let mut search_in = |source: &dyn CaseSource| {
        StressCommand {
            tester: &tester,
            source,
            bounds: &bounds.for_one_of(sources.len()),
            explainer,
            // A saved case need not be of the family.
            begins_with_earlier: request.seed.is_none() && family.is_none(),
            has_generator: generator.is_some(),
        }
        .run()
    };
    let mut result = search_in(&*sources[0])?;
    for source in &sources[1..] {
        result = result.join(search_in(&**source)?, bounds.goal);
    }
    if request.subtask.is_some() {
        // The saved failures of the other subtasks were not asked for.
        result.details.earlier_unfit = 0;
    }
    Ok(result.into_summary(bounds.shard))
}

/// The source of each subtask that is to be searched, or else the only source. There is at least one.
fn case_sources(
    engine: &Engine<'_>,
    request: &StressRequest<'_>,
    prepared: &PreparedProblem,
    solution: &Program,
) -> Result<Vec<Box<dyn CaseSource>>> {
    let (generator, family) = (request.generator.as_deref(), request.family.as_deref());
    let mut sources = cases::sources_for(engine, prepared, generator, family)?;
    if sources.is_empty() {
        let has_arguments = !request.judge.arguments.is_empty();
        sources.push(Box::new(SeedSource::find(engine, prepared, solution, has_arguments)));
    }
    if let Some(number) = request.subtask {
        cases::check_subtask(number, sources[0].subtask().map_or(0, |subtask| subtask.count))?;
        sources = vec![sources.swap_remove(number - 1)];
    }
    let Some(least) = request.sizes.least else { return Ok(sources) };
    // A subtask that has no case so large is left out, unless none has one.
    let (mut large_enough, mut last_refusal) = (Vec::new(), None);
    for mut source in sources {
        match source.require_size(engine, least, request.sizes) {
            Ok(()) => large_enough.push(source),
            Err(refusal) if refusal.kind == ErrorKind::Input => last_refusal = Some(refusal),
            Err(error) => return Err(error),
        }
    }
    match last_refusal {
        Some(refusal) if large_enough.is_empty() => Err(refusal),
        _ => Ok(large_enough),
    }
}
