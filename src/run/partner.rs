//! The other side of a dialogue that a person holds, one line at a time and without limits.

use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use super::blame::Ruling;
use super::capture::Capture;
use super::case::Case;
use super::interactor::Interactor;
use super::interrupt;
use super::keeper::{Keeper, Launch, Running, Status};
use super::limits::{JudgeLimits, Limits};
use super::program::Program;
use super::session::pipes::{Inlet, Outlet};
use crate::error::Result;
use crate::kit::judge::{Budget, Judge};
use crate::kit::referee::Referee;
use crate::kit::verdict::Verdict;
use crate::text::{count, figure};

/// A program that neither waits for input nor ends is given this long before the person may type.
const PATIENCE: Duration = Duration::from_secs(3);
/// The most output that is taken in one turn.
const MOST_SHOWN: usize = 1 << 20;

/// What the partner said in one turn.
#[derive(Default)]
pub struct Said {
    pub output: Vec<u8>,
    pub stderr: Vec<u8>,
    /// The dialogue is over.
    pub ended: bool,
}

pub trait Partner {
    /// Sends bytes, or EOF for `None`, and waits for the partner's turn to end.
    fn exchange(&mut self, bytes: Option<&[u8]>) -> Result<Said>;

    /// What is left of the budget, in words.
    fn budget_left(&self) -> Option<String> {
        None
    }
}

/// Holds the dialogue.
pub type Person<'a> = &'a mut dyn FnMut(&mut dyn Partner) -> Result<()>;

/// Returns the ruling, and an adversary's witness.
pub fn with_judge(judge: Box<dyn Judge>, person: Person<'_>) -> Result<(Ruling, Option<String>)> {
    let mut replies = Vec::new();
    let mut partner = BuiltIn { referee: Referee::open(judge, &mut replies), replies };
    person(&mut partner)?;
    let (verdict, message) = partner.referee.finish(&mut Vec::new());
    Ok((Ruling::new(verdict, message), partner.referee.judge().witness()))
}

/// The person holds one dialogue for each pass.
pub fn with_interactor(
    interactor: &Interactor,
    case: &Case,
    limits: JudgeLimits,
    person: Person<'_>,
) -> Result<Ruling> {
    let mut keeper = Keeper::new()?;
    let desk = interactor.lay_out(&keeper, case)?;
    let mut pass = 0;
    loop {
        pass += 1;
        let launch = interactor.launch(&keeper, &desk, case, limits)?;
        let (status, stderr) = converse(&mut keeper, launch, person)?;
        let ruling = interactor.read_verdict(&desk, status, &stderr);
        if !ruling.is_accepted() {
            return Ok(ruling);
        }
        match interactor.prepare_next_pass(&desk, pass)? {
            Ok(true) => {}
            Ok(false) => {
                return Ok(interactor
                    .check(&mut keeper, &desk, case, limits)?
                    .map_or(ruling, |(checked, _)| checked));
            }
            Err(breach) => return Ok(breach),
        }
    }
}

pub fn with_solution(solution: &Program, limits: Limits, person: Person<'_>) -> Result<Ruling> {
    let mut keeper = Keeper::new()?;
    let launch = solution.launch(&keeper.fresh_folder("scratch")?, limits.memory_mib, &[])?;
    let (status, _) = converse(&mut keeper, launch, person)?;
    let verdict = match status {
        Status::Code(0) => Verdict::Accepted,
        Status::Stopped => Verdict::IdleLimit,
        _ => Verdict::RuntimeError,
    };
    Ok(Ruling::new(verdict, format!("the solution {status}")))
}

fn converse(keeper: &mut Keeper, launch: Launch, person: Person<'_>) -> Result<(Status, String)> {
    let (input, (output, stdout), (errors, stderr)) =
        (Outlet::open()?, Inlet::open()?, Inlet::open()?);
    let running = keeper.start(launch, [input.program_end(), stdout.as_fd(), stderr.as_fd()])?;
    drop((stdout, stderr));
    let mut partner = Process { running, input, output, errors, stderr: Capture::default() };
    person(&mut partner)?;
    Ok((partner.running.stop()?.status, partner.stderr.text()))
}

struct BuiltIn {
    referee: Referee<'static>,
    replies: Vec<u8>,
}

impl Partner for BuiltIn {
    fn exchange(&mut self, bytes: Option<&[u8]>) -> Result<Said> {
        match bytes {
            Some(bytes) => self.referee.feed(bytes, &mut self.replies),
            None => drop(self.referee.finish(&mut self.replies)),
        }
        Ok(Said {
            output: std::mem::take(&mut self.replies),
            ended: self.referee.is_silent(),
            ..Said::default()
        })
    }

    fn budget_left(&self) -> Option<String> {
        let judge = self.referee.judge();
        Some(match judge.budget()? {
            Budget::Queries(most) => {
                format!("{} left", count(most.saturating_sub(self.referee.queries()), "query"))
            }
            Budget::Cost(most) => {
                format!("{} left", figure(((most - judge.cost()?) * 1e9).round().abs() / 1e9))
            }
        })
    }
}

struct Process<'k> {
    running: Running<'k>,
    input: Outlet,
    output: Inlet,
    errors: Inlet,
    stderr: Capture,
}

impl Partner for Process<'_> {
    fn exchange(&mut self, bytes: Option<&[u8]>) -> Result<Said> {
        match bytes {
            Some(bytes) => self.input.send(bytes),
            None => self.input.close(),
        }
        let (mut said, mut chunk, began) = (Said::default(), Vec::new(), Instant::now());
        loop {
            interrupt::check()?;
            self.running.wait(Duration::from_millis(10))?;
            self.input.flush();
            let now = self.running.observe();
            said.ended = self.running.exit.is_some();
            self.output.drain(&mut chunk, |bytes| said.output.extend_from_slice(bytes));
            self.errors.drain(&mut chunk, |bytes| said.stderr.extend_from_slice(bytes));
            let is_waiting =
                now.reads && !now.sleeps || now.opaque && began.elapsed() > PATIENCE / 10;
            let our_turn =
                is_waiting && !now.running && self.input.is_all_read() && bytes.is_some();
            if said.ended
                || our_turn
                || began.elapsed() > PATIENCE
                || said.output.len() + said.stderr.len() > MOST_SHOWN
            {
                self.stderr.push(&said.stderr);
                return Ok(said);
            }
        }
    }
}
