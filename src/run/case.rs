//! One case to judge, and finding cases on disk.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Context, Error, Result};
use crate::files;

/// The largest case file that is read into memory. A package's files are only copied.
pub const LARGEST_MIB: u64 = 256;

#[derive(Clone, Default)]
pub struct Case {
    pub name: String,
    /// What its saved files are named after, where cases of other runs may have its name.
    pub origin: Option<String>,
    pub input: Input,
    pub answer: Option<PathBuf>,
    pub judge_arguments: Vec<OsString>,
    pub solution_arguments: Vec<OsString>,
    /// A folder whose files the solution finds in its working folder.
    pub solution_files: Option<PathBuf>,
}

#[derive(Clone, Default)]
pub enum Input {
    #[default]
    None,
    /// A file that the judge gets byte for byte.
    Exact(PathBuf),
    /// A file that a person may have saved with a byte-order mark or CRLF.
    Saved(PathBuf),
    /// Made when it is needed, so that many cases take no memory.
    Made(Arc<dyn Fn() -> Vec<u8> + Send + Sync>),
}

impl Input {
    pub fn text(bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        Self::Made(Arc::new(move || bytes.clone()))
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Exact(path) | Self::Saved(path) => Some(path),
            Self::None | Self::Made(_) => None,
        }
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        match self {
            Self::None => Ok(Vec::new()),
            Self::Exact(path) => files::read(path, LARGEST_MIB),
            Self::Saved(path) => files::read(path, LARGEST_MIB).map(files::as_unix_text),
            Self::Made(make) => Ok(make()),
        }
    }

    pub(super) fn copy_to(&self, target: &Path) -> Result<()> {
        match self {
            Self::Exact(path) => {
                let mut source = std::fs::File::open(path).reading(path)?;
                files::overwrite(target, |copy| std::io::copy(&mut source, copy).map(drop))
            }
            _ => {
                let bytes = self.bytes()?;
                files::overwrite(target, |copy| std::io::Write::write_all(copy, &bytes))
            }
        }
    }
}

impl Case {
    pub fn new(name: impl Into<String>, input: Input) -> Self {
        Self { name: name.into(), input, ..Self::default() }
    }

    /// The cases that `--input` names.
    pub fn from_paths(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let mut inputs = Vec::new();
        for path in paths {
            if std::fs::metadata(path).reading(path)?.is_dir() {
                inputs.extend(inputs_in(path)?);
            } else {
                inputs.push(path.clone());
            }
        }
        let short_name = |path: &PathBuf| {
            if files::has_extension(path, "in") {
                files::stem_of(path)
            } else {
                files::name_of(path)
            }
        };
        let are_distinct =
            inputs.iter().map(short_name).collect::<BTreeSet<_>>().len() == inputs.len();
        let case = |path: PathBuf| {
            let name =
                if are_distinct { short_name(&path) } else { path.to_string_lossy().into_owned() };
            let beside =
                |extension| [path.with_extension(extension), files::with_suffix(&path, extension)];
            let answer = ["ans", "a"]
                .into_iter()
                .flat_map(beside)
                .find(|answer| *answer != path && answer.is_file());
            let origin =
                Some(path.with_file_name(short_name(&path)).to_string_lossy().into_owned());
            // A pipe can be read only once.
            let input = if path.is_file() {
                Input::Saved(path)
            } else {
                Input::text(Input::Saved(path).bytes()?)
            };
            Ok(Self { answer, origin, ..Self::new(name, input) })
        };
        inputs.into_iter().map(case).collect()
    }
}

fn inputs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = files::list(folder)?;
    paths.retain(|path| path.is_file());
    if paths.iter().any(|path| files::has_extension(path, "in")) {
        paths.retain(|path| files::has_extension(path, "in"));
    } else {
        paths.retain(|path| {
            !["ans", "a", "interaction"]
                .iter()
                .any(|extension| files::has_extension(path, extension))
        });
    }
    if paths.is_empty() {
        return Err(Error::in_file(folder, "the folder holds no case file"));
    }
    alphanumeric_sort::sort_path_slice(&mut paths);
    Ok(paths)
}
