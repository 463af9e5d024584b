//! The `plain` dialect: the input file is the one argument, and the exit status is the verdict.

use super::interactor::{Interactor, JudgeFiles, worded};
use super::trial::{Protocol, Trial};
use crate::error::Result;
use crate::kit::serve::Dialect;
use crate::kit::verdict::Verdict;
use crate::model::case::Input;
use crate::model::cause::{Fault, JudgeProgram, Ruling};
use crate::text::last_line;

pub struct Plain(pub Interactor);

impl Protocol for Plain {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        let paths = match trial.assignment.case.input {
            Input::None => Vec::new(),
            _ => vec![JudgeFiles::new(&mut trial.runners.judge)?.input(trial)?],
        };
        self.0.play(trial, Dialect::Plain, &paths, read_ruling).map(drop)
    }
}

pub fn read_ruling(code: i32, stderr: &str) -> Ruling {
    let program = JudgeProgram::Interactor;
    match code {
        0 => worded(Verdict::Accepted, program, last_line(stderr)),
        1 => worded(Verdict::WrongAnswer, program, last_line(stderr)),
        _ => Ruling::fault(
            program,
            Fault::UnknownStatus { code, dialect: Dialect::Plain, said: None },
        ),
    }
}
