//! Every program is started by a *keeper*: a small process that runs one program at a time.
//!
//! - It is small, and a child's peak memory starts from its parent's size.
//! - It adopts orphans, so its descendants are exactly the program's processes.
//! - When colloq ends, by `SIGKILL` too, it kills them and removes its scratch folder.

mod errand;
mod process;
mod protocol;
mod spawn;

use std::fs;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

pub use protocol::{Exit, Launch, Status};
use protocol::{KEEPER_VARIABLE, Notice, Request};

use super::sys::{self, Snapshot, Subject, Unwaited};
use crate::error::{Context, Error, Result};
use crate::files;

pub struct Keeper {
    process: Child,
    socket: UnixStream,
    /// A private folder that lasts as long as the keeper.
    home: PathBuf,
    cpu_so_far: Duration,
    /// The stdin, stdout and stderr of errands. Making files anew takes as long as a tiny errand.
    streams: Vec<fs::File>,
    /// Whether a program was started and not seen to end.
    busy: bool,
}

impl Keeper {
    pub fn new() -> Result<Self> {
        let temporary =
            std::path::absolute(std::env::temp_dir()).cannot("find the temporary folder")?;
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let home =
            tempfile::Builder::new().prefix("colloq-").permissions(private).tempdir_in(&temporary);
        let home = home.cannot(format_args!(
            "make a folder in {} (TMPDIR names another place)",
            temporary.display()
        ))?;
        let (socket, theirs) = UnixStream::pair().cannot("open a socket")?;
        // The link still works after an upgrade has replaced the file.
        let link = Some(PathBuf::from("/proc/self/exe")).filter(|link| link.exists());
        let process =
            Command::new(link.map_or_else(sys::own_executable, Ok).cannot("find this executable")?)
                .arg0("colloq-keeper")
                .env(KEEPER_VARIABLE, home.path())
                .stdin(OwnedFd::from(theirs))
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .process_group(0)
                .spawn()
                .cannot("start a keeper process")?;
        Ok(Self {
            process,
            socket,
            home: home.keep(),
            cpu_so_far: Duration::ZERO,
            streams: Vec::new(),
            busy: false,
        })
    }

    /// The keeper in `slot`, replaced if there is none or its last program was lost track of.
    pub fn ready(slot: &mut Option<Self>) -> Result<&mut Self> {
        let keeper = slot.take().filter(|keeper| !keeper.busy).map_or_else(Self::new, Ok)?;
        Ok(slot.insert(keeper))
    }

    pub fn pid(&self) -> i32 {
        self.process.id() as i32
    }

    /// An empty folder that lasts as long as the keeper.
    pub fn fresh_folder(&self, name: &str) -> Result<PathBuf> {
        self.folder_with(name, &[])
    }

    /// A folder that is empty but for the entries that the caller will write over.
    pub fn folder_with(&self, name: &str, reused: &[&str]) -> Result<PathBuf> {
        let folder = self.home.join(name);
        let clear = |entry: fs::DirEntry| {
            if reused.iter().any(|name| entry.file_name() == *name) {
                Ok(())
            } else {
                files::remove(&entry.path())
            }
        };
        let emptied = fs::read_dir(&folder)
            .and_then(|mut entries| entries.try_for_each(|entry| clear(entry?)));
        if emptied.is_err() {
            let _ = files::remove(&folder);
            fs::create_dir_all(&folder).writing(&folder)?;
        }
        Ok(folder)
    }

