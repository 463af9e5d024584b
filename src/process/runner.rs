//! Runs one program after another under a supervisor, each with private folders.

use std::fmt;
use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::capture::OutputCapture;
use super::{python_hook, sandbox};
use crate::error::{Error, ErrorContext, Result};
use crate::files::{self, MIB};
use crate::model::cancel::Scheduler;
use crate::model::cause::JudgeOverrun;
use crate::model::limits::JudgeLimits;
use crate::os::{
    self, ExitStatus, Handle, HardLimits, Launch, ProcessTree, SandboxQuota, Supervisor,
};
use crate::text::seconds;

/// The largest file that a program may write under `run_to_completion`. Its stdout counts as a
/// file.
const LARGEST_FILE: u64 = 1024 * MIB;

/// How often `run_to_completion` checks whether its program is idle.
const IDLE_TICK: Duration = Duration::from_millis(50);

/// The files that stand for standard streams are made in this folder, within the supervisor's.
const STREAMS_FOLDER: &str = "streams";

// The indices of a program's standard streams.
const STDIN: usize = 0;
const STDOUT: usize = 1;
const STDERR: usize = 2;

/// Starts programs through a supervisor, which is a process that kills all that is left of them.
/// The runner starts the supervisor when it is first needed, and again if it has been killed.
#[derive(Default)]
pub struct Runner {
    /// The files that `run_to_completion` uses as stdin, stdout and stderr. They are reused,
    /// because making new ones takes as long as a tiny program runs.
    streams: Vec<File>,
    /// Dropping the supervisor removes the folder that holds `streams`. So this field must be
    /// declared after `streams`, which closes those files first.
    supervisor: Option<Supervisor>,
    /// The folder that holds colloq's `sitecustomize.py`, which Python imports when it starts. It
    /// lies within the supervisor's folder.
    python_hook: Option<PathBuf>,
}

impl Runner {
    /// The supervisor, if one has been started.
    pub fn supervisor(&self) -> Option<&Supervisor> {
        self.supervisor.as_ref()
    }

    fn ready(&mut self) -> Result<&mut Supervisor> {
        let supervisor = match self.supervisor.take().filter(Supervisor::is_usable) {
            Some(running) => running,
            None => {
                self.python_hook = None;
                let started = Supervisor::start()?;
                files::clear_folder(&started.folder().join(STREAMS_FOLDER), &[])?;
                self.streams.clear();
                started
            }
        };
        Ok(self.supervisor.insert(supervisor))
    }

    /// An empty folder that lasts as long as the runner.
    pub fn fresh_folder(&mut self, name: &str) -> Result<PathBuf> {
        self.folder_with(name, &[])
    }

    /// Like `fresh_folder`, but keeps the entries named in `reused`. The caller will overwrite
    /// them.
    pub fn folder_with(&mut self, name: &str, reused: &[&str]) -> Result<PathBuf> {
        let folder = self.folder(name)?;
        if os::is_crowded(&folder) {
            remove_in_background(&folder);
        }
        files::clear_folder(&folder, reused).map(|()| folder)
    }

    /// Where the folder of this name is, or will be once it is made.
    pub fn folder(&mut self, name: &str) -> Result<PathBuf> {
        Ok(self.ready()?.folder().join(name))
    }

    /// Starts a program with this stdin, stdout and stderr.
    pub fn spawn(&mut self, mut launch: Launch, stdio: [&Handle; 3]) -> Result<ProcessTree<'_>> {
        let parent = self.ready()?.folder().to_owned();
        let hook = match self.python_hook.take() {
            Some(installed) => installed,
            None => python_hook::install(&parent)?,
        };
        python_hook::add_to(&mut launch, self.python_hook.insert(hook));
        if launch.confinement.as_ref().is_some_and(|confined| confined.role.came_with_problem()) {
            // A script may open its streams again, as in `echo 7 > /dev/stdout`.
            sandbox::allow_writing(&mut launch, &parent.join(STREAMS_FOLDER));
        }
        self.ready()?.spawn(launch, stdio)
    }

    /// Runs a program that gets all its input at once: a compiler, a checker, a generator or a
    /// grader. `limits.time` limits its CPU time, and separately the time for which it is idle.
    pub fn run_to_completion(
        &mut self,
        launch: Launch,
        input: &[u8],
        limits: JudgeLimits,
        scheduler: &dyn Scheduler,
    ) -> Result<Finished> {
        let stdio =
            [self.stream(STDIN, input)?, self.stream(STDOUT, b"")?, self.stream(STDERR, b"")?];
        let hard_limits = HardLimits { cpu: limits.time, memory_kib: limits.memory_kib() };
        let launch =
            Launch { file_bytes: Some(LARGEST_FILE), hard_limits: Some(hard_limits), ..launch };
        let mut tree = self.spawn(launch, stdio.map(Handle::from).each_ref())?;
        wait_for_exit(&mut tree, limits.time, scheduler)?;
        let exit = tree.stop()?;
        drop(tree);
        let status = match exit.status {
            _ if exit.memory_kib > limits.memory_kib() => {
                Err(JudgeOverrun::MemoryMib(limits.memory_mib))
            }
            ExitStatus::Stopped => Err(JudgeOverrun::Time(limits.time)),
            status => Ok(status),
        };
        self.check_room()?;
        let stdout = self.streams[STDOUT].try_clone().cannot("open a temporary file")?;
        Ok(Finished { status, stdout, stderr: captured(&self.streams[STDERR]) })
    }

    /// Fails if the temporary folder is full. A program's output is in a file there, and not every
    /// program notices a write that fails.
    fn check_room(&mut self) -> Result<()> {
        if !self.supervisor().is_some_and(|supervisor| files::is_disk_full(supervisor.folder())) {
            return Ok(());
        }
        // Callers run their programs in the folder `scratch`. Emptying it and closing the streams
        // frees the disk space that the program took.
        let _ = self.fresh_folder("scratch");
        self.streams.clear();
        Err(Error::input(format!(
            "the temporary folder {} is full (No space left on device); TMPDIR names another place",
            std::env::temp_dir().display()
        )))
    }

    /// The file for one of the standard streams, with these contents and at its start.
    fn stream(&mut self, number: usize, contents: &[u8]) -> Result<File> {
        let folder = self.folder(STREAMS_FOLDER)?;
        if self.streams.len() == number {
            self.streams.push(tempfile::tempfile_in(&folder).writing(&folder)?);
        }
        let file = &self.streams[number];
        refill(file, contents).and_then(|()| file.try_clone()).writing(&folder)
    }
}

