//! Converts sources to an encoding that their compiler takes.

use std::path::Path;

use super::language::Language;
use super::lexer::{self, LexicalRules, PieceKind};
use crate::error::{Error, Result};
use crate::files;
use crate::text::{Pattern, decode_if_marked, pattern};

const UTF8_MARK: &[u8] = "\u{feff}".as_bytes();

/// Undoes what an editor on Windows may have done to a source. No compiler takes UTF-16, javac
/// takes no byte-order mark, and shells take no CRLF either. Any other source stays as it is, so
/// that it can be built in place.
pub fn normalise(path: &Path, source: &[u8]) -> Vec<u8> {
    let is_utf16 = source.starts_with(b"\xff\xfe") || source.starts_with(b"\xfe\xff");
    let has_strict_reader = files::has_any_extension(path, &["sh", "bash", "java"]);
    if !is_utf16 && !has_strict_reader {
        return source.to_vec();
    }
    let decoded = decode_if_marked(source);
    let is_cr_of_crlf = |index: usize| decoded[index..].starts_with(b"\r\n");
    (0..decoded.len()).filter(|&index| !is_cr_of_crlf(index)).map(|index| decoded[index]).collect()
}

/// Fails for a source in UTF-16 without a byte-order mark. colloq does not decode such a file, and
/// a compiler or a shell would stumble over its zero bytes, which would look like the program's fault.
pub fn refuse_unmarked_utf16(path: &Path, source: &[u8]) -> Result<()> {
    // Sources begin with an ASCII character, which in UTF-16 has one zero byte.
    if matches!(source, [0, 1..=127, ..] | [1..=127, 0, ..]) {
        let cause = "this file seems to be UTF-16 without a byte-order mark, which colloq does not \
            read; save it as UTF-8";
        return Err(Error::malformed(path, cause));
    }
    Ok(())
}

/// A source that is not UTF-8, and has been read as Latin-1.
pub struct Latin1Source {
    pub utf8: Vec<u8>,
    /// The file's real encoding might have given a different program.
    pub may_differ: bool,
}

/// Converts a source that its compiler would refuse for not being UTF-8. Returns `None` if the
/// compiler takes the source as it is.
///
/// Nobody can know which encoding such a file has. In Latin-1 every byte is a character, so
/// comments become harmless. A string may change, and then a failure is not surely the program's.
pub fn read_as_latin1(source: &[u8], language: &Language) -> Option<Latin1Source> {
    let rules = language.known_as().rules_if_utf8_is_required()?;
    if language.is_custom || std::str::from_utf8(source).is_ok() {
        return None;
    }
    let source = source.strip_prefix(UTF8_MARK).unwrap_or(source);
    let text = encoding_rs::mem::decode_latin1(source).into_owned();
    if rules == LexicalRules::Python && declares_legacy_encoding(&text) {
        return None;
    }
    let may_differ = lexer::pieces(source, rules).any(|(kind, piece)| match kind {
        // The second byte of a character in GBK or Shift JIS can be a backslash, and Java reads
        // `\u` as an escape even in a comment.
        PieceKind::Comment => {
            rules == LexicalRules::Java
                && piece.windows(3).any(|bytes| matches!(bytes, [0x80..=0xff, b'\\', b'u']))
        }
        PieceKind::Code | PieceKind::Literal => !piece.is_ascii(),
    });
    Some(Latin1Source { utf8: text.into_bytes(), may_differ })
}

/// Whether a Python source has a line such as `# coding: gbk`, by the rule of PEP 263. A declaration
/// of UTF-8 does not count, because the caller has found it to be false.
fn declares_legacy_encoding(source: &str) -> bool {
    static DECLARATION: Pattern = pattern!(
        r"\A(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-_.a-zA-Z0-9]+)"
    );
    DECLARATION.captures(source).is_some_and(|parts| !parts[1].to_lowercase().starts_with("utf"))
}
