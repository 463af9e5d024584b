//! Reading at most one MiB of a file that a judge has written, as text that is safe to print.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use crate::files::MIB;
use crate::text::escape_lines;

/// The text is empty if the file cannot be read.
pub fn start_of(path: &Path) -> String {
    try_start_of(path).unwrap_or_default()
}

/// The text is empty if the file cannot be read.
pub fn end_of(path: &Path) -> String {
    last_bytes_of(path, MIB)
}

/// Like [`end_of`], but reads at most `most` bytes.
pub fn last_bytes_of(path: &Path, most: u64) -> String {
    try_last_bytes_of(path, most.min(MIB)).unwrap_or_default()
}

pub fn try_start_of(path: &Path) -> io::Result<String> {
    read_one_mib(File::open(path)?)
}

fn try_last_bytes_of(path: &Path, most: u64) -> io::Result<String> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(most)))?;
    read_one_mib(file)
}

fn read_one_mib(file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.take(MIB).read_to_end(&mut bytes)?;
    Ok(escape_lines(bytes))
}
