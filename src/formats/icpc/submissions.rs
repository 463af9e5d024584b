//! The `submissions` folder, and what its names and `submissions.yaml` ask of each.

use std::collections::BTreeMap;
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use serde_json::{Map, Value};

use super::yaml::{Version, Words, scalar, yaml};
use crate::error::{Error, Result};
use crate::files;
use crate::kit::verdict::Verdict;
use crate::model::label::{
    AC, Classes, RTE, Rule, Submission, TLE, WA, WantedScore, matches_path_or_parent,
};
use crate::model::recipe::Recipe;

/// Also returns a note on each pattern that matches nothing.
pub fn read(
    folder: &Path,
    version: Version,
    constants: &BTreeMap<String, String>,
) -> Result<(Vec<Submission>, Vec<String>)> {
    let path = folder.join("submissions.yaml");
    let stated: Map<String, Value> = yaml(&path, constants)?;
    let in_file =
        |pattern: &str, cause| Error::in_file(&path, format!("under `{pattern}`: {cause}"));
    let globs = stated
        .keys()
        .map(|pattern| glob(pattern).map_err(|cause| in_file(pattern, cause)))
        .collect::<Result<Vec<_>>>()?;
    let mut submissions = Vec::new();
    let label_folders = if folder.is_dir() { files::list(folder)? } else { Vec::new() };
    for label_folder in label_folders.iter().filter(|path| path.is_dir()) {
        let label = files::name_of(label_folder);
        for source in files::list(label_folder)? {
            let mut submission = Submission {
                name: format!("{label}/{}", files::name_of(&source)),
                rules: folder_rule(&label, version)
                    .or_else(|| domjudge_rule(&source))
                    .into_iter()
                    .collect(),
                bounds_time_limit: label == "accepted",
                label: label.clone(),
                recipe: Recipe::new(source),
            };
            for ((pattern, keys), glob) in stated.iter().zip(&globs) {
                if matches_path_or_parent(glob, &submission.name) {
                    apply(&mut submission, keys, *pattern == label)
                        .map_err(|cause| in_file(pattern, cause))?;
                }
            }
            submissions.push(submission);
        }
    }
    let is_used =
        |glob| submissions.iter().any(|submission| matches_path_or_parent(glob, &submission.name));
    let unused = stated.keys().zip(&globs).filter(|(_, glob)| !is_used(glob));
    let notes = unused
        .map(|(pattern, _)| format!("`{pattern}` in submissions.yaml matches no submission"))
        .collect();
    Ok((submissions, notes))
}

fn folder_rule(label: &str, version: Version) -> Option<Rule> {
    let legacy = version == Version::Legacy;
    Some(match label {
        "accepted" => Rule { score: legacy.then_some(WantedScore::Best), ..Rule::of(&[AC], &[]) },
        "partially_accepted" if version != Version::Final2025 => {
            Rule { score: Some(WantedScore::Partial), ..Rule::default() }
        }
        "wrong_answer" => Rule::of(&[AC, WA], &[WA]),
        "time_limit_exceeded" if legacy => Rule::of(&[AC, WA, TLE], &[TLE]),
        "time_limit_exceeded" => Rule::of(&[AC, TLE], &[TLE]),
        "run_time_error" if legacy => Rule::of(&[], &[RTE]),
        "run_time_error" => Rule::of(&[AC, RTE], &[RTE]),
        "rejected" => Rule::of(&[], &[WA, TLE, RTE]),
        "brute_force" => Rule::of(&[AC, TLE, RTE], &[TLE, RTE]),
        _ => return None,
    })
}

