//! The supervisor's part of the sandbox. seccomp pauses, or "holds", certain system calls of the
//! program, and the warden allows or refuses each one. The warden also checks the total size of the
//! program's files.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::calls::{CHANGE_MODE, TASK_STARTS};
use super::scratch::ScratchFolders;
use super::services;
use crate::os::linux::procfs;
use crate::os::process::{Confinement, Launch, MOST_TASKS, SandboxQuota};
use crate::os::unix::messages;

/// Watches one sandboxed program from its supervisor.
pub struct Warden {
    /// The program's first process sends `listener` through this socket.
    socket: UnixStream,
    /// Held calls arrive on this descriptor. It is `None` before the start, and once no process is
    /// left.
    listener: Option<OwnedFd>,
    /// The id of the program's first process, which is also the id of its session.
    leader: i32,
    /// An upper bound on the number of processes and threads: those at the last count, and all that
    /// were allowed to start since.
    tasks: usize,
    scratch: ScratchFolders,
    confinement: Confinement,
}

impl Warden {
    /// Prepares for a program that is about to start. The program must be confined with the other
    /// end of `socket`.
    pub fn new(socket: UnixStream, launch: &Launch) -> Self {
        let confinement = launch.confinement.clone().unwrap_or_default();
        let folders = confinement.writable.iter().map(Into::into);
        let scratch = ScratchFolders::new(folders, launch.file_bytes.unwrap_or(u64::MAX));
        Self { socket, listener: None, leader: 0, tasks: 1, scratch, confinement }
    }

    /// Begins to watch the program, which has just started.
    pub fn watch(&mut self, leader: i32) -> io::Result<()> {
        let ((), mut descriptors) = messages::receive(&self.socket)?;
        self.leader = leader;
        self.listener = descriptors.pop();
        Ok(())
    }

    /// A descriptor that is readable when [`Self::answer`] has something to do.
    pub fn listener(&self) -> Option<BorrowedFd<'_>> {
        self.listener.as_ref().map(AsFd::as_fd)
    }

    /// Fails if the program's files take more room than they may.
    pub fn check_files(&self) -> Result<(), SandboxQuota> {
        if self.scratch.is_overfull(&program_processes()) {
            Err(SandboxQuota::Files)
        } else {
            Ok(())
        }
    }

    /// Allows or refuses one held call. An error means that the program has gone over a quota. Its
    /// call then still waits, and the program must be killed.
    pub fn answer(&mut self) -> Result<(), SandboxQuota> {
        let Some(call) = self.receive() else { return Ok(()) };
        let number = libc::c_long::from(call.data.nr);
        let refusal = if TASK_STARTS.contains(&number) {
            self.count_start()?;
            None
        } else if number == libc::SYS_rt_sigaction {
            add_restart_flag(call.pid as i32, call.data.args[1]);
            None
        } else if CHANGE_MODE.contains(&number) {
            for folder in &self.confinement.writable {
                services::make_all_executable(folder.as_ref());
            }
            self.end_call(call.id, Ok(0));
            return Ok(());
        } else if number == libc::SYS_socket {
            self.end_call(call.id, self.give_stand_in_socket(call.id).ok_or(libc::EPERM));
            return Ok(());
        } else {
            // Every other held call sends a signal, and has its target first. The target is a number
            // and not a pointer, so the program cannot change it after we have looked.
            self.signal_refusal(number, call.data.args[0] as i32)
        };
        match refusal {
            Some(error) => self.end_call(call.id, Err(error)),
            None => self.let_call_go_on(call.id),
        }
        Ok(())
    }

    /// Puts a socket that leads to the stand-ins' listener into the caller. Returns its number there.
    fn give_stand_in_socket(&self, call_id: u64) -> Option<i32> {
        let folder = self.confinement.stand_in_folder.as_ref()?;
        let socket = services::connect_to_listener(folder.as_ref()).ok()?;
        let addition = libc::seccomp_notif_addfd {
            id: call_id,
            flags: 0,
            srcfd: socket.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: libc::O_CLOEXEC as u32,
        };
        let listener = self.listener.as_ref()?.as_raw_fd();
        // SAFETY: the request reads one `seccomp_notif_addfd`. It fails if the caller has died.
        let number = unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_ADDFD, &addition) };
        (number >= 0).then_some(number)
    }

    /// The error with which a call that signals `target` fails, or `None` if the call is allowed.
    fn signal_refusal(&self, call: libc::c_long, target: i32) -> Option<i32> {
        if self.is_inside(target) {
            None
        } else if call == libc::SYS_kill && is_gone(target) {
            // Programs must be able to tell a child that has ended from one that they may not signal.
            Some(libc::ESRCH)
        } else {
            Some(libc::EPERM)
        }
    }

    /// Makes a held call return this value or fail with this error, without carrying it out.
    fn end_call(&self, call_id: u64, result: Result<i32, i32>) {
        let (val, error) = match result {
            Ok(value) => (value.into(), 0),
            Err(error) => (0, -error),
        };
        self.reply(libc::seccomp_notif_resp { id: call_id, val, error, flags: 0 });
    }

    fn let_call_go_on(&self, call_id: u64) {
        let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        self.reply(libc::seccomp_notif_resp { id: call_id, val: 0, error: 0, flags });
    }

    fn reply(&self, mut reply: libc::seccomp_notif_resp) {
        let Some(listener) = &self.listener else { return };
        // SAFETY: the request reads one `seccomp_notif_resp`. It fails if the caller has died.
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut reply) };
    }

    /// The next held call, if there is one.
    fn receive(&mut self) -> Option<libc::seccomp_notif> {
        let listener = self.listener.as_ref()?;
        // If no call is held, the `ioctl` below would wait for ever.
        let mut polled = [PollFd::new(listener, PollFlags::IN)];
        poll(&mut polled, Some(&Timespec::default())).ok()?;
        let events = polled[0].revents();
        if !events.contains(PollFlags::IN) {
            if events.contains(PollFlags::HUP) {
                self.listener = None;
            }
            return None;
        }
        // SAFETY: `seccomp_notif` is plain data, and the request fills one that is all zeros.
        unsafe {
            let mut call: libc::seccomp_notif = std::mem::zeroed();
            let request = libc::SECCOMP_IOCTL_NOTIF_RECV;
            if libc::ioctl(listener.as_raw_fd(), request, &mut call) == 0 {
                Some(call)
            } else {
                None
            }
        }
    }

    /// Counts one more process or thread, and fails if there are too many. `tasks` is only an upper
    /// bound, so at the limit the living ones are counted again in `/proc`. No further start is
    /// allowed during that count, because each one waits for the warden.
    fn count_start(&mut self) -> Result<(), SandboxQuota> {
        if self.tasks >= MOST_TASKS {
            let counted: usize =
                program_processes().into_iter().map(|pid| procfs::threads(pid).len()).sum();
            // Without `/proc` nothing is seen, not even the caller.
            if counted == 0 || counted >= MOST_TASKS {
                return Err(SandboxQuota::Tasks);
            }
            self.tasks = counted;
        }
        self.tasks += 1;
        Ok(())
    }

    /// Whether a signal to this process, thread or group stays inside the program. The program's
    /// sessions, and so its groups, hold no other process.
    fn is_inside(&self, target: i32) -> bool {
        // SAFETY: the call takes no pointer.
        let group_of = |id| unsafe { libc::getpgid(id) };
        match target {
            // The target -1 means every process, and `i32::MIN` cannot be negated.
            -1 | i32::MIN => false,
            // The target 0 is the caller's own group, and a negative target is another group.
            0 => true,
            ..0 => program_processes().into_iter().any(|pid| group_of(pid) == -target),
            _ => match session_of(target) {
                -1 => false,
                session => {
                    session == self.leader
                        || program_processes().into_iter().any(|pid| session_of(pid) == session)
                }
            },
        }
    }
}

