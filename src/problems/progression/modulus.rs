//! The modulus of the problem. Code that takes it as a parameter `M` is also tested with small
//! primes, where coincidences are common; `M` must be at least `2n`.

pub const P: u64 = 1_000_000_007;
