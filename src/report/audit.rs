//! What `audit` prints: its progress, and then its findings as text or as JSON.

use std::collections::BTreeSet;
use std::path::Path;

use super::console::{self, BAD, BOLD, DIM, GOOD, ODD, ProgressIndicator, RemarkLevel, paint};
use super::failure::{finding_with_source, indent, labelled_line};
use super::layout::{self, TableCell, TableColumn};
use super::shown_dialogue::ShownDialogue;
use crate::error::{Error, ErrorContext, Result};
use crate::judge_api::verdict::Verdict;
use crate::model::audit::{AuditFinding, AuditResult, MeasuredLimit};
use crate::model::event::{Event, Sink};
use crate::model::excerpt::Excerpt;
use crate::model::record::audit::{AuditRecord, AuditSummaryRecord, FindingRecord};
use crate::text::{count, escape};

/// Shows what the audit is doing, and prints each note once.
pub struct AuditProgress {
    progress: ProgressIndicator,
    printed_notes: BTreeSet<String>,
}

impl AuditProgress {
    pub fn new(shows_progress: bool) -> Self {
        Self { progress: ProgressIndicator::new(shows_progress), printed_notes: BTreeSet::new() }
    }
}

impl Sink for AuditProgress {
    fn send(&mut self, event: &Event<'_>) -> Result<()> {
        match event {
            Event::Status(status) => self.progress.show_status(status),
            Event::Note(note) if self.printed_notes.insert((*note).to_owned()) => {
                console::remark(RemarkLevel::Note, note);
            }
            _ => {}
        }
        Ok(())
    }
}

/// Prints each finding, the measured limits and a last line.
pub fn print_text(result: &AuditResult) -> Result<()> {
    for finding in &result.findings {
        console::say(explain(finding) + "\n")?;
    }
    if !result.limits.is_empty() {
        console::say(table_of_limits(&result.limits) + "\n")?;
    }
    console::warn_of_each(&result.warnings);
    let verdict = match result.sure_faults() {
        0 => paint(GOOD, "OK"),
        _ => paint(console::verdict_style(Verdict::JudgeError), Verdict::JudgeError),
    };
    console::say(format!("{verdict}: {}", conclusion(result)))
}

fn explain(finding: &AuditFinding) -> String {
    let (style, word) = if finding.kind.is_sure() { (BAD, "fault") } else { (ODD, "doubt") };
    let title = paint(style, format!("{word} ({})", finding.kind.name()));
    let case = paint(BOLD, escape(&finding.case));
    let mut text = format!("{title} on {case}: {}", finding.message);
    if let Some(diagnosis) = &finding.diagnosis {
        text += &format!("\n{}", indent(&finding_with_source(diagnosis), 2));
    }
    if !finding.lines.is_empty() {
        let title = paint(DIM, "The dialogue (< judge, > solution):");
        text += &format!("\n\n  {title}\n{}", indent(&dialogue_of(finding), 4));
    }
    if let Some(repeat) = &finding.repeat {
        text += &format!("\n\n{}", labelled_line("repeat", repeat.as_ref()));
    }
    text
}

fn dialogue_of(finding: &AuditFinding) -> String {
    let excerpt = &Excerpt { lines: finding.lines.clone(), ..Excerpt::default() };
    ShownDialogue { excerpt, test: None }.lines()
}

fn table_of_limits(limits: &[MeasuredLimit]) -> String {
    let row_of = |limit: &MeasuredLimit| {
        let accepted = match limit.is_limit {
            true => limit.accepted.to_string(),
            false => format!("{} or more", limit.accepted),
        };
        let opening = limit.opening.clone().unwrap_or_default();
        [escape(&limit.case), opening, limit.query.clone(), accepted]
    };
    let rows: Vec<[String; 4]> = limits.iter().map(row_of).collect();
    let titles = ["case", "judge's opening", "repeated query", "queries accepted"];
    let width =
        |index: usize| layout::widest(rows.iter().map(|row| &*row[index]).chain([titles[index]]));
    let left = |index| TableColumn::left(width(index), 2);
    let columns = [left(0), left(1), left(2), TableColumn::right(width(3), 0)];
    let lines = rows.iter().map(|row| layout::row(&columns, row.iter().map(TableCell::plain)));
    Vec::from_iter([layout::header(&columns, titles)].into_iter().chain(lines)).join("\n")
}

fn conclusion(result: &AuditResult) -> String {
    let faults = result.sure_faults();
    let found = match (faults, result.findings.len() - faults) {
        (0, 0) => "no finding".to_owned(),
        (faults, 0) => count(faults, "fault"),
        (0, doubts) => format!("no sure fault, and {}", count(doubts, "doubt")),
        (faults, doubts) => format!("{} and {}", count(faults, "fault"), count(doubts, "doubt")),
    };
    let limit = match result.most_queries() {
        _ if result.solution.is_none() => String::new(),
        Some(most) => format!("; the judge accepted at most {}", count(most, "query")),
        None if result.limits.is_empty() => "; the query limit could not be measured".to_owned(),
        None => "; the judge accepted as many queries as were tried".to_owned(),
    };
    let is_cut_short = !result.is_complete && result.solution.is_some();
    let caveat = if is_cut_short { ", but not every edit was played" } else { "" };
    format!("{found} on {}{caveat}{limit}", count(result.cases, "case"))
}

/// Writes a record for each finding, and then the summary.
pub fn print_json(result: &AuditResult, judge: &str) -> Result<()> {
    let path_text = |path: &Path| path.to_string_lossy().into_owned();
    for finding in &result.findings {
        let dialogue = console::without_colours(&dialogue_of(finding));
        write_record(&AuditRecord::Finding(FindingRecord {
            kind: finding.kind,
            sure: finding.kind.is_sure(),
            message: finding.message.clone(),
            case: finding.case.clone(),
            location: finding.location(),
            diagnosis: finding.diagnosis.as_ref().map(ToString::to_string),
            dialogue: dialogue.lines().map(str::to_owned).collect(),
            input: finding.input.as_deref().map(path_text),
            transcript: finding.transcript.as_deref().map(path_text),
            repeat: finding.repeat.clone(),
            judge: judge.to_owned(),
        }))?;
    }
    console::warn_of_each(&result.warnings);
    write_record(&AuditRecord::Summary(summary_record(result, judge)))
}

/// Writes the summary of an audit that could not begin, because the judge does not build or run.
pub fn print_json_of_broken_judge(error: &Error, judge: &str) -> Result<()> {
    write_record(&AuditRecord::Summary(AuditSummaryRecord {
        verdict: Verdict::JudgeError.to_string(),
        message: error.to_string(),
        ..summary_record(&AuditResult::default(), judge)
    }))
}

fn summary_record(result: &AuditResult, judge: &str) -> AuditSummaryRecord {
    let faults = result.sure_faults();
    AuditSummaryRecord {
        verdict: if faults > 0 { Verdict::JudgeError } else { Verdict::Accepted }.to_string(),
        message: conclusion(result),
        faults,
        doubts: result.findings.len() - faults,
        cases: result.cases,
        dialogues: result.dialogues,
        most_queries: result.most_queries(),
        query_limits: result.limits.clone(),
        complete: result.is_complete,
        warnings: result.warnings.clone(),
        solution: result.solution.clone(),
        judge: judge.to_owned(),
    }
}

fn write_record(record: &AuditRecord) -> Result<()> {
    console::print_raw(serde_json::to_string(record).cannot("write JSON")? + "\n")
}
