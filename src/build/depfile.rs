//! The Makefile rule in which a compiler lists the files that it read.

use std::path::PathBuf;

use crate::os;

/// Every word of the file, unescaped. Targets and comments are among them, and are told apart
/// by not being files.
pub fn words(text: &[u8]) -> Vec<PathBuf> {
    let mut words = vec![Vec::new()];
    let mut rest = text;
    while !rest.is_empty() {
        let (byte, after) = match rest {
            [b'\\', escaped @ (b' ' | b'#' | b'\t'), after @ ..]
            | [b'$', escaped @ b'$', after @ ..] => (Some(*escaped), after),
            [b'\\', b'\n' | b'\r', after @ ..] | [b' ' | b'\n' | b'\r', after @ ..] => {
                (None, after)
            }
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
        .map(|word| os::files::name_from_bytes(word).into())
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
