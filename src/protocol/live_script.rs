//! A solution that plays its side of a transcript live. It says each of the solution's lines, and
//! reads a line of the judge's wherever the transcript has one.
//!
//! It is colloq's own executable under a hidden command, so every way of judging can start it as it
//! starts any solution. The script of a [control](super::control) gives up waiting after a while.
//! This one waits as a real solution does, so the session sees a reply that was not flushed.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use super::staging::{FIFO_FROM_JUDGE, FIFO_TO_JUDGE};
use super::trial::{Protocol, Trial};
use crate::error::{ErrorContext, Result};
use crate::files;
use crate::model::transcript::{Speaker, TranscriptLine};
use crate::model::transcript_reader::TranscriptReader;
use crate::os;
use crate::process::program::Program;

/// The hidden command that plays a live script.
pub const COMMAND: &str = "play-live-script";
/// The transcript, within the script's folder.
const LINES_FILE: &str = "script.interaction";
/// Each start of the solution makes a folder in this one, by which it counts the passes.
const STARTS_FOLDER: &str = "starts";

/// A script that is ready to be judged.
pub struct LiveScript {
    folder: PathBuf,
    pub program: Program,
}

impl LiveScript {
    /// Writes the text of a transcript into an empty folder.
    pub fn write(folder: PathBuf, transcript: &[u8]) -> Result<Self> {
        files::write(&folder.join(LINES_FILE), transcript)?;
        let executable = os::own_executable().cannot("find this executable")?;
        let argv = vec![executable.into(), COMMAND.into(), folder.clone().into()];
        Ok(Self { folder, program: Program::executable(argv, None)? })
    }

    /// The protocol by which to judge this script. A case may be played several times, and each
    /// play must begin with the script's first pass.
    pub fn rewinding<'a>(&'a self, protocol: &'a dyn Protocol) -> impl Protocol + 'a {
        ScriptRewinder { folder: &self.folder, protocol }
    }
}

struct ScriptRewinder<'a> {
    folder: &'a Path,
    protocol: &'a dyn Protocol,
}

impl Protocol for ScriptRewinder<'_> {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        files::clear_folder(&self.folder.join(STARTS_FOLDER), &[])?;
        self.protocol.judge(trial)
    }
}

/// Plays one start of the solution. `arguments` are those that the way of judging has added.
pub fn play(folder: &Path, arguments: &[OsString]) -> Result<()> {
    let steps = steps_of_this_start(folder, arguments)?;
    let fifo = |name: &str| {
        arguments.iter().find(|argument| argument.as_encoded_bytes().ends_with(name.as_bytes()))
    };
    // A judge that has stopped talking or listening has ruled, so an error only ends the script.
    let _ = match (fifo(FIFO_FROM_JUDGE), fifo(FIFO_TO_JUDGE)) {
        (Some(input), Some(output)) => File::open(input).and_then(|input| {
            follow(&steps, BufReader::new(input), File::options().write(true).open(output)?)
        }),
        _ => follow(&steps, io::stdin().lock(), io::stdout().lock()),
    };
    Ok(())
}

/// The lines of the pass and the process that this start of the solution plays.
fn steps_of_this_start(folder: &Path, arguments: &[OsString]) -> Result<Vec<TranscriptLine>> {
    let mut passes = vec![Vec::new()];
    let path = folder.join(LINES_FILE);
    let text = BufReader::new(File::open(&path).reading(&path)?);
    // Several processes each get their number as the last argument. A single one may get none.
    let own_number = arguments.last().and_then(|last| last.to_str()?.parse().ok()).unwrap_or(0);
    for line in TranscriptReader::new(&path, Box::new(text)) {
        let line = line?;
        if line.mark.speaker == Speaker::NextPass {
            passes.push(Vec::new());
        } else if line.mark.process.is_none_or(|process| process == own_number) {
            passes.last_mut().expect("there is a first pass").push(line);
        }
    }
    if passes.len() == 1 {
        return Ok(passes.swap_remove(0));
    }
    // A start takes a pass by making its folder, which only one process can do.
    let take = |pass: &usize| fs::create_dir(folder.join(STARTS_FOLDER).join(pass.to_string()));
    let own_pass = (0..passes.len()).find(|pass| take(pass).is_ok());
    Ok(own_pass.map(|pass| passes.swap_remove(pass)).unwrap_or_default())
}

/// Carries out the steps, and stops early if the judge's output ends.
fn follow(steps: &[TranscriptLine], mut input: impl BufRead, output: impl Write) -> io::Result<()> {
    let mut output = BufWriter::new(output);
    for step in steps {
        if step.mark.speaker == Speaker::Solution {
            output.write_all(&step.bytes())?;
            continue;
        }
        output.flush()?;
        let has_reply = if step.mark.is_binary {
            let length = step.bytes().len() as u64;
            io::copy(&mut input.by_ref().take(length), &mut io::sink())? == length
        } else {
            input.skip_until(b'\n')? > 0
        };
        if !has_reply {
            break;
        }
    }
    output.flush()
}
