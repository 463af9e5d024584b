//! Every multiset with a given length and product, by meeting in the middle.
//!
//! A sorted multiset is a head and a tail. Heads are listed by their product, tails by the
//! target over their product, and equal entries are solutions. Where to part them depends on the
//! multiset: its head ends before the first element that reaches the *threshold* of its place.
//! Thresholds fall from place to place, so long heads hold only low values and long tails only
//! high ones, and no list is much longer than the square root of the number of multisets.
//!
//! The inner loops use `while`, which is several times faster than an iterator without `-O`.

use std::ops::Range;

use super::universe::{Universe, multisets};

/// The threshold of each place, counted from the bottom of the window.
fn thresholds(width: usize, length: usize) -> Vec<usize> {
    let mut threshold = width;
    let mut chosen = Vec::with_capacity(length);
    for place in 0..length {
        let heads = |threshold| multisets(threshold, place + 1);
        let tails = |threshold| multisets(width - threshold, length - place);
        let mut stride = threshold.next_power_of_two();
        while stride > 0 {
            // The longer of the two lists gets shorter while this holds.
            if stride <= threshold && heads(threshold - stride + 1) > tails(threshold - stride) {
                threshold -= stride;
            }
            stride /= 2;
        }
        chosen.push(threshold);
    }
    chosen
}

/// How many list entries a search makes for one target.
pub fn work(width: usize, length: usize) -> f64 {
    let places = thresholds(width, length).into_iter().enumerate();
    places.map(|(at, low)| multisets(low, at + 1) + multisets(width - low, length - at)).sum()
}

/// The memory of a search, kept for the next one.
#[derive(Default)]
pub struct Searcher {
    heads: Lists,
    tails: Lists,
    sieve: Sieve,
}

impl Searcher {
    /// Every sorted list of `length` ranks in `window` whose product is one of `targets`.
    pub fn find(
        &mut self,
        universe: &Universe,
        window: Range<usize>,
        length: usize,
        targets: &[u64],
    ) -> Vec<Vec<usize>> {
        let thresholds = thresholds(window.len(), length);
        let tail_widths: Vec<usize> = thresholds.iter().rev().map(|t| window.len() - t).collect();
        let from_top: Vec<u64> = universe.inverses[window.clone()].iter().rev().copied().collect();
        self.heads.fill(1, &universe.primes[window.clone()], &thresholds, universe.modulus);
        let mut solutions = Vec::new();
        for &target in targets {
            self.tails.fill(target, &from_top, &tail_widths, universe.modulus);
            for parting in 0..=length {
                let (heads, tails) = (self.heads.list(parting), self.tails.list(length - parting));
                for (head, tail) in self.sieve.equal_pairs(heads, tails) {
                    let head = self.heads.multiset(parting, head).into_iter().rev();
                    let tail = self.tails.multiset(length - parting, tail).into_iter();
                    let ranks: Vec<usize> = head
                        .map(|offset| window.start + offset)
                        .chain(tail.map(|offset| window.end - 1 - offset))
                        .collect();
                    // An unsorted pair is a multiset that is found where it really parts.
                    if ranks.is_sorted() {
                        solutions.push(ranks);
                    }
                }
            }
        }
        solutions
    }
}

/// For each length, the products of the multisets of that length, ordered by their last factor.
/// So the multisets of the first few factors are the start of a list, and an entry's index tells
/// which multiset it is.
#[derive(Default)]
struct Lists {
    entries: Vec<u32>,
    /// For each length, where the entries that end in each factor start, and where the last end.
    starts: Vec<Vec<usize>>,
}

impl Lists {
    /// Multisets of length k use the first `widths[k - 1]` factors. Widths never rise.
    fn fill(&mut self, seed: u64, factors: &[u64], widths: &[usize], modulus: u64) {
        self.entries.clear();
        self.entries.push(seed as u32);
        self.starts = vec![vec![0, 1]];
        for (length, &width) in widths.iter().enumerate() {
            let shorter = &self.starts[length];
            let mut starts = vec![self.entries.len()];
            for (last, &factor) in factors[..width].iter().enumerate() {
                let end = if length == 0 { 1 } else { shorter[last + 1] };
                self.entries.extend_from_within(shorter[0]..end);
                scale(&mut self.entries[starts[last]..], factor, modulus);
                starts.push(self.entries.len());
            }
            self.starts.push(starts);
        }
    }

