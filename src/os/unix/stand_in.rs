//! The stand-in, which is the command that a testing tool starts in place of the solution.
//!
//! The stand-in hands its stdin and stdout to colloq, which starts the real solution under its own
//! limits. The stand-in then waits, and exits as the solution did.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::events::{WaitEvent, wait};
use super::messages::socket_in;
use super::pipes::{PipeReader, PipeWriter};
use super::{files, messages};
use crate::error::{ErrorContext, Result};
use crate::os::native;
use crate::os::process::{ExitStatus, PipeId};

const SCRIPT: &str = "solution";
/// How long a stand-in that has connected may take to send its pipes, and in how many waits.
const HAND_OVER_TIME: Duration = Duration::from_secs(10);
const HAND_OVER_WAITS: u32 = 200;

/// colloq's end, to which each stand-in connects when the tool starts it.
pub struct StandInListener {
    listener: UnixListener,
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
    connection: UnixStream,
    /// The pipe that carries the solution's exit status. The stand-in waits on a pipe and not on
    /// the socket, so that a sample shows it waiting for the solution.
    status: File,
}

impl StandInListener {
    /// Listens in `folder`, which must be private and empty. The stand-in is this executable,
    /// called with the arguments `VERB FOLDER -- ARGS`.
    pub fn open(folder: &Path, verb: &str) -> Result<Self> {
        let socket = socket_in(folder);
        let listener = UnixListener::bind(&socket)
            .and_then(|listener| listener.set_nonblocking(true).map(|()| listener))
            .cannot(format_args!("listen at {} (TMPDIR names another place)", socket.display()))?;
        let executable = shell_quoted(&native::own_executable().cannot("find this executable")?);
        let words = [
            b"#!/bin/sh\nexec",
            &executable[..],
            verb.as_bytes(),
            &shell_quoted(folder),
            b"-- \"$@\"\n",
        ];
        let command = folder.join(SCRIPT);
        std::fs::write(&command, words.join(&b' '))
            .and_then(|()| files::make_executable(&command))
            .writing(&command)?;
        Ok(Self { listener, command })
    }

    /// The event that a stand-in waits to be admitted.
    pub fn connection_waiting(&self) -> Option<WaitEvent<'_>> {
        Some(WaitEvent::readable(self.listener.as_fd()))
    }

    /// Accepts a waiting stand-in. Returns `None` if it has already gone, or if `may_wait` has
    /// turned false before the stand-in has spoken.
    pub fn admit(&self, may_wait: &dyn Fn() -> bool) -> Option<StandInConnection> {
        let (connection, _) = self.listener.accept().ok()?;
        let spoken = [Some(WaitEvent::readable(connection.as_fd()))];
        let mut waits = (0..HAND_OVER_WAITS).take_while(|_| may_wait());
        waits.find(|_| wait(&spoken, Some(HAND_OVER_TIME / HAND_OVER_WAITS))[0])?;
        // A stand-in sends its message in one piece, so nothing more is waited for.
        connection.set_nonblocking(true).ok()?;
        let (arguments, descriptors) = messages::receive(&connection).ok()?;
        let [stdin, stdout, status]: [OwnedFd; 3] = descriptors.try_into().ok()?;
        Some(StandInConnection {
            arguments,
            from_tool: PipeReader::of(stdin),
            to_tool: PipeWriter::of(stdout),
            stand_in: StandIn { connection, status: status.into() },
        })
    }
}

/// A path as one word of a shell script.
fn shell_quoted(path: &Path) -> Vec<u8> {
    let parts: Vec<&[u8]> = path.as_os_str().as_bytes().split(|&byte| byte == b'\'').collect();
    [b"'", &parts.join(&br"'\''"[..])[..], b"'"].concat()
}

impl StandIn {
    /// The pipe on which the stand-in waits for the exit status.
    pub fn pipe(&self) -> PipeId {
        PipeId::of(&self.status)
    }

    /// Whether the tool has killed the stand-in.
    pub fn has_gone(&self) -> bool {
        wait(&[Some(WaitEvent::readable(self.connection.as_fd()))], Some(Duration::ZERO))[0]
    }

    /// Makes the stand-in exit, with the status that a shell would give the solution.
    pub fn release(mut self, status: ExitStatus) {
        let code = match status {
            ExitStatus::Code(code) => code,
            ExitStatus::Crashed(crash) => 128 + crash.code,
            ExitStatus::Stopped | ExitStatus::Exceeded(_) => 128 + libc::SIGKILL,
        };
        let _ = self.status.write_all(&[code as u8]);
    }
}

/// Runs as the stand-in, and returns the status to exit with.
pub fn stand_in(folder: &Path, arguments: &[OsString]) -> Result<u8> {
    hand_over_and_wait(folder, arguments).cannot("reach the colloq that started this tool")
}

fn hand_over_and_wait(folder: &Path, arguments: &[OsString]) -> io::Result<u8> {
    let connection = match native::request_stand_in_socket() {
        Some(from_warden) => from_warden,
        None => UnixStream::connect(socket_in(folder))?,
    };
    let (mut status_reader, status_writer) = io::pipe()?;
    let stdin = io::stdin();
    let stdout = io::stdout();
    messages::send(
        &connection,
        &arguments,
        &[stdin.as_fd(), stdout.as_fd(), status_writer.as_fd()],
    )?;
    drop(status_writer);
    // The tool must see the end of the solution's output while this process still waits.
    let null = File::open("/dev/null")?;
    rustix::stdio::dup2_stdout(&null)?;
    // If colloq closes the pipe without a status, the status is 1.
    let mut code = [1];
    status_reader.read(&mut code).map(|_| code[0])
}
