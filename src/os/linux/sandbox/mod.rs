//! The sandbox, which confines a program without needing privileges.
//!
//! Landlock limits the files that the program can open, and a seccomp filter refuses dangerous
//! system calls. Calls that neither can decide alone are passed to the supervisor's [`Warden`].
//!
//! Setting up either guard takes about as long as a tiny program runs. So a supervisor sets them up
//! once, and [`ConfinedSpawner`] uses them for one program after another.

mod bpf;
mod calls;
mod child;
mod files;
mod filtered_thread;
mod hidden_files;
mod listener;
mod rulesets;
mod scratch;
mod services;
mod warden;

use std::io;
use std::os::fd::OwnedFd;

pub use files::system_files;
pub use services::request_stand_in_socket;
pub use warden::Warden;

use self::calls::CallPolicy;
use self::child::ChildPlan;
use self::files::LandlockAbi;
use self::filtered_thread::FilteredThread;
use self::rulesets::RulesetCache;
use crate::os::process::{Confinement, Launch};
use crate::os::unix::violation::SandboxViolation;
use crate::text;

/// Fails, with the reason, unless the kernel can enforce every part of the sandbox.
pub fn check_sandbox() -> io::Result<()> {
    let policy = CallPolicy::of(&Confinement::default(), LandlockAbi::of_kernel()?);
    // A filter cannot be removed again, so it is tried on a thread that ends at once.
    let tried = std::thread::spawn(move || {
        rustix::thread::set_no_new_privs(true)?;
        policy.hold_calls_for_warden().map(drop)
    });
    match tried.join().map_err(|_| io::ErrorKind::Other)? {
        Ok(()) => Ok(()),
        Err(error) if error.raw_os_error() == Some(libc::EBUSY) => Err(io::Error::other(
            "it needs seccomp's notifications, which a container or an outer sandbox has taken",
        )),
        Err(error) => Err(io::Error::other(format!("it needs seccomp filters: {error}"))),
    }
}

/// Starts a supervisor's programs in the sandbox.
#[derive(Default)]
pub struct ConfinedSpawner {
    /// There is one thread for each policy that a program has needed so far.
    threads: Vec<FilteredThread>,
    rulesets: RulesetCache,
}

impl ConfinedSpawner {
    /// Starts a program with this stdin, stdout and stderr. Returns the id of its first process, and
    /// the warden that must watch it.
    pub fn spawn(
        &mut self,
        launch: &Launch,
        confinement: &Confinement,
        stdio: [OwnedFd; 3],
    ) -> io::Result<(i32, Warden)> {
        let abi = LandlockAbi::of_kernel()?;
        let plan = ChildPlan::new(launch, stdio, self.rulesets.ruleset_for(confinement, abi)?)?;
        let thread = self.thread_with(CallPolicy::of(confinement, abi))?;
        let mut warden = Warden::new(thread.listener(), confinement, launch.file_bytes);
        let leader = thread.start_child(plan, &mut warden).map_err(|error| {
            match warden.take_violation() {
                Some(SandboxViolation::HiddenFile(path)) => {
                    io::Error::other(format!("the sandbox hides {}", text::name(path)))
                }
                _ => error,
            }
        })?;
        warden.set_leader(leader);
        Ok((leader, warden))
    }

    fn thread_with(&mut self, policy: CallPolicy) -> io::Result<&FilteredThread> {
        let index = match self.threads.iter().position(|thread| thread.policy == policy) {
            Some(index) => index,
            None => {
                self.threads.push(FilteredThread::start(policy)?);
                self.threads.len() - 1
            }
        };
        Ok(&self.threads[index])
    }
}
