//! The programs that are made of a judge: an interactor, a manager and an input validator. Each is one
//! file that runs without colloq.

use std::path::Path;

use super::writing::EXPORT_MARK;
use crate::files;
use crate::formats::one_file::{CPP_KIT, PYTHON_KIT, without_include};
use crate::judge_api::serve::ServedDialect;
use crate::model::subtask::DeclaredSubtask;
use crate::problems::{Builtin, export};
use crate::protocol::one_file::JudgeSource;

/// The checks of draws that colloq makes itself, for an export, which must do without it.
const PYTHON_RULES: &str = include_str!("../../../kits/exports/rules.py");
const CPP_RULES: &str = include_str!("../../../kits/exports/rules.h");

/// The judge that is exported.
#[derive(Clone)]
pub enum JudgeCode {
    OneFile(JudgeSource),
    BuiltIn { problem: &'static Builtin, is_adaptive: bool },
}

/// How an exported program is called, and how it reports.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExportedRole {
    Interactor(ServedDialect),
    /// As testlib's interactor, but it leaves the points to a checker.
    PolygonInteractor,
    CmsManager,
    /// It accepts a case with the exit status 42.
    IcpcValidator,
    /// It accepts a case with the exit status 0.
    TestlibValidator,
}

/// The unit in which an exported judge reports the score of an accepted case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScoreUnit {
    /// It reports what the judge has given to `score`, if anything.
    AsGiven,
    /// It reports no score, and a call of `score` is a mistake.
    Unscored,
    /// It reports what the judge has given to `score`, or else 0.
    CasePoints,
    /// A part of the subtask's points, from 0 to 1.
    Share,
    Percent,
    /// The share times the subtask's points.
    SubtaskPoints,
}

/// What an exported one-file judge may do. If it does more than its package declares, it fails.
#[derive(Clone, Copy)]
pub struct ExportedAbilities {
    pub unit: ScoreUnit,
    pub may_restart: bool,
}

impl ExportedAbilities {
    pub const ALL: Self = Self { unit: ScoreUnit::AsGiven, may_restart: true };
}

impl ExportedRole {
    fn name_in_kits(self) -> &'static str {
        match self {
            Self::Interactor(dialect) => dialect.name(),
            Self::PolygonInteractor => "polygon",
            Self::CmsManager => "cms",
            Self::IcpcValidator => "icpc-validator",
            Self::TestlibValidator => "testlib-validator",
        }
    }
}

impl ScoreUnit {
    fn name_in_kits(self) -> &'static str {
        match self {
            Self::AsGiven => "optional",
            Self::Unscored => "none",
            Self::CasePoints => "always",
            Self::Share => "share",
            Self::Percent => "percent",
            Self::SubtaskPoints => "points",
        }
    }

    /// What the export must report for an accepted case to which the original has given this score.
    pub fn reported(self, score: Option<f64>, subtask: Option<DeclaredSubtask>) -> Option<f64> {
        let share = score.unwrap_or(1.0);
        match self {
            Self::AsGiven => score,
            Self::Unscored => None,
            Self::CasePoints => score.or(Some(0.0)),
            Self::Share => Some(share),
            Self::Percent => Some(100.0 * share),
            Self::SubtaskPoints => subtask.map(|subtask| subtask.points as f64 * share),
        }
    }
}

impl JudgeCode {
    /// The file extension of the judge's language.
    pub fn extension(&self) -> &'static str {
        match self {
            Self::OneFile(source) if source.is_python => "py",
            Self::OneFile(_) => "cpp",
            Self::BuiltIn { .. } => "rs",
        }
    }

    pub fn is_python(&self) -> bool {
        matches!(self, Self::OneFile(source) if source.is_python)
    }

    /// An interactor that belongs to no package.
    pub fn interactor(&self, dialect: ServedDialect) -> String {
        let may_restart = dialect == ServedDialect::Icpc;
        let abilities = ExportedAbilities { may_restart, ..ExportedAbilities::ALL };
        self.program(ExportedRole::Interactor(dialect), abilities)
    }

    pub fn program(&self, role: ExportedRole, abilities: ExportedAbilities) -> String {
        match *self {
            Self::OneFile(ref source) if source.is_python => {
                python_file("", source, &python_call(source, role, abilities))
            }
            Self::OneFile(ref source) => cpp_file(source, role, abilities),
            Self::BuiltIn { problem, is_adaptive } => match role {
                ExportedRole::Interactor(dialect) => {
                    export::interactor(problem, dialect, is_adaptive)
                }
                ExportedRole::PolygonInteractor => {
                    export::interactor(problem, ServedDialect::Testlib, is_adaptive)
                }
                ExportedRole::CmsManager => export::manager(problem, is_adaptive),
                ExportedRole::IcpcValidator => export::icpc_validator(problem),
                ExportedRole::TestlibValidator => export::testlib_validator(problem),
            },
        }
    }
}

fn opening_remark() -> String {
    format!("{EXPORT_MARK} {}. The judge follows its kit.", env!("CARGO_PKG_VERSION"))
}

fn quoted_name(source: &JudgeSource) -> String {
    quoted(&files::name_of(Path::new(&source.name)))
}

/// The kit and the judge's lines, between some comment lines and the code that starts the judge.
pub(super) fn python_file(comments: &str, source: &JudgeSource, ending: &str) -> String {
    let lines: String =
        source.text.lines().map(|line| format!("    {},\n", quoted(line))).collect();
    format!(
        "#!/usr/bin/env python3\n# {}\n{comments}{PYTHON_KIT}\n\n{PYTHON_RULES}\n\n\
         _run.find_flaw = _DrawRules().find_flaw\n_JUDGE = [\n{lines}]\n{ending}\n",
        opening_remark()
    )
}

/// The call that runs the judge of a [`python_file`].
pub(super) fn python_call(
    source: &JudgeSource,
    role: ExportedRole,
    abilities: ExportedAbilities,
) -> String {
    let (name, dialect) = (quoted_name(source), role.name_in_kits());
    let scoring = abilities.unit.name_in_kits();
    let may_restart = if abilities.may_restart { "True" } else { "False" };
    format!("_main_of_export({name}, _JUDGE, \"{dialect}\", \"{scoring}\", {may_restart})")
}

/// The judge's own includes and macros come after the kit, and its lines keep their numbers.
fn cpp_file(source: &JudgeSource, role: ExportedRole, abilities: ExportedAbilities) -> String {
    let (dialect, scoring) = (role.name_in_kits(), abilities.unit.name_in_kits());
    format!(
        "// {}\n#define COLLOQ_DIALECT \"{dialect}\"\n#define COLLOQ_SCORING \"{scoring}\"\n\
         #define COLLOQ_MAY_RESTART {}\n{CPP_KIT}\n{CPP_RULES}#line 1 {}\n{}\n",
        opening_remark(),
        abilities.may_restart,
        quoted_name(source),
        without_include(&source.text).trim_end()
    )
}

/// Writes a text as a JSON string, which is also a valid string in YAML, Python and C++.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
