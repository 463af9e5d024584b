//! The named kinds of case.

use super::case;
use super::rules::PRIMES;
use crate::kit::rng::Rng;
use crate::problems::Family;

pub const FAMILIES: &[Family] = &[
    Family { name: "sample", about: "the statement's example", generate: sample },
    Family { name: "random", about: "uniform primes, sorted", generate: random },
];

pub const DEFAULT_CASES: &[(&str, usize)] = &[
    ("sample", 5),
    ("random", 2),
    ("random", 3),
    ("random", 4),
    ("random", 5),
    ("random", 6),
    ("random", 500),
];

fn sample(_: usize, _: &mut Rng) -> String {
    case::print(&[2, 3, 7, 11, 31])
}

fn random(size: usize, rng: &mut Rng) -> String {
    let mut array: Vec<u64> = (0..size).map(|_| PRIMES[rng.index(PRIMES.len())]).collect();
    array.sort_unstable();
    case::print(&array)
}
