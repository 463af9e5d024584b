//! Writes a finished problem as a folder in the form of Polygon's packages.

use std::path::Path;

use askama::Template;

use super::finished::{FinishedProblem, FinishedSolution, ProblemScoring};
use super::latex;
use super::package_files::PackageFiles;
use super::programs::{ExportedAbilities, ExportedRole, ScoreUnit};
use super::sample::SampleBlocks;
use crate::error::{ErrorContext, Result};
use crate::files::MIB;
use crate::judge_api::verdict::Verdict;

/// The checker only repeats what the interactor has written for it.
const PYTHON_CHECKER: &str = include_str!("../../../kits/exports/checker.py");
const CPP_CHECKER: &str = include_str!("../../../kits/exports/checker.cpp");
const STATEMENT_FOLDER: &str = "statements/english";

#[derive(Template)]
#[template(path = "problem.xml")]
struct PolygonMetadata<'a> {
    problem: &'a FinishedProblem,
    memory_bytes: u64,
    gives_percent: bool,
    /// How many digits the name of a test's file has.
    digits: usize,
    tests: Vec<PolygonTest>,
    interactor: PolygonSource,
    checker: PolygonSource,
    validator: PolygonSource,
    /// Each solution, after its tag.
    solutions: Vec<(&'static str, PolygonSource)>,
}

struct PolygonTest {
    description: String,
    is_sample: bool,
    group: Option<usize>,
    points: Option<f64>,
}

struct PolygonSource {
    path: String,
    /// Polygon's name for the language.
    kind: &'static str,
}

impl PolygonSource {
    /// Returns `None` if Polygon has no language for the file's extension.
    fn at(path: String) -> Option<Self> {
        let kind = match Path::new(&path).extension()?.to_str()? {
            "c" => "c.gcc",
            "cpp" | "cc" | "cxx" => "cpp.gcc13-64-winlibs-g++20",
            "cs" => "csharp.mono",
            "go" => "go",
            "java" => "java21",
            "kt" => "kotlin19",
            "pas" => "pas.fpc",
            "py" => "python.3",
            "rs" => "rust",
            _ => return None,
        };
        Some(Self { path, kind })
    }
}

pub fn files(problem: &FinishedProblem, unit: ScoreUnit) -> Result<PackageFiles> {
    let mut files = PackageFiles::default();
    let digits = problem.cases.len().to_string().len().max(2);
    for (number, case) in (1..).zip(&problem.cases) {
        files.add(format!("tests/{number:0digits$}"), &*case.input);
        // The checker reads no answer, but tools that convert a package need the file.
        files.add(format!("tests/{number:0digits$}.a"), "");
    }
    add_statement(&mut files, problem)?;

    let judge = &problem.judge;
    let mut add_program = |name: &str, extension: &str, text: &str| {
        let path = format!("files/{name}.{extension}");
        files.add(&*path, text);
        PolygonSource::at(path).expect("Polygon has the language of every judge")
    };
    let abilities = ExportedAbilities { unit, may_restart: problem.passes > 1 };
    let interactor = judge.program(ExportedRole::PolygonInteractor, abilities);
    let validator = judge.program(ExportedRole::TestlibValidator, ExportedAbilities::ALL);
    let metadata = PolygonMetadata {
        problem,
        memory_bytes: problem.limits.memory_mib * MIB,
        gives_percent: unit == ScoreUnit::Percent,
        digits,
        tests: tests(problem),
        interactor: add_program("interactor", judge.extension(), &interactor),
        validator: add_program("validator", judge.extension(), &validator),
        checker: if judge.is_python() {
            add_program("checker", "py", PYTHON_CHECKER)
        } else {
            add_program("checker", "cpp", CPP_CHECKER)
        },
        solutions: add_solutions(&mut files, problem)?,
    };
    files.add_settings("problem.xml", metadata.render().cannot("write problem.xml")? + "\n");
    Ok(files)
}

