//! The sentences for a judge's ruling, and for what a judge did wrong.

use std::fmt::{self, Display, Formatter};

use crate::model::cause::{
    ExceptionKind, JudgeFault, JudgeOverrun, JudgeProgram, Ruling, RulingReason,
};
use crate::model::flag::Flag;
use crate::text::{clip, figure, seconds};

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
