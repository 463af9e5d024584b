//! A dialogue as a list of exchanges, which can be edited and then played as a script.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use crate::error::{ErrorContext, Result};
use crate::model::transcript::{LinePrefix, Speaker, Transcript, TranscriptLine};
use crate::text::{clip, escape};

/// The copies of a repeated query are sent this many at a time, which is far quicker than one by one.
const COPIES_AT_ONCE: u64 = 128;
/// A dialogue of at most this many bytes is short.
const SHORT_BYTES: usize = 16 << 10;
/// A sentence quotes this many characters of a line.
const LONGEST_QUOTE: usize = 40;

/// One start of the solution.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SolutionStart {
    pub pass: u32,
    pub process: Option<u8>,
}

/// Some lines of the solution's, and the judge's lines that follow them. The opening of a dialogue
/// is an exchange in which the solution says nothing.
#[derive(Clone, PartialEq)]
pub struct Exchange {
    pub start: SolutionStart,
    pub said: Vec<TranscriptLine>,
    pub replies: Vec<TranscriptLine>,
    /// How often the exchange is played in a row.
    pub times: u64,
    /// An edit is about this exchange, so shrinking must keep it.
    pub is_edited: bool,
}

impl Exchange {
    pub fn empty(start: SolutionStart) -> Self {
        Self { start, said: Vec::new(), replies: Vec::new(), times: 1, is_edited: false }
    }

    /// An exchange of one new line, which waits for no reply.
    pub fn saying(start: SolutionStart, text: &str) -> Self {
        let mark = LinePrefix { process: start.process, ..Speaker::Solution.into() };
        let line = TranscriptLine { number: 0, mark, text: text.into() };
        Self { said: vec![line], is_edited: true, ..Self::empty(start) }
    }

    pub fn is_opening(&self) -> bool {
        self.said.is_empty()
    }

    pub fn is_binary(&self) -> bool {
        self.said.iter().any(|line| line.mark.is_binary)
    }

    /// The tokens of one of the solution's lines.
    pub fn tokens(&self, line: usize) -> Vec<String> {
        self.said.get(line).map(tokens_of).unwrap_or_default()
    }

    /// The solution's first line, as a sentence quotes it.
    pub fn quoted(&self) -> String {
        quote(self.said.first().map_or(&[][..], |line| &line.text))
    }
}

pub fn tokens_of(line: &TranscriptLine) -> Vec<String> {
    String::from_utf8_lossy(&line.text).split_ascii_whitespace().map(str::to_owned).collect()
}

/// The start of a line in backticks, safe to print.
pub fn quote(text: impl AsRef<[u8]>) -> String {
    format!("`{}`", shown_start(text))
}

/// The start of a line, safe to print.
pub fn shown_start(text: impl AsRef<[u8]>) -> String {
    clip(&escape(text.as_ref().trim_ascii()), LONGEST_QUOTE)
}

/// The exchanges are shared, because many edits of one dialogue exist at the same time.
#[derive(Clone, Default, PartialEq)]
pub struct Dialogue(pub Vec<Arc<Exchange>>);

impl Dialogue {
    pub fn of(transcript: &Transcript) -> Result<Self> {
        let mut lines = Vec::new();
        let add = |_, mark, text: &[u8]| {
            lines.push(TranscriptLine { number: 0, mark, text: text.to_vec() });
        };
        transcript.for_each_line(add).cannot("read the transcript")?;
        Ok(Self::of_lines(lines))
    }

    /// Each run of the solution's lines with no reply between them becomes one exchange.
    pub fn of_lines(lines: Vec<TranscriptLine>) -> Self {
        let mut exchanges: Vec<Exchange> = Vec::new();
        let mut latest: BTreeMap<SolutionStart, usize> = BTreeMap::new();
        let mut pass = 0;
        for line in lines {
            let speaker = line.mark.speaker;
            pass += u32::from(speaker == Speaker::NextPass);
            let start = SolutionStart { pass, process: line.mark.process };
            let can_take_line = |&index: &usize| {
                let exchange = &exchanges[index];
                speaker == Speaker::Judge || (!exchange.is_opening() && exchange.replies.is_empty())
            };
            let index = latest.get(&start).copied().filter(can_take_line).unwrap_or_else(|| {
                exchanges.push(Exchange::empty(start));
                exchanges.len() - 1
            });
            latest.insert(start, index);
            match speaker {
                Speaker::Judge => exchanges[index].replies.push(line),
                Speaker::Solution => exchanges[index].said.push(line),
                Speaker::Aside | Speaker::NextPass => {}
            }
        }
        exchanges.into_iter().collect()
    }

    /// The text of a transcript file with this dialogue.
    pub fn to_text(&self) -> Result<Vec<u8>> {
        let (mut transcript, mut pass) = (Transcript::default(), 0);
        for exchange in &self.0 {
            while pass < exchange.start.pass {
                transcript.add(Speaker::NextPass.into(), b"");
                pass += 1;
            }
            for done in (0..exchange.times).step_by(COPIES_AT_ONCE as usize) {
                let copies = COPIES_AT_ONCE.min(exchange.times - done);
                for lines in [&exchange.said, &exchange.replies] {
                    let repeated = (0..copies).flat_map(|_| lines);
                    repeated.for_each(|line| transcript.add(line.mark, &line.text));
                }
            }
        }
        let mut text = Vec::new();
        transcript.write_to(&mut text).cannot("write a script")?;
        Ok(text)
    }

