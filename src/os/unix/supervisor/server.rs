//! The supervisor process itself: a copy of this executable that never reaches `main`.

use std::ffi::OsString;
use std::io::{self, Read};
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGKILL, SIGTERM};

use super::messages::{self, Notice, Request, SOCKET_VARIABLE};
use super::spawn::spawn;
use crate::os::native::{self, Tripwire};
use crate::os::process::{Ceiling, Exit, Launch, Status};
use crate::os::unix::meter::{Meter, Subject};
use crate::os::unix::pipes::{Event, wait};
use crate::os::unix::{files, signals};

/// How often a program is held against its ceiling.
const CEILING_INTERVAL: Duration = Duration::from_millis(50);

/// The loader calls this before `main`, so any program that links the library, a test harness
/// too, can be its own supervisor without any set-up.
#[used]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_os = "macos"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = supervise_if_asked;

extern "C" fn supervise_if_asked() {
    let is_stdin = |named: OsString| {
        messages::identity(io::stdin().as_fd()).is_ok_and(|identity| named == *identity)
    };
    if !std::env::var_os(SOCKET_VARIABLE).is_some_and(is_stdin) {
        return;
    }
    // SAFETY: before `main` there is one thread, and no value owns a descriptor. Descriptor 0
    // has just been found to be the socket.
    let socket = unsafe {
        std::env::remove_var(SOCKET_VARIABLE);
        // It would hide a missing flush, which a contest's judge does not.
        std::env::remove_var("PYTHONUNBUFFERED");
        close_inherited();
        UnixStream::from_raw_fd(0)
    };
    signals::reset();
    native::adopt_orphans();
    if let Ok(mut server) = Server::new(socket) {
        // The only way out is an error, most often that colloq has closed the socket.
        let _ = server.serve();
        server.end_program();
        let _ = server.folder.map(|folder| files::remove(folder.as_ref()));
    }
    std::process::exit(0);
}

/// Closes every descriptor above stderr.
///
/// # Safety
/// No value in the process may own one of them.
unsafe fn close_inherited() {
    let number =
        |entry: io::Result<std::fs::DirEntry>| entry.ok()?.file_name().to_str()?.parse().ok();
    let listed = std::fs::read_dir("/dev/fd").map(|entries| entries.filter_map(number).collect());
    let descriptors: Vec<i32> = listed.unwrap_or_else(|_| (0..4096).collect());
    for descriptor in descriptors.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: the caller promises that nothing owns it.
        unsafe { libc::close(descriptor) };
    }
}

struct Server {
    socket: UnixStream,
    /// Becomes readable when a signal has arrived.
    signals: UnixStream,
    is_terminated: Arc<AtomicBool>,
    folder: Option<OsString>,
    tripwire: Option<Tripwire>,
    earlier_cpu: Duration,
    program: Option<Running>,
}

struct Running {
    leader: i32,
    started: Instant,
    has_leader_ended: bool,
    /// What is known from the processes that have ended.
    exit: Exit,
    ceiling: Option<Ceiling>,
    meter: Meter,
    metered: Instant,
}

impl Server {
    fn new(socket: UnixStream) -> io::Result<Self> {
        let (signals, notifier) = UnixStream::pair()?;
        signals.set_nonblocking(true)?;
        let is_terminated = Arc::default();
        for signal in [SIGTERM, SIGINT, SIGHUP, SIGCHLD] {
            if signal != SIGCHLD {
                signal_hook::flag::register(signal, Arc::clone(&is_terminated))?;
            }
            signal_hook::low_level::pipe::register(signal, notifier.try_clone()?)?;
        }
        let (tripwire, earlier_cpu) = (Tripwire::new(), Duration::ZERO);
        Ok(Self {
            socket,
            signals,
            is_terminated,
            folder: None,
            tripwire,
            earlier_cpu,
            program: None,
        })
    }

    fn serve(&mut self) -> io::Result<()> {
        while !self.is_terminated.load(Ordering::Relaxed) {
            let events =
                [&self.socket, &self.signals].map(|own| Some(Event::readable(own.as_fd())));
            let ready = wait(&events, self.program.as_ref().map(|_| CEILING_INTERVAL));
            if ready[1] {
                self.collect();
            }
            let mut is_over = self.program.as_ref().is_some_and(|program| program.has_leader_ended)
                || self.is_over_ceiling();
            if ready[0] && !is_over {
                match messages::receive(&self.socket)? {
                    (Request::Own(folder), _) => self.folder = Some(folder),
                    (Request::Start(launch), descriptors) => self.start(&launch, descriptors)?,
                    (Request::Kill, _) => is_over = true,
                }
            }
            if is_over && let Some(notice) = self.end_program() {
                messages::send(&self.socket, &notice, &[])?;
            }
        }
        Ok(())
    }

