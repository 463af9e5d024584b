//! Cases to try in place of one that fails.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};

use crate::draws::record::Record;
use crate::draws::scale::SizeLimits;
use crate::draws::shrink::{self, Edit};
use crate::engine::pool::lock;
use crate::engine::source::{Candidate, CaseRecipe, CaseSource, Made};
use crate::error::Result;
use crate::model::case::Input;

/// How many seeds each smaller size gets, since a generator's bug may show on few of them.
const SEEDS_PER_SIZE: u64 = 12;

/// A candidate, and for a one-file judge the edit that gave it.
pub type Step = (Candidate, Option<Edit>);

/// The smallest failure so far, and what is not worth trying again.
pub struct Shrinker {
    pub candidate: Candidate,
    pub record: Option<Arc<Record>>,
    pub failing_test: Option<usize>,
    pub last_edit: Option<Edit>,
    /// With a generator: the seed of the case that was found, and each size and seed since.
    pub first_seed: u64,
    pub tried: BTreeSet<(u64, u64)>,
}

impl Shrinker {
    /// The most promising come first.
    pub fn steps(
        &self,
        source: &CaseSource<'_>,
        limits: SizeLimits,
    ) -> Result<Box<dyn Iterator<Item = Step> + Send>> {
        let name = self.candidate.name.clone();
        let named = move |recipe| Candidate { name: name.clone(), recipe };
        Ok(match (&self.candidate.recipe, &self.record, source) {
            (_, Some(record), _) => {
                let edits = shrink::edits(Arc::clone(record), self.failing_test, self.last_edit);
                Box::new(edits.map(move |(edit, record)| {
                    (named(CaseRecipe::Edited(record.into())), Some(edit))
                }))
            }
            (CaseRecipe::Ready(input), _, CaseSource::BuiltIn(problem)) => {
                let simpler = (problem.simpler)(&String::from_utf8_lossy(&input.bytes()?));
                Box::new(
                    simpler.map(move |text| (named(CaseRecipe::Ready(Input::text(text))), None)),
                )
            }
            (&CaseRecipe::Generated { size, .. }, ..) => {
                let (least, first_seed) = (limits.least.unwrap_or(1), self.first_seed);
                let near = (1..u64::BITS).map(|halvings| size - ((size - least) >> halvings));
                // Every small size, and then ever shorter steps down from this one.
                let sizes: BTreeSet<u64> =
                    (least..least + 64).chain(near).filter(|&own| own < size).collect();
                // One seed is enough for a bug that needs only a size, so it goes first.
                let first = sizes.iter().map(|&size| (size, first_seed));
                // A large case is most often large by need, so few sizes get further seeds.
                let is_sampled =
                    |own: u64| own - least < 8 || (own - least) % 8 == 7 || size - own < 3;
                let sampled = sizes.iter().filter(|&&own| size - least <= 64 || is_sampled(own));
                let further = sampled.flat_map(|&size| {
                    (1..SEEDS_PER_SIZE).map(move |offset| (size, first_seed + offset))
                });
                let new: Vec<_> =
                    first.chain(further).filter(|pair| !self.tried.contains(pair)).collect();
                Box::new(
                    new.into_iter().map(|(size, seed)| (Candidate::generated(seed, size), None)),
                )
            }
            _ => Box::new(std::iter::empty()),
        })
    }

    /// The judge takes from an edit what fits its draws, which may be no simpler.
    pub fn is_progress(&self, made: &Made) -> bool {
        made.record
            .as_ref()
            .zip(self.record.as_ref())
            .is_none_or(|(new, old)| new.is_simpler_than(old))
    }
}

/// The records that are known not to give the verdict. Many edits lead to the same one.
#[derive(Default)]
pub struct Passed {
    hasher: RandomState,
    hashes: Mutex<BTreeSet<u64>>,
}

impl Passed {
    pub fn has(&self, record: &Record) -> bool {
        lock(&self.hashes).contains(&self.hasher.hash_one(record))
    }

    pub fn add(&self, record: &Record) {
        lock(&self.hashes).insert(self.hasher.hash_one(record));
    }
}
