//! A dialogue, kept as an ICPC `.interaction` file.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};

use super::case_deadline::CaseDeadline;
use super::stderr_places::StderrPlaces;
use crate::files::MIB;

/// A line of more than this many bytes is recorded as several lines.
pub const LONGEST_LINE: usize = 8 << 20;
/// A transcript stops at this size, though the dialogue goes on.
pub const LARGEST_MIB: u64 = 512;
/// A dialogue of at most this many lines is short, and a failure shows all of it.
pub const SHORT_LINES: u64 = 30;
/// When more than this many bytes are in memory, the older ones are moved to a temporary file.
const IN_MEMORY: usize = 256 << 10;
/// This many bytes always stay in memory, so that the last lines can be shown.
const TAIL: usize = 16 << 10;
/// A transcript is saved in pieces of about this many bytes, with a look at the deadline after each.
const PIECE: u64 = MIB;
/// While lines are examined, the deadline is looked at after about this many bytes.
const BYTES_BETWEEN_CHECKS: usize = 1 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    Judge,
    Solution,
    /// The solution's stderr, which is shown among the lines but is no part of a transcript.
    Aside,
    /// The `---` between two passes.
    NextPass,
}

impl Speaker {
    pub fn mark(self) -> &'static str {
        match self {
            Self::Judge => "<",
            Self::Solution => ">",
            Self::Aside => "#",
            Self::NextPass => "---",
        }
    }
}

/// What a line begins with, such as `<`, or `1b>` for binary data from process 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinePrefix {
    pub speaker: Speaker,
    /// The solution's process that speaks or is spoken to, in a problem that numbers them.
    pub process: Option<u8>,
    /// The line's text is bytes in hexadecimal, and no newline follows them.
    pub is_binary: bool,
}

impl From<Speaker> for LinePrefix {
    fn from(speaker: Speaker) -> Self {
        Self { speaker, process: None, is_binary: false }
    }
}

impl fmt::Display for LinePrefix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.process.iter().try_for_each(|process| process.fmt(f))?;
        write!(f, "{}{}", if self.is_binary { "b" } else { "" }, self.speaker.mark())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TranscriptLine {
    /// The line's number in the file, counted from 1.
    pub number: u64,
    pub mark: LinePrefix,
    pub text: Vec<u8>,
}

impl TranscriptLine {
    /// The bytes that were sent, with the newline of a line of text.
    pub fn bytes(&self) -> Vec<u8> {
        if !self.mark.is_binary {
            return [&self.text[..], b"\n"].concat();
        }
        let digits: Vec<u32> =
            self.text.iter().filter_map(|&byte| char::from(byte).to_digit(16)).collect();
        digits.chunks_exact(2).map(|pair| (pair[0] << 4 | pair[1]) as u8).collect()
    }
}

/// Adds bytes to the text of a binary line, four to a group.
pub fn push_hex(text: &mut Vec<u8>, bytes: &[u8]) {
    for group in bytes.chunks(4) {
        if !text.is_empty() {
            text.push(b' ');
        }
        let digits = group.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        text.extend(digits.map(|digit| b"0123456789abcdef"[usize::from(digit)]));
    }
}

/// A dialogue that is being recorded. The older part of a long one is spilled to a temporary file.
#[derive(Default)]
pub struct Transcript {
    /// The lines that are still in memory. They follow those in `spill`.
    recent: Vec<u8>,
    /// How many bytes stayed in `recent` at the last spill. A long line makes this large.
    retained: usize,
    spill: Option<File>,
    /// How many bytes have been written to `spill`.
    spilled: u64,
    /// Work on a long dialogue can take many seconds, so it is given up when this passes.
    pub deadline: CaseDeadline,
    /// The reason why part of the dialogue is missing, if any is.
    pub damage: Option<String>,
    pub lines: u64,
    /// How much of the solution's output in the last pass the judge did not read.
    pub unread: UnreadBytes,
    /// If the case has several tests, this is the length of the test in which the judge stopped.
    pub last_test: Option<ReadTail>,
    /// Where the solution wrote to stderr in the last pass. It is noted only while the dialogue is
    /// short, and only for a solution of one process.
    pub stderr_places: StderrPlaces,
}

/// How much of a transcript was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// The deadline has passed, and the later lines were left out.
    CutShort,
}

/// The length of the last part of a dialogue, counted back from where the judge stopped reading.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadTail {
    pub judge_lines: u64,
    pub solution_tokens: u64,
}

