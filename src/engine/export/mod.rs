//! `export` of whatever takes runs of the judge to make.
//!
//! `original` makes a `test_set` of cases, and plays the solutions on it. For a `package`, `killing` then
//! searches for further cases, `filing` decides what each solution has earned, and `finishing` puts the
//! problem together. Last, `check` plays the result against the original.

mod agreement;
mod certainty;
mod check;
mod filing;
mod finishing;
mod killing;
mod losses;
mod manager;
mod original;
mod own_cases;
mod package;
mod playing;
mod request;
mod test_set;
mod testing_tool;

use std::path::PathBuf;

use agreement::ExpressedResult;
use check::ExportCheck;
use original::OriginalJudge;
pub use package::ExportedPackage;
pub use request::{ExportRequest, PackageRequest};

use super::context::{Engine, EngineSetup};
use super::request::SharedOptions;
use crate::error::{Error, Result};
use crate::formats::export::programs::ScoreUnit;
use crate::judge_api::serve::ServedDialect;
use crate::model::cancel::CancelToken;
use crate::model::dialect::Dialect;
use crate::model::event::Sink;
use crate::model::flag::Flag;

pub fn package(
    request: &ExportRequest,
    package: &PackageRequest,
    sink: &mut dyn Sink,
    cancel: &CancelToken,
) -> Result<ExportedPackage> {
    with_engine(sink, cancel, |engine| package::export(engine, request, package))
}

/// The text of a testing tool for a Python judge.
pub fn testing_tool(
    request: &ExportRequest,
    sink: &mut dyn Sink,
    cancel: &CancelToken,
) -> Result<String> {
    with_engine(sink, cancel, |engine| testing_tool::export(engine, request))
}

/// The text of a one-file judge as an interactor.
pub fn interactor(
    request: &ExportRequest,
    served: ServedDialect,
    sink: &mut dyn Sink,
    cancel: &CancelToken,
) -> Result<String> {
    with_engine(sink, cancel, |engine| {
        let prepared = engine.open(&request.judge, request.seed)?;
        let original = OriginalJudge::study(engine, &prepared, request, &[])?;
        if served != ServedDialect::Icpc && original.passes() > 1 {
            let cause =
                format!("it calls restart(), and only {} icpc has a second pass", Flag::Dialect);
            return Err(Error::in_file(original.path, cause));
        }
        let dialect = match served {
            ServedDialect::Plain => Dialect::Plain,
            ServedDialect::Testlib => Dialect::Testlib,
            ServedDialect::Icpc => Dialect::Icpc,
        };
        if dialect != Dialect::Plain {
            original.refuse_negative_scores()?;
        }
        let program = original.code.interactor(served);
        let check = ExportCheck::new(
            engine,
            &original,
            ExpressedResult::VerdictAndScore(ScoreUnit::AsGiven),
        )?;
        check.check_program(&program, dialect, &[]).map(|()| program)
    })
}

/// An export saves no files, so its engine has no folder for them.
fn with_engine<T>(
    sink: &mut dyn Sink,
    cancel: &CancelToken,
    work: impl FnOnce(&Engine<'_>) -> Result<T>,
) -> Result<T> {
    Engine::with(&SharedOptions::new(PathBuf::new()), EngineSetup::default(), sink, cancel, work)
}
