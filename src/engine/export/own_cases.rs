//! The setter's own case files. An export has them with the spacing that its input validator wants.

use std::path::PathBuf;

use super::playing::require_ruling;
use super::test_set::{SetCase, TestSet};
use crate::draws::picks::Picks;
use crate::engine::cases::ladders::CaseLadders;
use crate::engine::worker::Worker;
use crate::error::{Error, Result};
use crate::formats::case_files;
use crate::formats::export::programs::JudgeCode;
use crate::model::case::Case;
use crate::text::{decode, plain_line_ends, plain_spaces};

/// Fails if a file is no legal case.
pub fn read(
    paths: &[PathBuf],
    set: &TestSet<'_>,
    code: &JudgeCode,
    ladders: &CaseLadders,
) -> Result<Vec<SetCase>> {
    let (engine, solution) = (set.judge.engine, &set.solutions[0]);
    let read_one = |worker: &mut Worker, case: Case| {
        // A play says what is wrong with an illegal file, and shows the subtask of a legal one.
        let outcome = set.judge.play(worker, &solution.program, &case)?.outcome;
        require_ruling(&outcome, &solution.name, &case)?;
        let (name, subtask) = (case.name.clone(), outcome.subtask);
        let typed = plain_spaces(&plain_line_ends(&decode(&case.input.bytes()?)));
        let text = if let JudgeCode::BuiltIn { problem, .. } = code {
            (problem.canonical)(&typed).ok()
        } else {
            let source = ladders.sources().find(|source| source.subtask() == subtask);
            let redrawn = match source.and_then(|source| source.editor()) {
                Some(editor) => editor.adopt(case, worker, engine.cancel)?,
                None => None,
            };
            let layout = redrawn.map(|made| made.case.input.bytes()).transpose()?;
            layout.and_then(|layout| with_layout_of(&decode(&layout), &typed))
        };
        let text = text.ok_or_else(|| {
            Error::judge(format!("the judge reads case {name} in another way each time"))
        })?;
        Ok(SetCase::new(&format!("own-{}", name.replace('/', "-")), text.into(), subtask))
    };
    engine.pool.map(case_files::read(paths)?.into_iter(), read_one)
}

/// The values of `typed`, in lines as long as those of `layout`. The values of `layout` will not do,
/// because a real number in it may have been rounded. Returns `None` if the two differ in length.
fn with_layout_of(layout: &str, typed: &str) -> Option<String> {
    let ((layout, _), (typed, picks)) = (Picks::of_case_file(layout), Picks::of_case_file(typed));
    let (mut values, mut text) = (typed.split_ascii_whitespace(), String::new());
    for line in layout.lines() {
        let taken: Option<Vec<&str>> =
            line.split_ascii_whitespace().map(|_| values.next()).collect();
        text += &(taken?.join(" ") + "\n");
    }
    values.next().is_none().then(|| format!("{text}{picks}"))
}
