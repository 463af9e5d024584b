//! Named pipes, and calls on them that finish in the background.

use std::cell::UnsafeCell;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, OwnedHandle};
use std::path::Path;
use std::ptr::{null, null_mut};
use std::sync::Arc;

use windows_sys::Win32::Foundation::{
    ERROR_IO_INCOMPLETE, ERROR_IO_PENDING, ERROR_NO_DATA, ERROR_PIPE_CONNECTED, GetLastError,
    HANDLE,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_OVERLAPPED, PIPE_ACCESS_INBOUND, PIPE_ACCESS_OUTBOUND, ReadFile, WriteFile,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::{
    ConnectNamedPipe, CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS, PeekNamedPipe,
};
use windows_sys::Win32::System::Threading::{CreateEventW, SetEvent};
use windows_sys::core::BOOL;

use super::job::own;

/// What a program may write before it has to wait.
pub const CAPACITY: usize = 64 << 10;

/// colloq's end of a pipe. It is closed with its last copy and its last call.
#[derive(Clone)]
pub struct Pipe(Arc<OwnedHandle>);

impl Pipe {
    /// One that colloq writes has no buffer, so a write is pending until the program has read it.
    pub fn create(name: &Path, is_read: bool) -> io::Result<Self> {
        let name: Vec<u16> = name.as_os_str().encode_wide().chain([0]).collect();
        let (access, size) = if is_read {
            (PIPE_ACCESS_INBOUND, CAPACITY as u32)
        } else {
            (PIPE_ACCESS_OUTBOUND, 0)
        };
        let (access, mode) = (access | FILE_FLAG_OVERLAPPED, PIPE_REJECT_REMOTE_CLIENTS);
        // SAFETY: the name ends in a zero, the attributes may be null, and the handle is new.
        let pipe =
            unsafe { own(CreateNamedPipeW(name.as_ptr(), access, mode, 2, size, size, 0, null())) };
        pipe.map(Arc::new).map(Self)
    }

    pub fn unread(&self) -> u64 {
        let (pipe, mut bytes) = (self.0.as_raw_handle(), 0);
        // SAFETY: with no buffer, the call only counts. The pipe is overlapped, so it cannot block.
        unsafe { PeekNamedPipe(pipe, null_mut(), 0, null_mut(), &mut bytes, null_mut()) };
        bytes.into()
    }

    /// Finishes when a program has opened the pipe.
    pub fn connect(&self) -> io::Result<Call> {
        // SAFETY: `Call` keeps the handle open and the structure in place until the call is over.
        self.start(Vec::new(), |pipe, _, _, overlapped| unsafe {
            ConnectNamedPipe(pipe, overlapped)
        })
    }

    pub fn read(&self, mut buffer: Vec<u8>) -> io::Result<Call> {
        buffer.resize(CAPACITY, 0);
        // SAFETY: as in `connect`, and it keeps the buffer too.
        self.start(buffer, |pipe, to, size, own| unsafe {
            ReadFile(pipe, to, size, null_mut(), own)
        })
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<Call> {
        // SAFETY: as in `read`.
        self.start(bytes.to_vec(), |pipe, from, size, own| unsafe {
            WriteFile(pipe, from, size, null_mut(), own)
        })
    }

    fn start(
        &self,
        mut buffer: Vec<u8>,
        call: impl FnOnce(HANDLE, *mut u8, u32, *mut OVERLAPPED) -> BOOL,
    ) -> io::Result<Call> {
        // SAFETY: the attributes and the name may be null, and the handle is new.
        let event = unsafe { own(CreateEventW(null(), 1, 0, null())) }?;
        let overlapped = Box::new(UnsafeCell::new(OVERLAPPED {
            hEvent: event.as_raw_handle(),
            ..OVERLAPPED::default()
        }));
        let has_failed = call(
            self.0.as_raw_handle(),
            buffer.as_mut_ptr(),
            buffer.len() as u32,
            overlapped.get(),
        ) == 0;
        // SAFETY: the call takes nothing.
        let settled = match has_failed.then(|| unsafe { GetLastError() }) {
            None | Some(ERROR_IO_PENDING) => None,
            // The program has opened the pipe already, and maybe closed it again.
            Some(ERROR_PIPE_CONNECTED | ERROR_NO_DATA) if buffer.is_empty() => {
                Some(Progress::Done(0))
            }
            Some(_) => Some(Progress::Broken),
        };
        if settled.is_some() {
            // SAFETY: the handle is open.
            unsafe { SetEvent(event.as_raw_handle()) };
        }
        Ok(Call { pipe: self.clone(), overlapped, event, buffer, settled })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Pending,
    /// With this many bytes.
    Done(usize),
    Broken,
}

/// Dropping one that is pending cancels it.
pub struct Call {
    pipe: Pipe,
    overlapped: Box<UnsafeCell<OVERLAPPED>>,
    event: OwnedHandle,
    buffer: Vec<u8>,
    /// It ended as it was made, and the system never saw it.
    settled: Option<Progress>,
}

// SAFETY: any thread may ask after a call, or cancel it.
unsafe impl Send for Call {}

impl Call {
    /// Is set once the call is over.
    pub fn event(&self) -> BorrowedHandle<'_> {
        self.event.as_handle()
    }

    pub fn size(&self) -> usize {
        self.buffer.len()
    }

    pub fn progress(&self) -> Progress {
        self.settled.unwrap_or_else(|| self.result(false))
    }

    fn result(&self, waits: bool) -> Progress {
        let (pipe, mut bytes) = (self.pipe.0.as_raw_handle(), 0);
        // SAFETY: the structure is that of a call on this pipe.
        unsafe {
            match GetOverlappedResult(pipe, self.overlapped.get(), &mut bytes, waits.into()) {
                0 if GetLastError() == ERROR_IO_INCOMPLETE => Progress::Pending,
                0 => Progress::Broken,
                _ => Progress::Done(bytes as usize),
            }
        }
    }

    /// It is empty if the call is still pending.
    pub fn into_buffer(mut self) -> Vec<u8> {
        if self.progress() == Progress::Pending {
            Vec::new()
        } else {
            std::mem::take(&mut self.buffer)
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        if self.progress() == Progress::Pending {
            // SAFETY: the structure is that of a call on this pipe.
            unsafe { CancelIoEx(self.pipe.0.as_raw_handle(), self.overlapped.get()) };
            // The system may write to the structure and the buffer until then.
            self.result(true);
        }
    }
}
