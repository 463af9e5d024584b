//! Reading a verdict from the way in which an interactor or a checker ended.

use std::path::Path;

use super::blame::Ruling;
use super::keeper::Status;
use crate::files;
pub use crate::kit::serve::Dialect;
use crate::kit::verdict::Verdict;
use crate::text::{clip, escape_lines};

const LONGEST_MESSAGE: usize = 300;

pub fn name(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Plain => "plain",
        Dialect::Testlib => "testlib",
        Dialect::Icpc => "icpc",
    }
}

/// `who` is "the interactor" or "the checker". `feedback` is the ICPC feedback folder.
pub(super) fn read_verdict(
    dialect: Dialect,
    who: &str,
    status: Status,
    stderr: &str,
    feedback: &Path,
) -> Ruling {
    let fault = |what: String| Ruling::new(Verdict::JudgeError, format!("{who} {what}"));
    let Status::Code(code) = status else { return fault(status.to_string()) };
    if code == 1
        && let Some(exception) = uncaught_exception(stderr)
    {
        let hint = if exception.contains("EOFError") || exception.contains("NoSuchElementException")
        {
            " (if the solution's output has ended, that is for the interactor to reject)".to_owned()
        } else if stderr.contains("argv") {
            format!(" (it was called in the {} dialect; see --dialect and --input)", name(dialect))
        } else {
            String::new()
        };
        return fault(format!("crashed: {}{hint}", clip(exception, LONGEST_MESSAGE)));
    }
    let ruling = match (dialect, code) {
        (Dialect::Plain, 0) => Some(worded(Verdict::Accepted, who, last_line(stderr))),
        (Dialect::Plain, 1) => Some(worded(Verdict::WrongAnswer, who, last_line(stderr))),
        (Dialect::Testlib, _) => testlib(who, code, stderr),
        (Dialect::Icpc, 42 | 43) => {
            Some(icpc(who, code == 42, stderr, feedback).unwrap_or_else(fault))
        }
        _ => None,
    };
    ruling.unwrap_or_else(|| {
        let hint = match (dialect, code) {
            (Dialect::Plain | Dialect::Testlib, 42 | 43) => "; it looks like --dialect icpc",
            (Dialect::Icpc, 0 | 1) => "; it looks like --dialect plain or --dialect testlib",
            (Dialect::Plain | Dialect::Icpc, 2 | 3 | 7 | 8) => "; it may be of --dialect testlib",
            _ => "",
        };
        let said = feedback_text(feedback, "judgeerror.txt")
            .map(|text| format!(": {}", one_line(&text)))
            .unwrap_or_default();
        fault(format!("{status}, which is no verdict in the {} dialect{hint}{said}", name(dialect)))
    })
}

fn worded(verdict: Verdict, who: &str, words: &str) -> Ruling {
    let silent = || {
        format!(
            "{who} {} the solution",
            if verdict == Verdict::Accepted { "accepted" } else { "rejected" }
        )
    };
    Ruling::new(verdict, if words.trim().is_empty() { silent() } else { one_line(words) })
}

fn one_line(text: &str) -> String {
    clip(&text.trim().lines().collect::<Vec<_>>().join(" / "), LONGEST_MESSAGE)
}

fn last_line(text: &str) -> &str {
    text.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default()
}

/// Runtimes exit with status 1 after an uncaught exception, as a rejection does.
fn uncaught_exception(stderr: &str) -> Option<&str> {
    let python = stderr
        .lines()
        .any(|line| line == "Traceback (most recent call last):")
        .then(|| last_line(stderr));
    let java = || {
        stderr.lines().find(|line| {
            line.starts_with("Exception in thread \"")
                || line.starts_with("Error: Could not find or load main class")
        })
    };
    let node = || {
        let error = stderr.lines().rfind(|line| !line.starts_with(' ') && line.contains("Error"));
        last_line(stderr).starts_with("Node.js v").then(|| error.unwrap_or("an uncaught exception"))
    };
    let code_jam = || stderr.lines().find(|line| line.starts_with("JUDGE_ERROR!"));
    python.or_else(java).or_else(node).or_else(code_jam)
}

