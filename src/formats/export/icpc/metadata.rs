//! The `problem.yaml` of an exported package, in each version of the ICPC format.

use crate::formats::IcpcVersion;
use crate::formats::export::finished::{FinishedProblem, ProblemScoring};
use crate::formats::export::package_files::PackageFiles;
use crate::formats::export::programs::{JudgeCode, ScoreUnit, quoted};
use crate::model::flag::Flag;

pub fn add(
    files: &mut PackageFiles,
    problem: &FinishedProblem,
    version: IcpcVersion,
    unit: ScoreUnit,
) {
    let (is_scored, is_multi_pass) =
        (problem.scoring != ProblemScoring::PassFail, problem.passes > 1);
    if version != IcpcVersion::Final2025 {
        // DOMjudge 8 and 9 take the time limit only from this file. BAPCtools, which reads only
        // 2025-09, objects to it.
        files.add_settings(".timelimit", format!("{}\n", problem.limits.time.as_secs_f64()));
    }
    let mut text = match version {
        IcpcVersion::Legacy => legacy_type(is_scored, unit).to_owned(),
        IcpcVersion::Draft2023 => version_and_type("2023-07-draft", is_scored, is_multi_pass),
        IcpcVersion::Final2025 => version_and_type("2025-09", is_scored, is_multi_pass),
    };
    text += &format!("name: {}\nuuid: {}\n", quoted(&problem.title), problem.uuid);
    if let JudgeCode::BuiltIn { problem, .. } = problem.judge {
        text += &format!("source: {}\n", quoted(problem.origin));
    }
    files.add_settings("problem.yaml", text + &limits(problem, version));
    files.notes.push(domjudge_advice(version, is_scored, is_multi_pass));
}

fn legacy_type(is_scored: bool, unit: ScoreUnit) -> &'static str {
    match (is_scored, unit) {
        (false, _) => "validation: custom interactive\n",
        (true, ScoreUnit::Unscored) => "type: scoring\nvalidation: custom interactive\n",
        (true, _) => "type: scoring\nvalidation: custom interactive score\n",
    }
}

fn version_and_type(version: &str, is_scored: bool, is_multi_pass: bool) -> String {
    let kind = match &type_words(is_scored, is_multi_pass)[..] {
        // A single word is written without brackets, because DOMjudge cannot read a list.
        [only] => only.to_string(),
        words => format!("[{}]", words.join(", ")),
    };
    format!("problem_format_version: {version}\ntype: {kind}\n")
}

fn limits(problem: &FinishedProblem, version: IcpcVersion) -> String {
    let mut text = format!("limits:\n  memory: {}\n", problem.limits.memory_mib);
    if version == IcpcVersion::Legacy {
        // The legacy format has no key for the time limit, and only one pass.
        return text;
    }
    let seconds = problem.limits.time.as_secs_f64();
    text += &format!("  time_limit: {seconds:?}\n");
    if seconds.fract() != 0.0 {
        text += &format!("  time_resolution: {seconds:?}\n");
    }
    if problem.passes > 1 {
        text += &format!("  validation_passes: {}\n", problem.passes);
    }
    text
}

/// The words of a problem's `type`, in the versions after legacy.
fn type_words(is_scored: bool, is_multi_pass: bool) -> Vec<&'static str> {
    let mut words = Vec::new();
    if is_scored {
        words.push("scoring");
    }
    words.push("interactive");
    if is_multi_pass {
        words.push("multi-pass");
    }
    words
}

/// Tells the user which versions of DOMjudge read the package, and what to do for the others.
fn domjudge_advice(version: IcpcVersion, is_scored: bool, is_multi_pass: bool) -> String {
    let flag = Flag::FormatVersion;
    if is_scored || is_multi_pass {
        let words = type_words(is_scored, is_multi_pass).join(" ");
        let first_step = if version == IcpcVersion::Draft2023 {
            String::new()
        } else {
            format!("{flag} 2023-07-draft, and then ")
        };
        return format!(
            "DOMjudge 8 cannot judge this kind of problem. DOMjudge 9 needs {first_step}`type: \
             {words}` in problem.yaml, which the format itself does not allow."
        );
    }
    match version {
        IcpcVersion::Legacy => "DOMjudge 8 and 9 read this version.".to_owned(),
        IcpcVersion::Draft2023 => {
            format!("DOMjudge 9 reads this version; DOMjudge 8 needs {flag} legacy.")
        }
        IcpcVersion::Final2025 => {
            format!("DOMjudge 8 needs {flag} legacy, and DOMjudge 9 that or 2023-07-draft.")
        }
    }
}
