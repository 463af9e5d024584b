//! Plain data about a program, the same on every system: how it starts, what it does, and how it
//! ends.

use std::ffi::OsString;
use std::io;
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The differences between systems that code outside `os` must allow for.
pub struct SystemTraits {
    /// The text of a `colloq.toml` that adapts the built-in languages to this system.
    pub languages: &'static str,
    /// Commands are shown quoted for PowerShell, and not for a POSIX shell.
    pub has_powershell: bool,
    /// The system's compilers may not find a source whose name is not ASCII.
    pub needs_ascii_names: bool,
    /// The reader of a named pipe must poll, because a write of over 8 KiB wakes the reader only
    /// when the whole write is over.
    pub must_poll_named_pipes: bool,
    /// Looking at what a thread waits for makes that thread run for a moment.
    pub looking_stirs_threads: bool,
    /// The system starts a script with the very file that its `#!` line names.
    pub obeys_interpreter_lines: bool,
}

/// No program gets these variables from the user's environment. Each changes how a runtime
/// behaves, for example by dropping assertions or buffers, and no contest system sets them.
pub(super) const HIDDEN_VARIABLES: [&str; 23] = [
    "PYTHONUNBUFFERED",
    "PYTHONOPTIMIZE",
    "PYTHONINSPECT",
    "PYTHONWARNINGS",
    "PYTHONDEVMODE",
    "PYTHONVERBOSE",
    "PYTHONPROFILEIMPORTTIME",
    "PYTHONSAFEPATH",
    "PYTHONIOENCODING",
    "PYTHONINTMAXSTRDIGITS",
    "PYTHON_COLORS",
    "FORCE_COLOR",
    "JAVA_TOOL_OPTIONS",
    "_JAVA_OPTIONS",
    "JDK_JAVA_OPTIONS",
    "NODE_OPTIONS",
    "GODEBUG",
    "PERL5OPT",
    "RUBYOPT",
    "BASH_ENV",
    "SHELLOPTS",
    "BASHOPTS",
    "POSIXLY_CORRECT",
];

/// How to start a program.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Launch {
    pub argv: Vec<OsString>,
    /// The working directory.
    pub folder: OsString,
    /// Variables that the program gets in addition to colloq's own.
    pub environment: Vec<(OsString, OsString)>,
    pub stack_bytes: Option<u64>,
    /// `argv[0]` is a file that colloq built, so a copy of that file may be run in its place.
    pub is_built: bool,
    /// The size of the largest file that the program may write.
    pub file_bytes: Option<u64>,
    pub hard_limits: Option<HardLimits>,
    /// The program's peak memory must be exact, which makes it start a little slower.
    pub is_measured: bool,
    /// With `None`, the program runs outside the sandbox.
    pub confinement: Option<Confinement>,
    /// The first this many words of `argv` start an interpreter that can be kept running and forked
    /// for each launch, where the system allows that.
    pub warm_words: Option<usize>,
}

impl Launch {
    /// The command that starts the program with no supervisor, no limits and no sandbox.
    pub(super) fn plain_command(&self) -> io::Result<Command> {
        let (program, arguments) = self.argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        for name in HIDDEN_VARIABLES {
            command.env_remove(name);
        }
        command.args(arguments).current_dir(&self.folder).envs(self.environment.clone());
        Ok(command)
    }
}

/// The limits past which a program is killed, even while colloq is suspended.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct HardLimits {
    pub cpu: Duration,
    pub memory_kib: u64,
}

/// The files and folders that a sandboxed program may use.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confinement {
    pub readable: Vec<OsString>,
    pub writable: Vec<OsString>,
    pub role: ConfinedRole,
    /// The folder of the one [`StandInListener`](super::StandInListener) that the program may reach.
    pub stand_in_folder: Option<OsString>,
    pub moved_script: Option<MovedScript>,
}

/// The two folders of a problem's script that runs from a copy, without the files beside it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MovedScript {
    pub original_folder: OsString,
    pub copy_folder: OsString,
}

impl MovedScript {
    /// What the original script would mean by a path in the copy's folder, or in the one above that.
    #[cfg(target_os = "linux")]
    pub(super) fn original_of(&self, path: &std::path::Path) -> Option<std::path::PathBuf> {
        let [copies, originals] = [&self.copy_folder, &self.original_folder]
            .map(|folder| std::path::Path::new(folder).ancestors().take(2));
        copies
            .zip(originals)
            .find_map(|(copy, original)| Some(original.join(path.strip_prefix(copy).ok()?)))
    }
}

