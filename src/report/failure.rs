//! A failure, explained.

use std::ffi::OsStr;

use super::console::{BOLD, DIM, dialogue_line, paint, verdict_style};
use crate::model::event::Record;
use crate::model::excerpt::Excerpt;
use crate::model::outcome::Outcome;
use crate::text::{count, escape, escape_lines};

/// Its cause, the end of the dialogue, the stderr of both sides, and how to see it again.
pub fn explain(record: &Record) -> String {
    let (outcome, message) = (&record.outcome, record.outcome.cause.to_string());
    let verdict = paint(verdict_style(outcome.cause.verdict()), outcome.cause.verdict());
    let mut parts =
        vec![format!("{verdict} on {}: {}", paint(BOLD, escape(&record.case)), escape(&message))];
    // An interactor's one line of stderr is the message already.
    let is_news = |stderr: &&str| {
        !message.contains(stderr) && (stderr.contains('\n') || !stderr.ends_with(&message))
    };
    let dialogue_title = match outcome.cause.test() {
        Some((number, _)) => format!("The dialogue of test {number} (< judge, > solution):"),
        None => "The dialogue ends (< judge, > solution):".to_owned(),
    };
    let sections = [
        ("The secret:", secret(outcome)),
        (&dialogue_title, dialogue(&record.excerpt)),
        ("The solution's stderr:", outcome.solution_stderr.clone()),
        (
            "The judge's log:",
            Some(&*outcome.judge_stderr).filter(is_news).unwrap_or_default().to_owned(),
        ),
    ];
    for (title, body) in sections.iter().filter(|(_, body)| !body.is_empty()) {
        parts.push(format!("  {}\n{}", paint(DIM, title), indent(body, 4)));
    }
    parts.push(whereabouts(record));
    parts.join("\n\n").trim_end().to_owned()
}

pub fn secret(outcome: &Outcome) -> String {
    let lines: Vec<_> =
        outcome.secret.iter().map(|own| format!("{} = {}", own.name, own.value)).collect();
    lines.join("\n")
}

fn dialogue(excerpt: &Excerpt) -> String {
    let mut shown = Vec::new();
    let mut next = excerpt.lines.first().map_or(0, |first| first.number);
    for line in &excerpt.lines {
        if line.number > next {
            shown.push(paint(DIM, format!("... ({})", count(line.number - next, "line"))));
        }
        shown.push(dialogue_line(line.speaker, &line.text, 100));
        next = line.number + 1;
    }
    shown.join("\n")
}

pub fn whereabouts(record: &Record) -> String {
    let rows = [
        ("case", record.input.as_deref().map(|path| path.as_os_str())),
        ("transcript", record.transcript.as_deref().map(|path| path.as_os_str())),
        ("repeat", record.repeat.as_deref().map(OsStr::new)),
    ];
    rows.into_iter()
        .filter_map(|(name, value)| Some(place(name, value?)))
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn place(name: &str, value: &OsStr) -> String {
    format!("  {} {}", paint(DIM, format!("{name:10}")), escape(value.as_encoded_bytes()))
}

/// The same without colours, for a file.
pub fn explain_plainly(record: &Record) -> String {
    escape_lines(anstream::adapter::strip_str(&explain(record)).to_string())
}

pub fn indent(text: &str, width: usize) -> String {
    text.lines().map(|line| format!("{:width$}{line}", "")).collect::<Vec<_>>().join("\n")
}
