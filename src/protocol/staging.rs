//! How each of a solution's processes is started.

use std::ffi::OsString;
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{ErrorContext, Result};
use crate::files;
use crate::model::case::Case;
use crate::model::dialect::ProcessLayout;
use crate::model::limits::Limits;
use crate::os::{self, Handle, HardLimits, Launch};
use crate::process::program::{MemoryBudget, Program};
use crate::process::runner::Runner;
use crate::session::{LinkAccess, NamedPipes};

/// The file that the first step of a two-step grader writes, and the second reads.
const MESSAGE_FILE: &str = "message";
/// The name of a program's working folder, within the folder of its runner.
pub const SCRATCH_FOLDER: &str = "scratch";
/// The paths of a solution's two FIFOs end in these names.
pub const FIFO_FROM_JUDGE: &str = "from-judge";
pub const FIFO_TO_JUDGE: &str = "to-judge";

/// What all processes of a trial share.
#[derive(Clone, Copy)]
pub struct LaunchSettings<'a> {
    pub case: &'a Case,
    pub limits: Limits,
    pub memory: MemoryBudget,
    /// Whether the supervisor enforces the limits too. It does not when a person is the judge.
    pub is_limited: bool,
}

impl LaunchSettings<'_> {
    /// Prepares the start of one process, and returns it with the process's working folder.
    pub fn launch(
        &self,
        program: &Program,
        runner: &mut Runner,
        arguments: &[OsString],
    ) -> Result<(Launch, PathBuf)> {
        let scratch = runner.fresh_folder(SCRATCH_FOLDER)?;
        let limits = self.limits;
        let mut hard_limits = HardLimits { cpu: limits.time, memory_kib: limits.memory_kib() };
        if program.diagnosis.is_traced {
            // The session must stop a traced program before its supervisor does, or no trace is
            // left.
            hard_limits.cpu += Duration::from_secs(5);
            hard_limits.memory_kib += 512 << 10;
        }
        let arguments = [arguments, &self.case.solution_arguments].concat();
        let is_limited = self.is_limited && !program.diagnosis.is_in_debugger;
        let launch = Launch {
            file_bytes: Some(limits.output_bytes()),
            hard_limits: if is_limited { Some(hard_limits) } else { None },
            is_measured: true,
            ..program.launch(&scratch, self.memory, &arguments)?
        };
        if let Some(folder) = &self.case.solution_files {
            files::copy_folder(folder, &scratch)?;
        }
        Ok((launch, scratch))
    }
}

/// Which processes of the solution a pass starts, and with which arguments. The default is one
/// process, with no arguments.
#[derive(Default)]
pub struct ProcessPlan {
    /// The processes to start, in a problem that numbers them.
    pub numbers: Option<Range<u8>>,
    processes: ProcessLayout,
    step: Option<GraderStep>,
}

/// One of the two runs of a two-step grader.
struct GraderStep {
    /// The number, 0 or 1, is the grader's first argument.
    number: u8,
    /// What the message file holds when the run starts.
    message: Vec<u8>,
}

impl ProcessPlan {
    /// Starts the processes with these numbers, in the way that CMS does.
    pub fn numbered(numbers: Range<u8>, processes: ProcessLayout) -> Self {
        if processes.count > Some(1) {
            allow_many_open_files();
        }
        Self { numbers: Some(numbers), processes, step: None }
    }

    pub fn first_step() -> Self {
        Self { step: Some(GraderStep { number: 0, message: Vec::new() }), ..Self::default() }
    }

    /// Takes over the message file from `runner`, which has run the first step.
    pub fn second_step(runner: &Runner, limits: &Limits) -> Result<Self> {
        let mut message = Vec::new();
        if let Some(supervisor) = runner.supervisor() {
            let path = supervisor.folder().join(SCRATCH_FOLDER).join(MESSAGE_FILE);
            // A link is not followed, because it may lead to a file that the sandbox hides.
            if path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
                message = files::read(&path, limits.output_mib)?;
            }
        }
        Ok(Self { step: Some(GraderStep { number: 1, message }), ..Self::default() })
    }

    /// Prepares the start of the process with this number, and says how it reaches the judge.
    pub fn prepare(
        &self,
        number: u8,
        settings: &LaunchSettings<'_>,
        program: &Program,
        runner: &mut Runner,
    ) -> Result<(Launch, LinkAccess)> {
        let (mut launch, scratch) = settings.launch(program, runner, &[])?;
        let mut access = LinkAccess::Stdio;
        if self.processes.has_fifos {
            let pipes = NamedPipes {
                input: os::pipe_name(&scratch.join(FIFO_FROM_JUDGE)),
                output: os::pipe_name(&scratch.join(FIFO_TO_JUDGE)),
            };
            launch.argv.extend(pipes.arguments(self.processes.is_reversed));
            let stdin = tempfile::tempfile_in(&scratch).writing(&scratch)?.into();
            access = LinkAccess::Apart { stdin, stdout: None, pipes: vec![pipes] };
        }
        if self.processes.count > Some(1) || self.processes.is_always_numbered {
            launch.argv.push(number.to_string().into());
        }
        if let Some(step) = &self.step {
            files::write(&scratch.join(MESSAGE_FILE), &step.message)?;
            launch.argv.extend([step.number.to_string().into(), scratch.join(MESSAGE_FILE).into()]);
        }
        Ok((launch, access))
    }
}

/// Raises the limit on open files. The worker pool has raised it only far enough for one process on
/// each side.
pub fn allow_many_open_files() {
    os::raise_open_file_limit(16 << 10);
}

/// Connects a judge that reads its case from stdin, and whose stdout is no part of the dialogue.
pub fn redirect_to_files(input: File, output: &Path, pipes: Vec<NamedPipes>) -> Result<LinkAccess> {
    let stdout = File::create(output).writing(output)?;
    Ok(LinkAccess::Apart { stdin: Handle::from(input), stdout: Some(stdout.into()), pipes })
}
