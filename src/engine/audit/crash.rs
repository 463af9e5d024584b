//! Telling whether a dialogue has made the judge crash, and in which line.

use super::judge::JudgeBuild;
use super::play::{Play, PlayEnding};
use crate::diagnosis::report_of_judge;
use crate::model::cause::{JudgeFault, RulingReason};
use crate::model::finding::{Finding, SourceLocation};
use crate::text::{clip, escape};

/// A sentence quotes this many characters of the cause of a crash.
const LONGEST_CAUSE: usize = 200;

#[derive(Clone)]
pub struct JudgeCrash {
    /// What the judge did, as in "the interactor crashed with SIGSEGV". It is safe to print.
    pub words: String,
    pub diagnosis: Option<Finding>,
}

impl JudgeCrash {
    /// The crash in a play of the usual build.
    pub fn in_usual_build(build: &JudgeBuild, play: &Play) -> Option<Self> {
        if play.ending != PlayEnding::Fault {
            return None;
        }
        let report = report_of_judge(&build.programs, &play.outcome.printed.judge_stderr);
        let diagnosis = mistake_in(play).or(report.map(|report| report.finding));
        let words = clip(&escape(play.outcome.cause.core().to_string()), LONGEST_CAUSE);
        Some(Self { words, diagnosis })
    }

    /// Adds what a play of the checked build shows to the crash of the usual build, if it had one.
    pub fn with_checks(usual: Option<Self>, build: &JudgeBuild, play: &Play) -> Option<Self> {
        let Some(report) = report_of_judge(&build.programs, &play.outcome.printed.judge_stderr)
        else {
            return usual;
        };
        // A sanitizer exits with 1, which is a rejection in several dialects.
        let has_failed_check = report.is_undefined_behaviour
            || (play.ending == PlayEnding::Fault && !report.may_be_harmless);
        match usual {
            Some(crash) if report.finding.place().is_none() => Some(crash),
            Some(crash) => Some(Self { diagnosis: Some(report.finding), ..crash }),
            None => has_failed_check.then(|| Self {
                words: "the judge fails a run-time check".to_owned(),
                diagnosis: Some(report.finding),
            }),
        }
    }

    /// Crashes with the same signature count as one finding. It is the line, if that is known.
    pub fn signature(&self) -> String {
        match self.diagnosis.as_ref().and_then(Finding::place) {
            Some(place) => place.to_string(),
            None => self.wording(),
        }
    }

    /// Whether it is the same error in the same line.
    pub fn is_like(&self, other: &Self) -> bool {
        self.signature() == other.signature() && self.wording() == other.wording()
    }

    /// The words without their numbers, which may change with the dialogue.
    fn wording(&self) -> String {
        self.words.replace(|c: char| c.is_ascii_digit() || c == '-', "")
    }
}

/// The line that a one-file judge's kit has named.
fn mistake_in(play: &Play) -> Option<Finding> {
    let RulingReason::Fault { fault, .. } = &play.outcome.cause.ruling()?.reason else {
        return None;
    };
    let JudgeFault::Mistake { file, line, code, text, .. } = fault else { return None };
    let place =
        SourceLocation { file: escape(file), line: *line, context: vec![(*line, escape(code))] };
    Some(Finding::Error { text: escape(text), place: Some(place) })
}
