//! The description of a built-in problem: its statement, cases, judges, solver and source text.

use std::ops::RangeInclusive;

use crate::judge_api::case::CaseError;
use crate::judge_api::dialogue::Solver;
use crate::judge_api::rng::Rng;
use crate::judge_api::serve::JudgeMaker;
use crate::judge_api::verdict::Verdict;

/// All that colloq needs to know about one built-in problem.
///
/// Exported files call `judge`, `adversary`, `canonical` and `solver` by their paths within the
/// problem's module. So those functions must have the paths that their fields state.
pub struct Builtin {
    /// The name on the command line, which must also be the name of the problem's module.
    pub id: &'static str,
    pub title: &'static str,
    /// Where the problem comes from.
    pub origin: &'static str,
    /// The statement without its title and sample, in Markdown. It may use only `##` headings,
    /// paragraphs, `-` lists and code spans, so that it reads well in a terminal and converts to
    /// LaTeX.
    pub statement: &'static str,
    /// The dialogue of the `sample` family's case, as an `.interaction` file.
    pub sample_dialogue: &'static str,
    pub time_limit_seconds: u64,
    pub memory_limit_mib: u64,
    /// The sizes that a case may have.
    pub sizes: RangeInclusive<usize>,
    /// The first family must be `sample`. The second must be the ordinary random case, which `gen`
    /// defaults to.
    pub families: &'static [Family],
    /// Families of one case each, which a search has found to be the hardest for the reference solver.
    /// They are used only by name.
    pub found_families: &'static [Family],
    /// The family and size of each case that `run` judges. Small cases come first, and no pair is
    /// listed twice.
    pub default_cases: &'static [(&'static str, usize)],
    /// The function `judge::fixed`, whose judge keeps the secret of the case file.
    pub judge: JudgeMaker,
    /// The function `adversary::adaptive`, whose judge may change its secret during the dialogue.
    pub adversary: JudgeMaker,
    /// The function `case::canonical`, which checks a case file and rewrites it as `gen` would
    /// print it.
    pub canonical: fn(&str) -> Result<String, CaseError>,
    /// The function `solver::solve`, which is the reference solver.
    pub solver: Solver,
    /// Lists legal cases that are strictly simpler than a legal case, for shrinking a failure. The
    /// greatest simplifications come first.
    pub simpler: fn(&str) -> Box<dyn Iterator<Item = String> + Send>,
    /// Makes a legal case file from drawn values, so that `stress` can search among the cases.
    pub draw: fn(&mut dyn CaseDraws) -> String,
    /// The values of each draw from which `draw` makes this case file.
    pub drawn_values: fn(&str) -> Result<Vec<Vec<u64>>, CaseError>,
    /// The files that `solver::solve` needs.
    pub solver_sources: &'static [Source],
    /// The files that the two judges and `case::canonical` need.
    pub judge_sources: &'static [Source],
    pub mistakes: &'static [Mistake],
}

/// Gives the values of a case, as the calls of a one-file judge do.
pub trait CaseDraws {
    fn size(&mut self, sizes: RangeInclusive<usize>) -> usize;
    fn integer(&mut self, range: RangeInclusive<u64>) -> u64;
    /// `count` numbers, each below `bound`.
    fn indexes(&mut self, count: usize, bound: usize) -> Vec<usize>;
    /// An order of the numbers below `length`.
    fn permutation(&mut self, length: usize) -> Vec<usize>;
}

/// A named kind of case.
pub struct Family {
    pub name: &'static str,
    /// One line that describes the cases.
    pub about: &'static str,
    /// Makes a case file. Any size of the problem is allowed; a family that needs another
    /// size takes the nearest that it can.
    pub generate: fn(usize, &mut Rng) -> String,
}

/// The name and the source text of a module, for exported files.
pub struct Source {
    pub module: &'static str,
    pub text: &'static str,
}

/// A classic wrong solution.
pub struct Mistake {
    pub file_name: &'static str,
    pub text: &'static str,
    /// The verdict that the solution gets on each default case that it does not pass.
    pub verdict: Verdict,
}

/// Lists the [`Source`] of each named module. The folder is relative to the calling file.
macro_rules! sources {
    ($($module:ident),*) => {
        sources!("./": $($module),*)
    };
    ($folder:literal: $($module:ident),*) => {
        &[$($crate::problems::Source {
            module: stringify!($module),
            text: include_str!(concat!($folder, stringify!($module), ".rs")),
        }),*]
    };
}

/// Makes the [`Mistake`] for a file in the `wrong` folder beside the calling file.
macro_rules! mistake {
    ($file_name:literal, $verdict:ident) => {
        $crate::problems::Mistake {
            file_name: $file_name,
            text: include_str!(concat!("wrong/", $file_name)),
            verdict: $crate::judge_api::verdict::Verdict::$verdict,
        }
    };
}

pub(super) use {mistake, sources};

impl Builtin {
    pub fn judge_maker(&self, adversary: bool) -> JudgeMaker {
        if adversary { self.adversary } else { self.judge }
    }

    pub fn family(&self, name: &str) -> Option<&'static Family> {
        self.all_families().find(|family| family.name == name)
    }

    pub fn all_families(&self) -> impl Iterator<Item = &'static Family> + Clone + use<> {
        self.families.iter().chain(self.found_families)
    }

    /// The name, family and size of each default case.
    pub fn default_cases(&self) -> impl Iterator<Item = (String, &'static Family, usize)> {
        self.default_cases.iter().filter_map(|&(name, size)| {
            let case_name =
                if name == "sample" { name.to_owned() } else { format!("{name}-{size}") };
            Some((case_name, self.family(name)?, size))
        })
    }
}

impl Family {
    /// Generates the case file for a size and a seed. Each family and size has its own stream of
    /// random numbers.
    pub fn case(&self, size: usize, seed: u64) -> String {
        let stream_index = self
            .name
            .bytes()
            .fold(size as u64, |hash, byte| hash.wrapping_mul(257) ^ u64::from(byte));
        (self.generate)(size, &mut Rng::stream(seed, stream_index))
    }
}
