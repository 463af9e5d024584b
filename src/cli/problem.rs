//! The commands that are about one problem: `list`, `show`, `gen` and `interact`.

use super::args::{GenArgs, InteractArgs};
use super::status;
use crate::engine;
use crate::engine::request::{GenerateRequest, InteractRequest, JudgeRequest};
use crate::error::{Error, Result};
use crate::judge_api::serve::serve;
use crate::model::cancel::CancelToken;
use crate::problems::{self, Builtin};
use crate::report::console::{BOLD, RemarkLevel, paint, print_raw, remark, say};
use crate::report::notes::NotePrinter;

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
        ..
    } = problem;
    let sample: String = sample_dialogue
        .lines()
        .map(|line| format!("    {} {}\n", &line[..1], &line[1..]))
        .collect();
    let families: String = problem
        .all_families()
        .map(|family| format!("- `{}`: {}\n", family.name, family.about))
        .collect();
    let page = format!(
        "# {title}\n\n{origin}. Limits: {time_limit_seconds} s, {memory_limit_mib} MiB.\n\n{statement}\n\
         ## Sample\n\n`<` starts a line from the judge, and `>` a line from the solution.\n\n{sample}\n\
         ## Families of cases\n\n{families}"
    );
    page.lines()
        .try_for_each(|line| if line.starts_with('#') { say(paint(BOLD, line)) } else { say(line) })
}

pub fn generate(args: &GenArgs, cancel: &CancelToken) -> Result<()> {
    let judge = JudgeRequest { path: args.judge.clone(), ..JudgeRequest::default() };
    if judge.built_in().is_none() {
        cancel.on_termination()?;
    }
    let request = GenerateRequest {
        judge,
        family: args.family.clone(),
        subtask: args.subtask,
        size: args.size,
        seed: args.seed,
    };
    let case_file = engine::generate(&request, &mut NotePrinter::new(), cancel)?;
    print_raw(case_file)
}

/// Is the judge on stdin and stdout, and returns the exit status that the dialect asks for.
pub fn interact(args: &InteractArgs, cancel: &CancelToken) -> u8 {
    let InteractArgs { dialect, adversary, .. } = *args;
    if let Some(problem) = args.judge.to_str().and_then(problems::find) {
        return serve(problem.judge_maker(adversary), dialect, &args.arguments);
    }
    let request =
        InteractRequest { judge: args.judge.clone(), dialect, arguments: args.arguments.clone() };
    let result = if adversary {
        Err(Error::input("with `interact`, --adversary applies only to a built-in problem"))
    } else {
        engine::interact(&request, cancel)
    };
    result.unwrap_or_else(|error| {
        remark(RemarkLevel::Error, error);
        status::of_served_fault(dialect)
    })
}
