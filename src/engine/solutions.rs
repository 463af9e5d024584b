//! Building the solutions that a request names.

use std::fmt::Display;
use std::path::Path;
use std::time::{Duration, Instant};

use super::context::Engine;
use super::request::{BuildOptions, SolutionRequest};
use crate::error::{Error, ErrorKind, Result};
use crate::files;
use crate::formats::{archive, package};
use crate::model::cancel::Scheduler;
use crate::model::event::Event;
use crate::model::flag::{Flag, FlagScope};
use crate::model::problem::Problem;
use crate::model::recipe::{Attachment, BuildLimits, CompilerOptions, Recipe};
use crate::process::program::Program;
use crate::text::{self, count};

const ZIP_LIMITS: archive::ZipLimits = archive::ZipLimits { entries: 1000, unpacked_mib: 64 };

/// A solution and the result of building it.
pub struct BuiltSolution {
    pub name: String,
    pub program: Result<Program>,
    /// What the solution was built from. It is `None` for a command or the reference solver.
    pub recipe: Option<Recipe>,
    pub build_time: Duration,
}

impl Engine<'_> {
    /// Builds each solution. One that fails does not stop the others. With `is_isolated`, a script
    /// cannot import the files beside it.
    pub fn build_solutions(
        &self,
        solutions: &[SolutionRequest],
        problem: Option<&Problem>,
        is_isolated: bool,
    ) -> Result<Vec<BuiltSolution>> {
        self.announce_building(solutions)?;
        self.pool.map(solutions.iter(), |_, solution| {
            self.build_solution(solution, problem, is_isolated)
        })
    }

    /// Builds a solution and checks that the problem admits it. The outer error is the sink's, and
    /// the inner one is the build's. A solution that is not admitted gets a compile error.
    pub fn build_submission(
        &self,
        recipe: &Recipe,
        problem: Option<&Problem>,
    ) -> Result<Result<Program>> {
        let built = self.build_program(recipe, self.sandbox.as_ref())?;
        let (Ok(program), Some(problem)) = (&built, problem) else { return Ok(built) };
        let entries = walkdir::WalkDir::new(&recipe.path).follow_links(true).into_iter().flatten();
        let files = entries.filter_map(|entry| entry.metadata().ok()).filter(|file| file.is_file());
        let bytes = files.map(|file| file.len()).sum();
        let language = program.origin.language.as_ref();
        let Some(objection) =
            language.and_then(|name| problem.solution_rules.admission.objection(bytes, name))
        else {
            return Ok(built);
        };
        let name = text::name(&recipe.path);
        Ok(Err(Error::new(ErrorKind::Compile, format!("{name} is not admitted: {objection}"))))
    }

    /// Tells the sink which solutions are to be judged. This comes before anything is built.
    pub fn announce_solutions(&self, solutions: &[SolutionRequest]) -> Result<()> {
        self.send(&Event::Requested(&Vec::from_iter(solutions.iter().map(SolutionRequest::name))))
    }

    pub fn announce_building(&self, solutions: &[SolutionRequest]) -> Result<()> {
        let what = match solutions {
            [] => return Ok(()),
            [only] => only.name(),
            all => count(all.len(), "solution"),
        };
        self.send(&Event::Status(&format!("building {what}")))
    }

    /// Builds one solution, and sends its notes and its files to the sink.
    pub fn build_solution(
        &self,
        solution: &SolutionRequest,
        problem: Option<&Problem>,
        is_isolated: bool,
    ) -> Result<BuiltSolution> {
        let (began, name) = (Instant::now(), solution.name());
        let mut recipe = solution.path().map(|path| self.recipe_for(path, problem, is_isolated));
        let program = match &mut recipe {
            Some(recipe) => self.build_from_path(recipe, problem)?,
            None => self.program_without_source(solution, problem),
        };
        self.cancel.check()?;
        // A lone file of no known kind is more likely a slip in the command, unless it is a stranger's.
        let is_submission = is_isolated
            || self.sandbox.is_some()
            || solution.path().is_some_and(|path| path.is_dir() || is_zip(path));
        let mut program = program.map_err(|error| match (error.kind, self.deadline) {
            (ErrorKind::Malformed, _) if is_submission => error.with_kind(ErrorKind::Compile),
            (ErrorKind::Cancelled, Some(deadline)) => deadline.error_of_build(&name),
            _ => error,
        });
        if let Ok(program) = &mut program {
            self.announce_program(program)?;
            // Nothing reads the dependencies again, and they are most of a solution's memory.
            program.origin.dependencies = Vec::new();
        }
        Ok(BuiltSolution { name, program, recipe, build_time: began.elapsed() })
    }

    /// Builds a file, a folder or a zip. For a zip, the recipe then names the unpacked folder. The
    /// errors are those of [`Self::build_submission`].
    fn build_from_path(
        &self,
        recipe: &mut Recipe,
        problem: Option<&Problem>,
    ) -> Result<Result<Program>> {
        let given = recipe.path.clone();
        if self.sandbox.is_some() && given.is_symlink() {
            let cause =
                format!("this link may lead to anyone's file, which {} forbids", Flag::Sandbox);
            return Ok(Err(Error::malformed(&given, cause)));
        }
        if !is_zip(&given) {
            return self.build_submission(recipe, problem);
        }
        self.announce_files([given.clone()].into_iter())?;
        let cancel = self.cancel.until(recipe.limits.end);
        let unpacked = match archive::unpack(&given, ZIP_LIMITS, &self.builder.cache, &cancel) {
            Ok(folder) => folder,
            Err(error) => return Ok(Err(error)),
        };
        // A zip of a folder has that folder as its only entry.
        recipe.path = match &files::list(&unpacked)?[..] {
            [only] if only.is_dir() => only.clone(),
            _ => unpacked.clone(),
        };
        let built = self.build_submission(recipe, problem)?;
        Ok(built.map_err(|error| package::with_paths_in_zip(&error, &unpacked, &given)))
    }

    /// The recipe for the solution at `path`, from the user's options and the problem's rules.
    pub fn recipe_for(&self, path: &Path, problem: Option<&Problem>, is_isolated: bool) -> Recipe {
        let BuildOptions {
            language,
            defines,
            include_folders,
            attachments,
            is_debug,
            compiler_time,
        } = self.options.build.clone();
        // A package's own submission is built as the package says, unless the user names a language.
        let mut recipe = match problem.and_then(|problem| problem.submission_at(path)) {
            Some(submission) if language.is_none() => submission.recipe.clone(),
            _ => Recipe { language, ..Recipe::default() },
        };
        recipe.path = path.to_owned();
        recipe.layout.is_isolated = is_isolated;
        let end = self.deadline.and_then(|deadline| deadline.end_after(Duration::ZERO));
        recipe.limits = BuildLimits { compiler_time, end };
        recipe.compiler = CompilerOptions { defines, include_folders, is_debug, ..recipe.compiler };
        recipe.additions.attachments = attachments.into_iter().map(Attachment::new).collect();
        match problem {
            Some(problem) => problem.solution_rules.apply_to(recipe),
            None => recipe,
        }
    }

    /// The program of a command or of the reference solver. Neither is built, so this fails if a
    /// flag or the problem needs a build.
    fn program_without_source(
        &self,
        solution: &SolutionRequest,
        problem: Option<&Problem>,
    ) -> Result<Program> {
        let needs_source = |what: &dyn Display| {
            Error::input(format!(
                "{what} is for a solution that colloq builds; name its source file"
            ))
        };
        let mut flags = self.options.given_flags.iter();
        if let Some(given) = flags.find(|given| given.scope == FlagScope::BuiltSolution) {
            return Err(needs_source(&given.flag));
        }
        if problem.is_some_and(|problem| problem.solution_rules.has_stub()) {
            return Err(needs_source(&"this problem's stub or grader"));
        }
        let sandbox = self.sandbox.as_ref();
        match solution {
            SolutionRequest::Reference(problem) => {
                Program::colloq_itself(&["solve", problem.id], sandbox)
            }
            SolutionRequest::Command(argv) if sandbox.is_none() => Program::command(argv.clone()),
            _ => Err(Error::input(format!(
                "{} hides the current folder, where a command would run; name a source file, an executable or a folder",
                Flag::Sandbox
            ))),
        }
    }
}

fn is_zip(path: &Path) -> bool {
    files::has_extension(path, "zip") && path.is_file()
}
