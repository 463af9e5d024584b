//! The command that repeats a case, ready to paste into a shell.

use std::ffi::OsString;
use std::path::Path;

use super::flags::{InRerun, TypedFlags};
use super::quoting;
use crate::engine::request::{CaseChoice, RerunCommand};
use crate::model::flag::Flag;

/// The call of the subcommand `verb` that judges the rerun's case again. `command` is the
/// solution if the rerun names no file for it.
pub fn line(
    verb: &str,
    typed: &TypedFlags,
    command: &[OsString],
    rerun: &RerunCommand<'_>,
) -> String {
    // colloq is named as the user typed it, so that the line works where it is not on the PATH.
    let colloq = std::env::args_os().next().unwrap_or_else(|| "colloq".into());
    let mut words = vec![colloq, verb.into(), as_operand(rerun.judge)];
    words.extend(rerun.solution.map(as_operand));

    let mut add = |flag: Flag, value: Option<OsString>| {
        words.push(flag.to_string().into());
        words.extend(value);
    };
    match rerun.case {
        CaseChoice::File(path) => add(Flag::Input, Some(as_operand(path))),
        CaseChoice::Named { name, seed } => {
            add(Flag::Case, Some(name.into()));
            if typed.with_values().any(|(row, _)| row.flag == Flag::Adversary) {
                add(Flag::Adversary, None);
            }
            if let Some(seed) = seed {
                add(Flag::Seed, Some(seed.to_string().into()));
            }
        }
        CaseChoice::Only => {}
    }
    if let Some(limit) = rerun.derived_time_limit {
        add(Flag::TimeLimit, Some(limit.as_secs_f64().to_string().into()));
    }
    if let Some(plays) = rerun.plays {
        add(Flag::Repeat, Some(plays.to_string().into()));
    }
    for (row, values) in typed.with_values() {
        for value in values {
            match row.repeated {
                InRerun::Never => {}
                InRerun::WithoutValue => add(row.flag, None),
                InRerun::WithValue => add(row.flag, Some(value.clone())),
                InRerun::WithPath => add(row.flag, Some(as_operand(value.as_ref()))),
            }
        }
    }
    if rerun.solution.is_none() && !command.is_empty() {
        words.push("--".into());
        words.extend_from_slice(command);
    }
    quoting::line(&words)
}

/// The path, with `./` before it if it could be mistaken for a flag.
pub fn as_operand(path: &Path) -> OsString {
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") {
        Path::new(".").join(path).into()
    } else {
        path.into()
    }
}
