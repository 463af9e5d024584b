//! The parts of a Python judge that its setter has marked as secret, between the comments
//! `# begin secret` and `# end secret`. A testing tool leaves them out.

use super::syntax::KitLanguage;
use crate::text::{Pattern, pattern};

/// A judge's source without its secret parts.
pub struct PublicSource {
    pub text: String,
    /// How many lines are left out, with the marks.
    pub secret_lines: usize,
}

/// A comment that is nearly a mark counts as one. To pass over it would give the secret away.
static BEGINNING: Pattern = pattern!(
    r"(?i)^\W*(?:(?:begin|start)[\W_]*(?:of )?(?:the )?secret|secret[\W_]*(?:part )?(?:begin|start)s?\s*(?:[^\w\s]|$))"
);
static END: Pattern = pattern!(
    r"(?i)^\W*(?:(?:end|stop)[\W_]*(?:of )?(?:the )?secret|secret[\W_]*(?:part )?(?:end|stop)s?\s*(?:[^\w\s]|$))"
);

/// Fails, with the cause, if the marks do not come in pairs.
pub fn without_secret_parts(source: &str) -> Result<PublicSource, String> {
    let (mut parts, mut open_since) = (Vec::new(), None);
    for comment in KitLanguage::Python.scan(source).comments {
        let line = comment.line;
        if BEGINNING.is_match(comment.text) {
            if let Some(first) = open_since.replace(line) {
                return Err(format!(
                    "line {line} begins a secret part inside that of line {first}"
                ));
            }
        } else if END.is_match(comment.text) {
            let first = open_since.take();
            parts.push(
                first.ok_or(format!(
                    "line {line} ends a secret part, but no `# begin secret` comes before it"
                ))?..=line,
            );
        }
    }
    if let Some(line) = open_since {
        return Err(format!("the secret part that begins in line {line} has no `# end secret`"));
    }
    let is_public = |(number, _): &(usize, &str)| !parts.iter().any(|part| part.contains(number));
    let text =
        (1..).zip(source.lines()).filter(is_public).flat_map(|(_, line)| [line, "\n"]).collect();
    Ok(PublicSource { text, secret_lines: parts.into_iter().map(Iterator::count).sum() })
}
