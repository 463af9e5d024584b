//! Running a program that needs no dialogue: a compiler, a checker, a generator or a grader.

use std::fs::{self, File};
use std::os::fd::AsFd;
use std::path::PathBuf;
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
    pub stdout: PathBuf,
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
        let [stdin, stdout, stderr] =
            ["stdin", "stdout", "stderr"].map(|name| self.home.join(name));
        for path in [&stdin, &stdout, &stderr] {
            // Truncating a file makes ext4 flush it on close.
            let _ = fs::remove_file(path);
        }
        fs::write(&stdin, input).writing(&stdin)?;
        let streams = [
            File::open(&stdin).reading(&stdin)?,
            File::create(&stdout).writing(&stdout)?,
            File::create(&stderr).writing(&stderr)?,
        ];
        let launch = Launch { file_bytes: Some(LARGEST_FILE), ..launch };
        let mut running = self.start(launch, streams.each_ref().map(File::as_fd))?;
        let started = Instant::now();
        let status = loop {
            running.wait(Duration::from_millis(50))?;
            interrupt::check()?;
            if started.elapsed() > Duration::from_millis(40) {
                running.observe();
            }
            if running.memory_kib > limits.memory_mib.saturating_mul(1024) {
                break Err(format!("used more than {} MiB of memory", limits.memory_mib));
            } else if let Some(exit) = running.exit {
                break Ok(exit.status);
            } else if started.elapsed() > limits.time {
                break Err(format!("did not finish in {}", seconds(limits.time)));
            }
        };
        running.stop()?;
        Ok(Finished { status, stdout, stderr: captured(&stderr) })
    }
}

fn captured(path: &std::path::Path) -> String {
    let mut capture = Capture::default();
    let _ = File::open(path).and_then(|mut file| std::io::copy(&mut file, &mut capture));
    capture.text()
}
