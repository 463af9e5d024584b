//! Runs a judge as a stand-alone interactor, so that other contest tools can use it.

use std::fs;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use super::case::{CaseError, decode};
use super::judge::Judge;
use super::referee::Referee;
use super::verdict::Verdict;

/// How an interactor is called, and how it gives its verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ServedDialect {
    /// It takes `INPUT`. The exit status is 0 for AC, 2 for JE, and 1 otherwise.
    Plain,
    /// It takes `INPUT TOUT [ANSWER]`, and repeats its message in the file `TOUT`, except for JE.
    /// The exit status is 0 for AC, 2 for PE, 3 for JE, and 1 otherwise.
    Testlib,
    /// It takes `INPUT ANSWER FEEDBACK_DIR/`, and repeats its message in `judgemessage.txt` in that
    /// folder. The exit status is 42 for AC, 2 for JE, and 43 otherwise.
    Icpc,
}

impl ServedDialect {
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Testlib => "testlib",
            Self::Icpc => "icpc",
        }
    }
}

/// Makes the judge of the case that a case file holds.
pub type JudgeMaker = fn(&str) -> Result<Box<dyn Judge>, CaseError>;

/// Judges on stdin and stdout, and returns the exit status that the dialect asks for.
pub fn serve(make_judge: JudgeMaker, dialect: ServedDialect, arguments: &[PathBuf]) -> u8 {
    let (verdict, message) = match load_judge(make_judge, dialect, arguments) {
        Ok(judge) => judge_on_streams(judge, io::stdin(), take_stdout()),
        Err(cause) => (Verdict::JudgeError, cause),
    };
    let (status, prefix) = match (dialect, verdict) {
        (ServedDialect::Plain, Verdict::Accepted) => (0, ""),
        (ServedDialect::Plain | ServedDialect::Icpc, Verdict::JudgeError) => (2, "error: "),
        (ServedDialect::Plain, _) => (1, ""),
        (ServedDialect::Testlib, Verdict::Accepted) => (0, "ok "),
        (ServedDialect::Testlib, Verdict::PresentationError) => (2, "wrong output format "),
        (ServedDialect::Testlib, Verdict::JudgeError) => (3, "FAIL "),
        (ServedDialect::Testlib, _) => (1, "wrong answer "),
        (ServedDialect::Icpc, Verdict::Accepted) => (42, ""),
        (ServedDialect::Icpc, _) => (43, ""),
    };
    let report = format!("{prefix}{message}\n");
    // The exit status carries the verdict, so a failure to write the message is ignored.
    let _ = io::stderr().write_all(report.as_bytes());
    let _ = match (dialect, arguments) {
        (ServedDialect::Testlib, [_, tout, ..]) if verdict != Verdict::JudgeError => {
            fs::write(tout, report)
        }
        (ServedDialect::Icpc, [_, _, feedback, ..]) => {
            fs::write(feedback.join("judgemessage.txt"), report)
        }
        _ => Ok(()),
    };
    status
}

/// Makes the judge of the case file that the first argument names.
fn load_judge(
    make_judge: JudgeMaker,
    dialect: ServedDialect,
    arguments: &[PathBuf],
) -> Result<Box<dyn Judge>, String> {
    let (argument_count, usage) = match dialect {
        ServedDialect::Plain => (1, "INPUT"),
        ServedDialect::Testlib => (2, "INPUT TOUT [ANSWER]"),
        ServedDialect::Icpc => (3, "INPUT ANSWER FEEDBACK_DIR/"),
    };
    if arguments.len() < argument_count {
        return Err(format!("expected the arguments {usage}, where INPUT is a case file"));
    }
    let input = arguments[0].display();
    let bytes = fs::read(&arguments[0]).map_err(|error| format!("cannot read {input}: {error}"))?;
    make_judge(&String::from_utf8_lossy(&decode(&bytes)))
        .map_err(|error| format!("{input}, {error}"))
}

/// Plays the dialogue until there is a verdict, and returns it with its reason.
pub fn judge_on_streams(
    judge: Box<dyn Judge>,
    mut input: impl Read,
    output: impl Write,
) -> (Verdict, String) {
    let mut replies = Vec::new();
    let mut referee = Referee::open(judge, &mut replies);
    let mut output = Some(output);
    let mut chunk = vec![0; 1 << 16];
    loop {
        if let Some(output) = &mut output {
            // A solution that has stopped listening is still judged on what it said.
            let _ = output.write_all(&replies).and_then(|()| output.flush());
        }
        replies.clear();
        if let Some(ruling) = referee.ruling() {
            return ruling.clone();
        }
        if referee.is_silent() {
            // Close the output, because a solution may read to the end of its input before it exits.
            output = None;
        }
        match input.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => drop(referee.finish(&mut replies)),
            Ok(length) => referee.feed(&chunk[..length], &mut replies),
        }
    }
}

/// Takes ownership of stdout, so that dropping the value closes it.
#[cfg(unix)]
fn take_stdout() -> impl Write {
    use std::os::fd::FromRawFd;
    // SAFETY: the runtime opens descriptor 1 before `main`. An interactor takes it once, and
    // neither prints in another way nor opens a file while it could still write to it.
    unsafe { fs::File::from_raw_fd(1) }
}

#[cfg(windows)]
fn take_stdout() -> impl Write {
    use std::os::windows::io::{AsRawHandle, FromRawHandle};
    // SAFETY: an interactor takes the handle once, and prints in no other way.
    unsafe { fs::File::from_raw_handle(io::stdout().as_raw_handle()) }
}
