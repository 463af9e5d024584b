//! Cancelling work, for example on Ctrl-C or at a deadline.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::case_deadline::CaseDeadline;
use crate::error::{Error, Result};
use crate::os;

/// A shared flag. Setting it on one clone cancels the work that holds any of the clones.
#[derive(Clone, Debug, Default)]
pub struct CancelToken {
    flag: Arc<AtomicUsize>,
    /// From this moment on, the work is cancelled although the flag is not set.
    end: Arc<Mutex<Option<Instant>>>,
}

impl CancelToken {
    /// A token with the same flag, and with an end of its own. That is the earlier of `end` and this
    /// token's present end.
    pub fn until(&self, end: Option<Instant>) -> Self {
        let end = self.end().into_iter().chain(end).min();
        Self { flag: Arc::clone(&self.flag), end: Arc::new(Mutex::new(end)) }
    }

    /// Moves or removes the end of this token and its clones.
    pub fn set_end(&self, end: Option<Instant>) {
        *self.end.lock().unwrap_or_else(PoisonError::into_inner) = end;
    }

    fn end(&self) -> Option<Instant> {
        *self.end.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn time_left(&self) -> Duration {
        self.end().map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    pub fn is_past_end(&self) -> bool {
        self.time_left().is_zero()
    }

    /// Makes Ctrl-C and the system's other requests to terminate set this flag.
    pub fn on_termination(&self) -> Result<()> {
        os::catch_termination(&self.flag)
    }

    /// Makes only Ctrl-C set this flag. Any other request to terminate ends the process at once.
    pub fn on_interrupt(&self) -> Result<()> {
        os::catch_interrupt(&self.flag)
    }

    /// Clears the flag if Ctrl-C has set it, and tells whether it had.
    pub fn take_interrupt(&self) -> bool {
        self.flag
            .compare_exchange(os::INTERRUPT.into(), 0, Ordering::Relaxed, Ordering::Relaxed)
            .is_ok()
    }

    /// Sets the flag as Ctrl-C would.
    pub fn interrupt(&self) {
        self.flag.store(os::INTERRUPT.into(), Ordering::Relaxed);
    }

    /// The number of the signal that set the flag, or `None` if it is not set. colloq's exit status
    /// is made from it.
    pub fn reason(&self) -> Option<u8> {
        Some(self.flag.load(Ordering::Relaxed) as u8).filter(|&reason| reason != 0)
    }

    pub fn is_set(&self) -> bool {
        self.reason().is_some()
    }
}

/// The code that started a case, as the running case sees it.
pub trait Scheduler {
    /// Returns an error if the case has been cancelled.
    fn check(&self) -> Result<()>;

    /// Reports that all programs of the case are asleep, so that another case may use their core.
    fn release_core(&self) {}

    /// The solution's deadline. Once it has passed, [`Self::check`] fails.
    fn deadline(&self) -> CaseDeadline {
        CaseDeadline::default()
    }
}

impl Scheduler for CancelToken {
    fn check(&self) -> Result<()> {
        if self.is_set() || self.is_past_end() { Err(Error::cancelled()) } else { Ok(()) }
    }
}
