//! Running a package's own submissions: to check their labels, and to derive its time limit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use super::label::Submission;
use super::{Marks, Package};
use crate::error::{Error, ErrorKind, Result};
use crate::files::Fingerprint;
use crate::kit::verdict::Verdict;
use crate::run::build::{Builder, Recipe};
use crate::run::campaign::{Campaign, Entry, Shard, Step};
use crate::run::case::Case;
use crate::run::event::{Event, LabelCheck, Plan, Record, Sink, Standing, Summary, Task};
use crate::run::limits::{Settings, seconds};
use crate::run::pool::Pool;
use crate::run::sandbox::Sandbox;
use crate::run::station::{Arbiter, Station};
use crate::run::store::Store;
use crate::text::count;

/// The limit for accepted submissions while the real one is unknown.
pub(super) const TIME_WHILE_DERIVING: Duration = Duration::from_secs(60);

/// Gives the command that repeats a submission's failure under these settings.
pub type RepeatLine<'a> = &'a (dyn Fn(&Record, &Settings) -> String + Sync);

pub struct Verifier<'a> {
    pub package: &'a Package,
    pub arbiter: &'a Arbiter,
    pub builder: &'a Builder,
    pub sandbox: Option<&'a Sandbox>,
    pub store: &'a Store,
    pub folder: PathBuf,
    pub settings: Settings,
    /// Otherwise the time limit in `settings` is only a default.
    pub time_is_stated: bool,
    pub repeat: RepeatLine<'a>,
}

#[derive(Default)]
struct Tally {
    summary: Summary,
    matched: u64,
    missed: u64,
    skipped: u64,
    judge_failed: bool,
    /// Of the accepted cases so far. The submissions that bound the time limit are run first.
    slowest: Option<Duration>,
}

