//! Estimates that choose the length of a block. They affect the cost, never the answer.

use super::block::{Block, Side};
use super::universe::Universe;

/// How unlikely a stretch must be, as a log-likelihood ratio, to show a change of density.
const EVIDENCE: f64 = 7.0;
/// A candidate with less doubt than this is taken for the truth, when planning.
const CONVINCING: f64 = 0.02;
/// No block is planned that is more likely than this to have a rival.
const GREATEST_RISK: f64 = 0.6;

/// Some neighbouring elements, and how many ranks they climb.
#[derive(Clone, Copy, Default)]
pub struct Stretch {
    pub length: usize,
    pub climb: usize,
}

impl Stretch {
    /// The mean step in rank from one element to the next. Even a run may be about to end.
    fn gap(self) -> f64 {
        (self.climb as f64 + 0.5) / self.length as f64
    }

    /// How much better its own gap explains it than `gap` does, if steps are geometric.
    fn surprise(self, gap: f64) -> f64 {
        let (length, climb) = (self.length as f64, self.climb as f64);
        let fit = |gap: f64| climb * gap.ln() - (length + climb) * gap.ln_1p();
        fit(self.gap()) - fit(gap)
    }

    /// A stretch of another length that is as dense.
    fn resized(self, length: usize) -> Self {
        Self { length, climb: (self.gap() * length as f64) as usize }
    }
}

/// How many rivals are as near to one side of the window as the nearest candidate. A small number
/// means that the candidate is almost surely the truth.
pub fn doubt(universe: &Universe, block: &Block, side: Side) -> f64 {
    if block.looks_equal {
        0.0
    } else if block.is_found(side) {
        universe.collisions(block.climb(side) + 1, block.length())
    } else {
        f64::INFINITY
    }
}

pub fn convinces(universe: &Universe, block: &Block, side: Side) -> bool {
    doubt(universe, block, side) < CONVINCING
}

/// How much to cut off one side of a block. `behind` holds the blocks on that side, the nearest
/// first. They count only if their density clearly differs from the mean of the block.
pub fn next_length<'a>(
    universe: &Universe,
    block: &Block,
    side: Side,
    behind: impl Iterator<Item = &'a Block>,
) -> usize {
    let whole = Stretch { length: block.length(), climb: block.window.len() - 1 };
    let history = behind.scan(Stretch::default(), |since, other| {
        since.length += other.length();
        since.climb += likely_climb(universe, other, side, whole);
        Some(*since)
    });
    let Some(recent) = trend(&history.collect::<Vec<_>>(), whole.gap()) else {
        return first_length(universe, whole);
    };
    let climb = recent.resized(whole.length).climb.min(whole.climb);
    // A trend is trusted about as far as it has lasted, and further once it is long.
    let trusted = recent.length + recent.length.saturating_sub(16);
    first_length(universe, Stretch { climb, ..whole }).min(trusted)
}

fn likely_climb(universe: &Universe, block: &Block, side: Side, mean: Stretch) -> usize {
    let (proved, usual) = (block.climb(side), mean.resized(block.length()).climb);
    // A long block has candidates that climb little, whatever the truth does.
    let hidden = universe.collisions(usual + 1, block.length()) > 1.0;
    // The first block is left long on purpose, with no sign of density.
    let tolerated = if block.positions.start == 0 { 1e-4 } else { CONVINCING };
    match block.looks_equal {
        true => 0,
        false if hidden && doubt(universe, block, side) > tolerated => proved.max(usual),
        false => proved,
    }
}

/// The stretch since the density last changed, if it is clear that the mean gap is not `gap`.
/// `history` holds ever longer stretches that end at the present.
fn trend(history: &[Stretch], gap: f64) -> Option<Stretch> {
    let surprises = history.iter().map(|stretch| stretch.surprise(gap)).enumerate();
    let (index, surprise) = surprises.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let stretch = history[index];
    (surprise > EVIDENCE).then(|| trend(&history[..index], stretch.gap()).unwrap_or(stretch))
}

/// The length of the first block, when a stretch is divided as cheaply as can be expected.
pub fn first_length(universe: &Universe, whole: Stretch) -> usize {
    // Independent draws have fewer wide gaps than `risk` expects, most of all when they are dense.
    let whole = Stretch { climb: whole.climb - (whole.length / 8).min(whole.climb / 20), ..whole };
    // The price of a block of each length, in cuts.
    let mut prices = vec![0.0];
    while prices.len() < whole.length {
        let risk = risk(universe, prices.len(), whole);
        if risk > GREATEST_RISK && prices.len() > 2 {
            break;
        }
        // A risky block may need more than one repair.
        prices.push(1.0 + risk + 0.3 * risk * risk);
    }
    let (length, longest) = (whole.length, prices.len() - 1);
    let total = |blocks: usize| {
        let (short, longer) = (length / blocks, length % blocks);
        prices[short] * (blocks - longer) as f64 + prices[longest.min(short + 1)] * longer as f64
    };
    let counts = length.div_ceil(longest)..=length;
    let blocks = counts.min_by(|&a, &b| total(a).total_cmp(&total(b))).unwrap_or(length);
    (2 * length + blocks - 1) / (2 * blocks)
}

/// The chance that a block of `length` within `whole` has a rival between its neighbours, if all
/// ways to fill `whole` are equally likely.
fn risk(universe: &Universe, length: usize, whole: Stretch) -> f64 {
    let others = whole.length - length;
    let share = |gaps: usize| gaps as f64 / (gaps + whole.climb) as f64;
    // The chance of each width of the window in turn, and the number of rivals in it.
    let mut chance: f64 = (others..=whole.length).map(share).product();
    let mut collisions = universe.collisions(1, length);
    let mut safe = 0.0;
    for width in 1..=whole.climb + 1 {
        safe += chance * (-collisions).exp();
        let (growth, left) = ((width + length) as f64 / width as f64, whole.climb + 1 - width);
        chance *= growth * left as f64 / (left + others - 1).max(1) as f64;
        collisions *= growth;
        if collisions > 10.0 {
            break;
        }
    }
    1.0 - safe
}
