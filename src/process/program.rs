//! A program that is ready to start: its command, the files that it sees, and where it came from.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::python_hook::ONE_FILE_VARIABLE;
use super::sandbox::{Sandbox, SandboxAccess};
use super::template::{CommandTemplate, PlaceholderValues};
use crate::error::{Error, ErrorContext, Result};
use crate::files::{self, Fingerprint, MIB};
use crate::model::debugging::DebuggerTarget;
use crate::model::omission::Omission;
use crate::os::files::FileStamp;
use crate::os::{self, Interruption, Launch, RationedResource};

/// The JVM refuses a larger stack.
const LARGEST_RUNTIME_STACK_MIB: u64 = 1024;

/// A built solution, judge or tool. [`Program::launch`] prepares one run of it.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub command: ProgramCommand,
    pub files: ProgramFiles,
    pub origin: ProgramOrigin,
    pub diagnosis: DiagnosisAids,
}

/// How a program is started.
#[derive(Clone, Debug, Default)]
pub struct ProgramCommand {
    template: CommandTemplate,
    /// The values of the template's placeholders, except those that depend on the memory limit.
    values: PlaceholderValues,
    /// The executable that replaces the template's first word.
    runtime: Option<PathBuf>,
    /// A command that is started in the program's place, with the program's command after it.
    pub wrapper: Vec<OsString>,
    /// Where the program runs. If it is `None`, it runs in a scratch folder.
    folder: Option<PathBuf>,
    pub environment: Vec<(OsString, OsString)>,
    /// The command starts an interpreter that can be kept running, and forked for each case.
    pub can_use_fork_server: bool,
}

impl ProgramCommand {
    fn argv(&self, memory: MemoryBudget) -> Vec<OsString> {
        let mut values = self.values.clone();
        values.extend(
            memory.placeholders().map(|(name, size)| (name, vec![size.to_string().into()])),
        );
        let mut argv = self.template.expand(&values);
        if let (Some(first), Some(runtime)) = (argv.first_mut(), &self.runtime) {
            *first = runtime.into();
        }
        argv.splice(..0, self.wrapper.iter().cloned());
        argv
    }
}

/// The files that a program sees when it runs.
#[derive(Clone, Debug, Default)]
pub struct ProgramFiles {
    /// The program's other files, if it has more than one.
    pub companions: Option<CompanionFiles>,
    /// Further files that are copied to the scratch folder.
    pub working_files: Vec<PathBuf>,
    /// It is `None` without a sandbox.
    pub access: Option<SandboxAccess>,
}

/// What a program was made from.
#[derive(Clone, Debug, Default)]
pub struct ProgramOrigin {
    /// The name of the language, if colloq built the program.
    pub language: Option<String>,
    pub sources: Vec<SourcePath>,
    /// The paths at which a change makes the program stale, such as the headers that the build
    /// read. Some may not exist. For a program that needs no build, they are its executable and
    /// scripts.
    pub dependencies: Vec<PathBuf>,
    /// The user's sources, data files and headers. The system's headers are not among them.
    pub built_from: Vec<PathBuf>,
    /// The scripts that run where the user keeps them, and so can read the files beside them.
    pub scripts_in_place: Vec<PathBuf>,
    /// A source that is not UTF-8 and was read as Latin-1. It is set only if that guess may have
    /// changed the program, for example in a string that is not ASCII.
    pub source_with_guessed_encoding: Option<PathBuf>,
    /// What the user should know about the build.
    pub notes: Vec<String>,
}

/// What helps to explain a program's failure.
#[derive(Clone, Debug, Default)]
pub struct DiagnosisAids {
    /// How to flush the output in the program's language.
    pub flush_advice: Option<String>,
    /// What the runtime prints when its heap is full.
    pub out_of_heap: Option<String>,
    /// The language has a debug build, which finds faults that an ordinary build passes over.
    pub has_debug_build: bool,
    /// The signal that makes a debug build print where it is.
    pub interruption: Option<Interruption>,
    /// If this is set, colloq sends `interruption` before it stops the program, to get a stack
    /// trace.
    pub is_traced: bool,
    /// It is `None` if colloq has no debugger for the program.
    pub debugger_target: Option<DebuggerTarget>,
    /// A person steps through the program, so nothing that it does is limited in time or memory.
    pub is_in_debugger: bool,
    /// If this is set, the program does not get the judge's lines that it picks.
    pub omission: Option<Omission>,
    /// The program runs on CPython, so PyPy might run it faster.
    pub runs_on_cpython: bool,
}

