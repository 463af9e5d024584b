//! A trial: all the dialogues of one solution on one case. A protocol plays them through it.

use std::ffi::OsString;
use std::rc::Rc;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::machine;
use super::printed::WordReader;
use super::staging::{LaunchSettings, ProcessPlan};
use crate::diagnosis;
use crate::error::{Error, Result};
use crate::judge_api::verdict::Verdict;
use crate::model::cancel::Scheduler;
use crate::model::case::Case;
use crate::model::cause::{Cause, Ruling, RulingReason};
use crate::model::limits::{CaseSettings, SilenceLimit};
use crate::model::outcome::{CaseArtifacts, Outcome};
use crate::model::transcript::{Speaker, Transcript};
use crate::os::{ExitStatus, Launch, StandInListener};
use crate::process::program::{MemoryBudget, Program};
use crate::process::runner::Runner;
use crate::session::{
    InProcessJudge, JudgeEnd, LineListener, LinkAccess, Party, Person, RulingReader, Session,
    SolutionStarter,
};

/// How often a testing tool may start the solution on one case.
const MOST_STARTS: usize = 200;

/// A way of judging.
pub trait Protocol {
    /// Plays each pass of the trial, and leaves the result in its outcome.
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()>;
}

/// Who plays the solution.
#[derive(Clone, Copy)]
pub enum SolutionSide<'a> {
    Program(&'a Program),
    Person(&'a dyn Person),
}

/// Reads a ruling from a judge's exit status and its stderr, as its dialect says.
pub type ReadRuling<'a> = &'a dyn Fn(ExitStatus, &str) -> Ruling;

/// Reads a ruling from the judge's exit status. If there is a word reader, a verdict that the judge
/// has printed may then change that ruling.
struct StatusAndWordsReader<'a> {
    by_status: ReadRuling<'a>,
    by_words: Option<Rc<WordReader>>,
}

impl RulingReader for StatusAndWordsReader<'_> {
    fn hear_stderr(&self, bytes: &[u8]) {
        if let Some(by_words) = &self.by_words {
            by_words.hear(bytes);
        }
    }

    fn ruling(&self, end: &JudgeEnd<'_>) -> Ruling {
        let ruling = (self.by_status)(end.status, end.stderr);
        match &self.by_words {
            Some(by_words) => by_words.rule_on_dialogue(ruling, end),
            None => ruling,
        }
    }
}

/// Who plays the judge in one dialogue.
pub enum JudgeSide<'a> {
    Interactor(Box<Launch>, LinkAccess, ReadRuling<'a>),
    /// A testing tool, which starts the solution by itself through `stand_in_listener`.
    Tool {
        launch: Box<Launch>,
        wiring: LinkAccess,
        read_ruling: ReadRuling<'a>,
        stand_in_listener: &'a StandInListener,
    },
    InProcess(&'a mut dyn InProcessJudge),
    Person(&'a dyn Person),
}

/// What is to be judged, and how.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    pub solution: SolutionSide<'a>,
    pub case: &'a Case,
    pub settings: &'a CaseSettings,
    pub listener: Option<LineListener<'a>>,
    pub scheduler: &'a dyn Scheduler,
}

impl<'a> Assignment<'a> {
    /// A program is to be judged on a case, and nobody follows the dialogue live.
    pub fn new(
        solution: &'a Program,
        case: &'a Case,
        settings: &'a CaseSettings,
        scheduler: &'a dyn Scheduler,
    ) -> Self {
        Self {
            solution: SolutionSide::Program(solution),
            case,
            settings,
            listener: None,
            scheduler,
        }
    }
}

/// The runners that a trial uses. A protocol that plays the case again makes a nested trial, which
/// borrows the same runners. The two sides never share a folder or a supervisor.
#[derive(Default)]
pub struct Runners {
    pub judge: Runner,
    pub solution: Runner,
    /// The runners for the solution's further processes.
    pub others: Vec<Runner>,
}

/// The state of one solution on one case, which a protocol advances pass by pass.
pub struct Trial<'a> {
    pub assignment: Assignment<'a>,
    pub runners: &'a mut Runners,
    pub memory: MemoryBudget,
    /// The outcome of the passes so far.
    pub outcome: Outcome,
    pub artifacts: CaseArtifacts,
    /// How many dialogues have been held.
    pub passes: u32,
    pub transcript: Transcript,
    /// Looks for a verdict in what the judge prints. It is set only if no package says how the
    /// judge rules.
    pub word_reader: Option<Rc<WordReader>>,
    /// A control has refused the verdict, although the judge has exited with the status by which it
    /// accepts, has logged nothing, and is known to reject by another status.
    pub is_accepted_by_status_alone: bool,
    began: Instant,
}

