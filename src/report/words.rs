//! The sentences for causes, missed labels and summaries, which every report shares.

use std::fmt::{self, Display, Formatter};

use super::merged::{MergedResults, MergedSolution};
use super::stress_words::message_of_failure;
use crate::files::MIB;
use crate::judge_api::tokens::quote;
use crate::judge_api::verdict::Verdict;
use crate::model::cause::{
    Cause, DeadlineMoment, Deadlock, ExceptionKind, FailureShare, IdleActivity, JudgeFault,
    JudgeOverrun, JudgeProgram, LimitShortfall, ProbedLine, Ruling, RulingReason, SolutionFailure,
};
use crate::model::event::{Conclusion, NotAcceptedReason, Standing, Summary};
use crate::model::finding::{Advice, Finding, FlushAdvice};
use crate::model::flag::Flag;
use crate::model::label::{Breach, BreachKind, VerdictClasses};
use crate::model::outcome::CostUnit;
use crate::os::{CrashKind, ExitStatus, RationedResource};
use crate::text::{clip, count, figure, seconds};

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

impl Display for Ruling {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.reason {
            RulingReason::Said(words) => f.write_str(words),
            RulingReason::Unsaid(program) if self.is_accepted() => {
                write!(f, "{program} accepted the solution")
            }
            RulingReason::Unsaid(program) => write!(f, "{program} rejected the solution"),
            RulingReason::Fault { fault: fault @ JudgeFault::Mistake { .. }, .. } => {
                write!(f, "the judge {fault}")
            }
            RulingReason::Fault { program, fault, input_was_empty } => {
                write!(f, "{program} {fault}")?;
                if *input_was_empty {
                    write!(f, " (its input file was empty; see {})", Flag::Input)?;
                }
                Ok(())
            }
            RulingReason::Departed { line, expected, sent } => {
                match expected {
                    Some(text) => write!(f, "line {line} of the transcript is `{text}`, but ")?,
                    None => write!(f, "the transcript ends at line {line}, but ")?,
                }
                match sent {
                    Some(text) => write!(f, "the solution sent `{text}`"),
                    None => f.write_str("the solution's output ended"),
                }
            }
            RulingReason::Differs { token, expected, found } => {
                match found {
                    Some(text) => write!(f, "token {token} of the output is `{text}`, but ")?,
                    None => write!(f, "the output ends before token {token}, but ")?,
                }
                match expected {
                    Some(text) => write!(f, "the answer has `{text}`"),
                    None => f.write_str("the answer ends before it"),
                }
            }
            RulingReason::NoAcceptMatch { last_words } => {
                write!(f, "no line of the judge's own matches {}", Flag::AcceptIf)?;
                if let Some(words) = last_words {
                    write!(f, "; it said `{}`", clip(words, 200))?;
                }
                Ok(())
            }
            RulingReason::ScoredAsWrong(score) => write!(
                f,
                "the judge gave the score {}, as it does for spoiled answers",
                figure(*score)
            ),
            RulingReason::OtherLines(line) => write!(
                f,
                "the output has the answer's tokens, but its line {line} has other ones than the answer's"
            ),
            RulingReason::Equal => f.write_str("the output is the answer"),
            RulingReason::Followed => f.write_str("the solution follows the whole transcript"),
            RulingReason::Unjudged => f.write_str("the solution exited with status 0"),
        }
    }
}

impl Display for JudgeProgram {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Interactor => "the interactor",
            Self::Checker => "the checker",
            Self::Manager => "the manager",
            Self::Tool => "the tool",
        })
    }
}

