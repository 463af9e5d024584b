//! The flags that several commands share.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueHint};

use super::flags::TypedFlags;
use super::values::{self, Grace};
use crate::engine::request::{
    BuildOptions, ExplainMode, JudgeRequest, SandboxScope, Shard, SharedOptions, SolutionRequest,
};
use crate::error::{ErrorContext, Result};
use crate::files::Fingerprint;
use crate::formats::interactor::StatedConvention;
use crate::model::cancel::CancelToken;
use crate::model::dialect::{Dialect, ProcessLayout, StatedRule, StatedWiring};
use crate::model::limits::StatedLimits;
use crate::report::{RecordedCommand, ReportFiles, Reports, ShardRecord};
use crate::text;

#[derive(Args, Default)]
#[command(next_help_heading = "Judge")]
pub struct JudgeOptions {
    /// Reject an answer if another secret fits every reply; for built-in problems and one-file judges
    #[arg(long)]
    pub adversary: bool,
    /// How the judge is called [default: testlib if it includes testlib.h, else plain]
    #[arg(long, value_parser = values::judge_dialect())]
    pub dialect: Option<Dialect>,
    /// A further argument for the interactor; repeatable
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    pub judge_arg: Vec<OsString>,
    /// Judges the output that a dialogue leaves; of testlib's kind, or of CMS's
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::AnyPath)]
    pub checker: Option<PathBuf>,
    /// A right solution, which makes the answer files that are missing
    #[arg(long, value_name = "SOLUTION", value_hint = ValueHint::AnyPath)]
    pub reference: Option<PathBuf>,
    /// The judge accepts if it prints a line that matches, and rejects otherwise
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    pub accept_if: Option<regex::Regex>,
    /// The judge rejects if it prints a line that matches
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    pub reject_if: Option<regex::Regex>,
    #[command(flatten)]
    pub processes: ProcessFlags,
}

#[derive(Args, Clone, Copy, Default)]
pub struct ProcessFlags {
    /// Beside a manager: how many processes of the solution run [default: the package's own, else 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=64))]
    pub processes: Option<u8>,
    /// Beside a manager: each gets the paths of two FIFOs
    #[arg(long)]
    pub fifo: bool,
    /// Beside a manager: each talks over stdin and stdout [default, unless a package says otherwise]
    #[arg(long, conflicts_with = "fifo")]
    pub stdio: bool,
    /// For `grader`: it runs twice, as `0 FILE` and then as `1 FILE`
    #[arg(long)]
    pub two_steps: bool,
}

impl From<ProcessFlags> for ProcessLayout {
    fn from(flags: ProcessFlags) -> Self {
        Self {
            count: flags.processes,
            has_fifos: flags.fifo,
            has_two_steps: flags.two_steps,
            ..Self::default()
        }
    }
}

