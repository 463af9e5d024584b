//! The `cms` dialect: a manager that talks to each of the solution's processes over named pipes.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::sync::Mutex;

use super::case_completer::GENEROUS_TIME;
use super::checker::OutputCheck;
use super::interactor::Interactor;
use super::judge_files::JudgeFiles;
use super::rulings::cms::{HAS_RULED, printed_score, read_ruling};
use super::rulings::message::ruling_with_message;
use super::staging::{ProcessPlan, redirect_to_files};
use super::trial::{Assignment, JudgeSide, Protocol, SolutionSide, Trial};
use super::wiring::WiringSearch;
use super::{excerpt, rulings};
use crate::diagnosis;
use crate::error::{ErrorContext, Result};
use crate::judge_api::verdict::Verdict;
use crate::model::cause::{Cause, JudgeFault, JudgeProgram, Ruling, RulingReason};
use crate::model::dialect::{Dialect, ProcessLayout};
use crate::model::finding::Advice;
use crate::os;
use crate::process::sandbox;
use crate::session::NamedPipes;

const PROGRAM: JudgeProgram = JudgeProgram::Manager;

/// What a manager prints on its stdout.
#[derive(Clone)]
pub enum ManagerStdout {
    Score,
    /// The manager prints an output that must be checked.
    Output(OutputCheck),
    /// The package does not say which of the two it is.
    ScoreOrOutput(OutputCheck),
}

impl ManagerStdout {
    /// How to check what the manager has printed, unless that is a score.
    fn check_for(&self, printed: &str) -> Option<&OutputCheck> {
        match self {
            Self::Output(check) => Some(check),
            Self::ScoreOrOutput(check) if printed_score(printed).is_none() => Some(check),
            Self::ScoreOrOutput(_) | Self::Score => None,
        }
    }
}

/// Judges with a manager, after finding out what its package leaves open: how it reaches the
/// solution, and what it prints.
pub struct CmsProtocol {
    manager: Interactor,
    stdout: ManagerStdout,
    wiring: WiringSearch,
    /// The result of [`Self::is_checker_needed`], once the model solution has shown it.
    needs_checker: Mutex<Option<bool>>,
}

impl Protocol for CmsProtocol {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        let processes = self.wiring.choose(trial, |attempt, processes| {
            self.wired(self.stdout.clone(), processes).play(attempt).map(drop)
        })?;
        let stdout = match &self.stdout {
            ManagerStdout::ScoreOrOutput(check) if self.is_checker_needed(trial, processes)? => {
                ManagerStdout::Output(check.clone())
            }
            ManagerStdout::ScoreOrOutput(_) => ManagerStdout::Score,
            known => known.clone(),
        };
        self.wired(stdout, processes).judge(trial)?;
        trial.outcome.warnings.extend(self.wiring.note_on(processes));
        Ok(())
    }
}

impl CmsProtocol {
    pub fn new(manager: Interactor, stdout: ManagerStdout, wiring: WiringSearch) -> Self {
        Self { manager, stdout, wiring, needs_checker: Mutex::new(None) }
    }

    fn wired(&self, stdout: ManagerStdout, processes: ProcessLayout) -> WiredManager {
        WiredManager { manager: self.manager.clone(), stdout, processes }
    }

    /// Whether the manager prints something other than a score from 0 to 1 for the model solution.
    /// Only the model solution is asked, since any other may choose what the manager prints.
    fn is_checker_needed(&self, trial: &mut Trial<'_>, processes: ProcessLayout) -> Result<bool> {
        let mut needs_checker = trial.lock_judge_facts(&self.needs_checker);
        if let Some(known) = *needs_checker {
            return Ok(known);
        }
        let Some(model) = self.wiring.model() else { return Ok(false) };
        let mut settings = *trial.assignment.settings;
        settings.limits.time = settings.limits.time.max(GENEROUS_TIME);
        let solution = SolutionSide::Program(model);
        let assignment =
            Assignment { solution, settings: &settings, listener: None, ..trial.assignment };
        let mut attempt = Trial::new(assignment, trial.runners);
        let manager = self.wired(self.stdout.clone(), processes);
        let files = attempt.testing_judge(|attempt| manager.play(attempt))?;
        let score = printed_score(&excerpt::start_of(&files.output()));
        let is_share = score.is_some_and(|score| (0.0..=1.0).contains(&score));
        let is_needed = attempt.outcome.cause.is_accepted() && !is_share;
        *needs_checker = Some(is_needed);
        Ok(is_needed)
    }
}

