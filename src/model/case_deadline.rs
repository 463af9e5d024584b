//! The solution's deadline as one of its cases sees it, and who is to blame if it passes.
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
    holdups: Mutex<Holdups>,
}

/// How the problem's programs have held a case up.
struct Holdups {
    /// When the case was last seen not to wait for one of them.
    last_progress: Instant,
    /// The longest wait that ended at or before `last_progress`.
    longest_wait: Duration,
    /// The time of all the work that has been charged to the problem.
    problem_time: Duration,
    /// The deadline has passed while colloq was testing the judge.
    was_testing_judge: bool,
}

impl CaseDeadline {
    /// For a case that is about to be made. The solution's deadline of `limit` passes at `end`.
    pub fn new(limit: Duration, end: Instant) -> Self {
        let began = Instant::now();
        let holdups = Holdups {
            last_progress: began,
            longest_wait: Duration::ZERO,
            problem_time: Duration::ZERO,
            was_testing_judge: false,
        };
        Self(Some(Arc::new(CaseClock { limit, began, end, holdups: Mutex::new(holdups) })))
    }

    pub fn has_passed(&self) -> bool {
        self.clock_if_passed().is_some()
    }

    /// Fails if the deadline has passed, so that long reading or writing is given up.
    pub fn check_io(&self) -> io::Result<()> {
        if self.has_passed() { Err(io::Error::other("the deadline has passed")) } else { Ok(()) }
    }

    /// Reports that the case is not waiting for a program of the problem's at this moment.
    pub fn note_progress(&self) {
        if let Some(clock) = &self.0 {
            clock.note_progress();
        }
    }

    /// Does work whose length depends on the problem and not on the solution, such as making the case.
    pub fn charge_to_problem<T>(&self, work: impl FnOnce() -> T) -> T {
        let Some(clock) = &self.0 else { return work() };
        let (began, earlier_time) = (Instant::now(), self.problem_time());
        let result = work();
        // This replaces any charges that were made within `work`, so that no time counts twice.
        clock.holdups().problem_time = earlier_time + began.elapsed();
        result
    }

    pub fn problem_time(&self) -> Duration {
        self.0.as_ref().map_or(Duration::ZERO, |clock| clock.holdups().problem_time)
    }

    /// Runs a test of the judge, or waits for one. If the deadline passes meanwhile, the solution is
    /// not blamed, unless this case had already taken over half of the deadline.
    pub fn excuse_for_judge_test<T>(&self, test: impl FnOnce() -> T) -> T {
        let Some(clock) = &self.0 else { return test() };
        let is_excused = !self.has_passed() && clock.began.elapsed() <= clock.limit / 2;
        let result = self.charge_to_problem(test);
        clock.holdups().was_testing_judge |= is_excused && self.has_passed();
        result
    }

    /// The cause for a case whose play has not begun, if the deadline has passed.
    pub fn cause_before_play(&self) -> Option<Cause> {
        let clock = self.clock_if_passed()?;
        let wait = clock.end.saturating_duration_since(clock.began);
        Some(clock.cause(wait, DeadlineMoment::BeforeCase))
    }

    /// The cause for a case that is being played, if the deadline has passed.
    pub fn cause_during_play(&self) -> Option<Cause> {
        let clock = self.clock_if_passed()?;
        // A wait that is still going on ends here, so that it counts too.
        clock.note_progress();
        let holdups = clock.holdups();
        if holdups.was_testing_judge {
            return Some(Cause::PastDeadline(clock.limit, DeadlineMoment::WhileTestingJudge));
        }
        Some(clock.cause(holdups.longest_wait, DeadlineMoment::DuringCase))
    }

    fn clock_if_passed(&self) -> Option<&CaseClock> {
        self.0.as_deref().filter(|clock| Instant::now() >= clock.end)
    }
}

impl CaseClock {
    fn holdups(&self) -> MutexGuard<'_, Holdups> {
        self.holdups.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn note_progress(&self) {
        // Time after the deadline is no part of any wait.
        let now = Instant::now().min(self.end);
        let mut holdups = self.holdups();
        let wait = now.saturating_duration_since(holdups.last_progress);
        holdups.longest_wait = holdups.longest_wait.max(wait);
        holdups.last_progress = now;
    }

    /// The cause blames the problem's programs if the case's longest `wait` for them was over half of
    /// the deadline. Otherwise it names `moment`.
    fn cause(&self, wait: Duration, moment: DeadlineMoment) -> Cause {
        let has_stalled = wait > self.limit / 2;
        let moment = if has_stalled { DeadlineMoment::WhileJudgeStalled } else { moment };
        Cause::PastDeadline(self.limit, moment)
    }
}