impl JudgeOptions {
    pub fn request(&self, path: &Path) -> JudgeRequest {
        JudgeRequest {
            path: path.to_owned(),
            adversary: self.adversary,
            convention: StatedConvention {
                dialect: self.dialect,
                checker: self.checker.clone(),
                wiring: StatedWiring {
                    count: self.processes.processes,
                    has_fifos: match self.processes {
                        ProcessFlags { fifo: true, .. } => Some(true),
                        ProcessFlags { stdio: true, .. } => Some(false),
                        _ => None,
                    },
                },
                has_two_steps: self.processes.two_steps,
                rule: StatedRule {
                    accept_if: self.accept_if.clone(),
                    reject_if: self.reject_if.clone(),
                },
            },
            reference: self.reference.clone(),
            arguments: self.judge_arg.clone(),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitOptions {
    /// CPU time [default: the problem's own, else 2]
    #[arg(long, short, value_name = "SECONDS", value_parser = values::duration)]
    pub time_limit: Option<Duration>,
    /// Resident memory, and the size of the stack [default: the problem's own, else 256]
    #[arg(long, short, value_name = "MIB", value_parser = values::mebibytes())]
    pub memory_limit: Option<u64>,
    /// Time spent on anything but waiting for a reply [default: twice the time limit plus 1]
    #[arg(long, value_name = "SECONDS", value_parser = values::duration)]
    pub wall_limit: Option<Duration>,
    /// The solution's output [default: the problem's own, else 256]
    #[arg(long, value_name = "MIB", value_parser = values::mebibytes())]
    pub output_limit: Option<u64>,
    /// The interactor's time on each case [default: the package's own, else 60]
    #[arg(long, value_name = "SECONDS", value_parser = values::duration)]
    pub judge_time_limit: Option<Duration>,
    /// The interactor's memory [default: the package's own, else 2048]
    #[arg(long, value_name = "MIB", value_parser = values::mebibytes())]
    pub judge_memory_limit: Option<u64>,
    /// How long programs with threads must stand still to be deadlocked, or `off` [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = values::grace)]
    pub deadlock_grace: Option<Grace>,
    /// The CPU time of a solution's compiler [default: 180]
    #[arg(long, value_name = "SECONDS", value_parser = values::duration)]
    pub build_time_limit: Option<Duration>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Running")]
pub struct WorkOptions {
    /// How many cases run at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = jobs)]
    pub jobs: Option<NonZero<usize>>,
    /// Do part K of N parts of the work, and go on after a failure
    #[arg(long, value_name = "K/N", value_parser = values::shard)]
    pub shard: Option<Shard>,
    /// Keep solutions, the problem's programs and their compilers from files, the network and other processes
    #[arg(long)]
    pub sandbox: bool,
    /// With --sandbox: leave the problem's programs unconfined
    #[arg(long, requires = "sandbox")]
    pub trust_judge: bool,
    /// Join the interactor and the solution without the relay: faster, but with no transcript
    #[arg(long)]
    pub direct: bool,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Building the solution")]
pub struct BuildFlags {
    /// Its language, such as pypy or cpp17 [default: by its extension]
    #[arg(long = "lang", value_name = "NAME")]
    pub language: Option<String>,
    /// Define a macro; repeatable
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]", value_parser = values::define)]
    pub defines: Vec<String>,
    /// Look for headers in this folder too, also for the judge; repeatable
    #[arg(short = 'I', long = "include", value_name = "DIR", value_hint = ValueHint::DirPath, value_parser = values::folder())]
    pub include_folders: Vec<PathBuf>,
    /// A stub, a grader or a header that is built with it; repeatable
    #[arg(long = "with", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub attachments: Vec<PathBuf>,
    /// Build it with sanitizers and checked containers, and widen its limits; a finding is RE
    #[arg(long)]
    pub debug: bool,
}

impl BuildFlags {
    pub fn options(&self) -> BuildOptions {
        BuildOptions {
            language: self.language.clone(),
            defines: self.defines.clone(),
            include_folders: self.include_folders.clone(),
            attachments: self.attachments.clone(),
            is_debug: self.debug,
            compiler_time: None,
        }
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub struct ExplainFlags {
    /// Play each failed case again to find the line at fault [default: on a terminal, for one solution]
    #[arg(long, overrides_with = "no_explain")]
    pub explain: bool,
    /// Never look for the line at fault
    #[arg(long)]
    pub no_explain: bool,
}

/// The solutions that are named by their paths, and then the command after `--`, if there is one.
pub fn solutions(paths: &[PathBuf], command: &[OsString]) -> Vec<SolutionRequest> {
    let mut solutions: Vec<_> = paths.iter().cloned().map(SolutionRequest::Path).collect();
    if !command.is_empty() {
        solutions.push(SolutionRequest::Command(command.to_vec()));
    }
    solutions
}

pub fn jobs(typed: &str) -> Result<NonZero<usize>, &'static str> {
    typed
        .parse()
        .ok()
        .filter(|jobs: &NonZero<usize>| jobs.get() <= 1024)
        .ok_or("expected a number from 1 to 1024")
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct SavingFlags {
    /// Save no case, transcript or log; the records still hold the end of a failed dialogue
    #[arg(long)]
    pub no_save: bool,
    /// The folder in which the Python module has saved texts for this call alone
    #[arg(long, value_name = "DIR", hide = true)]
    pub temporary: Option<PathBuf>,
}

impl SavingFlags {
    pub fn apply_to(&self, options: SharedOptions) -> SharedOptions {
        SharedOptions {
            saves_nothing: self.no_save,
            temporary_folder: self.temporary.clone(),
            ..options
        }
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub struct OutputOptions {
    /// Write JSON Lines to stdout instead of a table
    #[arg(long)]
    pub json: bool,
    /// Where transcripts and failing cases are saved [default: .colloq]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub out: Option<PathBuf>,
    /// Also write a self-contained HTML page
    #[arg(long, value_name = "FILE.html", value_hint = ValueHint::FilePath)]
    pub report: Option<PathBuf>,
    /// Also write JUnit XML
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub junit: Option<PathBuf>,
    /// Also write the cases as a table, for spreadsheets
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub csv: Option<PathBuf>,
    /// Stop when stdin ends, so that a caller that dies leaves nothing running
    #[arg(long)]
    pub stop_at_eof: bool,
}

impl OutputOptions {
    pub fn folder(&self) -> PathBuf {
        self.out.clone().unwrap_or_else(|| ".colloq".into())
    }
}

/// The groups of flags that the judging commands share. A command that lacks a group passes its
/// default.
#[derive(Clone, Copy)]
pub struct SharedFlags<'a> {
    pub typed: &'a TypedFlags,
    pub limits: &'a LimitOptions,
    pub work: &'a WorkOptions,
    pub output: &'a OutputOptions,
    pub build: &'a BuildFlags,
    pub explain: &'a ExplainFlags,
    pub verbose: bool,
    /// A person at a terminal gets the line at fault without asking for it.
    pub explains_by_default: bool,
}

impl SharedFlags<'_> {
    pub fn options(&self) -> SharedOptions {
        let Self { limits, work, .. } = self;
        let defaults = SharedOptions::new(self.output.folder());
        let is_for_a_person = !self.output.json && std::io::stdout().is_terminal();
        SharedOptions {
            limits: StatedLimits {
                time: limits.time_limit,
                wall: limits.wall_limit,
                memory_mib: limits.memory_limit,
                output_mib: limits.output_limit,
                judge_time: limits.judge_time_limit,
                judge_memory_mib: limits.judge_memory_limit,
                counts_stderr: false,
            },
            deadlock_grace: limits
                .deadlock_grace
                .map_or(defaults.deadlock_grace, |Grace(grace)| grace),
            direct: work.direct,
            sandbox: match work {
                WorkOptions { sandbox: false, .. } => SandboxScope::Nothing,
                WorkOptions { trust_judge: true, .. } => SandboxScope::Solutions,
                _ => SandboxScope::Everything,
            },
            jobs: work.jobs,
            shard: work.shard,
            is_live: self.verbose,
            given_flags: self.typed.given(),
            build: BuildOptions { compiler_time: limits.build_time_limit, ..self.build.options() },
            explain: match self.explain {
                ExplainFlags { explain: true, .. } => ExplainMode::EachFailure,
                ExplainFlags { no_explain: true, .. } => ExplainMode::Never,
                _ if self.explains_by_default && is_for_a_person => ExplainMode::EachVerdict,
                _ => ExplainMode::FromFirstRun,
            },
            ..defaults
        }
    }

    /// Describes the command for its JSON records. `splits_cases` is true if each shard has a part
    /// of every solution's cases. `cases` must hold everything that decides which cases there are,
    /// because shards are only merged if its hash is the same.
    pub fn recorded_command(
        &self,
        judge: &Path,
        solutions: &[SolutionRequest],
        splits_cases: bool,
        cases: impl std::fmt::Debug,
    ) -> RecordedCommand {
        let names = || solutions.iter().map(SolutionRequest::name);
        // The report adds the hash of the solutions' files, once they are built.
        let work =
            || Fingerprint::default().add(format!("{cases:?} {:?}", Vec::from_iter(names()))).hex();
        let shard = self.work.shard.map(|shard| ShardRecord {
            part: shard.index + 1,
            parts: shard.count,
            shared: if splits_cases { names().collect() } else { Vec::new() },
            work: work(),
        });
        // `task`, `task/` and `./task` must all give the same name.
        let judge =
            judge.strip_prefix(".").ok().filter(|rest| rest != &Path::new("")).unwrap_or(judge);
        let judge = text::name(judge.components().as_path());
        let solution = match solutions {
            [only] => Some(only.name()),
            _ => None,
        };
        RecordedCommand { judge, solution, shard }
    }

    /// Makes Ctrl-C, a request to terminate, and with `--stop-at-eof` the end of stdin set
    /// `cancel`.
    pub fn cancel_on_interrupt(&self, cancel: &CancelToken) -> Result<()> {
        if self.output.stop_at_eof {
            let cancel = cancel.clone();
            let wait = move || {
                let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
                cancel.interrupt();
            };
            std::thread::Builder::new().spawn(wait).cannot("start a thread")?;
        }
        cancel.on_termination()
    }

    pub fn reports(&self, call: &RecordedCommand) -> Result<Reports> {
        let OutputOptions { json, report, junit, csv, .. } = self.output;
        let files =
            ReportFiles { html: report.as_deref(), junit: junit.as_deref(), csv: csv.as_deref() };
        Reports::new(json.then(|| call.clone()), self.verbose, files)
    }
}
