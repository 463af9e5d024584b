//! Finds out which format a folder or a zip is in, and calls that format's reader.

use std::path::{Path, PathBuf};

pub use super::frontier::SOLUTIONS_FOLDER as BENCHMARK_SOLUTIONS;
pub use super::metadata::ReaderContext;
use super::{archive, frontier, icpc, interactbench, italy, polygon, tps};
use crate::build::Cache;
use crate::error::{Error, Result};
use crate::model::cancel::CancelToken;
use crate::model::flag::Flag;
use crate::model::problem::Problem;
use crate::{files, text};

/// Whether a JUDGE argument names a package, which is a folder or an archive.
pub fn is_folder_or_archive(path: &Path) -> bool {
    path.is_dir() || files::has_any_extension(path, &["zip", "kpp"])
}

#[derive(Clone, Copy)]
enum PackageFormat {
    Icpc,
    Polygon,
    Tps,
    ItalyYaml,
    FrontierCs,
    InteractBench,
}

/// The file of metadata by which each format is recognised. If a folder has several of these
/// files, the first in this table decides.
const METADATA_FILES: [(&str, PackageFormat); 8] = [
    ("problem.yaml", PackageFormat::Icpc),
    ("problem.xml", PackageFormat::Polygon),
    ("problem.json", PackageFormat::Tps),
    ("task.yaml", PackageFormat::ItalyYaml),
    ("task.yaml.orig", PackageFormat::ItalyYaml),
    ("task.toml", PackageFormat::ItalyYaml),
    ("config.yaml", PackageFormat::FrontierCs),
    (interactbench::METADATA_FILE, PackageFormat::InteractBench),
];

const ZIP_LIMITS: archive::ZipLimits = archive::ZipLimits { entries: 100_000, unpacked_mib: 2048 };
const HYDRO_METADATA_FILE: &str = "testdata/config.yaml";

/// The formats that colloq recognises only to refuse them: a file of each, and whose format it is.
const UNSUPPORTED_FORMATS: [(&str, &str); 6] = [
    (HYDRO_METADATA_FILE, "Hydro"),
    ("problem.rbx.yml", "rbx"),
    ("init.yml", "DMOJ"),
    ("problem.conf", "UOJ"),
    ("config.yml", "SIO2"),
    ("config", "Pisek"),
];

fn format_of(folder: &Path) -> Option<PackageFormat> {
    let (_, format) = METADATA_FILES.into_iter().find(|(name, _)| folder.join(name).exists())?;
    Some(format)
}

/// Whether a folder has the file of metadata of some format that colloq reads.
pub fn has_metadata(folder: &Path) -> bool {
    format_of(folder).is_some()
}

/// Reads the package in a folder or a zip.
pub fn read(
    path: &Path,
    cache: &Cache,
    context: &ReaderContext<'_>,
    cancel: &CancelToken,
) -> Result<Problem> {
    if path.is_dir() {
        return read_folder(&package_root(path)?, path, context);
    }
    let root = package_root(&archive::unpack(path, ZIP_LIMITS, cache, cancel)?)?;
    read_folder(&root, path, context).map_err(|error| with_paths_in_zip(&error, &root, path))
}

/// The folder itself, or its only entry if that is the package. A zip often has one such level.
fn package_root(folder: &Path) -> Result<PathBuf> {
    if !has_metadata(folder)
        && let [only] = &files::list(folder)?[..]
        && (has_metadata(only) || is_from_domjudge(only))
    {
        return Ok(only.clone());
    }
    Ok(folder.to_owned())
}

/// `given_path` is the folder or the zip as the user named it.
fn read_folder(root: &Path, given_path: &Path, context: &ReaderContext<'_>) -> Result<Problem> {
    let format = format_of(root);
    if format.is_some() {
        (context.admit_folder)(root)?;
    }
    match format {
        // Hydro's exports have a problem.yaml too, with only a title.
        Some(PackageFormat::Icpc) if root.join(HYDRO_METADATA_FILE).is_file() => {
            Err(no_package(root, given_path))
        }
        Some(PackageFormat::Icpc) => icpc::read(root),
        Some(PackageFormat::Polygon) => polygon::read(root),
        // InteractBench's IOI tasks have a problem.json too.
        Some(PackageFormat::Tps)
            if root.join(interactbench::METADATA_FILE).is_file() && root.join("cases").is_dir() =>
        {
            interactbench::read(root, context)
        }
        Some(PackageFormat::Tps) => tps::read(root, context),
        Some(PackageFormat::ItalyYaml) => italy::read(root, context),
        Some(PackageFormat::FrontierCs) => frontier::read(root),
        Some(PackageFormat::InteractBench) => interactbench::read(root, context),
        None => Err(no_package(root, given_path)),
    }
}

/// Makes an error name files as `task.zip/problem.yaml`, because the user does not know the folder
/// in the cache that the zip was unpacked to. Only the paths are matched, whatever the wording.
pub fn with_paths_in_zip(error: &Error, unpacked: &Path, zip: &Path) -> Error {
    let message = error.to_string().replace(&text::name(unpacked), &text::name(zip));
    Error::new(error.kind, message)
}

fn is_from_domjudge(folder: &Path) -> bool {
    ["domjudge-problem.ini", "data/secret"].iter().any(|name| folder.join(name).exists())
}

/// The error for a folder that no reader accepts. It says what the folder seems to be instead.
fn no_package(root: &Path, given_path: &Path) -> Error {
    let unsupported = UNSUPPORTED_FORMATS.iter().find(|(file, _)| root.join(file).is_file());
    let cause = if let Some(advice) = icpc::code_jam_advice(root) {
        advice
    } else if let Some((_, owner)) = unsupported {
        format!("{owner}'s format is not supported")
    } else if is_from_domjudge(root) {
        advice_for_domjudge_export(root, given_path)
    } else if root.join("Cargo.toml").is_file() {
        format!("this is no package; for a tester, add {} tool", Flag::Dialect)
    } else {
        "this is no package: it has neither problem.yaml (ICPC) nor problem.xml (Polygon), \
         problem.json (TPS), task.yaml (italy_yaml), config.yaml (Frontier-CS) or meta.json (InteractBench)"
            .to_owned()
    };
    Error::in_file(root, cause)
}

fn advice_for_domjudge_export(root: &Path, given_path: &Path) -> String {
    let is_zip = !given_path.is_dir();
    let first_step = if is_zip { "unzip it, and " } else { "" };
    let data_folder = if is_zip { "data".to_owned() } else { text::name(root.join("data")) };
    format!(
        "there is no problem.yaml, so nothing names the interactor, which DOMjudge keeps apart as \
         the `run` program; {first_step}type `colloq run INTERACTOR SOLUTION {} icpc {} {}`, which \
         says so if that program needs another dialect, or add a problem.yaml with `validation: \
         custom interactive` and put the interactor in output_validators/",
        Flag::Dialect,
        Flag::Input,
        shell_words::quote(&data_folder)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_names_the_zip_whatever_separates_the_folders() {
        let unpacked = Path::new("cache").join("0123");
        let error = Error::in_file(&unpacked.join("problem.yaml"), "bad");
        let shown = with_paths_in_zip(&error, &unpacked, &Path::new("contest").join("a.zip"));
        assert_eq!(shown.to_string(), "contest/a.zip/problem.yaml: bad");
    }
}
