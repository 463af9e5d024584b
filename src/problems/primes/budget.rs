//! The exact sum of the costs 1 / length^2, against the budget of 9/20.

use super::natural::Natural;

pub const BUDGET: f64 = 0.45;

/// A cost of 1 in fixed point. The factor 20 makes the budget a whole number.
const ONE: u128 = 20 << 100;
const LIMIT: u128 = ONE / 20 * 9;

/// The queries that have been paid for.
pub struct Account {
    /// How many there were of each length.
    counts: Vec<u32>,
    queries: u128,
    /// The sum of their fixed-point costs, each rounded down, so short by under `queries`.
    rounded: u128,
}

impl Account {
    pub fn new(longest: usize) -> Self {
        Self { counts: vec![0; longest + 1], queries: 0, rounded: 0 }
    }

    pub fn spent(&self) -> f64 {
        // Rounding must not make a legal total look illegal.
        (self.rounded as f64 / ONE as f64).min(BUDGET)
    }

    /// Pays for a query, or returns in decimal the total that it would have brought.
    pub fn charge(&mut self, length: usize) -> Result<(), String> {
        let rounded = self.rounded + ONE / (length * length) as u128;
        self.counts[length] += 1;
        // Fixed point settles all but a total within 2^-87 of the budget. No query is that
        // cheap, so fractions are needed at most twice in a dialogue.
        if rounded + self.queries + 1 > LIMIT {
            let (numerator, denominator) = self.exact();
            if numerator.times(20) > denominator.times(9) {
                self.counts[length] -= 1;
                return Err(decimal_above_budget(numerator, &denominator));
            }
        }
        self.rounded = rounded;
        self.queries += 1;
        Ok(())
    }

    fn exact(&self) -> (Natural, Natural) {
        let (mut numerator, mut denominator) = (Natural::from(0), Natural::from(1));
        for (length, &count) in (0..).zip(&self.counts).filter(|&(_, &count)| count > 0) {
            numerator = numerator.times(length * length).plus(&denominator.times(count));
            denominator = denominator.times(length * length);
        }
        (numerator, denominator)
    }
}

/// A fraction between 0.45 and 10, cut off after six places or as many more as it takes to
/// show that it is over 0.45. An ellipsis marks the cut.
fn decimal_above_budget(mut remainder: Natural, denominator: &Natural) -> String {
    let mut text = String::new();
    loop {
        let mut digit = b'0';
        while remainder >= *denominator {
            remainder = remainder.minus(denominator);
            digit += 1;
        }
        text.push(char::from(digit));
        if remainder == Natural::from(0) {
            return text;
        }
        if text.len() == 1 {
            text.push('.');
        }
        if text.len() >= 8 && text.trim_end_matches('0') != "0.45" {
            return text + "...";
        }
        remainder = remainder.times(10);
    }
}
