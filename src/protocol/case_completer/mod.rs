//! Giving a case of the user's own what the problem's cases have: their frame, their
//! arguments and an answer.

mod answer_maker;
mod package_arguments;

pub use answer_maker::{AnswerMaker, GENEROUS_TIME};
pub use package_arguments::PackageArguments;

use super::trial::{Assignment, Protocol, Trial};
use crate::error::Result;
use crate::files;
use crate::model::case::{Case, Input};
use crate::model::problem_cases::InputFrame;

/// Wraps a protocol, and completes each case before that protocol judges it.
pub struct CaseCompleter {
    pub protocol: Box<dyn Protocol + Sync>,
    /// The text that the problem's own cases have before and after their content.
    pub frame: InputFrame,
    pub answer_maker: Option<AnswerMaker>,
    pub arguments: Option<PackageArguments>,
}

impl Protocol for CaseCompleter {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        let mut case = trial.assignment.case.clone();
        let note = self.arguments.as_ref().and_then(|arguments| arguments.complete(&mut case));
        self.add_frame(&mut case)?;
        self.add_answer(&mut case, trial)?;

        let assignment = Assignment { case: &case, ..trial.assignment };
        let mut completed = Trial::new(assignment, trial.runners);
        completed.memory = trial.memory;
        let judged = self.protocol.judge(&mut completed);
        // A case that is cut off at its deadline shows its dialogue too.
        trial.transcript = completed.transcript;
        judged?;
        trial.outcome = completed.outcome;
        trial.artifacts = completed.artifacts;
        trial.outcome.warnings.extend(note);
        Ok(())
    }
}

impl CaseCompleter {
    /// A case that begins with the frame's header is taken to have the whole frame.
    fn add_frame(&self, case: &mut Case) -> Result<()> {
        if self.frame.header.is_empty() {
            return Ok(());
        }
        let input = case.input.bytes()?;
        if !input.starts_with(self.frame.header.trim_ascii_end()) {
            case.input = Input::text(self.frame.around(&input));
        }
        Ok(())
    }

    fn add_answer(&self, case: &mut Case, trial: &mut Trial<'_>) -> Result<()> {
        if case.answer.is_none()
            && let Some(answer_maker) = &self.answer_maker
        {
            let assignment = Assignment { case, ..trial.assignment };
            let deadline = assignment.scheduler.deadline();
            let answer =
                deadline.charge_to_problem(|| answer_maker.answer(assignment, trial.runners))?;
            let path = trial.runners.judge.fresh_folder("reference")?.join("answer");
            files::write(&path, answer)?;
            case.answer = Some(path);
        }
        Ok(())
    }
}
