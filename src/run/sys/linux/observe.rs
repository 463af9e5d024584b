//! Looking at a running program: what it has used, and what it waits for.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use super::procfs::{self, descendants, field, pipe_inode};
use crate::run::sys::{Snapshot, Subject, Unwaited};

pub fn observe(subject: &Subject, unwaited: &mut Unwaited) -> Snapshot {
    let Some(keeper) = procfs::stat(subject.keeper) else {
        let cpu = subject.leader.and_then(cpu_clock).unwrap_or_default();
        return Snapshot { processes: 1, cpu, opaque: true, ..Snapshot::default() };
    };
    let mut snapshot = Snapshot {
        cpu: keeper.reaped_cpu.saturating_sub(subject.earlier_cpu),
        ..Snapshot::default()
    };
    let processes = descendants(subject.keeper);
    unwaited.gone += unwaited
        .living
        .iter()
        .filter(|(pid, _)| !processes.contains(pid))
        .map(|(_, cpu)| cpu)
        .sum();
    unwaited.living.clear();
    snapshot.cpu += unwaited.gone;
    // Parents come before their children.
    let mut careless_parents = Vec::new();
    for &pid in &processes {
        let Some(stat) = procfs::stat(pid) else { continue };
        snapshot.cpu += stat.own_cpu + stat.reaped_cpu;
        careless_parents.extend(stat.ignores_children.then_some(pid));
        if careless_parents.contains(&stat.parent) {
            unwaited.living.insert(pid, stat.own_cpu + stat.reaped_cpu);
        }
        if matches!(stat.state, 'Z' | 'X') && stat.threads <= 1 {
            continue;
        }
        snapshot.processes += 1;
        let status = procfs::read(format!("/proc/{pid}/status")).unwrap_or_default();
        snapshot.peak_kib = snapshot.peak_kib.max(field(&status, "VmHWM:").unwrap_or(0));
        if processes.len() > 1 {
            let shares = procfs::read(format!("/proc/{pid}/smaps_rollup"))
                .and_then(|text| field(&text, "Pss:"));
            snapshot.total_kib += shares.or_else(|| field(&status, "VmRSS:")).unwrap_or(0);
        }
        snapshot.threaded |= stat.threads > 1;
        match stat.state {
            // A stopped thread still shows the call that it was in.
            'T' | 't' => snapshot.sleeps = true,
            state => {
                snapshot.running |= state == 'R';
                for thread in if stat.threads > 1 { procfs::threads(pid) } else { vec![pid] } {
                    Thread { subject, pid, thread, alone: stat.threads <= 1 }.add_to(&mut snapshot);
                }
            }
        }
    }
    snapshot
}

