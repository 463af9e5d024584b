//! Finding the line of a C++ judge's mistake from the addresses that its kit has reported.

use std::path::Path;

use crate::model::cancel::Scheduler;
use crate::model::limits::JudgeLimits;
use crate::process::program::{MemoryBudget, Program};
use crate::process::runner::Runner;
use crate::process::sandbox;
use crate::protocol::staging::SCRATCH_FOLDER;

/// Asks `addr2line` for the line of the innermost frame that is in the judge's own source file.
/// Returns `None` if there is no such frame, or if the tool is missing.
pub fn innermost_line(
    frames: &[u64],
    source_name: &str,
    program: &Program,
    runner: &mut Runner,
    scheduler: &dyn Scheduler,
) -> Option<usize> {
    if frames.is_empty() {
        return None;
    }
    let addr2line = which::which("addr2line").ok()?;
    let limits = JudgeLimits::default();
    let folder = runner.fresh_folder(SCRATCH_FOLDER).ok()?;
    // The tool reads the judge's executable, so it runs in the judge's sandbox, if there is one.
    let mut launch = program.launch(&folder, MemoryBudget::of(limits.memory_mib), &[]).ok()?;
    sandbox::allow_reading(&mut launch, &addr2line);
    let executable = launch.argv.swap_remove(0);
    launch.argv = vec![addr2line.into(), "-i".into(), "-e".into(), executable];
    launch.argv.extend(frames.iter().map(|address| format!("{address:x}").into()));
    (launch.is_built, launch.warm_words) = (false, None);
    let places = runner.run_to_completion(launch, b"", limits, scheduler).ok()?.stdout_text();
    places.lines().find_map(|place| line_in(source_name, place))
}

/// Reads a place such as `/a/judge.cpp:12 (discriminator 1)`, if it is in the named file.
fn line_in(source_name: &str, place: &str) -> Option<usize> {
    let (file, line) = place.rsplit_once(':')?;
    if Path::new(file).file_name() != Path::new(source_name).file_name() {
        return None;
    }
    line.split(' ').next()?.parse().ok()
}
