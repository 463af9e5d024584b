//! The ICPC problem package format, with DOMjudge's additions.

mod data;
mod submissions;
pub mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
pub use yaml::Version;
use yaml::{Words, scalar, yaml};

use super::metadata::{LARGEST_METADATA_MIB, duration, not_interactive, unsupported};
use crate::error::{Error, Result};
use crate::files;
use crate::model::limits::StatedLimits;
use crate::model::problem::{CaseOrigin, Judging, Problem, TimeRule};
use crate::model::recipe::Recipe;

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProblemFile {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kind: Words,
    validation: Words,
    validator_flags: Words,
    limits: Option<LimitsSection>,
    #[serde(alias = "grading")]
    scoring: Option<ScoringSection>,
    constants: Option<BTreeMap<String, Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LimitsSection {
    time_limit: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: Option<Multipliers>,
    time_resolution: Option<f64>,
    memory: Option<std::num::NonZeroU32>,
    output: Option<std::num::NonZeroU32>,
    validation_time: Option<f64>,
    validation_memory: Option<std::num::NonZeroU32>,
    validation_passes: Option<u32>,
}

#[derive(Deserialize)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
}

#[derive(Deserialize)]
struct ScoringSection {
    objective: Option<String>,
}

pub fn read(root: &Path) -> Result<Problem> {
    let path = &root.join("problem.yaml");
    let file: ProblemFile = yaml(path, &BTreeMap::new())?;
    let version = match file.problem_format_version.as_deref() {
        None | Some("legacy" | "legacy-icpc") => Version::Legacy,
        Some("2023-07" | "2023-07-draft") => Version::Draft2023,
        Some("2025-09") => Version::Final2025,
        Some(other) => {
            return Err(unsupported(
                path,
                format!(
                    "the format version `{other}` (only legacy, 2023-07-draft and 2025-09 are known)"
                ),
            ));
        }
    };
    let is = |word| file.kind.has(word) || file.validation.has(word);
    if !is("interactive") {
        let key = if version == Version::Legacy { "validation" } else { "type" };
        return Err(not_interactive(path, &format!("`{key}` does not say `interactive`")));
    }
    let known = ["interactive", "pass-fail", "scoring", "multi-pass", "custom", "score"];
    if let Some(word) =
        file.kind.0.iter().chain(&file.validation.0).find(|word| !known.contains(&word.as_str()))
    {
        return Err(unsupported(path, format!("the problem type `{word}`")));
    }
    if root.join("static_validator").exists() {
        return Err(unsupported(&root.join("static_validator"), "a static validator"));
    }
    let constants = constants(file.constants.iter().flatten());
    let program =
        |path: PathBuf| Recipe { scripts: true, constants: constants.clone(), ..Recipe::new(path) };
    let limits = &file.limits.unwrap_or_default();
    let minimises =
        file.scoring.as_ref().is_some_and(|scoring| scoring.objective.as_deref() == Some("min"));
    let data = data::Reader {
        version,
        is_scoring: is("scoring"),
        minimises,
        constants: &constants,
        flags: &file.validator_flags.0,
    };
    let (cases, groups) = data.read(&root.join("data"))?;
    let (submissions, notes) = submissions::read(&root.join("submissions"), version, &constants)?;
    let (stated, time_rule) = stated_limits(root, limits, version)?;
    let judging = Judging::Icpc {
        validator: program(validator(root)?),
        most_passes: if is("multi-pass") { limits.validation_passes.unwrap_or(2) } else { 1 },
        may_score_rejections: version == Version::Legacy,
    };
    Ok(Problem {
        limits: stated,
        time_rule: Some(time_rule),
        groups,
        grader: only_program(&root.join("graders"), "grader")?.map(program),
        submissions,
        included: Some(root.join("include")).filter(|folder| folder.is_dir()),
        constants,
        notes,
        ..Problem::new(judging, cases, CaseOrigin::Package)
    })
}

