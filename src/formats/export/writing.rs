//! Writes an export to the disk, without replacing any of the user's own files.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;

use super::package_files::{PackageFile, PackageFiles};
use crate::error::{Error, ErrorContext, Result};
use crate::files;
use crate::model::flag::Flag;

/// Every program that colloq exports has these words in a comment in its first two lines.
pub const EXPORT_MARK: &str = "Exported by colloq";

/// Fails if an exported program would replace a file that is not an earlier export.
pub fn check_replaceable(path: &Path) -> Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(1000).read_to_end(&mut start)).reading(path)?;
    let is_marked = |line: &str| line.trim_start_matches(['#', '/', ' ']).starts_with(EXPORT_MARK);
    if start.is_empty() || String::from_utf8_lossy(&start).lines().take(2).any(is_marked) {
        return Ok(());
    }
    let advice = format!("remove it, or name another file with {}", Flag::Output);
    Err(Error::in_file(
        path,
        format!("this exists already, and is no export of colloq's; {advice}"),
    ))
}

/// Fails if the path is a file, or a folder that is not empty.
pub(super) fn check_unoccupied(path: &Path) -> Result<()> {
    if path.is_file() || std::fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::in_file(
            path,
            format!("this exists already; remove it, or name another place with {}", Flag::Output),
        ));
    }
    Ok(())
}

/// Writes a new folder, or a zip if the path ends in `.zip`.
pub fn write(contents: &PackageFiles, path: &Path) -> Result<()> {
    check_unoccupied(path)?;
    if files::has_extension(path, "zip") {
        files::write_atomically(path, |file| write_zip(contents, file))
    } else {
        contents.files.iter().try_for_each(|file| write_file(file, &file.bytes, path))
    }
}

fn write_zip(contents: &PackageFiles, file: &mut File) -> io::Result<()> {
    let mut zip = zip::ZipWriter::new(file);
    for PackageFile { path, bytes, is_executable, .. } in &contents.files {
        let mode = if *is_executable { 0o755 } else { 0o644 };
        zip.start_file(path, SimpleFileOptions::default().unix_permissions(mode))?;
        zip.write_all(bytes)?;
    }
    zip.finish()?;
    Ok(())
}

/// Writes one file of a package into the package's folder, with these bytes.
pub(super) fn write_file(file: &PackageFile, bytes: &[u8], folder: &Path) -> Result<()> {
    let path = folder.join(&file.path);
    files::write(&path, bytes)?;
    if file.is_executable { files::make_executable(&path) } else { Ok(()) }
}