    /// The indices of the exchanges in which the solution says something that is not blank.
    pub fn spoken(&self) -> impl DoubleEndedIterator<Item = usize> {
        let has_tokens = |line: &TranscriptLine| !line.text.trim_ascii().is_empty();
        (0..self.0.len()).filter(move |&index| self.0[index].said.iter().any(has_tokens))
    }

    /// The bytes of all lines, with their newlines.
    pub fn length(&self) -> usize {
        let lines = self.0.iter().flat_map(|one| one.said.iter().chain(&one.replies));
        lines.map(|line| line.text.len() + 1).sum()
    }

    /// Whether hundreds of edits of it can be played in a few seconds.
    pub fn is_short(&self) -> bool {
        self.length() <= SHORT_BYTES
    }

    pub fn has_repeats(&self) -> bool {
        self.0.iter().any(|exchange| exchange.times > 1)
    }

    /// The same dialogue, with other exchanges in place of a range.
    pub fn spliced(&self, range: Range<usize>, new: impl IntoIterator<Item = Exchange>) -> Self {
        let mut exchanges = self.0.clone();
        exchanges.splice(range, new.into_iter().map(Arc::new));
        Self(exchanges)
    }

    /// The same dialogue, with another text for one line of one exchange.
    pub fn with_line(&self, index: usize, line: usize, text: impl Into<Vec<u8>>) -> Self {
        let mut exchange = Exchange { is_edited: true, ..Exchange::clone(&self.0[index]) };
        exchange.said[line].text = text.into();
        self.spliced(index..index + 1, [exchange])
    }

    /// The dialogue that stops before this exchange. In any later pass, the solution ends at once.
    pub fn cut_before(&self, index: usize) -> Self {
        let last_pass = self.0.last().map_or(0, |last| last.start.pass);
        let last_start = SolutionStart { pass: last_pass, process: None };
        self.spliced(index..self.0.len(), (last_pass > 0).then(|| Exchange::empty(last_start)))
    }

    /// The same dialogue, in which the solution no longer waits from where a play of it got stuck.
    pub fn without_waits_after(&self, stuck: &Self) -> Self {
        let mut lines_sent: BTreeMap<SolutionStart, u64> = BTreeMap::new();
        for exchange in &stuck.0 {
            *lines_sent.entry(exchange.start).or_default() += exchange.said.len() as u64;
        }
        let mut exchanges = self.0.clone();
        for exchange in &mut exchanges {
            let left = lines_sent.entry(exchange.start).or_default();
            *left = left.saturating_sub(exchange.said.len() as u64 * exchange.times);
            if *left == 0 {
                Arc::make_mut(exchange).replies.clear();
            }
        }
        Self(exchanges)
    }

    /// The same dialogue, in which each start of the solution ends as soon as it has said its last line.
    pub fn without_closing_waits(&self) -> Self {
        let (mut exchanges, mut closed) = (self.0.clone(), BTreeSet::new());
        for exchange in exchanges.iter_mut().rev() {
            if closed.insert(exchange.start) {
                Arc::make_mut(exchange).replies.clear();
            }
        }
        Self(exchanges)
    }

    /// All the bytes that the judge sends to each start of the solution.
    pub fn judges_side(&self) -> BTreeMap<SolutionStart, Vec<u8>> {
        let mut sides: BTreeMap<SolutionStart, Vec<u8>> = BTreeMap::new();
        for exchange in self.0.iter().filter(|exchange| !exchange.replies.is_empty()) {
            let bytes = exchange.replies.iter().flat_map(TranscriptLine::bytes);
            sides.entry(exchange.start).or_default().extend(bytes);
        }
        sides
    }
}

impl FromIterator<Exchange> for Dialogue {
    fn from_iter<I: IntoIterator<Item = Exchange>>(exchanges: I) -> Self {
        Self(exchanges.into_iter().map(Arc::new).collect())
    }
}

#[cfg(test)]
impl Dialogue {
    /// Reads lines that are separated by `|`.
    pub fn parse(text: &str) -> Self {
        use crate::model::transcript::parse_line;
        let lines = text.split('|').filter_map(|line| parse_line(line.as_bytes()));
        let line = |(mark, text): (_, &[u8])| TranscriptLine { number: 0, mark, text: text.into() };
        Self::of_lines(lines.map(line).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(dialogue: &Dialogue) -> String {
        String::from_utf8(dialogue.to_text().unwrap()).unwrap().trim_end().replace('\n', "|")
    }

    #[test]
    fn a_cut_dialogue_keeps_its_passes() {
        let dialogue = Dialogue::parse("<5|>a|---|<6|>b");
        assert_eq!(shown(&dialogue), "<5|>a|---|<6|>b");
        assert_eq!(shown(&dialogue.cut_before(1)), "<5|---");
    }

    #[test]
    fn waits_are_dropped_from_the_line_that_got_no_reply() {
        let script = Dialogue::parse("<5|>a|<1|>b|<2|>c|<3");
        let stuck = Dialogue::parse("<5|>a|<1|>b");
        assert_eq!(shown(&script.without_waits_after(&stuck)), "<5|>a|<1|>b|>c");
    }
}
