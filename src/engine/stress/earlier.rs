//! Playing the failures that earlier searches have saved for the same judge.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::attempt::{Attempt, Tester};
use crate::draws::scale::SizeLimits;
use crate::engine::cases::recipe::MadeCase;
use crate::engine::cases::source::CaseSource;
use crate::engine::context::Engine;
use crate::engine::identity;
use crate::engine::worker::Worker;
use crate::error::Result;
use crate::files::{self, Fingerprint};
use crate::judge_api::verdict::Verdict;
use crate::model::cancel::Scheduler;
use crate::model::case::{Case, Input};
use crate::model::recipe::Recipe;

/// The folder of a solution's searches. Each failure has a numbered folder in it.
pub const SEARCH_FOLDER: &str = "stress";
/// The names of a failure's files, without their extensions.
pub const FOUND: &str = "found";
pub const SHRUNK: &str = "shrunk";
/// The file beside a saved failure that holds its [`case_maker`].
const MAKER_FILE: &str = ".generator";
/// Only this many of the newest saved cases are played.
const MOST_CASES: usize = 64;

/// How the solution did on the saved cases.
#[derive(Default)]
pub struct EarlierResults {
    pub passed: u64,
    /// How many did not fit the judge or the sizes.
    pub unfit: u64,
    /// The first case that it failed. No later one was played.
    pub failure: Option<Attempt>,
}

pub fn play_saved_failures(
    tester: &Tester<'_>,
    source: &dyn CaseSource,
    sizes: SizeLimits,
) -> Result<EarlierResults> {
    let mut results = EarlierResults::default();
    let result = tester.engine.pool.in_order(
        saved_cases(tester).into_iter(),
        |worker, case, scheduler| play(case, tester, source, sizes, worker, scheduler),
        |attempt| {
            match attempt {
                Some(attempt) if attempt.has_failed() => {
                    results.failure = Some(attempt);
                    return Ok(ControlFlow::Break(()));
                }
                Some(_) => results.passed += 1,
                None => results.unfit += 1,
            }
            Ok(ControlFlow::Continue(()))
        },
    );
    tester.unless_cancelled(result).map(|()| results)
}

/// Returns `None` if the case no longer suits the judge, or is outside the user's sizes.
fn play(
    case: Case,
    tester: &Tester<'_>,
    source: &dyn CaseSource,
    sizes: SizeLimits,
    worker: &mut Worker,
    scheduler: &dyn Scheduler,
) -> Result<Option<Attempt>> {
    let made = match source.editor() {
        Some(editor) => editor.adopt(case, worker, scheduler)?,
        // The size of a generator's saved case is not known.
        None if sizes.least.or(sizes.most).is_some() => None,
        None => Some(MadeCase::new(case.clone(), Arc::new(case))),
    };
    let Some(made) = made else { return Ok(None) };
    let size = made.recipe.draws().and_then(|record| record.size());
    if size.is_some_and(|size| !sizes.allows(size)) {
        return Ok(None);
    }
    let attempt = tester.judge(made, worker, scheduler)?;
    // An interactor cannot say that a file is no case of its own, except by failing on it.
    let is_stale = source.editor().is_none() && attempt.verdict() == Verdict::JudgeError;
    Ok(if is_stale { None } else { Some(attempt) })
}

/// The different cases that were saved for any solution. The shrunk ones come first, and of those the
/// newest.
fn saved_cases(tester: &Tester<'_>) -> Vec<Case> {
    let mut paths: Vec<PathBuf> = tester
        .engine
        .store
        .places_of(&tester.prepared.folder())
        .flat_map(walkdir::WalkDir::new)
        .flatten()
        .filter(|entry| entry.file_type().is_file() && is_saved_failure(entry.path()))
        .filter(|entry| {
            tester.case_maker.as_ref().is_none_or(|maker| was_made_by(maker, entry.path()))
        })
        .map(walkdir::DirEntry::into_path)
        .collect();
    let is_superseded = |path: &Path| {
        path.ends_with(format!("{FOUND}.in"))
            && path.with_file_name(format!("{SHRUNK}.in")).exists()
    };
    paths.sort_by_cached_key(|path| {
        let saved_at = path.metadata().and_then(|metadata| metadata.modified()).ok();
        (is_superseded(path), Reverse(saved_at), path.clone())
    });
    let mut texts = HashSet::new();
    let different = paths.into_iter().filter_map(|path| {
        let text = Input::Saved(path).bytes().ok()?;
        texts.insert(text.clone()).then_some(text)
    });
    let numbered = (1..).zip(different.take(MOST_CASES));
    numbered
        .map(|(number, text)| Case::new(format!("earlier-{number}"), Input::text(text)))
        .collect()
}

/// What makes the cases for a judge that cannot check them. An interactor would play an illegal case from
/// a generator that has since been mended, and a right solution might fail it.
pub fn case_maker(engine: &Engine<'_>, generator: Option<&Path>) -> Result<String> {
    let mut key = Fingerprint::default();
    if let Some(generator) = generator {
        identity::add_program(&mut key, engine, &Recipe::new(generator))?;
    }
    Ok(key.hex())
}

/// Notes beside a saved case what has made it.
pub fn note_maker(maker: &str, case_file: &Path) {
    // Without the note, the case is only left out of later searches.
    let _ = files::write(&case_file.with_file_name(MAKER_FILE), maker);
}

pub fn was_made_by(maker: &str, case_file: &Path) -> bool {
    files::read_text(&case_file.with_file_name(MAKER_FILE), 1).is_ok_and(|noted| noted == maker)
}

/// Whether the path ends like `stress/7/shrunk.in`.
fn is_saved_failure(path: &Path) -> bool {
    let is_case = [FOUND, SHRUNK].iter().any(|stem| path.ends_with(format!("{stem}.in")));
    is_case && path.ancestors().nth(2).is_some_and(|folder| folder.ends_with(SEARCH_FOLDER))
}
