//! `colloq run`, and the part of it that `replay` shares.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::num::NonZero;
use std::path::PathBuf;

use super::args::{DEFAULT_SEED, Run};
use super::repeat::{Repeat, as_operand};
use super::setup::{Judge, Kind, Solution, Workshop};
use super::values::suggestion;
use crate::error::{Error, ErrorKind, Result};
use crate::kit::verdict::Verdict;
use crate::package::Marks;
use crate::report::console;
use crate::run::campaign::{Campaign, Entry, Shard, Step};
use crate::run::case::Case;
use crate::run::event::{Event, Plan, Record, Sink, Standing, Summary, Task, overall};
use crate::run::station::{Arbiter, Station, built_in_judge};
use crate::run::transcript::Listener;
use crate::text::count;

/// Adds to `sources` each file whose change would change the result.
pub fn run(args: &Run, sources: &mut Vec<PathBuf>, sink: &mut dyn Sink) -> Result<Summary> {
    let solutions = Solution::or_reference(
        Solution::named(args.solutions.clone(), &args.command),
        &args.judge,
    )?;
    let secrets: Vec<PathBuf> = [&args.judge]
        .into_iter()
        .chain(&args.input)
        .chain(&args.judging.checker)
        .cloned()
        .collect();
    // Two live dialogues would be unreadable.
    let jobs = if args.verbose { NonZero::new(1) } else { args.work.jobs };
    let mut workshop = Workshop::new(jobs, args.work.sandbox, args.output.folder(), secrets)?;
    let mut judge = workshop.judge(&args.judge, &args.judging, &args.limits, &args.work, sink)?;
    sources.extend_from_slice(&judge.sources);
    let cases = cases(args, &judge)?;

    // With enough solutions a shard takes whole ones, so that each is built only once.
    let shard = args.work.shard.unwrap_or(Shard::WHOLE);
    let (by_solution, by_case) = if solutions.len() as u64 >= shard.count {
        (shard, Shard::WHOLE)
    } else {
        (Shard::WHOLE, shard)
    };
    let task = if solutions.len() > 1 { Task::Compare } else { Task::Run };
    let solutions: Vec<Solution> = (0..)
        .zip(solutions)
        .filter(|(index, _)| by_solution.owns(*index))
        .map(|(_, own)| own)
        .collect();
    let entries = workshop.entries(&solutions, task == Task::Compare, judge.package(), sink)?;
    sources.extend(
        entries
            .iter()
            .flat_map(|entry| &entry.program)
            .flat_map(|program| program.dependencies.clone()),
    );
    if task == Task::Run {
        entries
            .iter()
            .try_for_each(|entry| entry.program.as_ref().map(drop).map_err(Error::clone))?;
    }
    workshop.settle_time_limit(&mut judge, sink)?;
    judge.settings.listener = listener(args.verbose, args.output.json);

    let is_package_case = judge.package().is_some() && args.input.is_empty();
    let is_seeded = matches!(judge.kind, Kind::BuiltIn(_)) && args.input.is_empty();
    let mut limits = args.limits.clone();
    limits.time_limit =
        limits.time_limit.or((!judge.time_is_stated).then_some(judge.settings.limits.time));
    let repeat = Repeat::new("run", &args.judge, &args.judging, &limits, &args.work, &args.output)
        .with_command(&args.command);
    let seed = args.seed.to_string();
    let repeat = |solution: &Solution, record: &Record| match record
        .input
        .as_deref()
        .filter(|_| !is_package_case)
    {
        Some(input) => repeat.line(solution.path(), &["--input".as_ref(), &as_operand(input)]),
        None if is_package_case => {
            repeat.line(solution.path(), &["--case", &record.case].map(OsStr::new))
        }
        None if is_seeded => {
            repeat.line(solution.path(), &["--case", &record.case, "--seed", &seed].map(OsStr::new))
        }
        None => repeat.line(solution.path(), &[]),
    };
    let seed_suffix =
        if is_seeded && args.seed != DEFAULT_SEED { format!("-seed{seed}") } else { String::new() };
    let series = Series {
        task,
        judge: &judge,
        cases: &cases,
        solutions: &solutions,
        entries: &entries,
        seed: is_seeded.then_some(args.seed),
        suffix: seed_suffix + if args.judging.adversary { "-adversary" } else { "" },
        keep_going: args.keep_going || args.work.shard.is_some(),
        shard: by_case,
        is_whole_package: is_package_case && args.case.is_empty(),
        repeat: &repeat,
    };
    series.judge(&mut workshop, sink)
}

/// With `--json`, stdout holds nothing else.
pub fn listener(verbose: bool, json: bool) -> Option<Listener> {
    const LONGEST: usize = 1000;
    verbose.then_some(match json {
        true => {
            |speaker, text| console::say_on_stderr(console::dialogue_line(speaker, text, LONGEST))
        }
        // A closed stdout is noticed at the next row of the table.
        false => |speaker, text| drop(console::say(console::dialogue_line(speaker, text, LONGEST))),
    })
}

