//! Telling which format a folder or a zip is in.

use std::path::Path;

use super::{archive, icpc, polygon};
use crate::build::Cache;
use crate::error::{Error, Result};
use crate::files;
use crate::model::cancel::Cancel;
use crate::model::problem::Problem;

/// Whether a JUDGE argument means a package.
pub fn is_named_by(path: &Path) -> bool {
    path.is_dir() || files::has_extension(path, "zip")
}

pub fn read(path: &Path, cache: &Cache, cancel: &Cancel) -> Result<Problem> {
    let mut root =
        if path.is_dir() { path.to_owned() } else { archive::unpack(path, cache, cancel)? };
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
