//! Writes a built-in problem's solver, interactor, manager or input validator as a single Rust file
//! for contest systems. The file is made of the same modules that colloq was compiled from.

use super::builtin::sources;
use super::{Builtin, Source};
use crate::judge_api::serve::ServedDialect;

/// The modules of `judge_api` that a solver needs.
const SOLVER_API: &[Source] = sources!["../judge_api/": dialogue, modular];
/// The modules of `judge_api` that an interactor or a validator needs.
const JUDGE_API: &[Source] = sources!["../judge_api/": case, judge, modular, referee, rejection, rng, serve, tokens, verdict];

/// The reference solver. The comments on its items are left out, because it must fit in the 50,000
/// bytes that `docs/interactors.md` promises.
pub fn solver(problem: &Builtin) -> String {
    let main = format!(
        "    judge_api::dialogue::solve_on_stdio(problems::{}::solver::solve);",
        problem.id
    );
    let main = format!("fn main() {{\n{main}\n}}");
    without_item_comments(&assemble(
        problem,
        "reference solver",
        &main,
        problem.solver_sources,
        SOLVER_API,
    ))
}

/// Drops the `///` comments. The opening comment of each module stays.
fn without_item_comments(source: &str) -> String {
    source.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("///")).collect()
}

pub fn interactor(problem: &Builtin, dialect: ServedDialect, adversary: bool) -> String {
    let judge = judge_path(adversary);
    let main = format!(
        "fn main() -> std::process::ExitCode {{
    let arguments: Vec<_> = std::env::args_os().skip(1).map(std::path::PathBuf::from).collect();
    judge_api::serve::serve(problems::{}::{judge}, judge_api::serve::ServedDialect::{dialect:?}, &arguments).into()
}}",
        problem.id
    );
    assemble(problem, "interactor", &main, problem.judge_sources, JUDGE_API)
}

/// The path of a problem's judge within its module.
fn judge_path(adversary: bool) -> &'static str {
    if adversary { "adversary::adaptive" } else { "judge::fixed" }
}

/// A manager for CMS. It gets the pipes `FROM TO` as its arguments, and the case on stdin.
pub fn manager(problem: &Builtin, adversary: bool) -> String {
    let main = format!(
        r#"fn main() -> Result<(), Box<dyn std::error::Error>> {{
    let [_, from_solution, to_solution, ..] = &Vec::from_iter(std::env::args_os())[..] else {{
        return Err("expected the paths of two pipes, and a case on stdin".into());
    }};
    // Opening waits for the other side, which opens its input first.
    let output = std::fs::File::options().write(true).open(to_solution)?;
    let input = std::fs::File::open(from_solution)?;
    let case = std::io::read_to_string(std::io::stdin())?;
    let judge = problems::{}::{}(&case).map_err(|error| error.to_string())?;
    let (verdict, message) = judge_api::serve::judge_on_streams(judge, input, output);
    let (share, word) = match verdict {{
        judge_api::verdict::Verdict::Accepted => (1, "success"),
        judge_api::verdict::Verdict::JudgeError => return Err(message.into()),
        _ => (0, "wrong"),
    }};
    println!("{{share}}");
    // Contestants see the first line, so the message, which may hold the secret, comes after it.
    eprintln!("translate:{{word}}\nADMIN_MESSAGE: {{}}", message.replace('\n', " "));
    Ok(())
}}"#,
        problem.id,
        judge_path(adversary)
    );
    assemble(problem, "manager", &main, problem.judge_sources, JUDGE_API)
}

/// An input validator that accepts with the exit status 0. It allows any spacing, because Polygon
/// changes that.
pub fn testlib_validator(problem: &Builtin) -> String {
    let main = format!(
        r#"fn main() -> Result<(), Box<dyn std::error::Error>> {{
    let text = std::io::read_to_string(std::io::stdin())?;
    problems::{}::case::canonical(&text).map_err(|error| error.to_string())?;
    Ok(())
}}"#,
        problem.id
    );
    assemble(problem, "input validator", &main, problem.judge_sources, JUDGE_API)
}

/// An ICPC input validator, which accepts a case only in the form that `gen` prints.
pub fn icpc_validator(problem: &Builtin) -> String {
    let main = format!(
        r#"fn main() -> std::process::ExitCode {{
    let text = std::io::read_to_string(std::io::stdin()).unwrap_or_default();
    match problems::{}::case::canonical(&text) {{
        Ok(canonical) if canonical == text => return 42.into(),
        Ok(_) => eprintln!("the case is legal, but not written in its one canonical form"),
        Err(error) => eprintln!("{{error}}"),
    }}
    43.into()
}}"#,
        problem.id
    );
    assemble(problem, "input validator", &main, problem.judge_sources, JUDGE_API)
}

/// Puts each source in a module at the path that it has in colloq, so that its `crate::` paths work
/// unchanged.
fn assemble(
    problem: &Builtin,
    role: &str,
    main: &str,
    problem_sources: &[Source],
    api_sources: &[Source],
) -> String {
    let modules = |sources: &[Source]| -> String {
        sources
            .iter()
            .map(|Source { module, text }| {
                format!("\npub mod {module} {{\n{text}}} // mod {module}\n")
            })
            .collect()
    };
    let Builtin { id, title, origin, .. } = problem;
    format!(
        "// The {role} of \"{title}\" ({origin}).
// Exported by colloq {}. Licence: MIT OR Apache-2.0.
// Build it with `rustc -O --edition 2021 FILE`, or as edition 2024.

// The modules are colloq's own, and no one program uses all of them.
#![allow(dead_code)]

{main}

mod problems {{
pub mod {id} {{
{}
}} // mod {id}
}} // mod problems

mod judge_api {{
{}
}} // mod judge_api
",
        env!("CARGO_PKG_VERSION"),
        modules(problem_sources),
        modules(api_sources)
    )
}
