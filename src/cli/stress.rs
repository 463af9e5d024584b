//! `colloq stress`.

use std::path::PathBuf;
use std::time::Duration;

use super::args;
use super::repeat::{Repeat, as_operand};
use super::setup::{Kind, Solution, Workshop, fresh_seed};
use crate::error::{Error, Result};
use crate::run::campaign::{Entry, Shard};
use crate::run::event::{Event, Plan, Sink, Summary, Task};
use crate::run::store;
use crate::stress::{Source, Stress};

const DEFAULT_CASES: u64 = 2000;
const DEFAULT_TIME: Duration = Duration::from_secs(20);

pub fn stress(args: &args::Stress, sink: &mut dyn Sink) -> Result<Summary> {
    if args.work.shard.is_some_and(|shard| shard.count > 1) && args.seed.is_none() {
        return Err(Error::input(
            "shards split the cases of one seed; give them all the same --seed",
        ));
    }
    let solutions =
        Solution::or_reference(Solution::named(args.solution.clone(), &args.command), &args.judge)?;
    let secrets: Vec<PathBuf> = [&args.judge]
        .into_iter()
        .chain(&args.generator)
        .chain(&args.judging.checker)
        .cloned()
        .collect();
    let mut workshop =
        Workshop::new(args.work.jobs, args.work.sandbox, args.output.folder(), secrets)?;
    let mut judge = workshop.judge(&args.judge, &args.judging, &args.limits, &args.work, sink)?;
    let source = match (&args.generator, &judge.kind) {
        (Some(generator), _) => Source::Generator(Box::new(workshop.judge_program(generator)?)),
        (None, Kind::BuiltIn(problem)) => Source::BuiltIn(problem),
        (None, Kind::Other) => Source::Seed,
        (None, Kind::Package(_)) => {
            return Err(Error::input(
                "a package's interactor needs real cases; name a --generator for them",
            ));
        }
    };
    let Entry { name, program } =
        workshop.entries(&solutions, false, judge.package(), sink)?.swap_remove(0);
    let solution = &program?;
    workshop.settle_time_limit(&mut judge, sink)?;

    let seed = args.seed.unwrap_or_else(fresh_seed);
    let cases = args.cases.map(u64::from).or(args.time.is_none().then_some(DEFAULT_CASES));
    // Shards must cover the same cases, however fast their machines are.
    let time =
        args.time.or((args.cases.is_none() && args.work.shard.is_none()).then_some(DEFAULT_TIME));
    let shard = args.work.shard.unwrap_or(Shard::WHOLE);
    sink.send(&Event::Begin(&Plan {
        task: Task::Stress,
        judge: judge.name.clone(),
        solutions: vec![name.clone()],
        cases: cases.map(|cases| shard.share_of(cases)),
        name_width: 0,
        limits: Some(judge.settings.limits),
        seed: Some(seed),
        groups: Vec::new(),
    }))?;
    let repeat =
        Repeat::new("run", &args.judge, &args.judging, &args.limits, &args.work, &args.output)
            .with_command(&args.command);
    let stress = Stress {
        arbiter: &judge.arbiter,
        source,
        solution,
        name: &name,
        settings: &judge.settings,
        store: &workshop.store,
        folder: judge.folder().join(store::file_name(&name)).join("stress"),
        seed,
        cases,
        time,
        shrink_time: args.shrink_for,
        largest: args.max_size,
        shard,
        keep_going: args.keep_going || args.work.shard.is_some(),
        repeat: &|input| {
            repeat.line(solutions[0].path(), &["--input".as_ref(), &as_operand(input)])
        },
    };
    stress.run(&mut workshop.pool, sink)
}
