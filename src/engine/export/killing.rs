//! Adds to an export the cases on which its solutions do worst: those that kill a wrong solution, and
//! the dearest for a right one.
//!
//! Each solution is searched in each subtask that it is not yet sure to fail.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::certainty::killing_choice;
use super::playing::{JudgeUnderTest, PlayedCase, require_ruling};
use super::test_set::{SetCase, SetSolution, SolutionRole, TestSet};
use crate::draws::picks::COPY_MARK;
use crate::engine::cases::ladders::CaseLadders;
use crate::engine::cases::source::CaseSource;
use crate::engine::context::Engine;
use crate::engine::prepare::PreparedProblem;
use crate::engine::request::SolutionRequest;
use crate::engine::stress::hunt::{Attempt, CaseHunt, HardestCases, HuntEffort};
use crate::error::Result;
use crate::files;
use crate::model::case::Case;
use crate::model::cause::FailureShare;
use crate::model::event::Event;
use crate::model::outcome::Outcome;
use crate::model::subtask::DeclaredSubtask;
use crate::process::program::Program;
use crate::scoring::subtasks::share_of;
use crate::text::count;

/// The effort for a solution that the user calls wrong, until it has lost some points.
const EFFORT_FOR_WRONG: HuntEffort =
    HuntEffort { most_cases: Some(20_000), time: Duration::from_secs(60) };
/// A solution that fails so many different cases is all but sure to fail one of them next time.
const CONVINCING_FAILURES: usize = 12;
/// A failure is played again this often, but no longer than [`TIME_FOR_REPLAYS`] after the first few.
const REPLAYS: u64 = 100;
const LEAST_REPLAYS: u64 = 5;
const TIME_FOR_REPLAYS: Duration = Duration::from_secs(3);
/// The search for a better case goes on while a kill takes more cases than this.
const FEW_CASES: usize = 16;
/// The most cases that are added to kill one solution in one subtask.
const MOST_CASES: usize = 100;
/// The most failures that are played again. Without copies, a kill needs more different ones.
const MOST_MEASURED: usize = 8;
const MOST_MEASURED_WITHOUT_COPIES: usize = 30;

/// What is known of a solution in one subtask.
#[derive(Clone, Copy, PartialEq)]
pub enum GroupFate {
    /// It has never failed.
    Passes,
    /// The set has cases that it is all but sure to fail.
    Killed,
    /// It has failed, but too rarely for a kill. These are the replays of its worst case.
    Unsure(FailureShare),
}

pub struct CaseSearcher<'a> {
    pub prepared: &'a PreparedProblem,
    pub ladders: &'a CaseLadders,
    pub seed: u64,
    /// The time for each solution, if the user has chosen it.
    pub time: Option<Duration>,
    pub has_adversary: bool,
}

/// The failures of one solution in one subtask that have been played again.
struct MeasuredFailures<'a> {
    judge: JudgeUnderTest<'a>,
    program: Program,
    /// The case files of a one-file judge can be told apart by a last line, and so can be repeated.
    may_repeat: bool,
    failures: Vec<(Case, Outcome)>,
    shares: Vec<FailureShare>,
}

impl MeasuredFailures<'_> {
    fn add(&mut self, case: Case, outcome: Outcome) -> Result<()> {
        let (deadline, mut share) = (Instant::now() + TIME_FOR_REPLAYS, FailureShare::default());
        self.judge.engine.pool.in_order(
            (0..REPLAYS).take_while(|&play| play < LEAST_REPLAYS || Instant::now() < deadline),
            |worker, _, _| self.judge.play(worker, &self.program, &case),
            |played| {
                share.add(&played.outcome.cause);
                Ok(ControlFlow::Continue(()))
            },
        )?;
        self.failures.push((case, outcome));
        self.shares.push(share);
        Ok(())
    }

    fn choice(&self, most: usize) -> Option<Vec<usize>> {
        killing_choice(&self.shares, self.may_repeat, most)
    }

    fn wants_more(&self) -> bool {
        if self.may_repeat {
            self.choice(FEW_CASES).is_none() && self.shares.len() < MOST_MEASURED
        } else {
            self.choice(MOST_CASES).is_none() && self.shares.len() < MOST_MEASURED_WITHOUT_COPIES
        }
    }
}

