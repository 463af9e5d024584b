//! Reading from `/proc` what a program's processes use.

use std::time::Duration;

use super::procfs::{self, field, members, pipe_id};
use super::waits;
use crate::os::process::Activity;
use crate::os::unix::meter::{Reading, Subject};

pub fn read(subject: &Subject) -> Reading {
    let Some(supervisor) = procfs::stat(subject.supervisor) else { return without_proc(subject) };
    let cpu = supervisor.reaped_cpu.saturating_sub(subject.earlier_cpu);
    let mut reading = Reading { cpu, ..Reading::default() };
    let processes = members(subject);
    // Parents come before their children.
    let mut careless_parents = Vec::new();
    for &pid in &processes {
        let Some(stat) = procfs::stat(pid) else { continue };
        reading.cpu += stat.own_cpu + stat.reaped_cpu;
        careless_parents.extend(stat.ignores(libc::SIGCHLD).then_some(pid));
        if careless_parents.contains(&stat.parent) {
            reading.unwaited.insert(pid, stat.own_cpu + stat.reaped_cpu);
        }
        if matches!(stat.state, 'Z' | 'X') && stat.threads <= 1 {
            continue;
        }
        reading.processes += 1;
        let status = procfs::read(format!("/proc/{pid}/status")).unwrap_or_default();
        reading.peak_kib = reading.peak_kib.max(field(&status, "VmHWM:").unwrap_or(0));
        if processes.len() > 1 {
            let shares = procfs::read(format!("/proc/{pid}/smaps_rollup"))
                .and_then(|text| field(&text, "Pss:"));
            reading.total_kib += shares.or_else(|| field(&status, "VmRSS:")).unwrap_or(0);
        }
        if let Some(pipes) = &subject.pipes {
            waits::add_process(pid, &stat, pipes, &mut reading.activity);
        }
        // Only the exact time shows that such a process has woken.
        if reading.activity.is_opaque {
            reading.cpu += cpu_clock(pid).unwrap_or_default().saturating_sub(stat.own_cpu);
        }
    }
    // With no process to see, the supervisor is about to start the program or to report its end.
    reading.activity.runs |= reading.processes == 0 && supervisor.state != 'T';
    reading
}

/// Ids are given out in order, so most of a program's processes follow its first one closely.
fn without_proc(subject: &Subject) -> Reading {
    let activity =
        Activity { is_opaque: true, runs: subject.leader.is_none(), ..Activity::default() };
    let mut reading = Reading { activity, ..Reading::default() };
    let Some(leader) = subject.leader else { return reading };
    // SAFETY: the call takes no pointer.
    let is_member = |&pid: &i32| unsafe { libc::getpgid(pid) } == leader;
    for cpu in (leader..leader.saturating_add(256)).filter(is_member).filter_map(cpu_clock) {
        reading.processes += 1;
        reading.cpu += cpu;
    }
    reading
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

pub fn holds_output(subject: &Subject) -> bool {
    let is_output = |pipe| subject.pipes.iter().any(|pipes| pipes.outputs.contains(&pipe));
    let processes = members(subject);
    processes.is_empty()
        || processes.into_iter().any(|pid| {
            let descriptors = procfs::numbered(format!("/proc/{pid}/fd"));
            descriptors.is_empty()
                || descriptors
                    .into_iter()
                    .any(|own| pipe_id(pid, own as u64).is_some_and(is_output))
        })
}
