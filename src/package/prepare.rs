//! Building a package's own programs, and making the files that it leaves to them.

use std::path::PathBuf;

use super::Package;
use crate::error::{Error, Result};
use crate::files::{self, Fingerprint};
use crate::run::build::{Builder, Recipe};
use crate::run::case::Input;
use crate::run::interactor::Interactor;
use crate::run::limits::Settings;
use crate::run::pool::Pool;
use crate::run::sandbox::Sandbox;
use crate::run::station::{Arbiter, Call, Trial};

impl Package {
    /// What is generated goes to the cache, so the package is never written to.
    pub fn prepare(
        &mut self,
        builder: &Builder,
        pool: &mut Pool,
        settings: &Settings,
        sandbox: Option<&Sandbox>,
    ) -> Result<Interactor> {
        let build = |recipe: &Recipe| builder.build(recipe).map_err(Error::on_judge_side);
        let recipes = [Some(&self.interactor), self.checker.as_ref(), self.grader_recipe.as_ref()];
        let mut programs =
            pool.map(recipes.into_iter(), |_, recipe| recipe.map(build).transpose())?.into_iter();
        let mut next = || programs.next().flatten();
        let (program, checker, grader) = (next().unwrap_or_default(), next(), next());
        self.grader = grader;
        let interactor = Interactor {
            checker,
            passes: self.passes,
            may_score_rejections: self.is_legacy,
            ..Interactor::new(program, self.dialect)
        };

        let inputs = pool.map(self.generated.iter(), |station, test| {
            let program = &build(&test.generator)?;
            let call = Call {
                program,
                arguments: &test.arguments,
                input: b"",
                made: test.made.as_deref(),
            };
            let mut key = Fingerprint::default();
            key.add(format!("{program:?} {:?} {:?}", test.arguments, test.made));
            cached(builder, &key, || station.consult("the generator", call, settings.judge_limits))
        })?;
        for (test, input) in self.generated.iter().zip(inputs) {
            self.cases[test.case].input = Input::Saved(input);
        }
        self.make_answers(builder, pool, &interactor, settings, sandbox)?;
        Ok(interactor)
    }

    /// Polygon's answer to a case is what the interactor writes when it judges the main solution.
    fn make_answers(
        &mut self,
        builder: &Builder,
        pool: &mut Pool,
        interactor: &Interactor,
        settings: &Settings,
        sandbox: Option<&Sandbox>,
    ) -> Result<()> {
        let Some(answerer) =
            self.answerer.clone().filter(|_| self.cases.iter().any(|case| case.answer.is_none()))
        else {
            return Ok(());
        };
        let solution =
            &builder.build(&self.recipe(answerer, sandbox)).map_err(Error::on_judge_side)?;
        let arbiter =
            Arbiter::Interactor(Box::new(Interactor { checker: None, ..interactor.clone() }));
        // The limits of this run are for the solution under test.
        let mut settings = Settings { listener: None, ..*settings };
        settings.limits.time = super::verify::TIME_WHILE_DERIVING;
        settings.limits.wall = None;
        settings.limits.memory_mib =
            settings.limits.memory_mib.max(self.limits.memory_mib.unwrap_or(0));
        pool.map(self.cases.iter_mut().filter(|case| case.answer.is_none()), |station, case| {
            let mut key = Fingerprint::default();
            key.add(format!("{solution:?} {:?}", interactor.program)).add(case.input.bytes()?);
            let answer = cached(builder, &key, || {
                station.occupy();
                let trial = Trial {
                    solution,
                    case,
                    settings: &settings,
                    supervisor: &crate::run::interrupt::check,
                };
                let (outcome, evidence) = station.judge(&arbiter, trial)?;
                match evidence.tout.filter(|_| outcome.ruling.is_accepted()) {
                    Some(tout) => Input::Exact(tout).bytes(),
                    None => Err(Error::judge(format!(
                        "test {} has no answer file, and the main solution fails on it: {}",
                        case.name, outcome.ruling.message
                    ))),
                }
            })?;
            case.answer = Some(answer);
            Ok(())
        })?;
        Ok(())
    }
}

fn cached(
    builder: &Builder,
    key: &Fingerprint,
    make: impl FnOnce() -> Result<Vec<u8>>,
) -> Result<PathBuf> {
    let entry = builder
        .cache
        .entry(key, |folder| files::write(&folder.join("test"), make()?).map(|()| Vec::new()))?;
    Ok(entry.folder.join("test"))
}
