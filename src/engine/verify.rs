//! Running a package's own submissions: to check their labels, and to derive its time limit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use super::case_runner::{CaseRunner, Step};
use super::context::{Engine, Needs};
use super::labels::{self, Results};
use super::prepare::Prepared;
use super::request::{CaseChoice, DEFAULT_SEED, RepeatLine, Rerun, Shard, VerifyRequest};
use super::scoring::{self, Causes};
use super::solutions::BuiltSolution;
use super::worker::Worker;
use crate::error::{Error, ErrorKind, Result};
use crate::files::Fingerprint;
use crate::formats::package;
use crate::kit::verdict::Verdict;
use crate::model::cancel::Cancel;
use crate::model::case::Case;
use crate::model::event::{
    Conclusion, Event, LabelCheck, Plan, Setback, Sink, Standing, Summary, Task,
};
use crate::model::label::{Breach, Submission};
use crate::model::limits::Settings;
use crate::model::recipe::Recipe;
use crate::protocol::completing::GENEROUS_TIME;
use crate::text::{count, seconds};

pub fn verify(
    request: &VerifyRequest<'_>,
    sink: &mut dyn Sink,
    cancel: &Cancel,
) -> Result<Summary> {
    let mut judge = request.judge.clone();
    if !package::is_named_by(&judge.path) {
        return Err(Error::in_file(&judge.path, "`verify` takes a package, as a folder or a zip"));
    }
    // Here a folder named like a built-in problem is the folder, as after `export`.
    if judge.built_in().is_some() {
        judge.path = Path::new(".").join(&judge.path);
    }
    let needs = Needs {
        secrets: vec![judge.path.clone()],
        overlap_sleepers: request.options.jobs.is_none(),
    };
    Engine::serve(&request.options, needs, sink, cancel, |engine| {
        let prepared = engine.open(&judge, DEFAULT_SEED)?;
        let reporting = Some((&*judge.path, request.repeat));
        Verifier { engine, prepared: &prepared, reporting, counts: Counts::default() }.verify()
    })
}

/// Times a package's accepted submissions, if nothing states its time limit.
pub fn settle_time_limit(engine: &Engine<'_>, prepared: &mut Prepared) -> Result<()> {
    if prepared.is_time_derived {
        engine.send(&Event::Status("timing the accepted submissions"))?;
        let submissions = prepared.problem.submissions.iter();
        let accepted: Vec<&Submission> =
            submissions.filter(|submission| submission.bounds_time_limit).collect();
        let mut verifier =
            Verifier { engine, prepared, reporting: None, counts: Counts::default() };
        prepared.settings.limits.time = verifier.derive_time_limit(&accepted)?;
    }
    Ok(())
}

struct Verifier<'a> {
    engine: &'a Engine<'a>,
    prepared: &'a Prepared,
    /// The package's path and how to repeat a failure, if results are to be reported at all.
    reporting: Option<(&'a Path, RepeatLine<'a>)>,
    counts: Counts,
}

#[derive(Default)]
struct Counts {
    cases: u64,
    passed: u64,
    earned: u64,
    missed: u64,
    skipped: u64,
    unlabelled: u64,
    has_judge_failed: bool,
    /// Of the accepted cases so far. The submissions that bound the time limit are run first.
    slowest: Option<Duration>,
}

