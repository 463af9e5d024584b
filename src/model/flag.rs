//! The flags that a user can give, and the judges to which each applies.
//!
//! Code outside `cli` refers to a flag only through [`Flag`]. The table in `cli/flags.rs` has each
//! flag's spelling, which is also what a `Flag` displays as.

use super::dialect::Dialect;
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    AcceptIf,
    Adversary,
    As,
    Attach,
    BuildTimeLimit,
    BySolution,
    Case,
    Cases,
    Checker,
    Compare,
    Csv,
    Deadline,
    DeadlockGrace,
    Debug,
    Debugger,
    Define,
    Dialect,
    Direct,
    Explain,
    Family,
    Fifo,
    Finding,
    For,
    FormatVersion,
    Generator,
    Include,
    Input,
    Jobs,
    Json,
    JudgeArg,
    JudgeMemoryLimit,
    JudgeTimeLimit,
    Junit,
    KeepGoing,
    Language,
    Listen,
    MaxSize,
    MemoryLimit,
    MinSize,
    Minimize,
    NoExplain,
    NoSave,
    Out,
    Output,
    OutputLimit,
    Port,
    PrintInput,
    PrintOutput,
    Process,
    Processes,
    Quick,
    Reference,
    RejectIf,
    Repeat,
    Report,
    Sample,
    Sandbox,
    Seed,
    Shard,
    ShrinkFor,
    Size,
    Stdio,
    StopAtEof,
    Subtask,
    Template,
    Temporary,
    TimeLimit,
    Tolerance,
    TrustJudge,
    TwoSteps,
    Verbose,
    WallLimit,
    Watch,
    With,
    Wrong,
}

/// The judges or solutions that a flag applies to. With any other, the flag is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlagScope {
    Everything,
    /// A built-in problem or a one-file judge.
    JudgeWithDraws,
    /// One of those, or a package with an adaptive interactor beside its usual one.
    JudgeWithAdversary,
    /// Any judge that runs as a program of its own.
    OutsideJudge,
    /// A judge that is neither in a package nor a one-file judge.
    StandaloneJudge,
    /// A standalone judge that leaves an output for a checker.
    JudgeWithOutput,
    /// A manager of CMS's kind, alone or in a package.
    Manager,
    /// A standalone grader, which is linked with the solution.
    Grader,
    /// A solution that colloq builds from its source.
    BuiltSolution,
}

/// The form that a judge came in.
#[derive(Clone, Copy, Debug)]
pub enum JudgeKind {
    BuiltIn,
    /// A package may have a manager and an adversary until it has been read and shows none.
    Package {
        may_have_manager: bool,
        may_have_adversary: bool,
    },
    OneFile,
    Standalone(Dialect),
}

/// A flag that the user gave.
#[derive(Clone, Copy, Debug)]
pub struct GivenFlag {
    pub flag: Flag,
    pub scope: FlagScope,
}

impl GivenFlag {
    /// Fails, and says why, if the flag does not apply to this kind of judge.
    pub fn check(self, judge: JudgeKind) -> Result<()> {
        use Dialect::{Cms, Compare, Grader, Testlib};
        let refuse =
            |what: &str| Err(Error::input(format!("{} does not apply to {what}", self.flag)));
        match (self.scope, judge) {
            (FlagScope::Everything | FlagScope::BuiltSolution, _) => Ok(()),
            (
                FlagScope::JudgeWithDraws | FlagScope::JudgeWithAdversary,
                JudgeKind::BuiltIn | JudgeKind::OneFile,
            )
            | (
                FlagScope::JudgeWithAdversary,
                JudgeKind::Package { may_have_adversary: true, .. },
            ) => Ok(()),
            (FlagScope::JudgeWithDraws | FlagScope::JudgeWithAdversary, _) => {
                refuse("an outside judge, only to the built-in problems and to one-file judges")
            }
            (_, JudgeKind::BuiltIn) => refuse("a built-in problem, whose judge runs inside colloq"),
            (FlagScope::OutsideJudge, _) => Ok(()),
            (_, JudgeKind::OneFile) => refuse("a one-file judge, which rules by itself"),
            (FlagScope::Manager, JudgeKind::Package { may_have_manager: true, .. }) => Ok(()),
            (FlagScope::Manager, JudgeKind::Package { .. }) => {
                refuse("a package without a manager")
            }
            (_, JudgeKind::Package { .. }) => refuse("a package, which says how it is judged"),
            (FlagScope::StandaloneJudge, JudgeKind::Standalone(_)) => Ok(()),
            (FlagScope::JudgeWithOutput, JudgeKind::Standalone(dialect)) => {
                self.require(dialect, &[Testlib, Compare, Cms, Grader])
            }
            (FlagScope::Manager, JudgeKind::Standalone(dialect)) => self.require(dialect, &[Cms]),
            (FlagScope::Grader, JudgeKind::Standalone(dialect)) => self.require(dialect, &[Grader]),
        }
    }

    fn require(self, dialect: Dialect, allowed: &[Dialect]) -> Result<()> {
        if allowed.contains(&dialect) {
            return Ok(());
        }
        let reason = match self.scope {
            FlagScope::JudgeWithOutput => " reads the judge's output, so it",
            _ => "",
        };
        let names: Vec<&str> = allowed.iter().map(|dialect| dialect.name()).collect();
        let (flag, names) = (self.flag, names.join(" or "));
        Err(Error::input(format!("{flag}{reason} needs {} {names}", Flag::Dialect)))
    }
}
