//! Finding out how a judge outside any package wants to be called, when the call has failed.
//!
//! Advice that only guesses sends people from one wrong dialect to the next. So colloq plays the
//! case in each other way, and advises only a way in which the judge has held a dialogue.

mod judge_call;

use std::sync::Mutex;
use std::time::Duration;

use judge_call::JudgeCall;

use super::interactor::Interactor;
use super::judge_files::JudgeFiles;
use super::tool::INPUT_PLACEHOLDER;
use super::trial::{Assignment, Protocol, SolutionSide, Trial};
use crate::error::{Error, Result};
use crate::judge_api::verdict::Verdict;
use crate::model::case::{Case, Input};
use crate::model::cause::{Cause, ExceptionKind, JudgeFault, RulingReason};
use crate::model::dialect::Dialect;
use crate::model::finding::Advice;
use crate::model::flag::Flag;

/// A judge that is called in a wrong way may loop, so each try gets only this much of its time.
const LONGEST_TRY: Duration = Duration::from_secs(3);

/// Wraps a protocol, and tries other calls of its judge if the first dialogue does not begin.
pub struct CallChecker {
    protocol: Box<dyn Protocol + Sync>,
    judge: Interactor,
    dialect: Dialect,
    /// It is locked while calls are tried, so that the other workers wait for the result.
    settled: Mutex<Option<SettledCall>>,
}

/// What is known of the way in which the judge wants to be called.
#[derive(Default)]
struct SettledCall {
    /// The flags of a better call. There are none if the user's call has worked, or if no other
    /// call does.
    better_flags: Option<String>,
}

/// A call in which the judge has held a dialogue.
struct WorkingCall {
    flags: String,
    has_accepted: bool,
}

impl Protocol for CallChecker {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        self.protocol.judge(trial)?;
        if trial.retry_with().is_some() {
            // The judge may only be slow to begin, which the next play will show.
            Ok(())
        } else if may_be_wrong_call(trial) {
            self.advise_better_call(trial)
        } else if trial.outcome.judge_input.is_case_unread {
            self.explain_unread_case(trial)
        } else {
            // The call works, so no later failure is blamed on it.
            trial.lock_judge_facts(&self.settled).get_or_insert_default();
            Ok(())
        }
    }
}

impl CallChecker {
    pub fn new(protocol: Box<dyn Protocol + Sync>, judge: Interactor, dialect: Dialect) -> Self {
        Self { protocol, judge, dialect, settled: Mutex::default() }
    }

