//! Whether a submission's results earn its label.

use std::collections::BTreeSet;

use crate::engine::scoring::{Causes, Grades};
use crate::kit::verdict::Verdict;
use crate::model::cause::Cause;
use crate::model::group::Policy;
use crate::model::label::{
    AC, Breach, BreachKind, Classes, RTE, Rule, Scope, Submission, TLE, WA, Wanted, WantedScore,
    WorstCase, is_in,
};
use crate::model::problem::Problem;

const SLACK: f64 = 1e-6;

/// How a submission did.
pub struct Results<'a> {
    pub problem: &'a Problem,
    pub causes: &'a Causes,
    pub grades: &'a Grades,
    /// The indices of the rules whose message the judge has given.
    pub said: &'a BTreeSet<usize>,
    /// It was stopped at its last case, so it has no score.
    pub is_cut_short: bool,
}

impl Results<'_> {
    fn verdict(&self, case: usize) -> Verdict {
        if self.grades.short.contains(&case) {
            Verdict::WrongAnswer
        } else {
            self.causes[&case].verdict()
        }
    }

    fn breach(&self, kind: BreachKind, case: Option<usize>) -> Breach {
        let case =
            case.map(|case| (self.problem.cases[case].name.clone(), self.causes[&case].clone()));
        Breach { case, ..kind.into() }
    }

    /// The case that has cost a group the most: its first failure, or else its lowest score.
    fn costliest(&self, group: &str) -> Option<usize> {
        let all = self.problem.groups.all();
        let name = if group.is_empty() && all.iter().any(|own| own.name == "secret") {
            "secret"
        } else {
            group
        };
        let mut cases = all.iter().find(|own| own.name == name)?.all_cases();
        cases.retain(|case| self.causes.contains_key(case));
        let scores =
            cases.iter().filter_map(|case| Some((*case, self.causes[case].score()?.value)));
        let lowest = scores.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(case, _)| case);
        let failed = cases.iter().copied().find(|&case| self.verdict(case) != Verdict::Accepted);
        failed.or(self.grades.locked.get(name).map(|(_, case)| *case)).or(lowest)
    }
}

/// Returns those that cost it the label, and those that are warnings.
pub fn breaches(submission: &Submission, results: &Results<'_>) -> (Vec<Breach>, Vec<Breach>) {
    let of_kind = |is_advice: bool| {
        let rules =
            submission.rules.iter().enumerate().filter(|(_, own)| own.is_advice == is_advice);
        let of_rule = |(index, rule)| breaches_of(rule, results, results.said.contains(&index));
        rules.flat_map(of_rule).collect::<Vec<_>>()
    };
    let mut breaches = of_kind(false);
    breaches.extend(range_breach(results).filter(|_| !results.is_cut_short));
    let warnings = if breaches.is_empty() { of_kind(true) } else { Vec::new() };
    (breaches, warnings)
}

/// Whether a failure tells if the label is earned, provided that the later cases are permitted.
pub fn is_settled_by(
    submission: &Submission,
    problem: &Problem,
    case: usize,
    cause: &Cause,
) -> bool {
    let (name, verdict) = (&problem.cases[case].name, cause.verdict());
    let rules = || submission.rules.iter().filter(|rule| !rule.is_advice);
    let is_met = |rule: &Rule| {
        let has_required = |required: &Classes| rule.covers(name) && is_in(required, verdict);
        rule.required.as_ref().is_none_or(has_required)
            && (rule.overall.is_none() || problem.groups.is_decided_by(case))
            && rule.score.is_none()
            && rule.message.is_none()
            && rule.worst.is_none()
    };
    let is_broken = |rule: &Rule| {
        rule.covers(name) && rule.permitted.as_ref().is_some_and(|own| !is_in(own, verdict))
    };
    rules().any(is_broken) || rules().all(is_met)
}

