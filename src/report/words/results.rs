//! The sentences for missed labels, for how a solution did, and for summaries.

use std::fmt::{self, Display, Formatter};

use crate::judge_api::verdict::Verdict;
use crate::model::cause::{Cause, FailureShare};
use crate::model::event::{Conclusion, NotAcceptedReason, Standing, Summary};
use crate::model::flag::Flag;
use crate::model::label::{Breach, BreachKind, VerdictClasses};
use crate::model::outcome::CostUnit;
use crate::report::merged::{MergedResults, MergedSolution};
use crate::report::stress_words::message_of_failure;
use crate::text::{count, figure};

impl Display for Breach {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let within = self.within.as_ref().map(|scope| format!(" in {scope}")).unwrap_or_default();
        let names = |classes: &VerdictClasses| {
            let verdicts = classes.iter().filter_map(|class| class.first());
            verdicts.map(Verdict::to_string).collect::<Vec<_>>().join(" or ")
        };
        // These describe the case that the breach cites. They are empty if it cites none.
        let (case, got, cause) = match &self.case {
            Some((name, cause)) => (name.as_str(), verdict_with_score(cause), cause.to_string()),
            None => Default::default(),
        };
        let cited = if self.case.is_some() {
            format!("; {case} got {got}: {cause}")
        } else {
            String::new()
        };
        match &self.kind {
            BreachKind::Error(error) => error.fmt(f),
            BreachKind::JudgeFailed => write!(f, "the judge failed on {case}: {cause}"),
            BreachKind::NoSuchCases => {
                write!(f, "its label names cases{within}, but there are none")
            }
            BreachKind::NotPermitted(permitted) => {
                let permitted = names(permitted);
                write!(f, "{case} got {got}, but only {permitted} is permitted{within}: {cause}")
            }
            BreachKind::ShortOfPoints => {
                write!(f, "{case} must get all its points{within}, but got {got}: {cause}")
            }
            BreachKind::Locked { group, requires } => {
                write!(f, "{group} must be accepted, but it requires {requires}{cited}")
            }
            BreachKind::Missing(required) => write!(f, "no case{within} got {}", names(required)),
            BreachKind::NoMessage(message) => {
                write!(f, "no judge message{within} holds `{message}`")
            }
            BreachKind::WrongWorstCase { label, subtask, has_others } => {
                let start = if *has_others {
                    format!("no subtask is {label}; in {subtask},")
                } else {
                    format!("{subtask} is not {label}:")
                };
                write!(f, "{start} the worst case is {case}, {got}: {cause}")
            }
            BreachKind::WrongOverall { verdict, wanted } => {
                write!(f, "the overall verdict is {verdict}, not {}{cited}", names(wanted))
            }
            BreachKind::NoPoints => write!(f, "it has no points{cited}"),
            BreachKind::FullScore => f.write_str("it is accepted in full"),
            BreachKind::ShortOfFullScore { score, full } => {
                write!(f, "its score is {}, not the full {}{cited}", figure(*score), figure(*full))
            }
            BreachKind::ProblemIsUnscored => {
                f.write_str("its label asks for a score, but the problem has none")
            }
            BreachKind::ScopeIsUnscored => {
                f.write_str("its label asks for the score of something that is no scored group")
            }
            BreachKind::WrongScore { group, score, wanted, is_range } => {
                let name = if group.is_empty() { "the whole problem" } else { group };
                let score = figure(*score);
                let [least, most] = wanted.map(figure);
                let wanted = if least == most { least } else { format!("{least} to {most}") };
                let source = if *is_range { "its `range` allows" } else { "expected" };
                write!(f, "its score on {name} is {score}; {source} {wanted}{cited}")
            }
        }
    }
}

/// A text such as `WA` or `AC with 0.5`.
fn verdict_with_score(cause: &Cause) -> String {
    match cause.score() {
        Some(score) => format!("{} with {}", cause.verdict(), figure(score.value)),
        None => cause.verdict().to_string(),
    }
}

impl CostUnit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cost => "cost",
            Self::Queries => "queries",
            Self::Exchanges => "exchanges",
        }
    }
}

