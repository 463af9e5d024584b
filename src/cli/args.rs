//! The commands and their flags. Scripts rely on every name here, so none may change.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use super::audit::AuditArgs;
use super::export::ExportArgs;
use super::gallery::{self, StarterLanguage};
use super::options::{
    BuildFlags, ExplainFlags, JudgeOptions, LimitOptions, OutputOptions, ProcessFlags, SavingFlags,
    WorkOptions,
};
use super::values;
use crate::engine::request::DEFAULT_SEED;
use crate::judge_api::serve::ServedDialect;
use crate::problems::Builtin;

/// Judge solutions of interactive programming problems, and learn why they fail.
#[derive(Parser)]
#[command(
    name = "colloq",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  colloq run primes my.cpp               Judge a solution of a built-in problem
  colloq stress primes my.cpp            Find a small case on which it fails
  colloq stress judge.py my.cpp          The same with a ten-line judge (see `new --template`)
  colloq run interactor.py my.cpp        Judge it against your own interactor
  colloq replay sample.interaction a.py  Test it on a statement's sample
  colloq debug judge.py my.cpp           Step through its last failure in a debugger
  colloq verify package.zip              Check a contest package's submissions
  colloq audit package.zip               Look for faults in its interactor

Exit status: 0 accepted, 1 rejected, 2 a wrong call or unreadable input, 3 the judge's fault."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Judge solutions on every case
    #[command(after_help = "\
