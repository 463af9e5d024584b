//! Unpacks a zip that may be hostile. Its size is limited, and no entry or link may lead outside
//! the folder that it is unpacked to.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use crate::build::Cache;
use crate::error::{Error, ErrorContext, ErrorKind, Result};
use crate::files::{self, Fingerprint, MIB};
use crate::model::cancel::{CancelToken, Scheduler};
use crate::os;

const LONGEST_LINK_BYTES: u64 = 4096;

type OpenZip = ZipArchive<BufReader<File>>;

/// The most that a zip may hold.
#[derive(Clone, Copy)]
pub struct ZipLimits {
    pub entries: usize,
    pub unpacked_mib: u64,
}

/// A symbolic link that a zip holds.
struct ZipLink {
    /// The entry's name in the zip.
    name: String,
    /// Where the link is to be made.
    path: PathBuf,
    destination: String,
}

/// Unpacks a zip and returns the folder. The folder is in the cache, so that a second run unpacks
/// and builds nothing.
pub fn unpack(
    zip_path: &Path,
    limits: ZipLimits,
    cache: &Cache,
    cancel: &CancelToken,
) -> Result<PathBuf> {
    let mut archive = open(zip_path)?;
    check_size(&mut archive, zip_path, limits)?;
    let mut key = Fingerprint::default();
    key.add("zip").add_file(zip_path)?;
    let entry = cache.entry_until(&key, cancel, |folder| {
        // Links are made last, so that no file is ever written through one.
        let links = extract_files(&mut archive, zip_path, folder, cancel)?;
        make_links(&links, zip_path, folder)?;
        Ok(Vec::new())
    })?;
    Ok(entry.folder)
}

fn open(zip_path: &Path) -> Result<OpenZip> {
    if !fs::metadata(zip_path).reading(zip_path)?.is_file() {
        return Err(Error::in_file(zip_path, "a package must be a folder or a zip"));
    }
    let file = File::open(zip_path).reading(zip_path)?;
    ZipArchive::new(BufReader::new(file)).map_err(|error| {
        let cause = format!("this is neither a folder nor a readable zip ({error})");
        Error::malformed(zip_path, cause)
    })
}

/// Checks the sizes that the zip declares. `extract_files` holds each entry to its declared size.
fn check_size(archive: &mut OpenZip, zip_path: &Path, limits: ZipLimits) -> Result<()> {
    let ZipLimits { entries: most_entries, unpacked_mib: most_mib } = limits;
    if archive.len() > most_entries {
        let cause = format!("the zip has more than the limit of {most_entries} entries");
        return Err(Error::malformed(zip_path, cause));
    }
    let mut declared_bytes = 0u64;
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).reading(zip_path).map_err(as_malformed)?;
        declared_bytes = declared_bytes.saturating_add(entry.size());
    }
    if declared_bytes > most_mib * MIB {
        let cause = format!("the zip unpacks to more than the limit of {most_mib} MiB");
        return Err(Error::malformed(zip_path, cause));
    }
    Ok(())
}

/// Writes the zip's folders and files below `root`, and returns the links that remain to be made.
fn extract_files(
    archive: &mut OpenZip,
    zip_path: &Path,
    root: &Path,
    cancel: &CancelToken,
) -> Result<Vec<ZipLink>> {
    let mut links = Vec::new();
    let mut written = HashSet::new();
    for index in 0..archive.len() {
        cancel.check()?;
        let mut entry = archive.by_index(index).reading(zip_path).map_err(as_malformed)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let refusal =
            |cause: &str| Error::malformed(zip_path, format!("the entry `{name}` {cause}"));
        let target = match entry.enclosed_name() {
            Some(relative) if !name.starts_with(['/', '\\']) => root.join(relative),
            _ => return Err(refusal("would be written outside the package")),
        };
        if entry.is_dir() {
            fs::create_dir_all(&target).writing(&target)?;
            continue;
        }
        files::create_parent(&target)?;
        if entry.is_symlink() {
            let mut destination = String::new();
            entry.take(LONGEST_LINK_BYTES).read_to_string(&mut destination).reading(zip_path)?;
            links.push(ZipLink { name, path: target, destination });
            continue;
        }
        // Windows and macOS ignore case, so `A.in` would be written over `a.in`.
        let is_new_name = written.insert(target.clone());
        if is_new_name && target.exists() {
            return Err(refusal("has a name that this system cannot tell from another's"));
        }
        let declared_bytes = entry.size();
        let mut file = File::create(&target).writing(&target)?;
        let copied = io::copy(&mut entry.by_ref().take(declared_bytes + 1), &mut file);
        // A failed write has the system's error number. Any other error comes from the zip's data.
        let is_damaged = copied.as_ref().is_err_and(|error| error.raw_os_error().is_none());
        let copied_bytes = copied
            .cannot(format_args!("unpack `{name}` from {}", zip_path.display()))
            .map_err(|error| if is_damaged { as_malformed(error) } else { error })?;
        if copied_bytes > declared_bytes {
            return Err(refusal("is larger than it claims"));
        }
        if entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0) {
            files::make_executable(&target)?;
        }
    }
    Ok(links)
}

fn as_malformed(error: Error) -> Error {
    error.with_kind(ErrorKind::Malformed)
}

/// Makes the links, and fails unless each of them leads to something below `root`.
fn make_links(links: &[ZipLink], zip_path: &Path, root: &Path) -> Result<()> {
    let refusal = |link: &ZipLink| {
        let cause = format!("the link `{}` leads outside the package, or nowhere", link.name);
        Error::malformed(zip_path, cause)
    };
    let root = fs::canonicalize(root).reading(root)?;
    for link in links {
        // On Windows a link is made as a copy, so its destination must be checked beforehand.
        let destination = files::folder_of(&link.path).join(&link.destination);
        if fs::canonicalize(destination).is_ok_and(|real| !real.starts_with(&root)) {
            return Err(refusal(link));
        }
        os::files::link(link.destination.as_ref(), &link.path).writing(&link.path)?;
    }
    // A link may lead through a later one, so all are checked again once they exist.
    for link in links {
        if !fs::canonicalize(&link.path).is_ok_and(|real| real.starts_with(&root)) {
            return Err(refusal(link));
        }
    }
    Ok(())
}
