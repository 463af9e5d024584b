//! Why a case got its verdict. `report::words` puts each of these into a sentence.

use std::ops::AddAssign;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::dialect::Dialect;
use super::finding::{Advice, FlushAdvice};
use crate::judge_api::verdict::Verdict;
use crate::os::{ExitStatus, RationedResource};

/// Why a case got its verdict. The first five variants are causes in themselves. Each of the others
/// wraps a cause, and says more about it.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// The judge's ruling gives the verdict. `then` is a failure of the solution that does not
    /// change it, such as a crash after a rejection.
    Ruled { ruling: Ruling, then: Option<SolutionFailure> },
    /// The solution's own failure gives the verdict. `ruling`, if present, is an acceptance, or a
    /// rejection of what the solution sent when it was already over a limit.
    Failed { failure: SolutionFailure, ruling: Option<Ruling> },
    /// Each side waited for the other.
    Deadlock { kind: Deadlock, flush_advice: Option<FlushAdvice> },
    /// The judge was still answering when it reached this time limit of its own. The solution is
    /// blamed, because it kept the dialogue going for too long.
    DialogueTooLong(Duration),
    /// The solution's deadline, which has this length, has passed.
    PastDeadline(Duration, DeadlineMoment),
    /// A failure in a pass other than the first.
    InPass(u32, Box<Cause>),
    /// A failure of one of the solution's processes, which are counted from 0.
    InProcess(u8, Box<Cause>),
    /// A failure in one of the tests that a case holds.
    InTest { number: u64, of: u64, cause: Box<Cause> },
    /// A failure in only some of the plays of one case.
    Flaky(FailureShare, Box<Cause>),
    /// A rejection on another secret than the case's, which gives the same replies.
    OnRival(Box<Cause>),
    /// A failure that something in the solution's source may explain.
    Advised(Box<Cause>, Advice),
}

/// When a deadline has passed, as seen from one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeadlineMoment {
    BeforeCase,
    DuringCase,
    /// A program of the problem's had held the case up for over half of the deadline in one stretch.
    WhileJudgeStalled,
    /// colloq was playing dialogues of its own, to find out how the judge works.
    WhileTestingJudge,
}

