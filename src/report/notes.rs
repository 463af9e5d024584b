//! The sink of a command whose stdout is kept for the case or the program that it makes.

use std::collections::BTreeSet;

use super::console::{ProgressIndicator, RemarkLevel, remark};
use crate::error::Result;
use crate::model::event::{Event, Sink};

/// Prints each note once on stderr, and shows on a terminal what the engine is doing.
pub struct NotePrinter {
    progress: ProgressIndicator,
    printed: BTreeSet<String>,
}

impl NotePrinter {
    pub fn new() -> Self {
        Self { progress: ProgressIndicator::new(true), printed: BTreeSet::new() }
    }
}

impl Sink for NotePrinter {
    fn send(&mut self, event: &Event<'_>) -> Result<()> {
        match *event {
            Event::Note(note) if self.printed.insert(note.to_owned()) => {
                remark(RemarkLevel::Note, note)
            }
            Event::Status(status) => self.progress.show_status(status),
            _ => {}
        }
        Ok(())
    }
}
