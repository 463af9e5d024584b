//! Chooses the queries. It affects the cost, never the answer.
//!
//! A first pass cuts the array into blocks, from left to right. A block that turns out to have
//! several candidates needs a *repair*: a cut inside it. That cut has few possible values, so its
//! reply has room for a second cut as well, at the other end of the query. The first pass leaves
//! a *reserve* uncut at each end of the array for this, where a second end costs least.

use std::ops::Range;

use super::block::{Block, Side};
use super::density::{Stretch, convinces, doubt, first_length, next_length};
use super::knowledge::Knowledge;

/// Shorter arrays keep no reserves and share no queries.
const SHORTEST_TO_SHARE: usize = 30;
/// The part of the array in each reserve.
const RESERVE: f64 = 0.075;
/// A shared query must save this much, where the query for the whole array costs 1.
const LEAST_SAVING: f64 = 0.1;
/// The most products that a shared query may leave possible for a new block.
const MOST_TARGETS: usize = 16;

pub struct Planner {
    size: usize,
    /// How many elements the first pass leaves uncut at the left, and at most at the right.
    reserves: (usize, usize),
}

/// A cut in a block whose candidates are not listed.
struct FreshCut {
    position: usize,
    /// How many values the ends of that block can have.
    options: usize,
}

impl Planner {
    pub fn new(known: &Knowledge<'_>) -> Self {
        let size = known.size;
        if size < SHORTEST_TO_SHARE {
            return Self { size, reserves: (0, 8) };
        }
        let whole = Stretch { length: size, climb: known.universe.primes.len() - 1 };
        let block = first_length(known.universe, whole);
        let reserve = block * (size as f64 * RESERVE / block as f64).round().max(2.0) as usize;
        Self { size, reserves: (reserve, reserve + block / 2) }
    }

    /// The cheaper of the two queries that tell the product before `position`.
    pub fn plain_query(&self, position: usize) -> Range<usize> {
        match self.half(position) {
            Side::Left => position..self.size,
            Side::Right => 0..position,
        }
    }

    /// The next cut of the first pass, which has reached `front`.
    pub fn advance(&self, known: &Knowledge<'_>, front: usize) -> Option<usize> {
        let (size, (left_reserve, right_reserve)) = (self.size, self.reserves);
        let (behind, rest) = known.blocks.split_at(known.block_at(front));
        let rest = &rest[0];
        // The bound lags behind the truth after a jump. After the reserve it catches up itself.
        let lags = |block: &&Block| doubt(known.universe, block, Side::Left) > 0.2;
        let lagging = behind.iter().rev().take_while(lags).take_while(|block| block.length() > 3);
        match front {
            // Here an outer cut and its repair together cost less than the middle one.
            0 if size == 4 => Some(3),
            // If a pair at each end holds the same prime, so does all between them.
            0 if rest.looks_equal && size > 5 => Some(2),
            2 if rest.looks_equal && size > 5 => Some(size - 2),
            _ if rest.is_listed() || rest.length() <= right_reserve => None,
            0 if left_reserve > 0 => Some(left_reserve),
            // A block of three can be found anywhere.
            _ if front > 3 * left_reserve && lagging.count() >= 4 => Some(front + 3),
            _ => Some(cut_from(known, rest, Side::Left)),
        }
    }

