//! The search for the greatest number of copies of one query that the judge accepts.

use std::time::Duration;

use super::repeated_query::{CopyReplies, RepeatedQuery};
use crate::engine::audit::campaign::AuditDeadline;
use crate::engine::audit::dialogue::{Exchange, shown_start};
use crate::engine::audit::examiner::Examiner;
use crate::engine::audit::grammar::Grammar;
use crate::engine::audit::play::PlayEnding;
use crate::engine::audit::suspect::DialogueEdit;
use crate::engine::worker::Worker;
use crate::error::Result;
use crate::model::audit::MeasuredLimit;

/// The number of queries grows by this factor until the judge rejects.
const GROWTH: u64 = 16;
/// This many queries past a limit show whether the judge stops there.
const QUERIES_BEYOND: u64 = 7;
/// A judge may answer one query too many, and then send a refusal.
const REPLIES_PAST_LIMIT: u64 = 2;
/// The judge's time for one long dialogue, beyond what it gets for any edit.
const EXTRA_TIME: Duration = Duration::from_secs(4);
/// A higher limit is slow to measure, so it is measured only once, and not played to the checked build.
pub const QUICK_LIMIT: u64 = 20_000;

/// Why a dialogue is worth playing once the search is over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LimitLead {
    /// It lies at the limit or far past it, where an array may overflow.
    NearLimit,
    /// The judge has crashed on it during the search.
    Crash,
    /// It ends with the first query to which the judge did not reply in time.
    Stall,
    /// It ends where the judge has accepted without reading on.
    EarlyAcceptance,
}

pub struct SearchedLimit<'a> {
    /// It is `None` if the judge's rejections may have another cause than the number of queries.
    pub limit: Option<MeasuredLimit>,
    pub leads: Vec<(LimitLead, DialogueEdit<'a>)>,
}

/// What the judge has done with one count of queries.
enum CountResult {
    Passed,
    Refused(CopyReplies),
    /// The judge's time or the audit's has run out.
    Undecided,
}

