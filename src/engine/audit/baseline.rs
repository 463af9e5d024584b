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

/// Plays an accepted dialogue twice, since a judge that uses randomness may repeat itself once by
/// chance. Returns the recording with what the plays show, and the result of the second.
pub fn establish(
    examiner: &Examiner<'_>,
    worker: &mut Worker,
    recording: &Recording,
) -> Result<(Recording, Examination)> {
    let time = examiner.hang_time(recording);
    let began = Instant::now();
    let first =
        examiner.play(worker, &DialogueEdit { keeps_form: false, ..unchanged(recording) }, time)?;
    let mut established = Recording { duration: began.elapsed(), ..recording.clone() };
    if first.script != recording.dialogue {
        // The script has waited in vain. A judge may send its last lines only once the solution has
        // ended, and a solution that does not read them has no need of a flush.
        established.dialogue = recording.dialogue.without_closing_waits();
    }
    let second = examiner.examine(worker, &unchanged(&established), time)?;

    let is_repeated = |examination: &Examination| -> Result<bool> {
        Ok(examination.play.ending == PlayEnding::Accepted
            && examination.play.outcome.cause.score() == recording.score
            && Dialogue::of(&examination.play.transcript)?.judges_side()
                == recording.dialogue.judges_side())
    };
    established.is_repeatable = is_repeated(&first)? && is_repeated(&second)?;
    established.passes_checks = second.crash.is_none() && !second.was_slow;
    Ok((established, second))
}
