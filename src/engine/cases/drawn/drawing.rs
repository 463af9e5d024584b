//! Running a one-file judge to draw a case, and trying again if the case is ruled out or too small.

use std::collections::BTreeMap;

use crate::draws::drawer::{ValueDrawer, ValueOrigin};
use crate::draws::generate::DrawnSize;
use crate::draws::plan::{DrawPlan, TestCount};
use crate::draws::record::DrawRecord;
use crate::draws::retry::FIRST_UNPLANNED_TRY;
use crate::draws::scale::{SizeLimits, SizeScale};
use crate::draws::style::ValueStyle;
use crate::draws::survey::JudgeSurvey;
use crate::engine::context::Engine;
use crate::engine::worker::Worker;
use crate::error::{Error, Result};
use crate::model::cancel::Scheduler;
use crate::model::flag::Flag;
use crate::model::limits::JudgeLimits;
use crate::model::subtask::DeclaredSubtask;
use crate::protocol::one_file::{DrawResult, OneFileJudge};

/// How often `assume` may rule a case out before the judge is at fault.
pub const MOST_DISCARDS: u64 = 500;
/// How many tries are made to learn which `assume` rules out most of them.
const TRIES_FOR_LINE: u64 = 9;

#[derive(Clone)]
pub struct CaseDrawer {
    pub judge: OneFileJudge,
    pub survey: JudgeSurvey,
    /// The subtask of all its cases, if the judge has subtasks.
    pub subtask: Option<DeclaredSubtask>,
    pub limits: JudgeLimits,
    /// The only family to draw from, if the user has named one.
    family: Option<ValueStyle>,
    /// A plan that is known to reach the least size that the user asks for.
    large_enough: Option<DrawPlan>,
}

pub struct DrawnCase {
    pub drawer: ValueDrawer,
    pub sizes: Vec<DrawnSize>,
    /// It is false if the judge failed while it drew. Judging the partial case then repeats the failure.
    pub is_whole: bool,
}

impl DrawnCase {
    /// Fails with the line of the `assume` that ruled the case out.
    fn of(drawn: DrawResult, sizes: Vec<DrawnSize>) -> Result<Self, usize> {
        match drawn {
            DrawResult::Whole(drawer) => Ok(Self { drawer, sizes, is_whole: true }),
            DrawResult::Broken(drawer, _) => Ok(Self { drawer, sizes, is_whole: false }),
            DrawResult::RuledOut { line, .. } => Err(line.unwrap_or_default()),
        }
    }

    /// Whether the case is large enough. A case that breaks the judge is kept at any size.
    fn satisfies(&self, limits: SizeLimits) -> bool {
        !self.is_whole || limits.least.is_none_or(|least| self.size() >= Some(least.into()))
    }

    fn size(&self) -> Option<i128> {
        self.drawer.record.size()
    }
}

impl CaseDrawer {
    /// Has the judge draw its least case, to learn what it draws.
    pub fn new(
        engine: &Engine<'_>,
        judge: &OneFileJudge,
        limits: JudgeLimits,
        family: Option<ValueStyle>,
    ) -> Result<Self> {
        let mut cases = Self {
            judge: judge.clone(),
            survey: JudgeSurvey::default(),
            subtask: None,
            limits,
            family: None,
            large_enough: None,
        };
        let plan = DrawPlan::new(1, SizeScale::Above(0), Some(ValueStyle::Low));
        let least = engine
            .pool
            .map([plan].into_iter(), |worker, plan| cases.fresh(plan, worker, engine.cancel))?;
        cases.survey = JudgeSurvey::of(&least[0].drawer.record);
        let subtasks = DeclaredSubtask::all_with_points(&least[0].drawer.subtask_points);
        cases.subtask = subtasks.into_iter().find(|subtask| subtask.number == judge.subtask);
        Ok(Self { family, ..cases })
    }

    /// The name of one of its cases, such as `subtask2/07-low` for `07-low`.
    pub fn name_in_subtask(&self, name: &str) -> String {
        self.subtask.map_or_else(|| name.to_owned(), |subtask| format!("{}/{name}", subtask.name()))
    }

