//! Reads an interactive problem of the Frontier-CS benchmark.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::metadata::{checked_duration, list_if_any, not_interactive, unsupported};
use super::olympiad::{self, MOST_CASES};
use super::yaml::{read_yaml, scalar_text};
use crate::error::{Error, Result};
use crate::files;
use crate::model::case::{Case, Input};
use crate::model::judging::Judging;
use crate::model::label::Submission;
use crate::model::limits::StatedLimits;
use crate::model::problem::{Problem, ProblemLimits, Scoring};
use crate::model::problem_cases::{CaseOrigin, ProblemCases};
use crate::model::recipe::{CompilerOptions, Recipe};
use crate::model::solution_rules::SolutionRules;
use crate::units;

/// The benchmark compiles interactors and solutions as C++17.
const CPP_VARIANTS: &[&str] = &["cpp17"];

/// The benchmark keeps its `testlib.h` and its solutions here, as seen from a problem's folder.
const HEADER_FOLDER: &str = "../../judge/include";
pub const SOLUTIONS_FOLDER: &str = "../../solutions";

/// The contents of `config.yaml`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct FrontierConfig {
    #[serde(rename = "type")]
    kind: Option<String>,
    interactor: Option<String>,
    #[serde(alias = "time_limit")]
    time: Option<Value>,
    #[serde(alias = "memory_limit")]
    memory: Option<Value>,
    subtasks: Vec<FrontierSubtask>,
    #[serde(flatten)]
    other_keys: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
struct FrontierSubtask {
    /// The number of cases whose files are named by a running number, such as `7.in`.
    n_cases: Option<usize>,
    #[serde(default)]
    cases: Vec<FrontierCase>,
    #[serde(flatten)]
    other_keys: BTreeMap<String, Value>,
}

/// A case that a subtask lists by the names of its files.
#[derive(Deserialize)]
struct FrontierCase {
    input: String,
    output: String,
    #[serde(flatten)]
    other_keys: BTreeMap<String, Value>,
}

pub fn read(root: &Path) -> Result<Problem> {
    let config_path = root.join("config.yaml");
    let config: FrontierConfig = read_yaml(&config_path)?;
    if config.kind.as_deref() != Some("interactive") {
        return Err(not_interactive(&config_path, "its type is not `interactive`"));
    }
    refuse_partial_limits(&config, &config_path)?;
    let interactor = interactor(root, &config)?;
    let submissions = submissions(root)?;
    let seconds = limit(config.time.as_ref(), "1s", units::parse_seconds, &config_path)?;
    let memory_mib =
        limit(config.memory.as_ref(), "256m", units::parse_mebibytes, &config_path)?.ceil() as u64;
    let cases = cases(root, &config, &config_path)?;
    let time = checked_duration(seconds, "time", &config_path)?;
    let judging =
        Judging::Testlib { interactor, checker: None, second_run: None, has_ratios: true };
    Ok(Problem {
        submissions,
        limits: ProblemLimits {
            stated: StatedLimits {
                judge_memory_mib: Some(memory_mib.saturating_mul(4).max(2048)),
                ..StatedLimits::of(time, memory_mib)
            },
            ..ProblemLimits::default()
        },
        scoring: Scoring { root: olympiad::equal_shares(cases.len(), 100.0), ..Scoring::default() },
        solution_rules: SolutionRules {
            variants: CPP_VARIANTS,
            omits_online_judge: true,
            ..SolutionRules::default()
        },
        ..Problem::new(judging, ProblemCases::new(cases, CaseOrigin::Package))
    })
}

/// Fails if a subtask or a case has a time or memory limit of its own.
fn refuse_partial_limits(config: &FrontierConfig, config_path: &Path) -> Result<()> {
    let subtask_keys = config.subtasks.iter().flat_map(|subtask| subtask.other_keys.keys());
    let cases = config.subtasks.iter().flat_map(|subtask| &subtask.cases);
    let case_keys = cases.flat_map(|case| case.other_keys.keys());
    for key in subtask_keys.chain(case_keys) {
        if key.starts_with("time") || key.starts_with("memory") {
            return Err(unsupported(config_path, format!("`{key}` for a single subtask or case")));
        }
    }
    Ok(())
}

