//! Words that are no command.

use std::collections::BTreeSet;

use crate::engine::audit::campaign::Campaign;
use crate::engine::audit::dialogue::{Exchange, quote};
use crate::engine::audit::grammar::Grammar;
use crate::engine::audit::recording::Recording;
use crate::engine::audit::suspect::DialogueEdit;
use crate::error::Result;
use crate::model::audit::AuditKind;

/// Puts junk in place of each mark, and sends a line of junk before the solution's first line.
pub fn check<'a>(
    campaign: &mut Campaign<'a>,
    grammar: &Grammar,
    recordings: &[&'a Recording],
) -> Result<()> {
    let (mut edits, mut tried_marks) = (Vec::new(), BTreeSet::new());
    for &recording in recordings {
        let dialogue = &recording.dialogue;
        for index in dialogue.spoken() {
            let exchange = &dialogue.0[index];
            let Some(mark) = grammar.mark_of(exchange) else { continue };
            if tried_marks.insert(mark.clone()) {
                let mut tokens = exchange.tokens(0);
                tokens[0] = junk_for(&mark).to_owned();
                let line = tokens.join(" ");
                let deed = format!("sends {} in place of {}", quote(&line), exchange.quoted());
                let script = dialogue.with_line(index, 0, line);
                edits.push(((), DialogueEdit::new(recording, script, deed)));
            }
        }
    }
    edits.extend(
        recordings.first().and_then(|first| junk_line(grammar, first)).map(|edit| ((), edit)),
    );
    let tried = campaign.try_edits("junk commands", edits)?;
    campaign.suspect_first_accepted(AuditKind::Junk, &tried);
    Ok(())
}

/// A word that the judge can read in the same way as the mark, but that no protocol is likely to use.
fn junk_for(mark: &str) -> &'static str {
    if mark.parse::<i64>().is_ok() {
        "97"
    } else if mark.len() == 1 {
        "~"
    } else {
        "junk"
    }
}

/// Returns `None` if `junk` may be a legal first line. That is so if the solution begins with a free
/// word, or with a message that the judge only passes on.
fn junk_line<'a>(grammar: &Grammar, recording: &'a Recording) -> Option<DialogueEdit<'a>> {
    let dialogue = &recording.dialogue;
    let index = dialogue.spoken().next()?;
    let first = &dialogue.0[index];
    let is_number = first.tokens(0).first()?.parse::<f64>().is_ok() && !first.is_binary();
    if grammar.mark_of(first).is_none() && (!is_number || first.replies.is_empty()) {
        return None;
    }
    let script = dialogue.spliced(index..index, [Exchange::saying(first.start, "junk")]);
    Some(DialogueEdit::new(recording, script, "begins with the line `junk`".to_owned()))
}
