//! The one-file judges in `examples`, which `new --template` starts from.

use clap::builder::{PossibleValue, PossibleValuesParser};

use super::args::StarterLanguage;

pub struct Template {
    name: &'static str,
    shape: &'static str,
    /// In Python and in C++.
    judges: [&'static str; 2],
    /// The right one and the wrong one, each with its file's name.
    pub solutions: [(&'static str, &'static str); 2],
}

macro_rules! gallery {
    ($($name:literal: $shape:literal,)*) => {[$(Template {
        name: $name,
        shape: $shape,
        judges: [example!($name, "judge.py"), example!($name, "judge.cpp")],
        solutions: [("right.py", example!($name, "right.py")), ("wrong.py", example!($name, "wrong.py"))],
    }),*]};
}

macro_rules! example {
    ($folder:literal, $name:literal) => {
        include_str!(concat!("../../examples/", $folder, "/", $name))
    };
}

const ALL: [Template; 12] = gallery! {
    "guess": "a hidden number",
    "sort": "a hidden permutation",
    "tests": "many tests in a file",
    "tree": "a hidden tree",
    "game": "a game against the judge",
    "adaptive": "a judge that puts off choosing its secret",
    "decimals": "real numbers, with a tolerance",
    "strings": "a hidden string",
    "score": "a score for few queries",
    "twice": "a solution that is run twice",
    "primes": "queries with prices",
    "progression": "two kinds of query",
};

pub fn names() -> PossibleValuesParser {
    PossibleValuesParser::new(
        ALL.iter().map(|template| PossibleValue::new(template.name).help(template.shape)),
    )
}

/// Without a name, the simplest.
pub fn find(name: Option<&str>) -> &'static Template {
    ALL.iter().find(|template| Some(template.name) == name).unwrap_or(&ALL[0])
}

impl Template {
    /// The file's name, and its text.
    pub fn judge(&self, language: StarterLanguage) -> (&'static str, &'static str) {
        match language {
            StarterLanguage::Python => ("judge.py", self.judges[0]),
            StarterLanguage::Cpp => ("judge.cpp", self.judges[1]),
        }
    }
}