fn constants<'a>(
    stated: impl Iterator<Item = (&'a String, &'a Value)>,
) -> BTreeMap<String, String> {
    let mut constants = BTreeMap::new();
    for (name, value) in stated {
        let variants = value
            .as_object()
            .into_iter()
            .flatten()
            .map(|(variant, value)| (format!("{name}.{variant}"), value));
        let plain = value.get("value").unwrap_or(value);
        let all = variants.chain([(name.clone(), plain), (format!("{name}.value"), plain)]);
        constants.extend(all.filter_map(|(name, value)| Some((name, scalar(value)?))));
    }
    constants
}

fn stated_limits(
    root: &Path,
    limits: &LimitsSection,
    version: Version,
) -> Result<(StatedLimits, TimeRule)> {
    let path = &root.join("problem.yaml");
    let time = |seconds: Option<f64>, name| {
        seconds.map(|seconds| duration(seconds, name, path)).transpose()
    };
    let mib = |size: Option<std::num::NonZeroU32>| size.map(|size| u64::from(size.get()));
    let multiplier = limits
        .time_multipliers
        .as_ref()
        .and_then(|multipliers| multipliers.ac_to_time_limit)
        .or(limits.time_multiplier);
    let stated = StatedLimits {
        wall: None,
        time: time(limits.time_limit, "time_limit")?
            .map_or_else(|| domjudge_time_limit(root), |time| Ok(Some(time)))?,
        // The format leaves it to the system, and names this as the usual default.
        memory_mib: mib(limits.memory).or(Some(2048)),
        output_mib: mib(limits.output),
        judge_time: time(limits.validation_time, "validation_time")?,
        judge_memory_mib: mib(limits.validation_memory),
    };
    let rule = TimeRule {
        multiplier: multiplier.unwrap_or(if version == Version::Legacy { 5.0 } else { 2.0 }),
        resolution: time(limits.time_resolution, "time_resolution")?
            .unwrap_or(Duration::from_secs(1)),
    };
    Ok((stated, rule))
}

fn domjudge_time_limit(root: &Path) -> Result<Option<Duration>> {
    let paths = [".timelimit", "domjudge-problem.ini"].map(|name| root.join(name));
    for path in paths.iter().filter(|path| path.exists()) {
        let text = files::read_text(path, LARGEST_METADATA_MIB)?;
        let stated =
            text.lines().find_map(|line| match line.split(['#', ';']).next()?.split_once('=') {
                Some((key, value)) => key.trim().eq_ignore_ascii_case("timelimit").then_some(value),
                None => (path == &paths[0] && !line.trim().is_empty() && !line.starts_with('#'))
                    .then_some(line),
            });
        if let Some(stated) = stated.map(|stated| stated.trim().trim_matches(['"', '\''])) {
            let seconds = stated.parse().map_err(|_| {
                Error::in_file(
                    path,
                    format!("the time limit is `{stated}`; expected seconds, such as 1.5"),
                )
            })?;
            return duration(seconds, "the time limit", path).map(Some);
        }
    }
    Ok(None)
}

/// Packages of every version are met with either folder, with or without a level between.
fn validator(root: &Path) -> Result<PathBuf> {
    let own = root.join("output_validator");
    if own.is_dir() {
        return Ok(match &files::list(&own)?[..] {
            [only] if only.is_dir() => only.clone(),
            _ => own,
        });
    }
    let missing = || {
        Error::in_file(
            root,
            "the package has no interactor in output_validator/ or output_validators/",
        )
    };
    only_program(&root.join("output_validators"), "output validator")?.ok_or_else(missing)
}

fn only_program(folder: &Path, role: &str) -> Result<Option<PathBuf>> {
    let mut programs = if folder.is_dir() { files::list(folder)? } else { Vec::new() };
    programs.retain(|path| {
        !["h", "hpp", "md", "txt"].iter().any(|extension| files::has_extension(path, extension))
    });
    if programs.len() > 1 {
        return Err(unsupported(folder, format!("more than one {role}")));
    }
    Ok(programs.pop())
}
