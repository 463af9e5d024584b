//! From the results of cases to the verdicts and scores of groups.

use std::collections::BTreeMap;
use std::ffi::OsString;

use super::prepare::Prepared;
use super::worker::{Call, Worker};
use crate::error::{Error, Result};
use crate::kit::verdict::Verdict::{self, Accepted, JudgeError};
use crate::model::cancel::Cancel;
use crate::model::case::Case;
use crate::model::cause::Cause;
use crate::model::event::GroupResult;
use crate::model::group::{
    Aggregation, DEFAULT_GRADER_FLAGS, Grade, Grading, Group, Member, Policy, overall,
};
use crate::model::label::{RTE, TLE};
use crate::text::figure;

/// By the index of the case. One that was skipped has none.
pub type Causes = BTreeMap<usize, Cause>;

pub struct Grades {
    pub whole: Grade,
    pub best: Option<f64>,
    /// Those that were judged.
    pub groups: BTreeMap<String, Grade>,
}

/// Fails with the judge's fault if a grader fails, or a validator's score breaks the format.
pub fn grade(
    prepared: &Prepared,
    causes: &Causes,
    worker: &mut Worker,
    cancel: &Cancel,
) -> Result<Grades> {
    let root = &prepared.problem.groups;
    let mut grader =
        Grader { prepared, causes, worker, cancel, groups: BTreeMap::new(), locked: Vec::new() };
    let whole = grader.grade(root)?.unwrap_or(Grade { verdict: Accepted, score: None });
    Ok(Grades { whole, best: root.full_score(), groups: grader.groups })
}

fn group_result<'a>(name: &str, causes: impl Iterator<Item = &'a Cause> + Clone) -> GroupResult {
    let verdict = causes.clone().map(Cause::verdict).fold(Accepted, overall);
    let score = causes
        .clone()
        .filter_map(|cause| Some(cause.score()?.value))
        .reduce(|sum, score| sum + score);
    GroupResult {
        name: name.to_owned(),
        grade: Grade { verdict, score },
        full_score: None,
        cases: causes.clone().count() as u64,
        passed: causes.filter(|cause| cause.is_accepted()).count() as u64,
    }
}

/// The results of a package's groups, if it has several and they are scored.
pub fn scored_groups(root: &Group, grades: &Grades, causes: &Causes) -> Vec<GroupResult> {
    let result = |group: &&Group| {
        let own: Vec<&Cause> = group.cases().filter_map(|index| causes.get(&index)).collect();
        let (grade, full_score) = (*grades.groups.get(&group.name)?, group.full_score());
        Some(GroupResult { grade, full_score, ..group_result(&group.name, own.into_iter()) })
    };
    let leaves = root.leaves();
    leaves
        .iter()
        .filter(|_| leaves.len() > 1 && grades.whole.score.is_some())
        .filter_map(result)
        .collect()
}

/// The results of the subfolders of `--input`. A group's score is the sum of its cases'.
pub fn folders(cases: &[Case], causes: &Causes) -> Vec<GroupResult> {
    let mut groups: Vec<(&str, Vec<&Cause>)> = Vec::new();
    for (name, cause) in
        causes.iter().filter_map(|(&index, cause)| Some((cases[index].group.as_deref()?, cause)))
    {
        match groups.iter_mut().rfind(|(known, _)| *known == name) {
            Some((_, own)) => own.push(cause),
            None => groups.push((name, vec![cause])),
        }
    }
    groups.into_iter().map(|(name, own)| group_result(name, own.into_iter())).collect()
}

struct Grader<'a> {
    prepared: &'a Prepared,
    causes: &'a Causes,
    worker: &'a mut Worker,
    cancel: &'a Cancel,
    /// Groups that lack a group that they require, and so unlock none themselves.
    locked: Vec<String>,
    groups: BTreeMap<String, Grade>,
}