/// The text follows the name of the program, as in "the interactor printed no score".
impl Display for JudgeFault {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let quoted = |said: &Option<String>| {
            said.as_ref().map(|said| format!(": {said}")).unwrap_or_default()
        };
        match self {
            Self::Died(status) => status.fmt(f),
            Self::Exception { text, kind: ExceptionKind::EndOfInput } => write!(
                f,
                "crashed: {text} (if the solution's output has ended, that is for the interactor to reject)"
            ),
            Self::Exception { text, kind: ExceptionKind::Arguments(dialect) } => {
                write!(f, "crashed: {text} (it was called in the {} dialect)", dialect.name())
            }
            Self::Exception { text, kind: ExceptionKind::Other } if lacks_kit(text) => write!(
                f,
                "crashed: {text} (a one-file judge begins with `from colloq.judge import *`)"
            ),
            Self::Exception { text, kind: ExceptionKind::Other } => write!(f, "crashed: {text}"),
            Self::UnknownStatus { code, dialect, said } => {
                let name = dialect.name();
                let said = quoted(said);
                write!(
                    f,
                    "exited with status {code}, which is no verdict in the {name} dialect{said}"
                )
            }
            Self::Failed(words) => write!(f, "failed: {words}"),
            Self::NeverJudged { status, said } => {
                write!(
                    f,
                    "{status} before it said or read anything, so it has not judged{}",
                    quoted(said)
                )
            }
            Self::Overran(overrun @ JudgeOverrun::MemoryMib(_)) => {
                write!(f, "{overrun} ({})", Flag::JudgeMemoryLimit)
            }
            Self::Overran(overrun @ JudgeOverrun::Time(_)) => {
                write!(f, "{overrun} ({})", Flag::JudgeTimeLimit)
            }
            Self::Hangs { limit, silence } => write!(
                f,
                "hangs: it reached its limit of {} ({}), silent for the last {:.1} s",
                seconds(*limit),
                Flag::JudgeTimeLimit,
                silence.as_secs_f64()
            ),
            Self::NeverReads(mib) => {
                write!(f, "printed more than {mib} MiB, and never read the solution's output")
            }
            Self::PrintsForEver(limit) => write!(
                f,
                "hangs: it reached its limit of {} ({}), and kept printing without being asked",
                seconds(*limit),
                Flag::JudgeTimeLimit
            ),
            Self::AsksForTooManyPasses { allowed } => {
                write!(f, "asked for pass {}, but the problem allows {allowed}", allowed + 1)
            }
            Self::RejectedButWrote(file) => write!(f, "rejected the solution, but wrote {file}"),
            Self::Mistake { file, line: 0, text, .. } => {
                write!(f, "has a mistake in {file}: {text}")
            }
            Self::Mistake { file, line, is_exact, code, text } => {
                let preposition = if *is_exact { "at" } else { "after" };
                let code = clip(code, 100);
                write!(f, "has a mistake {preposition} {file}:{line}, `{code}`: {text}")
            }
            Self::DrawsDiffer(misfit) => {
                write!(f, "draws differently once it hears the solution ({misfit})")
            }
            Self::GaveNoReport => {
                f.write_str("ended without a verdict; it must reach its end, or call reject()")
            }
            Self::NoScore(text) if text.is_empty() => f.write_str("printed no score"),
            Self::NoScore(text) => write!(
                f,
                "printed `{text}`, which is no score; if that is for a checker, name it with {}",
                Flag::Checker
            ),
            Self::AcceptsButSays(text) => {
                write!(
                    f,
                    "came to its end, which accepts, but said `{text}`; call reject() to reject, or end its log with `accepted`"
                )
            }
            Self::WroteBothScores => f.write_str("wrote both score.txt and score_multiplier.txt"),
            Self::IllegalScore { file, text } => {
                write!(f, "wrote `{text}` in {file}, which is no legal score")
            }
        }
    }
}

