//! The bound on the real time that a `run` spends on each solution.
//!
//! A lone solution's time counts from the start of the command, so that the whole call ends in time.
//! Each of several solutions has the whole time to itself, and so has the preparation of the problem.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::pool::lock;
use crate::error::{Error, ErrorKind, Result};
use crate::judge_api::verdict::Verdict;
use crate::model::cancel::{CancelToken, Scheduler};
use crate::model::case_deadline::CaseDeadline;
use crate::model::cause::Cause;
use crate::model::flag::Flag;
use crate::text::seconds;

/// How long after a lone solution's deadline it may still be scored, and the cache be pruned.
const OVERTIME: Duration = Duration::from_millis(500);

pub struct Deadline {
    pub limit: Duration,
    /// The end of the whole command, if that has only one solution.
    command_end: Option<Instant>,
    /// How long the problem's preparation has taken so far.
    preparation: Mutex<Duration>,
    /// The token that the engine must use. It has an end while the problem's programs run alone.
    pub cancel: CancelToken,
}

impl Deadline {
    pub fn start(limit: Duration, has_one_solution: bool, cancel: &CancelToken) -> Self {
        let end = Instant::now().checked_add(limit);
        let command_end = if has_one_solution { end } else { None };
        Self { limit, command_end, preparation: Mutex::default(), cancel: cancel.until(end) }
    }

    /// Does work for the problem, such as building the judge or generating cases. If the time runs out,
    /// that is the judge's fault.
    pub fn preparing<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let began = Instant::now();
        let result = self.bounded(self.end_after(*lock(&self.preparation)), work);
        *lock(&self.preparation) += began.elapsed();
        result
    }

    /// Does what is left to do for a solution that has had its build or its cases.
    pub fn concluding<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.bounded(self.end_of_overtime(), work)
    }

    /// Bounds what the command does as it ends.
    pub fn bound_cleanup(&self) {
        self.cancel.set_end(self.end_of_overtime());
    }

    fn end_of_overtime(&self) -> Option<Instant> {
        // A loaded machine may be late already, and that must not cost the solution its score.
        self.command_end.map(|end| end.max(Instant::now()) + OVERTIME)
    }

    fn bounded<T>(&self, end: Option<Instant>, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.cancel.set_end(end);
        let result = work();
        let has_run_out = self.cancel.is_past_end() && !self.cancel.is_set();
        self.cancel.set_end(None);
        match result {
            Err(error) if has_run_out && error.kind == ErrorKind::Cancelled => {
                Err(self.judges_fault())
            }
            result => result,
        }
    }

    /// When work must end that begins now, if `spent` of its time has been used before.
    pub fn end_after(&self, spent: Duration) -> Option<Instant> {
        self.command_end.or_else(|| Instant::now().checked_add(self.limit.saturating_sub(spent)))
    }

    /// Fails if a solution that has run out of time is not to blame, because most of that time went to
    /// the problem. That is its preparation, and the `case_time` that it took within this solution's cases.
    fn check_blame(&self, case_time: Duration) -> Result<()> {
        let is_preparation_charged = self.command_end.is_some();
        let preparation =
            if is_preparation_charged { *lock(&self.preparation) } else { Duration::ZERO };
        if preparation + case_time > self.limit / 2 { Err(self.judges_fault()) } else { Ok(()) }
    }

    /// The error for a solution whose build has been cut off.
    pub fn error_of_build(&self, solution: &str) -> Error {
        self.check_blame(Duration::ZERO).err().unwrap_or_else(|| {
            let message = format!("{solution} was still being built at its {}", self.name());
            Error::new(ErrorKind::Compile, message)
        })
    }

    fn judges_fault(&self) -> Error {
        Error::judge(format!("the problem's own programs took up the {}", self.name())).with_hint(
            "if they are only slow to build, run once without it; their builds and cases are then in the cache",
        )
    }

    fn name(&self) -> String {
        format!("{} of {}", Flag::Deadline, seconds(self.limit))
    }
}

/// Adds up the time that the problem takes in one solution's cases, to tell whose fault it is if the
/// deadline passes.
#[derive(Default)]
pub struct BlameTally {
    problem_time: Duration,
    /// A case that was cut off has been added, and has decided the blame.
    is_decided: bool,
}

impl BlameTally {
    /// Takes the cases in their order. Fails at the first that is cut off, if the problem is to blame.
    /// Later cases do not count, as other jobs may have made them while the solution hung on this one.
    pub fn add(
        &mut self,
        deadline: &Deadline,
        cause: &Cause,
        problem_time: Duration,
    ) -> Result<()> {
        self.problem_time += problem_time;
        if self.is_decided || !matches!(cause, Cause::PastDeadline(..)) {
            return Ok(());
        }
        self.is_decided = true;
        // A cause that blames the judge already says more than the error would.
        if cause.verdict() == Verdict::JudgeError {
            return Ok(());
        }
        deadline.check_blame(self.problem_time)
    }
}

/// The scheduler of one case, which also gives the case up when the solution's deadline passes.
pub struct UntilDeadline<'a> {
    pub deadline: CaseDeadline,
    pub scheduler: &'a dyn Scheduler,
}

impl UntilDeadline<'_> {
    /// Makes the case. The inner error is the cause that the case gets if the deadline passes first.
    pub fn making_case<T>(&self, make: impl FnOnce() -> Result<T>) -> Result<Result<T, Cause>> {
        let made = self
            .check()
            .and_then(|()| self.deadline.charge_to_problem(make))
            .and_then(|made| self.check().map(|()| made));
        match (made, self.deadline.cause_before_play()) {
            (Err(error), Some(cause)) if error.kind == ErrorKind::Cancelled => Ok(Err(cause)),
            (made, _) => made.map(Ok),
        }
    }
}

impl Scheduler for UntilDeadline<'_> {
    fn check(&self) -> Result<()> {
        if self.deadline.has_passed() { Err(Error::cancelled()) } else { self.scheduler.check() }
    }

    fn release_core(&self) {
        self.scheduler.release_core();
    }

    fn deadline(&self) -> CaseDeadline {
        self.deadline.clone()
    }
}
