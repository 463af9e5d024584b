//! Turning a path into a [`Program`].

mod cache;
mod config;
mod depfile;
mod java;
mod sources;
mod template;
mod toolchain;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use cache::Cache;
pub use config::Config;
use config::Language;
use sources::Sources;
pub use sources::substitute;
pub use template::{Template, Values};
use toolchain::Toolchain;

use super::keeper::{Keeper, Launch, Status};
use super::limits::JudgeLimits;
use super::program::{Companions, Program};
use super::sandbox::{self, Sandbox};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::files::{self, Fingerprint};

const BUILD_LIMITS: JudgeLimits = JudgeLimits { time: Duration::from_secs(180), memory_mib: 4096 };

/// What to build, and how a package wants it built.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// A source file, an executable, or a folder that is one program.
    pub path: PathBuf,
    /// A language's name, where the extension is not to decide.
    pub language: Option<String>,
    /// The main file or class.
    pub entry: Option<String>,
    /// An ICPC package's `include` folder.
    pub included: Option<PathBuf>,
    pub header_folders: Vec<PathBuf>,
    pub constants: BTreeMap<String, String>,
    /// Whether a folder's `build` and `run` scripts are obeyed.
    pub scripts: bool,
    /// Its neighbours are other people's programs, which a script must not import by accident.
    pub alone: bool,
    pub sandbox: Option<Sandbox>,
}

impl Recipe {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }
}

/// By language, and by whether they are for the sandbox.
type Toolchains = BTreeMap<(String, bool), Result<Arc<Toolchain>>>;

pub struct Builder {
    config: Config,
    pub cache: Cache,
    toolchains: Mutex<Toolchains>,
}

impl Builder {
    pub fn new() -> Result<Self> {
        Ok(Self { config: Config::load()?, cache: Cache::open()?, toolchains: Mutex::default() })
    }

    pub fn build(&self, recipe: &Recipe) -> Result<Program> {
        let meta = fs::metadata(&recipe.path).reading(&recipe.path)?;
        let path = std::path::absolute(&recipe.path).reading(&recipe.path)?;
        if !meta.is_file() && !meta.is_dir() {
            return Err(Error::in_file(&recipe.path, "a program must be a file or a folder"));
        }
        if recipe.language.is_none()
            && self.config.of_file(&path).is_none()
            && files::is_executable(&path)
        {
            return Program::executable(vec![path.into()], recipe.sandbox.as_ref());
        }
        let sources = Sources::read(recipe)?;
        if recipe.scripts && (sources.has("build") || sources.has("run")) {
            self.build_by_script(recipe, &sources)
        } else {
            self.compile(recipe, &path, sources)
        }
    }

    fn build_by_script(&self, recipe: &Recipe, sources: &Sources) -> Result<Program> {
        let mut key = Fingerprint::default();
        sources.add_to(key.add("script"));
        let entry = self.cache.entry(&key, |folder| {
            sources.write_to(folder)?;
            if sources.has("build") {
                run_build(vec![folder.join("build").into()], folder, None, recipe)?;
            }
            if !files::is_executable(&folder.join("run")) {
                return Err(Error::judge(format!(
                    "{}: `build` made no executable `run`",
                    recipe.path.display()
                )));
            }
            Ok(Vec::new())
        })?;
        let mut program = Program::executable(vec![entry.folder.join("run").into()], None)?;
        program.companions = Some(Companions::Linked(entry.folder));
        Ok(program)
    }

    fn compile(&self, recipe: &Recipe, path: &Path, mut sources: Sources) -> Result<Program> {
        let language = sources.language(recipe, &self.config)?;
        sources.adapt_to(language, recipe)?;
        let toolchain = self.toolchain(language, recipe.sandbox.is_some())?;
        let tools = recipe
            .sandbox
            .as_ref()
            .map(|sandbox| sandbox.readable(&toolchain.prefixes()))
            .transpose()?;
        let own_folder = folder_of_program(path);
        let source_folder = |folder: &Path| {
            if sources.in_place { own_folder.to_owned() } else { folder.join("src") }
        };
        let names = sources.in_language(language, recipe);
        let header_folders =
            if tools.is_some() { Vec::new() } else { header_folders(recipe, own_folder) };
        let includes: Vec<OsString> =
            header_folders.iter().flat_map(|folder| ["-I".into(), folder.into()]).collect();
        let values = |folder: &Path| -> Values {
            let paths: Vec<OsString> =
                names.iter().map(|name| source_folder(folder).join(name).into()).collect();
            vec![
                ("compiler", vec![toolchain.compiler.clone().into()]),
                (
                    "flags",
                    language.flags.iter().flat_map(Template::words).map(Into::into).collect(),
                ),
                ("includes", includes.clone()),
                ("source", paths.iter().take(1).cloned().collect()),
                ("sources", paths),
                ("output", vec![folder.join("program").into()]),
                ("deps", vec![folder.join("program.d").into()]),
                ("dir", vec![folder.into()]),
            ]
        };
        let build = language.build.clone().unwrap_or_default();

        let mut key = Fingerprint::default();
        key.add(format!(
            "{:?} {} {}",
            build.expand(&values(Path::new(""))),
            toolchain.version,
            tools.is_some()
        ));
        sources.add_to(&mut key);
        let entry = self.cache.entry(&key, |folder| {
            if !sources.in_place {
                sources.write_to(&source_folder(folder))?;
            }
            if !build.words().is_empty() {
                run_build(build.expand(&values(folder)), folder, tools.as_deref(), recipe)?;
            }
            Ok(depfile::dependencies(folder, &header_folders))
        })?;

        let run = language.run.clone().unwrap_or_else(|| Template::of("{output}"));
        let mut values = values(&entry.folder);
        if run.mentions("class") {
            let preferred =
                recipe.entry.clone().or_else(|| names.first().map(|name| files::stem_of(name)));
            let class = java::main_class(&entry.folder, &preferred.unwrap_or_default());
            let no_main = || {
                Error::new(
                    ErrorKind::Compile,
                    format!("{} has no `main` method", recipe.path.display()),
                )
            };
            values.push(("class", vec![class.ok_or_else(no_main)?.into()]));
        }
        let mut program = Program::from_template(run, values, toolchain.runtime.clone());
        program.companions =
            sources.has_companions().then(|| Companions::Copied(source_folder(&entry.folder)));
        program.readable = tools.map(|tools| [tools, vec![entry.folder]].concat());
        program.flush_advice.clone_from(&language.flush);
        program.includes_testlib = sources.includes_testlib();
        program.dependencies = entry.dependencies;
        Ok(program)
    }

