//! A saved dialogue or a statement's sample as a judge.

mod likeness;
mod sample;
mod script;

use std::collections::BTreeMap;
use std::path::Path;

use sample::SampleJudge;
use script::Script;

use super::trial::{JudgeSide, Protocol, Trial};
use crate::error::Result;
use crate::model::sample::Sample;
use crate::model::transcript_reader::TranscriptReader;

pub struct Replay {
    /// By the name of the case. Any other case is a transcript.
    pub samples: BTreeMap<String, Sample>,
    pub tolerance: f64,
}

impl Protocol for Replay {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        let case = trial.assignment.case;
        if let Some(sample) = self.samples.get(&case.name) {
            return trial
                .play(JudgeSide::InProcess(&mut SampleJudge::new(sample, self.tolerance)))
                .map(drop);
        }
        let lines = TranscriptReader::open(case.input.path().unwrap_or(Path::new("")))?;
        let mut script = Script::new(lines, self.tolerance);
        while trial.play(JudgeSide::InProcess(&mut script))? && script.has_next_pass {}
        script.error.map_or(Ok(()), Err)
    }
}
