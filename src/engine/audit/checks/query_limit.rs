//! Measuring how many queries the judge accepts, and playing the dialogues around that limit.

use super::limit_search::{LimitLead, LimitSearch, QUICK_LIMIT, SearchedLimit};
use super::repeated_query::{RepeatedQuery, with_first_queries};
use super::stops::AnswerEvidence;
use crate::engine::audit::campaign::Campaign;
use crate::engine::audit::dialogue::{Dialogue, Exchange};
use crate::engine::audit::grammar::{Grammar, QueryBlock};
use crate::engine::audit::recording::Recording;
use crate::engine::audit::suspect::{DialogueEdit, Suspect, Symptom};
use crate::error::Result;
use crate::model::audit::{AuditKind, MeasuredLimit};
use crate::model::event::Event;

/// Measures the limit with up to three queries of each recording, since queries may have prices.
pub fn measure<'a>(
    campaign: &mut Campaign<'a>,
    grammar: &Grammar,
    recordings: &[&'a Recording],
    evidence: &AnswerEvidence<'_>,
) -> Result<Vec<MeasuredLimit>> {
    let Campaign { engine, examiner, deadline, .. } = *campaign;
    let blocks = with_first_queries(grammar, recordings);
    let dialogues = dialogues_to_fill(campaign, grammar, &blocks)?;
    let mut candidates =
        blocks.iter().zip(&dialogues).flat_map(|((recording, block), dialogue)| {
            let repeated =
                |query| RepeatedQuery { recording, dialogue, block, query, keeps_queries: false };
            varied_queries(grammar, block).into_iter().map(repeated)
        });
    engine.send(&Event::Status("measuring the query limit"))?;
    let search_all = |candidates: Vec<_>, earlier_limit| {
        engine.pool.map(candidates.into_iter(), |worker, repeated| {
            let leads = Vec::new();
            LimitSearch { examiner, deadline, grammar, worker, repeated, earlier_limit, leads }
                .run()
        })
    };
    let mut found = search_all(Vec::from_iter(candidates.next()), None)?;
    let first_limit = found.first().and_then(|searched| searched.limit.clone());
    if first_limit.as_ref().is_none_or(|limit| limit.is_limit && limit.accepted <= QUICK_LIMIT) {
        found.extend(search_all(candidates.collect(), first_limit.map(|limit| limit.accepted))?);
    }

    let (mut limits, mut all_leads) = (Vec::<MeasuredLimit>::new(), Vec::new());
    for SearchedLimit { limit, leads } in found {
        all_leads.extend(leads);
        let is_known = |new: &MeasuredLimit| {
            limits.iter().any(|known| known.case == new.case && known.accepted == new.accepted)
        };
        if let Some(limit) = limit
            && !is_known(&limit)
        {
            limits.push(limit);
        }
    }
    follow_leads(campaign, grammar, all_leads, evidence).map(|()| limits)
}

/// For each recording, the dialogue in which a query is to be repeated. Several tests may share one
/// budget, so the later tests lose their queries, if the judge accepts that.
fn dialogues_to_fill<'a>(
    campaign: &mut Campaign<'a>,
    grammar: &Grammar,
    blocks: &[(&'a Recording, QueryBlock)],
) -> Result<Vec<Dialogue>> {
    let mut dialogues =
        Vec::from_iter(blocks.iter().map(|(recording, _)| recording.dialogue.clone()));
    let mut edits = Vec::new();
    for (number, (recording, block)) in blocks.iter().enumerate() {
        let mut script = recording.dialogue.clone();
        let later = script.0.split_off(block.range.end);
        script.0.extend(later.into_iter().filter(|exchange| !grammar.is_query(exchange)));
        if script != recording.dialogue && !grammar.ends_with_move {
            let deed = "asks nothing after its first test".to_owned();
            edits.push((number, DialogueEdit::new(recording, script, deed)));
        }
    }
    for tried in campaign.try_edits("later tests without queries", edits)? {
        if tried.examination.play.is_passed() && tried.examination.script == tried.edit.script {
            dialogues[tried.label] = tried.edit.script;
        }
    }
    Ok(dialogues)
}

/// Plays the dialogues that the searches have left. The campaign notes any crash among them by itself.
fn follow_leads<'a>(
    campaign: &mut Campaign<'a>,
    grammar: &Grammar,
    leads: Vec<(LimitLead, DialogueEdit<'a>)>,
    evidence: &AnswerEvidence<'_>,
) -> Result<()> {
    let tried = campaign.try_edits("dialogues at the query limit", leads)?;
    let unanswered = tried.iter().filter(|one| {
        one.label == LimitLead::EarlyAcceptance
            && evidence.needs_answer(grammar, one.edit.recording)
    });
    campaign.suspect_first_accepted(AuditKind::NoAnswer, unanswered);
    let stall = tried
        .iter()
        .find(|one| one.label == LimitLead::Stall && one.examination.play.has_stalled());
    if let Some(stall) = stall
        && campaign.suspects.iter().all(|known| known.symptom != Symptom::Overtime)
    {
        let edit = stall.edit.clone();
        campaign.suspects.push(Suspect { kind: AuditKind::Hang, symptom: Symptom::Overtime, edit });
    }
    Ok(())
}

/// The first and the last query, and one of another kind or from the middle.
fn varied_queries<'b>(grammar: &Grammar, block: &'b QueryBlock) -> Vec<&'b Exchange> {
    let queries = &block.queries;
    let (first, last) = (&queries[0], &queries[queries.len() - 1]);
    let of_other_kind = queries.iter().find(|one| grammar.mark_of(one) != grammar.mark_of(first));
    let mut chosen: Vec<&Exchange> = Vec::new();
    for query in [first, of_other_kind.unwrap_or(&queries[queries.len() / 2]), last] {
        if chosen.iter().all(|known| known.said != query.said) {
            chosen.push(query);
        }
    }
    chosen
}
