//! A right dialogue in which one query is asked many times.

use crate::engine::audit::dialogue::{Dialogue, Exchange};
use crate::engine::audit::grammar::{Grammar, QueryBlock};
use crate::engine::audit::play::Play;
use crate::engine::audit::recording::Recording;
use crate::engine::audit::suspect::DialogueEdit;
use crate::error::Result;
use crate::text::count;

/// No more queries than this are sent in one dialogue.
const MOST_QUERIES: u64 = 1 << 20;
/// Nor are more sent than make this many bytes with their replies.
const MOST_BYTES: u64 = 32 << 20;

#[derive(Clone, Copy)]
pub struct RepeatedQuery<'a, 'b> {
    pub recording: &'a Recording,
    /// The recording's dialogue, or that dialogue without the queries of later tests.
    pub dialogue: &'b Dialogue,
    pub block: &'b QueryBlock,
    pub query: &'b Exchange,
    /// The right dialogue's queries come before the copies. An adaptive judge accepts no answer
    /// without them. For any other judge they are left out, since their prices may differ.
    pub keeps_queries: bool,
}

/// How the judge has replied to a dialogue with copies. Both counts include the queries that were kept.
pub struct CopyReplies {
    /// How many queries came before the first reply that differs from the first copy's.
    pub alike: u64,
    /// How many queries got any reply.
    pub answered: u64,
    /// The first reply that differs is one that the right dialogue has too, so it is no refusal.
    pub has_changed_reply: bool,
}

impl<'a> RepeatedQuery<'a, '_> {
    fn kept_queries(&self) -> &[Exchange] {
        if self.keeps_queries { &self.block.queries } else { &[] }
    }

    /// How many queries come before the copies.
    pub fn kept(&self) -> u64 {
        self.kept_queries().len() as u64
    }

    /// The dialogue with this many queries in all.
    pub fn edit(&self, total: u64) -> DialogueEdit<'a> {
        let times = total - self.kept();
        let copies = Exchange { times, is_edited: true, ..self.query.clone() };
        let queries = self.kept_queries().iter().cloned().chain([copies]);
        let script = self.dialogue.spliced(self.block.range.clone(), queries);
        let deed = format!("asks {} {}", self.query.quoted(), count(times, "time"));
        DialogueEdit::well_formed(self.recording, script, deed)
    }

    /// The same dialogue, which ends after the copies.
    pub fn edit_without_answer(&self, total: u64) -> DialogueEdit<'a> {
        let whole = self.edit(total);
        let script = whole.script.cut_before(self.block.range.start + self.kept() as usize + 1);
        DialogueEdit::new(self.recording, script, format!("{} and ends", whole.deed))
    }

    /// `play` is that of [`Self::edit`] with this total.
    pub fn replies_in(&self, play: &Play, total: u64) -> Result<CopyReplies> {
        let (start, length) = (self.query.start, self.query.replies.len());
        let earlier = self.recording.dialogue.0[..self.block.range.start].iter().map(|one| &**one);
        let own = earlier.chain(self.kept_queries()).filter(|exchange| exchange.start == start);
        let first_line: usize = own.map(|exchange| exchange.replies.len()).sum();
        let lines_of_copies = first_line..first_line + (total - self.kept()) as usize * length;

        let (mut lines_seen, mut lines_answered) = (0, 0);
        let mut first_reply: Vec<Vec<u8>> = Vec::new();
        let mut first_difference: Option<(usize, Vec<u8>)> = None;
        play.for_each_reply(|receiver, _, text| {
            if receiver == start && lines_of_copies.contains(&lines_seen) {
                if first_reply.len() < length {
                    first_reply.push(text.to_vec());
                } else if first_difference.is_none() && first_reply[lines_answered % length] != text
                {
                    first_difference = Some((lines_answered, text.to_vec()));
                }
                lines_answered += 1;
            }
            lines_seen += usize::from(receiver == start);
        })?;

        let mut right_replies = self.block.queries.iter().flat_map(|query| &query.replies);
        let queries_of = |lines: usize| self.kept() + (lines / length) as u64;
        Ok(CopyReplies {
            alike: queries_of(first_difference.as_ref().map_or(lines_answered, |(line, _)| *line)),
            answered: queries_of(lines_answered),
            has_changed_reply: first_difference
                .is_some_and(|(_, text)| right_replies.any(|reply| reply.text == text)),
        })
    }

    pub fn most_to_send(&self) -> u64 {
        let lines = self.query.said.iter().chain(&self.query.replies);
        let bytes: u64 = lines.map(|line| line.text.len() as u64 + 2).sum();
        MOST_QUERIES.min(MOST_BYTES / bytes).max(self.block.queries.len() as u64)
    }
}

/// Each recording that has queries, with those of its first test.
pub fn with_first_queries<'a>(
    grammar: &Grammar,
    recordings: &[&'a Recording],
) -> Vec<(&'a Recording, QueryBlock)> {
    let with_block = |&one: &&'a Recording| Some((one, grammar.first_queries(&one.dialogue)?));
    recordings.iter().filter_map(with_block).collect()
}