/// The program's processes. A fork server outside the sandbox also descends from the supervisor, but is
/// left out. It is recognised by being in the supervisor's session, while a program has its own.
fn program_processes() -> Vec<i32> {
    let mut pids = procfs::descendants(std::process::id() as i32);
    let supervisor_session = session_of(0);
    pids.retain(|&pid| session_of(pid) != supervisor_session);
    pids
}

/// The session of a process or a thread, or -1 if there is none with this id. The id 0 means the
/// caller.
fn session_of(id: i32) -> i32 {
    // SAFETY: the call takes no pointer.
    unsafe { libc::getsid(id) }
}

/// Adds `SA_RESTART` to the handler that a thread is about to set for `SIGCHLD`. `action_address`
/// is the address of the new `sigaction` in that thread's memory.
///
/// Without the flag, a `SIGCHLD` that arrives while the warden holds a call makes that call fail
/// with `EINTR`. No program expects that of `fork`, and `dash` would fail whenever one part of a
/// pipeline ended as the next began.
fn add_restart_flag(thread: i32, action_address: u64) {
    /// The first two fields of the kernel's `sigaction`.
    #[repr(C)]
    struct SigactionStart {
        handler: u64,
        flags: u64,
    }
    let mut action = SigactionStart { handler: 0, flags: 0 };
    let buffer_at = |iov_base| libc::iovec { iov_base, iov_len: size_of::<SigactionStart>() };
    let remote = buffer_at(action_address as *mut libc::c_void);
    // SAFETY: each call touches only `action` in this process. The kernel checks the other address.
    unsafe {
        libc::process_vm_readv(thread, &buffer_at((&raw mut action).cast()), 1, &remote, 1, 0);
        let is_function = action.handler > libc::SIG_IGN as u64;
        if is_function {
            action.flags |= libc::SA_RESTART as u64;
            libc::process_vm_writev(thread, &buffer_at((&raw mut action).cast()), 1, &remote, 1, 0);
        }
    }
}

/// Whether no process or group has this id.
fn is_gone(target: i32) -> bool {
    // SAFETY: the call takes no pointer, and signal 0 is not sent.
    let is_refused = unsafe { libc::kill(target, 0) } != 0;
    is_refused && io::Error::last_os_error().raw_os_error() == Some(libc::ESRCH)
}