fn interactor(root: &Path, config: &FrontierConfig) -> Result<Recipe> {
    let source = root.join(config.interactor.as_deref().unwrap_or("interactor.cc"));
    if !source.is_file() {
        return Err(Error::in_file(&source, "the interactor is missing"));
    }
    Ok(Recipe {
        variants: CPP_VARIANTS,
        compiler: CompilerOptions {
            omits_online_judge: true,
            header_folders: vec![root.join(HEADER_FOLDER)],
            ..CompilerOptions::default()
        },
        ..Recipe::new(source)
    })
}

/// The benchmark's solutions of this problem, which have no labels.
fn submissions(root: &Path) -> Result<Vec<Submission>> {
    let problem_name = root.canonicalize().map(|root| files::name_of(&root)).unwrap_or_default();
    let mut sources = list_if_any(&root.join(SOLUTIONS_FOLDER).join(problem_name))?;
    sources.retain(|path| files::has_extension(path, "cpp"));
    let submission = |path: PathBuf| Submission {
        name: files::name_of(&path),
        recipe: Recipe::new(path),
        label: String::new(),
        rules: Vec::new(),
    };
    Ok(sources.into_iter().map(submission).collect())
}

/// Reads a limit such as `1s` or `256m` with `parse`, which is a function of `units`.
fn limit(
    stated: Option<&Value>,
    default: &str,
    parse: fn(&str) -> Option<f64>,
    config_path: &Path,
) -> Result<f64> {
    let text = stated.and_then(scalar_text).unwrap_or_else(|| default.to_owned()).to_lowercase();
    match parse(&text) {
        Some(amount) if amount > 0.0 && amount < 1e7 => Ok(amount),
        _ => {
            let cause = format!("`{text}` is no limit; expected one such as `{default}`");
            Err(Error::in_file(config_path, cause))
        }
    }
}

fn cases(root: &Path, config: &FrontierConfig, config_path: &Path) -> Result<Vec<Case>> {
    let testdata = root.join("testdata");
    let mut cases = Vec::new();
    for (input_name, answer_name) in case_file_names(config, config_path)? {
        let input = testdata.join(input_name);
        if !input.is_file() {
            return Err(Error::in_file(&input, "this case is missing"));
        }
        let stated_answer = testdata.join(answer_name);
        let answers = [stated_answer.with_extension("ans"), stated_answer];
        let answer = answers.into_iter().find(|path| path.is_file());
        cases.push(Case { answer, ..Case::new(files::stem_of(&input), Input::Exact(input)) });
    }
    Ok(cases)
}

/// The names of each case's input file and answer file.
fn case_file_names(config: &FrontierConfig, config_path: &Path) -> Result<Vec<(String, String)>> {
    let setting = |key: &str, default: &str| {
        config.other_keys.get(key).and_then(scalar_text).unwrap_or_else(|| default.to_owned())
    };
    let input_prefix = setting("input_prefix", "");
    let input_suffix = setting("input_suffix", ".in");
    let output_prefix = setting("output_prefix", "");
    let output_suffix = setting("output_suffix", ".ans");
    let mut names = Vec::new();
    let mut number = 0;
    for subtask in &config.subtasks {
        for _ in 0..subtask.n_cases.unwrap_or(0) {
            number += 1;
            if number > MOST_CASES {
                let cause = format!("there are more than the limit of {MOST_CASES} cases");
                return Err(Error::in_file(config_path, cause));
            }
            names.push((
                format!("{input_prefix}{number}{input_suffix}"),
                format!("{output_prefix}{number}{output_suffix}"),
            ));
        }
        names.extend(subtask.cases.iter().map(|case| (case.input.clone(), case.output.clone())));
    }
    if names.is_empty() {
        return Err(Error::in_file(config_path, "`subtasks` names no case"));
    }
    Ok(names)
}
