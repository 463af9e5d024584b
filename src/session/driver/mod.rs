//! The loop of a session: it waits, tells the monitor what happened, and does what the monitor says.

mod actions;
mod news;
mod outcome;
mod sampling;
mod stand_ins;
mod waiting;

use std::time::{Duration, Instant};

use super::direct::TrafficEstimate;
use super::monitor::Monitor;
use super::observation::{JUDGE, Observation};
use super::party::{Person, SolutionStarter};
use super::policy::LinkVisibility;
use super::relay::Relay;
use super::running::RunningProgram;
use super::spin::SpinBackoff;
use crate::error::Result;
use crate::model::cancel::Scheduler;
use crate::os::{StandIn, UsageSample};

/// A dialogue is quickest when its programs share one core, but an interactor starts on another
/// core, beside the solution. It is moved after this long, which is enough for a tiny case.
const HEAD_START: Duration = Duration::from_millis(4);
/// The interactor is moved sooner if the dialogue has had more than this many exchanges.
const HEAD_START_EXCHANGES: u64 = 4;

pub struct Driver<'a> {
    monitor: Monitor,
    /// One for each party. They come before `relay`, so that they are dropped, and thereby killed,
    /// before their pipes are closed.
    programs: Vec<Option<RunningProgram<'a>>>,
    relay: Relay<'a>,
    person: Option<PersonAtKeyboard<'a>>,
    /// It is there if the judge is a testing tool.
    starter: Option<SolutionStarter<'a>>,
    /// One for each solution that a tool has started. An entry is `None` once it has exited.
    stand_ins: Vec<Option<StandIn>>,
    told: AlreadyTold,
    /// One for each link. Only those of shared pipes are used.
    estimates: Vec<TrafficEstimate>,
    last_tick: Instant,
    last_samples: Vec<Option<UsageSample>>,
    ticks: u32,
}

/// The party that a person plays.
#[derive(Clone, Copy)]
pub struct PersonAtKeyboard<'a> {
    pub party: usize,
    pub person: &'a dyn Person,
    pub has_left: bool,
}

/// What the monitor has been told of already.
#[derive(Default)]
struct AlreadyTold {
    /// One for each party.
    party_ended: Vec<bool>,
    /// One for each link.
    output_ended: Vec<bool>,
    /// One for each link.
    over_output_limit: Vec<bool>,
}

impl<'a> Driver<'a> {
    pub fn new(
        monitor: Monitor,
        programs: Vec<Option<RunningProgram<'a>>>,
        relay: Relay<'a>,
        person: Option<PersonAtKeyboard<'a>>,
        starter: Option<SolutionStarter<'a>>,
    ) -> Self {
        let mut driver = Self {
            monitor,
            programs,
            relay,
            person,
            starter,
            stand_ins: Vec::new(),
            told: AlreadyTold::default(),
            estimates: Vec::new(),
            last_tick: Instant::now(),
            last_samples: Vec::new(),
            ticks: 0,
        };
        driver.grow_tables();
        driver
    }

    /// Gives every party and link that has been added its entries.
    fn grow_tables(&mut self) {
        let links = self.relay.links.len();
        self.told.party_ended.resize(self.programs.len(), false);
        self.told.output_ended.resize(links, false);
        self.told.over_output_limit.resize(links, false);
        self.estimates.resize(links, TrafficEstimate::default());
    }

    /// Carries the dialogue until the monitor says that it is over.
    pub fn run(&mut self, scheduler: &dyn Scheduler) -> Result<()> {
        let mut backoff = SpinBackoff::default();
        let mut head_start_end = self.programs[JUDGE].as_ref().map(|_| Instant::now() + HEAD_START);
        scheduler.deadline().note_progress();
        self.tell_news()?;
        while !self.monitor.is_over() {
            if let Some(end) = head_start_end
                && (self.relay.exchanges > HEAD_START_EXCHANGES || Instant::now() >= end)
                && let Some(judge) = &self.programs[JUDGE]
            {
                judge.tree.move_to_this_core();
                head_start_end = None;
            }
            // Spinning reads no stderr.
            if self.is_relayed() && !self.relay.recorder.follows_stderr() {
                let until = self.next_tick();
                backoff.spin(&mut self.relay, until);
                self.tell_news()?;
            }
            let next_tick = self.next_tick();
            if !self.monitor.is_over() {
                self.wait(head_start_end.map_or(next_tick, |end| end.min(next_tick)), scheduler)?;
                self.tell_news()?;
            }
            if Instant::now() >= next_tick && !self.monitor.is_over() {
                self.tick(scheduler)?;
            }
        }
        Ok(())
    }

    fn tick(&mut self, scheduler: &dyn Scheduler) -> Result<()> {
        scheduler.check()?;
        let tick = self.measure();
        self.tell(Observation::Tick(tick))?;
        self.serve_stand_ins();
        self.tell_news()?;
        if self.monitor.is_asleep() {
            scheduler.release_core();
        }
        if !self.monitor.is_waiting_for_judge {
            scheduler.deadline().note_progress();
        }
        Ok(())
    }

    /// The interval varies by a quarter either way. At a fixed interval, a program that naps before
    /// each query can fall into step with the ticks, and is then never seen asleep.
    fn next_tick(&self) -> Instant {
        // Multiples of the golden ratio spread evenly between 0 and 1.
        let spread = (0.5 + f64::from(self.ticks) * 0.618).fract();
        self.last_tick + self.monitor.interval().mul_f64(0.75 + spread / 2.0)
    }

    /// Whether colloq sees the bytes of the dialogue. Every link has the judge at one end.
    fn is_relayed(&self) -> bool {
        self.monitor.policy(JUDGE).links == LinkVisibility::Relayed
    }
}
