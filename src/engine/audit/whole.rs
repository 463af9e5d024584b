//! The steps of a whole audit, from recording the right dialogues to saving the findings.

use std::time::Duration;

use super::campaign::{AuditDeadline, Campaign};
use super::examiner::{Examination, Examiner};
use super::grammar::Grammar;
use super::recording::Recording;
use super::request::AuditRequest;
use super::saving::FindingSaver;
use super::shrinking::DialogueShrinker;
use super::suspect::Suspect;
use super::{abridging, baseline, checks, right_solution};
use crate::engine::solutions::BuiltSolution;
use crate::engine::worker::Worker;
use crate::error::{Error, Result};
use crate::model::audit::{AuditFinding, AuditKind, AuditResult};
use crate::model::event::Event;
use crate::model::flag::Flag;
use crate::text::count;

/// No further attempt to shrink a finding is made after this long.
const SHRINKING_TIME: Duration = Duration::from_secs(10);
const STUB_WARNING: &str = "the audit speaks in place of the stub, so a crash may need a solution that writes to the stub's channel itself";

/// `solution` is the one that the user has named, if any.
pub fn audit(
    request: &AuditRequest<'_>,
    examiner: &Examiner<'_>,
    solution: Option<BuiltSolution>,
    saver: &FindingSaver<'_>,
) -> Result<AuditResult> {
    let engine = saver.engine;
    let (solution, mut recorded) =
        right_solution::record(engine, &examiner.judge.usual, solution, &saver.cases.recipes)?;
    let grammar = Grammar::of(&Vec::from_iter(recorded.accepted.iter().map(|one| &one.dialogue)));
    for recording in &mut recorded.accepted {
        recording.dialogue = grammar.split(&recording.dialogue);
    }

    engine.send(&Event::Status("playing the right dialogues again"))?;
    let deadline = AuditDeadline::after(request.time);
    let establish = |worker: &mut Worker, whole| {
        let abridged = abridging::abridged(examiner, worker, &grammar, whole)?;
        baseline::establish(examiner, worker, abridged.as_ref().unwrap_or(whole))
    };
    let (right, examinations): (Vec<Recording>, Vec<_>) =
        engine.pool.map(recorded.accepted.iter(), establish)?.into_iter().unzip();
    // A crash on a right dialogue must be confirmed with the checks, although its edits get none.
    let checked =
        Vec::from_iter(right.iter().map(|one| Recording { passes_checks: true, ..one.clone() }));
    let mut campaign = Campaign::new(engine, examiner, &deadline);
    if let Some((recording, fault)) = &recorded.faulty {
        repeat_fault(&mut campaign, recording, fault)?;
    }
    for (recording, examination) in checked.iter().zip(&examinations) {
        if !examination.fails_checks_at_start {
            campaign.note_faults(&baseline::unchanged(recording), examination);
        }
    }
    let limits = checks::run_all(&mut campaign, &grammar, &right)?;

    let left_out =
        recorded.left_out_cases.first().map(|first| format!("a case was left out: {first}"));
    let mut warnings = Vec::from_iter(left_out);
    warnings.extend(warning_on(&right));
    warnings.extend(examinations.iter().find_map(warning_on_checks));
    warnings.extend(campaign.warnings());
    if examiner.judge.usual.has_stub()
        && campaign.suspects.iter().any(|suspect| suspect.kind == AuditKind::Crash)
    {
        warnings.push(STUB_WARNING.to_owned());
    }
    let is_complete = campaign.is_complete() && !right.is_empty();
    let findings = confirm(examiner, &grammar, saver, campaign.suspects, &mut warnings)?;
    Ok(AuditResult {
        findings,
        limits,
        solution: Some(solution),
        cases: right.len() as u64 + u64::from(recorded.faulty.is_some()),
        is_complete,
        warnings,
        ..AuditResult::default()
    })
}

/// Makes a suspect of the dialogue in which the judge failed against the right solution. If a script
/// cannot bring that about again, the fault is returned as an error, so that it is not passed over.
fn repeat_fault<'a>(
    campaign: &mut Campaign<'a>,
    recording: &'a Recording,
    fault: &Error,
) -> Result<()> {
    let (examiner, edit) = (campaign.examiner, baseline::unchanged(recording));
    let time = examiner.hang_time(recording);
    campaign.note_faults(&edit, &examiner.examine(&mut Worker::default(), &edit, time)?);
    if campaign.suspects.is_empty() {
        return Err(fault.clone().with_hint("it did not fail when that was played again"));
    }
    Ok(())
}

/// Says which checks could not be made with these right dialogues.
fn warning_on(right: &[Recording]) -> Option<String> {
    let reason = if right.is_empty() {
        "the judge accepted no dialogue, so none was edited"
    } else if right.iter().all(|recording| !recording.is_repeatable) {
        "the judge does not repeat its replies when a dialogue is played again, so the audit could look only for crashes, hangs and a missing answer"
    } else if right.iter().all(Recording::scores_zero) {
        "the solution scores 0, so no edit could score less, and the audit could look only for crashes and hangs"
    } else {
        return None;
    };
    Some(reason.to_owned())
}

/// Says why the edits of a right dialogue were played without sanitizers, unless a finding says it.
fn warning_on_checks(examination: &Examination) -> Option<String> {
    let reason = if examination.fails_checks_at_start {
        format!("fails a run-time check before its first line, as with a wrong {}", Flag::Dialect)
    } else if examination.was_slow && examination.crash.is_none() {
        "was too slow on a right dialogue".to_owned()
    } else {
        return None;
    };
    Some(format!("the judge {reason}, so some edits were played without sanitizers"))
}

/// Shrinks the suspects, and saves those whose symptom comes back.
fn confirm(
    examiner: &Examiner<'_>,
    grammar: &Grammar,
    saver: &FindingSaver<'_>,
    mut suspects: Vec<Suspect<'_>>,
    warnings: &mut Vec<String>,
) -> Result<Vec<AuditFinding>> {
    let engine = saver.engine;
    suspects.sort_by_key(|suspect| suspect.kind);
    engine.send(&Event::Status(&format!("shrinking {}", count(suspects.len(), "finding"))))?;
    let deadline = &AuditDeadline::after(SHRINKING_TIME);
    let shrinker = DialogueShrinker { examiner, grammar, deadline };
    let confirmed =
        engine.pool.map(suspects.iter(), |worker, suspect| shrinker.confirm(worker, suspect))?;
    let mut findings: Vec<AuditFinding> = Vec::new();
    for (suspect, examination) in suspects.iter().zip(confirmed) {
        let kind = suspect.kind;
        let Some(examination) = examination else {
            warnings.push(format!(
                "when the solution {}, there was a sign of `{}` that did not come back",
                suspect.edit.deed,
                kind.name()
            ));
            continue;
        };
        let number = findings.iter().filter(|finding| finding.kind == kind).count() + 1;
        let (name, waited) =
            (format!("{}-{number}", kind.name()), examiner.hang_time(suspect.edit.recording));
        findings.push(saver.save(&name, suspect, examination, waited)?);
    }
    Ok(findings)
}
