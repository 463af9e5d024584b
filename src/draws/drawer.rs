//! Answers a judge's requests for values, and collects the answers as a record and a case file.
//!
//! `request.rs` lists the requests and their replies.

use super::draw::{Draw, DrawKind};
use super::generate::{DrawnSize, ValueGenerator};
use super::picks::PickSeed;
use super::plan::DrawPlan;
use super::real_grid::RealGrid;
use super::record::DrawRecord;
use super::request::KitRequest;
use super::size_total::SizeTotal;

/// The most values that a case may have.
pub const MOST_VALUES: usize = 20_000_000;
/// How many draws a judge may make in one block beyond those of the edited record.
const MOST_PADDED_DRAWS: usize = 64;

/// Where the values of a case come from.
pub enum ValueOrigin {
    /// The values are random. A test that `assume` rules out is drawn again.
    Fresh(DrawPlan),
    /// The values are random. A test that `assume` rules out ends the run, so that the judge
    /// reports the line of that `assume`.
    SingleTry(DrawPlan),
    /// The values are those of an earlier case, changed. Whatever does not fit the judge's
    /// request is cut, padded or lowered.
    Edited(DrawRecord),
}

/// A [`ValueOrigin`] that is in use.
enum ValueSupply {
    Fresh { generator: Box<ValueGenerator>, may_redraw: bool },
    Edited(DrawRecord),
}

/// colloq's side of one run of a judge that draws a case.
pub struct ValueDrawer {
    supply: ValueSupply,
    /// The draws so far.
    pub record: DrawRecord,
    /// The number that the judge gets if it asks for its subtask. It is not among the draws, so no
    /// edit moves a case to another subtask.
    subtask: usize,
    /// The points of each subtask, once the judge has asked for its subtask.
    pub subtask_points: Vec<u64>,
    /// The lines of the case file so far. Each reply with values is one line.
    lines: Vec<String>,
    /// How many lines came before the current test.
    lines_before_test: usize,
    /// How many values have counted against [`MOST_VALUES`].
    value_count: usize,
    /// The judge's bound on the sum of the sizes of its tests, if it has one.
    total: Option<SizeTotal>,
    /// The judge's lower bound on the number of tests.
    least_tests: u64,
    /// The case was ruled out because its last test did not fit the judge's total of sizes.
    has_outgrown_total: bool,
    /// The next test to begin replaces one that was ruled out.
    is_redrawing: bool,
    /// Some test was drawn again. The judge may remember values of the discarded test, which
    /// the case file does not have.
    pub has_redrawn: bool,
    /// The judge has asked for values that cannot exist. No case file can repeat that mistake.
    pub has_refused: bool,
}

impl ValueDrawer {
    pub fn new(origin: ValueOrigin) -> Self {
        let fresh = |plan, may_redraw| ValueSupply::Fresh {
            generator: Box::new(ValueGenerator::new(plan)),
            may_redraw,
        };
        let mut record = DrawRecord::empty();
        let supply = match origin {
            ValueOrigin::Fresh(plan) => fresh(plan, true),
            ValueOrigin::SingleTry(plan) => fresh(plan, false),
            ValueOrigin::Edited(mut edited) => {
                record.picks = std::mem::take(&mut edited.picks);
                ValueSupply::Edited(edited)
            }
        };
        Self {
            supply,
            record,
            subtask: 1,
            subtask_points: Vec::new(),
            total: None,
            least_tests: 1,
            has_outgrown_total: false,
            lines: Vec::new(),
            lines_before_test: 0,
            value_count: 0,
            is_redrawing: false,
            has_redrawn: false,
            has_refused: false,
        }
    }

    pub fn in_subtask(self, number: usize) -> Self {
        Self { subtask: number, ..self }
    }

    /// The text from which the judge reads the same values when it plays the case.
    pub fn case_file(&self) -> String {
        let draws: String = self.lines.iter().flat_map(|line| [line, "\n"]).collect();
        draws + &self.record.picks.to_string()
    }

    /// If the case was ruled out because it has too many tests for the judge's total of sizes, this is
    /// the case with those that fit.
    pub fn tests_within_total(&self) -> Option<DrawRecord> {
        self.has_outgrown_total.then(|| {
            let mut record = self.record.clone();
            record.remove_tests(record.tests() - 1..record.tests());
            record
        })
    }

