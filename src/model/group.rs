//! The groups of a problem's cases, and how each is scored.

use crate::kit::verdict::Verdict;

#[derive(Debug, Default)]
pub struct Group {
    /// Such as `secret/group1`. The root's is empty.
    pub name: String,
    pub members: Vec<Member>,
    pub policy: Policy,
}

#[derive(Debug)]
pub enum Member {
    Case(usize),
    Group(Group),
}

#[derive(Clone, Debug, Default)]
pub enum Policy {
    #[default]
    Unscored,
    /// Legacy ICPC: a grader makes the group's result from its members'.
    Graded(Grading),
    /// ICPC 2025-09 and Polygon. `full` is `None` for an unbounded score.
    Points { full: Option<f64>, aggregation: Aggregation, requires: Vec<String> },
}

#[derive(Clone, Debug)]
pub struct Grading {
    pub stops_at_rejection: bool,
    pub accept_score: f64,
    pub reject_score: f64,
    pub custom: bool,
    pub flags: Vec<String>,
    pub best: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Aggregation {
    PassFail,
    Sum,
    Min,
    /// Polygon: each case has points of its own. With `whole`, one failure loses them all.
    Listed {
        points: Vec<f64>,
        whole: bool,
    },
}

/// The result of a group, or of a case within one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: Option<f64>,
}

/// The first failure stands for a series of verdicts, unless the judge fails later.
pub fn overall(so_far: Verdict, next: Verdict) -> Verdict {
    if so_far == Verdict::Accepted || next == Verdict::JudgeError { next } else { so_far }
}

pub const DEFAULT_GRADER_FLAGS: [&str; 10] = [
    "worst_error",
    "no_errors",
    "first_error",
    "always_accept",
    "sum",
    "avg",
    "min",
    "max",
    "ignore_sample",
    "accept_if_any_accepted",
];

impl Group {
    /// It and the groups within it, as far as they hold cases of their own.
    pub fn leaves(&self) -> Vec<&Self> {
        let inner = self.members.iter().flat_map(|member| match member {
            Member::Group(inner) => inner.leaves(),
            Member::Case(_) => Vec::new(),
        });
        self.cases().next().map(|_| self).into_iter().chain(inner).collect()
    }

    /// The indices of its own cases.
    pub fn cases(&self) -> impl Iterator<Item = usize> {
        self.members.iter().filter_map(|member| match member {
            Member::Case(index) => Some(*index),
            Member::Group(_) => None,
        })
    }

    pub fn full_score(&self) -> Option<f64> {
        match &self.policy {
            Policy::Graded(grading) => grading.best,
            Policy::Points { full, .. } => *full,
            Policy::Unscored => None,
        }
    }

    pub fn stops_at_rejection(&self) -> bool {
        matches!(&self.policy, Policy::Graded(grading) if grading.stops_at_rejection)
    }
}
