//! The supervisor's main loop. It starts the programs that colloq asks for, holds each to its hard
//! limits, and kills all that is left of a program when its first process ends.

use std::ffi::OsString;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::process::{Pid, WaitOptions, waitpid};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGKILL, SIGTERM};

use super::fork_server::ForkServer;
use super::reaping::reap;
use super::spawn::{SpawnedProgram, spawn};
use crate::os::native::{self, ConfinedSpawner, GroupKillSwitch, Warden};
use crate::os::process::{Exit, ExitStatus, HardLimits, Launch};
use crate::os::unix::events::{WaitEvent, wait};
use crate::os::unix::messages::{self, SupervisorNotice, SupervisorRequest};
use crate::os::unix::meter::{UsageMeter, WatchedProgram};
use crate::os::unix::violation::SandboxViolation;
use crate::os::unix::{files, signals};

/// How often a program's usage is compared with its hard limits.
const CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// How long the supervisor keeps trying to kill a program. A process that has changed its user, or
/// that no `/proc` shows, may never die.
const KILL_TIMEOUT: Duration = Duration::from_secs(5);

/// Serves colloq over `socket` until colloq closes it, and then cleans up.
pub fn run(socket: UnixStream) {
    let Ok(mut server) = SupervisorServer::new(socket) else { return };
    // An error here most often means that colloq has closed the socket.
    let _ = server.serve();
    server.end_program();
    // Dropping the fork server kills it. It is waited for, so that nothing outlives colloq.
    if let Some(pid) = server.fork_server.take().and_then(|server| Pid::from_raw(server.pid)) {
        let _ = waitpid(Some(pid), WaitOptions::empty());
    }
    if let Some(folder) = &server.folder {
        let _ = files::remove(folder.as_ref());
    }
}

/// The state of a supervisor process.
struct SupervisorServer {
    /// The connection to colloq.
    socket: UnixStream,
    /// This socket becomes readable when a signal has arrived.
    signals: UnixStream,
    /// A signal has asked the supervisor to end.
    is_terminated: Arc<AtomicBool>,
    /// The folder to remove at the end.
    folder: Option<OsString>,
    kill_switch: Option<GroupKillSwitch>,
    sandbox: ConfinedSpawner,
    fork_server: Option<ForkServer>,
    /// The CPU time of all the children that have been waited for.
    reaped_cpu: Duration,
    /// What `reaped_cpu` was when the previous program ended. This much CPU time belongs to earlier
    /// programs, and is not charged to the current one.
    earlier_cpu: Duration,
    program: Option<SupervisedProgram>,
}

/// The program that a supervisor is running.
struct SupervisedProgram {
    /// The id of its first process, which is also the id of its process group.
    leader: i32,
    started: Instant,
    /// The CPU time that its first process had used before, if that is the fork server.
    head_start: Duration,
    has_leader_ended: bool,
    /// What is known from the processes that have ended.
    exit: Exit,
    hard_limits: Option<HardLimits>,
    meter: UsageMeter,
    /// When its usage is next compared with its limits.
    next_check: Instant,
    warden: Option<Warden>,
    /// The fork server runs it, and has lent it the warden.
    is_from_fork_server: bool,
}

impl SupervisedProgram {
    fn new(
        spawned: SpawnedProgram,
        started: Instant,
        served_head_start: Option<Duration>,
        hard_limits: Option<HardLimits>,
    ) -> Self {
        let head_start = served_head_start.unwrap_or_default();
        Self {
            leader: spawned.leader,
            started,
            head_start,
            has_leader_ended: false,
            exit: Exit::default(),
            hard_limits,
            meter: UsageMeter::with_head_start(head_start),
            next_check: started + CHECK_INTERVAL,
            warden: spawned.warden,
            is_from_fork_server: served_head_start.is_some(),
        }
    }

    /// Accounts for one of its processes that has ended.
    fn add_ended_process(&mut self, pid: i32, ended: Exit) {
        self.exit.cpu += ended.cpu;
        self.exit.memory_kib = self.exit.memory_kib.max(ended.memory_kib);
        if pid == self.leader {
            self.exit.cpu = self.exit.cpu.saturating_sub(self.head_start);
            self.has_leader_ended = true;
            self.exit.status = ended.status;
            self.exit.wall = self.started.elapsed();
        }
    }

    /// Whether the rest of its processes are to be killed.
    fn is_finished(&self) -> bool {
        self.has_leader_ended || self.warden.as_ref().is_some_and(Warden::has_violation)
    }

    /// The notice of its end, once no process is left. `was_killed` says that the supervisor had to
    /// kill the leader.
    fn final_notice(&mut self, was_killed: bool, reaped_cpu: Duration) -> SupervisorNotice {
        let mut exit = self.meter.complete(self.exit);
        if was_killed && exit.status == ExitStatus::Crashed(signals::crash(SIGKILL)) {
            exit.status = ExitStatus::Stopped;
        }
        let mut hidden_file = None;
        if let Some(warden) = &mut self.warden {
            if exit.status == ExitStatus::Code(0) {
                warden.check_files_left();
            }
            match warden.take_violation() {
                Some(SandboxViolation::Quota(quota)) => exit.status = ExitStatus::Exceeded(quota),
                Some(SandboxViolation::HiddenFile(path)) => hidden_file = Some(path.into()),
                None => {}
            }
        }
        SupervisorNotice::Ended { exit, reaped_cpu, hidden_file }
    }
}

