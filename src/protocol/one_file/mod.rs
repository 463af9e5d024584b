//! A one-file judge: a program on one of colloq's kits, which draws its own cases.
//!
//! The kit is called with `MODE CASE FOLDER`, where the mode is a [`KitMode`]. Each run leaves a
//! [`KitReport`] in the folder.

pub mod adversary;
mod backtrace;
mod drawing;
mod report;
mod runs;
mod secret;
mod source;

use std::ffi::OsString;
use std::time::Duration;

pub use drawing::DrawResult;
pub use report::Abilities;
use report::{KitEnding, KitReport};
use runs::{KitMode, KitRunner, judge_fault, ruling_without_report};
pub use source::JudgeSource;

use super::interactor::Interactor;
use super::judge_files::JudgeFiles;
use super::printed::closing_rejection;
use super::recorded::RecordedDialogue;
use super::trial::{JudgeSide, Protocol, Trial};
use crate::draws::drawer::{ValueDrawer, ValueOrigin};
use crate::draws::picks::{self, Picks};
use crate::draws::record::DrawRecord;
use crate::draws::search::rivals::{ReplayResult, RivalWalk};
use crate::error::{Error, Result};
use crate::model::cancel::Scheduler;
use crate::model::case::{Case, Input};
use crate::model::cause::{Cause, JudgeFault, Ruling};
use crate::model::finding::Advice;
use crate::model::limits::JudgeLimits;
use crate::model::outcome::Outcome;
use crate::model::pick::PickLists;
use crate::model::recipe::Recipe;
use crate::os::ExitStatus;
use crate::process::program::Program;
use crate::process::runner::Runner;
use crate::session::LinkAccess;
use crate::text::{self, decode};

/// Each pass goes through the earlier ones again, so very many would take too long.
const MOST_PASSES: u32 = 100;
/// A judge that restarts the solution leaves the input of its next pass in this file.
const NEXT_PASS: &str = "nextpass.in";
/// The time limit for drawing several cases in one process. Slower cases are drawn one by one.
const LONGEST_BATCH: Duration = Duration::from_secs(2);
/// The warning for a judge that has picked although its drawn case has no seed.
const UNSEEN_PICK: &str = "colloq did not find the judge's call of pick() in its code, so all drawn cases have the same seed; \
                           call pick() by that name in the judge's own file";
/// The Python kit's stack grows with each rival that one process tries.
const MOST_RIVALS_IN_PROCESS: u64 = 64;

#[derive(Clone)]
pub struct OneFileJudge {
    pub interactor: Interactor,
    pub source: JudgeSource,
    /// The mode in which it talks to a solution.
    playing: KitMode,
    /// The number of the subtask whose cases it draws, if it has subtasks.
    pub subtask: usize,
}

impl Protocol for OneFileJudge {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        let case = trial.assignment.case;
        let files = JudgeFiles::for_next_case(&mut trial.runners.judge)?;
        let case_file = plain_text(&case.input.bytes()?);
        let input = Input::text(&*case_file);
        files.write_input(&input)?;
        if !case.is_drawn && !self.check_case(trial, &files)? {
            return Ok(());
        }
        let report = self.play_passes(trial, &files)?;
        report.add_counts_to(&mut trial.outcome);
        trial.artifacts.picks = report.picks();
        if case.is_drawn
            && !trial.artifacts.picks.is_empty()
            && Picks::of_case_file(&case_file).1.seed.is_none()
        {
            trial.outcome.warnings.push(UNSEEN_PICK.to_owned());
        }
        if trial.outcome.cause.is_accepted() {
            // A judge that prints `WA` and then returns has accepted by mistake.
            let log = &trial.outcome.printed.judge_stderr;
            let Some(words) = closing_rejection(log, &trial.transcript) else { return Ok(()) };
            trial.outcome.cause = judge_fault(JudgeFault::AcceptsButSays(words)).into();
        }
        self.explain_failure(trial, &files, &report);

        // Later passes have added to the copy of the input, so it is written again.
        files.write_input(&input)?;
        let checked = self.runner_in(trial, &files).run_alone(KitMode::Check)?;
        trial.outcome.secret = secret::of_test(&self.source, &checked.listing, report.test);
        // A judge that was killed has left no report of its play. When it runs alone, it tells its
        // subtask, and reveals at least what comes before its first read.
        let revealed = match checked.report {
            Ok(alone) if report.ending.is_none() => {
                trial.outcome.subtask = alone.subtask();
                alone.revealed
            }
            _ => report.revealed,
        };
        let picks = &trial.artifacts.picks;
        trial.outcome.secret.extend(secret::of_play(picks, &revealed, report.test));
        trial.artifacts.witness = with_picks_listed(&case_file, picks);
        Ok(())
    }
}

