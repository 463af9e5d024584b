//! The cases that a one-file judge draws.

mod coverage;
pub mod drawing;
mod editing;
mod recipe;

use std::sync::Arc;

use coverage::DrawnCoverage;
use drawing::CaseDrawer;
use recipe::DrawnRecipe;

use super::editor::CaseEditor;
use super::plans::CasePlan;
use super::recipe::{MadeCase, SharedRecipe};
use super::source::{CaseSource, SizeCoverage};
use crate::draws::plan::DrawPlan;
use crate::draws::scale::SizeLimits;
use crate::draws::style::ValueStyle;
use crate::draws::survey::JudgeSurvey;
use crate::engine::context::Engine;
use crate::engine::worker::Worker;
use crate::error::Result;
use crate::model::cancel::Scheduler;
use crate::model::limits::JudgeLimits;
use crate::model::subtask::DeclaredSubtask;
use crate::protocol::one_file::OneFileJudge;

/// How many cases one process of a judge may draw.
const LARGEST_BATCH: usize = 16;

pub struct DrawnSource {
    drawer: Arc<CaseDrawer>,
    coverage: DrawnCoverage,
}

impl DrawnSource {
    /// A source for each of the judge's subtasks, or a single one if it has none.
    pub fn for_each_subtask(
        engine: &Engine<'_>,
        judge: &OneFileJudge,
        limits: JudgeLimits,
        family: Option<ValueStyle>,
    ) -> Result<Vec<Self>> {
        let of_subtask = |number| {
            CaseDrawer::new(engine, &judge.in_subtask(number), limits, family).map(Self::of)
        };
        let first = of_subtask(1)?;
        let count = first.subtask().map_or(1, |subtask| subtask.count);
        [Ok(first)].into_iter().chain((2..=count).map(of_subtask)).collect()
    }

    fn of(drawer: CaseDrawer) -> Self {
        let drawer = Arc::new(drawer);
        Self { coverage: DrawnCoverage::new(Arc::clone(&drawer)), drawer }
    }
}

impl CaseSource for DrawnSource {
    fn recipe(&self, plan: CasePlan) -> SharedRecipe {
        Arc::new(DrawnRecipe::fresh(&self.drawer, &plan))
    }

    fn require_size(&mut self, engine: &Engine<'_>, _: u64, limits: SizeLimits) -> Result<()> {
        *self = Self::of(self.drawer.reaching(engine, limits)?);
        Ok(())
    }

    fn survey(&self) -> JudgeSurvey {
        self.drawer.survey.clone()
    }

    fn subtask(&self) -> Option<DeclaredSubtask> {
        self.drawer.subtask
    }

    fn largest_batch(&self) -> usize {
        LARGEST_BATCH
    }

    fn make_batch(
        &self,
        plans: &[CasePlan],
        worker: &mut Worker,
        scheduler: &dyn Scheduler,
    ) -> Result<Vec<MadeCase>> {
        if plans.len() < 2 {
            return Ok(Vec::new());
        }
        let draws: Vec<DrawPlan> = plans.iter().map(|plan| plan.draws).collect();
        let drawn = plans.iter().zip(self.drawer.several(&draws, worker, scheduler)?);
        Ok(drawn.map(|(plan, case)| DrawnRecipe::fresh(&self.drawer, plan).made_as(case)).collect())
    }

    fn editor(&self) -> Option<&dyn CaseEditor> {
        Some(self)
    }

    fn coverage(&self) -> Option<&dyn SizeCoverage> {
        Some(&self.coverage)
    }

    /// The judge's source decides only whether this advice is worth giving.
    fn advice_on_flakiness(&self) -> Option<&'static str> {
        let may_be_random = self.drawer.judge.source.text.contains("rand");
        may_be_random.then_some("if the judge has random numbers of its own, seed them with a draw")
    }
}
