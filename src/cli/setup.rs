//! From the JUDGE and SOLUTION arguments to things that can run.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::options::{JudgeOptions, LimitOptions, WorkOptions};
use super::values::{problem_ids, suggestion};
use crate::error::{Error, Result};
use crate::files;
use crate::kit::serve::{Dialect, JudgeMaker};
use crate::package::verify::Verifier;
use crate::package::{Package, StatedLimits};
use crate::problems::{self, Builtin};
use crate::run::build::{Builder, Recipe};
use crate::run::campaign::Entry;
use crate::run::case::{Case, Input};
use crate::run::event::{Event, Sink};
use crate::run::interactor::Interactor;
use crate::run::limits::Settings;
use crate::run::pool::Pool;
use crate::run::program::Program;
use crate::run::sandbox::Sandbox;
use crate::run::station::Arbiter;
use crate::run::store::{self, Store};
use crate::text::{closest, count};

/// The means that every judging command works with.
pub struct Workshop {
    pub builder: Builder,
    pub pool: Pool,
    pub sandbox: Option<Sandbox>,
    pub store: Store,
}

/// A JUDGE argument, built and ready.
pub struct Judge {
    pub name: String,
    pub kind: Kind,
    pub arbiter: Arbiter,
    pub settings: Settings,
    pub time_is_stated: bool,
    /// The files that it was built from.
    pub sources: Vec<PathBuf>,
}

pub enum Kind {
    BuiltIn(&'static Builtin),
    Package(Box<Package>),
    Other,
}

#[derive(Clone)]
pub enum Solution {
    Path(PathBuf),
    Command(Vec<OsString>),
    Reference(&'static Builtin),
}

pub fn judge_maker(problem: &Builtin, adversary: bool) -> JudgeMaker {
    if adversary { problem.adversary } else { problem.judge }
}

impl Workshop {
    /// The sandbox, if one is wanted, hides `secrets` and the saved files.
    pub fn new(
        jobs: Option<NonZero<usize>>,
        sandbox: bool,
        out: PathBuf,
        secrets: Vec<PathBuf>,
    ) -> Result<Self> {
        let builder = Builder::new()?;
        let secrets = secrets.into_iter().chain([out.clone(), builder.cache.root().to_owned()]);
        let sandbox = sandbox.then(|| Sandbox::new(secrets)).transpose()?;
        Ok(Self { builder, pool: Pool::new(jobs), sandbox, store: Store::new(out) })
    }

    pub fn judge(
        &mut self,
        path: &Path,
        options: &JudgeOptions,
        limits: &LimitOptions,
        work: &WorkOptions,
        sink: &mut dyn Sink,
    ) -> Result<Judge> {
        let name = path.to_string_lossy().into_owned();
        let refuse =
            |what: &str, flags: &[(&str, bool)]| match flags.iter().find(|(_, given)| *given) {
                Some((flag, _)) => Err(Error::input(format!("{flag} does not apply to {what}"))),
                None => Ok(()),
            };
        let own_convention =
            [("--dialect", options.dialect.is_some()), ("--checker", options.checker.is_some())];
        let settings =
            |stated: &StatedLimits| Settings { direct: work.direct, ..limits.settings(stated) };
        if let Some(problem) = problems::find(&name) {
            let outside_only =
                [("--judge-arg", !options.judge_arg.is_empty()), ("--direct", work.direct)];
            refuse(
                "a built-in problem, whose judge runs inside colloq",
                &[own_convention, outside_only].concat(),
            )?;
            let stated = StatedLimits::of(
                Duration::from_secs(problem.time_limit_seconds),
                problem.memory_limit_mib,
            );
            let arbiter = Arbiter::BuiltIn(judge_maker(problem, options.adversary));
            return Ok(Judge {
                name,
                kind: Kind::BuiltIn(problem),
                arbiter,
                settings: settings(&stated),
                time_is_stated: true,
                sources: Vec::new(),
            });
        }
        if path.symlink_metadata().is_err() {
            let hint = match closest(&name, problem_ids()) {
                Some(_) => suggestion(&name, problem_ids()),
                None => "`colloq list` names the problems".to_owned(),
            };
            return Err(Error::input(format!(
                "`{name}` is neither a file nor a built-in problem; {hint}"
            )));
        }
        refuse(
            "an outside judge, only to the built-in problems",
            &[("--adversary", options.adversary)],
        )?;
        sink.send(&Event::Status(&format!("building {name}")))?;
        let (kind, mut interactor, stated) = if Package::is_named_by(path) {
            refuse("a package, which says how it is judged", &own_convention)?;
            let mut package = Package::open(path, &self.builder.cache)?;
            package.notes.iter().try_for_each(|note| sink.send(&Event::Note(note)))?;
            let stated = package.limits;
            let interactor = package.prepare(
                &self.builder,
                &mut self.pool,
                &settings(&stated),
                self.sandbox.as_ref(),
            )?;
            (Kind::Package(Box::new(package)), interactor, stated)
        } else {
            (Kind::Other, self.interactor(path, options)?, StatedLimits::default())
        };
        interactor.arguments.clone_from(&options.judge_arg);
        let time_is_stated =
            matches!(kind, Kind::Other) || limits.time_limit.or(stated.time).is_some();
        let sources = interactor
            .checker
            .iter()
            .chain([&interactor.program])
            .flat_map(|program| program.dependencies.clone())
            .collect();
        Ok(Judge {
            name,
            kind,
            arbiter: Arbiter::Interactor(Box::new(interactor)),
            settings: settings(&stated),
            time_is_stated,
            sources,
        })
    }

