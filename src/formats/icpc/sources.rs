//! What a program's text says of its language, where the format names none.

use std::path::{Path, PathBuf};

use crate::files;
use crate::text::{Pattern, pattern};

/// The files of a program that are text, and small enough to be sources.
pub fn texts(path: &Path) -> Vec<(PathBuf, String)> {
    let parts = if path.is_dir() { files::list_deep(path).unwrap_or_default() } else { Vec::new() };
    let sources = parts.iter().map(|part| path.join(part)).chain([path.to_owned()]);
    sources.filter_map(|path| files::read_text(&path, 1).ok().map(|text| (path, text))).collect()
}

/// `None` where the extensions tell it.
pub fn language(texts: &[(PathBuf, String)]) -> Option<String> {
    let is_compiled = |(path, _): &(PathBuf, String)| {
        ["c", "cc", "cpp", "java", "kt", "rs", "go"]
            .iter()
            .any(|end| files::has_extension(path, end))
    };
    let is_old = |(path, text): &(PathBuf, String)| {
        files::has_extension(path, "py2") || files::has_extension(path, "py") && is_python2(text)
    };
    (texts.iter().any(is_old) && !texts.iter().any(is_compiled)).then(|| "python2".to_owned())
}

/// Whether a source has a `print` statement, or calls what only Python 2 has.
fn is_python2(text: &str) -> bool {
    static NO_CODE: Pattern =
        pattern!(r#"(?s:""".*?"""|'''.*?''')|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*"#);
    static PRINTS: Pattern = pattern!(r#"(?m)(?:^|[:;])[ \t]*print[ \t]+[\w"]"#);
    static CALLS: Pattern = pattern!(r"(?:^|[^.\w])(?:raw_input|xrange)\s*\(");
    static ADAPTS: Pattern = pattern!(
        r"(?:raw_input|xrange)\s*[=,]|(?:def|import|as)\s+(?:raw_input|xrange)|version_info|NameError"
    );
    let code = NO_CODE.replace_all(
        text,
        |parts: &regex::Captures<'_>| {
            if parts[0].starts_with('#') { "" } else { "\"\"" }
        },
    );
    PRINTS.is_match(&code) || CALLS.is_match(&code) && !ADAPTS.is_match(&code)
}

#[cfg(test)]
mod tests {
    use super::is_python2;

    #[test]
    fn python_2_is_told_by_its_code_and_not_by_its_comments() {
        let old =
            ["print 'a'", "if a: print b", "n = int(raw_input())", "for i in xrange(3): pass"];
        let new = [
            "print ('a')",
            "\"\"\"\nprint the answer\n\"\"\"",
            "# raw_input()\nprint('xrange(')",
            "xrange = range\nxrange(3)",
            "try: raw_input()\nexcept NameError: input()",
            "print = out.write",
        ];
        old.iter().for_each(|text| assert!(is_python2(text), "{text}"));
        new.iter().for_each(|text| assert!(!is_python2(text), "{text}"));
    }
}
