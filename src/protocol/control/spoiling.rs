//! Ways to make the answer of an accepted dialogue wrong. colloq replays the dialogue with each
//! edit, to find out whether the judge can reject at all.
//!
//! Many judges reject what is malformed, and accept every answer that is well formed. So the
//! edits that count most keep the answer's form, and keep its values within the likely bounds.

use std::collections::BTreeSet;
use std::io;

use crate::model::transcript::{Speaker, Transcript};
use crate::protocol::rulings::message::finite_number;

/// How many well-formed edits of one dialogue are tried.
const MOST_WELL_FORMED: usize = 6;
const OPPOSITES: [[&str; 2]; 6] = [
    ["yes", "no"],
    ["true", "false"],
    ["first", "second"],
    ["alice", "bob"],
    ["odd", "even"],
    ["possible", "impossible"],
];

/// A change to one of the solution's lines that should make its answer wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct AnswerEdit {
    /// The number of the line in the transcript.
    number: u64,
    /// The solution's real line. It is empty if the solution sent nothing. The new line is then
    /// added at the end of the dialogue.
    pub old: String,
    /// The line to send instead. If this is empty, the old line is left out.
    pub new: String,
    /// A wrong solution could have sent the new line without breaking the protocol.
    pub is_well_formed: bool,
    /// The solution's last line is sent again after each further reply. A judge that waits for a
    /// right guess then rejects at its query limit. Without the repeats, it would only fail on the
    /// end of its input.
    pub is_repeated: bool,
}

impl AnswerEdit {
    pub fn is_omission(&self) -> bool {
        self.new.is_empty()
    }

    pub fn is_addition(&self) -> bool {
        self.old.is_empty()
    }

    pub fn both_lines(&self) -> [&str; 2] {
        [&self.old, &self.new]
    }

    /// The word or sign with which the old line begins, such as `!`, if values follow it.
    pub fn mark(&self) -> Option<&str> {
        let (first, _) = self.old.split_once(char::is_whitespace)?;
        if is_number(first) { None } else { Some(first) }
    }

    /// Returns what to send for the solution's line with this number. Lines that the edit is not
    /// about are unchanged. `None` means that the line is left out.
    pub fn apply(&self, number: u64, line: &[u8]) -> Option<Vec<u8>> {
        if number != self.number {
            Some(line.to_vec())
        } else if self.is_omission() {
            None
        } else {
            Some(self.new.clone().into_bytes())
        }
    }
}

/// A line that the solution has sent. The default stands for no line at all.
#[derive(Default)]
struct SentLine {
    number: u64,
    text: String,
}

impl SentLine {
    fn malformed_edit(&self, new: String) -> AnswerEdit {
        let old = self.text.clone();
        AnswerEdit { number: self.number, old, new, is_well_formed: false, is_repeated: false }
    }

    fn well_formed_edit(&self, new: String) -> AnswerEdit {
        AnswerEdit { is_well_formed: true, ..self.malformed_edit(new) }
    }

    /// Whether the line is only a word or a mark, such as `done`.
    fn is_lone_word(&self) -> bool {
        !self.text.contains(|c: char| c.is_whitespace() || c.is_ascii_digit())
    }
}

/// All that the edits need to know of a dialogue.
#[derive(Default)]
struct DialogueSummary {
    /// The solution's last two lines that are not blank, with the latest first.
    last_lines: Vec<SentLine>,
    /// The greatest integer that either side has sent, or else 0. It is the likely upper bound.
    greatest: i128,
    ends_with_reply: bool,
}

impl DialogueSummary {
    fn of(transcript: &Transcript) -> io::Result<Self> {
        let mut summary = Self::default();
        transcript.for_each_line(|number, prefix, line| {
            let line = String::from_utf8_lossy(line);
            let integers = line.split_whitespace().filter_map(|token| token.parse::<i128>().ok());
            summary.greatest = integers.fold(summary.greatest, i128::max);
            summary.ends_with_reply = prefix.speaker == Speaker::Judge;
            if prefix.speaker == Speaker::Solution && !line.trim().is_empty() {
                summary.last_lines.insert(0, SentLine { number, text: line.trim().to_owned() });
                summary.last_lines.truncate(2);
            }
        })?;
        Ok(summary)
    }
}

/// Lists the edits to try on a dialogue. The well-formed ones come first. The last edit leaves out
/// the solution's last line, or adds a line if the solution sent none.
pub fn edits_of(transcript: &Transcript) -> io::Result<Vec<AnswerEdit>> {
    let summary = DialogueSummary::of(transcript)?;
    let Some(last_line) = summary.last_lines.first() else {
        return Ok(vec![SentLine::default().malformed_edit("spoiled".to_owned())]);
    };
    let mut edits = Vec::new();
    for line in &summary.last_lines {
        for new in well_formed_variants(&line.text, summary.greatest) {
            edits.push(line.well_formed_edit(new));
        }
        // A lone word such as `done` may be just a closing line, with the answer in the line before
        // it. In that case, the line before it is edited too.
        if !line.is_lone_word() {
            break;
        }
    }
    edits.truncate(MOST_WELL_FORMED);
    if summary.ends_with_reply
        && let Some(first) = edits.first()
    {
        edits.push(AnswerEdit { is_repeated: true, ..first.clone() });
    }
    let before_last_token = last_line.text.trim_end_matches(|c: char| !c.is_whitespace());
    edits.push(last_line.malformed_edit(format!("{before_last_token}-987654321")));
    edits.push(last_line.malformed_edit(format!("{before_last_token}spoiled")));
    edits.push(last_line.malformed_edit(String::new()));
    Ok(edits)
}

