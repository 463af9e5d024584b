//! Queries that are asked again, in random order.
//!
//! An adaptive judge that forgets what it has said shows that only in an order that no right solution
//! uses. The check is left out where a changed reply is plainly part of the problem.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::repeated_query::with_first_queries;
use crate::engine::audit::campaign::{Campaign, TriedEdit};
use crate::engine::audit::dialogue::Exchange;
use crate::engine::audit::grammar::Grammar;
use crate::engine::audit::play::PlayEnding;
use crate::engine::audit::recording::Recording;
use crate::engine::audit::suspect::{DialogueEdit, Suspect, Symptom};
use crate::error::Result;
use crate::judge_api::rng::Rng;
use crate::model::audit::AuditKind;
use crate::model::transcript::TranscriptLine;

/// How many random orders are played with only some of a test's queries.
const PARTIAL_ORDERS: u64 = 4;

pub fn check<'a>(
    campaign: &mut Campaign<'a>,
    grammar: &Grammar,
    recordings: &[&'a Recording],
) -> Result<()> {
    let blocks = with_first_queries(grammar, recordings);
    let is_meant = blocks.iter().any(|(recording, block)| {
        let replies: Vec<_> = block.queries.iter().map(|query| query.replies.clone()).collect();
        recording.has_picks || contradictions(&block.queries, &replies).next().is_some()
    });
    if grammar.ends_with_move || is_meant {
        return Ok(());
    }
    let mut edits = Vec::new();
    for (recording, block) in &blocks {
        for queries in orders(&block.queries) {
            let script = recording.dialogue.spliced(block.range.clone(), queries.clone());
            let deed = "asks its queries again in another order".to_owned();
            let edit = DialogueEdit::well_formed(recording, script, deed);
            edits.push(((block.range.start, queries), edit));
        }
    }
    for tried in campaign.try_edits("queries in other orders", edits)? {
        if let Some(suspect) = suspect_in(&tried)? {
            campaign.suspects.push(suspect);
            break;
        }
    }
    Ok(())
}

/// Lists of queries in which each comes twice. The first list keeps the right dialogue's queries in
/// front. The others are no longer than that dialogue, so they fit even a tight limit.
fn orders(queries: &[Exchange]) -> Vec<Vec<Exchange>> {
    let shuffled = |queries: &[Exchange], rng: &mut Rng| {
        let mut queries = queries.to_vec();
        rng.shuffle(&mut queries);
        queries
    };
    let mut rng = Rng::new(queries.len() as u64);
    let half = queries.len().div_ceil(2);
    let mut firsts = vec![queries.to_vec(), shuffled(queries, &mut rng), queries[..half].to_vec()];
    firsts.extend((0..PARTIAL_ORDERS).map(|_| shuffled(queries, &mut rng)[..half].to_vec()));
    let mut orders = Vec::new();
    for first in firsts {
        let order = [first.clone(), shuffled(&first, &mut rng)].concat();
        if !orders.contains(&order) {
            orders.push(order);
        }
    }
    orders
}

/// For each query that was asked before, the index of its first asking and its own index.
fn repeats(queries: &[Exchange]) -> impl Iterator<Item = (usize, usize)> {
    let mut first_asked: BTreeMap<Vec<&[u8]>, usize> = BTreeMap::new();
    queries.iter().enumerate().filter_map(move |(index, query)| {
        let lines = query.said.iter().map(|line| line.text.trim_ascii()).collect();
        let first = *first_asked.entry(lines).or_insert(index);
        (first < index).then_some((first, index))
    })
}

/// The repeats that got a whole reply, and another one than the first time.
fn contradictions(
    queries: &[Exchange],
    replies: &[Vec<TranscriptLine>],
) -> impl Iterator<Item = (usize, usize)> {
    repeats(queries).filter(|&(first, second)| {
        replies[second].len() == queries[second].replies.len() && replies[second] != replies[first]
    })
}

/// The label has the index of the first query in the script, and the queries.
fn suspect_in<'a>(tried: &TriedEdit<'a, (usize, Vec<Exchange>)>) -> Result<Option<Suspect<'a>>> {
    let ((offset, queries), play) = (&tried.label, &tried.examination.play);
    if tried.examination.script != tried.edit.script {
        // The judge gave fewer lines than the script waited for, so its replies cannot be paired.
        return Ok(None);
    }
    let replies = &play.replies_to(&tried.edit.script)?[*offset..];
    let Some((first, second)) = contradictions(queries, replies).next() else { return Ok(None) };
    // The second reply may be a refusal, such as `-1` past the query limit. It is none if the judge
    // accepts in the end, or goes on to give some other reply that it has given before.
    let goes_on = repeats(queries).any(|(earlier, later)| {
        later > second
            && !replies[later].is_empty()
            && replies[later] == replies[earlier]
            && replies[later] != replies[second]
    });
    if play.ending != PlayEnding::Accepted && !goes_on {
        return Ok(None);
    }
    let mut edit = tried.edit.clone();
    for index in [first, second] {
        let exchange = Arc::make_mut(&mut edit.script.0[offset + index]);
        (exchange.replies, exchange.is_edited) = (replies[index].clone(), true);
    }
    edit.deed = format!("asks {} twice", queries[first].quoted());
    Ok(Some(Suspect { kind: AuditKind::ChangedReply, symptom: Symptom::Replies, edit }))
}
