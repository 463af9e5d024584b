//! Writes a Python judge as a testing tool, with which contestants try a solution.

use std::time::Duration;

use super::programs::{ExportedAbilities, ExportedRole, python_call, python_file, quoted};
use crate::judge_api::serve::ServedDialect;
use crate::protocol::one_file::JudgeSource;

const DRIVER: &str = include_str!("../../../kits/exports/testing_tool.py");

const INSTRUCTIONS: &str = "\
#
# This tool tries a solution on one case:
#
#     python3 testing_tool.py -f CASE COMMAND...
#
# For example, `python3 testing_tool.py -f 1.in ./a.out`. Without -f, it plays the sample,
# whose case file `--print-sample` shows. The judge is at the end of this file.
# Passing here does not promise that the contest's judge accepts.

";

/// `sample` is the text of the case that the tool plays if it is given no other.
pub fn program(source: &JudgeSource, sample: &str, time_limit: Duration) -> String {
    let role = ExportedRole::Interactor(ServedDialect::Icpc);
    let judge = python_call(source, role, ExportedAbilities::ALL);
    let (sample, seconds) = (quoted(sample), time_limit.as_secs_f64());
    let ending = format!("\n{DRIVER}\n\n_main_of_tool(lambda: {judge}, {sample}, {seconds:?})");
    python_file(INSTRUCTIONS, source, &ending)
}
