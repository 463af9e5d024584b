//! The plain verdicts that colloq knows, and finding a judge's last words among its output.

use crate::model::cause::Score;
use crate::protocol::rulings::message::finite_number;
use crate::text::{Pattern, pattern};

/// What may stand before a verdict: a tag such as `[*]`, or a label such as `Verdict:`.
static DECORATION: Pattern =
    pattern!(r"(?i)^(\[[^\]]{0,12}\]|[*=#\s]|(verdict|result|judge|status)\s*:)+");
/// A plain acceptance, such as `AC` or `Correct! 7 queries`.
static ACCEPTS: Pattern = pattern!(
    r"(?i)^(ac|accepted|correct( answer)?|(ok |points \S+ )?the answer is right)\s*([.!(,].*)?$"
);
/// A plain rejection, such as `WA`, `Test 3: wrong` or `Error: 7 is not 42`.
static REJECTS: Pattern = pattern!(
    r"(?ix)^((test|case)\s*\#?\d+\s*:\s*)?(
        (wa|pe|wrong|incorrect|mismatch|rejected|failed)\s*([.!(,].*|[:-].*[a-z]{2}.*)?$
      | (wrong[\ _]answer|incorrect\ answer|presentation\ error|protocol\ violation
        | invalid\ (query|answer|output)|too\ many\ (queries|guesses)|query\ limit\ exceeded)\b
      | error\s*:.*[a-z]{2}
    )"
);
/// A count or a measure that begins like a rejection, such as `Failed: 0 of 5`.
static HARMLESS: Pattern = pattern!(
    r"(?i)^((wrong|incorrect|failed|error|wrong answer count)\s*:\s*(0|none)\b|error\s*:\s*\d+(\.\d|e-))"
);
static COMPLAINT: Pattern =
    pattern!(r"(?i)\b(wrong|incorrect|invalid|mismatch|expected|exceed|fail|but\b|too\b)");
/// A line that is only a score, such as `Score = 5`.
static SCORE: Pattern = pattern!(r"(?i)^score\s*[=:]\s*(\S+)$");
/// A score within a sentence. The first group is the word before `score`.
static SCORE_IN_SENTENCE: Pattern =
    pattern!(r"(?i)(?:(\w+) )?score(?: is| was|:| =) ?(-?\d+(?:\.\d+)?)(?:[.!,]?$|[.!,]? )");
/// After one of these words, a score is not the solution's.
const OTHER_SCORES: [&str; 9] =
    ["max", "maximum", "min", "minimum", "best", "full", "optimal", "possible", "current"];
/// How many of a stream's last lines count as its closing lines.
const CLOSING_LINES: usize = 5;
/// The line after tcframe's `OK` holds points or a percentage, and may go on with a comment.
static POINTS: Pattern = pattern!(r"^(\d+(?:\.\d+)?)(%?)(?:\s|$)");
/// A statistic such as `Queries used: 5`, which judges often print after their verdict.
static STATISTIC: Pattern = pattern!(r"^[^:=,]*[:=]\s*[-+]?\d[\d.e/+-]*\s?[a-z%]{0,3}$");

/// A verdict in words that are common enough to be read without a rule from the user.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlainVerdict {
    Accepts,
    Rejects,
    Scores(Score),
}

/// The verdict that one line states, if it states one.
pub fn of_line(line: &str) -> Option<PlainVerdict> {
    let line = line.trim();
    // Most lines of a dialogue or a log begin with a number or a query's mark. Skipping them here
    // saves running the patterns.
    if !line.starts_with(|first: char| first.is_ascii_alphabetic() || "[*=#".contains(first)) {
        return None;
    }
    // A score must be the whole line, because AtCoder's testers copy comments such as `# Score =
    // 5`.
    if let Some(groups) = SCORE.captures(line) {
        return Some(PlainVerdict::Scores(Score::points(finite_number(&groups[1])?)));
    }
    let line = DECORATION.replace(line, "");
    if REJECTS.is_match(&line) && !HARMLESS.is_match(&line) {
        Some(PlainVerdict::Rejects)
    } else if ACCEPTS.is_match(&line) && !is_complaint(&line) {
        Some(PlainVerdict::Accepts)
    } else {
        None
    }
}

/// Whether a line has a word with which judges find fault. It need not be a verdict.
pub fn is_complaint(line: &str) -> bool {
    COMPLAINT.is_match(line)
}

pub fn is_score_line(line: &str) -> bool {
    matches!(of_line(line), Some(PlainVerdict::Scores(_)))
}

/// The end of one stream of a judge's output.
#[derive(Debug, Default, PartialEq)]
pub struct LastWords {
    /// The last line that is neither a statistic nor a score.
    pub line: Option<String>,
    /// The verdict that the line states.
    pub verdict: Option<PlainVerdict>,
    /// The very last line, if statistics or scores follow `line`.
    pub statistic: Option<String>,
    /// Whether a score is among the lines that follow `line`.
    pub has_score: bool,
    /// The last few lines that are not empty, in their order.
    pub closing_lines: Vec<String>,
}

