//! Reads the report that a judge's runtime or sanitizer has left in its stderr.

use super::locator::Locator;
use super::trace::{self, Trace, TraceKind};
use crate::model::finding::Finding;
use crate::process::program::Program;

/// The address sanitizer's names for events that are no fault of memory. A judge may abort on
/// purpose, and an ordinary build can catch an allocation that fails.
const NO_MEMORY_FAULTS: [&str; 5] =
    ["ABRT", "allocation", "allocation-size-too-big", "allocator", "out-of-memory"];

/// What went wrong in a judge, and where.
pub struct JudgeCrashReport {
    pub finding: Finding,
    /// A sanitizer or a checked container has found undefined behaviour. That is a fault however
    /// the judge has ended.
    pub is_undefined_behaviour: bool,
    /// The report is only of an allocation that the sanitizer has refused, or of an abort.
    pub may_be_harmless: bool,
}

/// Explains the last report in the stderr, which any one of the programs may have written.
pub fn report_of_judge(programs: &[Program], stderr: &str) -> Option<JudgeCrashReport> {
    let traces = trace::parse(stderr);
    let explanations =
        programs.iter().filter_map(|program| Locator::of(program).explain_crash(&traces));
    let explanation = explanations.min_by_key(|explanation| explanation.place.is_none())?;
    Some(JudgeCrashReport {
        finding: explanation.into_finding(),
        is_undefined_behaviour: traces.iter().any(is_undefined_behaviour),
        may_be_harmless: traces
            .iter()
            .all(|trace| trace.kind == TraceKind::AddressFault && !is_undefined_behaviour(trace)),
    })
}

fn is_undefined_behaviour(trace: &Trace) -> bool {
    match trace.kind {
        TraceKind::UndefinedBehaviour | TraceKind::ContainerCheck => true,
        TraceKind::AddressFault => !NO_MEMORY_FAULTS.contains(&trace.text.as_str()),
        _ => false,
    }
}