/// Whether a Python exception says that one of the kit's usual first calls is undefined. The judge
/// has then probably not imported the kit.
fn lacks_kit(exception: &str) -> bool {
    ["size", "integer", "integers", "permutation", "tests", "say"]
        .iter()
        .any(|call| exception.contains(&format!("NameError: name '{call}' is not defined")))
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

impl Display for Breach {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let within = self.within.as_ref().map(|scope| format!(" in {scope}")).unwrap_or_default();
        let names = |classes: &VerdictClasses| {
            let verdicts = classes.iter().filter_map(|class| class.first());
            verdicts.map(Verdict::to_string).collect::<Vec<_>>().join(" or ")
        };
        // These describe the case that the breach cites. They are empty if it cites none.
        let (case, got, cause) = match &self.case {
            Some((name, cause)) => (name.as_str(), verdict_with_score(cause), cause.to_string()),
            None => Default::default(),
        };
        let cited = if self.case.is_some() {
            format!("; {case} got {got}: {cause}")
        } else {
            String::new()
        };
        match &self.kind {
            BreachKind::Error(error) => error.fmt(f),
            BreachKind::JudgeFailed => write!(f, "the judge failed on {case}: {cause}"),
            BreachKind::NoSuchCases => {
                write!(f, "its label names cases{within}, but there are none")
            }
            BreachKind::NotPermitted(permitted) => {
                let permitted = names(permitted);
                write!(f, "{case} got {got}, but only {permitted} is permitted{within}: {cause}")
            }
            BreachKind::ShortOfPoints => {
                write!(f, "{case} must get all its points{within}, but got {got}: {cause}")
            }
            BreachKind::Locked { group, requires } => {
                write!(f, "{group} must be accepted, but it requires {requires}{cited}")
            }
            BreachKind::Missing(required) => write!(f, "no case{within} got {}", names(required)),
            BreachKind::NoMessage(message) => {
                write!(f, "no judge message{within} holds `{message}`")
            }
            BreachKind::WrongWorstCase { label, subtask, has_others } => {
                let start = if *has_others {
                    format!("no subtask is {label}; in {subtask},")
                } else {
                    format!("{subtask} is not {label}:")
                };
                write!(f, "{start} the worst case is {case}, {got}: {cause}")
            }
            BreachKind::WrongOverall { verdict, wanted } => {
                write!(f, "the overall verdict is {verdict}, not {}{cited}", names(wanted))
            }
            BreachKind::NoPoints => write!(f, "it has no points{cited}"),
            BreachKind::FullScore => f.write_str("it is accepted in full"),
            BreachKind::ShortOfFullScore { score, full } => {
                write!(f, "its score is {}, not the full {}{cited}", figure(*score), figure(*full))
            }
            BreachKind::ProblemIsUnscored => {
                f.write_str("its label asks for a score, but the problem has none")
            }
            BreachKind::ScopeIsUnscored => {
                f.write_str("its label asks for the score of something that is no scored group")
            }
            BreachKind::WrongScore { group, score, wanted, is_range } => {
                let name = if group.is_empty() { "the whole problem" } else { group };
                let score = figure(*score);
                let [least, most] = wanted.map(figure);
                let wanted = if least == most { least } else { format!("{least} to {most}") };
                let source = if *is_range { "its `range` allows" } else { "expected" };
                write!(f, "its score on {name} is {score}; {source} {wanted}{cited}")
            }
        }
    }
}

/// A text such as `WA` or `AC with 0.5`.
fn verdict_with_score(cause: &Cause) -> String {
    match cause.score() {
        Some(score) => format!("{} with {}", cause.verdict(), figure(score.value)),
        None => cause.verdict().to_string(),
    }
}

impl CostUnit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cost => "cost",
            Self::Queries => "queries",
            Self::Exchanges => "exchanges",
        }
    }
}

impl Standing {
    /// Why the solution is not accepted. It is empty for an accepted solution.
    pub fn message(&self) -> String {
        match &self.not_accepted {
            Some(NotAcceptedReason::Case { name, cause }) => format!("{name}: {cause}"),
            Some(NotAcceptedReason::Error(error)) => error.to_string(),
            None => String::new(),
        }
    }

    /// Why the solution misses its label, or else why it is not accepted.
    pub fn remark(&self) -> String {
        let breaches = self.breaches();
        if breaches.is_empty() { self.message() } else { breaches.join("; ") }
    }

