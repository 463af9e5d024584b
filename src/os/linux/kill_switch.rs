//! Makes the kernel kill a program's process group when its supervisor dies, however that dies.

use std::os::fd::{AsRawFd, OwnedFd};

/// The `libc` crate lacks this command. It has this number on every architecture that Rust supports.
const F_SETSIG: i32 = 10;

/// Makes the kernel kill the calling process when its parent dies.
pub fn die_with_parent() {
    let _ = rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL));
}

/// A pipe whose ends are each set to send `SIGKILL` to a process group when the other end closes.
/// The kernel closes both when this process dies.
///
/// Unlike `die_with_parent`, it needs no `fork`, and it reaches a wrapper's children too.
pub struct GroupKillSwitch {
    ends: [OwnedFd; 2],
}

impl GroupKillSwitch {
    /// Returns `None` if the kernel refuses the set-up.
    pub fn new() -> Option<Self> {
        let (reader, writer) = std::io::pipe().ok()?;
        let switch = Self { ends: [reader.into(), writer.into()] };
        let is_armed = switch.set_on_both_ends(F_SETSIG, libc::SIGKILL)
            && switch.set_on_both_ends(libc::F_SETFL, libc::O_ASYNC);
        if is_armed { Some(switch) } else { None }
    }

    /// Chooses the group to kill. The kernel remembers the group and not its id, so a later group
    /// that reuses the id is safe.
    pub fn aim_at_group(&self, leader: i32) {
        self.set_on_both_ends(libc::F_SETOWN, -leader);
    }

    /// Returns whether both calls of `fcntl` succeeded.
    fn set_on_both_ends(&self, command: i32, value: i32) -> bool {
        // SAFETY: the descriptors are open, and each command that is passed takes an integer.
        self.ends.iter().all(|end| unsafe { libc::fcntl(end.as_raw_fd(), command, value) } != -1)
    }
}
