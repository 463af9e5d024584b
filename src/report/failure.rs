//! The text that explains one failed case.

use std::ffi::OsStr;
use std::path::Path;

use super::console::{BOLD, DIM, paint, verdict_style, without_colours};
use super::shown_dialogue::ShownDialogue;
use crate::model::cause::Cause;
use crate::model::event::{JudgedCase, StderrLog};
use crate::model::finding::Finding;
use crate::model::outcome::Outcome;
use crate::text::{escape, escape_lines};

/// The cause, the end of the dialogue, the stderr of both sides, and how to see the failure again.
pub fn explain(judged: &JudgedCase) -> String {
    format!("{}{}", headline(judged), details(judged))
}

/// The explanation without colours, for a file.
pub fn explain_plainly(judged: &JudgedCase) -> String {
    escape_lines(without_colours(&explain(judged)))
}

/// The first line of the explanation, with the verdict, the case and the cause.
pub fn headline(judged: &JudgedCase) -> String {
    let cause = &judged.outcome.cause;
    let verdict = paint(verdict_style(cause.verdict()), cause.verdict());
    format!("{verdict} on {}: {}", paint(BOLD, escape(&judged.case)), escape(cause.to_string()))
}

/// The rest of the explanation. Unless it is empty, it begins with the newline after the headline.
pub fn details(judged: &JudgedCase) -> String {
    let outcome = &judged.outcome;
    let mut text = String::new();
    if let Some(need) = outcome.need {
        text += &format!("\n  {need}");
    }
    if !outcome.findings.is_empty() {
        text += &format!("\n{}", indent(&findings(outcome), 2));
    }
    let dialogue = ShownDialogue {
        excerpt: &judged.excerpt,
        test: outcome.cause.test().map(|(number, _)| number),
    };
    let stderr = match &judged.excerpt.stderr {
        Some(placed) => &placed.rest,
        None => &outcome.printed.solution_stderr,
    };
    let is_rival = matches!(outcome.cause, Cause::OnRival(_));
    let sections = [
        (if is_rival { "The other secret:" } else { "The secret:" }, &*secret(outcome)),
        (&dialogue.earlier_title(), &dialogue.earlier_lines()),
        (&dialogue.title(), &dialogue.lines()),
        ("The solution's stderr:", stderr),
        ("The judge's log:", judge_log_unless_quoted(outcome)),
    ]
    .map(|(title, body)| section(title, body));
    text.extend(sections);
    text += &format!("\n\n{}", files_and_repeat(judged));
    text.trim_end().to_owned()
}

/// A paragraph under a title, or nothing if the body is empty.
fn section(title: &str, body: &str) -> String {
    if body.is_empty() {
        return String::new();
    }
    format!("\n\n  {}\n{}", paint(DIM, title), indent(body, 4))
}

/// The judge's stderr, or nothing if the headline quotes it. An interactor's only line of stderr
/// is usually the message of its ruling, perhaps after a prefix such as `wrong answer`.
fn judge_log_unless_quoted(outcome: &Outcome) -> &str {
    let log = &outcome.printed.judge_stderr;
    let message = outcome.cause.to_string();
    let is_quoted = message.contains(log) || (!log.contains('\n') && log.ends_with(&message));
    if is_quoted { "" } else { log }
}

fn findings(outcome: &Outcome) -> String {
    outcome.findings.iter().map(finding_with_source).collect::<Vec<_>>().join("\n")
}

/// The findings without colours, for a file.
pub fn findings_plainly(outcome: &Outcome) -> String {
    without_colours(&findings(outcome))
}

/// A finding, with the lines of source around its line at fault.
pub fn finding_with_source(finding: &Finding) -> String {
    let sentence = escape(finding.to_string());
    let Some(location) = finding.place() else { return sentence };
    // The source is shown up to two lines past the one at fault.
    let number_width = (location.line + 2).to_string().len();
    let mut text = paint(BOLD, sentence);
    for (number, code) in &location.context {
        let (style, mark) = if *number == location.line { (BOLD, '>') } else { (DIM, ' ') };
        let line = format!("{mark} {number:number_width$} | {code}");
        text += &format!("\n  {}", paint(style, line.trim_end()));
    }
    text
}

/// The values that a one-file judge drew for the failing test, one to a line.
pub fn secret(outcome: &Outcome) -> String {
    let lines: Vec<_> =
        outcome.secret.iter().map(|drawn| format!("{} = {}", drawn.name, drawn.value)).collect();
    lines.join("\n")
}

/// A line for each saved file of a case, and one for the command that repeats the case.
pub fn files_and_repeat(judged: &JudgedCase) -> String {
    let JudgedCase { solution_log, judge_log, .. } = judged;
    let values = [
        ("case", judged.input.as_deref().map(Path::as_os_str)),
        ("transcript", judged.transcript.as_deref().map(Path::as_os_str)),
        ("stderr", path_if_longer(solution_log)),
        ("judge log", path_if_longer(judge_log)),
        ("repeat", judged.repeat.as_deref().map(OsStr::new)),
    ];
    let lines = values.into_iter().filter_map(|(label, value)| Some(labelled_line(label, value?)));
    lines.collect::<Vec<_>>().join("\n")
}

/// The path of a log, if the file holds more than the explanation shows.
fn path_if_longer(log: &Option<StderrLog>) -> Option<&OsStr> {
    log.as_ref().filter(|log| log.has_more).map(|log| log.path.as_os_str())
}

/// A line such as `  transcript .colloq/1.interaction`.
pub fn labelled_line(label: &str, value: &OsStr) -> String {
    format!("  {} {}", paint(DIM, format!("{label:10}")), escape(value.as_encoded_bytes()))
}

pub fn indent(text: &str, width: usize) -> String {
    text.lines().map(|line| format!("{:width$}{line}", "")).collect::<Vec<_>>().join("\n")
}
