//! From the judge and the solutions that a request names to things that can run.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::context::Engine;
use super::request::{JudgeRequest, SolutionRequest};
use super::store;
use super::worker::Call;
use crate::error::{Error, Result};
use crate::files::{self, Fingerprint};
use crate::formats;
use crate::model::cancel::Scheduler;
use crate::model::case::Input;
use crate::model::event::Event;
use crate::model::limits::Settings;
use crate::model::problem::{Judging, Problem};
use crate::model::recipe::Recipe;
use crate::problems;
use crate::process::program::Program;
use crate::protocol::one_file::OneFile;
use crate::protocol::trial::{Assignment, Protocol, SolutionSide};
use crate::protocol::{self, machine};
use crate::text::{self, closest, count, suggestion};

/// The time limit of a problem's own solutions while the real one is unknown or not for them.
pub const GENEROUS_TIME: Duration = Duration::from_secs(60);

/// A problem whose programs are built, and whose cases all exist.
pub struct Prepared {
    pub name: String,
    pub problem: Problem,
    pub protocol: Box<dyn Protocol + Sync>,
    /// The judge, if it draws its own cases.
    pub one_file: Option<OneFile>,
    pub grader: Option<Program>,
    pub settings: Settings,
    /// The time limit in `settings` is not stated, but follows from the accepted submissions.
    pub is_time_derived: bool,
}

impl Prepared {
    /// Where its files are saved, within the output folder.
    pub fn folder(&self) -> PathBuf {
        store::file_name(self.name.trim_end_matches('/'))
    }

    pub fn derived_time_limit(&self) -> Option<Duration> {
        self.is_time_derived.then_some(self.settings.limits.time)
    }
}

pub struct BuiltSolution {
    pub name: String,
    pub program: Result<Program>,
}

