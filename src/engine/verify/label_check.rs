//! Following one submission through its cases, and then checking its label.

use std::collections::{BTreeMap, BTreeSet};

use super::timing::is_timeout;
use crate::error::{Error, ErrorKind, Result};
use crate::judge_api::verdict::Verdict;
use crate::model::event::{JudgedCase, LabelCheck, NotAcceptedReason, Standing};
use crate::model::group::{Grade, Group};
use crate::model::label::{Breach, BreachKind, Submission, TimeBound};
use crate::model::problem::Problem;
use crate::scoring::grades::{self, Grades};
use crate::scoring::icpc_grader::CustomGrader;
use crate::scoring::labels::{self, SubmissionResults};
use crate::scoring::{Causes, totals};

/// What is known of the submission that is being judged.
pub struct SubmissionLog<'a> {
    problem: &'a Problem,
    submission: &'a Submission,
    causes: Causes,
    /// The indices of the rules whose message the judge has written.
    rules_with_message_seen: BTreeSet<usize>,
    /// The records that a breach may cite, by the name of the case.
    records: BTreeMap<String, Box<JudgedCase>>,
    /// The submission was stopped before its last case.
    pub is_cut_short: bool,
}

impl<'a> SubmissionLog<'a> {
    pub fn new(problem: &'a Problem, submission: &'a Submission) -> Self {
        let (causes, rules_with_message_seen, records) = Default::default();
        Self { problem, submission, causes, rules_with_message_seen, records, is_cut_short: false }
    }

    pub fn add(&mut self, case: usize, record: JudgedCase) {
        let outcome = &record.outcome;
        for (index, rule) in self.submission.rules.iter().enumerate() {
            if let Some(message) = &rule.message
                && rule.covers(&record.case)
                && outcome.printed.judge_message.contains(message)
            {
                self.rules_with_message_seen.insert(index);
            }
        }
        self.causes.insert(case, outcome.cause.clone());
        if !outcome.cause.is_accepted() || outcome.score().is_some() {
            self.records.insert(record.case.clone(), record.into());
        }
    }

    /// The cases on which the submission had to run out of time, and did. There are none if it was
    /// idle on one of them, because more time would not help it there.
    pub fn required_timeouts(&self) -> Vec<usize> {
        let must_time_out = |case: usize| {
            let name = &self.problem.cases.list[case].name;
            self.submission.bounding(TimeBound::Upper).any(|rule| rule.covers(name))
        };
        let timeouts = || {
            self.causes.iter().filter(|&(&case, cause)| is_timeout(cause) && must_time_out(case))
        };
        if timeouts().any(|(_, cause)| cause.verdict() != Verdict::TimeLimit) {
            return Vec::new();
        }
        timeouts().map(|(&case, _)| case).collect()
    }

    /// Checks the label. It also gives the standing the verdict and the score by the package's rules.
    pub fn check_label(
        &self,
        standing: &mut Standing,
        grader: CustomGrader<'_>,
    ) -> Result<LabelCheck> {
        let mut check =
            LabelCheck { label: self.submission.label.clone(), ..LabelCheck::default() };
        let grades = match standing.error() {
            Some(error) => Err(error.clone()),
            None => grades::grade(self.problem, &self.causes, grader),
        };
        match grades {
            Ok(grades) => self.check_grades(&grades, standing, &mut check),
            Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
            // The submission is skipped, so it neither earns nor misses its label.
            Err(error) if matches!(error.kind, ErrorKind::NoToolchain | ErrorKind::Malformed) => {
                return Ok(check);
            }
            Err(error) => check.breaches.extend(self.breach_of_error(error, standing)),
        }
        // Without a label there is nothing to miss, unless the judge has failed.
        if self.submission.label.is_empty() && standing.verdict != Some(Verdict::JudgeError) {
            return Ok(LabelCheck { breaches: Vec::new(), ..check });
        }
        let mut cited = check.breaches.iter().filter_map(|breach| breach.case.as_ref());
        let culprit = cited.find_map(|(name, _)| self.records.get(name)).cloned();
        Ok(LabelCheck { matches: Some(check.breaches.is_empty()), culprit, ..check })
    }

    fn breach_of_error(&self, error: Error, standing: &mut Standing) -> Option<Breach> {
        match error.kind {
            ErrorKind::Compile if self.asks_for(Verdict::CompileError) => return None,
            ErrorKind::Judge => standing.fail(Some(Verdict::JudgeError), error.clone()),
            _ => {}
        }
        Some(BreachKind::Error(error).into())
    }

    fn check_grades(&self, grades: &Grades, standing: &mut Standing, check: &mut LabelCheck) {
        let root = &self.problem.scoring.root;
        check.groups =
            root.subtasks().iter().map(|group| self.shown_grade(group, grades)).collect();
        if !self.is_cut_short {
            let total = totals::of_package(root, grades, &self.causes);
            (standing.score, standing.groups) = (total.score, total.groups);
        }
        if let Some(NotAcceptedReason::Case { name, cause }) = &standing.not_accepted
            && cause.verdict() == Verdict::JudgeError
            && !self.asks_for(Verdict::JudgeError)
        {
            let case = Some((name.clone(), cause.clone()));
            check.breaches.push(Breach { case, ..BreachKind::JudgeFailed.into() });
            return;
        }
        standing.verdict = Some(grades.whole.verdict);
        let results = SubmissionResults {
            problem: self.problem,
            causes: &self.causes,
            grades,
            rules_with_message_seen: &self.rules_with_message_seen,
            is_cut_short: self.is_cut_short,
        };
        let breaches = labels::breaches(self.submission, &results);
        (check.breaches, check.warnings) = (breaches.fatal, breaches.warnings);
    }

    /// A subtask has no grade if none of its cases was judged, and no score if it was cut short.
    fn shown_grade(&self, subtask: &Group, grades: &Grades) -> Option<Grade> {
        let cases = subtask.all_cases();
        let judged = cases.iter().filter(|case| self.causes.contains_key(case)).count();
        let grade = *grades.groups.get(&subtask.name)?;
        match judged {
            0 => None,
            _ if self.is_cut_short && judged < cases.len() => Some(Grade { score: None, ..grade }),
            _ => Some(grade),
        }
    }

    fn asks_for(&self, verdict: Verdict) -> bool {
        self.submission.rules.iter().any(|rule| rule.asks_for(verdict))
    }
}