fn is_number(token: &str) -> bool {
    token.parse::<f64>().is_ok()
}

/// Makes other lines of the same form: one with two values swapped, and some with the last or the
/// first value changed. No integer in the dialogue is above `greatest`.
fn well_formed_variants(line: &str, greatest: i128) -> Vec<String> {
    let tokens: Vec<&str> = line.split_whitespace().collect();
    let has_mark = tokens.len() > 1 && !is_number(tokens[0]);
    let value_indices: Vec<usize> = (usize::from(has_mark)..tokens.len())
        .filter(|&index| tokens[index].contains(char::is_alphanumeric))
        .collect();
    let (Some(&first), Some(&last)) = (value_indices.first(), value_indices.last()) else {
        return Vec::new();
    };
    let values: BTreeSet<&str> = value_indices.iter().map(|&index| tokens[index]).collect();
    // If all values differ, the line may be a permutation, in which a repeat would be malformed.
    let must_stay_distinct = value_indices.len() > 1 && values.len() == value_indices.len();
    let mut variants = Vec::new();
    if let Some(&other) = value_indices.iter().rfind(|&&index| tokens[index] != tokens[first]) {
        let mut swapped = tokens.clone();
        swapped.swap(first, other);
        variants.push(swapped.join(" "));
    }
    for index in [last, first] {
        for value in other_values(tokens[index], greatest, values.contains("0")) {
            if value == tokens[index] || (must_stay_distinct && values.contains(value.as_str())) {
                continue;
            }
            let mut changed = tokens.clone();
            changed[index] = &value;
            let variant = changed.join(" ");
            if !variants.contains(&variant) {
                variants.push(variant);
            }
        }
    }
    variants
}

/// Makes other values of the token's kind, which is an integer, a real number or a word.
fn other_values(token: &str, greatest: i128, is_zero_legal: bool) -> Vec<String> {
    if let Ok(value) = token.parse::<i128>() {
        let least = value.min(if is_zero_legal { 0 } else { 1 });
        let others = [value.saturating_sub(1), value.saturating_add(1), value / 2, greatest];
        let legal = others.into_iter().filter(|other| (least..=greatest).contains(other));
        return legal.map(|other| other.to_string()).collect();
    }
    if let Some(value) = finite_number(token) {
        return vec![format!("{:.9}", if value == 0.0 { 0.5 } else { value / 2.0 })];
    }
    vec![other_word(token)]
}

/// Makes another word that a wrong solution could have sent in place of this one.
pub fn other_word(word: &str) -> String {
    opposite(word).unwrap_or_else(|| with_another_letter(word))
}

/// The opposite of a word such as `YES`, in the same letter case.
fn opposite(word: &str) -> Option<String> {
    let lower = word.to_lowercase();
    let pair = OPPOSITES.iter().find(|pair| pair.contains(&lower.as_str()))?;
    let other = if pair[0] == lower { pair[1] } else { pair[0] };
    Some(if word == lower {
        other.to_owned()
    } else if word == word.to_uppercase() {
        other.to_uppercase()
    } else {
        other[..1].to_uppercase() + &other[1..]
    })
}

/// Swaps two different letters, which keeps the word's alphabet. A word of one repeated letter
/// gets a neighbouring letter at its end instead.
fn with_another_letter(word: &str) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    let Some(last) = letters.iter().rposition(|c| c.is_alphanumeric()) else { return word.into() };
    match letters.iter().position(|c| c.is_alphanumeric() && *c != letters[last]) {
        Some(other) => letters.swap(other, last),
        None => {
            letters[last] = match letters[last] {
                first @ ('a' | 'A' | '0') => char::from(first as u8 + 1),
                later if later.is_ascii() => char::from(later as u8 - 1),
                _ => 'a',
            }
        }
    }
    letters.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spoiled_answer_keeps_its_form_and_its_likely_bounds() {
        let table: [(&str, i128, &[&str]); 8] = [
            ("! 7", 10, &["! 6", "! 8", "! 3", "! 10"]),
            ("! 10", 10, &["! 9", "! 5"]),
            ("! 1", 1, &[]),
            ("! 2 3 1", 3, &["! 1 3 2"]),
            ("answer YES", 0, &["answer NO"]),
            ("! abca", 4, &["! aacb"]),
            ("0.5", 0, &["0.250000000"]),
            ("!", 5, &[]),
        ];
        for (line, greatest, expected) in table {
            assert_eq!(well_formed_variants(line, greatest), expected, "{line}");
        }
    }
}
