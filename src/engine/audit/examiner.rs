//! Playing an edit to both builds of the judge, and telling whether a symptom shows.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::crash::JudgeCrash;
use super::dialogue::Dialogue;
use super::judge::{AuditedJudge, JudgeBuild};
use super::play::{Play, PlayEnding, PlaySetting};
use super::recording::Recording;
use super::suspect::{DialogueEdit, Suspect, Symptom};
use crate::engine::worker::Worker;
use crate::error::Result;
use crate::model::audit::AuditKind;
use crate::model::cancel::CancelToken;

/// A hang is confirmed by this long a wait, unless the judge's own time limit is shorter.
const HANG_TIME: Duration = Duration::from_secs(10);
/// The checked build gets this many times as long, since it is slower and writes stack traces.
const CHECKED_TIME_FACTOR: u32 = 5;

/// What the judge has done with one edit.
pub struct Examination {
    /// The play of the usual build.
    pub play: Play,
    /// The script that was played. It lacks the waits for replies that did not come.
    pub script: Dialogue,
    pub crash: Option<JudgeCrash>,
    /// One of the builds was stopped at its time limit.
    pub was_slow: bool,
    /// Only the checked build has crashed, and before any line was sent. The way in which the judge is
    /// called may have caused that.
    pub fails_checks_at_start: bool,
}

impl Examination {
    pub fn shows(&self, symptom: Symptom) -> Result<bool> {
        Ok(match symptom {
            Symptom::Crash => self.crash.is_some(),
            Symptom::Overtime => self.play.ending == PlayEnding::Overtime,
            Symptom::Unflushed => self.play.ending == PlayEnding::Unflushed,
            Symptom::Acceptance(score) => self.play.earns(score),
            Symptom::Replies => self.has_scripted_replies()?,
        })
    }

    /// The sure fault that the play shows whatever its edit was meant for, if there is one.
    pub fn fault(&self) -> Option<(AuditKind, Symptom)> {
        match self.play.ending {
            _ if self.crash.is_some() => Some((AuditKind::Crash, Symptom::Crash)),
            // A judge may simply be slow to answer very many queries.
            PlayEnding::Overtime if self.script.has_repeats() => None,
            PlayEnding::Overtime => Some((AuditKind::Hang, Symptom::Overtime)),
            PlayEnding::Unflushed => Some((AuditKind::Hang, Symptom::Unflushed)),
            _ => None,
        }
    }

    /// The suspect if its symptom shows, or else the same edit with any other fault that it shows.
    pub fn as_suspect<'a>(&self, suspect: Suspect<'a>) -> Result<Option<Suspect<'a>>> {
        if self.shows(suspect.symptom)? {
            return Ok(Some(suspect));
        }
        Ok(self.fault().map(|(kind, symptom)| Suspect { kind, symptom, edit: suspect.edit }))
    }

    /// Whether the edited exchanges got the script's replies. A saved script does not say which are
    /// edited, so then all of them count.
    fn has_scripted_replies(&self) -> Result<bool> {
        let has_edited = self.script.0.iter().any(|exchange| exchange.is_edited);
        let mut pairs = self.script.0.iter().zip(self.play.replies_to(&self.script)?);
        Ok(pairs.all(|(exchange, replies)| {
            (has_edited && !exchange.is_edited) || exchange.replies == replies
        }))
    }
}

pub struct Examiner<'a> {
    pub judge: &'a AuditedJudge,
    cancel: &'a CancelToken,
    dialogues: AtomicU64,
}

impl<'a> Examiner<'a> {
    pub fn new(judge: &'a AuditedJudge, cancel: &'a CancelToken) -> Self {
        Self { judge, cancel, dialogues: AtomicU64::new(0) }
    }

    /// How many dialogues have been played. One that both builds got counts once.
    pub fn dialogues(&self) -> u64 {
        self.dialogues.load(Ordering::Relaxed)
    }

    /// How long a judge must go on before it counts as hanging.
    pub fn hang_time(&self, recording: &Recording) -> Duration {
        HANG_TIME.max(recording.judge_time()).min(self.time_limit())
    }

    fn time_limit(&self) -> Duration {
        self.judge.usual.prepared.settings.judge_limits.time
    }

    fn setting<'s>(
        &'s self,
        build: &'s JudgeBuild,
        recording: &'s Recording,
        judge_time: Duration,
    ) -> PlaySetting<'s> {
        PlaySetting { build, case: &recording.case, judge_time, scheduler: self.cancel }
    }

    /// Plays an edit to the usual build alone. If the script waits in vain for a reply, it is played
    /// again without waiting, as a solution would that reads nothing more.
    pub fn play(
        &self,
        worker: &mut Worker,
        edit: &DialogueEdit<'_>,
        judge_time: Duration,
    ) -> Result<Examination> {
        self.dialogues.fetch_add(1, Ordering::Relaxed);
        let usual = &self.judge.usual;
        let setting = self.setting(usual, edit.recording, judge_time.min(self.time_limit()));
        let mut script = edit.script.clone();
        let mut play = setting.play(worker, &script)?;
        if play.ending == PlayEnding::Stuck
            || (play.ending == PlayEnding::Unflushed && !edit.keeps_form)
        {
            script = script.without_waits_after(&Dialogue::of(&play.transcript)?);
            play = setting.play(worker, &script)?;
        }
        let crash = JudgeCrash::in_usual_build(usual, &play);
        Ok(Examination {
            was_slow: play.ending == PlayEnding::Overtime,
            play,
            script,
            crash,
            fails_checks_at_start: false,
        })
    }

    /// Plays an edit to the usual build, and then to the checked one.
    pub fn examine(
        &self,
        worker: &mut Worker,
        edit: &DialogueEdit<'_>,
        judge_time: Duration,
    ) -> Result<Examination> {
        let mut examination = self.play(worker, edit, judge_time)?;
        if let Some(checked) = &self.judge.checked
            && edit.recording.passes_checks
            && !examination.was_slow
        {
            let setting = self.setting(
                checked,
                edit.recording,
                judge_time.saturating_mul(CHECKED_TIME_FACTOR),
            );
            let play = setting.play(worker, &examination.script)?;
            let has_usual_build_survived = examination.crash.is_none();
            examination.crash = JudgeCrash::with_checks(examination.crash, checked, &play);
            examination.fails_checks_at_start = has_usual_build_survived
                && examination.crash.is_some()
                && play.transcript.lines == 0;
            examination.was_slow = play.ending == PlayEnding::Overtime;
        }
        Ok(examination)
    }

    /// Plays an edit as far as is needed to see a symptom, and returns the result if it shows.
    pub fn look_for(
        &self,
        symptom: Symptom,
        worker: &mut Worker,
        edit: &DialogueEdit<'_>,
        judge_time: Duration,
    ) -> Result<Option<Examination>> {
        let examination = if symptom == Symptom::Crash {
            self.examine(worker, edit, judge_time)?
        } else {
            self.play(worker, edit, judge_time)?
        };
        Ok(examination.shows(symptom)?.then_some(examination))
    }
}
