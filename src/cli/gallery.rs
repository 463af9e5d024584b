//! The one-file judges in `examples`, which `new --template` starts from.

use clap::builder::{PossibleValue, PossibleValuesParser};

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum StarterLanguage {
    #[value(alias = "py")]
    Python,
    #[value(alias = "c++")]
    Cpp,
}

pub struct GalleryTemplate {
    name: &'static str,
    /// What kind of problem the template shows, for `--help`.
    shape: &'static str,
    /// The text of the judge in Python, and in C++.
    judges: [&'static str; 2],
    /// The file name and the text of a right solution, and of a wrong one.
    pub solutions: [(&'static str, &'static str); 2],
}

macro_rules! gallery {
    ($($name:literal: $shape:literal,)*) => {[$(GalleryTemplate {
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

const ALL: [GalleryTemplate; 18] = gallery! {
    "guess": "a hidden number",
    "sort": "a hidden permutation",
    "tests": "many tests in a file",
    "tree": "a hidden tree",
    "game": "a game against the judge",
    "adaptive": "a judge that puts off choosing its secret",
    "decimals": "real numbers, with a tolerance",
    "strings": "a hidden string",
    "score": "a score for few queries",
    "subtasks": "subtasks with their own bounds and points",
    "twice": "a solution that is run twice",
    "liar": "a judge that may lie",
    "colouring": "a game on a graph, whose judge has only its rules",
    "impostor": "an adaptive judge that has only its rules",
    "dungeon": "a walk in a hidden graph",
    "hint": "two runs that both see many tests",
    "primes": "queries with prices",
    "progression": "two kinds of query",
};

pub fn names() -> PossibleValuesParser {
    PossibleValuesParser::new(
        ALL.iter().map(|template| PossibleValue::new(template.name).help(template.shape)),
    )
}

/// The template with this name. Without a name, it is the simplest one.
pub fn find(name: Option<&str>) -> &'static GalleryTemplate {
    ALL.iter().find(|template| Some(template.name) == name).unwrap_or(&ALL[0])
}

impl GalleryTemplate {
    /// The file name and the text of the judge in this language.
    pub fn judge(&self, language: StarterLanguage) -> (&'static str, &'static str) {
        match language {
            StarterLanguage::Python => ("judge.py", self.judges[0]),
            StarterLanguage::Cpp => ("judge.cpp", self.judges[1]),
        }
    }
}