impl OneFileJudge {
    pub fn new(recipe: &Recipe, program: &Program, arguments: &[OsString]) -> Result<Self> {
        let interactor = Interactor { program: program.clone(), arguments: arguments.to_vec() };
        Ok(Self {
            interactor,
            source: JudgeSource::read(recipe)?,
            playing: KitMode::Play,
            subtask: 1,
        })
    }

    /// The same judge, which lets a solution go on far past its budget.
    pub fn counting(&self) -> Self {
        Self { playing: KitMode::Count, ..self.clone() }
    }

    /// The same judge, which draws the cases of the subtask with this number.
    pub fn in_subtask(&self, number: usize) -> Self {
        Self { subtask: number, ..self.clone() }
    }

    /// Runs the judge up to its first read, with values from `origin`. Fails if it asks for values that
    /// cannot exist.
    pub fn draw(
        &self,
        origin: ValueOrigin,
        runner: &mut Runner,
        limits: JudgeLimits,
        scheduler: &dyn Scheduler,
    ) -> Result<DrawResult> {
        let files = JudgeFiles::for_next_case(runner)?;
        let mut kit = self.runner(runner, &files, limits, scheduler);
        let drawer = drawing::serve_draws(&mut kit, KitMode::Draw, origin, &mut |_, _| None)?;
        let report = KitReport::read(&files.report());
        Ok(match report.ending {
            Some(KitEnding::Discarded) => DrawResult::RuledOut { line: Some(report.line), drawer },
            Some(KitEnding::Accepted) => DrawResult::Whole(drawer),
            Some(KitEnding::Mistake) if drawer.has_refused => {
                return Err(Error::judge(kit.ruling_on_mistake(&report).to_string()));
            }
            Some(KitEnding::Mistake) => DrawResult::Broken(drawer, kit.ruling_on_mistake(&report)),
            _ => DrawResult::Broken(drawer, judge_fault(JudgeFault::GaveNoReport)),
        })
    }

    /// Draws several cases in one process, since starting one takes longer than a tiny case. Returns
    /// the first few, perhaps none. [`Self::draw`] can find out what is wrong with the next. The line of
    /// an `assume` is not known here.
    pub fn draw_several(
        &self,
        mut origins: impl Iterator<Item = ValueOrigin>,
        runner: &mut Runner,
        limits: JudgeLimits,
        scheduler: &dyn Scheduler,
    ) -> Result<Vec<DrawResult>> {
        let limits = JudgeLimits { time: limits.time.min(LONGEST_BATCH), ..limits };
        let files = JudgeFiles::for_next_case(runner)?;
        let mut kit = self.runner(runner, &files, limits, scheduler);
        let mut results = Vec::new();
        let Some(first) = origins.next() else { return Ok(results) };
        let mut next_case = |drawer, ending| {
            results.push(match ending? {
                KitEnding::Accepted => DrawResult::Whole(drawer),
                KitEnding::Discarded => DrawResult::RuledOut { line: None, drawer },
                _ => return None,
            });
            origins.next()
        };
        // An error comes again when its case is drawn alone.
        let _ = drawing::serve_draws(&mut kit, KitMode::Draws, first, &mut next_case);
        scheduler.check().map(|()| results)
    }

    /// The values that the judge draws from a case file. Returns `None` if the file does not fit, or
    /// is of another subtask.
    pub fn record_of(
        &self,
        case: &Case,
        runner: &mut Runner,
        limits: JudgeLimits,
        scheduler: &dyn Scheduler,
    ) -> Result<Option<DrawRecord>> {
        let files = JudgeFiles::for_next_case(runner)?;
        let case_file = plain_text(&case.input.bytes()?);
        files.write_input(&Input::text(&*case_file))?;
        let traced = drawing::serve_trace(&mut self.runner(runner, &files, limits, scheduler));
        scheduler.check()?;
        let report = KitReport::read(&files.report());
        let fits = report.ending == Some(KitEnding::Accepted)
            && report.subtask().is_none_or(|subtask| subtask.number == self.subtask);
        let record = if fits { traced.ok() } else { None };
        Ok(record.map(|record| DrawRecord { picks: Picks::of_case_file(&case_file).1, ..record }))
    }

