//! Building one program, or finding it in the cache.

use std::collections::BTreeMap;
use std::fs;
use std::sync::{Arc, Mutex, PoisonError};

use super::attachments;
use super::cache::Cache;
use super::cargo::Project;
use super::checks;
use super::compiler::Compilation;
use super::config::{Config, Language};
use super::headers::SearchPath;
use super::job::Job;
use super::precompiled::Precompiler;
use super::sources::Sources;
use super::toolchain::Toolchain;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::files::{self, Fingerprint};
use crate::model::cancel::Cancel;
use crate::model::recipe::Recipe;
use crate::process::program::{Companions, Program};
use crate::process::sandbox::Sandbox;

/// By language, and by whether they are for the sandbox.
type Toolchains = BTreeMap<(String, bool), Result<Arc<Toolchain>>>;

pub struct Builder {
    config: Config,
    precompiler: Precompiler,
    pub cache: Arc<Cache>,
    toolchains: Mutex<Toolchains>,
    cancel: Cancel,
}

impl Builder {
    pub fn new(cancel: &Cancel) -> Result<Self> {
        let (config, cache) = (Config::load()?, Arc::new(Cache::open(cancel)?));
        Ok(Self {
            config,
            precompiler: Precompiler::new(&cache, cancel),
            cache,
            toolchains: Mutex::default(),
            cancel: cancel.clone(),
        })
    }

    /// The text of a program that is one source file. Any other has none.
    pub fn source_of(&self, recipe: &Recipe) -> String {
        let is_source = recipe.path.is_file() && !self.is_executable(recipe);
        let text = is_source.then(|| files::read_text(&recipe.path, 64).ok()).flatten();
        crate::text::plain_line_ends(&text.unwrap_or_default())
    }

    pub fn has_line(&self, recipe: &Recipe, test: impl Fn(&str) -> bool) -> bool {
        self.source_of(recipe).lines().any(test)
    }

    fn is_executable(&self, recipe: &Recipe) -> bool {
        recipe.language.is_none()
            && self.config.of_file(&recipe.path).is_none()
            && files::is_executable(&recipe.path)
    }

    /// With a sandbox, both the compiler and the program are confined.
    pub fn build(&self, recipe: &Recipe, sandbox: Option<&Sandbox>) -> Result<Program> {
        let meta = fs::metadata(&recipe.path).reading(&recipe.path)?;
        let path = std::path::absolute(&recipe.path).reading(&recipe.path)?;
        if !meta.is_file() && !meta.is_dir() {
            return Err(Error::in_file(&recipe.path, "a program must be a file or a folder"));
        }
        if self.is_executable(recipe) {
            if recipe.attachments.iter().any(|own| own.is_main) {
                return Err(Error::in_file(
                    &recipe.path,
                    "a stub or a grader needs the source, not an executable",
                ));
            } else if recipe.is_debug {
                return Err(Error::in_file(
                    &recipe.path,
                    "--debug needs the source, not an executable",
                ));
            }
            return Program::executable(vec![path.into()], sandbox);
        }
        let project = Project::of(recipe, &path).filter(|_| self.config.leaves_projects_to_cargo());
        // Cargo fetches what a project depends on, which the sandbox forbids.
        if let Some(project) = project.as_ref().filter(|own| own.is_named && sandbox.is_none()) {
            return self.build_project(project, recipe);
        }
        let sources = Sources::read(recipe, sandbox.is_some())?;
        if recipe.scripts && (sources.has("build") || sources.has("run")) {
            return self.build_by_script(recipe, &sources);
        }
        match (self.compile(recipe, sources, sandbox), project) {
            (Err(error), Some(project)) if error.kind == ErrorKind::Compile => match sandbox {
                None => self.build_project(&project, recipe),
                Some(_) => Err(error.with_hint(
                    "under --sandbox, a Cargo project is built without its dependencies",
                )),
            },
            (built, _) => built,
        }
    }

    fn build_by_script(&self, recipe: &Recipe, sources: &Sources) -> Result<Program> {
        let mut key = Fingerprint::default();
        let search = SearchPath::new(Vec::new());
        sources.add_to(key.add("script"));
        search.add_to(&mut key);
        let entry = self.cache.entry(&key, |folder| {
            sources.write_to(folder)?;
            if sources.has("build") {
                let argv = vec![folder.join("build").into()];
                Compilation { argv, folder, tools: None, search: &search, recipe }
                    .run(&self.cancel)?;
            }
            if !files::is_executable(&folder.join("run")) {
                return Err(Error::judge(format!(
                    "{}: `build` made no executable `run`",
                    recipe.path.display()
                )));
            }
            Ok(search.dependencies(folder, &[]))
        })?;
        let mut program = Program::executable(vec![entry.folder.join("run").into()], None)?;
        program.companions = Some(Companions::Linked(entry.folder));
        Ok(program)
    }

    fn compile(
        &self,
        recipe: &Recipe,
        mut sources: Sources,
        sandbox: Option<&Sandbox>,
    ) -> Result<Program> {
        let language = sources.language(recipe, &self.config)?;
        attachments::attach(&mut sources, &language, recipe, &self.config)?;
        sources.adapt_to(&language, recipe)?;
        let toolchain = self.toolchain(&language, sandbox.is_some())?;
        let job = Job::new(recipe, &language, &toolchain, sources, sandbox)?;
        let run = |job: &Job<'_>| job.run(&self.cache, &self.precompiler, &self.cancel);
        if !recipe.is_debug {
            return run(&job);
        }
        match checks::deepen(&job, &self.cache)?.as_ref().map(run) {
            Some(Err(error)) if error.kind == ErrorKind::Compile => run(&job),
            Some(built) => built,
            None => run(&job),
        }
    }

    fn build_project(&self, project: &Project, recipe: &Recipe) -> Result<Program> {
        let language = self.config.named("cargo").unwrap_or_default();
        let toolchain = self.toolchain(&language, false)?;
        project.build(recipe, &language, &toolchain, &self.cache, &self.cancel)
    }

    /// Whether a header is still being precompiled. Dropping the builder waits for it.
    pub fn is_busy(&self) -> bool {
        self.precompiler.is_busy()
    }

    fn toolchain(&self, language: &Language, sandboxed: bool) -> Result<Arc<Toolchain>> {
        let mut known = self.toolchains.lock().unwrap_or_else(PoisonError::into_inner);
        let find = || Toolchain::find(language, sandboxed, &self.cancel).map(Arc::new);
        known.entry((language.name.clone(), sandboxed)).or_insert_with(find).clone()
    }
}
