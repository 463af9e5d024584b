//! Working on several cores, with results in order.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::interrupt;
use super::station::{Job, Station};
use crate::error::{Error, Result};

/// How far the work may run ahead of a slow item. It bounds the results held in memory.
const MOST_AHEAD: usize = 512;
/// How many dialogues may sleep for each one that runs, where that is allowed.
const SLEEPERS_PER_JOB: usize = 7;

/// Whoever handed out a piece of work, as the work sees them.
pub trait Supervisor {
    /// Fails once the work is no longer wanted.
    fn check_in(&self) -> Result<()>;

    /// Is told that the work has gone to sleep, and needs no core.
    fn rest(&self) {}
}

impl<F: Fn() -> Result<()>> Supervisor for F {
    fn check_in(&self) -> Result<()> {
        self()
    }
}

pub struct Pool {
    jobs: Vec<Job>,
    /// One for each thread. Those beyond the jobs wait for a dialogue to fall asleep.
    stations: Vec<Station>,
}

impl Pool {
    /// Without `jobs`, one for each core that this process may use.
    pub fn new(jobs: Option<NonZero<usize>>) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let jobs = jobs.map_or(cores, NonZero::get);
        Self {
            jobs: (0..jobs).map(|_| Job::new(jobs < cores)).collect(),
            stations: (0..jobs).map(|_| Station::default()).collect(),
        }
    }

    /// Lets further cases start while others sleep towards their wall limit.
    pub fn overlap_sleepers(&mut self) {
        self.stations.resize_with(self.jobs.len() * (1 + SLEEPERS_PER_JOB), Station::default);
    }

    /// Gives `consume` the result of `work` on each item, in order, until either fails or
    /// `consume` breaks. Work that calls [`Station::occupy`] stays on one core.
    pub fn in_order<T, R: Send>(
        &mut self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Station, T, &dyn Supervisor) -> Result<R> + Sync,
        consume: impl FnMut(R) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        let workers = items.size_hint().1.unwrap_or(usize::MAX);
        let queue = Queue {
            items: Some(items),
            taken: 0,
            finished: BTreeMap::new(),
            delivered: 0,
            consume,
            failure: None,
            free_jobs: Vec::new(),
        };
        let shared = Shared {
            queue: Mutex::new(queue),
            changed: Condvar::new(),
            stopped: AtomicBool::new(false),
        };
        std::thread::scope(|scope| {
            for (index, station) in self.stations.iter_mut().take(workers).enumerate() {
                let worker =
                    Worker { shared: &shared, job: Cell::new(self.jobs.get(index).cloned()) };
                let work = &work;
                scope.spawn(move || worker.serve(station, work));
            }
        });
        lock(&shared.queue).failure.take().map_or(Ok(()), Err)
    }

    /// The results of `work` on every item.
    pub fn map<T, R: Send>(
        &mut self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Station, T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let mut results = Vec::new();
        let keep = |result| {
            results.push(result);
            Ok(ControlFlow::Continue(()))
        };
        self.in_order(items, |station, item, _| work(station, item), keep)?;
        Ok(results)
    }
}

struct Shared<I, R, C> {
    queue: Mutex<Queue<I, R, C>>,
    changed: Condvar,
    stopped: AtomicBool,
}

struct Queue<I, R, C> {
    /// `None` once they have all been taken.
    items: Option<I>,
    taken: usize,
    /// Results that wait for an earlier one.
    finished: BTreeMap<usize, Result<R>>,
    delivered: usize,
    consume: C,
    failure: Option<Error>,
    free_jobs: Vec<Job>,
}

impl<I, R, C: FnMut(R) -> Result<ControlFlow<()>>> Queue<I, R, C> {
    fn deliver(&mut self) -> ControlFlow<()> {
        while let Some(result) = self.finished.remove(&self.delivered) {
            self.delivered += 1;
            result.and_then(&mut self.consume).unwrap_or_else(|error| {
                self.failure = Some(error);
                ControlFlow::Break(())
            })?;
        }
        ControlFlow::Continue(())
    }
}

struct Worker<'a, I, R, C> {
    shared: &'a Shared<I, R, C>,
    job: Cell<Option<Job>>,
}

impl<I: Iterator, R, C: FnMut(R) -> Result<ControlFlow<()>>> Worker<'_, I, R, C> {
    fn serve(
        self,
        station: &mut Station,
        work: &impl Fn(&mut Station, I::Item, &dyn Supervisor) -> Result<R>,
    ) {
        let Shared { queue, changed, stopped } = self.shared;
        while let Some((index, item)) = self.next_item(station) {
            let result = self.check_in().and_then(|()| work(station, item, &self));
            let mut queue = lock(queue);
            queue.finished.insert(index, result);
            // Whoever finishes the next item in order consumes it, which spares a wake-up.
            if !stopped.load(Ordering::Relaxed) && queue.deliver().is_break() {
                stopped.store(true, Ordering::Relaxed);
            }
            changed.notify_all();
        }
    }

    /// Waits for a job and for room ahead.
    fn next_item(&self, station: &mut Station) -> Option<(usize, I::Item)> {
        let (mut queue, mut job) = (lock(&self.shared.queue), self.job.take());
        loop {
            if self.shared.stopped.load(Ordering::Relaxed) || queue.items.is_none() {
                return None;
            }
            job = job.or_else(|| queue.free_jobs.pop());
            if let Some(job) = job.take_if(|_| queue.taken < queue.delivered + MOST_AHEAD) {
                station.assign(&job);
                self.job.set(Some(job));
                let item =
                    queue.items.as_mut().and_then(Iterator::next).map(|item| (queue.taken, item));
                queue.taken += 1;
                queue.items.take_if(|_| item.is_none());
                return item;
            }
            queue = self.shared.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
    }
}

impl<I, R, C> Supervisor for Worker<'_, I, R, C> {
    fn check_in(&self) -> Result<()> {
        if self.shared.stopped.load(Ordering::Relaxed) {
            Err(Error::cancelled())
        } else {
            interrupt::check()
        }
    }

    fn rest(&self) {
        if let Some(job) = self.job.take() {
            lock(&self.shared.queue).free_jobs.push(job);
            self.shared.changed.notify_all();
        }
    }
}

/// Nobody is left waiting for a worker that has gone, by a panic too.
impl<I, R, C> Drop for Worker<'_, I, R, C> {
    fn drop(&mut self) {
        let _queue = lock(&self.shared.queue);
        self.shared.stopped.fetch_or(std::thread::panicking(), Ordering::Relaxed);
        self.shared.changed.notify_all();
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn results_come_in_order_until_the_consumer_breaks() {
        let mut seen = Vec::new();
        let consume = |item| {
            seen.push(item);
            Ok(if item == 2000 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        Pool::new(NonZero::new(4)).in_order(0.., |_, item, _| Ok(item), consume).unwrap();
        assert_eq!(seen, (0..=2000).collect::<Vec<_>>());
    }

    #[test]
    fn sleepers_make_room_for_more_work() {
        let (mut pool, all_started, mut done) = (Pool::new(NonZero::new(1)), Barrier::new(4), 0);
        pool.overlap_sleepers();
        let work = |_: &mut Station, _, supervisor: &dyn Supervisor| {
            supervisor.rest();
            Ok(all_started.wait().is_leader())
        };
        let consume = |_| {
            done += 1;
            Ok(ControlFlow::Continue(()))
        };
        pool.in_order(0..4, work, consume).unwrap();
        assert_eq!(done, 4);
    }
}
