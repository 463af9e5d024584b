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
    pub sizes_tried: BTreeSet<u64>,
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
            (&CaseRecipe::Generated { seed, size }, ..) => {
                // Every small size, and then ever shorter steps down from this one.
                let least = limits.least.unwrap_or(1);
                let steps = (1..u64::BITS).map(|halvings| size - ((size - least) >> halvings));
                let is_new = |smaller: &u64| *smaller < size && !self.sizes_tried.contains(smaller);
                let sizes: BTreeSet<u64> =
                    (least..least + 64).chain(steps).filter(is_new).collect();
                let seeds = move |size| {
                    (0..SEEDS_PER_SIZE)
                        .map(move |offset| (Candidate::generated(seed + offset, size), None))
                };
                Box::new(sizes.into_iter().flat_map(seeds))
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
