//! Reads, writes, lists and hashes files, with errors that name the file.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::error::{Error, ErrorContext, Result};
pub use crate::os::files::{is_executable, remove};
use crate::{os, text};

pub const MIB: u64 = 1 << 20;

/// The most entries that a program's folder, or a package's folder of cases, may hold. Subfolders
/// and their entries count too.
pub const MOST_FILES: usize = 100_000;

/// The bytes of a file of at most `most_mib`.
pub fn read(path: &Path, most_mib: u64) -> Result<Vec<u8>> {
    read_open(&os::files::open(path).reading(path)?, path, most_mib)
}

/// The rest of an open file of at most `most_mib`. An error calls the file by `path`.
pub fn read_open(file: &File, path: &Path, most_mib: u64) -> Result<Vec<u8>> {
    let too_large =
        || Error::in_file(path, format!("the file is larger than the limit of {most_mib} MiB"));
    if file.metadata().reading(path)?.len() > most_mib * MIB {
        return Err(too_large());
    }
    // A pipe or a growing file may hold more than its stated length.
    let mut bytes = Vec::new();
    file.take(most_mib * MIB + 1).read_to_end(&mut bytes).reading(path)?;
    if bytes.len() as u64 > most_mib * MIB { Err(too_large()) } else { Ok(bytes) }
}

/// The text of a file, with LF at the end of each line.
pub fn read_text(path: &Path, most_mib: u64) -> Result<String> {
    Ok(text::plain_line_ends(&text::decode(&read(path, most_mib)?)))
}

/// Converts UTF-8 text, or UTF-16 text with a byte-order mark, to UTF-8 with LF line ends and no
/// mark. Binary data and text in any other encoding stay as they are.
pub fn as_unix_text(bytes: Vec<u8>) -> Vec<u8> {
    let text = text::decode(&bytes);
    let is_plain_already = text.as_bytes() == bytes && !text.contains('\r');
    let is_binary =
        |c: char| c == char::REPLACEMENT_CHARACTER || (c.is_control() && !c.is_whitespace());
    if is_plain_already || text.contains(is_binary) {
        return bytes;
    }
    // A lone CR ends a line only in a file that has no LF. Elsewhere it is data.
    let line_end = if text.contains('\n') { "\r\n" } else { "\r" };
    text.replace(line_end, "\n").into_bytes()
}

/// Whether a folder's disk has so little room that a write there may just have failed.
pub fn is_disk_full(folder: &Path) -> bool {
    os::files::room_in(folder).is_some_and(|bytes| bytes < 16 << 10)
}

/// Writes a file, and creates its folder if need be.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    create_parent(path)?;
    fs::write(path, bytes).writing(path)
}

/// Writes a file atomically, so that nobody finds half of it, even if colloq is killed. A symbolic
/// link, a device or a pipe is written in place, which is not atomic.
pub fn write_atomically(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    if is_special(path) {
        // Opening `/dev/stdout` anew would empty the file that it is redirected to.
        let mut file = match os::output_stream_at(path) {
            Some(stream) => stream,
            None => File::create(path).writing(path)?,
        };
        return fill(&mut file).writing(path);
    }
    let create = || os::files::draft_in(folder_of(path));
    let mut draft = create()
        .or_else(|_| fs::create_dir_all(folder_of(path)).and_then(|()| create()))
        .writing(path)?;
    fill(draft.as_file_mut()).writing(path)?;
    // On Windows, a virus scanner may hold the old file for a moment.
    let retry = |failure: tempfile::PersistError| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        failure.file.persist(path)
    };
    draft.persist(path).or_else(retry).map(drop).map_err(|failure| failure.error).writing(path)
}

/// Writes over a file's old bytes, and then cuts off the rest. This is for files that are written
/// for every case, since creating or emptying a file takes as long as a tiny case runs.
pub fn overwrite(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let open = || os::files::open_to_overwrite(path);
    let mut file = open()
        .or_else(|_| {
            let _ = fs::remove_file(path);
            fs::create_dir_all(folder_of(path)).and_then(|()| open())
        })
        .writing(path)?;
    fill(&mut file).writing(path)?;
    let length = file.stream_position().writing(path)?;
    file.set_len(length).writing(path)
}

pub fn create_parent(path: &Path) -> Result<()> {
    fs::create_dir_all(folder_of(path)).writing(path)
}

pub fn make_executable(path: &Path) -> Result<()> {
    os::files::make_executable(path).writing(path)
}

/// The folder that holds `path`. For a bare name, that is `.`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The folder that holds a program's source, or that is the program.
pub fn folder_of_program(path: &Path) -> &Path {
    if path.is_dir() { path } else { folder_of(path) }
}

/// The last part of a path, as text.
pub fn name_of(path: &Path) -> String {
    text::name(path.file_name().unwrap_or(path.as_os_str()))
}

