//! Holding the solution's processes to their limits, and noting how they fail.

use std::time::Duration;

use super::{LAST_TURN, LAST_WORD, Monitor};
use crate::model::cause::{IdleActivity, SolutionFailure};
use crate::os::{Activity, CrashKind, Exit, ExitStatus, SandboxQuota, UsageSample};
use crate::session::observation::{Action, JUDGE, Tick, query_link};
use crate::session::policy::Metering;

/// What a tick shows to be wrong with a solution. The first that applies counts.
enum Trouble {
    /// It is over its limit of CPU time or memory.
    Overrun(SolutionFailure),
    Deadlock,
    /// Nobody has been seen to do anything for too long, and the waits are hidden.
    LongSilence,
    /// It is over the wall limit, and every party waits for another.
    WallWhileAllWait(SolutionFailure),
    Wall(SolutionFailure),
}

impl Monitor {
    /// Acts on the trouble of each solution. Returns whether the dialogue goes on, which it does
    /// not after a deadlock or a probe.
    pub(super) fn check_solutions(&mut self, tick: &Tick, may_be_stuck: bool) -> bool {
        for party in self.solutions() {
            let Some(sample) = self.live_sample(tick, party) else { continue };
            if self.policy(party).metering == Metering::Free {
                continue;
            }
            match self.find_trouble(tick, party, sample, may_be_stuck) {
                None => {}
                Some(Trouble::Overrun(failure)) => {
                    let link = query_link(party);
                    self.links[link].sent_within_limits = Some(tick.traffic[link].sent);
                    self.stop_solution(party, failure);
                }
                Some(Trouble::Wall(failure)) => self.stop_solution(party, failure),
                Some(Trouble::Deadlock) => {
                    self.end_deadlock(tick);
                    return false;
                }
                Some(Trouble::LongSilence) => {
                    self.probe_silence(tick);
                    return false;
                }
                Some(Trouble::WallWhileAllWait(failure)) => {
                    // A solution with a timer of its own pays for the wait, unless the probe
                    // finds a missing flush.
                    self.failure_unless_probed =
                        if sample.activity.has_timer() { Some(failure) } else { None };
                    self.end_deadlock(tick);
                    return false;
                }
            }
        }
        true
    }

    fn find_trouble(
        &mut self,
        tick: &Tick,
        party: usize,
        sample: UsageSample,
        may_be_stuck: bool,
    ) -> Option<Trouble> {
        let cpu = self.count_cpu(party, sample.cpu, sample.activity.runs);
        let wall = self.settings.limits.wall_time();
        let over_wall = SolutionFailure::Wall(wall, idle_activity(sample.activity));
        if let Some(failure) = self.overrun(party, cpu, sample.memory_kib) {
            Some(Trouble::Overrun(failure))
        } else if may_be_stuck && self.is_deadlocked() {
            Some(Trouble::Deadlock)
        } else if self.actions.is_empty() && self.is_silence_too_long(tick, party) {
            Some(Trouble::LongSilence)
        } else if self.clock.charged(party) <= wall {
            None
        } else if may_be_stuck && self.clock.do_all_wait() {
            Some(Trouble::WallWhileAllWait(over_wall))
        } else {
            Some(Trouble::Wall(over_wall))
        }
    }

    pub(super) fn solution_ended(&mut self, party: usize, exit: Exit, is_out_of_heap: bool) {
        let cpu = self.count_cpu(party, exit.cpu, true);
        let overrun = self.overrun(party, cpu, exit.memory_kib);
        let bad_exit = self.failure_by_status(exit.status, is_out_of_heap);
        let is_over_a_quota = matches!(exit.status, ExitStatus::Exceeded(_));
        if overrun.is_some() || is_over_a_quota {
            self.begin_judges_last_turn();
        }
        let state = &mut self.parties[party];
        state.has_ended = true;
        state.conduct.failure = if exit.status == ExitStatus::Exceeded(SandboxQuota::Tasks) {
            // Killing so many processes takes time, during which they may pass another limit.
            bad_exit
        } else {
            state.conduct.failure.or(overrun).or(bad_exit)
        };
    }

    fn begin_judges_last_turn(&mut self) {
        self.judges_last_turn_end.get_or_insert(self.clock.charged(JUDGE) + LAST_TURN);
    }

    /// Notes a solution's CPU time, and returns what counts against its limit. Where the limit is
    /// for all processes together, the sum is held only against a process that is adding to it.
    fn count_cpu(&mut self, party: usize, cpu: Duration, is_running: bool) -> Duration {
        let has_added = cpu > self.parties[party].cpu;
        self.parties[party].cpu = cpu;
        if self.settings.sums_cpu && is_running && has_added {
            self.parties.iter().map(|party| party.cpu).sum()
        } else {
            cpu
        }
    }

    /// The limit of memory or CPU time that a solution with this usage has passed.
    fn overrun(&self, party: usize, cpu: Duration, memory_kib: u64) -> Option<SolutionFailure> {
        let limits = &self.settings.limits;
        if self.policy(party).metering == Metering::Free {
            None
        } else if memory_kib > limits.memory_kib() {
            Some(SolutionFailure::MemoryMib(limits.memory_mib))
        } else if cpu > limits.time {
            Some(SolutionFailure::Time(limits.time))
        } else {
            None
        }
    }

    fn failure_by_status(
        &self,
        status: ExitStatus,
        is_out_of_heap: bool,
    ) -> Option<SolutionFailure> {
        let limits = &self.settings.limits;
        match status {
            ExitStatus::Code(0) | ExitStatus::Stopped => None,
            ExitStatus::Exceeded(SandboxQuota::Files) => {
                Some(SolutionFailure::FilesMib(limits.output_mib))
            }
            _ if is_out_of_heap => Some(SolutionFailure::HeapMib(limits.memory_mib)),
            ExitStatus::Crashed(crash) if crash.kind == CrashKind::FileTooLarge => {
                Some(SolutionFailure::FileMib(limits.output_mib))
            }
            status => Some(SolutionFailure::Ended { status, shortfall: None }),
        }
    }

    /// Has a solution killed for a failure. An earlier failure of the same solution usually stands.
    pub(super) fn stop_solution(&mut self, party: usize, failure: SolutionFailure) {
        let is_flood = matches!(
            failure,
            SolutionFailure::OutputMib(_) | SolutionFailure::Wall(_, IdleActivity::Writing)
        );
        let state = &mut self.parties[party];
        // Too much output is found only as it is read, which may be after the solution's end. So a
        // flood replaces the failure that the exit showed.
        let came_first = is_flood && !state.was_stopped;
        if came_first || state.conduct.failure.is_none() {
            state.conduct.failure = Some(failure);
        }
        state.was_stopped |= !is_flood;
        self.actions.push(Action::Stop(party));
        self.begin_judges_last_turn();
        if is_flood {
            // The judge is behind, and might take all its time to read the rest.
            self.end_within(LAST_WORD);
        }
    }
}

fn idle_activity(activity: Activity) -> IdleActivity {
    match activity {
        Activity { writes: true, .. } => IdleActivity::Writing,
        Activity { runs: true, .. } => IdleActivity::Running,
        Activity { reads: true, .. } => IdleActivity::Reading,
        Activity { is_opaque: true, .. } => IdleActivity::Unknown,
        _ => IdleActivity::Sleeping,
    }
}
