//! Lists the files that a sandboxed program may read and write. `os` enforces the lists.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, ErrorContext, Result};
use crate::files::MIB;
use crate::model::flag::Flag;
use crate::os::{self, ConfinedRole, Confinement, Launch, MovedScript};

/// The prefixes whose tools and libraries every program may read.
const SYSTEM_PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
/// Only these folders are shown of a prefix that holds more than a toolchain.
const TOOL_FOLDERS: [&str; 5] = ["bin", "lib", "lib64", "libexec", "include"];
/// The most that the files of one of the problem's programs may take together.
const PROBLEM_PROGRAM_BYTES: u64 = 1024 * MIB;

/// The sandbox of one command. It exists only where the system can enforce it.
#[derive(Clone, Debug)]
pub struct Sandbox {
    /// The paths that must stay hidden. The sandbox refuses to work if it would have to show one.
    secrets: Vec<PathBuf>,
    /// The real paths of what came with the problem, if this sandbox is for the problem's programs.
    problem_files: Option<Vec<PathBuf>>,
}

/// All that one sandboxed program may read, and the rules that hold for it.
#[derive(Clone, Debug)]
pub struct SandboxAccess {
    pub readable: Vec<PathBuf>,
    pub role: ConfinedRole,
    pub moved_script: Option<MovedScript>,
}

impl Sandbox {
    /// The temporary folder, the current one and the user's home are secret too.
    pub fn new(secrets: impl IntoIterator<Item = PathBuf>) -> Result<Self> {
        os::check_sandbox().cannot(format!("enforce {} on this system", Flag::Sandbox))?;
        let secrets = secrets
            .into_iter()
            .chain([std::env::temp_dir(), ".".into()])
            .chain(std::env::home_dir());
        Ok(Self { secrets: real_paths(secrets), problem_files: None })
    }

    /// The sandbox for the problem's own programs, which may also read these files and folders.
    pub fn for_problem(&self, files: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { problem_files: Some(real_paths(files)), ..self.clone() }
    }

    pub fn is_for_problem(&self) -> bool {
        self.problem_files.is_some()
    }

    /// What came with the problem. The list is empty in the sandbox for solutions.
    pub fn problem_files(&self) -> &[PathBuf] {
        self.problem_files.as_deref().unwrap_or_default()
    }

    /// Whether a program may read the whole of this folder, because it came with the problem.
    pub fn shows_problem_folder(&self, folder: &Path) -> bool {
        let Ok(folder) = fs::canonicalize(folder) else { return false };
        self.problem_files().iter().any(|shown| folder.starts_with(shown))
    }

    /// The access of a running program that needs these paths.
    pub fn access(&self, needed: impl IntoIterator<Item = PathBuf>) -> SandboxAccess {
        let role = if self.is_for_problem() {
            ConfinedRole::ProblemProgram
        } else {
            ConfinedRole::Solution
        };
        let readable = needed.into_iter().chain(self.problem_files().iter().cloned()).collect();
        SandboxAccess { readable, role, moved_script: None }
    }

    /// The system's files, and those of the tools installed in `prefixes`.
    pub fn readable(&self, prefixes: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let mut paths = os::system_files();
        let system = SYSTEM_PREFIXES.iter().map(PathBuf::from);
        for prefix in system.chain(prefixes.iter().cloned()) {
            if self.holds_more_than_tools(&prefix) {
                paths.extend(TOOL_FOLDERS.map(|name| prefix.join(name)));
            } else {
                paths.push(prefix);
            }
        }
        paths.retain(|path| path.exists());
        paths.sort();
        paths.dedup();
        match paths.iter().find_map(|path| Some((path, self.secret_in(path)?))) {
            Some((path, secret)) => Err(cannot_hide(secret, path)),
            None => Ok(paths),
        }
    }

    fn holds_more_than_tools(&self, prefix: &Path) -> bool {
        SYSTEM_PREFIXES.iter().any(|system| prefix == Path::new(system))
            || prefix == Path::new("/opt")
            || prefix.ends_with(".local")
            || prefix.ends_with(".cargo")
            || self.secret_in(prefix).is_some()
    }

    /// Fails unless the whole of a folder can be shown.
    pub fn check_shown(&self, folder: &Path) -> Result<()> {
        match self.secret_in(folder) {
            Some(secret) => Err(cannot_hide(secret, folder)),
            None => Ok(()),
        }
    }

    fn secret_in(&self, folder: &Path) -> Option<&PathBuf> {
        let folder = fs::canonicalize(folder).ok()?;
        self.secrets.iter().find(|secret| secret.starts_with(&folder))
    }
}

fn real_paths(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    paths.into_iter().filter_map(|path| fs::canonicalize(path).ok()).collect()
}

fn cannot_hide(secret: &Path, needed: &Path) -> Error {
    Error::input(format!(
        "{} cannot hide {}, because programs need to read {}; move it elsewhere",
        Flag::Sandbox,
        secret.display(),
        needed.display()
    ))
}

impl SandboxAccess {
    pub fn of_compiler(readable: Vec<PathBuf>) -> Self {
        Self { readable, role: ConfinedRole::Compiler, moved_script: None }
    }

    /// Whether the program may read this file.
    pub fn shows(&self, file: &Path) -> bool {
        let Ok(file) = fs::canonicalize(file) else { return false };
        real_paths(self.readable.iter().cloned()).iter().any(|shown| file.starts_with(shown))
    }

    /// Confines the launch, so that it may write in `scratch` alone.
    pub fn confine(&self, launch: &mut Launch, scratch: &Path) {
        launch.environment.extend(["HOME", "TMPDIR"].map(|name| (name.into(), scratch.into())));
        if self.role.came_with_problem() {
            launch.file_bytes = Some(PROBLEM_PROGRAM_BYTES);
        }
        launch.confinement = Some(Confinement {
            readable: self.readable.iter().map(Into::into).collect(),
            writable: vec![scratch.into()],
            role: self.role,
            stand_in_folder: None,
            moved_script: self.moved_script.clone(),
        });
    }
}

/// Lets a launch read one more path, if it is confined.
pub fn allow_reading(launch: &mut Launch, path: &Path) {
    if let Some(confinement) = &mut launch.confinement {
        confinement.readable.push(path.into());
    }
}

/// Lets a launch write in one more folder, if it is confined.
pub fn allow_writing(launch: &mut Launch, folder: &Path) {
    if let Some(confinement) = &mut launch.confinement {
        confinement.writable.push(folder.into());
    }
}

/// Lets a confined testing tool start the stand-ins whose listener is in this folder.
pub fn allow_stand_ins(launch: &mut Launch, folder: &Path) -> Result<()> {
    if let Some(confinement) = &mut launch.confinement {
        let executable = os::own_executable().cannot("find this executable")?;
        confinement.readable.extend([folder.into(), executable.into()]);
        confinement.stand_in_folder = Some(folder.into());
    }
    Ok(())
}
