//! Builds one program in the way that its files call for, or finds it in the cache.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::cache::Cache;
use super::cargo::CargoProject;
use super::choice::{self, Variant};
use super::compiler::Compilation;
use super::config::LanguageConfig;
use super::headers::SearchPath;
use super::job::BuildJob;
use super::known_language::KnownLanguage;
use super::language::Language;
use super::precompiled::Precompiler;
use super::script_tools::ScriptTools;
use super::sources::Sources;
use super::toolchain::Toolchain;
use super::{attachments, debug_checks, fallback, interpreter, neighbours};
use crate::error::{Error, ErrorContext, ErrorKind, Result};
use crate::files::{self, Fingerprint};
use crate::model::cancel::CancelToken;
use crate::model::debugging::DebuggerTarget;
use crate::model::flag::Flag;
use crate::model::recipe::{BuildLimits, Recipe};
use crate::os::ConfinedRole;
use crate::process::program::{CompanionFiles, Program};
use crate::process::sandbox::{Sandbox, SandboxAccess};

/// The variants to try with a compiler that is older than the usual standard, as MinGW often is.
const OLD_STANDARDS: &[&str] = &["cpp17", "cpp14", "c11"];

/// The result of each search for a toolchain, by the language's name and whether it is sandboxed.
type Toolchains = BTreeMap<(String, bool), Result<Arc<Toolchain>>>;

/// Builds programs. Several threads may use one builder at the same time.
pub struct Builder {
    config: Arc<LanguageConfig>,
    precompiler: Precompiler,
    pub cache: Arc<Cache>,
    toolchains: Mutex<Toolchains>,
    script_tools: OnceLock<Result<ScriptTools>>,
    cancel: CancelToken,
}

impl Builder {
    pub fn new(cancel: &CancelToken) -> Result<Self> {
        let config = Arc::new(LanguageConfig::load()?);
        let cache = Arc::new(Cache::open(cancel)?);
        Ok(Self {
            config,
            precompiler: Precompiler::new(&cache, cancel),
            cache,
            toolchains: Mutex::default(),
            script_tools: OnceLock::new(),
            cancel: cancel.clone(),
        })
    }

    /// The text of a program that is one source file. It is empty for a folder or an executable.
    pub fn source_of(&self, recipe: &Recipe) -> String {
        if !recipe.path.is_file() || self.is_executable(recipe) {
            return String::new();
        }
        files::read_text(&recipe.path, 64).unwrap_or_default()
    }

    /// Whether a header is still being precompiled. Dropping the builder waits for it.
    pub fn is_busy(&self) -> bool {
        self.precompiler.is_busy()
    }

    /// Builds the program. With a sandbox, both the compiler and the program are confined.
    pub fn build(&self, recipe: &Recipe, sandbox: Option<&Sandbox>) -> Result<Program> {
        let metadata = fs::metadata(&recipe.path).reading(&recipe.path)?;
        let path = std::path::absolute(&recipe.path).reading(&recipe.path)?;
        if !metadata.is_file() && !metadata.is_dir() {
            return Err(Error::in_file(&recipe.path, "a program must be a file or a folder"));
        }
        if self.is_executable(recipe) {
            let mut program = ready_made_program(recipe, path, sandbox)?;
            if files::begins_with(&recipe.path, b"#!") {
                self.give_tools_to_script(&mut program, sandbox)?;
            }
            interpreter::check(&recipe.path, &recipe.path, program.files.access.as_ref())?;
            return Ok(program);
        }
        let project = if self.config.leaves_projects_to_cargo() {
            CargoProject::of(recipe, &path)
        } else {
            None
        };
        // Cargo fetches what a project depends on, which the sandbox forbids.
        if let Some(project) = &project
            && project.is_named_by_user
            && sandbox.is_none()
        {
            return self.build_with_cargo(project, recipe);
        }
        let sources = Sources::read(recipe, &self.config, sandbox)?;
        if recipe.layout.obeys_scripts && (sources.has("build") || sources.has("run")) {
            return self.build_by_script(recipe, &sources, sandbox);
        }
        let error = match self.compile(recipe, sources, sandbox) {
            Ok(program) => return Ok(program),
            Err(error) => error,
        };
        if let Some(project) = &project
            && error.is_compile_error()
        {
            // The file does not compile alone, so it may need its project's dependencies.
            return match sandbox {
                None => self.build_with_cargo(project, recipe),
                Some(sandbox) => Err(lacks_dependencies(error, sandbox)),
            };
        }
        if recipe.additions.attachments.is_empty() {
            return Err(error);
        }
        Err(attachments::assign_blame(error, recipe, &self.source_of(recipe)))
    }

