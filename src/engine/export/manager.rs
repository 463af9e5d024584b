//! Builds the manager of an exported CMS task. CMS runs that file as it is, on Linux.

use crate::engine::context::Engine;
use crate::error::{Error, Result};
use crate::files;
use crate::formats::export::programs::JudgeCode;
use crate::model::event::Event;
use crate::model::recipe::Recipe;

/// The executable of a manager with this source. A compiled one is static, since CMS's machines may have
/// other libraries.
pub fn build(engine: &Engine<'_>, judge: &JudgeCode, source: String) -> Result<Vec<u8>> {
    if judge.is_python() {
        return Ok(source.into());
    }
    engine.send(&Event::Status("building the manager"))?;
    let mut recipe =
        Recipe::new(engine.builder.cache.file(&format!("manager.{}", judge.extension()), &source)?);
    let flags = match judge {
        JudgeCode::OneFile(_) => ["-static", "-s"],
        JudgeCode::BuiltIn { .. } => ["-Ctarget-feature=+crt-static", "-Cstrip=symbols"],
    };
    recipe.compiler.flags = flags.map(str::to_owned).into();
    let advice =
        "CMS needs a static executable for Linux, so export there, or write the judge in Python";
    let program = engine
        .builder
        .build(&recipe, None)
        .map_err(|error| error.on_judge_side().with_hint(advice))?;
    let executable = program.first_word();
    if !files::begins_with(&executable, b"\x7fELF") {
        return Err(Error::input(advice));
    }
    files::read(&executable, 256)
}
