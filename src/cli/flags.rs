//! The table of all flags. Each row says how a flag is spelled, whether it is copied into the
//! command that repeats a case, and which kinds of judge it applies to.
//!
//! `args.rs` and `options.rs` declare the flags to clap, with their help. A test keeps the table
//! and those declarations in step.

use std::ffi::OsString;
use std::fmt;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};

use crate::model::flag::FlagScope::{self, *};
use crate::model::flag::{Flag, GivenFlag};

/// How a typed flag is copied into the command that colloq prints for running a case again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InRerun {
    Never,
    /// The flag takes no value.
    WithoutValue,
    WithValue,
    /// The value is a path. It gets `./` before it if it starts with `-`.
    WithPath,
}

pub struct FlagRow {
    pub flag: Flag,
    spelling: &'static str,
    pub repeated: InRerun,
    scope: FlagScope,
}

const fn row(flag: Flag, spelling: &'static str, repeated: InRerun, scope: FlagScope) -> FlagRow {
    FlagRow { flag, spelling, repeated, scope }
}

/// The command that repeats a case lists the copied flags in this order.
const TABLE: &[FlagRow] = {
    use InRerun::*;
    &[
        // These three are not copied, because `repeat::line` writes its own flags for the case.
        row(Flag::Input, "--input", Never, Everything),
        row(Flag::Case, "--case", Never, Everything),
        row(Flag::Seed, "--seed", Never, Everything),
        row(Flag::Language, "--lang", WithValue, BuiltSolution),
        row(Flag::Dialect, "--dialect", WithValue, StandaloneJudge),
        row(Flag::TimeLimit, "--time-limit", WithValue, Everything),
        row(Flag::MemoryLimit, "--memory-limit", WithValue, Everything),
        row(Flag::WallLimit, "--wall-limit", WithValue, Everything),
        row(Flag::OutputLimit, "--output-limit", WithValue, Everything),
        row(Flag::JudgeTimeLimit, "--judge-time-limit", WithValue, Everything),
        row(Flag::JudgeMemoryLimit, "--judge-memory-limit", WithValue, Everything),
        row(Flag::DeadlockGrace, "--deadlock-grace", WithValue, Everything),
        row(Flag::BuildTimeLimit, "--build-time-limit", WithValue, Everything),
        row(Flag::Deadline, "--deadline", WithValue, Everything),
        row(Flag::Checker, "--checker", WithPath, JudgeWithOutput),
        row(Flag::Reference, "--reference", WithPath, Everything),
        row(Flag::AcceptIf, "--accept-if", WithValue, StandaloneJudge),
        row(Flag::RejectIf, "--reject-if", WithValue, StandaloneJudge),
        row(Flag::Processes, "--processes", WithValue, Manager),
        row(Flag::Tolerance, "--tolerance", WithValue, Everything),
        row(Flag::Out, "--out", WithPath, Everything),
        row(Flag::JudgeArg, "--judge-arg", WithValue, OutsideJudge),
        row(Flag::Define, "-D", WithValue, BuiltSolution),
        row(Flag::Include, "-I", WithPath, Everything),
        row(Flag::With, "--with", WithPath, BuiltSolution),
        row(Flag::Fifo, "--fifo", WithoutValue, Manager),
        row(Flag::Stdio, "--stdio", WithoutValue, Manager),
        row(Flag::TwoSteps, "--two-steps", WithoutValue, Grader),
        row(Flag::Debug, "--debug", WithoutValue, BuiltSolution),
        row(Flag::Sandbox, "--sandbox", WithoutValue, Everything),
        row(Flag::TrustJudge, "--trust-judge", WithoutValue, Everything),
        row(Flag::Direct, "--direct", WithoutValue, OutsideJudge),
        // A saved case holds the secret that the adversary finally chose, so `repeat::line` adds this
        // flag only for a case that it names.
        row(Flag::Adversary, "--adversary", Never, JudgeWithAdversary),
        row(Flag::Repeat, "--repeat", WithValue, Everything),
        row(Flag::Generator, "--generator", Never, Everything),
        row(Flag::Cases, "--cases", Never, Everything),
        row(Flag::KeepGoing, "--keep-going", Never, Everything),
        row(Flag::Compare, "--compare", Never, Everything),
        row(Flag::Minimize, "--minimize", Never, Everything),
        row(Flag::Verbose, "--verbose", Never, Everything),
        row(Flag::Watch, "--watch", Never, Everything),
        row(Flag::For, "--for", Never, Everything),
        row(Flag::ShrinkFor, "--shrink-for", Never, Everything),
        row(Flag::MinSize, "--min-size", Never, Everything),
        row(Flag::MaxSize, "--max-size", Never, Everything),
        row(Flag::Finding, "--finding", Never, Everything),
        row(Flag::Quick, "--quick", Never, Everything),
        row(Flag::Jobs, "--jobs", Never, Everything),
        row(Flag::Shard, "--shard", Never, Everything),
        row(Flag::Explain, "--explain", Never, Everything),
        row(Flag::NoExplain, "--no-explain", Never, Everything),
        row(Flag::Json, "--json", Never, Everything),
        row(Flag::Report, "--report", Never, Everything),
        row(Flag::Junit, "--junit", Never, Everything),
        row(Flag::Csv, "--csv", Never, Everything),
        row(Flag::BySolution, "--by-solution", Never, Everything),
        row(Flag::StopAtEof, "--stop-at-eof", Never, Everything),
        row(Flag::NoSave, "--no-save", Never, Everything),
        row(Flag::Temporary, "--temporary", Never, Everything),
        row(Flag::PrintInput, "--print-input", Never, Everything),
        row(Flag::PrintOutput, "--print-output", Never, Everything),
        row(Flag::Process, "--process", Never, Everything),
        row(Flag::Attach, "--attach", Never, Everything),
        row(Flag::Debugger, "--debugger", Never, Everything),
        row(Flag::As, "--as", Never, Everything),
        row(Flag::Size, "--size", Never, Everything),
        row(Flag::Family, "--family", Never, JudgeWithDraws),
        row(Flag::Subtask, "--subtask", Never, Everything),
        row(Flag::Wrong, "--wrong", Never, Everything),
        row(Flag::Sample, "--sample", Never, Everything),
        row(Flag::Output, "--output", Never, Everything),
        row(Flag::FormatVersion, "--format-version", Never, Everything),
        row(Flag::Template, "--template", Never, Everything),
        row(Flag::Listen, "--listen", Never, Everything),
        row(Flag::Port, "--port", Never, Everything),
    ]
};

