//! Working on several cores, with results in order.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::interrupt;
use super::station::Station;
use crate::error::{Error, Result};

/// How far the work may run ahead of a slow item. It bounds the results held in memory.
const MOST_AHEAD: usize = 512;

/// Fails once the work is no longer wanted.
pub type CheckIn<'a> = &'a dyn Fn() -> Result<()>;

pub struct Pool {
    stations: Vec<Station>,
}

struct Queue<I, R, C> {
    items: I,
    taken: usize,
    /// Results that wait for an earlier one.
    finished: BTreeMap<usize, Result<R>>,
    delivered: usize,
    consume: C,
    failure: Option<Error>,
}

impl Pool {
    /// Without `jobs`, one for each core that this process may use.
    pub fn new(jobs: Option<NonZero<usize>>) -> Self {
        let jobs =
            jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
        Self { stations: std::iter::repeat_with(Station::default).take(jobs).collect() }
    }

    /// Gives `consume` the result of `work` on each item, in order, until either fails or
    /// `consume` breaks. Work that calls [`Station::occupy`] stays on one core.
    pub fn in_order<T, R: Send>(
        &mut self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Station, T, CheckIn<'_>) -> Result<R> + Sync,
        consume: impl FnMut(R) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        let workers = items.size_hint().1.unwrap_or(usize::MAX);
        let queue = Queue {
            items: items.fuse(),
            taken: 0,
            finished: BTreeMap::new(),
            delivered: 0,
            consume,
            failure: None,
        };
        let (queue, room, stopped) = (Mutex::new(queue), Condvar::new(), AtomicBool::new(false));
        let is_stopped = || stopped.load(Ordering::Relaxed);
        let check_in = || if is_stopped() { Err(Error::cancelled()) } else { interrupt::check() };
        // Whoever finishes the next item in order consumes it, which spares a thread's wake-up.
        let serve = |station: &mut Station| {
            let _stop_others = StopOnPanic(&stopped, &room);
            let mut shared = lock(&queue);
            loop {
                let too_far = |queue: &mut Queue<_, _, _>| {
                    queue.taken >= queue.delivered + MOST_AHEAD && !is_stopped()
                };
                shared = room.wait_while(shared, too_far).unwrap_or_else(PoisonError::into_inner);
                let Some(item) = (!is_stopped()).then(|| shared.items.next()).flatten() else {
                    return;
                };
                let index = shared.taken;
                shared.taken += 1;
                drop(shared);
                let result = check_in().and_then(|()| work(station, item, &check_in));
                shared = lock(&queue);
                shared.finished.insert(index, result);
                if !is_stopped() && shared.deliver().is_break() {
                    stopped.store(true, Ordering::Relaxed);
                }
                room.notify_all();
            }
        };
        std::thread::scope(|scope| {
            for station in self.stations.iter_mut().take(workers) {
                scope.spawn(|| serve(station));
            }
        });
        lock(&queue).failure.take().map_or(Ok(()), Err)
    }

    /// The results of `work` on every item.
    pub fn map<T, R: Send>(
        &mut self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Station, T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let mut results = Vec::new();
        self.in_order(
            items,
            |station, item, _| work(station, item),
            |result| {
                results.push(result);
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(results)
    }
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

/// Keeps the other workers from waiting for a result that will never come.
struct StopOnPanic<'a>(&'a AtomicBool, &'a Condvar);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.store(true, Ordering::Relaxed);
            self.1.notify_all();
        }
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
