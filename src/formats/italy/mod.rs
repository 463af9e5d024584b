//! Reads a task in the italy_yaml format, which the contest system CMS imports and the tool
//! task-maker prepares. Many keys and files have both an English and an Italian name.

mod cases;
mod labels;
mod scoring;

use std::path::{Path, PathBuf};

use scoring::ScoreKeys;
use serde::Deserialize;
use serde_json::Value;

use super::metadata::{ReaderContext, checked_duration, list_if_any, not_interactive, unsupported};
use super::olympiad::{self, OpenWiring, TaskCases};
use super::yaml::read_yaml;
use crate::error::{Error, Result};
use crate::files;
use crate::model::group::ScoringRules;
use crate::model::judging::{Judging, ManagerChecker};
use crate::model::problem::{Problem, ProblemLimits, Scoring};
use crate::model::problem_cases::{CaseOrigin, InputValidator, ProblemCases};
use crate::model::recipe::{Attachment, Recipe};
use crate::model::solution_rules::SolutionRules;

/// The name under which task-maker gives a validator its case.
const VALIDATED_FILE: &str = "tm_validation_file";

/// The contents of `task.yaml`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct TaskFile {
    #[serde(alias = "nome_breve")]
    name: Option<String>,
    time_limit: Option<f64>,
    /// An older name for `time_limit`.
    timeout: Option<f64>,
    memory_limit: Option<u64>,
    /// An older name for `memory_limit`.
    memlimit: Option<u64>,
    num_processes: Option<u64>,
    user_io: Option<String>,
    infile: Option<String>,
    outfile: Option<String>,
    output_only: bool,
    output_only_testcases: Option<Value>,
    output_optional_testcases: Option<Value>,
    #[serde(flatten)]
    score: ScoreKeys,
}

struct ItalyTask<'a> {
    root: &'a Path,
    /// The path of `task.yaml` or `task.yaml.orig`.
    path: PathBuf,
    metadata: TaskFile,
    /// The file is `task.yaml.orig`, which only task-maker reads, and which has other defaults.
    is_for_task_maker: bool,
    /// The stubs, graders and headers in `sol`.
    attachments: Vec<PathBuf>,
}

pub fn read(root: &Path, context: &ReaderContext<'_>) -> Result<Problem> {
    let task_maker_path = root.join("task.yaml.orig");
    let is_for_task_maker = task_maker_path.exists();
    let path = if is_for_task_maker { task_maker_path } else { root.join("task.yaml") };
    if !path.exists() {
        return Err(unsupported(&root.join("task.toml"), "task.toml without a task.yaml"));
    }
    let (attachments, solutions) = split_solution_folder(root)?;
    let metadata = read_yaml(&path)?;
    let task = ItalyTask { root, path, metadata, is_for_task_maker, attachments };
    let judging = task.judging(context)?;
    let task_cases = task.task_cases()?;
    let ItalyTask { path, metadata, is_for_task_maker, .. } = &task;
    let groups = metadata.score.groups(
        &task_cases.subtasks,
        task_cases.cases.len(),
        *is_for_task_maker,
        path,
    )?;
    let subtask_names: Vec<String> =
        groups.groups_with_cases().iter().map(|group| group.name.clone()).collect();
    let mut warnings = Vec::new();
    let submissions = solutions
        .into_iter()
        .map(|path| labels::submission(path, &subtask_names, &mut warnings))
        .collect::<Result<Vec<_>>>()?;
    let official =
        submissions.iter().find(|submission| labels::is_official(&submission.recipe.path));
    let missing = |key| Error::in_file(path, format!("`{key}` is missing"));
    let seconds = metadata.time_limit.or(metadata.timeout).ok_or_else(|| missing("time_limit"))?;
    let memory_mib =
        metadata.memory_limit.or(metadata.memlimit).ok_or_else(|| missing("memory_limit"))?;
    let cases = ProblemCases {
        reference_solution: official.map(|submission| submission.recipe.clone()),
        validators: Vec::from_iter(task.validator(&task_cases)?),
        generated: task_cases.generated,
        ..ProblemCases::new(task_cases.cases, CaseOrigin::Package)
    };
    Ok(Problem {
        submissions,
        warnings,
        limits: ProblemLimits {
            stated: olympiad::limits(checked_duration(seconds, "time_limit", path)?, memory_mib),
            sums_cpu: true,
            ..ProblemLimits::default()
        },
        scoring: Scoring {
            root: groups,
            rules: ScoringRules {
                decimals: metadata.score.score_precision,
                ..ScoringRules::default()
            },
            ..Scoring::default()
        },
        solution_rules: SolutionRules {
            task: Some(task.name().ok_or_else(|| missing("name"))?),
            attachments: task.attachments.into_iter().map(Attachment::new).collect(),
            ..SolutionRules::default()
        },
        ..Problem::new(judging, cases)
    })
}

/// Divides the files in `sol` into the attachments, which are built with a solution, and the
/// solutions. Templates for contestants and documentation are neither.
fn split_solution_folder(root: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let mut attachments = Vec::new();
    let mut solutions = Vec::new();
    for path in list_if_any(&root.join("sol"))?.into_iter().filter(|path| path.is_file()) {
        if is_attachment_name(&path) {
            attachments.push(path);
        } else if is_solution_name(&path) {
            solutions.push(path);
        }
    }
    Ok((attachments, solutions))
}

fn is_attachment_name(path: &Path) -> bool {
    let stem = files::stem_of(path);
    olympiad::is_solution_header(path)
        || ["stub", "grader"].contains(&stem.as_str())
        || stem.ends_with("lib")
}

