//! What a judge did with one dialogue, in a form that can be compared with another.

use super::spoiling::AnswerEdit;
use crate::protocol::printed::WordEvidence;
use crate::text::{Pattern, pattern};

#[derive(Debug)]
pub struct JudgeResponse {
    pub reaction: Reaction,
    pub evidence: WordEvidence,
    pub score: Option<f64>,
    /// What a testlib interactor wrote for a checker, if there is no checker to read it.
    pub unchecked_output: String,
    /// The judge read some of the solution's output, or colloq cannot tell.
    pub has_read: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reaction {
    Accepted,
    Rejected,
    FailedAssertion,
    /// The judge crashed in another way, or the dialogue broke down before it ruled.
    Failed,
}

impl JudgeResponse {
    pub fn is_accepted(&self) -> bool {
        self.reaction == Reaction::Accepted
    }

    pub fn is_rejected(&self) -> bool {
        self.reaction == Reaction::Rejected
    }

    /// Whether the judge has stated its acceptance so clearly that no control is needed.
    pub fn states_acceptance(&self) -> bool {
        let is_beyond_doubt =
            self.evidence.earlier_rejection.is_none() && self.unchecked_output.is_empty();
        self.evidence.has_accept_match || (self.evidence.is_explicit && is_beyond_doubt)
    }

    pub fn has_verdict_or_score(&self) -> bool {
        self.evidence.is_explicit || self.score.is_some()
    }

    /// The score, if it is 0 or -1, with which judges commonly reject.
    pub fn failing_score(&self) -> Option<f64> {
        self.score.filter(|&score| score == 0.0 || score == -1.0)
    }

    /// Whether the judge spoke last in the dialogue.
    pub fn has_last_reply(&self) -> bool {
        self.evidence.closing.last_reply.is_some()
    }

    /// Whether the judge has left any words: in a log, in a file, or as its last reply.
    pub fn has_words(&self) -> bool {
        !self.last_words().is_empty() || !self.unchecked_output.is_empty()
    }

    /// Whether the judge has left any words outside the dialogue, other than a statistic.
    pub fn has_log(&self) -> bool {
        !self.evidence.closing.last_lines.is_empty() || !self.unchecked_output.is_empty()
    }

    /// The last line of each stream, or else a statistic.
    pub fn last_words(&self) -> Vec<&str> {
        let closing = &self.evidence.closing;
        let mut lines: Vec<&str> =
            closing.last_lines.iter().chain(&closing.last_reply).map(String::as_str).collect();
        if lines.is_empty() {
            lines.extend(closing.last_statistic.as_deref());
        }
        lines
    }

    /// The [wording](wording_of) of the last line of each stream. Two responses with the same
    /// wording differ in nothing that could be a verdict.
    pub fn wording(&self, answers: &[&str]) -> Vec<String> {
        let mut wording = self.wording_of_logs(answers);
        if let Some(reply) = &self.evidence.closing.last_reply {
            wording.push(wording_of(reply, answers));
        }
        wording
    }

    /// Works as [`Self::wording`], but leaves out the last reply.
    pub fn wording_of_logs(&self, answers: &[&str]) -> Vec<String> {
        let closing = &self.evidence.closing;
        let lines = closing.last_lines.iter().chain(&closing.last_statistic);
        lines.map(|line| wording_of(line, answers)).collect()
    }

    /// The last of this response's closing lines whose wording is not among those of `other`. The
    /// two dialogues differ by `edit`.
    pub fn line_missing_from(&self, other: &Self, edit: &AnswerEdit) -> Option<&str> {
        let answers = edit.both_lines();
        let other_wordings: Vec<String> =
            other.evidence.closing.lines.iter().map(|line| wording_of(line, &answers)).collect();
        self.evidence.closing.lines.iter().map(String::as_str).rfind(|line| {
            let wording = wording_of(line, &answers);
            !wording.is_empty() && !other_wordings.contains(&wording)
        })
    }
}

/// A line without its numbers, its spaces, and the words that it may quote from these answers. For
/// example, `got 7 in 3 queries` and `got 8 in 12 queries` have the same wording.
fn wording_of(line: &str, answers: &[&str]) -> String {
    static NUMBER: Pattern = pattern!(r"-?\d[\d.]*");
    static WORD: Pattern = pattern!(r"\w+");
    // By custom, each of these replies is a verdict.
    if ["-1", "0", "1"].contains(&line) {
        return line.to_owned();
    }
    let is_quoted = |word: &str| {
        answers.iter().flat_map(|answer| WORD.find_iter(answer)).any(|sent| sent.as_str() == word)
    };
    let without_numbers = NUMBER.replace_all(line, "");
    let without_quotes = WORD.replace_all(&without_numbers, |word: &regex::Captures<'_>| {
        if is_quoted(&word[0]) { String::new() } else { word[0].to_owned() }
    });
    without_quotes.split_whitespace().collect()
}
