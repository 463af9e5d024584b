//! Dialogues that go on after their answer.

use crate::engine::audit::campaign::Campaign;
use crate::engine::audit::dialogue::Exchange;
use crate::engine::audit::recording::Recording;
use crate::engine::audit::suspect::{DialogueEdit, Suspect};
use crate::error::Result;
use crate::model::audit::AuditKind;

#[derive(Clone, Copy, PartialEq, Eq)]
enum FurtherLine {
    Junk,
    /// The solution's last lines come once more.
    Repeat,
}

pub struct PlayedTrailing<'a> {
    pub suspect: Option<Suspect<'a>>,
    /// The judge accepts the last move a second time, but no junk after it.
    pub takes_further_moves: bool,
}

pub fn play<'a>(
    campaign: &mut Campaign<'a>,
    recordings: &[&'a Recording],
) -> Result<PlayedTrailing<'a>> {
    let mut edits = Vec::new();
    for &recording in recordings {
        let dialogue = &recording.dialogue;
        let Some(last) = dialogue.spoken().next_back().map(|index| &dialogue.0[index]) else {
            continue;
        };
        // The line goes after all that the judge says to this start of the solution.
        let own_last = dialogue.0.iter().rposition(|exchange| exchange.start == last.start);
        let end = own_last.map_or(0, |index| index + 1);
        let repeat = Exchange { replies: Vec::new(), is_edited: true, ..Exchange::clone(last) };
        let further = [
            (FurtherLine::Junk, Exchange::saying(last.start, "junk")),
            (FurtherLine::Repeat, repeat),
        ];
        for (label, exchange) in further {
            let deed = format!("sends {} after its last line", exchange.quoted());
            let script = dialogue.spliced(end..end, [exchange]);
            edits.push((label, DialogueEdit::new(recording, script, deed)));
        }
    }
    let tried = campaign.try_edits("further output", edits)?;
    let first_accepted = |label| tried.iter().find(|one| one.label == label && one.is_accepted());
    let accepted_junk = first_accepted(FurtherLine::Junk);
    Ok(PlayedTrailing {
        suspect: accepted_junk.map(|one| one.edit.clone().accepted_as(AuditKind::TrailingOutput)),
        takes_further_moves: accepted_junk.is_none()
            && first_accepted(FurtherLine::Repeat).is_some(),
    })
}
