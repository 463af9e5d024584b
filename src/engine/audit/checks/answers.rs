//! Answers that are changed, cut or lengthened.
//!
//! Many problems have several right answers, so one accepted change shows little. A judge is
//! suspected only if it accepts every change of one kind at one place, in all the recordings.

use std::collections::BTreeMap;
use std::ops::Range;

use super::values::{LikelyBounds, ValueChange, as_integer, is_permutation, other_values};
use crate::engine::audit::campaign::{Campaign, TriedEdit};
use crate::engine::audit::dialogue::{Dialogue, quote, tokens_of};
use crate::engine::audit::grammar::Grammar;
use crate::engine::audit::recording::Recording;
use crate::engine::audit::suspect::DialogueEdit;
use crate::error::Result;
use crate::model::audit::AuditKind;

/// How many changes of one kind must be accepted, if there are that many recordings.
const LEAST_CHANGES: usize = 2;
/// The last move of a game is often free, so more is asked of it.
const LEAST_CHANGES_OF_MOVE: usize = 4;

/// Which value of which answer is changed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ValuePlace {
    Last,
    First,
    Middle,
    /// The last value in the answer to the first of several tests.
    OfEarlierTest,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum AnswerChange {
    Value(ValuePlace, ValueChange),
    /// The last value is left out.
    Cut,
}

/// Where a token stands in a dialogue.
#[derive(Clone, Copy, PartialEq, Eq)]
struct TokenPlace {
    exchange: usize,
    line: usize,
    token: usize,
}

type LabelledEdits<'a> = Vec<(AnswerChange, DialogueEdit<'a>)>;

/// Returns the recordings in which the judge has rejected a changed value of the last answer.
pub fn check<'a>(
    campaign: &mut Campaign<'a>,
    grammar: &Grammar,
    recordings: &[&'a Recording],
) -> Result<Vec<&'a Recording>> {
    let mut edits = Vec::new();
    for &recording in recordings {
        edits.extend(edits_of_last_answer(grammar, recording));
    }
    for (recording, index) in needed_earlier_answers(campaign, grammar, recordings)? {
        let values = values_in(grammar, &recording.dialogue, index..index + 1);
        if let Some(&(place, _)) = values.last() {
            edits.extend(value_edits(recording, place, ValuePlace::OfEarlierTest));
        }
    }
    let tried = campaign.try_edits("changed answers", edits)?;

    let mut groups: BTreeMap<AnswerChange, Vec<&TriedEdit<'a, _>>> = BTreeMap::new();
    tried.iter().for_each(|one| groups.entry(one.label).or_default().push(one));
    let least = match grammar.ends_with_move {
        true => LEAST_CHANGES_OF_MOVE,
        false => LEAST_CHANGES.min(recordings.len()),
    };
    let unchecked = groups
        .values()
        .find(|group| group.len() >= least && group.iter().all(|one| one.is_accepted()));
    // After a move to which the judge replies, the game may go on, and the judge sees an early end.
    if !(grammar.ends_with_move && grammar.is_last_line_answered) {
        let suspect = unchecked.map(|group| group[0].edit.clone());
        campaign.suspects.extend(suspect.map(|edit| edit.accepted_as(AuditKind::ChangedAnswer)));
    }

    let shows_checking = |one: &&TriedEdit<'a, AnswerChange>| {
        one.is_rejected()
            && matches!(one.label, AnswerChange::Value(place, _) if place != ValuePlace::OfEarlierTest)
    };
    Ok(tried.iter().filter(shows_checking).map(|one| one.edit.recording).collect())
}

/// The first answer of each recording with several tests. One that the judge can do without is left
/// out, since it was only a guess.
fn needed_earlier_answers<'a>(
    campaign: &mut Campaign<'a>,
    grammar: &Grammar,
    recordings: &[&'a Recording],
) -> Result<Vec<(&'a Recording, usize)>> {
    let omission = |&recording: &&'a Recording| {
        let dialogue = &recording.dialogue;
        let index = grammar.earlier_answer(dialogue)?;
        let deed = format!("leaves out {}", dialogue.0[index].quoted());
        Some((index, DialogueEdit::new(recording, dialogue.spliced(index..index + 1, []), deed)))
    };
    let omissions = recordings.iter().filter_map(omission).collect();
    let tried = campaign.try_edits("missing answers", omissions)?;
    let needed = tried.iter().filter(|one| !one.examination.play.outcome.cause.is_accepted());
    Ok(needed.map(|one| (one.edit.recording, one.label)).collect())
}

