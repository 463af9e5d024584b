//! A saved dialogue as a judge.

use std::path::Path;

use super::blame::Ruling;
use super::session::InProcess;
use super::transcript::{Line, Reader, Speaker};
use crate::error::{Error, Result};
use crate::kit::tokens::{is_separator, quote};
use crate::kit::verdict::Verdict;

/// Reads a whole transcript, so that a bad line is found before any program runs.
pub fn check(path: &Path) -> Result<()> {
    match Reader::open(path)?.try_fold(0, |count, line| line.map(|_| count + 1))? {
        0 => Err(Error::in_file(path, "the transcript is empty")),
        _ => Ok(()),
    }
}

/// Says the judge's lines, for as long as the solution says its own. Spacing and blank lines
/// are not compared.
pub(super) struct Script {
    lines: Reader,
    /// The solution's next line and its number, or `None` at the end of a pass.
    expected: Option<(usize, Vec<u8>)>,
    /// The solution's unfinished line, with single spaces.
    said: Vec<u8>,
    last_number: usize,
    pub has_next_pass: bool,
    ruling: Option<Ruling>,
}

impl Script {
    pub fn new(lines: Reader) -> Self {
        Self {
            lines,
            expected: None,
            said: Vec::new(),
            last_number: 0,
            has_next_pass: false,
            ruling: None,
        }
    }

    /// Says all that the judge says before the solution's next line.
    fn advance(&mut self, replies: &mut Vec<u8>) {
        self.said.clear();
        self.expected = None;
        for line in &mut self.lines {
            let (number, Line { speaker, text }) = match line {
                Ok(line) => line,
                Err(error) => {
                    return self.ruling = Some(Ruling::new(Verdict::JudgeError, error.to_string()));
                }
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
            said => self.depart(&format!("the solution sent `{}`", quote(said))),
        }
    }

    fn depart(&mut self, instead: &str) {
        let message = match &self.expected {
            Some((number, text)) => {
                format!("line {number} of the transcript is `{}`, but {instead}", quote(text))
            }
            None => format!("the transcript ends at line {}, but {instead}", self.last_number),
        };
        self.ruling = Some(Ruling::new(Verdict::WrongAnswer, message));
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
            self.depart("the solution's output ended");
        }
        self.ruling.get_or_insert_with(|| {
            Ruling::new(Verdict::Accepted, "the solution follows the whole transcript")
        });
    }

    fn is_silent(&self) -> bool {
        self.expected.is_none() || self.ruling.is_some()
    }

    fn ruling(&self) -> Option<Ruling> {
        self.ruling.clone()
    }
}
