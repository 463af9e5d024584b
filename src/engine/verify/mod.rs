//! Checking a package: its cases, its time limit, and the labels of its submissions.

mod counts;
mod duplicates;
mod inputs;
mod label_check;
mod timing;

use std::path::Path;
use std::time::Duration;
use std::time::Instant;

use counts::LabelCounts;
pub use inputs::invalid_inputs;
use label_check::SubmissionLog;
use timing::{SubmissionTimes, is_timeout};

use super::case_runner::{CaseRunner, CaseStep, RunnerStep};
use super::context::{Engine, EngineSetup};
use super::identity::{CaseSet, HashedCommand};
use super::prepare::PreparedProblem;
use super::request::{CaseChoice, DEFAULT_SEED, RerunCommand, Shard, VerifyRequest};
use super::skipping::SkipRules;
use super::solutions::BuiltSolution;
use super::worker::Worker;
use crate::error::{Error, ErrorKind, Result};
use crate::formats::package;
use crate::model::cancel::CancelToken;
use crate::model::cause::Cause;
use crate::model::event::{Event, GroupColumn, Sink, Summary, WorkKind, WorkPlan};
use crate::model::flag::Flag;
use crate::model::group::Group;
use crate::model::label::{Submission, TimeBound};
use crate::protocol::case_completer::GENEROUS_TIME;
use crate::scoring::labels;
use crate::text::count;

pub fn verify(
    request: &VerifyRequest<'_>,
    sink: &mut dyn Sink,
    cancel: &CancelToken,
) -> Result<Summary> {
    let mut judge = request.judge.clone();
    if !package::is_folder_or_archive(&judge.path) {
        return Err(Error::in_file(&judge.path, "`verify` takes a package, as a folder or a zip"));
    }
    // `verify` takes only packages, so a name such as `primes` means the folder that `export`
    // wrote, and not the built-in problem.
    if judge.built_in().is_some() {
        judge.path = Path::new(".").join(&judge.path);
    }
    let setup = EngineSetup {
        secrets: vec![judge.path.clone()],
        overlap_sleepers: request.options.jobs.is_none(),
        deadline: None,
    };
    Engine::serve(&request.options, setup, sink, cancel, |engine| {
        let prepared = engine.open(&judge, DEFAULT_SEED)?;
        let cases = CaseSet::Listed(&prepared.problem.cases.list);
        HashedCommand { judge: &judge, prepared: &prepared, cases, shared: &[] }
            .announce(engine)?;
        let (timing, counts) = (SubmissionTimes::new(engine, &prepared), LabelCounts::default());
        Verifier { engine, prepared: &prepared, request, package: &judge.path, timing, counts }
            .verify()
    })
}

/// If neither the package nor the user states a time limit, this derives one by timing the
/// package's submissions.
pub fn settle_time_limit(engine: &Engine<'_>, prepared: &mut PreparedProblem) -> Result<()> {
    check_shard_has_time_limit(engine, prepared)?;
    if prepared.is_time_derived {
        let is_timed = |submission: &&Submission| {
            submission.bounding(TimeBound::Lower).next().is_some()
                && !prepared.problem.cases.list.is_empty()
        };
        let timed: Vec<&Submission> =
            prepared.problem.submissions.iter().filter(is_timed).collect();
        let built = build(engine, prepared, &timed)?;
        engine.send(&Event::Status(&format!(
            "timing the package's submissions; {} spares that",
            Flag::TimeLimit
        )))?;
        let mut timing = SubmissionTimes::new(engine, prepared);
        timing.measure(&timed, &built)?;
        prepared.settings.limits.time = timing.derive_limit()?;
    }
    Ok(())
}

fn check_shard_has_time_limit(engine: &Engine<'_>, prepared: &PreparedProblem) -> Result<()> {
    if prepared.is_time_derived && engine.options.shard.is_some_and(|shard| shard.count > 1) {
        return Err(Error::input(format!(
            "each shard would derive its own time limit; give one with {}",
            Flag::TimeLimit
        )));
    }
    Ok(())
}

