//! The `testlib` dialect of Codeforces and Polygon: an interactor, maybe a second run, and then
//! a checker that reads what the interactor wrote to TOUT.

use super::batch;
use super::checker::Checking;
use super::interactor::{Interactor, JudgeFiles, rename};
use super::rulings::{testlib_ruling, with_ratio};
use super::staging::Staging;
use super::trial::{Protocol, Trial};
use crate::error::Result;
use crate::files;
use crate::model::case::{self, Input};
use crate::model::cause::JudgeProgram;
use crate::model::dialect::Dialect;
use crate::model::problem::SecondRun;

pub struct Testlib {
    pub interactor: Interactor,
    pub checking: Checking,
    pub second_run: Option<SecondRun>,
    pub has_ratios: bool,
}

impl Protocol for Testlib {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        let files = JudgeFiles::new(&mut trial.runners.judge)?;
        let paths = [files.input(trial)?, files.copy(&Input::None, "tout")?, files.answer(trial)?];
        let [input, tout, _] = &paths;
        let read = |code, stderr: &str| {
            let ruling = testlib_ruling(JudgeProgram::Interactor, code, stderr);
            if self.has_ratios { with_ratio(ruling, code, stderr) } else { ruling }
        };
        let mut is_accepted = self.interactor.play(trial, Dialect::Testlib, &paths, read)?;
        if let Some(second_run) = self.second_run.filter(|_| is_accepted) {
            rename(tout, input)?;
            is_accepted = match second_run {
                SecondRun::Interactive => {
                    self.interactor.play(trial, Dialect::Testlib, &paths, read)?
                }
                SecondRun::Batch => batch::play(
                    trial,
                    files::read(input, case::LARGEST_MIB)?,
                    tout,
                    &Staging::default(),
                )?,
            };
        }
        if is_accepted { self.checking.check(trial, &files) } else { Ok(()) }
    }
}
