//! The generated cases of `run` and `export`: a ladder of rising sizes from each source.

use super::plans;
use super::recipe::{MadeCase, SharedRecipe};
use super::source::CaseSource;
use crate::engine::context::Engine;
use crate::error::{Error, Result};
use crate::judge_api::rng::Rng;
use crate::model::subtask::DeclaredSubtask;

/// A judge with subtasks has a ladder for each. The default has no ladder at all.
#[derive(Default)]
pub struct CaseLadders(Vec<CaseLadder>);

struct CaseLadder {
    source: Box<dyn CaseSource>,
    recipes: Vec<SharedRecipe>,
}

impl CaseLadders {
    /// Each ladder has `length` cases.
    pub fn new(
        sources: Vec<Box<dyn CaseSource>>,
        seed: u64,
        length: u64,
        family: Option<&str>,
    ) -> Self {
        let ladder_of = |source: Box<dyn CaseSource>| {
            let seed = source
                .subtask()
                .map_or(seed, |subtask| Rng::stream(!seed, subtask.number as u64).bits());
            let recipes = plans::ladder(&source.survey(), seed, length, family)
                .map(|plan| source.recipe(plan))
                .collect();
            CaseLadder { source, recipes }
        };
        Self(sources.into_iter().map(ladder_of).collect())
    }

    pub fn recipes(&self) -> Vec<SharedRecipe> {
        self.0.iter().flat_map(|ladder| ladder.recipes.clone()).collect()
    }

    pub fn sources(&self) -> impl Iterator<Item = &dyn CaseSource> {
        self.0.iter().map(|ladder| &*ladder.source)
    }

    /// Notes the sizes that one of the cases has reached.
    pub fn add_made(&self, made: &MadeCase) {
        let source = self.sources().find(|source| source.subtask() == made.recipe.subtask());
        if let Some(coverage) = source.and_then(CaseSource::coverage) {
            coverage.add(made);
        }
    }

    /// The reason why the cases that were made are too small, if they are. Only the ladders whose
    /// subtask `is_passed` count. `is_shared` says that other shards have made some of the cases.
    pub fn shortfall(
        &self,
        engine: &Engine<'_>,
        is_passed: impl Fn(Option<DeclaredSubtask>) -> bool,
        is_shared: bool,
    ) -> Result<Option<Error>> {
        for CaseLadder { source, recipes } in &self.0 {
            if let Some(coverage) = source.coverage()
                && is_passed(source.subtask())
                && let Some(reason) =
                    coverage.shortfall(engine, if is_shared { recipes } else { &[] })?
            {
                return Ok(Some(reason));
            }
        }
        Ok(None)
    }

    /// A warning, if the cap on the sum of the sizes has made some cases smaller.
    pub fn warning(&self) -> Option<String> {
        self.sources().find_map(|source| source.coverage()?.warning())
    }
}