pub struct LimitSearch<'a, 'b> {
    pub examiner: &'b Examiner<'b>,
    pub deadline: &'b AuditDeadline,
    pub grammar: &'b Grammar,
    pub worker: &'b mut Worker,
    pub repeated: RepeatedQuery<'a, 'b>,
    /// The limit that another search has found, which is likely to hold here too.
    pub earlier_limit: Option<u64>,
    pub leads: Vec<(LimitLead, DialogueEdit<'a>)>,
}

impl<'a> LimitSearch<'a, '_> {
    pub fn run(mut self) -> Result<SearchedLimit<'a>> {
        let limit = self.search()?;
        Ok(SearchedLimit { limit, leads: self.leads })
    }

    fn search(&mut self) -> Result<Option<MeasuredLimit>> {
        self.repeated.keeps_queries = !self.accepts(1)?;
        let least = self.repeated.kept().max(1);
        let (mut accepted, most) = (least, self.repeated.most_to_send());
        let (mut rejected, replies) = loop {
            let total = (accepted * GROWTH).min(most);
            match if accepted < most { self.play(total)? } else { CountResult::Undecided } {
                CountResult::Passed => accepted = total,
                CountResult::Refused(replies) => break (total, replies),
                CountResult::Undecided if accepted == least => return Ok(None),
                CountResult::Undecided => {
                    self.add_lead_at(accepted.min(QUICK_LIMIT));
                    return Ok(Some(self.measured(accepted, false)));
                }
            }
        };
        // Most judges stop replying at their limit, which saves a long search.
        let mut guesses = vec![replies.alike.saturating_sub(1), replies.alike + 1, replies.alike];
        guesses.extend(self.earlier_limit.iter().flat_map(|&limit| [limit + 1, limit]));
        while accepted + 1 < rejected {
            let guess = guesses.pop().unwrap_or(accepted.midpoint(rejected));
            if accepted < guess && guess < rejected {
                match self.play(guess)? {
                    CountResult::Passed => accepted = guess,
                    CountResult::Refused(_) => rejected = guess,
                    CountResult::Undecided => return Ok(None),
                }
            }
        }
        if !self.is_a_limit(least, accepted)? {
            return Ok(None);
        }
        self.add_lead_at(accepted);
        self.add_lead_at(accepted + 1);
        Ok(Some(self.measured(accepted, true)))
    }

    /// Whether the count is what the judge objects to. It may instead forbid a repeat, or each query
    /// may change the secret. `least` is the count with which the search began.
    fn is_a_limit(&mut self, least: u64, accepted: u64) -> Result<bool> {
        let CountResult::Refused(replies) = self.play(accepted + QUERIES_BEYOND)? else {
            return Ok(false);
        };
        let is_below_right_dialogue = accepted < self.repeated.block.queries.len() as u64;
        if replies.alike < accepted || is_below_right_dialogue {
            return Ok(false);
        }
        let is_game = self.grammar.ends_with_move;
        if is_game && self.repeated.keeps_queries {
            // Nothing shows where a test ends among the moves, so the count may be that of several.
            return Ok(false);
        }
        let goes_on_replying = replies.answered > accepted + REPLIES_PAST_LIMIT;
        if goes_on_replying {
            // Such a judge counts at the end, if it counts at all, and may store all the queries.
            self.add_lead_at((accepted * 100).min(QUICK_LIMIT));
            if is_game || replies.has_changed_reply || accepted == least {
                return Ok(false);
            }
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

    /// Plays this many queries, and notes a lead if the judge does anything but accept or reject them.
    fn play(&mut self, total: u64) -> Result<CountResult> {
        if !self.deadline.allows_more() {
            return Ok(CountResult::Undecided);
        }
        let (time, edit) =
            (self.repeated.recording.judge_time() + EXTRA_TIME, self.repeated.edit(total));
        let examination = self.examiner.play(self.worker, &edit, time)?;
        let replies = self.repeated.replies_in(&examination.play, total)?;
        let first_unanswered = (replies.answered + 1).min(total);
        if examination.play.ending == PlayEnding::Overtime {
            if examination.play.has_stalled() && replies.answered < total {
                self.add_lead(LimitLead::Stall, self.repeated.edit(first_unanswered));
            }
            return Ok(CountResult::Undecided);
        }
        if examination.crash.is_some() {
            self.add_lead(LimitLead::Crash, edit);
        }
        if !examination.play.is_passed() {
            return Ok(CountResult::Refused(replies));
        }
        // In a game, the judge rightly stops at a move that wins.
        if replies.answered == total || self.grammar.ends_with_move {
            return Ok(CountResult::Passed);
        }
        self.add_lead(
            LimitLead::EarlyAcceptance,
            self.repeated.edit_without_answer(first_unanswered),
        );
        Ok(CountResult::Refused(replies))
    }

    fn accepts(&mut self, total: u64) -> Result<bool> {
        Ok(matches!(self.play(total)?, CountResult::Passed))
    }

    /// Of the leads of one kind, the one with the fewest queries is kept.
    fn add_lead(&mut self, lead: LimitLead, edit: DialogueEdit<'a>) {
        let copies_in = |edit: &DialogueEdit<'_>| edit.script.0.iter().map(|one| one.times).max();
        match self.leads.iter_mut().find(|(known, _)| *known == lead) {
            Some((_, known)) if copies_in(&edit) < copies_in(known) => *known = edit,
            Some(_) => {}
            None => self.leads.push((lead, edit)),
        }
    }

    fn add_lead_at(&mut self, total: u64) {
        if (self.repeated.kept() + 1..=QUICK_LIMIT).contains(&total) {
            self.leads.push((LimitLead::NearLimit, self.repeated.edit(total)));
        }
    }

    fn measured(&self, accepted: u64, is_limit: bool) -> MeasuredLimit {
        let RepeatedQuery { recording, block, query, .. } = self.repeated;
        let earlier = recording.dialogue.0[..block.range.start].iter().rev();
        let mut own = earlier.filter(|exchange| exchange.start == query.start);
        // Where the last guess gets a reply like any other, the statement counts it too.
        let is_last_counted = self.grammar.ends_with_move && self.grammar.is_last_line_answered;
        MeasuredLimit {
            case: recording.case.name.clone(),
            opening: own.find_map(|exchange| opening_line(exchange)),
            query: shown_start(&query.said[0].text),
            accepted: accepted + u64::from(is_last_counted),
            is_limit,
        }
    }
}

/// The first two of the judge's lines, which usually hold the number of tests and the size of one.
fn opening_line(exchange: &Exchange) -> Option<String> {
    if exchange.replies.is_empty() {
        return None;
    }
    let lines = exchange.replies.iter().take(2).map(|line| shown_start(&line.text));
    Some(lines.collect::<Vec<_>>().join(" / "))
}