impl LastWords {
    /// The last score that a closing line names within a sentence, and the words that name it.
    pub fn score_in_sentence(&self) -> Option<(Score, &str)> {
        let mentions =
            self.closing_lines.iter().flat_map(|line| SCORE_IN_SENTENCE.captures_iter(line));
        let is_of_solution = |groups: &regex::Captures<'_>| {
            groups.get(1).is_none_or(|word| !OTHER_SCORES.contains(&&*word.as_str().to_lowercase()))
        };
        let groups = mentions.filter(is_of_solution).last()?;
        Some((Score::points(groups[2].parse().ok()?), groups.get(0)?.as_str()))
    }

    /// The acceptance that stands directly before a closing rejection.
    pub fn contradicted_acceptance(&self) -> Option<&str> {
        let [.., earlier, last] = &self.closing_lines[..] else { return None };
        let is_contradicted = of_line(earlier) == Some(PlainVerdict::Accepts)
            && of_line(last) == Some(PlainVerdict::Rejects);
        if is_contradicted { Some(earlier) } else { None }
    }

    /// Reads a stream backwards, past the statistics and scores at its end.
    pub fn of(text: &str) -> Self {
        let mut lines = text.lines().rev().map(str::trim).filter(|line| !line.is_empty());
        let mut closing_lines = Vec::from_iter(lines.clone().take(CLOSING_LINES).map(String::from));
        closing_lines.reverse();
        let mut words = Self { closing_lines, ..Self::default() };
        while let Some(line) = lines.next() {
            match of_line(line) {
                Some(PlainVerdict::Scores(_)) => words.has_score = true,
                None if is_statistic(line) => {}
                verdict => {
                    let points = partial_score(lines.next(), line).map(PlainVerdict::Scores);
                    return Self { line: Some(line.into()), verdict: verdict.or(points), ..words };
                }
            }
            words.statistic.get_or_insert_with(|| line.to_owned());
        }
        words
    }
}

/// `Queries: 5` and `Wrong guesses: 0` are statistics, but `Expected: 42` is a complaint.
fn is_statistic(line: &str) -> bool {
    STATISTIC.is_match(line) && (!is_complaint(line) || line.ends_with(" 0"))
}

/// The score in tcframe's form, which is a line `OK` and then a line of points.
fn partial_score(previous: Option<&str>, last: &str) -> Option<Score> {
    if previous != Some("OK") {
        return None;
    }
    let groups = POINTS.captures(last)?;
    let value: f64 = groups[1].parse().ok()?;
    Some(if groups[2].is_empty() { Score::points(value) } else { Score::share(value / 100.0) })
}

#[cfg(test)]
mod tests {
    use super::PlainVerdict::{Accepts, Rejects, Scores};
    use super::*;

    #[test]
    fn only_the_last_words_state_a_verdict() {
        let table = [
            ("AC", Some(Accepts)),
            ("log\nCorrect! 7 queries\n", Some(Accepts)),
            ("[*] Verdict: Accepted\nQueries used: 7", Some(Accepts)),
            ("points 0 the answer is right", Some(Accepts)),
            ("WA", Some(Rejects)),
            ("wrong answer expected 5", Some(Rejects)),
            ("Wrong Answer [3]", Some(Rejects)),
            ("Test 3: wrong", Some(Rejects)),
            ("\nError: 7 is not 42.\n\nExit code: 0", Some(Rejects)),
            ("Too many queries\nScore = 0", Some(Rejects)),
            ("OK\n50%", Some(Scores(Score::share(0.5)))),
            ("OK\n12.5 nearly", Some(Scores(Score::points(12.5)))),
            ("WA\nso far so good", None),
            ("OK", None),
            ("Correct answer: 42", None),
            ("Correct answer was 42", None),
            ("Wrong answers: 0", None),
            ("Failed: 0", None),
            ("Error: 1e-9", None),
            ("error: 0.0001 (allowed 0.001)", None),
            ("Wrong: 0 of 5", None),
            ("Error: none", None),
            ("Correct, but too many queries", None),
            ("Correct\nIn test 2 the expected number was: 42", None),
            ("wait", None),
            ("> WA", None),
        ];
        for (text, verdict) in table {
            assert_eq!(LastWords::of(text).verdict, verdict, "{text}");
        }
    }

    #[test]
    fn a_score_is_a_whole_line_with_a_finite_number() {
        assert_eq!(of_line("Score = -2.5"), Some(Scores(Score::points(-2.5))));
        for line in ["# Score = 5", "Score = inf", "Score = 5 so far"] {
            assert_eq!(of_line(line), None, "{line}");
        }
    }
}
