//! The commands that are about one built-in problem: `list`, `show` and `export`.

use std::io::Write;
use std::path::PathBuf;

use super::args::{Export, Product};
use crate::error::{Error, Result};
use crate::files;
use crate::formats::{self, Version};
use crate::kit::serve::Dialect;
use crate::problems::{self, Builtin, export};
use crate::report::console::{BOLD, paint, print_raw, say, say_on_stderr};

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

pub fn export(args: &Export) -> Result<()> {
    let Export { problem, product, adversary, .. } = *args;
    let misplaced = [
        ("--dialect", "interactor", args.dialect.is_some() && product != Product::Interactor),
        ("--format-version", "icpc", args.format_version.is_some() && product != Product::Icpc),
        ("--adversary", "interactor or icpc", adversary && product == Product::Solver),
    ];
    if let Some((flag, home, _)) = misplaced.iter().find(|(.., is_misplaced)| *is_misplaced) {
        return Err(Error::input(format!("{flag} applies only to --as {home}")));
    }
    let text = match product {
        Product::Solver => export::solver(problem),
        Product::Interactor => {
            export::interactor(problem, args.dialect.unwrap_or(Dialect::Plain), adversary)
        }
        Product::Icpc => {
            let path = args.output.clone().unwrap_or_else(|| PathBuf::from(".").join(problem.id));
            formats::export::write(
                problem,
                args.format_version.unwrap_or(Version::Final2025),
                adversary,
                args.seed,
                &path,
            )?;
            say_on_stderr(format!(
                "Wrote the package. Check it with: colloq verify {}",
                super::repeat::quote(path)
            ));
            return Ok(());
        }
    };
    match &args.output {
        Some(path) => files::publish(path, |file| file.write_all(text.as_bytes())),
        None => print_raw(text),
    }
}
