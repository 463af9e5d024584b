//! A right dialogue on one case, and what is known of how the judge deals with it.

use std::time::Duration;

use super::dialogue::Dialogue;
use crate::model::case::Case;
use crate::model::cause::Score;

/// An edited dialogue gets at least this much of the judge's time.
const LEAST_TIME: Duration = Duration::from_secs(1);
/// Beyond that, it gets this many times as long as the right dialogue took.
const TIME_FACTOR: u32 = 10;

#[derive(Clone)]
pub struct Recording {
    pub case: Case,
    pub dialogue: Dialogue,
    pub score: Option<Score>,
    /// How long the whole play of the dialogue took.
    pub duration: Duration,
    /// The judge gives the same replies each time, and accepts. That is false if it uses randomness.
    pub is_repeatable: bool,
    /// The judge has picked some of its replies, as one that lies does.
    pub has_picks: bool,
    /// The checked build accepts the dialogue, so what it finds in an edit comes from that edit.
    pub passes_checks: bool,
}

impl Recording {
    /// A recording of which nothing is known yet.
    pub fn new(case: Case, dialogue: Dialogue) -> Self {
        Self {
            case,
            dialogue,
            score: None,
            duration: Duration::ZERO,
            is_repeatable: false,
            has_picks: false,
            passes_checks: true,
        }
    }

    /// No edit can be marked down from such a dialogue, so none counts as accepted.
    pub fn scores_zero(&self) -> bool {
        self.score.is_some_and(|score| score.value == 0.0)
    }

    /// A judge that has not ended after this long is suspected of hanging.
    pub fn judge_time(&self) -> Duration {
        LEAST_TIME.saturating_add(self.duration.saturating_mul(TIME_FACTOR))
    }
}
