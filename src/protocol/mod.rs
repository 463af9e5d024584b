//! The ways of judging, one in each file, and the choice of one for a problem. `run`, `stress`,
//! `verify` and `play` all use them.

mod batch;
pub mod built_in;
mod calling;
pub mod case_completer;
mod checker;
mod cms;
mod comparison;
mod control;
mod excerpt;
mod grader;
pub mod guessed_encoding;
pub mod held_input;
mod icpc;
mod interactbench;
mod interactor;
mod judge_files;
pub mod judge_programs;
pub mod live_script;
pub mod machine;
pub mod one_file;
pub mod person;
mod plain;
mod printed;
pub mod recorded;
mod replay;
mod rulings;
mod staging;
mod testlib;
pub mod tool;
pub mod trial;
mod wiring;

use std::ffi::OsString;
use std::sync::Arc;

use built_in::BuiltInProtocol;
use calling::CallChecker;
use checker::{CheckerConvention, OutputCheck};
use cms::{CmsProtocol, ManagerStdout};
use control::{AcceptanceChecker, ObservedJudge};
pub use control::{other_word, script};
use grader::GraderProtocol;
use icpc::IcpcProtocol;
use interactbench::InteractBenchProtocol;
use interactor::Interactor;
use judge_programs::JudgePrograms;
use one_file::OneFileJudge;
use one_file::adversary::RivalAdversary;
use plain::{AssertProtocol, CompareProtocol, PlainProtocol};
pub use printed::verdicts::is_score_line;
use replay::ReplayProtocol;
use testlib::TestlibProtocol;
use tool::ToolProtocol;
use trial::Protocol;
use wiring::WiringSearch;

use crate::build::Cache;
use crate::error::Result;
use crate::files::Fingerprint;
use crate::model::judging::{Judging, ManagerChecker};
use crate::model::problem::Problem;
use crate::model::recipe::Recipe;
use crate::process::program::Program;

/// What a protocol is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProtocolPurpose {
    Judging,
    /// The judge's output is left unchecked, to become an answer file.
    Answering,
}

/// What a protocol is made of, beside its problem.
#[derive(Clone, Copy)]
pub struct ProtocolParts<'a> {
    pub programs: &'a JudgePrograms,
    /// The user's arguments for the interactor.
    pub arguments: &'a [OsString],
    /// A right solution, with which to find out how solutions reach a manager.
    pub model: Option<&'a Program>,
    /// The cache remembers what has been found out about the judge.
    pub cache: &'a Arc<Cache>,
    /// A one-file judge is to look for a rival of each accepted secret.
    pub has_adversary: bool,
}

impl ProtocolParts<'_> {
    fn interactor(&self, recipe: &Recipe) -> Interactor {
        Interactor { program: self.programs.of(recipe).clone(), arguments: self.arguments.to_vec() }
    }

    /// A hash of the judge's programs, of their arguments, and of the problem's stubs.
    fn judge_fingerprint(&self, problem: &Problem) -> Fingerprint {
        let mut key = Fingerprint::default();
        key.add(format!("{:?} {:?}", problem.standalone, self.arguments));
        for program in self.programs.iter() {
            program.add_to(&mut key);
        }
        for attachment in &problem.solution_rules.attachments {
            // A stub that cannot be read fails the build of every solution.
            let _ = key.add_file(&attachment.path);
        }
        key
    }
}

/// Makes the protocol of a problem. For a judge outside any package, the protocol also checks that
/// the judge is called in the right way, and that it can reject.
pub fn of(
    problem: &Problem,
    parts: ProtocolParts<'_>,
    purpose: ProtocolPurpose,
) -> Result<Box<dyn Protocol + Sync>> {
    let mut protocol = of_judging(problem, parts, purpose)?;
    let (Some(judge), ProtocolPurpose::Judging) = (&problem.standalone, purpose) else {
        return Ok(protocol);
    };
    if let Some(recipe) = problem.judging.interactor() {
        protocol = Box::new(CallChecker::new(protocol, parts.interactor(recipe), judge.dialect));
    }
    let observed = ObservedJudge::new(protocol, judge, &problem.judging, parts.programs);
    let fingerprint = parts.judge_fingerprint(problem);
    Ok(Box::new(AcceptanceChecker::new(observed, Arc::clone(parts.cache), &fingerprint)))
}

