//! Deciding which of a solution's cases are skipped because an earlier case has failed.
//!
//! Cases run in parallel and end in any order. The skipped cases must still be the same as if the
//! cases had run one at a time, so only a failure with a lower index makes a case be skipped.

use std::collections::BTreeMap;

use crate::model::cause::Cause;
use crate::model::problem::Problem;

/// The rules by which a command skips cases.
pub struct SkipRules<'a> {
    /// Takes the indices of a solution and a case, and tells whether that case is to be run at all.
    pub is_wanted: &'a (dyn Fn(usize, usize) -> bool + Sync),
    /// Takes the indices of a solution and a case, and the case's failure. Tells whether all later
    /// cases of that solution are skipped.
    pub is_final: &'a (dyn Fn(usize, usize, &Cause) -> bool + Sync),
    /// The groups of each case, by the index of the case. It is empty if no group causes a skip.
    pub groups: Vec<CaseGroups>,
}

/// The groups that matter to one case. Each is named by its index in `Group::all` of the root, or
/// by the number of a one-file judge's subtask.
#[derive(Clone, Default)]
pub struct CaseGroups {
    /// The groups that hold the case, directly or not.
    within: Vec<usize>,
    /// The subtasks that end at their first failure. The case is skipped once all of them have one.
    settled_by: Vec<usize>,
    /// The groups that must be passed first. The case is skipped once any of them has a failure.
    locked_by: Vec<usize>,
}

impl CaseGroups {
    /// A case of a one-file judge, which is skipped once its subtask has a failure.
    pub fn of_subtask(number: usize) -> Self {
        Self { within: vec![number], settled_by: vec![number], locked_by: Vec::new() }
    }
}

/// The failures that one solution has had so far.
#[derive(Default)]
pub struct SeenFailures {
    /// The index of the first failed case of each group that has one.
    first_by_group: BTreeMap<usize, usize>,
    /// The index of the first case whose failure skips all later cases.
    first_final: Option<usize>,
}

impl SeenFailures {
    fn add(&mut self, group: usize, case: usize) {
        let first = self.first_by_group.entry(group).or_insert(case);
        *first = case.min(*first);
    }
}

impl SkipRules<'_> {
    /// Rules that want every case, and skip only after a final failure.
    pub fn new(is_final: &(dyn Fn(usize, usize, &Cause) -> bool + Sync)) -> SkipRules<'_> {
        SkipRules { is_wanted: &|_, _| true, is_final, groups: Vec::new() }
    }

    /// The groups of each of a problem's cases, by the rules of the problem's format.
    pub fn groups_of(problem: &Problem) -> Vec<CaseGroups> {
        let scoring = &problem.scoring;
        let groups = scoring.root.all();
        let mut cases = vec![CaseGroups::default(); problem.cases.list.len()];
        for (index, group) in groups.iter().enumerate() {
            group.all_cases().into_iter().for_each(|case| cases[case].within.push(index));
            // A group without a score runs on, because its later cases may show a wrong label.
            if scoring.rules.stops_subtasks || group.stops_at_rejection() && group.is_scored() {
                group.cases().for_each(|case| cases[case].settled_by.push(index));
            }
        }
        if scoring.rules.skips_locked {
            let indices: BTreeMap<&str, usize> =
                groups.iter().map(|group| &*group.name).zip(0..).collect();
            for (group, required) in scoring.root.requirements() {
                for case in group.all_cases() {
                    cases[case]
                        .locked_by
                        .extend(required.iter().map(|group| indices[&*group.name]));
                }
            }
        }
        cases
    }

    /// Whether the failures of earlier cases make this case be skipped.
    pub fn skips(&self, case: usize, failures: &SeenFailures) -> bool {
        if failures.first_final.is_some_and(|first| first < case) {
            return true;
        }
        let Some(CaseGroups { settled_by, locked_by, .. }) = self.groups.get(case) else {
            return false;
        };
        let has_failed =
            |group| failures.first_by_group.get(group).is_some_and(|&first| first < case);
        locked_by.iter().any(has_failed)
            || !settled_by.is_empty() && settled_by.iter().all(has_failed)
    }

    /// Records the result of a case whose earlier cases have all ended, so that it is sure to count.
    pub fn note(&self, failures: &mut SeenFailures, solution: usize, case: usize, cause: &Cause) {
        if cause.is_accepted() {
            return;
        }
        for &group in self.groups.get(case).iter().flat_map(|groups| &groups.within) {
            failures.add(group, case);
        }
        if (self.is_final)(solution, case, cause) {
            failures.first_final = Some(failures.first_final.unwrap_or(case).min(case));
        }
    }

    /// Records the result of a case while earlier cases may still be running.
    ///
    /// One of those may fail and have this case skipped after all. So if the case can be skipped,
    /// its failure is recorded only for its own subtasks, whose later cases are skipped either way.
    pub fn note_early(
        &self,
        failures: &mut SeenFailures,
        solution: usize,
        case: usize,
        cause: &Cause,
    ) {
        if cause.is_accepted() {
            return;
        }
        match self.groups.get(case) {
            Some(groups) if !groups.settled_by.is_empty() || !groups.locked_by.is_empty() => {
                groups.settled_by.iter().for_each(|&group| failures.add(group, case));
            }
            _ => self.note(failures, solution, case, cause),
        }
    }
}
