//! `colloq new`.

use super::args::{New, StarterLanguage};
use super::repeat::{as_operand, quote};
use crate::error::{Error, Result};
use crate::files;
use crate::report::console::say;

macro_rules! starter {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../templates/starter/", $name)))),*]
    };
}

pub fn new(args: &New) -> Result<()> {
    let programs = match args.language {
        StarterLanguage::Python => starter!("interactor.py", "generator.py", "solution.py"),
        StarterLanguage::Cpp => starter!("interactor.cpp", "generator.cpp", "solution.cpp"),
    };
    let all = [&programs[..], &starter!("sample.in", "sample.interaction")].concat();
    if let Some(path) = all
        .iter()
        .map(|(name, _)| args.folder.join(name))
        .find(|path| path.symlink_metadata().is_ok())
    {
        return Err(Error::in_file(
            &path,
            "this exists already, so nothing was written; name another folder",
        ));
    }
    all.iter().try_for_each(|(name, text)| files::write(&args.folder.join(name), text))?;
    let [interactor, generator, solution] = programs.map(|(name, _)| name);
    let enter = if args.folder.as_os_str() == "." {
        String::new()
    } else {
        format!("  cd {}\n", quote(as_operand(&args.folder)))
    };
    say(format!(
        "Wrote {interactor}, {generator}, {solution}, sample.in and sample.interaction. Try:\n\n{enter}  \
         colloq run {interactor} {solution} --input sample.in\n  \
         colloq stress {interactor} {solution} --generator {generator}\n  \
         colloq replay sample.interaction {solution}"
    ))
}
