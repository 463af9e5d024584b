//! Every decision of a session: when to pass EOF, whom to stop, and when it is over.
//!
//! The monitor is a state machine. It reads no clock and touches no process. This file takes each
//! observation, and the other files hold the rules, which `docs/verdicts.md` states in words.

mod conclusion;
mod eof;
mod judge;
mod receivers;
mod solution;
mod state;
mod stuck;
mod unseen;

use std::ops::Range;
use std::time::Duration;

use crate::model::cause::{Cause, Ruling, SolutionFailure};
use crate::model::limits::{CaseSettings, SilenceLimit};
use crate::os::UsageSample;
use crate::session::clock::Clock;
use crate::session::deadlock::Position;
use crate::session::observation::{
    Action, FIRST_SOLUTION, JUDGE, Observation, Route, Tick, Traffic,
};
use crate::session::policy::{Policies, Policy, Prompting};
use state::{Eof, LinkState, PartyState};

/// How often every party is sampled.
pub const TICK: Duration = Duration::from_millis(20);
/// How many MiB of replies a solution may leave unread before the judge has to wait.
pub const MOST_UNREAD_MIB: usize = 24;
/// How long the judge has to finish after a solution has flooded its output, or has failed in a way
/// that no ruling can override.
const LAST_WORD: Duration = Duration::from_secs(1);
/// How much more time the judge may be charged once a solution has been stopped at a limit. That lets
/// it reject what the solution had sent before.
const LAST_TURN: Duration = Duration::from_millis(500);
/// How long a person is kept waiting by a program that neither reads nor ends.
const PERSONS_WAIT: Duration = Duration::from_secs(3);

pub struct Monitor {
    settings: CaseSettings,
    parties: Vec<PartyState>,
    /// The policy of each solution that [`Self::add_solution`] adds.
    later_policy: Policy,
    routes: Vec<Route>,
    links: Vec<LinkState>,
    clock: Clock,
    /// Where the dialogue with each process of the solution stood at the last tick.
    positions: Vec<Position>,

    /// The judge has shown that it takes part, for example by waiting for input.
    judge_has_listened: bool,
    /// An in-process judge has a line that it will say only when the solution waits for input. Such
    /// a judge's sample shows this as `runs`.
    judge_has_offer: bool,
    /// At the last tick the judge was at work without responding, and no solution was.
    pub is_waiting_for_judge: bool,
    /// When a person was last asked for a line.
    last_prompt: Duration,

    /// The solution party that a deadlock or a silence is about.
    stuck: Option<usize>,
    /// The failure to report if the probe of a deadlock finds no missing flush. A probe makes the
    /// stuck parties end, to see what their output buffers held.
    failure_unless_probed: Option<SolutionFailure>,
    /// While a silence is being probed, this is the traffic at its last tick.
    probed_silence: Option<Vec<Traffic>>,

    ruling: Option<Ruling>,
    /// A cause that ends the session at once, such as a deadlock. It overrides `ruling`.
    cause: Option<Cause>,
    /// A party may only have been asleep, so the case should be played again with this longer limit
    /// on silence.
    retry_with: Option<SilenceLimit>,
    /// When to stop whoever is left.
    deadline: Option<Duration>,
    /// The session ends when the judge has been charged this much, because the case is lost anyway.
    judges_last_turn_end: Option<Duration>,
    /// The answer to the observation that is being handled.
    actions: Vec<Action>,
}

impl Monitor {
    pub fn new(policies: &Policies, settings: CaseSettings) -> Self {
        let judge = policies.at_start[JUDGE];
        let mut monitor = Self {
            settings,
            parties: vec![PartyState::new(judge)],
            later_policy: policies.started_later,
            routes: Vec::new(),
            links: Vec::new(),
            clock: Clock::new(judge.metering),
            positions: Vec::new(),
            judge_has_listened: false,
            judge_has_offer: false,
            is_waiting_for_judge: false,
            last_prompt: Duration::ZERO,
            stuck: None,
            failure_unless_probed: None,
            probed_silence: None,
            ruling: None,
            cause: None,
            retry_with: None,
            deadline: None,
            judges_last_turn_end: None,
            actions: Vec::new(),
        };
        for &policy in &policies.at_start[FIRST_SOLUTION..] {
            monitor.add_party(policy);
        }
        monitor
    }

    /// Adds a solution that the judge has just started, which shows that the judge takes part.
    pub fn add_solution(&mut self) {
        self.add_party(self.later_policy);
        self.judge_has_listened = true;
    }

    fn add_party(&mut self, policy: Policy) {
        self.routes.extend(Route::both_ways(self.parties.len()));
        self.links.extend([LinkState::default(); 2]);
        self.parties.push(PartyState::new(policy));
        self.clock.add_solution(policy.metering);
    }

    pub fn settings(&self) -> &CaseSettings {
        &self.settings
    }

    pub fn policy(&self, party: usize) -> &Policy {
        &self.parties[party].policy
    }

