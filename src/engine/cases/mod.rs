//! Where cases come from: files, built-in problems, generators, seeds and one-file judges.
//!
//! A [`CaseRecipe`](recipe::CaseRecipe) stands for one case. It makes the case, and it gives the
//! smaller cases. A [`CaseSource`](source::CaseSource) turns the plans in
//! [`plans`] into recipes. A source whose cases are draws also has a
//! [`CaseEditor`](editor::CaseEditor), through which a search makes neighbouring cases. `run`, `stress`
//! and `export` know cases only through these traits.

mod built_in;
pub mod drawn;
pub mod editor;
mod generator;
pub mod ladders;
pub mod plans;
pub mod recipe;
pub mod seeds;
pub mod source;

use std::path::Path;

use built_in::BuiltInSource;
use drawn::DrawnSource;
use generator::GeneratorSource;
use source::CaseSource;

use super::context::Engine;
use super::prepare::PreparedProblem;
use crate::draws::style::ValueStyle;
use crate::error::{Error, Result};
use crate::formats;
use crate::model::flag::Flag;
use crate::model::judging::Judging;
use crate::model::problem_cases::CaseOrigin;
use crate::model::recipe::Recipe;

/// The user's generator, or else the problem's own way to make cases. A judge with subtasks has a
/// source for each. An interactor that makes its cases by itself has none.
pub fn sources_for(
    engine: &Engine<'_>,
    prepared: &PreparedProblem,
    generator: Option<&Path>,
    family: Option<&str>,
) -> Result<Vec<Box<dyn CaseSource>>> {
    let limits = prepared.settings.judge_limits;
    if let Some(generator) = generator {
        let program = engine.build_judge_program(&Recipe::new(generator))?;
        return Ok(vec![Box::new(GeneratorSource::new(program, limits))]);
    }
    if let Some(judge) = &prepared.one_file {
        let family = family.map(ValueStyle::named).transpose()?;
        let sources = DrawnSource::for_each_subtask(engine, judge, limits, family)?.into_iter();
        return Ok(sources.map(|source| -> Box<dyn CaseSource> { Box::new(source) }).collect());
    }
    match prepared.problem.cases.origin {
        CaseOrigin::Families(problem) => {
            let family =
                family.map(|name| formats::built_in::family_named(problem, name)).transpose()?;
            let make_judge = match prepared.problem.judging {
                Judging::BuiltIn(make_judge) => make_judge,
                _ => problem.judge,
            };
            Ok(vec![Box::new(BuiltInSource { problem, make_judge, family })])
        }
        CaseOrigin::Package => Err(Error::input(format!(
            "a package's interactor needs real cases; name a {} for them",
            Flag::Generator
        ))),
        CaseOrigin::Draws | CaseOrigin::Single => Ok(Vec::new()),
    }
}

/// Fails unless a judge that has `count` subtasks has one with this number.
pub fn check_subtask(number: usize, count: usize) -> Result<()> {
    if (1..=count).contains(&number) {
        return Ok(());
    }
    let cause = match count {
        0 => "only a one-file judge that calls subtask() draws cases by subtask".to_owned(),
        _ => format!("the judge's subtasks are numbered from 1 to {count}"),
    };
    Err(Error::input(format!("{} is {number}, but {cause}", Flag::Subtask)))
}