impl Grader<'_> {
    fn grade(&mut self, group: &Group) -> Result<Option<Grade>> {
        let mut parts = Vec::new();
        for (place, member) in group.members.iter().enumerate() {
            let part = match member {
                Member::Group(inner) => self.grade(inner)?,
                Member::Case(index) => self
                    .causes
                    .get(index)
                    .map(|cause| grade_case(cause, group, place))
                    .transpose()
                    .map_err(|cause| {
                        Error::judge(format!(
                            "on {}, the interactor {cause}",
                            self.prepared.problem.cases[*index].name
                        ))
                    })?,
            };
            parts.extend(part);
            if group.stops_at_rejection() && part.is_some_and(|part| part.verdict != Accepted) {
                break;
            }
        }
        if parts.is_empty() {
            return Ok(None);
        }
        let verdict = parts.iter().map(|part| part.verdict).fold(Accepted, overall);
        let grade = match &group.policy {
            Policy::Graded(grading) if verdict != JudgeError => {
                let grade = if grading.custom {
                    self.custom_grade(grading, &parts)?
                } else {
                    default_grade(&grading.flags, &parts)
                };
                Grade {
                    score: if grade.verdict == Accepted {
                        grade.score
                    } else {
                        Some(grading.reject_score)
                    },
                    ..grade
                }
            }
            Policy::Points { full, aggregation, requires } => {
                let scores = parts.iter().filter_map(|part| part.score);
                let is_passed = |name| {
                    !self.locked.contains(name)
                        && self.groups.get(name).is_none_or(|grade| grade.verdict == Accepted)
                };
                let is_unlocked = requires.iter().all(is_passed);
                self.locked.extend((!is_unlocked).then(|| group.name.clone()));
                let score = match aggregation {
                    _ if !is_unlocked => 0.0,
                    Aggregation::PassFail | Aggregation::Listed { whole: true, .. }
                        if verdict != Accepted =>
                    {
                        0.0
                    }
                    Aggregation::PassFail => full.unwrap_or(0.0),
                    Aggregation::Min => scores.reduce(f64::min).unwrap_or(0.0),
                    Aggregation::Sum | Aggregation::Listed { .. } => {
                        scores.fold(0.0, |sum, score| sum + score)
                    }
                };
                // Equal shares of a whole number need not add up to it exactly.
                Grade { verdict, score: Some((score * 1e9).round() / 1e9) }
            }
            _ => Grade { verdict, score: None },
        };
        self.groups.insert(group.name.clone(), grade);
        Ok(Some(grade))
    }

    fn custom_grade(&mut self, grading: &Grading, parts: &[Grade]) -> Result<Grade> {
        let program =
            self.prepared.grader.as_ref().ok_or_else(|| {
                Error::judge("a group has `grading: custom`, but there is no grader")
            })?;
        let input: String = parts
            .iter()
            .map(|part| format!("{} {}\n", icpc_code(part.verdict), part.score.unwrap_or(0.0)))
            .collect();
        let arguments: Vec<OsString> = grading.flags.iter().map(Into::into).collect();
        let call = Call {
            role: "the grader",
            program,
            arguments: &arguments,
            input: input.as_bytes(),
            made: None,
        };
        let output = self.worker.call(call, self.prepared.settings.judge_limits, self.cancel)?;
        let output = String::from_utf8_lossy(&output);
        let grade = output.trim().split_once(char::is_whitespace).and_then(|(code, score)| {
            let known = parts.iter().map(|part| part.verdict).chain([
                Accepted,
                Verdict::WrongAnswer,
                TLE[0],
                RTE[0],
            ]);
            let verdict = known.into_iter().find(|&verdict| icpc_code(verdict) == code)?;
            Some(Grade {
                verdict,
                score: Some(score.trim().parse().ok().filter(|score: &f64| score.is_finite())?),
            })
        });
        grade.ok_or_else(|| {
            Error::judge(format!(
                "the grader printed `{}`; expected a verdict and a score",
                crate::text::clip(output.trim(), 80)
            ))
        })
    }
}

