//! Wrong values to put in place of one token of an answer.

use crate::protocol::other_word;

/// A real number is changed by far more than any usual tolerance. One that is nearer to 0 than this
/// would move too little if it were halved.
const LEAST_HALVED: f64 = 0.1;

/// A way in which an answer is changed. A judge is suspected if it accepts every change of one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ValueChange {
    Lower,
    Higher,
    OtherWord,
    Longer,
    Shorter,
    /// Two values of a permutation change places.
    Swapped,
}

/// The least and the greatest integer that the solution sends. A value between them is likely to be
/// within the statement's bounds.
#[derive(Clone, Copy)]
pub struct LikelyBounds {
    pub least: i128,
    pub greatest: i128,
}

/// The token as an integer, unless it looks like a string of bits or digits.
pub fn as_integer(token: &str) -> Option<i128> {
    let is_bits = token.len() > 3 && token.bytes().all(|byte| matches!(byte, b'0' | b'1'));
    let has_leading_zero = token.len() > 1 && token.starts_with('0');
    if is_bits || has_leading_zero { None } else { token.parse::<i64>().ok().map(i128::from) }
}

/// A number is changed both a little and a lot, so that a judge which allows an error rejects one.
pub fn other_values(token: &str, bounds: LikelyBounds) -> Vec<(ValueChange, String)> {
    use ValueChange::{Higher, Longer, Lower, OtherWord, Shorter};
    let mut others = Vec::new();
    if let Some(value) = as_integer(token) {
        let least = bounds.least.min(1);
        let lower = [value - 1, least].into_iter().filter(|other| (least..value).contains(other));
        let higher = [value + 1, bounds.greatest]
            .into_iter()
            .filter(|other| (value + 1..=bounds.greatest).contains(other));
        others.extend(lower.map(|other| (Lower, other.to_string())));
        others.extend(higher.map(|other| (Higher, other.to_string())));
    } else if token.contains(['.', 'e'])
        && let Ok(value) = token.parse::<f64>()
    {
        let other = if value.abs() < LEAST_HALVED { value + 0.5 } else { value / 2.0 };
        others.push((if other < value { Lower } else { Higher }, format!("{other:.9}")));
    } else if let Some((last_at, last)) = token.char_indices().next_back() {
        others.push((Longer, format!("{token}{last}")));
        others.push((Shorter, token[..last_at].to_owned()));
        others.push((OtherWord, other_word(token)));
    }
    others.retain(|(_, other)| !other.is_empty() && other != token);
    others.dedup();
    others
}

/// Whether the values are those from 0 or 1 upwards in some order. Their order is then all that they
/// say. In any other list, the order may be free.
pub fn is_permutation(values: &[String]) -> bool {
    let Some(mut numbers) =
        values.iter().map(|value| as_integer(value)).collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    numbers.sort_unstable();
    numbers.len() > 2
        && (0..=1).contains(&numbers[0])
        && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_value_keeps_its_form_and_its_likely_bounds() {
        let table: [(&str, &[&str]); 7] = [
            ("5", &["4", "1", "6", "9"]),
            ("1", &["2", "9"]),
            ("9", &["8", "1"]),
            ("3.0", &["1.500000000"]),
            ("0.0001", &["0.500100000"]),
            ("0110", &["01100", "011", "0011"]),
            ("YES", &["YESS", "YE", "NO"]),
        ];
        for (token, expected) in table {
            let others = other_values(token, LikelyBounds { least: 2, greatest: 9 });
            assert_eq!(Vec::from_iter(others.iter().map(|(_, other)| other)), expected, "{token}");
        }
    }
}
