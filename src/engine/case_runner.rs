//! Judging solutions on a list of cases in parallel, and saving what each case leaves.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::cases::ladders::CaseLadders;
use super::cases::recipe::SharedRecipe;
use super::context::Engine;
use super::deadline::{BlameTally, UntilDeadline};
use super::pool::lock;
use super::prepare::PreparedProblem;
use super::repetition::judge_repeatedly;
use super::request::Shard;
use super::skipping::{SeenFailures, SkipRules};
use super::solutions::BuiltSolution;
use super::store::{self, SavePolicy};
use super::worker::Worker;
use crate::error::{Error, Result};
use crate::model::cancel::Scheduler;
use crate::model::case::Case;
use crate::model::case_deadline::CaseDeadline;
use crate::model::cause::Cause;
use crate::model::event::{JudgedCase, Standing};
use crate::model::limits::CaseSettings;
use crate::model::outcome::Outcome;
use crate::protocol::trial::Assignment;

pub struct CaseRunner<'a> {
    pub prepared: &'a PreparedProblem,
    pub cases: Vec<SharedRecipe>,
    /// Where the cases come from, if they are generated. It is told the sizes that they reach.
    pub ladders: Option<&'a CaseLadders>,
    pub settings: &'a CaseSettings,
    /// What the name of each saved file ends in.
    pub file_suffix: &'a str,
    pub skip_rules: &'a SkipRules<'a>,
    /// The input of an accepted case is saved too.
    pub saves_all: bool,
    /// Maps each of several identical cases to the first of them. Such cases are judged only once.
    pub duplicates: &'a BTreeMap<usize, usize>,
    /// This process's share of the pairs of a solution and a case.
    pub shard: Shard,
    /// Each line of a dialogue is sent as an event.
    pub is_live: bool,
    /// How often each case is played, if the share of failures is wanted.
    pub plays: Option<u64>,
}

/// What a runner reports. Solutions and cases go by their indices.
pub enum RunnerStep {
    Case(Box<CaseStep>),
    /// A solution has had all its cases.
    SolutionDone(usize, Box<Standing>),
}

#[derive(Clone)]
pub struct CaseStep {
    pub solution: usize,
    pub case: usize,
    pub record: JudgedCase,
    /// The case itself, if the solution failed it, so that it can be played again.
    pub failed_case: Option<Case>,
    /// Under a deadline, the part of the case's time that was charged to the problem.
    problem_time: Duration,
}

/// What the workers share about one solution.
struct SolutionState<'a> {
    index: usize,
    built: &'a BuiltSolution,
    failures: Mutex<SeenFailures>,
    /// The result for each set of identical cases, by the index of the first.
    duplicate_results: BTreeMap<usize, OnceLock<Result<CaseStep>>>,
    /// The first error that kept a case from being judged. No further case is judged after it.
    error: OnceLock<Error>,
    /// When its deadline passes, if it has one. This is set when its first case begins.
    end: OnceLock<Option<Instant>>,
    /// Tells whose fault it is if that deadline passes.
    blame: Mutex<BlameTally>,
}

/// A scheduler that also gives up a running case once an earlier failure has made it needless.
struct UnlessSkipped<'a> {
    is_skipped: &'a dyn Fn() -> bool,
    scheduler: &'a dyn Scheduler,
}

impl Scheduler for UnlessSkipped<'_> {
    fn check(&self) -> Result<()> {
        if (self.is_skipped)() { Err(Error::cancelled()) } else { self.scheduler.check() }
    }

    fn release_core(&self) {
        self.scheduler.release_core();
    }
}

impl<'a> CaseRunner<'a> {
    /// A runner for all the cases of a package.
    pub fn of_package(
        prepared: &'a PreparedProblem,
        settings: &'a CaseSettings,
        skip_rules: &'a SkipRules<'a>,
        duplicates: &'a BTreeMap<usize, usize>,
    ) -> Self {
        let cases = prepared.problem.cases.list.iter();
        Self {
            prepared,
            cases: cases.map(|case| -> SharedRecipe { Arc::new(case.clone()) }).collect(),
            ladders: None,
            settings,
            file_suffix: "",
            skip_rules,
            saves_all: false,
            duplicates,
            shard: Shard::WHOLE,
            is_live: false,
            plays: None,
        }
    }

