//! The messages between colloq and its helper processes, which travel over Unix sockets.
//!
//! A message is a length of four bytes, and then that many bytes in postcard's format. Up to three
//! descriptors may be attached.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::os::process::{Exit, Launch};

/// This variable makes the executable a supervisor. It holds the [`identity`] of the socket that is
/// the supervisor's stdin, so it has no effect if it leaks into another process.
pub const SOCKET_VARIABLE: &str = "COLLOQ_SUPERVISOR";

/// What colloq asks of a supervisor.
#[derive(Serialize, Deserialize)]
pub enum SupervisorRequest {
    /// Names the folder that the supervisor removes when it ends.
    OwnFolder(OsString),
    /// Starts a program. The program's stdin, stdout and stderr are attached.
    Start(Box<Launch>),
    /// Kills the running program.
    Kill,
}

/// What a supervisor tells colloq.
#[derive(Serialize, Deserialize)]
pub enum SupervisorNotice {
    /// The program has started. `leader` is the id of its first process. If that is the fork server,
    /// `head_start` is the CPU time that it had used before.
    Started { leader: i32, fork_server: Option<i32>, head_start: Duration },
    /// The program could not be started, for this reason.
    NotStarted(String),
    /// No process of the program is left. `reaped_cpu` is the time of all the children that the
    /// supervisor has ever waited for. If the program was killed because it asked for a file that the
    /// sandbox hides, that is `hidden_file`.
    Ended { exit: Exit, reaped_cpu: Duration, hidden_file: Option<OsString> },
}

/// The path of the socket of the stand-ins' listener in this folder.
pub fn socket_in(folder: &Path) -> PathBuf {
    folder.join("socket")
}

/// A text that identifies a socket among all open ones. Fails if the descriptor is no socket.
pub fn identity(socket: BorrowedFd<'_>) -> io::Result<String> {
    rustix::net::sockopt::socket_type(socket)?;
    let stat = rustix::fs::fstat(socket)?;
    Ok(format!("socket {} {}", stat.st_dev, stat.st_ino))
}

pub fn send(
    socket: &UnixStream,
    message: &impl Serialize,
    descriptors: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let body = postcard::to_stdvec(message).map_err(io::Error::other)?;
    send_bytes(socket, &[&(body.len() as u32).to_ne_bytes(), &body[..]].concat(), descriptors)
}

/// Sends `frame` as it is, with the descriptors attached to its first byte.
pub fn send_bytes(
    mut socket: &UnixStream,
    frame: &[u8],
    descriptors: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        attached.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let sent = rustix::io::retry_on_intr(|| {
        rustix::net::sendmsg(socket, &[IoSlice::new(frame)], &mut attached, SendFlags::empty())
    })?;
    socket.write_all(&frame[sent..])
}

/// Waits for one message, and returns it with its descriptors.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let received = rustix::io::retry_on_intr(|| {
        rustix::net::recvmsg(
            socket,
            &mut [IoSliceMut::new(&mut length)],
            &mut attached,
            RecvFlags::empty(),
        )
    })?;
    let mut descriptors = Vec::new();
    for message in attached.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            descriptors.extend(rights);
        }
    }
    // macOS has no flag that sets this as the descriptors arrive.
    for descriptor in &descriptors {
        rustix::io::fcntl_setfd(descriptor, rustix::io::FdFlags::CLOEXEC)?;
    }
    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; u32::from_ne_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((postcard::from_bytes(&body).map_err(io::Error::other)?, descriptors))
}
