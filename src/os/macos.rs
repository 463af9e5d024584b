//! Reading from libproc what a program's processes use. It does not tell what they wait for.

use std::sync::LazyLock;
use std::time::Duration;

use super::process::Activity;
use super::unix::meter::{Reading, Subject};

// The kinds of list that `proc_listpids` has.
const IN_GROUP: u32 = 2;
const CHILDREN_OF: u32 = 6;

fn listed(kind: u32, id: i32) -> Vec<i32> {
    let mut pids = vec![0; 1024];
    let room = size_of_val(&pids[..]) as i32;
    // SAFETY: the buffer has this many bytes.
    let bytes = unsafe { libc::proc_listpids(kind, id as u32, pids.as_mut_ptr().cast(), room) };
    pids.truncate(bytes.max(0) as usize / size_of::<i32>());
    pids.retain(|&pid| pid > 0);
    pids
}

pub fn descendants(ancestor: i32) -> Vec<i32> {
    let (mut found, mut visited) = (listed(CHILDREN_OF, ancestor), 0);
    while let Some(&parent) = found.get(visited).filter(|_| visited < 1 << 16) {
        found.extend(listed(CHILDREN_OF, parent));
        visited += 1;
    }
    found
}

pub fn read(subject: &Subject) -> Reading {
    let mut pids = descendants(subject.supervisor);
    // An orphan is no descendant here, but most stay in the group.
    pids.extend(subject.leader.into_iter().flat_map(|leader| listed(IN_GROUP, leader)));
    pids.sort_unstable();
    pids.dedup();
    let activity = Activity { is_opaque: true, ..Activity::default() };
    let mut reading = Reading { activity, ..Reading::default() };
    for pid in pids.into_iter().filter(|&pid| Some(pid) != subject.fork_server) {
        let Some(used) = usage(pid) else { continue };
        let children = used.ri_child_user_time + used.ri_child_system_time;
        reading.cpu += duration(used.ri_user_time + used.ri_system_time + children);
        let Some(task) = task(pid) else { continue };
        reading.processes += 1;
        reading.peak_kib = reading.peak_kib.max(task.pti_resident_size / 1024);
        reading.total_kib += used.ri_phys_footprint / 1024;
        reading.activity.runs |= task.pti_numrunning > 0;
        reading.activity.is_threaded |= task.pti_threadnum > 1;
    }
    // With no process to see, the supervisor is about to start the program or to report its end.
    reading.activity.runs |= reading.processes == 0 && subject.leader.is_none();
    reading
}

fn usage(pid: i32) -> Option<libc::rusage_info_v2> {
    // SAFETY: the structure is plain data, and is the one for this version.
    unsafe {
        let mut used: libc::rusage_info_v2 = std::mem::zeroed();
        (libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V2, (&raw mut used).cast()) == 0)
            .then_some(used)
    }
}

/// `None` for a process that has ended.
fn task(pid: i32) -> Option<libc::proc_taskinfo> {
    let size = size_of::<libc::proc_taskinfo>() as i32;
    // SAFETY: the structure is plain data of this size, and is the one for this flavour.
    unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        let filled =
            libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size);
        (filled == size).then_some(task)
    }
}

/// A Mach tick is a nanosecond on Intel, and 125/3 of one on Apple's chips.
fn duration(ticks: u64) -> Duration {
    unsafe extern "C" {
        fn mach_timebase_info(ratio: *mut [u32; 2]) -> i32;
    }
    static RATIO: LazyLock<[u32; 2]> = LazyLock::new(|| {
        let mut ratio = [1, 1];
        // SAFETY: the structure that it fills is a numerator and a denominator.
        unsafe { mach_timebase_info(&mut ratio) };
        ratio
    });
    Duration::from_nanos(ticks) * RATIO[0] / RATIO[1].max(1)
}
