//! A saved dialogue as a judge.

use std::path::Path;

use super::trial::{JudgeSide, Protocol, Trial};
use crate::error::{Error, Result};
use crate::kit::tokens::{is_separator, quote};
use crate::kit::verdict::Verdict;
use crate::model::cause::{Reason, Ruling};
use crate::model::transcript::{Line, Speaker};
use crate::model::transcript_reader::TranscriptReader;
use crate::session::InProcess;

pub struct Replay;

impl Protocol for Replay {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        let path = trial.assignment.case.input.path().unwrap_or(Path::new(""));
        let mut script = Script::new(TranscriptReader::open(path)?);
        while trial.play(JudgeSide::InProcess(&mut script))? && script.has_next_pass {}
        script.error.map_or(Ok(()), Err)
    }
}

/// Says the judge's lines, for as long as the solution says its own. Spacing and blank lines
/// are not compared.
struct Script {
    lines: TranscriptReader,
    /// The solution's next line and its number, or `None` at the end of a pass.
    expected: Option<(u64, Vec<u8>)>,
    /// The solution's unfinished line, with single spaces.
    said: Vec<u8>,
    last_number: u64,
    has_next_pass: bool,
    /// The file could not be read.
    error: Option<Error>,
    ruling: Option<Ruling>,
}

impl Script {
    fn new(lines: TranscriptReader) -> Self {
        Self {
            lines,
            expected: None,
            said: Vec::new(),
            last_number: 0,
            has_next_pass: false,
            error: None,
            ruling: None,
        }
    }

    /// Says all that the judge says before the solution's next line.
    fn advance(&mut self, replies: &mut Vec<u8>) {
        self.said.clear();
        self.expected = None;
        for line in &mut self.lines {
            let Line { number, speaker, text } = match line {
                Ok(line) => line,
                Err(error) => return self.error = Some(error),
            };
            self.last_number = number;
            match speaker {
                Speaker::Judge => replies.extend(text.iter().chain(b"\n")),
                Speaker::Solution if !text.trim_ascii().is_empty() => {
                    let tokens: Vec<&[u8]> = text
                        .split(|&byte| is_separator(byte))
                        .filter(|token| !token.is_empty())
                        .collect();
                    return self.expected = Some((number, tokens.join(&b' ')));
                }
                Speaker::NextPass => return self.has_next_pass = true,
                Speaker::Solution | Speaker::Aside => {}
            }
        }
    }

    fn expected_text(&self) -> &[u8] {
        self.expected.as_ref().map_or(&[], |(_, text)| text)
    }

    fn end_line(&mut self, replies: &mut Vec<u8>) {
        match self.said.trim_ascii_end() {
            [] => {}
            said if said == self.expected_text() => self.advance(replies),
            said => self.depart(Some(quote(said))),
        }
    }

    fn depart(&mut self, sent: Option<String>) {
        let line = self.expected.as_ref().map_or(self.last_number, |(number, _)| *number);
        let expected = self.expected.as_ref().map(|(_, text)| quote(text));
        self.ruling =
            Some(Ruling::new(Verdict::WrongAnswer, Reason::Departed { line, expected, sent }));
    }
}

impl InProcess for Script {
    fn open(&mut self, replies: &mut Vec<u8>) {
        (self.ruling, self.has_next_pass) = (None, false);
        self.advance(replies);
    }

    fn feed(&mut self, bytes: &[u8], replies: &mut Vec<u8>) {
        for &byte in bytes {
            if !is_separator(byte) {
                self.said.push(byte);
            } else if self.said.last().is_some_and(|&last| last != b' ') {
                self.said.push(b' ');
            }
        }
        let is_whole = self.said.strip_suffix(b" ") == Some(self.expected_text());
        if bytes.ends_with(b"\n") || is_whole || self.said.len() > self.expected_text().len() + 4096
        {
            self.end_line(replies);
        }
    }

    fn finish(&mut self, replies: &mut Vec<u8>) {
        self.end_line(replies);
        if self.ruling.is_none() && self.expected.is_some() {
            self.depart(None);
        }
        self.ruling.get_or_insert_with(|| Ruling::new(Verdict::Accepted, Reason::Followed));
    }

    fn is_silent(&self) -> bool {
        self.expected.is_none() || self.ruling.is_some()
    }

    fn ruling(&self) -> Option<&Ruling> {
        self.ruling.as_ref()
    }
}
