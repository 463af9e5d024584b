//! Playing one script to one build of the judge, and what came of it.

use std::collections::BTreeMap;
use std::time::Duration;

use super::dialogue::{Dialogue, SolutionStart};
use super::judge::JudgeBuild;
use crate::engine::worker::Worker;
use crate::error::{ErrorContext, ErrorKind, Result};
use crate::judge_api::verdict::Verdict;
use crate::model::cancel::Scheduler;
use crate::model::case::Case;
use crate::model::cause::{Cause, Deadlock, JudgeFault, JudgeOverrun, Ruling, RulingReason, Score};
use crate::model::limits::SilenceLimit;
use crate::model::outcome::{CaseArtifacts, Outcome};
use crate::model::transcript::{LinePrefix, Speaker, Transcript, TranscriptLine};
use crate::protocol::live_script::LiveScript;
use crate::protocol::script;
use crate::protocol::trial::{Assignment, Protocol, Trial};

/// Two scores that differ by less than this are equal.
const SCORE_TOLERANCE: f64 = 1e-9;

/// How the judge has dealt with a dialogue.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PlayEnding {
    Accepted,
    Rejected,
    /// The judge crashed, or blamed itself.
    Fault,
    /// The judge was stopped at its time limit.
    Overtime,
    /// The judge waited for input while it had a reply in its buffer.
    Unflushed,
    /// The script waited for a reply, and the judge for more input.
    Stuck,
    /// colloq cannot tell what the judge made of the dialogue.
    Unknown,
}

pub struct Play {
    pub ending: PlayEnding,
    pub outcome: Outcome,
    pub transcript: Transcript,
}

/// Where and for how long a script is played.
#[derive(Clone, Copy)]
pub struct PlaySetting<'a> {
    pub build: &'a JudgeBuild,
    pub case: &'a Case,
    pub judge_time: Duration,
    pub scheduler: &'a dyn Scheduler,
}

impl PlaySetting<'_> {
    pub fn play(self, worker: &mut Worker, dialogue: &Dialogue) -> Result<Play> {
        let prepared = &self.build.prepared;
        let folder = worker.runners.judge.fresh_folder("live-script")?;
        let script = LiveScript::write(folder, &dialogue.to_text()?)?;
        let mut settings = script::settings_of(&prepared.settings);
        settings.judge_limits.time = self.judge_time;
        settings.patience = SilenceLimit::Grace;
        let assignment = Assignment::new(&script.program, self.case, &settings, self.scheduler);
        let protocol = SilentAcceptance { protocol: &*prepared.protocol, script: dialogue };
        match worker.judge(&script.rewinding(&protocol), assignment) {
            Ok((outcome, artifacts)) => Ok(Play::of(self.build, outcome, artifacts)),
            Err(error) if error.kind == ErrorKind::Cancelled => Err(error),
            // For example, a judge outside any package has accepted in words that colloq does not know.
            Err(error) => {
                let reason = RulingReason::Said(error.to_string());
                let outcome = Outcome::new(Ruling::new(Verdict::JudgeError, reason).into());
                Ok(Play { ending: PlayEnding::Unknown, outcome, transcript: Transcript::default() })
            }
        }
    }
}

/// A judge outside any package gets no verdict from `run` if it exits with 0 whenever its input ends.
/// For an audit that is an acceptance, as long as the judge says nothing that could be a rejection.
struct SilentAcceptance<'a> {
    protocol: &'a dyn Protocol,
    script: &'a Dialogue,
}

impl Protocol for SilentAcceptance<'_> {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        let result = self.protocol.judge(trial);
        let is_silent_acceptance = trial.is_accepted_by_status_alone
            && Dialogue::of(&trial.transcript)?.judges_side() == self.script.judges_side();
        if is_silent_acceptance { Ok(()) } else { result }
    }
}

impl Play {
    pub fn of(build: &JudgeBuild, outcome: Outcome, artifacts: CaseArtifacts) -> Self {
        let ending = ending_of(&outcome.cause, build.has_stub());
        Self { ending, outcome, transcript: artifacts.transcript.unwrap_or_default() }
    }

