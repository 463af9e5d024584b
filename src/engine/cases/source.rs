//! The trait of everything that can generate a series of cases.

use super::editor::CaseEditor;
use super::plans::CasePlan;
use super::recipe::{MadeCase, SharedRecipe};
use crate::draws::scale::SizeLimits;
use crate::draws::survey::JudgeSurvey;
use crate::engine::context::Engine;
use crate::engine::worker::Worker;
use crate::error::{Error, Result};
use crate::model::cancel::Scheduler;
use crate::model::subtask::DeclaredSubtask;

pub trait CaseSource: Sync {
    /// The case that follows a plan. It depends on nothing but the plan.
    fn recipe(&self, plan: CasePlan) -> SharedRecipe;

    /// Fails unless the source can make cases of the least size in `limits`, which is `least`.
    fn require_size(&mut self, engine: &Engine<'_>, least: u64, limits: SizeLimits) -> Result<()>;

    /// What is known of the values in a case. Plans use it to aim at the greatest sizes.
    fn survey(&self) -> JudgeSurvey {
        JudgeSurvey::default()
    }

    /// The subtask of all its cases, if it is one of the sources of a judge with subtasks.
    fn subtask(&self) -> Option<DeclaredSubtask> {
        None
    }

    /// How many cases [`Self::make_batch`] should be given at once.
    fn largest_batch(&self) -> usize {
        1
    }

    /// Makes the first few of these cases, if that is quicker than making each by itself.
    fn make_batch(
        &self,
        _: &[CasePlan],
        _: &mut Worker,
        _: &dyn Scheduler,
    ) -> Result<Vec<MadeCase>> {
        Ok(Vec::new())
    }

    /// Only a source whose cases are draws has one.
    fn editor(&self) -> Option<&dyn CaseEditor> {
        None
    }

    /// Checks the sizes that the cases reach. Only a source that can miss its sizes has one.
    fn coverage(&self) -> Option<&dyn SizeCoverage> {
        None
    }

    /// Advice for the user, after a failure on one of these cases did not come back.
    fn advice_on_flakiness(&self) -> Option<&'static str> {
        None
    }
}

/// Tells whether the cases that a solution has passed are large enough to accept it.
pub trait SizeCoverage {
    fn add(&self, made: &MadeCase);

    /// The reason why the cases that were added are too small, if they are. Before it says so,
    /// it also makes the cases of the other shards, because one of those may reach the size.
    fn shortfall(
        &self,
        engine: &Engine<'_>,
        of_other_shards: &[SharedRecipe],
    ) -> Result<Option<Error>>;

    /// A warning, if the cap on the sum of the sizes has made some cases smaller.
    fn warning(&self) -> Option<String>;
}
