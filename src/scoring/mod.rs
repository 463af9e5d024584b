//! From the results of cases to scores, and from those to the labels of submissions.
//!
//! Everything here is a pure function. The one step that needs a program, a package's custom
//! grader, is passed in as a closure.

mod case_points;
pub mod grades;
pub mod icpc_grader;
pub mod labels;
pub mod subtasks;
pub mod subtotals;
pub mod totals;

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use crate::model::cause::Cause;

/// The result of each case that was judged, by the index of the case.
pub type Causes = BTreeMap<usize, Cause>;
