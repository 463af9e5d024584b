//! The requests that the engine takes, one for each command. `cli` makes them from the command
//! line.

use std::ffi::{OsStr, OsString};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::draws::scale::SizeLimits;
use crate::error::{Error, Result};
use crate::formats::interactor::StatedConvention;
use crate::judge_api::serve::ServedDialect;
use crate::model::dialect::ProcessLayout;
use crate::model::event::ScoreGoal;
use crate::model::flag::{GivenFlag, JudgeKind};
use crate::model::limits::{CaseSettings, StatedLimits};
use crate::problems::{self, Builtin};
use crate::{files, text};

/// The seed of `run`, `gen` and `export`, so that their cases are the same everywhere.
pub const DEFAULT_SEED: u64 = 1;

/// The judge that the user named, and how to call it.
#[derive(Clone, Default)]
pub struct JudgeRequest {
    /// A built-in problem's id, or the path of a package or an interactor.
    pub path: PathBuf,
    pub adversary: bool,
    pub convention: StatedConvention,
    /// A right solution, whose runs make the answer files that are missing.
    pub reference: Option<PathBuf>,
    /// More arguments for the interactor. They follow those that its dialect gives it.
    pub arguments: Vec<OsString>,
}

impl JudgeRequest {
    /// The built-in problem that the path names, if any. It is used even if a file has the same
    /// name.
    pub fn built_in(&self) -> Option<&'static Builtin> {
        self.path.to_str().and_then(problems::find)
    }

    /// The paths of the judge, its checker and its reference solution.
    pub(super) fn files(&self) -> impl Iterator<Item = PathBuf> {
        [&self.path].into_iter().chain(&self.convention.checker).chain(&self.reference).cloned()
    }

    /// The files and folders that the user's arguments for the interactor name.
    pub(super) fn paths_in_arguments(&self) -> impl Iterator<Item = PathBuf> {
        self.arguments.iter().filter_map(|argument| path_named_by(argument))
    }
}

/// The existing file or folder that an argument names, alone or as in `--data=FILE`.
fn path_named_by(argument: &OsStr) -> Option<PathBuf> {
    let value =
        argument.to_str().and_then(|text| text.split_once('=')).map(|(_, value)| Path::new(value));
    [Path::new(argument)].into_iter().chain(value).find(|path| path.exists()).map(Path::to_owned)
}

/// A solution that the user named: a source or an executable, a command, or a built-in solver.
#[derive(Clone)]
pub enum SolutionRequest {
    Path(PathBuf),
    Command(Vec<OsString>),
    Reference(&'static Builtin),
}

impl SolutionRequest {
    /// The named solutions, or else the judge's reference solver.
    pub fn or_built_in_solver(named: &[Self], judge: &JudgeRequest) -> Result<Vec<Self>> {
        match judge.built_in() {
            Some(problem) if named.is_empty() => Ok(vec![Self::Reference(problem)]),
            None if named.is_empty() && judge.path.exists() => Err(Error::input(format!(
                "only a built-in problem has a reference solver; name the judge and then the solution, as in `colloq run {} my.cpp`",
                files::name_of(&judge.path)
            ))),
            _ => Ok(named.to_vec()),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Path(path) => text::name(path),
            Self::Command(argv) => text::name(argv.join(" ".as_ref())),
            Self::Reference(_) => "reference".to_owned(),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => Some(path),
            _ => None,
        }
    }
}

/// The options that all commands share.
#[derive(Clone)]
pub struct SharedOptions {
    /// The limits that the user gave. They override the problem's own.
    pub limits: StatedLimits,
    /// How long all parties must wait for each other before that counts as a deadlock.
    pub deadlock_grace: Option<Duration>,
    /// The judge and the solution are joined by pipes, without colloq's relay between them.
    pub direct: bool,
    pub sandbox: SandboxScope,
    /// How many cases run at once. The default is one for each core.
    pub jobs: Option<NonZero<usize>>,
    pub shard: Option<Shard>,
    /// Where transcripts and failing cases are saved.
    pub out: PathBuf,
    /// Nothing is written there.
    pub saves_nothing: bool,
    /// The caller has saved texts in this folder, for this command alone.
    pub temporary_folder: Option<PathBuf>,
    /// Whether each line of the dialogue is an event.
    pub is_live: bool,
    pub build: BuildOptions,
    pub explain: ExplainMode,
    /// The flags that the user gave, so that those which do not apply to the judge can be refused.
    pub given_flags: Vec<GivenFlag>,
}

/// Which programs run in the sandbox.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SandboxScope {
    Nothing,
    Solutions,
    /// The solutions, and every program that came with the problem.
    Everything,
}