impl CaseSearcher<'_> {
    /// Returns the fate of each solution of the set in each of its groups.
    pub fn strengthen(&self, set: &mut TestSet<'_>) -> Result<Vec<Vec<GroupFate>>> {
        let sources: Vec<_> = self.ladders.sources().collect();
        let mut fates = vec![vec![GroupFate::Passes; sources.len()]; set.solutions.len()];
        for (solution, fates) in fates.iter_mut().enumerate() {
            if matches!(
                set.solutions[solution].role,
                SolutionRole::Named(_) | SolutionRole::Wrong(_)
            ) {
                // The last subtask is usually the hardest, so it ends the greater effort soonest.
                for (fate, source) in fates.iter_mut().zip(&sources).rev() {
                    *fate = self.settle(set, solution, *source)?;
                }
            }
        }
        // A case that was added for one solution may fail another, which had passed until then.
        for (solution, fates) in fates.iter_mut().enumerate() {
            for (fate, source) in fates.iter_mut().zip(&sources) {
                let has_failed = set
                    .results_in(solution, source.subtask())
                    .any(|(_, result)| !result.is_accepted());
                if *fate == GroupFate::Passes
                    && has_failed
                    && set.solutions[solution].role != SolutionRole::Silent
                {
                    *fate = self.settle(set, solution, *source)?;
                }
            }
        }
        Ok(fates)
    }

    fn settle(
        &self,
        set: &mut TestSet<'_>,
        solution: usize,
        source: &dyn CaseSource,
    ) -> Result<GroupFate> {
        let (engine, group) = (set.judge.engine, source.subtask());
        let (name, program) =
            (set.solutions[solution].name.clone(), set.solutions[solution].program.clone());
        let failed: Vec<_> =
            set.results_in(solution, group).filter(|(_, result)| !result.is_accepted()).collect();
        if failed.len() >= CONVINCING_FAILURES {
            return Ok(GroupFate::Killed);
        }
        let place = group.map(|subtask| format!(" in {}", subtask.name())).unwrap_or_default();
        engine.send(&Event::Status(&format!("looking for a case that {name} fails{place}")))?;
        let mut measured = MeasuredFailures {
            judge: set.judge,
            program,
            may_repeat: self.prepared.one_file.is_some(),
            failures: Vec::new(),
            shares: Vec::new(),
        };
        // Half of the measurements are left for what the search finds.
        for (case, result) in failed.into_iter().take(MOST_MEASURED / 2) {
            if measured.wants_more() {
                measured.add(case.to_case(), result.outcome.clone())?;
            }
        }
        if measured.wants_more() {
            let Self { prepared, seed, has_adversary, .. } = *self;
            let effort = self.effort(set, solution);
            let searched = &quickest_program(engine, &set.solutions[solution])?;
            let hunt = CaseHunt {
                engine,
                prepared,
                source,
                solution: searched,
                seed,
                effort,
                has_adversary,
            };
            let hardest = hunt.run(|Attempt { made, outcome, .. }| {
                require_ruling(&outcome, &name, &made.case)?;
                measured.add(made.case, outcome).map(|()| measured.wants_more())
            })?;
            if measured.choice(MOST_CASES).is_none() {
                add_hardest(set, solution, group, hardest)?;
            }
        }
        if let Some(choice) = measured.choice(MOST_CASES) {
            return add_killers(set, solution, group, &measured, &choice)
                .map(|()| GroupFate::Killed);
        }
        let worst = measured.shares.iter().max_by_key(|share| share.failed);
        Ok(worst.map_or(GroupFate::Passes, |&share| GroupFate::Unsure(share)))
    }

    /// The effort for one subtask.
    fn effort(&self, set: &TestSet<'_>, solution: usize) -> HuntEffort {
        let solution = &set.solutions[solution];
        let has_lost_points =
            solution.results.iter().any(|result| share_of(&result.outcome.cause) < 1.0);
        let whole = match (self.time, &solution.role) {
            (Some(time), _) => HuntEffort { most_cases: None, time },
            (None, SolutionRole::Wrong(_)) if !has_lost_points => EFFORT_FOR_WRONG,
            (None, _) => HuntEffort::USUAL,
        };
        HuntEffort { time: whole.time / self.ladders.sources().count() as u32, ..whole }
    }
}