    /// Plays a recorded dialogue to the judge on each secret that the walk offers.
    pub fn try_rivals(
        &self,
        walk: &mut RivalWalk,
        dialogue: &RecordedDialogue,
        runner: &mut Runner,
        limits: JudgeLimits,
        scheduler: &dyn Scheduler,
    ) -> Result<()> {
        let files = JudgeFiles::for_next_case(runner)?;
        files.write_recording(dialogue)?;
        let mut kit = self.runner(runner, &files, limits, scheduler);
        let origin_of = |walk: &RivalWalk| walk.offer().cloned().map(ValueOrigin::Edited);
        while let Some(first) = origin_of(walk) {
            let mut tries = 0;
            let mut next_case = |drawer: ValueDrawer, ending| {
                walk.advance(match ending {
                    Some(KitEnding::Accepted) => ReplayResult::Accepted(drawer.record),
                    Some(KitEnding::Rejected(_)) => ReplayResult::Rejected,
                    _ => ReplayResult::Unfit,
                });
                tries += 1;
                if tries < MOST_RIVALS_IN_PROCESS { origin_of(walk) } else { None }
            };
            let served = drawing::serve_draws(&mut kit, KitMode::Rivals, first, &mut next_case);
            scheduler.check()?;
            // The judge has failed on the first secret of its process, so that secret is to blame.
            match (tries, served) {
                (0, Ok(_)) => walk.advance(ReplayResult::Unfit),
                // A judge that hangs on one secret might hang on many, so the walk is given up.
                (0, Err(_)) => break,
                _ => {}
            }
        }
        Ok(())
    }

    /// Asks the compiled judge what it can do. A C++ judge is run on this case to find out.
    pub fn abilities(
        &self,
        case: &Case,
        runner: &mut Runner,
        limits: JudgeLimits,
        scheduler: &dyn Scheduler,
    ) -> Result<Abilities> {
        let files = JudgeFiles::for_next_case(runner)?;
        files.write_input(&case.input)?;
        match self.runner(runner, &files, limits, scheduler).run_alone(KitMode::Describe)?.report {
            Ok(report) => Ok(report.abilities()),
            Err(ruling) => Err(Error::judge(format!("on case {}, {ruling}", case.name))),
        }
    }

