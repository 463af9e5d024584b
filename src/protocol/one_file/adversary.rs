//! A one-file judge as an adversary: it rejects an answer if it finds a rival of the secret.
//!
//! A rival is a secret that gets the same replies, and on which the judge rejects. `draws` proposes
//! them. A rival counts only once the solution's lines have been rejected in a real dialogue on it.

use std::sync::Arc;

use super::{DrawResult, OneFileJudge};
use crate::draws::draw::DrawKind;
use crate::draws::drawer::ValueOrigin;
use crate::draws::record::DrawRecord;
use crate::draws::scale::SizeLimits;
use crate::draws::search::rivals::{RivalResult, RivalWalk};
use crate::error::{Error, Result};
use crate::judge_api::rng::Rng;
use crate::judge_api::verdict::Verdict;
use crate::model::case::{Case, Input};
use crate::model::cause::Cause;
use crate::model::flag::Flag;
use crate::protocol::recorded::RecordedDialogue;
use crate::protocol::script::{self, ScriptEnding};
use crate::protocol::trial::{Assignment, Protocol, SolutionSide, Trial};

/// The tries for one case, times its values and lines, come to about this.
const EFFORT: u64 = 200_000;
const LEAST_TRIES: u64 = 8;
const MOST_TRIES: u64 = 500;

pub struct RivalAdversary(pub OneFileJudge);

impl Protocol for RivalAdversary {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        if trial.assignment.settings.direct {
            let (adversary, direct) = (Flag::Adversary, Flag::Direct);
            return Err(Error::input(format!(
                "{adversary} needs the transcript, which {direct} does not keep"
            )));
        }
        self.0.judge(trial)?;
        // A rival has the subtask of the case.
        let in_subtask =
            trial.outcome.subtask.map(|subtask| Self(self.0.in_subtask(subtask.number)));
        let adversary = in_subtask.as_ref().unwrap_or(self);
        if trial.outcome.cause.is_accepted()
            && let Some(rival) = adversary.find_rival(trial)?
            && !adversary.rule_on_rival(trial, rival)?
        {
            give_up(trial, "the judge rejected a secret only when it had seen others before");
        }
        Ok(())
    }
}

impl RivalAdversary {
    fn find_rival(&self, trial: &mut Trial<'_>) -> Result<Option<DrawRecord>> {
        let Assignment { case, settings, scheduler, .. } = trial.assignment;
        let (runner, limits) = (&mut trial.runners.judge, settings.judge_limits);
        let dialogue = RecordedDialogue::of(&trial.transcript);
        let (Some(dialogue), Some(record)) =
            (dialogue, self.0.record_of(case, runner, limits, scheduler)?)
        else {
            return Ok(give_up(trial, "a dialogue or its case is too long"));
        };
        // A real number that a person has written may have more decimals than colloq can draw.
        let may_be_rounded =
            !case.is_drawn && record.draws().any(|draw| draw.kind == DrawKind::Real);
        let record = Arc::unwrap_or_clone(Arc::new(record).with_picks(&trial.artifacts.picks));
        let length = record.value_count() as u64 + trial.transcript.lines;
        let tries = (EFFORT / length.max(1)).clamp(LEAST_TRIES, MOST_TRIES);
        let (mentions, rng) = (Arc::new(dialogue.mentions()), Rng::new(length));
        let mut walk = RivalWalk::new(record, mentions, tries, SizeLimits::default(), rng);
        self.0.try_rivals(&mut walk, &dialogue, runner, limits, scheduler)?;
        if walk.offer().is_some() {
            return Ok(give_up(trial, "the judge hung or died on an edited secret"));
        }
        match walk.result {
            RivalResult::NoneFound => Ok(None),
            RivalResult::Found(rival) => Ok(Some(rival)),
            RivalResult::JudgeVaries if may_be_rounded => {
                Ok(give_up(trial, "a real number in a case has too many decimals"))
            }
            RivalResult::JudgeVaries => Err(Error::input(format!(
                "{} needs a judge that repeats itself, but on case {} it did not reply in the same way again; \
                 if it has random numbers of its own, seed them with a draw",
                Flag::Adversary,
                case.name
            ))),
        }
    }

    /// Plays the solution's lines to a fresh judge on the rival. If that rejects them, its dialogue and
    /// its ruling become the trial's, and the result is true.
    fn rule_on_rival(&self, trial: &mut Trial<'_>, rival: DrawRecord) -> Result<bool> {
        let Assignment { settings, scheduler, .. } = trial.assignment;
        let (runner, origin) = (&mut trial.runners.judge, ValueOrigin::Edited(rival));
        let DrawResult::Whole(drawer) =
            self.0.draw(origin, runner, settings.judge_limits, scheduler)?
        else {
            return Ok(false);
        };
        let case_file = drawer.case_file();
        let case = Case::new(&trial.assignment.case.name, Input::text(&*case_file));
        let folder = runner.fresh_folder("script")?;
        let program = script::write(
            &folder,
            &trial.transcript,
            |_, line| Some(line.to_vec()),
            ScriptEnding::Exit,
        )?;
        let settings = script::settings_of(settings);
        let assignment = Assignment {
            solution: SolutionSide::Program(&program),
            case: &case,
            settings: &settings,
            listener: None,
            scheduler,
        };
        let mut replay = Trial::new(assignment, trial.runners);
        self.0.judge(&mut replay)?;
        let Trial { mut outcome, transcript, artifacts, .. } = replay;
        let verdict = outcome.cause.ruling().map(|ruling| ruling.verdict);
        if matches!(verdict, None | Some(Verdict::Accepted | Verdict::JudgeError)) {
            return Ok(false);
        }
        outcome.cause = Cause::OnRival(outcome.cause.into());
        outcome.usage = trial.outcome.usage;
        outcome.printed.solution_stderr =
            std::mem::take(&mut trial.outcome.printed.solution_stderr);
        (trial.outcome, trial.transcript) = (outcome, transcript);
        trial.artifacts.witness = artifacts.witness.or(Some(case_file));
        Ok(true)
    }
}

/// Warns that the search for a rival was cut short, and returns its lack of a result.
fn give_up(trial: &mut Trial<'_>, reason: &str) -> Option<DrawRecord> {
    let warning =
        format!("some answers may be guesses, since the search for a rival failed: {reason}");
    trial.outcome.warnings.push(warning);
    None
}
