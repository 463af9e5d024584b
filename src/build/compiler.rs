//! Runs a compiler or a build script, and tells whose fault it is when that fails.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use super::disk;
use super::headers::{self, DEPFILE, SearchPath};
use crate::error::{Error, ErrorKind, Result};
use crate::files;
use crate::model::cancel::CancelToken;
use crate::model::flag::Flag;
use crate::model::limits::JudgeLimits;
use crate::model::recipe::Recipe;
use crate::os::{self, CrashKind, ExitStatus, Launch, RationedResource};
use crate::process::runner::{Finished, Runner};
use crate::process::sandbox::{self, SandboxAccess};
use crate::text::{Pattern, pattern};

const BUILD_LIMITS: JudgeLimits = JudgeLimits { time: Duration::from_secs(180), memory_mib: 4096 };

/// The exit status of a shell that has not found a command.
const COMMAND_NOT_FOUND: ExitStatus = ExitStatus::Code(127);

/// One run of a compiler or a build script.
pub struct Compilation<'a> {
    pub argv: Vec<OsString>,
    /// Variables that it gets beside the usual ones.
    pub environment: Vec<(OsString, OsString)>,
    /// The folder in which it runs.
    pub folder: &'a Path,
    /// In the sandbox, all that it may read beside its folder. It is `None` without a sandbox.
    pub access: Option<SandboxAccess>,
    pub search: &'a SearchPath,
    pub recipe: &'a Recipe,
}

impl Compilation<'_> {
    /// Runs the command, and returns its stdout.
    pub fn run(&self, cancel: &CancelToken) -> Result<Vec<u8>> {
        let mut runner = Runner::default();
        let scratch = runner.fresh_folder("scratch")?;
        let time = self.recipe.limits.compiler_time.unwrap_or(BUILD_LIMITS.time);
        let limits = JudgeLimits { time, ..BUILD_LIMITS };
        let finished = runner.run_to_completion(self.launch(&scratch), b"", limits, cancel)?;
        if let Some(ending) = finished.failure() {
            return Err(self.explain_failure(&finished, &ending, &scratch));
        }
        // Some compilers report success although they could not write all of the program.
        if files::is_disk_full(self.folder) {
            return Err(self.out_of_room(self.folder));
        }
        let stdout = finished.output("the compiler's output", 1024)?;
        if self.prints_dependencies() {
            files::write(&self.folder.join(DEPFILE), &stdout)?;
        }
        Ok(stdout)
    }

    fn launch(&self, scratch: &Path) -> Launch {
        let mut launch = Launch {
            argv: self.argv.clone(),
            folder: self.folder.into(),
            environment: vec![("TMPDIR".into(), scratch.into())],
            ..Launch::default()
        };
        launch.environment.extend(self.environment.clone());
        match &self.access {
            Some(access) => access.confine(&mut launch, scratch),
            None => launch.environment.extend(self.search.environment()),
        }
        sandbox::allow_writing(&mut launch, self.folder);
        launch
    }

    /// Whether GCC lists the files that it read on stdout. It is asked to, because in a file the
    /// list of each source would overwrite that of the one before.
    fn prints_dependencies(&self) -> bool {
        self.argv.windows(2).any(|pair| pair == ["-MF", "-"])
    }

    /// What the compiler printed for people to read, with the user's paths in place of the copies'.
    fn messages(&self, finished: &Finished) -> String {
        let prints_json = self.argv.iter().any(|word| word == "--message-format");
        let is_stdout_data = self.prints_dependencies() || prints_json;
        let stdout = if is_stdout_data { String::new() } else { finished.stdout_text() };
        let copies = self.folder.join("src");
        let originals = files::folder_of_program(&self.recipe.path);
        format!("{stdout}\n{}", finished.stderr)
            .trim()
            .replace(&*copies.to_string_lossy(), &originals.to_string_lossy())
    }

    /// The error for a failed run. It is a compile error only if nothing else explains the failure.
    /// `ending` continues the sentence "the compiler ...".
    fn explain_failure(&self, finished: &Finished, ending: &str, scratch: &Path) -> Error {
        let name = self.recipe.path.display();
        let messages = self.messages(finished);
        let diagnostics = without_quoted_source(&messages);
        let report = format!("the compiler {ending}\n{messages}");
        if let Some(full_folder) = disk::short_of_room(&[self.folder, scratch], &diagnostics) {
            self.out_of_room(full_folder).with_hint(&report)
        } else if lacks_testlib(&diagnostics) {
            self.needs_testlib()
        } else if self.recipe.compiler.is_debug && lacks_sanitizers(&diagnostics) {
            let hint = "Debian has Clang's in libclang-rt-dev";
            let message = format!("the compiler for {name} has no sanitizers ({hint})\n{messages}");
            Error::new(ErrorKind::NoToolchain, message)
        } else if self.is_wrapper_without_compiler(finished, &messages) {
            let message = format!("the compiler for {name} is not fully installed: {messages}");
            Error::new(ErrorKind::NoToolchain, message)
        } else if let Some(limit) = exceeded_system_limit(finished, &diagnostics) {
            Error::input(format!("cannot build {name} within `{limit}`: {report}"))
        } else {
            let error =
                Error::new(ErrorKind::Compile, format!("{name} does not compile: {report}"));
            self.with_hints_on_missing_files(error.quoting(&messages))
        }
    }

    /// Whether a wrapper script, or the `javac` that comes with macOS, has not found the real compiler.
    fn is_wrapper_without_compiler(&self, finished: &Finished, messages: &str) -> bool {
        let is_from_wrapper =
            finished.status == Ok(COMMAND_NOT_FOUND) && !self.recipe.layout.obeys_scripts;
        let is_from_macos =
            messages.starts_with("The operation couldn") && messages.contains("Java Runtime");
        is_from_wrapper || is_from_macos
    }

    fn with_hints_on_missing_files(&self, mut error: Error) -> Error {
        let lacks_header = lacks_header(&error);
        let lacks_rust_module = error.tool_output().contains("file not found for module");
        if lacks_header {
            error = error.with_hint(&self.search.describe(self.recipe));
        }
        if self.access.is_some() && (lacks_header || lacks_rust_module) {
            error = error.with_hint(&format!(
                "under {} a file is compiled alone; give a program of several as a folder",
                Flag::Sandbox
            ));
        }
        error
    }

    fn out_of_room(&self, full_folder: &Path) -> Error {
        Error::input(format!(
            "cannot build {} in {}: No space left on device, or too little; TMPDIR and \
             COLLOQ_CACHE_DIR name other places",
            self.recipe.path.display(),
            full_folder.display()
        ))
    }

    fn needs_testlib(&self) -> Error {
        let other_place = match headers::shared_folder() {
            Some(folder) => format!(" or in {}", folder.display()),
            None => String::new(),
        };
        Error::input(format!(
            "{} needs testlib.h: get it from https://github.com/MikeMirzayanov/testlib and put it \
             beside that file{other_place}",
            self.recipe.path.display()
        ))
    }
}

