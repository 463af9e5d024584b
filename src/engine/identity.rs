//! Hashing the judge, the cases and the limits of a command, for its records.
//!
//! `report` merges records only if their hashes agree, also if different releases wrote them. Some
//! values are hashed by their `Debug` text, so a rename can change a hash. `tests/cli/hashes.rs`
//! fails if one does.

use std::path::{Path, PathBuf};

use super::context::Engine;
use super::prepare::PreparedProblem;
use super::request::JudgeRequest;
use super::solutions::BuiltSolution;
use crate::draws::scale::SizeLimits;
use crate::error::Result;
use crate::files::{self, Fingerprint};
use crate::formats::interactor::StatedConvention;
use crate::model::case::{Case, Input};
use crate::model::event::Event;
use crate::model::hashes::{CommandHashes, ProblemHashes};
use crate::model::judging::Judging;
use crate::model::limits::{CaseSettings, Limits};
use crate::model::problem::Scoring;
use crate::model::recipe::Recipe;
use crate::model::solution_rules::SolutionRules;
use crate::process::program::Program;

/// The parts of a command that its hashes cover.
pub struct HashedCommand<'a> {
    pub judge: &'a JudgeRequest,
    pub prepared: &'a PreparedProblem,
    pub cases: CaseSet<'a>,
    /// The solutions whose cases are split among shards.
    pub shared: &'a [BuiltSolution],
}

/// The cases of a command, or what decides them if they are not made yet.
pub enum CaseSet<'a> {
    Listed(&'a [Case]),
    /// The cases of `run` that are still to be made, of which `names` may pick some.
    Ladder {
        generator: Option<&'a Path>,
        seed: u64,
        count: u64,
        names: &'a [String],
        family: Option<&'a str>,
    },
    Search {
        generator: Option<&'a Path>,
        seed: u64,
        count: Option<u64>,
        sizes: SizeLimits,
        family: Option<&'a str>,
        subtask: Option<usize>,
    },
}

impl HashedCommand<'_> {
    /// Offers the hashes to the sinks. Nothing is read unless one of them asks.
    pub fn announce(&self, engine: &Engine<'_>) -> Result<()> {
        engine.send(&Event::Identity(&|| {
            let problem = ProblemHashes {
                judge: self.judge_hash(engine)?,
                cases: self.cases_hash(engine)?,
                limits: self.limits_hash(engine),
            };
            Ok(CommandHashes { problem, shared_solutions: self.solutions_hash(engine)? })
        }))
    }

    fn judge_hash(&self, engine: &Engine<'_>) -> Result<String> {
        let problem = &self.prepared.problem;
        let mut key = Fingerprint::default();
        let judging = &problem.judging;
        let frame = &problem.cases.frame;
        let sums_cpu = problem.limits.sums_cpu;
        let Scoring { root: groups, rules: scoring, .. } = &problem.scoring;
        let SolutionRules { admission, variants, omits_online_judge, constants, .. } =
            &problem.solution_rules;
        // The checker is one of the programs below, where its path does not count.
        let convention = StatedConvention { checker: None, ..self.judge.convention.clone() };
        key.add(format!("{convention:?} {groups:?} {scoring:?} {sums_cpu} {constants:?}"));

        key.add(format!("{admission:?} {variants:?} {omits_online_judge}"));
        key.add(rules_of(judging)).add(&frame.header).add(&frame.footer);
        if let Some(built_in) = self.judge.built_in() {
            key.add(format!("{} {}", built_in.id, self.judge.adversary));
        } else if self.judge.adversary {
            key.add("adversary");
        }
        for argument in &self.judge.arguments {
            match Path::new(argument) {
                path if path.is_file() => key.add_file(path)?,
                _ => key.add(argument.as_encoded_bytes()),
            };
        }
        for recipe in judging.recipes().into_iter().chain(&problem.scoring.grader) {
            add_program(&mut key, engine, recipe)?;
        }
        let stubs = problem.solution_rules.attachments.iter().map(|attachment| &attachment.path);
        for path in stubs.chain(&problem.solution_rules.included).chain(self.maker_of_answers()) {
            add_contents(&mut key, path)?;
        }
        Ok(key.hex())
    }

    /// The solution whose runs make the answer files that are missing.
    fn maker_of_answers(&self) -> Option<&PathBuf> {
        let packaged =
            self.prepared.problem.cases.reference_solution.as_ref().map(|recipe| &recipe.path);
        self.judge.reference.as_ref().or(packaged).filter(|path| path.exists())
    }

    fn cases_hash(&self, engine: &Engine<'_>) -> Result<String> {
        let mut key = Fingerprint::default();
        let (generator, family, series) = match self.cases {
            CaseSet::Listed(cases) => {
                cases.iter().try_for_each(|case| self.add_case(&mut key, engine, case))?;
                return Ok(key.hex());
            }
            CaseSet::Ladder { generator, seed, count, names, family } => {
                (generator, family, format!("ladder {seed} {count} {names:?}"))
            }
            CaseSet::Search { generator, seed, count, sizes, family, subtask } => {
                let subtask = subtask.map(|number| format!(" {number}")).unwrap_or_default();
                let SizeLimits { least, most } = sizes;
                (generator, family, format!("search {seed} {count:?} {least:?} {most:?}{subtask}"))
            }
        };
        // Another release may make other cases from the same seed.
        key.add(env!("CARGO_PKG_VERSION")).add(series);
        if let Some(family) = family {
            key.add(family);
        }
        match (generator, &self.prepared.problem.judging) {
            (Some(generator), _) => add_program(&mut key, engine, &Recipe::new(generator))?,
            (None, Judging::OneFile(judge)) => add_program(&mut key, engine, judge)?,
            (None, _) => {}
        }
        Ok(key.hex())
    }

    fn add_case(&self, key: &mut Fingerprint, engine: &Engine<'_>, case: &Case) -> Result<()> {
        let Case { name, group, judge_arguments, solution_arguments, .. } = case;
        key.add(format!("{name:?} {group:?} {judge_arguments:?} {solution_arguments:?}"));
        // A file that cannot be read is reported when its case is judged, if it ever is.
        let is_read = match &case.input {
            Input::Exact(path) => key.add_file(path).is_ok(),
            input => input.bytes().map(|bytes| key.add(bytes)).is_ok(),
        };
        key.add([u8::from(is_read)]);
        // An answer that colloq has made may differ from run to run. Its maker is hashed instead.
        let is_made = |path: &Path| {
            self.maker_of_answers().is_some() && path.starts_with(engine.builder.cache.root())
        };
        let answer = case.answer.iter().filter(|path| !is_made(path));
        let mut present = answer.chain(&case.solution_files).filter(|path| path.exists());
        present.try_for_each(|path| add_contents(key, path))
    }

    /// A time limit that is derived differs from run to run, and is left out.
    fn limits_hash(&self, engine: &Engine<'_>) -> String {
        let CaseSettings { limits, judge_limits, .. } = engine.settings_for(self.prepared);
        let Limits { time, wall, memory_mib, output_mib } = limits;
        let time = (!self.prepared.is_time_derived).then_some(time);
        let (judge_time, judge_mib) = (judge_limits.time, judge_limits.memory_mib);
        let text =
            format!("{time:?} {wall:?} {memory_mib} {output_mib} {judge_time:?} {judge_mib}");
        Fingerprint::default().add(text).hex()
    }

    fn solutions_hash(&self, engine: &Engine<'_>) -> Result<String> {
        let (build, mut key) = (&engine.options.build, Fingerprint::default());
        key.add(format!("{:?} {:?}", build.language, build.defines));
        for BuiltSolution { program, recipe, .. } in self.shared {
            // One that does not compile fails in its shard, whatever the others ran.
            let Ok(program) = program else { continue };
            add_files_of(&mut key, program, recipe.as_ref().map(|recipe| &*recipe.path))?;
        }
        Ok(key.hex())
    }
}

