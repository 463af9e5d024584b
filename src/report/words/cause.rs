//! The sentences for the cause of a verdict, and for what a solution did wrong.

use std::fmt::{self, Display, Formatter};

use crate::files::MIB;
use crate::judge_api::tokens::quote;
use crate::model::cause::{
    Cause, DeadlineMoment, Deadlock, IdleActivity, LimitShortfall, ProbedLine, RulingReason,
    SolutionFailure,
};
use crate::model::finding::{Advice, Finding, FlushAdvice};
use crate::model::flag::Flag;
use crate::os::{CrashKind, ExitStatus, RationedResource};
use crate::text::{figure, seconds};

impl Display for ProbedLine {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&quote(&self.0))
    }
}

impl Display for Cause {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ruled { ruling, then: None } => ruling.fmt(f),
            Self::Ruled { ruling, then: Some(failure) } => write!(f, "{ruling}; then {failure}"),
            Self::Failed { failure, ruling: Some(ruling) } if !ruling.is_accepted() => {
                write!(f, "{failure}; then the judge said: {ruling}")
            }
            Self::Failed { failure, ruling: Some(ruling) }
                if ruling.reason != RulingReason::Unjudged =>
            {
                write!(f, "the answer was accepted, but {failure}")
            }
            Self::Failed { failure, .. } => failure.fmt(f),
            Self::Deadlock { kind, flush_advice } => {
                write!(f, "deadlock: {}", deadlock(kind, flush_advice.as_ref()))
            }
            Self::DialogueTooLong(limit) => write!(
                f,
                "the dialogue is too long: the interactor was still answering at its limit of {} ({})",
                seconds(*limit),
                Flag::JudgeTimeLimit
            ),
            Self::PastDeadline(limit, moment) => {
                let when = match moment {
                    DeadlineMoment::BeforeCase => "before this case",
                    DeadlineMoment::DuringCase => "during this case",
                    DeadlineMoment::WhileTestingJudge => "while colloq was testing the judge",
                    DeadlineMoment::WhileJudgeStalled => {
                        "after a program of the problem's had kept it waiting for over half of that"
                    }
                };
                write!(f, "the solution's {} of {} passed {when}", Flag::Deadline, seconds(*limit))
            }
            Self::InPass(pass, cause) => write!(f, "in pass {pass}, {cause}"),
            Self::InProcess(process, cause) => write!(f, "in process {process}, {cause}"),
            Self::InTest { number, of, cause } => write!(f, "in test {number} of {of}, {cause}"),
            Self::Flaky(share, cause) => write!(f, "flaky, in {share}: {cause}"),
            Self::OnRival(cause) => {
                write!(f, "a guess: another secret gives the same replies, and on it {cause}")
            }
            Self::Advised(cause, advice) => write!(f, "{cause}; {advice}"),
        }
    }
}

/// The text follows the sentence of the cause that the advice is about.
impl Display for Advice {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flags(flags) => {
                write!(f, "it works with {flags}")
            }
            Self::FailsByAssertion => {
                write!(f, "if that is how it rejects, add {} assert", Flag::Dialect)
            }
            Self::NeverStartedSolution => write!(
                f,
                "it never started the solution, whose command is its last argument, so if it starts a program of its own choosing, make it start that command instead"
            ),
            Self::NoAnswer(name) => {
                write!(
                    f,
                    "its answer file was empty, since there is no {name} ({} makes answers)",
                    Flag::Reference
                )
            }
            Self::Freopen(place) => write!(
                f,
                "{place} calls `freopen`, which cuts the solution off from the judge, so remove it"
            ),
            Self::PrintsBesideStub(place) => write!(
                f,
                "{place} prints to stdout, over which the stub talks to the manager, so use stderr"
            ),
            Self::JudgePrints => write!(
                f,
                "what the judge prints goes to its log, and only `say` reaches the solution"
            ),
            Self::RunsInScratchFolder => write!(
                f,
                "it runs in a scratch folder, which holds only the {} file under that file's own name",
                Flag::Input
            ),
            Self::TryPypy => {
                write!(f, "PyPy ({} pypy) is often several times faster", Flag::Language)
            }
        }
    }
}

impl Display for SolutionFailure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("the solution ")?;
        match *self {
            Self::Time(limit) => write!(f, "used more than its {} of CPU time", seconds(limit)),
            Self::MemoryMib(mib) => write!(f, "used more than its {mib} MiB of memory"),
            Self::HeapMib(mib) => write!(f, "needed more heap than its {mib} MiB of memory allow"),
            Self::OutputMib(mib) => write!(f, "wrote more than its {mib} MiB of output"),
            Self::FileMib(mib) => write!(f, "wrote a file of more than its {mib} MiB of output"),
            Self::FilesMib(mib) => {
                write!(f, "wrote files of more than its {mib} MiB of output in all")
            }
            Self::Wall(limit, activity) => {
                let doing = match activity {
                    IdleActivity::Running => "",
                    IdleActivity::Writing => {
                        " while it sent queries faster than the judge read them"
                    }
                    IdleActivity::Reading => {
                        " while it waited for input that was not coming; check that it flushes"
                    }
                    IdleActivity::Sleeping => " while it slept",
                    IdleActivity::Unknown => "; it may be in a deadlock, so check that it flushes",
                };
                write!(f, "reached the wall limit of {}{doing}", seconds(limit))
            }
            Self::Ended { status, shortfall } => {
                let likely_reason = match status {
                    ExitStatus::Crashed(crash) => match crash.kind {
                        CrashKind::BadAccess => " (a bad memory access)",
                        CrashKind::Abort => " (a failed assertion or an uncaught exception)",
                        CrashKind::Arithmetic => " (a division by zero)",
                        _ => "",
                    },
                    _ => "",
                };
                write!(f, "{status}{likely_reason}")?;
                if let Some(shortfall) = shortfall {
                    write!(f, "; that may be because {shortfall}")?;
                }
                Ok(())
            }
            Self::Stopped => f.write_str("was stopped"),
        }
    }
}

