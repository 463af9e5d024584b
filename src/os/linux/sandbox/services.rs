//! What the warden does on behalf of a problem's program, because the program may not do it itself.
//!
//! No service reads a path from the program, which could change that path after any check.

use std::fs::File;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;

use rustix::fs::{Mode, OFlags, ResolveFlags};
use rustix::net::{AddressFamily, SocketAddrUnix, SocketFlags, SocketType};

use crate::os::unix::messages::socket_in;

/// No system has a protocol of this number. A call of `socket` with it asks the warden for a socket
/// that is connected to the stand-ins' listener.
pub const STAND_IN_PROTOCOL: i32 = 0x636f_6c6c;

/// Asks the warden for a socket that leads to colloq. Returns `None` outside the sandbox.
pub fn request_stand_in_socket() -> Option<UnixStream> {
    // SAFETY: the call takes no pointer.
    let socket = unsafe { libc::socket(libc::AF_UNIX, libc::SOCK_STREAM, STAND_IN_PROTOCOL) };
    if socket < 0 {
        return None;
    }
    // SAFETY: the call has returned a new descriptor, which nothing else owns.
    Some(unsafe { UnixStream::from_raw_fd(socket) })
}

/// Connects to the listener in this folder. It fails rather than wait if the listener is behind.
pub fn connect_to_listener(folder: &Path) -> io::Result<OwnedFd> {
    let flags = SocketFlags::NONBLOCK | SocketFlags::CLOEXEC;
    let socket = rustix::net::socket_with(AddressFamily::UNIX, SocketType::STREAM, flags, None)?;
    rustix::net::connect(&socket, &SocketAddrUnix::new(socket_in(folder))?)?;
    rustix::io::ioctl_fionbio(&socket, false)?;
    Ok(socket)
}

/// Makes every file below a folder executable. This stands for any change of a file's mode, since
/// that is what build scripts and linkers want of one.
pub fn make_all_executable(folder: &Path) {
    let Ok(root) = File::open(folder) else { return };
    for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
        let Ok(relative) = entry.path().strip_prefix(folder) else { continue };
        // The program may put a link in the place of the file or of its folder at any moment.
        let resolve = ResolveFlags::BENEATH | ResolveFlags::NO_SYMLINKS;
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        if entry.file_type().is_file()
            && let Ok(file) = rustix::fs::openat2(&root, relative, flags, Mode::empty(), resolve)
        {
            let _ = rustix::fs::fchmod(file, Mode::from_raw_mode(0o755));
        }
    }
}
