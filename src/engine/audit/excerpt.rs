//! Choosing the lines of a dialogue that a finding shows and saves.

use super::dialogue::Dialogue;
use crate::error::{ErrorContext, Result};
use crate::model::transcript::{LinePrefix, Speaker, Transcript, TranscriptLine};

/// A dialogue of at most this many lines is shown whole.
const MOST_SHOWN: u64 = 12;
/// Of a longer one, this many lines are shown at its start and at its end.
const SHOWN_AT_EACH_END: u64 = 3;
/// An edited line is shown where it occurs, but at most this often.
const MOST_EDITED_SHOWN: usize = 2;
/// A shown line is cut to this many bytes.
const LONGEST_LINE: usize = 1024;
/// After the solution's last line, this many lines of the judge's are saved.
const MOST_CLOSING_LINES: u64 = 1000;

/// A copy of the transcript, without most of what a judge has printed for ever at its end.
pub fn without_endless_tail(transcript: &Transcript) -> Result<Transcript> {
    let mut last_said = 0;
    let find = |number, mark: LinePrefix, _: &[u8]| {
        if mark.speaker == Speaker::Solution {
            last_said = number;
        }
    };
    transcript.for_each_line(find).cannot("read the transcript")?;
    let mut copy = Transcript::default();
    let add = |number, mark, text: &[u8]| {
        if number <= last_said + MOST_CLOSING_LINES {
            copy.add(mark, text);
        }
    };
    transcript.for_each_line(add).cannot("read the transcript")?;
    Ok(copy)
}

/// The start and the end of the transcript, and each edited line of the script with the line after it.
pub fn lines_that_matter(
    transcript: &Transcript,
    script: &Dialogue,
) -> Result<Vec<TranscriptLine>> {
    let edited = script.0.iter().filter(|exchange| exchange.is_edited);
    let edited: Vec<&[u8]> =
        edited.filter_map(|exchange| exchange.said.first()).map(|line| &line.text[..]).collect();
    let (total, mut edited_at, mut lines) = (transcript.lines, Vec::new(), Vec::new());
    let choose = |number: u64, mark: LinePrefix, text: &[u8]| {
        if mark.speaker == Speaker::Solution
            && edited_at.len() < MOST_EDITED_SHOWN
            && edited.contains(&text)
        {
            edited_at.push(number);
        }
        let is_at_an_end = number <= SHOWN_AT_EACH_END || number + SHOWN_AT_EACH_END > total;
        let is_at_edit = edited_at.iter().any(|&edit| number <= edit + 1 && number >= edit);
        if total <= MOST_SHOWN || is_at_an_end || is_at_edit {
            let text = text[..text.len().min(LONGEST_LINE)].to_vec();
            lines.push(TranscriptLine { number, mark, text });
        }
    };
    transcript.for_each_line(choose).cannot("read the transcript")?;
    Ok(lines)
}
