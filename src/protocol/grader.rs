//! The `grader` dialect: the solution is built with a program that calls its functions.

use super::batch;
use super::checker::Checking;
use super::interactor::JudgeFiles;
use super::staging::Staging;
use super::trial::{Protocol, SolutionSide, Trial};
use crate::error::{Error, Result};

pub struct Grader {
    pub checking: Checking,
    pub has_two_steps: bool,
}

impl Protocol for Grader {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        if matches!(trial.assignment.solution, SolutionSide::Person(_)) {
            return Err(Error::input(
                "a grader calls the solution's functions, so there is no dialogue to play",
            ));
        }
        self.checking.require_answer(trial)?;
        let files = JudgeFiles::new(&mut trial.runners.judge)?;
        let (input, output) = (trial.assignment.case.input.bytes()?, files.path("tout"));
        let has_ended_well = if self.has_two_steps {
            batch::play(trial, input, &output, &Staging::first_step())? && {
                let second = Staging::second_step(
                    &trial.runners.solution,
                    &trial.assignment.settings.limits,
                )?;
                batch::play(trial, Vec::new(), &output, &second)?
            }
        } else {
            batch::play(trial, input, &output, &Staging::default())?
        };
        if has_ended_well { self.checking.check(trial, &files) } else { Ok(()) }
    }
}
