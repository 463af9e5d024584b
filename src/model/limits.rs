//! The limits on solutions and judges, and the other settings with which a case is run.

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

    /// The limits for a debug build, which is slower and larger.
    pub(crate) fn for_checks(&self) -> Self {
        Self {
            time: self.time.saturating_mul(20),
            wall: self.wall.map(|wall| wall.saturating_mul(20)),
            memory_mib: self.memory_mib.saturating_mul(3).saturating_add(256),
            ..*self
        }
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
#[derive(Clone, Copy, Debug)]
pub struct CaseSettings {
    pub limits: Limits,
    pub judge_limits: JudgeLimits,
    /// How long programs with threads must stand still to count as deadlocked. `None` leaves
    /// them to the wall limit.
    pub deadlock_grace: Option<Duration>,
    /// Whether the solution and an interactor are joined without the relay.
    pub direct: bool,
    /// The time limit holds for all the solution's processes together, and not for each.
    pub sums_cpu: bool,
    /// What the solution writes to stderr counts towards its output limit.
    pub counts_stderr: bool,
    /// The languages whose solutions get twice the time limit.
    pub slow_languages: &'static [&'static str],
    /// How long a party that may be asleep is waited for. It grows when a case is played again.
    pub patience: SilenceLimit,
}

/// How long a silence may last before it is probed, where the system does not show who waits for
/// whom. A probe ends the dialogue. So if it finds a program asleep, the case is played again with
/// a later variant, which is a longer limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SilenceLimit {
    /// The silence may last for most of the deadlock grace period.
    Grace,
    /// The silence may last until the solution's wall limit.
    ForSolution,
    /// The silence may last until the judge's time limit.
    ForJudge,
}

impl CaseSettings {
    /// The settings for a solution in this language.
    pub fn for_language(mut self, language: Option<&str>) -> Self {
        if language.is_some_and(|name| self.slow_languages.contains(&name)) {
            self.limits.time = self.limits.time.saturating_mul(2);
        }
        Self { slow_languages: &[], ..self }
    }
}

impl Default for CaseSettings {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            judge_limits: JudgeLimits::default(),
            deadlock_grace: Some(Duration::from_secs(1)),
            direct: false,
            sums_cpu: false,
            counts_stderr: false,
            slow_languages: &[],
            patience: SilenceLimit::Grace,
        }
    }
}

/// The limits that a problem or a user states. `None` leaves a limit as it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct StatedLimits {
    pub time: Option<Duration>,
    pub wall: Option<Duration>,
    pub memory_mib: Option<u64>,
    pub output_mib: Option<u64>,
    pub judge_time: Option<Duration>,
    pub judge_memory_mib: Option<u64>,
    /// The output limit is for stdout and stderr together.
    pub counts_stderr: bool,
}

impl StatedLimits {
    pub fn of(time: Duration, memory_mib: u64) -> Self {
        Self { time: Some(time), memory_mib: Some(memory_mib), ..Self::default() }
    }

    /// Replaces each limit in `settings` that is stated here.
    pub fn apply_to(&self, settings: &mut CaseSettings) {
        settings.counts_stderr |= self.counts_stderr;
        let CaseSettings { limits, judge_limits, .. } = settings;
        limits.time = self.time.unwrap_or(limits.time);
        limits.wall = self.wall.or(limits.wall);
        limits.memory_mib = self.memory_mib.unwrap_or(limits.memory_mib);
        limits.output_mib = self.output_mib.unwrap_or(limits.output_mib);
        judge_limits.time = self.judge_time.unwrap_or(judge_limits.time);
        judge_limits.memory_mib = self.judge_memory_mib.unwrap_or(judge_limits.memory_mib);
    }
}
