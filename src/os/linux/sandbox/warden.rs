//! The supervisor's part of the sandbox. seccomp pauses, or "holds", certain system calls of the
//! program, and the warden allows or refuses each one. The warden also checks the total size of the
//! program's files.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::rc::Rc;

use super::calls::{CHANGE_MODE, TASK_STARTS, uses_file};
use super::hidden_files::hidden_file_of;
use super::listener::{CallListener, HeldCall};
use super::scratch::ScratchFolders;
use super::services;
use crate::os::linux::procfs;
use crate::os::process::{Confinement, MOST_TASKS, SandboxQuota};
use crate::os::unix::violation::SandboxViolation;

/// Watches one sandboxed program from its supervisor.
pub struct Warden {
    /// The supervisor's other programs share it. They have all ended, or are fork servers that wait
    /// for a request, so each call on it is this program's.
    listener: Rc<CallListener>,
    /// The id of the program's first process, which is also the id of its session. It is `None` until
    /// that process has started.
    leader: Option<i32>,
    /// An upper bound on the number of processes and threads: those at the last count, and all that
    /// were allowed to start since.
    tasks: usize,
    scratch: ScratchFolders,
    confinement: Confinement,
    /// Why the program must be killed.
    violation: Option<SandboxViolation>,
}

impl Warden {
    /// Prepares for a program that is about to start, and whose files may take `file_bytes`.
    pub(super) fn new(
        listener: Rc<CallListener>,
        confinement: &Confinement,
        file_bytes: Option<u64>,
    ) -> Self {
        let folders = confinement.writable.iter().map(Into::into);
        let mut scratch = ScratchFolders::new(folders, file_bytes.unwrap_or(u64::MAX));
        if !confinement.role.came_with_problem() {
            scratch.exempt_present_files();
        }
        let confinement = confinement.clone();
        Self { listener, leader: None, tasks: 0, scratch, confinement, violation: None }
    }

    pub(super) fn set_leader(&mut self, leader: i32) {
        self.leader = Some(leader);
    }

    /// A descriptor that is readable when [`Self::answer`] has something to do.
    pub fn listener(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }

    /// Whether the program must be killed.
    pub fn has_violation(&self) -> bool {
        self.violation.is_some()
    }

    /// Tells why the program had to be killed, and forgets that. A fork server's warden goes on to
    /// watch its next program.
    pub fn take_violation(&mut self) -> Option<SandboxViolation> {
        self.violation.take()
    }

    /// Notes a violation if the program's files take more room than they may.
    pub fn check_files(&mut self) {
        self.check_files_of(&program_processes());
    }

    /// Checks the files of a program that has ended, perhaps before any other check. A solution's
    /// verdict must not depend on that. For the problem's programs, the cap only protects the disk.
    pub fn check_files_left(&mut self) {
        if !self.confinement.role.came_with_problem() {
            self.check_files_of(&[]);
        }
    }

    fn check_files_of(&mut self, processes: &[i32]) {
        if self.scratch.is_overfull(processes) {
            self.violation.get_or_insert(SandboxViolation::Quota(SandboxQuota::Files));
        }
    }

    /// Allows or refuses one held call, or notes it as a violation.
    pub fn answer(&mut self) {
        if let Some(call) = self.listener.receive()
            && let Err(violation) = self.decide_on(&call)
        {
            self.violation.get_or_insert(violation);
        }
    }

    fn decide_on(&mut self, call: &HeldCall) -> Result<(), SandboxViolation> {
        // If this is set, the call returns it, and the kernel does not carry the call out.
        let substitute_result = if TASK_STARTS.contains(&call.number) {
            // A start past the cap is never answered, so the program learns nothing before it is killed.
            self.count_start().map_err(SandboxViolation::Quota)?;
            None
        } else if uses_file(call.number) {
            if let Some(path) = hidden_file_of(call, &self.confinement) {
                // The call is left for Landlock to refuse. It must not wait for ever, because it may be
                // the `exec` for which the supervisor is waiting.
                self.listener.allow(call);
                return Err(SandboxViolation::HiddenFile(path));
            }
            None
        } else if call.number == libc::SYS_rt_sigaction {
            add_restart_flag(call.thread, call.arguments[1]);
            None
        } else if CHANGE_MODE.contains(&call.number) {
            for folder in &self.confinement.writable {
                services::make_all_executable(folder.as_ref());
            }
            Some(Ok(0))
        } else if call.number == libc::SYS_socket {
            Some(self.give_stand_in_socket(call).ok_or(libc::EPERM))
        } else {
            // Every other held call sends a signal, and has its target first. The target is a number
            // and not a pointer, so the program cannot change it after we have looked.
            self.signal_refusal(call.number, call.arguments[0] as i32).map(Err)
        };
        match substitute_result {
            Some(result) => self.listener.end(call, result),
            None => self.listener.allow(call),
        }
        Ok(())
    }

    /// Puts a socket that leads to the stand-ins' listener into the caller. Returns its number there.
    fn give_stand_in_socket(&self, call: &HeldCall) -> Option<i32> {
        let folder = self.confinement.stand_in_folder.as_ref()?;
        self.listener.give_descriptor(call, &services::connect_to_listener(folder.as_ref()).ok()?)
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
                    Some(session) == self.leader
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