    pub fn start(&mut self, launch: Launch, stdio: [BorrowedFd<'_>; 3]) -> Result<Running<'_>> {
        let inode = |pipe| rustix::fs::fstat(pipe).map_or(0, |stat| stat.st_ino);
        let subject = Subject {
            keeper: self.pid(),
            leader: None,
            earlier_cpu: self.cpu_so_far,
            input: inode(stdio[0]),
            output: inode(stdio[1]),
        };
        let name = launch.argv.first().map(PathBuf::from).unwrap_or_default();
        self.busy = true;
        protocol::send(&self.socket, &Request::Start(launch), &stdio)
            .cannot("reach the keeper process")?;
        Ok(Running {
            keeper: self,
            name,
            subject,
            exit: None,
            latest: Snapshot::default(),
            unwaited: Unwaited::default(),
            cpu: Duration::ZERO,
            memory_kib: 0,
        })
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        sys::signal(self.pid(), libc::SIGCONT);
        let _ = self.process.wait();
        // A keeper that was killed has left its folder.
        let _ = files::remove(&self.home);
    }
}

/// A program under a keeper. Dropping it kills the program.
pub struct Running<'k> {
    keeper: &'k mut Keeper,
    name: PathBuf,
    pub subject: Subject,
    pub exit: Option<Exit>,
    latest: Snapshot,
    unwaited: Unwaited,
    /// The most CPU time and memory seen so far.
    pub cpu: Duration,
    pub memory_kib: u64,
}

impl Running<'_> {
    /// Becomes readable when [`Self::hear`] has something to tell.
    pub fn notices(&self) -> Option<BorrowedFd<'_>> {
        self.exit.is_none().then(|| self.keeper.socket.as_fd())
    }

    /// Takes the keeper's next notice.
    pub fn hear(&mut self) -> Result<()> {
        match protocol::receive(&self.keeper.socket).map(|(notice, _)| notice) {
            Ok(Notice::Started(leader)) => self.subject.leader = Some(leader),
            Ok(Notice::Ended(exit)) => self.end(exit),
            Ok(Notice::NotStarted(cause)) => {
                self.end(Exit::unmeasured(Status::Stopped));
                return Err(cause).cannot(format_args!("start {}", self.name.display()));
            }
            Err(_) => {
                let Some(leader) = self.subject.leader else {
                    self.exit = Some(Exit::unmeasured(Status::Stopped));
                    return Err(Error::input(format!(
                        "the process that was to start {} has died",
                        self.name.display()
                    )));
                };
                // Something killed the keeper, and the program's first process died with it.
                sys::signal(-leader, libc::SIGKILL);
                self.exit = Some(Exit::unmeasured(Status::Signal(libc::SIGKILL)));
            }
        }
        Ok(())
    }

    fn end(&mut self, exit: Exit) {
        self.keeper.busy = false;
        self.keeper.cpu_so_far += exit.cpu;
        self.cpu = self.cpu.max(exit.cpu);
        self.memory_kib = self.memory_kib.max(exit.peak_kib);
        self.exit = Some(exit);
    }

    /// Waits up to `timeout` for a notice.
    pub fn wait(&mut self, timeout: Duration) -> Result<()> {
        if self.notices().is_some_and(|notices| sys::is_readable(notices, timeout)) {
            self.hear()
        } else {
            Ok(())
        }
    }

    /// Kills the program, unless it has ended, and waits until all of it is gone.
    pub fn stop(&mut self) -> Result<Exit> {
        if self.exit.is_none() {
            // If the keeper is gone, `hear` finds that out.
            let _ = protocol::send(&self.keeper.socket, &Request::Kill, &[]);
        }
        loop {
            if let Some(exit) = self.exit {
                return Ok(exit);
            }
            // The program may have stopped its parent.
            sys::signal(self.subject.keeper, libc::SIGCONT);
            self.wait(Duration::from_millis(100))?;
        }
    }

    /// Looks at the program, and brings its CPU time and memory up to date.
    pub fn observe(&mut self) -> Snapshot {
        if self.exit.is_some() {
            return Snapshot::default();
        }
        let mut snapshot = sys::observe(&self.subject, &mut self.unwaited);
        snapshot.running |= snapshot.opaque && snapshot.cpu > self.latest.cpu;
        // A sum can count a process twice: as `vfork` shares memory, or as a parent reaps it.
        // So a sum counts once two looks agree.
        let alone = snapshot.processes == 1 && self.latest.processes <= 1;
        self.cpu =
            self.cpu.max(if alone { snapshot.cpu } else { snapshot.cpu.min(self.latest.cpu) });
        self.memory_kib = self
            .memory_kib
            .max(snapshot.peak_kib)
            .max(snapshot.total_kib.min(self.latest.total_kib));
        self.latest = snapshot;
        snapshot
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}