    fn interactor(&self, path: &Path, options: &JudgeOptions) -> Result<Interactor> {
        let (program, checker) = (
            self.judge_program(path)?,
            options.checker.as_deref().map(|path| self.judge_program(path)).transpose()?,
        );
        let dialect = options.dialect.unwrap_or(if program.includes_testlib || checker.is_some() {
            Dialect::Testlib
        } else {
            Dialect::Plain
        });
        if checker.is_some() && dialect != Dialect::Testlib {
            return Err(Error::input(
                "--checker reads what the interactor writes to TOUT, so it needs --dialect testlib",
            ));
        }
        Ok(Interactor { checker, ..Interactor::new(program, dialect) })
    }

    pub fn judge_program(&self, path: &Path) -> Result<Program> {
        self.builder.build(&Recipe::new(path)).map_err(Error::on_judge_side)
    }

    /// Builds each solution. One that fails does not stop the others. With `alone`, a script
    /// cannot import the files beside it.
    pub fn entries(
        &mut self,
        solutions: &[Solution],
        alone: bool,
        package: Option<&Package>,
        sink: &mut dyn Sink,
    ) -> Result<Vec<Entry>> {
        let what =
            if let [only] = solutions { only.name() } else { count(solutions.len(), "solution") };
        sink.send(&Event::Status(&format!("building {what}")))?;
        let sandbox = self.sandbox.as_ref();
        self.pool.map(solutions.iter(), |_, solution| {
            let program = match solution {
                Solution::Path(path) if sandbox.is_some() && path.is_symlink() => {
Err(Error::in_file(path, "this link may lead to anyone's file, which --sandbox forbids"))
}
                Solution::Path(path) => self.builder.build(&match package {
                    Some(package) => package.recipe(Recipe { alone, ..Recipe::new(path) }, sandbox),
                    None => Recipe { alone, sandbox: sandbox.cloned(), ..Recipe::new(path) },
                }),
                Solution::Command(_) if sandbox.is_some() => {
                    Err(Error::input("--sandbox hides the current folder, where a command would run; name a source file, an executable or a folder"))
                }
                Solution::Command(argv) => Program::command(argv.clone()),
                Solution::Reference(problem) => Program::own(&["solve", problem.id], sandbox),
            };
            crate::run::interrupt::check().map(|()| Entry { name: solution.name(), program })
        })
    }

    /// Times a package's accepted submissions, if nothing states its time limit.
    pub fn settle_time_limit(&mut self, judge: &mut Judge, sink: &mut dyn Sink) -> Result<()> {
        if let (Kind::Package(package), false) = (&judge.kind, judge.time_is_stated) {
            let (verifier, pool) = self.verifier(judge, package, &|_, _| String::new());
            judge.settings.limits.time = verifier.derive_time_limit(pool, sink)?;
        }
        Ok(())
    }

    pub fn verifier<'a>(
        &'a mut self,
        judge: &'a Judge,
        package: &'a Package,
        repeat: crate::package::verify::RepeatLine<'a>,
    ) -> (Verifier<'a>, &'a mut Pool) {
        let Self { builder, pool, sandbox, store } = self;
        let Judge { arbiter, settings, time_is_stated, .. } = judge;
        let (folder, sandbox) = (judge.folder(), sandbox.as_ref());
        (
            Verifier {
                package,
                arbiter,
                builder,
                sandbox,
                store,
                folder,
                settings: *settings,
                time_is_stated: *time_is_stated,
                repeat,
            },
            pool,
        )
    }
}

impl Judge {
    pub fn package(&self) -> Option<&Package> {
        match &self.kind {
            Kind::Package(package) => Some(package),
            _ => None,
        }
    }

    /// Where its files are saved, within the output folder.
    pub fn folder(&self) -> PathBuf {
        store::file_name(self.name.trim_end_matches('/'))
    }

    pub fn default_cases(&self, seed: u64) -> Vec<Case> {
        match &self.kind {
            Kind::BuiltIn(problem) => {
                let made = problem.default_cases().map(|(name, family, size)| {
                    Case::new(name, Input::Made(Arc::new(move || family.case(size, seed).into())))
                });
                made.collect()
            }
            Kind::Package(package) => package.cases.clone(),
            Kind::Other => vec![Case::new("1", Input::None)],
        }
    }
}

impl Solution {
    pub fn named(paths: impl IntoIterator<Item = PathBuf>, command: &[OsString]) -> Vec<Self> {
        let command = (!command.is_empty()).then(|| Self::Command(command.to_vec()));
        paths.into_iter().map(Self::Path).chain(command).collect()
    }

    /// The named solutions, or else the judge's reference solver.
    pub fn or_reference(solutions: Vec<Self>, judge: &Path) -> Result<Vec<Self>> {
        match judge.to_str().and_then(problems::find) {
            Some(problem) if solutions.is_empty() => Ok(vec![Self::Reference(problem)]),
            None if solutions.is_empty() && judge.exists() => Err(Error::input(format!(
                "only a built-in problem has a reference solver; name the judge and then the solution, as in `colloq run {} my.cpp`",
                files::name_of(judge)
            ))),
            _ => Ok(solutions),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Path(path) => path.to_string_lossy().into_owned(),
            Self::Command(argv) => argv.join(" ".as_ref()).to_string_lossy().into_owned(),
            Self::Reference(_) => "reference".to_owned(),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => Some(path),
            _ => None,
        }
    }
}

/// A seed that differs from run to run, and is short enough to type.
pub fn fresh_seed() -> u64 {
    use std::hash::BuildHasher;
    std::hash::RandomState::new().hash_one(()) % 1_000_000_000
}