/// Whether a file of this name in `sol` is taken for a solution.
pub fn is_solution_name(path: &Path) -> bool {
    !is_attachment_name(path)
        && !files::stem_of(path).starts_with("template")
        && path.extension().is_some()
        && !files::has_extension(path, "md")
}

impl ItalyTask<'_> {
    /// The task's short name, which task-maker takes from the folder and CMS from the metadata.
    fn name(&self) -> Option<String> {
        if self.is_for_task_maker {
            return self.root.canonicalize().ok().map(|root| files::name_of(&root));
        }
        self.metadata.name.clone().filter(|name| !name.contains(['/', '\\']))
    }

    fn has_attachment(&self, stem: &str) -> bool {
        self.attachments.iter().any(|path| files::stem_of(path) == stem)
    }

    /// Finds a manager or a checker, which is in the folder `check` or `cor`.
    fn judge_program(&self, stems: &[&str]) -> Result<Option<PathBuf>> {
        let in_folder = |folder| olympiad::find_program(&self.root.join(folder), stems);
        Ok(in_folder("check")?.or(in_folder("cor")?))
    }

    fn judging(&self, context: &ReaderContext<'_>) -> Result<Judging> {
        self.refuse_output_only()?;
        if let Some(controller) = self.judge_program(&["controller"])? {
            return Err(unsupported(&controller, "a task with a controller"));
        }
        if let Some(manager) = self.judge_program(&["manager"])? {
            self.judging_by_manager(manager, context)
        } else if self.has_attachment("grader") {
            self.judging_by_grader()
        } else {
            Err(not_interactive(&self.path, "it has neither a manager nor a grader"))
        }
    }

    /// Fails if contestants hand in outputs instead of a program, for all cases or for some.
    fn refuse_output_only(&self) -> Result<()> {
        let Self { path, metadata, .. } = self;
        if metadata.output_only {
            return Err(not_interactive(path, "it is `output_only`"));
        }
        let case_lists = [
            ("output_only_testcases", &metadata.output_only_testcases),
            ("output_optional_testcases", &metadata.output_optional_testcases),
        ];
        for (key, list) in case_lists {
            if list.as_ref().is_some_and(|list| list != "") {
                return Err(unsupported(path, format!("`{key}`")));
            }
        }
        Ok(())
    }

    fn judging_by_manager(&self, manager: PathBuf, context: &ReaderContext<'_>) -> Result<Judging> {
        let Self { path, metadata, .. } = self;
        let has_fifos = match metadata.user_io.as_deref() {
            None => None,
            Some("fifo_io") => Some(true),
            Some("std_io") => Some(false),
            Some(other) => return Err(unsupported(path, format!("the user_io `{other}`"))),
        };
        let count = olympiad::checked_process_count(metadata.num_processes.unwrap_or(1), path)?;
        let wiring = OpenWiring {
            count: Some(count),
            has_fifos,
            usually_has_fifos: !self.is_for_task_maker && self.has_attachment("stub"),
            may_number_one_process: false,
        };
        Ok(Judging::Cms {
            manager: Recipe::new(manager),
            checker: ManagerChecker::None,
            wirings: wiring.candidates(context.stated_wiring),
        })
    }

    fn judging_by_grader(&self) -> Result<Judging> {
        // An empty name means stdin or stdout. That is task-maker's default, but not CMS's.
        let uses_stdio =
            |file: &Option<String>| file.as_ref().map_or(self.is_for_task_maker, String::is_empty);
        if !uses_stdio(&self.metadata.infile) || !uses_stdio(&self.metadata.outfile) {
            let feature = "a grader with an `infile` or an `outfile` that is not empty";
            return Err(unsupported(&self.path, feature));
        }
        let checker = self.judge_program(&["checker", "correttore"])?;
        let checker = checker.map(|path| Box::new(Recipe::new(path)));
        Ok(Judging::Grader { checker, is_from_cms: true, has_two_steps: false })
    }

    /// Reads the cases. If `n_input` is stated, only that many are kept, as in CMS.
    fn task_cases(&self) -> Result<TaskCases> {
        let mut task_cases = cases::read(self.root)?;
        let Some(count) = self.metadata.score.n_input else { return Ok(task_cases) };
        if !(1..=task_cases.cases.len()).contains(&count) {
            let cause =
                format!("n_input is {count}, but the task has {} cases", task_cases.cases.len());
            return Err(Error::in_file(&self.path, cause));
        }
        task_cases.cases.truncate(count);
        task_cases.generated.retain(|generated| generated.case < count);
        for subtask in &mut task_cases.subtasks {
            subtask.cases.retain(|&case| case < count);
        }
        Ok(task_cases)
    }

    /// The input validator, if there is one. task-maker passes it the name of the case's file, and
    /// the number of the case's subtask counted from 1.
    fn validator(&self, task_cases: &TaskCases) -> Result<Option<InputValidator>> {
        let Some(path) = olympiad::find_program(&self.root.join("gen"), &["validator", "valida"])?
        else {
            return Ok(None);
        };
        let run = |case: usize| {
            let subtask =
                task_cases.subtasks.iter().position(|subtask| subtask.cases.contains(&case));
            (case, vec![VALIDATED_FILE.into(), (subtask.unwrap_or(0) + 1).to_string().into()])
        };
        Ok(Some(InputValidator {
            recipe: cases::recipe_with_constraints(self.root, &path),
            valid_status: 0,
            runs: (0..task_cases.cases.len()).map(run).collect(),
            input_file: Some(VALIDATED_FILE),
        }))
    }
}