fn cpu_clock(pid: i32) -> Option<Duration> {
    let mut clock = 0;
    // SAFETY: `timespec` is plain data, and both pointers are to live locals.
    unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        (libc::clock_getcpuclockid(pid, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0)
            .then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

struct Thread<'a> {
    subject: &'a Subject,
    pid: i32,
    thread: i32,
    /// The only thread of its process.
    alone: bool,
}

enum Wait {
    Input {
        timed: bool,
    },
    Output,
    Child,
    /// Another thread or process of the program, for all we know.
    Peer,
    Timer,
}

impl Thread<'_> {
    fn file(&self, name: &str) -> Option<String> {
        procfs::read(format!("/proc/{}/task/{}/{name}", self.pid, self.thread))
    }

    fn add_to(&self, snapshot: &mut Snapshot) {
        let Some(text) = self.file("syscall") else {
            snapshot.opaque = true;
            return;
        };
        let mut words = text.split_whitespace();
        let Some(call) = words.next().and_then(|word| word.parse().ok()) else {
            snapshot.running = true;
            return;
        };
        let arguments = [(); 6].map(|()| {
            words
                .next()
                .and_then(|word| u64::from_str_radix(word.trim_start_matches("0x"), 16).ok())
                .unwrap_or(0)
        });
        match self.classify(call, arguments) {
            Wait::Input { timed } => {
                snapshot.reads = true;
                snapshot.sleeps |= timed;
            }
            Wait::Output => snapshot.writes = true,
            Wait::Child => return,
            Wait::Peer => return snapshot.threaded = true,
            Wait::Timer => return snapshot.sleeps = true,
        }
        snapshot.wakeups += self
            .file("status")
            .and_then(|text| field(&text, "voluntary_ctxt_switches:"))
            .unwrap_or(0);
    }

    fn classify(&self, call: libc::c_long, arguments: [u64; 6]) -> Wait {
        let [first, second, third, fourth, fifth, _] = arguments;
        let watching = |descriptors: Vec<u64>, timed| {
            if descriptors.iter().any(|&descriptor| self.is_input(descriptor)) {
                Wait::Input { timed }
            } else if timed && (self.alone || descriptors.is_empty()) {
                Wait::Timer
            } else {
                Wait::Peer
            }
        };
        match call {
            libc::SYS_read | libc::SYS_readv | libc::SYS_splice => watching(vec![first], false),
            libc::SYS_write | libc::SYS_writev
                if pipe_inode(self.pid, first) == Some(self.subject.output) =>
            {
                Wait::Output
            }
            libc::SYS_write | libc::SYS_writev | libc::SYS_rt_sigsuspend => Wait::Peer,
            libc::SYS_wait4 | libc::SYS_waitid => Wait::Child,
            libc::SYS_clock_nanosleep | libc::SYS_nanosleep => Wait::Timer,
            libc::SYS_ppoll => watching(self.polled(first, second), third != 0),
            libc::SYS_pselect6 => watching(self.selected(first, second), fifth != 0),
            libc::SYS_epoll_pwait => watching(self.registered(first), fourth as i32 >= 0),
            libc::SYS_epoll_pwait2 => watching(self.registered(first), fourth != 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => watching(self.polled(first, second), third as i32 >= 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => watching(self.selected(first, second), fifth != 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => watching(self.registered(first), fourth as i32 >= 0),
            _ if self.alone => Wait::Timer,
            _ => Wait::Peer,
        }
    }

    fn is_input(&self, descriptor: u64) -> bool {
        pipe_inode(self.pid, descriptor) == Some(self.subject.input)
    }

    fn memory(&self, address: u64, length: u64) -> Vec<u8> {
        let mut bytes = vec![0; length.min(1024) as usize];
        let read = File::open(format!("/proc/{}/mem", self.pid))
            .and_then(|file| file.read_exact_at(&mut bytes, address));
        read.map(|()| bytes).unwrap_or_default()
    }

    /// The descriptors in an array of `pollfd`.
    fn polled(&self, address: u64, count: u64) -> Vec<u64> {
        let entries = self.memory(address, count.saturating_mul(8));
        entries
            .chunks_exact(8)
            .map(|entry| u32::from_ne_bytes([entry[0], entry[1], entry[2], entry[3]]).into())
            .collect()
    }

    /// The descriptors in an `fd_set`.
    fn selected(&self, count: u64, address: u64) -> Vec<u64> {
        let bits = self.memory(address, count.div_ceil(8));
        (0..bits.len() * 8)
            .filter(|bit| bits[bit / 8] >> (bit % 8) & 1 == 1)
            .map(|bit| bit as u64)
            .collect()
    }

    /// The descriptors that an epoll instance watches.
    fn registered(&self, epoll: u64) -> Vec<u64> {
        let info = procfs::read(format!("/proc/{}/fdinfo/{epoll}", self.pid)).unwrap_or_default();
        info.lines().filter_map(|line| field(line, "tfd:")).collect()
    }
}

/// Whether any process of the program still has its standard output open.
pub fn holds_output(subject: &Subject) -> bool {
    descendants(subject.keeper).into_iter().any(|pid| {
        let descriptors = procfs::numbered(format!("/proc/{pid}/fd"));
        descriptors
            .into_iter()
            .any(|descriptor| pipe_inode(pid, descriptor as u64) == Some(subject.output))
    })
}

/// The Python interpreter that does the program's work, if that is what it is.
pub fn python_process(subject: &Subject) -> Option<i32> {
    let pid = descendants(subject.keeper).pop()?;
    let name = crate::files::name_of(&std::fs::read_link(format!("/proc/{pid}/exe")).ok()?);
    (name.starts_with("python") || name.starts_with("pypy")).then_some(pid)
}

/// The pages in use of a small program's writable memory, where its output buffer must be.
pub fn writable_memory(subject: &Subject) -> Option<Vec<u8>> {
    const PAGE: usize = 4096;
    const MOST_KEPT: usize = 8 << 20;
    const MOST_READ: u64 = 128 << 20;
    let pid = descendants(subject.keeper).pop()?;
    let memory = File::open(format!("/proc/{pid}/mem")).ok()?;
    let (mut image, mut page, mut read) = (Vec::new(), [0; PAGE], 0);
    for mapping in procfs::read(format!("/proc/{pid}/maps"))?.lines() {
        let Some((range, _)) = mapping.split_once(" rw-p ") else { continue };
        let (start, end) = range.split_once('-')?;
        let (start, end) =
            (u64::from_str_radix(start, 16).ok()?, u64::from_str_radix(end, 16).ok()?);
        read += end - start;
        if read > MOST_READ {
            return None;
        }
        for address in (start..end).step_by(PAGE) {
            memory.read_exact_at(&mut page, address).ok()?;
            if page != [0; PAGE] {
                image.extend_from_slice(&page);
            }
            if image.len() >= MOST_KEPT {
                return None;
            }
        }
    }
    Some(image)
}
