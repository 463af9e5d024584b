//! Judging solutions on a list of cases.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use super::case::Case;
use super::event::{Record, Standing};
use super::interrupt;
use super::limits::Settings;
use super::pool::{Pool, Supervisor, lock};
use super::program::Program;
use super::station::{Arbiter, Station, Trial};
use super::store::{self, Store};
use crate::error::{Error, ErrorKind, Result};
use crate::kit::verdict::Verdict;

/// A solution, built or not.
#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub program: Result<Program>,
}

/// Part `index`, counted from 0, of `count` parts of the work.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub fn owns(self, item: u64) -> bool {
        item % self.count == self.index
    }

    /// How many of the first `items` it owns.
    pub fn share_of(self, items: u64) -> u64 {
        items.saturating_sub(self.index).div_ceil(self.count)
    }
}

pub struct Campaign<'a> {
    pub arbiter: &'a Arbiter,
    pub cases: &'a [Case],
    pub settings: &'a Settings,
    pub store: &'a Store,
    /// Where the files go, within the store, and what each file's name ends in.
    pub folder: PathBuf,
    pub suffix: String,
    /// A failure skips the later cases that have the same number here.
    pub stop_group: &'a (dyn Fn(usize) -> Option<usize> + Sync),
    /// For cases that have an identical twin: the first of them. Twins are run once.
    pub twins: &'a BTreeMap<usize, usize>,
    /// Splits the pairs of a solution and a case.
    pub shard: Shard,
}

pub enum Step {
    /// The case's index, and its record.
    Case(usize, Box<Record>),
    /// The entry's index, its standing, and what kept it from being judged.
    Done(usize, Box<Standing>, Option<Error>),
}

/// What the workers share about one solution.
#[derive(Default)]
struct Progress {
    first_failures: Mutex<BTreeMap<usize, usize>>,
    twins: BTreeMap<usize, OnceLock<Result<Record>>>,
    error: OnceLock<()>,
}

/// Also abandons a case once an earlier one has failed.
struct Unless<'a> {
    is_skipped: &'a dyn Fn() -> bool,
    supervisor: &'a dyn Supervisor,
}

impl Supervisor for Unless<'_> {
    fn check_in(&self) -> Result<()> {
        if (self.is_skipped)() { Err(Error::cancelled()) } else { self.supervisor.check_in() }
    }

    fn rest(&self) {
        self.supervisor.rest();
    }
}

impl Campaign<'_> {
    /// The steps come in order, and are the same however many jobs there are.
    pub fn judge(
        &self,
        pool: &mut Pool,
        entries: &[Entry],
        mut step: impl FnMut(Step) -> Result<()> + Send,
    ) -> Result<()> {
        let total = self.cases.len();
        let items = entries.iter().enumerate().flat_map(|(entry, Entry { program, .. })| {
            let twins = self.twins.values().map(|&first| (first, OnceLock::new())).collect();
            let progress = Arc::new(Progress { twins, ..Progress::default() });
            let own = (0..total).filter(move |case| {
                program.is_ok() && self.shard.owns((entry * total + case) as u64)
            });
            own.map(Some).chain([None]).map(move |case| (entry, case, Arc::clone(&progress)))
        });
        let work = |station: &mut Station,
                    (entry, case, progress): (usize, Option<usize>, Arc<Progress>),
                    supervisor: &dyn Supervisor| {
            let record = case
                .map(|case| self.judge_case(station, &entries[entry], case, &progress, supervisor));
            interrupt::check().map(|()| (entry, case.zip(record), progress))
        };
        let (mut current, mut trouble) = (None, None);
        pool.in_order(items, work, |(entry, judged, progress)| {
            let Entry { name, program } = &entries[entry];
            let standing = current.get_or_insert_with(|| Standing::new(name));
            match judged {
                Some((case, _)) if trouble.is_some() || self.is_skipped(case, &progress) => {}
                Some((case, Ok(record))) => {
                    standing.add(&record);
                    step(Step::Case(case, record.into()))?;
                }
                Some((_, Err(error))) => {
                    progress.error.get_or_init(|| ());
                    trouble = Some(error);
                }
                None => {
                    let trouble = trouble.take().or_else(|| program.as_ref().err().cloned());
                    if let Some(error) = &trouble {
                        standing.verdict =
                            (error.kind == ErrorKind::Compile).then_some(Verdict::CompileError);
                        standing.message = error.to_string();
                    }
                    step(Step::Done(entry, current.take().unwrap_or_default().into(), trouble))?;
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    fn is_skipped(&self, case: usize, progress: &Progress) -> bool {
        let first_failure = (self.stop_group)(case)
            .and_then(|group| lock(&progress.first_failures).get(&group).copied());
        progress.error.get().is_some() || first_failure.is_some_and(|first| first < case)
    }

    fn judge_case(
        &self,
        station: &mut Station,
        entry: &Entry,
        index: usize,
        progress: &Progress,
        supervisor: &dyn Supervisor,
    ) -> Result<Record> {
        let case = &self.cases[index];
        let while_wanted = Unless { is_skipped: &|| self.is_skipped(index, progress), supervisor };
        while_wanted.check_in()?;
        let mut run = |supervisor: &dyn Supervisor| {
            station.occupy();
            let solution = entry.program.as_ref().map_err(Error::clone)?;
            let judged = station.judge(
                self.arbiter,
                Trial { solution, case, settings: self.settings, supervisor },
            )?;
            let stem = self.folder.join(store::file_name(&entry.name)).join(store::file_name(
                &format!("{}{}", case.origin.as_ref().unwrap_or(&case.name), self.suffix),
            ));
            Ok(self.store.keep(&stem, &entry.name, case, judged, false))
        };
        let record = match self.twins.get(&index).and_then(|first| progress.twins.get(first)) {
            // A twin may be wanted later even if this case is not.
            Some(shared) => Record {
                case: case.name.clone(),
                ..shared.get_or_init(|| run(supervisor)).clone()?
            },
            None => run(&while_wanted)?,
        };
        if let Some(group) =
            (self.stop_group)(index).filter(|_| !record.outcome.ruling.is_accepted())
        {
            lock(&progress.first_failures)
                .entry(group)
                .and_modify(|first| *first = index.min(*first))
                .or_insert(index);
        }
        Ok(record)
    }
}
