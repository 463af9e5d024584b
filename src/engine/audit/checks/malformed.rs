//! Lines that no right solution sends: numbers out of range, other tokens than are due, and odd bytes.
//!
//! The judge may accept or reject these as its statement says. They are played to see whether it
//! crashes or hangs, and whether one gets past its check of the answer.

use std::collections::BTreeSet;

use super::stops::AnswerEvidence;
use super::values::as_integer;
use crate::engine::audit::campaign::{Campaign, TriedEdit};
use crate::engine::audit::dialogue::{Dialogue, SolutionStart, quote, tokens_of};
use crate::engine::audit::grammar::Grammar;
use crate::engine::audit::recording::Recording;
use crate::engine::audit::suspect::DialogueEdit;
use crate::error::Result;
use crate::model::audit::AuditKind;

/// At most this many kinds of line are edited in one dialogue, beside its last line.
const MOST_KINDS: usize = 3;
const JUNK: &str = "junk";
const HUGE_INTEGER: &str = "99999999999999999999";
const EXTREME_INTEGERS: [&str; 4] = ["0", "-1", "2147483647", HUGE_INTEGER];
const EXTREME_REALS: [&str; 3] = ["-1", "nan", "1e999"];
/// Four bytes of a binary line, in the transcript's hexadecimal.
const EXTREME_GROUPS: [&str; 3] = ["00000000", "ffffffff", "ffffff7f"];
/// At most this many accepted edits are played again without the lines that follow them.
const MOST_CUTS: usize = 8;
/// A word of this length overflows a buffer that was sized for the statement's words.
const LONG_WORD: usize = 100_000;

/// Which of the edits a dialogue gets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum EditScope {
    All,
    /// Only the numbers just past the case's own bounds, which differ from case to case.
    NearBounds,
}

/// What an edit has done to a line of the exchange with this index.
#[derive(Clone, Copy)]
struct LineEdit {
    exchange: usize,
    /// It has put a word, or a number of 20 digits, in the place of a small number.
    spoils_number: bool,
}

pub fn check<'a>(
    campaign: &mut Campaign<'a>,
    grammar: &Grammar,
    recordings: &'a [Recording],
    evidence: &AnswerEvidence<'_>,
) -> Result<()> {
    // The longest dialogue may have kinds of line that the shortest lacks.
    let (mut edits, mut edited_kinds) = (Vec::new(), BTreeSet::new());
    let shortest_and_longest =
        recordings.first().into_iter().chain(recordings.iter().skip(1).last());
    for recording in shortest_and_longest {
        for (index, line, kind) in lines_to_edit(grammar, &recording.dialogue) {
            let scope =
                if edited_kinds.insert(kind) { EditScope::All } else { EditScope::NearBounds };
            edits.extend(edits_of_line(grammar, recording, index, line, scope));
        }
    }
    let mut tried = campaign.try_edits("malformed lines", edits)?;
    tried.retain(|one| one.is_accepted() && evidence.needs_answer(grammar, one.edit.recording));
    let answer_of = |one: &TriedEdit<'_, LineEdit>| grammar.answer(&one.edit.recording.dialogue);

    let spoiled_answers = tried
        .iter()
        .filter(|one| one.label.spoils_number && answer_of(one).contains(&one.label.exchange));
    campaign.suspect_first_accepted(AuditKind::ChangedAnswer, spoiled_answers);

    if campaign.has_suspect(AuditKind::NoAnswer) {
        return Ok(());
    }
    // A judge that has accepted at the malformed line has left the shortest transcript.
    tried.retain(|one| one.label.exchange < answer_of(one).start);
    tried.sort_by_key(|one| one.examination.play.transcript.lines);
    let cut = |one: &TriedEdit<'a, LineEdit>| {
        let script = one.examination.script.cut_before(one.label.exchange + 1);
        ((), DialogueEdit::new(one.edit.recording, script, format!("{} and ends", one.edit.deed)))
    };
    let cuts = tried.iter().take(MOST_CUTS).map(cut).collect();
    let tried = campaign.try_edits("ends after a malformed line", cuts)?;
    campaign.suspect_first_accepted(AuditKind::NoAnswer, &tried);
    Ok(())
}

/// What tells kinds of line apart.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct EditedKind {
    start: SolutionStart,
    mark: Option<String>,
    begins_exchange: bool,
    is_unmarked_answer: bool,
}

/// The first exchange of each kind and the last exchange, each with its first and its last line.
fn lines_to_edit(grammar: &Grammar, dialogue: &Dialogue) -> Vec<(usize, usize, EditedKind)> {
    let mut kinds = BTreeSet::new();
    let is_new_kind = |&index: &usize| {
        let exchange = &dialogue.0[index];
        kinds.insert((exchange.start, grammar.mark_of(exchange)))
    };
    let mut chosen: BTreeSet<usize> =
        dialogue.spoken().filter(is_new_kind).take(MOST_KINDS).collect();
    let last = dialogue.spoken().next_back();
    chosen.extend(last);
    let mut lines = Vec::new();
    for index in chosen {
        let exchange = &dialogue.0[index];
        let (start, mark) = (exchange.start, grammar.mark_of(exchange));
        let is_unmarked_answer = Some(index) == last && mark.is_none();
        for line in BTreeSet::from([0, exchange.said.len() - 1]) {
            let (mark, begins_exchange) = (mark.clone(), line == 0);
            lines.push((
                index,
                line,
                EditedKind { start, mark, begins_exchange, is_unmarked_answer },
            ));
        }
    }
    lines
}