/// A text for the way of judging and its settings. The programs are hashed apart.
fn rules_of(judging: &Judging) -> String {
    match judging {
        Judging::BuiltIn(_) => "built-in".to_owned(),
        Judging::Plain(_) => "plain".to_owned(),
        Judging::Assert(_) => "assert".to_owned(),
        Judging::Compare { .. } => "compare".to_owned(),
        Judging::Tool(_) => "tool".to_owned(),
        Judging::InteractBench(_) => "interactbench".to_owned(),
        Judging::OneFile(_) => "one-file".to_owned(),
        Judging::Cms { wirings, .. } => format!("cms {wirings:?}"),
        Judging::Grader { is_from_cms, has_two_steps, .. } => {
            format!("grader {is_from_cms} {has_two_steps}")
        }
        Judging::Testlib { second_run, has_ratios, .. } => {
            format!("testlib {second_run:?} {has_ratios}")
        }
        Judging::Icpc { most_passes, may_score_rejections, .. } => {
            format!("icpc {most_passes} {may_score_rejections}")
        }
        Judging::Replay { tolerance, processes, .. } => format!("replay {tolerance} {processes:?}"),
    }
}

/// Adds a program's build options and its files. The program has been built already, so the build
/// here only reads the cache.
pub fn add_program(key: &mut Fingerprint, engine: &Engine<'_>, recipe: &Recipe) -> Result<()> {
    let Recipe { language, entry, compiler, additions, .. } = recipe;
    let (flags, defines, constants) = (&compiler.flags, &compiler.defines, &additions.constants);
    key.add(format!("{language:?} {entry:?} {flags:?} {defines:?} {constants:?}"));
    add_files_of(key, &engine.build_judge_program_quietly(recipe)?, Some(&recipe.path))
}

/// Adds the sources, headers and modules of a program, in an order that no path decides.
fn add_files_of(key: &mut Fingerprint, program: &Program, path: Option<&Path>) -> Result<()> {
    let named = path.filter(|path| path.is_file()).map(Path::to_owned);
    let hash = |path| Ok(Fingerprint::default().add_file(path)?.hex());
    let paths: Vec<_> = program.local_files().into_iter().chain(named).collect();
    let mut hashes = paths.iter().map(|path| hash(path.as_path())).collect::<Result<Vec<_>>>()?;
    hashes.sort();
    key.add(hashes.concat());
    Ok(())
}

/// Adds a file, or the names and files in a folder.
fn add_contents(key: &mut Fingerprint, path: &Path) -> Result<()> {
    if !path.is_dir() {
        return key.add_file(path).map(drop);
    }
    for relative in files::list_deep(path)? {
        key.add(crate::text::name(&relative)).add_file(&path.join(&relative))?;
    }
    Ok(())
}
