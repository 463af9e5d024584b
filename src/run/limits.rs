//! What a program may use.

use std::time::Duration;

/// What a solution may use on one case. The limits hold for its whole process tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// CPU time. The default is 2 seconds.
    pub time: Duration,
    /// Time spent running or idle, but not waiting for a reply. The default, `None`, is twice
    /// `time` plus a second.
    pub wall: Option<Duration>,
    /// Resident memory in MiB, and the size of the stack. The default is 256.
    pub memory_mib: u64,
    /// Output in MiB. The default is 256.
    pub output_mib: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), wall: None, memory_mib: 256, output_mib: 256 }
    }
}

impl Limits {
    pub(crate) fn wall_time(&self) -> Duration {
        self.wall.unwrap_or(self.time.saturating_mul(2).saturating_add(Duration::from_secs(1)))
    }

    pub(crate) fn memory_kib(&self) -> u64 {
        self.memory_mib.saturating_mul(1024)
    }

    pub(crate) fn output_bytes(&self) -> u64 {
        self.output_mib.saturating_mul(crate::files::MIB)
    }
}

/// What an interactor, a checker or a generator may use on one case.
#[derive(Clone, Copy, Debug)]
pub struct JudgeLimits {
    /// Time spent on anything but waiting for the solution.
    pub time: Duration,
    pub memory_mib: u64,
}

impl JudgeLimits {
    pub fn memory_kib(&self) -> u64 {
        self.memory_mib.saturating_mul(1024)
    }
}

impl Default for JudgeLimits {
    fn default() -> Self {
        Self { time: Duration::from_secs(60), memory_mib: 2048 }
    }
}

/// How each case is run.
#[derive(Clone, Copy)]
pub struct Settings {
    pub limits: Limits,
    pub judge_limits: JudgeLimits,
    /// How long programs with threads must stand still to count as deadlocked. `None` leaves
    /// them to the wall limit.
    pub deadlock_grace: Option<Duration>,
    /// Whether the solution and an interactor are joined without the relay.
    pub direct: bool,
    /// Is shown each line of the dialogue as it is said.
    pub listener: Option<super::transcript::Listener>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            judge_limits: JudgeLimits::default(),
            deadlock_grace: Some(Duration::from_secs(1)),
            direct: false,
            listener: None,
        }
    }
}

/// `2 s`, `0.25 s`.
pub fn seconds(time: Duration) -> String {
    format!("{} s", time.as_millis() as f64 / 1000.0)
}
