//! The loop of a session: it waits, tells the monitor what happened, and does what that says.

use std::time::{Duration, Instant};

use super::direct::{self, Estimate};
use super::link::Link;
use super::monitor::Monitor;
use super::observation::{Action, JUDGE, Observation, PartyKind, Route, Tick};
use super::party::{Party, Person};
use super::probe::probe;
use super::recorder::{Listener, Recorder};
use super::relay::Relay;
use super::running::{Role, Running};
use super::spin::SpinBackoff;
use crate::error::Result;
use crate::kit::verdict::Verdict;
use crate::model::cancel::Scheduler;
use crate::model::cause::{Reason, Ruling};
use crate::model::limits::Settings;
use crate::model::outcome::Outcome;
use crate::model::transcript::{Speaker, Transcript};
use crate::os::{self, Activity, Exit, Sample};
use crate::text::last_line;

/// A dialogue is quickest when its programs share one core, but an interactor starts on another,
/// beside the solution. It is moved after this long, which is enough for a tiny case.
const HEAD_START: Duration = Duration::from_millis(4);
/// How long the solution must pause before a judge that is behind is made to catch up.
const PAUSE: Duration = Duration::from_millis(2);

/// A dialogue that has not begun.
pub struct Session<'a> {
    /// The judge comes first.
    pub parties: Vec<Party<'a>>,
    /// A program gets the link that leads to it as its stdin, and the one from it as its stdout.
    pub routes: &'a [Route],
    pub settings: Settings,
    pub transcript: &'a mut Transcript,
    pub listener: Option<Listener<'a>>,
    pub scheduler: &'a dyn Scheduler,
}

impl<'a> Session<'a> {
    /// Starts the parties, and brings their dialogue to an end.
    pub fn run(self) -> Result<Outcome> {
        let scheduler = self.scheduler;
        let mut driver = self.start()?;
        driver.run(scheduler)?;
        driver.conclude()
    }

    fn start(self) -> Result<Driver<'a>> {
        let kinds: Vec<PartyKind> = self.parties.iter().map(Party::kind).collect();
        let open = |&route: &Route| {
            let are_programs =
                [route.from, route.to].map(|party| kinds[party] == PartyKind::Program);
            Link::open(route, are_programs, self.settings.direct)
        };
        let (links, mut stdouts): (Vec<_>, Vec<_>) =
            self.routes.iter().map(open).collect::<Result<_>>()?;
        let direct = links.iter().any(|link| link.is_direct);
        let (mut programs, mut judge, mut person) = (Vec::new(), None, None);
        let mut has_judge_begun = false;
        for (index, party) in self.parties.into_iter().enumerate() {
            programs.push(None);
            let (runner, launch, role) = match party {
                Party::Interactor { runner, launch, read_ruling } => {
                    (runner, launch, Role::Interactor(read_ruling))
                }
                Party::Solution { runner, launch, program } => {
                    (runner, launch, Role::Solution(program))
                }
                Party::InProcess(own) => {
                    judge = Some(own);
                    continue;
                }
                Party::Person(own) => {
                    person = Some((index, own));
                    continue;
                }
            };
            let input =
                links.iter().find_map(|link| link.sink.as_ref().filter(|_| link.route.to == index));
            let output = self.routes.iter().position(|route| route.from == index);
            let (input, output) =
                input.zip(output).expect("a program has a link in each direction");
            let stdout = stdouts[output].take().expect("a program's link has a pipe");
            let mut program =
                Running::start(runner, launch, role, [input.pipe.program_end(), &stdout])?;
            drop(stdout);
            if direct && index == JUDGE {
                has_judge_begun = direct::await_first_move(&mut program, &links[output])?;
            }
            programs[index] = Some(program);
        }
        let recorder = Recorder::new(self.transcript, self.listener);
        let mut monitor = Monitor::new(&kinds, self.routes, Settings { direct, ..self.settings });
        if has_judge_begun {
            monitor.observe(Observation::JudgeBegan);
        }
        Ok(Driver {
            monitor,
            told: Told::new(kinds.len(), links.len()),
            estimates: vec![Estimate::default(); links.len()],
            relay: Relay::new(links, judge, recorder, self.settings.limits.output_bytes()),
            programs,
            person,
            has_person_left: false,
            last_tick: Instant::now(),
        })
    }
}