impl<'a> Trial<'a> {
    pub fn new(assignment: Assignment<'a>, runners: &'a mut Runners) -> Self {
        Self {
            memory: MemoryBudget::of(assignment.settings.limits.memory_mib),
            assignment,
            runners,
            outcome: Outcome::new(Ruling::new(Verdict::Accepted, RulingReason::Unjudged).into()),
            artifacts: CaseArtifacts::default(),
            passes: 0,
            transcript: Transcript::with_deadline(assignment.scheduler.deadline()),
            word_reader: None,
            is_accepted_by_status_alone: false,
            began: Instant::now(),
        }
    }

    /// Holds one dialogue between a judge and a fresh solution, and tells whether it is accepted.
    pub fn play(&mut self, judge: JudgeSide<'_>) -> Result<bool> {
        self.play_staged(judge, &ProcessPlan::default())
    }

    /// Does the same as [`Self::play`], with the solution's processes set up as `plan` says.
    pub fn play_staged(&mut self, judge: JudgeSide<'_>, plan: &ProcessPlan) -> Result<bool> {
        self.begin_pass(plan);
        let pass = self.hold_session(judge, plan)?;
        self.outcome =
            if self.passes == 1 { pass } else { self.outcome.clone().then(pass, self.passes) };
        Ok(self.outcome.cause.is_accepted())
    }

    /// Counts a pass. From the second pass on, it also marks the start in the transcript, unless
    /// the lines there carry the numbers of their processes.
    fn begin_pass(&mut self, plan: &ProcessPlan) {
        self.passes += 1;
        if self.passes > 1 && plan.numbers.is_none() {
            self.transcript.add(Speaker::NextPass.into(), b"");
            if let Some(listener) = self.assignment.listener {
                listener(Speaker::NextPass.into(), b"");
            }
        }
    }

