//! Measuring how many queries the judge accepts, by repeating one query before the right answer.

use std::time::Duration;

use crate::engine::audit::campaign::{AuditDeadline, Campaign};
use crate::engine::audit::dialogue::{Exchange, shown_start};
use crate::engine::audit::examiner::Examiner;
use crate::engine::audit::grammar::{Grammar, QueryBlock};
use crate::engine::audit::play::{Play, PlayEnding};
use crate::engine::audit::recording::Recording;
use crate::engine::audit::suspect::DialogueEdit;
use crate::engine::worker::Worker;
use crate::error::Result;
use crate::model::audit::MeasuredLimit;
use crate::model::event::Event;
use crate::text::count;

/// No more queries than this are sent in one dialogue.
const MOST_QUERIES: u64 = 1 << 20;
/// Nor are more sent than make this many bytes with their replies.
const MOST_BYTES: u64 = 32 << 20;
/// The number of queries grows by this factor until the judge rejects.
const GROWTH: u64 = 16;
/// The judge's time for one long dialogue, beyond what it gets for any edit.
const EXTRA_TIME: Duration = Duration::from_secs(4);
/// A higher limit is slow to measure, so it is measured only once, and not played to the checked build.
const QUICK_LIMIT: u64 = 20_000;

/// One query of one recording, which is to be repeated.
struct RepeatedQuery<'a, 'b> {
    recording: &'a Recording,
    block: &'b QueryBlock,
    query: &'b Exchange,
    /// The right dialogue's queries come before the copies. An adaptive judge accepts no answer
    /// without them. For any other judge they are left out, since their prices may differ.
    keeps_queries: bool,
}

impl<'a> RepeatedQuery<'a, '_> {
    fn kept(&self) -> &[Exchange] {
        if self.keeps_queries { &self.block.queries } else { &[] }
    }

    /// The dialogue with this many queries in all.
    fn edit(&self, total: u64) -> DialogueEdit<'a> {
        let times = total - self.kept().len() as u64;
        let copies = Exchange { times, is_edited: true, ..self.query.clone() };
        let queries = self.kept().iter().cloned().chain([copies]);
        let script = self.recording.dialogue.spliced(self.block.range.clone(), queries);
        let deed = format!("asks {} {}", self.query.quoted(), count(times, "time"));
        DialogueEdit::well_formed(self.recording, script, deed)
    }

    /// How many copies in a row got the same reply as the first.
    fn equal_replies(&self, play: &Play) -> Result<u64> {
        let start = self.query.start;
        let earlier = self.recording.dialogue.0[..self.block.range.start].iter().map(|one| &**one);
        let own = earlier.chain(self.kept()).filter(|exchange| exchange.start == start);
        let mut lines_to_skip: usize = own.map(|exchange| exchange.replies.len()).sum();
        let length = self.query.replies.len();
        let (mut first_reply, mut equal_lines, mut has_differed) = (Vec::new(), 0, false);
        play.for_each_reply(|receiver, _, text| {
            if receiver != start || has_differed {
            } else if lines_to_skip > 0 {
                lines_to_skip -= 1;
            } else {
                if first_reply.len() < length {
                    first_reply.push(text.to_vec());
                }
                has_differed = first_reply[equal_lines % length] != text;
                equal_lines += usize::from(!has_differed);
            }
        })?;
        Ok((equal_lines / length) as u64)
    }

    fn most_to_send(&self) -> u64 {
        let lines = self.query.said.iter().chain(&self.query.replies);
        let bytes: u64 = lines.map(|line| line.text.len() as u64 + 2).sum();
        MOST_QUERIES.min(MOST_BYTES / bytes).max(self.block.queries.len() as u64)
    }
}

/// Measures the limit with up to three queries of each recording, since queries may have prices.
pub fn measure<'a>(
    campaign: &mut Campaign<'a>,
    grammar: &Grammar,
    recordings: &[&'a Recording],
) -> Result<Vec<MeasuredLimit>> {
    let Campaign { engine, examiner, deadline, .. } = *campaign;
    let with_block = |&one: &&'a Recording| Some((one, grammar.first_queries(&one.dialogue)?));
    let blocks: Vec<(&Recording, QueryBlock)> = recordings.iter().filter_map(with_block).collect();
    let mut candidates = blocks.iter().flat_map(|(recording, block)| {
        let repeated = |query| RepeatedQuery { recording, block, query, keeps_queries: false };
        varied_queries(grammar, block).into_iter().map(repeated)
    });
    engine.send(&Event::Status("measuring the query limit"))?;
    let search = |worker: &mut Worker, repeated| {
        LimitSearch { examiner, deadline, grammar, worker, repeated }.run()
    };
    let mut found = engine.pool.map(candidates.next().into_iter(), search)?;
    let is_quick =
        |(limit, _): &(MeasuredLimit, _)| limit.is_limit && limit.accepted <= QUICK_LIMIT;
    if found.iter().flatten().all(is_quick) {
        found.extend(engine.pool.map(Vec::from_iter(candidates).into_iter(), search)?);
    }

    let (mut limits, mut edits) = (Vec::<MeasuredLimit>::new(), Vec::new());
    for (limit, edit) in found.into_iter().flatten() {
        edits.extend(edit.into_iter().map(|edit| ((), edit)));
        if !limits.iter().any(|known| known.case == limit.case && known.accepted == limit.accepted)
        {
            limits.push(limit);
        }
    }
    campaign.try_edits("dialogues at the query limit", edits)?;
    Ok(limits)
}

