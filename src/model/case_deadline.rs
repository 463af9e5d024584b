//! The solution's deadline, as one of its cases sees it.
//!
//! Running programs are stopped through the case's `Scheduler`. But colloq's own work on what they have
//! written can take long too, so that work looks at the deadline as it goes.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::cause::{Cause, DeadlineMoment};

/// Clones stand for the same case. The default is a deadline that never passes.
#[derive(Clone, Default)]
pub struct CaseDeadline(Option<Arc<CaseClock>>);

struct CaseClock {
    /// The length of the solution's deadline.
    limit: Duration,
    /// When colloq began to make the case.
    began: Instant,
    end: Instant,
    /// When the case was last seen not to wait for a program of the problem's.
    last_progress: Mutex<Instant>,
}

impl CaseDeadline {
    /// For a case that is about to be made. The solution's deadline of `limit` passes at `end`.
    pub fn new(limit: Duration, end: Instant) -> Self {
        let began = Instant::now();
        Self(Some(Arc::new(CaseClock { limit, began, end, last_progress: Mutex::new(began) })))
    }

    pub fn has_passed(&self) -> bool {
        self.clock_if_passed().is_some()
    }

    /// The error with which reading or writing is given up once the deadline has passed.
    pub fn io_error() -> io::Error {
        io::Error::other("the deadline has passed")
    }

    /// Reports that the case is not waiting for a program of the problem's at this moment.
    pub fn note_progress(&self) {
        if let Some(clock) = &self.0 {
            *clock.last_progress() = Instant::now();
        }
    }

    /// The cause for a case that has not been made yet, if the deadline has passed.
    pub fn cause_before_play(&self) -> Option<Cause> {
        let clock = self.clock_if_passed()?;
        Some(clock.cause(clock.began, DeadlineMoment::BeforeCase))
    }

    /// The cause for a case that is being played, if the deadline has passed.
    pub fn cause_during_play(&self) -> Option<Cause> {
        let clock = self.clock_if_passed()?;
        Some(clock.cause(*clock.last_progress(), DeadlineMoment::DuringCase))
    }

    fn clock_if_passed(&self) -> Option<&CaseClock> {
        self.0.as_deref().filter(|clock| Instant::now() >= clock.end)
    }
}

impl CaseClock {
    fn last_progress(&self) -> MutexGuard<'_, Instant> {
        self.last_progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The problem's programs have held the case up since `held_since`. If that is over half of the
    /// deadline, the cause blames them. Otherwise it names `moment`.
    fn cause(&self, held_since: Instant, moment: DeadlineMoment) -> Cause {
        let has_stalled = self.end.saturating_duration_since(held_since) > self.limit / 2;
        let moment = if has_stalled { DeadlineMoment::WhileJudgeStalled } else { moment };
        Cause::PastDeadline(self.limit, moment)
    }
}