impl Verifier<'_> {
    pub fn verify(
        mut self,
        judge: &str,
        shard: Shard,
        pool: &mut Pool,
        sink: &mut dyn Sink,
    ) -> Result<Summary> {
        let submissions = &self.package.submissions;
        if submissions.is_empty() {
            return Err(Error::input(format!("{judge} has no submission to verify")));
        }
        if shard.count > 1 && !self.time_is_stated {
            return Err(Error::input(
                "each shard would derive its own time limit; give one with --time-limit",
            ));
        }
        let own: Vec<&Submission> = (0..)
            .zip(submissions)
            .filter(|(index, _)| shard.owns(*index))
            .map(|(_, own)| own)
            .collect();
        let runnable = own.iter().filter(|submission| !submission.rules.is_empty()).count();
        sink.send(&Event::Begin(&Plan {
            task: Task::Verify,
            judge: judge.to_owned(),
            solutions: own.iter().map(|submission| submission.name.clone()).collect(),
            cases: Some((runnable * self.package.cases.len()) as u64),
            name_width: 0,
            limits: self.time_is_stated.then_some(self.settings.limits),
            seed: None,
            groups: self.package.leaf_groups().iter().map(|group| group.name.clone()).collect(),
        }))?;
        let (first, rest): (Vec<_>, Vec<_>) =
            own.iter().partition(|submission| !self.time_is_stated && submission.bounds_time_limit);
        let mut tally = Tally::default();
        if !self.time_is_stated {
            self.settings.limits.time = self.derive(&first, &mut tally, pool, sink)?;
        }
        self.check(&rest, &self.settings, &mut tally, pool, sink)?;

        let Tally { summary, matched, missed, skipped, judge_failed, .. } = tally;
        let skips = if skipped > 0 { format!(", {skipped} skipped") } else { String::new() };
        let incomplete = matched + missed == 0 && skipped > 0 && shard.count == 1;
        let verdict = match (judge_failed, missed) {
            (true, _) => Some(Verdict::JudgeError),
            (_, 0) => (!incomplete).then_some(Verdict::Accepted),
            _ => Some(Verdict::WrongAnswer),
        };
        Ok(Summary {
            verdict,
            message: format!("{matched} of {} earned{skips}", count(matched + missed, "label")),
            incomplete,
            ..summary
        })
    }

    /// The limit for a package that states none. Only notes reach `sink`.
    pub fn derive_time_limit(&self, pool: &mut Pool, sink: &mut dyn Sink) -> Result<Duration> {
        struct NotesOnly<'a>(&'a mut dyn Sink);
        impl Sink for NotesOnly<'_> {
            fn send(&mut self, event: &Event<'_>) -> Result<()> {
                if matches!(event, Event::Note(_)) { self.0.send(event) } else { Ok(()) }
            }
        }
        sink.send(&Event::Status("timing the accepted submissions"))?;
        let accepted: Vec<&Submission> = self
            .package
            .submissions
            .iter()
            .filter(|submission| submission.bounds_time_limit)
            .collect();
        self.derive(&accepted, &mut Tally::default(), pool, &mut NotesOnly(sink))
    }

    fn derive(
        &self,
        accepted: &[&Submission],
        tally: &mut Tally,
        pool: &mut Pool,
        sink: &mut dyn Sink,
    ) -> Result<Duration> {
        let mut generous = self.settings;
        generous.limits.time = TIME_WHILE_DERIVING;
        self.check(accepted, &generous, tally, pool, sink)?;
        let super::StatedLimits { time_multiplier, time_resolution, .. } = self.package.limits;
        let (limit, reason) = match tally.slowest {
            Some(slowest) => {
                let steps =
                    (slowest.as_secs_f64() * time_multiplier / time_resolution).ceil().max(1.0);
                let limit = super::duration(
                    steps * time_resolution,
                    "the derived time limit",
                    &self.package.root,
                )?;
                (
                    limit,
                    format!(
                        "{time_multiplier} times the slowest accepted run ({}), rounded up",
                        seconds(slowest)
                    ),
                )
            }
            None => (
                self.settings.limits.time,
                "the default, since no accepted submission passes".to_owned(),
            ),
        };
        sink.send(&Event::Note(&format!(
            "the package states no time limit, so it is {}: {reason}",
            seconds(limit)
        )))?;
        Ok(limit)
    }

    fn check(
        &self,
        submissions: &[&Submission],
        settings: &Settings,
        tally: &mut Tally,
        pool: &mut Pool,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        let package = self.package;
        sink.send(&Event::Status(&format!("building {}", count(submissions.len(), "submission"))))?;
        let entries = pool.map(submissions.iter(), |_, submission| {
            let program = match submission.rules.is_empty() {
                true => Err(Error::new(
                    ErrorKind::NoToolchain,
                    format!("`{}` is no label that says what it must get", submission.label),
                )),
                false => self.builder.build(
                    &package
                        .recipe(Recipe { alone: true, ..submission.recipe.clone() }, self.sandbox),
                ),
            };
            Ok(Entry { name: submission.name.clone(), program })
        })?;
        let stopping = package
            .leaf_groups()
            .into_iter()
            .enumerate()
            .filter(|(_, group)| group.stops_at_rejection());
        let stop_groups: BTreeMap<usize, usize> = stopping
            .flat_map(|(number, group)| group.cases().map(move |case| (case, number)))
            .collect();
        let campaign = Campaign {
            arbiter: self.arbiter,
            cases: &package.cases,
            settings,
            store: self.store,
            folder: self.folder.clone(),
            suffix: String::new(),
            stop_group: &|case| stop_groups.get(&case).copied(),
            twins: &twins(&package.cases)?,
            shard: Shard::WHOLE,
        };
        let (mut current, mut marks, mut said, mut station) =
            (0, Marks::default(), BTreeSet::new(), Station::default());
        campaign.judge(pool, &entries, |step| match step {
            Step::Case(index, mut record) => {
                let (submission, outcome) = (submissions[current], &record.outcome);
                marks.add(index, outcome);
                said.extend((0..).zip(&submission.rules).filter_map(|(number, rule)| {
                    (rule.covers(&record.case)
                        && outcome.judge_message.contains(rule.message.as_ref()?))
                    .then_some(number)
                }));
                if outcome.ruling.is_accepted() {
                    tally.slowest = tally.slowest.max(Some(outcome.cpu));
                } else {
                    record.repeat = Some((self.repeat)(&record, settings));
                }
                sink.send(&Event::Case(&record))
            }
            Step::Done(entry, mut standing, trouble) => {
                current = entry + 1;
                let (marks, said) = (std::mem::take(&mut marks), std::mem::take(&mut said));
                let check = self.check_label(
                    submissions[entry],
                    &mut standing,
                    trouble,
                    &marks,
                    &said,
                    &mut station,
                )?;
                tally.add(&standing, &check);
                standing.label = Some(check);
                sink.send(&Event::Solution(&standing))
            }
        })
    }

    fn check_label(
        &self,
        submission: &Submission,
        standing: &mut Standing,
        trouble: Option<Error>,
        marks: &Marks,
        said: &BTreeSet<usize>,
        station: &mut Station,
    ) -> Result<LabelCheck> {
        let mut check = LabelCheck {
            expected: submission.label.clone(),
            matches: None,
            mismatches: Vec::new(),
            groups: Vec::new(),
        };
        let is_asked_for = |verdict| submission.rules.iter().any(|rule| rule.asks_for(verdict));
        match trouble.map_or_else(|| self.package.grade(marks, station), Err) {
            Err(error) => match error.kind {
                ErrorKind::Cancelled => return Err(error),
                ErrorKind::NoToolchain => return Ok(check),
                ErrorKind::Compile if is_asked_for(Verdict::CompileError) => {}
                ErrorKind::Compile | ErrorKind::Input => check.mismatches.push(error.to_string()),
                ErrorKind::Judge => {
                    (standing.verdict, standing.message) =
                        (Some(Verdict::JudgeError), error.to_string());
                    check.mismatches.push(error.to_string());
                }
            },
            Ok(grades) => {
                let grade_of = |name: &String| {
                    grades
                        .groups
                        .get(name)
                        .map_or((None, None), |grade| (Some(grade.verdict), grade.score))
                };
                check.groups =
                    self.package.leaf_groups().iter().map(|group| grade_of(&group.name)).collect();
                standing.score = grades.whole.score;
                if standing.verdict == Some(Verdict::JudgeError)
                    && !is_asked_for(Verdict::JudgeError)
                {
                    check.mismatches.push(format!("the judge failed on {}", standing.message));
                } else {
                    standing.verdict = Some(grades.whole.verdict);
                    let rules = submission.rules.iter().enumerate();
                    check.mismatches.extend(rules.flat_map(|(number, rule)| {
                        rule.breaches(&self.package.cases, marks, &grades, said.contains(&number))
                    }));
                }
            }
        }
        Ok(LabelCheck { matches: Some(check.mismatches.is_empty()), ..check })
    }
}