struct Driver<'a> {
    monitor: Monitor,
    /// By party. They are dropped, and so killed, before their pipes are closed.
    programs: Vec<Option<Running<'a>>>,
    relay: Relay<'a>,
    person: Option<(usize, &'a dyn Person)>,
    has_person_left: bool,
    told: Told,
    estimates: Vec<Estimate>,
    last_tick: Instant,
}

/// What the monitor has been told of already.
struct Told {
    party_ended: Vec<bool>,
    output_ended: Vec<bool>,
    over_output_limit: Vec<bool>,
}

impl Told {
    fn new(parties: usize, links: usize) -> Self {
        let (output_ended, over_output_limit) = (vec![false; links], vec![false; links]);
        Self { party_ended: vec![false; parties], output_ended, over_output_limit }
    }
}

impl Driver<'_> {
    fn run(&mut self, scheduler: &dyn Scheduler) -> Result<()> {
        let mut backoff = SpinBackoff::default();
        let mut gather_at = self.programs[JUDGE].as_ref().map(|_| Instant::now() + HEAD_START);
        // Live output needs the solution's stderr read before its stdout, every time.
        let may_spin = !self.relay.recorder.is_live() && !self.is_direct();
        self.tell_news()?;
        while !self.monitor.is_over() {
            if gather_at.take_if(|at| self.relay.exchanges > 4 || Instant::now() >= *at).is_some() {
                self.programs[JUDGE].iter().for_each(|judge| judge.tree.gather());
            }
            if may_spin {
                backoff.spin(&mut self.relay, self.last_tick + self.monitor.interval());
                self.tell_news()?;
            }
            let next_tick = self.last_tick + self.monitor.interval();
            if !self.monitor.is_over() {
                self.wait(gather_at.map_or(next_tick, |at| at.min(next_tick)))?;
                self.tell_news()?;
            }
            if Instant::now() >= next_tick && !self.monitor.is_over() {
                scheduler.check()?;
                let tick = self.tick();
                self.tell(Observation::Tick(tick))?;
                self.tell_news()?;
                if self.monitor.is_asleep() {
                    scheduler.release_core();
                }
            }
        }
        Ok(())
    }

    /// Sleeps until there is something to read or write, and serves it.
    fn wait(&mut self, until: Instant) -> Result<()> {
        let of_programs =
            self.programs.iter().flat_map(|own| own.as_ref().map_or([None; 2], Running::events));
        let events: Vec<_> = of_programs.chain(self.relay.events()).collect();
        let (timeout, is_behind) =
            (until.saturating_duration_since(Instant::now()), self.relay.is_judge_behind());
        let happened =
            os::wait(&events, Some(if is_behind { timeout.min(PAUSE) } else { timeout }));
        let (of_programs, of_links) = happened.split_at(2 * self.programs.len());
        for (party, (program, happened)) in
            self.programs.iter_mut().zip(of_programs.chunks(2)).enumerate()
        {
            let recorder = &mut self.relay.recorder;
            let is_shown = recorder.is_live() && (party != JUDGE || self.person.is_some());
            if let Some(program) = program {
                program.serve(happened, |bytes| {
                    if is_shown {
                        recorder.record(Speaker::Aside, bytes);
                    }
                })?;
            }
        }
        self.relay.serve(of_links);
        if is_behind && !of_links.contains(&true) {
            self.relay.catch_up();
        }
        Ok(())
    }

    fn tick(&mut self) -> Tick {
        let mut samples: Vec<Option<Sample>> =
            self.programs.iter_mut().map(|program| program.as_mut()?.tree.sample()).collect();
        if let Some(judge) = self.relay.judge.as_ref().filter(|_| !self.told.party_ended[JUDGE]) {
            let reads = (0..self.relay.links.len()).all(|link| self.relay.has_room(link));
            let activity =
                Activity { runs: judge.has_offer(), reads, writes: !reads, ..Activity::default() };
            samples[JUDGE] = Some(Sample { processes: 1, activity, ..Sample::default() });
        }
        for (link, estimate) in self.relay.links.iter_mut().zip(&mut self.estimates) {
            let party = if link.route.to == JUDGE { link.route.from } else { link.route.to };
            if link.is_direct {
                let activity = samples[party].map(|sample| sample.activity);
                estimate.update(self.programs[party].as_ref().zip(activity), link);
            }
            // On some systems, a child that has left its process group lives on with the pipe.
            let is_drained = link.source.as_ref().is_some_and(|source| source.unread() == 0);
            link.has_ended |= self.told.party_ended[link.route.from] && is_drained;
        }
        let since_last = std::mem::replace(&mut self.last_tick, Instant::now()).elapsed();
        let step = since_last.saturating_sub(std::mem::take(&mut self.relay.thinking));
        Tick { step, samples, traffic: self.relay.traffic(), position: self.relay.position }
    }

    /// Tells the monitor of each end that it has not heard of.
    fn tell_news(&mut self) -> Result<()> {
        while let Some(news) = self.news() {
            self.tell(news)?;
        }
        Ok(())
    }

    fn news(&mut self) -> Option<Observation> {
        let is_new =
            |told: &mut bool, has_happened: bool| has_happened && !std::mem::replace(told, true);
        for (link, told) in self.relay.links.iter().zip(&mut self.told.over_output_limit) {
            if is_new(told, self.relay.is_over_output_limit(link)) {
                return Some(Observation::OverOutputLimit { party: link.route.from });
            }
        }
        if let Some((party, _)) = self.person.filter(|_| !self.has_person_left) {
            let mut others =
                self.told.party_ended.iter().enumerate().filter(|(other, _)| *other != party);
            let is_silent = self.relay.judge.as_ref().is_some_and(|judge| !judge.expects_more());
            let has_heard_all =
                self.relay.links.iter().all(|link| link.route.to != party || link.has_ended);
            if has_heard_all && (is_silent || others.all(|(_, has_ended)| *has_ended)) {
                self.dismiss_person();
            }
        }
        for party in 0..self.programs.len() {
            let has_ended = self.has_ended(party);
            if is_new(&mut self.told.party_ended[party], has_ended) {
                return Some(self.ending(party));
            }
        }
        let mut links = self.relay.links.iter().zip(&mut self.told.output_ended);
        let link = links.position(|(link, told)| is_new(told, link.has_ended))?;
        let Link { is_direct, taken, .. } = self.relay.links[link];
        Some(Observation::OutputEnded { link, is_empty: taken == 0 && !is_direct })
    }

    fn has_ended(&self, party: usize) -> bool {
        match (&self.programs[party], &self.relay.judge) {
            (Some(program), _) => program.tree.exit().is_some(),
            (None, Some(judge)) if party == JUDGE => judge.ruling().is_some(),
            (None, _) => self.has_person_left,
        }
    }

    fn ending(&mut self, party: usize) -> Observation {
        let traffic = (party == JUDGE).then(|| self.relay.traffic());
        self.relay.disconnect(party);
        let program = self.programs[party].as_ref();
        let exit = program.and_then(|program| program.tree.exit()).unwrap_or_default();
        let stderr = program.map(|program| program.stderr.text()).unwrap_or_default();
        let role = program.map(|program| program.role);
        let Some(traffic) = traffic else {
            let is_out_of_heap =
                matches!(role, Some(Role::Solution(own)) if own.is_out_of_heap(&stderr));
            return Observation::SolutionEnded { party, exit, is_out_of_heap };
        };
        let ruling = match role {
            Some(Role::Interactor(read_ruling)) => Some(read_ruling(exit.status, &stderr)),
            _ => self.relay.judge.as_ref().and_then(|judge| judge.ruling().cloned()),
        };
        let ruling = ruling.unwrap_or(Ruling::new(Verdict::Accepted, Reason::Unjudged));
        Observation::JudgeEnded {
            ruling,
            exit,
            said: last_line(&stderr).map(str::to_owned),
            traffic,
        }
    }

    fn tell(&mut self, observation: Observation) -> Result<()> {
        for action in self.monitor.observe(observation) {
            match action {
                Action::PassEof(link) => self.relay.pass_eof(link),
                Action::Stop(party) => {
                    self.programs[party].iter_mut().try_for_each(Running::trace)?;
                    self.stop(party)?;
                }
                Action::Mute => self.relay.is_muted = true,
                Action::Prompt => self.prompt()?,
                Action::Probe => {
                    self.programs.iter_mut().flatten().try_for_each(Running::trace)?;
                    let results = probe(&mut self.programs, &mut self.relay.links)?;
                    self.tell(Observation::Probed(results))?;
                }
            }
        }
        Ok(())
    }

    fn stop(&mut self, party: usize) -> Result<Option<Exit>> {
        self.programs[party].as_mut().map(|program| program.tree.stop()).transpose()
    }

    fn prompt(&mut self) -> Result<()> {
        let Some((party, person)) = self.person else {
            self.relay.take_offer();
            return Ok(());
        };
        self.relay.recorder.finish();
        let left = self.relay.judge.as_ref().and_then(|judge| judge.budget_left());
        let link = self.relay.links.iter().position(|link| link.route.from == party);
        match (person.say(self.relay.recorder.transcript, left)?, link) {
            (Some(line), Some(link)) => self.relay.pass(link, &line),
            _ => self.dismiss_person(),
        }
        self.last_tick = Instant::now();
        Ok(())
    }

    fn dismiss_person(&mut self) {
        self.has_person_left = true;
        for link in &mut self.relay.links {
            link.has_ended |= self.person.is_some_and(|(party, _)| link.route.from == party);
        }
    }

    fn is_direct(&self) -> bool {
        self.relay.links.iter().any(|link| link.is_direct)
    }

    fn conclude(mut self) -> Result<Outcome> {
        // The solution goes first, or it might react to the judge's end. The judge's exit is last.
        let exits = (0..self.programs.len())
            .rev()
            .map(|party| self.stop(party))
            .collect::<Result<Vec<_>>>()?;
        let exits = || exits[..exits.len() - 1].iter().flatten();
        // The judge may have ended first, with some of the solution's output still unread.
        for link in 0..self.relay.links.len() {
            if self.told.party_ended[JUDGE] && self.relay.links[link].route.to == JUDGE {
                self.relay.drain(link);
            }
            if self.relay.is_over_output_limit(&self.relay.links[link])
                && !self.told.over_output_limit[link]
            {
                self.monitor.observe(Observation::OverOutputLimit {
                    party: self.relay.links[link].route.from,
                });
            }
        }
        self.relay.finish();
        let exchanges = (!self.is_direct()).then_some(self.relay.exchanges);
        let (judge_had_eof, cause) = (self.monitor.judge_had_eof(), self.monitor.conclude());
        let (judge, solutions) = self.programs.split_at(JUDGE + 1);
        let solutions = || solutions.iter().flatten();
        let judge = judge[JUDGE].as_ref();
        Ok(Outcome {
            exchanges,
            judge_had_eof,
            cpu: exits().map(|exit| exit.cpu).max().unwrap_or_default(),
            wall: exits().map(|exit| exit.wall).max().unwrap_or_default(),
            memory_kib: exits().map(|exit| exit.memory_kib).max().unwrap_or_default(),
            solution_stderr: solutions().map(|own| own.stderr.text()).collect(),
            judge_stderr: judge.map(|judge| judge.stderr.text()).unwrap_or_default(),
            ..Outcome::new(cause)
        })
    }
}
