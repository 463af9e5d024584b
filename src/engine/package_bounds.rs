//! Checks that a stranger's package names no file outside its own folder.
//!
//! colloq reads a package's cases and sources with the user's rights, and hands them to the package's
//! programs. So a link or a `..` in the package would get any file past the sandbox.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, ErrorContext, Result};
use crate::formats::package::BENCHMARK_SOLUTIONS;
use crate::model::flag::Flag;
use crate::model::problem::Problem;
use crate::model::recipe::Recipe;

pub struct PackageBounds {
    /// The real path of the package's folder.
    pub root: PathBuf,
}

impl PackageBounds {
    /// Fails if the folder has a link that leads out of it, or a special file such as a named pipe.
    pub fn of_folder(folder: &Path) -> Result<Self> {
        let bounds = Self { root: fs::canonicalize(folder).reading(folder)? };
        for entry in walkdir::WalkDir::new(folder) {
            let entry = entry.reading(folder)?;
            let kind = entry.file_type();
            if kind.is_symlink() {
                bounds.check_path(entry.path())?;
            } else if !kind.is_file() && !kind.is_dir() {
                return Err(refusal(entry.path(), "this is neither a file nor a folder"));
            }
        }
        Ok(bounds)
    }

    /// Fails if the package's metadata has named a file outside it.
    pub fn check_problem(&self, problem: &Problem) -> Result<()> {
        let cases = &problem.cases;
        for case in &cases.list {
            let (answer, folder) = (case.answer.as_deref(), case.solution_files.as_deref());
            let mut paths = [case.input.path(), answer, folder].into_iter().flatten();
            paths.try_for_each(|path| self.check_path(path))?;
        }
        for file in cases.generated.iter().filter_map(|call| call.output_file.as_ref()) {
            if !file
                .components()
                .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
            {
                return Err(refusal(file, "this leads outside the generator's folder"));
            }
        }
        let rules = &problem.solution_rules;
        let stubs = rules.attachments.iter().map(|attachment| &attachment.path);
        stubs.chain(&rules.included).try_for_each(|path| self.check_path(path))?;

        let generators = cases.generated.iter().map(|call| &call.generator);
        let validators = cases.validators.iter().map(|validator| &validator.recipe);
        let others = problem.scoring.grader.iter().chain(&cases.reference_solution);
        let judges = problem.judging.recipes().into_iter();
        for recipe in judges.chain(generators).chain(validators).chain(others) {
            self.check_recipe(recipe)?;
        }
        let benchmark_solutions = fs::canonicalize(self.root.join(BENCHMARK_SOLUTIONS));
        for submission in &problem.submissions {
            let path = &submission.recipe.path;
            if !benchmark_solutions.as_ref().is_ok_and(|folder| lies_in(path, folder)) {
                self.check_recipe(&submission.recipe)?;
            }
        }
        Ok(())
    }

    pub fn check_recipe(&self, recipe: &Recipe) -> Result<()> {
        let additions = &recipe.additions;
        let stubs = additions.attachments.iter().map(|attachment| &attachment.path);
        let mut paths = stubs.chain(&additions.working_files).chain([&recipe.path]);
        paths.try_for_each(|path| self.check_path(path))
    }

    /// A path that leads nowhere passes, since whatever needs it will say so.
    fn check_path(&self, path: &Path) -> Result<()> {
        if path.exists() && !lies_in(path, &self.root) {
            return Err(refusal(path, "this leads outside the package"));
        }
        Ok(())
    }
}

fn lies_in(path: &Path, real_folder: &Path) -> bool {
    fs::canonicalize(path).is_ok_and(|real| real.starts_with(real_folder))
}

fn refusal(path: &Path, cause: &str) -> Error {
    Error::in_file(path, format!("{cause}, which {} forbids", Flag::Sandbox)).with_hint(&format!(
        "if you trust the package, pass {}; otherwise put a copy of what it needs in its folder",
        Flag::TrustJudge
    ))
}
