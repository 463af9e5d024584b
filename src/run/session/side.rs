//! One program in a dialogue, and the ways in which it can fail by itself.

use std::os::fd::{AsFd, BorrowedFd};
use std::time::Instant;

use super::pipes::Inlet;
use crate::error::Result;
use crate::kit::verdict::Verdict;
use crate::run::blame::Ruling;
use crate::run::capture::Capture;
use crate::run::keeper::{Keeper, Launch, Running, Status};
use crate::run::limits::{JudgeLimits, Limits, seconds};
use crate::run::sys::Snapshot;

pub struct Side<'k> {
    pub running: Running<'k>,
    pub started: Instant,
    pub stderr: Capture,
    stderr_pipe: Inlet,
    chunk: Vec<u8>,
}

impl<'k> Side<'k> {
    pub fn start(
        keeper: &'k mut Keeper,
        launch: Launch,
        stdin: BorrowedFd<'_>,
        stdout: BorrowedFd<'_>,
    ) -> Result<Self> {
        let (stderr_pipe, stderr) = Inlet::open()?;
        let running = keeper.start(launch, [stdin, stdout, stderr.as_fd()])?;
        Ok(Self {
            running,
            started: Instant::now(),
            stderr: Capture::default(),
            stderr_pipe,
            chunk: Vec::new(),
        })
    }

    /// Its stderr, and its keeper's notices.
    pub fn interests(&self) -> [Option<BorrowedFd<'_>>; 2] {
        [self.stderr_pipe.descriptor(), self.running.notices()]
    }

    pub fn serve(
        &mut self,
        has_stderr: bool,
        has_notice: bool,
        mut echo: impl FnMut(&[u8]),
    ) -> Result<()> {
        if has_notice {
            self.running.hear()?;
        }
        if has_stderr || has_notice && self.running.exit.is_some() {
            self.stderr_pipe.drain(&mut self.chunk, |bytes| {
                self.stderr.push(bytes);
                echo(bytes);
            });
        }
        Ok(())
    }

    /// The solution's memory or CPU limit, if it has passed one.
    pub fn overrun(&self, limits: &Limits) -> Option<Ruling> {
        if self.running.memory_kib > limits.memory_kib() {
            let message =
                format!("the solution used more than its {} MiB of memory", limits.memory_mib);
            Some(Ruling::new(Verdict::MemoryLimit, message))
        } else if self.running.cpu > limits.time {
            let message =
                format!("the solution used more than its {} of CPU time", seconds(limits.time));
            Some(Ruling::new(Verdict::TimeLimit, message))
        } else {
            None
        }
    }

    /// What was wrong with a solution that has ended.
    pub fn failure(&self, limits: &Limits) -> Option<Ruling> {
        self.overrun(limits).or_else(|| match self.running.exit?.status {
            Status::Code(0) | Status::Stopped => None,
            Status::Signal(libc::SIGXFSZ) => Some(too_much_output(limits)),
            status => Some(Ruling::new(
                Verdict::RuntimeError,
                format!("the solution {status}{}", likely_cause(status)),
            )),
        })
    }

    pub fn judge_overrun(&self, limits: &JudgeLimits) -> Option<Ruling> {
        (self.running.memory_kib > limits.memory_kib()).then(|| {
            let message = format!(
                "the interactor used more than its {} MiB of memory (--judge-memory-limit)",
                limits.memory_mib
            );
            Ruling::new(Verdict::JudgeError, message)
        })
    }
}

fn likely_cause(status: Status) -> &'static str {
    match status {
        Status::Signal(libc::SIGSEGV) => " (a bad memory access)",
        Status::Signal(libc::SIGABRT) => " (a failed assertion or an uncaught exception)",
        Status::Signal(libc::SIGFPE) => " (a division by zero)",
        _ => "",
    }
}

pub fn too_much_output(limits: &Limits) -> Ruling {
    Ruling::new(
        Verdict::OutputLimit,
        format!("the solution wrote more than its {} MiB of output", limits.output_mib),
    )
}

pub fn too_idle(limits: &Limits, last_seen: Snapshot) -> Ruling {
    let doing = match last_seen {
        Snapshot { writes: true, .. } => " while it sent queries faster than the judge read them",
        Snapshot { running: true, .. } => "",
        Snapshot { reads: true, .. } => {
            " while it waited for input that was not coming; check that it flushes"
        }
        Snapshot { opaque: true, .. } => "; it may be in a deadlock, so check that it flushes",
        _ => " while it slept",
    };
    Ruling::new(
        Verdict::IdleLimit,
        format!("the solution reached the wall limit of {}{doing}", seconds(limits.wall_time())),
    )
}
