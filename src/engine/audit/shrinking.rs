//! Making a suspect's dialogue short, and confirming that it shows its symptom.

use super::campaign::AuditDeadline;
use super::dialogue::{Dialogue, Exchange};
use super::examiner::{Examination, Examiner};
use super::grammar::Grammar;
use super::suspect::{DialogueEdit, Suspect, Symptom};
use crate::engine::worker::Worker;
use crate::error::Result;

/// How many shorter dialogues are tried for one finding.
const MOST_ATTEMPTS: u32 = 40;
/// An attempt that still hangs takes a second or more, so a hang gets fewer.
const MOST_ATTEMPTS_AT_HANG: u32 = 3;

pub struct DialogueShrinker<'a> {
    pub examiner: &'a Examiner<'a>,
    pub grammar: &'a Grammar,
    pub deadline: &'a AuditDeadline,
}

impl DialogueShrinker<'_> {
    /// Shrinks the suspect, and plays it once more. Returns that play, or `None` if the symptom does
    /// not come back, so that no finding rests on chance.
    pub fn confirm(
        &self,
        worker: &mut Worker,
        suspect: &Suspect<'_>,
    ) -> Result<Option<Examination>> {
        let Suspect { symptom, edit, .. } = suspect;
        let look = |worker: &mut Worker, edit: &DialogueEdit<'_>| {
            self.examiner.look_for(*symptom, worker, edit, self.examiner.hang_time(edit.recording))
        };
        let shortest = DialogueEdit { script: self.shrink(worker, suspect)?, ..edit.clone() };
        match look(worker, &shortest)? {
            None if shortest.script != edit.script => look(worker, edit),
            confirmed => Ok(confirmed),
        }
    }

    /// Drops what follows the edit, and then ever smaller groups of the other exchanges.
    fn shrink(&self, worker: &mut Worker, suspect: &Suspect<'_>) -> Result<Dialogue> {
        let Suspect { symptom, edit, .. } = suspect;
        let time = edit.recording.judge_time();
        let first_crash = match symptom {
            Symptom::Crash => self.examiner.examine(worker, edit, time)?.crash,
            _ => None,
        };
        let mut attempts_left =
            if *symptom == Symptom::Overtime { MOST_ATTEMPTS_AT_HANG } else { MOST_ATTEMPTS };
        // It returns `None` when no further attempt may be made.
        let mut shows_symptom = |script: &Dialogue| -> Result<Option<bool>> {
            if attempts_left == 0 || !self.deadline.allows_more() {
                return Ok(None);
            }
            attempts_left -= 1;
            let attempt = DialogueEdit { script: script.clone(), ..edit.clone() };
            let found = self.examiner.look_for(*symptom, worker, &attempt, time)?;
            Ok(Some(found.is_some_and(|found| {
                let is_same_crash = match (&first_crash, &found.crash) {
                    (Some(first), Some(crash)) => first.is_like(crash),
                    _ => true,
                };
                is_same_crash && found.script == *script
            })))
        };

        let mut script = edit.script.clone();
        let last_edited = script.0.iter().rposition(|exchange| exchange.is_edited);
        if let Some(last) = last_edited.filter(|last| last + 1 < script.0.len())
            && !matches!(symptom, Symptom::Acceptance(_))
            && shows_symptom(&script.cut_before(last + 1))? == Some(true)
        {
            script = script.cut_before(last + 1);
        }
        let mut group = self.removable(&script, *symptom).len();
        while group > 0 {
            let mut kept = 0;
            loop {
                let removable = self.removable(&script, *symptom);
                let dropped =
                    &removable[kept.min(removable.len())..(kept + group).min(removable.len())];
                if dropped.is_empty() {
                    break;
                }
                let shorter = without(&script, dropped);
                match shows_symptom(&shorter)? {
                    Some(true) => script = shorter,
                    Some(false) => kept += group,
                    None => return Ok(script),
                }
            }
            group = if group == 1 { 0 } else { group.div_ceil(2) };
        }
        Ok(script)
    }

    /// The indices of the exchanges that may be dropped. An acceptance must keep its answers, or it
    /// would show another fault than its sentence says.
    fn removable(&self, script: &Dialogue, symptom: Symptom) -> Vec<usize> {
        let is_acceptance = matches!(symptom, Symptom::Acceptance(_));
        let answer = self.grammar.answer(script);
        let may_go = |index: usize, exchange: &Exchange| {
            let is_last_move = self.grammar.ends_with_move && answer.contains(&index);
            let is_query = self.grammar.is_query(exchange) && !is_last_move;
            !exchange.is_edited && (is_query || !is_acceptance)
        };
        script.spoken().filter(|&index| may_go(index, &script.0[index])).collect()
    }
}

/// The dialogue without the exchanges at these indices, which are in rising order.
fn without(script: &Dialogue, dropped: &[usize]) -> Dialogue {
    let kept = (0..script.0.len()).filter(|index| dropped.binary_search(index).is_err());
    Dialogue(kept.map(|index| script.0[index].clone()).collect())
}