    fn list(&self, length: usize) -> &[u32] {
        let starts = &self.starts[length];
        &self.entries[starts[0]..starts[starts.len() - 1]]
    }

    /// The factors of an entry, the last one first.
    fn multiset(&self, length: usize, mut index: usize) -> Vec<usize> {
        let mut factors = Vec::with_capacity(length);
        for starts in self.starts[1..=length].iter().rev() {
            let last = starts.partition_point(|&start| start <= starts[0] + index) - 1;
            index -= starts[last] - starts[0];
            factors.push(last);
        }
        factors
    }
}

/// Multiplies residues by Shoup's method, which needs no division and vectorises.
fn scale(entries: &mut [u32], factor: u64, modulus: u64) {
    // The casts tell the compiler that each product is of two 32-bit numbers.
    let ratio = ((factor << 32) / modulus) as u32 as u64;
    let (factor, modulus) = (factor as u32 as u64, modulus as u32 as u64);
    let (mut at, end) = (0, entries.len());
    while at < end {
        let entry = entries[at] as u64;
        let rest = (entry * factor - ((entry * ratio) >> 32) * modulus) as i32 - modulus as i32;
        entries[at] = (rest + ((rest >> 31) & modulus as i32)) as u32;
        at += 1;
    }
}

/// Finds what two lists have in common. Nearly nothing matches, so a bitmap that fits the cache
/// discards entries far sooner than a hash table could look them up.
#[derive(Default)]
struct Sieve {
    bits: Vec<u32>,
    kept: Vec<u32>,
}

impl Sieve {
    fn equal_pairs(&mut self, left: &[u32], right: &[u32]) -> Vec<(usize, usize)> {
        if left.len() > right.len() {
            return self.equal_pairs(right, left).into_iter().map(|(r, l)| (l, r)).collect();
        }
        let values = |list: &[u32], kept: &[u32]| -> Vec<u32> {
            kept.iter().map(|&at| list[at as usize]).collect()
        };
        let rights = self.sift(right, left, 0x9e37_79b1);
        let right_values = values(right, &rights);
        let mut lefts = self.sift(left, &right_values, 0x85eb_ca6b);
        let survivors = self.sift(&right_values, &values(left, &lefts), 0xc2b2_ae35);
        lefts.sort_unstable_by_key(|&at| (left[at as usize], at));
        let mut pairs = Vec::new();
        for survivor in survivors {
            let r = rights[survivor as usize] as usize;
            let first = lefts.partition_point(|&l| left[l as usize] < right[r]);
            let equal = lefts[first..].iter().take_while(|&&l| left[l as usize] == right[r]);
            pairs.extend(equal.map(|&l| (l as usize, r)));
        }
        pairs
    }

    /// The indices of all entries of `list` that are in `set`, and of a few that are not.
    fn sift(&mut self, list: &[u32], set: &[u32], salt: u64) -> Vec<u32> {
        let words = (set.len() / 2).max(list.len() / 8).next_power_of_two().clamp(2, 1 << 17);
        self.bits.clear();
        self.bits.resize(words, 0);
        let (bits, mask) = (&mut self.bits[..], words - 1);
        let (mut at, end) = (0, set.len());
        while at < end {
            let hash = set[at] as u64 * salt;
            bits[(hash >> 24) as usize & mask] |= 1 << ((hash >> 19) & 31);
            at += 1;
        }
        if self.kept.len() < list.len() {
            self.kept.resize(list.len(), 0);
        }
        let (kept, mut count) = (&mut self.kept[..], 0);
        let (mut at, end) = (0, list.len());
        while at < end {
            let hash = list[at] as u64 * salt;
            // No branch: it would be mispredicted at every hit.
            kept[count] = at as u32;
            count += ((bits[(hash >> 24) as usize & mask] >> ((hash >> 19) & 31)) & 1) as usize;
            at += 1;
        }
        kept[..count].to_vec()
    }
}
