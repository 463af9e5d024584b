//! `gen`: one case of a given size.

use super::cases::check_subtask;
use super::cases::drawn::drawing::{MOST_DISCARDS, draw_fresh};
use super::context::{Engine, EngineSetup};
use super::prepare::PreparedProblem;
use super::request::{DEFAULT_SEED, GenerateRequest, SharedOptions};
use super::worker::Worker;
use crate::draws::plan::DrawPlan;
use crate::draws::scale::{SizeLimits, SizeScale};
use crate::draws::style::ValueStyle;
use crate::error::{Error, Result};
use crate::formats;
use crate::model::cancel::CancelToken;
use crate::model::event::Sink;
use crate::model::problem_cases::CaseOrigin;
use crate::protocol::one_file::DrawResult;

/// Makes one case, and returns the text of its case file.
pub fn generate(
    request: &GenerateRequest,
    sink: &mut dyn Sink,
    cancel: &CancelToken,
) -> Result<String> {
    let GenerateRequest { judge, family, subtask, size, seed } = request;
    if let Some(problem) = judge.built_in() {
        subtask.map_or(Ok(()), |number| check_subtask(number, 0))?;
        return formats::built_in::generate(problem, family.as_deref(), *size as usize, *seed);
    }
    Engine::with(
        &SharedOptions::new(Default::default()),
        EngineSetup::default(),
        sink,
        cancel,
        |engine| {
            let prepared = engine.open(judge, DEFAULT_SEED)?;
            let unable = || {
                Error::in_file(
                    &judge.path,
                    "only a built-in problem or a one-file judge makes its own cases",
                )
            };
            case_text(&prepared, family.as_deref(), *subtask, *size, *seed, cancel)?
                .ok_or_else(unable)
        },
    )
}

/// Returns the text of a new case, or `None` if the problem cannot make cases. Without a `subtask`,
/// a judge with subtasks draws for its last.
pub(super) fn case_text(
    prepared: &PreparedProblem,
    family: Option<&str>,
    subtask: Option<usize>,
    size: u64,
    seed: u64,
    cancel: &CancelToken,
) -> Result<Option<String>> {
    if let CaseOrigin::Families(problem) = prepared.problem.cases.origin {
        return formats::built_in::generate(problem, family, size as usize, seed).map(Some);
    }
    let Some(judge) = &prepared.one_file else { return Ok(None) };
    let style = family.map_or(Ok(ValueStyle::Random), ValueStyle::named)?;
    let limits = SizeLimits { least: None, most: Some(size) };
    let plan = DrawPlan { limits, ..DrawPlan::new(seed, SizeScale::Greatest, Some(style)) };
    let mut worker = Worker::default();
    let judge_limits = prepared.settings.judge_limits;
    let mut draw_in = |number| {
        let (judge, runner) = (judge.in_subtask(number), &mut worker.runners.judge);
        let draw = |origin| judge.draw(origin, runner, judge_limits, cancel);
        draw_fresh(plan, MOST_DISCARDS, draw).map(|(drawn, _)| drawn)
    };
    // The first case shows how many subtasks there are.
    let mut drawn = draw_in(1)?;
    let count = drawn.drawer().subtask_points.len();
    subtask.map_or(Ok(()), |number| check_subtask(number, count))?;
    if let number @ 2.. = subtask.unwrap_or(count) {
        drawn = draw_in(number)?;
    }
    match drawn {
        DrawResult::Whole(drawer) => Ok(Some(drawer.case_file())),
        DrawResult::Broken(_, ruling) => Err(Error::judge(ruling.to_string())),
        DrawResult::RuledOut { line, .. } => Err(Error::judge(format!(
            "the assume() in line {} of the judge rules out every case that was drawn up to size {size}",
            line.unwrap_or_default()
        ))),
    }
}
