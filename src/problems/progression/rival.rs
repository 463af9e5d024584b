//! The complete search for a secret with another difference that fits a dialogue.
//!
//! A candidate difference fixes the ranks of the `m` positions that were read, up to a shift. They
//! cut the ranks into gaps `0..=m`, and the comparisons confine each other position to a range of
//! gaps. What remains is to schedule unit jobs with release times and deadlines.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use super::candidates::Candidates;
use super::order::Order;

/// A difference other than `excluded`, and ranks, that give the comparisons recorded in `order`
/// and the values of `readings`. Those are at different positions.
pub fn find<const M: u64>(
    order: &Order,
    readings: &[(usize, u64)],
    excluded: u64,
) -> Option<(u64, Vec<usize>)> {
    if readings.len() < 2 {
        return Some((excluded % (M - 1) + 1, order.ranks().to_vec()));
    }
    let values: Vec<u64> = readings.iter().map(|&(_, value)| value).collect();
    let candidates = Candidates::<M>::new(order.ranks().len(), &values);
    // There can be 2n candidates, but they put the read positions in few different orders.
    let mut confinements = BTreeMap::new();
    for candidate in candidates.iter() {
        let place = |&(position, value)| (candidates.height(candidate, value), position);
        let mut posts: Vec<(usize, usize)> = readings.iter().map(place).collect();
        posts.sort_unstable();
        let (heights, posts): (Vec<usize>, Vec<usize>) = posts.into_iter().unzip();
        let confinement =
            confinements.entry(posts).or_insert_with_key(|posts| Confinement::new(order, posts));
        let Some(confinement) = confinement else { continue };
        let Some(gaps) = confinement.schedule(&heights) else { continue };
        let difference = candidates.difference(candidate);
        if difference != excluded {
            return Some((difference, confinement.ranks(&gaps)));
        }
    }
    None
}

/// Where the comparisons allow each unread position, given the order of the read ones.
struct Confinement {
    /// The read positions, ascending. Gap `g` lies just below post `g`.
    posts: Vec<usize>,
    /// The unread positions, by last gap, then first gap, then an order that fits the
    /// comparisons. A term that is known to be lesser has no later first or last gap, so it comes
    /// first here, and serving the earliest of this list first respects every comparison.
    queue: Vec<usize>,
    /// For each gap, the runs of `queue` that may start there, each with its last gap.
    released: Vec<Vec<(Range<usize>, usize)>>,
    /// For each gap, how many unread positions have it as their last.
    due: Vec<usize>,
}

impl Confinement {
    /// `None` if the comparisons contradict this order of the posts.
    fn new(order: &Order, posts: &[usize]) -> Option<Self> {
        let (n, m) = (order.ranks().len(), posts.len());
        let mut post_index = vec![None; n];
        for (index, &position) in posts.iter().enumerate() {
            post_index[position] = Some(index);
        }
        let (mut first_gap, mut last_gap) = (vec![0; n], vec![m; n]);
        for &position in order.ascending() {
            let after = |&lesser: &usize| post_index[lesser].map_or(first_gap[lesser], |i| i + 1);
            first_gap[position] = order.lesser(position).iter().map(after).max().unwrap_or(0);
            if post_index[position].is_some_and(|index| first_gap[position] > index) {
                return None;
            }
        }
        for &position in order.ascending().iter().rev() {
            let before = post_index[position].unwrap_or(last_gap[position]);
            for &lesser in order.lesser(position) {
                last_gap[lesser] = last_gap[lesser].min(before);
            }
        }

        let mut queue = order.ascending().to_vec();
        queue.retain(|&position| post_index[position].is_none());
        let window = |&position: &usize| (last_gap[position], first_gap[position]);
        queue.sort_by_key(window);
        let (mut released, mut due) = (vec![Vec::new(); m + 1], vec![0; m + 1]);
        let mut start = 0;
        for run in queue.chunk_by(|x, y| window(x) == window(y)) {
            let (last, first) = window(&run[0]);
            released[first].push((start..start + run.len(), last));
            due[last] += run.len();
            start += run.len();
        }
        Some(Self { posts: posts.to_vec(), queue, released, due })
    }

    /// The runs of `queue` that fill each gap, when the posts stand at these heights above the
    /// lowest. It works on whole runs, so that a candidate costs far less than `n` steps.
    fn schedule(&self, heights: &[usize]) -> Option<Vec<Vec<Range<usize>>>> {
        let n = self.queue.len() + self.posts.len();
        // Shift just far enough that what must lie below each post has room. Any more would only
        // take room from the top gap.
        let (mut shift, mut below) = (0, 0);
        for (&height, due) in heights.iter().zip(&self.due) {
            below += due;
            shift = below.saturating_sub(height).max(shift);
            below += 1;
        }
        let mut waiting = BinaryHeap::new();
        let mut gaps = Vec::with_capacity(self.released.len());
        let mut rank = 0;
        for (gap, released) in self.released.iter().enumerate() {
            waiting.extend(released.iter().map(|(run, last)| Reverse((run.start, run.end, *last))));
            let ceiling = heights.get(gap).map_or(n, |height| shift + height);
            let mut room = ceiling.checked_sub(rank)?;
            let mut runs = Vec::new();
            while room > 0 {
                // There are as many ranks as terms, so no rank can stay empty.
                let Reverse((start, end, last)) = waiting.pop()?;
                let cut = end.min(start + room);
                runs.push(start..cut);
                room -= cut - start;
                if cut < end {
                    waiting.push(Reverse((cut, end, last)));
                }
            }
            if waiting.peek().is_some_and(|&Reverse((_, _, last))| last == gap) {
                return None;
            }
            gaps.push(runs);
            rank = ceiling + 1;
        }
        Some(gaps)
    }

    fn ranks(&self, gaps: &[Vec<Range<usize>>]) -> Vec<usize> {
        let ascending = gaps.iter().enumerate().flat_map(|(gap, runs)| {
            runs.iter().flat_map(|run| &self.queue[run.clone()]).chain(self.posts.get(gap))
        });
        let mut ranks = vec![0; self.queue.len() + self.posts.len()];
        for (rank, &position) in ascending.enumerate() {
            ranks[position] = rank;
        }
        ranks
    }
}
