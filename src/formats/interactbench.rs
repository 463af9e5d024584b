//! Reads a problem of the InteractBench benchmark, by the rules of its harness.

use std::ops::RangeInclusive;
use std::path::Path;

use serde::Deserialize;

use super::metadata::{ReaderContext, checked_duration, list_if_any, read_json, unsupported};
use crate::error::{Error, Result};
use crate::files;
use crate::model::case::{Case, Input};
use crate::model::flag::Flag;
use crate::model::judging::Judging;
use crate::model::limits::StatedLimits;
use crate::model::problem::{Problem, ProblemLimits};
use crate::model::problem_cases::{CaseOrigin, ProblemCases};
use crate::model::recipe::{CompilerOptions, Recipe};
use crate::model::solution_rules::SolutionRules;

pub const METADATA_FILE: &str = "meta.json";
/// The harness keeps its `testlib.h` here, as seen from a problem's folder.
const HEADER_FOLDER: &str = "../../../third_party/testlib";
/// The harness compiles interactors and solutions as C++17.
const CPP_VARIANTS: &[&str] = &["cpp17"];

/// The contents of `meta.json`. The harness takes a default for a limit that is missing or 0.
#[derive(Deserialize)]
struct BenchMetadata {
    cpu_time_limit_ms: Option<f64>,
    memory_limit_mb: Option<f64>,
    interactor_mode: Option<String>,
}

/// One of a problem's two interactors, and the numbers of the cases that are made for it.
struct CasePool {
    interactor: &'static str,
    numbers: RangeInclusive<u32>,
}

const FIXED: CasePool = CasePool { interactor: "interactor/non_adaptive.cpp", numbers: 1..=100 };
const ADAPTIVE: CasePool = CasePool { interactor: "interactor/adaptive.cpp", numbers: 101..=200 };

pub fn read(root: &Path, context: &ReaderContext<'_>) -> Result<Problem> {
    let metadata_path = root.join(METADATA_FILE);
    let metadata: BenchMetadata = read_json(&metadata_path)?;
    let has_interactor = |pool: &CasePool| root.join(pool.interactor).is_file();
    if !has_interactor(&FIXED) && !has_interactor(&ADAPTIVE) {
        let (fixed, adaptive) = (FIXED.interactor, ADAPTIVE.interactor);
        let feature = format!(
            "an InteractBench problem with neither {fixed} nor {adaptive}, such as its IOI tasks,"
        );
        return Err(unsupported(root, feature));
    }
    let mode = metadata.interactor_mode.unwrap_or_default().trim().to_lowercase();
    let mut notes = Vec::new();
    let pool = match (&*mode.replace(['-', ' '], "_"), context.wants_adversary) {
        ("non_adaptive", true) => {
            let cause = format!(
                "{} needs an adaptive interactor, and this problem has none",
                Flag::Adversary
            );
            return Err(Error::in_file(&metadata_path, cause));
        }
        ("non_adaptive", false) => FIXED,
        ("adaptive", _) | (_, true) => ADAPTIVE,
        // The harness takes any other word for `both`, and by default judges no adaptive case then.
        (_, false) => {
            if has_interactor(&ADAPTIVE) {
                notes.push(format!(
                    "as in InteractBench's harness, the adaptive cases 101 to 200 are left out; {} judges those",
                    Flag::Adversary
                ));
            }
            FIXED
        }
    };
    let stated =
        |limit: Option<f64>, default| limit.filter(|&limit| limit != 0.0).unwrap_or(default);
    let seconds = stated(metadata.cpu_time_limit_ms, 2000.0) / 1000.0;
    let time = checked_duration(seconds, "the time limit", &metadata_path)?;
    let memory_mib = stated(metadata.memory_limit_mb, 256.0);
    if !(1.0..1e7).contains(&memory_mib) {
        let cause = format!("memory_limit_mb is {memory_mib}; expected a positive number");
        return Err(Error::in_file(&metadata_path, cause));
    }
    let memory_mib = memory_mib as u64;
    let cases = ProblemCases::new(pool.cases(root)?, CaseOrigin::Package);
    Ok(Problem {
        limits: ProblemLimits {
            stated: StatedLimits {
                judge_memory_mib: Some((4 * memory_mib).max(2048)),
                ..StatedLimits::of(time, memory_mib)
            },
            slow_languages: &["python", "pypy", "java"],
            ..ProblemLimits::default()
        },
        solution_rules: SolutionRules {
            variants: CPP_VARIANTS,
            omits_online_judge: true,
            ..SolutionRules::default()
        },
        notes,
        ..Problem::new(Judging::InteractBench(pool.interactor(root)?), cases)
    })
}

impl CasePool {
    fn interactor(&self, root: &Path) -> Result<Recipe> {
        let source = root.join(self.interactor);
        if !source.is_file() {
            return Err(Error::in_file(&source, "the interactor is missing"));
        }
        let compiler = CompilerOptions {
            omits_online_judge: true,
            header_folders: vec![root.join(HEADER_FOLDER)],
            ..CompilerOptions::default()
        };
        Ok(Recipe { variants: CPP_VARIANTS, compiler, ..Recipe::new(source) })
    }

    /// The files `cases/NUMBER.in` whose numbers are the pool's, in the order of those numbers.
    fn cases(&self, root: &Path) -> Result<Vec<Case>> {
        let folder = root.join("cases");
        let mut numbered = Vec::new();
        for path in list_if_any(&folder)? {
            let name = files::stem_of(&path);
            if let Ok(number) = name.parse()
                && self.numbers.contains(&number)
                && files::has_extension(&path, "in")
            {
                numbered.push((number, Case::new(name, Input::Saved(path))));
            }
        }
        if numbered.is_empty() {
            let (first, last) = (self.numbers.start(), self.numbers.end());
            let cause = format!(
                "{} needs cases from {first:03}.in to {last}.in, and there is none",
                self.interactor
            );
            return Err(Error::in_file(&folder, cause));
        }
        numbered.sort_by_key(|&(number, _)| number);
        Ok(numbered.into_iter().map(|(_, case)| case).collect())
    }
}
