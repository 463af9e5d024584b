//! The part of a case that decides what a judge picks during play.
//!
//! A case file ends with these lines if its judge picks:
//!
//! ```text
//! #seed NUMBER LOW HIGH
//! #picks VALUE VALUE ...
//! ```
//!
//! There is one line `#picks` for each test. The kit gives a listed value to each pick, within its
//! bounds. When the list runs out, the seed decides. The kit reports the picks that it has made, and
//! only those have their true bounds here.

use std::fmt::{self, Display, Formatter};

use super::style::ValueStyle;
use crate::judge_api::rng::Rng;
use crate::model::pick::{Pick, PickLists};

const SEED_MARK: &str = "#seed";
/// A last line that starts with this only tells copies of one case apart.
pub const COPY_MARK: &str = "#copy ";
const LIST_MARK: &str = "#picks";
/// A kit reports only this many picks of a case.
pub const MOST_REPORTED: usize = 100_000;

/// Decides the picks that a case does not list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PickSeed {
    number: u64,
    /// So many picks of a hundred are at their lower bound, and so many at their upper bound. The
    /// others are uniform.
    low_percent: u64,
    high_percent: u64,
}

impl PickSeed {
    /// Every pick is at its lower bound. This is the simplest seed.
    pub const LOW: Self = Self { number: 0, low_percent: 100, high_percent: 0 };
    pub const HIGH: Self = Self { number: 0, low_percent: 0, high_percent: 100 };

    pub fn of_style(style: ValueStyle, rng: &mut Rng) -> Self {
        let (low_percent, high_percent) = match style {
            ValueStyle::Low => return Self::LOW,
            ValueStyle::High => return Self::HIGH,
            ValueStyle::Random => (0, 0),
            ValueStyle::Extremes => (50, 50),
            ValueStyle::FewValues => (60, 0),
            // Rare exceptions let a judge that may lie once do so late in the dialogue.
            ValueStyle::Sorted => (90, 0),
            ValueStyle::Reversed => (0, 90),
            ValueStyle::Equal => (98, 0),
        };
        Self { number: rng.below(1_000_000_000), low_percent, high_percent }
    }

    pub fn of_any_style(rng: &mut Rng) -> Self {
        Self::of_style(ValueStyle::any(rng), rng)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Picks {
    /// It is `None` unless the judge is known to pick. The kit then takes a uniform seed.
    pub seed: Option<PickSeed>,
    pub lists: PickLists,
}

impl Picks {
    /// Splits a case file that a kit has accepted into the text of its draws, and its picks.
    pub fn of_case_file(text: &str) -> (&str, Self) {
        let is_original = |line: &&str| !line.starts_with(COPY_MARK);
        let text = &text[..text.split_inclusive('\n').take_while(is_original).map(str::len).sum()];
        let is_draws = |line: &&str| !line.starts_with(SEED_MARK) && !line.starts_with(LIST_MARK);
        let length = text.split_inclusive('\n').take_while(is_draws).map(str::len).sum();
        let (draws, rest) = text.split_at(length);
        let mut parts = rest.split(LIST_MARK).map(|part| {
            part.split_whitespace().filter_map(|token| token.parse().ok()).collect::<Vec<i64>>()
        });
        let seed_fields = parts.next().unwrap_or_default();
        let field = |index| seed_fields.get(index).map_or(0, |&value: &i64| value as u64);
        let seed = PickSeed { number: field(0), low_percent: field(1), high_percent: field(2) };
        // The bounds are not known before the case is played.
        let unbounded = |value| Pick { lo: i64::MIN, hi: i64::MAX, value };
        let lists = parts.map(|values| values.into_iter().map(unbounded).collect()).collect();
        (draws, Self { seed: rest.starts_with(SEED_MARK).then_some(seed), lists })
    }

    /// The index in [`Self::lists`] of the picks that follow a block of draws.
    pub fn list_of_block(block: usize) -> usize {
        block.saturating_sub(1)
    }

    pub fn count(&self) -> usize {
        self.lists.iter().map(Vec::len).sum()
    }

    /// Drops the picks that the seed is sure to give anyway. With [`PickSeed::LOW`], those are the lower
    /// bounds at the end of each list. With [`PickSeed::HIGH`], all picks are dropped or none.
    ///
    /// What is left without a list is a strategy, which also works against a solution that asks something
    /// else each time.
    pub fn trimmed(mut self) -> Self {
        if self.seed == Some(PickSeed::LOW) {
            for list in &mut self.lists {
                while list.pop_if(|pick| pick.value == pick.lo).is_some() {}
            }
        }
        let are_all_upper = self.lists.iter().flatten().all(|pick| pick.value == pick.hi);
        if self.seed == Some(PickSeed::HIGH) && are_all_upper {
            self.lists.clear();
        }
        while self.lists.pop_if(|list| list.is_empty()).is_some() {}
        self
    }

    /// A key that is less for simpler picks. The simplest take every lower bound or every upper bound.
    /// Next come lists with the seed [`PickSeed::LOW`], the shorter and lower ones first.
    pub fn complexity(&self) -> impl Ord + use<> {
        let listed = self.clone().trimmed().lists;
        let offsets: Vec<u128> = listed.into_iter().flatten().map(Pick::offset).collect();
        let has_plain_seed = self.seed == Some(PickSeed::LOW)
            || (self.seed == Some(PickSeed::HIGH) && offsets.is_empty());
        (!has_plain_seed, offsets.len(), offsets)
    }
}

/// Writes the lines of a case file. There are none if the judge does not pick.
impl Display for Picks {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(PickSeed { number, low_percent, high_percent }) = self.seed {
            writeln!(f, "{SEED_MARK} {number} {low_percent} {high_percent}")?;
        }
        for list in &self.clone().trimmed().lists {
            f.write_str(LIST_MARK)?;
            list.iter().try_for_each(|pick| write!(f, " {}", pick.value))?;
            f.write_str("\n")?;
        }
        Ok(())
    }
}
