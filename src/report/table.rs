//! The cells and rows of the tables.

use super::console::{BAD, DIM, GOOD, ODD, paint, verdict_style};
use crate::kit::verdict::Verdict;
use crate::run::event::{LabelCheck, Record, Standing};
use crate::run::outcome::Outcome;
use crate::text::{clip, escape, figure};

/// A case's figures, as titles and texts. Cases of one judge have the same titles, but for the score.
pub fn figures(outcome: &Outcome) -> Vec<(&'static str, String)> {
    let mut cells = Vec::new();
    if outcome.currency() == "cost" {
        cells.extend(outcome.queries.map(|queries| ("queries", queries.to_string())));
    }
    cells.extend(outcome.spending().map(|(spent, most)| {
        (
            outcome.currency(),
            most.map_or_else(
                || figure(spent),
                |most| format!("{} / {}", figure(spent), figure(most)),
            ),
        )
    }));
    cells.push(("time", format!("{} ms", outcome.cpu.as_millis())));
    cells.push(("memory", format!("{:.1} MiB", outcome.memory_kib as f64 / 1024.0)));
    cells
}

fn aligned<'a>(cells: impl Iterator<Item = (&'static str, &'a str)>, currency: &str) -> String {
    cells
        .map(|(title, text)| {
            format!("{text:>width$}", width = if title == currency { 18 } else { 11 })
        })
        .collect()
}

pub fn case_header(outcome: &Outcome, name_width: usize) -> String {
    let titles =
        aligned(figures(outcome).iter().map(|&(title, _)| (title, title)), outcome.currency());
    paint(DIM, format!("{:name_width$}  verdict{titles}", "case"))
}

pub fn case_row(record: &Record, name_width: usize, with_message: bool) -> String {
    let outcome = &record.outcome;
    let ruling = &outcome.ruling;
    let cells = aligned(
        figures(outcome).iter().map(|(title, text)| (*title, text.as_str())),
        outcome.currency(),
    );
    let remark = match ruling.score {
        Some(score) => format!("  score {}", figure(score)),
        None if with_message => format!("  {}", clip(&escape(&ruling.message), 80)),
        None => String::new(),
    };
    format!(
        "{:name_width$}  {}{cells}{remark}",
        escape(&record.case),
        verdict_cell(Some(ruling.verdict), 7)
    )
}

fn verdict_cell(verdict: Option<Verdict>, width: usize) -> String {
    verdict.map_or_else(
        || paint(DIM, format!("{:width$}", "-")),
        |verdict| paint(verdict_style(verdict), format!("{verdict:width$}")),
    )
}

pub fn solution_header(name_width: usize) -> String {
    paint(DIM, format!("{:name_width$}  verdict {:>9} {:>9}", "solution", "passed", "slowest"))
}

pub fn solution_row(standing: &Standing, name_width: usize) -> String {
    let Standing { solution, verdict, cases, passed, slowest, .. } = standing;
    let score =
        standing.score.map(|score| format!("  score {}", figure(score))).unwrap_or_default();
    let message = clip(&escape(standing.message.lines().next().unwrap_or_default()), 160);
    let (passed, slowest) = (format!("{passed}/{cases}"), format!("{} ms", slowest.as_millis()));
    let row = format!(
        "{:name_width$}  {} {passed:>9} {slowest:>9}{score}  {message}",
        escape(solution),
        verdict_cell(*verdict, 7)
    );
    row.trim_end().to_owned()
}

fn group_title(group: &str) -> String {
    clip(&escape(group.strip_prefix("secret/").unwrap_or(group)), 16)
}

fn group_width(group: &str) -> usize {
    group_title(group).chars().count().max(7)
}

pub fn grid_header(groups: &[String], name_width: usize) -> String {
    let titles: String = groups
        .iter()
        .map(|group| format!("{:width$} ", group_title(group), width = group_width(group)))
        .collect();
    paint(
        DIM,
        format!("{:name_width$}  {titles}{:8} {:>9}  label", "submission", "overall", "slowest"),
    )
}

pub fn grid_row(
    standing: &Standing,
    check: &LabelCheck,
    groups: &[String],
    name_width: usize,
) -> String {
    let cell =
        |(verdict, score): (Option<Verdict>, Option<f64>), width: usize| match verdict.zip(score) {
            Some((verdict, score)) if verdict == Verdict::Accepted || score != 0.0 => paint(
                verdict_style(verdict),
                format!("{:width$}", format!("{verdict} {}", figure(score))),
            ),
            _ => verdict_cell(verdict, width),
        };
    let grades = check.groups.iter().copied().chain(std::iter::repeat((None, None)));
    let cells: String = groups
        .iter()
        .zip(grades)
        .map(|(group, grade)| cell(grade, group_width(group)) + " ")
        .collect();
    let label = match check.matches {
        Some(true) => paint(GOOD, "earned"),
        Some(false) => paint(BAD, "MISSED"),
        None => paint(ODD, "skipped"),
    };
    let slowest = if standing.cases > 0 {
        format!("{} ms", standing.slowest.as_millis())
    } else {
        String::new()
    };
    format!(
        "{:name_width$}  {cells}{} {slowest:>9}  {label}",
        escape(&standing.solution),
        cell((standing.verdict, standing.score), 8)
    )
}
