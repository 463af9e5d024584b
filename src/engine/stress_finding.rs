//! Finding the case with which `run --watch` begins.

use std::path::{Path, PathBuf};

use super::context::{Engine, EngineSetup};
use super::last_failure::{self, FailedCase};
use super::request::RunRequest;
use super::store::Store;
use super::stress;
use crate::error::Result;
use crate::model::cancel::CancelToken;
use crate::model::event::{Event, Sink};

/// It drops every event, since the run that follows sends the same notes.
struct NoSink;

impl Sink for NoSink {
    fn send(&mut self, _event: &Event<'_>) -> Result<()> {
        Ok(())
    }
}

/// The failure that `stress` has saved last for the judge of a run.
pub struct StressFinding {
    /// One of these files changes whenever `stress` saves another failure.
    pub notes: Vec<PathBuf>,
    pub case_file: Option<PathBuf>,
}

impl StressFinding {
    pub fn for_run(request: &RunRequest<'_>, cancel: &CancelToken) -> Self {
        let store = Store::new(request.options.out.clone(), request.options.saves_nothing);
        let notes = last_failure::stress_notes(&store, &request.judge);
        // A case from a generator that has since been changed may be illegal.
        let is_current = |path: &Path| {
            request.generator.as_deref().is_none_or(|generator| {
                let setup = EngineSetup::default();
                let maker = Engine::with(&request.options, setup, &mut NoSink, cancel, |engine| {
                    stress::case_maker(engine, Some(generator))
                });
                // The run itself reports a generator that cannot be built.
                maker.is_ok_and(|maker| stress::was_made_by(&maker, path))
            })
        };
        let case_file = match FailedCase::read(notes.iter().cloned()) {
            Some(FailedCase::File(path)) if path.is_file() && is_current(&path) => Some(path),
            _ => None,
        };
        Self { notes, case_file }
    }
}