fn cases(args: &Run, judge: &Judge) -> Result<Vec<Case>> {
    let mut cases = if args.input.is_empty() {
        judge.default_cases(args.seed)
    } else {
        Case::from_paths(&args.input)?
    };
    let is_named = |case: &Case, name: &String| {
        case.name
            .strip_prefix(name.trim_end_matches('/'))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    if let Some(name) = args.case.iter().find(|name| !cases.iter().any(|case| is_named(case, name)))
    {
        return Err(Error::input(format!(
            "there is no case `{name}`; {}",
            suggestion(name, cases.iter().map(|case| &*case.name))
        )));
    }
    cases.retain(|case| args.case.is_empty() || args.case.iter().any(|name| is_named(case, name)));
    if let Kind::BuiltIn(problem) = judge.kind
        && !args.input.is_empty()
    {
        cases.iter().try_for_each(|case| built_in_judge(problem.judge, case).map(drop))?;
    }
    Ok(cases)
}

/// Solutions on cases, from the first event to the summary.
pub struct Series<'a> {
    pub task: Task,
    pub judge: &'a Judge,
    pub cases: &'a [Case],
    pub solutions: &'a [Solution],
    pub entries: &'a [Entry],
    pub seed: Option<u64>,
    pub suffix: String,
    pub keep_going: bool,
    pub shard: Shard,
    /// The cases are all those of the package, so its groups can be scored.
    pub is_whole_package: bool,
    pub repeat: &'a (dyn Fn(&Solution, &Record) -> String + Sync),
}

impl Series<'_> {
    pub fn judge(&self, workshop: &mut Workshop, sink: &mut dyn Sink) -> Result<Summary> {
        let pairs = (self.cases.len() * self.entries.len()) as u64;
        sink.send(&Event::Begin(&Plan {
            task: self.task,
            judge: self.judge.name.clone(),
            solutions: self.entries.iter().map(|entry| entry.name.clone()).collect(),
            cases: Some(self.shard.share_of(pairs)),
            name_width: self.cases.iter().map(|case| case.name.chars().count()).max().unwrap_or(0),
            limits: Some(self.judge.settings.limits),
            seed: self.seed,
            groups: Vec::new(),
        }))?;
        let campaign = Campaign {
            arbiter: &self.judge.arbiter,
            cases: self.cases,
            settings: &self.judge.settings,
            store: &workshop.store,
            folder: self.judge.folder(),
            suffix: self.suffix.clone(),
            stop_group: &|_| (!self.keep_going).then_some(0),
            twins: &BTreeMap::new(),
            shard: self.shard,
        };
        let (mut standings, mut marks, mut station) =
            (Vec::new(), Marks::default(), Station::default());
        campaign.judge(&mut workshop.pool, self.entries, |step| match step {
            Step::Case(index, mut record) => {
                if self.is_whole_package || record.outcome.ruling.score.is_some() {
                    marks.add(index, &record.outcome);
                }
                if !record.outcome.ruling.is_accepted() {
                    record.repeat = Some((self.repeat)(&self.solutions[standings.len()], &record));
                }
                sink.send(&Event::Case(&record))
            }
            Step::Done(_, _, Some(error)) if self.task == Task::Run => Err(error),
            Step::Done(_, mut standing, _) => {
                self.score(&mut standing, &std::mem::take(&mut marks), &mut station)?;
                // A shard that ran none of a solution's cases has nothing to say of it.
                if standing.cases > 0 || standing.verdict != Some(Verdict::Accepted) {
                    sink.send(&Event::Solution(&standing))?;
                }
                standings.push(Standing {
                    message: standing.message.lines().next().unwrap_or_default().to_owned(),
                    ..*standing
                });
                Ok(())
            }
        })?;
        Ok(self.summarise(&standings))
    }

    /// A score needs every case. Without a package to say otherwise, it is their sum.
    fn score(&self, standing: &mut Standing, marks: &Marks, station: &mut Station) -> Result<()> {
        if standing.cases != self.cases.len() as u64 {
            return Ok(());
        }
        match self
            .judge
            .package()
            .filter(|_| self.is_whole_package)
            .map(|package| package.grade(marks, station))
        {
            Some(Ok(grades)) => standing.score = grades.whole.score,
            Some(Err(error)) if error.kind == ErrorKind::Judge => {
                (standing.verdict, standing.message) =
                    (Some(Verdict::JudgeError), error.to_string())
            }
            Some(Err(error)) => return Err(error),
            None => standing.score = marks.total(),
        }
        Ok(())
    }

    fn summarise(&self, standings: &[Standing]) -> Summary {
        let incomplete = standings.iter().any(|standing| standing.verdict.is_none());
        let verdict = standings
            .iter()
            .filter_map(|standing| standing.verdict)
            .fold(Verdict::Accepted, overall);
        let (cases, passed) = standings.iter().fold((0, 0), |(cases, passed), standing| {
            (cases + standing.cases, passed + standing.passed)
        });
        let accepted =
            standings.iter().filter(|standing| standing.verdict == Some(Verdict::Accepted)).count();
        let message = match (self.task, standings) {
            // Only scoring fails without a failed case.
            (Task::Run, [only]) if passed == cases && verdict != Verdict::Accepted => {
                only.message.clone()
            }
            (Task::Run, _) if cases < self.cases.len() as u64 && !self.keep_going => {
                format!(
                    "stopped at case {cases} of {}; --keep-going judges the rest",
                    self.cases.len()
                )
            }
            _ if cases == 0 && verdict == Verdict::Accepted && !incomplete => {
                "this shard has no case".to_owned()
            }
            (Task::Run, _) if matches!(self.judge.arbiter, Arbiter::Transcript) => {
                format!(
                    "the solution {} the transcript; its answer was not judged",
                    if passed > 0 { "follows" } else { "departs from" }
                )
            }
            (Task::Run, _) => format!("{passed} of {} passed", count(cases, "case")),
            _ => format!("{accepted} of {} accepted", count(standings.len(), "solution")),
        };
        let score =
            standings.first().filter(|_| self.task == Task::Run).and_then(|only| only.score);
        let verdict = Some(verdict).filter(|&verdict| !incomplete || verdict != Verdict::Accepted);
        Summary { verdict, message, cases, passed, score, incomplete, stress: None }
    }
}
