//! Judging the output file that an accepted dialogue has left, with a checker or by comparison.

use std::path::PathBuf;

use super::interactor::advise_on_fault;
use super::judge_files::JudgeFiles;
use super::printed::ProgramOutput;
use super::staging::SCRATCH_FOLDER;
use super::trial::Trial;
use super::{comparison, rulings};
use crate::error::{Error, Result};
use crate::files;
use crate::model::case::{self, Case};
use crate::model::cause::{JudgeFault, JudgeProgram, Ruling};
use crate::model::dialect::Dialect;
use crate::model::finding::Advice;
use crate::model::flag::Flag;
use crate::os::ExitStatus;
use crate::process::program::{MemoryBudget, Program};
use crate::process::sandbox;
use crate::text;

const PROGRAM: JudgeProgram = JudgeProgram::Checker;

/// How the output file is judged.
#[derive(Clone)]
pub enum OutputCheck {
    /// The output is kept as it is, for example to become an answer file.
    None,
    /// The output must have the answer's tokens.
    Tokens,
    /// The output must have the answer's tokens in the same lines, as on CMS.
    Lines,
    Checker(Box<Program>, CheckerConvention),
}

/// How a checker is called, and how it gives its ruling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CheckerConvention {
    /// The arguments are `INPUT OUTPUT ANSWER`, and the exit status is the verdict.
    Testlib,
    /// The arguments are `INPUT ANSWER OUTPUT`, and the score goes to stdout.
    Cms,
    /// The checker is called as testlib's. If it then prints a score, it is called again as CMS's,
    /// since that kind exits with 0 whatever it finds.
    Either,
}

impl OutputCheck {
    /// Fails if there is no answer to compare with. Otherwise an empty output would be accepted.
    pub fn require_answer(&self, case: &Case) -> Result<()> {
        if matches!(self, Self::Tokens | Self::Lines) && case.answer.is_none() {
            return Err(Error::input(format!(
                "the judge's output is compared with an answer file, but there is no {}; add it, or name a {} or a {} solution",
                answer_name(case),
                Flag::Checker,
                Flag::Reference
            )));
        }
        Ok(())
    }

    /// Replaces the trial's acceptance with the ruling on the output. The score of the acceptance
    /// stays, unless a checker gives another.
    pub fn apply(&self, trial: &mut Trial<'_>, files: &JudgeFiles) -> Result<()> {
        let case = trial.assignment.case;
        trial.artifacts.judge_output = Some(files.output());
        let ruling = match self {
            Self::None => return Ok(()),
            Self::Tokens => compare_with_answer(case, files, comparison::by_tokens)?,
            Self::Lines => compare_with_answer(case, files, comparison::by_lines)?,
            Self::Checker(checker, convention) => {
                // The files are copied again, because the judge may have changed its copies, and
                // a second run has replaced the input.
                let paths = CheckerFiles {
                    input: files.write_input(&case.input)?,
                    output: files.output(),
                    answer: files.write_answer(case)?,
                };
                run_checker(trial, checker, *convention, &paths)?
            }
        };
        let score = ruling.score.or(trial.outcome.cause.score());
        trial.outcome.cause = Ruling { score, ..ruling }.into();
        if case.answer.is_none() {
            advise_on_fault(trial, Advice::NoAnswer(answer_name(case)));
        }
        Ok(())
    }
}

/// Names the answer file that a case lacks, for a message.
fn answer_name(case: &Case) -> String {
    match case.input.path() {
        Some(input) => text::name(input.with_extension("ans")),
        None => format!("answer for the case {}", case.name),
    }
}

fn compare_with_answer(
    case: &Case,
    files: &JudgeFiles,
    compare: fn(&[u8], &[u8]) -> Ruling,
) -> Result<Ruling> {
    let answer = files::read(&files.write_answer(case)?, case::LARGEST_MIB)?;
    let output = files::read(&files.output(), case::LARGEST_MIB)?;
    Ok(compare(&files::as_unix_text(answer), &output))
}

struct CheckerFiles {
    input: PathBuf,
    output: PathBuf,
    answer: PathBuf,
}

fn run_checker(
    trial: &mut Trial<'_>,
    checker: &Program,
    convention: CheckerConvention,
    paths: &CheckerFiles,
) -> Result<Ruling> {
    let CheckerFiles { input, output, answer } = paths;
    let arguments = match convention {
        CheckerConvention::Cms => [input, answer, output],
        CheckerConvention::Testlib | CheckerConvention::Either => [input, output, answer],
    };
    let runner = &mut trial.runners.judge;
    let limits = trial.assignment.settings.judge_limits;
    let folder = runner.fresh_folder(SCRATCH_FOLDER)?;
    let memory = MemoryBudget::of(limits.memory_mib);
    let mut launch = checker.launch(&folder, memory, &arguments.map(Into::into))?;
    arguments.iter().for_each(|path| sandbox::allow_reading(&mut launch, path));
    let finished = runner.run_to_completion(launch, b"", limits, trial.assignment.scheduler)?;

    let stdout = finished.stdout_text();
    let stderr = &finished.stderr;
    let mut ruling = match (finished.status, convention) {
        (Err(overrun), _) => Ruling::fault(PROGRAM, JudgeFault::Overran(overrun)),
        (Ok(ExitStatus::Code(rulings::cms::HAS_RULED)), CheckerConvention::Either)
            if rulings::cms::printed_score(&stdout).is_some() =>
        {
            return run_checker(trial, checker, CheckerConvention::Cms, paths);
        }
        (Ok(status), CheckerConvention::Cms) => {
            rulings::of_exit(PROGRAM, Dialect::Cms, status, stderr, |code, stderr| {
                rulings::cms::read_ruling(PROGRAM, code, &stdout, stderr)
            })
        }
        (Ok(status), CheckerConvention::Testlib | CheckerConvention::Either) => {
            rulings::of_exit(PROGRAM, Dialect::Testlib, status, stderr, |code, stderr| {
                rulings::testlib::read_ruling(PROGRAM, code, stderr)
            })
        }
    };
    if let Some(reader) = &trial.word_reader {
        reader.hear_both(&finished.output("the checker's output", case::LARGEST_MIB)?, stderr);
        let output = ProgramOutput::outside_dialogue(PROGRAM, &stdout, stderr);
        ruling = reader.rule(ruling, output, &trial.transcript);
    }
    trial.outcome.printed.judge_stderr = finished.stderr;
    Ok(ruling)
}
