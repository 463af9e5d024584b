//! The constants of the problem.

use std::ops::RangeInclusive;

/// The modulus. Code that takes it as a parameter `M` works for any prime of at least `2n`, so
/// that it can be tested where coincidences are common.
pub const P: u64 = 1_000_000_007;

pub const SIZES: RangeInclusive<usize> = 2..=100_000;