    fn start(&mut self, launch: &Launch, descriptors: Vec<OwnedFd>) -> io::Result<()> {
        let started = Instant::now();
        let notice = match spawn(launch, descriptors) {
            Ok(leader) => {
                self.tripwire.iter().for_each(|tripwire| tripwire.aim_at_group(leader));
                self.program = Some(Running {
                    leader,
                    started,
                    has_leader_ended: false,
                    exit: Exit::default(),
                    ceiling: launch.ceiling,
                    meter: Meter::default(),
                    metered: started,
                });
                Notice::Started(leader)
            }
            Err(error) => Notice::NotStarted(error.to_string()),
        };
        messages::send(&self.socket, &notice, &[])
    }

    fn is_over_ceiling(&mut self) -> bool {
        let is_due = |program: &&mut Running| program.metered.elapsed() >= CEILING_INTERVAL;
        let Some(program) = self.program.as_mut().filter(is_due) else { return false };
        program.metered = Instant::now();
        program.ceiling.is_some_and(|ceiling| {
            let sample = program.meter.add(native::read(&Subject {
                supervisor: std::process::id() as i32,
                leader: Some(program.leader),
                earlier_cpu: self.earlier_cpu,
                pipes: None,
            }));
            sample.cpu > ceiling.cpu || sample.memory_kib > ceiling.memory_kib
        })
    }

    /// Accounts for every child that has ended, and tells whether any is left.
    fn collect(&mut self) -> bool {
        let _ = self.signals.read(&mut [0; 256]);
        loop {
            let ((pid, child), program) = match (reap(), &mut self.program) {
                (Ok(Some(child)), Some(program)) => (child, program),
                (result, _) => return result.is_ok(),
            };
            program.exit.cpu += child.cpu;
            program.exit.memory_kib = program.exit.memory_kib.max(child.memory_kib);
            if pid == program.leader {
                program.has_leader_ended = true;
                (program.exit.status, program.exit.wall) =
                    (child.status, program.started.elapsed());
            }
        }
    }

    /// Kills whatever is left of the program.
    fn end_program(&mut self) -> Option<Notice> {
        /// A process that changed its user, or that no `/proc` shows, must not hang us.
        const PATIENCE: Duration = Duration::from_secs(5);
        let began = Instant::now();
        let mut is_any_left = self.collect();
        let Running { leader, has_leader_ended, .. } = *self.program.as_ref()?;
        while is_any_left && began.elapsed() < PATIENCE {
            let descendants = native::descendants(std::process::id() as i32);
            [-leader].into_iter().chain(descendants).for_each(|pid| signals::send(pid, SIGKILL));
            wait(&[Some(Event::readable(self.signals.as_fd()))], Some(Duration::from_millis(10)));
            is_any_left = self.collect();
        }
        if !cfg!(target_os = "linux") {
            // Orphans are not our children here, but most stay in the group.
            signals::send(-leader, SIGKILL);
        }
        let Running { mut exit, meter, .. } = self.program.take()?;
        if !has_leader_ended && exit.status == Status::Crashed(signals::crash(SIGKILL)) {
            exit.status = Status::Stopped;
        }
        let reaped_cpu = exit.cpu;
        self.earlier_cpu += reaped_cpu;
        (exit.cpu, exit.memory_kib) =
            (exit.cpu.max(meter.cpu), exit.memory_kib.max(meter.memory_kib));
        Some(Notice::Ended { exit, reaped_cpu })
    }
}

/// Collects a child that has ended, with its id. `Err` means that there are no children at all.
fn reap() -> io::Result<Option<(i32, Exit)>> {
    let mut status = 0;
    // SAFETY: `rusage` is plain data, for which zero is valid, and both pointers are to live locals.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage), usage)
    };
    if pid < 0 {
        return Err(io::Error::last_os_error());
    }
    let time = |time: libc::timeval| {
        Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
    };
    let exit = Exit {
        status: match libc::WIFEXITED(status) {
            true => Status::Code(libc::WEXITSTATUS(status)),
            false => Status::Crashed(signals::crash(libc::WTERMSIG(status))),
        },
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        wall: Duration::ZERO,
        // macOS counts in bytes.
        memory_kib: usage.ru_maxrss as u64 / if cfg!(target_os = "macos") { 1024 } else { 1 },
    };
    Ok((pid > 0).then_some((pid, exit)))
}
