//! An outside judge: its files, its arguments, its further passes and its checker.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::blame::Ruling;
use super::case::{Case, Input};
use super::dialect::{self, Dialect};
use super::keeper::{Keeper, Launch, Status};
use super::limits::JudgeLimits;
use super::program::Program;
use super::session::InProcess;
use crate::error::{Context, Result};
use crate::kit::verdict::Verdict;

#[derive(Clone)]
pub struct Interactor {
    pub program: Program,
    pub dialect: Dialect,
    /// These follow the dialect's own arguments and the case's.
    pub arguments: Vec<OsString>,
    pub checker: Option<Program>,
    pub passes: Passes,
    /// Legacy ICPC validators may write a score with a rejection, which later versions forbid.
    pub may_score_rejections: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passes {
    /// As many as the interactor asks for with `nextpass.in`, up to this number.
    AtMost(u32),
    /// Polygon's run-twice: what the interactor writes to TOUT is the second input.
    Twice { second_is_interactive: bool },
}

/// The copies that an interactor gets of a case's files.
pub(super) struct Desk {
    folder: PathBuf,
    has_input: bool,
}

impl Desk {
    pub fn input(&self) -> PathBuf {
        self.folder.join("input")
    }

    fn answer(&self) -> PathBuf {
        self.folder.join("answer")
    }

    pub fn tout(&self) -> PathBuf {
        self.folder.join("tout")
    }

    /// ICPC wants the name to end in a separator.
    pub fn feedback(&self) -> PathBuf {
        self.folder.join("feedback/")
    }
}

impl Interactor {
    pub fn new(program: Program, dialect: Dialect) -> Self {
        let passes = Passes::AtMost(2);
        Self {
            program,
            dialect,
            arguments: Vec::new(),
            checker: None,
            passes,
            may_score_rejections: false,
        }
    }

    pub(super) fn lay_out(&self, keeper: &Keeper, case: &Case) -> Result<Desk> {
        let has_input = self.dialect != Dialect::Plain || !matches!(case.input, Input::None);
        let desk = Desk {
            folder: keeper.folder_with("desk", &["input", "answer", "tout", "feedback"])?,
            has_input,
        };
        if has_input {
            case.input.copy_to(&desk.input())?;
        }
        if self.dialect != Dialect::Plain {
            let like_input =
                if matches!(case.input, Input::Exact(_)) { Input::Exact } else { Input::Saved };
            case.answer.clone().map_or(Input::None, like_input).copy_to(&desk.answer())?;
        }
        match self.dialect {
            Dialect::Plain => {}
            Dialect::Testlib => Input::None.copy_to(&desk.tout())?,
            Dialect::Icpc => drop(keeper.fresh_folder("desk/feedback")?),
        }
        Ok(desk)
    }

    pub(super) fn launch(
        &self,
        keeper: &Keeper,
        desk: &Desk,
        case: &Case,
        limits: JudgeLimits,
    ) -> Result<Launch> {
        let files = match self.dialect {
            Dialect::Plain => desk.has_input.then(|| desk.input()).into_iter().collect(),
            Dialect::Testlib => vec![desk.input(), desk.tout(), desk.answer()],
            Dialect::Icpc => vec![desk.input(), desk.answer(), desk.feedback()],
        };
        let arguments = [
            files.into_iter().map(Into::into).collect(),
            case.judge_arguments.clone(),
            self.arguments.clone(),
        ];
        self.program.launch(
            &keeper.fresh_folder("scratch")?,
            limits.memory_mib,
            &arguments.concat(),
        )
    }

    pub(super) fn read_verdict(&self, desk: &Desk, status: Status, stderr: &str) -> Ruling {
        if self.may_score_rejections && status == Status::Code(43) {
            let _ = fs::remove_file(desk.feedback().join("score.txt"));
        }
        let mut ruling =
            dialect::read_verdict(self.dialect, "the interactor", status, stderr, &desk.feedback());
        let had_no_input = || fs::metadata(desk.input()).is_ok_and(|meta| meta.len() == 0);
        if ruling.verdict == Verdict::JudgeError && had_no_input() {
            ruling.message += " (its input file was empty; see --input)";
        }
        ruling
    }

    /// After pass number `done` was accepted: sets up the next one, if there is one.
    /// The inner error is a breach of the format.
    pub(super) fn prepare_next_pass(&self, desk: &Desk, done: u32) -> Result<Result<bool, Ruling>> {
        let next_input = match self.passes {
            Passes::Twice { .. } if done == 1 => desk.tout(),
            Passes::AtMost(most)
                if self.dialect == Dialect::Icpc
                    && desk.feedback().join("nextpass.in").exists() =>
            {
                if done >= most {
                    let message = format!(
                        "the interactor asked for pass {}, but the problem allows {most}",
                        done + 1
                    );
                    return Ok(Err(Ruling::new(Verdict::JudgeError, message)));
                }
                desk.feedback().join("nextpass.in")
            }
            _ => return Ok(Ok(false)),
        };
        fs::rename(&next_input, desk.input()).reading(&next_input)?;
        Ok(Ok(true))
    }

    /// The checker's ruling on an accepted dialogue, and its stderr.
    pub(super) fn check(
        &self,
        keeper: &mut Keeper,
        desk: &Desk,
        case: &Case,
        limits: JudgeLimits,
    ) -> Result<Option<(Ruling, String)>> {
        let Some(checker) = &self.checker else { return Ok(None) };
        // The interactor may have changed its copy, and a second pass has replaced it.
        case.input.copy_to(&desk.input())?;
        let arguments = [desk.input(), desk.tout(), desk.answer()].map(OsString::from);
        let launch =
            checker.launch(&keeper.fresh_folder("scratch")?, limits.memory_mib, &arguments)?;
        let finished = keeper.complete(launch, b"", limits)?;
        let ruling = match finished.status {
            Ok(status) => dialect::read_verdict(
                Dialect::Testlib,
                "the checker",
                status,
                &finished.stderr,
                Path::new(""),
            ),
            Err(overrun) => Ruling::new(Verdict::JudgeError, format!("the checker {overrun}")),
        };
        Ok(Some((ruling, finished.stderr)))
    }
}

/// The judge of a pass that is not interactive: it sends a file, and keeps the output.
pub(super) struct Batch {
    pub input: Vec<u8>,
    pub output: std::io::BufWriter<fs::File>,
    pub result: Option<std::io::Result<()>>,
}

impl InProcess for Batch {
    fn open(&mut self, replies: &mut Vec<u8>) {
        replies.append(&mut self.input);
    }

    fn feed(&mut self, bytes: &[u8], _replies: &mut Vec<u8>) {
        self.result = std::io::Write::write_all(&mut self.output, bytes).err().map(Err);
    }

    fn finish(&mut self, _replies: &mut Vec<u8>) {
        self.result = Some(std::io::Write::flush(&mut self.output));
    }

    fn is_silent(&self) -> bool {
        true
    }

    fn ruling(&self) -> Option<Ruling> {
        Some(match self.result.as_ref()? {
            Ok(()) => Ruling::new(Verdict::Accepted, "the second run ended"),
            Err(error) => Ruling::new(
                Verdict::JudgeError,
                format!("cannot keep the second run's output: {error}"),
            ),
        })
    }
}
