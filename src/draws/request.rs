//! Parses the lines that a kit sends to colloq while its judge draws a case.
//!
//! | Request | Reply |
//! |---|---|
//! | `KIND COUNT LO HI`, such as `integers 3 0 9` | `COUNT` values from `LO` to `HI` |
//! | `word COUNT 0 HI COLUMNS`, and the same for `letter_grid` | the index of each of `COUNT` letters |
//! | `real LO HI` | a real number |
//! | `subtask POINTS...` | the number of the case's subtask |
//! | `tests 1 LEAST MOST` | the number of tests |
//! | `total_size MOST` | none; it bounds the sum of the sizes in the tests that follow |
//! | `can_pick` | none; the case needs a seed for its picks |
//! | `picks` | the seed and the picks, as in a case file but on one line |
//! | `= TEXT` | none; the case file shows the last draw as `TEXT` |
//! | `test` | none; a test begins |
//! | `discard` | `again` to draw the current test once more, or `stop` |
//!
//! A request for values can also get the reply `impossible REASON`, which is a mistake of the judge's,
//! or `discard`, which rules the case out.
//!
//! In a run with many cases, a kit also sends `end RESULT`, to which `again` makes it go on to another.
//! That line is handled in `protocol/one_file`, and never comes here.

use super::draw::DrawKind;
use super::real_grid::RealGrid;
use super::structures::distinct;
use super::structures::graph::{self, GraphKind};

/// Bounds stay below this magnitude, so that the difference of two bounds fits an `i128`.
const BOUND_LIMIT: u128 = 1 << 126;
const MOST_VERTICES: i128 = 10_000_000;

/// One line from a kit.
pub enum KitRequest<'a> {
    /// Asks for values that are stored as the integers that the judge sees.
    Values {
        kind: DrawKind,
        length: usize,
        lo: i128,
        hi: i128,
    },
    /// Asks for a real number. `lo_text` is the lower bound as the kit wrote it.
    Real {
        grid: RealGrid,
        lo_text: &'a str,
    },
    /// Gives the points of each subtask, and asks for the number of the case's.
    Subtask(Vec<u64>),
    /// Asks for the number of tests, from `least` to `most`.
    TestCount {
        least: u64,
        most: u128,
    },
    /// Asks for values that cannot exist, such as more edges than a graph has room for. The text says why.
    Impossible(String),
    /// Gives the bound on the sum of each size over the tests.
    TotalSize(i128),
    /// Says that the judge may pick during play.
    CanPick,
    /// Asks for the seed and the picks of the case.
    Picks,
    /// Gives the text of the last draw in the case file, such as a word's letters.
    ShowLastAs(&'a str),
    BeginTest,
    /// Says that `assume` has ruled out the current test.
    DiscardTest,
}

impl<'a> KitRequest<'a> {
    /// Returns `None` if the line is no request that a kit would send.
    pub fn parse(line: &'a str) -> Option<Self> {
        if let Some(text) = line.strip_prefix("= ") {
            return Some(Self::ShowLastAs(text));
        }
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["test"] => Some(Self::BeginTest),
            ["discard"] => Some(Self::DiscardTest),
            ["can_pick"] => Some(Self::CanPick),
            ["picks"] => Some(Self::Picks),
            ["total_size", most] => Some(Self::TotalSize(parse_bound(most)?)),
            ["subtask", ref points @ ..] => points
                .iter()
                .map(|part| part.parse().ok())
                .collect::<Option<_>>()
                .map(Self::Subtask),
            ["real", lo, hi] => {
                let grid = RealGrid::between(lo.parse().ok()?, hi.parse().ok()?)?;
                Some(Self::Real { grid, lo_text: lo })
            }
            ["tests", "1", least, most] => {
                let (least, most) = (least.parse().ok()?, most.parse().ok()?);
                (1..=most).contains(&u128::from(least)).then_some(Self::TestCount { least, most })
            }
            [call, length, lo, hi, ref columns @ ..] => {
                let kind = kind_of(call, columns)?;
                let (length, lo, hi) = (length.parse().ok()?, parse_bound(lo)?, parse_bound(hi)?);
                if !is_consistent(kind, length, lo, hi) {
                    return None;
                }
                Some(match impossibility(kind, length, lo, hi) {
                    Some(reason) => {
                        Self::Impossible(format!("{call}() has nothing to draw: {reason}"))
                    }
                    None => Self::Values { kind, length, lo, hi },
                })
            }
            _ => None,
        }
    }
}

fn kind_of(call: &str, columns: &[&str]) -> Option<DrawKind> {
    Some(match (call, columns) {
        ("size", []) => DrawKind::Size,
        ("integer", []) => DrawKind::Integer,
        ("choice", []) => DrawKind::Choice,
        ("integers", []) => DrawKind::Integers,
        ("permutation", []) => DrawKind::Permutation,
        ("tree", []) => DrawKind::Tree,
        ("distinct_integers", []) => DrawKind::DistinctIntegers,
        ("distinct_points", []) => DrawKind::DistinctPoints,
        ("simple_graph", []) => DrawKind::Graph(GraphKind::Simple),
        ("connected_graph", []) => DrawKind::Graph(GraphKind::Connected),
        ("acyclic_graph", []) => DrawKind::Graph(GraphKind::Acyclic),
        ("word", [_]) => DrawKind::Word,
        ("letter_grid", [columns]) => DrawKind::Grid { columns: columns.parse().ok()? },
        _ => return None,
    })
}

/// Whether a kit could have sent these numbers for this kind of draw.
fn is_consistent(kind: DrawKind, length: usize, lo: i128, hi: i128) -> bool {
    let suits_kind = match kind {
        DrawKind::Size | DrawKind::Integer | DrawKind::Real | DrawKind::Choice => length == 1,
        DrawKind::Permutation => lo == 1 && hi == length as i128,
        DrawKind::Tree => lo == 1 && hi == length as i128 / 2 + 1,
        DrawKind::Graph(_) => lo == 1,
        DrawKind::Grid { columns } => length.is_multiple_of(columns),
        _ => true,
    };
    suits_kind && length.is_multiple_of(kind.offsets_per_element()) && (lo <= hi || length == 0)
}

/// Says why no draw meets this request, if none does.
fn impossibility(kind: DrawKind, length: usize, lo: i128, hi: i128) -> Option<String> {
    let count = length / kind.offsets_per_element();
    match kind {
        DrawKind::Graph(_) if !(0..=MOST_VERTICES).contains(&hi) => {
            Some(format!("n must be from 0 to {MOST_VERTICES}, and not {hi}"))
        }
        DrawKind::Graph(kind) => graph::impossibility(kind, hi as usize, count),
        DrawKind::DistinctIntegers | DrawKind::DistinctPoints if count > 0 => {
            let possible = distinct::possible_elements(kind.offsets_per_element(), hi.abs_diff(lo));
            let reason =
                || format!("from {lo} to {hi}, n must be at most {possible}, and not {count}");
            (count as u128 > possible).then(reason)
        }
        _ => None,
    }
}

fn parse_bound(text: &str) -> Option<i128> {
    text.parse::<i128>().ok().filter(|bound| bound.unsigned_abs() < BOUND_LIMIT)
}
