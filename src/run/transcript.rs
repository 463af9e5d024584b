//! Recording a dialogue as an ICPC `.interaction` file, and reading one.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result};
use crate::files::{self, MIB};
use crate::kit::case::decode;
use crate::kit::tokens::quote;

/// A longer line is recorded as several.
const LONGEST_LINE: usize = 8 << 20;
/// A transcript stops at this size, though the dialogue goes on.
pub const LARGEST_MIB: u64 = 512;
/// More than this waits on disk.
const IN_MEMORY: usize = 256 << 10;
/// Of which this much stays, for showing the last lines.
const TAIL: usize = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    Judge,
    Solution,
    /// The solution's stderr, which is shown live but never recorded.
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

pub type Listener = fn(Speaker, &[u8]);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub speaker: Speaker,
    pub text: Vec<u8>,
}

#[derive(Default)]
pub struct Transcript {
    /// What follows the spilled part.
    recent: Vec<u8>,
    /// How much of it stayed at the last spill, which a long line makes large.
    retained: usize,
    spill: Option<File>,
    spilled: u64,
    /// Why the file lacks part of the dialogue.
    pub damage: Option<String>,
    /// The unfinished line of the judge, the solution and its stderr.
    open: [Vec<u8>; 3],
    /// The solution's line was closed by a reply, so its own newline may still come.
    closed_early: bool,
    listener: Option<Listener>,
}

impl Transcript {
    pub fn new(listener: Option<Listener>) -> Self {
        Self { listener, ..Self::default() }
    }

    pub fn is_live(&self) -> bool {
        self.listener.is_some()
    }

    /// Takes bytes as they come. Lines are recorded whole, so the two sides never split each other's.
    pub fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        // A query may end in a space instead of a newline, and must stay before its reply.
        if speaker == Speaker::Judge
            && !bytes.is_empty()
            && self.open[Speaker::Solution as usize].ends_with(b" ")
        {
            self.close(Speaker::Solution);
            self.closed_early = true;
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if speaker == Speaker::Solution
                && std::mem::take(&mut self.closed_early)
                && piece == b"\n"
            {
                continue;
            }
            let open = &mut self.open[speaker as usize];
            open.extend_from_slice(piece.strip_suffix(b"\n").unwrap_or(piece));
            if piece.ends_with(b"\n") || open.len() >= LONGEST_LINE {
                self.close(speaker);
            }
        }
    }

    /// Records the lines that never got their newline.
    pub fn finish(&mut self) {
        for speaker in [Speaker::Judge, Speaker::Solution, Speaker::Aside] {
            if !self.open[speaker as usize].is_empty() {
                self.close(speaker);
            }
        }
    }

    pub fn next_pass(&mut self) {
        self.add(Speaker::NextPass, b"");
    }

    fn close(&mut self, speaker: Speaker) {
        let mut text = std::mem::take(&mut self.open[speaker as usize]);
        self.add(speaker, &text);
        text.clear();
        self.open[speaker as usize] = text;
    }

    fn add(&mut self, speaker: Speaker, text: &[u8]) {
        if let Some(listener) = self.listener {
            listener(speaker, text);
        }
        if speaker == Speaker::Aside {
            return;
        }
        self.recent.extend_from_slice(speaker.mark().as_bytes());
        // Readers drop one space after the mark.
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
        self.spill.insert(spill).write_all(&self.recent[..length])?;
        self.spilled += length as u64;
        Ok(())
    }

    pub fn write_to(&self, file: &mut impl Write) -> io::Result<()> {
        if let Some(mut spill) = self.spill.as_ref() {
            spill.rewind()?;
            io::copy(&mut spill.take(self.spilled), file)?;
        }
        if self.damage.is_some() { Ok(()) } else { file.write_all(&self.recent) }
    }

    /// The last lines, each cut to a length that can be shown.
    pub fn tail(&self, most: usize) -> Vec<Line> {
        let lines = self.recent.rsplit(|&byte| byte == b'\n');
        let mut tail: Vec<Line> =
            lines.filter_map(|line| parse_line(&line[..line.len().min(1024)])).take(most).collect();
        tail.reverse();
        tail
    }
}