/// Polygon takes a group's points from its tests, so the first test of each subtask has them all.
fn tests(problem: &FinishedProblem) -> Vec<PolygonTest> {
    let mut previous_subtask = None;
    let cases = problem.cases.iter().enumerate();
    let tests = cases.map(|(index, case)| {
        let is_first = std::mem::replace(&mut previous_subtask, case.subtask) != case.subtask;
        let points = match case.subtask {
            Some(subtask) => Some(if is_first { subtask.points as f64 } else { 0.0 }),
            None if problem.scoring == ProblemScoring::SumOfCases => Some(case.best_score),
            None => None,
        };
        PolygonTest {
            description: case.name.clone(),
            is_sample: index == problem.sample,
            group: case.subtask.map(|subtask| subtask.number),
            points,
        }
    });
    tests.collect()
}

/// The importer of polygon-cli cuts the statement at `\InputFile`, `\OutputFile` and `\Example`.
fn add_statement(files: &mut PackageFiles, problem: &FinishedProblem) -> Result<()> {
    let (title, body) = (latex::escape(&problem.title), latex::statement(problem));
    let (seconds, mib) = (problem.limits.time.as_secs_f64(), problem.limits.memory_mib);
    let unit = if seconds == 1.0 { "second" } else { "seconds" };
    let mut text = format!(
        "\\begin{{problem}}{{{title}}}{{standard input}}{{standard output}}{{{seconds} {unit}}}{{{mib} megabytes}}\n\n\
         {body}\n\\InputFile\n\n\\OutputFile\n\n\\Example\n\n"
    );
    if let Some(dialogue) = &problem.sample_dialogue {
        let SampleBlocks { input, output } = SampleBlocks::of(dialogue)?;
        files.add_document(format!("{STATEMENT_FOLDER}/example.01"), input);
        files.add_document(format!("{STATEMENT_FOLDER}/example.01.a"), output);
        files.add_document(format!("{STATEMENT_FOLDER}/sample.interaction"), &**dialogue);
        text += "\\begin{example}\n\\exmpfile{example.01}{example.01.a}%\n\\end{example}\n\n";
        files.notes.push(format!(
            "Polygon shows a sample's case file unless you paste example.01 and example.01.a from \
             {STATEMENT_FOLDER} into test {}",
            problem.sample + 1
        ));
    }
    files.add_document(format!("{STATEMENT_FOLDER}/problem.tex"), text + "\\end{problem}\n");
    Ok(())
}

fn add_solutions(
    files: &mut PackageFiles,
    problem: &FinishedProblem,
) -> Result<Vec<(&'static str, PolygonSource)>> {
    let mut tagged: Vec<(&str, PolygonSource)> = Vec::new();
    for solution in &problem.solutions {
        let Some(source) = PolygonSource::at(format!("solutions/{}", solution.file_name)) else {
            let name = &solution.name;
            files.notes.push(format!(
                "{name} is left out, since colloq knows no language of Polygon's for it"
            ));
            continue;
        };
        let tag = tag_of(solution, tagged.iter().any(|(tag, _)| *tag == "main"));
        files.add_solution(&source.path, &*solution.text)?;
        files.notes.push(problem.filing_note(solution, &format!("{}, tagged {tag}", source.path)));
        tagged.push((tag, source));
    }
    Ok(tagged)
}

fn tag_of(solution: &FinishedSolution, has_main: bool) -> &'static str {
    if solution.is_right {
        if has_main { "accepted" } else { "main" }
    } else if solution.score.is_some() {
        // Polygon has no tag for a partial score.
        "rejected"
    } else if solution.fails_only_with(&[Verdict::WrongAnswer, Verdict::QueryLimit]) {
        "wrong-answer"
    } else if solution.fails_only_with(&[Verdict::TimeLimit]) {
        "time-limit-exceeded"
    } else {
        "rejected"
    }
}
