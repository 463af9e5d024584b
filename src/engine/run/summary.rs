//! The summary of a run, from the standings of its solutions.

use crate::error::Error;
use crate::judge_api::verdict::Verdict;
use crate::model::event::{Conclusion, Standing, Summary};
use crate::model::group::overall;

/// The summary of several solutions.
pub fn of_several(standings: &[Standing]) -> Summary {
    let accepted = standings.iter().filter(|standing| standing.verdict == Some(Verdict::Accepted));
    sum_up(standings, Conclusion::Solutions { accepted: accepted.count(), of: standings.len() })
}

/// The summary of a run of one solution that has `planned` cases. There is no standing if another
/// shard has taken the solution.
pub fn of_single(
    standings: &[Standing],
    planned: usize,
    stops_at_failure: bool,
    is_replay: bool,
) -> Summary {
    let mut summary =
        sum_up(standings, if is_replay { Conclusion::Replayed } else { Conclusion::Cases });
    let Some(only) = standings.first() else { return summary };
    match only.error() {
        // Either scoring has failed, or the cases are too few or too small to accept the solution.
        Some(error) if only.passed == only.cases => {
            summary.conclusion = Conclusion::Error(error.clone())
        }
        _ if only.cases < planned as u64 && stops_at_failure => {
            summary.conclusion = Conclusion::StoppedEarly { of: planned };
        }
        _ => {}
    }
    Summary {
        score: only.score,
        unbounded_score: only.unbounded_score(),
        plays: only.plays,
        groups: only.groups.clone(),
        subtotals: only.subtotals.clone(),
        ..summary
    }
}

/// The summary of a run whose only solution does not compile. The standing has its scores.
pub fn of_compile_error(error: Error, standing: &Standing) -> Summary {
    Summary {
        score: standing.score,
        unbounded_score: standing.unbounded_score(),
        ..Summary::new(Some(Verdict::CompileError), Conclusion::Error(error))
    }
}

fn sum_up(standings: &[Standing], conclusion: Conclusion) -> Summary {
    let incomplete = standings.iter().any(|standing| standing.verdict.is_none());
    let worst =
        standings.iter().filter_map(|standing| standing.verdict).fold(Verdict::Accepted, overall);
    let cases = standings.iter().map(|standing| standing.cases).sum();
    let passed = standings.iter().map(|standing| standing.passed).sum();
    let (verdict, conclusion) = match worst {
        Verdict::Accepted if incomplete => (None, conclusion),
        Verdict::Accepted if cases == 0 => (Some(worst), Conclusion::EmptyShard),
        _ => (Some(worst), conclusion),
    };
    Summary { cases, passed, incomplete, ..Summary::new(verdict, conclusion) }
}
