//! `export`: its flags, and the writing of what the engine has made.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum, ValueHint};

use super::quoting::quote;
use super::{status, values};
use crate::engine::export::{self, ExportRequest, ExportedPackage, PackageRequest};
use crate::engine::request::{DEFAULT_SEED, JudgeRequest};
use crate::error::{Error, Result};
use crate::formats::IcpcVersion;
use crate::formats::export::target::TargetFormat;
use crate::formats::export::updating::PackagePlace;
use crate::formats::export::writing;
use crate::judge_api::serve::ServedDialect;
use crate::model::cancel::CancelToken;
use crate::report::console::{RemarkLevel, print_raw, remark, say_on_stderr};
use crate::report::notes::NotePrinter;
use crate::{files, problems};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ProductChoice {
    /// A built-in problem's reference solver, as one Rust file
    Solver,
    /// The judge, as one file
    Interactor,
    /// A complete ICPC package
    Icpc,
    /// A folder with Polygon's problem.xml
    Polygon,
    /// A task for CMS, in the format italy_yaml
    Cms,
    /// One Python file with which contestants try their solutions
    TestingTool,
}

#[derive(Args)]
pub struct ExportArgs {
    /// A built-in problem or a one-file judge
    #[arg(value_hint = ValueHint::AnyPath)]
    pub judge: PathBuf,
    /// The export must judge each as the judge does, and a package files each under what it earns
    #[arg(value_name = "SOLUTION", value_hint = ValueHint::FilePath)]
    pub solutions: Vec<PathBuf>,
    /// What to write
    #[arg(long = "as", value_name = "WHAT")]
    pub product: ProductChoice,
    /// Where to write it; a package may be a .zip, or an earlier export [default: stdout, or for a package ./PROBLEM or ./package]
    #[arg(long, short, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub output: Option<PathBuf>,
    /// A solution that must fail; colloq searches for a case that kills it. Repeatable
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub wrong: Vec<PathBuf>,
    /// Add your own case file to the package, or a folder of them. Repeatable
    #[arg(long, short, value_name = "FILE|DIR", value_hint = ValueHint::AnyPath)]
    pub input: Vec<PathBuf>,
    /// The case file whose dialogue is the sample [default: a case with a short dialogue]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub sample: Option<PathBuf>,
    /// Search this long for each solution of a package [default: at most 20 seconds, or 60 with --wrong]
    #[arg(long = "for", value_name = "TIME", value_parser = values::duration)]
    pub search_time: Option<Duration>,
    /// The interactor's dialect [default: plain]
    #[arg(long, value_parser = values::dialect())]
    pub dialect: Option<ServedDialect>,
    /// Make a built-in problem's judge adaptive
    #[arg(long)]
    pub adversary: bool,
    /// The version of an ICPC package [default: 2025-09]
    #[arg(long, value_name = "VERSION", value_parser = values::format_version())]
    pub format_version: Option<IcpcVersion>,
    /// How many cases a one-file judge draws in each subtask, for its package and to check its export [default: 30]
    #[arg(long, value_name = "N", value_parser = values::case_count())]
    pub cases: Option<u64>,
    /// The seed of the cases and of the search
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    pub seed: u64,
}

impl ExportArgs {
    /// Returns `None` if the product is one file.
    fn package_format(&self) -> Option<TargetFormat> {
        match self.product {
            ProductChoice::Icpc => {
                Some(TargetFormat::Icpc(self.format_version.unwrap_or(IcpcVersion::Final2025)))
            }
            ProductChoice::Polygon => Some(TargetFormat::Polygon),
            ProductChoice::Cms => Some(TargetFormat::Cms),
            ProductChoice::Solver | ProductChoice::Interactor | ProductChoice::TestingTool => None,
        }
    }

