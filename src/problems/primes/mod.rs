//! `primes`: find a sorted array of primes from products of its stretches.

mod adversary;
mod budget;
mod case;
mod families;
mod judge;
mod natural;
mod rules;
mod shrink;
mod solver;

#[cfg(test)]
mod tests;

use super::{Builtin, Source};

macro_rules! sources {
    ($($module:literal),*) => {
        &[$(Source { module: $module, text: include_str!(concat!($module, ".rs")) }),*]
    };
}

pub static PROBLEM: Builtin = Builtin {
    id: "primes",
    title: "Sorted primes from range products",
    origin: "Codeforces Gym 102279, problem K",
    statement: include_str!("statement.md"),
    sample_dialogue: include_str!("sample.interaction"),
    time_limit_seconds: 1,
    memory_limit_mib: 256,
    sizes: rules::SIZES,
    families: families::FAMILIES,
    default_cases: families::DEFAULT_CASES,
    judge: judge::fixed,
    adversary: adversary::adaptive,
    canonical: case::canonical,
    solver: solver::solve,
    simpler: shrink::simpler,
    solver_sources: sources!["rules", "solver"],
    judge_sources: sources!["rules", "case", "natural", "budget", "judge", "adversary"],
    mistakes: &[],
};