/// Fails with what the validator did wrong.
fn grade_case(cause: &Cause, group: &Group, place: usize) -> Result<Grade, String> {
    let (accepted, given) = (cause.is_accepted(), cause.score().map(|score| score.value));
    let is_share = cause.score().is_some_and(|score| score.is_share);
    let score = match &group.policy {
        Policy::Unscored => None,
        Policy::Graded(grading) if accepted => Some(given.unwrap_or(grading.accept_score)),
        Policy::Graded(grading) => Some(grading.reject_score),
        Policy::Points { .. } if !accepted => Some(0.0),
        Policy::Points { aggregation: Aggregation::Listed { points, .. }, .. } => {
            given.or(points.get(place).copied())
        }
        Policy::Points { aggregation: Aggregation::PassFail, .. } => match given {
            Some(_) => return Err("gave a score in a pass-fail group".to_owned()),
            None => None,
        },
        Policy::Points { full, aggregation, .. } => {
            let share =
                if *aggregation == Aggregation::Sum { group.members.len() as f64 } else { 1.0 };
            Some(match (full.map(|full| full / share), given) {
                (Some(full), None) => full,
                (Some(full), Some(share)) if is_share => full * share,
                (Some(full), Some(score)) if score > full + 1e-9 => {
                    return Err(format!(
                        "gave the score {}, above the case's {}",
                        figure(score),
                        figure(full)
                    ));
                }
                (_, Some(score)) if score < 0.0 => {
                    return Err(format!("gave the negative score {}", figure(score)));
                }
                (_, Some(score)) if !is_share => score,
                _ => {
                    return Err(
                        "wrote no score.txt, which a group without a maximum needs".to_owned()
                    );
                }
            })
        }
    };
    Ok(Grade { verdict: cause.verdict(), score })
}

fn icpc_code(verdict: Verdict) -> &'static str {
    match verdict {
        Accepted => "AC",
        _ if TLE.contains(&verdict) => "TLE",
        _ if RTE.contains(&verdict) => "RTE",
        _ => "WA",
    }
}

fn default_grade(flags: &[String], parts: &[Grade]) -> Grade {
    let has = |flag: &str| flags.iter().any(|own| own == flag);
    let last_of =
        |modes: &[&str]| flags.iter().map(String::as_str).rfind(|flag| modes.contains(flag));
    let parts = if has("ignore_sample") { &parts[parts.len() - 1..] } else { parts };
    let mut errors = parts.iter().map(|part| part.verdict).filter(|&verdict| verdict != Accepted);
    let error = match last_of(&DEFAULT_GRADER_FLAGS[..4]) {
        _ if has("accept_if_any_accepted") && parts.iter().any(|part| part.verdict == Accepted) => {
            None
        }
        Some("always_accept") => None,
        Some("first_error") => errors.next(),
        _ => errors.min_by_key(|&verdict| {
            ["RTE", "TLE", "WA"].iter().position(|&code| code == icpc_code(verdict))
        }),
    };
    let scores = parts.iter().map(|part| part.score.unwrap_or(0.0));
    let score = match last_of(&DEFAULT_GRADER_FLAGS[4..8]) {
        Some("min") => scores.reduce(f64::min),
        Some("max") => scores.reduce(f64::max),
        Some("avg") => Some(scores.sum::<f64>() / parts.len() as f64),
        _ => Some(scores.sum()),
    };
    Grade { verdict: error.unwrap_or(Accepted), score }
}

#[cfg(test)]
mod tests {
    use super::Verdict::{RuntimeError, WrongAnswer};
    use super::*;

    #[test]
    fn the_default_grader_follows_its_flags() {
        let parts = [(Accepted, 6.0), (WrongAnswer, 0.0), (RuntimeError, 3.0)]
            .map(|(verdict, score)| Grade { verdict, score: Some(score) });
        let table = [
            ("", RuntimeError, 9.0),
            ("first_error min", WrongAnswer, 0.0),
            ("min max always_accept", Accepted, 6.0),
            ("accept_if_any_accepted avg", Accepted, 3.0),
            ("ignore_sample accept_if_any_accepted", RuntimeError, 3.0),
        ];
        for (flags, verdict, score) in table {
            let flags: Vec<String> = flags.split_whitespace().map(Into::into).collect();
            assert_eq!(
                default_grade(&flags, &parts),
                Grade { verdict, score: Some(score) },
                "{flags:?}"
            );
        }
    }
}
