//! The keeper itself: a copy of this executable that never reaches `main`.

use std::io::{self, Read};
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGKILL, SIGTERM};

use super::protocol::{self, Exit, KEEPER_VARIABLE, Launch, Notice, Request, Status};
use super::spawn::spawn;
use crate::run::sys;

/// The loader calls this before `main`, so any program that links the library, a test harness
/// too, can be its own keeper.
#[used]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_os = "macos"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = become_keeper_if_asked;

extern "C" fn become_keeper_if_asked() {
    let Some(folder) = std::env::var_os(KEEPER_VARIABLE) else { return };
    // SAFETY: before `main` there is one thread, and no value owns a descriptor. Whoever set
    // the variable passed our socket as descriptor 0.
    let socket = unsafe {
        std::env::remove_var(KEEPER_VARIABLE);
        // It would hide a missing flush, which a contest's judge does not.
        std::env::remove_var("PYTHONUNBUFFERED");
        sys::close_inherited();
        UnixStream::from_raw_fd(0)
    };
    // Without a socket the variable was set by mistake, and its folder is not ours to remove.
    if socket.peer_addr().is_err() {
        std::process::exit(2);
    }
    sys::reset_signals();
    sys::adopt_orphans();
    if let Ok(mut keeper) = Keeper::new(socket) {
        // The only way out is an error, most often that colloq has closed the socket.
        let _ = keeper.serve();
        keeper.end_program();
    }
    let _ = crate::files::remove(Path::new(&folder));
    std::process::exit(0);
}

struct Keeper {
    socket: UnixStream,
    /// Becomes readable when a signal has arrived.
    signals: UnixStream,
    terminated: Arc<AtomicBool>,
    program: Option<Program>,
}

struct Program {
    leader: i32,
    started: Instant,
    leader_ended: bool,
    exit: Exit,
}

impl Keeper {
    fn new(socket: UnixStream) -> io::Result<Self> {
        let (signals, notifier) = UnixStream::pair()?;
        signals.set_nonblocking(true)?;
        let terminated = Arc::default();
        for signal in [SIGTERM, SIGINT, SIGHUP, SIGCHLD] {
            if signal != SIGCHLD {
                signal_hook::flag::register(signal, Arc::clone(&terminated))?;
            }
            signal_hook::low_level::pipe::register(signal, notifier.try_clone()?)?;
        }
        Ok(Self { socket, signals, terminated, program: None })
    }

    fn serve(&mut self) -> io::Result<()> {
        while !self.terminated.load(Ordering::Relaxed) {
            let mut ready = [
                PollFd::new(&self.socket, PollFlags::IN),
                PollFd::new(&self.signals, PollFlags::IN),
            ];
            sys::wait(&mut ready, None);
            let [asked, signalled] = ready.map(|descriptor| !descriptor.revents().is_empty());
            if signalled {
                self.collect();
            }
            let mut finished = self.program.as_ref().is_some_and(|program| program.leader_ended);
            if asked && !finished {
                match protocol::receive(&self.socket)? {
                    (Request::Start(launch), descriptors) => self.start(&launch, descriptors)?,
                    (Request::Kill, _) => finished = true,
                }
            }
            if finished && let Some(exit) = self.end_program() {
                protocol::send(&self.socket, &Notice::Ended(exit), &[])?;
            }
        }
        Ok(())
    }

    fn start(&mut self, launch: &Launch, descriptors: Vec<OwnedFd>) -> io::Result<()> {
        let started = Instant::now();
        let notice = match spawn(launch, descriptors) {
            Ok(leader) => {
                let exit = Exit::unmeasured(Status::Stopped);
                self.program = Some(Program { leader, started, leader_ended: false, exit });
                Notice::Started(leader)
            }
            Err(error) => Notice::NotStarted(error.to_string()),
        };
        protocol::send(&self.socket, &notice, &[])
    }

    /// Accounts for every child that has ended, and tells whether any is left.
    fn collect(&mut self) -> bool {
        let _ = self.signals.read(&mut [0; 256]);
        loop {
            let (child, program) = match (sys::reap(), &mut self.program) {
                (Ok(Some(child)), Some(program)) => (child, program),
                (result, _) => return result.is_ok(),
            };
            program.exit.cpu += child.cpu;
            program.exit.peak_kib = program.exit.peak_kib.max(child.peak_kib);
            if child.pid == program.leader {
                program.leader_ended = true;
                program.exit.wall = program.started.elapsed();
                program.exit.status = if libc::WIFEXITED(child.status) {
                    Status::Code(libc::WEXITSTATUS(child.status))
                } else {
                    Status::Signal(libc::WTERMSIG(child.status))
                };
            }
        }
    }

    /// Kills whatever is left of the program.
    fn end_program(&mut self) -> Option<Exit> {
        /// A process that changed its user, or that no `/proc` shows, must not hang us.
        const PATIENCE: Duration = Duration::from_secs(5);
        let began = Instant::now();
        let mut any_left = self.collect();
        let Program { leader, leader_ended, .. } = *self.program.as_ref()?;
        while any_left && began.elapsed() < PATIENCE {
            let descendants = sys::descendants(std::process::id() as i32);
            for pid in [-leader].into_iter().chain(descendants) {
                sys::signal(pid, SIGKILL);
            }
            sys::wait(
                &mut [PollFd::new(&self.signals, PollFlags::IN)],
                Some(Duration::from_millis(10)),
            );
            any_left = self.collect();
        }
        if !cfg!(target_os = "linux") {
            // Orphans are not our children here, but most stay in the group.
            sys::signal(-leader, SIGKILL);
        }
        let mut exit = self.program.take()?.exit;
        if !leader_ended && exit.status == Status::Signal(SIGKILL) {
            exit.status = Status::Stopped;
        }
        Some(exit)
    }
}