/// Builds submissions. One with an unknown label gets an error in place of a program, and is
/// skipped.
fn build(
    engine: &Engine<'_>,
    prepared: &PreparedProblem,
    submissions: &[&Submission],
) -> Result<Vec<BuiltSolution>> {
    engine.send(&Event::Status(&format!("building {}", count(submissions.len(), "submission"))))?;
    engine.pool.map(submissions.iter(), |_, submission| {
        let began = Instant::now();
        let mut recipe =
            prepared.problem.solution_rules.apply_to(submission.recipe.clone().isolated());
        recipe.limits.compiler_time = engine.options.build.compiler_time;
        let program = if submission.is_run() {
            engine.build_submission(&recipe, Some(&prepared.problem))?
        } else {
            Err(Error::new(ErrorKind::NoToolchain, unknown_label(&submission.label)))
        };
        program.iter().try_for_each(|program| engine.announce_program(program))?;
        Ok(BuiltSolution {
            name: submission.name.clone(),
            program,
            recipe: Some(recipe),
            build_time: began.elapsed(),
        })
    })
}

struct Verifier<'a> {
    engine: &'a Engine<'a>,
    prepared: &'a PreparedProblem,
    request: &'a VerifyRequest<'a>,
    package: &'a Path,
    timing: SubmissionTimes<'a>,
    counts: LabelCounts,
}

/// The time limit that submissions are judged under.
#[derive(Clone, Copy)]
enum TimeLimitStage {
    /// The limit is still to be derived from these very submissions, so they get a generous one.
    Measuring,
    Known(Duration),
}

fn unknown_label(label: &str) -> String {
    let known = ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error", "rejected"];
    let close = crate::text::closest(label, known).filter(|close| *close != label);
    let hint = close.map(|close| format!("; did you mean `{close}`?")).unwrap_or_default();
    format!("`{label}` is no label that says what it must get{hint}")
}