/// What a sandboxed program is. A few of the sandbox's rules depend on that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConfinedRole {
    #[default]
    Solution,
    /// A compiler is the user's own tool. It may change the modes of files, as linkers do, and its
    /// threads are not counted.
    Compiler,
    /// A package's `build` script. It has the rules of a `ProblemProgram`, but may make links.
    BuildScript,
    /// An interactor, a checker, a generator or the like. colloq reads and writes in its folders, so
    /// it may make only plain files and folders there. It may make its own files executable.
    ProblemProgram,
}

impl ConfinedRole {
    pub fn came_with_problem(self) -> bool {
        matches!(self, Self::BuildScript | Self::ProblemProgram)
    }
}

/// How many processes and threads a sandboxed program may have at once.
pub const MOST_TASKS: usize = 256;

/// A limit that the sandbox enforces by killing the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SandboxQuota {
    /// The program may have [`MOST_TASKS`] processes and threads.
    Tasks,
    /// All of the program's files together may be as large as [`Launch::file_bytes`].
    Files,
}

/// What all processes of a program have used up to one moment, and what they are doing then.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UsageSample {
    pub processes: usize,
    /// The CPU time so far.
    pub cpu: Duration,
    /// The peak of resident memory so far.
    pub memory_kib: u64,
    pub activity: Activity,
}

/// What a program's threads are doing. Several of these can hold at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Activity {
    /// A thread runs, or waits for a core or a disk.
    pub runs: bool,
    /// A thread waits for the program's input.
    pub reads: bool,
    /// Bit `i` is set if a thread waits for input number `i` of the program. Inputs past the first
    /// 64 share the last bit.
    pub inputs: u64,
    /// A wait for the input has a timeout.
    pub has_timeout: bool,
    /// A thread waits for room in the program's output.
    pub writes: bool,
    /// A thread waits for a timer, and not for the input.
    pub sleeps: bool,
    /// Threads or processes wait for each other, so one of them may have work to come.
    pub is_threaded: bool,
    /// The system does not tell what the program waits for.
    pub is_opaque: bool,
    /// A thread that is shown to wait may in fact have been woken, and lack a core.
    pub may_be_waking: bool,
    /// The system does not tell what a thread reads or writes. It may be a file or stderr, and not
    /// the dialogue.
    pub is_target_unseen: bool,
    /// The program has run lately, so a thread that waits for nothing known can be taken to run.
    pub may_run: bool,
    /// A counter that changes whenever a thread that reads or writes has run.
    pub wakeups: u64,
}

impl Activity {
    /// Whether the program will wake without any input.
    pub fn has_timer(self) -> bool {
        self.sleeps || self.has_timeout
    }
}

/// How a program ended, and what all its processes used.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Exit {
    /// The status of the program's first process.
    pub status: ExitStatus,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_kib: u64,
}

/// Why a process ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExitStatus {
    /// The process exited by itself, with this code.
    Code(i32),
    Crashed(Crash),
    /// The sandbox killed the process.
    Exceeded(SandboxQuota),
    /// colloq killed the process.
    #[default]
    Stopped,
}

/// An end by a signal, or on Windows by an exception.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crash {
    /// The number of the signal or of the exception.
    pub code: i32,
    pub kind: CrashKind,
}

/// The crashes that colloq tells apart, whatever their number on this system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CrashKind {
    BadAccess,
    Abort,
    Arithmetic,
    FileTooLarge,
    /// The system's own limit on CPU time, or another process, killed the program.
    Killed,
    /// The program got the signal that Ctrl-C sends.
    Interrupted,
    Other,
}

/// A signal that makes a runtime print a stack trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Interruption {
    Abort,
    /// The signal that Ctrl-\ sends. A JVM goes on running afterwards.
    Quit,
    /// The signal that Ctrl-C sends.
    Interrupt,
}

/// A resource that the system may limit for the user's account, as `ulimit` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RationedResource {
    /// It is counted in bytes, as are `AddressSpace` and `FileSize`.
    Stack,
    AddressSpace,
    FileSize,
    /// It is counted in seconds.
    CpuTime,
}

/// Identifies a pipe among all pipes that are open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PipeId(pub(in crate::os) u64);