    fn toolchain(&self, language: &Language, sandboxed: bool) -> Result<Arc<Toolchain>> {
        let mut known = super::pool::lock(&self.toolchains);
        let find = || Toolchain::find(language, sandboxed).map(Arc::new);
        known.entry((language.name.clone(), sandboxed)).or_insert_with(find).clone()
    }
}

fn folder_of_program(path: &Path) -> &Path {
    if path.is_dir() { path } else { files::folder_of(path) }
}

fn shared_headers() -> Option<PathBuf> {
    config::user_folder().map(|folder| folder.join("include"))
}

fn header_folders(recipe: &Recipe, own_folder: &Path) -> Vec<PathBuf> {
    let folders = [own_folder.to_owned()]
        .into_iter()
        .chain(recipe.header_folders.clone())
        .chain(shared_headers());
    folders.filter_map(|folder| std::path::absolute(folder).ok()).collect()
}

/// Runs a compiler or a build script in `folder`: confined to it and to `tools`, if there are any.
fn run_build(
    argv: Vec<OsString>,
    folder: &Path,
    tools: Option<&[PathBuf]>,
    recipe: &Recipe,
) -> Result<()> {
    // Each source would overwrite a file of dependencies, so GCC prints them instead.
    let prints_dependencies = argv.windows(2).any(|pair| pair == ["-MF", "-"]);
    let mut keeper = Keeper::new()?;
    let scratch = keeper.fresh_folder("scratch")?;
    let environment = vec![("TMPDIR".into(), scratch.clone().into())];
    let mut launch = Launch { argv, folder: folder.into(), environment, ..Launch::default() };
    if let Some(tools) = tools {
        sandbox::confine_build(&mut launch, tools, &scratch, folder);
    }
    let finished = keeper.complete(launch, b"", BUILD_LIMITS)?;
    if prints_dependencies {
        files::write(&folder.join("program.d"), finished.output("the compiler's output", 16)?)?;
    }
    let Some(failure) = finished.failure() else { return Ok(()) };

    let name = recipe.path.display();
    let own_folder = folder_of_program(&recipe.path);
    let printed = if prints_dependencies { String::new() } else { finished.stdout_text() };
    let words = format!("{printed}\n{}", finished.stderr);
    let words =
        words.trim().replace(&*folder.join("src").to_string_lossy(), &own_folder.to_string_lossy());
    if words.contains("testlib.h: No such file") || words.contains("'testlib.h' file not found") {
        let shared = shared_headers()
            .map(|folder| format!(" or in {}", folder.display()))
            .unwrap_or_default();
        let source = "https://github.com/MikeMirzayanov/testlib";
        Err(Error::input(format!(
            "{name} needs testlib.h: get it from {source} and put it beside that file{shared}"
        )))
    } else if finished.status == Ok(Status::Code(127)) && !recipe.scripts {
        // A wrapper script has not found the real compiler.
        Err(Error::new(
            ErrorKind::NoToolchain,
            format!("the compiler for {name} is not fully installed: {words}"),
        ))
    } else if words.contains("No space left on device") && is_full(&[folder, &scratch]) {
        Err(Error::input(format!(
            "cannot build {name} in {}: No space left on device",
            folder.display()
        )))
    } else {
        Err(Error::new(
            ErrorKind::Compile,
            format!("{name} does not compile: the compiler {failure}\n{words}"),
        ))
    }
}

/// A compiler quotes source text, so its words alone do not prove that a disk is full. It also
/// removes what it wrote, so some room is left.
fn is_full(folders: &[&Path]) -> bool {
    let room = |folder: &&Path| {
        rustix::fs::statvfs(*folder).map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize))
    };
    folders.iter().any(|folder| room(folder).is_ok_and(|bytes| bytes < 64 * files::MIB))
}

/// For the fuzzer.
#[cfg(fuzzing)]
pub fn parse_all(text: &str) {
    let _ = (
        Config::built_in().apply(text, Path::new("")),
        java::public_class(text),
        depfile::words(text.as_bytes()),
    );
}
