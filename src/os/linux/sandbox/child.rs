//! Starts the first process of a sandboxed program.
//!
//! `std::process::Command` cannot do that. It runs our code before `exec` only after a `fork`, which
//! is slow, and which locks the allocator while the warden still has to allow the call.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, OsString, c_char, c_int, c_void};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;

use rustix::pipe::{PipeFlags, pipe_with};

use super::files::Ruleset;
use crate::os::linux::kill_switch::die_with_parent;
use crate::os::process::Launch;
use crate::os::unix::resource_limits::ResourceLimits;

/// The stack on which a child runs until `exec`. `execvpe` may copy the list of arguments there.
const STACK_BYTES: usize = 4 << 20;

/// All that a child needs before `exec`. It is prepared beforehand, since the child must not allocate.
pub struct ChildPlan {
    executable: CString,
    argv: Vec<CString>,
    /// Each entry has the form `NAME=VALUE`.
    environment: Vec<CString>,
    folder: CString,
    stdio: [OwnedFd; 3],
    limits: ResourceLimits,
    ruleset: Ruleset,
    /// Sharing the supervisor's memory until `exec` is faster than copying it. But the program's peak
    /// memory then starts from the supervisor's.
    shares_memory: bool,
}

impl ChildPlan {
    pub fn new(launch: &Launch, stdio: [OwnedFd; 3], ruleset: Ruleset) -> io::Result<Self> {
        let variables = variables_of(launch);
        let assignments =
            variables.iter().map(|(name, value)| [&**name, value].join(OsStr::new("=")));
        let name = launch.argv.first().ok_or(io::ErrorKind::InvalidInput)?;
        let executable = if name.as_bytes().contains(&b'/') {
            name.into()
        } else {
            which::which_in(name, variables.get(OsStr::new("PATH")), &launch.folder)
                .map_err(|_| io::Error::from_raw_os_error(libc::ENOENT))?
        };
        Ok(Self {
            executable: c_string(executable)?,
            argv: launch.argv.iter().map(c_string).collect::<Result<_, _>>()?,
            environment: assignments.map(c_string).collect::<Result<_, _>>()?,
            folder: c_string(&launch.folder)?,
            stdio,
            limits: ResourceLimits::of(launch),
            ruleset,
            shares_memory: !launch.is_measured,
        })
    }

    /// Gives the calling process the program's streams, folder and limits, and confines it.
    fn prepare_this_process(&self) -> io::Result<()> {
        die_with_parent();
        let [stdin, stdout, stderr] = &self.stdio;
        rustix::stdio::dup2_stdin(stdin)?;
        rustix::stdio::dup2_stdout(stdout)?;
        rustix::stdio::dup2_stderr(stderr)?;
        rustix::process::chdir(&*self.folder)?;
        // SAFETY: the default action runs no code of ours. A supervisor ignores this signal, and its
        // programs must not.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
        self.limits.apply()?;
        // In a session of its own, the program cannot join another's process group and then signal
        // that group.
        rustix::process::setsid()?;
        self.ruleset.restrict_this_process()
    }
}

/// A sandboxed program gets almost none of the user's variables, since they often hold secrets.
fn variables_of(launch: &Launch) -> BTreeMap<OsString, OsString> {
    let is_harmless =
        |name: &str| matches!(name, "PATH" | "LANG" | "JAVA_HOME") || name.starts_with("LC_");
    let inherited = std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_harmless));
    inherited.chain(launch.environment.iter().cloned()).collect()
}

fn c_string(text: impl AsRef<OsStr>) -> io::Result<CString> {
    Ok(CString::new(text.as_ref().as_bytes())?)
}

/// Starts one child after another.
pub struct ChildStarter {
    /// Only its spare capacity is used, so its pages take no memory until a child touches them.
    stack: Vec<u128>,
    /// A child that cannot execute its program writes the error's number to this pipe.
    error_reader: OwnedFd,
    error_writer: OwnedFd,
}

/// What [`run_child`] is given.
struct ChildArguments<'a> {
    plan: &'a ChildPlan,
    argv: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    error_writer: &'a OwnedFd,
}

impl ChildStarter {
    pub fn new() -> io::Result<Self> {
        let (error_reader, error_writer) = pipe_with(PipeFlags::CLOEXEC | PipeFlags::NONBLOCK)?;
        let stack = Vec::with_capacity(STACK_BYTES / size_of::<u128>());
        Ok(Self { stack, error_reader, error_writer })
    }

    /// Returns the child's id once it has executed the program. A child that has failed is left for
    /// the supervisor to collect.
    pub fn start(&mut self, plan: ChildPlan) -> io::Result<i32> {
        let pointers_to = |strings: &[CString]| {
            strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
        };
        let mut arguments = ChildArguments {
            plan: &plan,
            argv: pointers_to(&plan.argv),
            environment: pointers_to(&plan.environment),
            error_writer: &self.error_writer,
        };
        let sharing = if plan.shares_memory { libc::CLONE_VM } else { 0 };
        let flags = sharing | libc::CLONE_VFORK | libc::SIGCHLD;
        let stack_top = self.stack.spare_capacity_mut().as_mut_ptr_range().end;
        // SAFETY: `CLONE_VFORK` suspends this thread until the child has executed its program or has
        // ended. So `arguments` and the stack outlive the child's use of them, and nothing else
        // touches them meanwhile. The stack's top is aligned to 16 bytes, as a `u128` is.
        let child =
            unsafe { libc::clone(run_child, stack_top.cast(), flags, (&raw mut arguments).cast()) };
        if child < 0 {
            return Err(io::Error::last_os_error());
        }
        let mut error = [0; 4];
        match rustix::io::read(&self.error_reader, &mut error) {
            Ok(_) => Err(io::Error::from_raw_os_error(i32::from_ne_bytes(error))),
            Err(_) => Ok(child),
        }
    }
}

/// Runs in the child, and returns only if the program cannot be executed. It must not allocate, take
/// a lock or panic, because it has the memory of a process whose other threads are running. The
/// supervisor's signal handlers may run here too, which is safe: they set a flag and write to a socket.
extern "C" fn run_child(arguments: *mut c_void) -> c_int {
    // SAFETY: `ChildStarter::start` passes a pointer to this type, and keeps the value alive.
    let arguments = unsafe { &*arguments.cast::<ChildArguments<'_>>() };
    let ChildArguments { plan, argv, environment, error_writer } = arguments;
    let error = plan.prepare_this_process().err().unwrap_or_else(|| {
        // SAFETY: each list ends in a null pointer, and points to strings that `plan` keeps alive.
        // Unlike `execve`, this call has the shell run a script that has no `#!` line.
        unsafe { libc::execvpe(plan.executable.as_ptr(), argv.as_ptr(), environment.as_ptr()) };
        io::Error::last_os_error()
    });
    let number = error.raw_os_error().unwrap_or(libc::EINVAL);
    let _ = rustix::io::write(error_writer, &number.to_ne_bytes());
    libc::EXIT_FAILURE
}
