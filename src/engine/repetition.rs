//! Playing one case several times, for a solution that uses randomness.

use super::worker::Worker;
use crate::error::Result;
use crate::model::cause::{Cause, FailureShare};
use crate::model::outcome::{CaseArtifacts, Outcome};
use crate::protocol::trial::{Assignment, Protocol};

/// Returns the first play that failed, or else the one that spent the most, with the share of failures.
pub fn judge_repeatedly(
    worker: &mut Worker,
    protocol: &dyn Protocol,
    assignment: Assignment<'_>,
    plays: u64,
) -> Result<(Outcome, CaseArtifacts)> {
    let spent_in = |outcome: &Outcome| outcome.spending().map(|spending| spending.spent);
    let mut kept = worker.judge(protocol, assignment)?;
    let mut share = FailureShare::default();
    share.add(&kept.0.cause);
    while share.plays < plays {
        let next = worker.judge(protocol, assignment)?;
        if matches!(next.0.cause, Cause::PastDeadline(..)) {
            return Ok(if kept.0.cause.is_accepted() { next } else { kept });
        }
        let is_worse = !next.0.cause.is_accepted() || spent_in(&next.0) > spent_in(&kept.0);
        share.add(&next.0.cause);
        if kept.0.cause.is_accepted() && is_worse {
            kept = next;
        }
    }
    kept.0.set_plays(share);
    Ok(kept)
}