impl Verifier<'_> {
    fn verify(mut self) -> Result<Summary> {
        let Prepared { name, problem, is_time_derived, settings, .. } = self.prepared;
        let shard = self.engine.options.shard.unwrap_or(Shard::WHOLE);
        if problem.submissions.is_empty() {
            return Err(Error::input(format!("{name} has no submission to verify")));
        }
        if shard.count > 1 && *is_time_derived {
            return Err(Error::input(
                "each shard would derive its own time limit; give one with --time-limit",
            ));
        }
        let own = shard.select(&problem.submissions);
        let runnable = own.iter().filter(|submission| submission.is_run()).count();
        self.engine.send(&Event::Begin(&Plan {
            shows_sizes: false,
            task: Task::Verify,
            judge: name.clone(),
            solutions: own.iter().map(|submission| submission.name.clone()).collect(),
            cases: Some((runnable * problem.cases.len()) as u64),
            name_width: 0,
            limits: (!is_time_derived).then_some(settings.limits),
            seed: None,
            comparison: None,
            groups: problem.groups.leaves().iter().map(|group| group.name.clone()).collect(),
        }))?;
        let (first, rest): (Vec<_>, Vec<_>) =
            own.iter().partition(|own| *is_time_derived && own.bounds_time_limit);
        let mut settings = *settings;
        if *is_time_derived {
            settings.limits.time = self.derive_time_limit(&first)?;
        }
        self.check(&rest, &settings)?;

        let Counts { cases, passed, earned, missed, skipped, unlabelled, has_judge_failed, .. } =
            self.counts;
        let incomplete = earned + missed + unlabelled == 0 && skipped > 0 && shard.count == 1;
        let verdict = match (has_judge_failed, missed) {
            (true, _) => Some(Verdict::JudgeError),
            (_, 0) => (!incomplete).then_some(Verdict::Accepted),
            _ => Some(Verdict::WrongAnswer),
        };
        Ok(Summary {
            cases,
            passed,
            incomplete,
            ..Summary::new(verdict, Conclusion::Labels { earned, missed, skipped, unlabelled })
        })
    }

    fn derive_time_limit(&mut self, accepted: &[&Submission]) -> Result<Duration> {
        let mut generous = self.prepared.settings;
        generous.limits.time = GENEROUS_TIME;
        self.check(accepted, &generous)?;
        let (limit, reason) = match self.counts.slowest.zip(self.prepared.problem.time_rule) {
            Some((slowest, rule)) => {
                let resolution = rule.resolution.as_secs_f64();
                let limit = (slowest.as_secs_f64() * rule.multiplier / resolution).ceil().max(1.0)
                    * resolution;
                let legal = Duration::try_from_secs_f64(limit).ok().filter(|_| limit <= 1e6);
                let too_long =
                    || Error::input(format!("the time limit would be {limit} s, over a million"));
                let (multiplier, slowest) = (rule.multiplier, seconds(slowest));
                (
                    legal.ok_or_else(too_long)?,
                    format!("{multiplier} times the slowest accepted run ({slowest}), rounded up"),
                )
            }
            None => (
                self.prepared.settings.limits.time,
                "the default, since no accepted submission passes".to_owned(),
            ),
        };
        let note =
            format!("the package states no time limit, so it is {}: {reason}", seconds(limit));
        self.engine.send(&Event::Note(&note)).map(|()| limit)
    }

    fn report(&self, event: &Event<'_>) -> Result<()> {
        if self.reporting.is_some() { self.engine.send(event) } else { Ok(()) }
    }

    fn build(&self, submissions: &[&Submission]) -> Result<Vec<BuiltSolution>> {
        let (engine, problem) = (self.engine, &self.prepared.problem);
        self.report(&Event::Status(&format!(
            "building {}",
            count(submissions.len(), "submission")
        )))?;
        engine.pool.map(submissions.iter(), |_, submission| {
            let recipe = problem.recipe(Recipe { alone: true, ..submission.recipe.clone() });
            let program = match !submission.is_run() {
                true => Err(Error::new(
                    ErrorKind::NoToolchain,
                    format!("`{}` is no label that says what it must get", submission.label),
                )),
                false => engine.builder.build(&recipe, engine.sandbox.as_ref()),
            };
            program.iter().try_for_each(|program| engine.tell_of(program))?;
            Ok(BuiltSolution { name: submission.name.clone(), program, recipe: Some(recipe) })
        })
    }

    fn check(&mut self, submissions: &[&Submission], settings: &Settings) -> Result<()> {
        let Self { engine, prepared, .. } = *self;
        let built = self.build(submissions)?;
        let leaves = prepared.problem.groups.leaves().into_iter().enumerate();
        let stopping = leaves
            .filter(|(_, group)| prepared.problem.stops_subtasks || group.stops_at_rejection());
        let mut stop_groups = vec![Vec::new(); prepared.problem.cases.len()];
        for (number, group) in stopping {
            group.cases().for_each(|case| stop_groups[case].push(number));
        }
        let runner = CaseRunner {
            unmade: None,
            prepared,
            cases: &prepared.problem.cases,
            settings,
            suffix: String::new(),
            stop_groups: &|case| stop_groups[case].clone(),
            saves_all: false,
            twins: &twins(&prepared.problem.cases)?,
            shard: Shard::WHOLE,
            is_live: false,
        };
        let (mut causes, mut said, mut worker) =
            (Causes::new(), BTreeSet::new(), Worker::default());
        runner.judge(engine, &built, |step| match step {
            Step::Case(submission, index, mut record) => {
                let (submission, outcome) = (submissions[submission], &record.outcome);
                causes.insert(index, outcome.cause.clone());
                for (number, rule) in submission
                    .rules
                    .iter()
                    .enumerate()
                    .filter(|(_, rule)| rule.covers(&record.case))
                {
                    if rule
                        .message
                        .as_ref()
                        .is_some_and(|message| outcome.judge_message.contains(message))
                    {
                        said.insert(number);
                    }
                }
                if outcome.cause.is_accepted() {
                    self.counts.slowest = self.counts.slowest.max(Some(outcome.cpu));
                } else if let Some((judge, repeat)) = self.reporting {
                    record.repeat = Some(repeat(&Rerun {
                        judge,
                        solution: Some(&submission.recipe.path),
                        case: CaseChoice::Named { name: &record.case, seed: None },
                        time_limit: prepared.is_time_derived.then_some(settings.limits.time),
                    }));
                }
                self.report(&Event::Case(&record))
            }
            Step::Done(submission, mut standing) => {
                let (causes, said) = (std::mem::take(&mut causes), std::mem::take(&mut said));
                let check = self.check_label(
                    submissions[submission],
                    &mut standing,
                    &causes,
                    &said,
                    &mut worker,
                )?;
                self.counts.add(&standing, &check);
                standing.label = Some(check);
                self.report(&Event::Solution(&standing))
            }
        })
    }

    fn check_label(
        &self,
        submission: &Submission,
        standing: &mut Standing,
        causes: &Causes,
        said: &BTreeSet<usize>,
        worker: &mut Worker,
    ) -> Result<LabelCheck> {
        let problem = &self.prepared.problem;
        let mut check = LabelCheck {
            expected: submission.label.clone(),
            matches: None,
            breaches: Vec::new(),
            groups: Vec::new(),
        };
        let is_asked_for = |verdict| submission.rules.iter().any(|rule| rule.asks_for(verdict));
        let grade = || scoring::grade(self.prepared, causes, worker, self.engine.cancel);
        match standing.error().cloned().map_or_else(grade, Err) {
            Err(error) => match error.kind {
                ErrorKind::Cancelled => return Err(error),
                ErrorKind::NoToolchain => return Ok(check),
                ErrorKind::Compile if is_asked_for(Verdict::CompileError) => {}
                ErrorKind::Compile | ErrorKind::Input => check.breaches.push(Breach::Error(error)),
                ErrorKind::Judge => {
                    standing.fail(Some(Verdict::JudgeError), error.clone());
                    check.breaches.push(Breach::Error(error));
                }
            },
            Ok(grades) => {
                let leaves = problem.groups.leaves();
                check.groups =
                    leaves.iter().map(|group| grades.groups.get(&group.name).copied()).collect();
                standing.score = grades.whole.score;
                standing.groups = scoring::scored_groups(&problem.groups, &grades, causes);
                check.breaches = match &standing.setback {
                    Some(Setback::Case { name, cause })
                        if cause.verdict() == Verdict::JudgeError
                            && !is_asked_for(Verdict::JudgeError) =>
                    {
                        vec![Breach::JudgeFailed { case: name.clone(), cause: cause.clone() }]
                    }
                    _ => {
                        standing.verdict = Some(grades.whole.verdict);
                        labels::breaches(
                            submission,
                            &Results {
                                cases: &problem.cases,
                                groups: &problem.groups,
                                causes,
                                grades: &grades,
                                said,
                            },
                        )
                    }
                };
            }
        }
        // Without a label there is nothing to miss, but the judge may still have failed.
        if submission.label.is_empty() && standing.verdict != Some(Verdict::JudgeError) {
            return Ok(LabelCheck { breaches: Vec::new(), ..check });
        }
        Ok(LabelCheck { matches: Some(check.breaches.is_empty()), ..check })
    }
}

