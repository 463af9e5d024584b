//! Cases that the user names as files or folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result};
use crate::model::case::{Case, Input};
use crate::{files, text};

/// The cases in these files and folders.
pub fn read(paths: &[PathBuf]) -> Result<Vec<Case>> {
    let mut inputs = Vec::new();
    for path in paths {
        if std::fs::metadata(path).reading(path)?.is_dir() {
            inputs.extend(inputs_in(path)?);
        } else {
            inputs.push(path.clone());
        }
    }
    let short_name = |path: &PathBuf| {
        if files::has_extension(path, "in") { files::stem_of(path) } else { files::name_of(path) }
    };
    let are_distinct = inputs.iter().map(short_name).collect::<BTreeSet<_>>().len() == inputs.len();
    let case = |path: PathBuf| {
        let name = if are_distinct { short_name(&path) } else { text::name(&path) };
        let beside =
            |extension| [path.with_extension(extension), files::with_suffix(&path, extension)];
        let answer = ["ans", "a"]
            .into_iter()
            .flat_map(beside)
            .find(|answer| *answer != path && answer.is_file());
        let origin = Some(text::name(path.with_file_name(short_name(&path))));
        // A pipe can be read only once.
        let input = if path.is_file() {
            Input::Saved(path)
        } else {
            Input::text(Input::Saved(path).bytes()?)
        };
        Ok(Case { answer, origin, ..Case::new(name, input) })
    };
    inputs.into_iter().map(case).collect()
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
