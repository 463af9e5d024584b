//! `interact` with a one-file judge: the judge becomes an interactor on colloq's own stdin and stdout.
//!
//! It is built as `export` would write it, so the two always rule alike.

use std::ffi::OsString;

use super::opening::unknown_judge;
use super::request::InteractRequest;
use crate::build::Builder;
use crate::error::{Error, ErrorContext, Result};
use crate::formats::export::programs::JudgeCode;
use crate::model::cancel::CancelToken;
use crate::model::limits::JudgeLimits;
use crate::model::recipe::Recipe;
use crate::process::program::{MemoryBudget, Program};
use crate::protocol::one_file::JudgeSource;
use crate::{files, formats, os, text};

const PYTHON_HOST: &str = include_str!("../../kits/checks/interact.py");

/// Runs the judge, and returns its exit status. Where the system allows it, the judge takes the place
/// of this process, and the call returns only with an error.
pub fn interact(request: &InteractRequest, cancel: &CancelToken) -> Result<u8> {
    let program = build(request, cancel)?;
    let folder = std::env::current_dir().cannot("find the current folder")?;
    let arguments: Vec<OsString> = request.arguments.iter().map(Into::into).collect();
    let memory = MemoryBudget::of(JudgeLimits::default().memory_mib);
    let launch = program.launch(&folder, memory, &arguments)?;
    os::run_in_place(&launch).cannot(format_args!("start {}", text::name(&request.judge)))
}

fn build(request: &InteractRequest, cancel: &CancelToken) -> Result<Program> {
    let path = &request.judge;
    if path.symlink_metadata().is_err() {
        return Err(unknown_judge(&text::name(path)));
    }
    let builder = Builder::new(cancel)?;
    let problem = formats::one_file::read(path, &builder)?;
    let Some(recipe) = problem.as_ref().and_then(|problem| problem.judging.interactor()) else {
        let cause = "`interact` takes a built-in problem or a one-file judge, and this is neither";
        return Err(Error::in_file(path, cause));
    };
    let judge = JudgeCode::OneFile(JudgeSource::read(recipe)?);
    let export = judge.interactor(request.dialect);
    let name = format!("interactor.{}", judge.extension());
    let mut recipe = Recipe::new(builder.cache.file(&name, &export)?);

    // The export lies in the cache, and must still find the headers or modules beside the judge.
    let absolute = std::path::absolute(path).reading(path)?;
    let folder = files::folder_of(&absolute);
    if judge.is_python() {
        recipe.additions.host = Some(builder.cache.file("interact.py", PYTHON_HOST)?);
    } else {
        recipe.compiler.flags = vec!["-iquote".to_owned(), folder.display().to_string()];
    }
    let mut program = builder.build(&recipe, None).map_err(Error::on_judge_side)?;
    program.command.environment.extend([
        ("COLLOQ_JUDGE_FOLDER".into(), folder.into()),
        // With any other seed, the export would start a new interpreter, and so lose its host.
        ("PYTHONHASHSEED".into(), "0".into()),
    ]);
    Ok(program)
}