impl Verifier<'_> {
    fn verify(mut self) -> Result<Summary> {
        let Self { engine, prepared, .. } = self;
        let PreparedProblem { name, problem, is_time_derived, settings, .. } = prepared;
        let shard = engine.options.shard.unwrap_or(Shard::WHOLE);
        if let Some(error) = &problem.cases.missing {
            return Err(error.clone());
        } else if problem.submissions.is_empty() {
            return Err(Error::input(format!("{name} has no submission to verify")));
        }
        check_shard_has_time_limit(engine, prepared)?;
        let submissions = shard.select(&problem.submissions);
        self.announce_plan(&submissions)?;
        engine.warn([&problem.cases.warnings[..], &problem.warnings].concat());
        if shard.index == 0 {
            engine.warn(invalid_inputs(engine, prepared)?);
        }

        // A submission that must be in time on every case is judged in the same run that times it.
        let (timed, others): (Vec<_>, Vec<_>) = submissions.iter().partition(|submission| {
            *is_time_derived
                && submission.bounding(TimeBound::Lower).any(|rule| rule.scope.is_none())
        });
        let mut timed_built = build(engine, prepared, &[&timed[..], &others].concat())?;
        let others_built = timed_built.split_off(timed.len());
        let mut limit = settings.limits.time;
        if *is_time_derived {
            self.check(&timed, &timed_built, TimeLimitStage::Measuring)?;
            self.timing.measure(&others, &others_built)?;
            limit = self.timing.derive_limit()?;
        }
        let timeouts = self.check(&others, &others_built, TimeLimitStage::Known(limit))?;
        if !is_time_derived {
            self.timing.warn_if_too_short(limit);
        }
        if !self.request.is_quick {
            self.timing.warn_if_too_long(limit, &others_built, &timeouts)?;
        }
        Ok(self.counts.summary(shard))
    }

    fn announce_plan(&self, submissions: &[&Submission]) -> Result<()> {
        let PreparedProblem { name, problem, is_time_derived, settings, .. } = self.prepared;
        let runnable = submissions.iter().filter(|submission| submission.is_run()).count();
        let names = submissions.iter().map(|submission| submission.name.clone());
        let column = |group: &Group| GroupColumn {
            group: group.name.clone(),
            is_scored: group.is_scored(),
            full_score: group.full_score(),
        };
        let root = &problem.scoring.root;
        self.engine.send(&Event::Begin(&WorkPlan {
            cases: Some((runnable * problem.cases.list.len()) as u64),
            limits: (!is_time_derived).then_some(settings.limits),
            groups: root.subtasks().into_iter().chain([root]).map(column).collect(),
            ..WorkPlan::new(WorkKind::Verify, name, names.collect())
        }))
    }

    /// Judges submissions and checks their labels. Returns, for each submission, the cases on which it
    /// had to run out of time and did.
    fn check(
        &mut self,
        submissions: &[&Submission],
        built: &[BuiltSolution],
        stage: TimeLimitStage,
    ) -> Result<Vec<Vec<usize>>> {
        let Self { engine, prepared, request, .. } = *self;
        let problem = &prepared.problem;
        let (time_limit, is_measuring) = match stage {
            TimeLimitStage::Measuring => (GENEROUS_TIME, true),
            TimeLimitStage::Known(limit) => (limit, false),
        };
        let settings = self.timing.with_limit(time_limit);
        let is_final = |solution: usize, case, cause: &Cause| {
            (request.is_quick || is_measuring && is_timeout(cause))
                && labels::is_settled_by(submissions[solution], problem, case, cause)
        };
        let skip_rules =
            SkipRules { groups: SkipRules::groups_of(problem), ..SkipRules::new(&is_final) };
        let duplicates = duplicates::first_identical_cases(&problem.cases.list)?;
        let new_log = |solution: usize| SubmissionLog::new(problem, submissions[solution]);
        let mut current_log = None;
        let mut worker = Worker::default();
        let mut timeouts = Vec::new();
        let runner = CaseRunner::of_package(prepared, &settings, &skip_rules, &duplicates);
        runner.judge(engine, built, |step| match step {
            RunnerStep::Case(step) => {
                let CaseStep { solution, case, mut record, .. } = *step;
                let log = current_log.get_or_insert_with(|| new_log(solution));
                self.timing.add(submissions[solution], &record);
                if !record.outcome.cause.is_accepted() {
                    let has_more_cases = case + 1 < problem.cases.list.len();
                    log.is_cut_short =
                        has_more_cases && is_final(solution, case, &record.outcome.cause);
                    record.repeat = Some((request.repeat)(&RerunCommand {
                        plays: None,
                        judge: self.package,
                        solution: Some(&submissions[solution].recipe.path),
                        case: CaseChoice::Named { name: &record.case, seed: None },
                        derived_time_limit: prepared.is_time_derived.then_some(time_limit),
                    }));
                }
                engine.send(&Event::Case(&record))?;
                log.add(case, record);
                Ok(())
            }
            RunnerStep::SolutionDone(solution, mut standing) => {
                let log = current_log.take().unwrap_or_else(|| new_log(solution));
                let check = log.check_label(
                    &mut standing,
                    &mut prepared.custom_grader(&mut worker, engine.cancel),
                )?;
                let is_earned = check.matches == Some(true);
                timeouts.push(if is_earned { log.required_timeouts() } else { Vec::new() });
                engine.warn(
                    check.warnings.iter().map(|breach| format!("{}: {breach}", standing.solution)),
                );
                self.counts.add(&standing, &check);
                standing.label = Some(check);
                engine.send(&Event::Solution(&standing))
            }
        })?;
        Ok(timeouts)
    }
}
