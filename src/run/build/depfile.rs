//! The Makefile rule in which a compiler lists the files that it read.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

/// What `program.d` in a build's folder names outside it. A header also depends on there
/// being none of its name in the other `header_folders`.
pub fn dependencies(folder: &Path, header_folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut read =
        BTreeSet::from_iter(words(&std::fs::read(folder.join("program.d")).unwrap_or_default()));
    read.retain(|path| path.is_absolute() && !path.starts_with(folder) && path.is_file());
    let names = read.iter().flat_map(|path| {
        header_folders.iter().skip(1).filter_map(|own| path.strip_prefix(own).ok())
    });
    let shadows: Vec<PathBuf> =
        names.flat_map(|name| header_folders.iter().map(move |other| other.join(name))).collect();
    read.extend(shadows);
    read.into_iter().collect()
}

/// Every word of the file, unescaped. Targets and comments are among them, and are told apart
/// by not being files.
pub fn words(text: &[u8]) -> Vec<PathBuf> {
    let mut words = vec![Vec::new()];
    let mut rest = text;
    while !rest.is_empty() {
        let (byte, after) = match rest {
            [b'\\', escaped @ (b' ' | b'#' | b'\t'), after @ ..]
            | [b'$', escaped @ b'$', after @ ..] => (Some(*escaped), after),
            [b'\\', b'\n', after @ ..] | [b' ' | b'\n', after @ ..] => (None, after),
            _ => (Some(rest[0]), &rest[1..]),
        };
        match (byte, words.last_mut()) {
            (Some(byte), Some(word)) => word.push(byte),
            _ => words.push(Vec::new()),
        }
        rest = after;
    }
    words
        .into_iter()
        .filter(|word| !word.is_empty())
        .map(|word| OsString::from_vec(word).into())
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn escapes_are_undone() {
        let words = super::words(b"out: /a\\ b/c.cpp \\\n /d$$/e\\#.h\n");
        assert_eq!(words, ["out:", "/a b/c.cpp", "/d$/e#.h"].map(std::path::PathBuf::from));
    }
}