pub fn stem_of(path: &Path) -> String {
    text::name(path.file_stem().unwrap_or_default())
}

/// Whether a path has this extension, in upper or lower case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}

pub fn has_any_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|extension| has_extension(path, extension))
}

/// Whether a file starts as a script does, or as an executable of Linux, macOS or Windows.
pub fn begins_as_a_program(path: &Path) -> bool {
    let marks: [&[u8]; 5] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ"];
    marks.iter().any(|mark| begins_with(path, mark))
}

pub fn begins_with(path: &Path, mark: &[u8]) -> bool {
    let mut start = vec![0; mark.len()];
    os::files::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == mark
}

/// Whether the ICPC format allows a file of this name. In an ICPC package, a file whose name is not
/// allowed is ignored. The extension `.c++` is allowed because the format's own list of languages
/// has it.
pub fn is_icpc_name(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    !name.starts_with(['.', '-']) && name.trim_end_matches(".c++").chars().all(is_allowed)
}

/// Whether a file is one that editors and archivers leave about.
pub fn is_litter(path: &Path) -> bool {
    let name = name_of(path);
    name.starts_with('.')
        || name.ends_with('~')
        || matches!(&*name, "__MACOSX" | "__pycache__" | "Thumbs.db" | "desktop.ini")
}

/// What a folder holds, in the order of the names' bytes, without hidden files and backups.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder).reading(folder)?.map(|entry| entry.map(|entry| entry.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>().reading(folder)?;
    paths.retain(|path| !is_litter(path));
    paths.sort();
    Ok(paths)
}

/// The files below a folder, relative to it and sorted. Links are followed. Hidden files, backups
/// and the other names that `is_litter` matches are left out.
pub fn list_deep(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    let walk = walkdir::WalkDir::new(folder).follow_links(true).min_depth(1).sort_by_file_name();
    let entries = walk.into_iter().filter_entry(|entry| !is_litter(entry.path()));
    for (index, entry) in entries.enumerate() {
        let entry = match entry {
            Err(error) if error.path().is_some_and(Path::is_symlink) => {
                return Err(Error::malformed(folder, error));
            }
            entry => entry.reading(folder)?,
        };
        if index == MOST_FILES {
            return Err(Error::malformed(
                folder,
                format!("the folder has over {MOST_FILES} entries"),
            ));
        }
        if entry.file_type().is_file() {
            found.extend(entry.path().strip_prefix(folder).map(Path::to_owned));
        }
    }
    Ok(found)
}

pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for relative in list_deep(from)? {
        let target = to.join(&relative);
        create_parent(&target)?;
        let _ = fs::remove_file(&target);
        fs::copy(from.join(&relative), &target).writing(&target)?;
    }
    Ok(())
}

/// Empties a folder, or creates it. The entries named in `reused` are kept, because the caller will
/// overwrite them.
pub fn clear_folder(folder: &Path, reused: &[&str]) -> Result<()> {
    if remove_entries(folder, reused).is_ok() {
        return Ok(());
    }
    // The folder is missing, or a program has made it unreadable.
    let _ = remove(folder);
    fs::create_dir_all(folder).writing(folder)
}

fn remove_entries(folder: &Path, kept: &[&str]) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !kept.iter().any(|name| entry.file_name() == *name) {
            remove(&entry.path())?;
        }
    }
    Ok(())
}

/// A hash of a sequence of byte strings and files.
#[derive(Default)]
pub struct Fingerprint(Sha256);

impl Fingerprint {
    /// The length is hashed too, so that `ab`, `c` differs from `a`, `bc`.
    pub fn add(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.update((bytes.as_ref().len() as u64).to_le_bytes());
        self.0.update(bytes);
        self
    }

    pub fn add_file(&mut self, path: &Path) -> Result<&mut Self> {
        let mut file = File::open(path).reading(path)?;
        let mut chunk = Vec::new();
        loop {
            chunk.clear();
            let length = file.by_ref().take(MIB).read_to_end(&mut chunk).reading(path)?;
            self.add(&chunk);
            if length == 0 {
                return Ok(self);
            }
        }
    }

    /// The first 128 bits of the hash so far, in hexadecimal.
    pub fn hex(&self) -> String {
        self.0.clone().finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// Appends a dot and `suffix` to a path. Unlike `with_extension`, this keeps the old extension.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    [path.as_os_str(), suffix.as_ref()].join(".".as_ref()).into()
}

/// Fails if [`write_atomically`] would, for want of a folder or of rights.
pub fn check_writable(path: &Path) -> Result<()> {
    if path.is_dir() {
        return Err(Error::in_file(path, "this is a folder; name a file"));
    }
    create_parent(path)?;
    os::files::check_writable(if is_special(path) { path } else { folder_of(path) }).writing(path)
}

/// Whether a path, such as `/dev/stdout`, must be written through instead of being replaced.
fn is_special(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file())
}