fn testlib(who: &str, code: i32, stderr: &str) -> Option<Ruling> {
    // The message follows any debug output, and may quote the solution after its prefix.
    let after = |prefix: &str| {
        let starts_line = stderr
            .rmatch_indices(prefix)
            .map(|(at, _)| at)
            .find(|&at| at == 0 || stderr[..at].ends_with('\n'));
        starts_line.or_else(|| stderr.find(prefix)).map(|at| &stderr[at + prefix.len()..])
    };
    let scored =
        |score: Option<f64>, words: &str| Ruling { score, ..worded(Verdict::Accepted, who, words) };
    let (verdict, prefix) = match code {
        0 => (Some(Verdict::Accepted), "ok "),
        1 => (Some(Verdict::WrongAnswer), "wrong answer "),
        2 | 4 => (Some(Verdict::PresentationError), "wrong output format "),
        3 => (Some(Verdict::JudgeError), "FAIL "),
        8 => (Some(Verdict::PresentationError), "unexpected eof "),
        _ => (None, "points "),
    };
    // `_pc(n)` exits with n, or 50 + n, so only its words tell it from the other verdicts.
    let is_plain_verdict = stderr.lines().any(|line| {
        line.starts_with(prefix)
            || line
                .split_once("partially correct (")
                .is_some_and(|(before, _)| before.contains(prefix))
    });
    let partial = after("partially correct (")
        .and_then(|rest| rest.split_once(')'))
        .filter(|_| !is_plain_verdict);
    if let Some((points, words)) = partial
        && let Ok(points) = points.parse::<u16>()
        && [points, points.saturating_add(50)].iter().any(|status| i32::from(status % 256) == code)
    {
        return Some(scored(Some(points.into()), &format!("partially correct ({points}){words}")));
    }
    match (verdict, after(prefix)) {
        (Some(Verdict::JudgeError), words) => Some(Ruling::new(
            Verdict::JudgeError,
            format!("{who} failed: {}", one_line(words.unwrap_or(last_line(stderr)))),
        )),
        (Some(_), None) if code > 2 => None,
        (Some(verdict), words) => Some(worded(verdict, who, words.unwrap_or(last_line(stderr)))),
        (None, Some(rest)) if code == 7 => {
            let points = rest.split_whitespace().next()?;
            let score = points.parse().ok().filter(|score: &f64| score.is_finite());
            (score.is_some() || points.starts_with("points_info="))
                .then(|| scored(score, &format!("points {rest}")))
        }
        (None, _) => None,
    }
}

pub(super) fn feedback_text(feedback: &Path, name: &str) -> Option<String> {
    let file =
        std::fs::File::open(Some(feedback.join(name)).filter(|path| path.is_file())?).ok()?;
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut std::io::Read::take(file, files::MIB), &mut bytes).ok()?;
    Some(escape_lines(bytes))
}

