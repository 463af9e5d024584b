//! Notices when one of the problem's programs asks for a file that the sandbox hides.
//!
//! Landlock only makes the call fail. A judge may take that failure for a wrong answer, and a
//! generator may write an empty case, so neither could be trusted afterwards.
//!
//! This check only decides whom to blame. If a program changes the path after it has been checked,
//! Landlock still refuses the file.

use std::ffi::{CStr, OsStr, OsString};
use std::io::IoSliceMut;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use rustix::fs::{Access, access};

use super::files::is_in_system_folder;
use super::listener::HeldCall;
use crate::os::process::Confinement;

/// Runtimes try files and folders whose names begin like these, and do as well without them. Node.js
/// looks for the first above a script, Python keeps compiled modules in the second, and Java keeps
/// statistics in the third.
const NAMES_THAT_RUNTIMES_TRY: [&str; 3] = ["package.json", "__pycache__", "hsperfdata_"];

/// What a call wants to do with a file.
#[derive(Clone, Copy, PartialEq)]
enum FileUse {
    Read,
    Execute,
    Write,
    /// The call writes the file, and makes it if it is missing.
    Create,
}

/// If the call opens, executes or makes a file, and will fail only because of the sandbox, returns
/// the file's real path.
pub fn hidden_file_of(call: &HeldCall, confinement: &Confinement) -> Option<PathBuf> {
    let [first, second, third, ..] = call.arguments;
    let (folder, address, file_use) = match call.number {
        libc::SYS_execve => (libc::AT_FDCWD, first, FileUse::Execute),
        libc::SYS_openat => (first as i32, second, FileUse::of_flags(third as i32)),
        libc::SYS_mkdirat => (first as i32, second, FileUse::Create),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_open => (libc::AT_FDCWD, first, FileUse::of_flags(second as i32)),
        // The only other calls that come here are `mkdir` and `creat`.
        _ => (libc::AT_FDCWD, first, FileUse::Create),
    };
    let named = read_path(call.thread, address)?;
    if is_tried_by_runtimes(&named, file_use) {
        return None;
    }
    let path =
        if named.is_absolute() { named } else { path_of_folder(call.thread, folder)?.join(named) };
    let Some(real) = usable_without_sandbox(&path, file_use) else {
        // The file may be missing only because the script runs from a copy.
        let original = confinement.moved_script.as_ref()?.original_of(&path)?;
        return usable_without_sandbox(&original, file_use);
    };
    // Most grants are real paths already, and resolving them all takes far longer.
    let is_granted = grants(file_use, confinement).any(|granted| real.starts_with(granted))
        || grants(file_use, confinement)
            .flat_map(|granted| Path::new(granted).canonicalize())
            .any(|granted| real.starts_with(granted));
    let is_hidden = !is_granted && !is_tried_by_runtimes(&real, file_use);
    is_hidden.then_some(real)
}

impl FileUse {
    fn of_flags(flags: i32) -> Self {
        if flags & libc::O_ACCMODE == libc::O_RDONLY {
            Self::Read
        } else if flags & libc::O_CREAT == 0 {
            Self::Write
        } else {
            Self::Create
        }
    }
}

/// The files and folders that the program may use in this way.
fn grants(file_use: FileUse, confinement: &Confinement) -> impl Iterator<Item = &OsString> {
    let readable = match file_use {
        FileUse::Read | FileUse::Execute => &confinement.readable[..],
        FileUse::Write | FileUse::Create => &[],
    };
    confinement.writable.iter().chain(readable)
}

/// Whether programs try this path as a matter of course, and go on well if it is refused.
fn is_tried_by_runtimes(path: &Path, file_use: FileUse) -> bool {
    if path.components().any(|part| part == Component::ParentDir) {
        return false;
    }
    is_in_system_folder(path)
        || path.iter().any(is_tried_by_name)
        || file_use == FileUse::Execute && is_on_search_path(path)
}

fn is_tried_by_name(name: &OsStr) -> bool {
    NAMES_THAT_RUNTIMES_TRY.iter().any(|start| name.as_bytes().starts_with(start.as_bytes()))
}

/// A search for a command tries each folder of `PATH`, and goes on after one that is hidden.
fn is_on_search_path(path: &Path) -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&folders).any(|folder| path.parent() == Some(&folder))
}

/// The real path, if an unconfined program could use the file in this way. Folders are left out,
/// because Python lists each one from which it might import.
fn usable_without_sandbox(path: &Path, file_use: FileUse) -> Option<PathBuf> {
    let Ok(real) = path.canonicalize() else {
        let folder = path.parent()?.canonicalize().ok()?;
        let can_create = file_use == FileUse::Create && access(&folder, Access::WRITE_OK).is_ok();
        return can_create.then_some(folder.join(path.file_name()?));
    };
    let needed = match file_use {
        FileUse::Read => Access::READ_OK,
        FileUse::Execute => Access::EXEC_OK,
        FileUse::Write | FileUse::Create => Access::WRITE_OK,
    };
    (!real.is_dir() && access(&real, needed).is_ok()).then_some(real)
}

/// The path of the folder that a thread means by this descriptor, which may be `AT_FDCWD`.
fn path_of_folder(thread: i32, descriptor: i32) -> Option<PathBuf> {
    let link = match descriptor {
        libc::AT_FDCWD => format!("/proc/{thread}/cwd"),
        _ => format!("/proc/{thread}/fd/{descriptor}"),
    };
    std::fs::read_link(link).ok()
}

/// Reads the path that lies at this address in a thread's memory.
fn read_path(thread: i32, address: u64) -> Option<PathBuf> {
    let mut bytes = [0; libc::PATH_MAX as usize];
    let remote = libc::iovec { iov_base: address as *mut _, iov_len: bytes.len() };
    let local = [IoSliceMut::new(&mut bytes)];
    // SAFETY: an `IoSliceMut` has the layout of an `iovec`, and the call writes only to that buffer.
    // The kernel checks the other address, and stops where the thread's memory ends.
    let length = unsafe { libc::process_vm_readv(thread, local.as_ptr().cast(), 1, &remote, 1, 0) };
    let path = CStr::from_bytes_until_nul(bytes.get(..usize::try_from(length).ok()?)?).ok()?;
    Some(OsStr::from_bytes(path.to_bytes()).into())
}
