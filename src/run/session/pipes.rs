//! Our ends of the pipes, which never block.

use std::collections::VecDeque;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::io::Errno;

use crate::error::{Context, Result};

pub const CHUNK: usize = 64 << 10;

/// The reading end and the writing end.
pub fn pipe() -> Result<(OwnedFd, OwnedFd)> {
    let (reader, writer) = std::io::pipe().cannot("open a pipe")?;
    Ok((reader.into(), writer.into()))
}

/// Reads what a program writes.
#[derive(Default)]
pub struct Inlet(Option<OwnedFd>);

impl Inlet {
    /// Returns the program's end too.
    pub fn open() -> Result<(Self, OwnedFd)> {
        let (reader, writer) = pipe()?;
        Ok((Self::of(reader), writer))
    }

    pub fn of(reader: OwnedFd) -> Self {
        Self(rustix::io::ioctl_fionbio(&reader, true).is_ok().then_some(reader))
    }

    pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.0.as_ref().map(AsFd::as_fd)
    }

    pub fn has_ended(&self) -> bool {
        self.0.is_none()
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

/// Writes what a program reads, and queues what its pipe has no room for.
pub struct Outlet {
    writer: Option<OwnedFd>,
    /// The program's end. While we hold it, no writer gets `SIGPIPE`.
    reader: OwnedFd,
    backlog: VecDeque<Vec<u8>>,
    queued: usize,
    closing: bool,
    written: u64,
}

impl Outlet {
    pub fn open() -> Result<Self> {
        let (reader, writer) = pipe()?;
        rustix::io::ioctl_fionbio(&writer, true).cannot("set up a pipe")?;
        Ok(Self::of(reader, Some(writer)))
    }

    pub fn of(reader: OwnedFd, writer: Option<OwnedFd>) -> Self {
        Self { writer, reader, backlog: VecDeque::new(), queued: 0, closing: false, written: 0 }
    }

    pub fn program_end(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }

    /// The descriptor to wait on, while something is queued.
    pub fn awaiting_room(&self) -> Option<BorrowedFd<'_>> {
        self.writer.as_ref().filter(|_| self.queued > 0).map(AsFd::as_fd)
    }

    pub fn queued(&self) -> usize {
        self.queued
    }

    fn in_pipe(&self) -> u64 {
        rustix::io::ioctl_fionread(&self.reader).unwrap_or(0)
    }

    pub fn is_all_read(&self) -> bool {
        self.queued == 0 && self.in_pipe() == 0
    }

    /// Grows whenever the program reads.
    pub fn consumed(&self) -> u64 {
        self.written.saturating_sub(self.in_pipe())
    }

    pub fn send(&mut self, mut bytes: &[u8]) {
        if self.closing || bytes.is_empty() {
            return;
        }
        if self.queued == 0 {
            bytes = &bytes[self.write(bytes)..];
        }
        self.queued += bytes.len();
        for piece in bytes.chunks(CHUNK) {
            match self.backlog.back_mut() {
                Some(last) if last.len() + piece.len() <= last.capacity() => {
                    last.extend_from_slice(piece)
                }
                _ => {
                    let mut block = Vec::with_capacity(if piece.len() < CHUNK / 4 {
                        CHUNK
                    } else {
                        piece.len()
                    });
                    block.extend_from_slice(piece);
                    self.backlog.push_back(block);
                }
            }
        }
    }

    /// Writes as much of the queue as fits, and tells whether any did.
    pub fn flush(&mut self) -> bool {
        let before = self.queued;
        while let Some(mut block) = self.backlog.pop_front() {
            let length = self.write(&block);
            self.queued -= length;
            if length < block.len() {
                block.drain(..length);
                self.backlog.push_front(block);
                break;
            }
        }
        if self.closing && self.queued == 0 {
            self.writer = None;
        }
        self.queued < before
    }

    fn write(&mut self, bytes: &[u8]) -> usize {
        let length = self
            .writer
            .as_ref()
            .map_or(bytes.len(), |writer| rustix::io::write(writer, bytes).unwrap_or(0));
        self.written += length as u64;
        length
    }

    /// Gives the program EOF, after what is queued.
    pub fn close(&mut self) {
        self.closing = true;
        self.flush();
    }

    /// For a program that has ended: drops the queue, and all that is sent from now on.
    pub fn abandon(&mut self) {
        self.backlog.clear();
        self.queued = 0;
        self.close();
    }

    /// Reads the pipe in place of its program.
    pub fn take_over(&self) -> Inlet {
        self.reader.try_clone().map(Inlet::of).unwrap_or_default()
    }
}
