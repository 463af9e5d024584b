//! colloq's handles on a supervisor and on the program that it runs.

use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::error::{Error, ErrorContext, Result};
use crate::os::crowding::is_crowded;
use crate::os::native::{self, Core, Inspector};
use crate::os::process::{Exit, ExitStatus, Interruption, Launch, PipeId, UsageSample};
use crate::os::unix::events::{WaitEvent, wait};
use crate::os::unix::messages::{self, SOCKET_VARIABLE, SupervisorNotice, SupervisorRequest};
use crate::os::unix::meter::{DialoguePipes, UsageMeter, WatchedProgram};
use crate::os::unix::pipes::Handle;
use crate::os::unix::{files, signals};
use crate::text;

/// colloq's handle on a supervisor process. Dropping it ends that process.
pub struct Supervisor {
    /// It is taken when the handle is dropped.
    process: Option<Child>,
    socket: UnixStream,
    folder: PathBuf,
    /// The CPU time of all the programs that the supervisor has finished.
    cpu_so_far: Duration,
    /// The process id of the supervisor's fork server, if it has one.
    fork_server: Option<i32>,
    /// A program was started, and the supervisor has not reported its end.
    is_busy: bool,
}

impl Supervisor {
    pub fn start() -> Result<Self> {
        let temporary =
            std::path::absolute(std::env::temp_dir()).cannot("find the temporary folder")?;
        let folder = files::private_folder_in(&temporary).cannot(format_args!(
            "make a folder in {} (TMPDIR names another place)",
            temporary.display()
        ))?;
        let (socket, supervisor_end) = UnixStream::pair().cannot("open a socket")?;
        messages::send(&socket, &SupervisorRequest::OwnFolder(folder.path().into()), &[])
            .cannot("write to a socket")?;
        let process = Command::new(supervisor_executable().cannot("find this executable")?)
            .arg0("colloq-supervisor")
            .env(
                SOCKET_VARIABLE,
                messages::identity(supervisor_end.as_fd()).cannot("open a socket")?,
            )
            .stdin(OwnedFd::from(supervisor_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .cannot("start a supervisor process")?;
        let folder = folder.keep();
        Ok(Self {
            process: Some(process),
            socket,
            folder,
            cpu_so_far: Duration::ZERO,
            fork_server: None,
            is_busy: false,
        })
    }

    /// A private folder that lasts as long as the supervisor.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether it can start another program. That is false if the supervisor was killed while a
    /// program ran.
    pub fn is_usable(&self) -> bool {
        !self.is_busy
    }

    /// Keeps every program that is started after this call on this core.
    pub fn pin(&self, core: &Core) {
        core.pin_process(self.pid());
    }

    /// Lets later programs use every core again.
    pub fn unpin(&self, core: &Core) {
        core.unpin_process(self.pid());
    }

    fn pid(&self) -> i32 {
        self.process.as_ref().expect("it is there until the handle is dropped").id() as i32
    }

    /// Starts a program with this stdin, stdout and stderr.
    pub fn spawn(&mut self, launch: Launch, stdio: [&Handle; 3]) -> Result<ProcessTree<'_>> {
        let stdio = stdio.map(|handle| handle.0.as_fd());
        let program = WatchedProgram {
            supervisor: self.pid(),
            leader: None,
            fork_server: self.fork_server,
            earlier_cpu: self.cpu_so_far,
            pipes: Some(DialoguePipes::default()),
        };
        let name = launch.argv.first().map(PathBuf::from).unwrap_or_default();
        self.is_busy = true;
        messages::send(&self.socket, &SupervisorRequest::Start(launch.into()), &stdio)
            .cannot("reach the supervisor process")?;
        Ok(ProcessTree {
            supervisor: self,
            name,
            program,
            meter: UsageMeter::default(),
            exit: None,
        })
    }
}

/// The path by which to start a copy of this executable. The link in `/proc` is preferred, because
/// it still works after an upgrade has replaced the file.
fn supervisor_executable() -> std::io::Result<PathBuf> {
    let link = Path::new("/proc/self/exe");
    if link.exists() { Ok(link.to_owned()) } else { native::own_executable() }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        // A program may have left thousands of files, whose removal colloq does not wait for.
        let is_slow_to_end = !self.is_busy && is_crowded(&self.folder);
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        signals::send(self.pid(), libc::SIGCONT);
        let Some(mut process) = self.process.take() else { return };
        let folder = self.folder.clone();
        let mut finish = move || {
            let _ = process.wait();
            // The supervisor removes its folder itself, unless it was killed.
            let _ = files::remove(&folder);
        };
        if is_slow_to_end {
            let _ = std::thread::Builder::new().spawn(finish);
        } else {
            finish();
        }
    }
}

/// A program's first process and all that it starts. Dropping it kills them.
pub struct ProcessTree<'s> {
    supervisor: &'s mut Supervisor,
    name: PathBuf,
    program: WatchedProgram,
    meter: UsageMeter,
    exit: Option<Exit>,
}

