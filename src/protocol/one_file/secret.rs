//! Showing the hidden values of a case, under the names that the judge's source gives them.
//!
//! The names are guessed from the source text. They appear only in messages.

use super::source::JudgeSource;
use crate::draws::picks::Picks;
use crate::model::outcome::SecretValue;
use crate::model::pick::PickLists;
use crate::text;

// Only this much of a secret is kept. The case file has the rest.
const MOST_VALUES: usize = 12;
const LONGEST_VALUE: usize = 300;

/// The kits' functions that draw a value.
const DRAW_FUNCTIONS: [&str; 14] = [
    "tree",
    "simple_graph",
    "connected_graph",
    "acyclic_graph",
    "letter_grid",
    "distinct_points",
    "distinct_integers",
    "permutation",
    "integers",
    "word",
    "choice",
    "real",
    "integer",
    "size",
];
/// The number of the test in a draw that was made outside any test.
pub const NO_TEST: u64 = 0;

/// A line `TEST LINE CALL VALUES` of the listing that a kit prints.
struct ListedDraw<'a> {
    test: u64,
    /// The line of the judge's source that made the draw.
    source_line: usize,
    /// The kit's function that made it.
    call: &'a str,
    values: &'a str,
}

impl<'a> ListedDraw<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (test, rest) = line.split_once(' ')?;
        let (source_line, rest) = rest.split_once(' ')?;
        let (call, values) = rest.split_once(' ')?;
        Some(Self {
            test: test.parse().ok()?,
            source_line: source_line.parse().ok()?,
            call,
            values,
        })
    }

    /// The values, with a comma after each edge or point.
    fn text(&self) -> String {
        let has_pairs =
            matches!(self.call, "tree" | "distinct_points") || self.call.ends_with("_graph");
        if !has_pairs {
            return self.values.to_owned();
        }
        let numbers: Vec<&str> = self.values.split(' ').collect();
        numbers.chunks(2).map(|pair| pair.join(" ")).collect::<Vec<_>>().join(", ")
    }
}

/// The number of the test in which the listing ends.
pub fn last_test(listing: &str) -> u64 {
    let first_field = listing.lines().last().and_then(|line| line.split(' ').next());
    first_field.and_then(|test| test.parse().ok()).unwrap_or(NO_TEST)
}

/// The values that were drawn in this test or outside any test. Draws that get the same name in one line
/// of source, as in a loop, are joined into one value.
pub fn of_test(source: &JudgeSource, listing: &str, test: u64) -> Vec<SecretValue> {
    let mut secret: Vec<SecretValue> = Vec::new();
    let mut current_line = None;
    // The variables of that line, and the index in `secret` of the first value that it has drawn.
    let (mut variables, mut first_of_line) = (String::new(), 0);
    for draw in listing.lines().filter_map(ListedDraw::parse) {
        if draw.test != NO_TEST && draw.test != test {
            continue;
        }
        if current_line.replace(draw.source_line) != Some(draw.source_line) {
            let code = source.line(draw.source_line);
            variables = variables_assigned_a_draw(code, source.is_python).join(", ");
            first_of_line = secret.len();
        }
        let name = if draw.call == "subtask" {
            draw.call.to_owned()
        } else if variables.is_empty() {
            format!("{}() in line {}", draw.call, draw.source_line)
        } else {
            variables.clone()
        };
        if let Some(earlier) = secret[first_of_line..].iter_mut().find(|value| value.name == name) {
            if earlier.value.len() <= LONGEST_VALUE {
                earlier.value.extend([", ", &draw.text()]);
            }
        } else if secret.len() == MOST_VALUES {
            break;
        } else {
            secret.push(SecretValue { name, value: draw.text() });
        }
    }
    secret.into_iter().map(made_printable).collect()
}

/// The picks that were made in this test, if there are any, and then the values that the judge has revealed.
pub fn of_play(picks: &PickLists, revealed: &[SecretValue], test: u64) -> Vec<SecretValue> {
    let of_test = picks.get(Picks::list_of_block(test as usize)).filter(|picks| !picks.is_empty());
    let picked = of_test.map(|picks| {
        let values: Vec<String> =
            picks.iter().take(LONGEST_VALUE).map(|pick| pick.value.to_string()).collect();
        SecretValue { name: "picks".to_owned(), value: values.join(" ") }
    });
    picked
        .into_iter()
        .chain(revealed.iter().take(MOST_VALUES).cloned())
        .map(made_printable)
        .collect()
}

fn made_printable(SecretValue { name, value }: SecretValue) -> SecretValue {
    let printable = |text: &str| text::clip(&text::escape(text), LONGEST_VALUE);
    SecretValue { name: printable(&name), value: printable(&value) }
}

/// Finds `n` in `n = integer(1, 9)`, but not in `n = 2 * integer(1, 9)`, where its value differs.
fn variables_assigned_a_draw(code: &str, is_python: bool) -> Vec<&str> {
    // Python has all its names before one `=`, and C++ has a `=` after each name.
    let name_boundaries: &[char] = if is_python { &[';', '='] } else { &[' ', ',', ';', '&', '*'] };
    let mut variables = Vec::new();
    let mut bracket_depth = 0;
    for (index, character) in code.char_indices() {
        match character {
            '(' | '[' => bracket_depth += 1,
            ')' | ']' => bracket_depth -= 1,
            '=' if bracket_depth == 0 => {
                let before = &code[..index];
                let is_other_operator = before.ends_with(['=', '!', '<', '>', '+', '-']);
                if !is_other_operator && begins_with_draw(&code[index + 1..]) {
                    let name = before.trim_end().rsplit(name_boundaries).next();
                    variables.extend(name.map(str::trim));
                }
            }
            _ => {}
        }
    }
    variables
}

/// The function's name may have a module or a namespace before it.
fn begins_with_draw(code: &str) -> bool {
    let path = code.trim_start().split('(').next().unwrap_or_default();
    let function = path.rsplit(['.', ':']).next().unwrap_or_default();
    DRAW_FUNCTIONS.contains(&function)
}