/// DOMjudge lets a submission outside the usual folders list its verdicts in a comment.
fn domjudge_rule(source: &Path) -> Option<Rule> {
    let text = files::read_text(source, 1).ok()?;
    let (_, rest) =
        text.split_once("@EXPECTED_RESULTS@:").or_else(|| text.split_once("@EXPECTED_SCORE@:"))?;
    let class = |name: &str| match name.trim().to_uppercase().replace('_', "-").as_str() {
        "CORRECT" | "ACCEPTED" => Some(AC),
        "WRONG-ANSWER" | "NO-OUTPUT" | "OUTPUT-LIMIT" => Some(WA),
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => Some(TLE),
        "RUN-ERROR" | "RUN-TIME-ERROR" => Some(RTE),
        "COMPILER-ERROR" => Some(&[Verdict::CompileError][..]),
        _ => None,
    };
    let listed: Classes =
        rest.lines().next()?.trim_end_matches("*/").split(',').map(class).collect::<Option<_>>()?;
    Some(if listed.contains(&AC) {
        Rule::of(&listed, &[])
    } else {
        Rule::of(&[&[AC], &listed[..]].concat(), &listed)
    })
}

fn glob(pattern: &str) -> Result<GlobMatcher, String> {
    if pattern.contains("**") {
        return Err("`**` is not supported in a pattern".to_owned());
    }
    let glob = GlobBuilder::new(pattern.trim_end_matches('/'))
        .literal_separator(true)
        .empty_alternates(true)
        .build();
    glob.map(|glob| glob.compile_matcher()).map_err(|error| error.to_string())
}

/// A pattern that is just the folder's name changes that folder's rule. Any other adds rules.
fn apply(submission: &mut Submission, keys: &Value, replaces: bool) -> Result<(), String> {
    if keys.is_null() {
        return Ok(());
    }
    let base = replaces
        .then(|| (!submission.rules.is_empty()).then(|| submission.rules.remove(0)))
        .flatten();
    let (rule, others) = rule_of(keys, base)?;
    submission.rules.extend(rule);
    for (key, value) in others {
        match key {
            "language" => submission.recipe.language = value.as_str().map(language_name),
            "entrypoint" => submission.recipe.entry = value.as_str().map(Into::into),
            "use_for_time_limit" if value == false || value == "upper" => {
                submission.bounds_time_limit = false
            }
            "use_for_time_limit" => submission.bounds_time_limit |= value == "lower",
            "authors" | "model_solution" => {}
            _ if value.is_object() => {
                let scope = Some(glob(key)?);
                submission.rules.extend(rule_of(value, None)?.0.map(|rule| Rule { scope, ..rule }));
            }
            _ => return Err(format!("the key `{key}` is not supported")),
        }
    }
    Ok(())
}

type OtherKeys<'a> = Vec<(&'a str, &'a Value)>;

fn rule_of(keys: &Value, mut rule: Option<Rule>) -> Result<(Option<Rule>, OtherKeys<'_>), String> {
    let mut others = Vec::new();
    for (key, value) in keys.as_object().ok_or("expected a map")? {
        match key.as_str() {
            "permitted" => rule.get_or_insert_default().permitted = Some(classes(value)?),
            "required" => rule.get_or_insert_default().required = Some(classes(value)?),
            "message" => rule.get_or_insert_default().message = scalar(value),
            "score" => {
                let bounds =
                    value.as_array().map_or([Some(value); 2], |list| [list.first(), list.get(1)]);
                let [Some(least), Some(most)] = bounds.map(|bound| bound?.as_f64()) else {
                    return Err("`score` must be a number, or a list of two".to_owned());
                };
                rule.get_or_insert_default().score = Some(WantedScore::Between(least, most));
            }
            _ => others.push((key.as_str(), value)),
        }
    }
    Ok((rule, others))
}

fn classes(value: &Value) -> Result<Classes, String> {
    let class = |code: &String| match code.as_str() {
        "AC" => Ok(AC),
        "WA" => Ok(WA),
        "TLE" => Ok(TLE),
        "RTE" => Ok(RTE),
        _ => Err(format!("`{code}` is no verdict; expected AC, WA, TLE or RTE")),
    };
    Words::try_from(value.clone())?.0.iter().map(class).collect()
}

/// Our name for one of the format's language codes.
fn language_name(code: &str) -> String {
    match code {
        "python3" | "python3numpy" => "python",
        "cppgmp" => "cpp",
        "cgmp" => "c",
        other => other,
    }
    .to_owned()
}
