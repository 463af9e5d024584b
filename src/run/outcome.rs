//! What judging a case yields.

use std::path::PathBuf;
use std::time::Duration;

use super::blame::Ruling;
use super::session::Played;
use super::transcript::Transcript;
use crate::kit::judge::Budget;

/// How a case went.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub ruling: Ruling,
    /// The score is a share of the case's full score.
    pub score_is_share: bool,
    pub queries: Option<u64>,
    pub cost: Option<f64>,
    pub budget: Option<Budget>,
    pub size: Option<u64>,
    pub exchanges: Option<u64>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_kib: u64,
    pub warning: Option<String>,
    pub solution_stderr: String,
    pub judge_stderr: String,
    /// An ICPC validator's whole `judgemessage.txt`.
    pub judge_message: String,
}

/// What can be saved of a case.
pub struct Evidence {
    pub transcript: Option<Transcript>,
    /// The fixed case that an adversary settled on.
    pub witness: Option<String>,
    /// What a testlib interactor wrote for the checker. It lasts until the station's next case.
    pub tout: Option<PathBuf>,
}

impl Outcome {
    pub(super) fn of(played: Played) -> Self {
        Self {
            ruling: played.ruling,
            score_is_share: false,
            queries: None,
            cost: None,
            budget: None,
            size: None,
            exchanges: played.exchanges,
            cpu: played.cpu,
            wall: played.wall,
            memory_kib: played.memory_kib,
            warning: None,
            solution_stderr: played.solution_stderr,
            judge_stderr: played.judge_stderr,
            judge_message: String::new(),
        }
    }

    /// Limits hold for each pass, so the figures are those of the worst.
    pub(super) fn then(self, played: Played, pass: u32) -> Self {
        let mut next = Self::of(played);
        if !next.ruling.is_accepted() {
            next.ruling.message = format!("in pass {pass}, {}", next.ruling.message);
        }
        next.exchanges = self.exchanges.zip(next.exchanges).map(|(earlier, later)| earlier + later);
        Self {
            cpu: self.cpu.max(next.cpu),
            wall: self.wall.max(next.wall),
            memory_kib: self.memory_kib.max(next.memory_kib),
            ..next
        }
    }

    /// What the solution spent of whatever the problem counts, and the most that it may.
    pub fn spending(&self) -> Option<(f64, Option<f64>)> {
        match self.budget {
            Some(Budget::Cost(most)) => Some((self.cost?, Some(most))),
            Some(Budget::Queries(most)) => Some((self.queries? as f64, Some(most as f64))),
            None => Some((self.queries.or(self.exchanges)? as f64, None)),
        }
    }

    /// The name of what [`Self::spending`] counts.
    pub fn currency(&self) -> &'static str {
        match self.budget {
            Some(Budget::Cost(_)) => "cost",
            _ if self.queries.is_some() => "queries",
            _ => "exchanges",
        }
    }
}