    /// Refuses a flag that does not apply to the judge or the product.
    fn check_flags(&self, is_built_in: bool) -> Result<()> {
        const PACKAGES: &str = "--as icpc, polygon or cms";
        let (product, is_package) = (self.product, self.package_format().is_some());
        let (is_file, is_tool) =
            (!is_built_in && self.judge.exists(), product == ProductChoice::TestingTool);
        // Each row says whether a flag is misplaced, what it is called, and where it belongs.
        let rows = [
            (
                self.dialect.is_some() && product != ProductChoice::Interactor,
                "--dialect",
                "--as interactor",
            ),
            (
                self.format_version.is_some() && product != ProductChoice::Icpc,
                "--format-version",
                "--as icpc",
            ),
            (
                self.adversary && product == ProductChoice::Solver,
                "--adversary",
                "--as interactor, and to packages",
            ),
            (self.adversary && is_file, "--adversary", "a built-in problem"),
            (product == ProductChoice::Solver && is_file, "--as solver", "a built-in problem"),
            (is_tool && is_built_in, "--as testing-tool", "a one-file judge in Python"),
            (self.cases.is_some() && is_built_in, "--cases", "a one-file judge"),
            (
                !self.solutions.is_empty() && is_built_in && !is_package,
                "SOLUTION",
                "a package or a one-file judge",
            ),
            (!self.wrong.is_empty() && !is_package, "--wrong", PACKAGES),
            (!self.input.is_empty() && !is_package, "--input", PACKAGES),
            (self.search_time.is_some() && !is_package, "--for", PACKAGES),
            (
                self.sample.is_some() && !is_package && !is_tool,
                "--sample",
                "a package or a testing tool",
            ),
        ];
        match rows.into_iter().find(|(is_misplaced, ..)| *is_misplaced) {
            Some((_, flag, place)) => Err(Error::input(format!("{flag} applies only to {place}"))),
            None => Ok(()),
        }
    }
}

/// Returns the exit status.
pub fn export(args: &ExportArgs, cancel: &CancelToken) -> Result<u8> {
    let request = ExportRequest {
        judge: JudgeRequest {
            path: args.judge.clone(),
            adversary: args.adversary,
            ..JudgeRequest::default()
        },
        solutions: args.solutions.clone(),
        cases: args.cases,
        seed: args.seed,
        sample: args.sample.clone(),
    };
    args.check_flags(request.judge.built_in().is_some())?;
    match args.package_format() {
        Some(format) => export_package(args, &request, format, cancel),
        None => export_file(args, &request, cancel).map(|()| status::ACCEPTED),
    }
}

fn export_package(
    args: &ExportArgs,
    request: &ExportRequest,
    format: TargetFormat,
    cancel: &CancelToken,
) -> Result<u8> {
    let default_name = request.judge.built_in().map_or("package", |problem| problem.id);
    let path = args.output.clone().unwrap_or_else(|| Path::new(".").join(default_name));
    let sources = args.solutions.iter().chain(&args.wrong).chain(&args.input).chain(&args.sample);
    let place = PackagePlace::claim(&path, &args.judge, sources)?;
    let package = PackageRequest {
        format,
        wrong_solutions: args.wrong.clone(),
        inputs: args.input.clone(),
        search_time: args.search_time,
        earlier_uuid: place.uuid(),
    };
    cancel.on_termination()?;
    let ExportedPackage { files, uuid, survivors } =
        export::package(request, &package, &mut NotePrinter::new(), cancel)?;
    for note in place.write(&files, &uuid)? {
        remark(RemarkLevel::Note, note);
    }
    say_on_stderr(format!("Wrote the package. Check it with: colloq verify {}", quote(path)));
    for survivor in &survivors {
        remark(
            RemarkLevel::Error,
            format!("{survivor}; search longer with --for, or add a case with --input"),
        );
    }
    Ok(if survivors.is_empty() { status::ACCEPTED } else { status::REJECTED })
}

fn export_file(args: &ExportArgs, request: &ExportRequest, cancel: &CancelToken) -> Result<()> {
    if let Some(path) = &args.output {
        writing::check_replaceable(path)?;
    }
    let dialect = args.dialect.unwrap_or(ServedDialect::Plain);
    let text = match (request.judge.built_in(), args.product) {
        (Some(problem), ProductChoice::Solver) => problems::export::solver(problem),
        (Some(problem), _) => problems::export::interactor(problem, dialect, args.adversary),
        (None, product) => {
            cancel.on_termination()?;
            let sink = &mut NotePrinter::new();
            match product {
                ProductChoice::TestingTool => export::testing_tool(request, sink, cancel)?,
                _ => export::interactor(request, dialect, sink, cancel)?,
            }
        }
    };
    match &args.output {
        Some(path) => files::write_atomically(path, |file| file.write_all(text.as_bytes())),
        None => print_raw(text),
    }
}