impl Tally {
    fn add(&mut self, standing: &Standing, check: &LabelCheck) {
        self.summary.cases += standing.cases;
        self.summary.passed += standing.passed;
        match check.matches {
            Some(true) => self.matched += 1,
            Some(false) => self.missed += 1,
            None => self.skipped += 1,
        }
        self.judge_failed |=
            standing.verdict == Some(Verdict::JudgeError) && check.matches == Some(false);
    }
}

/// For each case that has an identical one, the first of them.
fn twins(cases: &[Case]) -> Result<BTreeMap<usize, usize>> {
    fn files(case: &Case) -> impl Iterator<Item = &std::path::Path> {
        case.input.path().into_iter().chain(case.answer.as_deref())
    }
    // Only cases that agree in all else are read.
    let mut alike: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, case) in cases.iter().enumerate() {
        let sizes: Vec<_> =
            files(case).map(|path| path.metadata().map(|meta| meta.len()).ok()).collect();
        alike
            .entry((sizes, &case.judge_arguments, &case.solution_arguments, &case.solution_files))
            .or_default()
            .push(index);
    }
    let mut twins = BTreeMap::new();
    for indices in alike.into_values().filter(|indices| indices.len() > 1) {
        let mut firsts = BTreeMap::new();
        for index in indices {
            let mut contents = Fingerprint::default();
            files(&cases[index]).try_for_each(|path| contents.add_file(path).map(drop))?;
            let first = *firsts.entry(contents.hex()).or_insert(index);
            if first != index {
                twins.extend([(first, first), (index, first)]);
            }
        }
    }
    Ok(twins)
}