    /// Calls `report` with each step. The steps and their order are the same for any number of jobs.
    pub fn judge(
        &self,
        engine: &Engine<'_>,
        solutions: &[BuiltSolution],
        mut report: impl FnMut(RunnerStep) -> Result<()> + Send,
    ) -> Result<()> {
        // The items of a solution are its cases, and then `None` to mark its end.
        let items = solutions.iter().enumerate().flat_map(|(index, built)| {
            let duplicate_results =
                self.duplicates.values().map(|&first| (first, OnceLock::new())).collect();
            let (failures, error, end, blame) = Default::default();
            let state = Arc::new(SolutionState {
                index,
                built,
                failures,
                duplicate_results,
                error,
                end,
                blame,
            });
            let cases = (0..self.cases.len())
                .filter(move |&case| built.program.is_ok() && self.is_wanted(index, case));
            cases.map(Some).chain([None]).map(move |case| (Arc::clone(&state), case))
        });
        let mut current_standing = None;
        engine.pool.in_order(
            items,
            |worker, (state, case), scheduler| {
                let judged = case
                    .map(|case| (case, self.judge_case(engine, worker, &state, case, scheduler)));
                engine.cancel.check().map(|()| (state, judged))
            },
            |(state, judged)| {
                let mut standing =
                    current_standing.take().unwrap_or_else(|| Standing::new(&state.built.name));
                let Some((case, result)) = judged else {
                    state.add_error_to(&mut standing);
                    return report(RunnerStep::SolutionDone(state.index, standing.into()))
                        .map(ControlFlow::Continue);
                };
                if !self.is_skipped(&state, case) {
                    match result.and_then(|step| self.check_blame(engine, &state, step)) {
                        Err(error) => drop(state.error.set(error)),
                        Ok(step) => {
                            let cause = &step.record.outcome.cause;
                            self.skip_rules.note(
                                &mut lock(&state.failures),
                                state.index,
                                case,
                                cause,
                            );
                            standing.add(&step.record);
                            report(RunnerStep::Case(step.into()))?;
                        }
                    }
                }
                current_standing = Some(standing);
                Ok(ControlFlow::Continue(()))
            },
        )
    }

    fn is_wanted(&self, solution: usize, case: usize) -> bool {
        self.shard.owns((solution * self.cases.len() + case) as u64)
            && (self.skip_rules.is_wanted)(solution, case)
    }

    fn is_skipped(&self, state: &SolutionState<'_>, case: usize) -> bool {
        state.error.get().is_some() || self.skip_rules.skips(case, &lock(&state.failures))
    }

    /// Judges a case, or takes the result of an identical one.
    fn judge_case(
        &self,
        engine: &Engine<'_>,
        worker: &mut Worker,
        state: &SolutionState<'_>,
        case: usize,
        scheduler: &dyn Scheduler,
    ) -> Result<CaseStep> {
        let while_needed =
            UnlessSkipped { is_skipped: &|| self.is_skipped(state, case), scheduler };
        while_needed.check()?;
        let step =
            match self.duplicates.get(&case).and_then(|first| state.duplicate_results.get(first)) {
                // An identical case may be needed later even if this case is not, so the run is never given up.
                Some(shared) => {
                    let mut step = shared
                        .get_or_init(|| self.play(engine, worker, state, case, scheduler))
                        .clone()?;
                    (step.case, step.record.case) = (case, self.cases[case].name().to_owned());
                    step
                }
                None => self.play(engine, worker, state, case, &while_needed)?,
            };
        self.skip_rules.note_early(
            &mut lock(&state.failures),
            state.index,
            case,
            &step.record.outcome.cause,
        );
        Ok(step)
    }

