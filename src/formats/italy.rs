//! The italy_yaml format of CMS and task-maker.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use globset::Glob;
use serde::Deserialize;

use super::icpc::yaml::yaml;
use super::metadata::{
    Context, LARGEST_METADATA_MIB, duration, list_if_any, not_interactive, unsupported,
};
use super::olympiad::{self, MOST_CASES, Subtask};
use crate::error::{Error, Result};
use crate::files;
use crate::kit::verdict::Verdict;
use crate::model::case::{Case, Input};
use crate::model::label::{Rule, Submission, WA, Wanted, WorstCase};
use crate::model::problem::{CaseOrigin, Generated, Judging, Problem};
use crate::model::recipe::{Attachment, Recipe};
use crate::text::{Pattern, pattern};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    #[serde(alias = "nome_breve")]
    name: Option<String>,
    time_limit: Option<f64>,
    timeout: Option<f64>,
    memory_limit: Option<u64>,
    memlimit: Option<u64>,
    num_processes: Option<u64>,
    user_io: Option<String>,
    infile: Option<String>,
    outfile: Option<String>,
    score_type: Option<String>,
}

pub fn read(root: &Path, context: &Context<'_>) -> Result<Problem> {
    let path = ["task.yaml.orig", "task.yaml"]
        .map(|name| root.join(name))
        .into_iter()
        .find(|path| path.exists());
    let path =
        path.ok_or_else(|| unsupported(&root.join("task.toml"), "task.toml without a task.yaml"))?;
    let metadata: Metadata = yaml(&path, &BTreeMap::new())?;
    let (mut attached, mut solutions) = (Vec::new(), Vec::new());
    for path in list_if_any(&root.join("sol"))?.into_iter().filter(|path| path.is_file()) {
        let stem = files::stem_of(&path);
        if olympiad::is_header(&path)
            || ["stub", "grader"].contains(&&*stem)
            || stem.ends_with("lib")
        {
            attached.push(path);
        } else if !stem.starts_with("template")
            && path.extension().is_some()
            && !files::has_extension(&path, "md")
        {
            solutions.push(path);
        }
    }
    let mut notes = Vec::new();
    let judging = judging(root, &path, &metadata, [&attached, &solutions], context, &mut notes)?;
    let Tests { cases, generated, subtasks } = tests(root)?;
    let groups = match metadata.score_type.as_deref() {
        None if subtasks.is_empty() => olympiad::mean_of(cases.len()),
        Some("sum" | "Sum") if subtasks.len() <= 1 => olympiad::mean_of(cases.len()),
        None | Some("min" | "GroupMin") if !subtasks.is_empty() => olympiad::groups(&subtasks),
        other => {
            return Err(unsupported(
                &path,
                format!("the score_type `{}` with these subtasks", other.unwrap_or_default()),
            ));
        }
    };
    let names: Vec<String> = groups.leaves().iter().map(|group| group.name.clone()).collect();
    let submissions =
        solutions.into_iter().map(|path| submission(path, &names)).collect::<Result<Vec<_>>>()?;
    let missing = |key| Error::in_file(&path, format!("`{key}` is missing"));
    let seconds = metadata.time_limit.or(metadata.timeout).ok_or_else(|| missing("time_limit"))?;
    let memory_mib =
        metadata.memory_limit.or(metadata.memlimit).ok_or_else(|| missing("memory_limit"))?;
    let task = metadata.name.filter(|name| !name.contains(['/', '\\']));
    Ok(Problem {
        limits: olympiad::limits(duration(seconds, "time_limit", &path)?, memory_mib),
        generated,
        answerer: submissions
            .iter()
            .map(|own| &own.recipe)
            .find(|own| is_official(&own.path))
            .cloned(),
        groups,
        sums_cpu: true,
        attachments: attached.into_iter().map(Attachment::new).collect(),
        task: Some(task.ok_or_else(|| missing("name"))?),
        submissions,
        notes,
        ..Problem::new(judging, cases, CaseOrigin::Package)
    })
}

fn is_official(path: &Path) -> bool {
    ["solution", "soluzione"].contains(&&*files::stem_of(path))
}

