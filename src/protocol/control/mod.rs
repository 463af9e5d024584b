//! Making sure that an acceptance by a judge outside any package is earned.
//!
//! Many such judges exit with 0 whatever they find. So unless a judge states its acceptance,
//! colloq runs a control: it plays the accepted dialogue again with the answer spoiled, and
//! trusts the exit status only if the judge then rejects.

mod assessment;
mod memory;
mod observed_judge;
mod refusal;
mod replays;
mod response;
pub mod script;
mod spoiling;

use std::sync::{Arc, Mutex};

use assessment::{Control, Trust};
use memory::{Topic, TrustMemory};
pub use observed_judge::ObservedJudge;
use response::JudgeResponse;
pub use spoiling::other_word;

use super::trial::{Assignment, Protocol, Trial};
use crate::build::Cache;
use crate::error::{ErrorContext, Result};
use crate::files::Fingerprint;
use crate::judge_api::verdict::Verdict;
use crate::model::cause::{Ruling, RulingReason};
use crate::model::flag::Flag;
use crate::model::limits::CaseSettings;

/// If a judge has rejected by its exit status under this many wordings of its acceptance, it is
/// taken to vary its log, and is not tested again.
const MOST_WORDINGS: u32 = 16;
/// An answer such as `! 1` for n = 1 has no well-formed alternative, so it tests a judge only
/// weakly. After this many weak controls, the judge's answers are taken to be all like that.
const MOST_WEAK_CONTROLS: u32 = 8;

/// A protocol whose acceptances are checked before they count.
pub struct AcceptanceChecker {
    judge: ObservedJudge,
    /// It is locked during a control, so that the other workers wait for the result.
    history: Mutex<ControlHistory>,
}

/// What the controls so far have shown.
struct ControlHistory {
    memory: TrustMemory,
    weak_controls: u32,
    trusted_wordings: u32,
}

impl ControlHistory {
    /// Remembers the result of a control, unless a later case may test the judge better.
    fn record(&mut self, topic: &Topic, trust: Trust, is_weak: bool) {
        if is_weak {
            self.weak_controls += 1;
            if self.weak_controls <= MOST_WEAK_CONTROLS {
                return;
            }
        }
        self.memory.remember(topic, trust);
        if trust == Trust::RejectsByStatus {
            self.trusted_wordings += 1;
            self.memory.remember(&Topic::RejectsByStatus, trust);
            if self.trusted_wordings == MOST_WORDINGS {
                self.memory.remember(&Topic::EveryAcceptance, trust);
            }
        }
    }
}

impl Protocol for AcceptanceChecker {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        let response = self.play(trial)?;
        if trial.assignment.settings.direct {
            self.confirm_direct(trial)
        } else {
            self.confirm(trial, &response)
        }
    }
}

impl AcceptanceChecker {
    /// `fingerprint` is a hash of the judge's programs and of its flags.
    pub fn new(judge: ObservedJudge, cache: Arc<Cache>, fingerprint: &Fingerprint) -> Self {
        let memory = TrustMemory::new(cache, fingerprint);
        let history = ControlHistory { memory, weak_controls: 0, trusted_wordings: 0 };
        Self { judge, history: Mutex::new(history) }
    }

    /// Plays the trial, and leaves in its outcome the ruling that the judge's own words amount to.
    fn play(&self, trial: &mut Trial<'_>) -> Result<JudgeResponse> {
        let response = self.judge.play(trial)?;
        if let Some(acceptance) = &response.evidence.contradicted_acceptance
            && !self.judge.has_stated_rule()
        {
            let case = &trial.assignment.case.name;
            return Err(refusal::of_contradiction(acceptance, &response, case));
        }
        let cause = &trial.outcome.cause;
        let may_be_accepted = cause.is_accepted() || self.judge.has_accept_rule();
        if !response.evidence.echoes.is_empty() && may_be_accepted && cause.ruling().is_some() {
            return replays::without_echoes(&self.judge, trial, response);
        }
        Ok(response)
    }

    /// Fails if the trial is accepted and nothing shows that the judge can reject. An acceptance
    /// that proves little gets a warning.
    fn confirm(&self, trial: &mut Trial<'_>, response: &JudgeResponse) -> Result<()> {
        if !trial.outcome.cause.is_accepted() {
            return Ok(());
        }
        if let Some(checker) = self.judge.forgotten_checker(response) {
            let case = &trial.assignment.case.name;
            return Err(refusal::of_forgotten_checker(checker, response, case));
        }
        if response.states_acceptance() {
            return Ok(());
        }
        let trust = self.trust(trial, response)?;
        if trust == Trust::RejectsByScore {
            let reason = RulingReason::ScoredAsWrong(response.score.unwrap_or_default());
            trial.outcome.cause = Ruling::new(Verdict::WrongAnswer, reason).into();
        }
        trial.outcome.warnings.extend(warning_on(trust, response));
        Ok(())
    }

