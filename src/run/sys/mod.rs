//! The operating system. What only Linux offers is in `linux`; `portable` does without it.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
pub use linux::*;

#[cfg(not(target_os = "linux"))]
mod portable;
#[cfg(not(target_os = "linux"))]
pub use portable::*;

use std::ffi::OsString;
use std::os::fd::BorrowedFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use serde::{Deserialize, Serialize};

/// A running program, as far as the system needs to know it.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct Subject {
    /// Every descendant of this process belongs to the program.
    pub keeper: i32,
    /// The program's first process, once it is known.
    pub leader: Option<i32>,
    /// The CPU time of the keeper's earlier programs.
    pub earlier_cpu: Duration,
    /// The inodes of its standard input and output.
    pub input: u64,
    pub output: u64,
}

/// The CPU time of children whose parent ignores `SIGCHLD`, which the kernel adds to nobody's.
#[derive(Debug, Default)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct Unwaited {
    living: std::collections::BTreeMap<i32, Duration>,
    gone: Duration,
}

/// What a program's processes are doing at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    pub processes: usize,
    pub cpu: Duration,
    /// The highest resident size that any one process has had.
    pub peak_kib: u64,
    /// The resident size of all processes now, with shared pages counted once.
    pub total_kib: u64,
    /// A thread runs, or is ready to.
    pub running: bool,
    /// A thread waits for the program's input.
    pub reads: bool,
    /// A thread waits for room in the program's output.
    pub writes: bool,
    /// A thread waits for something that comes by itself, such as a timer.
    pub sleeps: bool,
    /// Threads or processes wait for each other, so one of them may have work to come.
    pub threaded: bool,
    /// The system does not tell what the program waits for.
    pub opaque: bool,
    /// Changes whenever a thread that `reads` or `writes` has run.
    pub wakeups: u64,
}

/// What a sandboxed program may touch.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Confinement {
    pub readable: Vec<OsString>,
    pub writable: Vec<OsString>,
    /// Linkers set the mode of their output, which the kernel cannot allow by folder.
    pub may_change_modes: bool,
}

/// Waits until a descriptor is ready, a signal arrives or the time is up.
pub fn wait(descriptors: &mut [PollFd<'_>], timeout: Option<Duration>) {
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    // After a failure no descriptor is ready, and every caller tries again.
    let _ = rustix::event::poll(descriptors, timeout.as_ref());
}

pub fn is_readable(descriptor: BorrowedFd<'_>, timeout: Duration) -> bool {
    let mut descriptors = [PollFd::from_borrowed_fd(descriptor, PollFlags::IN)];
    wait(&mut descriptors, Some(timeout));
    !descriptors[0].revents().is_empty()
}

/// A child that has ended.
pub struct Reaped {
    pub pid: i32,
    pub status: i32,
    pub cpu: Duration,
    pub peak_kib: u64,
}

/// Collects a child that has ended. `Err` means that there are no children at all.
pub fn reap() -> std::io::Result<Option<Reaped>> {
    let mut status = 0;
    // SAFETY: `rusage` is plain data, for which zero is valid, and both pointers are to live locals.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage), usage)
    };
    if pid < 0 {
        return Err(std::io::Error::last_os_error());
    }
    let time = |t: libc::timeval| {
        Duration::from_secs(t.tv_sec as u64) + Duration::from_micros(t.tv_usec as u64)
    };
    let cpu = time(usage.ru_utime) + time(usage.ru_stime);
    // macOS counts in bytes.
    let peak_kib = usage.ru_maxrss as u64 / if cfg!(target_os = "macos") { 1024 } else { 1 };
    Ok((pid > 0).then_some(Reaped { pid, status, cpu, peak_kib }))
}

/// Signals a process, or with a negative id its group. One that is gone is no error.
pub fn signal(pid: i32, signal: i32) {
    if pid.abs() > 1 {
        // SAFETY: `kill` takes no pointer.
        unsafe { libc::kill(pid, signal) };
    }
}

pub fn is_ignored(signal: i32) -> bool {
    // SAFETY: `sigaction` is plain data, and with a null action the call only reads.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current);
        current.sa_sigaction == libc::SIG_IGN
    }
}

/// Undoes what a shell did to the signals, since an ignored one stays ignored in every child.
pub fn reset_signals() {
    for signal in 1..32 {
        let action = if signal == libc::SIGPIPE { libc::SIG_IGN } else { libc::SIG_DFL };
        // SAFETY: neither action runs any code of ours.
        unsafe { libc::signal(signal, action) };
    }
}

/// Closes every descriptor above stderr.
///
/// # Safety
/// No value in the process may own one of them.
pub unsafe fn close_inherited() {
    let listed = std::fs::read_dir("/dev/fd").map(|entries| {
        entries
            .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
            .collect::<Vec<i32>>()
    });
    for descriptor in
        listed.unwrap_or_else(|_| (0..4096).collect()).into_iter().filter(|&fd| fd > 2)
    {
        // SAFETY: the caller promises that nothing owns it.
        unsafe { libc::close(descriptor) };
    }
}