impl Standing {
    /// Why the solution is not accepted. It is empty for an accepted solution.
    pub fn message(&self) -> String {
        match &self.not_accepted {
            Some(NotAcceptedReason::Case { name, cause }) => format!("{name}: {cause}"),
            Some(NotAcceptedReason::Error(error)) => error.to_string(),
            None => String::new(),
        }
    }

    /// Why the solution misses its label, or else why it is not accepted.
    pub fn remark(&self) -> String {
        let breaches = self.breaches();
        if breaches.is_empty() { self.message() } else { breaches.join("; ") }
    }

    /// A sentence for each way in which the solution misses its label.
    pub fn breaches(&self) -> Vec<String> {
        self.label.iter().flat_map(|label| &label.breaches).map(Breach::to_string).collect()
    }
}

impl Summary {
    pub fn message(&self) -> String {
        let Self { cases, passed, .. } = *self;
        match &self.conclusion {
            Conclusion::Interrupted => "interrupted".to_owned(),
            Conclusion::Error(error) => error.to_string(),
            Conclusion::Cases => {
                let plays = self.plays.map(|share| format!("; {share} failed")).unwrap_or_default();
                format!("{passed} of {} passed{plays}", count(cases, "case"))
            }
            Conclusion::StoppedEarly { of } => {
                format!("stopped at case {cases} of {of}; {} judges the rest", Flag::KeepGoing)
            }
            Conclusion::EmptyShard => "this shard has no case".to_owned(),
            Conclusion::Replayed => {
                let verb = if passed == cases { "follows" } else { "departs from" };
                format!("the solution {verb} the transcript; its answer was not judged")
            }
            Conclusion::Solutions { accepted, of } => {
                format!("{accepted} of {} accepted", count(*of, "solution"))
            }
            Conclusion::Labels { earned: 0, missed: 0, skipped: 0, unlabelled: others @ 1.. } => {
                format!("{} ran, and none has a label", count(*others, "submission"))
            }
            Conclusion::Labels { earned, missed, skipped, unlabelled } => {
                let mut text = format!("{earned} of {} earned", count(earned + missed, "label"));
                if *skipped > 0 {
                    text += &format!(", {skipped} skipped");
                }
                if *unlabelled > 0 {
                    text += &format!(", {unlabelled} without one");
                }
                text
            }
            Conclusion::NoFailure => self.stress.clone().unwrap_or_default().message_of_pass(cases),
            Conclusion::OneFailure { number, shrinking, share } => {
                message_of_failure(*number, *shrinking, *share)
            }
            Conclusion::Failures => {
                format!("{} of {} failed", cases - passed, count(cases, "case"))
            }
        }
    }
}

impl MergedSolution {
    /// Says whether the solution earns its label, and why it is not accepted.
    pub fn remark(&self) -> String {
        let mut parts = Vec::new();
        if let (Some(label), Some(matches)) = (&self.label, self.matches_label) {
            parts.push(format!("{} `{label}`", if matches { "earns" } else { "misses" }));
        }
        if !self.message.is_empty() {
            parts.push(self.message.clone());
        }
        parts.join("; ")
    }
}

impl MergedResults {
    /// The last line of `colloq report`, such as "1 of 3 solutions accepted, on 2 problems".
    pub fn conclusion(&self) -> String {
        let solutions = || self.solutions.iter();
        let accepted = solutions().filter(|merged| merged.verdict == Some(Verdict::Accepted));
        let mut text =
            format!("{} of {} accepted", accepted.count(), count(self.solutions.len(), "solution"));
        let problems = self.by_problem().len();
        if problems > 1 {
            text += &format!(", on {problems} problems");
        }
        if solutions().any(|merged| merged.matches_label.is_some()) {
            let missed = solutions().filter(|merged| merged.matches_label == Some(false)).count();
            text += &format!("; {} missed", count(missed, "label"));
        }
        if self.is_incomplete {
            text += "; the records are not complete";
        }
        text
    }
}

/// The text is such as `13 of 200 plays (6.5%)`.
impl Display for FailureShare {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let percent = 100.0 * self.failed as f64 / self.plays as f64;
        // A share that is not zero never shows as zero.
        let decimals =
            if percent > 0.0 { (1.0 - percent.log10().floor()).max(0.0) as usize } else { 0 };
        write!(f, "{} of {} ({percent:.decimals$}%)", self.failed, count(self.plays, "play"))
    }
}