    /// A sentence for each way in which the solution misses its label.
    pub fn breaches(&self) -> Vec<String> {
        self.label.iter().flat_map(|label| &label.breaches).map(Breach::to_string).collect()
    }
}

impl Summary {
    pub fn message(&self) -> String {
        let Self { cases, passed, .. } = *self;
        match &self.conclusion {
            Conclusion::Interrupted => "interrupted".to_owned(),
            Conclusion::Error(error) => error.to_string(),
            Conclusion::Cases => {
                let plays = self.plays.map(|share| format!("; {share} failed")).unwrap_or_default();
                format!("{passed} of {} passed{plays}", count(cases, "case"))
            }
            Conclusion::StoppedEarly { of } => {
                format!("stopped at case {cases} of {of}; {} judges the rest", Flag::KeepGoing)
            }
            Conclusion::EmptyShard => "this shard has no case".to_owned(),
            Conclusion::Replayed => {
                let verb = if passed == cases { "follows" } else { "departs from" };
                format!("the solution {verb} the transcript; its answer was not judged")
            }
            Conclusion::Solutions { accepted, of } => {
                format!("{accepted} of {} accepted", count(*of, "solution"))
            }
            Conclusion::Labels { earned: 0, missed: 0, skipped: 0, unlabelled: others @ 1.. } => {
                format!("{} ran, and none has a label", count(*others, "submission"))
            }
            Conclusion::Labels { earned, missed, skipped, unlabelled } => {
                let mut text = format!("{earned} of {} earned", count(earned + missed, "label"));
                if *skipped > 0 {
                    text += &format!(", {skipped} skipped");
                }
                if *unlabelled > 0 {
                    text += &format!(", {unlabelled} without one");
                }
                text
            }
            Conclusion::NoFailure => self.stress.clone().unwrap_or_default().message_of_pass(cases),
            Conclusion::OneFailure { number, shrinking, share } => {
                message_of_failure(*number, *shrinking, *share)
            }
            Conclusion::Failures => {
                format!("{} of {} failed", cases - passed, count(cases, "case"))
            }
        }
    }
}

impl MergedSolution {
    /// Says whether the solution earns its label, and why it is not accepted.
    pub fn remark(&self) -> String {
        let mut parts = Vec::new();
        if let (Some(label), Some(matches)) = (&self.label, self.matches_label) {
            parts.push(format!("{} `{label}`", if matches { "earns" } else { "misses" }));
        }
        if !self.message.is_empty() {
            parts.push(self.message.clone());
        }
        parts.join("; ")
    }
}

impl MergedResults {
    /// The last line of `colloq report`, such as "1 of 3 solutions accepted, on 2 problems".
    pub fn conclusion(&self) -> String {
        let solutions = || self.solutions.iter();
        let accepted = solutions().filter(|merged| merged.verdict == Some(Verdict::Accepted));
        let mut text =
            format!("{} of {} accepted", accepted.count(), count(self.solutions.len(), "solution"));
        let problems = self.by_problem().len();
        if problems > 1 {
            text += &format!(", on {problems} problems");
        }
        if solutions().any(|merged| merged.matches_label.is_some()) {
            let missed = solutions().filter(|merged| merged.matches_label == Some(false)).count();
            text += &format!("; {} missed", count(missed, "label"));
        }
        if self.is_incomplete {
            text += "; the records are not complete";
        }
        text
    }
}

/// The text is such as `13 of 200 plays (6.5%)`.
impl Display for FailureShare {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let percent = 100.0 * self.failed as f64 / self.plays as f64;
        // A share that is not zero never shows as zero.
        let decimals =
            if percent > 0.0 { (1.0 - percent.log10().floor()).max(0.0) as usize } else { 0 };
        write!(f, "{} of {} ({percent:.decimals$}%)", self.failed, count(self.plays, "play"))
    }
}
