//! Waits for several pipes and sockets at once.

use std::os::fd::BorrowedFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};

/// Something that [`wait`] can wait for, such as data in a pipe or the end of a program.
#[derive(Clone, Copy)]
pub struct WaitEvent<'a> {
    descriptor: BorrowedFd<'a>,
    flags: PollFlags,
}

impl<'a> WaitEvent<'a> {
    pub(in crate::os) fn readable(descriptor: BorrowedFd<'a>) -> Self {
        Self { descriptor, flags: PollFlags::IN }
    }

    pub(super) fn writable(descriptor: BorrowedFd<'a>) -> Self {
        Self { descriptor, flags: PollFlags::OUT }
    }
}

/// Sleeps until an event happens or the time is up, and tells for each event whether it has
/// happened. An entry that is `None` never happens. The call may also return early with no event.
pub fn wait(events: &[Option<WaitEvent<'_>>], timeout: Option<Duration>) -> Vec<bool> {
    let mut descriptors: Vec<PollFd<'_>> = events
        .iter()
        .flatten()
        .map(|event| PollFd::from_borrowed_fd(event.descriptor, event.flags))
        .collect();
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    // After a failure no descriptor is ready, and every caller tries again.
    let _ = rustix::event::poll(&mut descriptors, timeout.as_ref());
    let mut ready = descriptors.iter().map(|descriptor| !descriptor.revents().is_empty());
    events.iter().map(|event| event.is_some() && ready.next() == Some(true)).collect()
}