fn edits_of_last_answer<'a>(grammar: &Grammar, recording: &'a Recording) -> LabelledEdits<'a> {
    let dialogue = &recording.dialogue;
    let (places, values): (Vec<TokenPlace>, Vec<String>) =
        values_in(grammar, dialogue, grammar.answer(dialogue)).into_iter().unzip();
    let Some(last) = places.len().checked_sub(1) else { return Vec::new() };
    let mut chosen =
        vec![(last, ValuePlace::Last), (last / 2, ValuePlace::Middle), (0, ValuePlace::First)];
    chosen.retain(|&(index, name)| match name {
        ValuePlace::Middle => index > 0,
        ValuePlace::First => last > 0,
        _ => true,
    });
    let mut edits = Vec::new();
    for (index, name) in chosen {
        edits.extend(value_edits(recording, places[index], name));
    }
    if is_permutation(&values) {
        for (one, other) in [(0, last), (last - 1, last)] {
            let half = with_token(dialogue, places[one], &values[other]);
            let script = with_token(&half, places[other], &values[one]);
            let deed = format!("swaps {} and {} in its answer", values[one], values[other]);
            let label = AnswerChange::Value(ValuePlace::Last, ValueChange::Swapped);
            edits.push((label, DialogueEdit::well_formed(recording, script, deed)));
        }
    }
    let deed = format!("leaves {} out of its answer", quote(&values[last]));
    let cut = DialogueEdit::new(recording, with_token(dialogue, places[last], ""), deed);
    // A line of one token would be left empty, which is the same as stopping before it.
    if last > 0 || places[last].token > 0 {
        edits.push((AnswerChange::Cut, cut));
    }
    edits
}

/// The tokens of these exchanges, without their marks.
fn values_in(
    grammar: &Grammar,
    dialogue: &Dialogue,
    exchanges: Range<usize>,
) -> Vec<(TokenPlace, String)> {
    let mut values = Vec::new();
    for exchange in exchanges.filter(|&index| !dialogue.0[index].is_binary()) {
        for (line, said) in dialogue.0[exchange].said.iter().enumerate() {
            let marks = usize::from(grammar.mark_of_line(said).is_some());
            let tokens = tokens_of(said).into_iter().enumerate().skip(marks);
            values.extend(tokens.map(|(token, text)| (TokenPlace { exchange, line, token }, text)));
        }
    }
    values
}

fn value_edits(recording: &Recording, place: TokenPlace, name: ValuePlace) -> LabelledEdits<'_> {
    let dialogue = &recording.dialogue;
    let old = &dialogue.0[place.exchange].tokens(place.line)[place.token];
    let answer = if name == ValuePlace::OfEarlierTest { "first answer" } else { "answer" };
    let edit = |(change, new): (ValueChange, String)| {
        let deed = format!("changes {} to {} in its {answer}", quote(old), quote(&new));
        let script = with_token(dialogue, place, &new);
        (AnswerChange::Value(name, change), DialogueEdit::new(recording, script, deed))
    };
    other_values(old, bounds_of(dialogue)).into_iter().map(edit).collect()
}

fn with_token(dialogue: &Dialogue, place: TokenPlace, new: &str) -> Dialogue {
    let mut tokens = dialogue.0[place.exchange].tokens(place.line);
    tokens[place.token] = new.to_owned();
    dialogue.with_line(place.exchange, place.line, tokens.join(" ").trim_end())
}

fn bounds_of(dialogue: &Dialogue) -> LikelyBounds {
    let tokens = dialogue.0.iter().flat_map(|exchange| &exchange.said).flat_map(tokens_of);
    let numbers: Vec<i128> = tokens.filter_map(|token| as_integer(&token)).collect();
    LikelyBounds {
        least: numbers.iter().copied().min().unwrap_or(1),
        greatest: numbers.iter().copied().max().unwrap_or(1),
    }
}