/// The build of a solution for the search. An ICPC package runs Python on PyPy, but only CPython can be
/// forked for each case. What the search finds is played again on the package's build.
fn quickest_program(engine: &Engine<'_>, solution: &SetSolution) -> Result<Program> {
    let on_cpython = match &solution.role {
        SolutionRole::Named(path) | SolutionRole::Wrong(path)
            if files::has_extension(path, "py") =>
        {
            engine.build_solution(&SolutionRequest::Path(path.clone()), None, true)?.program.ok()
        }
        _ => None,
    };
    Ok(on_cpython.unwrap_or_else(|| solution.program.clone()))
}

/// Adds the chosen failures to the set, and has the solution's results show them.
fn add_killers(
    set: &mut TestSet<'_>,
    solution: usize,
    group: Option<DeclaredSubtask>,
    measured: &MeasuredFailures<'_>,
    choice: &[usize],
) -> Result<()> {
    let (name, cases_before) = (set.solutions[solution].name.clone(), set.cases.len());
    let case_name = format!("kills-{}", files::stem_of(name.as_ref()));
    let mut killers = Vec::new();
    for (number, &index) in (1..).zip(choice) {
        let mut input = measured.failures[index].0.input.bytes()?;
        if measured.may_repeat && number > 1 {
            input = without_copy_mark(input);
            input.extend(format!("{COPY_MARK}{number}\n").bytes());
        }
        killers.push(SetCase::new(&case_name, input, group));
    }
    let first = set.add(killers)?[0];
    // The solution may have been lucky just now, and its label must not rest on that.
    let outcome = measured.failures[choice[0]].1.clone();
    let (verdict, case_name) = (outcome.cause.verdict(), set.cases[first].to_case().name);
    set.solutions[solution].results[first] = PlayedCase { outcome, dialogue: None };
    let note = match choice.len() {
        1 if set.cases.len() == cases_before => return Ok(()),
        1 => format!("the search found a case on which {name} gets {verdict}; it is {case_name}"),
        cases => format!(
            "{name} fails {case_name} in {} of {}, so the package has {cases} such cases",
            measured.shares[choice[0]].failed,
            count(measured.shares[choice[0]].plays, "play")
        ),
    };
    set.judge.engine.send(&Event::Note(&note))
}

/// A failure may have been on a copy that was added for another solution.
fn without_copy_mark(input: Vec<u8>) -> Vec<u8> {
    let lines = input.split_inclusive(|&byte| byte == b'\n');
    lines.filter(|line| !line.starts_with(COPY_MARK.as_bytes())).flatten().copied().collect()
}

/// Adds the hardest cases that the solution has passed, if they are harder than those of the set.
fn add_hardest(
    set: &mut TestSet<'_>,
    solution: usize,
    group: Option<DeclaredSubtask>,
    hardest: HardestCases,
) -> Result<()> {
    let stem = files::stem_of(set.solutions[solution].name.as_ref());
    let outcomes = || set.results_in(solution, group).map(|(_, result)| &result.outcome);
    let closeness = |outcome: &Outcome| outcome.spending().map(|spending| spending.closeness());
    let mut added = Vec::new();
    if let Some(Attempt { made, outcome, .. }) = hardest.dearest
        && matches!(set.solutions[solution].role, SolutionRole::Named(_))
        && outcomes().all(|known| closeness(known) < closeness(&outcome))
    {
        added.push(SetCase::new(&format!("dearest-{stem}"), made.case.input.bytes()?, group));
    }
    // Only a subtask's score follows from its worst case.
    if let Some(Attempt { made, outcome, .. }) = hardest.worst_scored
        && group.is_some()
        && outcomes().all(|known| share_of(&known.cause) > share_of(&outcome.cause))
    {
        added.push(SetCase::new(&format!("lowest-{stem}"), made.case.input.bytes()?, group));
    }
    set.add(added).map(drop)
}
