//! The parts of a judge that its setter has marked as secret, between the comments `begin secret` and
//! `end secret`. A testing tool and a statement leave them out.

use std::ops::RangeInclusive;

use super::syntax::KitLanguage;
use crate::text::{Pattern, pattern};

/// A comment of at most this many words is not taken for prose.
const LONGEST_MARK: usize = 6;

/// A judge's source without its secret parts.
pub struct PublicSource {
    pub text: String,
    /// The numbers of the lines that are left out, with the marks.
    pub secret_parts: Vec<RangeInclusive<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SecretMark {
    Beginning,
    End,
}

impl SecretMark {
    /// Any short comment with the word `secret` and a word such as `begin` or `end` counts, and so does a
    /// long one that starts like a mark. To pass over a mark would give the secret away, while prose that
    /// is taken for one only leads to an error, since it has no partner.
    pub(super) fn of_comment(text: &str) -> Option<Self> {
        static WORD: Pattern = pattern!(r"[a-z]+");
        let text = text.to_lowercase();
        let words = Vec::from_iter(WORD.find_iter(&text).map(|word| word.as_str()));
        let words = if words.len() > LONGEST_MARK { &words[..2] } else { &words };
        let mark_of = |word: &&str| match *word {
            "begin" | "begins" | "beginning" | "start" | "starts" => Some(Self::Beginning),
            "end" | "ends" | "stop" | "stops" => Some(Self::End),
            _ => None,
        };
        if words.contains(&"secret") { words.iter().find_map(mark_of) } else { None }
    }
}

/// Takes the source of a Python judge. Fails, with the cause, if the marks do not come in pairs.
pub fn without_secret_parts(source: &str) -> Result<PublicSource, String> {
    let (mut secret_parts, mut open_since) = (Vec::new(), None);
    let unpaired = |line: usize, flaw: &str| {
        format!("line {line} {flaw}; if that comment is no mark, reword it")
    };
    for comment in KitLanguage::Python.scan(source).comments {
        match (SecretMark::of_comment(comment.text), open_since) {
            (None, _) => {}
            (Some(SecretMark::Beginning), None) => open_since = Some(comment.line),
            (Some(SecretMark::End), Some(first)) => {
                secret_parts.push(first..=comment.line);
                open_since = None;
            }
            (Some(SecretMark::Beginning), Some(_)) => {
                return Err(unpaired(comment.line, "begins a secret part inside another"));
            }
            (Some(SecretMark::End), None) => {
                return Err(unpaired(
                    comment.line,
                    "ends a secret part that has no `# begin secret`",
                ));
            }
        }
    }
    if let Some(line) = open_since {
        return Err(unpaired(line, "begins a secret part that has no `# end secret`"));
    }
    let is_public =
        |(number, _): &(usize, &str)| !secret_parts.iter().any(|part| part.contains(number));
    let text =
        (1..).zip(source.lines()).filter(is_public).flat_map(|(_, line)| [line, "\n"]).collect();
    Ok(PublicSource { text, secret_parts })
}
