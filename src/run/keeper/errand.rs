//! Running a program that needs no dialogue: a compiler, a checker, a generator or a grader.

use std::fs::File;
use std::io::Seek;
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use super::{Keeper, Launch, Status};
use crate::error::{Context, Result};
use crate::files::MIB;
use crate::run::capture::Capture;
use crate::run::interrupt;
use crate::run::limits::{JudgeLimits, seconds};

/// The largest file that such a program may write, its output included.
const LARGEST_FILE: u64 = 1024 * MIB;

pub struct Finished {
    /// How it ended, or which limit it passed, to continue a sentence about it.
    pub status: Result<Status, String>,
    /// Holds its output until the keeper's next errand.
    stdout: File,
    pub stderr: String,
}

impl Finished {
    /// What went wrong, to continue a sentence about the program.
    pub fn failure(&self) -> Option<String> {
        match &self.status {
            Ok(Status::Code(0)) => None,
            Ok(status) => Some(status.to_string()),
            Err(overrun) => Some(overrun.clone()),
        }
    }

    /// Its whole output, under a name for errors.
    pub fn output(&self, name: &str, most_mib: u64) -> Result<Vec<u8>> {
        (&self.stdout).rewind().reading(name.as_ref())?;
        crate::files::read_open(&self.stdout, name.as_ref(), most_mib)
    }

    pub fn stdout_text(&self) -> String {
        captured(&self.stdout)
    }
}

impl Keeper {
    pub fn complete(
        &mut self,
        launch: Launch,
        input: &[u8],
        limits: JudgeLimits,
    ) -> Result<Finished> {
        let streams = [self.stream(0, input)?, self.stream(1, b"")?, self.stream(2, b"")?];
        let launch = Launch { file_bytes: Some(LARGEST_FILE), ..launch };
        let mut running = self.start(launch, streams.each_ref().map(File::as_fd))?;
        let started = Instant::now();
        let status = loop {
            running.wait(Duration::from_millis(50))?;
            interrupt::check()?;
            if started.elapsed() > Duration::from_millis(40) {
                running.observe();
            }
            if running.memory_kib > limits.memory_kib() {
                break Err(format!("used more than {} MiB of memory", limits.memory_mib));
            } else if let Some(exit) = running.exit {
                break Ok(exit.status);
            } else if started.elapsed() > limits.time {
                break Err(format!("did not finish in {}", seconds(limits.time)));
            }
        };
        running.stop()?;
        let [_, stdout, stderr] = streams;
        Ok(Finished { status, stdout, stderr: captured(&stderr) })
    }

    fn stream(&mut self, number: usize, contents: &[u8]) -> Result<File> {
        if self.streams.len() == number {
            self.streams.push(tempfile::tempfile_in(&self.home).writing(&self.home)?);
        }
        let mut file = &self.streams[number];
        let filled = file.set_len(0).and_then(|()| file.write_all_at(contents, 0));
        filled.and_then(|()| file.rewind()).and_then(|()| file.try_clone()).writing(&self.home)
    }
}

fn captured(mut file: &File) -> String {
    let mut capture = Capture::default();
    let _ = file.rewind().and_then(|()| std::io::copy(&mut file, &mut capture));
    capture.text()
}