    /// Whether the judge has accepted, and has not marked the dialogue down from this score. Which of
    /// two numbers of points is the better depends on the problem, so they must be equal.
    pub fn earns(&self, wanted: Option<Score>) -> bool {
        self.ending == PlayEnding::Accepted
            && match (wanted, self.outcome.cause.score()) {
                (None, None) => true,
                (Some(wanted), Some(score)) if wanted.value != 0.0 => {
                    (score.value - wanted.value).abs() < SCORE_TOLERANCE
                        || (score.is_share && score.value > wanted.value)
                }
                _ => false,
            }
    }

    /// Whether the judge has accepted, with a score above 0 if it gives one.
    pub fn is_passed(&self) -> bool {
        self.ending == PlayEnding::Accepted && self.outcome.score() != Some(0.0)
    }

    /// Whether the judge ran out of time, and was not merely still answering.
    pub fn has_stalled(&self) -> bool {
        self.ending == PlayEnding::Overtime
            && !matches!(self.outcome.cause.core(), Cause::DialogueTooLong(_))
    }

    /// Calls `take` with each of the judge's lines, and the start of the solution that got it.
    pub fn for_each_reply(
        &self,
        mut take: impl FnMut(SolutionStart, LinePrefix, &[u8]),
    ) -> Result<()> {
        let mut pass = 0;
        let sort = |_, mark: LinePrefix, text: &[u8]| match mark.speaker {
            Speaker::NextPass => pass += 1,
            Speaker::Judge => take(SolutionStart { pass, process: mark.process }, mark, text),
            Speaker::Solution | Speaker::Aside => {}
        };
        self.transcript.for_each_line(sort).cannot("read the transcript")
    }

    /// For each exchange of a script without repeats, the lines that it really got as its replies.
    pub fn replies_to(&self, script: &Dialogue) -> Result<Vec<Vec<TranscriptLine>>> {
        let awaited: usize = script.0.iter().map(|exchange| exchange.replies.len()).sum();
        let mut sent: BTreeMap<SolutionStart, Vec<TranscriptLine>> = BTreeMap::new();
        self.for_each_reply(|start, mark, text| {
            let lines = sent.entry(start).or_default();
            if lines.len() < awaited {
                lines.push(TranscriptLine { number: 0, mark, text: text.to_vec() });
            }
        })?;
        let mut sent: BTreeMap<_, _> =
            sent.into_iter().map(|(start, lines)| (start, lines.into_iter())).collect();
        let replies = script.0.iter().map(|exchange| {
            sent.entry(exchange.start).or_default().take(exchange.replies.len()).collect()
        });
        Ok(replies.collect())
    }
}

fn ending_of(cause: &Cause, has_stub: bool) -> PlayEnding {
    match cause.core() {
        Cause::Ruled { ruling, .. } => match &ruling.reason {
            RulingReason::Fault { fault, .. } => match fault {
                JudgeFault::Hangs { .. }
                | JudgeFault::PrintsForEver(_)
                | JudgeFault::Overran(JudgeOverrun::Time(_)) => PlayEnding::Overtime,
                JudgeFault::NeverJudged { .. } => PlayEnding::Unknown,
                // A manager trusts its stub, and rejects in this way what no stub would have sent.
                JudgeFault::Failed(_) if has_stub => PlayEnding::Rejected,
                _ => PlayEnding::Fault,
            },
            _ if ruling.is_accepted() => PlayEnding::Accepted,
            _ if ruling.is_fault() => PlayEnding::Fault,
            _ => PlayEnding::Rejected,
        },
        Cause::DialogueTooLong(_) => PlayEnding::Overtime,
        Cause::Deadlock { kind: Deadlock::JudgeDidNotFlush(_), .. } => PlayEnding::Unflushed,
        Cause::Deadlock { .. } => PlayEnding::Stuck,
        _ => PlayEnding::Unknown,
    }
}
