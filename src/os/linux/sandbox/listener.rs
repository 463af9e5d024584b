//! The descriptor on which the warden receives the calls that seccomp holds, and answers them.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// A system call that waits for the warden.
pub struct HeldCall {
    /// It tells this call from all others of the same listener.
    id: u64,
    /// The id of the thread that makes the call.
    pub thread: i32,
    pub number: libc::c_long,
    pub arguments: [u64; 6],
}

pub struct CallListener(pub OwnedFd);

impl CallListener {
    /// The next held call, if there is one.
    pub fn receive(&self) -> Option<HeldCall> {
        // If no call is held, the `ioctl` below would wait for ever.
        let mut polled = [PollFd::new(&self.0, PollFlags::IN)];
        poll(&mut polled, Some(&Timespec::default())).ok()?;
        if !polled[0].revents().contains(PollFlags::IN) {
            return None;
        }
        // SAFETY: `seccomp_notif` is plain data, for which zero is valid.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the request fills one `seccomp_notif`, which must be all zeros.
        let status =
            unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) };
        if status != 0 {
            return None;
        }
        let (number, arguments) = (call.data.nr.into(), call.data.args);
        Some(HeldCall { id: call.id, thread: call.pid as i32, number, arguments })
    }

    /// Lets the kernel carry the call out.
    pub fn allow(&self, call: &HeldCall) {
        let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        self.reply(libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags });
    }

    /// Makes the call return this value or fail with this error, without carrying it out.
    pub fn end(&self, call: &HeldCall, result: Result<i32, i32>) {
        let (val, error) = match result {
            Ok(value) => (value.into(), 0),
            Err(error) => (0, -error),
        };
        self.reply(libc::seccomp_notif_resp { id: call.id, val, error, flags: 0 });
    }

    fn reply(&self, mut reply: libc::seccomp_notif_resp) {
        // SAFETY: the request reads one `seccomp_notif_resp`. It fails if the caller has died.
        unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut reply) };
    }

    /// Copies a descriptor into the process that makes the call, and returns its number there.
    pub fn give_descriptor(&self, call: &HeldCall, descriptor: &OwnedFd) -> Option<i32> {
        let addition = libc::seccomp_notif_addfd {
            id: call.id,
            flags: 0,
            srcfd: descriptor.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: libc::O_CLOEXEC as u32,
        };
        // SAFETY: the request reads one `seccomp_notif_addfd`. It fails if the caller has died.
        let number =
            unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &addition) };
        (number >= 0).then_some(number)
    }
}

impl AsFd for CallListener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