    /// Whether the recipe names a file that is run as it is.
    pub fn is_executable(&self, recipe: &Recipe) -> bool {
        recipe.language.is_none()
            && self.config.of_file(&recipe.path).is_none()
            && files::is_executable(&recipe.path)
            // Some file systems and archives mark every file as executable.
            && (!recipe.layout.is_from_icpc || files::begins_as_a_program(&recipe.path))
    }

    /// Builds a package's folder that has its own `build` or `run` script.
    fn build_by_script(
        &self,
        recipe: &Recipe,
        sources: &Sources,
        sandbox: Option<&Sandbox>,
    ) -> Result<Program> {
        let search = SearchPath::new(Vec::new());
        let mut key = Fingerprint::default();
        key.add(if sandbox.is_some() { "confined script" } else { "script" });
        sources.add_to(&mut key);
        search.add_to(&mut key);
        let cancel = &self.cancel.until(recipe.limits.end);
        let entry = self.cache.entry_until(&key, cancel, |folder| {
            sources.write_to(folder)?;
            if sources.has("build") {
                let argv = vec![folder.join("build").into()];
                let (mut access, mut environment) = (None, Vec::new());
                if let Some(sandbox) = sandbox {
                    let tools = self.script_tools()?;
                    let of_program = sandbox.access(sandbox.readable(&tools.prefixes)?);
                    access = Some(SandboxAccess { role: ConfinedRole::BuildScript, ..of_program });
                    environment = tools.environment;
                }
                let name = recipe.path.join("build");
                interpreter::check(&folder.join("build"), &name, access.as_ref())?;
                Compilation { argv, environment, folder, access, search: &search, recipe }
                    .run(cancel)?;
            }
            if !files::is_executable(&folder.join("run")) {
                return Err(Error::judge(format!(
                    "{}: `build` made no executable `run`",
                    recipe.path.display()
                )));
            }
            Ok(search.dependencies(folder, &[], &[]))
        })?;
        let mut program = Program::executable(vec![entry.folder.join("run").into()], None)?;
        if let Some(sandbox) = sandbox {
            // `run` may be a link to any file, so the folder is shown, and not the file.
            let needed = sandbox.readable(&[])?.into_iter().chain([entry.folder.clone()]);
            program.files.access = Some(sandbox.access(needed));
        }
        self.give_tools_to_script(&mut program, sandbox)?;
        let name = recipe.path.join("run");
        interpreter::check(&program.first_word(), &name, program.files.access.as_ref())?;
        program.origin.built_from = sources.origins();
        program.files.companions = Some(CompanionFiles::Linked(entry.folder));
        Ok(program)
    }

    /// Lets a script of the problem's call the usual compilers and interpreters in the sandbox.
    fn give_tools_to_script(&self, script: &mut Program, sandbox: Option<&Sandbox>) -> Result<()> {
        if let (Some(sandbox), Some(access)) = (sandbox, &mut script.files.access)
            && sandbox.is_for_problem()
        {
            let tools = self.script_tools()?;
            access.readable.extend(sandbox.readable(&tools.prefixes)?);
            access.readable.sort();
            access.readable.dedup();
            script.command.environment.extend(tools.environment);
        }
        Ok(())
    }

    fn script_tools(&self) -> Result<ScriptTools> {
        self.script_tools.get_or_init(|| ScriptTools::find(&self.config, &self.cancel)).clone()
    }

    fn build_with_cargo(&self, project: &CargoProject, recipe: &Recipe) -> Result<Program> {
        let language = self.config.named(KnownLanguage::Cargo.name()).unwrap_or_default();
        let toolchain = self.toolchain(&language, false)?;
        project.build(
            recipe,
            &language,
            &toolchain,
            &self.cache,
            &self.cancel.until(recipe.limits.end),
        )
    }

