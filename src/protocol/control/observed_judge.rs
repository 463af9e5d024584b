//! Playing one dialogue to a judge outside any package, and collecting all that it says.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::refusal;
use super::response::{JudgeResponse, Reaction};
use crate::error::Result;
use crate::files;
use crate::judge_api::verdict::Verdict;
use crate::model::case;
use crate::model::cause::{Cause, JudgeProgram, Ruling, RulingReason};
use crate::model::dialect::{Dialect, StandaloneJudge, StatedRule};
use crate::model::judging::Judging;
use crate::model::outcome::Outcome;
use crate::model::transcript::Transcript;
use crate::protocol::excerpt;
use crate::protocol::judge_files::JudgeFiles;
use crate::protocol::judge_programs::JudgePrograms;
use crate::protocol::printed::{ClosingWords, ProgramOutput, WordReader};
use crate::protocol::rulings::exception::has_failed_assertion;
use crate::protocol::staging::SCRATCH_FOLDER;
use crate::protocol::trial::{Protocol, Trial};

/// A judge whose printed words count towards its ruling, and what the user has said of it.
pub struct ObservedJudge {
    protocol: Box<dyn Protocol + Sync>,
    dialect: Dialect,
    rule: Arc<StatedRule>,
    /// A checker reads the judge's output file, or that file is compared with an answer.
    is_output_checked: bool,
    /// The judge's working folder begins with files of its own, which are no words of a run.
    has_companions: bool,
    /// A program in the judge's folder whose name says that it is a checker.
    checker_beside: Option<PathBuf>,
}

impl ObservedJudge {
    /// `programs` are the built programs of `judging`.
    pub fn new(
        protocol: Box<dyn Protocol + Sync>,
        judge: &StandaloneJudge,
        judging: &Judging,
        programs: &JudgePrograms,
    ) -> Self {
        let is_compared = judge.dialect == Dialect::Compare && judge.rule.accept_if.is_none();
        let has_checker = judging.interactor().is_some() && judging.checker().is_some();
        Self {
            protocol,
            dialect: judge.dialect,
            rule: Arc::new(judge.rule.clone()),
            is_output_checked: is_compared || has_checker,
            has_companions: programs.iter().any(|program| program.files.companions.is_some()),
            checker_beside: judge.checker_beside.clone(),
        }
    }

    pub(super) fn has_accept_rule(&self) -> bool {
        self.rule.accept_if.is_some()
    }

    pub(super) fn has_reject_rule(&self) -> bool {
        self.rule.reject_if.is_some()
    }

    pub(super) fn has_stated_rule(&self) -> bool {
        self.has_accept_rule() || self.has_reject_rule()
    }

    /// Whether the dialect has no acceptance that a judge could give by default.
    pub(super) fn has_explicit_dialect(&self) -> bool {
        self.dialect.is_explicit()
    }

    /// The checker that lies beside the interactor, if the interactor has left it an output and
    /// the user has not said what accepts.
    pub(super) fn forgotten_checker(&self, response: &JudgeResponse) -> Option<&Path> {
        let is_needed = !response.unchecked_output.is_empty() && !self.has_accept_rule();
        if is_needed { self.checker_beside.as_deref() } else { None }
    }

    /// Plays the trial with a [`WordReader`], so that its outcome takes the judge's words into
    /// account.
    pub(super) fn play(&self, trial: &mut Trial<'_>) -> Result<JudgeResponse> {
        let files = JudgeFiles::as_left(&mut trial.runners.judge)?;
        let working_folder = trial.runners.judge.folder(SCRATCH_FOLDER)?;
        let case_copy = self.place_for_case_copy(trial.assignment.case, &working_folder);
        let places = self.places_with_words(&files, working_folder);
        let (rule, deadline) = (Arc::clone(&self.rule), trial.assignment.scheduler.deadline());
        let reader = Rc::new(WordReader::new(rule, self.dialect, places, case_copy, deadline));
        trial.word_reader = Some(Rc::clone(&reader));
        self.protocol.judge(trial)?;

        if self.dialect == Dialect::Grader {
            self.read_grader_words(trial, &reader, &files.output())?;
        }
        let outcome = &mut trial.outcome;
        let mut evidence = reader.evidence();
        if self.has_accept_rule() && !evidence.has_accept_match {
            reject_for_no_match(outcome, &evidence.closing);
        }
        // A grader whose output equals an answer file has said what the answer demands of it.
        evidence.is_explicit |= self.dialect == Dialect::Grader
            && outcome.cause.ruling().is_some_and(|ruling| ruling.reason == RulingReason::Equal);
        let unchecked_output = if self.dialect == Dialect::Testlib && !self.is_output_checked {
            excerpt::end_of(&files.output())
        } else {
            String::new()
        };
        Ok(JudgeResponse {
            reaction: reaction_in(outcome),
            evidence,
            score: outcome.score(),
            unchecked_output,
            has_read: outcome.judge_input.was_read,
        })
    }

