//! Finding out whether a solution failed because it lacks a read for one of the judge's lines.
//!
//! The pipes cannot tell, because a buffered reader takes in lines that the program has not asked
//! for. So the solution is played again, and three things must all be seen:
//!
//! 1. It passes when that line is kept from it.
//! 2. With that line, it goes wrong before it has read all that the judge had said. That is so if it
//!    goes wrong in the same way when the last of those tokens never comes.
//! 3. Without that line, it does need that last token.
//!
//! No two are enough. A solution that reads every line may pass by chance on a shorter input. One that
//! stops reading at a match, and counts one too far, passes when any earlier line is left out.

mod turns;

use turns::{Exchanges, SuspectTurn};

use super::prepare::PreparedProblem;
use super::worker::Worker;
use crate::judge_api::verdict::Verdict;
use crate::model::cancel::CancelToken;
use crate::model::case::Case;
use crate::model::cause::{Cause, Deadlock};
use crate::model::event::JudgedCase;
use crate::model::finding::{MissingRead, SurplusLine};
use crate::model::judging::Judging;
use crate::model::limits::CaseSettings;
use crate::model::omission::{Omission, OmissionAnchor};
use crate::model::transcript::{LinePrefix, Speaker, TranscriptLine};
use crate::model::transcript_reader::TranscriptReader;
use crate::process::program::Program;
use crate::protocol::held_input::HeldInput;
use crate::protocol::trial::Assignment;
use crate::text::escape;

/// A longer transcript is not examined, because it is held in memory and played several times.
const LARGEST_TRANSCRIPT_BYTES: u64 = 4 << 20;
/// The evidence must come up this often in a row, so that a random solution is unlikely to give it
/// by chance.
const CONFIRMATIONS: usize = 3;

/// A failed case, with all that is needed to play it again.
pub struct FailedPlay<'a> {
    pub prepared: &'a PreparedProblem,
    pub program: &'a Program,
    pub case: &'a Case,
    pub settings: CaseSettings,
    pub record: &'a JudgedCase,
    pub cancel: &'a CancelToken,
}

/// The search for a missing read. A play that ends with an error counts as no evidence.
pub struct MissingReadSearch<'a> {
    play: FailedPlay<'a>,
    /// The dialogue of the failure.
    failed: Exchanges,
    worker: Worker,
}

/// What one omission has shown.
struct OmissionEvidence {
    unread: String,
    surplus: SurplusLine,
}

impl<'a> MissingReadSearch<'a> {
    /// Returns `None` if a missing read cannot explain the failure, or cannot be looked for.
    pub fn of(play: FailedPlay<'a>) -> Option<Self> {
        let cause = &play.record.outcome.cause;
        let has_other_cause = cause.verdict() == Verdict::JudgeError
            || matches!(cause, Cause::Flaky(..) | Cause::OnRival(_))
            || matches!(cause.core(), Cause::Deadlock { kind: Deadlock::DidNotFlush(_), .. });
        if has_other_cause || matches!(play.prepared.problem.judging, Judging::Grader { .. }) {
            return None;
        }
        let path = play.record.transcript.as_ref()?;
        if path.metadata().ok()?.len() > LARGEST_TRANSCRIPT_BYTES {
            return None;
        }
        let lines: Vec<_> = TranscriptReader::open(path).ok()?.collect::<Result<_, _>>().ok()?;
        if !lines.iter().all(|line| is_of_plain_pass(line.mark)) {
            return None;
        }
        Some(Self { play, failed: Exchanges(lines), worker: Worker::default() })
    }

    pub fn run(mut self) -> Option<MissingRead> {
        if !self.may_be_behind() {
            return None;
        }
        self.failed.suspect_turns().iter().find_map(|turn| self.examine(turn))
    }

    /// A quick test, which spares most solutions the other plays. One that needed the judge's very
    /// last token in order to fail was not behind.
    fn may_be_behind(&mut self) -> bool {
        // A replayed sample may send each line only when the solution asks for it.
        if matches!(self.play.prepared.problem.judging, Judging::Replay { .. }) {
            return true;
        }
        let JudgedCase { outcome, excerpt, .. } = self.play.record;
        let mut replies = self.failed.of(Speaker::Judge);
        // Most judges answer `-1` to a line that they reject.
        replies.pop_if(|last| last.text.trim_ascii() == b"-1" && last.number == excerpt.total);
        let queries = self.failed.of(Speaker::Solution);
        let wanted_lines = match (&excerpt.lines_at_fault, outcome.cause.core()) {
            // What the solution said after these lines depends on how soon it was stopped.
            (Some(at_fault), Cause::Ruled { .. }) => {
                queries.iter().filter(|line| line.number <= *at_fault.end()).count()
            }
            (_, Cause::Ruled { .. } | Cause::Deadlock { .. }) => queries.len(),
            // The solution has to get as far as its own failure.
            _ => queries.len() + 1,
        };
        let expected = texts_of(&queries);
        without_last_token(&replies)
            .is_some_and(|input| self.says_on(input, &expected, wanted_lines))
    }

