//! What is known about the elements between two cuts.

use std::ops::Range;

use super::universe::Universe;

/// An end of a block, or of the array.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

/// A way to fill a block.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    pub ranks: Vec<usize>,
    pub product: u64,
}

impl Candidate {
    pub fn new(universe: &Universe, ranks: Vec<usize>) -> Self {
        Self { product: universe.product(&ranks), ranks }
    }
}

pub struct Block {
    pub positions: Range<usize>,
    /// The ranks that its elements can have. This is proved, never estimated.
    pub window: Range<usize>,
    /// Windows that have been searched: if the truth lies in one, it is among the candidates.
    pub searched: Vec<Range<usize>>,
    pub candidates: Vec<Candidate>,
    /// Whether its product is that of a run of one prime. This is a hint, not a proof.
    pub looks_equal: bool,
}

impl Block {
    pub fn new(positions: Range<usize>, window: Range<usize>) -> Self {
        Self { positions, window, searched: vec![], candidates: vec![], looks_equal: false }
    }

    pub fn length(&self) -> usize {
        self.positions.len()
    }

    /// How many ranks at one side of the window have been searched together.
    pub fn depth(&self, side: Side) -> usize {
        let Range { start, end } = self.window;
        let depths = self.searched.iter().map(|searched| match side {
            Side::Left if searched.start <= start => searched.end.saturating_sub(start),
            Side::Right if searched.end >= end => end.saturating_sub(searched.start),
            _ => 0,
        });
        depths.max().unwrap_or(0).min(self.window.len())
    }

    /// Whether the truth is sure to be among the candidates.
    pub fn is_listed(&self) -> bool {
        self.depth(Side::Left) == self.window.len()
    }

    pub fn is_certain(&self) -> bool {
        self.is_listed() && self.candidates.len() == 1
    }

    /// How many ranks the block must climb, at least, from one side of its window: as far as
    /// the nearest candidate does, or else out of all that has been searched.
    pub fn climb(&self, side: Side) -> usize {
        let climbs = self.candidates.iter().map(|Candidate { ranks, .. }| match side {
            Side::Left => ranks[ranks.len() - 1] - self.window.start,
            Side::Right => self.window.end - 1 - ranks[0],
        });
        climbs.fold(self.depth(side), usize::min)
    }

    /// Whether the search from one side has reached a candidate.
    pub fn is_found(&self, side: Side) -> bool {
        self.climb(side) < self.depth(side)
    }

    /// Narrows the window, and says whether that was news.
    pub fn confine(&mut self, bounds: Range<usize>) -> bool {
        let window = self.window.start.max(bounds.start)..self.window.end.min(bounds.end);
        if window == self.window {
            return false;
        }
        self.candidates.retain(|Candidate { ranks, .. }| {
            window.contains(&ranks[0]) && window.contains(&ranks[ranks.len() - 1])
        });
        self.window = window;
        true
    }

    pub fn add(&mut self, candidates: impl Iterator<Item = Candidate>) {
        self.candidates.extend(candidates);
        self.candidates.sort_unstable();
        self.candidates.dedup();
    }
}
