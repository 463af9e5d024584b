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

const LINK: &str = "this link may lead to anyone's files";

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
        let benchmark_solutions = self.root.join(BENCHMARK_SOLUTIONS);
        let real_solutions = fs::canonicalize(&benchmark_solutions);
        for submission in &problem.submissions {
            if real_solutions.as_ref().is_ok_and(|folder| lies_in(&submission.recipe.path, folder))
            {
                self.check_benchmark_folder(&benchmark_solutions)?;
            } else {
                self.check_recipe(&submission.recipe)?;
            }
        }
        Ok(())
    }

    pub fn check_recipe(&self, recipe: &Recipe) -> Result<()> {
        for folder in &recipe.compiler.header_folders {
            self.check_benchmark_folder(folder)?;
        }
        let additions = &recipe.additions;
        let stubs = additions.attachments.iter().map(|attachment| &attachment.path);
        let mut paths = stubs.chain(&additions.working_files).chain([&recipe.path]);
        paths.try_for_each(|path| self.check_path(path))
    }

    /// A benchmark keeps some folders beside its problems, at fixed paths such as `../../judge/include`.
    /// Fails if a part of such a path is a link.
    fn check_benchmark_folder(&self, folder: &Path) -> Result<()> {
        let mut parts = folder.ancestors().take_while(|part| part.file_name().is_some());
        match parts.find(|part| part.is_symlink()) {
            Some(link) if folder.exists() && !lies_in(folder, &self.root) => {
                Err(refusal(link, LINK))
            }
            _ => Ok(()),
        }
    }

    /// A path that leads nowhere passes, since whatever needs it will say so.
    fn check_path(&self, path: &Path) -> Result<()> {
        if path.exists() && !lies_in(path, &self.root) {
            return Err(refusal(path, "this leads outside the package"));
        }
        Ok(())
    }
}

/// Checks a judge's program, a case file or a folder that the user has named, and that may have come from
/// a stranger too.
pub fn check_named(path: &Path) -> Result<()> {
    if path.is_dir() {
        PackageBounds::of_folder(path).map(drop)
    } else if path.is_file() && path.is_symlink() {
        Err(refusal(path, LINK))
    } else {
        Ok(())
    }
}

fn lies_in(path: &Path, real_folder: &Path) -> bool {
    fs::canonicalize(path).is_ok_and(|real| real.starts_with(real_folder))
}

fn refusal(path: &Path, cause: &str) -> Error {
    Error::in_file(path, format!("{cause}, which {} forbids", Flag::Sandbox)).with_hint(&format!(
        "if you trust the problem, pass {}; otherwise put a copy in the place of what it needs",
        Flag::TrustJudge
    ))
}
