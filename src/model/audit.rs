//! What `audit` finds out about a judge.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::finding::Finding;
use super::transcript::TranscriptLine;

/// What a judge has done wrong, or may have done wrong. The sure faults come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AuditKind {
    /// It crashes, fails a sanitizer or blames itself.
    Crash,
    /// It does not end after the solution has ended, or it waits with a reply in its buffer.
    Hang,
    /// It accepts a dialogue that stops before its answer.
    NoAnswer,
    /// It accepts an answer that was changed, cut or lengthened.
    ChangedAnswer,
    /// It takes a word that is no command.
    Junk,
    /// It accepts further output after the answer.
    TrailingOutput,
    /// It answers the same query differently later on.
    ChangedReply,
}

impl AuditKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::NoAnswer => "no-answer",
            Self::ChangedAnswer => "changed-answer",
            Self::Junk => "junk",
            Self::TrailingOutput => "trailing-output",
            Self::ChangedReply => "changed-reply",
        }
    }

    /// Whether it is a fault in every problem. The other kinds are doubts, which a statement may allow.
    pub fn is_sure(self) -> bool {
        matches!(self, Self::Crash | Self::Hang | Self::NoAnswer)
    }
}

/// One thing that the judge does wrong, with the dialogue that shows it.
pub struct AuditFinding {
    pub kind: AuditKind,
    /// One sentence, which is safe to print.
    pub message: String,
    pub case: String,
    /// What the judge's runtime or a sanitizer has said of a crash, with the judge's line.
    pub diagnosis: Option<Finding>,
    /// The lines of the dialogue that matter. Their numbers have gaps where lines are left out.
    pub lines: Vec<TranscriptLine>,
    pub input: Option<PathBuf>,
    pub transcript: Option<PathBuf>,
    /// The command that plays the dialogue to the judge again.
    pub repeat: Option<String>,
}

impl AuditFinding {
    /// The judge's line at fault, as in `interactor.cpp:12`.
    pub fn location(&self) -> Option<String> {
        Some(self.diagnosis.as_ref()?.place()?.to_string())
    }
}

/// How many queries the judge accepted on one case, when one query was repeated.
#[derive(Clone, Serialize)]
pub struct MeasuredLimit {
    pub case: String,
    /// The judge's first lines before the queries, which usually state the size of the test.
    pub opening: Option<String>,
    /// The query that was repeated.
    pub query: String,
    /// The greatest number of queries that was accepted.
    pub accepted: u64,
    /// One query more was rejected. If this is false, the judge accepted all that were tried.
    pub is_limit: bool,
}

/// The result of a whole audit.
#[derive(Default)]
pub struct AuditResult {
    /// The sure faults come first.
    pub findings: Vec<AuditFinding>,
    pub limits: Vec<MeasuredLimit>,
    /// The right solution whose dialogues were edited. It is `None` if a saved finding was played.
    pub solution: Option<String>,
    pub cases: u64,
    /// How many dialogues were played to the judge.
    pub dialogues: u64,
    /// Every edit was played. This is false if the time ran out.
    pub is_complete: bool,
    pub warnings: Vec<String>,
}

impl AuditResult {
    pub fn sure_faults(&self) -> usize {
        self.findings.iter().filter(|finding| finding.kind.is_sure()).count()
    }

    /// The greatest limit that was measured. It is `None` if there is none, or if the judge accepted
    /// any number of queries on some case.
    pub fn most_queries(&self) -> Option<u64> {
        let has_limits = self.limits.iter().all(|limit| limit.is_limit);
        if has_limits { self.limits.iter().map(|limit| limit.accepted).max() } else { None }
    }
}