    /// Takes what has happened, and returns what to do about it.
    pub fn observe(&mut self, observation: Observation) -> Vec<Action> {
        if self.cause.is_some() {
            return Vec::new();
        }
        match observation {
            Observation::Tick(tick) => self.tick(&tick),
            Observation::JudgeBegan => self.judge_has_listened = true,
            Observation::OutputEnded { link, is_empty } => {
                self.links[link].eof = Eof::Held { is_empty };
            }
            Observation::OverOutputLimit { party } => {
                let failure = SolutionFailure::OutputMib(self.settings.limits.output_mib);
                self.stop_solution(party, failure);
            }
            Observation::SolutionEnded { party, exit, is_out_of_heap } => {
                self.solution_ended(party, exit, is_out_of_heap);
            }
            // The monitor has stopped the judge, and has ruled in its place.
            Observation::JudgeEnded { .. } if self.parties[JUDGE].has_ended => {}
            Observation::JudgeEnded { ruling, exit, said, traffic } => {
                self.judge_ended(ruling, exit, said, &traffic);
            }
            Observation::Probed(results) => match self.probed_silence.take() {
                Some(traffic) => self.explain_silence(results, &traffic),
                None => self.explain_deadlock(&results),
            },
        }
        self.pass_harmless_eofs();
        if self.is_a_failure_sure_to_stand() {
            self.end_within(LAST_WORD);
        }
        std::mem::take(&mut self.actions)
    }

    fn tick(&mut self, tick: &Tick) {
        self.clock.advance(tick, &self.routes);
        self.positions.clone_from(&tick.positions);
        let judge = self.live_sample(tick, JUDGE);
        let judge_activity = judge.unwrap_or_default().activity;
        self.judge_has_listened |= judge_activity.reads;
        self.judge_has_offer =
            self.policy(JUDGE).prompting == Prompting::WhenItOffers && judge_activity.runs;
        let is_blocked = |sample: UsageSample| {
            !sample.activity.runs && (sample.activity.reads || sample.activity.writes)
        };
        self.is_waiting_for_judge = judge.is_some_and(|judge| !is_blocked(judge))
            && !self.clock.judge_unresponsive.is_zero()
            && self.solutions().filter_map(|party| self.live_sample(tick, party)).all(is_blocked);

        self.serve_waiting_receivers(tick);
        if judge.is_some_and(|judge| self.is_judge_over_memory(judge.memory_kib)) {
            self.stop_judge(self.judge_memory_fault(), &tick.traffic);
            return;
        }

        // Nobody is stuck while an EOF or a line that is still to come may wake a party.
        let may_be_stuck = !self.is_holding_eof() && self.actions.is_empty();
        let goes_on = self.check_solutions(tick, may_be_stuck);
        if goes_on && judge.is_some() && self.is_judge_over_time() {
            if may_be_stuck && self.clock.do_all_wait() {
                self.end_deadlock(tick);
            } else {
                self.end_judges_time(&tick.traffic);
            }
        }
    }

    /// How soon the next tick is wanted. Ticks come faster while somebody waits for the monitor to
    /// pass an EOF or to ask for a line.
    pub fn interval(&self) -> Duration {
        let has_lines_to_ask_for = self.judge_has_offer
            || self.parties.iter().any(|party| party.policy.prompting == Prompting::EveryLine);
        if self.is_holding_eof() || has_lines_to_ask_for { TICK / 10 } else { TICK }
    }

    /// Whether the parties need no core for now.
    pub fn is_asleep(&self) -> bool {
        self.clock.asleep >= 2 * TICK
    }

    pub fn is_over(&self) -> bool {
        self.cause.is_some()
            || self.parties.iter().all(|party| party.has_ended)
            || self.deadline.is_some_and(|deadline| self.clock.now >= deadline)
            || self.is_judges_last_turn_over()
    }

    fn is_judges_last_turn_over(&self) -> bool {
        // A judge that prints without being asked may itself have driven the solution past its limit.
        let is_babbling = self.clock.judge_unresponsive > self.clock.judge_silent + LAST_TURN / 2
            && self.clock.judge_silent < LAST_TURN / 2;
        self.judges_last_turn_end.is_some_and(|end| self.clock.charged(JUDGE) >= end)
            && !is_babbling
    }

    /// Whether the judge was given the EOF of any solution before it ruled.
    pub fn judge_had_eof(&self) -> bool {
        self.parties.iter().any(|party| party.conduct.judge_had_eof)
    }

    /// Whether a solution has failed and the judge has been given its EOF. No ruling can then take
    /// the blame off that solution.
    fn is_a_failure_sure_to_stand(&self) -> bool {
        let mut conducts = self.parties.iter().map(|party| &party.conduct);
        conducts.any(|conduct| conduct.failure.is_some() && conduct.judge_had_eof)
    }

    fn end_within(&mut self, time: Duration) {
        let latest = self.clock.now + time;
        self.deadline = Some(self.deadline.map_or(latest, |deadline| deadline.min(latest)));
    }

    /// The indices of the solution's parties.
    fn solutions(&self) -> Range<usize> {
        FIRST_SOLUTION..self.parties.len()
    }

    /// A party's sample, unless the party has ended as far as the monitor is concerned.
    fn live_sample(&self, tick: &Tick, party: usize) -> Option<UsageSample> {
        if self.parties[party].has_ended { None } else { tick.samples[party] }
    }

    /// How much longer a party may be idle before it reaches its limit.
    fn time_left(&self, party: usize) -> Duration {
        let CaseSettings { limits, judge_limits, .. } = self.settings;
        let limit = if party == JUDGE { judge_limits.time } else { limits.wall_time() };
        limit.saturating_sub(self.clock.charged(party))
    }

    /// Whether the relay has seen no line from either side.
    fn has_nobody_spoken(&self) -> bool {
        self.positions.iter().all(|position| position.last_speaker.is_none())
    }
}
