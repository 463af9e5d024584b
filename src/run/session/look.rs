//! The session's regular look at both sides.

use std::time::{Duration, Instant};

use super::clock::Look;
use super::{Session, TICK, deadlock, side};
use crate::error::Result;
use crate::kit::verdict::Verdict;
use crate::run::blame::Ruling;
use crate::run::limits::{Settings, seconds};
use crate::run::sys::{self, Snapshot};
use crate::run::transcript::Speaker;

/// Counters as they stood at the last look.
#[derive(Default)]
pub struct Seen {
    moves: u64,
    replies: u64,
    consumed: u64,
    solution_wakeups: u64,
}

impl Session<'_> {
    /// Looks at both sides, and acts on limits, a held EOF and a deadlock.
    pub fn look(&mut self) -> Result<()> {
        let look = self.observe();
        self.clock.advance(&look);
        let Settings { limits, judge_limits, deadlock_grace, .. } = self.settings;
        if self.is_holding_eof() && look.judge.is_some_and(|judge| self.waits_for_more(judge)) {
            return self.pass_eof();
        }
        let charged =
            self.clock.idle + self.solution.running.cpu.min(self.solution.started.elapsed());
        // Children that nobody waits for can come and go between two looks, and never be charged.
        let over_wall =
            !self.solution_done && charged.max(self.clock.runnable / 30) > limits.wall_time();
        if !self.solution_done
            && let Some(overrun) = self.solution.overrun(limits)
        {
            self.stop_solution(overrun)?;
        } else if self.clock.is_deadlocked(*deadlock_grace)
            || over_wall && self.clock.stands_still()
        {
            self.end_deadlock()?;
        } else if over_wall {
            self.stop_solution(side::too_idle(limits, look.solution.unwrap_or_default()))?;
        } else if !self.judge_done
            && self.interactor.is_some()
            && self.clock.judge_time > judge_limits.time
        {
            self.end_long_dialogue()?;
        }
        Ok(())
    }

    fn observe(&mut self) -> Look {
        let solution = (!self.solution_done).then(|| self.solution.running.observe());
        let reads = self.relay.has_room_for_queries();
        let judge = (!self.judge_done).then(|| match &mut self.interactor {
            Some((side, _)) => side.running.observe(),
            None => Snapshot { reads, writes: !reads, ..Snapshot::default() },
        });
        let thinking = std::mem::take(&mut self.relay.tally.thinking);
        let (tally, seen) = (&self.relay.tally, &mut self.seen);
        let has_changed = |known: &mut u64, now: u64| std::mem::replace(known, now) != now;
        let mut moved = has_changed(&mut seen.moves, tally.moves);
        let mut replied = has_changed(&mut seen.replies, tally.replies);
        // Without the relay, only the solution's waking tells that bytes have passed.
        if let Some(solution) =
            solution.filter(|solution| self.relay.direct && solution.wakeups > 0)
        {
            moved = has_changed(&mut seen.solution_wakeups, solution.wakeups);
            replied = moved;
        }
        // More replies than a dead solution sent bytes come from an interactor that loops on EOF.
        let is_asked =
            !self.solution_done || self.relay.direct || tally.replies <= tally.from_solution;
        let has_read =
            has_changed(&mut seen.consumed, self.relay.to_judge().map_or(0, |to| to.consumed()));
        let judge_active = has_read || replied && is_asked;
        let judge_to_speak = self.relay.tally.last_speaker != Some(Speaker::Judge);
        Look { solution, judge, moved, replied, judge_active, judge_to_speak, thinking }
    }

    /// Whether the interactor has read everything and wants more.
    fn waits_for_more(&mut self, judge: Snapshot) -> bool {
        let all_read = self.relay.to_judge().is_none_or(|to| to.is_all_read());
        if !all_read || judge.running || !(judge.reads || judge.opaque) {
            self.judge_waiting_since = None;
            return false;
        }
        // The less we can see, the longer it must stay quiet.
        let quiet = if judge.sleeps || judge.opaque {
            25 * TICK
        } else if judge.threaded {
            3 * TICK
        } else {
            Duration::ZERO
        };
        self.judge_waiting_since.get_or_insert_with(Instant::now).elapsed() >= quiet
    }

    fn end_deadlock(&mut self) -> Result<()> {
        if self.relay.direct
            && !self.eof_passed
            && !sys::holds_output(&self.solution.running.subject)
        {
            return self.pass_eof();
        }
        // Their stderr has been read, since both stand still. What the probe provokes never is.
        let judge = self.interactor.as_mut().map(|(side, _)| &mut side.running);
        self.facts.deadlock = Some(deadlock::explain(
            &mut self.relay,
            &mut self.solution.running,
            judge,
            self.flush_advice,
        )?);
        (self.judge_done, self.solution_done, self.relay.listening) = (true, true, false);
        Ok(())
    }

    fn end_long_dialogue(&mut self) -> Result<()> {
        let limit = self.settings.judge_limits.time;
        if self.clock.silence >= (limit / 2).min(Duration::from_secs(5)) {
            let (limit, silence) = (seconds(limit), self.clock.silence.as_secs_f64());
            let message = format!(
                "the interactor hangs: it reached its limit of {limit} (--judge-time-limit), silent for the last {silence:.1} s"
            );
            return self.close_judge(Some(Ruling::new(Verdict::JudgeError, message)));
        }
        let message = format!(
            "the dialogue is too long: the interactor was still answering at its limit of {} (--judge-time-limit)",
            seconds(limit)
        );
        self.facts.too_long = Some(Ruling::new(Verdict::TimeLimit, message));
        // What the solution does about an interactor that we stop is not its fault.
        self.solution_done = true;
        self.solution.running.stop()?;
        self.close_judge(None)
    }
}