fn judging(
    root: &Path,
    path: &Path,
    metadata: &Metadata,
    [attached, solutions]: [&[PathBuf]; 2],
    context: &Context<'_>,
    notes: &mut Vec<String>,
) -> Result<Judging> {
    let find = |stems: &[&str]| -> Result<Option<PathBuf>> {
        Ok(olympiad::program(&root.join("check"), stems)?
            .or(olympiad::program(&root.join("cor"), stems)?))
    };
    if let Some(controller) = find(&["controller"])? {
        return Err(unsupported(&controller, "a task with a controller"));
    }
    if let Some(manager) = find(&["manager"])? {
        let has_fifos = match metadata.user_io.as_deref() {
            mode @ (None | Some("fifo_io" | "std_io")) => mode.map(|mode| mode == "fifo_io"),
            Some(other) => return Err(unsupported(path, format!("the user_io `{other}`"))),
        };
        let count = olympiad::process_count(metadata.num_processes, path)?;
        let has_stub = attached.iter().any(|path| files::stem_of(path) == "stub");
        let processes = olympiad::processes(
            count,
            has_fifos,
            if has_stub { attached } else { solutions },
            context,
            notes,
        );
        return Ok(Judging::Cms { manager: Recipe::new(manager), checker: None, processes });
    }
    if !attached.iter().any(|path| files::stem_of(path) == "grader") {
        return Err(not_interactive(path, "it has neither a manager nor a grader"));
    }
    if [&metadata.infile, &metadata.outfile].iter().any(|file| file.as_deref() != Some("")) {
        return Err(unsupported(
            path,
            "a grader with an `infile` or an `outfile` that is not empty",
        ));
    }
    let checker = find(&["checker", "correttore"])?.map(|path| Box::new(Recipe::new(path)));
    Ok(Judging::Grader { checker, is_from_cms: true, has_two_steps: false })
}

#[derive(Default)]
struct Tests {
    cases: Vec<Case>,
    generated: Vec<Generated>,
    subtasks: Vec<Subtask>,
}

fn tests(root: &Path) -> Result<Tests> {
    let stored = |index: usize| {
        let input =
            Some(root.join(format!("input/input{index}.txt"))).filter(|path| path.is_file())?;
        let answer =
            Some(root.join(format!("output/output{index}.txt"))).filter(|path| path.is_file());
        Some(Case { answer, ..Case::new(index.to_string(), Input::Saved(input)) })
    };
    let (list, mut tests) = (root.join("gen/GEN"), Tests::default());
    // task-maker writes GEN and the inputs from these.
    let newer = ["gen/cases.gen", "gen/gen.toml"]
        .map(|name| root.join(name))
        .into_iter()
        .find(|path| path.exists());
    if let Some(newer) = newer.as_ref().filter(|_| !list.exists() || stored(0).is_none()) {
        return Err(Error::in_file(
            newer,
            "this file is not supported; run task-maker once, to write gen/GEN and input/",
        ));
    }
    if !list.exists() {
        tests.cases = (0..MOST_CASES).map_while(stored).collect();
    } else {
        let generator = olympiad::program(&root.join("gen"), &["generator", "generatore"])?
            .filter(|_| newer.is_none());
        for (number, line) in (1..).zip(files::read_text(&list, LARGEST_METADATA_MIB)?.lines()) {
            let added = add_line(&mut tests, line.trim(), root, generator.as_deref(), stored);
            added.map_err(|cause| Error::in_file(&list, format!("line {number}: {cause}")))?;
        }
    }
    if tests.cases.is_empty() {
        return Err(Error::in_file(
            root,
            "the task has no case, in gen/GEN or as input/input0.txt",
        ));
    }
    Ok(tests)
}

