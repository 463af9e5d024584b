//! Whether a submission's results earn its label.

use std::collections::BTreeSet;

use super::scoring::{Causes, Grades};
use crate::kit::verdict::Verdict;
use crate::model::case::Case;
use crate::model::cause::Cause;
use crate::model::group::Group;
use crate::model::label::{Breach, Classes, Rule, Submission, Wanted, WantedScore, WorstCase};

/// How a submission did.
pub struct Results<'a> {
    pub cases: &'a [Case],
    pub groups: &'a Group,
    pub causes: &'a Causes,
    pub grades: &'a Grades,
    /// The indices of the rules whose message the judge has given.
    pub said: &'a BTreeSet<usize>,
}

pub fn breaches(submission: &Submission, results: &Results<'_>) -> Vec<Breach> {
    let of_rule = |(index, rule)| breaches_of(rule, results, results.said.contains(&index));
    submission.rules.iter().enumerate().flat_map(of_rule).collect()
}

fn breaches_of(rule: &Rule, results: &Results<'_>, is_said: bool) -> Vec<Breach> {
    let within = || rule.scope.as_ref().map(|scope| scope.glob().to_string());
    if !results.cases.iter().any(|case| rule.covers(&case.name)) {
        return vec![Breach::NoSuchCases { within: within() }];
    }
    let named = results.causes.iter().map(|(&index, cause)| (&results.cases[index].name, cause));
    let judged: Vec<(&String, &Cause)> = named.filter(|(name, _)| rule.covers(name)).collect();
    let is_in = |classes: &Classes, cause: &Cause| {
        classes.iter().any(|class| class.contains(&cause.verdict()))
    };
    let not_permitted = rule.permitted.clone().and_then(|permitted| {
        let &(case, cause) = judged.iter().find(|(_, cause)| !is_in(&permitted, cause))?;
        Some(Breach::NotPermitted {
            case: case.clone(),
            cause: cause.clone(),
            permitted,
            within: within(),
        })
    });
    let missing = rule
        .required
        .clone()
        .filter(|required| !judged.iter().any(|(_, cause)| is_in(required, cause)));
    let unsaid = rule.message.clone().filter(|_| !is_said);
    let breaches = [
        not_permitted,
        missing.map(|required| Breach::Missing { required, within: within() }),
        unsaid.map(|message| Breach::NoMessage { message, within: within() }),
        rule.worst.as_ref().and_then(|worst| subtask_breach(worst, results)),
        rule.score.and_then(|wanted| score_breach(rule, wanted, results.grades)),
    ];
    breaches.into_iter().flatten().collect()
}

/// The share of its case's points that a result earns.
fn share(cause: &Cause) -> f64 {
    cause.score().map_or(f64::from(cause.is_accepted()), |score| score.value)
}

fn is_wanted(cause: &Cause, wanted: Wanted) -> bool {
    match (wanted, cause.core()) {
        (Wanted::Full, _) => share(cause) >= 1.0,
        (Wanted::Partial, _) => share(cause) > 0.0 && share(cause) < 1.0,
        (Wanted::NotFull, _) => share(cause) < 1.0,
        (Wanted::Zero, _) => share(cause) == 0.0,
        // CMS would report the failure, where colloq reports the rejection that came before it.
        (Wanted::OneOf(verdicts), Cause::Ruled { then: Some(failure), .. })
            if verdicts.contains(&failure.verdict()) =>
        {
            true
        }
        (Wanted::OneOf(verdicts), _) => verdicts.contains(&cause.verdict()),
        (Wanted::Violation, _) => cause.to_string().to_lowercase().contains("violation"),
    }
}

fn subtask_breach(rule: &WorstCase, results: &Results<'_>) -> Option<Breach> {
    let (leaves, mut breach) = (results.groups.leaves(), None);
    for group in leaves.iter().rev().filter(|group| rule.subtasks.contains(&group.name)) {
        let judged =
            || group.cases().filter_map(|index| Some((index, results.causes.get(&index)?)));
        let lowest = judged().map(|(_, cause)| share(cause)).reduce(f64::min)?;
        let worst: Vec<_> = judged().filter(|(_, cause)| share(cause) == lowest).collect();
        let counted = if rule.is_first { &worst[..1] } else { &worst };
        if counted.iter().any(|(_, cause)| is_wanted(cause, rule.wanted)) {
            return None;
        }
        breach.get_or_insert(Breach::WrongWorstCase {
            label: rule.label.clone(),
            subtask: group.name.clone(),
            case: results.cases[worst[0].0].name.clone(),
            cause: worst[0].1.clone(),
            has_others: rule.subtasks.len() > 1,
        });
    }
    breach
}

fn score_breach(rule: &Rule, wanted: WantedScore, grades: &Grades) -> Option<Breach> {
    const SLACK: f64 = 1e-6;
    let (whole, best) = (grades.whole, grades.best);
    let is_best = |score: f64| best.is_some_and(|best| (score - best).abs() <= SLACK);
    match (wanted, whole.score) {
        (WantedScore::Partial, _) if whole.verdict != Verdict::Accepted => {
            Some(Breach::NotAcceptedOverall(whole.verdict))
        }
        (WantedScore::Partial, Some(score)) => is_best(score).then_some(Breach::FullScore(score)),
        (WantedScore::Best, score) => {
            let (score, full) = score.zip(best).filter(|&(score, _)| !is_best(score))?;
            Some(Breach::ShortOfFullScore { score, full })
        }
        (_, None) => Some(Breach::ProblemIsUnscored),
        (WantedScore::Between(least, most), Some(total)) => {
            let scores: Vec<(Option<&String>, f64)> = match &rule.scope {
                None => vec![(None, total)],
                Some(scope) => {
                    let named = grades.groups.iter().filter(|(name, _)| scope.is_match(name));
                    named.filter_map(|(name, grade)| Some((Some(name), grade.score?))).collect()
                }
            };
            match scores.iter().find(|(_, score)| !(least - SLACK..=most + SLACK).contains(score)) {
                Some(&(group, score)) => {
                    Some(Breach::ScoreOutOfRange { group: group.cloned(), score, least, most })
                }
                None => scores.is_empty().then_some(Breach::ScopeIsUnscored),
            }
        }
    }
}