fn parse_line(line: &[u8]) -> Option<Line> {
    let line = line.trim_ascii_start();
    let speaker = match line.first()? {
        b'<' => Speaker::Judge,
        b'>' => Speaker::Solution,
        _ => {
            return (line.trim_ascii_end() == b"---")
                .then(|| Line { speaker: Speaker::NextPass, text: Vec::new() });
        }
    };
    let text = &line[1..];
    let text = [" ", "\t", "\u{a0}"]
        .iter()
        .find_map(|gap| text.strip_prefix(gap.as_bytes()))
        .unwrap_or(text);
    Some(Line { speaker, text: text.strip_suffix(b"\r").unwrap_or(text).to_vec() })
}

/// The lines of a transcript with their numbers, read as they are needed.
pub struct Reader {
    path: PathBuf,
    source: Box<dyn BufRead>,
    number: usize,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        let mut start = Vec::new();
        if path.is_file() {
            File::open(path)
                .and_then(|file| file.take(4096).read_to_end(&mut start))
                .reading(path)?;
        }
        // What colloq wrote can be long, and needs no decoding.
        let source: Box<dyn BufRead> = if start.contains(&b'\n') && *decode(&start) == start {
            Box::new(BufReader::new(File::open(path).reading(path)?))
        } else {
            let mut text = decode(&files::read(path, LARGEST_MIB)?).into_owned();
            if !text.contains(&b'\n') {
                text.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
            }
            Box::new(io::Cursor::new(text))
        };
        Ok(Self::new(path, source))
    }

    pub fn new(path: &Path, source: Box<dyn BufRead>) -> Self {
        Self { path: path.to_owned(), source, number: 0 }
    }

    fn read(&mut self) -> Result<Option<(usize, Line)>> {
        const LONGEST: u64 = 2 * LONGEST_LINE as u64;
        loop {
            let mut bytes = Vec::new();
            if self
                .source
                .by_ref()
                .take(LONGEST)
                .read_until(b'\n', &mut bytes)
                .reading(&self.path)?
                == 0
            {
                return Ok(None);
            }
            self.number += 1;
            let fault = |cause: String| {
                Error::in_file(&self.path, format!("line {}: {cause}", self.number))
            };
            if bytes.len() as u64 == LONGEST {
                return Err(fault(format!(
                    "the line is longer than the limit of {} MiB",
                    LONGEST / MIB
                )));
            }
            let bytes = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
            if let Some(line) = parse_line(bytes) {
                return Ok(Some((self.number, line)));
            } else if !matches!(bytes.trim_ascii(), b"" | b"\x1a") {
                return Err(fault(format!(
                    "`{}` starts with neither `<` (the judge) nor `>` (the solution)",
                    quote(bytes)
                )));
            }
        }
    }
}

impl Iterator for Reader {
    type Item = Result<(usize, Line)>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::Speaker::{Judge, Solution};
    use super::*;

    fn saved(transcript: &Transcript) -> Vec<u8> {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        transcript.write_to(file.as_file_mut()).unwrap();
        std::fs::read(file.path()).unwrap()
    }

    #[test]
    fn lines_stay_whole_and_in_causal_order() {
        let mut transcript = Transcript::default();
        for (speaker, bytes) in [
            (Solution, "? 1\n? "),
            (Solution, "2"),
            (Judge, " a\n"),
            (Solution, " "),
            (Judge, "b\n"),
            (Solution, "\n! 3"),
        ] {
            transcript.record(speaker, bytes.as_bytes());
        }
        transcript.finish();
        let text = saved(&transcript);
        assert_eq!(String::from_utf8_lossy(&text), ">? 1\n<  a\n>? 2 \n<b\n>! 3\n");
        let mut lines = Reader::new(Path::new("t"), Box::new(io::Cursor::new(text)));
        assert_eq!(
            lines.nth(1).unwrap().unwrap(),
            (2, Line { speaker: Judge, text: b" a".to_vec() })
        );
    }

    #[test]
    fn a_long_dialogue_goes_to_disk_and_comes_back_whole() {
        let (mut transcript, mut expected) = (Transcript::default(), String::new());
        for number in 0..200_000 {
            transcript.record(Solution, format!("{number}\n").as_bytes());
            expected += &format!(">{number}\n");
        }
        assert!(transcript.recent.len() <= 2 * IN_MEMORY);
        assert_eq!(saved(&transcript), expected.as_bytes());
        assert_eq!(transcript.tail(1)[0].text, b"199999");
    }
}
