//! InteractBench's way of judging: a testlib interactor that is called with `INPUT TOUT`. It writes its
//! count of queries and the limit to TOUT, and may leave it to the harness to compare them.

use super::interactor::Interactor;
use super::judge_files::JudgeFiles;
use super::rulings::testlib::{OK, read_ruling};
use super::trial::{Protocol, Trial};
use crate::error::Result;
use crate::files;
use crate::judge_api::judge::Budget;
use crate::judge_api::verdict::Verdict;
use crate::model::case;
use crate::model::cause::{JudgeFault, JudgeProgram, Ruling, RulingReason};
use crate::model::dialect::Dialect;
use crate::text::{Pattern, pattern};

pub struct InteractBenchProtocol(pub Interactor);

impl Protocol for InteractBenchProtocol {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        static QUERIES: Pattern = pattern!(r"queries\s*=\s*([0-9]+)");
        static QUERY_LIMIT: Pattern = pattern!(r"query_limit\s*=\s*([0-9]+)");
        let files = JudgeFiles::for_next_case(&mut trial.runners.judge)?;
        let paths = [files.write_input(&trial.assignment.case.input)?, files.write_empty_output()?];
        let is_accepted = self.0.play(trial, Dialect::Testlib, &paths, ruling_without_points)?;

        let report = files::read_text(&files.output(), case::LARGEST_MIB)?;
        let (queries, limit) = (last_number(&QUERIES, &report), last_number(&QUERY_LIMIT, &report));
        trial.outcome.counts.queries = queries;
        trial.outcome.counts.budget = limit.map(Budget::Queries);
        if let (Some(queries), Some(limit)) = (queries, limit)
            && queries > limit
            && is_accepted
        {
            let reason = format!("the interactor counted {queries} queries; the limit is {limit}");
            trial.outcome.cause =
                Ruling::new(Verdict::QueryLimit, RulingReason::Said(reason)).into();
        }
        Ok(())
    }
}

/// The benchmark has no points, so only the status 0 accepts.
fn ruling_without_points(code: i32, stderr: &str) -> Ruling {
    let ruling = read_ruling(JudgeProgram::Interactor, code, stderr);
    if code == OK || !ruling.is_accepted() {
        return ruling;
    }
    let fault = JudgeFault::Failed("it gave points, which InteractBench does not take".to_owned());
    Ruling::fault(JudgeProgram::Interactor, fault)
}

/// The number in the last match. One that is too large for 64 bits counts as the largest.
fn last_number(label: &Pattern, report: &str) -> Option<u64> {
    Some(label.captures_iter(report).last()?[1].parse().unwrap_or(u64::MAX))
}