impl FlagRow {
    fn describes(&self, arg: &Arg) -> bool {
        arg.get_long().is_some_and(|long| self.spelling == format!("--{long}"))
            || arg.get_short().is_some_and(|short| self.spelling == format!("-{short}"))
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = TABLE.iter().find(|row| row.flag == *self);
        f.write_str(row.expect("every flag has a row").spelling)
    }
}

/// The flags on the command line, in the table's order, each with its values as they were typed.
pub struct TypedFlags(Vec<(&'static FlagRow, Vec<OsString>)>);

impl TypedFlags {
    /// `root` is the whole command, and `matches` is what it has parsed.
    pub fn of(root: &Command, matches: &ArgMatches) -> Self {
        let typed = |row: &'static FlagRow| {
            let (name, matches) = matches.subcommand()?;
            let arg = root.find_subcommand(name)?.get_arguments().find(|arg| row.describes(arg))?;
            let id = arg.get_id().as_str();
            let values = matches.get_raw(id)?.map(OsString::from).collect();
            (matches.value_source(id)? == ValueSource::CommandLine).then_some((row, values))
        };
        Self(TABLE.iter().filter_map(typed).collect())
    }

    pub fn with_values(&self) -> impl Iterator<Item = (&FlagRow, &[OsString])> {
        self.0.iter().map(|(row, values)| (*row, &values[..]))
    }

    /// The flags and their scopes, for the engine to check against the judge.
    pub fn given(&self) -> Vec<GivenFlag> {
        self.0.iter().map(|(row, _)| GivenFlag { flag: row.flag, scope: row.scope }).collect()
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::super::args::Cli;
    use super::*;

    #[test]
    fn the_table_has_one_row_for_each_flag_that_clap_knows() {
        let root = Cli::command();
        let args = root.get_subcommands().flat_map(Command::get_arguments);
        let flags: Vec<&Arg> = args.filter(|arg| !arg.is_positional()).collect();
        for arg in &flags {
            let rows = TABLE.iter().filter(|row| row.describes(arg)).count();
            assert_eq!(rows, 1, "{}", arg.get_id());
        }
        for row in TABLE {
            assert!(flags.iter().any(|arg| row.describes(arg)), "{}", row.spelling);
            assert_eq!(row.flag.to_string(), row.spelling);
        }
    }
}