/// A limit of the user's account, and the signs that a compiler has run into it.
struct SystemLimit {
    resource: RationedResource,
    /// The shell command that shows the limit.
    command: &'static str,
    /// How the compiler's own process dies of it.
    crash: Option<CrashKind>,
    /// What the compiler prints when it, or one of its child processes, meets the limit.
    phrases: &'static [&'static str],
}

const SYSTEM_LIMITS: [SystemLimit; 3] = [
    SystemLimit {
        resource: RationedResource::AddressSpace,
        command: "ulimit -v",
        crash: None,
        phrases: &[
            "out of memory",
            "memory exhausted",
            "llocate memory",
            "not reserve",
            "failed to map",
        ],
    },
    SystemLimit {
        resource: RationedResource::FileSize,
        command: "ulimit -f",
        crash: Some(CrashKind::FileTooLarge),
        phrases: &["File size limit exceeded", "File too large", "SIGXFSZ"],
    },
    SystemLimit {
        resource: RationedResource::CpuTime,
        command: "ulimit -t",
        crash: Some(CrashKind::Killed),
        phrases: &["CPU time limit exceeded", "Killed", "SIGKILL", "SIGXCPU"],
    },
];

/// The command of a limit that is set for the user's account, and that the failure points to.
fn exceeded_system_limit(finished: &Finished, diagnostics: &str) -> Option<&'static str> {
    let is_exceeded = |limit: &&SystemLimit| {
        let died_of_it = matches!(
            finished.status,
            Ok(ExitStatus::Crashed(crash)) if Some(crash.kind) == limit.crash
        );
        let is_reported = limit.phrases.iter().any(|phrase| diagnostics.contains(phrase));
        (died_of_it || is_reported) && os::system_limit(limit.resource).is_some()
    };
    SYSTEM_LIMITS.iter().find(is_exceeded).map(|limit| limit.command)
}

fn lacks_testlib(diagnostics: &str) -> bool {
    diagnostics.contains("testlib.h: No such file")
        || diagnostics.contains("'testlib.h' file not found")
}

fn lacks_sanitizers(diagnostics: &str) -> bool {
    static LACKS_SANITIZERS: Pattern = pattern!(
        r"(cannot find|not found).*(asan|ubsan|clang_rt)|error:.*(unrecognized|unsupported|not supported).*sanitize"
    );
    LACKS_SANITIZERS.is_match(diagnostics)
}

/// Whether GCC or Clang has failed because it did not find a header.
pub fn lacks_header(error: &Error) -> bool {
    static LACKS_HEADER: Pattern =
        pattern!(r"fatal error: (.+: No such file or directory|'.+' file not found)");
    LACKS_HEADER.is_match(&without_quoted_source(error.tool_output()))
}

/// A compiler's messages without the lines of source that they quote, so that no comment or string
/// is taken for a diagnostic. A quoted line begins with its number, or has a `^` in the line below.
pub fn without_quoted_source(messages: &str) -> String {
    static QUOTATION: Pattern = pattern!(r"(?m)^ *\d+ +\|.*$|^.*\n[ \t~]*\^[ ~^]*$");
    QUOTATION.replace_all(messages, "").into_owned()
}
