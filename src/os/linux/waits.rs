//! Telling from the system call that each thread is in what a program waits for.

use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use super::procfs::{self, Stat, field, pipe_id};
use crate::os::process::Activity;
use crate::os::unix::meter::Pipes;

/// How the names of the JVM's own threads start. They wake on timers for as long as it runs.
const SERVICE_THREADS: [&str; 14] = [
    "VM ",
    "C1 Compiler",
    "C2 Compiler",
    "JVMCI",
    "Common-Cleaner",
    "Cleaner-",
    "Monitor Deflati",
    "Sweeper thread",
    "Service Thread",
    "Notification Th",
    "process reaper",
    "G1 ",
    "GC ",
    "StrDedup",
];

pub fn add_process(pid: i32, stat: &Stat, pipes: &Pipes, activity: &mut Activity) {
    activity.is_threaded |= stat.threads > 1;
    // A stopped thread still shows the call that it was in.
    if matches!(stat.state, 'T' | 't') {
        activity.sleeps = true;
        return;
    }
    activity.runs |= matches!(stat.state, 'R' | 'D');
    if !shows_calls() || has_foreign_calls(pid) {
        let runs = |id| procfs::stat(id).is_some_and(|own| matches!(own.state, 'R' | 'D'));
        activity.runs |= stat.threads > 1 && procfs::threads(pid).into_iter().any(runs);
        activity.is_opaque = true;
        return;
    }
    for id in if stat.threads > 1 { procfs::threads(pid) } else { vec![pid] } {
        Thread { pid, id, process: stat, pipes }.add_to(activity);
    }
}

/// Whether `/proc` tells the call that a thread is in. That of gVisor does not.
pub fn shows_calls() -> bool {
    static HAS_FILE: LazyLock<bool> = LazyLock::new(|| Path::new("/proc/self/syscall").exists());
    *HAS_FILE && !procfs::is_portable()
}

/// Whether it is a 32-bit program on a 64-bit system, or the reverse, with other call numbers.
fn has_foreign_calls(pid: i32) -> bool {
    let mut header = [0; 5];
    let read = std::fs::File::open(format!("/proc/{pid}/exe"))
        .and_then(|mut executable| executable.read_exact(&mut header));
    let own_class = if cfg!(target_pointer_width = "64") { 2 } else { 1 };
    read.is_ok() && header[4] != own_class
}

enum Wait {
    Input {
        has_timeout: bool,
        inputs: u64,
    },
    Output,
    Child,
    /// Another thread or process of the program, for all we know.
    Peer,
    Timer,
}

struct Thread<'a> {
    pid: i32,
    id: i32,
    process: &'a Stat,
    pipes: &'a Pipes,
}

