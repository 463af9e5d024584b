//! Building the programs that came with the problem, in their sandbox if there is one.

use std::path::{Path, PathBuf};

use super::context::Engine;
use super::pool::lock;
use super::request::SandboxScope;
use crate::error::{Error, Result};
use crate::files::{self, Fingerprint};
use crate::model::flag::Flag;
use crate::model::outcome::Outcome;
use crate::model::recipe::Recipe;
use crate::process::program::Program;
use crate::process::sandbox::Sandbox;

/// The size limit for a program that the caller has given as text.
const LARGEST_TEXT_MIB: u64 = 64;

impl Engine<'_> {
    /// Builds a program on the judge's side, and sends its notes and its files to the sink. If it does
    /// not compile, that is the judge's fault.
    pub fn build_judge_program(&self, recipe: &Recipe) -> Result<Program> {
        let built =
            self.build_program(&self.judge_recipe(recipe)?, self.judge_sandbox().as_ref())?;
        let mut program = built.map_err(Error::on_judge_side)?;
        program.files.working_files.clone_from(&recipe.additions.working_files);
        self.announce_program(&program).map(|()| program)
    }

    /// Builds as [`Self::build_judge_program`] does, but sends no event and blames nobody.
    pub fn build_judge_program_quietly(&self, recipe: &Recipe) -> Result<Program> {
        self.builder.build(&self.judge_recipe(recipe)?, self.judge_sandbox().as_ref())
    }

    pub fn confines_judge(&self) -> bool {
        self.options.sandbox == SandboxScope::Everything
    }

    /// Lets the problem's programs read these files and folders, from their next build on.
    pub fn show_to_judge(&self, paths: impl IntoIterator<Item = PathBuf>) {
        lock(&self.problem_files).extend(paths);
    }

    /// A warning if the judge has rejected after it was denied something, which may be the reason.
    pub fn warning_on_denial(&self, outcome: &Outcome) -> Option<String> {
        let is_rejection = outcome.cause.ruling().is_some_and(|ruling| !ruling.is_accepted());
        let was_denied = outcome.printed.judge_stderr.contains("Permission denied");
        (self.confines_judge() && is_rejection && was_denied).then(|| {
            format!(
                "the sandbox may have denied the judge a file; if you trust it, pass {}",
                Flag::TrustJudge
            )
        })
    }

    /// The sandbox of the problem's programs, if they are confined.
    pub fn judge_sandbox(&self) -> Option<Sandbox> {
        let sandbox = self.sandbox.as_ref()?;
        self.confines_judge().then(|| sandbox.for_problem(lock(&self.problem_files).clone()))
    }

    fn judge_recipe(&self, recipe: &Recipe) -> Result<Recipe> {
        let mut recipe = Recipe { path: self.lasting_path(&recipe.path)?, ..recipe.clone() };
        recipe.compiler.header_folders.extend_from_slice(&self.options.build.include_folders);
        Ok(recipe)
    }

    /// The path itself, or for a temporary file that of a copy in the cache. What the cache knows of a
    /// program depends on its path, so a new path in each call would mean a new build in each call.
    pub fn lasting_path(&self, path: &Path) -> Result<PathBuf> {
        if !self.options.temporary_folder.as_ref().is_some_and(|folder| path.starts_with(folder)) {
            return Ok(path.to_owned());
        }
        let (name, text) = (files::name_of(path), files::read(path, LARGEST_TEXT_MIB)?);
        let fill = |folder: &Path| files::write(&folder.join(&name), &text).map(|()| Vec::new());
        let mut key = Fingerprint::default();
        key.add("text").add(&name).add(&text);
        Ok(self.builder.cache.entry(&key, fill)?.folder.join(&name))
    }
}
