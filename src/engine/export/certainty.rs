//! How many cases it takes until a solution that uses randomness is all but sure to fail one.

use crate::model::cause::FailureShare;

/// A set of cases kills a solution if that passes them all at most this often.
const MOST_SURVIVAL: f64 = 0.001;
/// A normal variable stays below so many standard deviations 19 times in 20.
const DEVIATIONS: f64 = 1.645;

/// A chance of failure that the true one is unlikely to be below. It is the lower end of Wilson's
/// interval. A case that has failed in every play is taken to fail always.
fn least_chance(share: FailureShare) -> f64 {
    if share.failed == share.plays {
        return 1.0;
    }
    let (failed, plays, squared) = (share.failed as f64, share.plays as f64, DEVIATIONS.powi(2));
    let spread = DEVIATIONS * (failed * (plays - failed) / plays + squared / 4.0).sqrt();
    ((failed + squared / 2.0 - spread) / (plays + squared)).max(0.0)
}

/// Chooses the fewest of some measured cases that together kill the solution, and returns their indices.
/// With `may_repeat`, a case can be chosen many times. Returns `None` if it takes more than `most`.
pub fn killing_choice(
    shares: &[FailureShare],
    may_repeat: bool,
    most: usize,
) -> Option<Vec<usize>> {
    let mut best_first: Vec<usize> = (0..shares.len()).collect();
    best_first.sort_by(|&a, &b| least_chance(shares[b]).total_cmp(&least_chance(shares[a])));
    let (mut chosen, mut survival) = (Vec::new(), 1.0);
    while survival > MOST_SURVIVAL {
        let next = *best_first.get(if may_repeat { 0 } else { chosen.len() })?;
        if chosen.len() == most {
            return None;
        }
        survival *= 1.0 - least_chance(shares[next]);
        chosen.push(next);
    }
    Some(chosen)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choice(failures_of_100: &[u64], may_repeat: bool) -> Option<Vec<usize>> {
        let shares: Vec<_> =
            failures_of_100.iter().map(|&failed| FailureShare { failed, plays: 100 }).collect();
        killing_choice(&shares, may_repeat, 100)
    }

    #[test]
    fn the_choice_allows_for_the_error_of_the_measurement() {
        assert_eq!(choice(&[30, 100], true), Some(vec![1]));
        // Ten copies would do for a chance that is known to be a half. It may be as low as 0.419.
        assert_eq!(choice(&[50, 20], true), Some(vec![0; 13]));
        assert_eq!(choice(&[98, 20, 99], false), None);
        assert_eq!(choice(&[98, 20, 99, 97], false), Some(vec![2, 0, 3]));
        assert_eq!(choice(&[5], true), None);
        assert_eq!(choice(&[0], true), None);
        assert_eq!(choice(&[], true), None);
    }
}