Examples:
  colloq run primes
  colloq run progression my.cpp --adversary
  colloq run interactor.cpp my.py --input tests/ --checker check.cpp
  colloq run package.zip submissions/* --sandbox --json
  colloq run manager.cpp my.cpp --dialect cms --with stub.cpp --processes 2 -i tests/
  colloq run testing_tool.py my.cpp --dialect tool -i 1.in
  colloq run judge.py old.cpp new.cpp --compare
  colloq run judge.py random.cpp --repeat 100
  colloq run primes -- python3 -O my.py")]
    Run(RunArgs),
    /// Search for a case that fails, shrink it and save it
    #[command(after_help = "\
Examples:
  colloq stress primes my.cpp
  colloq stress judge.py my.cpp --max-size 50
  colloq stress interactor.py my.cpp --generator generator.py --for 2m")]
    Stress(StressArgs),
    /// Play the judge's side of a saved dialogue to a solution, or show the dialogue
    #[command(after_help = "\
Examples:
  colloq replay sample.interaction my.cpp
  colloq replay failure.interaction --print-input > input.txt")]
    Replay(ReplayArgs),
    /// Step through a solution in gdb, lldb or pdb while it talks to the judge
    #[command(after_help = "\
Examples:
  colloq debug judge.py my.cpp
  colloq debug primes my.py --input case.in
  colloq debug package.zip my.cpp --case secret/7 --debugger lldb
  colloq debug judge.py my.cpp --attach")]
    Debug(DebugArgs),
    /// Take one side of a dialogue yourself
    #[command(after_help = "\
Examples:
  colloq play primes --size 4
  colloq play interactor.py --input sample.in
  colloq play --as judge my.cpp")]
    Play(PlayArgs),
    /// Check that each submission of a package earns its label
    #[command(after_help = "\
Examples:
  colloq verify guess/
  colloq verify package.zip --time-limit 2 --shard 1/4 --json")]
    Verify(VerifyArgs),
    /// Play edited dialogues to a judge, and report what it does wrong
    #[command(after_help = "\
Examples:
  colloq audit package.zip
  colloq audit judge.py right.cpp
  colloq audit interactor.cpp right.py --input tests/ --checker check.cpp
  colloq audit manager.cpp right.cpp --dialect cms --with stub.cpp -i tests/ --json

Exit status: 0 no sure fault, 2 a wrong call or unreadable input, 3 a sure fault.")]
    Audit(AuditArgs),
    /// Merge the JSON records of shards or problems into one table, page or CSV file
    #[command(after_help = "\
Examples:
  colloq report part1.jsonl part2.jsonl
  colloq report week/*.jsonl --report week.html --csv grades.csv --by-solution")]
    Report(ReportArgs),
    /// Be the reference solver, on stdin and stdout
    #[command(after_help = "Example:\n  colloq run interactor.cpp -- colloq solve primes")]
    Solve(BuiltinArgs),
    /// Be the judge, on stdin and stdout, for another runner
    #[command(after_help = "\
Examples:
  colloq interact primes case.in
  colloq interact judge.py case.in
  colloq interact primes --dialect icpc case.in case.ans feedback/")]
    Interact(InteractArgs),
    /// Print a case file
    #[command(after_help = "Example:\n  colloq gen primes --family random --size 500 --seed 7")]
    Gen(GenArgs),
    /// Write a problem as a package for ICPC, Polygon or CMS, or a solver, interactor or testing tool as one file
    #[command(after_help = "\
Examples:
  colloq export judge.py right.cpp --wrong greedy.py --as icpc -o package
  colloq export judge.py right.cpp slow.py --input cases/ --sample 1.in --as cms -o task
  colloq export judge.py --as testing-tool -o testing_tool.py
  colloq export primes --as solver -o main.rs
  colloq export primes --as interactor --dialect testlib
  colloq export progression --as icpc --format-version legacy -o progression.zip")]
    Export(ExportArgs),
    /// Write a working judge and solution to adapt
    #[command(after_help = "\
Examples:
  colloq new sorting --template sort
  colloq new --listen --lang cpp
  colloq new guess --lang cpp

Without a template, it writes an interactor, a generator, a solution and a sample.")]
    New(NewArgs),
    /// List the built-in problems
    List,
    /// Print a problem's statement and its families of cases
    #[command(after_help = "Example:\n  colloq show primes")]
    Show(BuiltinArgs),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(colloq completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct BuiltinArgs {
    #[arg(value_parser = values::ProblemParser)]
    pub problem: &'static Builtin,
}

#[derive(Args)]
pub struct RunArgs {
    /// A built-in problem, a one-file judge, a package (folder or zip), or an interactor
    #[arg(value_hint = ValueHint::AnyPath)]
    pub judge: PathBuf,
    /// Source files, executables or folders [default: the reference solver]
    #[arg(value_name = "SOLUTION", value_hint = ValueHint::AnyPath)]
    pub solutions: Vec<PathBuf>,
    /// A command that is the solution. It runs in the current folder
    #[arg(last = true)]
    pub command: Vec<OsString>,
    /// A case file, or a folder of them, instead of the default cases; repeatable
    #[arg(long, short, value_name = "FILE|DIR", value_hint = ValueHint::AnyPath)]
    pub input: Vec<PathBuf>,
    /// Judge only this case, or this group of a package; repeatable
    #[arg(long, value_name = "NAME")]
    pub case: Vec<String>,
    /// Makes the cases, of sizes 1 to 1000, when called as `PROGRAM SEED SIZE`
    #[arg(long, short, value_name = "PROGRAM", value_hint = ValueHint::AnyPath, conflicts_with = "input")]
    pub generator: Option<PathBuf>,
    /// How many cases a one-file judge or the generator makes [default: 30]
    #[arg(long, value_name = "N", value_parser = values::case_count(), conflicts_with = "input")]
    pub cases: Option<u64>,
    /// Make only cases of this family, such as `random`
    #[arg(long, value_name = "NAME", conflicts_with_all = ["input", "generator"])]
    pub family: Option<String>,
    /// Play each case this many times, and give the share of failures
    #[arg(long, value_name = "N", value_parser = values::case_count())]
    pub repeat: Option<u64>,
    /// The seed of generated cases
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    pub seed: u64,
    /// Go on after a failure
    #[arg(long, short)]
    pub keep_going: bool,
    /// Set the solutions side by side, case by case; the first is the baseline
    #[arg(long, conflicts_with = "shard")]
    pub compare: bool,
    /// With --compare: a lower score is better
    #[arg(long, requires = "compare")]
    pub minimize: bool,
    /// Show the dialogue live, with the solution's stderr in place
    #[arg(long, short, conflicts_with = "direct")]
    pub verbose: bool,
    /// Run again whenever a source file or a case is saved, and begin with the last failure that `stress` saved
    #[arg(long, short)]
    pub watch: bool,
    /// The most real time for each solution, with its build and all its cases; past it, TLE or CE
    #[arg(long, value_name = "SECONDS", value_parser = values::duration, conflicts_with = "explain", help_heading = "Limits")]
    pub deadline: Option<Duration>,
    #[command(flatten)]
    pub judging: JudgeOptions,
    #[command(flatten)]
    pub build: BuildFlags,
    #[command(flatten)]
    pub limits: LimitOptions,
    #[command(flatten)]
    pub work: WorkOptions,
    #[command(flatten)]
    pub output: OutputOptions,
    #[command(flatten)]
    pub saving: SavingFlags,
    #[command(flatten)]
    pub explain: ExplainFlags,
}

#[derive(Args)]
pub struct StressArgs {
    /// A built-in problem, a one-file judge, a package (folder or zip), or an interactor
    #[arg(value_hint = ValueHint::AnyPath)]
    pub judge: PathBuf,
    /// A source file, an executable or a folder [default: the reference solver]
    #[arg(value_hint = ValueHint::AnyPath)]
    pub solution: Option<PathBuf>,
    /// A command that is the solution. It runs in the current folder
    #[arg(last = true, conflicts_with = "solution")]
    pub command: Vec<OsString>,
    /// Prints a case when called as `PROGRAM SEED SIZE` [default: the judge's own cases, or else a file that holds a seed]
    #[arg(long, short, value_name = "PROGRAM", value_hint = ValueHint::AnyPath)]
    pub generator: Option<PathBuf>,
    /// Stop after this many cases, in each subtask [default: 2000, or 20 seconds if that is sooner]
    #[arg(long, value_name = "N")]
    pub cases: Option<NonZero<u64>>,
    /// Stop after this long: seconds, or such as 90s, 5m or 1h
    #[arg(long = "for", value_name = "TIME", value_parser = values::duration)]
    pub time: Option<Duration>,
    /// Give up shrinking a failure after this long
    #[arg(long, value_name = "TIME", value_parser = values::duration, default_value = "60s")]
    pub shrink_for: Duration,
    /// The largest size to try [default: the problem's own, or 1000 with --generator]
    #[arg(long, value_name = "N", value_parser = values::size())]
    pub max_size: Option<u64>,
    /// The least size to try, also in shrinking [default: the problem's own, or 1 with --generator]
    #[arg(long, value_name = "N", value_parser = values::size())]
    pub min_size: Option<u64>,
    /// Try only random cases of this family, such as `random`
    #[arg(long, value_name = "NAME", conflicts_with = "generator")]
    pub family: Option<String>,
    /// Search only this subtask of a one-file judge [default: each in turn]
    #[arg(long, value_name = "N", conflicts_with = "generator")]
    pub subtask: Option<usize>,
    /// A lower score is better, so the search seeks the highest
    #[arg(long)]
    pub minimize: bool,
    /// The same seed finds the same case [default: a fresh one, which is printed, after the saved failures]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Go on after a failure, and shrink each
    #[arg(long, short)]
    pub keep_going: bool,
    /// Search again whenever a source file is saved
    #[arg(long, short)]
    pub watch: bool,
    #[command(flatten)]
    pub judging: JudgeOptions,
    #[command(flatten)]
    pub build: BuildFlags,
    #[command(flatten)]
    pub limits: LimitOptions,
    #[command(flatten)]
    pub work: WorkOptions,
    #[command(flatten)]
    pub output: OutputOptions,
    #[command(flatten)]
    pub explain: ExplainFlags,
}

#[derive(Args)]
pub struct ReplayArgs {
    /// A sample copied from a statement, or an .interaction file, in which `<` starts a line
    /// from the judge and `>` one from the solution
    #[arg(value_hint = ValueHint::FilePath)]
    pub transcript: PathBuf,
    /// A source file, an executable or a folder
    #[arg(value_hint = ValueHint::AnyPath)]
    pub solution: Option<PathBuf>,
    /// A command that is the solution. It runs in the current folder
    #[arg(last = true, conflicts_with = "solution")]
    pub command: Vec<OsString>,
    /// Print just what the judge says, as input for a debugger
    #[arg(long, conflicts_with_all = ["solution", "command", "json"])]
    pub print_input: bool,
    /// Print just what the solution says, as for a visualiser
    #[arg(long, conflicts_with_all = ["solution", "command", "json", "print_input"])]
    pub print_output: bool,
    /// Without a solution: only the lines of this process [default: all, or 0 when one side is printed]
    #[arg(long, value_name = "N", conflicts_with_all = ["solution", "command"])]
    pub process: Option<u8>,
    #[command(flatten)]
    pub processes: ProcessFlags,
    /// How far a number with a decimal point may be off, absolutely or relatively [default: 1e-6]
    #[arg(long, value_name = "X", value_parser = values::tolerance)]
    pub tolerance: Option<f64>,
    /// Show the dialogue live, with the solution's stderr in place
    #[arg(long, short)]
    pub verbose: bool,
    /// Replay again whenever a source file or the transcript is saved
    #[arg(long, short)]
    pub watch: bool,
    /// Keep the solution from files, the network and other processes
    #[arg(long)]
    pub sandbox: bool,
    #[command(flatten)]
    pub build: BuildFlags,
    #[command(flatten)]
    pub limits: LimitOptions,
    #[command(flatten)]
    pub output: OutputOptions,
    #[command(flatten)]
    pub explain: ExplainFlags,
}

#[derive(Args)]
pub struct DebugArgs {
    /// A built-in problem, a one-file judge, a package (folder or zip), or an interactor
    #[arg(value_hint = ValueHint::AnyPath)]
    pub judge: PathBuf,
    /// A source file, an executable or a folder
    #[arg(value_hint = ValueHint::AnyPath)]
    pub solution: PathBuf,
    /// The case file [default: the solution's last failure under `run` or `stress`]
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub input: Option<PathBuf>,
    /// A case of a package or of a built-in problem
    #[arg(long, value_name = "NAME", conflicts_with = "input")]
    pub case: Option<String>,
    /// Start the solution stopped, and print its process id for an editor's debugger
    #[arg(long)]
    pub attach: bool,
    /// The gdb or lldb for a compiled solution [default: gdb, else lldb]
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName, conflicts_with = "attach")]
    pub debugger: Option<PathBuf>,
    /// Where the last failure is looked for, and where the dialogue is saved
    #[arg(long, value_name = "DIR", default_value = ".colloq", value_hint = ValueHint::DirPath)]
    pub out: PathBuf,
    #[command(flatten)]
    pub judging: JudgeOptions,
    #[command(flatten)]
    pub build: BuildFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum PlayedRole {
    Solution,
    Judge,
}

#[derive(Args)]
pub struct PlayArgs {
    /// The judge; or with `--as judge`, the solution
    #[arg(value_name = "JUDGE|SOLUTION", value_hint = ValueHint::AnyPath, required_unless_present = "command")]
    pub other: Option<PathBuf>,
    /// With `--as judge`, a command that is the solution
    #[arg(last = true, conflicts_with = "other")]
    pub command: Vec<OsString>,
    /// The side that you take
    #[arg(long = "as", value_name = "SIDE", default_value = "solution")]
    pub role: PlayedRole,
    /// The case file [default: a random case, or a package's first]
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub input: Option<PathBuf>,
    /// The size of a random case
    #[arg(long, value_name = "N", default_value_t = 5)]
    pub size: u64,
    /// The seed of that case [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Where the dialogue is saved
    #[arg(long, value_name = "DIR", default_value = ".colloq", value_hint = ValueHint::DirPath)]
    pub out: PathBuf,
    #[command(flatten)]
    pub judging: JudgeOptions,
    #[command(flatten)]
    pub build: BuildFlags,
}

#[derive(Args)]
pub struct VerifyArgs {
    /// A package, as a folder or a zip
    #[arg(value_hint = ValueHint::AnyPath)]
    pub package: PathBuf,
    /// Stop each submission at the first failure that settles its label
    #[arg(long)]
    pub quick: bool,
    /// How many processes of a solution run beside the manager, whatever the package says
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=64))]
    pub processes: Option<u8>,
    /// Solutions get FIFOs from the manager, whatever the package says
    #[arg(long)]
    pub fifo: bool,
    /// Solutions talk to the manager over stdin and stdout, whatever the package says
    #[arg(long, conflicts_with = "fifo")]
    pub stdio: bool,
    #[command(flatten)]
    pub limits: LimitOptions,
    #[command(flatten)]
    pub work: WorkOptions,
    #[command(flatten)]
    pub output: OutputOptions,
    #[command(flatten)]
    pub saving: SavingFlags,
}

#[derive(Args)]
pub struct ReportArgs {
    /// What `run`, `stress` or `verify` wrote with --json
    #[arg(value_name = "FILE.jsonl", required = true, value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
    /// Also write a self-contained HTML page
    #[arg(long, value_name = "FILE.html", value_hint = ValueHint::FilePath)]
    pub report: Option<PathBuf>,
    /// Also write the cases as a table, for spreadsheets
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub csv: Option<PathBuf>,
    /// Give that table a row for each solution instead
    #[arg(long, requires = "csv")]
    pub by_solution: bool,
}

#[derive(Args)]
pub struct InteractArgs {
    /// A built-in problem or a one-file judge
    #[arg(value_hint = ValueHint::AnyPath)]
    pub judge: PathBuf,
    /// plain: INPUT. testlib: INPUT TOUT [ANSWER]. icpc: INPUT ANSWER FEEDBACK_DIR/
    #[arg(value_name = "ARGS", value_hint = ValueHint::AnyPath)]
    pub arguments: Vec<PathBuf>,
    /// How the runner calls it, and reads its verdict
    #[arg(long, value_parser = values::dialect(), default_value = "plain")]
    pub dialect: ServedDialect,
    /// Change the secret for as long as another one fits every reply; for built-in problems
    #[arg(long)]
    pub adversary: bool,
}

#[derive(Args)]
pub struct GenArgs {
    /// A built-in problem or a one-file judge
    #[arg(value_hint = ValueHint::AnyPath)]
    pub judge: PathBuf,
    /// The kind of case. `colloq show PROBLEM` lists them; a one-file judge has random, low,
    /// high, sorted, reversed, equal, extremes and few-values [default: a random case]
    #[arg(long, short, value_name = "NAME")]
    pub family: Option<String>,
    /// The subtask of a one-file judge [default: the last]
    #[arg(long, value_name = "N")]
    pub subtask: Option<usize>,
    #[arg(
        long,
        short = 'n',
        value_name = "N",
        default_value_t = 10,
        help = "The length of the secret array, or the most that each size() draws"
    )]
    pub size: u64,
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED, help = "The same seed gives the same case everywhere")]
    pub seed: u64,
}

#[derive(Args)]
pub struct NewArgs {
    /// Where to write the files. None is ever overwritten
    #[arg(value_name = "DIR", default_value = ".", value_hint = ValueHint::DirPath)]
    pub folder: PathBuf,
    /// Write a one-file judge from the gallery, with a right and a wrong solution
    #[arg(long, short, value_name = "NAME", value_parser = gallery::names())]
    pub template: Option<String>,
    /// Take a problem from the Competitive Companion browser extension, into a folder within DIR
    #[arg(long)]
    pub listen: bool,
    /// The port to listen on [default: the first free one that the extension knows]
    #[arg(long, value_name = "N", requires = "listen")]
    pub port: Option<u16>,
    /// The language of the programs, or with a template that of the judge
    #[arg(long = "lang", alias = "language", value_name = "LANGUAGE", default_value = "python")]
    pub language: StarterLanguage,
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_example_in_the_help_is_a_legal_call() {
        let root = Cli::command();
        let helps: Vec<String> = root
            .get_subcommands()
            .chain([&root])
            .filter_map(|command| Some(command.get_after_help()?.to_string()))
            .collect();
        let examples: Vec<&str> = helps
            .iter()
            .flat_map(|help| help.lines())
            .filter(|line| line.starts_with("  colloq "))
            .collect();
        assert!(examples.len() > 20);
        for example in examples {
            let call = example
                .trim()
                .split("  ")
                .next()
                .and_then(|call| call.split(" > ").next())
                .unwrap();
            Cli::try_parse_from(call.split(' '))
                .map(drop)
                .unwrap_or_else(|error| panic!("{call}: {error}"));
        }
    }
}
