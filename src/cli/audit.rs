//! The flags of `audit`, and carrying it out.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueHint};

use super::flags::TypedFlags;
use super::options::{
    self, BuildFlags, ExplainFlags, JudgeOptions, LimitOptions, OutputOptions, SharedFlags,
    WorkOptions,
};
use super::{quoting, repeat, status, values};
use crate::engine::audit::{self, AuditRequest};
use crate::engine::request::{CaseChoice, DEFAULT_SEED, RerunCommand, RunRequest};
use crate::error::{ErrorKind, Result};
use crate::judge_api::verdict::Verdict;
use crate::model::cancel::CancelToken;
use crate::model::flag::Flag;
use crate::report::audit::{AuditProgress, print_json, print_json_of_broken_judge, print_text};

#[derive(Args)]
pub struct AuditArgs {
    /// A built-in problem, a one-file judge, a package (folder or zip), an interactor or a manager
    #[arg(value_hint = ValueHint::AnyPath)]
    judge: PathBuf,
    /// A right solution [default: the package's own, or the reference solver]
    #[arg(value_hint = ValueHint::AnyPath)]
    solution: Option<PathBuf>,
    /// A command that is the solution. It runs in the current folder
    #[arg(last = true, conflicts_with = "solution")]
    command: Vec<OsString>,
    /// A case file, or a folder of them, instead of the default cases; repeatable
    #[arg(long, short, value_name = "FILE|DIR", value_hint = ValueHint::AnyPath)]
    input: Vec<PathBuf>,
    /// Choose only from this case, or this group of a package; repeatable
    #[arg(long, value_name = "NAME")]
    case: Vec<String>,
    /// Makes the cases, when called as `PROGRAM SEED SIZE`
    #[arg(long, short, value_name = "PROGRAM", value_hint = ValueHint::AnyPath, conflicts_with = "input")]
    generator: Option<PathBuf>,
    /// From how many cases of a one-file judge or the generator the small ones are chosen [default: 30]
    #[arg(long, value_name = "N", value_parser = values::case_count(), conflicts_with = "input")]
    cases: Option<u64>,
    /// Choose only from cases of this family, such as `random`
    #[arg(long, value_name = "NAME", conflicts_with_all = ["input", "generator"])]
    family: Option<String>,
    /// The seed of generated cases
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Play no further edit after this long: seconds, or such as 90s or 5m
    #[arg(long = "for", value_name = "TIME", value_parser = values::duration, default_value = "30s")]
    time: Duration,
    /// Play only the dialogue of a finding that an audit has saved
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with_all = ["solution", "command", "time"])]
    finding: Option<PathBuf>,
    /// How many dialogues run at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = options::jobs)]
    jobs: Option<NonZero<usize>>,
    /// Write JSON Lines to stdout instead of text
    #[arg(long)]
    json: bool,
    /// Where the findings are saved [default: .colloq]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,
    #[command(flatten)]
    judging: JudgeOptions,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    limits: LimitOptions,
}

pub fn audit(args: &AuditArgs, typed: &TypedFlags, cancel: &CancelToken) -> Result<u8> {
    let flags = SharedFlags {
        typed,
        limits: &args.limits,
        work: &WorkOptions { jobs: args.jobs, ..WorkOptions::default() },
        output: &OutputOptions { json: args.json, out: args.out.clone(), ..Default::default() },
        build: &args.build,
        explain: &ExplainFlags::default(),
        verbose: false,
        explains_by_default: true,
    };
    let run = RunRequest {
        judge: args.judging.request(&args.judge),
        solutions: options::solutions(args.solution.as_slice(), &args.command),
        inputs: args.input.clone(),
        names: args.case.clone(),
        generator: args.generator.clone(),
        cases: args.cases,
        family: args.family.clone(),
        plays: None,
        seed: args.seed,
        keep_going: false,
        comparison: None,
        deadline: None,
        options: flags.options(),
        repeat: &|rerun| repeat::line("run", typed, &args.command, rerun),
    };
    let request = AuditRequest {
        run,
        time: args.time,
        finding: args.finding.clone(),
        repeat: &|case, finding| repeat_line(args, typed, case, finding),
    };
    flags.cancel_on_interrupt(cancel)?;
    let judge_name = flags.recorded_command(&args.judge, &[], false, ()).judge;
    let audited = audit::audit(&request, &mut AuditProgress::new(!args.json), cancel);
    let result = match audited {
        Err(error) if args.json && error.kind == ErrorKind::Judge => {
            return print_json_of_broken_judge(&error, &judge_name).and(Err(error));
        }
        audited => audited?,
    };
    if args.json { print_json(&result, &judge_name) } else { print_text(&result) }?;
    let has_fault = result.sure_faults() > 0;
    Ok(status::of_verdict(if has_fault { Verdict::JudgeError } else { Verdict::Accepted }))
}

/// The command that plays a saved finding again.
fn repeat_line(
    args: &AuditArgs,
    typed: &TypedFlags,
    case: CaseChoice<'_>,
    finding: &Path,
) -> String {
    let rerun = RerunCommand {
        judge: &args.judge,
        solution: None,
        case,
        derived_time_limit: None,
        plays: None,
    };
    let line = repeat::line("audit", typed, &[], &rerun);
    // The saved case is the one with which the adversary began, so the adversary must play again.
    let adversary =
        if args.judging.adversary { format!(" {}", Flag::Adversary) } else { String::new() };
    format!("{line}{adversary} {} {}", Flag::Finding, quoting::quote(repeat::as_operand(finding)))
}
