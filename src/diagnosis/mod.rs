//! Reads a failed solution's stderr and source, to name the line at fault and to give advice.
//! Nothing here changes a verdict.

mod advice;
mod excerpt;
mod judge_report;
mod locator;
mod source_code;
mod trace;
mod wording;

pub use advice::prints_beside_stub;
pub use excerpt::{split_at_report, stderr_excerpt};
pub use judge_report::report_of_judge;
use locator::{Explanation, Locator};
use trace::{Trace, TraceKind};

use crate::judge_api::verdict::Verdict;
use crate::model::cause::SolutionFailure;
use crate::model::finding::Finding;
use crate::model::outcome::Outcome;
use crate::process::capture::{PROCESS_MARK, STOP_MARK};
use crate::process::program::Program;

/// Adds to an outcome what its own run shows: findings, advice, and a sanitizer's warning.
pub fn examine(program: &Program, outcome: &mut Outcome) {
    let locator = Locator::of(program);
    match outcome.cause.verdict() {
        Verdict::JudgeError => {}
        Verdict::Accepted => {
            let warning = sanitizer_warning(&locator, &outcome.printed.solution_stderr);
            outcome.warnings.extend(warning);
        }
        _ => {
            outcome.findings = findings(&locator, outcome);
            advice::advise(program, outcome);
        }
    }
}

/// The warning for an accepted solution whose sanitizer has reported undefined behaviour.
fn sanitizer_warning(locator: &Locator<'_>, stderr: &str) -> Option<String> {
    // This quick test spares nearly every accepted case from being parsed.
    if !stderr.contains(": runtime error: ") {
        return None;
    }
    let Explanation { text, place } = first_undefined_behaviour(locator, &trace::parse(stderr))?;
    let place = place.map(|place| format!("{place}: ")).unwrap_or_default();
    Some(format!("the solution is accepted, but its sanitizer reports {place}{text}"))
}

fn first_undefined_behaviour(locator: &Locator<'_>, traces: &[Trace]) -> Option<Explanation> {
    let first = traces.iter().find(|trace| trace.kind == TraceKind::UndefinedBehaviour)?;
    Some(locator.explain(first))
}

/// Where the solution ended, and then any undefined behaviour in another line before that.
fn findings(locator: &Locator<'_>, outcome: &Outcome) -> Vec<Finding> {
    let of_last_process =
        outcome.printed.solution_stderr.rsplit(PROCESS_MARK).next().unwrap_or_default();
    let (before_stop, after_stop) =
        of_last_process.split_once(STOP_MARK.trim()).unwrap_or((of_last_process, ""));
    let traces = trace::parse(before_stop);
    let cause = &outcome.cause;
    let at_end = match cause.failure() {
        Some(SolutionFailure::Ended { .. } | SolutionFailure::HeapMib(_)) => {
            locator.explain_crash(&traces).map(Explanation::into_finding)
        }
        // An exception in a thread leaves the exit status 0.
        None if outcome.judge_input.had_eof && before_stop.contains("Exception in thread") => {
            traces.last().map(|last| locator.explain(last).into_finding())
        }
        // What a solution does after it has been rejected is not the cause of the rejection.
        None if cause.ruling().is_some() => None,
        _ => place_at_stop(locator, after_stop, cause.verdict()),
    };
    match (at_end, first_undefined_behaviour(locator, &traces)) {
        (Some(at_end), Some(Explanation { text, place: Some(place) }))
            if at_end.place() != Some(&place) =>
        {
            vec![at_end, Finding::Earlier { text, place }]
        }
        (Some(at_end), _) => vec![at_end],
        (None, Some(earlier)) => vec![earlier.into_finding()],
        (None, None) => Vec::new(),
    }
}

/// Where the program was when colloq interrupted it, by the stack that it then printed.
fn place_at_stop(locator: &Locator<'_>, stack: &str, verdict: Verdict) -> Option<Finding> {
    let place = locator.innermost(&trace::frames_at_stop(stack))?;
    Some(if verdict == Verdict::IdleLimit {
        Finding::Waits(place)
    } else {
        Finding::Stopped(place)
    })
}

/// Runs every parser of this module on `text`, for the fuzzer.
#[cfg(fuzzing)]
pub fn parse_all(text: &str) {
    let _ = stderr_excerpt(text);
    let _ = trace::frames_at_stop(text);
    let _ = source_code::active_code(text);
    for trace in trace::parse(text) {
        wording::in_plain_words(&trace, Some(text));
    }
}
