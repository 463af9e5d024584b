//! One case, before and after it is made.

use std::sync::Arc;

use crate::draws::generate::DrawnSize;
use crate::draws::plan::DrawPlan;
use crate::draws::record::DrawRecord;
use crate::draws::scale::SizeLimits;
use crate::engine::worker::Worker;
use crate::error::Result;
use crate::model::cancel::Scheduler;
use crate::model::case::Case;
use crate::model::pick::PickLists;
use crate::model::subtask::DeclaredSubtask;

/// All that it takes to make one case, on any worker and any number of times.
pub trait CaseRecipe: Send + Sync {
    fn name(&self) -> &str;

    /// The subtask that the case will have, if that is known before it is made.
    fn subtask(&self) -> Option<DeclaredSubtask> {
        None
    }

    /// Makes the case. Fails with the judge's fault if the program that makes it refuses.
    fn make(self: Arc<Self>, worker: &mut Worker, scheduler: &dyn Scheduler) -> Result<MadeCase>;

    /// Smaller cases to try in place of this one, the most promising first. Call it on the recipe
    /// in a [`MadeCase`], which knows what the case turned out to be.
    fn smaller(&self, _hints: ShrinkHints<'_>) -> Result<Recipes> {
        Ok(Box::new(std::iter::empty()))
    }

    /// The draws that the case consists of, if its source has an editor. Call it on the recipe in a
    /// [`MadeCase`].
    fn draws(&self) -> Option<Arc<DrawRecord>> {
        None
    }

    /// A hash that only recipes of the same case share, so that the case need not be made twice.
    /// It is `None` if it cannot be known.
    fn key(&self) -> Option<u64> {
        None
    }
}

pub type SharedRecipe = Arc<dyn CaseRecipe>;
pub type Recipes = Box<dyn Iterator<Item = SharedRecipe> + Send>;

/// What helps to choose smaller cases for a failure.
#[derive(Clone, Copy)]
pub struct ShrinkHints<'a> {
    /// The sizes that the user allows.
    pub sizes: SizeLimits,
    /// The number of the test that failed, if the case holds several tests.
    pub failing_test: Option<usize>,
    /// What the judge picked in the play that failed.
    pub picks: &'a PickLists,
}

#[derive(Clone)]
pub struct MadeCase {
    pub case: Case,
    /// Makes this case again.
    pub recipe: SharedRecipe,
    /// The recipe came from [`CaseRecipe::smaller`], but the case turned out no smaller.
    pub is_no_smaller: bool,
    /// For a fresh case of a one-file judge, its plan and each size that the judge drew.
    pub drawn_sizes: Option<(DrawPlan, Vec<DrawnSize>)>,
}

impl MadeCase {
    pub fn new(case: Case, recipe: SharedRecipe) -> Self {
        Self { case, recipe, is_no_smaller: false, drawn_sizes: None }
    }

    /// A hash of the case file.
    pub fn key(&self) -> Result<u64> {
        self.case.input.bytes().map(key_of)
    }
}

/// A case that exists already, such as a file, is its own recipe. It has no smaller cases.
impl CaseRecipe for Case {
    fn name(&self) -> &str {
        &self.name
    }

    fn make(self: Arc<Self>, _: &mut Worker, _: &dyn Scheduler) -> Result<MadeCase> {
        Ok(MadeCase::new(Case::clone(&self), self))
    }
}

/// A value for [`CaseRecipe::key`].
pub fn key_of(value: impl std::hash::Hash) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
