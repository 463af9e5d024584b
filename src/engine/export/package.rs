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
        let filed = places.iter().map(|place| place.map(|place| &problem.solutions[place]));
        let scores = Vec::from_iter(
            filed.map(|filed| filed.filter(|solution| !solution.is_unsteady)?.score),
        );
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
        (TargetFormat::Polygon | TargetFormat::Cms, passes @ 2..) => {
            // Both start the solution a fixed number of times, so a judge must restart it on every case.
            let accepted =
                Vec::from_iter(original.set.all_results().filter(|result| result.is_accepted()));
            if accepted.is_empty() {
                refuse(
                    "it calls restart(), and this format must know how often; name a right solution after the judge",
                )
            } else if accepted.iter().any(|result| result.outcome.counts.passes != passes) {
                refuse(
                    "it calls restart() more often on some cases than on others, which this format cannot express",
                )
            } else {
                original.refuse_negative_scores()
            }
        }
        _ => original.refuse_negative_scores(),
    }
}