fn breaches_of(rule: &Rule, results: &Results<'_>, is_said: bool) -> Vec<Breach> {
    let Results { problem, causes, grades, is_cut_short, .. } = *results;
    let is_covered = |case: &usize| rule.covers(&problem.cases[*case].name);
    let judged = || causes.keys().copied().filter(is_covered);
    let not_permitted = rule.permitted.as_ref().and_then(|permitted| {
        let case = judged().find(|&case| !is_in(permitted, results.verdict(case)))?;
        let kind = match grades.short.contains(&case) {
            true => BreachKind::ShortOfPoints,
            false => BreachKind::NotPermitted(permitted.clone()),
        };
        Some(results.breach(kind, Some(case)))
    });
    // The cases of a group that is not run count as not accepted.
    let locked = || {
        let groups = problem.groups.leaves().into_iter();
        let mut unrun = groups
            .filter(|own| own.cases().any(|case| is_covered(&case) && !causes.contains_key(&case)));
        let (group, (requires, case)) =
            unrun.find_map(|own| grades.locked.get_key_value(&own.name))?;
        let kind = BreachKind::Locked { group: group.clone(), requires: requires.clone() };
        Some(results.breach(kind, Some(*case)))
    };
    let needs_acceptance = rule.permitted.as_deref() == Some(&[AC]);
    let mut breaches =
        Vec::from_iter(not_permitted.or_else(|| locked().filter(|_| needs_acceptance)));
    let whole = grades.whole;
    if let Some(wanted) = rule.overall.clone().filter(|wanted| !is_in(wanted, whole.verdict)) {
        let kind = BreachKind::WrongOverall { verdict: whole.verdict, wanted };
        breaches.push(results.breach(kind, whole.culprit));
    }
    if !(0..problem.cases.len()).any(|case| is_covered(&case)) {
        breaches.push(BreachKind::NoSuchCases.into());
    } else if !is_cut_short {
        let is_missing = |own: &Classes| {
            let takes_any_failure = [WA, TLE, RTE].iter().all(|class| own.contains(class));
            !(judged().any(|case| is_in(own, results.verdict(case)))
                || takes_any_failure && locked().is_some())
        };
        breaches.extend(
            rule.required.clone().filter(is_missing).map(|own| BreachKind::Missing(own).into()),
        );
        breaches.extend(
            rule.message.clone().filter(|_| !is_said).map(|own| BreachKind::NoMessage(own).into()),
        );
        breaches.extend(rule.worst.as_ref().and_then(|worst| subtask_breach(worst, results)));
        breaches.extend(rule.score.and_then(|wanted| score_breach(rule, wanted, results)));
    }
    let within = rule.scope.as_ref().map(Scope::to_string);
    breaches.into_iter().map(|breach| Breach { within: within.clone(), ..breach }).collect()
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
    let (leaves, mut breach) = (results.problem.groups.leaves(), None);
    for group in leaves.iter().rev().filter(|group| rule.subtasks.contains(&group.name)) {
        let judged =
            || group.cases().filter_map(|index| Some((index, results.causes.get(&index)?)));
        let lowest = judged().map(|(_, cause)| share(cause)).reduce(f64::min)?;
        let worst: Vec<_> = judged().filter(|(_, cause)| share(cause) == lowest).collect();
        let counted = if rule.is_first { &worst[..1] } else { &worst };
        if counted.iter().any(|(_, cause)| is_wanted(cause, rule.wanted)) {
            return None;
        }
        let kind = BreachKind::WrongWorstCase {
            label: rule.label.clone(),
            subtask: group.name.clone(),
            has_others: rule.subtasks.len() > 1,
        };
        breach.get_or_insert_with(|| results.breach(kind, Some(worst[0].0)));
    }
    breach
}

fn score_breach(rule: &Rule, wanted: WantedScore, results: &Results<'_>) -> Option<Breach> {
    let Grades { whole, best, groups, .. } = results.grades;
    let is_best = |score: f64| best.is_some_and(|best| (score - best).abs() <= SLACK);
    match (wanted, whole.score) {
        (WantedScore::SomePoints, Some(0.0)) => {
            Some(results.breach(BreachKind::NoPoints, results.costliest("")))
        }
        (WantedScore::Partial | WantedScore::SomePoints, score) => {
            score.is_none_or(is_best).then(|| BreachKind::FullScore.into())
        }
        (WantedScore::Best, score) => {
            let (score, full) = score.zip(*best).filter(|&(score, _)| !is_best(score))?;
            let case = results.costliest("").filter(|_| score < full);
            Some(results.breach(BreachKind::ShortOfFullScore { score, full }, case))
        }
        (_, None) => Some(BreachKind::ProblemIsUnscored.into()),
        (WantedScore::Between(least, most), _) => {
            let is_named = |name: &String| match &rule.scope {
                Some(Scope::Pattern(pattern)) => !name.is_empty() && pattern.is_match(name),
                _ => name.is_empty(),
            };
            let mut scored = groups
                .iter()
                .filter(|(name, own)| is_named(name) && own.score.is_some())
                .peekable();
            match scored.peek() {
                Some(_) => {
                    scored.find_map(|(name, _)| wrong_score(name, [least, most], false, results))
                }
                None => Some(BreachKind::ScopeIsUnscored.into()),
            }
        }
    }
}

/// As in problemtools, a score outside a legacy group's `range` is an error whatever the label.
fn range_breach(results: &Results<'_>) -> Option<Breach> {
    results.problem.groups.all().into_iter().rev().find_map(|group| match &group.policy {
        Policy::Graded(grading) => wrong_score(&group.name, grading.range, true, results),
        _ => None,
    })
}

fn wrong_score(
    group: &str,
    wanted: [f64; 2],
    is_range: bool,
    results: &Results<'_>,
) -> Option<Breach> {
    let score = results.grades.groups.get(group)?.score?;
    (!(wanted[0] - SLACK..=wanted[1] + SLACK).contains(&score)).then(|| {
        let kind = BreachKind::WrongScore { group: group.to_owned(), score, wanted, is_range };
        results.breach(kind, results.costliest(group).filter(|_| score < wanted[0]))
    })
}
