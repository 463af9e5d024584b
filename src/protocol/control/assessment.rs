//! What a judge's responses to spoiled answers prove about its acceptance of the real one.
//!
//! An acceptance is trusted if the judge has rejected a wrong answer in a way that colloq reads,
//! and if nothing suggests that it has another way to reject, which colloq does not read.

use serde::{Deserialize, Serialize};

use super::response::{JudgeResponse, Reaction};
use super::spoiling::AnswerEdit;
use crate::protocol::printed::verdicts::is_complaint;

/// What an acceptance by this judge is worth. The cache remembers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trust {
    RejectsByStatus,
    /// The judge rejects in words that colloq reads, or its score tells answers apart.
    RejectsInWords,
    /// The judge gives spoiled answers the same score of 0 or -1, so that score is its rejection.
    RejectsByScore,
    /// The judge says nothing, and has rejected only answers that break the protocol.
    AcceptsEveryWellFormed,
    /// The judge says nothing, and has rejected nothing.
    AcceptsEverything,
    /// The judge says nothing, and has failed on each spoiled answer instead of rejecting it.
    OnlyFails,
}

/// Why an acceptance proves nothing.
#[derive(Debug)]
pub enum Doubt<'a> {
    /// The judge passes the answer on to a checker, and there is none.
    LeftForChecker(&'a AnswerEdit),
    /// The judge accepts this spoiled answer too, and its words are no known verdict.
    UnknownWords(&'a SpoiledReplay),
    /// The judge states an acceptance or a score for this other answer, but not for the real one.
    PrefersOther(&'a SpoiledReplay),
    /// The judge spoke last, and it exits in the same way whenever its input ends.
    MayBeCutShort,
    /// The judge failed on every spoiled answer, and its words are no known verdict.
    Untested { has_failed_assertion: bool },
    /// The judge rejects in words, and such a rejection stands before its last words.
    EarlierRejection,
}

/// One way of spoiling the answer, and what the judge did with the dialogue that had it.
#[derive(Debug)]
pub struct SpoiledReplay {
    pub edit: AnswerEdit,
    pub response: JudgeResponse,
}

/// The judge's response to an accepted dialogue, and its responses to spoiled versions of it.
pub struct Control<'a> {
    pub real: &'a JudgeResponse,
    pub replays: &'a [SpoiledReplay],
    /// The user has given a pattern for the judge's rejection.
    pub has_reject_rule: bool,
}

impl<'a> Control<'a> {
    pub fn assess(&self) -> Result<Trust, Doubt<'a>> {
        if self.is_score_a_rejection() {
            return Ok(Trust::RejectsByScore);
        }
        let trust = if self.do_scores_differ() {
            Trust::RejectsInWords
        } else if let Some(doubt) = self.accepted().find_map(|replay| self.doubt_from(replay)) {
            // Such a doubt outweighs any rejection that the judge has made.
            return Err(doubt);
        } else if let Some(trust) = self.by_rejections() {
            trust
        } else {
            self.without_rejections()?
        };
        if trust != Trust::RejectsByStatus && self.real.evidence.earlier_rejection.is_some() {
            return Err(Doubt::EarlierRejection);
        }
        Ok(trust)
    }

    fn accepted(&self) -> impl Iterator<Item = &'a SpoiledReplay> {
        self.replays.iter().filter(|replay| replay.response.is_accepted())
    }

    fn rejected(&self) -> impl Iterator<Item = &'a SpoiledReplay> {
        self.replays.iter().filter(|replay| replay.response.is_rejected())
    }

    pub fn has_rejected_by_status(&self) -> bool {
        self.rejected().any(|replay| !replay.response.evidence.rejects_in_words)
    }

    fn has_rejected_any(&self) -> bool {
        self.rejected().next().is_some()
    }

    /// A score of 0 or -1 is a rejection if most well-formed spoiled answers get it too.
    fn is_score_a_rejection(&self) -> bool {
        let Some(score) = self.real.failing_score() else { return false };
        let has_same_score = |replay: &SpoiledReplay| replay.response.score == Some(score);
        let alike = self.accepted().filter(|replay| has_same_score(replay)).count();
        let scored_otherwise = self.accepted().filter(|replay| !has_same_score(replay));
        let unlike = scored_otherwise
            .chain(self.rejected())
            .filter(|replay| replay.edit.is_well_formed)
            .count();
        alike > 0 && alike >= unlike
    }

    fn do_scores_differ(&self) -> bool {
        self.real.score.is_some()
            && self.accepted().any(|replay| replay.response.score != self.real.score)
    }

    /// Looks in an accepted replay for a sign that the judge can turn a solution down without
    /// rejecting it.
    fn doubt_from(&self, replay: &'a SpoiledReplay) -> Option<Doubt<'a>> {
        let SpoiledReplay { edit, response } = replay;
        if response.has_verdict_or_score() && !self.real.has_verdict_or_score() {
            Some(Doubt::PrefersOther(replay))
        } else if response.unchecked_output != self.real.unchecked_output {
            Some(Doubt::LeftForChecker(edit))
        } else if edit.is_well_formed && self.is_worded_otherwise(replay) {
            Some(Doubt::UnknownWords(replay))
        } else if edit.is_omission() && self.may_be_cut_short_like(response) {
            Some(Doubt::MayBeCutShort)
        } else {
            None
        }
    }

    /// Whether the real dialogue may have ended too early, given the response to one that surely
    /// did. That is so if a judge which can reject spoke last, and logged the same for both.
    fn may_be_cut_short_like(&self, cut_short: &JudgeResponse) -> bool {
        self.real.has_last_reply()
            && !self.real.has_verdict_or_score()
            && self.has_rejected_any()
            && cut_short.wording_of_logs(&[]) == self.real.wording_of_logs(&[])
    }

    /// Whether the judge has other words for the spoiled answer, which may be its rejection. They
    /// are not if the user's pattern has found the judge's rejection elsewhere.
    fn is_worded_otherwise(&self, replay: &SpoiledReplay) -> bool {
        let new_line = replay.response.line_missing_from(self.real, &replay.edit);
        let complains = new_line.is_some_and(is_complaint);
        !self.has_reject_rule_matched() && (complains || !self.has_real_wording(replay))
    }

    /// How the judge rejects, if it has rejected something that shows that it checks answers.
    fn by_rejections(&self) -> Option<Trust> {
        // A judge may reject malformed answers by its status, and wrong ones only in its log.
        let may_reject_only_malformed = self.accepted().any(|replay| replay.edit.is_well_formed)
            && !self.has_reject_rule_matched();
        let shows_checking = |replay: &&SpoiledReplay| {
            let has_same_log = self.real.has_words() && self.has_real_wording(replay);
            !replay.edit.is_addition()
                && (replay.edit.is_well_formed || !may_reject_only_malformed || has_same_log)
        };
        let rejections: Vec<&SpoiledReplay> = self.rejected().filter(shows_checking).collect();
        if rejections.is_empty() {
            None
        } else if rejections.iter().any(|replay| replay.response.evidence.rejects_in_words) {
            Some(Trust::RejectsInWords)
        } else {
            Some(Trust::RejectsByStatus)
        }
    }

    /// Assesses a judge that has rejected no wrong answer. It is trusted only if it says nothing at
    /// all, since any words might be a verdict.
    fn without_rejections(&self) -> Result<Trust, Doubt<'a>> {
        if let [replay] = self.replays
            && replay.edit.is_addition()
        {
            return self.for_silent_solution(replay);
        }
        let first_accepted = self.accepted().next();
        let first_with_words = self.accepted().find(|replay| replay.response.has_words());
        if !self.real.has_words() && first_with_words.is_none() {
            return Ok(if first_accepted.is_none() {
                Trust::OnlyFails
            } else if self.has_rejected_any() {
                Trust::AcceptsEveryWellFormed
            } else {
                Trust::AcceptsEverything
            });
        }
        let has_failed_assertion =
            self.replays.iter().any(|replay| replay.response.reaction == Reaction::FailedAssertion);
        Err(match first_with_words.or(first_accepted) {
            Some(replay) if !self.real.unchecked_output.is_empty() => {
                Doubt::LeftForChecker(&replay.edit)
            }
            Some(replay) if !has_failed_assertion => Doubt::UnknownWords(replay),
            _ => Doubt::Untested { has_failed_assertion },
        })
    }

    /// Assesses a dialogue in which the solution sent nothing, so that the only replay has sent the
    /// judge a line of junk.
    fn for_silent_solution(&self, replay: &'a SpoiledReplay) -> Result<Trust, Doubt<'a>> {
        let response = &replay.response;
        let has_log = !self.real.wording_of_logs(&[]).is_empty();
        if !response.is_accepted() {
            Err(Doubt::MayBeCutShort)
        } else if has_log || (response.has_read && response.has_words()) {
            Err(Doubt::UnknownWords(replay))
        } else {
            Ok(Trust::AcceptsEverything)
        }
    }

    fn has_reject_rule_matched(&self) -> bool {
        self.has_reject_rule
            && self.rejected().any(|replay| replay.response.evidence.has_reject_match)
    }

    fn has_real_wording(&self, replay: &SpoiledReplay) -> bool {
        let answers = replay.edit.both_lines();
        replay.response.wording(&answers) == self.real.wording(&answers)
    }
}
