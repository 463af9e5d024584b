//! The ways in which a problem can be judged, each with the programs that it uses.

use std::collections::BTreeMap;

use super::dialect::ProcessLayout;
use super::recipe::Recipe;
use super::sample::Sample;
use crate::judge_api::serve::JudgeMaker;

/// A way of judging, with the programs that it uses. Each variant is implemented by a file in
/// `protocol`. Most of them are a [`Dialect`](super::dialect::Dialect) of the same name.
#[derive(Clone)]
pub enum Judging {
    BuiltIn(JudgeMaker),
    Plain(Recipe),
    Assert(Recipe),
    Compare {
        interactor: Recipe,
        checker: Option<Box<Recipe>>,
    },
    Cms {
        manager: Recipe,
        checker: ManagerChecker,
        /// The ways in which solutions may reach the manager. The first that works is taken.
        wirings: Vec<ProcessLayout>,
    },
    /// A grader is linked with the solution. Its source is one of the attachments in the problem's
    /// solution rules.
    Grader {
        checker: Option<Box<Recipe>>,
        /// The checker is known to follow CMS's convention. If this is false, it may follow CMS's
        /// or testlib's.
        is_from_cms: bool,
        has_two_steps: bool,
    },
    Tool(Recipe),
    Testlib {
        interactor: Recipe,
        checker: Option<Box<Recipe>>,
        second_run: Option<SecondRun>,
        /// As in Frontier-CS, the score is the number after `Ratio: ` in the message.
        has_ratios: bool,
    },
    Icpc {
        validator: Recipe,
        most_passes: u32,
        /// Legacy validators may write a score with a rejection, which later versions forbid.
        may_score_rejections: bool,
    },
    /// A testlib interactor that reports its count of queries, as InteractBench has it.
    InteractBench(Recipe),
    /// A judge on one of colloq's kits.
    OneFile(Recipe),
    /// The solution must repeat a recorded dialogue. A case that is named in `samples` plays that
    /// sample, and the input of any other case is a transcript.
    Replay {
        samples: BTreeMap<String, Sample>,
        tolerance: f64,
        processes: ProcessLayout,
    },
}

impl Judging {
    /// Whether the dialogue leaves an output that is compared with an answer file.
    pub fn has_answers(&self) -> bool {
        match self {
            Self::Testlib { .. } | Self::Compare { .. } | Self::Grader { .. } => true,
            Self::Cms { checker, .. } => checker.recipe().is_some(),
            _ => false,
        }
    }

    /// The program that talks to the solution, if the judge is such a program.
    pub fn interactor(&self) -> Option<&Recipe> {
        match self {
            Self::BuiltIn(_) | Self::Replay { .. } | Self::Grader { .. } => None,
            Self::Plain(interactor)
            | Self::Assert(interactor)
            | Self::Tool(interactor)
            | Self::OneFile(interactor)
            | Self::InteractBench(interactor)
            | Self::Icpc { validator: interactor, .. }
            | Self::Testlib { interactor, .. }
            | Self::Compare { interactor, .. }
            | Self::Cms { manager: interactor, .. } => Some(interactor),
        }
    }

    /// The program that judges the output which the dialogue leaves, if there is one.
    pub fn checker(&self) -> Option<&Recipe> {
        match self {
            Self::Grader { checker, .. }
            | Self::Testlib { checker, .. }
            | Self::Compare { checker, .. } => checker.as_deref(),
            Self::Cms { checker, .. } => checker.recipe(),
            _ => None,
        }
    }

    /// The programs on the judge's side: the interactor and then the checker, each if there is one.
    pub fn recipes(&self) -> Vec<&Recipe> {
        self.interactor().into_iter().chain(self.checker()).collect()
    }

    /// The same programs as [`Self::recipes`], so that they can be built in another way.
    pub fn recipes_mut(&mut self) -> Vec<&mut Recipe> {
        match self {
            Self::BuiltIn(_) | Self::Replay { .. } => Vec::new(),
            Self::Grader { checker, .. } => checker.as_deref_mut().into_iter().collect(),
            Self::Plain(interactor)
            | Self::Assert(interactor)
            | Self::Tool(interactor)
            | Self::OneFile(interactor)
            | Self::InteractBench(interactor)
            | Self::Icpc { validator: interactor, .. }
            | Self::Cms { manager: interactor, checker: ManagerChecker::None, .. } => {
                vec![interactor]
            }
            Self::Testlib { interactor, checker, .. } | Self::Compare { interactor, checker } => {
                [interactor].into_iter().chain(checker.as_deref_mut()).collect()
            }
            Self::Cms {
                manager,
                checker: ManagerChecker::Always(checker) | ManagerChecker::UnlessScore(checker),
                ..
            } => vec![manager, checker],
        }
    }
}

/// The checker that reads a manager's stdout.
#[derive(Clone)]
pub enum ManagerChecker {
    None,
    Always(Box<Recipe>),
    /// The package contains a checker but does not ask for it. It runs only if the manager prints
    /// no score.
    UnlessScore(Box<Recipe>),
}

impl ManagerChecker {
    pub fn recipe(&self) -> Option<&Recipe> {
        match self {
            Self::None => None,
            Self::Always(recipe) | Self::UnlessScore(recipe) => Some(recipe),
        }
    }
}

/// Who gets the input of the second run in a run-twice problem. That input is what the interactor
/// wrote in the first run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SecondRun {
    /// The interactor gets the input, and holds a second dialogue.
    Interactive,
    /// The solution gets the input on its stdin, and there is no second dialogue.
    Batch,
}