/// How the solutions that a request names are built.
#[derive(Clone, Default)]
pub struct BuildOptions {
    pub language: Option<String>,
    pub defines: Vec<String>,
    /// The judge's programs get these folders too.
    pub include_folders: Vec<PathBuf>,
    /// Stubs, graders and headers.
    pub attachments: Vec<PathBuf>,
    /// The solutions are built with run-time checks, and judged under wider limits.
    pub is_debug: bool,
    /// The limit for a solution's compiler, if the user has stated one.
    pub compiler_time: Option<Duration>,
}

/// For which failures colloq looks for the source line that caused them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExplainMode {
    Never,
    /// The line is shown only if the failed run itself reveals it, as a stack trace does.
    FromFirstRun,
    /// The first failure with each verdict is run again on a debug build.
    EachVerdict,
    /// Every failure is run again on a debug build.
    EachFailure,
}

impl SharedOptions {
    pub fn new(out: PathBuf) -> Self {
        Self {
            limits: StatedLimits::default(),
            deadlock_grace: CaseSettings::default().deadlock_grace,
            direct: false,
            sandbox: SandboxScope::Nothing,
            jobs: None,
            shard: None,
            out,
            saves_nothing: false,
            temporary_folder: None,
            is_live: false,
            build: BuildOptions::default(),
            explain: ExplainMode::FromFirstRun,
            given_flags: Vec::new(),
        }
    }

    /// Fails on the first given flag that does not apply to this kind of judge.
    pub(super) fn check_flags(&self, judge: JudgeKind) -> Result<()> {
        self.given_flags.iter().try_for_each(|given| given.check(judge))
    }
}

/// Part `index`, counted from 0, of `count` parts of the work.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub fn owns(self, item: u64) -> bool {
        item % self.count == self.index
    }

    /// Whether each shard of `run` takes whole solutions, and not some cases of every solution. It
    /// does so if there are enough solutions, because each is then built only once.
    pub fn takes_whole(self, solutions: usize) -> bool {
        solutions as u64 >= self.count
    }

    /// How many of the items `0..items` this shard owns.
    pub fn share_of(self, items: u64) -> u64 {
        items.saturating_sub(self.index).div_ceil(self.count)
    }

    /// The number that this shard's `own_number`th item has when all shards count their items in turn.
    /// Both numbers count from 1.
    pub fn number_among_all(self, own_number: u64) -> u64 {
        (own_number - 1) * self.count + self.index + 1
    }

    pub fn select<T>(self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        (0..).zip(items).filter(|(index, _)| self.owns(*index)).map(|(_, item)| item).collect()
    }
}

/// What must change in a command so that it judges one case again.
pub struct RerunCommand<'a> {
    pub judge: &'a Path,
    /// The solution's path. It is `None` for a command or the reference solver.
    pub solution: Option<&'a Path>,
    pub case: CaseChoice<'a>,
    /// The time limit, if it was derived and so may differ next time.
    pub derived_time_limit: Option<Duration>,
    /// How often to play the case, if once may not show the failure.
    pub plays: Option<u64>,
}

/// How a command picks one case.
pub enum CaseChoice<'a> {
    File(&'a Path),
    Named {
        name: &'a str,
        seed: Option<u64>,
    },
    /// The problem has only one case, so nothing needs to be picked.
    Only,
}

