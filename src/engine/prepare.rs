//! Getting a problem ready to be judged: its programs are built, and its missing files are made.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::context::Engine;
use super::request::{JudgeRequest, SolutionRequest};
use super::solutions::BuiltSolution;
use super::store;
use super::worker::{ToolCall, Worker};
use crate::error::{Error, Result};
use crate::model::cancel::CancelToken;
use crate::model::event::Event;
use crate::model::flag::Flag;
use crate::model::judging::{Judging, ManagerChecker};
use crate::model::limits::CaseSettings;
use crate::model::problem::Problem;
use crate::model::recipe::{Attachment, Recipe};
use crate::process::program::Program;
use crate::protocol::built_in::BuiltInCounter;
use crate::protocol::case_completer::{AnswerMaker, CaseCompleter, PackageArguments};
use crate::protocol::guessed_encoding::GuessedEncodingGuard;
use crate::protocol::judge_programs::JudgePrograms;
use crate::protocol::one_file::OneFileJudge;
use crate::protocol::trial::Protocol;
use crate::protocol::{self, ProtocolParts, ProtocolPurpose, machine};
use crate::{formats, os, text};

/// A problem whose programs are built. Its missing inputs and answers have been generated, unless
/// the request has its own cases.
pub struct PreparedProblem {
    pub name: String,
    pub problem: Problem,
    pub protocol: Box<dyn Protocol + Sync>,
    /// The judge, if it is a one-file judge.
    pub one_file: Option<OneFileJudge>,
    /// The program that grades groups, if a legacy ICPC package has one.
    grader: Option<Program>,
    pub settings: CaseSettings,
    /// True if nobody stated a time limit, and the format derives one from the running times of the
    /// package's submissions.
    pub is_time_derived: bool,
}

impl PreparedProblem {
    /// Where the problem's files are saved, relative to the store's root.
    pub fn folder(&self) -> PathBuf {
        store::judge_folder(&self.name)
    }

    /// A protocol that lets a solution go on past its budget, if the judge can do that.
    pub fn without_budget(&self) -> Option<Box<dyn Protocol>> {
        match (&self.one_file, &self.problem.judging) {
            (Some(judge), _) => Some(Box::new(judge.counting())),
            (None, Judging::BuiltIn(make_judge)) => Some(Box::new(BuiltInCounter(*make_judge))),
            _ => None,
        }
    }

    pub fn derived_time_limit(&self) -> Option<Duration> {
        self.is_time_derived.then_some(self.settings.limits.time)
    }

    /// A function for `scoring`, which runs the package's grader with some arguments and an input.
    pub fn custom_grader(
        &self,
        worker: &mut Worker,
        cancel: &CancelToken,
    ) -> impl FnMut(&[String], &str) -> Result<String> {
        move |flags, input| {
            let missing = || Error::judge("a group has `grading: custom`, but there is no grader");
            let program = self.grader.as_ref().ok_or_else(missing)?;
            let arguments = &Vec::from_iter(flags.iter().map(Into::into));
            let call = ToolCall {
                role: "the grader",
                program,
                arguments,
                input: input.as_bytes(),
                output_file: None,
            };
            Ok(text::decode(&worker.call(call, self.settings.judge_limits, cancel)?).into_owned())
        }
    }
}

/// The solutions and the generator that a request names. They are built at the same time as the
/// judge.
#[derive(Clone, Copy, Default)]
pub struct ExtraPrograms<'a> {
    pub solutions: &'a [SolutionRequest],
    /// The solutions may be different people's, so none may import the files beside it.
    pub are_isolated: bool,
    pub generator: Option<&'a Path>,
    /// The request brings its own cases, so the problem's cases need not be made.
    pub has_own_cases: bool,
}

