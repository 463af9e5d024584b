//! Recording the right solution's dialogues on a few small cases.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::dialogue::{Dialogue, Exchange};
use super::judge::JudgeBuild;
use super::play::{Play, PlayEnding};
use super::recording::Recording;
use crate::engine::cases::recipe::SharedRecipe;
use crate::engine::context::Engine;
use crate::engine::worker::Worker;
use crate::error::{Error, Result};
use crate::judge_api::verdict::Verdict;
use crate::model::case::{Case, Input};
use crate::model::cause::{Cause, ExceptionKind, JudgeFault, RulingReason};
use crate::model::event::Event;
use crate::model::transcript::{LinePrefix, Speaker, TranscriptLine};
use crate::process::program::Program;
use crate::protocol::trial::Assignment;

/// The audit edits the dialogues of at most this many cases.
const MOST_RECORDINGS: usize = 4;
/// It edits this many even if they are long.
const LEAST_RECORDINGS: usize = 2;
/// The right solution is run on at most this many cases to get them.
const MOST_TRIED_CASES: usize = 12;
/// No further case is tried after this long, if there is a dialogue to edit.
const ENOUGH_TIME: Duration = Duration::from_secs(8);
/// A dialogue in which the solution speaks fewer times than this shows little of the protocol.
const LEAST_TURNS: usize = 3;
/// A dialogue with more lines than this is never edited.
const MOST_LINES: u64 = 200_000;
/// The right solution gets at least this much time, unless the user sets a limit.
const SOLUTION_TIME: Duration = Duration::from_secs(10);

/// What came of running a solution on the cases.
#[derive(Default)]
pub struct RecordedCases {
    /// The accepted dialogues, with the shortest first.
    pub accepted: Vec<Recording>,
    /// The first dialogue in which the judge failed, and what it did.
    pub faulty: Option<(Recording, Error)>,
    /// That fault may come from the way in which the judge was called, unless it accepts another case.
    pub may_be_miscalled: bool,
    /// Why a case has given no dialogue to edit.
    pub left_out_cases: Vec<String>,
}

/// Runs the solution on the cases in their order, until it has enough dialogues.
pub fn record(
    engine: &Engine<'_>,
    build: &JudgeBuild,
    solution: &Program,
    cases: &[SharedRecipe],
) -> Result<RecordedCases> {
    let (mut worker, mut recorded) = (Worker::default(), RecordedCases::default());
    // The first case does not count, since colloq may find out during it how the judge is called.
    let mut first_case_end: Option<Instant> = None;
    let mut settings = engine.settings_for(&build.prepared);
    if engine.options.limits.time.is_none() {
        settings.limits.time = settings.limits.time.max(SOLUTION_TIME);
    }
    for recipe in cases.iter().take(MOST_TRIED_CASES) {
        let has_any = !recorded.accepted.is_empty() || recorded.faulty.is_some();
        let telling = recorded.accepted.iter().filter(|recording| is_telling(recording)).count();
        let long = recorded.accepted.iter().filter(|one| !one.dialogue.is_short()).count();
        if telling + long >= MOST_RECORDINGS
            || (has_any && first_case_end.is_some_and(|end| end.elapsed() > ENOUGH_TIME))
        {
            break;
        }
        engine.send(&Event::Status(&format!("recording a dialogue on {}", recipe.name())))?;
        let case = Arc::clone(recipe).make(&mut worker, engine.cancel)?.case;
        let assignment = Assignment::new(solution, &case, &settings, engine.cancel);
        let play_began = Instant::now();
        let (outcome, artifacts) = worker.judge(&*build.prepared.protocol, assignment)?;
        let recording = Recording {
            score: outcome.cause.score(),
            duration: play_began.elapsed(),
            has_picks: !artifacts.picks.is_empty(),
            ..Recording::new(case, Dialogue::default())
        };
        recorded.add(recording, &Play::of(build, outcome, artifacts))?;
        first_case_end.get_or_insert_with(Instant::now);
    }
    recorded.keep_best();
    Ok(recorded)
}

