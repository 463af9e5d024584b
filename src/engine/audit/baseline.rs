//! Playing each right dialogue again unchanged, to learn what an edit of it can be compared with.

use std::time::Instant;

use super::dialogue::Dialogue;
use super::examiner::{Examination, Examiner};
use super::play::PlayEnding;
use super::recording::Recording;
use super::suspect::DialogueEdit;
use crate::engine::worker::Worker;
use crate::error::Result;

/// The right dialogue as an edit that changes nothing.
pub fn unchanged(recording: &Recording) -> DialogueEdit<'_> {
    let deed = "plays by the rules".to_owned();
    DialogueEdit::well_formed(recording, recording.dialogue.clone(), deed)
}

/// Returns the recording with what two plays of it show, and the result of the second play. A
/// judge that uses randomness may repeat itself once by chance.
pub fn establish(
    examiner: &Examiner<'_>,
    worker: &mut Worker,
    recording: &Recording,
) -> Result<(Recording, Examination)> {
    let (edit, time) = (unchanged(recording), examiner.hang_time(recording));
    let began = Instant::now();
    let first = examiner.play(worker, &edit, time)?;
    let duration = began.elapsed();
    let second = examiner.examine(worker, &edit, time)?;
    let is_repeated = |examination: &Examination| -> Result<bool> {
        Ok(examination.play.ending == PlayEnding::Accepted
            && examination.play.outcome.cause.score() == recording.score
            && Dialogue::of(&examination.play.transcript)?.judges_side()
                == recording.dialogue.judges_side())
    };
    let established = Recording {
        duration,
        is_repeatable: is_repeated(&first)? && is_repeated(&second)?,
        passes_checks: second.crash.is_none() && !second.was_slow,
        ..recording.clone()
    };
    Ok((established, second))
}