/// Fails with what the validator did wrong.
fn icpc(who: &str, accepted: bool, stderr: &str, feedback: &Path) -> Result<Ruling, String> {
    let written: Vec<&str> = ["score.txt", "score_multiplier.txt", "nextpass.in"]
        .into_iter()
        .filter(|name| feedback.join(name).exists())
        .collect();
    let score = match written[..] {
        [name, ..] if !accepted => return Err(format!("rejected the solution, but wrote {name}")),
        ["score.txt", "score_multiplier.txt", ..] => {
            return Err("wrote both score.txt and score_multiplier.txt".to_owned());
        }
        [name @ ("score.txt" | "score_multiplier.txt"), ..] => {
            let text = feedback_text(feedback, name).unwrap_or_default();
            let is_legal = |score: &f64| {
                score.is_finite() && (name == "score.txt" || (0.0..=1.0).contains(score))
            };
            Some(
                text.trim().parse().ok().filter(is_legal).ok_or(format!(
                    "wrote `{}` in {name}, which is no legal score",
                    one_line(&text)
                ))?,
            )
        }
        _ => None,
    };
    let texts = ["judgemessage.txt", "teammessage.txt"]
        .into_iter()
        .filter_map(|name| feedback_text(feedback, name));
    // A validator logs as it goes, and gives its reason last.
    let words = texts.map(|text| last_line(&text).to_owned()).find(|line| !line.is_empty());
    let verdict = if accepted { Verdict::Accepted } else { Verdict::WrongAnswer };
    Ok(Ruling { score, ..worded(verdict, who, words.as_deref().unwrap_or(last_line(stderr))) })
}

#[cfg(test)]
mod tests {
    use super::Dialect::*;
    use super::Verdict::*;
    use super::*;

    #[test]
    fn statuses_and_words_give_verdicts() {
        let table = [
            (Plain, 0, "", Accepted, None, "the interactor accepted"),
            (Plain, 1, "debug\ntoo many\n", WrongAnswer, None, "too many"),
            (
                Plain,
                1,
                "Traceback (most recent call last):\n  File\nValueError: x",
                JudgeError,
                None,
                "ValueError: x",
            ),
            (
                Plain,
                1,
                "Exception in thread \"main\" java.lang.Error\n\tat A",
                JudgeError,
                None,
                "java.lang.Error",
            ),
            (
                Plain,
                1,
                "TypeError: x\n    at a\n\nNode.js v20.1.0",
                JudgeError,
                None,
                "TypeError: x",
            ),
            (Plain, 1, "JUDGE_ERROR! Internal judge exception", JudgeError, None, "JUDGE_ERROR!"),
            (Plain, 42, "", JudgeError, None, "--dialect icpc"),
            (Icpc, 0, "", JudgeError, None, "--dialect plain"),
            (Icpc, 43, "why", WrongAnswer, None, "why"),
            (Testlib, 0, "", Accepted, None, "accepted"),
            (Testlib, 1, "debugwrong answer 3 is not 4", WrongAnswer, None, "3 is not 4"),
            (Testlib, 1, "wrong answer found\npartially correct (1) x", WrongAnswer, None, "found"),
            (
                Testlib,
                1,
                "debugwrong answer found partially correct (1)",
                WrongAnswer,
                None,
                "found",
            ),
            (
                Plain,
                1,
                "bad query: Traceback (most recent call last):",
                WrongAnswer,
                None,
                "bad query",
            ),
            (
                Testlib,
                2,
                "wrong output format Unexpected end",
                PresentationError,
                None,
                "Unexpected end",
            ),
            (Testlib, 3, "FAIL no input", JudgeError, None, "failed: no input"),
            (Testlib, 4, "", JudgeError, None, "no verdict"),
            (Testlib, 7, "points 12.5 fine", Accepted, Some(12.5), "12.5 fine"),
            (Testlib, 7, "points nan", JudgeError, None, "no verdict"),
            (Testlib, 1, "partially correct (1) some", Accepted, Some(1.0), "some"),
            (Testlib, 3, "partially correct (3) some", Accepted, Some(3.0), "some"),
            (Testlib, 90, "partially correct (40) ", Accepted, Some(40.0), "(40)"),
            (Testlib, 43, "", JudgeError, None, "--dialect icpc"),
        ];
        for (dialect, code, stderr, verdict, score, words) in table {
            let ruling = read_verdict(
                dialect,
                "the interactor",
                Status::Code(code),
                stderr,
                Path::new("/nonexistent"),
            );
            assert!(
                (ruling.verdict, ruling.score) == (verdict, score)
                    && ruling.message.contains(words),
                "{stderr}: {ruling:?}"
            );
        }
    }
}