    /// The next query after the first pass, while some block is not certain.
    pub fn refine(&self, known: &Knowledge<'_>) -> Option<Range<usize>> {
        let (fresh, repairs) = self.wanted_cuts(known);
        let between = |a: usize, b: usize| a.min(b)..a.max(b);
        // A position is in one shared query at most, which bounds the cost.
        let pays = |a: usize, b: usize| {
            self.size >= SHORTEST_TO_SHARE
                && !(known.is_cut(a) || known.is_cut(b))
                && self.saving(a, b) > LEAST_SAVING
        };
        // Cuts in the middle go first, since they may show repairs that the reserves can carry.
        let inner = self.reserves.0..self.size.saturating_sub(self.reserves.1);
        let inner = fresh.iter().filter(|cut| inner.contains(&cut.position));
        let (cut, partner) = match inner.min_by_key(|c| self.reach(c.position)).or(fresh.first()) {
            Some(&FreshCut { position, options }) => {
                let suits = |&other: &usize| known.options(other) * options <= MOST_TARGETS;
                (position, repairs.into_iter().filter(suits).find(|&other| pays(position, other)))
            }
            None => {
                let cut = *repairs.first()?;
                let partners = repairs.into_iter().filter(|&other| pays(cut, other));
                (cut, partners.max_by_key(|&other| cut.abs_diff(other)))
            }
        };
        Some(partner.map_or(self.plain_query(cut), |other| between(cut, other)))
    }

    /// One cut for each group of uncertain blocks: the fresh ones from left to right, and the
    /// repairs from the dearest to the cheapest.
    fn wanted_cuts(&self, known: &Knowledge<'_>) -> (Vec<FreshCut>, Vec<usize>) {
        let all_listed = known.blocks.iter().all(Block::is_listed);
        let (mut fresh, mut repairs) = (Vec::new(), Vec::new());
        for group in known.blocks.split(Block::is_certain) {
            let (Some(first), Some(last)) = (group.first(), group.last()) else { continue };
            // An unsettled shared query may yet settle the group.
            let waits = group.iter().any(|block| known.options(block.positions.end) > 1);
            if let Some(block) = culprit(known, group) {
                let Range { start, end } = block.positions;
                fresh.push(FreshCut {
                    position: cut_from(known, block, self.half(start.midpoint(end))),
                    options: known.options(start).max(known.options(end)),
                });
            } else if all_listed || !waits {
                // The cut with the most values tells the most candidates apart.
                let positions = first.positions.start..=last.positions.end;
                repairs.extend(positions.max_by_key(|&cut| (known.options(cut), self.reach(cut))));
            }
        }
        repairs.sort_by_key(|&cut| self.reach(cut));
        (fresh, repairs)
    }

    fn half(&self, position: usize) -> Side {
        if 2 * position < self.size { Side::Left } else { Side::Right }
    }

    /// The length of the plain query for a cut.
    fn reach(&self, position: usize) -> usize {
        self.plain_query(position).len()
    }

    /// What one query between two cuts saves against a plain query for each.
    fn saving(&self, a: usize, b: usize) -> f64 {
        let price = |length: usize| (self.size as f64 / length as f64).powi(2);
        price(self.reach(a)) + price(self.reach(b)) - price(a.abs_diff(b))
    }
}

/// The unlisted block that most likely causes the loose bounds of its group. If every one has a
/// convincing candidate, only a bound from the far side is missing, and it must enter at the edge.
fn culprit<'a>(known: &Knowledge<'_>, group: &'a [Block]) -> Option<&'a Block> {
    let universe = known.universe;
    let unlisted = || group.iter().filter(|block| !block.is_listed());
    let excused = |block| [Side::Left, Side::Right].iter().any(|&s| convinces(universe, block, s));
    let rivals = |block: &Block| universe.collisions(block.window.len(), block.length());
    let outer = |block: &Block| (block.positions.start + block.positions.end).abs_diff(known.size);
    unlisted()
        .filter(|&block| !excused(block))
        .max_by(|a, b| rivals(a).total_cmp(&rivals(b)))
        .or_else(|| unlisted().max_by_key(|block| (block.window.len(), outer(block))))
}

/// Where to cut a block next, going in from one side.
fn cut_from(known: &Knowledge<'_>, block: &Block, side: Side) -> usize {
    let (before, rest) = known.blocks.split_at(known.block_at(block.positions.start));
    let Range { start, end } = block.positions;
    match side {
        Side::Left => start + next_length(known.universe, block, side, before.iter().rev()),
        Side::Right => end - next_length(known.universe, block, side, rest[1..].iter()),
    }
}
