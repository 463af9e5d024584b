//! Files each solution of an exported ICPC package under the label that it earns.

use crate::error::Result;
use crate::formats::IcpcVersion;
use crate::formats::export::finished::{FinishedProblem, FinishedSolution};
use crate::formats::export::package_files::PackageFiles;
use crate::formats::export::programs::quoted;
use crate::judge_api::verdict::Verdict;
use crate::model::label;

const PARTIAL_FOLDER: &str = "partially_accepted";

pub fn add(
    files: &mut PackageFiles,
    problem: &FinishedProblem,
    version: IcpcVersion,
) -> Result<()> {
    let mut stated_scores = String::new();
    for solution in &problem.solutions {
        let Some(folder) = folder(solution, version) else {
            let name = &solution.name;
            let note = format!(
                "{name} is left out, since the legacy format has no folder for its verdicts"
            );
            files.notes.push(note);
            continue;
        };
        let place = format!("{folder}/{}", solution.file_name);
        let path = format!("submissions/{place}");
        files.add_solution(&path, &*solution.text)?;
        files.notes.push(problem.filing_note(solution, &path));
        match solution.score {
            Some(score) if !solution.is_unsteady => {
                stated_scores += &format!("{}:\n  score: {}\n", quoted(&place), score_range(score));
            }
            // The format gives this folder no meaning, so its submissions need a rule of their own.
            _ if folder == PARTIAL_FOLDER => {
                stated_scores += &format!("{}:\n  required: [AC]\n", quoted(&place));
                if let Some(most) = most_points(problem, solution) {
                    stated_scores += &format!("  score: [0, {most}]\n");
                }
            }
            _ => {}
        }
    }
    if version == IcpcVersion::Final2025 && !stated_scores.is_empty() {
        files.add_settings("submissions/submissions.yaml", stated_scores);
    }
    Ok(())
}

/// The most that a partial solution with a varying score can earn, if the problem has subtasks. It is
/// sure to fail again each subtask that it has failed, and never to get the full score.
fn most_points(problem: &FinishedProblem, solution: &FinishedSolution) -> Option<f64> {
    let subtasks = problem.scoring.subtasks().iter().zip(&solution.groups);
    let passed = subtasks.filter(|(_, group)| group.failures.is_empty());
    let points = passed.map(|(subtask, _)| subtask.points).reduce(|sum, points| sum + points)?;
    Some(f64::min(points as f64, problem.scoring.total_points() as f64 - 0.001))
}

/// A whole score is stated exactly. Any other gets a range, since systems round differently.
fn score_range(score: f64) -> String {
    if score.fract() == 0.0 {
        return score.to_string();
    }
    let thousandths = (score * 1000.0).round();
    format!("[{}, {}]", (thousandths - 1.0).max(0.0) / 1000.0, (thousandths + 1.0) / 1000.0)
}

/// The folder under `submissions` whose label fits the solution, if the format has one.
fn folder(solution: &FinishedSolution, version: IcpcVersion) -> Option<&'static str> {
    if solution.is_right {
        Some("accepted")
    } else if solution.groups.iter().any(|group| group.failures.is_empty()) {
        Some(PARTIAL_FOLDER)
    } else if solution.fails_only_with(label::WA) {
        Some("wrong_answer")
    } else if solution.fails_only_with(&[Verdict::RuntimeError]) {
        Some("run_time_error")
    } else if version == IcpcVersion::Legacy {
        // The legacy format has no folder for any rejection. A deadlock can go under the time
        // limit, because it exceeds every limit. A slow run cannot, because that label promises a
        // safety margin which was not measured.
        solution.fails_only_with(&[Verdict::IdleLimit]).then_some("time_limit_exceeded")
    } else {
        Some("rejected")
    }
}