impl Counts {
    fn add(&mut self, standing: &Standing, check: &LabelCheck) {
        self.cases += standing.cases;
        self.passed += standing.passed;
        match check.matches {
            Some(true) => self.earned += 1,
            Some(false) => self.missed += 1,
            None if check.expected.is_empty() && standing.verdict.is_some() => self.unlabelled += 1,
            None => self.skipped += 1,
        }
        self.has_judge_failed |=
            standing.verdict == Some(Verdict::JudgeError) && check.matches == Some(false);
    }
}

/// For each case that has an identical one, the first of them.
fn twins(cases: &[Case]) -> Result<BTreeMap<usize, usize>> {
    fn files(case: &Case) -> impl Iterator<Item = &Path> {
        case.input.path().into_iter().chain(case.answer.as_deref())
    }
    // Only cases that agree in all else are read.
    let mut alike: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, case) in cases.iter().enumerate() {
        let sizes: Vec<_> =
            files(case).map(|path| path.metadata().map(|meta| meta.len()).ok()).collect();
        alike
            .entry((sizes, &case.judge_arguments, &case.solution_arguments, &case.solution_files))
            .or_default()
            .push(index);
    }
    let mut twins = BTreeMap::new();
    for indices in alike.into_values().filter(|indices| indices.len() > 1) {
        let mut firsts = BTreeMap::new();
        for index in indices {
            let mut contents = Fingerprint::default();
            files(&cases[index]).try_for_each(|path| contents.add_file(path).map(drop))?;
            let first = *firsts.entry(contents.hex()).or_insert(index);
            if first != index {
                twins.extend([(first, first), (index, first)]);
            }
        }
    }
    Ok(twins)
}
