//! The subtasks that a one-file judge declares with its call `subtask`.

/// One subtask. Every case of such a judge belongs to exactly one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DeclaredSubtask {
    /// Its place in the judge's call, counted from 1.
    pub number: usize,
    pub points: u64,
    /// How many subtasks the judge has.
    pub count: usize,
}

impl DeclaredSubtask {
    /// The subtasks that are worth these points.
    pub fn all_with_points(points: &[u64]) -> Vec<Self> {
        let count = points.len();
        (1..).zip(points).map(|(number, &points)| Self { number, points, count }).collect()
    }

    /// A name such as `subtask2`. The names of one judge's subtasks sort as their numbers do.
    pub fn name(self) -> String {
        format!("subtask{:0width$}", self.number, width = self.count.to_string().len())
    }
}
