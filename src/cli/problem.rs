//! The commands that are about one problem: `list`, `show`, `gen` and `export`.

use std::io::Write;
use std::path::Path;

use super::args::{Export, Gen, Product};
use crate::engine;
use crate::engine::request::{ExportProduct, ExportRequest, GenerateRequest, JudgeRequest};
use crate::error::{Error, Result};
use crate::files;
use crate::formats::{self, Version};
use crate::kit::serve::Dialect;
use crate::model::cancel::Cancel;
use crate::model::event::{Event, Sink};
use crate::problems::{self, Builtin, export};
use crate::report::console::{BOLD, Remark, paint, print_raw, remark, say, say_on_stderr};

pub fn list() -> Result<()> {
    let width = problems::ALL.iter().map(|problem| problem.id.len()).max().unwrap_or(0);
    problems::ALL.iter().try_for_each(|Builtin { id, title, origin, .. }| {
        say(format!("{}  {title} ({origin})", paint(BOLD, format!("{id:width$}"))))
    })
}

pub fn show(problem: &Builtin) -> Result<()> {
    let Builtin {
        title,
        origin,
        statement,
        sample_dialogue,
        time_limit_seconds,
        memory_limit_mib,
        families,
        ..
    } = problem;
    let sample: String = sample_dialogue
        .lines()
        .map(|line| format!("    {} {}\n", &line[..1], &line[1..]))
        .collect();
    let families: String =
        families.iter().map(|family| format!("- `{}`: {}\n", family.name, family.about)).collect();
    let page = format!(
        "# {title}\n\n{origin}. Limits: {time_limit_seconds} s, {memory_limit_mib} MiB.\n\n{statement}\n\
         ## Sample\n\n`<` starts a line from the judge, and `>` a line from the solution.\n\n{sample}\n\
         ## Families of cases\n\n{families}"
    );
    page.lines()
        .try_for_each(|line| if line.starts_with('#') { say(paint(BOLD, line)) } else { say(line) })
}

/// Shows the engine's notes, and keeps stdout for the product.
struct Notes;

impl Sink for Notes {
    fn send(&mut self, event: &Event<'_>) -> Result<()> {
        if let Event::Note(note) = event {
            remark(Remark::Note, note);
        }
        Ok(())
    }
}

pub fn generate(args: &Gen, cancel: &Cancel) -> Result<()> {
    let judge = JudgeRequest { path: args.judge.clone(), ..JudgeRequest::default() };
    if judge.built_in().is_none() {
        cancel.on_termination()?;
    }
    let request =
        GenerateRequest { judge, family: args.family.clone(), size: args.size, seed: args.seed };
    print_raw(engine::generate(&request, &mut Notes, cancel)?)
}

pub fn export(args: &Export, cancel: &Cancel) -> Result<()> {
    let Export { product, adversary, seed, .. } = *args;
    let built_in = args.judge.to_str().and_then(problems::find);
    let is_own_package = product == Product::Icpc && built_in.is_none();
    let misplaced = [
        ("--dialect", "--as interactor", args.dialect.is_some() && product != Product::Interactor),
        (
            "--format-version",
            "--as icpc",
            args.format_version.is_some() && product != Product::Icpc,
        ),
        ("--adversary", "--as interactor or icpc", adversary && product == Product::Solver),
        (
            "--adversary",
            "a built-in problem",
            adversary && args.judge.exists() && built_in.is_none(),
        ),
        (
            "--as solver",
            "a built-in problem",
            product == Product::Solver && args.judge.exists() && built_in.is_none(),
        ),
        ("--cases", "--as icpc of a one-file judge", args.cases.is_some() && !is_own_package),
        (
            "SOLUTION",
            "--as icpc of a one-file judge",
            !args.solutions.is_empty() && !is_own_package,
        ),
    ];
    if let Some((flag, home, _)) = misplaced.iter().find(|(.., is_misplaced)| *is_misplaced) {
        return Err(Error::input(format!("{flag} applies only to {home}")));
    }
    let (dialect, version) =
        (args.dialect.unwrap_or(Dialect::Plain), args.format_version.unwrap_or(Version::Final2025));
    let export_own = |product| {
        cancel.on_termination()?;
        engine::export(&ExportRequest { judge: args.judge.clone(), product }, &mut Notes, cancel)
    };
    let text = match (product, built_in) {
        (Product::Icpc, _) => {
            let path = args.output.clone().unwrap_or_else(|| {
                Path::new(".").join(built_in.map_or("package", |problem| problem.id))
            });
            formats::export::check_free(&path)?;
            let contents = match built_in {
                Some(problem) => {
                    formats::export::built_in::contents(problem, version, adversary, seed)
                }
                None => export_own(ExportProduct::Package {
                    version,
                    solutions: args.solutions.clone(),
                    cases: args.cases,
                    seed,
                })?,
            };
            formats::export::write(&contents, &path)?;
            say_on_stderr(format!(
                "Wrote the package. Check it with: colloq verify {}",
                super::quoting::quote(path)
            ));
            return Ok(());
        }
        (Product::Solver, Some(problem)) => export::solver(problem).into_bytes(),
        (Product::Interactor, Some(problem)) => {
            export::interactor(problem, dialect, adversary).into_bytes()
        }
        (_, None) => export_own(ExportProduct::Interactor(dialect))?.swap_remove(0).1,
    };
    match &args.output {
        Some(path)
            if built_in.is_none() && path.canonicalize().ok() == args.judge.canonicalize().ok() =>
        {
            Err(Error::in_file(path, "this is the judge itself; name another file with -o"))
        }
        Some(path) => files::publish(path, |file| file.write_all(&text)),
        None => print_raw(text),
    }
}
