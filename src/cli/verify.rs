//! `colloq verify`.

use std::ffi::OsStr;

use super::args::Verify;
use super::options::{JudgeOptions, LimitOptions};
use super::repeat::Repeat;
use super::setup::Workshop;
use crate::error::{Error, Result};
use crate::package::Package;
use crate::run::campaign::Shard;
use crate::run::event::{Record, Sink, Summary};
use crate::run::limits::Settings;

pub fn verify(args: &Verify, sink: &mut dyn Sink) -> Result<Summary> {
    let not_package =
        || Error::in_file(&args.package, "`verify` takes a package, as a folder or a zip");
    if !Package::is_named_by(&args.package) {
        return Err(not_package());
    }
    // Here a folder named like a built-in problem is the folder, as after `export`.
    let is_shadowed = args.package.to_str().and_then(crate::problems::find).is_some();
    let path = if is_shadowed {
        std::path::Path::new(".").join(&args.package)
    } else {
        args.package.clone()
    };
    let judging = JudgeOptions::default();
    let mut workshop =
        Workshop::new(args.work.jobs, args.work.sandbox, args.output.folder(), vec![path.clone()])?;
    if args.work.jobs.is_none() {
        workshop.pool.overlap_sleepers();
    }
    let judge = workshop.judge(&path, &judging, &args.limits, &args.work, sink)?;
    let package = judge.package().ok_or_else(not_package)?;
    let repeat = |record: &Record, settings: &Settings| {
        let time_limit =
            if judge.time_is_stated { args.limits.time_limit } else { Some(settings.limits.time) };
        let repeat = Repeat::new(
            "run",
            &path,
            &judging,
            &LimitOptions { time_limit, ..args.limits.clone() },
            &args.work,
            &args.output,
        );
        repeat.line(
            package.submission_path(&record.solution),
            &["--case", &record.case].map(OsStr::new),
        )
    };
    let (verifier, pool) = workshop.verifier(&judge, package, &repeat);
    verifier.verify(&judge.name, args.work.shard.unwrap_or(Shard::WHOLE), pool, sink)
}
