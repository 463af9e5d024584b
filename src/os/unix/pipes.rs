//! colloq's ends of pipes, which never block, and waiting for several at once.

use std::fs::File;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::Errno;

use crate::error::{Context, Result};
use crate::os::native;

/// The most that one read takes.
const CHUNK: usize = 64 << 10;

/// A file or the end of a pipe, to become one of a program's standard streams.
pub struct Handle(pub(super) OwnedFd);

impl From<File> for Handle {
    fn from(file: File) -> Self {
        Self(file.into())
    }
}

/// The reading end and the writing end.
fn pipe() -> Result<(OwnedFd, OwnedFd)> {
    let (reader, writer) = std::io::pipe().cannot("open a pipe")?;
    Ok((reader.into(), writer.into()))
}

fn unread(reader: impl AsFd) -> u64 {
    rustix::io::ioctl_fionread(reader).unwrap_or(0)
}

/// Reads what a program writes. The default has ended.
#[derive(Default)]
pub struct PipeReader(Option<OwnedFd>);

impl PipeReader {
    /// Also returns the program's end.
    pub fn open() -> Result<(Self, Handle)> {
        let (reader, writer) = pipe()?;
        Ok((Self::of(reader), Handle(writer)))
    }

    fn of(reader: OwnedFd) -> Self {
        Self(rustix::io::ioctl_fionbio(&reader, true).is_ok().then_some(reader))
    }

    /// Happens when there is something to read, or the pipe has ended.
    pub fn readable(&self) -> Option<Event<'_>> {
        self.0.as_ref().map(|reader| Event::readable(reader.as_fd()))
    }

    pub fn has_ended(&self) -> bool {
        self.0.is_none()
    }

    pub fn unread(&self) -> u64 {
        self.0.as_ref().map_or(0, unread)
    }

    /// Replaces the contents of `chunk` with what there is to read.
    pub fn read(&mut self, chunk: &mut Vec<u8>) {
        chunk.clear();
        chunk.reserve(CHUNK);
        let Some(reader) = &self.0 else { return };
        match rustix::io::read(reader, rustix::buffer::spare_capacity(chunk)) {
            Ok(1..) | Err(Errno::AGAIN | Errno::INTR) => {}
            Ok(0) | Err(_) => self.0 = None,
        }
    }

    /// Hands over all that is there now.
    pub fn drain(&mut self, chunk: &mut Vec<u8>, mut take: impl FnMut(&[u8])) {
        // A pipe holds at most this many, so a writer that never pauses cannot keep us here.
        for _ in 0..16 {
            self.read(chunk);
            if chunk.is_empty() {
                return;
            }
            take(chunk);
        }
    }
}

/// Writes what a program reads.
pub struct PipeWriter {
    writer: Option<OwnedFd>,
    /// While colloq holds the program's end too, no writer finds the pipe broken.
    reader: Handle,
}

impl PipeWriter {
    pub fn open() -> Result<Self> {
        let (reader, writer) = pipe()?;
        rustix::io::ioctl_fionbio(&writer, true).cannot("set up a pipe")?;
        Ok(Self { writer: Some(writer), reader: Handle(reader) })
    }

    /// A large pipe that another program writes to, through the handle that is returned. Its
    /// reader gets EOF once that program and [`Self::close`] have both closed it.
    pub fn shared() -> Result<(Self, Handle)> {
        let (reader, writer) = pipe()?;
        native::enlarge_pipe(reader.as_fd());
        let theirs = Handle(writer.try_clone().cannot("set up a pipe")?);
        Ok((Self { writer: Some(writer), reader: Handle(reader) }, theirs))
    }

    pub fn program_end(&self) -> &Handle {
        &self.reader
    }

    /// Happens when the pipe has room.
    pub fn writable(&self) -> Option<Event<'_>> {
        self.writer.as_ref().map(|writer| Event(writer.as_fd(), PollFlags::OUT))
    }

    /// Happens when the pipe holds something.
    pub fn filled(&self) -> Event<'_> {
        Event::readable(self.reader.0.as_fd())
    }

    /// How much of what was written the program has not read.
    pub fn unread(&self) -> u64 {
        unread(&self.reader.0)
    }

    /// Writes as much as fits, and returns how much that is.
    pub fn write(&mut self, bytes: &[u8]) -> usize {
        self.writer.as_ref().map_or(0, |writer| rustix::io::write(writer, bytes).unwrap_or(0))
    }

    pub fn close(&mut self) {
        self.writer = None;
    }

    /// Reads the pipe in place of its program, which must not read again.
    pub fn take_over(&self) -> PipeReader {
        self.reader.0.try_clone().map(PipeReader::of).unwrap_or_default()
    }
}

/// Something to wait for.
#[derive(Clone, Copy)]
pub struct Event<'a>(BorrowedFd<'a>, PollFlags);

impl<'a> Event<'a> {
    pub(super) fn readable(descriptor: BorrowedFd<'a>) -> Self {
        Self(descriptor, PollFlags::IN)
    }
}

/// Sleeps until an event happens or the time is up, and tells for each whether it has happened.
/// It may also wake early with none.
pub fn wait(events: &[Option<Event<'_>>], timeout: Option<Duration>) -> Vec<bool> {
    let mut descriptors: Vec<PollFd<'_>> =
        events.iter().flatten().map(|event| PollFd::from_borrowed_fd(event.0, event.1)).collect();
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    // After a failure no descriptor is ready, and every caller tries again.
    let _ = rustix::event::poll(&mut descriptors, timeout.as_ref());
    let mut ready = descriptors.iter().map(|descriptor| !descriptor.revents().is_empty());
    events.iter().map(|event| event.is_some() && ready.next() == Some(true)).collect()
}