/// Makes the protocol that the problem's way of judging names, with no checks around it.
fn of_judging(
    problem: &Problem,
    parts: ProtocolParts<'_>,
    purpose: ProtocolPurpose,
) -> Result<Box<dyn Protocol + Sync>> {
    let check_by = |convention| output_check(problem, parts.programs, purpose, convention);
    Ok(match &problem.judging {
        Judging::BuiltIn(make_judge) => Box::new(BuiltInProtocol(*make_judge)),
        Judging::Plain(recipe) => Box::new(PlainProtocol(parts.interactor(recipe))),
        Judging::Assert(recipe) => Box::new(AssertProtocol(parts.interactor(recipe))),
        Judging::Compare { interactor, .. } => Box::new(CompareProtocol {
            interactor: parts.interactor(interactor),
            output_check: check_by(CheckerConvention::Either),
        }),
        Judging::Testlib { interactor, second_run, has_ratios, .. } => {
            let convention = if problem.standalone.is_some() {
                CheckerConvention::Either
            } else {
                CheckerConvention::Testlib
            };
            Box::new(TestlibProtocol {
                interactor: parts.interactor(interactor),
                output_check: check_by(convention),
                second_run: *second_run,
                has_ratios: *has_ratios,
            })
        }
        Judging::Cms { manager, checker, wirings } => {
            let check = check_by(CheckerConvention::Cms);
            let stdout = match checker {
                ManagerChecker::None => ManagerStdout::Score,
                ManagerChecker::Always(_) => ManagerStdout::Output(check),
                ManagerChecker::UnlessScore(_) => ManagerStdout::ScoreOrOutput(check),
            };
            let wiring = WiringSearch::new(
                wirings.clone(),
                parts.model.cloned(),
                Arc::clone(parts.cache),
                parts.judge_fingerprint(problem),
            );
            Box::new(CmsProtocol::new(parts.interactor(manager), stdout, wiring))
        }
        Judging::Grader { is_from_cms, has_two_steps, .. } => {
            let convention =
                if *is_from_cms { CheckerConvention::Cms } else { CheckerConvention::Either };
            Box::new(GraderProtocol {
                output_check: check_by(convention),
                has_two_steps: *has_two_steps,
            })
        }
        Judging::Tool(recipe) => Box::new(ToolProtocol { tool: parts.interactor(recipe) }),
        Judging::Icpc { validator, most_passes, may_score_rejections } => Box::new(IcpcProtocol {
            validator: parts.interactor(validator),
            most_passes: *most_passes,
            may_score_rejections: *may_score_rejections,
        }),
        Judging::InteractBench(recipe) => Box::new(InteractBenchProtocol(parts.interactor(recipe))),
        Judging::OneFile(recipe) => {
            let judge = OneFileJudge::new(recipe, parts.programs.of(recipe), parts.arguments)?;
            if parts.has_adversary { Box::new(RivalAdversary(judge)) } else { Box::new(judge) }
        }
        Judging::Replay { samples, tolerance, processes } => Box::new(ReplayProtocol {
            samples: samples.clone(),
            tolerance: *tolerance,
            processes: *processes,
        }),
    })
}

/// Chooses how the judge's output file is checked.
fn output_check(
    problem: &Problem,
    programs: &JudgePrograms,
    purpose: ProtocolPurpose,
    convention: CheckerConvention,
) -> OutputCheck {
    let has_accept_rule =
        problem.standalone.as_ref().is_some_and(|judge| judge.rule.accept_if.is_some());
    if purpose == ProtocolPurpose::Answering {
        OutputCheck::None
    } else if let Some(checker) = problem.judging.checker() {
        OutputCheck::Checker(programs.of(checker).clone().into(), convention)
    } else if has_accept_rule || matches!(problem.judging, Judging::Testlib { .. }) {
        // The judge rules by itself, so its output is not compared with an answer.
        OutputCheck::None
    } else if convention == CheckerConvention::Cms {
        OutputCheck::Lines
    } else {
        OutputCheck::Tokens
    }
}

/// Runs every parser of this module, for the fuzzer. The text is the stdout and the stderr of a
/// judge, with a zero byte between.
#[cfg(fuzzing)]
pub fn parse_all(text: &str) {
    use crate::model::cause::JudgeProgram::Checker;
    use crate::model::dialect::Dialect;
    let (stdout, stderr) = text.split_once('\0').unwrap_or((text, text));
    for code in [0, 1, 3, 7, 57] {
        let ruling = rulings::testlib::read_ruling(Checker, code, stderr);
        let solution_sent_label = code == rulings::testlib::POINTS;
        rulings::ratio::with_ratio(ruling, code, stderr, solution_sent_label).to_string();
        rulings::cms::read_ruling(Checker, code, stdout, stderr).to_string();
        rulings::plain::read_ruling(Dialect::Plain, code, stderr).to_string();
    }
    printed::verdicts::LastWords::of(stderr);
    one_file::parse_all(stdout, stderr);
    replay::parse_all(stdout.as_bytes(), stderr.as_bytes());
}