/// Writes a rerun as the command line that the user would type.
pub type RepeatLine<'a> = &'a (dyn Fn(&RerunCommand<'_>) -> String + Sync);

#[derive(Clone)]
pub struct RunRequest<'a> {
    pub judge: JudgeRequest,
    /// The solutions to judge. If the list is empty, the reference solver runs.
    pub solutions: Vec<SolutionRequest>,
    /// Case files and folders, instead of the problem's own cases.
    pub inputs: Vec<PathBuf>,
    /// If there are any, only the cases and groups of these names are judged.
    pub names: Vec<String>,
    /// A program that makes the cases, in place of the problem's own. It is called as `PROGRAM SEED
    /// SIZE`.
    pub generator: Option<PathBuf>,
    /// How many cases a generator or a one-file judge makes.
    pub cases: Option<u64>,
    /// The cases are generated, and only from this family.
    pub family: Option<String>,
    /// How often each case is played, if the user has asked for that.
    pub plays: Option<u64>,
    pub seed: u64,
    pub keep_going: bool,
    /// If this is set, the solutions are compared case by case.
    pub comparison: Option<ScoreGoal>,
    /// The most real time for each solution, with its build and all its cases.
    pub deadline: Option<Duration>,
    pub options: SharedOptions,
    pub repeat: RepeatLine<'a>,
}

impl RunRequest<'_> {
    /// The same request, for this case file alone.
    pub fn for_file(&self, path: PathBuf) -> Self {
        Self {
            inputs: vec![path],
            names: Vec::new(),
            generator: None,
            cases: None,
            family: None,
            ..self.clone()
        }
    }
}

pub struct ReplayRequest<'a> {
    pub transcript: PathBuf,
    /// How far a number with a decimal point may be off, absolutely or relatively.
    pub tolerance: f64,
    pub processes: ProcessLayout,
    pub solution: SolutionRequest,
    pub options: SharedOptions,
    pub repeat: RepeatLine<'a>,
}

pub struct StressRequest<'a> {
    pub judge: JudgeRequest,
    pub solution: Option<SolutionRequest>,
    pub generator: Option<PathBuf>,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
    /// The cases are sampled, and only from this family.
    pub family: Option<String>,
    /// The only subtask to search, if the user has named one.
    pub subtask: Option<usize>,
    /// Which scores are the better. The search seeks the worst.
    pub goal: ScoreGoal,
    pub sizes: SizeLimits,
    pub seed: Option<u64>,
    pub keep_going: bool,
    pub options: SharedOptions,
    pub repeat: RepeatLine<'a>,
}

pub struct VerifyRequest<'a> {
    /// The package to verify.
    pub judge: JudgeRequest,
    /// A submission is stopped at the first failure that settles its label.
    pub is_quick: bool,
    pub options: SharedOptions,
    pub repeat: RepeatLine<'a>,
}

/// A request for one case of a built-in problem or a one-file judge.
pub struct GenerateRequest {
    pub judge: JudgeRequest,
    pub family: Option<String>,
    /// The number of the case's subtask. The default is the last.
    pub subtask: Option<usize>,
    pub size: u64,
    pub seed: u64,
}

/// A request to be a one-file judge on colloq's own stdin and stdout.
pub struct InteractRequest {
    pub judge: PathBuf,
    pub dialect: ServedDialect,
    /// The arguments that the dialect gives an interactor.
    pub arguments: Vec<PathBuf>,
}

/// A request to play one case with the solution in a debugger.
pub struct DebugRequest {
    pub judge: JudgeRequest,
    pub solution: PathBuf,
    /// The case file. With neither this nor `case_name`, the solution's last failure is played.
    pub input: Option<PathBuf>,
    /// The name of one of the problem's own cases.
    pub case_name: Option<String>,
    pub debugger: DebuggerChoice,
    pub options: SharedOptions,
}

/// Which debugger gets the solution.
pub enum DebuggerChoice {
    /// pdb for Python. For an executable it is gdb, or lldb if there is no gdb.
    Usual,
    /// The name or the path of a gdb or an lldb.
    Named(PathBuf),
    /// The user attaches a debugger of their own, such as an editor's.
    Attached,
}

pub struct PlayRequest {
    pub opponent: Opponent,
    pub options: SharedOptions,
}

/// Whom a person plays against.
pub enum Opponent {
    /// The person plays the solution. If there is no `input`, a case is generated with this size
    /// and seed.
    Judge { judge: Box<JudgeRequest>, input: Option<PathBuf>, size: u64, seed: Option<u64> },
    /// The person plays the judge.
    Solution(SolutionRequest),
}

/// A seed that differs from run to run, and is short enough to type.
pub(super) fn fresh_seed() -> u64 {
    use std::hash::BuildHasher;
    std::hash::RandomState::new().hash_one(()) % 1_000_000_000
}
