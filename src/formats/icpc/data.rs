//! The `data` folder: cases, groups, and the settings that they inherit.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::yaml::{Version, Words, yaml};
use crate::error::{Error, Result};
use crate::files;
use crate::formats::metadata::unsupported;
use crate::model::case::{Case, Input};
use crate::model::group::{Aggregation, DEFAULT_GRADER_FLAGS, Grading, Group, Member, Policy};

/// Also what stops a link that leads back to its own folder.
const DEEPEST: usize = 16;
const MOST_ENTRIES: usize = 300_000;

/// `testdata.yaml`, `test_group.yaml` or a case's own file.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct GroupFile {
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Words>,
    args: Option<Words>,
    on_reject: Option<String>,
    grading: Option<String>,
    grader_flags: Option<Words>,
    accept_score: Option<f64>,
    reject_score: Option<f64>,
    range: Option<Words>,
    max_score: Option<Value>,
    score_aggregation: Option<String>,
    require_pass: Words,
    scoring: Option<Value>,
    static_validation_score: Option<Value>,
}

impl GroupFile {
    /// The keys of 2025-09's scoring are not inherited.
    fn under(self, parent: &Self) -> Self {
        let parent = parent.clone();
        Self {
            output_validator_args: self.output_validator_args.or(parent.output_validator_args),
            args: self.args.or(parent.args),
            on_reject: self.on_reject.or(parent.on_reject),
            grading: self.grading.or(parent.grading),
            grader_flags: self.grader_flags.or(parent.grader_flags),
            accept_score: self.accept_score.or(parent.accept_score),
            reject_score: self.reject_score.or(parent.reject_score),
            range: self.range.or(parent.range),
            ..self
        }
    }

    fn has_legacy_grading(&self) -> bool {
        self.grading.is_some()
            || self.grader_flags.is_some()
            || self.accept_score.is_some()
            || self.range.is_some()
    }
}

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub version: Version,
    pub is_scoring: bool,
    pub minimises: bool,
    pub constants: &'a BTreeMap<String, String>,
    /// The validator's first arguments.
    pub flags: &'a [String],
}

#[derive(Default)]
struct Found {
    cases: Vec<Case>,
    entries: usize,
    met_legacy_grading: bool,
}

