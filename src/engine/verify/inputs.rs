//! Running a package's input validators. `verify` reports an invalid case as a warning, which changes
//! no verdict.

use std::ffi::OsString;

use crate::engine::context::Engine;
use crate::engine::prepare::PreparedProblem;
use crate::engine::worker::Worker;
use crate::error::{ErrorKind, Result};
use crate::files::{self, Fingerprint};
use crate::model::case::Case;
use crate::model::event::Event;
use crate::model::problem_cases::InputValidator;
use crate::os::ExitStatus;
use crate::process::program::{MemoryBudget, Program};
use crate::text::{clip, count, last_line, some_of};

/// Returns a sentence for each validator that rejects a case, or cannot be run.
pub fn invalid_inputs(engine: &Engine<'_>, prepared: &PreparedProblem) -> Result<Vec<String>> {
    let mut sentences = Vec::new();
    for validator in &prepared.problem.cases.validators {
        engine.send(&Event::Status("validating the cases"))?;
        let finding = match findings(engine, prepared, validator) {
            Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
            Err(error) => format!("could not be run: {}", clip(&error.to_string(), 1000)),
            Ok(finding) => finding,
        };
        let name = files::name_of(&validator.recipe.path);
        if !finding.is_empty() {
            sentences.push(format!("the input validator {name} {finding}"));
        }
    }
    Ok(sentences)
}

/// Runs a validator on its cases, unless the cache has the result. Returns the rest of a sentence
/// whose subject is the validator, or an empty text if every case is valid.
fn findings(
    engine: &Engine<'_>,
    prepared: &PreparedProblem,
    validator: &InputValidator,
) -> Result<String> {
    let program = engine.build_judge_program(&validator.recipe)?;
    let cases = || {
        validator
            .runs
            .iter()
            .map(|(case, arguments)| (&prepared.problem.cases.list[*case], arguments))
    };
    let mut key = Fingerprint::default();
    program.add_to(key.add(format!("validation {:?}", prepared.settings.judge_limits)));
    for (case, arguments) in cases() {
        key.add(format!("{} {arguments:?}", case.name));
        match case.input.path() {
            Some(path) => key.add_file(path)?,
            None => key.add(case.input.bytes()?),
        };
        if let Some(folder) = &case.solution_files {
            for file in files::list_deep(folder)? {
                key.add_file(&folder.join(file))?;
            }
        }
    }
    let run_all = || {
        let results = engine.pool.map(cases(), |worker, (case, arguments)| {
            let run = Validation { engine, prepared, program: &program, validator };
            Ok(run.complaint(worker, case, arguments)?.map(|words| (&*case.name, words)))
        })?;
        let (mut names, complaints): (Vec<&str>, Vec<String>) =
            results.into_iter().flatten().unzip();
        names.dedup();
        let finding = complaints.first().map(|first| {
            let (number, some) = (count(names.len(), "case"), some_of(&names));
            format!("finds {number} invalid ({some}); on {}, it {first}", names[0])
        });
        Ok(finding.unwrap_or_default().into_bytes())
    };
    files::read_text(&engine.cached_file(&key, run_all)?, 1)
}

struct Validation<'a> {
    engine: &'a Engine<'a>,
    prepared: &'a PreparedProblem,
    program: &'a Program,
    validator: &'a InputValidator,
}

impl Validation<'_> {
    /// Runs the validator on one case. Returns how it ended and what it said, or `None` if the case
    /// is valid.
    fn complaint(
        &self,
        worker: &mut Worker,
        case: &Case,
        arguments: &[OsString],
    ) -> Result<Option<String>> {
        let (runner, limits) = (&mut worker.runners.judge, self.prepared.settings.judge_limits);
        let scratch = runner.fresh_folder("scratch")?;
        if let Some(folder) = &case.solution_files {
            files::copy_folder(folder, &scratch)?;
        }
        if let Some(name) = self.validator.input_file {
            case.input.copy_to(&scratch.join(name))?;
        }
        let launch =
            self.program.launch(&scratch, MemoryBudget::of(limits.memory_mib), arguments)?;
        let finished =
            runner.run_to_completion(launch, &case.input.bytes()?, limits, self.engine.cancel)?;
        let ending = match finished.status {
            Ok(ExitStatus::Code(code)) if code == self.validator.valid_status => return Ok(None),
            Ok(status) => status.to_string(),
            Err(overrun) => overrun.to_string(),
        };
        let printed = finished.stdout_text();
        let words = last_line(&finished.stderr).or(last_line(&printed));
        Ok(Some(words.map_or(ending.clone(), |words| format!("{ending}: {}", clip(words, 200)))))
    }
}
