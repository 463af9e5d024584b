//! Reads the part of a failed case's transcript that the page shows.

use std::collections::VecDeque;
use std::path::Path;

use crate::model::event::JudgedCase;
use crate::model::excerpt::Excerpt;
use crate::model::transcript::{Speaker, TranscriptLine, parse_line};
use crate::model::transcript_reader::TranscriptReader;
use crate::text::{clip, escape};

/// This many lines become rows of a table. A browser is slow to lay out many more.
const LINES_SHOWN: usize = 200;
/// A line is cut to this many characters.
const LONGEST_LINE: usize = 4000;
/// So many bytes always hold more characters than a line keeps, so the rest need not be escaped.
const LONGEST_LINE_BYTES: usize = 4 * (LONGEST_LINE + 1);

/// A dialogue up to its point of failure.
pub struct PageDialogue {
    /// How many lines at the start did not fit on the page.
    pub lines_left_out: u64,
    /// The lines before the shown ones, as in a transcript. The page's script turns them into rows
    /// when the reader asks for them.
    pub earlier_text: String,
    pub shown: Vec<ShownLine>,
    pub has_later_lines: bool,
}

pub struct ShownLine {
    pub number: u64,
    pub speaker: Speaker,
    pub text: String,
    pub is_at_fault: bool,
}

impl PageDialogue {
    /// Keeps the last `most_bytes` of the transcript before the point of failure.
    pub fn read(judged: &JudgedCase, most_bytes: usize) -> Self {
        let excerpt = &judged.excerpt;
        let last_number = last_shown_number(excerpt);
        let (mut earlier_text, lines_left_out) = match &judged.transcript {
            Some(path) => read_tail(path, last_number, most_bytes),
            None => (String::new(), 0),
        };
        if lines_left_out + (earlier_text.lines().count() as u64) < last_number {
            // The transcript was not saved, or its file was cut short before the failure.
            return Self::of_excerpt(excerpt);
        }
        let newline_before_shown = earlier_text.rmatch_indices('\n').nth(LINES_SHOWN);
        let shown_start = newline_before_shown.map_or(0, |(index, _)| index + 1);
        let shown_text = earlier_text.split_off(shown_start);

        let first_number = lines_left_out + earlier_text.lines().count() as u64 + 1;
        let numbered = (first_number..).zip(shown_text.lines());
        Self {
            lines_left_out,
            earlier_text,
            shown: numbered.map(|(number, line)| ShownLine::new(number, line, excerpt)).collect(),
            has_later_lines: last_number < excerpt.total,
        }
    }

    /// The few lines that the terminal shows too.
    fn of_excerpt(excerpt: &Excerpt) -> Self {
        let show = |line: &TranscriptLine| ShownLine::new(line.number, &page_text(line), excerpt);
        Self {
            lines_left_out: 0,
            earlier_text: String::new(),
            shown: excerpt.lines.iter().map(show).collect(),
            has_later_lines: excerpt.lines.last().is_some_and(|last| last.number < excerpt.total),
        }
    }
}

/// The page ends where the excerpt does, unless the first line at fault would then not be shown.
fn last_shown_number(excerpt: &Excerpt) -> u64 {
    let first_at_fault =
        excerpt.lines_at_fault.as_ref().map_or(excerpt.total, |range| *range.start());
    let excerpt_end = excerpt.lines.last().map_or(0, |last| last.number);
    excerpt_end.min(first_at_fault + LINES_SHOWN as u64 * 3 / 4)
}

/// Reads the first `line_count` lines of a transcript. Returns as many of the last of them as fit
/// in `most_bytes`, and the number of the others.
fn read_tail(path: &Path, line_count: u64, most_bytes: usize) -> (String, u64) {
    let Ok(reader) = TranscriptReader::open(path) else { return (String::new(), 0) };
    let mut tail = VecDeque::<u8>::new();
    let mut lines_left_out = 0;
    for line in reader.map_while(Result::ok).take(line_count as usize) {
        tail.extend(page_text(&line).bytes().chain([b'\n']));
        while tail.len() > most_bytes
            && let Some(newline) = tail.iter().position(|&byte| byte == b'\n')
        {
            tail.drain(..=newline);
            lines_left_out += 1;
        }
    }
    (String::from_utf8(tail.into()).unwrap_or_default(), lines_left_out)
}

/// A line with its mark, escaped and cut to the page's length.
fn page_text(line: &TranscriptLine) -> String {
    let text = escape(&line.text[..line.text.len().min(LONGEST_LINE_BYTES)]);
    format!("{}{}", line.mark, clip(&text, LONGEST_LINE))
}

impl ShownLine {
    /// `line` begins with its mark, as in a transcript. The separator of passes is shown whole.
    fn new(number: u64, line: &str, excerpt: &Excerpt) -> Self {
        let is_at_fault =
            excerpt.lines_at_fault.as_ref().is_some_and(|range| range.contains(&number));
        let mark = match parse_line(line.as_bytes()) {
            Some((mark, _)) if mark.speaker != Speaker::NextPass => mark,
            _ => {
                return Self { number, speaker: Speaker::NextPass, text: line.into(), is_at_fault };
            }
        };
        let said = line.strip_prefix(&mark.to_string()).unwrap_or(line);
        let text = match mark.process {
            Some(process) => format!("[{process}] {said}"),
            None => said.to_owned(),
        };
        Self { number, speaker: mark.speaker, text, is_at_fault }
    }
}