impl Reader<'_> {
    pub fn read(self, data: &Path) -> Result<(Vec<Case>, Group)> {
        let mut found = Found::default();
        let mut root = if data.is_dir() {
            self.group(data, "", &GroupFile::default(), &mut found)?.0
        } else {
            Group::default()
        };
        if self.version != Version::Legacy && found.met_legacy_grading && self.is_scoring {
            // The draft was used with the old graders for years.
            return match self.version {
                Version::Draft2023 => Self { version: Version::Legacy, ..self }.read(data),
                _ => Err(unsupported(
                    data,
                    "legacy grading (`grader_flags`, `accept_score`, `range`) in a 2025-09 package",
                )),
            };
        }
        if found.cases.is_empty() {
            let hint = if data.with_file_name("generators").exists() {
                "; run its generators first"
            } else {
                ""
            };
            return Err(Error::in_file(
                data,
                format!("there is no case (NAME.in) in sample/ or secret/{hint}"),
            ));
        }
        if let Policy::Points { full, .. } = &mut root.policy
            && let Some(Member::Group(Group {
                policy: Policy::Points { full: secret, .. }, ..
            })) = root.members.last()
        {
            *full = *secret;
        }
        Ok((found.cases, root))
    }

    /// Also tells whether the folder has settings of its own.
    fn group(
        &self,
        folder: &Path,
        name: &str,
        parent: &GroupFile,
        found: &mut Found,
    ) -> Result<(Group, bool)> {
        let path = ["test_group.yaml", "testdata.yaml"]
            .map(|name| folder.join(name))
            .into_iter()
            .find(|path| path.exists());
        let own: GroupFile =
            path.as_ref().map(|path| yaml(path, self.constants)).transpose()?.unwrap_or_default();
        found.met_legacy_grading |= own.has_legacy_grading();
        let settings = own.under(parent);
        let policy = self.policy(name, &settings, path.as_deref().unwrap_or(folder))?;
        let mut entries = files::list(folder)?;
        found.entries += entries.len();
        if name.matches('/').count() >= DEEPEST || found.entries > MOST_ENTRIES {
            return Err(Error::in_file(
                folder,
                format!(
                    "the data is over {DEEPEST} folders deep, or has over {MOST_ENTRIES} entries"
                ),
            ));
        }
        // The order is that of the names without `.in`.
        entries.sort_by_cached_key(|entry| {
            if entry.is_dir() { entry.clone() } else { entry.with_extension("") }
        });
        let mut members = Vec::new();
        for entry in entries {
            let inside = |own: String| if name.is_empty() { own } else { format!("{name}/{own}") };
            if entry.is_dir() {
                let inner = inside(files::name_of(&entry));
                if name.is_empty() && inner != "sample" && inner != "secret"
                    || files::has_extension(&entry, "files")
                {
                    continue;
                }
                let (group, has_settings) = self.group(&entry, &inner, &settings, found)?;
                // In 2025-09 a folder without settings only holds cases of the group above it.
                let is_scored_above =
                    matches!(policy, Policy::Points { .. }) && !name.is_empty() && !has_settings;
                if is_scored_above {
                    members.extend(group.members);
                } else if !group.members.is_empty() {
                    members.push(Member::Group(group));
                }
            } else if files::has_extension(&entry, "in") && !name.is_empty() {
                members.push(Member::Case(found.cases.len()));
                found.cases.push(self.case(&entry, inside(files::stem_of(&entry)), &settings)?);
            }
        }
        Ok((Group { name: name.to_owned(), members, policy }, path.is_some()))
    }

    fn case(&self, input: &Path, name: String, group: &GroupFile) -> Result<Case> {
        if !input.is_file() {
            return Err(Error::in_file(input, "this is no file, or a link that leads nowhere"));
        }
        let own: GroupFile = if self.version == Version::Legacy {
            GroupFile::default()
        } else {
            yaml(&input.with_extension("yaml"), self.constants)?
        };
        let GroupFile { output_validator_args, args, .. } = own.under(group);
        Ok(Case {
            name,
            input: Input::Exact(input.to_owned()),
            answer: Some(input.with_extension("ans")).filter(|answer| answer.is_file()),
            judge_arguments: self
                .flags
                .iter()
                .chain(&output_validator_args.unwrap_or_default().0)
                .map(Into::into)
                .collect(),
            solution_arguments: args.unwrap_or_default().0.into_iter().map(Into::into).collect(),
            solution_files: Some(input.with_extension("files")).filter(|folder| folder.is_dir()),
            ..Case::default()
        })
    }

    fn policy(&self, name: &str, settings: &GroupFile, path: &Path) -> Result<Policy> {
        let bad =
            |key: &str, expected: &str| Error::in_file(path, format!("`{key}` must be {expected}"));
        if settings.scoring.is_some() || settings.static_validation_score.is_some() {
            let key = if settings.scoring.is_some() {
                "the early draft's `scoring` key"
            } else {
                "`static_validation_score`"
            };
            return Err(unsupported(path, key));
        }
        if !self.is_scoring || self.version != Version::Legacy && name.starts_with("sample") {
            return Ok(Policy::Unscored);
        }
        if self.version == Version::Legacy {
            let choice =
                |value: &Option<String>, key, [default, other]: [&str; 2]| match value.as_deref() {
                    Some(word) if word != default && word != other => {
                        Err(bad(key, &format!("`{default}` or `{other}`")))
                    }
                    word => Ok(word == Some(other)),
                };
            let (custom, flags) = (
                choice(&settings.grading, "grading", ["default", "custom"])?,
                settings.grader_flags.clone().unwrap_or_default().0,
            );
            if let Some(flag) =
                flags.iter().find(|flag| !custom && !DEFAULT_GRADER_FLAGS.contains(&flag.as_str()))
            {
                return Err(unsupported(path, format!("the grader flag `{flag}`")));
            }
            let best = settings.range.as_ref().map(|range| {
                let bound = range
                    .0
                    .get(usize::from(!self.minimises))
                    .and_then(|bound| bound.parse::<f64>().ok());
                bound.ok_or_else(|| bad("range", "two numbers"))
            });
            return Ok(Policy::Graded(Grading {
                stops_at_rejection: !choice(
                    &settings.on_reject,
                    "on_reject",
                    ["break", "continue"],
                )?,
                accept_score: settings.accept_score.unwrap_or(1.0),
                reject_score: settings.reject_score.unwrap_or(0.0),
                custom,
                // Groups inherit the flag, but it is meant for the root alone.
                flags: flags
                    .into_iter()
                    .filter(|flag| custom || name.is_empty() || flag != "ignore_sample")
                    .collect(),
                best: best.transpose()?.filter(|best| best.is_finite()),
            }));
        }
        let is_top = name.is_empty() || name == "secret";
        let full = match &settings.max_score {
            None => is_top.then_some(100.0),
            Some(word) if word == "unbounded" => None,
            Some(score) => {
                Some(score.as_f64().ok_or_else(|| bad("max_score", "a number or `unbounded`"))?)
            }
        };
        let aggregation = match settings.score_aggregation.as_deref() {
            None if is_top => Aggregation::Sum,
            None | Some("pass-fail") => Aggregation::PassFail,
            Some("sum") => Aggregation::Sum,
            Some("min") => Aggregation::Min,
            Some(_) => return Err(bad("score_aggregation", "`pass-fail`, `sum` or `min`")),
        };
        Ok(Policy::Points { full, aggregation, requires: settings.require_pass.0.clone() })
    }
}
