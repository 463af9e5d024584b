//! Cases that the user names as files or folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result};
use crate::model::case::{Case, Input};
use crate::{files, text};

/// The cases in these files and folders.
pub fn read(paths: &[PathBuf]) -> Result<Vec<Case>> {
    // Each input, and its subfolder within the folder that the user named.
    let mut inputs: Vec<(PathBuf, PathBuf)> = Vec::new();
    for path in paths {
        if std::fs::metadata(path).reading(path)?.is_dir() {
            let with_group =
                |own: PathBuf| (path.join(&own), own.parent().unwrap_or(&own).to_owned());
            inputs.extend(inputs_in(path)?.into_iter().map(with_group));
        } else {
            inputs.push((path.clone(), PathBuf::new()));
        }
    }
    let short_name = |path: &PathBuf| {
        if files::has_extension(path, "in") { files::stem_of(path) } else { files::name_of(path) }
    };
    let grouped_name =
        |(path, group): &(PathBuf, PathBuf)| text::name(group.join(short_name(path)));
    let are_distinct =
        inputs.iter().map(grouped_name).collect::<BTreeSet<_>>().len() == inputs.len();
    let case = |own: (PathBuf, PathBuf)| {
        let name = if are_distinct { grouped_name(&own) } else { text::name(&own.0) };
        let (path, group) = (own.0, Some(text::name(own.1)).filter(|group| !group.is_empty()));
        let beside =
            |extension| [path.with_extension(extension), files::with_suffix(&path, extension)];
        let answer = ["ans", "a", "out"]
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
        Ok(Case { answer, origin, group, ..Case::new(name, input) })
    };
    inputs.into_iter().map(case).collect()
}

/// Relative to the folder.
fn inputs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_input = |path: &PathBuf| files::has_extension(path, "in");
    let is_top = |path: &PathBuf| path.components().count() == 1;
    let mut paths = files::list_deep(folder)?;
    paths.retain(|path| {
        !["ans", "a", "interaction"].iter().any(|end| files::has_extension(path, end))
    });
    if paths.iter().any(is_input) {
        paths.retain(is_input);
    } else if paths.iter().any(is_top) {
        // Where no name marks a case, a subfolder may hold anything, such as a tester's outputs.
        paths.retain(is_top);
    }
    if paths.is_empty() {
        return Err(Error::in_file(folder, "the folder holds no case file"));
    }
    alphanumeric_sort::sort_path_slice(&mut paths);
    Ok(paths)
}
