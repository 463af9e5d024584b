//! The terminal, JSON, JUnit, CSV and HTML reports, which are all fed by one stream of events.

mod approach;
pub mod audit;
mod chart;
mod comparison;
pub mod console;
mod csv;
pub mod debugging;
mod destination;
mod failure;
mod grid;
mod html;
mod json;
mod junit;
mod layout;
pub mod merged;
pub mod notes;
mod out_of_step_words;
pub mod overview;
mod plot;
pub mod prompt;
mod records;
mod shown_dialogue;
mod side_by_side;
mod spread;
mod stress_words;
mod table;
mod terminal;
mod words;

use std::collections::BTreeSet;

use console::{ProgressIndicator, RemarkLevel, Stdout};
pub use destination::ReportFiles;
pub use json::RecordedCommand;

use crate::error::Result;
use crate::model::event::{Event, Sink};
pub use crate::model::record::ShardRecord;

const MOST_NOTES: usize = 20;

/// Passes each event to every report that was asked for, and prints each note once, on stderr.
pub struct Reports {
    sinks: Vec<Box<dyn Sink>>,
    printed_notes: BTreeSet<String>,
    /// Stdout holds only JSON, so warnings and the live dialogue must go to stderr.
    is_json: bool,
}

impl Reports {
    /// Stdout gets JSON records about `json_command` if there is one, and otherwise tables.
    /// While the dialogue is shown live there is no progress bar, which would tear its lines.
    pub fn new(
        json_command: Option<RecordedCommand>,
        shows_dialogue: bool,
        files: ReportFiles<'_>,
    ) -> Result<Self> {
        files.check()?;
        let is_json = json_command.is_some();
        let mut sinks: Vec<Box<dyn Sink>> = Vec::new();
        if let Some(command) = json_command {
            sinks.push(Box::new(json::JsonSink::new(Stdout, command)));
        } else {
            let has_colour = console::has_colour();
            let progress = ProgressIndicator::new(!shows_dialogue);
            sinks.push(Box::new(terminal::TerminalSink::new(Stdout, has_colour, progress)));
        }
        if let Some(path) = files.html {
            sinks.push(Box::new(html::HtmlSink::new(path)));
        }
        if let Some(path) = files.junit {
            sinks.push(Box::new(junit::JunitSink::new(path)));
        }
        if let Some(path) = files.csv {
            sinks.push(Box::new(csv::CsvSink::new(path)?));
        }
        Ok(Self { sinks, printed_notes: BTreeSet::new(), is_json })
    }

    fn print_note(&mut self, note: &str) {
        if self.printed_notes.len() < MOST_NOTES && self.printed_notes.insert(note.to_owned()) {
            console::remark(RemarkLevel::Note, note);
        }
    }
}

impl Sink for Reports {
    fn send(&mut self, event: &Event<'_>) -> Result<()> {
        match event {
            Event::Note(note) => self.print_note(note),
            Event::Case(judged) => judged.notes.iter().for_each(|note| self.print_note(note)),
            Event::Summary(summary) if self.is_json => console::warn_of_each(&summary.warnings),
            Event::Line(mark, text) if self.is_json => {
                let line = console::dialogue_line(*mark, text, terminal::LONGEST_LIVE_LINE);
                console::say_on_stderr(line);
            }
            _ => {}
        }
        // Every sink gets the event, even if an earlier sink fails.
        let results: Vec<Result<()>> = self.sinks.iter_mut().map(|sink| sink.send(event)).collect();
        results.into_iter().collect()
    }
}
