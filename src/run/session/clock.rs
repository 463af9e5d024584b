//! Charging the time that passes to the side that caused it.
//!
//! The solution pays for its CPU time, and for idling on anything but a reply. Waiting for a
//! core is free, so a loaded machine gives the same verdicts as a quiet one.

use std::time::{Duration, Instant};

use crate::run::sys::Snapshot;

/// A longer gap between two looks means that colloq itself was suspended or starved.
const LONGEST_STEP: Duration = Duration::from_millis(250);
/// Two programs without threads are deadlocked after standing still for this long.
const STANDSTILL: Duration = Duration::from_millis(40);

/// Both sides at one moment. A side that has ended is `None`.
pub struct Look {
    pub solution: Option<Snapshot>,
    pub judge: Option<Snapshot>,
    /// Bytes have passed since the last look.
    pub moved: bool,
    /// Some of them were the judge's.
    pub replied: bool,
    /// The judge has read, or answered, since the last look.
    pub judge_active: bool,
    /// The solution spoke last, or nobody has.
    pub judge_to_speak: bool,
    /// What an in-process judge has spent since the last look.
    pub thinking: Duration,
}

pub struct Clock {
    last_look: Instant,
    /// The solution's idling.
    pub idle: Duration,
    /// How long the solution has run or waited for a core.
    pub runnable: Duration,
    /// The judge's time, and how much of it has passed since it was last active.
    pub judge_time: Duration,
    pub silence: Duration,
    /// For how long neither side has run.
    pub asleep: Duration,
    standstill: Option<Standstill>,
}

struct Standstill {
    length: Duration,
    wakeups: (u64, u64),
    cpu: Duration,
    threaded: bool,
    running: bool,
}

impl Clock {
    pub fn start() -> Self {
        let zero = Duration::ZERO;
        Self {
            last_look: Instant::now(),
            idle: zero,
            runnable: zero,
            judge_time: zero,
            silence: zero,
            asleep: zero,
            standstill: None,
        }
    }

    pub fn advance(&mut self, look: &Look) {
        let now = Instant::now();
        let step =
            (now - std::mem::replace(&mut self.last_look, now)).saturating_sub(look.thinking);
        self.charge(look, step.min(LONGEST_STEP));
    }

    fn charge(&mut self, look: &Look, step: Duration) {
        let owes_reply =
            look.judge_to_speak && look.solution.is_some_and(|solution| solution.reads);
        let judge_works = look.judge.is_some_and(|judge| {
            // An event loop keeps listening while its timer prepares a reply.
            judge.running
                || judge.sleeps && owes_reply
                || !(judge.reads || judge.writes || judge.opaque)
        });
        let reply_may_come = judge_works || look.replied;
        if let Some(solution) = look.solution {
            let awaits_reply =
                (solution.reads || solution.opaque) && !solution.writes && reply_may_come;
            if solution.running {
                self.runnable += step;
            } else if !awaits_reply {
                self.idle += step;
            }
        }
        if judge_works || look.solution.is_none() {
            self.judge_time += step;
            self.silence += step;
        }
        if look.judge_active {
            self.silence = Duration::ZERO;
        }
        let is_awake =
            look.moved || look.solution.iter().chain(&look.judge).any(|side| side.running);
        self.asleep = if is_awake { Duration::ZERO } else { self.asleep + step };
        self.standstill = self.extend_standstill(look, step);
    }

    fn extend_standstill(&mut self, look: &Look, step: Duration) -> Option<Standstill> {
        let (solution, judge) = (look.solution?, look.judge?);
        let is_stuck = |side: Snapshot| (side.reads || side.writes) && !side.sleeps && !side.opaque;
        if look.moved || !is_stuck(solution) || !is_stuck(judge) {
            return None;
        }
        let now = Standstill {
            length: Duration::ZERO,
            wakeups: (solution.wakeups, judge.wakeups),
            cpu: solution.cpu + judge.cpu,
            threaded: solution.threaded
                || judge.threaded
                || solution.processes.max(judge.processes) > 1
                    && (solution.running || judge.running),
            running: solution.running || judge.running,
        };
        // A runtime's service threads keep waking, but use next to no time.
        let only_ticking = |since: &Standstill| {
            now.cpu.saturating_sub(since.cpu) <= Duration::from_millis(40) + since.length / 20
        };
        Some(
            match self
                .standstill
                .take()
                .filter(|since| since.wakeups == now.wakeups && only_ticking(since))
            {
                Some(since) => Standstill { length: since.length + step, cpu: since.cpu, ..now },
                None => now,
            },
        )
    }

    /// Whether both sides wait for each other now, for however short a time.
    pub fn stands_still(&self) -> bool {
        self.standstill
            .as_ref()
            .is_some_and(|standstill| !standstill.running && !standstill.length.is_zero())
    }

    pub fn is_deadlocked(&self, grace: Option<Duration>) -> bool {
        self.standstill.as_ref().is_some_and(|standstill| {
            let needed = if standstill.threaded {
                grace.map(|grace| grace.max(STANDSTILL))
            } else {
                Some(STANDSTILL)
            };
            !standstill.running && needed.is_some_and(|needed| standstill.length >= needed)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn side(state: &str) -> Option<Snapshot> {
        let has = |word| state.contains(word);
        let (running, reads, writes) = (has("runs"), has("reads"), has("writes"));
        let (sleeps, threaded, opaque) = (has("sleeps"), has("threads"), has("opaque"));
        (state != "gone").then_some(Snapshot {
            running,
            reads,
            writes,
            sleeps,
            threaded,
            opaque,
            ..Snapshot::default()
        })
    }

    #[test]
    fn who_pays_for_two_quiet_seconds() {
        // The solution, the judge, the seconds that each pays, and whether that is a deadlock.
        let table = [
            ("runs", "reads", 0, 0, false),
            ("sleeps", "reads", 2, 0, false),
            ("reads", "runs", 0, 2, false),
            ("reads", "sleeps", 0, 2, false),
            ("reads", "reads sleeps", 0, 2, false),
            ("writes", "sleeps", 2, 2, false),
            ("reads", "reads", 2, 0, true),
            ("writes", "writes", 2, 0, true),
            ("reads threads", "reads", 2, 0, true),
            ("reads threads runs", "reads", 0, 0, false),
            ("reads threads sleeps", "reads", 2, 0, false),
            ("opaque", "opaque", 2, 0, false),
            ("opaque", "opaque runs", 0, 2, false),
            ("sleeps", "gone", 2, 0, false),
            ("gone", "opaque", 0, 2, false),
        ];
        for row @ (solution, judge, idle, judge_time, deadlocked) in table {
            let look = Look {
                solution: side(solution),
                judge: side(judge),
                moved: false,
                replied: false,
                judge_active: false,
                judge_to_speak: true,
                thinking: Duration::ZERO,
            };
            let mut clock = Clock::start();
            clock.charge(&look, SECOND);
            clock.charge(&look, SECOND);
            let found = (
                clock.idle.as_secs(),
                clock.judge_time.as_secs(),
                clock.is_deadlocked(Some(SECOND)),
            );
            assert_eq!(found, (idle, judge_time, deadlocked), "{row:?}");
        }
    }
}
