//! Which lines of the right dialogues are queries, and which are answers.
//!
//! colloq has no statement to read, so it works this out from the dialogues. A *mark* is a first
//! token that names a command, such as `?` or `!`. The kind of line with which the dialogues end is
//! the answer, and the other kinds are queries. In a game, all lines are of one kind.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::dialogue::{Dialogue, Exchange, tokens_of};
use crate::model::transcript::TranscriptLine;

/// If the lines begin with more different words than this, those words are values.
const MOST_WORD_MARKS: usize = 8;
/// The same bound for commands that are numbers.
const MOST_NUMBER_MARKS: usize = 3;
/// Fewer lines than this may begin with few numbers by chance.
const LEAST_LINES_FOR_NUMBER_MARKS: usize = 8;

/// The mark of a line, or `None` for a line without one.
type LineKind = Option<String>;

pub struct Grammar {
    marks: BTreeSet<String>,
    /// The kinds of line with which the dialogues end.
    final_kinds: BTreeSet<LineKind>,
    has_marked_queries: bool,
    /// The dialogues end with a line like those before it, as in a game.
    pub ends_with_move: bool,
    /// In some dialogue, the judge replies to the solution's last line.
    pub is_last_line_answered: bool,
}

/// The queries of one test, which stand in a row.
pub struct QueryBlock {
    pub range: Range<usize>,
    /// Each query with its own reply.
    pub queries: Vec<Exchange>,
}

impl Grammar {
    pub fn of(dialogues: &[&Dialogue]) -> Self {
        let mut marks = word_marks(dialogues);
        if marks.is_empty() {
            marks = number_marks(dialogues);
        }
        let mut grammar = Self {
            marks,
            final_kinds: BTreeSet::new(),
            has_marked_queries: false,
            ends_with_move: false,
            is_last_line_answered: false,
        };
        let mut asked_kinds = BTreeSet::new();
        for dialogue in dialogues.iter().map(|dialogue| grammar.split(dialogue)).collect::<Vec<_>>()
        {
            let mut spoken = dialogue.spoken().map(|index| &dialogue.0[index]);
            let Some(last) = spoken.next_back() else { continue };
            grammar.final_kinds.insert(grammar.mark_of(last));
            grammar.is_last_line_answered |= !last.replies.is_empty();
            let asked = spoken.filter(|exchange| !exchange.replies.is_empty());
            asked_kinds.extend(asked.map(|exchange| grammar.mark_of(exchange)));
        }
        grammar.ends_with_move =
            !asked_kinds.is_empty() && asked_kinds.is_subset(&grammar.final_kinds);
        grammar.has_marked_queries =
            asked_kinds.difference(&grammar.final_kinds).any(Option::is_some);
        grammar
    }

    pub fn mark_of_line(&self, line: &TranscriptLine) -> LineKind {
        first_token(line).filter(|token| self.marks.contains(token))
    }

    pub fn mark_of(&self, exchange: &Exchange) -> LineKind {
        self.mark_of_line(exchange.said.first()?)
    }

    /// The same dialogue, in which each line with a mark begins an exchange.
    pub fn split(&self, dialogue: &Dialogue) -> Dialogue {
        let mut exchanges = Vec::new();
        for exchange in &dialogue.0 {
            let mut part = Exchange::empty(exchange.start);
            for line in &exchange.said {
                if !part.is_opening() && self.mark_of_line(line).is_some() {
                    exchanges.push(std::mem::replace(&mut part, Exchange::empty(exchange.start)));
                }
                part.said.push(line.clone());
            }
            exchanges.push(Exchange { replies: exchange.replies.clone(), ..part });
        }
        exchanges.into_iter().collect()
    }

    /// Whether the exchange is of a kind that asks or moves, and does not answer.
    pub fn is_query(&self, exchange: &Exchange) -> bool {
        let kind = self.mark_of(exchange);
        let is_of_query_kind =
            !self.final_kinds.contains(&kind) && (kind.is_some() || !self.has_marked_queries);
        !exchange.is_opening() && (self.ends_with_move || is_of_query_kind)
    }