    /// What each `size()` call of a fresh case gave. The list is empty for an edited case.
    pub fn sizes(&self) -> &[DrawnSize] {
        match &self.supply {
            ValueSupply::Fresh { generator, .. } => &generator.sizes,
            ValueSupply::Edited(_) => &[],
        }
    }

    /// Handles one line from the kit, and returns the reply if the request has one. An error says
    /// what the judge did wrong, as a sentence that lacks its subject.
    pub fn serve(&mut self, request: &str) -> Result<Option<String>, String> {
        if self.has_outrun_edited_record() {
            return Err("draws far more than the case that was edited".to_owned());
        }
        let illegal =
            || format!("sent `{}`, which is no request for a draw", crate::text::clip(request, 60));
        let is_in_test = self.record.tests() > 0;
        let values = match KitRequest::parse(request).ok_or_else(illegal)? {
            KitRequest::ShowLastAs(text) => {
                let last_kind = self.record.last_block().last().ok_or_else(illegal)?.kind;
                let is_grid = matches!(last_kind, DrawKind::Grid { .. });
                let text = if is_grid { text.replace(' ', "\n") } else { text.to_owned() };
                *self.lines.last_mut().ok_or_else(illegal)? = text;
                return Ok(None);
            }
            KitRequest::Impossible(reason) => return Ok(Some(self.refuse(&reason))),
            KitRequest::TotalSize(most) if !is_in_test => {
                self.total = Some(SizeTotal::new(most));
                return Ok(None);
            }
            KitRequest::CanPick => {
                self.record.picks.seed.get_or_insert(match &self.supply {
                    ValueSupply::Fresh { generator, .. } => generator.pick_seed(),
                    ValueSupply::Edited(_) => PickSeed::LOW,
                });
                return Ok(None);
            }
            KitRequest::Picks => return Ok(Some(self.record.picks.to_string().replace('\n', " "))),
            KitRequest::BeginTest => {
                self.begin_test();
                return Ok(None);
            }
            KitRequest::DiscardTest if is_in_test => {
                let reply = if self.discard_test() { "again" } else { "stop" };
                return Ok(Some(reply.to_owned()));
            }
            KitRequest::TestCount { least, most } if !is_in_test => {
                self.test_count(least, most).to_string()
            }
            KitRequest::DiscardTest | KitRequest::TestCount { .. } | KitRequest::TotalSize(_) => {
                return Err(illegal());
            }
            KitRequest::Subtask(points) => {
                self.subtask_points = points;
                self.subtask.to_string()
            }
            KitRequest::Real { grid, lo_text } => self.draw_real(&grid, lo_text),
            KitRequest::Values { kind, length, lo, hi } => {
                if let Some(refusal) = self.refusal_for_total(kind, lo, hi) {
                    return Ok(Some(refusal));
                }
                self.count_values(length)?;
                let values = self.draw(kind, length, lo, hi);
                values.iter().map(i128::to_string).collect::<Vec<_>>().join(" ")
            }
        };
        self.lines.push(values.clone());
        Ok(Some(values))
    }

    /// Whether the judge has made far more draws than the edited record has. Such draws all get
    /// their least value, so a judge that draws until it gets a new value would never end.
    fn has_outrun_edited_record(&self) -> bool {
        let ValueSupply::Edited(edited) = &self.supply else { return false };
        let block = self.record.tests();
        let offered = edited.blocks.get(block).map_or(0, Vec::len);
        self.record.last_block().len() > offered + MOST_PADDED_DRAWS
    }

    /// What is left of the judge's total for the next draw, if that is a size which counts towards it.
    fn room_for(&self, kind: DrawKind) -> Option<i128> {
        let total = self.total.as_ref()?;
        (kind == DrawKind::Size).then(|| total.room_after(self.record.last_block()))
    }

