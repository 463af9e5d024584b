//! Writes a finished problem as an ICPC package.

mod groups;
mod metadata;
mod submissions;

pub use groups::grades_subtasks;

use super::finished::{FinishedProblem, ProblemScoring};
use super::latex;
use super::package_files::PackageFiles;
use super::programs::{ExportedAbilities, ExportedRole, JudgeCode, ScoreUnit};
use super::sample::SampleBlocks;
use crate::error::Result;
use crate::formats::IcpcVersion;
use crate::judge_api::serve::ServedDialect;

/// Contest systems build only C, C++ and Python by themselves, so each Rust program gets this
/// script.
const BUILD_SCRIPT: &str =
    "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\nrustc -O --edition 2021 -o run main.rs\n";

pub fn files(
    problem: &FinishedProblem,
    version: IcpcVersion,
    unit: ScoreUnit,
) -> Result<PackageFiles> {
    let mut files = PackageFiles::default();
    let folder = if version == IcpcVersion::Legacy { "problem_statement" } else { "statement" };
    let (title, body) = (latex::escape(&problem.title), latex::statement(problem));
    files.add_document(
        format!("{folder}/problem.en.tex"),
        format!("\\problemname{{{title}}}\n\n{body}"),
    );
    add_programs(&mut files, problem, version, unit);
    add_sample(&mut files, problem, version)?;
    add_secret_cases(&mut files, problem);
    groups::add_settings(&mut files, &problem.scoring, version);
    submissions::add(&mut files, problem, version)?;
    metadata::add(&mut files, problem, version, unit);
    Ok(files)
}

fn add_programs(
    files: &mut PackageFiles,
    problem: &FinishedProblem,
    version: IcpcVersion,
    unit: ScoreUnit,
) {
    let folder = match version {
        IcpcVersion::Legacy => "output_validators/interactor",
        // problemtools finds a `build` script only one level down.
        IcpcVersion::Draft2023 => "output_validator/interactor",
        IcpcVersion::Final2025 => "output_validator",
    };
    let judge = &problem.judge;
    let abilities = ExportedAbilities { unit, may_restart: problem.passes > 1 };
    let interactor = judge.program(ExportedRole::Interactor(ServedDialect::Icpc), abilities);
    let validator = judge.program(ExportedRole::IcpcValidator, ExportedAbilities::ALL);
    if let JudgeCode::BuiltIn { .. } = judge {
        for (folder, text) in [(folder, interactor), ("input_validators/canonical", validator)] {
            files.add(format!("{folder}/main.rs"), text);
            files.add_executable(format!("{folder}/build"), BUILD_SCRIPT);
        }
    } else {
        let extension = judge.extension();
        files.add(format!("{folder}/interactor.{extension}"), interactor);
        files.add(format!("input_validators/draws.{extension}"), validator);
    }
}

fn add_sample(
    files: &mut PackageFiles,
    problem: &FinishedProblem,
    version: IcpcVersion,
) -> Result<()> {
    add_case(files, "data/sample/1", &problem.cases[problem.sample].input);
    if let Some(dialogue) = &problem.sample_dialogue {
        files.add("data/sample/1.interaction", &**dialogue);
        SampleBlocks::of(dialogue)?.add_to(files, "attachments");
    }
    if version == IcpcVersion::Final2025 {
        // Contestants get empty files in place of the `.in` and the `.ans`, because the `.in` holds the
        // judge's secret. The format allows a file for download only beside one for display, which is
        // the dialogue if there is one.
        let has_dialogue = problem.sample_dialogue.is_some();
        let purposes: &[&str] =
            if has_dialogue { &["download"] } else { &["download", "statement"] };
        for purpose in purposes {
            for extension in ["in", "ans"] {
                files.add(format!("data/sample/1.{extension}.{purpose}"), "");
            }
        }
    }
    Ok(())
}

fn add_secret_cases(files: &mut PackageFiles, problem: &FinishedProblem) {
    // BAPCtools objects to a secret case that repeats the sample. But samples earn no points, and a
    // package needs a secret case.
    let repeats_sample = problem.scoring != ProblemScoring::PassFail || problem.cases.len() == 1;
    for (index, case) in problem.cases.iter().enumerate() {
        if index != problem.sample || repeats_sample {
            let folder = case.subtask.map(|subtask| subtask.name() + "/").unwrap_or_default();
            add_case(files, &format!("data/secret/{folder}{}", case.name), &case.input);
        }
    }
}

/// Adds a case at a path such as `data/secret/01`. Its answer file is empty: the interactor needs
/// none, but the format does.
fn add_case(files: &mut PackageFiles, stem: &str, input: &[u8]) {
    files.add(format!("{stem}.in"), input);
    files.add(format!("{stem}.ans"), "");
}