    /// Whether the solution ends with several lines of one command to which nothing is replied. Any of
    /// those may be needless.
    pub fn ends_with_list_of_moves(&self, dialogue: &Dialogue) -> bool {
        let mut spoken = dialogue.spoken().rev().map(|index| &dialogue.0[index]);
        let (Some(last), Some(before)) = (spoken.next(), spoken.next()) else { return false };
        let is_same_command =
            self.mark_of(last).is_some() && self.mark_of(last) == self.mark_of(before);
        is_same_command && before.replies.is_empty() && before.start == last.start
    }

    /// The exchanges of the last answer, or of the last move. It is empty if the solution is silent.
    pub fn answer(&self, dialogue: &Dialogue) -> Range<usize> {
        let Some(last) = dialogue.spoken().next_back() else { return 0..0 };
        let closing = &dialogue.0[last];
        // A lone `done` closes an answer that stands in the lines before it.
        let is_lone_mark = self.mark_of(closing).is_some()
            && closing.said.iter().map(|line| tokens_of(line).len()).sum::<usize>() == 1;
        let belongs = |earlier: &Exchange| {
            earlier.start == closing.start
                && !earlier.is_opening()
                && earlier.replies.is_empty()
                && (is_lone_mark || self.mark_of(earlier) == self.mark_of(closing))
        };
        let length = dialogue.0[..last].iter().rev().take_while(|earlier| belongs(earlier)).count();
        last - length..last + 1
    }

    /// The index of the first answer, if the dialogue has several tests.
    pub fn earlier_answer(&self, dialogue: &Dialogue) -> Option<usize> {
        let last = self.answer(dialogue);
        let mark = self.mark_of(dialogue.0.get(last.end.checked_sub(1)?)?)?;
        let is_answer = |&index: &usize| self.mark_of(&dialogue.0[index]).as_ref() == Some(&mark);
        if self.ends_with_move { None } else { (0..last.start).find(is_answer) }
    }

    /// The queries of the first test that has any. Returns `None` if it is unclear which reply belongs
    /// to which query.
    pub fn first_queries(&self, dialogue: &Dialogue) -> Option<QueryBlock> {
        let before_answer = &dialogue.0[..self.answer(dialogue).start];
        let first = before_answer
            .iter()
            .position(|exchange| self.is_query(exchange) && !exchange.is_binary())?;
        let start = before_answer[first].start;
        let mut queries: Vec<Exchange> = before_answer[first..]
            .iter()
            .take_while(|exchange| exchange.start == start && self.is_query(exchange))
            .map(|exchange| Exchange::clone(exchange))
            .collect();
        if queries.iter().any(|query| query.replies.is_empty()) {
            // The solution has sent several queries before it read their replies.
            let replies: Vec<_> = queries.iter().flat_map(|query| query.replies.clone()).collect();
            if replies.len() != queries.len() {
                return None;
            }
            queries.iter_mut().zip(replies).for_each(|(query, reply)| query.replies = vec![reply]);
        }
        Some(QueryBlock { range: first..first + queries.len(), queries })
    }
}

fn first_token(line: &TranscriptLine) -> Option<String> {
    let token = line.text.split(u8::is_ascii_whitespace).find(|token| !token.is_empty())?;
    (!line.mark.is_binary).then(|| String::from_utf8_lossy(token).into_owned())
}

fn has_several_tokens(line: &TranscriptLine) -> bool {
    line.text.trim_ascii().iter().any(u8::is_ascii_whitespace)
}

fn is_number(token: &str) -> bool {
    token.parse::<f64>().is_ok()
}

fn is_sign(token: &str) -> bool {
    matches!(token.as_bytes(), [byte] if byte.is_ascii_punctuation())
}

