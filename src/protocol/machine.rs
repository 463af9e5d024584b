//! Recognising failures that the machine may have caused: a full disk, or a `ulimit` that gives
//! programs less than the problem's limits.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::staging::SCRATCH_FOLDER;
use crate::error::{Error, Result};
use crate::files::MIB;
use crate::judge_api::verdict::Verdict;
use crate::model::cause::{LimitShortfall, RulingReason, SolutionFailure};
use crate::model::limits::Limits;
use crate::model::outcome::Outcome;
use crate::os::{self, CrashKind, ExitStatus, RationedResource};
use crate::process::runner::Runner;
use crate::text::seconds;

/// A disk with less room than this counts as full.
const LEAST_FREE_BYTES: u64 = 16 << 10;

/// When a worker last found the temporary folder full. It then makes room, so other workers whose
/// cases have met the same full disk can no longer see that for themselves.
static LAST_FOUND_FULL: Mutex<Option<Instant>> = Mutex::new(None);

/// Lists each resource of which a solution cannot get what the limits promise.
pub fn shortfalls(limits: &Limits) -> impl Iterator<Item = LimitShortfall> {
    let promised = [
        (RationedResource::Stack, limits.memory_mib.saturating_mul(MIB)),
        // Runtimes reserve far more address space than they use, so no amount is surely enough.
        (RationedResource::AddressSpace, u64::MAX),
        (RationedResource::FileSize, limits.output_bytes()),
        (RationedResource::CpuTime, limits.time.as_secs().saturating_add(1)),
    ];
    promised.into_iter().filter_map(|(resource, promised)| {
        os::system_limit(resource)
            .filter(|&most| most < promised)
            .map(|most| LimitShortfall { resource, most })
    })
}

/// Fails where the machine surely caused a failure, and marks a crash that it may have caused.
/// `began` is when the case began.
pub fn check(
    outcome: &mut Outcome,
    limits: &Limits,
    runner: &mut Runner,
    began: Instant,
) -> Result<()> {
    if outcome.cause.is_accepted() {
        return Ok(());
    }
    check_disk_space(outcome, runner, began)?;
    match outcome.cause.failure_mut() {
        Some(SolutionFailure::FileMib(_))
            if shortfall_of(RationedResource::FileSize, limits).is_some() =>
        {
            Err(Error::input(format!(
                "the system stopped the solution for the size of a file (`ulimit -f`), within its limit of {} MiB",
                limits.output_mib
            )))
        }
        Some(SolutionFailure::Ended { status, shortfall }) => {
            let crash = match status {
                ExitStatus::Crashed(crash) => Some(crash.kind),
                _ => None,
            };
            if crash == Some(CrashKind::Killed) {
                check_cpu_time(outcome.usage.cpu, limits)?;
            }
            *shortfall = likely_shortfall(crash, &outcome.printed.solution_stderr, limits);
            Ok(())
        }
        _ => Ok(()),
    }
}

fn shortfall_of(resource: RationedResource, limits: &Limits) -> Option<LimitShortfall> {
    shortfalls(limits).find(|shortfall| shortfall.resource == resource)
}

/// Fails if the system's limit on CPU time explains why a solution was killed.
fn check_cpu_time(used: Duration, limits: &Limits) -> Result<()> {
    // The kernel enforces that limit by sampling, which overcounts on a busy machine. So half of
    // the limit is enough.
    if let Some(shortfall) = shortfall_of(RationedResource::CpuTime, limits)
        && used.as_secs_f64() > 0.5 * shortfall.most as f64
    {
        return Err(Error::input(format!(
            "the system stopped the solution after {} (`ulimit -t`), within its limit of {}",
            seconds(used),
            seconds(limits.time)
        )));
    }
    Ok(())
}

/// The shortfall that best fits a runtime error. A lack of address space may cause any error.
fn likely_shortfall(
    crash: Option<CrashKind>,
    stderr: &str,
    limits: &Limits,
) -> Option<LimitShortfall> {
    let stderr = stderr.to_lowercase();
    let mut suspects = Vec::new();
    if crash == Some(CrashKind::BadAccess) || stderr.contains("stack") {
        suspects.push(RationedResource::Stack);
    }
    if stderr.contains("file too large") {
        suspects.push(RationedResource::FileSize);
    }
    suspects.push(RationedResource::AddressSpace);
    suspects.into_iter().find_map(|resource| shortfall_of(resource, limits))
}

/// Fails if the disk has been full and that may explain the outcome. A program that cannot write its
/// files crashes, or leaves the judge half of a file.
fn check_disk_space(outcome: &Outcome, runner: &mut Runner, began: Instant) -> Result<()> {
    // A judge that counts queries, and a replayed transcript, rule on the dialogue alone.
    let may_rest_on_files = outcome.counts.queries.is_none()
        && outcome
            .cause
            .ruling()
            .is_some_and(|ruling| !matches!(ruling.reason, RulingReason::Departed { .. }));
    if !may_rest_on_files && outcome.cause.verdict() != Verdict::RuntimeError {
        return Ok(());
    }
    if !has_disk_been_full_since(began, runner) {
        return Ok(());
    }
    // Whatever this solution has left there must not fail the next one.
    let _ = runner.fresh_folder(SCRATCH_FOLDER);
    Err(Error::input(format!(
        "the temporary folder {} is full, so the {} that the case got may be nobody's fault; TMPDIR names another place",
        std::env::temp_dir().display(),
        outcome.cause.verdict()
    )))
}

fn has_disk_been_full_since(began: Instant, runner: &Runner) -> bool {
    let mut last_found_full = LAST_FOUND_FULL.lock().unwrap_or_else(PoisonError::into_inner);
    let free_bytes =
        runner.supervisor().and_then(|supervisor| os::files::room_in(supervisor.folder()));
    if free_bytes.is_some_and(|bytes| bytes < LEAST_FREE_BYTES) {
        *last_found_full = Some(Instant::now());
    }
    last_found_full.is_some_and(|found| found >= began)
}