impl Cause {
    /// Whether it is a deadlock that the solution's own unsent output does not explain.
    pub fn is_deadlock_despite_flushing(&self) -> bool {
        let Self::Deadlock { kind, .. } = self.core() else { return false };
        !matches!(kind, Deadlock::DidNotFlush(_) | Deadlock::OpenToken)
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Ruled { ruling, .. } => ruling.verdict,
            Self::Failed { failure, .. } => failure.verdict(),
            Self::Deadlock { kind: Deadlock::JudgeDidNotFlush(_), .. } => Verdict::JudgeError,
            Self::Deadlock { .. } => Verdict::IdleLimit,
            Self::PastDeadline(
                _,
                DeadlineMoment::WhileJudgeStalled | DeadlineMoment::WhileTestingJudge,
            ) => Verdict::JudgeError,
            Self::DialogueTooLong(_) | Self::PastDeadline(..) => Verdict::TimeLimit,
            Self::InPass(_, cause)
            | Self::InProcess(_, cause)
            | Self::InTest { cause, .. }
            | Self::Flaky(_, cause)
            | Self::OnRival(cause)
            | Self::Advised(cause, _) => cause.verdict(),
        }
    }

    /// The innermost cause, without the wrappers that say more about it.
    pub fn core(&self) -> &Self {
        match self {
            Self::InPass(_, cause)
            | Self::InProcess(_, cause)
            | Self::InTest { cause, .. }
            | Self::Flaky(_, cause)
            | Self::OnRival(cause)
            | Self::Advised(cause, _) => cause.core(),
            core => core,
        }
    }

    /// The same cause, without the number of the pass in which it arose.
    pub fn without_pass(&self) -> Self {
        match self {
            Self::InPass(_, cause) => Self::clone(cause),
            cause => cause.clone(),
        }
    }

    pub fn core_mut(&mut self) -> &mut Self {
        match self {
            Self::InPass(_, cause)
            | Self::InProcess(_, cause)
            | Self::InTest { cause, .. }
            | Self::Flaky(_, cause)
            | Self::OnRival(cause)
            | Self::Advised(cause, _) => cause.core_mut(),
            core => core,
        }
    }

    /// A session takes every judge for an interactor. If the cause holds a fault of the judge, this
    /// names the kind of program that the judge really is.
    pub fn name_judge(&mut self, name: JudgeProgram) {
        if let Self::Ruled { ruling, .. } | Self::Failed { ruling: Some(ruling), .. } =
            self.core_mut()
            && let RulingReason::Fault { program, .. } = &mut ruling.reason
        {
            *program = name;
        }
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict() == Verdict::Accepted
    }

    /// The judge's ruling, if it gives the verdict.
    pub fn ruling(&self) -> Option<&Ruling> {
        match self.core() {
            Self::Ruled { ruling, .. } => Some(ruling),
            _ => None,
        }
    }

    /// The solution's failure, if it gives the verdict.
    pub fn failure(&self) -> Option<SolutionFailure> {
        match self.core() {
            Self::Failed { failure, .. } => Some(*failure),
            _ => None,
        }
    }

    pub fn failure_mut(&mut self) -> Option<&mut SolutionFailure> {
        match self.core_mut() {
            Self::Failed { failure, .. } => Some(failure),
            _ => None,
        }
    }

    /// Whether the judge's log may tell more. In a deadlock, it may show a reply that went to the
    /// wrong stream.
    pub fn involves_judge(&self) -> bool {
        matches!(self.core(), Self::Ruled { .. } | Self::Deadlock { .. })
    }

    /// The number of the test that failed, and how many the case holds.
    pub fn test(&self) -> Option<(u64, u64)> {
        match self {
            Self::InTest { number, of, .. } => Some((*number, *of)),
            Self::Flaky(_, cause) | Self::OnRival(cause) | Self::Advised(cause, _) => cause.test(),
            _ => None,
        }
    }

    /// The negative score with which a manager or a checker for CMS has rejected the solution.
    pub fn penalty(&self) -> Option<Score> {
        let score = self.ruling().filter(|ruling| !ruling.is_accepted())?.score?;
        (score.is_share && score.value < 0.0).then_some(score)
    }

    /// The judge's score. Only an accepted case has one.
    pub fn score(&self) -> Option<Score> {
        self.ruling().filter(|ruling| ruling.is_accepted())?.score
    }
}

impl From<Ruling> for Cause {
    fn from(ruling: Ruling) -> Self {
        Self::Ruled { ruling, then: None }
    }
}

/// How many of several plays have failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FailureShare {
    pub failed: u64,
    pub plays: u64,
}

impl FailureShare {
    pub fn add(&mut self, cause: &Cause) {
        *self += Self { failed: u64::from(!cause.is_accepted()), plays: 1 };
    }
}

impl AddAssign for FailureShare {
    fn add_assign(&mut self, other: Self) {
        self.failed += other.failed;
        self.plays += other.plays;
    }
}

/// What a judge made of a dialogue.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    pub verdict: Verdict,
    pub reason: RulingReason,
    pub score: Option<Score>,
}

impl Ruling {
    pub fn new(verdict: Verdict, reason: RulingReason) -> Self {
        Self { verdict, reason, score: None }
    }

    pub fn fault(program: JudgeProgram, fault: JudgeFault) -> Self {
        Self::new(
            Verdict::JudgeError,
            RulingReason::Fault { program, fault, input_was_empty: false },
        )
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    pub fn is_fault(&self) -> bool {
        self.verdict == Verdict::JudgeError
    }
}

/// What a judge awards for one case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub value: f64,
    /// The value is a share of the case's full score, and not a number of points.
    pub is_share: bool,
}