/// Orders the cases of a package or a folder by the sizes of their files.
pub fn smallest_first(mut cases: Vec<Case>) -> Vec<Case> {
    let bytes_of = |case: &Case| match &case.input {
        Input::Made(make) => make().len() as u64,
        input => input.path().and_then(|path| path.metadata().ok()).map_or(0, |file| file.len()),
    };
    cases.sort_by_cached_key(bytes_of);
    cases
}

fn is_telling(recording: &Recording) -> bool {
    recording.dialogue.spoken().count() >= LEAST_TURNS
        && recording.dialogue.is_short()
        && recording.score.is_none_or(|score| score.value != 0.0)
}

impl RecordedCases {
    /// Prefers the dialogues that show much and are short. Long ones only make up a pair, so that the
    /// audit can tell a rule from an accident of one case.
    fn keep_best(&mut self) {
        let accepted = &mut self.accepted;
        accepted.sort_by_cached_key(|one| (!is_telling(one), one.dialogue.length()));
        let short = accepted.iter().filter(|one| one.dialogue.is_short()).count();
        accepted.truncate(short.clamp(LEAST_RECORDINGS, MOST_RECORDINGS));
        accepted.sort_by_cached_key(|one| one.dialogue.length());
    }

    /// `recording` has all but its dialogue, which is taken from the play.
    fn add(&mut self, mut recording: Recording, play: &Play) -> Result<()> {
        let cause = &play.outcome.cause;
        let on_case = format!("on case {}", recording.case.name);
        let is_too_long = play.transcript.lines > MOST_LINES || play.transcript.damage.is_some();
        match cause.verdict() {
            Verdict::Accepted if is_too_long => {
                self.left_out_cases
                    .push(format!("{on_case}, the dialogue has more than {MOST_LINES} lines"));
            }
            Verdict::Accepted => {
                recording.dialogue = Dialogue::of(&play.transcript)?;
                if self.accepted.iter().all(|known| known.dialogue != recording.dialogue) {
                    self.accepted.push(recording);
                }
            }
            Verdict::JudgeError if self.faulty.is_some() => {}
            Verdict::JudgeError => {
                let fault = Error::judge(format!("{on_case}, {cause}"));
                if is_too_long {
                    return Err(fault);
                }
                recording.dialogue = Dialogue::of(&play.transcript)?;
                if play.ending == PlayEnding::Unflushed {
                    await_one_more_reply(&mut recording.dialogue);
                } else {
                    self.may_be_miscalled = may_be_miscalled(&recording, cause);
                }
                // A judge that hangs has taken all its time, which says nothing of how long it needs.
                self.faulty = Some((Recording { duration: Duration::ZERO, ..recording }, fault));
            }
            verdict => {
                self.left_out_cases.push(format!("{on_case}, the solution gets {verdict}: {cause}"))
            }
        }
        Ok(())
    }
}

/// Whether the judge may have failed only because it was called in the wrong dialect, or with no case.
fn may_be_miscalled(recording: &Recording, cause: &Cause) -> bool {
    if recording.dialogue.spoken().next().is_none() {
        return true;
    }
    let Some(RulingReason::Fault { fault, .. }) = cause.ruling().map(|ruling| &ruling.reason)
    else {
        return false;
    };
    matches!(
        fault,
        JudgeFault::UnknownStatus { .. }
            | JudgeFault::NoScore(_)
            | JudgeFault::Exception { kind: ExceptionKind::Arguments(_), .. }
    )
}

/// Makes the script wait at its end, as the solution did for the line that was not flushed.
fn await_one_more_reply(dialogue: &mut Dialogue) {
    let start = dialogue.0.last().map(|last| last.start).unwrap_or_default();
    let mark = LinePrefix { process: start.process, ..Speaker::Judge.into() };
    let reply = TranscriptLine { number: 0, mark, text: Vec::new() };
    dialogue.0.push(Arc::new(Exchange { replies: vec![reply], ..Exchange::empty(start) }));
}