    /// Returns the flags of a better call. `search` looks for them, unless an earlier case has
    /// settled the question.
    fn better_flags(
        &self,
        trial: &mut Trial<'_>,
        search: impl FnOnce(&mut Trial<'_>) -> Option<String>,
    ) -> Result<Option<String>> {
        let mut settled = trial.lock_judge_facts(&self.settled);
        if let Some(known) = &*settled {
            return Ok(known.better_flags.clone());
        }
        let better_flags = trial.testing_judge(|trial| Ok(search(trial)))?;
        *settled = Some(SettledCall { better_flags: better_flags.clone() });
        Ok(better_flags)
    }

    /// If another call works, a fault of the judge's gets that call as advice. Any other verdict
    /// would be unfair to the solution, so it becomes an error.
    fn advise_better_call(&self, trial: &mut Trial<'_>) -> Result<()> {
        let Some(flags) = self.better_flags(trial, |trial| self.find_better_flags(trial))? else {
            return Ok(());
        };
        let cause = trial.outcome.cause.core().clone();
        if cause.verdict() == Verdict::JudgeError {
            trial.outcome.cause = Cause::Advised(cause.into(), Advice::Flags(flags));
            return Ok(());
        }
        Err(Error::input(format!(
            "the judge read nothing from the solution in the {} dialect; it works with {flags}",
            self.dialect.name()
        )))
    }

    /// A tool that ignores its stdin plays a case of its own, in place of each of the user's. This
    /// fails if the tool takes the case as an argument instead, and otherwise warns.
    fn explain_unread_case(&self, trial: &mut Trial<'_>) -> Result<()> {
        let better_flags = self.better_flags(trial, |trial| {
            let mut calls = JudgeCall::all().into_iter().filter(JudgeCall::gives_case_path_to_tool);
            calls.find_map(|call| self.try_call(call, trial)).map(|working| working.flags)
        })?;
        if let Some(flags) = better_flags {
            return Err(Error::input(format!(
                "the tool did not read the case from its stdin; it works with {flags}"
            )));
        }
        trial.outcome.warnings.push(format!(
            "the tool did not read the case from its stdin, so it may have played one of its own; a {} of '{INPUT_PLACEHOLDER}' stands for the case's path",
            Flag::JudgeArg
        ));
        Ok(())
    }

    /// The flags of the first call in which the judge accepts, or else of the first that works.
    fn find_better_flags(&self, trial: &mut Trial<'_>) -> Option<String> {
        // A wrong call causes a deadlock only if the judge waits for its case on stdin.
        let is_deadlock = matches!(trial.outcome.cause.core(), Cause::Deadlock { .. });
        let mut first_working = None;
        for call in JudgeCall::all() {
            if call == JudgeCall::of(self.dialect) || (is_deadlock && !call.gives_case_on_stdin()) {
                continue;
            }
            let Some(working) = self.try_call(call, trial) else { continue };
            if working.has_accepted {
                return Some(working.flags);
            }
            first_working.get_or_insert(working.flags);
        }
        first_working
    }

    /// Plays the trial's case with this call. Returns `None` if the judge holds no dialogue.
    fn try_call(&self, call: JudgeCall, trial: &mut Trial<'_>) -> Option<WorkingCall> {
        let mut settings = *trial.assignment.settings;
        settings.judge_limits.time = settings.judge_limits.time.min(LONGEST_TRY);
        settings.direct = false;
        let given_case = trial.assignment.case;
        let drops_input = call.takes_no_case && !matches!(given_case.input, Input::None);
        let case = if drops_input { &Case::new(&given_case.name, Input::None) } else { given_case };
        let assignment =
            Assignment { case, settings: &settings, listener: None, ..trial.assignment };
        let mut attempt = Trial::new(assignment, trial.runners);
        call.protocol(&self.judge).judge(&mut attempt).ok()?;
        let verdict = attempt.outcome.cause.verdict();
        if verdict == Verdict::JudgeError || !attempt.outcome.judge_input.was_read {
            return None;
        }

        // If the judge has written an output and the case has an answer, the two should be
        // compared. The `testlib` dialect would not do that.
        let output = JudgeFiles::as_left(&mut attempt.runners.judge).ok()?.output();
        let has_written = output.metadata().is_ok_and(|metadata| metadata.len() > 0);
        if call.dialect == Dialect::Testlib
            && has_written
            && case.answer.is_some()
            && let Some(comparing) = self.try_call(JudgeCall::of(Dialect::Compare), trial)
        {
            return Some(comparing);
        }
        let mut flags = call.flags();
        if drops_input {
            flags += &format!(", and without {}", Flag::Input);
        }
        Some(WorkingCall { flags, has_accepted: verdict == Verdict::Accepted })
    }
}

/// Whether the outcome may come from a wrong call, and not from the solution or the case.
fn may_be_wrong_call(trial: &Trial<'_>) -> bool {
    if !matches!(trial.assignment.solution, SolutionSide::Program(_)) {
        return false;
    }
    let judge_input = trial.outcome.judge_input;
    let judge_got_nothing = !judge_input.was_read && !judge_input.had_eof;
    let cause = trial.outcome.cause.core();
    if let Cause::Deadlock { kind, .. } = cause {
        return trial.transcript.lines == 0 && kind.may_wait_for_case();
    }
    let Some(RulingReason::Fault { fault, .. }) = cause.ruling().map(|ruling| &ruling.reason)
    else {
        return judge_got_nothing;
    };
    match fault {
        JudgeFault::UnknownStatus { .. }
        | JudgeFault::NeverJudged { .. }
        | JudgeFault::NoScore(_)
        | JudgeFault::Exception { kind: ExceptionKind::Arguments(_), .. } => true,
        JudgeFault::Overran(_)
        | JudgeFault::Hangs { .. }
        | JudgeFault::PrintsForEver(_)
        | JudgeFault::NeverReads(_) => false,
        _ => judge_got_nothing,
    }
}