    fn hold_session(&mut self, judge: JudgeSide<'_>, plan: &ProcessPlan) -> Result<Outcome> {
        let Assignment { solution, case, settings, listener, scheduler } = self.assignment;
        let is_limited = !matches!(judge, JudgeSide::Person(_));
        let launch_settings =
            LaunchSettings { case, limits: settings.limits, memory: self.memory, is_limited };
        let numbers = plan.numbers.clone().unwrap_or(0..1);
        let stand_in_listener = match judge {
            JudgeSide::Tool { stand_in_listener, .. } => Some(stand_in_listener),
            _ => None,
        };

        let Runners { judge: runner, solution: first, others, .. } = &mut *self.runners;
        let others_needed =
            if stand_in_listener.is_some() { MOST_STARTS } else { numbers.len() - 1 };
        others.resize_with(others_needed.max(others.len()), Runner::default);

        let reader;
        let mut parties = vec![match judge {
            JudgeSide::Interactor(launch, wiring, read_ruling)
            | JudgeSide::Tool { launch, wiring, read_ruling, .. } => {
                let by_words = self.word_reader.clone();
                reader = StatusAndWordsReader { by_status: read_ruling, by_words };
                Party::Interactor { runner, launch: *launch, wiring, reader: &reader }
            }
            JudgeSide::InProcess(judge) => Party::InProcess(judge),
            JudgeSide::Person(person) => Party::Person(person),
        }];

        let launch_for_tool;
        let mut starter = None;
        match (solution, stand_in_listener) {
            (SolutionSide::Person(person), None) if numbers.len() == 1 => {
                parties.push(Party::Person(person));
            }
            (SolutionSide::Person(_), _) => {
                return Err(Error::input("you can play only where the judge talks to one process"));
            }
            (SolutionSide::Program(program), Some(stand_in_listener)) => {
                launch_for_tool = move |runner: &mut Runner, arguments: &[OsString]| {
                    launch_settings.launch(program, runner, arguments).map(|(launch, _)| launch)
                };
                starter = Some(SolutionStarter {
                    stand_in_listener,
                    runners: others.iter_mut(),
                    program,
                    launch: &launch_for_tool,
                });
            }
            (SolutionSide::Program(program), None) => {
                for (number, runner) in numbers.zip([first].into_iter().chain(others)) {
                    let (launch, wiring) =
                        plan.prepare(number, &launch_settings, program, runner)?;
                    parties.push(Party::Solution { runner, launch, wiring, program });
                }
            }
        }

        let session = Session {
            parties,
            first_number: plan.numbers.as_ref().map(|numbers| numbers.start),
            starter,
            settings: *settings,
            transcript: &mut self.transcript,
            listener,
            scheduler,
        };
        session.play()
    }

    /// Runs a test of the judge, whose result later cases will rely on. Fails if the case has been
    /// cancelled meanwhile, as the test may then have seen only a part of what the judge does.
    pub fn testing_judge<T>(&mut self, test: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let scheduler = self.assignment.scheduler;
        scheduler.deadline().excuse_for_judge_test(|| {
            let result = test(self);
            scheduler.check().and(result)
        })
    }

    /// Locks what is known about the judge. Another worker may hold the lock while it tests the judge.
    pub fn lock_judge_facts<'m, T>(&self, facts: &'m Mutex<T>) -> MutexGuard<'m, T> {
        let wait = || facts.lock().unwrap_or_else(PoisonError::into_inner);
        let deadline = self.assignment.scheduler.deadline();
        facts.try_lock().ok().unwrap_or_else(|| deadline.excuse_for_judge_test(wait))
    }

    /// The longer silence limit with which the case should be played again, if the outcome comes
    /// from a session that was cut short.
    pub fn retry_with(&self) -> Option<SilenceLimit> {
        // A protocol that has put a ruling in place of the session's cause has decided the case.
        self.outcome.cause.failure()?;
        self.outcome.retry_with.filter(|&longer| longer > self.assignment.settings.patience)
    }

    /// The result of a trial that the solution's deadline has ended.
    pub fn cut_off(self, cause: Cause) -> (Outcome, CaseArtifacts) {
        let mut outcome = Outcome::new(cause);
        outcome.size = self.assignment.case.size;
        outcome.usage.wall = self.began.elapsed();
        let transcript = if self.transcript.lines > 0 { Some(self.transcript) } else { None };
        (outcome, CaseArtifacts { transcript, ..CaseArtifacts::default() })
    }

    /// Adds the diagnosis of a failure to the outcome. Returns the outcome, and the artifacts that
    /// can be saved as files. Fails if the machine caused the failure, as with a full disk.
    pub fn finish(mut self) -> Result<(Outcome, CaseArtifacts)> {
        machine::check(
            &mut self.outcome,
            &self.assignment.settings.limits,
            &mut self.runners.solution,
            self.began,
        )?;
        if let SolutionSide::Program(program) = self.assignment.solution {
            diagnosis::examine(program, &mut self.outcome);
        }
        self.outcome.size = self.outcome.size.or(self.assignment.case.size);
        let was_relayed = self.outcome.counts.exchanges.is_some();
        let transcript = if was_relayed { Some(self.transcript) } else { None };
        Ok((self.outcome, CaseArtifacts { transcript, ..self.artifacts }))
    }
}
