//! Giving a case of the user's own what the problem's cases have: their frame, and an answer.

use std::time::Duration;

use super::interactor::advise;
use super::trial::{Assignment, Protocol, Runners, SolutionSide, Trial};
use crate::error::{Error, Result};
use crate::files;
use crate::model::case::Input;
use crate::model::finding::Advice;
use crate::model::limits::Settings;
use crate::model::problem::Frame;
use crate::process::program::Program;

/// The time limit of a problem's own solutions while the real one is unknown or not for them.
pub const GENEROUS_TIME: Duration = Duration::from_secs(60);

/// A right solution, and the protocol that keeps its output unchecked.
pub struct Answerer {
    pub protocol: Box<dyn Protocol + Sync>,
    pub program: Program,
    /// The least that it gets.
    pub memory_mib: u64,
}

impl Answerer {
    /// The limits of `assignment` are for the solution under test.
    pub fn answer(&self, assignment: Assignment<'_>, runners: &mut Runners) -> Result<Vec<u8>> {
        let mut settings: Settings = *assignment.settings;
        (settings.limits.time, settings.limits.wall) = (GENEROUS_TIME, None);
        settings.limits.memory_mib = settings.limits.memory_mib.max(self.memory_mib);
        let solution = SolutionSide::Program(&self.program);
        let mut trial = Trial::new(
            Assignment { solution, settings: &settings, listener: None, ..assignment },
            runners,
        );
        self.protocol.judge(&mut trial)?;
        let (outcome, evidence) = trial.finish()?;
        match evidence.tout.filter(|_| outcome.cause.is_accepted()) {
            Some(tout) => Input::Exact(tout).bytes(),
            None => Err(Error::judge(format!(
                "test {} has no answer file, and the main solution fails on it: {}",
                assignment.case.name, outcome.cause
            ))),
        }
    }
}

pub struct Completing {
    pub protocol: Box<dyn Protocol + Sync>,
    pub frame: Frame,
    pub answerer: Option<Answerer>,
    /// What is added to a fault of the judge's.
    pub hint: Option<Advice>,
}

impl Protocol for Completing {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        let mut case = trial.assignment.case.clone();
        if !self.frame.header.is_empty() {
            let input = case.input.bytes()?;
            if !input.starts_with(self.frame.header.trim_ascii_end()) {
                case.input = Input::text(self.frame.around(&input));
            }
        }
        if let Some(answerer) = self.answerer.as_ref().filter(|_| case.answer.is_none()) {
            let answer =
                answerer.answer(Assignment { case: &case, ..trial.assignment }, trial.runners)?;
            let path = trial.runners.judge.fresh_folder("reference")?.join("answer");
            files::write(&path, answer)?;
            case.answer = Some(path);
        }
        let mut own = Trial::new(Assignment { case: &case, ..trial.assignment }, trial.runners);
        own.memory = trial.memory;
        self.protocol.judge(&mut own)?;
        self.hint.iter().for_each(|hint| advise(&mut own, hint.clone()));
        (trial.outcome, trial.evidence, trial.transcript) =
            (own.outcome, own.evidence, own.transcript);
        Ok(())
    }
}
