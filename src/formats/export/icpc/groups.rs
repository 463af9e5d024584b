//! The settings of an exported ICPC package's groups, which say how its cases add up to a score.

use crate::formats::IcpcVersion;
use crate::formats::export::finished::ProblemScoring;
use crate::formats::export::package_files::PackageFiles;

/// Whether subtasks are written with the legacy format's keys for a grader. problemtools reads no others,
/// even in the draft.
pub fn grades_subtasks(version: IcpcVersion) -> bool {
    version != IcpcVersion::Final2025
}

pub fn add_settings(files: &mut PackageFiles, scoring: &ProblemScoring, version: IcpcVersion) {
    match scoring {
        ProblemScoring::PassFail => {}
        ProblemScoring::SumOfCases if version == IcpcVersion::Legacy => {
            files.add_settings(
                "data/testdata.yaml",
                "on_reject: continue\ngrader_flags: ignore_sample\n",
            );
            // The two groups set their own flags, or they would inherit `ignore_sample`.
            files.add_settings("data/sample/testdata.yaml", "grader_flags: sum\n");
            files.add_settings("data/secret/testdata.yaml", "grader_flags: sum\n");
        }
        ProblemScoring::SumOfCases => files.add_settings(
            "data/secret/test_group.yaml",
            "max_score: unbounded\nscore_aggregation: sum\n",
        ),
        ProblemScoring::Subtasks { .. } if grades_subtasks(version) => {
            add_graded_subtasks(files, scoring)
        }
        ProblemScoring::Subtasks { has_shares, .. } => add_subtasks(files, scoring, *has_shares),
    }
}

fn add_subtasks(files: &mut PackageFiles, scoring: &ProblemScoring, has_shares: bool) {
    let total = scoring.total_points();
    files.add_settings(
        "data/secret/test_group.yaml",
        format!("max_score: {total}\nscore_aggregation: sum\n"),
    );
    let aggregation = if has_shares { "min" } else { "pass-fail" };
    for subtask in scoring.subtasks() {
        let (points, number) = (subtask.points, subtask.number);
        files.add_settings(
            format!("data/secret/{}/test_group.yaml", subtask.name()),
            format!(
                "max_score: {points}\nscore_aggregation: {aggregation}\n\
                 input_validator_args: [\"--group\", \"{number}\"]\n"
            ),
        );
    }
}

fn add_graded_subtasks(files: &mut PackageFiles, scoring: &ProblemScoring) {
    let total = scoring.total_points();
    files.add_settings(
        "data/testdata.yaml",
        format!("on_reject: continue\nrange: 0 {total}\ngrader_flags: ignore_sample\n"),
    );
    // The inner groups set their own flags, or they would inherit `ignore_sample`.
    files.add_settings("data/sample/testdata.yaml", "grader_flags: first_error\n");
    files.add_settings(
        "data/secret/testdata.yaml",
        "grader_flags: first_error accept_if_any_accepted\n",
    );
    for subtask in scoring.subtasks() {
        let (points, number) = (subtask.points, subtask.number);
        files.add_settings(
            format!("data/secret/{}/testdata.yaml", subtask.name()),
            format!(
                "on_reject: break\naccept_score: {points}\nrange: 0 {points}\ngrader_flags: min\n\
                 input_validator_flags: --group {number}\n"
            ),
        );
    }
}