/// The error to report in place of a verdict when `source` was read as Latin-1 and `failure`
/// followed. The guessed encoding may have caused the failure.
pub fn unknown_encoding(source: &Path, failure: &str) -> Error {
    let cause = "this file is not UTF-8, and has other characters than ASCII outside its comments, \
        so there is no verdict; save it as UTF-8, as with `iconv -f cp1251 -t utf-8`";
    Error::in_file(source, cause).with_hint(&format!("Read as Latin-1, it led to this: {failure}"))
}

/// A source file of a program.
#[derive(Clone, Debug)]
pub struct SourcePath {
    /// The path that the compiler was given, which may be that of a copy.
    pub built: PathBuf,
    /// The path that the user knows the file by.
    pub shown: PathBuf,
    /// It is a stub or a grader, and not the user's own.
    pub is_attached: bool,
}

/// A folder whose files the program finds in its scratch folder.
#[derive(Clone, Debug)]
pub enum CompanionFiles {
    Copied(PathBuf),
    Linked(PathBuf),
}

/// A memory limit, and how a runtime with a garbage collector is to divide it.
#[derive(Clone, Copy, Debug)]
pub struct MemoryBudget {
    limit_mib: u64,
    heap_mib: u64,
}

impl MemoryBudget {
    /// The heap leaves room for the runtime itself, so that garbage is collected before the
    /// process passes the limit.
    pub fn of(limit_mib: u64) -> Self {
        let runtime_mib = (limit_mib / 8 + 32).max(64);
        Self { limit_mib, heap_mib: limit_mib.saturating_sub(runtime_mib).max(64) }
    }

    /// The heap is as large as the limit, for a program whose live data did not fit the usual heap.
    pub fn with_whole_heap(limit_mib: u64) -> Self {
        Self { limit_mib, heap_mib: limit_mib.max(64) }
    }

    fn placeholders(self) -> [(&'static str, u64); 4] {
        let most_stack_kib =
            os::system_limit(RationedResource::Stack).map_or(u64::MAX, |bytes| bytes / 1024);
        [
            ("memory_mib", self.limit_mib),
            ("heap_mib", self.heap_mib),
            ("young_mib", (self.limit_mib / 32).clamp(1, 16)),
            ("stack_kib", most_stack_kib.min(self.limit_mib.min(LARGEST_RUNTIME_STACK_MIB) * 1024)),
        ]
    }
}

impl Program {
    pub fn from_template(
        template: CommandTemplate,
        values: PlaceholderValues,
        runtime: Option<PathBuf>,
    ) -> Self {
        let command = ProgramCommand { template, values, runtime, ..ProgramCommand::default() };
        Self { command, ..Self::default() }
    }

    /// A program that needs no build. `argv` is the executable's absolute path, and its arguments.
    pub fn executable(argv: Vec<OsString>, sandbox: Option<&Sandbox>) -> Result<Self> {
        let file: Vec<PathBuf> = argv.iter().take(1).map(PathBuf::from).collect();
        let access = match sandbox {
            // The problem's files are secret, so as a toolchain this one would be hidden from itself.
            Some(sandbox) if sandbox.is_for_problem() => {
                Some(sandbox.access(sandbox.readable(&[])?.into_iter().chain(file.clone())))
            }
            Some(sandbox) => Some(sandbox.access(sandbox.readable(&file)?)),
            None => None,
        };
        let mut program = Self::from_template(
            CommandTemplate::from_words(["{source}"]),
            vec![("source", argv)],
            None,
        );
        program.files.access = access;
        program.origin.dependencies = file;
        Ok(program)
    }

    /// colloq's own executable, with these arguments.
    pub fn colloq_itself(arguments: &[&str], sandbox: Option<&Sandbox>) -> Result<Self> {
        let mut argv = vec![os::own_executable().cannot("find this executable")?.into()];
        argv.extend(arguments.iter().map(OsString::from));
        Self::executable(argv, sandbox)
    }