impl Engine<'_> {
    /// Builds the problem's programs, and generates its missing inputs and answers. Returns the
    /// prepared problem and the built solutions of `extras`.
    pub fn prepare(
        &self,
        name: String,
        mut problem: Problem,
        judge: &JudgeRequest,
        extras: ExtraPrograms<'_>,
    ) -> Result<(PreparedProblem, Vec<BuiltSolution>)> {
        problem.notes.iter().try_for_each(|note| self.send(&Event::Note(note)))?;
        let settings = self.settings_of(&problem)?;
        let (programs, solutions) = self.build_all(&problem, extras)?;
        formats::interactor::settle_dialect(&mut problem, &programs);

        let model = self.model_for_wiring(&problem);
        let (arguments, cache) = (&judge.arguments[..], &self.builder.cache);
        let parts = ProtocolParts {
            programs: &programs,
            arguments,
            model: model.as_ref(),
            cache,
            has_adversary: judge.adversary,
        };
        let reference = self.reference_solution(&problem, parts, judge, extras)?;
        if !extras.has_own_cases {
            self.generate_inputs(&mut problem.cases, settings.judge_limits)?;
            if let Some(reference) = &reference {
                let judge = problem.judging.recipes().first().map(|recipe| programs.of(recipe));
                self.generate_answers(&mut problem.cases, reference, judge, &settings)?;
            }
        }

        let one_file = match &problem.judging {
            Judging::OneFile(recipe) => {
                Some(OneFileJudge::new(recipe, programs.of(recipe), arguments)?)
            }
            _ => None,
        };
        let stated_time = self.options.limits.time.or(problem.limits.stated.time);
        let prepared = PreparedProblem {
            name,
            protocol: whole_protocol(&problem, parts, reference, extras.has_own_cases)?,
            one_file,
            grader: problem.scoring.grader.as_ref().map(|recipe| programs.of(recipe).clone()),
            settings,
            is_time_derived: problem.limits.time_rule.is_some() && stated_time.is_none(),
            problem,
        };
        Ok((prepared, solutions))
    }

    /// The problem's limits, overridden by the user's. Sends a note for each limit or option that
    /// this machine cannot provide.
    fn settings_of(&self, problem: &Problem) -> Result<CaseSettings> {
        let options = self.options;
        let needs_relay = matches!(
            problem.judging,
            Judging::Cms { .. } | Judging::Tool { .. } | Judging::Grader { .. }
        );
        if options.direct && needs_relay {
            return Err(Error::input(format!(
                "{} applies only to an interactor that talks over stdin and stdout",
                Flag::Direct
            )));
        }
        let mut settings = CaseSettings {
            deadlock_grace: options.deadlock_grace,
            direct: options.direct && os::can_follow_shared_pipes(),
            sums_cpu: problem.limits.sums_cpu,
            // A limit that the user states holds as it is.
            slow_languages: if options.limits.time.is_some() {
                &[]
            } else {
                problem.limits.slow_languages
            },
            ..CaseSettings::default()
        };
        if options.direct && !settings.direct {
            self.send(&Event::Note(&format!("{} has no effect on this system", Flag::Direct)))?;
        }
        problem.limits.stated.apply_to(&mut settings);
        options.limits.apply_to(&mut settings);
        for shortfall in machine::shortfalls(&settings.limits) {
            self.send(&Event::Note(&shortfall.to_string()))?;
        }
        Ok(settings)
    }

    /// The settings for the request's solutions. Their limits are wider if they are debug builds.
    pub fn settings_for(&self, prepared: &PreparedProblem) -> CaseSettings {
        let mut settings = prepared.settings;
        if self.options.build.is_debug {
            settings.limits = settings.limits.for_checks();
        }
        settings
    }

    /// Builds the judge's programs, the generator and the solutions, all in parallel.
    fn build_all(
        &self,
        problem: &Problem,
        extras: ExtraPrograms<'_>,
    ) -> Result<(JudgePrograms, Vec<BuiltSolution>)> {
        enum BuildTask<'a> {
            Judge(&'a Recipe),
            /// The generator is only put in the cache, from which it is taken when it is needed.
            Generator(&'a Path),
            Solution(&'a SolutionRequest),
        }
        let of_judge = problem.judging.recipes().into_iter().chain(&problem.scoring.grader);
        let tasks: Vec<BuildTask<'_>> = (of_judge.map(BuildTask::Judge))
            .chain(extras.generator.map(BuildTask::Generator))
            .chain(extras.solutions.iter().map(BuildTask::Solution))
            .collect();
        self.announce_building(extras.solutions)?;
        let built = self.pool.map(tasks.into_iter(), |_, task| match task {
            BuildTask::Judge(recipe) => match self.build_judge_program(recipe) {
                Ok(program) => Ok((Some((recipe.clone(), program)), None)),
                Err(error) => Err(suggest_grader(error, problem, recipe)),
            },
            BuildTask::Generator(path) => {
                self.build_judge_program(&Recipe::new(path)).map(|_| (None, None))
            }
            BuildTask::Solution(solution) => {
                Ok((None, Some(self.build_solution(solution, Some(problem), extras.are_isolated)?)))
            }
        })?;
        let (programs, solutions): (Vec<_>, Vec<_>) = built.into_iter().unzip();
        Ok((programs.into_iter().flatten().collect(), solutions.into_iter().flatten().collect()))
    }

    /// Builds the package's correct solution, for trial runs against a CMS manager. The trial runs
    /// show how solutions connect to the manager, and whether its output needs the checker. Returns
    /// `None` if both are known already, or if there is no such solution that builds here.
    fn model_for_wiring(&self, problem: &Problem) -> Option<Program> {
        let Judging::Cms { wirings, checker, .. } = &problem.judging else { return None };
        if wirings.len() == 1 && !matches!(checker, ManagerChecker::UnlessScore(_)) {
            return None;
        }
        let recipe = problem.cases.reference_solution.clone()?.isolated();
        self.builder.build(&problem.solution_rules.apply_to(recipe), self.sandbox.as_ref()).ok()
    }

    /// Builds the solution that makes missing answers. Returns `None` if the judge uses no answers,
    /// if none can be missing, or if neither the user nor the package names such a solution.
    fn reference_solution(
        &self,
        problem: &Problem,
        parts: ProtocolParts<'_>,
        judge: &JudgeRequest,
        extras: ExtraPrograms<'_>,
    ) -> Result<Option<AnswerMaker>> {
        if judge.reference.is_some() && !problem.judging.has_answers() {
            return Err(Error::input(format!(
                "{} makes answer files, which this judge does not compare with",
                Flag::Reference
            )));
        }
        let may_lack_answers =
            extras.has_own_cases || problem.cases.list.iter().any(|case| case.answer.is_none());
        if !problem.judging.has_answers() || !may_lack_answers {
            return Ok(None);
        }
        let named = judge.reference.as_ref().map(|path| self.lasting_path(path)).transpose()?;
        let named = named.map(|path| {
            let mut recipe = Recipe::new(path);
            recipe.additions.attachments =
                self.options.build.attachments.iter().cloned().map(Attachment::new).collect();
            recipe
        });
        let Some(recipe) = named.or(problem.cases.reference_solution.clone()) else {
            return Ok(None);
        };
        let recipe = problem.solution_rules.apply_to(recipe);
        let sandbox = self.judge_sandbox();
        let program =
            self.build_program(&recipe, sandbox.as_ref())?.map_err(Error::on_judge_side)?;
        self.announce_program(&program)?;
        Ok(Some(AnswerMaker {
            program,
            protocol: protocol::of(problem, parts, ProtocolPurpose::Answering)?,
            memory_mib: problem.limits.stated.memory_mib.unwrap_or(0),
        }))
    }
}

/// The problem's protocol, inside up to two wrappers. `GuessedEncodingGuard` turns a failure into an
/// error if it may come from a wrong guess at a source file's encoding. `CaseCompleter` gives the
/// request's own cases what the package's cases have: the text around the input, an answer, and the
/// judge's arguments.
fn whole_protocol(
    problem: &Problem,
    parts: ProtocolParts<'_>,
    reference: Option<AnswerMaker>,
    has_own_cases: bool,
) -> Result<Box<dyn Protocol + Sync>> {
    let judges = problem.judging.recipes().into_iter().map(|recipe| parts.programs.of(recipe));
    let programs = judges.chain(reference.iter().map(|reference| &reference.program));
    let protocol = Box::new(GuessedEncodingGuard::new(
        protocol::of(problem, parts, ProtocolPurpose::Judging)?,
        programs,
    ));
    if !has_own_cases {
        return Ok(protocol);
    }
    let (frame, arguments) =
        (problem.cases.frame.clone(), PackageArguments::of(problem, parts.arguments));
    if reference.is_none() && frame.header.is_empty() && arguments.is_none() {
        return Ok(protocol);
    }
    Ok(Box::new(CaseCompleter { protocol, frame, answer_maker: reference, arguments }))
}

/// Adds advice to the error of a standalone judge that does not link. It may be a grader, which
/// calls functions that only the solution defines.
fn suggest_grader(error: Error, problem: &Problem, recipe: &Recipe) -> Error {
    let is_standalone_judge =
        problem.standalone.is_some() && problem.judging.interactor() == Some(recipe);
    if is_standalone_judge && error.tool_output().contains("undefined reference") {
        return error.with_hint(&format!(
            "a grader that calls the solution's functions needs {} grader",
            Flag::Dialect
        ));
    }
    error
}
