//! Measures how often a solution loses on the cases on which it has lost once, and adds enough of those
//! cases to the set.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::certainty::killing_choice;
use super::playing::PlayedCase;
use super::test_set::{SetCase, TestSet};
use crate::draws::picks::COPY_MARK;
use crate::error::Result;
use crate::files;
use crate::model::case::Case;
use crate::model::cause::{Cause, FailureShare};
use crate::model::event::Event;
use crate::model::outcome::Outcome;
use crate::model::subtask::DeclaredSubtask;
use crate::scoring::subtasks::share_of;
use crate::text::count;

/// A solution that loses on so many different cases is all but sure to lose on one of them next time.
const CONVINCING_LOSSES: usize = 12;
/// A case is played again this often, but no longer than [`TIME_FOR_REPLAYS`] after the first few.
const REPLAYS: u64 = 100;
const LEAST_REPLAYS: u64 = 5;
const TIME_FOR_REPLAYS: Duration = Duration::from_secs(3);
/// A better case is wanted while a sure loss takes more cases than this.
const FEW_CASES: usize = 16;
/// The most cases that are added for one solution in one subtask.
const MOST_CASES: usize = 100;
/// The most cases that are played again. Without copies, a sure loss needs more different ones.
const MOST_MEASURED: usize = 8;
const MOST_MEASURED_WITHOUT_COPIES: usize = 30;

/// What counts as a loss.
#[derive(Clone, Copy)]
pub enum LossKind {
    Rejection,
    /// A rejection, or less than the full share of a subtask.
    AnyPoints,
}

impl LossKind {
    pub fn is_shown_by(self, cause: &Cause) -> bool {
        match self {
            Self::Rejection => !cause.is_accepted(),
            Self::AnyPoints => share_of(cause) < 1.0,
        }
    }
}

/// The losses of one solution in one group.
pub struct MeasuredLosses {
    kind: LossKind,
    /// The index of the solution in the set.
    solution: usize,
    group: Option<DeclaredSubtask>,
    /// The case files of a one-file judge can be told apart by a last line, and so can be repeated.
    may_repeat: bool,
    /// On how many cases of the set the solution has lost.
    pub losses_in_set: usize,
    /// The cases that were played again, each with its first loss.
    cases: Vec<(Case, Outcome)>,
    /// How those plays went.
    replays: Vec<FailureShare>,
}

impl MeasuredLosses {
    /// Measures the losses that the set has already, unless they are so many that there is no doubt.
    pub fn in_set(
        set: &TestSet<'_>,
        solution: usize,
        group: Option<DeclaredSubtask>,
        kind: LossKind,
        may_repeat: bool,
    ) -> Result<Self> {
        let lost = Vec::from_iter(
            set.results_in(solution, group)
                .filter(|(_, result)| kind.is_shown_by(&result.outcome.cause)),
        );
        let mut losses = Self {
            kind,
            solution,
            group,
            may_repeat,
            losses_in_set: lost.len(),
            cases: Vec::new(),
            replays: Vec::new(),
        };
        // Half of the measurements are left for what a search finds.
        for (case, result) in lost.into_iter().take(MOST_MEASURED / 2) {
            if losses.wants_more() {
                losses.measure(set, case.to_case(), result.outcome.clone())?;
            }
        }
        Ok(losses)
    }

    /// Plays again a case on which the solution has lost with this outcome.
    pub fn measure(&mut self, set: &TestSet<'_>, case: Case, outcome: Outcome) -> Result<()> {
        let (deadline, mut share) = (Instant::now() + TIME_FOR_REPLAYS, FailureShare::default());
        let (judge, program, kind) = (set.judge, &set.solutions[self.solution].program, self.kind);
        judge.engine.pool.in_order(
            (0..REPLAYS).take_while(|&play| play < LEAST_REPLAYS || Instant::now() < deadline),
            |worker, _, _| judge.play(worker, program, &case),
            |played| {
                share += FailureShare {
                    failed: kind.is_shown_by(&played.outcome.cause).into(),
                    plays: 1,
                };
                Ok(ControlFlow::Continue(()))
            },
        )?;
        self.cases.push((case, outcome));
        self.replays.push(share);
        Ok(())
    }

    /// Whether a further case is worth measuring.
    pub fn wants_more(&self) -> bool {
        let (most_cases, most_measured) = if self.may_repeat {
            (FEW_CASES, MOST_MEASURED)
        } else {
            (MOST_CASES, MOST_MEASURED_WITHOUT_COPIES)
        };
        self.losses_in_set < CONVINCING_LOSSES
            && self.replays.len() < most_measured
            && killing_choice(&self.replays, self.may_repeat, most_cases).is_none()
    }

    /// How many cases have been played again.
    pub fn measured(&self) -> usize {
        self.cases.len()
    }

    /// The replays of the case that lost most often, if any was measured.
    pub fn worst_replays(&self) -> Option<FailureShare> {
        self.replays.iter().copied().max_by_key(|share| share.failed)
    }

    /// Adds the cases that make a loss all but sure. Returns false if no number of them would.
    pub fn make_sure(&self, set: &mut TestSet<'_>) -> Result<bool> {
        if self.losses_in_set >= CONVINCING_LOSSES {
            return Ok(true);
        }
        let Some(choice) = killing_choice(&self.replays, self.may_repeat, MOST_CASES) else {
            return Ok(false);
        };
        let (name, cases_before) = (set.solutions[self.solution].name.clone(), set.cases.len());
        let case_name = format!("kills-{}", files::stem_of(name.as_ref()));
        let mut killers = Vec::new();
        for (number, &index) in (1..).zip(&choice) {
            let input = self.cases[index].0.input.bytes()?;
            let input = if self.may_repeat && number > 1 { copy_of(&input, number) } else { input };
            killers.push(SetCase::new(&case_name, input, self.group));
        }
        let first = set.add(killers)?[0];
        let (outcome, replays) = (&self.cases[choice[0]].1, self.replays[choice[0]]);
        // The solution may have been lucky just now, and its label must not rest on that.
        let result = &mut set.solutions[self.solution].results[first];
        if !self.kind.is_shown_by(&result.outcome.cause) {
            *result = PlayedCase { outcome: outcome.clone(), dialogue: None };
        }
        let case_name = set.cases[first].to_case().name;
        let note = match choice.len() {
            1 if set.cases.len() == cases_before => return Ok(true),
            1 => format!(
                "the search found a case on which {name} gets {}; it is {case_name}",
                outcome.cause.verdict()
            ),
            cases => format!(
                "{name} loses on {case_name} in {} of {}, so the package has {cases} such cases",
                replays.failed,
                count(replays.plays, "play")
            ),
        };
        set.judge.engine.send(&Event::Note(&note)).map(|()| true)
    }
}

/// The copy with this number of a case file, which may itself be a copy.
fn copy_of(input: &[u8], number: usize) -> Vec<u8> {
    let lines = input.split_inclusive(|&byte| byte == b'\n');
    let original = lines.filter(|line| !line.starts_with(COPY_MARK.as_bytes())).flatten();
    original.copied().chain(format!("{COPY_MARK}{number}\n").into_bytes()).collect()
}
