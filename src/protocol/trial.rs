//! One solution on one case, as a protocol sees it.

use std::time::Duration;

use super::machine;
use crate::diagnosis;
use crate::error::Result;
use crate::files;
use crate::kit::verdict::Verdict;
use crate::model::cancel::Scheduler;
use crate::model::case::Case;
use crate::model::cause::{Reason, Ruling};
use crate::model::limits::Settings;
use crate::model::outcome::{Evidence, Outcome};
use crate::model::transcript::{Speaker, Transcript};
use crate::os::{Ceiling, Launch};
use crate::process::program::{Memory, Program};
use crate::process::runner::Runner;
use crate::session::{InProcess, Listener, Party, Person, ReadRuling, Route, Session};

/// A way of judging.
pub trait Protocol {
    /// Plays each pass of the trial, and leaves the result in its outcome.
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()>;
}

#[derive(Clone, Copy)]
pub enum SolutionSide<'a> {
    Program(&'a Program),
    Person(&'a dyn Person),
}

pub enum JudgeSide<'a> {
    Interactor(Box<Launch>, ReadRuling<'a>),
    InProcess(&'a mut dyn InProcess),
    Person(&'a dyn Person),
}

/// What is to be judged, and how.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    pub solution: SolutionSide<'a>,
    pub case: &'a Case,
    pub settings: &'a Settings,
    pub listener: Option<Listener<'a>>,
    pub scheduler: &'a dyn Scheduler,
}

/// The two sides never share a folder or a supervisor.
#[derive(Default)]
pub struct Runners {
    pub judge: Runner,
    pub solution: Runner,
}

pub struct Trial<'a> {
    pub assignment: Assignment<'a>,
    pub runners: &'a mut Runners,
    pub memory: Memory,
    /// Of the passes so far.
    pub outcome: Outcome,
    pub evidence: Evidence,
    pub passes: u32,
    pub transcript: Transcript,
}

impl<'a> Trial<'a> {
    pub fn new(assignment: Assignment<'a>, runners: &'a mut Runners) -> Self {
        Self {
            memory: Memory::of(assignment.settings.limits.memory_mib),
            assignment,
            runners,
            outcome: Outcome::new(Ruling::new(Verdict::Accepted, Reason::Unjudged).into()),
            evidence: Evidence::default(),
            passes: 0,
            transcript: Transcript::default(),
        }
    }

    /// Holds one dialogue between a judge and a fresh solution, and tells whether it is accepted.
    pub fn play(&mut self, judge: JudgeSide<'_>) -> Result<bool> {
        let Assignment { solution, case, settings, listener, scheduler } = self.assignment;
        self.passes += 1;
        if self.passes > 1 {
            self.transcript.add(Speaker::NextPass, b"");
            listener.iter().for_each(|listener| listener(Speaker::NextPass, b""));
        }
        let is_limited = !matches!(judge, JudgeSide::Person(_));
        let judge = match judge {
            JudgeSide::Interactor(launch, read_ruling) => {
                Party::Interactor { runner: &mut self.runners.judge, launch: *launch, read_ruling }
            }
            JudgeSide::InProcess(judge) => Party::InProcess(judge),
            JudgeSide::Person(person) => Party::Person(person),
        };
        let solution = match solution {
            SolutionSide::Person(person) => Party::Person(person),
            SolutionSide::Program(program) => {
                let (runner, limits) = (&mut self.runners.solution, settings.limits);
                let scratch = runner.fresh_folder("scratch")?;
                let mut ceiling = Ceiling { cpu: limits.time, memory_kib: limits.memory_kib() };
                if program.is_traced {
                    // The session must stop it before its supervisor does.
                    ceiling.cpu += Duration::from_secs(5);
                    ceiling.memory_kib += 512 << 10;
                }
                let launch = Launch {
                    file_bytes: Some(limits.output_bytes()),
                    ceiling: is_limited.then_some(ceiling),
                    is_measured: true,
                    ..program.launch(&scratch, self.memory, &case.solution_arguments)?
                };
                case.solution_files
                    .iter()
                    .try_for_each(|folder| files::copy_folder(folder, &scratch))?;
                Party::Solution { runner, launch, program }
            }
        };
        let session = Session {
            parties: vec![judge, solution],
            routes: &Route::DIALOGUE,
            settings: *settings,
            transcript: &mut self.transcript,
            listener,
            scheduler,
        };
        let pass = session.run()?;
        self.outcome =
            if self.passes == 1 { pass } else { self.outcome.clone().then(pass, self.passes) };
        Ok(self.outcome.cause.is_accepted())
    }

    /// Fails if the machine, and not either side, is to blame.
    pub fn finish(mut self) -> Result<(Outcome, Evidence)> {
        machine::check(
            &mut self.outcome,
            &self.assignment.settings.limits,
            &mut self.runners.solution,
        )?;
        if let SolutionSide::Program(program) = self.assignment.solution {
            diagnosis::examine(program, &mut self.outcome);
        }
        self.outcome.size = self.outcome.size.or(self.assignment.case.size);
        let transcript = self.outcome.exchanges.map(|_| self.transcript);
        Ok((self.outcome, Evidence { transcript, ..self.evidence }))
    }
}
