//! Measuring how many queries the judge accepts, by repeating one query before the right answer.

use std::time::Duration;

use super::repeated_query::RepeatedQuery;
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

/// The number of queries grows by this factor until the judge rejects.
const GROWTH: u64 = 16;
/// This many queries past a limit show whether the judge stops there.
const QUERIES_BEYOND: u64 = 7;
/// The judge's time for one long dialogue, beyond what it gets for any edit.
const EXTRA_TIME: Duration = Duration::from_secs(4);
/// A higher limit is slow to measure, so it is measured only once, and not played to the checked build.
const QUICK_LIMIT: u64 = 20_000;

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
        let least = self.repeated.kept().max(1);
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
        let replied = self.repeated.replies_in(&rejecting_play, rejected)?.alike;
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
        Ok(self.is_a_limit(least, accepted)?.then(|| self.result(accepted, true)))
    }

    /// Whether the count is what the judge objects to. It may instead forbid a repeat, or each query
    /// may change the secret. `least` is the count with which the search began.
    fn is_a_limit(&mut self, least: u64, accepted: u64) -> Result<bool> {
        let beyond = accepted + QUERIES_BEYOND;
        let Some(play) = self.play(beyond)? else { return Ok(false) };
        let replies = self.repeated.replies_in(&play, beyond)?;
        if is_passed(&play) || replies.alike < accepted {
            return Ok(false);
        }
        // The judge may answer one query too many, and then send a refusal.
        let stops_at_limit = replies.answered <= accepted + 2;
        let is_game = self.grammar.ends_with_move;
        let may_count_at_end = !is_game
            && !replies.has_changed_reply
            && accepted > least
            && accepted >= self.repeated.block.queries.len() as u64;
        if !stops_at_limit && !may_count_at_end {
            return Ok(false);
        }
        if accepted < self.repeated.kept() + 2 {
            // No two copies in a row were accepted, so the judge may take none, as in a walk.
            return Ok(!is_game && accepted > 1 && self.takes_repeats()?);
        }
        Ok(accepted - 1 == least || self.accepts(accepted - 1)?)
    }

    /// Whether the query gets the same reply when it comes twice in a row.
    fn takes_repeats(&mut self) -> Result<bool> {
        let alone = RepeatedQuery { keeps_queries: false, ..self.repeated };
        let time = alone.recording.judge_time();
        let play = self.examiner.play(self.worker, &alone.edit(2), time)?.play;
        Ok(alone.replies_in(&play, 2)?.alike == 2)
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
        let least = self.repeated.kept() + 1;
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
