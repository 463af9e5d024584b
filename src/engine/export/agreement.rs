//! When the result of an export counts as the same as that of its original.

use super::playing::PlayedCase;
use crate::formats::export::programs::ScoreUnit;
use crate::judge_api::verdict::Verdict;
use crate::model::label;
use crate::model::subtotal::rounded;

/// How much of a result an export can express.
#[derive(Clone, Copy)]
pub enum ExpressedResult {
    /// The kind of failure, and a score in this unit.
    VerdictAndScore(ScoreUnit),
    /// As in CMS, every failure is just a score of 0, and a pass without a score is 1.
    OnlyScore(ScoreUnit),
    OnlyAcceptance,
}

/// The part of a result that must be the same for the original and the export.
#[derive(Clone, Copy, PartialEq)]
pub struct ComparedResult {
    verdict: Option<Verdict>,
    score: Option<f64>,
}

impl ExpressedResult {
    /// What the export must give for this result of the original.
    pub fn expected(self, original: &PlayedCase) -> ComparedResult {
        let (Self::VerdictAndScore(unit) | Self::OnlyScore(unit)) = self else {
            return self.found(original);
        };
        let outcome = &original.outcome;
        self.compared(original.verdict(), unit.reported(outcome.score(), outcome.subtask))
    }

    pub fn found(self, exported: &PlayedCase) -> ComparedResult {
        self.compared(exported.verdict(), exported.outcome.score())
    }

    fn compared(self, verdict: Verdict, score: Option<f64>) -> ComparedResult {
        let is_accepted = verdict == Verdict::Accepted;
        let score = if is_accepted { score.map(rounded) } else { Some(0.0) };
        match self {
            Self::VerdictAndScore(_) => {
                // Not every dialect tells the kinds of rejection apart.
                let verdict =
                    if label::WA.contains(&verdict) { Verdict::WrongAnswer } else { verdict };
                ComparedResult { verdict: Some(verdict), score }
            }
            Self::OnlyScore(_) => ComparedResult { verdict: None, score: score.or(Some(1.0)) },
            Self::OnlyAcceptance => {
                ComparedResult { verdict: is_accepted.then_some(verdict), score: None }
            }
        }
    }
}
