//! Lines that no right solution sends: numbers out of range, other tokens than are due, and odd bytes.
//!
//! The judge may accept or reject these as its statement says. They are played only to see whether it
//! crashes or hangs.

use std::collections::BTreeSet;

use super::values::as_integer;
use crate::engine::audit::campaign::Campaign;
use crate::engine::audit::dialogue::{Dialogue, quote, tokens_of};
use crate::engine::audit::grammar::Grammar;
use crate::engine::audit::recording::Recording;
use crate::engine::audit::suspect::DialogueEdit;
use crate::error::Result;

/// At most this many kinds of line are edited in one dialogue, beside its last line.
const MOST_KINDS: usize = 3;
const EXTREME_INTEGERS: [&str; 4] = ["0", "-1", "2147483647", "99999999999999999999"];
const EXTREME_REALS: [&str; 3] = ["-1", "nan", "1e999"];
/// Four bytes of a binary line, in the transcript's hexadecimal.
const EXTREME_GROUPS: [&str; 3] = ["00000000", "ffffffff", "ffffff7f"];
/// A word of this length overflows a buffer that was sized for the statement's words.
const LONG_WORD: usize = 100_000;

/// Which of the edits a dialogue gets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum EditScope {
    All,
    /// Only the numbers just past the case's own bounds, which differ from case to case.
    NearBounds,
}

pub fn play<'a>(
    campaign: &mut Campaign<'a>,
    grammar: &Grammar,
    recordings: &'a [Recording],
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
    let edits = edits.into_iter().map(|edit| ((), edit)).collect();
    campaign.try_edits("malformed lines", edits).map(drop)
}

/// What tells kinds of line apart: the pass or process, the mark, whether the line is the first of its
/// exchange, and whether it belongs to the last answer.
type EditedKind = (u32, Option<u8>, Option<String>, bool, bool);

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
        let is_answer = Some(index) == last && mark.is_none();
        for line in BTreeSet::from([0, exchange.said.len() - 1]) {
            lines.push((
                index,
                line,
                (start.pass, start.process, mark.clone(), line == 0, is_answer),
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
) -> Vec<DialogueEdit<'a>> {
    let dialogue = &recording.dialogue;
    let exchange = &dialogue.0[index];
    let (said, tokens) = (&exchange.said[line], exchange.tokens(line));
    let Some(last) = tokens.len().checked_sub(1) else { return Vec::new() };
    let first_value = usize::from(grammar.mark_of_line(said).is_some());
    let past_bounds = past_bounds(dialogue);

    let mut new_lines: Vec<Vec<u8>> = Vec::new();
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
        DialogueEdit::new(recording, dialogue.with_line(index, line, new), deed)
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
    others.extend([&b"junk"[..], b"\xff", b"%s%s%s%s%s%s%n"].map(Vec::from));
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
