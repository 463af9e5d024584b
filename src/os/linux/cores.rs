//! Keeping a dialogue on one core, where passing the turn wakes no idle processor.

use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::procfs;
use crate::os::unix::meter::Subject;

/// How many dialogues may share a core before further ones are left to the scheduler.
const MOST_PER_CORE: usize = 64;

/// A claim on one of the cores that this process may use.
pub struct Core {
    index: usize,
    allowed: CpuSet,
    /// A bound abstract name, which every colloq on the machine sees and no crash leaves behind.
    _claim: UnixDatagram,
}

impl Core {
    /// Claims the core with the fewest dialogues.
    pub fn claim() -> Option<Self> {
        let allowed = sched_getaffinity(None).ok()?;
        let mut cores: Vec<usize> =
            (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect();
        // The scheduler put us on a core that it found free.
        let current = sched_getcpu();
        let first = cores.iter().position(|&core| core == current).unwrap_or(0);
        cores.rotate_left(first);
        (0..MOST_PER_CORE).find_map(|place| {
            cores.iter().find_map(|&index| {
                let name =
                    SocketAddr::from_abstract_name(format!("colloq-core-{index}-{place}")).ok()?;
                Some(Self { index, allowed, _claim: UnixDatagram::bind_addr(&name).ok()? })
            })
        })
    }

    /// Moves the calling thread, and all that it starts from now on, to this core.
    pub fn pin_thread(&self) {
        self.pin_process(0);
    }

    pub(in crate::os) fn pin_process(&self, pid: i32) {
        let mut only = CpuSet::new();
        only.set(self.index);
        let _ = sched_setaffinity(Pid::from_raw(pid), &only);
    }

    /// Lets a process use every core again.
    pub(in crate::os) fn unpin_process(&self, pid: i32) {
        let _ = sched_setaffinity(Pid::from_raw(pid), &self.allowed);
    }
}

/// Moves every thread of a program to the calling thread's core.
pub fn gather(subject: &Subject) {
    let Ok(here) = sched_getaffinity(None) else { return };
    // The supervisor comes first, in case it has not started the program yet.
    let _ = sched_setaffinity(Pid::from_raw(subject.supervisor), &here);
    for thread in procfs::descendants(subject.supervisor).into_iter().flat_map(procfs::threads) {
        let _ = sched_setaffinity(Pid::from_raw(thread), &here);
    }
}

/// Lets the calling thread use every core that the process's first thread may use.
pub fn release_thread() {
    if let Ok(allowed) = sched_getaffinity(Some(rustix::process::getpid())) {
        let _ = sched_setaffinity(None, &allowed);
    }
}