    /// Makes a case, judges the solution on it, and saves its files.
    fn play(
        &self,
        engine: &Engine<'_>,
        worker: &mut Worker,
        state: &SolutionState<'_>,
        index: usize,
        scheduler: &dyn Scheduler,
    ) -> Result<CaseStep> {
        worker.pin();
        let scheduler = &UntilDeadline { deadline: state.next_case_deadline(engine), scheduler };
        let made = scheduler.making_case(|| Arc::clone(&self.cases[index]).make(worker, scheduler));
        let made = match made? {
            Ok(made) => made,
            Err(cause) => {
                return Ok(self.unplayed(state, index, cause, scheduler.deadline.problem_time()));
            }
        };
        if let Some(ladders) = self.ladders {
            ladders.add_made(&made);
        }
        let (case, solution) = (made.case, state.built);
        let program = solution.program.as_ref().map_err(Error::clone)?;
        let show = |mark, text: &[u8]| engine.show_line(mark, text);
        let assignment = Assignment {
            listener: self.is_live.then_some(&show),
            ..Assignment::new(program, &case, self.settings, scheduler)
        };
        let protocol = &*self.prepared.protocol;
        let (mut outcome, artifacts) = match self.plays {
            Some(plays) => judge_repeatedly(worker, protocol, assignment, plays)?,
            None => worker.judge(protocol, assignment)?,
        };
        if let Cause::PastDeadline(..) = outcome.cause {
            outcome.subtask = self.cases[index].subtask();
        }
        outcome.warnings.extend(engine.warning_on_denial(&outcome));

        let name = format!("{}{}", case.origin.as_ref().unwrap_or(&case.name), self.file_suffix);
        let stem = self
            .prepared
            .folder()
            .join(store::file_name(&solution.name))
            .join(store::file_name(&name));
        let policy = if self.saves_all { SavePolicy::Everything } else { SavePolicy::Failures };
        let record = engine.store.keep(&stem, &solution.name, &case, outcome, &artifacts, policy);
        let failed_case = (!record.outcome.cause.is_accepted()).then_some(case);
        let problem_time = scheduler.deadline.problem_time();
        Ok(CaseStep { solution: state.index, case: index, record, failed_case, problem_time })
    }

    /// The step for a case that did not begin, because the solution's deadline had passed.
    fn unplayed(
        &self,
        state: &SolutionState<'_>,
        index: usize,
        cause: Cause,
        problem_time: Duration,
    ) -> CaseStep {
        let recipe = &self.cases[index];
        let outcome = Outcome { subtask: recipe.subtask(), ..Outcome::new(cause) };
        let record = JudgedCase::without_files(&state.built.name, recipe.name(), outcome);
        CaseStep { solution: state.index, case: index, record, failed_case: None, problem_time }
    }

    /// Passes a step on, unless the deadline has cut it off and the problem is to blame for that.
    fn check_blame(
        &self,
        engine: &Engine<'_>,
        state: &SolutionState<'_>,
        step: CaseStep,
    ) -> Result<CaseStep> {
        if let Some(deadline) = engine.deadline {
            // The jobs work side by side, so each case takes only a share of the real time.
            let real_time = step.problem_time / engine.pool.jobs().min(self.cases.len()) as u32;
            lock(&state.blame).add(deadline, &step.record.outcome.cause, real_time)?;
        }
        Ok(step)
    }
}

impl SolutionState<'_> {
    /// The deadline for a case that is about to be made. The first call starts the solution's clock.
    fn next_case_deadline(&self, engine: &Engine<'_>) -> CaseDeadline {
        let Some(deadline) = engine.deadline else { return CaseDeadline::default() };
        let end = self.end.get_or_init(|| deadline.end_after(self.built.build_time));
        end.map(|end| CaseDeadline::new(deadline.limit, end)).unwrap_or_default()
    }

    /// Fails the standing if the solution could not be built, or a case could not be judged.
    fn add_error_to(&self, standing: &mut Standing) {
        if let Some(error) = self.error.get().or(self.built.program.as_ref().err()) {
            standing.fail(error.verdict(), error.clone());
        }
    }
}
