//! Where generated cases come from.

use std::ffi::OsString;
use std::sync::Arc;

use super::context::Engine;
use super::prepare::Prepared;
use super::worker::{Call, Worker};
use crate::draws::drawer::{Drawer, Origin};
use crate::draws::generate::{Plan, Style};
use crate::draws::record::Record;
use crate::draws::scale::{Scale, SizeLimits};
use crate::error::{Error, Result};
use crate::kit::rng::Rng;
use crate::model::cancel::Scheduler;
use crate::model::case::{Case, Input};
use crate::model::limits::JudgeLimits;
use crate::model::problem::CaseOrigin;
use crate::model::recipe::Recipe;
use crate::problems::Builtin;
use crate::process::program::Program;
use crate::protocol::one_file::{Drawn, OneFile};

/// How many cases `run` and `export` make, unless they are told.
pub const DEFAULT_CASES: u64 = 30;
/// The greatest size that a generator is asked for, unless the user names one.
const GENERATOR_SIZE: u64 = 1000;
/// How often `assume` may rule a case out before the judge is at fault.
const MOST_DISCARDS: u64 = 500;

pub enum CaseSource<'a> {
    BuiltIn(&'static Builtin),
    /// Called as `PROGRAM SEED SIZE`.
    Generator(Box<Program>),
    OneFile(&'a OneFile),
    /// The input file holds just the seed.
    Seed,
}

/// A case that can be made on any worker.
#[derive(Clone)]
pub struct Candidate {
    pub name: String,
    pub recipe: CaseRecipe,
}

#[derive(Clone)]
pub enum CaseRecipe {
    Ready(Input),
    Generated { seed: u64, size: u64 },
    Fresh(Plan),
    Edited(Arc<Record>),
}

pub struct Made {
    pub case: Case,
    /// What a one-file judge drew for it.
    pub record: Option<Arc<Record>>,
}

impl Made {
    fn drawn(candidate: &Candidate, drawer: Drawer, is_drawn: bool) -> Self {
        let case = Case::new(&candidate.name, Input::text(drawer.case_file()));
        Self { case: Case { is_drawn, ..case }, record: Some(drawer.record.into()) }
    }
}

impl Candidate {
    pub fn generated(seed: u64, size: u64) -> Self {
        Self {
            name: format!("size{size}-seed{seed}"),
            recipe: CaseRecipe::Generated { seed, size },
        }
    }
}

impl<'a> CaseSource<'a> {
    pub fn new(
        engine: &Engine<'_>,
        prepared: &'a Prepared,
        generator: Option<&std::path::Path>,
    ) -> Result<Self> {
        Ok(match (generator, &prepared.one_file, prepared.problem.case_origin) {
            (Some(generator), ..) => {
                Self::Generator(engine.build_judge_program(&Recipe::new(generator))?.into())
            }
            (None, Some(judge), _) => Self::OneFile(judge),
            (None, _, CaseOrigin::Families(problem)) => Self::BuiltIn(problem),
            (None, _, CaseOrigin::Package) => {
                return Err(Error::input(
                    "a package's interactor needs real cases; name a --generator for them",
                ));
            }
            (None, ..) => Self::Seed,
        })
    }

    /// The case with this index in a search. It depends on nothing but the arguments.
    pub fn in_search(&self, seed: u64, index: u64, limits: SizeLimits) -> Candidate {
        let mut rng = Rng::stream(seed, index);
        let (seed, scale) = (own_seed(&mut rng), Scale::in_search(index, &mut rng));
        // With a style, every size of the case is the greatest, and not only the first.
        let style = match scale {
            Scale::Greatest if index < 10 => Some(Style::Random),
            Scale::Greatest if rng.below(2) == 0 => Some(Style::ALL[rng.index(Style::ALL.len())].1),
            _ => None,
        };
        let plan = Plan { seed, scale, limits, style, has_most_tests: index % 256 == 9 };
        self.candidate(format!("seed{seed}"), plan, &mut rng)
    }

    /// Cases from the least size to the greatest. The greatest come in every style.
    pub fn ladder(&self, seed: u64, count: u64) -> Vec<Candidate> {
        let has_tests = matches!(self, Self::OneFile(judge) if judge.source.calls("tests"));
        let rung = |index: u64| {
            let (mut rng, scale) = (Rng::stream(seed, index), Scale::on_ladder(index, count));
            let from_end = (count - 1 - index) as usize;
            let has_most_tests = has_tests && from_end == 1;
            let style = match scale {
                _ if has_most_tests => None,
                Scale::Greatest => {
                    Style::ALL.get(from_end - usize::from(has_tests && from_end > 1))
                }
                _ if index % 3 == 2 => Style::ALL.get((index as usize / 3 + 1) % Style::ALL.len()),
                _ => None,
            };
            let label =
                style.map_or(if has_most_tests { "most-tests" } else { "mixed" }, |(name, _)| name);
            let (style, limits) = (style.map(|&(_, style)| style), SizeLimits::default());
            let plan = Plan { seed: own_seed(&mut rng), scale, limits, style, has_most_tests };
            self.candidate(
                format!("{:0width$}-{label}", index + 1, width = count.to_string().len()),
                plan,
                &mut rng,
            )
        };
        (0..count).map(rung).collect()
    }

    /// `name` is for a source that has no better one.
    fn candidate(&self, name: String, plan: Plan, rng: &mut Rng) -> Candidate {
        let Plan { seed, scale, limits, .. } = plan;
        match self {
            Self::BuiltIn(problem) => {
                let sizes =
                    limits.within(*problem.sizes.start() as u64..=*problem.sizes.end() as u64);
                let size = scale.size(sizes, rng) as usize;
                // The first family is the sample.
                let family = &problem.families[1 + rng.index(problem.families.len() - 1)];
                let input = Input::Made(Arc::new(move || family.case(size, seed).into()));
                Candidate {
                    name: format!("{}-{size}-seed{seed}", family.name),
                    recipe: CaseRecipe::Ready(input),
                }
            }
            Self::Generator(_) => {
                let least = limits.least.unwrap_or(1);
                Candidate::generated(
                    seed,
                    scale.size(least..=limits.most.unwrap_or(GENERATOR_SIZE.max(least)), rng),
                )
            }
            Self::OneFile(_) => Candidate { name, recipe: CaseRecipe::Fresh(plan) },
            Self::Seed => Candidate {
                name: format!("seed{seed}"),
                recipe: CaseRecipe::Ready(Input::text(format!("{seed}\n"))),
            },
        }
    }

    /// Whether [`Self::make_several`] is quicker than making each case by itself.
    pub fn has_batches(&self) -> bool {
        matches!(self, Self::OneFile(OneFile { source, .. }) if source.is_self_contained() && !source.calls("assume"))
    }

    /// The first of these cases, or none. The others are left to [`Self::make`].
    pub fn make_several(
        &self,
        candidates: &[Candidate],
        worker: &mut Worker,
        limits: JudgeLimits,
        scheduler: &dyn Scheduler,
    ) -> Result<Vec<Made>> {
        let fresh = |candidate: &Candidate| match candidate.recipe {
            CaseRecipe::Fresh(plan) => Some(Origin::Fresh(plan)),
            _ => None,
        };
        let origins: Vec<Origin> = candidates.iter().map_while(fresh).collect();
        let (Self::OneFile(judge), 2..) = (self, origins.len()) else { return Ok(Vec::new()) };
        let drawers = judge.draw_several(origins, &mut worker.runners.judge, limits, scheduler)?;
        let whole = drawers.into_iter().take_while(|drawer| !drawer.has_redrawn);
        Ok(candidates
            .iter()
            .zip(whole)
            .map(|(own, drawer)| Made::drawn(own, drawer, true))
            .collect())
    }

    /// Fails with the judge's fault also where `assume` rules an edited case out.
    pub fn make(
        &self,
        candidate: &Candidate,
        worker: &mut Worker,
        limits: JudgeLimits,
        scheduler: &dyn Scheduler,
    ) -> Result<Made> {
        let case = |input| Case::new(&candidate.name, input);
        let drawn = match (&candidate.recipe, self) {
            (CaseRecipe::Ready(input), _) => {
                return Ok(Made { case: case(input.clone()), record: None });
            }
            (&CaseRecipe::Generated { seed, size }, Self::Generator(program)) => {
                let arguments = &[seed, size].map(|number| OsString::from(number.to_string()));
                let call =
                    Call { role: "the generator", program, arguments, input: b"", made: None };
                let text = crate::files::as_unix_text(worker.call(call, limits, scheduler)?);
                return Ok(Made {
                    case: Case { size: Some(size), ..case(Input::text(text)) },
                    record: None,
                });
            }
            (CaseRecipe::Fresh(plan), Self::OneFile(judge)) => {
                draw_fresh(judge, *plan, worker, limits, scheduler)?
            }
            (CaseRecipe::Edited(record), Self::OneFile(judge)) => judge.draw(
                Origin::Edited(Record::clone(record)),
                &mut worker.runners.judge,
                limits,
                scheduler,
            )?,
            _ => unreachable!("a candidate is made by the source that named it"),
        };
        let (drawer, is_drawn) = match drawn {
            Drawn::Whole(drawer) => (drawer, true),
            // Judging what there is of it brings the mistake back, with its secret.
            Drawn::Broken(drawer, _) => (drawer, false),
            Drawn::RuledOut { line } => {
                let cause = format!(
                    "the assume() in line {line} of the judge ruled out {MOST_DISCARDS} cases in a row"
                );
                return Err(Error::judge(format!("{cause}; draw values that fit, or mend them")));
            }
        };
        Ok(Made::drawn(candidate, drawer, is_drawn))
    }
}

/// Small enough for any generator's `int`.
fn own_seed(rng: &mut Rng) -> u64 {
    rng.within(1..=999_999_999)
}

/// Tries again for as long as `assume` rules the case out.
pub fn draw_fresh(
    judge: &OneFile,
    plan: Plan,
    worker: &mut Worker,
    limits: JudgeLimits,
    scheduler: &dyn Scheduler,
) -> Result<Drawn> {
    let mut draw = |origin| judge.draw(origin, &mut worker.runners.judge, limits, scheduler);
    let mut discards = 0;
    loop {
        let drawn = match draw(Origin::Fresh(plan.after(discards)))? {
            Drawn::Whole(drawer) | Drawn::Broken(drawer, _) if drawer.has_redrawn => {
                draw(Origin::Edited(drawer.record))?
            }
            drawn => drawn,
        };
        discards += 1;
        if discards == MOST_DISCARDS || !matches!(drawn, Drawn::RuledOut { .. }) {
            return Ok(drawn);
        }
    }
}
