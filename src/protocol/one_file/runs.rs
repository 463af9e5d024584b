//! Starting a one-file judge in one of its modes, and reading how such a run has ended.

use super::backtrace;
use super::report::{KitEnding, KitReport};
use super::source::JudgeSource;
use crate::error::Result;
use crate::model::cancel::Scheduler;
use crate::model::case::Input;
use crate::model::cause::{JudgeFault, JudgeProgram, Ruling};
use crate::model::dialect::Dialect;
use crate::model::limits::JudgeLimits;
use crate::os::{ExitStatus, Launch};
use crate::process::runner::Runner;
use crate::protocol::interactor::Interactor;
use crate::protocol::judge_files::JudgeFiles;
use crate::protocol::rulings;

/// What the kit is asked to do.
#[derive(Clone, Copy)]
pub enum KitMode {
    /// The judge asks colloq for each value of a new case, and stops at its first read.
    Draw,
    /// As `Draw`, for one case after another.
    Draws,
    /// As `Draws`, but the judge goes on, and reads from a recorded dialogue.
    Rivals,
    /// The judge reads a case file, and lists its draws on stdout.
    Check,
    /// The judge reads a case file, and has colloq check each draw.
    Trace,
    /// The judge is an interactor.
    Play,
    /// As `Play`, but the solution may go on far past its budget.
    Count,
    /// The judge reports what its compiled code can do.
    Describe,
}

impl KitMode {
    fn argument(self) -> &'static str {
        match self {
            Self::Draw => "draw",
            Self::Draws => "draws",
            Self::Rivals => "rivals",
            Self::Check => "check",
            Self::Trace => "trace",
            Self::Play => "play",
            Self::Count => "count",
            Self::Describe => "describe",
        }
    }
}

/// The result of a run with no solution.
pub struct SoloRun {
    /// The kit's report, or else the fault with which the judge has ended.
    pub report: Result<KitReport, Ruling>,
    /// The judge's stdout, which has a line `TEST LINE CALL VALUES` for each draw.
    pub listing: String,
}

/// A judge, with all that is needed to run it on one worker.
pub struct KitRunner<'a> {
    pub judge: &'a Interactor,
    pub source: &'a JudgeSource,
    /// The subtask of the cases that the judge draws, if it has subtasks.
    pub subtask: usize,
    pub runner: &'a mut Runner,
    pub files: &'a JudgeFiles,
    pub limits: JudgeLimits,
    pub scheduler: &'a dyn Scheduler,
}

impl KitRunner<'_> {
    /// Prepares a start of the judge, and clears the report of the last run.
    pub fn launch(&mut self, mode: KitMode) -> Result<Launch> {
        // A blank line is no report. Emptying the file would cost a flush to disk.
        Input::text("\n").copy_to(&self.files.report())?;
        let mut arguments = self.judge.arguments.clone();
        let folder = self.files.path("");
        arguments.extend([mode.argument().into(), self.files.input().into(), folder.into()]);
        let mut launch = self.judge.launch(self.runner, self.limits, &arguments)?;
        // Without a fixed seed, the order of a set would differ between the run that draws and the
        // run that plays.
        launch.environment.push(("PYTHONHASHSEED".into(), "0".into()));
        // The assertions in a judge's own modules are checks too, so they must stay on.
        launch.environment.push(("PYTHONOPTIMIZE".into(), "".into()));
        Ok(launch)
    }

    /// Has the judge read the case with no solution.
    pub fn run_alone(&mut self, mode: KitMode) -> Result<SoloRun> {
        let launch = self.launch(mode)?;
        let finished = self.runner.run_to_completion(launch, b"", self.limits, self.scheduler)?;
        let listing =
            String::from_utf8_lossy(&finished.output("the judge's draws", 1024)?).into_owned();
        let report = KitReport::read(&self.files.report());
        let report = match (report.ending, finished.status) {
            (_, Err(overrun)) => Err(judge_fault(JudgeFault::Overran(overrun))),
            (None, Ok(status)) => Err(ruling_without_report(status, &finished.stderr)),
            (Some(KitEnding::Mistake), _) => Err(self.ruling_on_mistake(&report)),
            _ => Ok(report),
        };
        Ok(SoloRun { report, listing })
    }

    /// Makes the fault for a mistake that the kit has reported, with the line of source at fault.
    pub fn ruling_on_mistake(&mut self, report: &KitReport) -> Ruling {
        let exact_line = backtrace::innermost_line(
            &report.frames,
            &self.source.name,
            &self.judge.program,
            self.runner,
            self.scheduler,
        );
        let line = exact_line.unwrap_or(report.line);
        judge_fault(JudgeFault::Mistake {
            file: self.source.name.clone(),
            line,
            is_exact: exact_line.is_some() || self.source.is_python,
            code: self.source.line(line).to_owned(),
            text: report.message.clone(),
        })
    }
}

pub fn judge_fault(fault: JudgeFault) -> Ruling {
    Ruling::fault(JudgeProgram::Interactor, fault)
}

/// Makes the fault for a judge that has ended before its kit could write a report.
pub fn ruling_without_report(status: ExitStatus, stderr: &str) -> Ruling {
    rulings::of_exit(JudgeProgram::Interactor, Dialect::Plain, status, stderr, |_, _| {
        judge_fault(JudgeFault::GaveNoReport)
    })
}
