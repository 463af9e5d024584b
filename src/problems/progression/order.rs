//! An order of the terms that can still be rearranged, within what has been said about it.

use std::collections::BTreeSet;

/// The steps of search that each query pays for. A rearrangement that would need more than has
/// been saved up is given up, so a whole dialogue takes near-linear time whatever is asked.
const STEPS_PER_QUERY: usize = 64;

/// How many even ranks on each side of its own are tried for a term that is being pinned.
const NEARBY_RANKS: usize = 4;

/// Always a full permutation that fits every comparison and every pinned rank.
pub struct Order {
    ranks: Vec<usize>,
    /// The position that has each rank.
    holders: Vec<usize>,
    /// For each position, those that a reply put directly below it.
    lesser: Vec<Vec<usize>>,
    greater: Vec<Vec<usize>>,
    pinned: Vec<bool>,
    unpinned_even_ranks: BTreeSet<usize>,
    /// All false between searches.
    visited: Vec<bool>,
    steps_left: usize,
}

impl Order {
    pub fn new(ranks: Vec<usize>) -> Self {
        let n = ranks.len();
        let mut holders = vec![0; n];
        for (position, &rank) in ranks.iter().enumerate() {
            holders[rank] = position;
        }
        Self {
            ranks,
            holders,
            lesser: vec![Vec::new(); n],
            greater: vec![Vec::new(); n],
            pinned: vec![false; n],
            unpinned_even_ranks: (0..n).step_by(2).collect(),
            visited: vec![false; n],
            steps_left: 0,
        }
    }

    pub fn ranks(&self) -> &[usize] {
        &self.ranks
    }

    /// The positions from the least term to the greatest.
    pub fn ascending(&self) -> &[usize] {
        &self.holders
    }

    /// The positions that a reply put directly below this one.
    pub fn lesser(&self, position: usize) -> &[usize] {
        &self.lesser[position]
    }

    pub fn is_pinned(&self, position: usize) -> bool {
        self.pinned[position]
    }

    /// Decides for good which of two terms is the lesser, as `wish` if that can be arranged.
    /// Returns the lesser and the greater.
    pub fn decide(&mut self, wish: (usize, usize)) -> (usize, usize) {
        self.steps_left += STEPS_PER_QUERY;
        let (x, y) = wish;
        let granted = self.ranks[x] < self.ranks[y] || self.move_below(x, y).is_some();
        let (low, high) = if granted { (x, y) } else { (y, x) };
        self.lesser[high].push(low);
        self.greater[low].push(high);
        (low, high)
    }

    /// Fixes the rank of a term for good: an even one if it can, and near the middle.
    pub fn pin(&mut self, position: usize) {
        self.steps_left += STEPS_PER_QUERY;
        let (own, middle) = (self.ranks[position], self.ranks.len() / 2);
        let evens = &self.unpinned_even_ranks;
        let central = evens.range(middle..).take(1).chain(evens.range(..middle).rev().take(1));
        let choices: Vec<usize> = (central.min_by_key(|rank| rank.abs_diff(middle)).into_iter())
            .chain(evens.range(own..).take(NEARBY_RANKS))
            .chain(evens.range(..own).rev().take(NEARBY_RANKS))
            .copied()
            .collect();
        for rank in choices {
            let other = self.holders[rank];
            if rank == own || (self.may_take(position, rank) && self.may_take(other, own)) {
                self.place(other, own);
                self.place(position, rank);
                break;
            }
        }
        self.pinned[position] = true;
        self.unpinned_even_ranks.remove(&self.ranks[position]);
    }

    fn place(&mut self, position: usize, rank: usize) {
        self.ranks[position] = rank;
        self.holders[rank] = position;
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }

    fn may_take(&mut self, position: usize, rank: usize) -> bool {
        self.spend(self.lesser[position].len() + self.greater[position].len()).is_some()
            && self.lesser[position].iter().all(|&other| self.ranks[other] < rank)
            && self.greater[position].iter().all(|&other| self.ranks[other] > rank)
    }

    /// Puts `x` below `y`, as Pearce and Kelly repair a topological order: what must stay below
    /// `x` and what must stay above `y` share out the ranks that they already hold.
    fn move_below(&mut self, x: usize, y: usize) -> Option<()> {
        let mut moved = self.dragged_along(x, y)?;
        moved.extend(self.dragged_along(y, x)?);
        let mut ranks: Vec<usize> = moved.iter().map(|&position| self.ranks[position]).collect();
        ranks.sort_unstable();
        for (position, rank) in moved.into_iter().zip(ranks) {
            self.place(position, rank);
        }
        Some(())
    }

    /// The terms that must move if `start` is to pass `goal`, in ascending order. `None` if one
    /// of them is pinned or is `goal` itself, or if the search is too long.
    fn dragged_along(&mut self, start: usize, goal: usize) -> Option<Vec<usize>> {
        let goal_rank = self.ranks[goal];
        let downwards = goal_rank < self.ranks[start];
        let mut found = vec![start];
        let mut next = 0;
        while let Some(&position) = found.get(next) {
            let links = if downwards { &self.lesser[position] } else { &self.greater[position] };
            if position == goal || self.pinned[position] || links.len() > self.steps_left {
                break;
            }
            self.steps_left -= links.len();
            for &other in links {
                let rank = self.ranks[other];
                let in_the_way = if downwards { rank >= goal_rank } else { rank <= goal_rank };
                if in_the_way && !std::mem::replace(&mut self.visited[other], true) {
                    found.push(other);
                }
            }
            next += 1;
        }
        found.iter().for_each(|&position| self.visited[position] = false);
        (next == found.len()).then(|| {
            found.sort_unstable_by_key(|&position| self.ranks[position]);
            found
        })
    }
}
