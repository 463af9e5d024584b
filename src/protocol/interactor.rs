//! Starting a judge that is a program, and playing one pass against it over stdin and stdout.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::judge_files::JudgeFiles;
use super::rulings;
use super::staging::SCRATCH_FOLDER;
use super::trial::{JudgeSide, Trial};
use crate::error::Result;
use crate::model::cause::{Cause, JudgeProgram, Ruling, RulingReason};
use crate::model::dialect::Dialect;
use crate::model::finding::Advice;
use crate::model::limits::JudgeLimits;
use crate::os::{ExitStatus, HardLimits, Launch};
use crate::process::program::{MemoryBudget, Program};
use crate::process::runner::Runner;
use crate::process::sandbox;
use crate::session::LinkAccess;

/// A program that talks to the solution: an interactor, a validator, a manager or a testing tool.
#[derive(Clone)]
pub struct Interactor {
    pub program: Program,
    /// The user's arguments. They come after those of the dialect and those of the case.
    pub arguments: Vec<OsString>,
}

impl Interactor {
    /// Prepares a start in an empty working folder, with exactly these arguments.
    pub fn launch(
        &self,
        runner: &mut Runner,
        limits: JudgeLimits,
        arguments: &[OsString],
    ) -> Result<Launch> {
        let folder = runner.fresh_folder(SCRATCH_FOLDER)?;
        let mut launch =
            self.program.launch(&folder, MemoryBudget::of(limits.memory_mib), arguments)?;
        sandbox::allow_writing(&mut launch, JudgeFiles::as_left(runner)?.folder());
        // The session enforces the time limit. This hard limit stops the judge while colloq is
        // suspended and cannot do so.
        let hard_limits = HardLimits {
            cpu: limits.time + Duration::from_secs(1),
            memory_kib: limits.memory_kib(),
        };
        Ok(Launch { hard_limits: Some(hard_limits), ..launch })
    }

    /// Plays a pass, and tells whether it is accepted. `paths` are the dialect's arguments, and
    /// `read_exit_code` gives the ruling that an exit code and the stderr stand for.
    pub fn play(
        &self,
        trial: &mut Trial<'_>,
        dialect: Dialect,
        paths: &[PathBuf],
        read_exit_code: impl Fn(i32, &str) -> Ruling,
    ) -> Result<bool> {
        self.play_ruled_by(trial, paths, |status, stderr| {
            rulings::of_exit(JudgeProgram::Interactor, dialect, status, stderr, &read_exit_code)
        })
    }

    /// Works as [`Self::play`], but `read_status` also rules on a crash or an exception.
    pub fn play_ruled_by(
        &self,
        trial: &mut Trial<'_>,
        paths: &[PathBuf],
        read_status: impl Fn(ExitStatus, &str) -> Ruling,
    ) -> Result<bool> {
        let case = trial.assignment.case;
        let mut arguments: Vec<OsString> = paths.iter().map(OsString::from).collect();
        arguments.extend_from_slice(&case.judge_arguments);
        arguments.extend_from_slice(&self.arguments);
        let limits = trial.assignment.settings.judge_limits;
        let launch = self.launch(&mut trial.runners.judge, limits, &arguments)?;
        if let Some(copy) = trial.word_reader.as_ref().and_then(|reader| reader.case_copy())
            && !copy.exists()
        {
            case.input.copy_to(copy)?;
        }
        let read_ruling = |status, stderr: &str| {
            let mut ruling = read_status(status, stderr);
            if let RulingReason::Fault { input_was_empty, .. } = &mut ruling.reason {
                // Every dialect passes the input first.
                *input_was_empty = paths.first().is_some_and(|input| is_empty_file(input));
            }
            ruling
        };
        trial.play(JudgeSide::Interactor(launch.into(), LinkAccess::Stdio, &read_ruling))
    }
}

fn is_empty_file(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.len() == 0)
}

/// Adds advice to the trial's cause, if that is a fault of the judge's with no advice yet.
pub fn advise_on_fault(trial: &mut Trial<'_>, advice: Advice) {
    let cause = &mut trial.outcome.cause;
    if cause.ruling().is_some_and(Ruling::is_fault) && !matches!(cause, Cause::Advised(..)) {
        *cause = Cause::Advised(cause.clone().into(), advice);
    }
}