    /// Without the relay, colloq sees neither a verdict in the dialogue nor an answer to spoil.
    /// So the case is played again with the relay, until the exit status is known to be enough.
    fn confirm_direct(&self, trial: &mut Trial<'_>) -> Result<()> {
        let has_stated_rule = self.judge.has_stated_rule();
        let may_be_unearned =
            trial.outcome.cause.is_accepted() && !self.judge.has_explicit_dialect();
        if !has_stated_rule && (!may_be_unearned || self.is_status_enough(trial)) {
            return Ok(());
        }
        let settings = CaseSettings { direct: false, ..*trial.assignment.settings };
        let assignment = Assignment { settings: &settings, ..trial.assignment };
        let mut relayed = Trial::new(assignment, trial.runners);
        relayed.memory = trial.memory;
        let response = self.play(&mut relayed)?;
        self.confirm(&mut relayed, &response)?;
        if !relayed.outcome.cause.is_accepted() || has_stated_rule {
            trial.outcome = relayed.outcome;
            trial.transcript = relayed.transcript;
            return Ok(());
        }
        // A judge that has stated its acceptance has not been tested yet. The test can spare later
        // cases the relay, but this acceptance stands whatever it shows.
        if response.evidence.is_explicit {
            let _ = self.trust(&mut relayed, &response);
        }
        trial.outcome.warnings.append(&mut relayed.outcome.warnings);
        if !self.is_status_enough(trial) {
            trial.outcome.warnings.push(format!(
                "the judge's exit status alone is no verdict, so under {} each accepted case is also played with the relay",
                Flag::Direct
            ));
        }
        Ok(())
    }

    fn is_status_enough(&self, trial: &Trial<'_>) -> bool {
        trial.lock_judge_facts(&self.history).memory.recall(&Topic::RejectsByStatus).is_some()
    }

    /// Finds out what the acceptance in this trial is worth. A control is run only if no earlier
    /// one speaks for it.
    fn trust(&self, trial: &mut Trial<'_>, real: &JudgeResponse) -> Result<Trust> {
        if real.failing_score().is_none()
            && let Some(trust) =
                trial.lock_judge_facts(&self.history).memory.recall(&Topic::EveryAcceptance)
        {
            return Ok(trust);
        }
        let edits = spoiling::edits_of(&trial.transcript).cannot("read the transcript")?;
        let topic = Topic::acceptances_like(real, &edits);
        let mut history = trial.lock_judge_facts(&self.history);
        if let Some(trust) = history.memory.recall(&topic) {
            return Ok(trust);
        }
        let is_weak = !edits.iter().any(|edit| edit.is_well_formed);
        let replays = trial.testing_judge(|trial| {
            replays::with_spoiled_answers(&self.judge, trial, real, edits)
        })?;
        let control =
            Control { real, replays: &replays, has_reject_rule: self.judge.has_reject_rule() };
        let trust = control.assess().map_err(|doubt| {
            let rejects_by_status = control.has_rejected_by_status()
                || history.memory.recall(&Topic::RejectsByStatus).is_some();
            trial.is_accepted_by_status_alone = rejects_by_status && !real.has_log();
            refusal::of_doubt(&doubt, real, &trial.assignment.case.name)
        })?;
        history.record(&topic, trust, is_weak);
        Ok(trust)
    }
}

/// The warning for an acceptance that counts, but proves less than the user may think.
fn warning_on(trust: Trust, response: &JudgeResponse) -> Option<String> {
    match trust {
        Trust::RejectsByStatus | Trust::RejectsInWords if !response.unchecked_output.is_empty() => {
            Some(format!(
                "the interactor rejects wrong answers by itself, but nothing checks its output file; if the problem has a checker, name it with {}",
                Flag::Checker
            ))
        }
        Trust::AcceptsEveryWellFormed => Some(
            "the judge rejects malformed answers, but it accepted every other answer that colloq tried, and says nothing".to_owned(),
        ),
        Trust::AcceptsEverything => Some(
            "the judge also accepts spoiled answers, and says nothing, so AC shows only that the dialogue came to its end".to_owned(),
        ),
        Trust::RejectsByStatus | Trust::RejectsInWords | Trust::RejectsByScore | Trust::OnlyFails => None,
    }
}