/// How much of the solution's output the judge left unread.
#[derive(Clone, Copy, Debug, Default)]
pub struct UnreadBytes {
    pub bytes: u64,
    /// The count is exact. If this is false, more bytes may lie unused in the judge's own buffer.
    pub is_exact: bool,
}

impl UnreadBytes {
    /// Adds the bytes that the judge reports as unused in its own buffer, which makes the count
    /// exact.
    pub fn add_buffered(&mut self, bytes: u64) {
        *self = Self { bytes: self.bytes + bytes, is_exact: true };
    }
}

impl Transcript {
    pub fn with_deadline(deadline: CaseDeadline) -> Self {
        Self { deadline, ..Self::default() }
    }

    pub fn is_short(&self) -> bool {
        self.lines <= SHORT_LINES
    }

    pub fn add(&mut self, mark: LinePrefix, text: &[u8]) {
        self.lines += 1;
        match mark.process {
            None => self.recent.extend_from_slice(mark.speaker.mark().as_bytes()),
            Some(_) => drop(write!(self.recent, "{mark}")),
        }
        // A reader drops one space after the mark, so a leading space must be doubled.
        if text.starts_with(b" ") {
            self.recent.push(b' ');
        }
        self.recent.extend_from_slice(text);
        self.recent.push(b'\n');
        if self.recent.len() > self.retained + IN_MEMORY {
            self.make_room();
        }
    }

    fn make_room(&mut self) {
        let older = &self.recent[..self.recent.len() - TAIL];
        let length = older.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        if self.damage.is_none() && length > 0 {
            self.damage = self.write_spill(length).err().map(|error| error.to_string());
        }
        self.recent.drain(..length);
        self.retained = self.recent.len();
    }

    fn write_spill(&mut self, length: usize) -> io::Result<()> {
        if self.spilled + (length + 2 * LONGEST_LINE) as u64 > LARGEST_MIB * MIB {
            return Err(io::Error::other(format!("it reached the limit of {LARGEST_MIB} MiB")));
        }
        let spill = self.spill.take().map_or_else(tempfile::tempfile, Ok)?;
        let spill = self.spill.insert(spill);
        spill.seek(SeekFrom::Start(self.spilled))?;
        spill.write_all(&self.recent[..length])?;
        self.spilled += length as u64;
        Ok(())
    }

    /// Writes the whole transcript. For a long one, that fails once its deadline has passed.
    pub fn write_to(&self, file: &mut impl Write) -> io::Result<()> {
        match self.write_until_deadline(file)? {
            Extent::Whole => Ok(()),
            Extent::CutShort => self.deadline.check_io(),
        }
    }

    /// Writes the transcript, but stops between two lines if its deadline has passed. The first
    /// piece is always written.
    pub fn write_until_deadline(&self, file: &mut impl Write) -> io::Result<Extent> {
        let extent = self.copy_spill_to(file)?;
        if extent == Extent::Whole && self.damage.is_none() {
            file.write_all(&self.recent)?;
        }
        Ok(extent)
    }

    fn copy_spill_to(&self, file: &mut impl Write) -> io::Result<Extent> {
        let Some(mut spill) = self.spill.as_ref() else { return Ok(Extent::Whole) };
        spill.rewind()?;
        let mut rest = io::BufReader::new(spill.take(self.spilled));
        loop {
            io::copy(&mut rest.by_ref().take(PIECE), file)?;
            let mut end_of_line = Vec::new();
            rest.read_until(b'\n', &mut end_of_line)?;
            file.write_all(&end_of_line)?;
            if rest.fill_buf()?.is_empty() {
                return Ok(Extent::Whole);
            }
            if self.deadline.has_passed() {
                return Ok(Extent::CutShort);
            }
        }
    }

    /// Calls `take` with the number, the prefix and the text of each recorded line. Fails once the
    /// deadline has passed. The time that it takes does not count as a wait for the judge.
    pub fn for_each_line(&self, mut take: impl FnMut(u64, LinePrefix, &[u8])) -> io::Result<()> {
        let mut spilled: Box<dyn Read> = Box::new(io::empty());
        if let Some(mut spill) = self.spill.as_ref() {
            spill.rewind()?;
            spilled = Box::new(spill.take(self.spilled));
        }
        let mut lines = io::BufReader::new(spilled).chain(&self.recent[..]);
        let (mut line, mut number, mut unchecked_bytes) = (Vec::new(), 0, 0);
        while lines.read_until(b'\n', &mut line)? > 0 {
            number += 1;
            if let Some((mark, text)) = parse_line(line.strip_suffix(b"\n").unwrap_or(&line)) {
                take(number, mark, text);
            }
            unchecked_bytes += line.len();
            if unchecked_bytes >= BYTES_BETWEEN_CHECKS {
                unchecked_bytes = 0;
                self.deadline.note_progress();
                self.deadline.check_io()?;
            }
            line.clear();
        }
        self.deadline.check_io()
    }

