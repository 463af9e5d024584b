//! `audit`: playing edited dialogues to a judge, to find what it does wrong.
//!
//! A right solution's dialogues are recorded on a few small cases. Each of the [`checks`] edits them
//! in its own way, and says which acceptances are suspect. The [`campaign`] plays all edits, and notes
//! the crashes and hangs among them. A suspect becomes a finding once it is shrunk, and has shown its
//! symptom again.

mod abridging;
mod baseline;
mod campaign;
mod checks;
mod crash;
mod dialogue;
mod examiner;
mod excerpt;
mod grammar;
mod judge;
mod play;
mod recorder;
mod recording;
mod request;
mod right_solution;
mod saving;
mod shrinking;
mod suspect;
mod whole;

use std::path::Path;
use std::sync::Arc;

use examiner::Examiner;
use judge::AuditedJudge;
use play::PlayEnding;
use recording::Recording;
pub use request::AuditRequest;
use saving::{FindingSaver, SavedFinding};

use super::context::{Engine, EngineSetup};
use super::prepare::ExtraPrograms;
use super::request::SolutionRequest;
use super::run::selection::{self, CaseSelection};
use super::worker::Worker;
use crate::error::{Error, ErrorContext, Result};
use crate::formats;
use crate::model::audit::AuditResult;
use crate::model::cancel::CancelToken;
use crate::model::event::{Event, Sink};
use crate::model::flag::Flag;

pub fn audit(
    request: &AuditRequest<'_>,
    sink: &mut dyn Sink,
    cancel: &CancelToken,
) -> Result<AuditResult> {
    let run = &request.run;
    Engine::with(&run.options, EngineSetup::default(), sink, cancel, |engine| {
        let solutions = solutions_of(request)?;
        // The judge's builds may take long, so a mistyped path is reported before them.
        for path in solutions.iter().filter_map(SolutionRequest::path) {
            path.metadata().reading(path)?;
        }
        let files = formats::case_files::read(&run.inputs)?;
        let generator = run.generator.as_deref();
        let extras = ExtraPrograms {
            solutions: &solutions,
            generator,
            has_own_cases: generator.is_some() || !files.is_empty(),
            ..ExtraPrograms::default()
        };
        let (judge, mut built) = AuditedJudge::open(engine, run, extras)?;
        let prepared = &judge.usual.prepared;
        let cases = match selection::listed_cases(engine, run, files, prepared)? {
            Some(listed) => {
                CaseSelection::of_listed(recorder::smallest_first(listed), run, &prepared.problem)?
            }
            None => CaseSelection::generated(engine, run, prepared)?,
        };
        let examiner = Examiner::new(&judge, cancel);
        let folder = prepared.folder().join("audit");
        let saver = FindingSaver { engine, cases: &cases, folder, repeat: request.repeat };
        let mut result = match &request.finding {
            Some(path) => play_again(path, &examiner, &saver)?,
            None => whole::audit(request, &examiner, built.pop(), &saver)?,
        };
        result.dialogues = examiner.dialogues();
        result.warnings.splice(0..0, judge.warnings.iter().cloned());
        Ok(result)
    })
}

/// The solution that is built with the judge. A package's own is chosen later, and a saved finding
/// needs none.
fn solutions_of(request: &AuditRequest<'_>) -> Result<Vec<SolutionRequest>> {
    let (judge, named) = (&request.run.judge, &request.run.solutions);
    if request.finding.is_some() || !named.is_empty() {
        return Ok(named.clone());
    }
    match judge.built_in() {
        Some(problem) => Ok(vec![SolutionRequest::Reference(problem)]),
        None if judge.path.is_file() && !formats::package::is_folder_or_archive(&judge.path) => {
            Err(Error::input(
                "an audit edits the dialogues of a right solution; name one after the judge",
            ))
        }
        None => Ok(Vec::new()),
    }
}

/// Plays the dialogue of a saved finding, and reports the finding if the judge still does the same.
fn play_again(
    path: &Path,
    examiner: &Examiner<'_>,
    saver: &FindingSaver<'_>,
) -> Result<AuditResult> {
    let engine = saver.engine;
    let (saved, script) = SavedFinding::read(path)?;
    let [recipe] = &saver.cases.recipes[..] else {
        return Err(Error::input(format!(
            "{} plays one case; choose it with {} or {}",
            Flag::Finding,
            Flag::Input,
            Flag::Case
        )));
    };
    engine.send(&Event::Status("playing the dialogue of the finding"))?;
    let mut worker = Worker::default();
    let case = Arc::clone(recipe).make(&mut worker, engine.cancel)?.case;
    let recording = Recording { duration: saved.duration, ..Recording::new(case, script) };
    let (suspect, time) = (saved.into_suspect(&recording), examiner.hang_time(&recording));
    let examination = examiner.examine(&mut worker, &suspect.edit, time)?;
    let cause = &examination.play.outcome.cause;
    let mut result = AuditResult { cases: 1, is_complete: true, ..AuditResult::default() };
    match examination.as_suspect(suspect)? {
        Some(shown) => result.findings.push(saver.save("repeated", &shown, examination, time)?),
        None if examination.play.ending == PlayEnding::Unknown => {
            return Err(Error::input(cause.to_string()));
        }
        None => engine.send(&Event::Note(&format!(
            "the judge no longer does that; the dialogue gets {}: {cause}",
            cause.verdict()
        )))?,
    }
    Ok(result)
}
