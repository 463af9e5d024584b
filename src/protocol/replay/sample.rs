//! A statement's sample as a judge. Where the turns are not given, it says its next line when
//! the solution waits for one.

use std::collections::VecDeque;

use super::likeness::{Said, are_alike};
use crate::kit::tokens::quote;
use crate::kit::verdict::Verdict;
use crate::model::cause::{Reason, Ruling};
use crate::model::sample::{Sample, SampleLine};
use crate::model::transcript::Speaker;
use crate::session::InProcess;

pub struct SampleJudge {
    /// What is still to be said in this order, by either side.
    turns: VecDeque<SampleLine>,
    /// The rest of an Input block.
    inputs: VecDeque<SampleLine>,
    /// The solution must send a query before it gets the last input. Otherwise one that never
    /// flushes would pass.
    awaits_query: bool,
    has_heard: bool,
    last_number: u64,
    said: Said,
    tolerance: f64,
    ruling: Option<Ruling>,
}

impl SampleJudge {
    pub fn new(sample: &Sample, tolerance: f64) -> Self {
        let is_input =
            |line: &SampleLine| !sample.is_ordered && line.speaker == Some(Speaker::Judge);
        let (inputs, mut turns): (VecDeque<_>, VecDeque<_>) =
            sample.lines.iter().cloned().partition(is_input);
        let begins_with =
            |at: usize, mark| turns.get(at).is_some_and(|line| line.text.starts_with(mark));
        let has_query = turns.len() > 2
            || begins_with(0, '?')
            || !begins_with(0, '!') && (1..turns.len()).any(|at| begins_with(at, '!'));
        let awaits_query = inputs.len() > 1 && turns.len() > 1 && has_query;
        if !sample.is_ordered {
            // Some statements put the replies among the queries.
            let last_marked = turns.iter().rposition(SampleLine::is_marked).unwrap_or(0);
            let between = turns.iter_mut().take(last_marked).skip_while(|line| !line.is_marked());
            between.filter(|line| !line.is_marked()).for_each(|line| line.speaker = None);
        }
        let last_number = sample.lines.last().map_or(0, |line| line.number);
        Self {
            turns,
            inputs,
            awaits_query,
            has_heard: false,
            last_number,
            said: Said::default(),
            tolerance,
            ruling: None,
        }
    }

    fn say_own_turns(&mut self, replies: &mut Vec<u8>) {
        while self.turns.front().is_some_and(|line| line.speaker == Some(Speaker::Judge)) {
            say(self.turns.pop_front(), replies);
        }
        // Nothing more is compared, so a solution that reads on can have the rest.
        while self.turns.is_empty() && !self.inputs.is_empty() {
            say(self.inputs.pop_front(), replies);
        }
    }

    fn hear(&mut self, line: Option<Vec<u8>>, replies: &mut Vec<u8>) {
        let Some(said) = line else { return };
        self.has_heard = true;
        if self
            .turns
            .front()
            .is_some_and(|line| are_alike(line.text.as_bytes(), &said, self.tolerance))
        {
            self.turns.pop_front();
            self.say_own_turns(replies);
        } else {
            self.depart(Some(quote(&said)));
        }
    }

    fn depart(&mut self, sent: Option<String>) {
        let line = self.turns.front().map_or(self.last_number, |line| line.number);
        let expected = self.turns.front().map(|line| quote(line.text.as_bytes()));
        self.ruling =
            Some(Ruling::new(Verdict::WrongAnswer, Reason::Departed { line, expected, sent }));
    }
}

fn say(line: Option<SampleLine>, replies: &mut Vec<u8>) {
    replies.extend(line.iter().flat_map(|line| line.text.bytes().chain(*b"\n")));
}

impl InProcess for SampleJudge {
    fn open(&mut self, replies: &mut Vec<u8>) {
        self.say_own_turns(replies);
    }

    fn feed(&mut self, bytes: &[u8], replies: &mut Vec<u8>) {
        let expected = self.turns.front().map_or("", |line| &line.text);
        let line = self.said.add(bytes, expected.as_bytes(), self.tolerance);
        self.hear(line, replies);
    }

    fn has_offer(&self) -> bool {
        let may_be_reply =
            |line: &SampleLine| line.speaker.is_none() && (self.has_heard || self.turns.len() > 1);
        self.ruling.is_none()
            && match self.inputs.len() {
                0 => self.turns.front().is_some_and(may_be_reply),
                1 => self.has_heard || !self.awaits_query,
                _ => true,
            }
    }

    fn offer(&mut self, replies: &mut Vec<u8>) {
        if self.has_offer() {
            say(self.inputs.pop_front().or_else(|| self.turns.pop_front()), replies);
            self.say_own_turns(replies);
        }
    }

    fn finish(&mut self, replies: &mut Vec<u8>) {
        let line = self.said.take();
        self.hear(line, replies);
        if self.ruling.is_none() && !self.turns.is_empty() {
            self.depart(None);
        }
        self.ruling.get_or_insert_with(|| Ruling::new(Verdict::Accepted, Reason::Followed));
    }

    fn is_silent(&self) -> bool {
        self.turns.is_empty() || self.ruling.is_some()
    }

    fn ruling(&self) -> Option<&Ruling> {
        self.ruling.as_ref()
    }
}