    /// The reply to a request for a size from `lo` to `hi`, if that does not fit the judge's total.
    fn refusal_for_total(&mut self, kind: DrawKind, lo: i128, hi: i128) -> Option<String> {
        let (room, total) = (self.room_for(kind)?, self.total.as_ref()?.most);
        // To cut such a size down without a word could hide a failure that needs its large values.
        if hi > total && self.record.last_block().iter().any(|draw| draw.kind == DrawKind::Size) {
            return Some(self.refuse(&format!(
                "a further size() of a test goes up to {hi}, but total_size bounds the sum of every size() by {total}; \
                 lower its bound, or draw it with integer() if its sum has no bound"
            )));
        }
        if lo <= room {
            return None;
        }
        // An edit may have made the earlier tests too large, and that is not the judge's mistake.
        let needed_tests =
            if let ValueSupply::Fresh { .. } = self.supply { self.least_tests } else { 1 };
        let test = self.record.tests();
        if test as u64 <= needed_tests {
            let reason = format!(
                "in test {test}, size() must be at least {lo}, but total_size leaves only {room}"
            );
            return Some(self.refuse(&reason));
        }
        self.has_outgrown_total = true;
        Some("discard".to_owned())
    }

    /// The reply to a request that no values can meet.
    fn refuse(&mut self, reason: &str) -> String {
        self.has_refused = true;
        format!("impossible {reason}")
    }

    fn count_values(&mut self, count: usize) -> Result<(), String> {
        self.value_count = self.value_count.saturating_add(count);
        if self.value_count > MOST_VALUES {
            return Err(format!("draws more than the limit of {MOST_VALUES} values"));
        }
        Ok(())
    }

    fn test_count(&mut self, least: u64, most: u128) -> u64 {
        self.least_tests = least;
        let most = least.max(most.min(MOST_VALUES as u128) as u64);
        match &mut self.supply {
            ValueSupply::Fresh { generator, .. } => {
                generator.choose_test_count(least, most, self.total.is_some())
            }
            ValueSupply::Edited(edited) => (edited.tests() as u64).clamp(least, most),
        }
    }

    fn begin_test(&mut self) {
        let is_redrawn = std::mem::take(&mut self.is_redrawing);
        if let ValueSupply::Fresh { generator, .. } = &mut self.supply {
            generator.begin_test(is_redrawn);
        }
        // Before a test that is drawn again, the total already has the sizes of all earlier tests.
        self.record.begin_test(if is_redrawn { None } else { self.total.as_mut() });
        self.lines_before_test = self.lines.len();
    }

    /// Forgets the current test if the judge is to draw it again, and returns whether it is.
    fn discard_test(&mut self) -> bool {
        let ValueSupply::Fresh { generator, may_redraw: true } = &mut self.supply else {
            return false;
        };
        if !generator.discard_test() {
            return false;
        }
        let discarded = self.record.blocks.pop().unwrap_or_default();
        let discarded_values = discarded.iter().map(|draw| draw.offsets.len()).sum();
        self.value_count = self.value_count.saturating_sub(discarded_values);
        self.lines.truncate(self.lines_before_test);
        self.is_redrawing = true;
        self.has_redrawn = true;
        true
    }

    /// Draws a real number. If the range is too narrow to hold a number of the grid, the result
    /// is the lower bound.
    fn draw_real(&mut self, grid: &RealGrid, lo_text: &str) -> String {
        let steps = self.draw(DrawKind::Real, 1, grid.first, grid.last)[0];
        if grid.is_within_bounds(steps) { grid.text(steps) } else { lo_text.to_owned() }
    }

    /// Takes `length` values from the supply, and adds them to the record.
    fn draw(&mut self, kind: DrawKind, length: usize, lo: i128, hi: i128) -> Vec<i128> {
        let room = self.room_for(kind);
        let span = (hi.min(room.unwrap_or(hi)) - lo).max(0) as u128;
        let block = self.record.tests();
        let offsets = match &mut self.supply {
            ValueSupply::Fresh { generator, .. } => generator.offsets(kind, length, lo, span, room),
            ValueSupply::Edited(edited) => {
                // An edit can make the judge take another branch. The draw at this position may
                // then be missing or of another kind, and the judge gets the simplest values.
                let index = self.record.blocks[block].len();
                let offered = match edited.blocks.get(block).and_then(|draws| draws.get(index)) {
                    Some(draw) if draw.kind.is_like(kind) => draw.clone(),
                    _ => Draw { kind, lo, span, offsets: Vec::new() },
                };
                offered.fitted(kind, length, span)
            }
        };
        let values = offsets.iter().map(|&offset| lo + offset as i128).collect();
        self.record.push(Draw { kind, lo, span, offsets });
        values
    }
}
