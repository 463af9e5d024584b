//! What the processes of a job use.

use std::collections::BTreeMap;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::time::Duration;

use windows_sys::Win32::Foundation::{FILETIME, HANDLE};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    GetProcessTimes, GetThreadId, GetThreadTimes, OpenProcess, PROCESS_QUERY_INFORMATION,
    PROCESS_SYNCHRONIZE, PROCESS_VM_READ,
};

use windows_sys::core::BOOL;

use super::job::{Job, own};
use super::waits::{from_ntdll, threads};

pub fn open_process(id: u32) -> Option<OwnedHandle> {
    let rights = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
    // SAFETY: the call takes no pointer, and the handle is new.
    unsafe { own(OpenProcess(rights, 0, id)) }.ok()
}

#[derive(Default)]
pub struct Members {
    /// Those that lived at the last look, in the order in which they were found.
    living: Vec<(u32, OwnedHandle)>,
    ended_cpu: Duration,
    /// Under Wine, the CPU time of each thread that has been seen.
    thread_cpu: BTreeMap<u32, Duration>,
    pub cpu: Duration,
    /// The most that has been resident.
    pub memory_kib: u64,
}

impl Members {
    /// The first process may end before any look.
    pub fn new(leader: u32) -> Self {
        Self {
            living: Vec::from_iter(open_process(leader).map(|own| (leader, own))),
            ..Self::default()
        }
    }

    pub fn processes(&self) -> impl Iterator<Item = &OwnedHandle> {
        self.living.iter().map(|(_, process)| process)
    }

    pub fn update(&mut self, job: &Job) {
        let ids = job.processes();
        for &id in &ids {
            if self.living.iter().all(|(known, _)| *known != id) {
                self.living.extend(open_process(id).map(|process| (id, process)));
            }
        }
        let (mut living_cpu, mut resident) = (Duration::ZERO, 0);
        self.living.retain(|(id, process)| {
            let (counters, lives) = (memory(process), ids.contains(id));
            self.memory_kib = self.memory_kib.max(counters.PeakWorkingSetSize as u64 / 1024);
            *if lives { &mut living_cpu } else { &mut self.ended_cpu } +=
                cpu(process, GetProcessTimes);
            resident += if lives { counters.WorkingSetSize as u64 / 1024 } else { 0 };
            lives
        });
        let mut sum = self.ended_cpu + living_cpu;
        // Wine gives the caller's own time for any process, and knows a thread's while it lives.
        if from_ntdll(c"wine_get_version").is_some() {
            for thread in self.living.iter().flat_map(|(_, process)| threads(process)) {
                // SAFETY: the handle is open.
                let known = self.thread_cpu.entry(unsafe { GetThreadId(thread.as_raw_handle()) });
                let known = known.or_default();
                *known = cpu(&thread, GetThreadTimes).max(*known);
            }
            sum = self.thread_cpu.values().sum();
        }
        self.cpu = self.cpu.max(job.cpu()).max(sum);
        self.memory_kib = self.memory_kib.max(resident).max(job.excess_kib());
    }
}

type Times = unsafe extern "system" fn(
    HANDLE,
    *mut FILETIME,
    *mut FILETIME,
    *mut FILETIME,
    *mut FILETIME,
) -> BOOL;

fn cpu(object: &OwnedHandle, times: Times) -> Duration {
    let [mut born, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is open, and the pointers are to live locals.
    unsafe { times(object.as_raw_handle(), &mut born, &mut ended, &mut kernel, &mut user) };
    let ticks =
        |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Duration::from_nanos((ticks(kernel) + ticks(user)) * 100)
}

fn memory(process: &OwnedHandle) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and `counters` has this size.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    counters
}
