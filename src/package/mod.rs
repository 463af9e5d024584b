//! Contest packages: ICPC and Polygon in, ICPC out.

mod archive;
pub mod export;
mod icpc;
mod label;
mod polygon;
mod prepare;
mod scoring;
pub mod verify;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use icpc::Version;
use label::Submission;
use scoring::Group;
pub use scoring::Marks;

use crate::error::{Error, Result};
use crate::files;
use crate::run::build::{Cache, Recipe};
use crate::run::case::Case;
use crate::run::dialect::Dialect;
use crate::run::interactor::Passes;
use crate::run::program::Program;
use crate::run::sandbox::Sandbox;

/// The largest file of metadata.
const LARGEST_METADATA_MIB: u64 = 4;

/// An interactive problem, whatever format it came in.
pub struct Package {
    /// For a zip, where it was unpacked.
    pub root: PathBuf,
    pub limits: StatedLimits,
    pub cases: Vec<Case>,
    /// What is legal in it, but likely a slip.
    pub notes: Vec<String>,
    interactor: Recipe,
    dialect: Dialect,
    passes: Passes,
    checker: Option<Recipe>,
    is_legacy: bool,
    groups: Group,
    grader_recipe: Option<Recipe>,
    /// Known once the package is prepared.
    grader: Option<Program>,
    /// Cases that have no file yet.
    generated: Vec<Generated>,
    /// The solution whose run makes the answer files that are missing.
    answerer: Option<Recipe>,
    submissions: Vec<Submission>,
    included: Option<PathBuf>,
    constants: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct StatedLimits {
    pub time: Option<Duration>,
    pub memory_mib: Option<u64>,
    pub output_mib: Option<u64>,
    pub judge_time: Option<Duration>,
    pub judge_memory_mib: Option<u64>,
    /// A limit that is not stated is the slowest accepted time, multiplied and rounded up.
    time_multiplier: f64,
    time_resolution: f64,
}

impl StatedLimits {
    pub fn of(time: Duration, memory_mib: u64) -> Self {
        Self { time: Some(time), memory_mib: Some(memory_mib), ..Self::default() }
    }
}

struct Generated {
    case: usize,
    generator: Recipe,
    arguments: Vec<OsString>,
    /// The file that holds the case, where a generator writes several.
    made: Option<PathBuf>,
}

impl Package {
    /// Whether a JUDGE argument means a package.
    pub fn is_named_by(path: &Path) -> bool {
        path.is_dir() || files::has_extension(path, "zip")
    }

    pub fn open(path: &Path, cache: &Cache) -> Result<Self> {
        let mut root = if path.is_dir() { path.to_owned() } else { archive::unpack(path, cache)? };
        let has_metadata = |folder: &Path| {
            ["problem.yaml", "problem.xml"].iter().any(|name| folder.join(name).exists())
        };
        if !has_metadata(&root)
            && let [only] = &files::list(&root)?[..]
            && has_metadata(only)
        {
            root.clone_from(only);
        }
        let package = if root.join("problem.yaml").exists() {
            icpc::read(&root)
        } else if root.join("problem.xml").exists() {
            polygon::read(&root)
        } else {
            return Err(Error::in_file(
                path,
                "this is no package: it has neither problem.yaml (ICPC) nor problem.xml (Polygon)",
            ));
        };
        // A zip's files are better known by its own name than by where they were unpacked.
        package.map_err(|error| match path.is_dir() {
            true => error,
            false => Error::new(
                error.kind,
                error.to_string().replace(&*root.to_string_lossy(), &path.to_string_lossy()),
            ),
        })
    }

    pub fn submission_path(&self, name: &str) -> Option<&Path> {
        self.submissions
            .iter()
            .find(|submission| submission.name == name)
            .map(|submission| submission.recipe.path.as_path())
    }

    /// How to build a solution of this problem.
    pub fn recipe(&self, solution: Recipe, sandbox: Option<&Sandbox>) -> Recipe {
        Recipe {
            included: self.included.clone(),
            constants: self.constants.clone(),
            sandbox: sandbox.cloned(),
            ..solution
        }
    }
}

fn not_interactive(metadata: &Path, sign: &str) -> Error {
    Error::in_file(
        metadata,
        format!(
            "the problem is not interactive ({sign}), and colloq judges only interactive problems"
        ),
    )
}

fn unsupported(path: &Path, feature: impl std::fmt::Display) -> Error {
    Error::in_file(path, format!("{feature} is not supported"))
}

/// A limit in seconds, as a file states it.
fn duration(seconds: f64, name: &str, path: &Path) -> Result<Duration> {
    let legal =
        Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero() && seconds <= 1e6);
    legal.ok_or_else(|| {
        Error::in_file(path, format!("{name} is {seconds}; expected a positive number of seconds"))
    })
}

/// For the fuzzer.
#[cfg(fuzzing)]
pub fn read_both_formats(root: &Path) {
    let _ = (icpc::read(root), polygon::read(root));
}
