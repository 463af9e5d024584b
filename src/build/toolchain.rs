//! Finds a language's tools on this machine.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::language::Language;
use crate::error::{Error, ErrorKind, Result};
use crate::files;
use crate::model::cancel::CancelToken;
use crate::model::limits::JudgeLimits;
use crate::os::Launch;
use crate::os::files::{FileStamp, plain_path};
use crate::process::runner::Runner;
use crate::process::template::CommandTemplate;

/// The installed programs that build and run one language.
pub struct Toolchain {
    /// The compiler or the interpreter.
    pub compiler: PathBuf,
    /// The program that the `run` command starts with, if that is a name such as `java`.
    pub runtime: Option<PathBuf>,
    /// A text for cache keys, which changes when the compiler does. It includes what the compiler
    /// prints as its version.
    pub version: String,
}

/// What a tool printed on stdout, or else a sentence on how it failed.
type ToolAnswer = Result<String, String>;

impl Toolchain {
    pub fn find(language: &Language, is_sandboxed: bool, cancel: &CancelToken) -> Result<Self> {
        let mut compiler = find_compiler(language)?;
        // A version manager's shim takes longer to start than a tiny case runs, and cannot work in
        // the sandbox.
        let starts_for_each_case = language.run_mentions("compiler");
        if starts_for_each_case || is_sandboxed {
            compiler = look_behind_shim(compiler, language, cancel)?;
        }
        let real_path =
            plain_path(&fs::canonicalize(&compiler).unwrap_or_else(|_| compiler.clone()));
        let stamp = FileStamp::of(&real_path);
        let printed_version = match &language.version {
            Some(arguments) => Some(ask(&compiler, arguments, cancel)?),
            None => None,
        };
        Ok(Self {
            runtime: find_runtime(language, &real_path)?,
            version: format!("{real_path:?} {stamp:?} {printed_version:?}"),
            compiler,
        })
    }

    /// The folders that the tools are installed in.
    pub fn prefixes(&self) -> Vec<PathBuf> {
        let tools = std::iter::once(&self.compiler).chain(&self.runtime);
        tools.flat_map(|tool| prefixes_of(tool)).collect()
    }
}

/// The folder that a tool is installed in, such as `/usr`, and that of the file which it links to. A
/// tool that is not in a `bin` folder stands for itself.
pub fn prefixes_of(tool: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let prefix = |tool: PathBuf| match tool.parent() {
        Some(folder) if folder.ends_with("bin") => files::folder_of(folder).to_owned(),
        _ => tool,
    };
    [tool.to_owned()].into_iter().chain(fs::canonicalize(tool)).map(prefix)
}

pub fn find_compiler(language: &Language) -> Result<PathBuf> {
    let name = (language.compiler.as_deref())
        .or_else(|| program_name(language.build.as_ref()?))
        .or_else(|| program_name(language.run.as_ref()?));
    find_on_path(name.unwrap_or_default(), language)
        .or_else(|error| find_fallback(language).ok_or(error))
}

fn find_fallback(language: &Language) -> Option<PathBuf> {
    which::which(language.fallback.as_ref()?).ok()
}

/// Asks a compiler, which may be a shim, where the real one is.
pub fn look_behind_shim(
    compiler: PathBuf,
    language: &Language,
    cancel: &CancelToken,
) -> Result<PathBuf> {
    let Some(arguments) = &language.locate else { return Ok(compiler) };
    let mut answer = ask(&compiler, arguments, cancel)?;
    // On Windows, `python` may be a stub that only points to the Store.
    if answer.is_err()
        && let Some(fallback) = find_fallback(language)
    {
        answer = ask(&fallback, arguments, cancel)?;
    }
    // The answer is either the program itself, or the prefix that it is installed under.
    let named = PathBuf::from(answer.map_err(|cause| not_installed(&cause, language))?);
    let under_prefix = named.join("bin").join(files::name_of(&compiler));
    let real = [named, under_prefix].into_iter().find(|path| files::is_executable(path));
    Ok(real.unwrap_or(compiler))
}

fn find_runtime(language: &Language, compiler: &Path) -> Result<Option<PathBuf>> {
    let Some(name) = language.run.as_ref().and_then(program_name) else { return Ok(None) };
    // The runtime beside the compiler is preferred, since an older JVM would refuse its classes.
    let beside_compiler = files::folder_of(compiler).join(format!("{name}{EXE_SUFFIX}"));
    if language.build.is_some() && files::is_executable(&beside_compiler) {
        Ok(Some(beside_compiler))
    } else {
        find_on_path(name, language).map(Some)
    }
}

/// The first word of a command, unless it has a placeholder.
fn program_name(command: &CommandTemplate) -> Option<&str> {
    command.words().first().map(String::as_str).filter(|word| !word.contains('{'))
}

fn find_on_path(name: &str, language: &Language) -> Result<PathBuf> {
    which::which(name).map_err(|_| not_installed(&format!("`{name}` was not found"), language))
}

fn not_installed(cause: &str, language: &Language) -> Error {
    let install = language.install.as_deref().unwrap_or("it");
    let name = &language.name;
    let advice = format!(
        "install {install}, or name another `compiler` under [languages.{name}] in colloq.toml"
    );
    Error::new(ErrorKind::NoToolchain, format!("{cause}: {advice}"))
}

/// Runs a tool in the current folder, where a version manager looks for its settings.
fn ask(tool: &Path, arguments: &CommandTemplate, cancel: &CancelToken) -> Result<ToolAnswer> {
    let mut argv = vec![OsString::from(tool)];
    argv.extend(arguments.words().iter().map(OsString::from));
    let launch = Launch { argv, folder: ".".into(), ..Launch::default() };
    let finished =
        Runner::default().run_to_completion(launch, b"", JudgeLimits::default(), cancel)?;
    Ok(match finished.failure() {
        Some(failure) => Err(format!("{} {failure} ({})", tool.display(), finished.stderr)),
        None => Ok(finished.stdout_text()),
    })
}