    fn runner<'a>(
        &'a self,
        runner: &'a mut Runner,
        files: &'a JudgeFiles,
        limits: JudgeLimits,
        scheduler: &'a dyn Scheduler,
    ) -> KitRunner<'a> {
        KitRunner {
            judge: &self.interactor,
            source: &self.source,
            subtask: self.subtask,
            runner,
            files,
            limits,
            scheduler,
        }
    }

    fn runner_in<'a>(&'a self, trial: &'a mut Trial<'_>, files: &'a JudgeFiles) -> KitRunner<'a> {
        let limits = trial.assignment.settings.judge_limits;
        self.runner(&mut trial.runners.judge, files, limits, trial.assignment.scheduler)
    }

    /// Has the judge read a case file, and tells whether it got through its draws. If not, its
    /// fault becomes the trial's outcome. Fails if the file does not fit the draws.
    fn check_case(&self, trial: &mut Trial<'_>, files: &JudgeFiles) -> Result<bool> {
        let traced = drawing::serve_trace(&mut self.runner_in(trial, files));
        let report = KitReport::read(&files.report());
        match report.ending {
            Some(KitEnding::Accepted) => return traced.map(|_| true),
            Some(KitEnding::CaseDoesNotFit) => {
                let case = trial.assignment.case;
                let name = case.input.path().map_or_else(|| case.name.clone(), text::name);
                return Err(Error::input(format!("{name}, {}", report.message)));
            }
            _ => {}
        }
        // The judge has failed. A run that lists its draws shows how, and on which values.
        let run = self.runner_in(trial, files).run_alone(KitMode::Check)?;
        match run.report {
            Ok(_) => Err(traced
                .err()
                .unwrap_or_else(|| Error::judge("the judge failed only once as it read the case"))),
            Err(fault) => {
                KitReport::read(&files.report()).add_counts_to(&mut trial.outcome);
                let test = secret::last_test(&run.listing);
                trial.outcome.secret = secret::of_test(&self.source, &run.listing, test);
                trial.outcome.cause = fault.into();
                Ok(false)
            }
        }
    }

    /// Plays every pass, and returns the report of the last.
    fn play_passes(&self, trial: &mut Trial<'_>, files: &JudgeFiles) -> Result<KitReport> {
        let report_path = files.report();
        let read =
            |status, stderr: &str| read_ruling(&KitReport::read(&report_path), status, stderr);
        loop {
            let launch = self.runner_in(trial, files).launch(self.playing)?;
            let is_accepted =
                trial.play(JudgeSide::Interactor(launch.into(), LinkAccess::Stdio, &read))?;
            advise_if_judge_prints(&mut trial.outcome);
            let report = KitReport::read(&report_path);
            if !is_accepted || report.ending != Some(KitEnding::NextPass) {
                return Ok(report);
            }
            if trial.passes == MOST_PASSES {
                let fault = JudgeFault::AsksForTooManyPasses { allowed: MOST_PASSES };
                trial.outcome.cause = judge_fault(fault).into();
                return Ok(report);
            }
            files.replace_input_with(&files.path(NEXT_PASS))?;
        }
    }

    /// Adds what the report tells of a failure: the judge's own mistake, how far it had read, and
    /// in which test it was.
    fn explain_failure(&self, trial: &mut Trial<'_>, files: &JudgeFiles, report: &KitReport) {
        if trial.outcome.cause.ruling().is_some() {
            if report.ending == Some(KitEnding::Mistake) {
                trial.outcome.cause = self.runner_in(trial, files).ruling_on_mistake(report).into();
            } else if report.ending == Some(KitEnding::CaseDoesNotFit) {
                let fault = JudgeFault::DrawsDiffer(report.message.clone());
                trial.outcome.cause = judge_fault(fault).into();
            }
        }
        if report.ending.is_some() {
            trial.transcript.unread.add_buffered(report.unread_bytes);
        }
        if report.test != secret::NO_TEST {
            let cause = trial.outcome.cause.clone().into();
            trial.outcome.cause =
                Cause::InTest { number: report.test, of: report.test_count, cause };
            trial.transcript.last_test = Some(report.test_dialogue);
        }
    }
}

/// The case file with the picks that a play has made in place of those that it lists. Returns `None` if
/// that changes nothing, or if the kit may have left some picks out of its report.
fn with_picks_listed(case_file: &str, made: &PickLists) -> Option<String> {
    let (draws, listed) = Picks::of_case_file(case_file);
    let made = Picks { seed: listed.seed, lists: made.clone() };
    if !(1..picks::MOST_REPORTED).contains(&made.count()) {
        return None;
    }
    let line_end = if draws.is_empty() || draws.ends_with('\n') { "" } else { "\n" };
    Some(format!("{draws}{line_end}{made}")).filter(|text| text != case_file)
}

fn read_ruling(report: &KitReport, status: ExitStatus, stderr: &str) -> Ruling {
    match (report.ruling(), status) {
        // Without glibc, the C++ kit does not learn what `main` has returned, and reports AC.
        (Some(ruling), ExitStatus::Code(code)) if ruling.is_accepted() && code != 0 => judge_fault(
            JudgeFault::Failed(format!("exit status {code} is no verdict; use reject()")),
        ),
        (Some(ruling), _) => ruling,
        (None, _) => ruling_without_report(status, stderr),
    }
}

/// What a judge prints by itself goes to its log. So in a deadlock that the solution's buffer does
/// not explain, a log suggests that the judge printed a reply instead of sending it through the
/// kit.
fn advise_if_judge_prints(outcome: &mut Outcome) {
    if outcome.cause.is_deadlock_despite_flushing() && !outcome.printed.judge_stderr.is_empty() {
        outcome.cause = Cause::Advised(outcome.cause.clone().into(), Advice::JudgePrints);
    }
}

/// A case file without what editors and web pages add to it. The kits know only spaces and LF.
fn plain_text(bytes: &[u8]) -> String {
    text::plain_spaces(&text::plain_line_ends(&decode(bytes)))
}

/// Runs the parsers of reports, listings and source lines, for the fuzzer.
#[cfg(fuzzing)]
pub fn parse_all(source: &str, report: &str) {
    let parsed = KitReport::parse(report);
    let _ = (parsed.ruling(), with_picks_listed(source, &parsed.picks()));
    for is_python in [true, false] {
        let source = JudgeSource { name: String::new(), text: source.to_owned(), is_python };
        secret::of_test(&source, report, 1);
    }
}