    /// Compiles the sources with the first variant of their language that takes them.
    fn compile(
        &self,
        recipe: &Recipe,
        mut sources: Sources,
        sandbox: Option<&Sandbox>,
    ) -> Result<Program> {
        let variants = choice::variants(&mut sources, recipe, &self.config)?;
        let build = |variant: &Variant| {
            self.compile_as(&variant.language, recipe, sources.clone(), sandbox)
        };
        if let [only] = &variants[..] {
            let is_standard_open =
                recipe.variants.is_empty() && recipe.language.is_none() && !only.language.is_custom;
            return match build(only) {
                Err(error)
                    if is_standard_open && fallback::lacks_standard(&only.language, &error) =>
                {
                    let recipe = Recipe { variants: OLD_STANDARDS, ..recipe.clone() };
                    self.compile(&recipe, sources, sandbox)
                }
                result => result,
            };
        }
        let version = &self.toolchain(&variants[0].language, sandbox.is_some())?.version;
        let mut key = Fingerprint::default();
        sources.add_to(&mut key);
        let unlimited = Recipe { limits: BuildLimits::default(), ..recipe.clone() };
        key.add(format!("variant {version} {unlimited:?} {}", sandbox.is_some()));
        let cancel = &self.cancel.until(recipe.limits.end);
        fallback::build_with_first_fit(&variants, recipe, &self.cache, &key, cancel, build)
    }

    fn compile_as(
        &self,
        language: &Language,
        recipe: &Recipe,
        mut sources: Sources,
        sandbox: Option<&Sandbox>,
    ) -> Result<Program> {
        attachments::attach(&mut sources, language, recipe, &self.config)?;
        sources.adapt_to(language, recipe)?;
        let toolchain = self.toolchain(language, sandbox.is_some())?;
        let mut job = BuildJob::new(recipe, language, &toolchain, sources, sandbox)?;
        job.supply_bits_header(&self.cache)?;
        neighbours::guard(&mut job, &self.cache)?;
        if recipe.compiler.is_debug
            && let Some(checked_job) = debug_checks::with_further_checks(&job, &self.cache)?
        {
            match self.run(&checked_job) {
                // Not every program compiles with the further checks.
                Err(error) if error.is_compile_error() => {}
                result => return result,
            }
        }
        self.run(&job)
    }

    /// Runs a job, and runs it again on a copy of the source if a neighbour may have broken it.
    fn run(&self, job: &BuildJob<'_>) -> Result<Program> {
        let cancel = &self.cancel.until(job.recipe.limits.end);
        job.run(&self.cache, &self.precompiler, cancel).or_else(|error| {
            match neighbours::retry_on_a_copy(job, &error) {
                Some(retry) => retry.run(&self.cache, &self.precompiler, cancel),
                None => Err(error),
            }
        })
    }

    fn toolchain(&self, language: &Language, is_sandboxed: bool) -> Result<Arc<Toolchain>> {
        let mut toolchains = self.toolchains.lock().unwrap_or_else(PoisonError::into_inner);
        let find = || Toolchain::find(language, is_sandboxed, &self.cancel).map(Arc::new);
        toolchains.entry((language.name.clone(), is_sandboxed)).or_insert_with(find).clone()
    }
}

/// Explains why a source in a Cargo project does not compile in the sandbox. That is no fault of a
/// judge's, which may need its dependencies by right.
fn lacks_dependencies(error: Error, sandbox: &Sandbox) -> Error {
    let cause =
        format!("under {}, a Cargo project is built without its dependencies", Flag::Sandbox);
    if !sandbox.is_for_problem() {
        return error.with_hint(&cause);
    }
    let advice = format!("build it yourself and name the executable, or pass {}", Flag::TrustJudge);
    error.with_hint(&format!("{cause}; {advice}")).with_kind(ErrorKind::Input)
}

/// The program for the executable at the absolute `path`, which needs no build.
fn ready_made_program(
    recipe: &Recipe,
    path: PathBuf,
    sandbox: Option<&Sandbox>,
) -> Result<Program> {
    if recipe.additions.attachments.iter().any(|attachment| attachment.is_main) {
        let cause = "a stub or a grader needs the source, not an executable";
        return Err(Error::in_file(&recipe.path, cause));
    }
    if recipe.compiler.is_debug {
        let cause = format!("{} needs the source, not an executable", Flag::Debug);
        return Err(Error::in_file(&recipe.path, cause));
    }
    let mut program = Program::executable(vec![path.clone().into()], sandbox)?;
    if !files::begins_with(&path, b"#!") {
        program.diagnosis.debugger_target = Some(DebuggerTarget::Native { main: "main" });
    }
    program.origin.scripts_in_place = vec![path];
    Ok(program)
}
