//! Telling a judge's own words from words that it may have quoted from the solution.
//!
//! Otherwise a solution could send `AC` to a judge that logs its input, and be accepted for that.

use std::io;

use super::search::{Hit, HitKind, with_single_spaces};
use crate::model::transcript::{Speaker, Transcript};

/// How many more bytes of old text than a hit could need are kept, so as not to cut a word.
const MOST_EXTRA_BYTES: usize = 1000;
/// A line of this many bytes takes long to search for hundreds of hits, so the deadline is looked
/// at before each.
const LONG_LINE: usize = 1000;

/// Who wrote some words that a judge has printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    Judge,
    /// The solution sent the same words, so the judge may be quoting it.
    Either,
    /// The line is one of the solution's, shown after `<` or `>` as testing tools do.
    Solution,
}

/// Finds the author of each hit. A judge that reads tokens may join the solution's lines, so the
/// words are also looked for across line ends.
pub fn authors(hits: &[Hit], transcript: &Transcript) -> io::Result<Vec<Author>> {
    let mut authors = vec![Author::Judge; hits.len()];
    let Some(longest_hit) = hits.iter().map(|hit| hit.words.len()).max() else {
        return Ok(authors);
    };
    let mut recently_sent = String::new();
    transcript.for_each_line(|_, prefix, line| {
        if prefix.speaker != Speaker::Solution {
            return;
        }
        let sent = with_single_spaces(&String::from_utf8_lossy(line));
        if sent.is_empty() {
            // A blank line must not put a second space between the words around it.
            return;
        }
        drop_old_words(&mut recently_sent, longest_hit);
        recently_sent.extend([" ", &sent]);
        let is_in_time = || line.len() < LONG_LINE || !transcript.deadline.has_passed();
        let hits_in_time = hits.iter().take_while(|_| is_in_time());
        for (hit, author) in hits_in_time.zip(&mut authors) {
            // A whole reply, such as `1`, is the judge's even if a query had that token.
            let is_whole_reply = hit.is_in_dialogue && hit.line == hit.words;
            if is_whole_reply && hit.words != sent {
                continue;
            }
            if is_marked_copy(&hit.line, &sent) {
                *author = Author::Solution;
            } else if *author == Author::Judge
                && may_end_in(&sent, &hit.words)
                && has_words(&recently_sent, &hit.words)
            {
                *author = Author::Either;
            }
        }
    })?;
    Ok(authors)
}

/// Whether the solution has sent these words, so that a judge which prints them may be quoting
/// it. The answer is also yes if the transcript cannot be read.
pub fn may_be_quoted(words: &str, transcript: &Transcript) -> bool {
    let words = with_single_spaces(words);
    // The kind of a hit has no bearing on its author.
    let hit = Hit { kind: HitKind::Rejection, line: String::new(), words, is_in_dialogue: false };
    !authors(&[hit], transcript).is_ok_and(|authors| authors == [Author::Judge])
}

/// Whether `words` could end in this line. This only saves time: words that end in an earlier line
/// were looked for when that line was the latest.
fn may_end_in(line: &str, words: &str) -> bool {
    words.rsplit(' ').next().is_some_and(|last_word| line.contains(last_word))
}

/// Drops whole words from the start of a text, but keeps at least its last `kept_bytes`. A huge
/// word is cut, or else it would be searched again with each further line.
fn drop_old_words(text: &mut String, kept_bytes: usize) {
    let old = &text.as_bytes()[..text.len().saturating_sub(kept_bytes)];
    let last_space = old.iter().rposition(|&byte| byte == b' ');
    let start = last_space.unwrap_or(0).max(old.len().saturating_sub(MOST_EXTRA_BYTES));
    let start = (0..=start).rfind(|&index| text.is_char_boundary(index));
    text.drain(..start.unwrap_or(0));
}

/// Whether a printed line is `<` or `>` and then the line that the solution sent.
fn is_marked_copy(printed: &str, sent: &str) -> bool {
    printed.starts_with(['<', '>'])
        && with_single_spaces(printed.trim_start_matches(['<', '>'])) == sent
}

/// Whether `words` stand in `text`, and not as a part of longer words.
fn has_words(text: &str, words: &str) -> bool {
    !words.is_empty()
        && text.match_indices(words).any(|(start, _)| {
            !text[..start].ends_with(char::is_alphanumeric)
                && !text[start + words.len()..].starts_with(char::is_alphanumeric)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_across_lines_and_after_a_huge_word() {
        let huge_word = "é".repeat(5000);
        let table: [(&[&str], bool); 6] = [
            (&["wrong answer"], true),
            (&["? 1 wrong", "", "  answer 2"], true),
            (&[&huge_word, "wrong", "answer"], true),
            (&[&format!("{huge_word}wrong"), "answer"], false),
            (&["wrong", "answers"], false),
            (&["wrong", "1", "answer"], false),
        ];
        for (row, (lines, is_quoted)) in table.into_iter().enumerate() {
            let mut transcript = Transcript::default();
            for line in lines {
                transcript.add(Speaker::Solution.into(), line.as_bytes());
            }
            assert_eq!(may_be_quoted("wrong answer", &transcript), is_quoted, "row {row}");
        }
    }
}