    /// Leaves out each of the turn's lines in turn. All are tried, because the evidence names one line
    /// only if its neighbours do not serve as well.
    fn examine(&mut self, turn: &SuspectTurn) -> Option<MissingRead> {
        let mut found: Option<MissingRead> = None;
        for offset in 0..turn.offsets {
            let omission = Omission { anchor: turn.anchor.clone(), offset };
            let Some(evidence) = self.evidence_from(&omission) else { continue };
            if (1..CONFIRMATIONS).all(|_| self.evidence_from(&omission).is_some()) {
                let OmissionEvidence { unread, surplus } = evidence;
                found
                    .get_or_insert(MissingRead { unread, surplus: Vec::new() })
                    .surplus
                    .push(surplus);
            }
        }
        found
    }

    /// Returns `None` unless all signs of a missing read are seen for this omission.
    fn evidence_from(&mut self, omission: &Omission) -> Option<OmissionEvidence> {
        let passed = self.passing_dialogue(omission)?;
        let (failed_queries, passed_queries) =
            (self.failed.of(Speaker::Solution), passed.of(Speaker::Solution));
        let first_wrong = common_length(&failed_queries, &passed_queries);
        // The order of the lines is taken from the dialogue that passed. A solution that is out of
        // step does not wait for the judge, so its own transcript has no reliable order.
        let replies = passed.replies_before(first_wrong);
        let omitted = passed.first_omitted(omission)?;
        let unread_index = replies.iter().rposition(|line| !line.text.trim_ascii().is_empty())?;
        let failed_replies = self.failed.of(Speaker::Judge);
        let is_in_both = omitted.index < common_length(&failed_replies, &replies);
        if !is_in_both || omitted.index >= unread_index {
            return None;
        }
        let line = failed_replies[omitted.index];
        let query = if omission.anchor == OmissionAnchor::Opening { None } else { omitted.query };
        let evidence = OmissionEvidence {
            unread: escape(&replies[unread_index].text),
            surplus: SurplusLine {
                number: line.number,
                text: escape(&line.text),
                reply_to: query.map(|query| escape(&query.text)),
            },
        };
        let heard = passed.heard_among(&replies, omission);
        let (failed_texts, passed_texts) = (texts_of(&failed_queries), texts_of(&passed_queries));
        let is_behind = self.says_on(without_last_token(&replies)?, &failed_texts, first_wrong + 1)
            && !self.says_on(without_last_token(&heard)?, &passed_texts, first_wrong + 1);
        is_behind.then_some(evidence)
    }

    /// Plays the case with some lines left out. Returns the first pass of the dialogue, if the
    /// solution is then accepted or gets past the test that it failed.
    fn passing_dialogue(&mut self, omission: &Omission) -> Option<Exchanges> {
        let FailedPlay { prepared, case, settings, record, cancel, .. } = self.play;
        let mut program = self.play.program.clone();
        program.diagnosis.omission = Some(omission.clone());
        let assignment = Assignment::new(&program, case, &settings, cancel);
        let (outcome, artifacts) = self.worker.judge(&*prepared.protocol, assignment).ok()?;
        let gets_further = match (record.outcome.cause.test(), outcome.cause.test()) {
            (Some((failed_before, _)), Some((failed_now, _))) => failed_now > failed_before,
            _ => false,
        };
        if !outcome.cause.is_accepted() && !gets_further {
            return None;
        }
        let (mut lines, mut is_first_pass) = (Vec::new(), true);
        let keep = |number, mark, text: &[u8]| {
            is_first_pass &= is_of_plain_pass(mark);
            if is_first_pass {
                lines.push(TranscriptLine { number, mark, text: text.to_vec() });
            }
        };
        artifacts.transcript?.for_each_line(keep).ok()?;
        Some(Exchanges(lines))
    }

    /// Whether the solution says the first `wanted_lines` of `expected` on this input, without waiting
    /// for more. If there are fewer, it must say those and then end or run on.
    fn says_on(&mut self, input: Vec<u8>, expected: &[Vec<u8>], wanted_lines: usize) -> bool {
        let FailedPlay { program, case, settings, cancel, .. } = self.play;
        let judge = HeldInput::new(input, wanted_lines);
        let assignment = Assignment::new(program, case, &settings, cancel);
        let Ok((outcome, _)) = self.worker.judge(&judge, assignment) else { return false };
        let output = judge.into_output();
        let said = output.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        outcome.cause.verdict() != Verdict::IdleLimit && said.eq(expected.iter().take(wanted_lines))
    }
}

fn texts_of(lines: &[&TranscriptLine]) -> Vec<Vec<u8>> {
    lines.iter().map(|line| line.text.trim_ascii().to_vec()).collect()
}

/// Whether a line is text from or to a solution of one process, and does not begin a new pass.
fn is_of_plain_pass(mark: LinePrefix) -> bool {
    mark.process.is_none() && mark.speaker != Speaker::NextPass
}

/// How many of their first lines have the same text.
fn common_length(some: &[&TranscriptLine], others: &[&TranscriptLine]) -> usize {
    some.iter().zip(others).take_while(|(line, other)| line.text == other.text).count()
}

/// The bytes of the lines, up to their last token. Returns `None` if they have no token.
fn without_last_token(lines: &[&TranscriptLine]) -> Option<Vec<u8>> {
    let mut bytes: Vec<u8> = lines.iter().flat_map(|line| line.bytes()).collect();
    let last_byte = bytes.iter().rposition(|byte| !byte.is_ascii_whitespace())?;
    let space = bytes[..last_byte].iter().rposition(u8::is_ascii_whitespace);
    bytes.truncate(space.map_or(0, |space| space + 1));
    Some(bytes)
}
