//! Searches blocks, within a fixed allowance of work. Work is counted in list entries.

use std::ops::Range;

use super::block::{Block, Candidate, Side};
use super::search::{Searcher, work};
use super::universe::Universe;

/// No search may take more than a share of what is left of the allowance, so a hard array gets
/// shorter blocks instead of more time.
const ALLOWANCE: f64 = 68e6;
const SHARE: f64 = 1.0 / 40.0;
/// A search this small is allowed even when nothing is left.
const TRIFLE: f64 = 1e4;

/// The most that one search may take on.
#[derive(Clone, Copy)]
struct Effort {
    /// The expected number of false candidates.
    collisions: f64,
    work: f64,
}

const LISTING: Effort = Effort { collisions: 64.0, work: 2e6 };

/// A glance finds dense blocks. The next probe finds most others, and the last mostly finds
/// something, if only by chance.
const PROBES: [Effort; 4] = [
    Effort { collisions: 1e-4, work: 1e5 },
    Effort { collisions: 0.15, work: 2.5e5 },
    Effort { collisions: 1.0, work: 2.5e5 },
    Effort { collisions: 4.0, work: 2.5e5 },
];

pub struct Decoder<'a> {
    universe: &'a Universe,
    searcher: Searcher,
    spent: f64,
}

impl<'a> Decoder<'a> {
    pub fn new(universe: &'a Universe) -> Self {
        Self { universe, searcher: Searcher::default(), spent: 0.0 }
    }

    /// Lists all candidates of a block, if that is affordable. A block of two always is.
    pub fn list(&mut self, block: &mut Block, targets: &[u64]) {
        if block.length() <= 2 || self.affords(LISTING, block.window.len(), block, targets) {
            self.search(block, block.window.clone(), targets);
        }
    }

    /// Searches ever deeper from one side of the window, until it is known how far the block
    /// must climb. Unless `thorough`, it only takes a glance.
    pub fn probe(&mut self, block: &mut Block, side: Side, targets: &[u64], thorough: bool) {
        let Range { start, end } = block.window;
        for &effort in if thorough { &PROBES } else { &PROBES[..1] } {
            if block.is_listed() || block.is_found(side) {
                return;
            }
            let affords =
                |width| width <= end - start && self.affords(effort, width, block, targets);
            // A search that is hardly deeper than the last would mostly repeat it.
            let mut width = block.depth(side) * 11 / 10 + 1;
            if !affords(width) {
                continue;
            }
            for stride in (0..=(end - start).ilog2()).rev().map(|bit| 1 << bit) {
                if affords(width + stride) {
                    width += stride;
                }
            }
            let window = if side == Side::Left { start..start + width } else { end - width..end };
            self.search(block, window, targets);
        }
    }

    fn affords(&self, effort: Effort, width: usize, block: &Block, targets: &[u64]) -> bool {
        let (length, targets) = (block.length(), targets.len() as f64);
        let share = ((ALLOWANCE - self.spent) * SHARE).clamp(TRIFLE, effort.work);
        self.universe.collisions(width, length) * targets <= effort.collisions
            && work(width, length) * targets <= share
    }

    fn search(&mut self, block: &mut Block, window: Range<usize>, targets: &[u64]) {
        self.spent += work(window.len(), block.length()) * targets.len() as f64;
        let found = self.searcher.find(self.universe, window.clone(), block.length(), targets);
        block.searched.push(window);
        block.add(found.into_iter().map(|ranks| Candidate::new(self.universe, ranks)));
    }
}