/// The first and the last query, and one of another kind or from the middle.
fn varied_queries<'b>(grammar: &Grammar, block: &'b QueryBlock) -> Vec<&'b Exchange> {
    let queries = &block.queries;
    let (first, last) = (&queries[0], &queries[queries.len() - 1]);
    let of_other_kind = queries.iter().find(|one| grammar.mark_of(one) != grammar.mark_of(first));
    let mut chosen: Vec<&Exchange> = Vec::new();
    for query in [first, of_other_kind.unwrap_or(&queries[queries.len() / 2]), last] {
        if chosen.iter().all(|known| known.said != query.said) {
            chosen.push(query);
        }
    }
    chosen
}

struct LimitSearch<'a, 'b> {
    examiner: &'b Examiner<'b>,
    deadline: &'b AuditDeadline,
    grammar: &'b Grammar,
    worker: &'b mut Worker,
    repeated: RepeatedQuery<'a, 'b>,
}

impl<'a> LimitSearch<'a, '_> {
    /// Returns the limit, and the edits around it that may make the judge crash. Returns `None` if the
    /// judge's rejections may have another cause than the number of queries.
    fn run(mut self) -> Result<Option<(MeasuredLimit, Vec<DialogueEdit<'a>>)>> {
        if !self.deadline.allows_more() {
            return Ok(None);
        }
        self.repeated.keeps_queries = !self.accepts(1)?;
        let least = (self.repeated.kept().len() as u64).max(1);
        let (mut accepted, most) = (least, self.repeated.most_to_send());
        let (mut rejected, rejecting_play) = loop {
            let total = (accepted * GROWTH).min(most);
            let play = if accepted < most { self.play(total)? } else { None };
            match play {
                Some(play) if is_passed(&play) => accepted = total,
                Some(play) if play.ending != PlayEnding::Overtime => break (total, play),
                _ => return Ok((accepted > least).then(|| self.result(accepted, false))),
            }
        };
        // Most judges stop replying at their limit, which saves a long search.
        let equal_replies = self.repeated.equal_replies(&rejecting_play)?;
        let replied = equal_replies + self.repeated.kept().len() as u64;
        let mut guesses = vec![replied.saturating_sub(1), replied + 1, replied];
        while accepted + 1 < rejected {
            let guess = guesses.pop().unwrap_or(accepted.midpoint(rejected));
            if accepted < guess && guess < rejected {
                match self.play(guess)? {
                    Some(play) if is_passed(&play) => accepted = guess,
                    Some(play) if play.ending != PlayEnding::Overtime => rejected = guess,
                    _ => return Ok(None),
                }
            }
        }
        Ok(self.is_a_limit(least, accepted, replied)?.then(|| self.result(accepted, true)))
    }

    /// Whether the count is what the judge objects to. It may instead forbid a repeat, or each query
    /// may change the secret. `replied` counts the queries that got their usual reply in a long dialogue.
    fn is_a_limit(&mut self, least: u64, accepted: u64, replied: u64) -> Result<bool> {
        let stops_at_limit = (accepted..=accepted + 2).contains(&replied);
        if self.accepts(accepted + 2)? {
            return Ok(false);
        }
        if accepted > least {
            let is_one_test = stops_at_limit || !self.grammar.ends_with_move;
            return Ok(is_one_test && (accepted - 1 == least || self.accepts(accepted - 1)?));
        }
        // No copy was accepted. The right dialogue may be at the limit, if the judge takes repeats at all.
        if self.grammar.ends_with_move || !stops_at_limit || accepted < 2 {
            return Ok(false);
        }
        self.repeated.keeps_queries = false;
        let twice = self.play(2)?.map(|play| self.repeated.equal_replies(&play)).transpose()?;
        self.repeated.keeps_queries = true;
        Ok(twice >= Some(2))
    }

    /// Returns `None` if the time has run out.
    fn play(&mut self, total: u64) -> Result<Option<Play>> {
        if !self.deadline.allows_more() {
            return Ok(None);
        }
        let time = self.repeated.recording.judge_time() + EXTRA_TIME;
        Ok(Some(self.examiner.play(self.worker, &self.repeated.edit(total), time)?.play))
    }

    fn accepts(&mut self, total: u64) -> Result<bool> {
        Ok(self.play(total)?.is_some_and(|play| is_passed(&play)))
    }

    fn result(&self, accepted: u64, is_limit: bool) -> (MeasuredLimit, Vec<DialogueEdit<'a>>) {
        let RepeatedQuery { recording, block, query, .. } = self.repeated;
        let earlier = recording.dialogue.0[..block.range.start].iter().rev();
        let mut own = earlier.filter(|exchange| exchange.start == query.start);
        let opening = own.find_map(|exchange| opening_line(exchange));
        // Where the last guess gets a reply like any other, the statement counts it too.
        let is_last_counted = self.grammar.ends_with_move && self.grammar.is_last_line_answered;
        let limit = MeasuredLimit {
            case: recording.case.name.clone(),
            opening,
            query: shown_start(&query.said[0].text),
            accepted: accepted + u64::from(is_last_counted),
            is_limit,
        };
        let least = self.repeated.kept().len() as u64 + 1;
        let totals = if is_limit { vec![accepted, accepted + 1] } else { vec![QUICK_LIMIT] };
        let totals = totals.into_iter().filter(|total| (least..=QUICK_LIMIT).contains(total));
        (limit, totals.map(|total| self.repeated.edit(total)).collect())
    }
}

/// The first two of the judge's lines, which usually hold the number of tests and the size of one.
fn opening_line(exchange: &Exchange) -> Option<String> {
    let lines = exchange.replies.iter().take(2).map(|line| shown_start(&line.text));
    Some(lines.collect::<Vec<_>>().join(" / ")).filter(|_| !exchange.replies.is_empty())
}

/// Whether the judge has accepted, with some score if it gives one.
fn is_passed(play: &Play) -> bool {
    play.ending == PlayEnding::Accepted && play.outcome.score() != Some(0.0)
}