impl Thread<'_> {
    fn file(&self, name: &str) -> Option<String> {
        procfs::read(format!("/proc/{}/task/{}/{name}", self.pid, self.id))
    }

    fn add_to(&self, activity: &mut Activity) {
        let Some(text) = self.file("syscall") else {
            activity.is_opaque = true;
            return;
        };
        let mut words = text.split_whitespace();
        // The word is `running`, or -1 for a thread that waits for a page.
        let Some(call) = words.next().and_then(|word| word.parse::<u32>().ok()) else {
            // A first thread that has ended before the others also shows -1.
            activity.runs |= self.id != self.pid || self.process.state != 'Z';
            return;
        };
        let number = |word: &str| u64::from_str_radix(word.trim_start_matches("0x"), 16).ok();
        let arguments = [(); 6].map(|()| words.next().and_then(number).unwrap_or(0));
        match self.classify(call as libc::c_long, arguments) {
            Wait::Input { has_timeout, inputs } => {
                activity.inputs |= inputs;
                activity.reads = true;
                activity.has_timeout |= has_timeout || self.may_have_alarm();
            }
            Wait::Output => activity.writes = true,
            Wait::Child => return,
            Wait::Peer => return activity.is_threaded = true,
            Wait::Timer => return activity.sleeps = true,
        }
        let status = self.file("status").unwrap_or_default();
        activity.wakeups += field(&status, "voluntary_ctxt_switches:").unwrap_or(0);
    }

    fn classify(&self, call: libc::c_long, arguments: [u64; 6]) -> Wait {
        let [first, second, third, fourth, fifth, _] = arguments;
        match call {
            libc::SYS_read | libc::SYS_readv | libc::SYS_splice => self.watching(&[first], false),
            libc::SYS_write | libc::SYS_writev
                if pipe_id(self.pid, first)
                    .is_some_and(|pipe| self.pipes.outputs.contains(&pipe)) =>
            {
                Wait::Output
            }
            libc::SYS_write | libc::SYS_writev | libc::SYS_rt_sigsuspend => Wait::Peer,
            libc::SYS_wait4 | libc::SYS_waitid => Wait::Child,
            libc::SYS_clock_nanosleep | libc::SYS_nanosleep => Wait::Timer,
            libc::SYS_futex if fourth != 0 && !self.is_service() => Wait::Timer,
            libc::SYS_ppoll => self.watching(&self.polled(first, second), third != 0),
            libc::SYS_pselect6 => self.watching(&self.selected(first, second), fifth != 0),
            libc::SYS_epoll_pwait => self.watching(&self.registered(first), fourth as i32 >= 0),
            libc::SYS_epoll_pwait2 => self.watching(&self.registered(first), fourth != 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => self.watching(&self.polled(first, second), third as i32 >= 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => self.watching(&self.selected(first, second), fifth != 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => self.watching(&self.registered(first), fourth as i32 >= 0),
            _ if self.process.threads <= 1 => Wait::Timer,
            _ => Wait::Peer,
        }
    }

    fn watching(&self, descriptors: &[u64], has_timeout: bool) -> Wait {
        let place = |&descriptor: &u64| {
            let pipe = pipe_id(self.pid, descriptor)?;
            self.pipes.inputs.iter().position(|&input| input == pipe)
        };
        let inputs =
            descriptors.iter().filter_map(place).fold(0, |bits, at| bits | 1 << at.min(63));
        let has_timeout = has_timeout
            || descriptors.iter().any(|own| place(own).is_none() && self.is_set_timer(*own));
        match (inputs != 0, has_timeout) {
            (true, _) => Wait::Input { has_timeout, inputs },
            (false, true) => Wait::Timer,
            (false, false) => Wait::Peer,
        }
    }

    fn is_set_timer(&self, descriptor: u64) -> bool {
        let is_set = |line: &str| line.starts_with("it_value:") && !line.ends_with("(0, 0)");
        self.info(descriptor).lines().any(is_set)
    }

    /// A pending alarm cannot be seen, but a handler for it can, and so can a POSIX timer.
    fn may_have_alarm(&self) -> bool {
        self.process.catches(libc::SIGALRM) && !self.catches_every_signal()
            || procfs::read(format!("/proc/{}/timers", self.pid))
                .is_some_and(|list| !list.is_empty())
    }

    /// As Go's runtime does, and a shell with a trap on exit.
    fn catches_every_signal(&self) -> bool {
        self.process.catches(libc::SIGXCPU)
    }

    /// Whether its timers are a runtime's own, which lead to no output. Go's threads have no
    /// names, but a Go program's own timers wait in `epoll`.
    fn is_service(&self) -> bool {
        let name = self.file("comm").unwrap_or_default();
        SERVICE_THREADS.iter().any(|start| name.starts_with(start)) || self.catches_every_signal()
    }

    fn info(&self, descriptor: u64) -> String {
        procfs::read(format!("/proc/{}/fdinfo/{descriptor}", self.pid)).unwrap_or_default()
    }

    fn memory(&self, address: u64, length: u64) -> Vec<u8> {
        procfs::memory(self.pid, address, length.min(1024)).unwrap_or_default()
    }

    /// The descriptors in an array of `pollfd`.
    fn polled(&self, address: u64, count: u64) -> Vec<u64> {
        let entries = self.memory(address, count.saturating_mul(8));
        let descriptor =
            |entry: &[u8]| u32::from_ne_bytes([entry[0], entry[1], entry[2], entry[3]]);
        entries.chunks_exact(8).map(|entry| descriptor(entry).into()).collect()
    }

    /// The descriptors in an `fd_set`.
    fn selected(&self, count: u64, address: u64) -> Vec<u64> {
        let bits = self.memory(address, count.div_ceil(8));
        let set = (0..bits.len() * 8).filter(|bit| bits[bit / 8] >> (bit % 8) & 1 == 1);
        set.map(|bit| bit as u64).collect()
    }

    /// The descriptors that an epoll instance watches.
    fn registered(&self, epoll: u64) -> Vec<u64> {
        self.info(epoll).lines().filter_map(|line| field(line, "tfd:")).collect()
    }
}
