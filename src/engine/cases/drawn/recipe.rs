//! One case of a one-file judge: a fresh one, or an edit of another.

use std::sync::Arc;

use super::drawing::{CaseDrawer, DrawnCase};
use crate::draws::plan::DrawPlan;
use crate::draws::record::DrawRecord;
use crate::draws::shrink::{self, ShrinkEdit};
use crate::engine::cases::editor::CaseOffer;
use crate::engine::cases::plans::CasePlan;
use crate::engine::cases::recipe::{
    CaseRecipe, MadeCase, Recipes, SharedRecipe, ShrinkHints, key_of,
};
use crate::engine::worker::Worker;
use crate::error::Result;
use crate::model::cancel::Scheduler;
use crate::model::case::{Case, Input};
use crate::model::subtask::DeclaredSubtask;

#[derive(Clone)]
pub struct DrawnRecipe {
    drawer: Arc<CaseDrawer>,
    name: String,
    origin: DrawnFrom,
    /// The values that the judge drew. They are known once the case has been made.
    drawn: Option<Arc<DrawRecord>>,
}

#[derive(Clone)]
enum DrawnFrom {
    Plan(DrawPlan),
    /// The judge is offered these values by a search.
    Offer(Arc<DrawRecord>),
    /// The judge is offered the values in `edited`, which `edit` has made from those in `original`.
    Edit {
        original: Arc<DrawRecord>,
        edit: ShrinkEdit,
        edited: Arc<DrawRecord>,
    },
}

impl DrawnRecipe {
    pub fn fresh(drawer: &Arc<CaseDrawer>, plan: &CasePlan) -> Self {
        let (name, origin) = (drawer.name_in_subtask(&plan.name), DrawnFrom::Plan(plan.draws));
        Self { drawer: Arc::clone(drawer), name, origin, drawn: None }
    }

    pub fn offered(drawer: &Arc<CaseDrawer>, offer: &CaseOffer) -> Self {
        let (name, origin) =
            (drawer.name_in_subtask(&offer.name), DrawnFrom::Offer(Arc::clone(&offer.record)));
        Self { drawer: Arc::clone(drawer), name, origin, drawn: None }
    }

    /// The made case, given what the judge drew for this recipe.
    pub fn made_as(&self, DrawnCase { drawer, sizes, is_whole }: DrawnCase) -> MadeCase {
        let input = Input::text(drawer.case_file());
        let case = Case { is_drawn: is_whole, ..Case::new(&self.name, input) };
        let drawn = Arc::new(drawer.record);
        let recipe = Self { drawn: Some(Arc::clone(&drawn)), ..self.clone() };
        let made = MadeCase::new(case, Arc::new(recipe));
        match &self.origin {
            DrawnFrom::Plan(plan) => MadeCase { drawn_sizes: Some((*plan, sizes)), ..made },
            DrawnFrom::Offer(_) => made,
            // The judge takes from an edit only what fits its draws, so the result may be no simpler.
            DrawnFrom::Edit { original, .. } => {
                MadeCase { is_no_smaller: !drawn.is_simpler_than(original), ..made }
            }
        }
    }
}

impl CaseRecipe for DrawnRecipe {
    fn name(&self) -> &str {
        &self.name
    }

    fn subtask(&self) -> Option<DeclaredSubtask> {
        self.drawer.subtask
    }

    fn make(self: Arc<Self>, worker: &mut Worker, scheduler: &dyn Scheduler) -> Result<MadeCase> {
        Ok(self.made_as(match &self.origin {
            DrawnFrom::Plan(plan) => self.drawer.fresh(*plan, worker, scheduler)?,
            DrawnFrom::Offer(edited) | DrawnFrom::Edit { edited, .. } => {
                self.drawer.edited(edited, worker, scheduler)?
            }
        }))
    }

    fn smaller(&self, hints: ShrinkHints<'_>) -> Result<Recipes> {
        let Some(drawn) = self.drawn.clone() else { return Ok(Box::new(std::iter::empty())) };
        let mut original = Arc::unwrap_or_clone(drawn.with_picks(hints.picks));
        original.picks = original.picks.trimmed();
        let original = Arc::new(original);
        // The edits go on from the one that last worked, since the earlier ones have just failed.
        let last_edit = match self.origin {
            DrawnFrom::Plan(_) | DrawnFrom::Offer(_) => None,
            DrawnFrom::Edit { edit, .. } => Some(edit),
        };
        let edits = shrink::edits(Arc::clone(&original), hints.failing_test, last_edit);
        let parent = self.clone();
        Ok(Box::new(edits.map(move |(edit, edited)| -> SharedRecipe {
            let origin =
                DrawnFrom::Edit { original: Arc::clone(&original), edit, edited: edited.into() };
            Arc::new(Self { origin, drawn: None, ..parent.clone() })
        })))
    }

    fn draws(&self) -> Option<Arc<DrawRecord>> {
        self.drawn.clone()
    }

    fn key(&self) -> Option<u64> {
        match (&self.drawn, &self.origin) {
            (Some(values), _) | (None, DrawnFrom::Edit { edited: values, .. }) => {
                Some(key_of(values))
            }
            (None, DrawnFrom::Plan(_) | DrawnFrom::Offer(_)) => None,
        }
    }
}
