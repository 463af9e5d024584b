//! Telling what a program waits for. A thread that is in a system call stands in that call's few
//! instructions in ntdll, which has the same address in every process.

use std::ffi::CStr;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows_sys::Win32::System::Threading::{
    IsWow64Process, THREAD_GET_CONTEXT, THREAD_QUERY_INFORMATION, THREAD_SUSPEND_RESUME,
};

use super::inspector::executable;
use super::job::own;
use crate::os::process::Activity;

/// The bytes of one call's instructions.
const CALL_LENGTH: usize = 32;
const MOST_THREADS: usize = 256;
/// A program that gives no sign of running for this long is not taken to wait for a core.
const LONGEST_STARVED: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wait {
    Input,
    Output,
    Timer,
    /// A lock, a child, a timer or an input; the call does not tell.
    Object,
    /// One of the system's own threads, which waits for work.
    Pool,
}

static CALLS: LazyLock<Vec<(usize, Wait)>> = LazyLock::new(|| {
    let calls = [
        (c"NtReadFile", Wait::Input),
        (c"NtWriteFile", Wait::Output),
        (c"NtDelayExecution", Wait::Timer),
        (c"NtWaitForSingleObject", Wait::Object),
        (c"NtWaitForMultipleObjects", Wait::Object),
        (c"NtSignalAndWaitForSingleObject", Wait::Object),
        (c"NtWaitForAlertByThreadId", Wait::Object),
        (c"NtWaitForKeyedEvent", Wait::Object),
        (c"NtRemoveIoCompletion", Wait::Object),
        (c"NtRemoveIoCompletionEx", Wait::Object),
        (c"NtWaitForWorkViaWorkerFactory", Wait::Pool),
    ];
    calls.iter().filter_map(|(name, wait)| Some((from_ntdll(name)? as usize, *wait))).collect()
});

pub fn from_ntdll(name: &CStr) -> Option<unsafe extern "system" fn() -> isize> {
    // SAFETY: both names end in a zero, and ntdll is never unloaded.
    unsafe { GetProcAddress(GetModuleHandleW(windows_sys::w!("ntdll.dll")), name.as_ptr().cast()) }
}

/// The last sign that a program has run. For a while after it, a thread outside the known calls
/// is taken to wait for a core.
pub struct Pulse {
    last: Instant,
    /// How many threads were in a write or outside the known calls.
    active: usize,
}

impl Pulse {
    pub fn now() -> Self {
        Self { last: Instant::now(), active: 0 }
    }
}

pub fn activity<'a>(
    processes: impl Iterator<Item = &'a OwnedHandle>,
    pulse: &mut Pulse,
) -> Activity {
    let mut waits = Vec::new();
    for process in processes {
        let threads =
            if is_foreign(process) || is_shell(process) { Vec::new() } else { threads(process) };
        if threads.is_empty() {
            return Activity { is_opaque: true, is_threaded: true, ..Activity::default() };
        }
        waits.extend(threads.iter().map(wait_of).filter(|wait| *wait != Some(Wait::Pool)));
    }
    // CPU time grows in steps, so it does not show that a thread has just left a long wait.
    let active = waits.iter().filter(|wait| matches!(wait, None | Some(Wait::Output))).count();
    if active != pulse.active {
        *pulse = Pulse { active, ..Pulse::now() };
    }
    let may_run = pulse.last.elapsed() < LONGEST_STARVED;
    let has = |wait| waits.contains(&wait);
    let (reads, writes, sleeps) =
        (has(Some(Wait::Input)), has(Some(Wait::Output)), has(Some(Wait::Timer)));
    let runs = may_run && (has(None) || waits.is_empty());
    Activity {
        runs,
        reads,
        writes,
        sleeps,
        is_threaded: waits.len() > 1,
        is_opaque: !(runs || reads || writes || sleeps),
        // A thread whose call is over stands in it until it has a core.
        may_be_waking: true,
        is_target_unseen: reads || writes,
        may_run,
        ..Activity::default()
    }
}

/// Git's shell has a thread that always reads a pipe of its own.
fn is_shell(process: &OwnedHandle) -> bool {
    executable(process).is_some_and(|path| path.ends_with("sh.exe") || path.ends_with("bash.exe"))
}

/// A 32-bit program makes its calls through another library.
fn is_foreign(process: &OwnedHandle) -> bool {
    let mut is_32_bit = 1;
    // SAFETY: the handle is open, and the pointer is to a live local.
    unsafe { IsWow64Process(process.as_raw_handle(), &mut is_32_bit) };
    is_32_bit != 0 || !cfg!(target_arch = "x86_64")
}

pub fn threads(process: &OwnedHandle) -> Vec<OwnedHandle> {
    type NextThread = unsafe extern "system" fn(HANDLE, HANDLE, u32, u32, u32, *mut HANDLE) -> i32;
    let Some(call) = from_ntdll(c"NtGetNextThread") else { return Vec::new() };
    // SAFETY: that is the function's signature.
    let next_thread: NextThread = unsafe { std::mem::transmute(call) };
    let rights = THREAD_GET_CONTEXT | THREAD_SUSPEND_RESUME | THREAD_QUERY_INFORMATION;
    let mut threads: Vec<OwnedHandle> = Vec::new();
    while threads.len() < MOST_THREADS {
        let mut next = std::ptr::null_mut();
        let last = threads.last().map_or(next, AsRawHandle::as_raw_handle);
        // SAFETY: the handles are open or null, and `next` stays null unless it gets a new one.
        let found = unsafe {
            next_thread(process.as_raw_handle(), last, rights, 0, 0, &mut next);
            own(next)
        };
        let Ok(thread) = found else { break };
        threads.push(thread);
    }
    threads
}

/// `None` if it is in none of the known calls. One that has ended counts as the system's.
fn wait_of(thread: &OwnedHandle) -> Option<Wait> {
    let Some(place) = instruction(thread) else { return Some(Wait::Pool) };
    let call = CALLS.iter().find(|(start, _)| (*start..start + CALL_LENGTH).contains(&place));
    call.map(|(_, wait)| *wait)
}

#[cfg(target_arch = "x86_64")]
fn instruction(thread: &OwnedHandle) -> Option<usize> {
    use windows_sys::Win32::System::Diagnostics::Debug::{
        CONTEXT, CONTEXT_CONTROL_AMD64, GetThreadContext,
    };
    use windows_sys::Win32::System::Threading::{ResumeThread, SuspendThread};
    #[repr(C, align(16))]
    struct Aligned(CONTEXT);
    let mut context =
        Aligned(CONTEXT { ContextFlags: CONTEXT_CONTROL_AMD64, ..CONTEXT::default() });
    let thread = thread.as_raw_handle();
    // SAFETY: the handle is open, the context is aligned as the call needs, and the thread is
    // another process's, so it holds no lock of ours.
    let is_known = unsafe {
        SuspendThread(thread) != u32::MAX && {
            let is_read = GetThreadContext(thread, &mut context.0) != 0;
            ResumeThread(thread);
            is_read
        }
    };
    is_known.then_some(context.0.Rip as usize)
}

#[cfg(not(target_arch = "x86_64"))]
fn instruction(_thread: &OwnedHandle) -> Option<usize> {
    None
}
