//! A saved dialogue, or the samples of a statement, as a problem.

use std::collections::BTreeMap;
use std::path::Path;

use super::sample;
use crate::error::{Error, Result};
use crate::files;
use crate::model::case::{Case, Input};
use crate::model::dialect::Processes;
use crate::model::problem::{CaseOrigin, Judging, Problem};
use crate::model::sample::Sample;
use crate::model::transcript::{Mark, Speaker};
use crate::model::transcript_reader::TranscriptReader;

const LARGEST_SAMPLE_MIB: u64 = 4;

/// Reads the whole file, so that a bad line is found before any program runs.
pub fn read(path: &Path, tolerance: f64, mut processes: Processes) -> Result<Problem> {
    if path.exists() && !path.is_file() {
        return Err(Error::in_file(path, "a transcript to replay must be a file"));
    }
    let (samples, stem) = (samples_in(path)?, files::stem_of(path));
    if samples.is_empty() {
        let numbers = TranscriptReader::open(path)?.filter_map(|line| line.ok()?.mark.process);
        processes.count = processes.count.max(numbers.max().map(|last| last.saturating_add(1)));
    }
    processes.count = processes.count.or(processes.has_fifos.then_some(1));
    let names: Vec<String> = match samples.len() {
        0 | 1 => vec![stem],
        count => (1..=count).map(|number| format!("{stem}-{number}")).collect(),
    };
    let cases = names.iter().map(|name| Case::new(name, Input::Exact(path.to_owned()))).collect();
    let answers =
        |sample: &Sample| sample.lines.iter().filter(|line| line.text.starts_with('!')).count();
    let has_tests = samples.iter().any(|sample| !sample.is_ordered && answers(sample) > 1);
    let note = "this sample does not give the order of the turns, so a missing flush after an answer goes unnoticed";
    let notes = has_tests.then(|| note.to_owned()).into_iter().collect();
    let samples = BTreeMap::from_iter(names.into_iter().zip(samples));
    Ok(Problem {
        notes,
        ..Problem::new(Judging::Replay { samples, tolerance, processes }, cases, CaseOrigin::Single)
    })
}

/// Gives each line with its speaker, if the file tells that. Fails if there is no line.
pub fn each_line(
    path: &Path,
    mut take: impl FnMut(Option<Mark>, &[u8]) -> Result<()>,
) -> Result<()> {
    // A pipe can be read only once.
    let samples = if path.is_file() { samples_in(path)? } else { Vec::new() };
    if samples.is_empty() {
        return each_marked_line(path, |mark, text| take(Some(mark), text));
    }
    samples.iter().enumerate().try_for_each(|(index, sample)| {
        if index > 0 {
            take(Some(Speaker::NextPass.into()), b"")?;
        }
        sample
            .lines
            .iter()
            .try_for_each(|line| take(line.speaker.map(Mark::from), line.text.as_bytes()))
    })
}

/// There are none in an `.interaction` file.
fn samples_in(path: &Path) -> Result<Vec<Sample>> {
    let Err(error) = each_marked_line(path, |_, _| Ok(())) else { return Ok(Vec::new()) };
    let samples = sample::parse(&files::read_text(path, LARGEST_SAMPLE_MIB).unwrap_or_default());
    if samples.is_empty() { Err(error) } else { Ok(samples) }
}

fn each_marked_line(path: &Path, mut take: impl FnMut(Mark, &[u8]) -> Result<()>) -> Result<()> {
    let mut lines = TranscriptReader::open(path)?.peekable();
    if lines.peek().is_none() {
        return Err(Error::in_file(path, "the transcript is empty"));
    }
    lines.try_for_each(|line| line.and_then(|line| take(line.mark, &line.text)))
}