impl Display for LimitShortfall {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mib = figure(self.most as f64 / MIB as f64);
        match self.resource {
            RationedResource::Stack => {
                write!(f, "this system allows a stack of only {mib} MiB (`ulimit -Hs`)")
            }
            RationedResource::AddressSpace => {
                write!(f, "this system allows only {mib} MiB of address space (`ulimit -v`)")
            }
            RationedResource::FileSize => {
                write!(f, "this system allows files of only {mib} MiB (`ulimit -Hf`)")
            }
            RationedResource::CpuTime => {
                write!(f, "this system allows only {} s of CPU time (`ulimit -Ht`)", self.most)
            }
        }
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(place) = self.place() {
            write!(f, "{place}: ")?;
        }
        match self {
            Self::Error { text, .. } => f.write_str(text),
            Self::Earlier { text, .. } => write!(f, "before that, {text}"),
            Self::Stopped(_) => f.write_str("the solution was here when it was stopped"),
            Self::Waits(_) => f.write_str("the solution waits here"),
            Self::OutOfStep(missing_read) => missing_read.fmt(f),
            Self::Nothing => f.write_str("a second run, on a debug build, found no line at fault"),
            Self::Unavailable(cause) => {
                let cause = cause.lines().next().unwrap_or_default();
                write!(f, "there was no second run on a debug build: {cause}")
            }
        }
    }
}

impl Display for FlushAdvice {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let unsynced = "after `sync_with_stdio(false)`";
        match self {
            Self::Usual(words) => f.write_str(words),
            Self::EndlIsMacro(place) => write!(
                f,
                "{place} makes `endl` a plain newline, so remove that macro, or call `cout.flush()`"
            ),
            Self::FlushesStdout => write!(
                f,
                "{unsynced}, `fflush(stdout)` does not flush `cout`, so call `cout.flush()`"
            ),
            Self::FlushesCout => write!(
                f,
                "{unsynced}, flushing `cout` does not flush `printf`, so call `fflush(stdout)`"
            ),
        }
    }
}

fn deadlock(kind: &Deadlock, flush_advice: Option<&FlushAdvice>) -> String {
    let general_advice =
        "flush after each line, as with `std::endl`, `fflush(stdout)` or `print(..., flush=True)`";
    let fix = flush_advice.map_or_else(|| general_advice.to_owned(), FlushAdvice::to_string);
    let judge_flush_hint = |said: &Option<ProbedLine>| match said {
        Some(text) => format!(
            "; the interactor printed `{text}` once it was made to end, so it may not have flushed"
        ),
        None => String::new(),
    };
    match kind {
        Deadlock::BothWrite { held_mib } => format!(
            "both sides are stuck writing, because the solution has left more than {} of replies unread",
            held_mib.map_or_else(|| "the pipe holds".to_owned(), |mib| format!("{mib} MiB"))
        ),
        Deadlock::JudgeDidNotFlush(text) => {
            format!("the interactor did not flush, so `{text}` never reached the solution")
        }
        Deadlock::DidNotFlush(text) => {
            format!("the solution did not flush, so `{text}` is stuck in its buffer; {fix}")
        }
        Deadlock::ProbablyDidNotFlush(text) => format!(
            "the solution probably did not flush: `{text}` came out as it ended ({fix}); or else it reads more than was sent"
        ),
        Deadlock::OpenToken => {
            "the solution's last token lacks its newline, so the judge waits for the rest of it"
                .to_owned()
        }
        Deadlock::OpenLine => {
            "the interactor's last line lacks its newline, so the solution waits for the rest of it"
                .to_owned()
        }
        Deadlock::NobodySpoke { judge_then_said } => format!(
            "both sides wait to read, and neither has sent anything: the interactor never spoke or never flushed, or the solution should speak first{}",
            judge_flush_hint(judge_then_said)
        ),
        Deadlock::NoReply { judge_is_program, judge_then_said } => format!(
            "the solution reads more than was sent: its last line got no reply, so that line is incomplete or needs none{}{}",
            if *judge_is_program { ", or the interactor never answers it" } else { "" },
            judge_flush_hint(judge_then_said)
        ),
        Deadlock::ReadsOutOfTurn => {
            "the solution reads more than was sent: it waits for input, but it is its turn to speak"
                .to_owned()
        }
        Deadlock::ReadsToEnd { call, place } => format!(
            "the solution has sent nothing, and seems to wait for the end of its input (`{call}` at {place}), which never comes in a dialogue; read a line at a time"
        ),
        Deadlock::Undecided { nobody_spoke: true } => {
            format!(
                "neither side has sent anything: the interactor never spoke, or the solution did not flush ({fix})"
            )
        }
        Deadlock::Undecided { nobody_spoke: false } => {
            format!(
                "both sides wait to read: the solution did not flush ({fix}), or it reads more than was sent"
            )
        }
    }
}
