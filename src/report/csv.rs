//! The cases as a table, for spreadsheets.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::error::{Context, Result};
use crate::files;
use crate::model::event::{Event, Record, Sink};
use crate::text::escape;

const COLUMNS: [&str; 15] = [
    "solution",
    "case",
    "verdict",
    "score",
    "queries",
    "cost",
    "budget",
    "size",
    "exchanges",
    "cpu_ms",
    "wall_ms",
    "memory_kib",
    "message",
    "location",
    "repeat",
];

pub struct Csv {
    path: PathBuf,
    table: csv::Writer<Vec<u8>>,
}

impl Csv {
    pub fn new(path: &Path) -> Result<Self> {
        let mut table = csv::Writer::from_writer(Vec::new());
        table.write_record(COLUMNS).writing(path)?;
        Ok(Self { path: path.to_owned(), table })
    }

    fn add(&mut self, record: &Record) -> Result<()> {
        let outcome = &record.outcome;
        let numbers = [
            outcome.score().map(|score| score.to_string()),
            outcome.queries.map(|count| count.to_string()),
            outcome.cost.map(|cost| cost.to_string()),
            outcome.spending().and_then(|own| own.budget).map(|budget| budget.to_string()),
            outcome.size.map(|size| size.to_string()),
            outcome.exchanges.map(|count| count.to_string()),
            Some(outcome.cpu.as_millis().to_string()),
            Some(outcome.wall.as_millis().to_string()),
            Some(outcome.memory_kib.to_string()),
        ];
        let first = [&record.solution, &record.case, &outcome.cause.verdict().to_string()]
            .map(|own| as_text(own));
        let last = [
            Some(outcome.cause.to_string()),
            outcome.location().map(ToString::to_string),
            record.repeat.clone(),
        ];
        let cells = first.into_iter().chain(numbers.map(Option::unwrap_or_default));
        self.table
            .write_record(cells.chain(last.map(|own| as_text(&own.unwrap_or_default()))))
            .writing(&self.path)
    }
}

/// A spreadsheet takes a cell that begins with one of these signs for a formula. Where it is set
/// to split at semicolons or tabs, a cell also begins after each of them.
fn as_text(text: &str) -> String {
    let guard =
        |part: &str| match part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) {
            true => format!("'{part}"),
            false => part.to_owned(),
        };
    escape(text).replace('\t', " ").split(';').map(guard).collect::<Vec<_>>().join(";")
}

impl Sink for Csv {
    fn send(&mut self, event: &Event<'_>) -> Result<()> {
        match event {
            Event::Case(record) => self.add(record),
            Event::Summary(summary) => {
                summary
                    .stress
                    .iter()
                    .flat_map(|stress| &stress.closest)
                    .try_for_each(|own| self.add(own))?;
                self.table.flush().writing(&self.path)?;
                files::publish(&self.path, |file| file.write_all(self.table.get_ref()))
            }
            _ => Ok(()),
        }
    }
}
