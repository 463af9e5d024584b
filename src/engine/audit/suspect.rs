//! An edited dialogue, and the fault that it seems to show.

use serde::{Deserialize, Serialize};

use super::dialogue::Dialogue;
use super::recording::Recording;
use crate::model::audit::AuditKind;
use crate::model::cause::Score;

/// A right dialogue with a change.
#[derive(Clone)]
pub struct DialogueEdit<'a> {
    pub recording: &'a Recording,
    pub script: Dialogue,
    /// What the solution does, as in "sends `? 0`". It follows the words "the solution".
    pub deed: String,
    /// The judge gets whole queries, so it must flush its replies before it waits. After a broken
    /// query it may rightly hold some back, until the rest of that query comes.
    pub keeps_form: bool,
}

impl<'a> DialogueEdit<'a> {
    /// An edit that may break a query.
    pub fn new(recording: &'a Recording, script: Dialogue, deed: String) -> Self {
        Self { recording, script, deed, keeps_form: false }
    }

    pub fn well_formed(recording: &'a Recording, script: Dialogue, deed: String) -> Self {
        Self { recording, script, deed, keeps_form: true }
    }

    /// The suspicion that the judge is wrong to accept this edit.
    pub fn accepted_as(self, kind: AuditKind) -> Suspect<'a> {
        Suspect { kind, symptom: Symptom::Acceptance(self.recording.score), edit: self }
    }
}

/// What the judge must do with a script for a finding to stand. It is saved with the finding.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Symptom {
    Crash,
    Overtime,
    Unflushed,
    /// The judge accepts, with the score of the right dialogue.
    Acceptance(Option<Score>),
    /// The judge gives the replies that the script holds, which contradict each other.
    Replies,
}

/// A finding that is still to be shrunk and confirmed.
#[derive(Clone)]
pub struct Suspect<'a> {
    pub kind: AuditKind,
    pub symptom: Symptom,
    pub edit: DialogueEdit<'a>,
}