impl Score {
    pub fn share(value: f64) -> Self {
        Self { value, is_share: true }
    }

    pub fn points(value: f64) -> Self {
        Self { value, is_share: false }
    }
}

/// The grounds of a ruling.
#[derive(Clone, Debug, PartialEq)]
pub enum RulingReason {
    /// The judge's own words.
    Said(String),
    /// This program ruled, and gave no reason.
    Unsaid(JudgeProgram),
    /// A program on the judge's side did something wrong. `input_was_empty` is about the case's
    /// input file, and not about the solution's output.
    Fault { program: JudgeProgram, fault: JudgeFault, input_was_empty: bool },
    /// The solution's output differs from a replayed transcript at this line. `expected` is `None`
    /// if the transcript ends there, and `sent` is `None` if the solution's output does.
    Departed { line: u64, expected: Option<String>, sent: Option<String> },
    /// The user gave a pattern that marks an acceptance, and the judge printed no line that matches
    /// it. A line that only echoes the solution does not count.
    NoAcceptMatch { last_words: Option<String> },
    /// The judge gave this score. It gave the same score to answers that colloq had made wrong on
    /// purpose, so the score counts as a rejection.
    ScoredAsWrong(f64),
    /// The solution sent all the lines that a replayed transcript expects of it.
    Followed,
    /// The solution ended well, and nothing has looked at its output.
    Unjudged,
    /// The output differs from the answer file at this token, or one of the two ends there.
    Differs { token: usize, expected: Option<String>, found: Option<String> },
    /// The output has the answer file's tokens, but other line breaks. This is the number of the
    /// first line that differs.
    OtherLines(usize),
    /// The output has the answer file's tokens.
    Equal,
}

/// The kinds of program on the judge's side, which messages call by different names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JudgeProgram {
    Interactor,
    Checker,
    Manager,
    Tool,
}

/// What an interactor or a checker did wrong.
#[derive(Clone, Debug, PartialEq)]
pub enum JudgeFault {
    /// It crashed, or was stopped.
    Died(ExitStatus),
    /// It ended with an exception that it did not catch.
    Exception {
        text: String,
        kind: ExceptionKind,
    },
    /// It exited with a status that means nothing in its dialect. `said` is what it wrote in
    /// `judgeerror.txt`.
    UnknownStatus {
        code: i32,
        dialect: Dialect,
        said: Option<String>,
    },
    /// It reported a failure of its own, in these words.
    Failed(String),
    /// It ended without having said anything or tried to read. `said` is the end of its stderr.
    NeverJudged {
        status: ExitStatus,
        said: Option<String>,
    },
    Overran(JudgeOverrun),
    /// It reached its time limit, and had neither read nor written for the last `silence`.
    Hangs {
        limit: Duration,
        silence: Duration,
    },
    /// It reached its time limit while it printed what nobody had asked for.
    PrintsForEver(Duration),
    /// It has printed this many MiB, and read nothing.
    NeverReads(usize),
    AsksForTooManyPasses {
        allowed: u32,
    },
    /// It rejected the solution, but wrote this feedback file.
    RejectedButWrote(&'static str),
    /// It wrote both a score and a score multiplier.
    WroteBothScores,
    /// A CMS manager or checker printed this, where its score belongs.
    NoScore(String),
    /// A one-file judge ran to its end, which counts as an acceptance. But the last thing that it
    /// printed was this rejection.
    AcceptsButSays(String),
    /// A one-file judge raised an exception, or misused a function of its kit. If `is_exact` is
    /// false, `line` is that of its last call of the kit, and the mistake came after that call.
    Mistake {
        file: String,
        line: usize,
        is_exact: bool,
        code: String,
        text: String,
    },
    /// A one-file judge drew or checked a case before the dialogue. During the dialogue it asked
    /// for other draws, which that case does not fit.
    DrawsDiffer(String),
    /// A one-file judge ended in a way that its kit did not see.
    GaveNoReport,
    /// It wrote this text, which is not a legal score, to this feedback file.
    IllegalScore {
        file: &'static str,
        text: String,
    },
}

/// What a judge's uncaught exception points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExceptionKind {
    /// The judge read past the end of the solution's output.
    EndOfInput,
    /// The judge did not get the arguments that it expects, when called in this dialect.
    Arguments(Dialect),
    Other,
}