fn edits_of_line<'a>(
    grammar: &Grammar,
    recording: &'a Recording,
    index: usize,
    line: usize,
    scope: EditScope,
) -> Vec<(LineEdit, DialogueEdit<'a>)> {
    let dialogue = &recording.dialogue;
    let exchange = &dialogue.0[index];
    let (said, tokens) = (&exchange.said[line], exchange.tokens(line));
    let Some(last) = tokens.len().checked_sub(1) else { return Vec::new() };
    let first_value = usize::from(grammar.mark_of_line(said).is_some());
    let past_bounds = past_bounds(dialogue);

    let mut new_lines: Vec<Vec<u8>> = Vec::new();
    let mut with_spoiled_number = BTreeSet::new();
    for position in BTreeSet::from([0, first_value, first_value + 1, last]).range(..=last) {
        let token = &tokens[*position];
        let mut others = Vec::new();
        if as_integer(token).is_some() && *position >= first_value && !said.mark.is_binary {
            others.extend(past_bounds.iter().map(|number| number.to_string().into_bytes()));
        }
        if scope == EditScope::All {
            others.extend(odd_tokens(token, said.mark.is_binary));
        }
        for other in others.into_iter().filter(|other| other != token.as_bytes()) {
            let mut parts: Vec<&[u8]> = tokens.iter().map(String::as_bytes).collect();
            parts[*position] = &other;
            let is_number = token.parse::<i32>().is_ok() && *position >= first_value;
            if is_number && [JUNK, HUGE_INTEGER].map(str::as_bytes).contains(&&other[..]) {
                with_spoiled_number.insert(parts.join(&b' '));
            }
            new_lines.push(parts.join(&b' '));
        }
    }
    if scope == EditScope::All {
        new_lines.extend(rearranged(&tokens, first_value).into_iter().map(String::into_bytes));
    }
    let mut seen = BTreeSet::from([said.text.clone()]);
    new_lines.retain(|new| seen.insert(new.clone()));
    let edit = |new: Vec<u8>| {
        let deed = match new.is_empty() {
            true => format!("sends an empty line in place of {}", quote(&said.text)),
            false => format!("sends {}", quote(&new)),
        };
        let label = LineEdit { exchange: index, spoils_number: with_spoiled_number.contains(&new) };
        (label, DialogueEdit::new(recording, dialogue.with_line(index, line, new), deed))
    };
    new_lines.into_iter().map(edit).collect()
}

/// The numbers just above the first that the judge sends, and above the greatest that the solution does.
fn past_bounds(dialogue: &Dialogue) -> BTreeSet<i128> {
    let as_number = |token: String| as_integer(&token);
    let opening = dialogue.0.iter().take(1).flat_map(|exchange| exchange.replies.iter().take(2));
    let sizes = opening.filter_map(|line| tokens_of(line).into_iter().next().and_then(as_number));
    let sent = dialogue.0.iter().flat_map(|exchange| &exchange.said).flat_map(tokens_of);
    sizes.chain(sent.filter_map(as_number).max()).map(|bound| bound + 1).collect()
}

/// Tokens that a judge may not expect in place of this one.
fn odd_tokens(token: &str, is_binary: bool) -> Vec<Vec<u8>> {
    if is_binary {
        return EXTREME_GROUPS.map(Vec::from).into();
    }
    let mut others: Vec<Vec<u8>> = Vec::new();
    if token.parse::<i128>().is_ok() {
        others.extend(EXTREME_INTEGERS.map(Vec::from));
    } else if token.parse::<f64>().is_ok() {
        others.extend(EXTREME_REALS.map(Vec::from));
    }
    if as_integer(token).is_none() {
        others.push(token.bytes().cycle().take(LONG_WORD).collect());
        others.push([&token.as_bytes()[..token.len() - 1], b"\xff"].concat());
    }
    // A judge that passes a token to `printf` as its format crashes on the last of these.
    others.extend([JUNK.as_bytes(), b"\xff", b"%s%s%s%s%s%s%n"].map(Vec::from));
    others
}

/// The line without its last token, with that token twice, with its values reversed or all equal, and
/// with no token at all.
fn rearranged(tokens: &[String], first_value: usize) -> Vec<String> {
    let (marks, values) = tokens.split_at(first_value.min(tokens.len()));
    let last = &tokens[tokens.len() - 1..];
    let reversed: Vec<String> = values.iter().rev().cloned().collect();
    let equal: Vec<String> = values.iter().map(|_| last[0].clone()).collect();
    let lines = [
        tokens[..tokens.len() - 1].to_vec(),
        [tokens, last].concat(),
        [marks, &reversed].concat(),
        [marks, &equal].concat(),
        Vec::new(),
    ];
    lines.map(|line| line.join(" ")).into()
}
