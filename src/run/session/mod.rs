//! One dialogue: both sides started, watched and brought to an end.

mod clock;
mod deadlock;
mod look;
mod pace;
pub(super) mod pipes;
mod relay;
mod side;

use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use clock::Clock;
use look::Seen;
use pace::Pace;
use relay::{FarEnd, Relay};
use rustix::event::{PollFd, PollFlags};
use side::Side;

use super::blame::{Facts, Ruling, blame};
use super::keeper::{Keeper, Launch, Status};
use super::limits::Settings;
use super::pool::Supervisor;
use super::sys;
use super::transcript::{Speaker, Transcript};
use crate::error::Result;
use crate::kit::verdict::Verdict;

/// How often both sides are looked at.
const TICK: Duration = Duration::from_millis(20);
/// How long an interactor may stay on another core, which is enough for a tiny case.
const HEAD_START: Duration = Duration::from_millis(4);
/// How long a rejected solution has to end by itself, so that the message can tell how it did.
const EPILOGUE: Duration = Duration::from_millis(100);
/// How long an interactor has to finish once the solution's verdict is all but settled.
const LAST_WORD: Duration = Duration::from_secs(1);

/// A judge that lives in this process. It adds what it says to `replies`.
pub trait InProcess {
    fn open(&mut self, replies: &mut Vec<u8>);
    fn feed(&mut self, bytes: &[u8], replies: &mut Vec<u8>);
    /// Takes EOF, after which it has a ruling.
    fn finish(&mut self, replies: &mut Vec<u8>);
    /// Whether its output has ended.
    fn is_silent(&self) -> bool;
    fn ruling(&self) -> Option<Ruling>;
}

/// Reads an interactor's verdict from its exit status and its stderr.
pub type ReadVerdict<'a> = &'a dyn Fn(Status, &str) -> Ruling;

pub enum Opponent<'a> {
    InProcess(&'a mut dyn InProcess),
    Program { keeper: &'a mut Keeper, launch: Launch, read_verdict: ReadVerdict<'a> },
}

pub struct Contestant<'a> {
    pub keeper: &'a mut Keeper,
    pub launch: Launch,
    pub flush_advice: Option<&'a str>,
}

pub struct Played {
    pub ruling: Ruling,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_kib: u64,
    /// Unknown without the relay.
    pub exchanges: Option<u64>,
    pub solution_stderr: String,
    /// Empty unless the interactor's verdict is the one that stands.
    pub judge_stderr: String,
}

pub fn play<'a>(
    contestant: Contestant<'a>,
    opponent: Opponent<'a>,
    settings: &'a Settings,
    transcript: &'a mut Transcript,
    supervisor: &dyn Supervisor,
) -> Result<Played> {
    let (in_process, program) = match opponent {
        Opponent::InProcess(judge) => (Some(judge), None),
        Opponent::Program { keeper, launch, read_verdict } => {
            (None, Some((keeper, launch, read_verdict)))
        }
    };
    let limits = settings.limits;
    let (relay, stdouts) =
        Relay::open(in_process, settings.direct, transcript, limits.output_bytes())?;
    let interactor = match (program, relay.to_judge(), stdouts.judge) {
        (Some((keeper, launch, read_verdict)), Some(input), Some(output)) => {
            Some((Side::start(keeper, launch, input.program_end(), output.as_fd())?, read_verdict))
        }
        _ => None,
    };
    let cpu_seconds = Some(limits.time.as_secs().saturating_add(2));
    let launch =
        Launch { cpu_seconds, file_bytes: Some(limits.output_bytes()), ..contestant.launch };
    let solution = Side::start(
        contestant.keeper,
        launch,
        relay.to_solution.program_end(),
        stdouts.solution.as_fd(),
    )?;
    drop(stdouts.solution);
    let mut session = Session {
        settings,
        flush_advice: contestant.flush_advice,
        relay,
        solution,
        interactor,
        clock: Clock::start(),
        facts: Facts::default(),
        seen: Seen::default(),
        eof_passed: false,
        judge_waiting_since: None,
        judge_done: false,
        solution_done: false,
        deadline: None,
    };
    session.run(supervisor)?;
    session.conclude()
}

struct Session<'a> {
    settings: &'a Settings,
    flush_advice: Option<&'a str>,
    relay: Relay<'a>,
    solution: Side<'a>,
    interactor: Option<(Side<'a>, ReadVerdict<'a>)>,
    clock: Clock,
    facts: Facts,
    seen: Seen,
    eof_passed: bool,
    judge_waiting_since: Option<Instant>,
    judge_done: bool,
    solution_done: bool,
    /// When to stop whichever side is still there.
    deadline: Option<Instant>,
}

