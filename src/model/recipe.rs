//! A program as the user or a package names it, before it is built.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// What to build, and how.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    /// A source file, an executable, or a folder that is one program.
    pub path: PathBuf,
    /// The name of the language. If it is `None`, the file's extension decides.
    pub language: Option<String>,
    /// Variants of languages, such as `cpp17` or `pypy`, in order of preference. The program is
    /// built with the first variant of its language that works, unless the user has configured
    /// that language.
    pub variants: &'static [&'static str],
    /// The main file or class.
    pub entry: Option<String>,
    pub compiler: CompilerOptions,
    pub additions: Additions,
    pub layout: SourceLayout,
    pub limits: BuildLimits,
}

impl Recipe {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// The same recipe, for a program whose folder also holds other people's programs.
    pub fn isolated(mut self) -> Self {
        self.layout.is_isolated = true;
        self
    }
}

/// What a recipe adds to its language's compiler command.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CompilerOptions {
    pub flags: Vec<String>,
    /// Macros, each as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The folders of headers of one of the problem's programs. A sandboxed compiler can read them,
    /// unless it builds a solution.
    pub header_folders: Vec<PathBuf>,
    /// The user's folders of headers. A sandboxed compiler can read them.
    pub include_folders: Vec<PathBuf>,
    /// The usual macro `ONLINE_JUDGE` is not defined.
    pub omits_online_judge: bool,
    /// The program is built with its language's run-time checks, such as sanitizers.
    pub is_debug: bool,
    /// The program is built without optimisation, so that a debugger sees every line and variable.
    pub is_for_debugger: bool,
}

/// What is put together with the program's own files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Additions {
    /// An ICPC package's `include` folder.
    pub included: Option<PathBuf>,
    /// Stubs, graders and headers that are built with the program.
    pub attachments: Vec<Attachment>,
    /// The name by which a stub imports the program. If there is one, the build follows CMS's rules.
    pub task: Option<String>,
    /// The values that replace each `{{name}}` in the sources.
    pub constants: BTreeMap<String, String>,
    /// Files that the program finds in its working folder.
    pub working_files: Vec<PathBuf>,
    /// A script that the interpreter runs in the program's place, with the source as its first argument.
    pub host: Option<PathBuf>,
}

/// Which files belong to the program.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SourceLayout {
    /// The program is part of an ICPC package, whose rules decide its files and its language.
    pub is_from_icpc: bool,
    /// If the program is a folder with a `build` or a `run` script, those scripts are used.
    pub obeys_scripts: bool,
    /// The files beside the program are other people's, so it must not import them.
    pub is_isolated: bool,
}

/// How long a build may take.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BuildLimits {
    /// The limit on a compiler's CPU time, and on its idle time, if it is not the usual one.
    pub compiler_time: Option<Duration>,
    /// The build is cancelled at this moment.
    pub end: Option<Instant>,
}

/// A stub, a grader or a header that is built with a solution.
#[derive(Clone, Debug, PartialEq)]
pub struct Attachment {
    pub path: PathBuf,
    /// It has the entry point for solutions in its language.
    pub is_main: bool,
}

impl Attachment {
    pub fn new(path: PathBuf) -> Self {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        Self { is_main: ["stub", "grader", "manager"].contains(&&*stem), path }
    }
}
