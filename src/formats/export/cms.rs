//! Writes a finished problem as a Communication task in CMS's format italy_yaml.

use std::path::Path;

use super::finished::{FinishedProblem, FinishedSolution, ProblemScoring};
use super::latex;
use super::package_files::PackageFiles;
use super::programs::{ExportedAbilities, ExportedRole, ScoreUnit, quoted};
use super::sample::SampleBlocks;
use crate::error::{Error, Result};
use crate::files;
use crate::formats::italy;
use crate::text::{Pattern, pattern};

/// The points of a task without subtasks. CMS reads `gen/GEN` only if its points add up to this.
const USUAL_TOTAL: u64 = 100;

/// Some consecutive cases that are scored together.
struct CmsSubtask {
    name: String,
    points: u64,
    cases: usize,
}

/// The source of the manager. CMS stores a manager as it is, so the task also needs it built.
pub fn manager_source(problem: &FinishedProblem, unit: ScoreUnit) -> String {
    let abilities = ExportedAbilities { unit, may_restart: problem.passes > 1 };
    problem.judge.program(ExportedRole::CmsManager, abilities)
}

pub(super) fn files(
    problem: &FinishedProblem,
    unit: ScoreUnit,
    built_manager: &[u8],
) -> Result<PackageFiles> {
    let mut files = PackageFiles::default();
    for (index, case) in problem.cases.iter().enumerate() {
        files.add(format!("input/input{index}.txt"), &*case.input);
        // The manager gets no answer, but the loader needs the file.
        files.add(format!("output/output{index}.txt"), "");
    }
    let (judge, subtasks) = (&problem.judge, subtasks_of(problem));
    files.add_executable("check/manager", built_manager);
    if !judge.is_python() {
        files.add(format!("check/manager.{}", judge.extension()), manager_source(problem, unit));
    }
    let validator = judge.program(ExportedRole::TestlibValidator, ExportedAbilities::ALL);
    files.add(format!("gen/validator.{}", judge.extension()), validator);
    files.add_settings("gen/GEN", gen_file(problem, &subtasks));
    add_statement(&mut files, problem)?;
    // The loader needs the folder `sol`, even if there is no solution.
    files.add_document(
        "sol/README.md",
        "Each solution ends with `@check` comments, which say what it earns.\n",
    );
    for solution in &problem.solutions {
        let path = format!("sol/{}", solution.file_name);
        if !italy::is_solution_name(Path::new(&path)) {
            let name = &solution.name;
            return Err(Error::input(format!(
                "CMS would not take {name} for a solution, because of its name; rename it"
            )));
        }
        let comments = check_comments(problem, solution, &subtasks);
        files.add_solution(&path, [without_checks(&solution.text), comments.into()].concat())?;
        files.notes.push(problem.filing_note(solution, &path));
    }
    files.add_settings("task.yaml", task_yaml(problem, &subtasks));
    Ok(files)
}

fn subtasks_of(problem: &FinishedProblem) -> Vec<CmsSubtask> {
    let groups = problem.cases.chunk_by(|first, second| first.subtask == second.subtask);
    let subtasks = groups.map(|cases| CmsSubtask {
        name: cases[0].subtask.map_or_else(|| "tests".to_owned(), |subtask| subtask.name()),
        points: cases[0].subtask.map_or(USUAL_TOTAL, |subtask| subtask.points),
        cases: cases.len(),
    });
    subtasks.collect()
}

fn gen_file(problem: &FinishedProblem, subtasks: &[CmsSubtask]) -> String {
    let (mut text, mut cases) = (String::new(), problem.cases.iter().enumerate());
    for CmsSubtask { name, points, cases: count } in subtasks {
        text += &format!("#ST: {points}\n#STNAME: {name}\n");
        for (index, case) in cases.by_ref().take(*count) {
            text += &format!("#COPY: input/input{index}.txt # {}\n", case.name);
        }
    }
    text
}