/// Moves a folder aside and removes it on a thread, so that no later program pays for that time. The
/// supervisor removes what is left at its end. If the folder cannot be moved, it stays.
fn remove_in_background(folder: &Path) {
    let Ok(aside) = tempfile::tempdir_in(files::folder_of(folder)) else { return };
    if std::fs::rename(folder, aside.path().join("removed")).is_ok() {
        let aside = aside.keep();
        let _ = std::thread::Builder::new().spawn(move || files::remove(&aside));
    }
}

fn refill(mut file: &File, contents: &[u8]) -> std::io::Result<()> {
    file.set_len(0)?;
    file.rewind()?;
    file.write_all(contents)?;
    file.rewind()
}

/// Waits until the program ends, or has been idle for longer than `most_idle`. Time in which it
/// runs is bounded by its CPU limit instead, and time in which it waits for a core is not counted.
fn wait_for_exit(
    tree: &mut ProcessTree<'_>,
    most_idle: Duration,
    scheduler: &dyn Scheduler,
) -> Result<()> {
    let mut idle = Duration::ZERO;
    while tree.exit().is_none() && idle <= most_idle {
        let began = Instant::now();
        tree.wait(IDLE_TICK)?;
        scheduler.check()?;
        let waited = began.elapsed();
        if waited >= IDLE_TICK && tree.sample().is_some_and(|sample| !sample.activity.runs) {
            // A much longer wait means that colloq itself was held up.
            idle += waited.min(2 * IDLE_TICK);
        }
    }
    Ok(())
}

/// The result of `Runner::run_to_completion`.
pub struct Finished {
    /// How it ended, or else the limit that it passed.
    pub status: Result<ExitStatus, JudgeOverrun>,
    /// This file holds the output only until the runner starts its next program.
    stdout: File,
    pub stderr: String,
}

impl Finished {
    /// What went wrong, as words that follow the program's name, such as "exited with status 1".
    pub fn failure(&self) -> Option<String> {
        match self.status {
            Ok(ExitStatus::Code(0)) => None,
            Ok(status) => Some(status.to_string()),
            Err(overrun) => Some(overrun.to_string()),
        }
    }

    /// The program's whole stdout. An error calls it by `name`.
    pub fn output(&self, name: &str, most_mib: u64) -> Result<Vec<u8>> {
        (&self.stdout).rewind().reading(name.as_ref())?;
        files::read_open(&self.stdout, name.as_ref(), most_mib)
    }

    /// The start and the end of the program's stdout, safe to print.
    pub fn stdout_text(&self) -> String {
        captured(&self.stdout)
    }
}

fn captured(mut file: &File) -> String {
    let mut capture = OutputCapture::brief();
    let _ = file.rewind().and_then(|()| std::io::copy(&mut file, &mut capture));
    capture.text()
}

/// The words follow a program's name in a sentence.
impl fmt::Display for ExitStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Code(code) => write!(f, "exited with status {code}"),
            Self::Crashed(crash) => write!(f, "died of {}", os::crash_name(crash)),
            Self::Exceeded(SandboxQuota::Tasks) => {
                write!(f, "had more than the sandbox's {} processes and threads", os::MOST_TASKS)
            }
            Self::Exceeded(SandboxQuota::Files) => {
                f.write_str("wrote more files than the sandbox holds")
            }
            Self::Stopped => f.write_str("was stopped"),
        }
    }
}

/// The words follow a program's name in a sentence.
impl fmt::Display for JudgeOverrun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::MemoryMib(mib) => write!(f, "used more than its {mib} MiB of memory"),
            Self::Time(limit) => write!(f, "did not finish in {}", seconds(limit)),
        }
    }
}
