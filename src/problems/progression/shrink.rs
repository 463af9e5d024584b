//! Simpler cases, for shrinking a failure.
//!
//! Every step lowers the tuple (n, q unless it is 2 or 2n, ranks, d, a) in dictionary order.

use std::iter::{empty, once, successors};
use std::ops::Range;

use super::case::Case;

/// The most runs of one length that are tried, which keeps a large case's list short.
const MOST_RUNS: usize = 64;

pub fn simpler(text: &str) -> Box<dyn Iterator<Item = String> + Send> {
    let Ok(case) = Case::parse(text) else {
        return Box::new(empty());
    };
    let (n, q) = (case.ranks.len(), case.value_limit);
    let tails = halvings(n - 2).map(move |length| Step::Remove(n - length..n));
    let inner_runs = runs(n).filter(move |run| run.end < n && n - run.len() >= 2).map(Step::Remove);
    let limits = (2 < q && q < 2 * n).then(|| once(2 * n).chain(below(q, 2))).into_iter().flatten();
    let steps = tails
        .chain(inner_runs)
        .chain(limits.map(Step::ValueLimit))
        .chain(once(0..n).chain(runs(n)).map(Step::Sort))
        .chain((1..n.min(MOST_RUNS)).map(|end| Step::Sort(end - 1..end + 1)))
        .chain(below(case.difference as usize, 1).map(|d| Step::Difference(d as u64)))
        .chain(below(case.first as usize, 0).map(|a| Step::First(a as u64)));
    Box::new(steps.filter_map(move |step| step.apply(&case)).map(|case| case.to_string()))
}

enum Step {
    Remove(Range<usize>),
    ValueLimit(usize),
    Sort(Range<usize>),
    Difference(u64),
    First(u64),
}

impl Step {
    /// The changed case, unless nothing changes.
    fn apply(self, case: &Case) -> Option<Case> {
        let mut changed = case.clone();
        match self {
            Self::Remove(run) => remove(&mut changed, run),
            Self::ValueLimit(q) => changed.value_limit = q,
            Self::Sort(run) => changed.ranks[run].sort_unstable(),
            Self::Difference(d) => changed.difference = d,
            Self::First(a) => changed.first = a,
        }
        (changed != *case).then_some(changed)
    }
}

/// Removes some positions. The others keep their order, and `q = 2n` stays true.
fn remove(case: &mut Case, run: Range<usize>) {
    let unlimited = case.value_limit == 2 * case.ranks.len();
    case.ranks.drain(run);
    let mut kept = case.ranks.clone();
    kept.sort_unstable();
    for rank in &mut case.ranks {
        *rank = kept.partition_point(|other| other < rank);
    }
    let most = 2 * case.ranks.len();
    case.value_limit = if unlimited { most } else { case.value_limit.min(most) };
}

/// `start`, half of it, and so on down to 1.
fn halvings(start: usize) -> impl Iterator<Item = usize> {
    successors(Some(start), |step| Some(step / 2)).take_while(|&step| step > 0)
}

/// Numbers from `least` up to just below `value`, spaced so that greedy use is a binary search.
fn below(value: usize, least: usize) -> impl Iterator<Item = usize> {
    halvings(value - least).map(move |step| value - step)
}

/// The halves of `0..n`, then its quarters, and so on.
fn runs(n: usize) -> impl Iterator<Item = Range<usize>> {
    halvings(n / 2).flat_map(move |length| {
        (0..n).step_by(length).take(MOST_RUNS).map(move |start| start..n.min(start + length))
    })
}
