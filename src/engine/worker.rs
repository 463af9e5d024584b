//! A worker, which judges one case after another on one core, with a runner for each side.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::error::{Error, Result};
use crate::files;
use crate::model::cancel::Scheduler;
use crate::model::case;
use crate::model::cause::SolutionFailure;
use crate::model::limits::{CaseSettings, JudgeLimits};
use crate::model::outcome::{CaseArtifacts, Outcome};
use crate::os::Core;
use crate::process::program::{MemoryBudget, Program};
use crate::process::runner::Runner;
use crate::protocol::trial::{Assignment, Protocol, Runners, SolutionSide, Trial};

/// The right to keep one core busy. The core is chosen when it is first needed.
#[derive(Clone, Default)]
pub struct JobSlot {
    core: Arc<OnceLock<Option<Core>>>,
    /// Other cores have no job, so the judge's programs can start on them meanwhile.
    has_spare_cores: bool,
}

impl JobSlot {
    pub(super) fn new(has_spare_cores: bool) -> Self {
        Self { core: Arc::default(), has_spare_cores }
    }
}

/// A worker keeps its runners from case to case, so that their supervisors and folders are reused.
#[derive(Default)]
pub struct Worker {
    pub(super) job: JobSlot,
    pub runners: Runners,
}

/// One run of a generator or a grader, outside any dialogue.
#[derive(Clone, Copy)]
pub struct ToolCall<'a> {
    /// What an error calls the program, such as "the generator".
    pub role: &'a str,
    pub program: &'a Program,
    pub arguments: &'a [OsString],
    pub input: &'a [u8],
    /// The file in its working folder that holds its result, if its output does not.
    pub output_file: Option<&'a Path>,
}

impl Worker {
    /// Pins the calling thread to the job's core for good, and with it the programs that it starts.
    pub fn pin(&mut self) {
        let Some(core) = self.job.core.get_or_init(Core::claim) else { return };
        core.pin_thread();
        let solutions = self.runners.others.iter().chain([&self.runners.solution]);
        for supervisor in solutions.filter_map(Runner::supervisor) {
            supervisor.pin(core);
        }
        match self.runners.judge.supervisor() {
            Some(supervisor) if self.job.has_spare_cores => supervisor.unpin(core),
            Some(supervisor) => supervisor.pin(core),
            None => {}
        }
    }

    /// Judges a case. It is played again if the solution ran out of heap, or if a session asks for a
    /// longer silence limit.
    pub fn judge(
        &mut self,
        protocol: &dyn Protocol,
        assignment: Assignment<'_>,
    ) -> Result<(Outcome, CaseArtifacts)> {
        let language = match assignment.solution {
            SolutionSide::Program(program) => program.origin.language.as_deref(),
            SolutionSide::Person(_) => None,
        };
        let mut patience = assignment.settings.patience;
        let mut larger_heap = None;
        loop {
            let settings = CaseSettings { patience, ..assignment.settings.for_language(language) };
            let mut trial =
                Trial::new(Assignment { settings: &settings, ..assignment }, &mut self.runners);
            if let Some(memory) = larger_heap {
                trial.memory = memory;
            }
            let judged = protocol.judge(&mut trial);
            // A result that comes after the deadline may rest on output that was only partly read.
            if let Some(cause) = assignment.scheduler.deadline().cause_during_play() {
                return Ok(trial.cut_off(cause));
            }
            judged?;
            if let Some(longer) = trial.retry_with() {
                patience = longer;
            } else if let Some(SolutionFailure::HeapMib(limit)) = trial.outcome.cause.failure()
                && larger_heap.is_none()
            {
                // The solution's live data may still fit the limit, with less room left for garbage.
                larger_heap = Some(MemoryBudget::with_whole_heap(limit));
            } else {
                return trial.finish();
            }
        }
    }

    /// Runs the program, and returns its result. A failure of the program is the judge's error.
    pub fn call(
        &mut self,
        call: ToolCall<'_>,
        limits: JudgeLimits,
        scheduler: &dyn Scheduler,
    ) -> Result<Vec<u8>> {
        let ToolCall { role, program, arguments, input, output_file } = call;
        let runner = &mut self.runners.judge;
        let scratch = runner.fresh_folder("scratch")?;
        let launch = program.launch(&scratch, MemoryBudget::of(limits.memory_mib), arguments)?;
        let finished = runner.run_to_completion(launch, input, limits, scheduler)?;
        if let Some(failure) = finished.failure() {
            let arguments = arguments.join(" ".as_ref());
            let message = format!(
                "{role}, called with `{}`, {failure}\n{}",
                arguments.display(),
                finished.stderr
            );
            return Err(Error::judge(message.trim_end()));
        }
        match output_file {
            Some(name) => files::read(&scratch.join(name), case::LARGEST_MIB),
            None => finished.output(&format!("the output of {role}"), case::LARGEST_MIB),
        }
    }
}
