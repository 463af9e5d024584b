//! `export`: its flags, and the writing of what the engine has made.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, ValueHint};

use super::problem::NotePrinter;
use super::values;
use crate::engine::request::{DEFAULT_SEED, ExportProduct, ExportRequest};
use crate::error::{Error, Result};
use crate::formats::{self, IcpcVersion};
use crate::judge_api::serve::ServedDialect;
use crate::model::cancel::CancelToken;
use crate::problems::{self, export};
use crate::report::console::{RemarkLevel, print_raw, remark, say_on_stderr};
use crate::{engine, files};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ProductChoice {
    /// A built-in problem's reference solver, as one Rust file
    Solver,
    /// The judge, as one file
    Interactor,
    /// A complete ICPC package
    Icpc,
}

#[derive(Args)]
pub struct ExportArgs {
    /// A built-in problem or a one-file judge
    #[arg(value_hint = ValueHint::AnyPath)]
    pub judge: PathBuf,
    /// For a one-file judge. Its export must judge each alike, and a package files each under what it earns
    #[arg(value_name = "SOLUTION", value_hint = ValueHint::FilePath)]
    pub solutions: Vec<PathBuf>,
    /// What to write
    #[arg(long = "as", value_name = "WHAT")]
    pub product: ProductChoice,
    /// Where to write it; a package may be a .zip [default: stdout, or for a package ./PROBLEM or ./package]
    #[arg(long, short, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub output: Option<PathBuf>,
    /// The interactor's dialect [default: plain]
    #[arg(long, value_parser = values::dialect())]
    pub dialect: Option<ServedDialect>,
    /// Make the interactor adaptive
    #[arg(long)]
    pub adversary: bool,
    /// The package's format [default: 2025-09]
    #[arg(long, value_name = "VERSION", value_parser = values::format_version())]
    pub format_version: Option<IcpcVersion>,
    /// How many cases a one-file judge draws, for its package and to check its export [default: 30]
    #[arg(long, value_name = "N", value_parser = values::case_count())]
    pub cases: Option<u64>,
    /// The seed of those cases, or of a built-in problem's
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    pub seed: u64,
}

/// Refuses a flag of `export` that does not apply to its judge or its product.
fn check_export_flags(args: &ExportArgs, is_built_in: bool) -> Result<()> {
    let ExportArgs { product, adversary, .. } = *args;
    let is_file = !is_built_in && args.judge.exists();
    let (flag, applies_to) = if args.dialect.is_some() && product != ProductChoice::Interactor {
        ("--dialect", "--as interactor")
    } else if args.format_version.is_some() && product != ProductChoice::Icpc {
        ("--format-version", "--as icpc")
    } else if adversary && product == ProductChoice::Solver {
        ("--adversary", "--as interactor or icpc")
    } else if adversary && is_file {
        ("--adversary", "a built-in problem")
    } else if product == ProductChoice::Solver && is_file {
        ("--as solver", "a built-in problem")
    } else if args.cases.is_some() && is_built_in {
        ("--cases", "a one-file judge")
    } else if !args.solutions.is_empty() && is_built_in {
        ("SOLUTION", "a one-file judge")
    } else {
        return Ok(());
    };
    Err(Error::input(format!("{flag} applies only to {applies_to}")))
}

pub fn export(args: &ExportArgs, cancel: &CancelToken) -> Result<()> {
    let ExportArgs { product, adversary, seed, .. } = *args;
    let built_in = args.judge.to_str().and_then(problems::find);
    check_export_flags(args, built_in.is_some())?;
    let dialect = args.dialect.unwrap_or(ServedDialect::Plain);
    let version = args.format_version.unwrap_or(IcpcVersion::Final2025);
    let export_one_file = |product| {
        cancel.on_termination()?;
        let (judge, solutions) = (args.judge.clone(), args.solutions.clone());
        let request = ExportRequest { judge, product, solutions, cases: args.cases, seed };
        engine::export(&request, &mut NotePrinter, cancel)
    };
    if product == ProductChoice::Icpc {
        let default_name = built_in.map_or("package", |problem| problem.id);
        let path = args.output.clone().unwrap_or_else(|| Path::new(".").join(default_name));
        formats::export::check_unoccupied(&path)?;
        let contents = match built_in {
            Some(problem) => {
                remark(RemarkLevel::Note, formats::export::domjudge_advice(version, false, false));
                formats::export::built_in::contents(problem, version, adversary, seed)
            }
            None => export_one_file(ExportProduct::Package(version))?,
        };
        formats::export::write(&contents, &path)?;
        let path = super::quoting::quote(path);
        say_on_stderr(format!("Wrote the package. Check it with: colloq verify {path}"));
        return Ok(());
    }
    if let Some(path) = &args.output {
        formats::export::check_replaceable(path)?;
    }
    let text = match built_in {
        Some(problem) if product == ProductChoice::Solver => export::solver(problem).into_bytes(),
        Some(problem) => export::interactor(problem, dialect, adversary).into_bytes(),
        None => export_one_file(ExportProduct::Interactor(dialect))?.swap_remove(0).1,
    };
    match &args.output {
        Some(path) => files::write_atomically(path, |file| file.write_all(&text)),
        None => print_raw(text),
    }
}