/// Judges with a manager that reaches the solution in one given way.
pub struct WiredManager {
    pub manager: Interactor,
    pub stdout: ManagerStdout,
    pub processes: ProcessLayout,
}

impl Protocol for WiredManager {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        let files = self.play(trial)?;
        trial.artifacts.judge_output = Some(files.output());
        if trial.outcome.cause.is_accepted()
            && let Some(check) = self.stdout.check_for(&excerpt::start_of(&files.output()))
        {
            check.apply(trial, &files)?;
        }
        self.blame_solution_for_stub_misuse(trial);
        Ok(())
    }
}

impl WiredManager {
    /// Holds the dialogue, and leaves the manager's stdout in the output file.
    fn play(&self, trial: &mut Trial<'_>) -> Result<JudgeFiles> {
        let runner = &mut trial.runners.judge;
        let files = JudgeFiles::for_next_case(runner)?;
        let count = self.processes.count.unwrap_or(1);
        let pipes_folder = runner.fresh_folder("pipes")?;
        let pipes = pipes_of_processes(&pipes_folder, count);
        let mut arguments: Vec<OsString> =
            pipes.iter().flat_map(|pair| pair.arguments(self.processes.is_reversed)).collect();
        arguments.extend_from_slice(&self.manager.arguments);
        let limits = trial.assignment.settings.judge_limits;
        let mut launch = self.manager.launch(runner, limits, &arguments)?;
        sandbox::allow_writing(&mut launch, &pipes_folder);

        // A manager reads its case either from stdin or from this file.
        let input = Path::new(&launch.folder).join("input.txt");
        trial.assignment.case.input.copy_to(&input)?;
        let output = files.output();
        let access = redirect_to_files(File::open(&input).reading(&input)?, &output, pipes)?;
        let read = |status, stderr: &str| {
            rulings::of_exit(PROGRAM, Dialect::Cms, status, stderr, |code, stderr| {
                self.ruling(code, &excerpt::start_of(&output), stderr)
            })
        };
        let plan = ProcessPlan::numbered(0..count, self.processes);
        trial.play_staged(JudgeSide::Interactor(launch.into(), access, &read), &plan)?;
        trial.outcome.cause.name_judge(PROGRAM);
        Ok(files)
    }

    /// A manager that has printed an output accepts, and leaves the ruling to the check.
    fn ruling(&self, code: i32, stdout: &str, stderr: &str) -> Ruling {
        if code == HAS_RULED && self.stdout.check_for(stdout).is_some() {
            ruling_with_message(Verdict::Accepted, PROGRAM, None)
        } else {
            read_ruling(PROGRAM, code, stdout, stderr)
        }
    }

    /// Managers trust their stub, so they report a failure of their own when a solution exits too
    /// soon, or prints to the stdout that its stub uses. CMS simply gives such a solution the score
    /// of 0, so this turns the manager's failure into a rejection.
    fn blame_solution_for_stub_misuse(&self, trial: &mut Trial<'_>) {
        let SolutionSide::Program(program) = trial.assignment.solution else { return };
        let has_stub = program.origin.sources.iter().any(|source| source.is_attached);
        let shares_stdout = has_stub && !self.processes.has_fifos;
        let outcome = &mut trial.outcome;
        let may_be_solutions_fault =
            outcome.judge_input.had_eof || (shares_stdout && outcome.judge_input.was_read);
        if may_be_solutions_fault
            && let Cause::Ruled { ruling, .. } = &mut outcome.cause
            && let RulingReason::Fault { program: PROGRAM, fault, .. } = &ruling.reason
            && let JudgeFault::Failed(message) = fault
        {
            *ruling = ruling_with_message(Verdict::WrongAnswer, PROGRAM, Some(message));
        }
        if shares_stdout
            && !matches!(outcome.cause.verdict(), Verdict::Accepted | Verdict::JudgeError)
            && let Some(place) = diagnosis::prints_beside_stub(program)
        {
            outcome.cause =
                Cause::Advised(outcome.cause.clone().into(), Advice::PrintsBesideStub(place));
        }
    }
}

/// Names the manager's pair of pipes for each of the solution's processes.
fn pipes_of_processes(folder: &Path, count: u8) -> Vec<NamedPipes> {
    let pipes_of = |number| NamedPipes {
        input: os::pipe_name(&folder.join(format!("from-{number}"))),
        output: os::pipe_name(&folder.join(format!("to-{number}"))),
    };
    (0..count).map(pipes_of).collect()
}
