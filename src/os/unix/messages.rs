//! What colloq and its own processes say to each other: JSON behind a length, with descriptors attached.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::os::process::{Exit, Launch};

/// Holds the [`identity`] of a supervisor's socket, which is its stdin. A copy of the variable
/// that strays into another process matches nothing there.
pub const SOCKET_VARIABLE: &str = "COLLOQ_SUPERVISOR";

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Names the folder that the supervisor removes when it ends.
    Own(OsString),
    /// Comes with the program's stdin, stdout and stderr.
    Start(Launch),
    Kill,
}

#[derive(Serialize, Deserialize)]
pub enum Notice {
    Started {
        leader: i32,
        fork_server: Option<i32>,
    },
    NotStarted(String),
    /// Sent once no process of the program is left. `reaped_cpu` is the time of all the
    /// children that the supervisor has ever waited for.
    Ended {
        exit: Exit,
        reaped_cpu: Duration,
    },
}

/// A text that no other open socket has.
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
    let body = serde_json::to_vec(message)?;
    send_bytes(socket, &[&(body.len() as u32).to_ne_bytes(), &body[..]].concat(), descriptors)
}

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
    for descriptor in &descriptors {
        rustix::io::fcntl_setfd(descriptor, rustix::io::FdFlags::CLOEXEC)?;
    }
    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; u32::from_ne_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, descriptors))
}