    /// The same drawer, with a plan that reaches the least size in `limits`. Fails if none does.
    pub fn reaching(&self, engine: &Engine<'_>, limits: SizeLimits) -> Result<Self> {
        let plan =
            |style| DrawPlan { limits, ..DrawPlan::new(1, SizeScale::Greatest, Some(style)) };
        let focused = self.survey.dependent_sizes.iter();
        let focused =
            focused.map(|&slot| DrawPlan { focus: Some(slot), ..plan(ValueStyle::Random) });
        let most_tests = self
            .survey
            .has_tests
            .then(|| DrawPlan { test_count: TestCount::Most, ..plan(ValueStyle::High) });
        let plans: Vec<DrawPlan> = focused
            .chain([plan(ValueStyle::Random), plan(ValueStyle::High)])
            .chain(most_tests)
            .collect();
        let (mut worker, mut greatest, mut ruled_out_by) = (Worker::default(), None, None);
        for plan in plans {
            match self.try_plan(plan, FIRST_UNPLANNED_TRY, &mut worker, engine.cancel)? {
                Ok(case) if case.satisfies(limits) => {
                    return Ok(Self { large_enough: Some(plan), ..self.clone() });
                }
                Ok(case) => greatest = greatest.max(case.size()),
                Err(line) => ruled_out_by = Some(line),
            }
        }
        let cause = match (ruled_out_by, greatest) {
            (Some(line), _) => {
                format!("the assume() in line {line} of the judge ruled out every case that large")
            }
            (None, Some(size)) => format!("the greatest size that the judge draws is {size}"),
            (None, None) => "the judge never calls size()".to_owned(),
        };
        Err(Error::input(format!(
            "{} is {}, but {cause}",
            Flag::MinSize,
            limits.least.unwrap_or(0)
        )))
    }

    pub fn fresh(
        &self,
        plan: DrawPlan,
        worker: &mut Worker,
        scheduler: &dyn Scheduler,
    ) -> Result<DrawnCase> {
        let Some(large_enough) = self.large_enough else {
            return self
                .try_plan(plan, MOST_DISCARDS, worker, scheduler)?
                .map_err(always_ruled_out);
        };
        let DrawPlan { focus, style, test_count, .. } = large_enough;
        // Each of these keeps less of the plan, and more of the one that is known to work.
        let fallbacks = [
            DrawPlan { focus, test_count: TestCount::UpTo(1), ..plan },
            DrawPlan { focus, style, test_count, ..plan },
            DrawPlan { seed: plan.seed, ..large_enough },
            large_enough,
        ];
        for mut plan in [plan].into_iter().chain(fallbacks) {
            while let Ok(case) = self.try_plan(plan, FIRST_UNPLANNED_TRY, worker, scheduler)? {
                if case.satisfies(plan.limits) {
                    return Ok(case);
                }
                let Some(fewer) = fewer_tests(&case, plan.limits) else { break };
                plan.test_count = TestCount::UpTo(fewer);
            }
        }
        Err(Error::judge("the judge drew different sizes from the same values"))
    }

    pub fn edited(
        &self,
        record: &DrawRecord,
        worker: &mut Worker,
        scheduler: &dyn Scheduler,
    ) -> Result<DrawnCase> {
        let drawn = self.draw(ValueOrigin::Edited(record.clone()), worker, scheduler)?;
        DrawnCase::of(drawn, Vec::new()).map_err(|line| {
            Error::judge(format!("the assume() in line {line} of the judge rules this case out"))
        })
    }