fn lines_of(dialogue: &Dialogue) -> impl DoubleEndedIterator<Item = &TranscriptLine> {
    dialogue.0.iter().flat_map(|exchange| &exchange.said)
}

/// The first token of the last line, if it is the same in all dialogues.
fn common_last_word(dialogues: &[&Dialogue]) -> Option<String> {
    let mut last_words =
        dialogues.iter().map(|dialogue| lines_of(dialogue).rev().find_map(first_token));
    let first = last_words.next()??;
    last_words.all(|word| word.as_ref() == Some(&first)).then_some(first)
}

/// The signs that begin a line, and the words that begin a longer line in several dialogues.
fn word_marks(dialogues: &[&Dialogue]) -> BTreeSet<String> {
    let mut dialogues_with: BTreeMap<String, usize> = BTreeMap::new();
    for dialogue in dialogues {
        let word_of = |line| {
            first_token(line)
                .filter(|token| is_sign(token) || (has_several_tokens(line) && !is_number(token)))
        };
        for word in lines_of(dialogue).filter_map(word_of).collect::<BTreeSet<_>>() {
            *dialogues_with.entry(word).or_default() += 1;
        }
    }
    let has_few_words = dialogues_with.len() <= MOST_WORD_MARKS;
    let is_mark = |(word, count): &(String, usize)| {
        is_sign(word) || (has_few_words && *count >= dialogues.len().min(2))
    };
    let closing_word =
        common_last_word(dialogues).filter(|word| dialogues.len() > 1 && !is_number(word));
    dialogues_with.into_iter().filter(is_mark).map(|(word, _)| word).chain(closing_word).collect()
}

/// The numbers that name commands, as in a protocol with `1 x y` for a query and `2 x` for the answer.
fn number_marks(dialogues: &[&Dialogue]) -> BTreeSet<String> {
    let lines: Vec<&TranscriptLine> = dialogues.iter().flat_map(|one| lines_of(one)).collect();
    let firsts: Vec<String> = lines.iter().copied().filter_map(first_token).collect();
    let numbers = BTreeSet::from_iter(firsts.iter().cloned());
    let is_rare = |closing: String| {
        2 * firsts.iter().filter(|first| **first == closing).count() < firsts.len()
    };
    let are_marks = firsts.len() >= LEAST_LINES_FOR_NUMBER_MARKS
        && numbers.len() <= MOST_NUMBER_MARKS
        && lines.iter().all(|line| has_several_tokens(line))
        && common_last_word(dialogues).is_some_and(is_rare);
    if are_marks { numbers } else { BTreeSet::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queries_and_answers_are_told_apart() {
        // The dialogue, how many queries its first test has, its answer, and whether it is a game.
        let table = [
            ("<5|>? 1|<0|>? 2|<1|>! 2", 2, "! 2", false),
            ("<5|>ask 1|<0|>tell 2", 1, "tell 2", false),
            ("<5|>? 1|>? 2|<0|<1|>!|>1 2|>3", 2, "!", false),
            ("<2|>? 1|<0|>! 1|>? 1|<0|>? 2|<0|>! 2", 1, "! 2", false),
            ("<5|>3|<0|>4|<1|>! 4", 2, "! 4", false),
            ("<5|>? 1|<0|>! 1 2|>! 2 3", 1, "! 1 2", false),
            (&format!("<5{}|>2 7", "|>1 3 4|<0".repeat(8)), 8, "2 7", false),
            ("<5|>1|<2|>2", 1, "2", true),
        ];
        for (text, queries, answer, is_game) in table {
            let whole = Dialogue::parse(text);
            let grammar = Grammar::of(&[&whole]);
            let dialogue = grammar.split(&whole);
            let found = (
                grammar.first_queries(&dialogue).unwrap().queries.len(),
                dialogue.0[grammar.answer(&dialogue).start].tokens(0).join(" "),
                grammar.ends_with_move,
            );
            assert_eq!(found, (queries, answer.to_owned(), is_game), "{text}");
        }
    }
}
