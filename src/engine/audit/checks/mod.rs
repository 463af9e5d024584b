//! The ways of editing a right dialogue, one in each file, with the rules for what each proves.

mod answers;
mod junk;
mod limit_search;
mod malformed;
mod query_limit;
mod repeated_query;
mod replies;
mod stops;
mod trailing;
mod values;

use super::campaign::Campaign;
use super::grammar::Grammar;
use super::recording::Recording;
use crate::error::Result;
use crate::model::audit::MeasuredLimit;

/// Adds the suspects of every check to the campaign, and returns the query limits that it measured.
///
/// The checks that find the most come first, in case the time runs out. The early stops lead, since
/// many other edits also end too soon, and a crash is reported with the first edit that shows it. The
/// search for the limit comes last, since it takes long if there is none.
pub fn run_all<'a>(
    campaign: &mut Campaign<'a>,
    grammar: &Grammar,
    recordings: &'a [Recording],
) -> Result<Vec<MeasuredLimit>> {
    // An acceptance can be laid to an edit only if the judge treats the right dialogue alike each time,
    // and could mark the edit down.
    let all_score_zero = recordings.iter().all(Recording::scores_zero);
    let is_comparable =
        |one: &&Recording| one.is_repeatable && (all_score_zero || !one.scores_zero());
    let repeatable: Vec<&Recording> = recordings.iter().filter(is_comparable).collect();
    // A stub writes the solution's side, so nobody means to check its commands or its last line.
    let has_stub = campaign.examiner.judge.usual.has_stub();

    let stops = stops::play(campaign, grammar, recordings)?;
    let checked_answers = answers::check(campaign, grammar, &repeatable)?;
    let trailing = trailing::play(campaign, &repeatable)?;
    let takes_further_moves = trailing.takes_further_moves
        || recordings.iter().any(|one| grammar.ends_with_list_of_moves(&one.dialogue));
    let evidence = stops::AnswerEvidence { checked_answers, takes_further_moves };
    campaign.suspects.extend(stops.suspect(grammar, &evidence));
    if !has_stub {
        campaign.suspects.extend(trailing.suspect);
        junk::check(campaign, grammar, &repeatable)?;
    }
    replies::check(campaign, grammar, &repeatable)?;
    malformed::check(campaign, grammar, recordings, &evidence)?;
    query_limit::measure(campaign, grammar, &repeatable, &evidence)
}
