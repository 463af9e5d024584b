//! Finding out which form the judge of a request has, and reading it as a problem.

use std::cell::OnceCell;
use std::path::Path;

use super::context::Engine;
use super::package_bounds::PackageBounds;
use super::prepare::{ExtraPrograms, PreparedProblem};
use super::request::{JudgeRequest, SolutionRequest};
use super::solutions::BuiltSolution;
use super::worker::{ToolCall, Worker};
use crate::error::{Error, Result};
use crate::model::event::Event;
use crate::model::flag::JudgeKind;
use crate::model::judging::Judging;
use crate::model::limits::JudgeLimits;
use crate::model::problem::Problem;
use crate::model::recipe::Recipe;
use crate::text::{self, closest, suggestion};
use crate::{formats, problems};

impl Engine<'_> {
    /// Reads and prepares a problem. `seed` is that of a built-in problem's cases.
    pub fn open(&self, judge: &JudgeRequest, seed: u64) -> Result<PreparedProblem> {
        self.open_with(judge, seed, ExtraPrograms::default()).map(|(prepared, _)| prepared)
    }

    /// As [`Self::open`], and builds the request's other programs at the same time.
    pub fn open_with(
        &self,
        judge: &JudgeRequest,
        seed: u64,
        extras: ExtraPrograms<'_>,
    ) -> Result<(PreparedProblem, Vec<BuiltSolution>)> {
        self.announce_judge_files(judge)?;
        if let [SolutionRequest::Path(only)] = extras.solutions
            && judge.built_in().is_none()
            && judge.path.is_file()
            && formats::one_file::is_judge(only, self.builder)
        {
            return Err(Error::in_file(
                only,
                "this is a judge; name it first, and then the solution",
            ));
        }
        let problem = self.read_problem(judge, seed)?;
        self.prepare(text::name(&judge.path), problem, judge, extras)
    }

    /// Reads a problem, and builds none of the programs that judge.
    pub fn read_problem(&self, judge: &JudgeRequest, seed: u64) -> Result<Problem> {
        if let Some(problem) = judge.built_in() {
            self.options.check_flags(JudgeKind::BuiltIn)?;
            return Ok(formats::built_in::read(problem, judge.adversary, seed));
        }
        let (path, name) = (&judge.path, text::name(&judge.path));
        if path.symlink_metadata().is_err() {
            return Err(unknown_judge(&name));
        }
        self.send(&Event::Status(&format!("building {name}")))?;
        self.show_to_judge(judge.paths_in_arguments().filter(|path| path.is_absolute()));
        // With a stated dialect, a folder that has no package's metadata is one program.
        let is_program = judge.convention.dialect.is_some()
            && path.is_dir()
            && !formats::package::has_metadata(path);
        if formats::package::is_folder_or_archive(path) && !is_program {
            self.read_package(judge)
        } else if let Some(problem) = formats::one_file::read(path, self.builder)? {
            self.options.check_flags(JudgeKind::OneFile).map(|()| problem)
        } else {
            self.options
                .check_flags(JudgeKind::Standalone(judge.convention.dialect_before_build()))?;
            formats::interactor::read(path, &judge.convention, self.builder)
        }
    }

    fn read_package(&self, judge: &JudgeRequest) -> Result<Problem> {
        self.options
            .check_flags(JudgeKind::Package { may_have_manager: true, may_have_adversary: true })?;
        let bounds = OnceCell::new();
        let admit_folder = |folder: &Path| {
            if self.confines_judge() {
                let checked = PackageBounds::of_folder(folder)?;
                self.show_to_judge([bounds.get_or_init(|| checked).root.clone()]);
            }
            Ok(())
        };
        let run = |recipe: &Recipe| {
            if let Some(bounds) = bounds.get() {
                bounds.check_recipe(recipe)?;
            }
            let (role, program) = ("the package's script", &self.build_judge_program(recipe)?);
            let call = ToolCall { role, program, arguments: &[], input: b"", output_file: None };
            Worker::default().call(call, JudgeLimits::default(), self.cancel)
        };
        let context = formats::package::ReaderContext {
            stated_wiring: judge.convention.wiring,
            wants_adversary: judge.adversary,
            admit_folder: &admit_folder,
            run: &run,
        };
        let problem =
            formats::package::read(&judge.path, &self.builder.cache, &context, self.cancel)?;
        if let Some(bounds) = bounds.get() {
            bounds.check_problem(&problem)?;
        }
        let kind = JudgeKind::Package {
            may_have_manager: matches!(problem.judging, Judging::Cms { .. }),
            may_have_adversary: matches!(problem.judging, Judging::InteractBench(_)),
        };
        self.options.check_flags(kind).map(|()| problem)
    }
}

pub fn unknown_judge(name: &str) -> Error {
    let hint = match closest(name, problems::ids()) {
        Some(_) => suggestion(name, problems::ids()),
        None => "`colloq list` names the problems".to_owned(),
    };
    Error::input(format!("`{name}` is neither a file nor a built-in problem; {hint}"))
}
