//! The JSON records of `audit`. As in the other records, a new field goes at the end of its struct.

use serde::Serialize;

use crate::model::audit::{AuditKind, MeasuredLimit};

/// One line of JSON. `audit` writes each finding, and then one summary.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum AuditRecord {
    Finding(FindingRecord),
    Summary(AuditSummaryRecord),
}

#[derive(Serialize)]
pub struct FindingRecord {
    pub kind: AuditKind,
    /// It is a sure fault, and not a doubt.
    pub sure: bool,
    pub message: String,
    pub case: String,
    /// The judge's line at fault, as in `interactor.cpp:12`.
    pub location: Option<String>,
    /// What the judge's runtime or a sanitizer has said of a crash.
    pub diagnosis: Option<String>,
    /// The lines of the dialogue that matter.
    pub dialogue: Vec<String>,
    /// The path of the case file.
    pub input: Option<String>,
    /// The path of the transcript.
    pub transcript: Option<String>,
    /// The command that plays the dialogue to the judge again.
    pub repeat: Option<String>,
    pub judge: String,
}

#[derive(Serialize)]
pub struct AuditSummaryRecord {
    /// `JE` if there is a sure fault, and otherwise `AC`.
    pub verdict: String,
    pub message: String,
    pub faults: usize,
    pub doubts: usize,
    pub cases: u64,
    pub dialogues: u64,
    pub most_queries: Option<u64>,
    pub query_limits: Vec<MeasuredLimit>,
    /// Every edit was played.
    pub complete: bool,
    pub warnings: Vec<String>,
    pub solution: Option<String>,
    pub judge: String,
}
