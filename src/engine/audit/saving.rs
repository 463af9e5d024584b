//! Turning a confirmed suspect into a finding, with the files from which it can be played again.
//!
//! `STEM.interaction` is what was said, and `STEM.script` is what the solution was to say. The file
//! `STEM.finding` says what the judge must do with that script for the finding to stand.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::dialogue::Dialogue;
use super::examiner::Examination;
use super::excerpt;
use super::recording::Recording;
use super::request::RepeatFinding;
use super::suspect::{DialogueEdit, Suspect, Symptom};
use crate::engine::context::Engine;
use crate::engine::run::selection::CaseSelection;
use crate::engine::store::SavePolicy;
use crate::error::{Error, ErrorContext, Result};
use crate::files;
use crate::model::audit::{AuditFinding, AuditKind};
use crate::model::event::Event;
use crate::model::outcome::CaseArtifacts;
use crate::model::transcript::TranscriptLine;
use crate::model::transcript_reader::TranscriptReader;
use crate::text::{escape, seconds};

const FINDING_EXTENSION: &str = "finding";
const SCRIPT_EXTENSION: &str = "script";

/// The contents of a `.finding` file.
#[derive(Serialize, Deserialize)]
pub struct SavedFinding {
    kind: AuditKind,
    symptom: Symptom,
    deed: String,
    keeps_form: bool,
    /// How long the right dialogue took, from which the judge's time follows.
    pub duration: Duration,
}

impl SavedFinding {
    /// Reads a finding, and the script that lies beside it.
    pub fn read(path: &Path) -> Result<(Self, Dialogue)> {
        let saved = serde_json::from_str(&files::read_text(path, 1)?).map_err(|error| {
            Error::in_file(path, format!("this is no finding that an audit has saved: {error}"))
        })?;
        let lines = TranscriptReader::open(&path.with_extension(SCRIPT_EXTENSION))?;
        let lines = lines.map(|line| line.map(|line| TranscriptLine { number: 0, ..line }));
        Ok((saved, Dialogue::of_lines(lines.collect::<Result<_>>()?)))
    }

    /// `recording` holds the case and the script.
    pub fn into_suspect(self, recording: &Recording) -> Suspect<'_> {
        let Self { kind, symptom, deed, keeps_form, .. } = self;
        let (script, deed) = (recording.dialogue.clone(), escape(deed));
        Suspect { kind, symptom, edit: DialogueEdit { recording, script, deed, keeps_form } }
    }
}

pub struct FindingSaver<'a> {
    pub engine: &'a Engine<'a>,
    pub cases: &'a CaseSelection,
    /// The folder for the files, relative to the store's root.
    pub folder: PathBuf,
    pub repeat: RepeatFinding<'a>,
}

impl FindingSaver<'_> {
    /// Saves the files under this name. `waited` is the time that the judge had.
    pub fn save(
        &self,
        name: &str,
        suspect: &Suspect<'_>,
        examination: Examination,
        waited: Duration,
    ) -> Result<AuditFinding> {
        let Suspect { kind, symptom, edit } = suspect;
        let message = sentence(suspect, &examination, waited);
        let script = script_to_save(*symptom, &examination)?;
        let Examination { play, crash, .. } = examination;
        let transcript = excerpt::without_endless_tail(&play.transcript)?;
        let lines = excerpt::lines_that_matter(&transcript, &script)?;
        let artifacts = CaseArtifacts { transcript: Some(transcript), ..CaseArtifacts::default() };
        let (stem, case) = (self.folder.join(name), &edit.recording.case);
        let record = self.engine.store.keep(
            &stem,
            "",
            case,
            play.outcome,
            &artifacts,
            SavePolicy::Everything,
        );
        record.notes.iter().try_for_each(|note| self.engine.send(&Event::Note(note)))?;

        let mut repeat = None;
        if let Some(transcript) = &record.transcript {
            let (deed, keeps_form) = (edit.deed.clone(), edit.keeps_form);
            let duration = edit.recording.duration;
            let saved = SavedFinding { kind: *kind, symptom: *symptom, deed, keeps_form, duration };
            let json = serde_json::to_vec(&saved).cannot("write JSON")?;
            for (extension, bytes) in
                [(SCRIPT_EXTENSION, script.to_text()?), (FINDING_EXTENSION, json)]
            {
                let path = transcript.with_extension(extension);
                files::write_atomically(&path, |file| file.write_all(&bytes))?;
            }
            let path = transcript.with_extension(FINDING_EXTENSION);
            repeat = Some((self.repeat)(self.cases.choice_of(&record), &path));
        }
        Ok(AuditFinding {
            kind: *kind,
            message,
            case: record.case,
            diagnosis: match crash {
                Some(crash) if *symptom == Symptom::Crash => crash.diagnosis,
                _ => None,
            },
            lines,
            input: record.input,
            transcript: record.transcript,
            repeat,
        })
    }
}

/// A finding about replies stands as long as the judge gives the same ones, so its script holds them.
fn script_to_save(symptom: Symptom, examination: &Examination) -> Result<Dialogue> {
    let mut script = examination.script.clone();
    if symptom == Symptom::Replies {
        for (exchange, replies) in
            script.0.iter_mut().zip(examination.play.replies_to(&examination.script)?)
        {
            Arc::make_mut(exchange).replies = replies;
        }
    }
    Ok(script)
}

fn sentence(suspect: &Suspect<'_>, examination: &Examination, waited: Duration) -> String {
    let reaction = match (suspect.symptom, &examination.crash) {
        (Symptom::Crash, Some(crash)) => crash.words.clone(),
        (Symptom::Overtime, _) => format!("the judge has not ended after {}", seconds(waited)),
        (Symptom::Acceptance(_), _) => "the judge accepts".to_owned(),
        (Symptom::Replies, _) => "the judge gives two different replies".to_owned(),
        (Symptom::Unflushed | Symptom::Crash, _) => {
            escape(examination.play.outcome.cause.core().to_string())
        }
    };
    format!("when the solution {}, {reaction}", suspect.edit.deed)
}
