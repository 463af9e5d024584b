//! Building one program, or finding it in the cache.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::cache::Cache;
use super::compiler::Compilation;
use super::config::{Config, Language};
use super::headers::{self, SearchPath};
use super::java;
use super::sources::Sources;
use super::toolchain::Toolchain;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::files::{self, Fingerprint};
use crate::model::cancel::Cancel;
use crate::model::recipe::Recipe;
use crate::process::program::{Companions, Program};
use crate::process::sandbox::Sandbox;
use crate::process::template::{Template, Values};

/// By language, and by whether they are for the sandbox.
type Toolchains = BTreeMap<(String, bool), Result<Arc<Toolchain>>>;

pub struct Builder {
    config: Config,
    pub cache: Cache,
    toolchains: Mutex<Toolchains>,
    cancel: Cancel,
}

impl Builder {
    pub fn new(cancel: &Cancel) -> Result<Self> {
        Ok(Self {
            config: Config::load()?,
            cache: Cache::open(cancel)?,
            toolchains: Mutex::default(),
            cancel: cancel.clone(),
        })
    }

    /// Whether any line of a program's source passes a test. An executable has no source.
    pub fn has_line(&self, recipe: &Recipe, test: impl Fn(&str) -> bool) -> bool {
        let is_found =
            |sources: Sources| sources.lines().any(|line| test(&String::from_utf8_lossy(line)));
        let is_source = recipe.path.is_file() && !self.is_executable(recipe);
        is_source && Sources::read(recipe, false).is_ok_and(is_found)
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
            return Program::executable(vec![path.into()], sandbox);
        }
        let sources = Sources::read(recipe, sandbox.is_some())?;
        if recipe.scripts && (sources.has("build") || sources.has("run")) {
            self.build_by_script(recipe, &sources)
        } else {
            self.compile(recipe, &path, sources, sandbox)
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
        path: &Path,
        mut sources: Sources,
        sandbox: Option<&Sandbox>,
    ) -> Result<Program> {
        let language = sources.language(recipe, &self.config)?;
        sources.adapt_to(language, recipe)?;
        let toolchain = self.toolchain(language, sandbox.is_some())?;
        let tools = sandbox.map(|sandbox| sandbox.readable(&toolchain.prefixes())).transpose()?;
        let own_folder = files::folder_of_program(path);
        let source_folder = |folder: &Path| {
            if sources.in_place { own_folder.to_owned() } else { folder.join("src") }
        };
        let names = sources.in_language(language, recipe);
        let named = [own_folder.to_owned()].into_iter().chain(recipe.header_folders.clone());
        let search = SearchPath::new(
            named.chain(headers::shared_folder()).filter(|_| tools.is_none()).collect(),
        );
        let values = |folder: &Path| -> Values {
            let paths: Vec<OsString> =
                names.iter().map(|name| source_folder(folder).join(name).into()).collect();
            vec![
                ("compiler", vec![toolchain.compiler.clone().into()]),
                (
                    "flags",
                    language
                        .flags
                        .iter()
                        .flat_map(Template::words)
                        .chain(&recipe.flags)
                        .map(Into::into)
                        .collect(),
                ),
                ("includes", search.flags()),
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
        search.add_to(&mut key);
        let entry = self.cache.entry(&key, |folder| {
            if !sources.in_place {
                sources.write_to(&source_folder(folder))?;
            }
            let argv = build.expand(&values(folder));
            if !argv.is_empty() {
                let (argv, tools) = (argv.clone(), tools.as_deref());
                Compilation { argv, folder, tools, search: &search, recipe }.run(&self.cancel)?;
            }
            Ok(search.dependencies(folder, &argv))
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
        for (_, source) in values.iter_mut().filter(|(name, _)| *name == "source") {
            source.splice(..0, recipe.host.clone().map(Into::into));
        }
        let mut program = Program::from_template(run, values, toolchain.runtime.clone());
        program.companions =
            sources.has_companions().then(|| Companions::Copied(source_folder(&entry.folder)));
        program.readable = tools.map(|tools| [tools, vec![entry.folder]].concat());
        program.is_hosted = recipe.host.is_some();
        program.flush_advice.clone_from(&language.flush);
        program.out_of_heap.clone_from(&language.out_of_heap);
        program.dependencies = entry.dependencies;
        Ok(program)
    }

    fn toolchain(&self, language: &Language, sandboxed: bool) -> Result<Arc<Toolchain>> {
        let mut known = self.toolchains.lock().unwrap_or_else(PoisonError::into_inner);
        let find = || Toolchain::find(language, sandboxed, &self.cancel).map(Arc::new);
        known.entry((language.name.clone(), sandboxed)).or_insert_with(find).clone()
    }
}