    /// Where the judge finds a copy of the case under the case's own file name. Home-made judges
    /// often open their case by a fixed name, such as `input.txt`. A judge that follows an explicit
    /// dialect takes the path from its arguments, so it needs no copy.
    fn place_for_case_copy(&self, case: &case::Case, working_folder: &Path) -> Option<PathBuf> {
        if self.has_explicit_dialect() {
            return None;
        }
        Some(working_folder.join(case.input.path()?.file_name()?))
    }

    /// The files and folders in which the judge may leave words.
    fn places_with_words(&self, files: &JudgeFiles, working_folder: PathBuf) -> Vec<PathBuf> {
        let mut places = Vec::new();
        match self.dialect {
            Dialect::Icpc => places.push(files.feedback()),
            Dialect::Plain | Dialect::Assert | Dialect::Grader => {}
            // An output that is checked may be any text, so only a stated rule applies to it.
            _ if self.is_output_checked && !self.has_stated_rule() => {}
            _ => places.push(files.output()),
        }
        if !self.has_companions && !self.dialect.is_explicit() {
            places.push(working_folder);
        }
        places
    }

    /// Applies the stated rule to a grader. It is part of the solution's process, so its words are
    /// that process's output. Fails if it was accepted only because it printed nothing.
    fn read_grader_words(
        &self,
        trial: &mut Trial<'_>,
        reader: &WordReader,
        output: &Path,
    ) -> Result<()> {
        let Some(ruling) = trial.outcome.cause.ruling().cloned() else { return Ok(()) };
        let stdout = files::read(output, case::LARGEST_MIB)?;
        if ruling.reason == RulingReason::Equal && stdout.trim_ascii().is_empty() {
            return Err(refusal::of_empty_output(&trial.assignment.case.name));
        }
        if self.has_stated_rule() && ruling.is_accepted() {
            let stderr = &trial.outcome.printed.solution_stderr;
            reader.hear_both(&stdout, stderr);
            let program = JudgeProgram::Interactor;
            let printed =
                ProgramOutput::outside_dialogue(program, &excerpt::end_of(output), stderr);
            // The real transcript would make all these words look quoted from the solution.
            trial.outcome.cause = reader.rule(ruling, printed, &Transcript::default()).into();
        }
        Ok(())
    }
}

fn reaction_in(outcome: &Outcome) -> Reaction {
    match outcome.cause.ruling() {
        Some(ruling) if ruling.is_accepted() => Reaction::Accepted,
        Some(ruling) if !ruling.is_fault() => Reaction::Rejected,
        _ if has_failed_assertion(&outcome.printed.judge_stderr) => Reaction::FailedAssertion,
        _ => Reaction::Failed,
    }
}

/// Turns an acceptance into a rejection, because no line matches the user's pattern for one. This
/// waits for the end of the trial, since the words may come from a later pass or from the checker.
fn reject_for_no_match(outcome: &mut Outcome, closing: &ClosingWords) {
    let last_words = closing
        .last_lines
        .first()
        .or(closing.last_reply.as_ref())
        .or(closing.last_statistic.as_ref())
        .cloned();
    let rejection = Ruling::new(Verdict::WrongAnswer, RulingReason::NoAcceptMatch { last_words });
    let cause = outcome.cause.core_mut();
    match cause {
        Cause::Ruled { ruling, .. } if ruling.is_accepted() => *ruling = rejection,
        Cause::Failed { failure, ruling: Some(ruling) } if ruling.is_accepted() => {
            // A judge that got EOF has ruled on what the solution's failure left out, so the
            // failure stands. Otherwise the rejection came first.
            *cause = if outcome.judge_input.had_eof {
                Cause::Failed { failure: *failure, ruling: None }
            } else {
                Cause::Ruled { ruling: rejection, then: Some(*failure) }
            };
        }
        _ => {}
    }
}
