//! A failure, explained.

use super::console::{BOLD, DIM, dialogue_line, paint, verdict_style};
use crate::run::event::Record;
use crate::text::{escape, escape_lines};

/// Its cause, the end of the dialogue, the stderr of both sides, and how to see it again.
pub fn explain(record: &Record) -> String {
    let outcome = &record.outcome;
    let verdict = paint(verdict_style(outcome.ruling.verdict), outcome.ruling.verdict);
    let mut parts = vec![format!(
        "{verdict} on {}: {}",
        paint(BOLD, escape(&record.case)),
        escape(&outcome.ruling.message)
    )];
    let dialogue: Vec<String> =
        record.dialogue.iter().map(|line| dialogue_line(line.speaker, &line.text, 100)).collect();
    // An interactor's one line of stderr is the message already.
    let is_news = |stderr: &&str| {
        !outcome.ruling.message.contains(stderr)
            && (stderr.contains('\n') || !stderr.ends_with(&outcome.ruling.message))
    };
    let sections = [
        ("The dialogue ends (< judge, > solution):", dialogue.join("\n")),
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

pub fn whereabouts(record: &Record) -> String {
    let path = |path: &Option<std::path::PathBuf>| {
        path.as_ref().map(|path| escape(path.as_os_str().as_encoded_bytes()))
    };
    let rows = [
        ("case", path(&record.input)),
        ("transcript", path(&record.transcript)),
        ("repeat", record.repeat.as_ref().map(escape)),
    ];
    let rows = rows.into_iter().filter_map(|(name, value)| {
        Some(format!("  {} {}", paint(DIM, format!("{name:10}")), value?))
    });
    rows.collect::<Vec<_>>().join("\n")
}

/// The same without colours, for a file.
pub fn explain_plainly(record: &Record) -> String {
    escape_lines(anstream::adapter::strip_str(&explain(record)).to_string())
}

pub fn indent(text: &str, width: usize) -> String {
    text.lines().map(|line| format!("{:width$}{line}", "")).collect::<Vec<_>>().join("\n")
}
