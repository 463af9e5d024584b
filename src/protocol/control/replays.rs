//! Playing a finished dialogue to its judge again, with some of the solution's lines changed.

use std::time::Duration;

use super::assessment::SpoiledReplay;
use super::observed_judge::ObservedJudge;
use super::refusal;
use super::response::JudgeResponse;
use super::script::{self, ScriptEnding};
use super::spoiling::AnswerEdit;
use crate::error::Result;
use crate::model::cause::Cause;
use crate::model::limits::CaseSettings;
use crate::protocol::trial::{Assignment, SolutionSide, Trial};

/// Finds out whether some deciding words are the judge's own, when the solution has sent them too.
/// The judge's own words come back in a replay that does not send them. The ruling of that replay
/// becomes the trial's, and its response is returned.
pub fn without_echoes(
    judge: &ObservedJudge,
    trial: &mut Trial<'_>,
    real: JudgeResponse,
) -> Result<JudgeResponse> {
    let echoes = &real.evidence.echoes;
    let deadline = trial.assignment.scheduler.deadline();
    // One long line may have to be searched for hundreds of echoes.
    let echoes_in_time = || echoes.iter().take_while(|_| !deadline.has_passed());
    let masked_line = |_, line: &[u8]| Some(mask(line, echoes_in_time()));
    let (cause, mut response) = replay(judge, trial, masked_line, ScriptEnding::Exit)?;
    // The masks also spoil a right dialogue, so a lost acceptance proves nothing.
    let has_lost_acceptance =
        real.evidence.has_echoed_accept_match && !response.evidence.has_accept_match;
    let has_ruled = response.is_accepted() || response.is_rejected();
    if has_lost_acceptance || !has_ruled {
        return Err(refusal::of_echo(&echoes[0], &trial.assignment.case.name));
    }
    // A control spoils the real dialogue, so it must compare with the real closing words.
    response.evidence.closing = real.evidence.closing;
    trial.outcome.cause = cause;
    Ok(response)
}

/// Replays the trial's dialogue once for each edit that can still show something.
pub fn with_spoiled_answers(
    judge: &ObservedJudge,
    trial: &mut Trial<'_>,
    real: &JudgeResponse,
    edits: Vec<AnswerEdit>,
) -> Result<Vec<SpoiledReplay>> {
    let mut replays: Vec<SpoiledReplay> = Vec::new();
    for edit in edits {
        // Once the judge has rejected, two questions are left: what it does with the other
        // well-formed answers, and whether a dialogue that it ended may have been cut short.
        let has_rejected = replays.iter().any(|replay| replay.response.is_rejected());
        let is_still_needed = (edit.is_well_formed && !edit.is_repeated)
            || (edit.is_omission() && real.has_last_reply());
        if has_rejected && !is_still_needed {
            continue;
        }
        let ending = if edit.is_repeated {
            ScriptEnding::RepeatLastLine
        } else if edit.is_addition() {
            ScriptEnding::Say(&edit.new)
        } else {
            ScriptEnding::Exit
        };
        let (_, mut response) =
            replay(judge, trial, |number, line| edit.apply(number, line), ending)?;
        if edit.is_omission() {
            // What the judge sent last is then its question, and no reply to an answer.
            response.evidence.closing.last_reply = None;
        }
        replays.push(SpoiledReplay { edit, response });
    }
    Ok(replays)
}

/// Plays the solution's side of the trial's dialogue from a script. See [`script::write`] for
/// `edit_line`.
fn replay(
    judge: &ObservedJudge,
    trial: &mut Trial<'_>,
    edit_line: impl Fn(u64, &[u8]) -> Option<Vec<u8>>,
    ending: ScriptEnding<'_>,
) -> Result<(Cause, JudgeResponse)> {
    let folder = trial.runners.judge.fresh_folder("script")?;
    let program = script::write(&folder, &trial.transcript, edit_line, ending)?;
    let settings = script_settings(trial.assignment.settings, trial.outcome.usage.wall);
    let solution = SolutionSide::Program(&program);
    let assignment =
        Assignment { solution, settings: &settings, listener: None, ..trial.assignment };
    let mut scripted = Trial::new(assignment, trial.runners);
    let response = judge.play(&mut scripted)?;
    Ok((scripted.outcome.cause, response))
}

/// A judge may loop for ever on a spoiled dialogue, so it gets little more time than the real dialogue took.
fn script_settings(real: &CaseSettings, real_wall: Duration) -> CaseSettings {
    let mut settings = script::settings_of(real);
    settings.limits.time += real_wall;
    settings.judge_limits.time = real.judge_limits.time.min(Duration::from_secs(3) + real_wall * 3);
    settings
}

/// Changes a line so that it no longer holds the first word of any echo. For example, `AC` becomes
/// `xC`.
fn mask<'a>(line: &[u8], echoes: impl Iterator<Item = &'a String>) -> Vec<u8> {
    let mut line = String::from_utf8_lossy(line).into_owned();
    for word in echoes.filter_map(|echo| echo.split(' ').next()) {
        let mut letters = word.chars();
        let new_initial = if letters.next() == Some('x') { 'z' } else { 'x' };
        line = line.replace(word, &format!("{new_initial}{}", letters.as_str()));
    }
    line.into_bytes()
}