/// What has woken the supervisor.
struct SupervisorWakeup {
    has_request: bool,
    has_signal: bool,
    /// The fork server has reported the end of its child, or has died.
    has_fork_server_news: bool,
    /// seccomp has paused a system call of the sandboxed program until the warden answers it.
    has_held_call: bool,
}

impl SupervisorServer {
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
        Ok(Self {
            socket,
            signals,
            is_terminated,
            folder: None,
            kill_switch: GroupKillSwitch::new(),
            sandbox: ConfinedSpawner::default(),
            fork_server: None,
            reaped_cpu: Duration::ZERO,
            earlier_cpu: Duration::ZERO,
            program: None,
        })
    }

    fn serve(&mut self) -> io::Result<()> {
        while !self.is_terminated.load(Ordering::Relaxed) {
            let wakeup = self.sleep();
            if wakeup.has_signal || wakeup.has_fork_server_news {
                self.collect_ended(wakeup.has_fork_server_news);
            }
            if wakeup.has_held_call
                && let Some(SupervisedProgram { warden: Some(warden), .. }) = &mut self.program
            {
                warden.answer();
            }
            let mut must_end = self.program.as_ref().is_some_and(SupervisedProgram::is_finished)
                || self.is_over_limits();
            if wakeup.has_request && !must_end {
                let (request, descriptors) = messages::receive(&self.socket)?;
                match request {
                    SupervisorRequest::OwnFolder(folder) => self.folder = Some(folder),
                    SupervisorRequest::Start(launch) => self.start(&launch, descriptors)?,
                    SupervisorRequest::Kill => must_end = true,
                }
            }
            if must_end && let Some(notice) = self.end_program() {
                messages::send(&self.socket, &notice, &[])?;
            }
        }
        Ok(())
    }

    /// Sleeps until something happens. While a program runs, it also wakes for each check.
    fn sleep(&self) -> SupervisorWakeup {
        let warden = self.program.as_ref().and_then(|program| program.warden.as_ref());
        let events = [
            Some(WaitEvent::readable(self.socket.as_fd())),
            Some(self.signal_event()),
            self.fork_server_event(),
            warden.map(Warden::listener).map(WaitEvent::readable),
        ];
        let timeout = if self.program.is_some() { Some(CHECK_INTERVAL) } else { None };
        let ready = wait(&events, timeout);
        SupervisorWakeup {
            has_request: ready[0],
            has_signal: ready[1],
            has_fork_server_news: ready[2],
            has_held_call: ready[3],
        }
    }

    fn signal_event(&self) -> WaitEvent<'_> {
        WaitEvent::readable(self.signals.as_fd())
    }

    fn fork_server_event(&self) -> Option<WaitEvent<'_>> {
        self.fork_server.as_ref().map(|server| WaitEvent::readable(server.socket.as_fd()))
    }

    fn fork_server_pid(&self) -> Option<i32> {
        self.fork_server.as_ref().map(|server| server.pid)
    }

    /// Starts a program, and tells colloq whether that worked.
    fn start(&mut self, launch: &Launch, stdio: Vec<OwnedFd>) -> io::Result<()> {
        let started = Instant::now();
        let served = self.start_from_fork_server(launch, &stdio);
        let head_start = served.map(|(_, head_start)| head_start);
        let spawned = match served {
            Some((leader, _)) => {
                // The supervisor's copies of these descriptors would keep the program's pipes open.
                drop(stdio);
                let warden = self.fork_server.as_mut().and_then(|server| server.warden.take());
                Ok(SpawnedProgram { leader, warden })
            }
            None => spawn(launch, stdio, &mut self.sandbox),
        };
        let notice = match spawned {
            Ok(spawned) => {
                let leader = spawned.leader;
                if let Some(kill_switch) = &self.kill_switch {
                    kill_switch.aim_at_group(leader);
                }
                self.program =
                    Some(SupervisedProgram::new(spawned, started, head_start, launch.hard_limits));
                SupervisorNotice::Started {
                    leader,
                    fork_server: self.fork_server_pid(),
                    head_start: head_start.unwrap_or_default(),
                }
            }
            Err(error) => SupervisorNotice::NotStarted(error.to_string()),
        };
        messages::send(&self.socket, &notice, &[])
    }

    /// Returns what [`ForkServer::fork`] does, or `None` if the program has to start in the ordinary way. An
    /// error is dropped here, because the ordinary start then shows what is wrong.
    fn start_from_fork_server(
        &mut self,
        launch: &Launch,
        stdio: &[OwnedFd],
    ) -> Option<(i32, Duration)> {
        let words = launch.warm_words?;
        let mut server = match self.fork_server.take().filter(|server| server.serves(launch, words))
        {
            Some(server) => server,
            None => ForkServer::start(launch, words, &mut self.sandbox).ok()?,
        };
        let served = server.fork(launch, stdio, self.socket.as_fd()).ok()?;
        self.fork_server = Some(server);
        Some(served)
    }

    /// If a check is due, compares the program with its hard limits and its quota of files.
    fn is_over_limits(&mut self) -> bool {
        let check_began = Instant::now();
        let fork_server = self.fork_server_pid();
        let Some(program) = &mut self.program else { return false };
        if check_began < program.next_check {
            return false;
        }
        if let Some(warden) = &mut program.warden {
            warden.check_files();
        }
        let mut is_over = program.is_finished();
        if !is_over && let Some(hard_limits) = program.hard_limits {
            let sample = program.meter.add(native::read_usage(&WatchedProgram {
                supervisor: std::process::id() as i32,
                fork_server,
                leader: Some(program.leader),
                earlier_cpu: self.earlier_cpu,
                pipes: None,
            }));
            is_over = sample.cpu > hard_limits.cpu || sample.memory_kib > hard_limits.memory_kib;
        }
        // The calls that the warden holds have to wait during a check. A slow check is followed by
        // an equally long pause, or only one call would be answered between two checks.
        program.next_check = check_began + CHECK_INTERVAL.max(2 * check_began.elapsed());
        is_over
    }

    /// Accounts for every process that has ended, and returns whether any child is left.
    fn collect_ended(&mut self, has_fork_server_news: bool) -> bool {
        // Emptying the socket lets the next signal wake the supervisor again.
        let _ = self.signals.read(&mut [0; 256]);
        if has_fork_server_news && let Some(server) = &mut self.fork_server {
            match (server.read_exit(), &mut self.program) {
                (Ok(exit), Some(program)) => program.add_ended_process(program.leader, exit),
                // The fork server has failed. The supervisor adopts its child, and reaps that
                // child like any other.
                _ => self.fork_server = None,
            }
        }
        loop {
            let (pid, exit) = match reap() {
                Ok(Some(ended)) => ended,
                Ok(None) => return true,
                Err(_) => return false,
            };
            self.reaped_cpu += exit.cpu;
            let was_fork_server = self.fork_server.take_if(|server| server.pid == pid).is_some();
            if let Some(program) = &mut self.program
                && (!was_fork_server || program.leader == pid)
            {
                program.add_ended_process(pid, exit);
            }
        }
    }

    /// Returns `None` if the program has no process left. Otherwise returns the ids of its
    /// processes. That list may be empty, because the system does not always show them.
    fn remaining_processes(&mut self, has_fork_server_news: bool) -> Option<Vec<i32>> {
        let has_child = self.collect_ended(has_fork_server_news);
        if !has_child {
            return None;
        }
        let mut pids = native::descendants(std::process::id() as i32);
        // The fork server is a child too, but it outlives the program.
        let Some(fork_server) = self.fork_server_pid() else { return Some(pids) };
        pids.retain(|&pid| pid != fork_server);
        let is_leader_left = self.program.as_ref().is_some_and(|program| !program.has_leader_ended);
        if is_leader_left || !pids.is_empty() { Some(pids) } else { None }
    }

    /// Kills whatever is left of the program. Returns the notice of its end, if there was a program.
    fn end_program(&mut self) -> Option<SupervisorNotice> {
        let began = Instant::now();
        let mut remaining = self.remaining_processes(false);
        let SupervisedProgram { leader, has_leader_ended, .. } = *self.program.as_ref()?;
        if remaining.is_some() {
            // A fork server that runs the program itself dies with it, and is reaped like any child.
            self.fork_server.take_if(|server| server.pid == leader);
        }
        while let Some(pids) = remaining
            && began.elapsed() < KILL_TIMEOUT
        {
            signals::send(-leader, SIGKILL);
            for pid in pids {
                signals::send(pid, SIGKILL);
            }
            // Only the fork server can report the end of its child.
            self.fork_server.iter().for_each(ForkServer::resume);
            let events = [Some(self.signal_event()), self.fork_server_event()];
            let has_fork_server_news = wait(&events, Some(Duration::from_millis(10)))[1];
            remaining = self.remaining_processes(has_fork_server_news);
        }
        if !cfg!(target_os = "linux") && self.fork_server_pid() != Some(leader) {
            // Only Linux lets the supervisor adopt orphans, but most of them stay in the group.
            signals::send(-leader, SIGKILL);
        }
        let mut program = self.program.take()?;
        let notice = program.final_notice(!has_leader_ended, self.reaped_cpu);
        if program.is_from_fork_server
            && let Some(server) = &mut self.fork_server
        {
            server.warden = program.warden;
        }
        self.earlier_cpu = self.reaped_cpu;
        Some(notice)
    }
}
