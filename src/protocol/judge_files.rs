//! The folder that holds a judge's copies of a case's files, and the files that it writes.

use std::path::{Path, PathBuf};

use super::recorded::RecordedDialogue;
use crate::error::{ErrorContext, Result};
use crate::model::case::{Case, Input};
use crate::process::runner::Runner;

const FOLDER: &str = "case";
const INPUT: &str = "input";
const ANSWER: &str = "answer";
/// Testlib has this name for the file in which an interactor leaves its output for the checker.
const OUTPUT: &str = "tout";
const FEEDBACK: &str = "feedback";
const REPORT: &str = "report";
const SAID: &str = "said";
const HEARD: &str = "heard";

/// A judge gets copies, so that it cannot change the problem's own files.
pub struct JudgeFiles {
    folder: PathBuf,
}

impl JudgeFiles {
    /// The usual files of the last case stay, to be written over, which is quicker than making
    /// new ones.
    pub fn for_next_case(runner: &mut Runner) -> Result<Self> {
        let folder =
            runner.folder_with(FOLDER, &[INPUT, ANSWER, OUTPUT, FEEDBACK, REPORT, SAID, HEARD])?;
        Ok(Self { folder })
    }

    /// Opens the folder with all its files left as they are.
    pub fn as_left(runner: &mut Runner) -> Result<Self> {
        Ok(Self { folder: runner.folder(FOLDER)? })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// With an empty name, this is the folder itself, with a separator at its end.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn input(&self) -> PathBuf {
        self.path(INPUT)
    }

    /// The file that a checker reads, or that is compared with the answer.
    pub fn output(&self) -> PathBuf {
        self.path(OUTPUT)
    }

    /// The folder in which an ICPC validator writes. The format wants its name to end in a
    /// separator.
    pub fn feedback(&self) -> PathBuf {
        self.path(&format!("{FEEDBACK}/"))
    }

    /// The file in which the kit of a one-file judge reports.
    pub fn report(&self) -> PathBuf {
        self.path(REPORT)
    }

    pub fn write_input(&self, input: &Input) -> Result<PathBuf> {
        write(input, self.input())
    }

    /// The copy is empty if the case has no answer.
    pub fn write_answer(&self, case: &Case) -> Result<PathBuf> {
        let answer = match case.answer.clone() {
            None => Input::None,
            // An answer is copied byte for byte if the input is.
            Some(path) if matches!(case.input, Input::Exact(_)) => Input::Exact(path),
            Some(path) => Input::Saved(path),
        };
        write(&answer, self.path(ANSWER))
    }

    /// Writes the files from which a one-file judge reads a recorded dialogue.
    pub fn write_recording(&self, dialogue: &RecordedDialogue) -> Result<()> {
        write(&Input::text(&dialogue.said[..]), self.path(SAID))?;
        write(&Input::text(&dialogue.heard[..]), self.path(HEARD)).map(drop)
    }

    pub fn write_empty_output(&self) -> Result<PathBuf> {
        write(&Input::None, self.output())
    }

    /// Makes a file that the judge has written the input of the next pass.
    pub fn replace_input_with(&self, written: &Path) -> Result<()> {
        std::fs::rename(written, self.input()).reading(written)
    }
}

fn write(content: &Input, path: PathBuf) -> Result<PathBuf> {
    content.copy_to(&path)?;
    Ok(path)
}