    /// A command as a shell would start it: found on `PATH`, and run in the current folder.
    pub fn command(mut argv: Vec<OsString>) -> Result<Self> {
        let name = argv.first_mut().ok_or_else(|| Error::input("the command is empty"))?;
        let found = which::which(&name).map_err(|_| {
            let hint =
                if Path::new(name).is_file() { "; a source file goes before `--`" } else { "" };
            Error::input(format!(
                "the command `{}` was not found, or is not executable{hint}",
                name.display()
            ))
        })?;
        *name = found.into();
        // The first of these is the executable. The others are assumed to be scripts, as in
        // `python3 a.py`.
        let mentioned: Vec<PathBuf> =
            argv.iter().map(PathBuf::from).filter(|path| path.is_file()).collect();
        let folder = std::env::current_dir().cannot("find the current folder")?;
        let source = |path: &PathBuf| SourcePath {
            built: folder.join(path),
            shown: path.clone(),
            is_attached: false,
        };
        let mut program = Self::executable(argv, None)?;
        program.origin.sources = mentioned.iter().skip(1).map(source).collect();
        program.origin.scripts_in_place = mentioned.iter().skip(1).cloned().collect();
        program.origin.dependencies = mentioned;
        program.command.folder = Some(folder);
        Ok(program)
    }

    /// Whether [`Self::forked_from`] can start it. That is so for one Python file outside the sandbox.
    pub fn can_be_forked(&self) -> bool {
        self.diagnosis.runs_on_cpython
            && self.files.access.is_none()
            && self.files.companions.is_none()
            && self.command.template.words().last().is_some_and(|word| word == "{source}")
    }

    /// The same program, forked for each run from an interpreter that the script `host` keeps running.
    pub fn forked_from(&self, host: &Path) -> Self {
        let mut program = self.hosted_by(host);
        program.command.can_use_fork_server = true;
        program
    }

    /// The same program, whose interpreter runs the script `host` and gives it the source's path.
    pub fn hosted_by(&self, host: &Path) -> Self {
        let mut program = self.clone();
        for (name, words) in &mut program.command.values {
            if *name == "source" {
                words.insert(0, host.into());
            }
        }
        program
    }

    /// Adds to a cache key all that the program's output may depend on.
    pub fn add_to(&self, key: &mut Fingerprint) {
        key.add(format!("{self:?}"));
        let named = self.origin.dependencies.iter().chain(&self.files.working_files).cloned();
        for path in named.chain(self.local_files()) {
            key.add(format!("{path:?} {:?}", FileStamp::of(&path)));
        }
    }

    /// The first word of the program's command. For a language that is compiled to machine code, that is
    /// the path of the executable.
    pub fn first_word(&self) -> PathBuf {
        self.command.argv(MemoryBudget::of(0)).into_iter().next().unwrap_or_default().into()
    }

    /// Whether the stderr of a failed run shows that its heap was full.
    pub fn is_out_of_heap(&self, stderr: &str) -> bool {
        self.diagnosis.out_of_heap.as_ref().is_some_and(|words| stderr.contains(words))
    }

    /// Fills an empty scratch folder, and says how to start the program in it.
    pub fn launch(
        &self,
        scratch: &Path,
        memory: MemoryBudget,
        arguments: &[OsString],
    ) -> Result<Launch> {
        self.fill_scratch_folder(scratch)?;
        let mut argv = self.command.argv(memory);
        // An interpreter that is kept running serves every launch that begins with these words.
        let warm_words = if self.command.can_use_fork_server { Some(argv.len()) } else { None };
        argv.extend_from_slice(arguments);
        let mut launch = Launch {
            argv,
            folder: self.command.folder.as_deref().unwrap_or(scratch).into(),
            stack_bytes: Some(memory.limit_mib.saturating_mul(MIB)),
            is_built: self.command.template.words() == ["{output}"]
                && self.command.wrapper.is_empty(),
            warm_words,
            environment: self.command.environment.clone(),
            ..Launch::default()
        };
        if self.origin.language.is_some() && self.files.companions.is_none() {
            launch.environment.push((ONE_FILE_VARIABLE.into(), "1".into()));
        }
        if let Some(access) = &self.files.access {
            access.confine(&mut launch, scratch);
        }
        Ok(launch)
    }

    fn fill_scratch_folder(&self, scratch: &Path) -> Result<()> {
        let in_scratch = |path: &Path| scratch.join(path.file_name().unwrap_or_default());
        match &self.files.companions {
            Some(CompanionFiles::Copied(folder)) => files::copy_folder(folder, scratch)?,
            Some(CompanionFiles::Linked(folder)) => {
                for path in files::list(folder)? {
                    os::files::link(&path, &in_scratch(&path)).writing(scratch)?;
                }
            }
            None => {}
        }
        for path in &self.files.working_files {
            std::fs::copy(path, in_scratch(path)).reading(path)?;
        }
        Ok(())
    }
}
