//! An interpreter that a supervisor keeps running, and that forks a fresh process for each launch.
//! That is much faster than starting the interpreter again. If the program can keep no state, the
//! interpreter runs it without a fork, and is then itself the program's first process.
//!
//! `kits/python/colloq/_fork_server.py` is the other side, and describes the messages.
//!
//! In the sandbox, the interpreter is confined once, and its forks inherit that. The program's code
//! may then have taken over an interpreter that does not fork, so no reply is waited for without a
//! bound, and none can name another process.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use super::reaping::exit_from_wait;
use super::spawn::{SpawnedProgram, spawn};
use crate::os::native::{ConfinedSpawner, Warden};
use crate::os::process::{Confinement, Exit, Launch};
use crate::os::unix::events::{WaitEvent, wait};
use crate::os::unix::identity::FileIdentity;
use crate::os::unix::{messages, signals};

/// How long an interpreter may take to start.
const STARTUP_TIMEOUT: Duration = Duration::from_secs(30);
/// How often the wait for a reply checks that it is still worth waiting.
const REPLY_TICK: Duration = Duration::from_millis(200);

/// The supervisor's handle on the interpreter. Dropping it kills the interpreter.
pub struct ForkServer {
    pub pid: i32,
    pub socket: UnixStream,
    /// The words that started the interpreter.
    command: Vec<OsString>,
    confinement: Option<Confinement>,
    /// The sandbox knows the folders in which the interpreter may write by their inodes, and not by their paths.
    folder_identities: Vec<Option<FileIdentity>>,
    /// The warden of a sandboxed interpreter. It is lent to each program that the interpreter runs.
    pub warden: Option<Warden>,
    /// The interpreter has run the program in its own process.
    has_run_program: bool,
}

impl ForkServer {
    /// Starts the interpreter that the first `words` words of the launch name, with the launch's
    /// limits and environment.
    pub fn start(launch: &Launch, words: usize, sandbox: &mut ConfinedSpawner) -> io::Result<Self> {
        let (socket, server_end) = UnixStream::pair()?;
        let command = launch.argv[..words].to_vec();
        let argv = [&command[..], &["--serve".into()]].concat();
        let open_null = || File::options().write(true).open("/dev/null").map(OwnedFd::from);
        let stdio = vec![server_end.into(), open_null()?, open_null()?];
        // A measured program gets a limit on its CPU time, which the server would reach in the end.
        let SpawnedProgram { leader: pid, warden } =
            spawn(&Launch { argv, is_measured: false, ..launch.clone() }, stdio, sandbox)?;
        socket.set_nonblocking(true)?;
        let (confinement, folder_identities) =
            (launch.confinement.clone(), folder_identities(launch));
        Ok(Self {
            pid,
            socket,
            command,
            confinement,
            folder_identities,
            warden,
            has_run_program: false,
        })
    }

    /// Whether the launch asks for this same interpreter.
    pub fn serves(&self, launch: &Launch, words: usize) -> bool {
        self.command == launch.argv[..words]
            && self.confinement == launch.confinement
            && self.folder_identities == folder_identities(launch)
    }

    /// Starts the launch's program, and returns the id of its process, and the CPU time that this process
    /// has used before. It gives up a slow start once colloq has sent something on `requests`.
    pub fn fork(
        &mut self,
        launch: &Launch,
        stdio: &[OwnedFd],
        requests: BorrowedFd<'_>,
    ) -> io::Result<(i32, Duration)> {
        let words = [&launch.folder].into_iter().chain(&launch.argv[self.command.len()..]);
        let request: Vec<u8> =
            words.flat_map(|word| word.as_encoded_bytes().iter().copied().chain([0])).collect();
        let frame = [&(request.len() as i64).to_ne_bytes()[..], &request].concat();
        messages::send_bytes(
            &self.socket,
            &frame,
            &stdio.iter().map(AsFd::as_fd).collect::<Vec<_>>(),
        )?;
        self.wait_for_reply(requests)?;
        let [pid, microseconds] = self.read_numbers()?;
        let is_interpreter = pid == i64::from(self.pid);
        if self.has_run_program && !is_interpreter {
            return Err(io::ErrorKind::InvalidData.into());
        }
        self.has_run_program = is_interpreter;
        Ok((pid as i32, Duration::from_micros(microseconds as u64)))
    }

    /// Waits until a reply has come. Meanwhile the warden must allow the interpreter's fork.
    fn wait_for_reply(&mut self, requests: BorrowedFd<'_>) -> io::Result<()> {
        let began = Instant::now();
        loop {
            let held_call = self.warden.as_ref().map(Warden::listener).map(WaitEvent::readable);
            let reply = Some(WaitEvent::readable(self.socket.as_fd()));
            let ready = wait(&[reply, held_call], Some(REPLY_TICK));
            if ready[0] {
                return Ok(());
            }
            if let Some(warden) = &mut self.warden {
                warden.answer();
                if warden.has_violation() {
                    return Err(io::ErrorKind::PermissionDenied.into());
                }
            }
            if began.elapsed() >= REPLY_TICK {
                let has_request =
                    wait(&[Some(WaitEvent::readable(requests))], Some(Duration::ZERO))[0];
                if has_request || began.elapsed() > STARTUP_TIMEOUT {
                    return Err(io::ErrorKind::TimedOut.into());
                }
                self.resume();
            }
        }
    }

    /// Lets the interpreter go on, if a program has suspended it.
    pub fn resume(&self) {
        signals::send(self.pid, libc::SIGCONT);
    }

    /// Reads the server's report that the program has ended.
    pub fn read_exit(&mut self) -> io::Result<Exit> {
        let [status, microseconds, max_rss] = self.read_numbers()?;
        let cpu = Duration::from_micros(microseconds as u64);
        Ok(exit_from_wait(status as i32, cpu, max_rss as u64))
    }

    /// Reads a reply that has come. Each is sent in one piece, so a part of one is an error.
    fn read_numbers<const N: usize>(&mut self) -> io::Result<[i64; N]> {
        let mut numbers = [[0; 8]; N];
        self.socket.read_exact(numbers.as_flattened_mut())?;
        Ok(numbers.map(i64::from_ne_bytes))
    }
}

fn folder_identities(launch: &Launch) -> Vec<Option<FileIdentity>> {
    let folders = launch.confinement.iter().flat_map(|confinement| &confinement.writable);
    folders.map(FileIdentity::at).collect()
}

impl Drop for ForkServer {
    fn drop(&mut self) {
        signals::send(self.pid, libc::SIGKILL);
    }
}
