//! Adds to an export the cases on which its solutions do worst: those that kill a wrong solution, and
//! the dearest for a right one.
//!
//! Each solution is searched in each subtask that it is not yet sure to fail.

use std::time::Duration;

use super::losses::{LossKind, MeasuredLosses};
use super::playing::require_ruling;
use super::test_set::{SetCase, SetSolution, SolutionRole, TestSet};
use crate::engine::cases::ladders::CaseLadders;
use crate::engine::cases::source::CaseSource;
use crate::engine::context::Engine;
use crate::engine::prepare::PreparedProblem;
use crate::engine::request::SolutionRequest;
use crate::engine::stress::hunt::{Attempt, CaseHunt, HardestCases, HuntEffort};
use crate::error::Result;
use crate::files;
use crate::model::cause::FailureShare;
use crate::model::event::Event;
use crate::model::outcome::Outcome;
use crate::model::subtask::DeclaredSubtask;
use crate::process::program::Program;
use crate::scoring::subtasks::share_of;

/// The effort for a solution that the user calls wrong, until it has lost some points.
const EFFORT_FOR_WRONG: HuntEffort =
    HuntEffort { most_cases: Some(20_000), time: Duration::from_secs(60) };

/// What is known of a solution in one subtask.
#[derive(Clone, Copy, PartialEq)]
pub enum GroupFate {
    /// It has never failed. If it loses a part of the points, it is all but sure to do so again.
    Passes,
    /// As `Passes`, except for one failure in the search that never came back.
    FailedOnce,
    /// The set has cases that it is all but sure to fail.
    Killed,
    /// It has failed or lost points, but too rarely to count on. These are the replays of its worst case.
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

impl CaseSearcher<'_> {
    /// Returns the fate of each solution of the set in each of its groups.
    pub fn strengthen(&self, set: &mut TestSet<'_>) -> Result<Vec<Vec<GroupFate>>> {
        let sources: Vec<_> = self.ladders.sources().collect();
        let mut fates = vec![vec![GroupFate::Passes; sources.len()]; set.solutions.len()];
        let is_users = |&index: &usize| {
            matches!(set.solutions[index].role, SolutionRole::Named(_) | SolutionRole::Wrong(_))
        };
        let searched: Vec<usize> = (0..set.solutions.len()).filter(is_users).collect();
        for &solution in &searched {
            // The last subtask is usually the hardest, so it ends the greater effort soonest.
            for (fate, source) in fates[solution].iter_mut().zip(&sources).rev() {
                *fate = self.search(set, solution, *source)?;
            }
        }
        // A case that was added for one solution may cost points to another, which had passed until then.
        for &solution in &searched {
            for (fate, source) in fates[solution].iter_mut().zip(&sources) {
                if matches!(fate, GroupFate::Passes | GroupFate::FailedOnce) {
                    *fate = self.confirm_losses(set, solution, source.subtask())?.unwrap_or(*fate);
                }
            }
        }
        Ok(fates)
    }

    fn losses(
        &self,
        set: &TestSet<'_>,
        solution: usize,
        group: Option<DeclaredSubtask>,
        kind: LossKind,
    ) -> Result<MeasuredLosses> {
        MeasuredLosses::in_set(set, solution, group, kind, self.prepared.one_file.is_some())
    }

    /// Looks for cases that kill the solution in the source's group, unless the set has them.
    fn search(
        &self,
        set: &mut TestSet<'_>,
        solution: usize,
        source: &dyn CaseSource,
    ) -> Result<GroupFate> {
        let (engine, group, name) =
            (set.judge.engine, source.subtask(), &set.solutions[solution].name);
        let place = group.map(|subtask| format!(" in {}", subtask.name())).unwrap_or_default();
        engine.send(&Event::Status(&format!("looking for a case that {name} fails{place}")))?;
        let mut failures = self.losses(set, solution, group, LossKind::Rejection)?;
        let mut hardest = HardestCases::default();
        if failures.wants_more() {
            let Self { prepared, seed, has_adversary, .. } = *self;
            let effort = self.effort(set, solution);
            let solution = &quickest_program(engine, &set.solutions[solution])?;
            let hunt = CaseHunt { engine, prepared, source, solution, seed, effort, has_adversary };
            hardest = hunt.run(|Attempt { made, outcome, .. }| {
                require_ruling(&outcome, name, &made.case)?;
                failures.measure(set, made.case, outcome).map(|()| failures.wants_more())
            })?;
        }
        if failures.make_sure(set)? {
            return Ok(GroupFate::Killed);
        }
        add_hardest(set, solution, group, hardest)?;
        Ok(match failures.worst_replays() {
            None => GroupFate::Passes,
            Some(replays)
                if replays.failed == 0
                    && failures.losses_in_set == 0
                    && failures.measured() == 1 =>
            {
                GroupFate::FailedOnce
            }
            Some(replays) => GroupFate::Unsure(replays),
        })
    }

    /// Makes sure that a solution which the search has not killed loses again whatever it has lost on the
    /// set. Returns its fate, if that changes.
    fn confirm_losses(
        &self,
        set: &mut TestSet<'_>,
        solution: usize,
        group: Option<DeclaredSubtask>,
    ) -> Result<Option<GroupFate>> {
        let failures = self.losses(set, solution, group, LossKind::Rejection)?;
        if failures.make_sure(set)? {
            return Ok(Some(GroupFate::Killed));
        }
        // Without subtasks, a score is no share.
        if failures.losses_in_set > 0 || group.is_none() {
            return Ok(failures.worst_replays().map(GroupFate::Unsure));
        }
        let losses = self.losses(set, solution, group, LossKind::AnyPoints)?;
        Ok(if losses.make_sure(set)? {
            None
        } else {
            losses.worst_replays().map(GroupFate::Unsure)
        })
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
