//! Turns the results in events into the records that the JSON and CSV reports write.

use std::path::Path;

use super::console::without_colours;
use super::failure;
use super::shown_dialogue::ShownDialogue;
use crate::judge_api::verdict::Verdict;
use crate::model::event::{GroupResult, JudgedCase, Standing};
use crate::model::record::{CaseRecord, GroupRecord, SolutionRecord};

pub fn case_record(judged: &JudgedCase) -> CaseRecord {
    let JudgedCase { outcome, solution_log, judge_log, .. } = judged;
    CaseRecord {
        solution: Some(judged.solution.clone()),
        case: Some(judged.case.clone()),
        verdict: Some(outcome.cause.verdict()),
        message: outcome.cause.to_string(),
        queries: outcome.counts.queries,
        cost: outcome.counts.cost,
        budget: outcome.spending().and_then(|spending| spending.budget),
        size: outcome.size,
        exchanges: outcome.counts.exchanges,
        score: outcome.score(),
        cpu_ms: Some(outcome.usage.cpu.as_millis() as u64),
        wall_ms: Some(outcome.usage.wall.as_millis() as u64),
        memory_kib: Some(outcome.usage.memory_kib),
        input: judged.input.as_deref().map(path_text),
        transcript: judged.transcript.as_deref().map(path_text),
        stderr: unless_empty(&outcome.printed.solution_stderr),
        judge_stderr: unless_empty(&outcome.printed.judge_stderr),
        repeat: judged.repeat.clone(),
        test: outcome.cause.test().map(|(number, _)| number),
        secret: unless_empty(&failure::secret(outcome)),
        location: outcome.location().map(ToString::to_string),
        finding: outcome.findings.first().map(ToString::to_string),
        stderr_file: solution_log.as_ref().map(|log| path_text(&log.path)),
        judge_stderr_file: judge_log.as_ref().map(|log| path_text(&log.path)),
        number: judged.number,
        unbounded_score: outcome.unbounded_score,
        plays: outcome.plays.map(|share| share.plays),
        failed_plays: outcome.plays.map(|share| share.failed),
        needed: outcome
            .need
            .filter(|need| need.verdict == Verdict::Accepted)
            .map(|need| need.spent),
        subtask: outcome.subtask.map(|subtask| subtask.number),
        dialogue: end_of_dialogue(judged),
    }
}

fn end_of_dialogue(judged: &JudgedCase) -> Option<Vec<String>> {
    if judged.excerpt.lines.is_empty() {
        return None;
    }
    let shown = ShownDialogue { excerpt: &judged.excerpt, test: None }.lines();
    Some(without_colours(&shown).lines().map(str::to_owned).collect())
}

pub fn solution_record(standing: &Standing) -> SolutionRecord {
    let label = standing.label.as_ref();
    SolutionRecord {
        solution: standing.solution.clone(),
        expected: label.and_then(|label| unless_empty(&label.label)),
        verdict: standing.verdict,
        matches: label.and_then(|label| label.matches),
        message: standing.remark(),
        cases: standing.cases,
        passed: standing.passed,
        score: standing.score,
        groups: standing.groups.iter().map(group_record).collect(),
        warnings: label.iter().flat_map(|label| &label.warnings).map(ToString::to_string).collect(),
        subtotals: standing.subtotals.clone(),
        unbounded_score: standing.unbounded_score(),
    }
}

pub fn group_record(group: &GroupResult) -> GroupRecord {
    GroupRecord {
        group: group.name.clone(),
        verdict: Some(group.grade.verdict),
        cases: group.cases,
        passed: group.passed,
        score: group.grade.score,
        full_score: group.full_score,
    }
}

fn path_text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

fn unless_empty(text: &str) -> Option<String> {
    if text.is_empty() { None } else { Some(text.to_owned()) }
}
