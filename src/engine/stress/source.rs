//! Where `stress` gets its cases, and smaller ones.

use std::collections::BTreeSet;
use std::ffi::OsString;

use crate::engine::worker::{Call, Worker};
use crate::error::Result;
use crate::kit::rng::Rng;
use crate::model::cancel::Scheduler;
use crate::model::case::{Case, Input};
use crate::model::limits::JudgeLimits;
use crate::problems::Builtin;
use crate::process::program::Program;

/// How many seeds each smaller size gets, since a generator's bug may show on few of them.
const SEEDS_PER_SIZE: u64 = 12;

pub enum CaseSource {
    BuiltIn(&'static Builtin),
    /// Called as `PROGRAM SEED SIZE`.
    Generator(Box<Program>),
    /// The input file holds just the seed.
    Seed,
}

/// A case that can be made on any worker.
#[derive(Clone)]
pub enum Draw {
    Ready { name: String, input: Input },
    Generated { seed: u64, size: u64 },
}

impl CaseSource {
    /// The case with this index depends on nothing but the arguments.
    pub fn draw(&self, seed: u64, index: u64, largest: Option<u64>) -> Draw {
        let mut rng = Rng::stream(seed, index);
        // Small enough for any generator's `int`.
        let seed = rng.within(1..=999_999_999);
        match self {
            Self::BuiltIn(problem) => {
                let (least, most) = (*problem.sizes.start() as u64, *problem.sizes.end() as u64);
                let size = size(index, least, largest.unwrap_or(most).clamp(least, most), &mut rng)
                    as usize;
                // The first family is the sample.
                let family = &problem.families[1 + rng.index(problem.families.len() - 1)];
                let input = Input::text(family.case(size, seed));
                Draw::Ready { name: format!("{}-{size}-seed{seed}", family.name), input }
            }
            Self::Generator(_) => {
                Draw::Generated { seed, size: size(index, 1, largest.unwrap_or(1000), &mut rng) }
            }
            Self::Seed => {
                Draw::Ready { name: format!("seed{seed}"), input: Input::text(format!("{seed}\n")) }
            }
        }
    }

    pub fn make(
        &self,
        draw: &Draw,
        worker: &mut Worker,
        limits: JudgeLimits,
        scheduler: &dyn Scheduler,
    ) -> Result<Case> {
        Ok(match (draw, self) {
            (Draw::Generated { seed, size }, Self::Generator(program)) => {
                let arguments = [seed, size].map(|number| OsString::from(number.to_string()));
                let text = worker.call(
                    Call {
                        role: "the generator",
                        program,
                        arguments: &arguments,
                        input: b"",
                        made: None,
                    },
                    limits,
                    scheduler,
                )?;
                Case::new(
                    format!("size{size}-seed{seed}"),
                    Input::text(crate::files::as_unix_text(text)),
                )
            }
            (Draw::Ready { name, input }, _) => Case::new(name, input.clone()),
            (Draw::Generated { .. }, _) => unreachable!("only a generator draws such a case"),
        })
    }

    /// Cases to try instead of one that fails, the most promising first.
    pub fn smaller(
        &self,
        draw: &Draw,
        tried: &BTreeSet<u64>,
    ) -> Result<Box<dyn Iterator<Item = Draw> + Send>> {
        Ok(match (draw, self) {
            (Draw::Ready { name, input }, Self::BuiltIn(problem)) => {
                let name = name.clone();
                let simpler = (problem.simpler)(&String::from_utf8_lossy(&input.bytes()?));
                Box::new(
                    simpler.map(move |text| Draw::Ready {
                        name: name.clone(),
                        input: Input::text(text),
                    }),
                )
            }
            (&Draw::Generated { seed, size }, _) => {
                // Every small size, and then ever shorter steps down from this one.
                let steps = (1..u64::BITS).map(|halvings| size - (size >> halvings));
                let sizes: BTreeSet<u64> = (1..=64)
                    .chain(steps)
                    .filter(|smaller| *smaller < size && !tried.contains(smaller))
                    .collect();
                let seeds = move |size| {
                    (0..SEEDS_PER_SIZE)
                        .map(move |offset| Draw::Generated { seed: seed + offset, size })
                };
                Box::new(sizes.into_iter().flat_map(seeds))
            }
            _ => Box::new(std::iter::empty()),
        })
    }
}

/// Sizes creep up for the first cases. Then their ceiling doubles every 64 cases, and each
/// order of magnitude below it is as likely as the next.
fn size(index: u64, least: u64, most: u64, rng: &mut Rng) -> u64 {
    let reach = if index < 128 { index / 2 } else { 64 << ((index - 128) / 64).min(32) };
    let ceiling = most.min(least + reach);
    if index < 128 {
        rng.within(least.midpoint(ceiling)..=ceiling)
    } else if rng.below(32) == 0 {
        ceiling
    } else {
        let magnitude = rng.within(1..=u64::from(ceiling.ilog2()) + 1);
        rng.within(least..=ceiling.min(least + (1 << magnitude)))
    }
}
