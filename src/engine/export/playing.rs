//! Playing one case against a judge that is exported, or against its export.

use crate::engine::context::Engine;
use crate::engine::prepare::PreparedProblem;
use crate::engine::worker::Worker;
use crate::error::{Error, ErrorContext, Result};
use crate::files;
use crate::judge_api::verdict::Verdict;
use crate::model::case::Case;
use crate::model::limits::CaseSettings;
use crate::model::outcome::Outcome;
use crate::process::program::Program;
use crate::protocol::trial::{Assignment, Protocol};

/// How a solution did on one case.
#[derive(Clone)]
pub struct PlayedCase {
    pub outcome: Outcome,
    /// The transcript. It is `None` if it is far too long to be a sample.
    pub dialogue: Option<Vec<u8>>,
}

impl PlayedCase {
    pub fn verdict(&self) -> Verdict {
        self.outcome.cause.verdict()
    }

    pub fn is_accepted(&self) -> bool {
        self.outcome.cause.is_accepted()
    }
}

/// A judge and the limits under which it is played.
#[derive(Clone, Copy)]
pub struct JudgeUnderTest<'a> {
    pub engine: &'a Engine<'a>,
    pub protocol: &'a (dyn Protocol + Sync),
    pub settings: &'a CaseSettings,
}

impl<'a> JudgeUnderTest<'a> {
    pub fn of(engine: &'a Engine<'a>, prepared: &'a PreparedProblem) -> Self {
        Self { engine, protocol: &*prepared.protocol, settings: &prepared.settings }
    }

    pub fn play(self, worker: &mut Worker, solution: &Program, case: &Case) -> Result<PlayedCase> {
        worker.pin();
        let assignment = Assignment::new(solution, case, self.settings, self.engine.cancel);
        let (outcome, artifacts) = worker.judge(self.protocol, assignment)?;
        let mut dialogue = Vec::new();
        if let Some(transcript) = &artifacts.transcript {
            transcript.write_to(&mut dialogue).cannot("read a transcript")?;
        }
        let dialogue = (dialogue.len() as u64 <= files::MIB).then_some(dialogue);
        Ok(PlayedCase { outcome, dialogue })
    }
}

/// Fails if the judge has failed, since such a judge must not be exported.
pub fn require_ruling(outcome: &Outcome, solution_name: &str, case: &Case) -> Result<()> {
    if outcome.cause.verdict() == Verdict::JudgeError {
        return Err(Error::judge(format!(
            "with {solution_name} on case {}, {}",
            case.name, outcome.cause
        )));
    }
    Ok(())
}