impl Engine<'_> {
    /// `seed` is that of a built-in problem's cases.
    pub fn open(&self, judge: &JudgeRequest, seed: u64) -> Result<Prepared> {
        let name = text::name(&judge.path);
        let problem = self.read(judge, &name, seed)?;
        self.prepare(name, problem, judge)
    }

    fn read(&self, judge: &JudgeRequest, name: &str, seed: u64) -> Result<Problem> {
        let refuse =
            |what: &str, flags: &[(&str, bool)]| match flags.iter().find(|(_, given)| *given) {
                Some((flag, _)) => Err(Error::input(format!("{flag} does not apply to {what}"))),
                None => Ok(()),
            };
        let own_convention =
            [("--dialect", judge.dialect.is_some()), ("--checker", judge.checker.is_some())];
        if let Some(problem) = judge.built_in() {
            let outside_only =
                [("--judge-arg", !judge.arguments.is_empty()), ("--direct", self.options.direct)];
            refuse(
                "a built-in problem, whose judge runs inside colloq",
                &[own_convention, outside_only].concat(),
            )?;
            return Ok(formats::built_in::read(problem, judge.adversary, seed));
        }
        if judge.path.symlink_metadata().is_err() {
            let hint = match closest(name, problems::ids()) {
                Some(_) => suggestion(name, problems::ids()),
                None => "`colloq list` names the problems".to_owned(),
            };
            return Err(Error::input(format!(
                "`{name}` is neither a file nor a built-in problem; {hint}"
            )));
        }
        refuse(
            "an outside judge, only to the built-in problems",
            &[("--adversary", judge.adversary)],
        )?;
        self.send(&Event::Status(&format!("building {name}")))?;
        if formats::package::is_named_by(&judge.path) {
            refuse("a package, which says how it is judged", &own_convention)?;
            formats::package::read(&judge.path, &self.builder.cache, self.cancel)
        } else if let Some(problem) = formats::one_file::read(&judge.path, &self.builder)? {
            refuse("a one-file judge, which rules by itself", &own_convention)?;
            Ok(problem)
        } else {
            formats::interactor::read(
                &judge.path,
                judge.dialect,
                judge.checker.as_deref(),
                &self.builder,
            )
        }
    }

    /// What is generated goes to the cache, so a package is never written to.
    pub fn prepare(
        &self,
        name: String,
        mut problem: Problem,
        judge: &JudgeRequest,
    ) -> Result<Prepared> {
        problem.notes.iter().try_for_each(|note| self.send(&Event::Note(note)))?;
        let options = self.options;
        let mut settings = Settings {
            deadlock_grace: options.deadlock_grace,
            direct: options.direct,
            ..Settings::default()
        };
        problem.limits.apply_to(&mut settings);
        options.limits.apply_to(&mut settings);
        for shortfall in machine::shortfalls(&settings.limits) {
            self.send(&Event::Note(&shortfall.to_string()))?;
        }
        let recipes = problem.judging.recipes().into_iter().chain(&problem.grader);
        let mut programs = self.pool.map(recipes, |_, recipe| self.build_judge_program(recipe))?;
        let grader = problem.grader.as_ref().and_then(|_| programs.pop());
        self.generate_inputs(&mut problem, &settings)?;
        self.generate_answers(&mut problem, &programs, &settings)?;
        let one_file = match &problem.judging {
            Judging::OneFile(recipe) => Some(OneFile::new(recipe, &programs[0], &judge.arguments)?),
            _ => None,
        };
        Ok(Prepared {
            name,
            protocol: match &one_file {
                Some(one_file) => Box::new(one_file.clone()),
                None => protocol::of(&problem.judging, &programs, &judge.arguments)?,
            },
            one_file,
            grader,
            settings,
            is_time_derived: problem.time_rule.is_some()
                && options.limits.time.or(problem.limits.time).is_none(),
            problem,
        })
    }

    pub fn build_judge_program(&self, recipe: &Recipe) -> Result<Program> {
        let program = self.builder.build(recipe, None).map_err(Error::on_judge_side)?;
        self.send(&Event::Dependencies(&program.dependencies)).map(|()| program)
    }

    fn generate_inputs(&self, problem: &mut Problem, settings: &Settings) -> Result<()> {
        let inputs = self.pool.map(problem.generated.iter(), |worker, test| {
            let (program, made) =
                (&self.build_judge_program(&test.generator)?, test.made.as_deref());
            let call = Call {
                role: "the generator",
                program,
                arguments: &test.arguments,
                input: b"",
                made,
            };
            let mut key = Fingerprint::default();
            key.add(format!("{program:?} {:?} {made:?}", test.arguments));
            self.cached(&key, || worker.call(call, settings.judge_limits, self.cancel))
        })?;
        for (test, input) in problem.generated.iter().zip(inputs) {
            problem.cases[test.case].input = Input::Saved(input);
        }
        Ok(())
    }

    /// Polygon's answer to a case is what the interactor writes when it judges the main solution.
    fn generate_answers(
        &self,
        problem: &mut Problem,
        programs: &[Program],
        settings: &Settings,
    ) -> Result<()> {
        let Judging::Testlib { answerer: Some(answerer), .. } = &problem.judging else {
            return Ok(());
        };
        if problem.cases.iter().all(|case| case.answer.is_some()) {
            return Ok(());
        }
        let built = self.builder.build(&problem.recipe(*answerer.clone()), self.sandbox.as_ref());
        let solution = &built.map_err(Error::on_judge_side)?;
        let without_checker = protocol::of(&problem.judging, &programs[..1], &[])?;
        // The limits of this run are for the solution under test.
        let mut settings = *settings;
        (settings.limits.time, settings.limits.wall) = (GENEROUS_TIME, None);
        settings.limits.memory_mib =
            settings.limits.memory_mib.max(problem.limits.memory_mib.unwrap_or(0));
        self.pool.map(
            problem.cases.iter_mut().filter(|case| case.answer.is_none()),
            |worker, case| {
                let mut key = Fingerprint::default();
                key.add(format!("{solution:?} {:?}", programs[0])).add(case.input.bytes()?);
                let answer = self.cached(&key, || {
                    worker.pin();
                    let (solution, scheduler) = (SolutionSide::Program(solution), self.cancel);
                    let assignment = Assignment {
                        solution,
                        case,
                        settings: &settings,
                        listener: None,
                        scheduler,
                    };
                    let (outcome, evidence) = worker.judge(&*without_checker, assignment)?;
                    match evidence.tout.filter(|_| outcome.cause.is_accepted()) {
                        Some(tout) => Input::Exact(tout).bytes(),
                        None => Err(Error::judge(format!(
                            "test {} has no answer file, and the main solution fails on it: {}",
                            case.name, outcome.cause
                        ))),
                    }
                })?;
                case.answer = Some(answer);
                Ok(())
            },
        )?;
        Ok(())
    }

    fn cached(&self, key: &Fingerprint, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<PathBuf> {
        let fill = |folder: &Path| files::write(&folder.join("test"), make()?).map(|()| Vec::new());
        Ok(self.builder.cache.entry(key, fill)?.folder.join("test"))
    }

    /// Builds each solution. One that fails does not stop the others. With `alone`, a script
    /// cannot import the files beside it.
    pub fn build_solutions(
        &self,
        solutions: &[SolutionRequest],
        problem: Option<&Problem>,
        alone: bool,
    ) -> Result<Vec<BuiltSolution>> {
        let what =
            if let [only] = solutions { only.name() } else { count(solutions.len(), "solution") };
        self.send(&Event::Status(&format!("building {what}")))?;
        self.pool.map(solutions.iter(), |_, solution| {
            let program = self.build_solution(solution, problem, alone);
            self.cancel.check()?;
            program
                .iter()
                .try_for_each(|program| self.send(&Event::Dependencies(&program.dependencies)))?;
            Ok(BuiltSolution { name: solution.name(), program })
        })
    }

    fn build_solution(
        &self,
        solution: &SolutionRequest,
        problem: Option<&Problem>,
        alone: bool,
    ) -> Result<Program> {
        let sandbox = self.sandbox.as_ref();
        match solution {
            SolutionRequest::Path(path) if sandbox.is_some() && path.is_symlink() => {
                Err(Error::in_file(
                    path,
                    "this link may lead to anyone's file, which --sandbox forbids",
                ))
            }
            SolutionRequest::Path(path) => {
                let recipe = Recipe { alone, ..Recipe::new(path) };
                self.builder.build(
                    &problem.into_iter().fold(recipe, |own, problem| problem.recipe(own)),
                    sandbox,
                )
            }
            SolutionRequest::Command(_) if sandbox.is_some() => Err(Error::input(
                "--sandbox hides the current folder, where a command would run; name a source file, an executable or a folder",
            )),
            SolutionRequest::Command(argv) => Program::command(argv.clone()),
            SolutionRequest::Reference(problem) => Program::own(&["solve", problem.id], sandbox),
        }
    }
}
