//! The stand-in, which is the command that a testing tool starts in place of the solution.
//!
//! The stand-in sends colloq its process id and its arguments. colloq then makes three pipes that
//! are named after that id: for the tool's output, for the solution's output, and for the
//! solution's exit status.

use std::cell::RefCell;
use std::ffi::OsString;
use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::events::{WaitEvent, wait};
use super::files::plain_path;
use super::handles::open_process;
use super::pipes::{PipeReader, PipeWriter, pipe_name};
use crate::error::{ErrorContext, Result};
use crate::os::process::{ExitStatus, PipeId};

/// How long colloq and a stand-in wait for each other.
const TIMEOUT: Duration = Duration::from_secs(10);

/// colloq's end, to which each stand-in connects when the tool starts it.
pub struct StandInListener {
    name: PathBuf,
    listener: RefCell<PipeReader>,
    /// A script that starts a stand-in, so that the tool needs a command of only one word.
    pub command: PathBuf,
}

/// What colloq gets from a stand-in that has connected.
pub struct StandInConnection {
    /// The arguments that the tool added to the command.
    pub arguments: Vec<OsString>,
    pub from_tool: PipeReader,
    pub to_tool: PipeWriter,
    pub stand_in: StandIn,
}

/// colloq's handle on a stand-in that waits for the solution to end.
pub struct StandIn {
    process: OwnedHandle,
    status: PipeWriter,
}

/// The name of one of the three pipes of the stand-in with this process id.
fn pipe_for(listener_name: &Path, id: u32, purpose: &str) -> PathBuf {
    format!("{}-{id}-{purpose}", listener_name.display()).into()
}

impl StandInListener {
    /// Starts to listen. `folder` must be private and empty. The stand-in is this executable,
    /// called with the arguments `VERB PIPE -- ARGS`.
    pub fn open(folder: &Path, verb: &str) -> Result<Self> {
        let name = pipe_name(folder);
        let command = folder.join("solution.cmd");
        let executable = plain_path(&std::env::current_exe().cannot("find this executable")?);
        let executable = executable.to_string_lossy().replace('%', "%%");
        std::fs::write(&command, format!("@\"{executable}\" {verb} {} -- %*\r\n", name.display()))
            .writing(&command)?;
        Ok(Self { listener: PipeReader::named(&name)?.into(), name, command })
    }

    /// The event that a stand-in waits to be admitted. It must not be kept past [`Self::admit`],
    /// which closes its object.
    pub fn connection_waiting(&self) -> Option<WaitEvent<'_>> {
        self.listener.borrow().readable()?.without_borrow()
    }

    /// Accepts a waiting stand-in. Returns `None` if it has already gone.
    pub fn admit(&self, may_wait: &dyn Fn() -> bool) -> Option<StandInConnection> {
        let mut caller = self.listener.replace(PipeReader::named(&self.name).unwrap_or_default());
        let began = Instant::now();
        let mut message = Vec::new();
        while !caller.has_ended() && began.elapsed() < TIMEOUT && may_wait() {
            wait(&[caller.readable()], Some(TIMEOUT / 100));
            caller.drain(&mut Vec::new(), |bytes| message.extend_from_slice(bytes));
        }
        let (id, arguments) = serde_json::from_slice(&message).ok()?;
        let name = |purpose| pipe_for(&self.name, id, purpose);
        Some(StandInConnection {
            arguments,
            from_tool: PipeReader::named(&name("in")).ok()?,
            to_tool: PipeWriter::named(&name("out")).ok()?,
            stand_in: StandIn {
                process: open_process(id)?,
                status: PipeWriter::named(&name("status")).ok()?,
            },
        })
    }
}

impl StandIn {
    /// Windows does not show which pipe a thread waits for, so this id is only a placeholder.
    pub fn pipe(&self) -> PipeId {
        PipeId(0)
    }

    /// Whether the tool has killed the stand-in.
    pub fn has_gone(&self) -> bool {
        wait(&[Some(WaitEvent::signalled(self.process.as_handle()))], Some(Duration::ZERO))[0]
    }

    /// Makes the stand-in exit, with a failure if the solution had one.
    pub fn release(mut self, status: ExitStatus) {
        let code = match status {
            ExitStatus::Code(code) if code == 0 || code as u8 != 0 => code as u8,
            _ => 1,
        };
        // Wait until the status has been read, since dropping the pipe would cancel the write.
        let began = Instant::now();
        let mut is_written = false;
        while (!is_written || self.status.unread() > 0)
            && !self.has_gone()
            && began.elapsed() < TIMEOUT
        {
            is_written = is_written || self.status.write(&[code]) == 1;
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Runs as the stand-in, and returns the status to exit with.
pub fn stand_in(listener_name: &Path, arguments: &[OsString]) -> Result<u8> {
    relay_and_wait(listener_name, arguments).cannot("reach the colloq that started this tool")
}

fn relay_and_wait(listener_name: &Path, arguments: &[OsString]) -> io::Result<u8> {
    let open_to_read = |name: &Path| open_when_ready(name, File::options().read(true));
    let open_to_write = |name: &Path| open_when_ready(name, File::options().write(true));
    let id = std::process::id();
    open_to_write(listener_name)?.write_all(&serde_json::to_vec(&(id, arguments))?)?;
    let mut to_solution = open_to_write(&pipe_for(listener_name, id, "in"))?;
    let mut from_solution = open_to_read(&pipe_for(listener_name, id, "out"))?;
    let mut status = open_to_read(&pipe_for(listener_name, id, "status"))?;
    std::thread::spawn(move || io::copy(&mut io::stdin(), &mut to_solution));
    // SAFETY: nothing else in this process writes to its stdout, or closes it.
    let mut stdout = unsafe { File::from_raw_handle(io::stdout().as_raw_handle()) };
    let copier = std::thread::spawn(move || io::copy(&mut from_solution, &mut stdout));
    // If colloq closes the pipe without a status, the status is 1.
    let mut code = [1];
    let _ = status.read(&mut code);
    let _ = copier.join();
    Ok(code[0])
}

/// Opens a pipe, and keeps trying for a while, since colloq may not have made it yet.
fn open_when_ready(name: &Path, options: &OpenOptions) -> io::Result<File> {
    let began = Instant::now();
    loop {
        match options.open(name) {
            Err(_) if began.elapsed() < TIMEOUT => std::thread::sleep(Duration::from_millis(1)),
            opened => return opened,
        }
    }
}
