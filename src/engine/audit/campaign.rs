//! Playing lists of edits in parallel, and collecting the crashes and hangs that any of them shows.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::examiner::{Examination, Examiner};
use super::play::PlayEnding;
use super::suspect::{DialogueEdit, Suspect};
use crate::engine::context::Engine;
use crate::engine::worker::Worker;
use crate::error::Result;
use crate::model::audit::AuditKind;
use crate::model::event::Event;
use crate::model::flag::Flag;
use crate::text::count;

/// At most this many different crashes are reported.
const MOST_CRASHES: usize = 8;
/// After this many plays have run out of time, the rest of their list is left out. They would show the
/// same hang, and each takes a second or more.
const MOST_SLOW_PLAYS: usize = 4;

/// An edit that has been played. The label is whatever its check needs to know of it.
pub struct TriedEdit<'a, Label> {
    pub label: Label,
    pub edit: DialogueEdit<'a>,
    pub examination: Examination,
}

impl<Label> TriedEdit<'_, Label> {
    /// Whether the judge gave the edit all that it gave the right dialogue.
    pub fn is_accepted(&self) -> bool {
        self.examination.play.earns(self.edit.recording.score)
    }

    pub fn is_rejected(&self) -> bool {
        self.examination.play.ending == PlayEnding::Rejected
    }
}

/// The time after which no further edit is played.
pub struct AuditDeadline {
    /// It is `None` if it lies too far ahead for the clock.
    end: Option<Instant>,
    has_cut_work: AtomicBool,
}

impl AuditDeadline {
    pub fn after(time: Duration) -> Self {
        Self { end: Instant::now().checked_add(time), has_cut_work: AtomicBool::new(false) }
    }

    /// Call this only before work that will be left out if it returns false.
    pub fn allows_more(&self) -> bool {
        let has_passed = self.end.is_some_and(|end| Instant::now() >= end);
        self.has_cut_work.fetch_or(has_passed, Ordering::Relaxed);
        !has_passed
    }
}

pub struct Campaign<'a> {
    pub engine: &'a Engine<'a>,
    pub examiner: &'a Examiner<'a>,
    pub deadline: &'a AuditDeadline,
    pub suspects: Vec<Suspect<'a>>,
    crash_signatures: BTreeSet<String>,
    /// Why each dialogue that got no verdict has none.
    unknowns: Vec<String>,
    skipped_after_slow_plays: usize,
}

impl<'a> Campaign<'a> {
    pub fn new(
        engine: &'a Engine<'a>,
        examiner: &'a Examiner<'a>,
        deadline: &'a AuditDeadline,
    ) -> Self {
        Self {
            engine,
            examiner,
            deadline,
            suspects: Vec::new(),
            crash_signatures: BTreeSet::new(),
            unknowns: Vec::new(),
            skipped_after_slow_plays: 0,
        }
    }

    /// Plays the edits, and returns those that were played, in their order. `topic` names them for the
    /// line of progress.
    pub fn try_edits<Label: Send>(
        &mut self,
        topic: &str,
        edits: Vec<(Label, DialogueEdit<'a>)>,
    ) -> Result<Vec<TriedEdit<'a, Label>>> {
        let Self { engine, examiner, deadline, .. } = *self;
        let (total, mut slow_plays, mut all_tried) = (edits.len(), 0, Vec::new());
        let work = |worker: &mut Worker, (label, edit): (Label, DialogueEdit<'a>)| {
            let examination = examiner.examine(worker, &edit, edit.recording.judge_time())?;
            Ok(TriedEdit { label, edit, examination })
        };
        let consume = |tried: TriedEdit<'a, Label>| {
            self.note_faults(&tried.edit, &tried.examination);
            slow_plays += usize::from(tried.examination.was_slow);
            all_tried.push(tried);
            let status = format!("trying {topic}: {} of {total}", all_tried.len());
            engine.send(&Event::Status(&status))?;
            if slow_plays < MOST_SLOW_PLAYS {
                return Ok(ControlFlow::Continue(()));
            }
            self.skipped_after_slow_plays += total - all_tried.len();
            Ok(ControlFlow::Break(()))
        };
        let in_time = edits.into_iter().take_while(|_| deadline.allows_more());
        engine.pool.in_order(in_time, |worker, item, _| work(worker, item), consume)?;
        Ok(all_tried)
    }

    /// Keeps the edit as a suspect if it shows a fault that no earlier edit has shown.
    pub fn note_faults(&mut self, edit: &DialogueEdit<'a>, examination: &Examination) {
        if matches!(examination.play.ending, PlayEnding::Unknown | PlayEnding::Stuck) {
            self.unknowns.push(examination.play.outcome.cause.to_string());
        }
        let Some((kind, symptom)) = examination.fault() else { return };
        let is_new = match &examination.crash {
            Some(crash) => {
                self.crash_signatures.insert(crash.signature())
                    && self.crash_signatures.len() <= MOST_CRASHES
            }
            None => self.suspects.iter().all(|known| known.symptom != symptom),
        };
        if is_new {
            let edit = DialogueEdit { script: examination.script.clone(), ..edit.clone() };
            self.suspects.push(Suspect { kind, symptom, edit });
        }
    }

    pub fn has_suspect(&self, kind: AuditKind) -> bool {
        self.suspects.iter().any(|known| known.kind == kind)
    }

    /// Keeps the first of these edits that was accepted as a suspect, unless there is one of this kind.
    pub fn suspect_first_accepted<'t, Label: 't>(
        &mut self,
        kind: AuditKind,
        tried: impl IntoIterator<Item = &'t TriedEdit<'a, Label>>,
    ) where
        'a: 't,
    {
        if !self.has_suspect(kind) {
            let accepted = tried.into_iter().find(|tried| tried.is_accepted());
            self.suspects.extend(accepted.map(|tried| tried.edit.clone().accepted_as(kind)));
        }
    }

    pub fn is_complete(&self) -> bool {
        !self.deadline.has_cut_work.load(Ordering::Relaxed) && self.skipped_after_slow_plays == 0
    }

    /// Says what the campaign has left undone or unreported.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.deadline.has_cut_work.load(Ordering::Relaxed) {
            warnings.push(format!(
                "the time ran out before every edit was played; {} allows more",
                Flag::For
            ));
        }
        if self.skipped_after_slow_plays > 0 {
            warnings.push(format!(
                "the judge was slow to end on several edits, so the audit left out {}",
                count(self.skipped_after_slow_plays, "other")
            ));
        }
        if self.crash_signatures.len() > MOST_CRASHES {
            warnings.push(format!(
                "the judge crashed in {} different ways, of which the first {MOST_CRASHES} are shown",
                self.crash_signatures.len()
            ));
        }
        if let Some(first) = self.unknowns.first() {
            warnings.push(format!(
                "{} got no verdict; in the first, {}",
                count(self.unknowns.len(), "edited dialogue"),
                first.lines().next().unwrap_or_default()
            ));
        }
        warnings
    }
}