    /// The end of the transcript, in whole lines. It has at least the last line, and about `bytes`
    /// bytes if there are that many.
    pub fn end(&self, bytes: u64) -> Vec<u8> {
        let wanted = bytes.saturating_sub(self.recent.len() as u64).min(self.spilled);
        let mut end = Vec::new();
        if let Some(mut spill) = self.spill.as_ref()
            && self.damage.is_none()
        {
            let read = spill.seek(SeekFrom::Start(self.spilled - wanted));
            let read = read.and_then(|_| spill.take(wanted).read_to_end(&mut end));
            let first_line = end.iter().position(|&byte| byte == b'\n').map_or(0, |at| at + 1);
            end.drain(..if read.is_ok() { first_line } else { end.len() });
        }
        end.extend_from_slice(&self.recent);
        end
    }
}

/// Splits a line of a transcript file into its prefix and its text. Returns `None` if it has no
/// prefix.
pub fn parse_line(line: &[u8]) -> Option<(LinePrefix, &[u8])> {
    let line = line.trim_ascii_start();
    let digits = line.iter().take(3).take_while(|byte| byte.is_ascii_digit()).count();
    let process = std::str::from_utf8(&line[..digits]).ok()?.parse().ok();
    let is_binary = process.is_some() && line.get(digits) == Some(&b'b');
    let mark_index = if process.is_some() { digits + usize::from(is_binary) } else { 0 };
    let speaker = match line.get(mark_index)? {
        b'<' => Speaker::Judge,
        b'>' => Speaker::Solution,
        _ if line.trim_ascii_end() == b"---" => return Some((Speaker::NextPass.into(), &[])),
        _ => return None,
    };
    let text = &line[mark_index + 1..];
    let text = [" ", "\t", "\u{a0}"]
        .iter()
        .find_map(|gap| text.strip_prefix(gap.as_bytes()))
        .unwrap_or(text);
    Some((LinePrefix { speaker, process, is_binary }, text.strip_suffix(b"\r").unwrap_or(text)))
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::*;

    /// Returns a transcript of several pieces, and the text of its file.
    fn long_dialogue(deadline: CaseDeadline) -> (Transcript, String) {
        let (mut transcript, mut text) = (Transcript::with_deadline(deadline), String::new());
        for number in 1..=400_000 {
            transcript.add(Speaker::Solution.into(), number.to_string().as_bytes());
            text += &format!(">{number}\n");
        }
        (transcript, text)
    }

    #[test]
    fn a_long_dialogue_goes_to_disk_and_comes_back_whole() {
        let (transcript, expected) = long_dialogue(CaseDeadline::default());
        assert!(transcript.recent.len() <= 2 * IN_MEMORY);
        let mut saved = Vec::new();
        transcript.write_to(&mut saved).unwrap();
        assert_eq!(saved, expected.as_bytes());
        let end = transcript.end(MIB);
        assert!(end.len() > 1_000_000 && end.starts_with(b">") && saved.ends_with(&end));
        let mut last_number = 0;
        let check = |number: u64, _, text: &[u8]| {
            assert_eq!(text, number.to_string().as_bytes());
            last_number = number;
        };
        transcript.for_each_line(check).unwrap();
        assert_eq!(last_number, 400_000);
    }

    #[test]
    fn after_the_deadline_only_the_first_lines_of_a_long_dialogue_are_read() {
        let (transcript, whole) = long_dialogue(CaseDeadline::new(Duration::ZERO, Instant::now()));
        let mut saved = Vec::new();
        assert_eq!(transcript.write_until_deadline(&mut saved).unwrap(), Extent::CutShort);
        assert!(whole.as_bytes().starts_with(&saved) && saved.ends_with(b"\n"));
        assert_eq!(saved.len() as u64 / MIB, 1);
        assert!(transcript.for_each_line(|_, _, _| {}).is_err());
    }
}
