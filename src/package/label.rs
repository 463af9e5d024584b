//! What a package says that a submission must get, and whether it got that.

use globset::GlobMatcher;

use super::scoring::{Grades, Mark, Marks};
use crate::kit::verdict::Verdict::{self, *};
use crate::run::build::Recipe;
use crate::run::case::Case;
use crate::text::figure;

// The four verdicts that ICPC formats know. They do not say which one too much output is.
pub const AC: &[Verdict] = &[Accepted];
pub const WA: &[Verdict] = &[WrongAnswer, PresentationError, QueryLimit, OutputLimit];
pub const TLE: &[Verdict] = &[TimeLimit, IdleLimit];
pub const RTE: &[Verdict] = &[RuntimeError, MemoryLimit, OutputLimit];

pub type Classes = Vec<&'static [Verdict]>;

pub struct Submission {
    pub name: String,
    pub recipe: Recipe,
    /// The label's name, such as `wrong_answer`.
    pub label: String,
    /// Empty if it has no label that we know.
    pub rules: Vec<Rule>,
    pub bounds_time_limit: bool,
}

#[derive(Clone, Default)]
pub struct Rule {
    /// The cases or groups that the rule is about, if not all.
    pub scope: Option<GlobMatcher>,
    /// Every case must get one of these.
    pub permitted: Option<Classes>,
    /// Some case must get one of these.
    pub required: Option<Classes>,
    pub score: Option<Score>,
    /// Some `judgemessage.txt` must hold this.
    pub message: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Score {
    Between(f64, f64),
    /// Accepted overall, with the best score or with less, where the best is known.
    Best,
    Partial,
}

impl Rule {
    pub fn of(permitted: &[&'static [Verdict]], required: &[&'static [Verdict]]) -> Self {
        let listed =
            |classes: &[&'static [Verdict]]| (!classes.is_empty()).then(|| classes.to_vec());
        Self { permitted: listed(permitted), required: listed(required), ..Self::default() }
    }

    pub fn covers(&self, case: &str) -> bool {
        self.scope.as_ref().is_none_or(|scope| matches_path_or_parent(scope, case))
    }

    pub fn asks_for(&self, verdict: Verdict) -> bool {
        self.required.iter().flatten().any(|class| class.contains(&verdict))
    }

    /// Each way in which the results break this rule. `said` tells whether the message was seen.
    pub fn breaches(
        &self,
        cases: &[Case],
        marks: &Marks,
        grades: &Grades,
        said: bool,
    ) -> Vec<String> {
        let judged: Vec<(&str, &Mark)> = marks
            .iter()
            .map(|(index, mark)| (&*cases[index].name, mark))
            .filter(|(name, _)| self.covers(name))
            .collect();
        let within =
            self.scope.as_ref().map(|scope| format!(" in {}", scope.glob())).unwrap_or_default();
        let is_in = |classes: &Classes, mark: &Mark| {
            classes.iter().any(|class| class.contains(&mark.verdict))
        };
        let mut breaches = Vec::new();
        if !cases.iter().any(|case| self.covers(&case.name)) {
            return vec![format!("its label names cases{within}, but there are none")];
        }
        if let Some(permitted) = &self.permitted
            && let Some((name, mark)) = judged.iter().find(|(_, mark)| !is_in(permitted, mark))
        {
            breaches.push(format!(
                "{name} got {}, but only {} is permitted{within}: {}",
                mark.verdict,
                names(permitted),
                mark.message
            ));
        }
        if let Some(required) = &self.required
            && !judged.iter().any(|(_, mark)| is_in(required, mark))
        {
            breaches.push(format!("no case{within} got {}", names(required)));
        }
        if let Some(message) = self.message.as_ref().filter(|_| !said) {
            breaches.push(format!("no judge message{within} holds `{message}`"));
        }
        breaches.extend(self.score.and_then(|wanted| self.score_breach(wanted, grades)));
        breaches
    }

    fn score_breach(&self, wanted: Score, grades: &Grades) -> Option<String> {
        const SLACK: f64 = 1e-6;
        let (whole, best) = (grades.whole, grades.best);
        let is_best = |score: f64| best.is_some_and(|best| (score - best).abs() <= SLACK);
        match (wanted, whole.score) {
            (Score::Partial, _) if whole.verdict != Accepted => {
                Some(format!("the overall verdict is {}, not AC", whole.verdict))
            }
            (Score::Partial, Some(score)) => {
                is_best(score).then(|| format!("it has the full score of {}", figure(score)))
            }
            (Score::Best, score) => {
                let (score, best) = score.zip(best).filter(|&(score, _)| !is_best(score))?;
                Some(format!("its score is {}, not the full {}", figure(score), figure(best)))
            }
            (_, None) => Some("its label asks for a score, but the problem has none".to_owned()),
            (Score::Between(least, most), Some(total)) => {
                let scores: Vec<(&str, f64)> = match &self.scope {
                    None => vec![("the whole problem", total)],
                    Some(scope) => {
                        let named = grades.groups.iter().filter(|(name, _)| scope.is_match(name));
                        named
                            .filter_map(|(name, grade)| Some((name.as_str(), grade.score?)))
                            .collect()
                    }
                };
                let Some((name, score)) = scores
                    .iter()
                    .find(|(_, score)| !(least - SLACK..=most + SLACK).contains(score))
                else {
                    return scores.is_empty().then(|| {
                        "its label asks for the score of something that is no scored group"
                            .to_owned()
                    });
                };
                let range = if least == most {
                    figure(least)
                } else {
                    format!("{} to {}", figure(least), figure(most))
                };
                Some(format!("its score on {name} is {}; expected {range}", figure(*score)))
            }
        }
    }
}

pub fn matches_path_or_parent(glob: &GlobMatcher, path: &str) -> bool {
    path.match_indices('/')
        .map(|(end, _)| &path[..end])
        .chain([path])
        .any(|prefix| glob.is_match(prefix))
}

fn names(classes: &Classes) -> String {
    classes
        .iter()
        .filter_map(|class| class.first())
        .map(Verdict::to_string)
        .collect::<Vec<_>>()
        .join(" or ")
}
