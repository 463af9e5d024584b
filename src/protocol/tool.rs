//! The `tool` dialect: a tester that starts the solution by itself, as contests hand them out.
//!
//! The tool is given the command of a stand-in. The stand-in hands its pipes to colloq, which
//! starts the real solution on them.

use std::ffi::OsString;
use std::fs::File;
use std::io::Seek;
use std::path::{MAIN_SEPARATOR, MAIN_SEPARATOR_STR, Path};

use super::excerpt;
use super::interactor::{Interactor, advise_on_fault};
use super::judge_files::JudgeFiles;
use super::rulings::plain::read_tool_ruling;
use super::staging::{allow_many_open_files, redirect_to_files};
use super::trial::{JudgeSide, Protocol, Trial};
use crate::error::{ErrorContext, Result};
use crate::files;
use crate::model::cause::{Cause, JudgeFault, JudgeProgram, RulingReason};
use crate::model::finding::Advice;
use crate::model::outcome::Outcome;
use crate::os::StandInListener;
use crate::process::sandbox;
use crate::text::last_line;

/// The hidden command of colloq's that stands in for the solution.
pub const STAND_IN: &str = "stand-in";
/// The name is short, because the folder holds a socket, whose path may have only about 100 bytes.
const STAND_IN_FOLDER: &str = "standin";
/// In the user's arguments for a tool, this stands for the path of the case.
pub const INPUT_PLACEHOLDER: &str = "{input}";
/// In the user's arguments for a tool, this stands for the command that starts the solution.
const COMMAND_PLACEHOLDER: &str = "{command}";

pub struct ToolProtocol {
    pub tool: Interactor,
}

impl Protocol for ToolProtocol {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        allow_many_open_files();
        let runner = &mut trial.runners.judge;
        let files = JudgeFiles::for_next_case(runner)?;
        let input = files.write_input(&trial.assignment.case.input)?;
        let output = files.output();
        let stand_in_folder = runner.fresh_folder(STAND_IN_FOLDER)?;
        let listener = StandInListener::open(&stand_in_folder, STAND_IN)?;
        let arguments = self.arguments(&input, &shell_safe_command(&listener.command));
        let limits = trial.assignment.settings.judge_limits;
        let mut launch = self.tool.launch(runner, limits, &arguments)?;
        sandbox::allow_stand_ins(&mut launch, &stand_in_folder)?;
        // The tool's handle shares its position with this one, which later shows whether it read.
        let stdin = File::open(&input).reading(&input)?;
        let access = redirect_to_files(stdin.try_clone().reading(&input)?, &output, Vec::new())?;
        let read =
            |status, stderr: &str| read_tool_ruling(status, &excerpt::end_of(&output), stderr);
        trial.play(JudgeSide::Tool {
            launch: launch.into(),
            wiring: access,
            read_ruling: &read,
            stand_in_listener: &listener,
        })?;

        let outcome = &mut trial.outcome;
        outcome.cause.name_judge(JudgeProgram::Tool);
        outcome.judge_input.is_case_unread =
            !self.has_placeholder(INPUT_PLACEHOLDER) && is_unread(stdin);
        explain_failure_with_stdout(outcome, &excerpt::end_of(&output));
        if outcome.usage.wall.is_zero() {
            advise_on_fault(trial, Advice::NeverStartedSolution);
        }
        Ok(())
    }
}

impl ToolProtocol {
    fn has_placeholder(&self, placeholder: &str) -> bool {
        self.tool.arguments.iter().any(|argument| argument.to_string_lossy().contains(placeholder))
    }

    /// Fills in the user's arguments. The command comes last, unless they say where it goes.
    fn arguments(&self, input: &Path, command: &str) -> Vec<OsString> {
        let fill = |argument: &OsString| match argument.to_str() {
            Some(INPUT_PLACEHOLDER) => input.into(),
            Some(text) => text
                .replace(INPUT_PLACEHOLDER, &input.to_string_lossy())
                .replace(COMMAND_PLACEHOLDER, command)
                .into(),
            None => argument.clone(),
        };
        let mut arguments: Vec<OsString> = self.tool.arguments.iter().map(fill).collect();
        if !self.has_placeholder(COMMAND_PLACEHOLDER) {
            arguments.push(command.into());
        }
        arguments
    }
}

/// Many tools pass the command to a shell without quotes. So a path that would need quotes is
/// given relative to the tool's working folder, which lies beside the stand-in's.
fn shell_safe_command(stand_in: &Path) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || "/._-:".contains(c) || c == MAIN_SEPARATOR;
    match stand_in.to_str() {
        Some(path) if path.chars().all(is_safe) => path.to_owned(),
        _ => ["..", STAND_IN_FOLDER, &files::name_of(stand_in)].join(MAIN_SEPARATOR_STR),
    }
}

fn is_unread(mut file: File) -> bool {
    let has_content = file.metadata().is_ok_and(|metadata| metadata.len() > 0);
    has_content && file.stream_position().is_ok_and(|position| position == 0)
}

/// A tool's stdout is no part of the dialogue, so it is shown as a log, together with the stderr.
fn explain_failure_with_stdout(outcome: &mut Outcome, stdout: &str) {
    if let Cause::Ruled { ruling, .. } = &mut outcome.cause
        && let RulingReason::Fault { fault, .. } = &mut ruling.reason
        && let JudgeFault::NeverJudged { said, .. } = fault
        && said.is_none()
    {
        *said = last_line(stdout).map(str::to_owned);
    }
    if !outcome.cause.is_accepted() {
        let log = &mut outcome.printed.judge_stderr;
        *log = format!("{stdout}\n{log}").trim().to_owned();
    }
}
