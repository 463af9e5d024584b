//! Making a long right dialogue short by leaving out most of its queries.
//!
//! Some packages have only large cases, on which each edit would take seconds. A judge with a fixed
//! secret accepts the right answer after any number of queries, so the audit can edit that instead.

use super::dialogue::Dialogue;
use super::examiner::Examiner;
use super::grammar::Grammar;
use super::play::PlayEnding;
use super::recording::Recording;
use super::suspect::DialogueEdit;
use crate::engine::worker::Worker;
use crate::error::Result;

/// Each test keeps this many of its queries.
const KEPT_QUERIES: usize = 8;

/// Returns the recording with fewer queries, if it is long and the judge accepts it so.
pub fn abridged(
    examiner: &Examiner<'_>,
    worker: &mut Worker,
    grammar: &Grammar,
    recording: &Recording,
) -> Result<Option<Recording>> {
    if recording.dialogue.is_short() || grammar.ends_with_move {
        return Ok(None);
    }
    let dialogue = with_few_queries(grammar, &recording.dialogue);
    let edit = DialogueEdit::new(recording, dialogue, "asks fewer queries".to_owned());
    let play = examiner.play(worker, &edit, examiner.hang_time(recording))?.play;
    let is_as_good = play.ending == PlayEnding::Accepted
        && play.outcome.score() != Some(0.0)
        && Dialogue::of(&play.transcript)?.judges_side() == edit.script.judges_side();
    let score = play.outcome.cause.score();
    Ok(is_as_good.then(|| Recording { dialogue: edit.script, score, ..recording.clone() }))
}

fn with_few_queries(grammar: &Grammar, dialogue: &Dialogue) -> Dialogue {
    let (mut kept, mut in_a_row) = (Vec::new(), 0);
    for exchange in &dialogue.0 {
        let is_answered_query = grammar.is_query(exchange) && !exchange.replies.is_empty();
        in_a_row = if is_answered_query { in_a_row + 1 } else { 0 };
        if in_a_row <= KEPT_QUERIES {
            kept.push(exchange.clone());
        }
    }
    Dialogue(kept)
}
