//! The `testlib` dialect of Codeforces and Polygon: an interactor, maybe a second run, and then
//! a checker that reads what the interactor wrote to TOUT.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::interactor::{Interactor, JudgeFiles, one_line, rename, ruling_of, worded};
use super::trial::{JudgeSide, Protocol, Trial};
use crate::error::{Context, Result};
use crate::files;
use crate::kit::serve::Dialect;
use crate::kit::verdict::Verdict;
use crate::model::case::{self, Input};
use crate::model::cause::{Fault, JudgeProgram, Reason, Ruling, Score};
use crate::model::problem::SecondRun;
use crate::process::program::{Memory, Program};
use crate::session::InProcess;
use crate::text::last_line;

pub struct Testlib {
    pub interactor: Interactor,
    pub checker: Option<Program>,
    pub second_run: Option<SecondRun>,
}

impl Protocol for Testlib {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        let files = JudgeFiles::new(&mut trial.runners.judge)?;
        let paths = [files.input(trial)?, files.copy(&Input::None, "tout")?, files.answer(trial)?];
        let [input, tout, _] = &paths;
        trial.evidence.tout = Some(tout.clone());
        let read = |code, stderr: &str| read_ruling(JudgeProgram::Interactor, code, stderr);
        let mut is_accepted = self.interactor.play(trial, Dialect::Testlib, &paths, read)?;
        if let Some(second_run) = self.second_run.filter(|_| is_accepted) {
            rename(tout, input)?;
            is_accepted = match second_run {
                SecondRun::Interactive => {
                    self.interactor.play(trial, Dialect::Testlib, &paths, read)?
                }
                SecondRun::Batch => play_batch(trial, input, tout)?,
            };
        }
        if let Some(checker) = self.checker.as_ref().filter(|_| is_accepted) {
            // The interactor may have changed its copy, and a second run has replaced it.
            files.input(trial)?;
            check(trial, checker, paths)?;
        }
        Ok(())
    }
}

fn check(trial: &mut Trial<'_>, checker: &Program, paths: [PathBuf; 3]) -> Result<()> {
    let (runner, limits) = (&mut trial.runners.judge, trial.assignment.settings.judge_limits);
    let scratch = runner.fresh_folder("scratch")?;
    let launch = checker.launch(&scratch, Memory::of(limits.memory_mib), &paths.map(Into::into))?;
    let finished = runner.run_to_completion(launch, b"", limits, trial.assignment.scheduler)?;
    let program = JudgeProgram::Checker;
    let read = |code, stderr: &str| read_ruling(program, code, stderr);
    let ruling = match finished.status {
        Ok(status) => ruling_of(program, Dialect::Testlib, status, &finished.stderr, read),
        Err(overrun) => Ruling::fault(program, Fault::Overran(overrun)),
    };
    let score = ruling.score.or(trial.outcome.cause.score());
    (trial.outcome.cause, trial.outcome.judge_stderr) =
        (Ruling { score, ..ruling }.into(), finished.stderr);
    Ok(())
}

pub fn read_ruling(program: JudgeProgram, code: i32, stderr: &str) -> Ruling {
    known_ruling(program, code, stderr).unwrap_or_else(|| {
        Ruling::fault(program, Fault::UnknownStatus { code, dialect: Dialect::Testlib, said: None })
    })
}

fn known_ruling(program: JudgeProgram, code: i32, stderr: &str) -> Option<Ruling> {
    // The message follows any debug output, and may quote the solution after its prefix.
    let after = |prefix: &str| {
        let mut places = stderr.rmatch_indices(prefix).map(|(at, _)| at);
        let starts_line = places.find(|&at| at == 0 || stderr[..at].ends_with('\n'));
        starts_line.or_else(|| stderr.find(prefix)).map(|at| &stderr[at + prefix.len()..])
    };
    let scored = |score: Option<f64>, words: &str| Ruling {
        score: score.map(Score::points),
        ..worded(Verdict::Accepted, program, Some(words))
    };
    let (verdict, prefix) = match code {
        0 => (Some(Verdict::Accepted), "ok "),
        1 => (Some(Verdict::WrongAnswer), "wrong answer "),
        2 | 4 => (Some(Verdict::PresentationError), "wrong output format "),
        3 => (Some(Verdict::JudgeError), "FAIL "),
        8 => (Some(Verdict::PresentationError), "unexpected eof "),
        _ => (None, "points "),
    };
    // `_pc(n)` exits with n, or 50 + n, so only its words tell it from the other verdicts.
    let is_plain_verdict = stderr.lines().any(|line| {
        line.starts_with(prefix)
            || line
                .split_once("partially correct (")
                .is_some_and(|(before, _)| before.contains(prefix))
    });
    let partial = after("partially correct (")
        .and_then(|rest| rest.split_once(')'))
        .filter(|_| !is_plain_verdict);
    if let Some((points, words)) = partial
        && let Ok(points) = points.parse::<u16>()
        && [points, points.saturating_add(50)].iter().any(|status| i32::from(status % 256) == code)
    {
        return Some(scored(Some(points.into()), &format!("partially correct ({points}){words}")));
    }
    match (verdict, after(prefix)) {
        (Some(Verdict::JudgeError), words) => {
            let words = words.or(last_line(stderr)).unwrap_or_default();
            Some(Ruling::fault(program, Fault::Failed(one_line(words))))
        }
        (Some(_), None) if code > 2 => None,
        (Some(verdict), words) => Some(worded(verdict, program, words.or(last_line(stderr)))),
        (None, Some(rest)) if code == 7 => {
            let points = rest.split_whitespace().next()?;
            let score = points.parse().ok().filter(|score: &f64| score.is_finite());
            (score.is_some() || points.starts_with("points_info="))
                .then(|| scored(score, &format!("points {rest}")))
        }
        (None, _) => None,
    }
}

fn play_batch(trial: &mut Trial<'_>, input: &Path, output: &Path) -> Result<bool> {
    let mut batch = Batch {
        input: files::read(input, case::LARGEST_MIB)?,
        output: BufWriter::new(File::create(output).writing(output)?),
        written: Ok(()),
        ruling: None,
    };
    let is_accepted = trial.play(JudgeSide::InProcess(&mut batch))?;
    batch.written.and_then(|()| batch.output.flush()).writing(output).map(|()| is_accepted)
}

/// The judge of a run that is not interactive: it sends a file, and keeps the output.
struct Batch {
    input: Vec<u8>,
    output: BufWriter<File>,
    written: io::Result<()>,
    ruling: Option<Ruling>,
}

impl InProcess for Batch {
    fn open(&mut self, replies: &mut Vec<u8>) {
        replies.append(&mut self.input);
    }

    fn feed(&mut self, bytes: &[u8], _replies: &mut Vec<u8>) {
        if self.written.is_ok() {
            self.written = self.output.write_all(bytes);
        }
    }

    fn finish(&mut self, _replies: &mut Vec<u8>) {
        self.ruling = Some(Ruling::new(Verdict::Accepted, Reason::Unjudged));
    }

    fn is_silent(&self) -> bool {
        true
    }

    fn expects_more(&self) -> bool {
        self.ruling.is_none()
    }

    fn ruling(&self) -> Option<&Ruling> {
        self.ruling.as_ref()
    }
}