fn task_yaml(problem: &FinishedProblem, subtasks: &[CmsSubtask]) -> String {
    let FinishedProblem { title, limits, passes, .. } = problem;
    let is_sum = problem.scoring == ProblemScoring::SumOfCases;
    let mut text = format!(
        "name: {}\ntitle: {}\nprimary_language: en\ntime_limit: {:?}\nmemory_limit: {}\n\
         num_processes: {passes}\nuser_io: std_io\ntoken_mode: disabled\npublic_testcases: all\n\
         score_mode: {}\nscore_precision: 6\n",
        quoted(&problem.short_name()),
        quoted(title),
        limits.time.as_secs_f64(),
        limits.memory_mib,
        if is_sum { "max" } else { "max_subtask" }
    );
    // These three keys override `gen/GEN`.
    let mut state_scoring = |kind: &str, parameters: &str| {
        let count = problem.cases.len();
        text +=
            &format!("score_type: {kind}\nscore_type_parameters: {parameters}\nn_input: {count}\n");
    };
    if is_sum {
        state_scoring("Sum", "1");
    } else if subtasks.iter().map(|subtask| subtask.points).sum::<u64>() != USUAL_TOTAL {
        let pairs =
            subtasks.iter().map(|subtask| format!("[{}, {}]", subtask.points, subtask.cases));
        state_scoring("GroupMin", &format!("[{}]", pairs.collect::<Vec<_>>().join(", ")));
    }
    text
}

/// A solution without the `@check` comments that it came with, which may no longer hold.
fn without_checks(source: &[u8]) -> Vec<u8> {
    static CHECK: Pattern = pattern!(r"^\s*(#|//)\s*@check-");
    let lines = source.split_inclusive(|&byte| byte == b'\n');
    lines
        .filter(|line| !CHECK.is_match(&String::from_utf8_lossy(line)))
        .flatten()
        .copied()
        .collect()
}

/// The comments with which task-maker and `verify` check a solution's result in each subtask.
fn check_comments(
    problem: &FinishedProblem,
    solution: &FinishedSolution,
    subtasks: &[CmsSubtask],
) -> String {
    let is_script = files::has_any_extension(Path::new(&solution.file_name), &["py", "sh"]);
    let mark = if is_script { "#" } else { "//" };
    let mut comments = String::new();
    for (subtask, group) in subtasks.iter().zip(&solution.groups) {
        let result = match group.share {
            // These comments cannot speak of points that are no share.
            _ if problem.scoring == ProblemScoring::SumOfCases && group.failures.is_empty() => {
                continue;
            }
            0.0 => "zero",
            _ if solution.is_unsteady => continue,
            1.0 => "accepted",
            _ => "partial-score",
        };
        comments += &format!("\n{mark} @check-{result}: {}", subtask.name);
    }
    comments + "\n"
}

fn add_statement(files: &mut PackageFiles, problem: &FinishedProblem) -> Result<()> {
    let (title, body) = (latex::escape(&problem.title), latex::statement(problem));
    let mut text = format!(
        "\\documentclass{{article}}\n\\usepackage{{verbatim}}\n\\begin{{document}}\n\\section*{{{title}}}\n\n{body}\n"
    );
    if let Some(dialogue) = &problem.sample_dialogue {
        files.add_document("att/sample.interaction", &**dialogue);
        SampleBlocks::of(dialogue)?.add_to(files, "att");
        text += "\\section*{Sample input}\n\\verbatiminput{../att/sample-input.txt}\n\
                 \\section*{Sample output}\n\\verbatiminput{../att/sample-output.txt}\n";
    }
    files.add_document("statement/statement.tex", text + "\\end{document}\n");
    files.notes.push(
        "CMS needs statement/statement.pdf; run `pdflatex statement` in that folder, or import with --no-statement"
            .to_owned(),
    );
    Ok(())
}