impl ProcessTree<'_> {
    /// Names pipes of the program's dialogue, so that a sample can tell when the program waits for
    /// them.
    pub fn add_pipes(&mut self, input: Option<PipeId>, output: Option<PipeId>) {
        let pipes = self.program.pipes.get_or_insert_default();
        pipes.inputs.extend(input);
        pipes.outputs.extend(output);
    }

    /// How the program ended. It is known once [`Self::update`] has learnt that no process is left.
    pub fn exit(&self) -> Option<Exit> {
        self.exit
    }

    /// The event that [`Self::update`] has something to learn.
    pub fn changed(&self) -> Option<WaitEvent<'_>> {
        if self.exit.is_some() {
            return None;
        }
        Some(WaitEvent::readable(self.supervisor.socket.as_fd()))
    }

    /// Takes the supervisor's next notice. Fails if the program could not be started, or if it is one
    /// of the problem's and has asked for a file that the sandbox hides.
    pub fn update(&mut self) -> Result<()> {
        match messages::receive(&self.supervisor.socket).map(|(notice, _)| notice) {
            Ok(SupervisorNotice::Started { leader, fork_server, head_start }) => {
                if !head_start.is_zero() {
                    self.meter = UsageMeter::with_head_start(head_start);
                }
                self.program.leader = Some(leader);
                self.program.fork_server = fork_server;
                self.supervisor.fork_server = fork_server;
            }
            Ok(SupervisorNotice::Ended { exit, reaped_cpu, hidden_file }) => {
                self.supervisor.is_busy = false;
                self.supervisor.cpu_so_far = reaped_cpu;
                self.record_exit(exit);
                if let Some(path) = hidden_file {
                    return Err(hidden_file_error(path.as_ref()));
                }
            }
            Ok(SupervisorNotice::NotStarted(cause)) => {
                self.supervisor.is_busy = false;
                self.record_exit(Exit::default());
                return Err(cause).cannot(format_args!("start {}", self.name.display()));
            }
            Err(_) => self.handle_dead_supervisor()?,
        }
        Ok(())
    }

    /// Something has killed the supervisor, so colloq must kill the program itself.
    fn handle_dead_supervisor(&mut self) -> Result<()> {
        let status = ExitStatus::Crashed(signals::crash(libc::SIGKILL));
        self.record_exit(Exit { status, ..Exit::default() });
        let Some(leader) = self.program.leader else {
            let name = self.name.display();
            return Err(Error::input(format!("the process that was to start {name} has died")));
        };
        signals::send(-leader, libc::SIGKILL);
        Ok(())
    }

    fn record_exit(&mut self, exit: Exit) {
        self.exit = Some(self.meter.complete(exit));
    }

    /// Waits up to `timeout` for a notice, and takes it.
    pub fn wait(&mut self, timeout: Duration) -> Result<()> {
        if self.exit.is_none() && wait(&[self.changed()], Some(timeout))[0] {
            self.update()?;
        }
        Ok(())
    }

    /// Kills the program, unless it has ended, and waits until all of it is gone.
    pub fn stop(&mut self) -> Result<Exit> {
        if self.exit.is_none() {
            // If the supervisor is gone, `update` finds that out.
            let _ = messages::send(&self.supervisor.socket, &SupervisorRequest::Kill, &[]);
        }
        loop {
            if let Some(exit) = self.exit {
                return Ok(exit);
            }
            // The program may have suspended its parent with `SIGSTOP`.
            signals::send(self.program.supervisor, libc::SIGCONT);
            self.wait(Duration::from_millis(100))?;
        }
    }

    /// Makes the program's runtime print where it is.
    pub fn interrupt(&self, how: Interruption) {
        let signal = match how {
            Interruption::Abort => libc::SIGABRT,
            Interruption::Quit => libc::SIGQUIT,
            Interruption::Interrupt => libc::SIGINT,
        };
        if let Some(thread) = native::busiest_thread(&self.program) {
            signals::send(thread, signal);
        }
    }

    /// Measures the program. Returns `None` once it has ended.
    pub fn sample(&mut self) -> Option<UsageSample> {
        if self.exit.is_some() {
            return None;
        }
        Some(self.meter.add(native::read_usage(&self.program)))
    }

    /// Moves every thread of the program to the core of the calling thread.
    pub fn move_to_this_core(&self) {
        native::move_to_this_core(&self.program);
    }

    /// Whether any of its processes may still have its standard output open.
    pub fn holds_output(&self) -> bool {
        native::holds_output(&self.program)
    }

    /// Opens the process that was started last. Behind a wrapper script, that is the one that does
    /// the work.
    pub fn inspect(&self) -> Option<Inspector> {
        Inspector::of(&self.program)
    }
}

fn hidden_file_error(path: &Path) -> Error {
    Error::judge(format!(
        "one of the problem's programs needs {}, which the sandbox keeps from it",
        text::name(path)
    ))
}

impl Drop for ProcessTree<'_> {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}
