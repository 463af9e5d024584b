//! How far `stress` has got with shrinking a failure, and with trying every case.

/// How far a failure that `stress` found was shrunk.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShrinkResult {
    pub steps: u64,
    /// The size of the case before and after shrinking, if both are known and they differ.
    pub sizes: Option<(u64, u64)>,
    pub cut_short: Option<ShrinkInterruption>,
}

/// Why shrinking stopped while the case might still have become smaller.
#[derive(Clone, Copy, Debug)]
pub enum ShrinkInterruption {
    Interrupted,
    OutOfTime,
}

/// The cases that have all been tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExhaustedCases {
    /// Every case up to this size. With `None`, it is every case that the judge can draw.
    pub up_to_size: Option<u64>,
    /// Only the cases with one test are meant.
    pub has_tests: bool,
    /// Each tree or graph was tried with its edges in only one order.
    pub has_edges: bool,
}

impl ExhaustedCases {
    /// What holds for the cases of two subtasks together.
    pub fn and(self, other: Self) -> Self {
        Self {
            up_to_size: self.up_to_size.into_iter().chain(other.up_to_size).min(),
            has_tests: self.has_tests || other.has_tests,
            has_edges: self.has_edges || other.has_edges,
        }
    }

    /// Whether no case is left, or none up to `greatest_size` if that is given.
    pub fn are_all(self, greatest_size: Option<u64>) -> bool {
        let is_size_reached = self.up_to_size.is_none() || self.up_to_size == greatest_size;
        is_size_reached && !self.has_tests && !self.has_edges
    }
}