    /// Draws these cases in one process. It stops at the first that needs a second try.
    pub fn several(
        &self,
        plans: &[DrawPlan],
        worker: &mut Worker,
        scheduler: &dyn Scheduler,
    ) -> Result<Vec<DrawnCase>> {
        let origins = plans.iter().map(|&plan| ValueOrigin::Fresh(self.in_family(plan)));
        let results =
            self.judge.draw_several(origins, &mut worker.runners.judge, self.limits, scheduler)?;
        let usable = |(result, plan): (DrawResult, &DrawPlan)| {
            let DrawResult::Whole(drawer) = result else { return None };
            let case = DrawnCase { sizes: drawer.sizes().to_vec(), drawer, is_whole: true };
            (!case.drawer.has_redrawn && case.satisfies(plan.limits)).then_some(case)
        };
        Ok(results.into_iter().zip(plans).map_while(usable).collect())
    }

    /// The line of the `assume` that rules out most of the first tries at a plan.
    pub fn strictest_assume(
        &self,
        plan: DrawPlan,
        worker: &mut Worker,
        scheduler: &dyn Scheduler,
    ) -> Result<Option<usize>> {
        let mut counts = BTreeMap::<usize, u64>::new();
        for discards in 0..TRIES_FOR_LINE {
            let origin = ValueOrigin::SingleTry(self.in_family(plan).after_discards(discards));
            if let DrawResult::RuledOut { line: Some(line), .. } =
                self.draw(origin, worker, scheduler)?
            {
                *counts.entry(line).or_default() += 1;
            }
        }
        Ok(counts.into_iter().max_by_key(|&(_, count)| count).map(|(line, _)| line))
    }

    /// Draws a case in at most `tries` tries. The inner error is the line of the `assume` that ruled out the last of the tries.
    fn try_plan(
        &self,
        plan: DrawPlan,
        tries: u64,
        worker: &mut Worker,
        scheduler: &dyn Scheduler,
    ) -> Result<Result<DrawnCase, usize>> {
        let (drawn, sizes) =
            draw_fresh(self.in_family(plan), tries, |origin| self.draw(origin, worker, scheduler))?;
        Ok(DrawnCase::of(drawn, sizes))
    }

    fn in_family(&self, plan: DrawPlan) -> DrawPlan {
        DrawPlan { family: self.family, ..plan }
    }

    fn draw(
        &self,
        origin: ValueOrigin,
        worker: &mut Worker,
        scheduler: &dyn Scheduler,
    ) -> Result<DrawResult> {
        self.judge.draw(origin, &mut worker.runners.judge, self.limits, scheduler)
    }
}

/// A smaller number of tests that would leave room for the least size, assuming that the tests
/// share a fixed sum of sizes. Returns `None` if the case has only one test.
fn fewer_tests(case: &DrawnCase, limits: SizeLimits) -> Option<u64> {
    let tests = case.drawer.record.tests() as i128;
    let fitting = tests * case.size()? / i128::from(limits.least?.max(1));
    (tests > 1).then(|| fitting.clamp(1, (tests * 3 / 4).max(1)) as u64)
}

fn always_ruled_out(line: usize) -> Error {
    let cause = format!(
        "the assume() in line {line} of the judge ruled out {MOST_DISCARDS} cases in a row"
    );
    Error::judge(format!("{cause}; draw values that fit, or mend them"))
}

/// Calls `draw` until `assume` lets a case through, at most `tries` times. Also returns its sizes.
pub fn draw_fresh(
    plan: DrawPlan,
    tries: u64,
    mut draw: impl FnMut(ValueOrigin) -> Result<DrawResult>,
) -> Result<(DrawResult, Vec<DrawnSize>)> {
    let mut discards = 0;
    loop {
        let mut drawn = draw(ValueOrigin::Fresh(plan.after_discards(discards)))?;
        let drawer = drawn.drawer();
        let sizes = drawer.sizes().to_vec();
        let again = match &drawn {
            DrawResult::RuledOut { .. } => drawer.tests_within_total(),
            _ => drawer.has_redrawn.then(|| drawer.record.clone()),
        };
        if let Some(record) = again {
            drawn = draw(ValueOrigin::Edited(record))?;
        }
        discards += 1;
        if discards == tries || !matches!(drawn, DrawResult::RuledOut { .. }) {
            return Ok((drawn, sizes));
        }
    }
}