fn add_line(
    tests: &mut Tests,
    line: &str,
    root: &Path,
    generator: Option<&Path>,
    stored: impl Fn(usize) -> Option<Case>,
) -> Result<(), String> {
    static COMMAND: Pattern = pattern!(r"^#\s*(ST|STNAME|STDEP|COPY):\s*([^#]*)");
    let (index, command) = (tests.cases.len(), COMMAND.captures(line));
    let words = line.split('#').next().unwrap_or_default();
    let no_subtask = || "a `#ST:` must come first".to_owned();
    let input = match command.as_ref().map(|parts| (&parts[1], parts[2].trim())) {
        Some(("ST", points)) => {
            let legal = points.parse().ok().filter(|points: &f64| points.is_finite());
            let points = legal.ok_or_else(|| format!("`{points}` is no number of points"))?;
            tests.subtasks.push(Subtask {
                name: format!("st{}", tests.subtasks.len()),
                points,
                cases: Vec::new(),
            });
            return Ok(());
        }
        Some(("STNAME", name)) => {
            name.clone_into(&mut tests.subtasks.last_mut().ok_or_else(no_subtask)?.name);
            return Ok(());
        }
        Some(("STDEP", patterns)) => {
            let (own, earlier) = tests.subtasks.split_last_mut().ok_or_else(no_subtask)?;
            let names: Vec<String> = earlier.iter().map(|other| other.name.clone()).collect();
            let named = matching(patterns, &names)?;
            own.cases.extend(
                earlier
                    .iter()
                    .filter(|other| named.contains(&other.name))
                    .flat_map(|other| &other.cases),
            );
            own.cases.sort_unstable();
            own.cases.dedup();
            return Ok(());
        }
        Some((_, path)) if root.join(path).is_file() => Some(Input::Saved(root.join(path))),
        None if words.is_empty() => return Ok(()),
        None if generator.is_some() => {
            let arguments = shell_words::split(words).map_err(|error| error.to_string())?;
            let (generator, arguments) = (
                Recipe::new(generator.unwrap_or(root)),
                arguments.iter().map(Into::into).collect(),
            );
            tests.generated.push(Generated { case: index, generator, arguments, made: None });
            Some(Input::None)
        }
        _ => None,
    };
    if index == MOST_CASES {
        return Err(format!("there are more than the limit of {MOST_CASES} cases"));
    }
    let case = input.map(|input| Case::new(index.to_string(), input)).or_else(|| stored(index));
    tests.cases.push(case.ok_or_else(|| {
        format!("nothing makes this case, and there is no input/input{index}.txt")
    })?);
    tests.subtasks.last_mut().into_iter().for_each(|own| own.cases.push(index));
    Ok(())
}

/// The names that fit any of these patterns. Each pattern must fit one.
fn matching(patterns: &str, names: &[String]) -> Result<Vec<String>, String> {
    let mut found = Vec::new();
    for pattern in patterns.split_whitespace() {
        let (glob, known) =
            (Glob::new(pattern).map_err(|error| error.to_string())?.compile_matcher(), found.len());
        found.extend(names.iter().filter(|name| glob.is_match(name)).cloned());
        if found.len() == known {
            return Err(format!("`{pattern}` names no subtask"));
        }
    }
    Ok(found)
}

/// The official solution must solve everything, and any other has only its `@check` comments.
fn submission(path: PathBuf, subtasks: &[String]) -> Result<Submission> {
    static CHECK: Pattern = pattern!(r"@check-([\w-]+):([^\n]*)");
    let text = files::read_text(&path, 64)?;
    let mut checks: Vec<(&str, &str)> =
        CHECK.captures_iter(&text).map(|parts| parts.extract::<2>().1.into()).collect();
    let label = match (checks.is_empty(), is_official(&path)) {
        (true, true) => "accepted",
        (true, false) => "",
        (false, _) => "@check",
    };
    checks.extend((label == "accepted").then_some((label, "*")));
    let mut rules = Vec::new();
    for (result, patterns) in checks {
        let wanted = match result {
            "accepted" => Wanted::Full,
            "partial-score" => Wanted::Partial,
            "zero" => Wanted::Zero,
            "wrong-answer" => Wanted::OneOf(WA),
            "time-limit-exceeded" => Wanted::OneOf(&[Verdict::TimeLimit]),
            "wall-time-limit-exceeded" => Wanted::OneOf(&[Verdict::IdleLimit]),
            "memory-limit-exceeded" => Wanted::OneOf(&[Verdict::MemoryLimit]),
            "runtime-error" => Wanted::OneOf(&[Verdict::RuntimeError]),
            other => return Err(unsupported(&path, format!("`@check-{other}`"))),
        };
        let patterns = patterns.trim_end().trim_end_matches("*/");
        for subtask in matching(patterns, subtasks).map_err(|cause| Error::in_file(&path, cause))? {
            let worst = WorstCase {
                label: result.to_owned(),
                wanted,
                subtasks: vec![subtask],
                is_first: false,
            };
            rules.push(Rule { worst: Some(worst), ..Rule::default() });
        }
    }
    let (name, label) = (files::name_of(&path), label.to_owned());
    Ok(Submission { name, recipe: Recipe::new(path), label, rules })
}