impl Session<'_> {
    fn run(&mut self, supervisor: &dyn Supervisor) -> Result<()> {
        let mut next_look = Instant::now() + TICK;
        let mut pace = Pace::default();
        let mut gather_at = self.interactor.as_ref().map(|_| Instant::now() + HEAD_START);
        while !self.is_over() {
            if gather_at
                .take_if(|at| self.relay.tally.exchanges > 4 || Instant::now() >= *at)
                .is_some()
            {
                self.interactor.iter().for_each(|(side, _)| sys::gather(&side.running.subject));
            }
            // Live output needs the solution's stderr read before its stdout, every time.
            if !self.relay.direct && !self.relay.transcript.is_live() {
                pace.sprint(&mut self.relay, next_look);
            }
            self.settle()?;
            if self.is_holding_eof() {
                next_look = next_look.min(Instant::now() + TICK / 10);
            }
            if !self.is_over() {
                self.wait(gather_at.map_or(next_look, |at| at.min(next_look)))?;
                self.settle()?;
            }
            if Instant::now() >= next_look {
                supervisor.check_in()?;
                self.look()?;
                if self.clock.asleep >= 2 * TICK {
                    supervisor.rest();
                }
                self.settle()?;
                next_look = Instant::now() + TICK;
            }
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.judge_done && self.solution_done
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Sleeps until there is something to read or write, and serves it.
    fn wait(&mut self, until: Instant) -> Result<()> {
        let interactor = self.interactor.as_ref().map(|(side, _)| side);
        let watched = [Some(&self.solution), interactor]
            .map(|side| side.map_or([None, None], Side::interests));
        let watched = watched
            .into_iter()
            .flatten()
            .map(|fd| fd.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)));
        let (places, mut descriptors): (Vec<usize>, Vec<PollFd<'_>>) = watched
            .chain(self.relay.interests())
            .enumerate()
            .filter_map(|(place, fd)| Some((place, fd?)))
            .unzip();
        sys::wait(&mut descriptors, Some(until.saturating_duration_since(Instant::now())));
        let mut ready = [false; 8];
        for (place, descriptor) in places.into_iter().zip(descriptors) {
            ready[place] = !descriptor.revents().is_empty();
        }
        let [solution_stderr, solution_notice, judge_stderr, judge_notice, pipes @ ..] = ready;
        let transcript = &mut *self.relay.transcript;
        self.solution.serve(solution_stderr, solution_notice, |bytes| {
            if transcript.is_live() {
                transcript.record(Speaker::Aside, bytes);
            }
        })?;
        if let Some((side, _)) = &mut self.interactor {
            side.serve(judge_stderr, judge_notice, |_| ())?;
        }
        self.relay.serve(pipes);
        Ok(())
    }

    /// Draws the consequences of whatever has ended.
    fn settle(&mut self) -> Result<()> {
        if !self.judge_done
            && let Some(ruling) = self.judge_ruling()
        {
            self.close_judge(Some(ruling))?;
        }
        if self.relay.is_over_output_limit() && self.facts.solution.is_none() {
            self.stop_solution(side::too_much_output(&self.settings.limits))?;
        }
        if !self.solution_done && self.solution.running.exit.is_some() {
            self.solution_done = true;
            self.facts.solution =
                self.facts.solution.take().or_else(|| self.solution.failure(&self.settings.limits));
            self.relay.lose_solution();
        }
        let ended_well = self.solution_done && self.facts.solution.is_none();
        if self.is_holding_eof() && (ended_well || self.interactor.is_none()) {
            self.pass_eof()?;
        }
        Ok(())
    }

    fn judge_ruling(&self) -> Option<Ruling> {
        match (&self.relay.far, &self.interactor) {
            (FarEnd::InProcess(judge), _) => judge.ruling(),
            (_, Some((side, read_verdict))) => side
                .judge_overrun(&self.settings.judge_limits)
                .or_else(|| Some(read_verdict(side.running.exit?.status, &side.stderr.text()))),
            (_, None) => None,
        }
    }

    fn close_judge(&mut self, ruling: Option<Ruling>) -> Result<()> {
        self.judge_done = true;
        self.facts.judge_was_first = !self.eof_passed;
        if ruling.as_ref().is_none_or(|ruling| !ruling.is_accepted() && !self.eof_passed) {
            if self.solution.running.observe().processes == 0 {
                // It has just ended, and its figures are on their way.
                self.solution.running.wait(EPILOGUE)?;
            }
            self.facts.overrun_before = self.solution.overrun(&self.settings.limits);
            self.relay.listening = false;
            self.deadline = Some(Instant::now() + EPILOGUE);
        }
        if let Some((side, _)) = &mut self.interactor {
            side.running.stop()?;
        }
        self.facts.judge = ruling;
        self.relay.lose_judge();
        Ok(())
    }

    fn stop_solution(&mut self, failure: Ruling) -> Result<()> {
        self.facts.solution = Some(failure);
        self.solution.running.stop()?;
        self.deadline.get_or_insert(Instant::now() + LAST_WORD);
        Ok(())
    }

    fn is_holding_eof(&self) -> bool {
        let output_ended = if self.relay.direct {
            self.solution_done
        } else {
            self.relay.from_solution.has_ended()
        };
        output_ended && !self.eof_passed && !self.judge_done
    }

    fn pass_eof(&mut self) -> Result<()> {
        self.eof_passed = true;
        self.relay.pass_eof();
        if self.facts.solution.is_some() {
            self.deadline.get_or_insert(Instant::now() + LAST_WORD);
        }
        self.settle()
    }

    fn conclude(mut self) -> Result<Played> {
        let exit = self.solution.running.stop()?;
        // The interactor may have ended first, with some of the solution's output still unread.
        while self.relay.listening
            && !self.relay.is_over_output_limit()
            && self.relay.hear_solution()
        {}
        if self.relay.is_over_output_limit() {
            self.facts.solution.get_or_insert_with(|| side::too_much_output(&self.settings.limits));
        }
        self.relay.transcript.finish();
        let judge_verdict = self.facts.judge.as_ref().map(|judge| judge.verdict);
        let ruling = blame(self.facts);
        let judge_speaks =
            judge_verdict == Some(ruling.verdict) || ruling.verdict == Verdict::JudgeError;
        Ok(Played {
            ruling,
            cpu: self.solution.running.cpu,
            wall: exit.wall,
            memory_kib: self.solution.running.memory_kib,
            exchanges: (!self.relay.direct).then_some(self.relay.tally.exchanges),
            solution_stderr: self.solution.stderr.text(),
            judge_stderr: self
                .interactor
                .filter(|_| judge_speaks)
                .map(|(side, _)| side.stderr.text())
                .unwrap_or_default(),
        })
    }
}
