//! The course of exporting a package: cases, the search, the files, and their check.

use super::agreement::ExpressedResult;
use super::check::ExportCheck;
use super::finishing::{self, FinishedExport};
use super::killing::CaseSearcher;
use super::manager;
use super::original::OriginalJudge;
use super::request::{ExportRequest, PackageRequest};
use crate::engine::context::Engine;
use crate::error::{Error, Result};
use crate::formats::IcpcVersion;
use crate::formats::export::cms;
use crate::formats::export::package_files::PackageFiles;
use crate::formats::export::target::TargetFormat;
use crate::model::event::Event;

pub struct ExportedPackage {
    pub files: PackageFiles,
    pub uuid: String,
    /// A sentence on each solution that was to be killed, and was not. The package lacks those.
    pub survivors: Vec<String>,
}

pub fn export(
    engine: &Engine<'_>,
    request: &ExportRequest,
    package: &PackageRequest,
) -> Result<ExportedPackage> {
    let format = package.format;
    require_source_files(request, package)?;
    let mut prepared = engine.open(&request.judge, request.seed)?;
    prepared.problem.solution_rules = format.solution_rules();
    let prepared = &prepared;
    let mut original = OriginalJudge::study(engine, prepared, request, &package.wrong_solutions)?;
    if let Some(shortfall) = original.ladders.shortfall(engine, |_| true, false)? {
        return Err(shortfall);
    }
    original.add_own_cases(&package.inputs)?;
    // The search is slow, so what cannot be exported is refused before it as well as after it.
    check_expressible(&original, format)?;
    let searcher = CaseSearcher {
        prepared,
        ladders: &original.ladders,
        seed: request.seed,
        time: package.search_time,
        has_adversary: request.judge.adversary,
    };
    let fates = searcher.strengthen(&mut original.set)?;
    check_expressible(&original, format)?;

    let FinishedExport { mut problem, places, notes, survivors } =
        finishing::finish(&original, &fates, package.earlier_uuid.clone())?;
    let unit = format.score_unit(&problem.scoring);
    let (built_manager, expressed) = if format == TargetFormat::Cms {
        let source = cms::manager_source(&problem, unit);
        (manager::build(engine, &problem.judge, source)?, ExpressedResult::OnlyScore(unit))
    } else {
        (Vec::new(), ExpressedResult::VerdictAndScore(unit))
    };
    // The export of a built-in problem is made of the very code that has just judged.
    if prepared.one_file.is_some() {
        let scores: Vec<_> =
            places.iter().map(|place| problem.solutions[(*place)?].score).collect();
        let check = ExportCheck::new(engine, &original, expressed)?;
        let are_steady = check.check_package(&format.files(&problem, &built_manager)?, &scores)?;
        for (place, is_steady) in places.into_iter().zip(are_steady) {
            if let Some(place) = place {
                problem.solutions[place].is_unsteady |= !is_steady;
            }
        }
    }
    let files = format.files(&problem, &built_manager)?;
    for note in original.ladders.warning().iter().chain(&notes).chain(&files.notes) {
        engine.send(&Event::Note(note))?;
    }
    Ok(ExportedPackage { files, uuid: problem.uuid, survivors })
}

fn require_source_files(request: &ExportRequest, package: &PackageRequest) -> Result<()> {
    let mut paths = request.solutions.iter().chain(&package.wrong_solutions);
    match paths.find(|path| path.is_dir() || (path.exists() && path.extension().is_none())) {
        Some(path) => Err(Error::in_file(path, "a solution for a package must be a source file")),
        None => Ok(()),
    }
}

/// Fails if the judge does something that the format has no place for.
fn check_expressible(original: &OriginalJudge<'_>, format: TargetFormat) -> Result<()> {
    let refuse = |cause: &str| Err(Error::in_file(original.path, cause));
    match (format, original.passes()) {
        (TargetFormat::Icpc(IcpcVersion::Legacy), 1) => Ok(()),
        (TargetFormat::Icpc(IcpcVersion::Legacy), _) => {
            refuse("it calls restart(), and the legacy format has no second pass")
        }
        (TargetFormat::Polygon, 3..) => {
            refuse("it calls restart() more than once, and Polygon runs a solution at most twice")
        }
        _ => original.refuse_negative_scores(),
    }
}
