//! Something that can be started.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::build::{Template, Values};
use super::keeper::Launch;
use super::sandbox::{self, Sandbox};
use crate::error::{Context, Error, Result};
use crate::files::{self, MIB};

/// The JVM refuses a larger stack.
const LARGEST_RUNTIME_STACK_MIB: u64 = 1024;

#[derive(Clone, Debug, Default)]
pub struct Program {
    command: Template,
    values: Values,
    /// Replaces the command's first word.
    runtime: Option<PathBuf>,
    /// Where it runs, if not in a scratch folder.
    folder: Option<PathBuf>,
    pub(super) companions: Option<Companions>,
    /// All that it may read, if it is sandboxed.
    pub(super) readable: Option<Vec<PathBuf>>,
    pub(super) flush_advice: Option<String>,
    pub includes_testlib: bool,
    /// Files outside its path that it was built from.
    pub dependencies: Vec<PathBuf>,
}

/// A folder whose files the program finds in its scratch folder.
#[derive(Clone, Debug)]
pub enum Companions {
    Copied(PathBuf),
    Linked(PathBuf),
}

impl Program {
    pub(super) fn from_template(
        command: Template,
        values: Values,
        runtime: Option<PathBuf>,
    ) -> Self {
        Self { command, values, runtime, ..Self::default() }
    }

    /// An executable, by its absolute path, and its arguments.
    pub fn executable(argv: Vec<OsString>, sandbox: Option<&Sandbox>) -> Result<Self> {
        let file: Vec<PathBuf> = argv.iter().take(1).map(PathBuf::from).collect();
        let readable = sandbox.map(|sandbox| sandbox.readable(&file)).transpose()?;
        Ok(Self {
            readable,
            dependencies: file,
            ..Self::from_template(Template::of("{source}"), vec![("source", argv)], None)
        })
    }

    /// This very executable, with these arguments.
    pub fn own(arguments: &[&str], sandbox: Option<&Sandbox>) -> Result<Self> {
        let own = super::sys::own_executable().cannot("find this executable")?;
        Self::executable(
            [own.into()].into_iter().chain(arguments.iter().map(Into::into)).collect(),
            sandbox,
        )
    }

    /// A command as a shell would start it: found on `PATH`, and run in the current folder.
    pub fn command(mut argv: Vec<OsString>) -> Result<Self> {
        let name = argv.first_mut().ok_or_else(|| Error::input("the command is empty"))?;
        let found = which::which(&name).map_err(|_| {
            let hint =
                if Path::new(name).is_file() { "; a source file goes before `--`" } else { "" };
            Error::input(format!(
                "the command `{}` was not found, or is not executable{hint}",
                name.display()
            ))
        })?;
        *name = found.into();
        let mentioned = argv.iter().map(PathBuf::from).filter(|path| path.is_file()).collect();
        let folder = std::env::current_dir().cannot("find the current folder")?;
        Ok(Self { folder: Some(folder), dependencies: mentioned, ..Self::executable(argv, None)? })
    }

    /// Furnishes an empty scratch folder, and says how to start the program in it.
    pub(super) fn launch(
        &self,
        scratch: &Path,
        memory_mib: u64,
        arguments: &[OsString],
    ) -> Result<Launch> {
        match &self.companions {
            Some(Companions::Copied(folder)) => files::copy_folder(folder, scratch)?,
            Some(Companions::Linked(folder)) => {
                for path in files::list(folder)? {
                    std::os::unix::fs::symlink(&path, scratch.join(files::name_of(&path)))
                        .writing(scratch)?;
                }
            }
            None => {}
        }
        let stack_kib = memory_mib.min(LARGEST_RUNTIME_STACK_MIB) * 1024;
        let sizes = [("memory_mib", memory_mib), ("stack_kib", stack_kib)];
        let values = self
            .values
            .iter()
            .cloned()
            .chain(sizes.map(|(name, size)| (name, vec![size.to_string().into()])));
        let mut argv = self.command.expand(&values.collect());
        if let (Some(first), Some(runtime)) = (argv.first_mut(), &self.runtime) {
            *first = runtime.into();
        }
        argv.extend_from_slice(arguments);
        let mut launch = Launch {
            argv,
            folder: self.folder.as_deref().unwrap_or(scratch).into(),
            stack_bytes: Some(memory_mib.saturating_mul(MIB)),
            ..Launch::default()
        };
        if let Some(readable) = &self.readable {
            sandbox::confine(&mut launch, readable, scratch);
        }
        Ok(launch)
    }
}
