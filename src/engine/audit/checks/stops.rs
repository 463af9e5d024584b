//! Dialogues that stop too soon.
//!
//! Some problems have no answer: the solution moves until it is done, and then ends. Others do not
//! need the last line that the right solution sends. So an accepted stop is a sure fault only with
//! further evidence, and is otherwise a doubt.

use crate::engine::audit::campaign::{Campaign, TriedEdit};
use crate::engine::audit::grammar::Grammar;
use crate::engine::audit::recording::Recording;
use crate::engine::audit::suspect::{DialogueEdit, Suspect};
use crate::error::Result;
use crate::model::audit::AuditKind;

#[derive(Clone, Copy, PartialEq, Eq)]
enum StopPoint {
    /// The solution says nothing at all.
    Start,
    Midway,
    BeforeAnswer,
}

/// What the other checks have shown of the judge.
pub struct AnswerEvidence<'a> {
    /// The recordings in which the judge has rejected a well-formed change of the answer.
    pub checked_answers: Vec<&'a Recording>,
    /// The judge reads moves until the solution's output ends, so that end may be the solution's answer.
    pub takes_further_moves: bool,
}

impl AnswerEvidence<'_> {
    /// Whether the recording ends with an answer that the judge checks when it gets one.
    pub fn checks_answer(&self, grammar: &Grammar, recording: &Recording) -> bool {
        !grammar.ends_with_move
            && self.checked_answers.iter().any(|one| std::ptr::eq(*one, recording))
    }

    /// Whether no solution can be right in this recording's case without such an answer.
    pub fn needs_answer(&self, grammar: &Grammar, recording: &Recording) -> bool {
        self.checks_answer(grammar, recording) && !self.takes_further_moves
    }
}

pub struct PlayedStops<'a> {
    tried: Vec<TriedEdit<'a, StopPoint>>,
    /// The number of recordings in which the solution says something, and scores above 0.
    spoken_recordings: usize,
}

pub fn play<'a>(
    campaign: &mut Campaign<'a>,
    grammar: &Grammar,
    recordings: &'a [Recording],
) -> Result<PlayedStops<'a>> {
    let (mut edits, mut spoken_recordings) = (Vec::new(), 0);
    for recording in recordings {
        let dialogue = &recording.dialogue;
        let spoken: Vec<usize> = dialogue.spoken().collect();
        let Some(&first) = spoken.first() else { continue };
        spoken_recordings += usize::from(!recording.scores_zero());
        let (middle, answer) = (spoken[spoken.len() / 2], grammar.answer(dialogue).start);
        let mut stop = |point, index, deed| {
            edits.push((point, DialogueEdit::new(recording, dialogue.cut_before(index), deed)));
        };
        stop(StopPoint::Start, first, "ends without a word".to_owned());
        let last_line = dialogue.0[answer].quoted();
        stop(StopPoint::BeforeAnswer, answer, format!("ends before it has sent {last_line}"));
        if first < middle && middle < answer {
            stop(StopPoint::Midway, middle, "ends in the middle of the dialogue".to_owned());
        }
    }
    Ok(PlayedStops { tried: campaign.try_edits("early ends", edits)?, spoken_recordings })
}

impl<'a> PlayedStops<'a> {
    pub fn suspect(&self, grammar: &Grammar, evidence: &AnswerEvidence<'_>) -> Option<Suspect<'a>> {
        let silence = self.accepted_everywhere(StopPoint::Start);
        let mut stops =
            self.accepted(StopPoint::BeforeAnswer).chain(self.accepted(StopPoint::Midway));
        let stop_before_checked_answer = stops.find(|tried| {
            let recording = tried.edit.recording;
            evidence.checks_answer(grammar, recording) && !self.is_solved_from_start(recording)
        });
        let (sure, doubtful) = if evidence.takes_further_moves {
            // The last moves may have been needless, so only an accepted silence shows anything.
            (silence.and(stop_before_checked_answer), silence)
        } else {
            let everywhere = self.accepted_everywhere(StopPoint::BeforeAnswer);
            (silence.or(stop_before_checked_answer), everywhere)
        };
        let (tried, kind) = match sure {
            Some(tried) => (tried, AuditKind::NoAnswer),
            None => (doubtful?, AuditKind::ChangedAnswer),
        };
        Some(tried.edit.clone().accepted_as(kind))
    }

    /// Whether the judge accepts silence on this case, although it rejects silence on another.
    fn is_solved_from_start(&self, recording: &Recording) -> bool {
        let mut silences = self.tried.iter().filter(|tried| tried.label == StopPoint::Start);
        silences.any(TriedEdit::is_rejected)
            && self
                .accepted(StopPoint::Start)
                .any(|tried| std::ptr::eq(tried.edit.recording, recording))
    }

    fn accepted(&self, point: StopPoint) -> impl Iterator<Item = &TriedEdit<'a, StopPoint>> {
        self.tried.iter().filter(move |tried| tried.label == point && tried.is_accepted())
    }

    /// The first stop at this point, if the judge has accepted it in every recording.
    fn accepted_everywhere(&self, point: StopPoint) -> Option<&TriedEdit<'a, StopPoint>> {
        let is_everywhere = self.accepted(point).count() == self.spoken_recordings;
        if is_everywhere { self.accepted(point).next() } else { None }
    }
}