/// A limit that a program on the judge's side has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JudgeOverrun {
    MemoryMib(u64),
    Time(Duration),
}

/// What a solution did wrong by itself. Each limit is given with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolutionFailure {
    Time(Duration),
    MemoryMib(u64),
    /// Its runtime ran out of heap, which is somewhat smaller than this memory limit.
    HeapMib(u64),
    OutputMib(u64),
    /// It wrote a file that is larger than the output limit.
    FileMib(u64),
    /// In the sandbox, its files together are larger than the output limit.
    FilesMib(u64),
    /// It reached this wall limit.
    Wall(Duration, IdleActivity),
    /// It crashed, or exited with a status other than 0.
    Ended {
        status: ExitStatus,
        shortfall: Option<LimitShortfall>,
    },
    /// It went on after a person had ended the dialogue.
    Stopped,
}

impl SolutionFailure {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Time(_) => Verdict::TimeLimit,
            Self::MemoryMib(_) | Self::HeapMib(_) => Verdict::MemoryLimit,
            Self::OutputMib(_) | Self::FileMib(_) | Self::FilesMib(_) => Verdict::OutputLimit,
            Self::Wall(..) | Self::Stopped => Verdict::IdleLimit,
            Self::Ended { .. } => Verdict::RuntimeError,
        }
    }
}

/// What a solution was doing when it reached the wall limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdleActivity {
    Running,
    Writing,
    Reading,
    Sleeping,
    /// The system did not show what the solution waited for.
    Unknown,
}

/// The system gives programs less of a resource than the limits promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LimitShortfall {
    pub resource: RationedResource,
    /// How much of the resource the system allows.
    pub most: u64,
}

/// The first line that came out of a stuck party when a probe made it end, without the white space
/// around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProbedLine(pub Vec<u8>);

/// Why the parties wait for each other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Deadlock {
    /// Both sides are blocked in a write. The solution has left `held_mib` of replies unread, which
    /// is all that colloq holds. With shared pipes it is `None`, and only the pipe is full.
    BothWrite { held_mib: Option<usize> },
    /// This line was in the judge's buffer.
    JudgeDidNotFlush(ProbedLine),
    /// This line was in the solution's buffer.
    DidNotFlush(ProbedLine),
    /// This line came out of the solution, but it may be a reaction to the end of its input.
    ProbablyDidNotFlush(ProbedLine),
    /// The solution's last token lacks its newline.
    OpenToken,
    /// The judge's last line lacks its newline.
    OpenLine,
    /// Nothing was sent, and the solution's buffer is empty. `judge_then_said` is a line that the
    /// judge printed when the probe ended its input.
    NobodySpoke { judge_then_said: Option<ProbedLine> },
    /// The solution's last line got no reply. `judge_then_said` is as in `NobodySpoke`.
    NoReply { judge_is_program: bool, judge_then_said: Option<ProbedLine> },
    /// The solution waits for input, and its buffer is empty. The judge spoke last, or the pipes
    /// are shared and the last speaker is unknown.
    ReadsOutOfTurn,
    /// The solution has sent nothing. At `place`, its source has `call`, which reads all the input.
    ReadsToEnd { call: String, place: String },
    /// The probe could not tell whether the solution had flushed. For example, some kinds of
    /// program drop their buffer when they end.
    Undecided { nobody_spoke: bool },
}

impl Deadlock {
    /// Whether the judge may be waiting for its case on stdin, as tools and managers do.
    pub fn may_wait_for_case(&self) -> bool {
        matches!(
            self,
            Self::NobodySpoke { .. } | Self::Undecided { .. } | Self::ProbablyDidNotFlush(_)
        )
    }
}
