//! Searching all that a judge prints for the lines that may decide its ruling.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::mem::discriminant;
use std::ops::Range;
use std::sync::Arc;

use super::verdicts::{self, PlainVerdict};
use crate::model::case_deadline::CaseDeadline;
use crate::model::cause::Score;
use crate::model::dialect::StatedRule;
use crate::model::transcript::LONGEST_LINE;
use crate::text::{clip, escape};

/// How many of the last lines of each kind are kept.
const MOST_HITS: usize = 200;
const MOST_MATCHES_PER_LINE: usize = 4;
/// How many characters of a hit's line are kept.
const LONGEST_HIT: usize = 1000;
/// How many bytes are searched between two looks at the deadline.
const BYTES_BETWEEN_CHECKS: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HitKind {
    /// The line matches the user's pattern for an acceptance.
    AcceptIf,
    /// The line matches the user's pattern for a rejection.
    RejectIf,
    Score(Score),
    /// The line is a plain rejection, though it need not be among the last words.
    Rejection,
}

/// A line that may decide the ruling.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub kind: HitKind,
    /// The whole line, escaped so that it is safe to print.
    pub line: String,
    /// The whole words that matched, with single spaces.
    pub words: String,
    /// The judge sent the line to the solution.
    pub is_in_dialogue: bool,
}

impl Hit {
    /// `matched` is the part of the line that matched. It is widened to whole words.
    fn new(kind: HitKind, line: &str, matched: Range<usize>, is_in_dialogue: bool) -> Self {
        let before = line[..matched.start].trim_end_matches(char::is_alphanumeric);
        let after = line[matched.end..].trim_start_matches(char::is_alphanumeric);
        let words = with_single_spaces(&line[before.len()..line.len() - after.len()]);
        Self {
            kind,
            line: escape(clip(line.trim(), LONGEST_HIT)),
            words: words.chars().take(LONGEST_HIT).collect(),
            is_in_dialogue,
        }
    }

    pub fn score(&self) -> Option<Score> {
        if let HitKind::Score(score) = self.kind { Some(score) } else { None }
    }
}

/// Takes a judge's output in pieces of any size. Its memory does not grow with the output.
pub struct OutputSearch {
    rule: Arc<StatedRule>,
    /// The start of a line whose end has not come yet.
    open_line: Vec<u8>,
    hits: VecDeque<Hit>,
    /// The search of a huge output takes many seconds, so it fails once this has passed.
    deadline: CaseDeadline,
}

impl OutputSearch {
    pub fn new(rule: Arc<StatedRule>, deadline: CaseDeadline) -> Self {
        Self { rule, open_line: Vec::new(), hits: VecDeque::new(), deadline }
    }

    /// Searches a line that the judge has sent to the solution.
    pub fn add_reply(&mut self, line: &[u8]) {
        self.add_line(line, true);
    }

    fn add_line(&mut self, line: &[u8], is_in_dialogue: bool) {
        let line = String::from_utf8_lossy(line);
        let line = line.trim_end_matches(['\r', '\n']);
        let rule = Arc::clone(&self.rule);
        let patterns = [(HitKind::AcceptIf, &rule.accept_if), (HitKind::RejectIf, &rule.reject_if)];
        for (kind, pattern) in patterns {
            for found in pattern
                .iter()
                .flat_map(|pattern| pattern.find_iter(line))
                .take(MOST_MATCHES_PER_LINE)
            {
                self.keep(Hit::new(kind, line, found.range(), is_in_dialogue));
            }
        }
        let kind = match verdicts::of_line(line) {
            Some(PlainVerdict::Scores(score)) => HitKind::Score(score),
            Some(PlainVerdict::Rejects) => HitKind::Rejection,
            Some(PlainVerdict::Accepts) | None => return,
        };
        self.keep(Hit::new(kind, line, 0..line.len(), is_in_dialogue));
    }

    /// Ends a stream, whose last line may lack its newline.
    pub fn end_stream(&mut self) {
        let line = std::mem::take(&mut self.open_line);
        if !line.is_empty() {
            self.add_line(&line, false);
        }
    }

    pub fn take_hits(&mut self) -> Vec<Hit> {
        self.hits.drain(..).collect()
    }

    /// Adds a hit, and drops the oldest one of its kind if there are too many.
    fn keep(&mut self, hit: Hit) {
        let is_same_kind = |kept: &Hit| discriminant(&kept.kind) == discriminant(&hit.kind);
        if self.hits.iter().filter(|kept| is_same_kind(kept)).count() == MOST_HITS
            && let Some(oldest) = self.hits.iter().position(is_same_kind)
        {
            self.hits.remove(oldest);
        }
        self.hits.push_back(hit);
    }
}

impl Write for OutputSearch {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.deadline.check_io()?;
        let bytes = &bytes[..bytes.len().min(BYTES_BETWEEN_CHECKS)];
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.open_line.extend_from_slice(piece);
            if piece.ends_with(b"\n") || self.open_line.len() >= LONGEST_LINE {
                self.end_stream();
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn with_single_spaces(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
