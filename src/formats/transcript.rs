//! A saved dialogue as a problem with one case.

use std::path::Path;

use crate::error::{Error, Result};
use crate::files;
use crate::model::case::{Case, Input};
use crate::model::problem::{CaseOrigin, Judging, Problem};
use crate::model::transcript::Line;
use crate::model::transcript_reader::TranscriptReader;

/// Reads the whole transcript, so that a bad line is found before any program runs.
pub fn read(path: &Path) -> Result<Problem> {
    if path.exists() && !path.is_file() {
        return Err(Error::in_file(path, "a transcript to replay must be a file"));
    }
    each_line(path, |_| Ok(()))?;
    let case = Case::new(files::stem_of(path), Input::Exact(path.to_owned()));
    Ok(Problem::new(Judging::Replay, vec![case], CaseOrigin::Single))
}

/// Fails if there is none.
pub fn each_line(path: &Path, mut take: impl FnMut(Line) -> Result<()>) -> Result<()> {
    match TranscriptReader::open(path)?
        .try_fold(0, |count, line| take(line?).map(|()| count + 1))?
    {
        0 => Err(Error::in_file(path, "the transcript is empty")),
        _ => Ok(()),
    }
}
