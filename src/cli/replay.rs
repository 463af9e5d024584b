//! `colloq replay`.

use super::args::Replay;
use super::options::{JudgeOptions, WorkOptions};
use super::repeat::Repeat;
use super::run::{Series, listener};
use super::setup::{Judge, Kind, Solution, Workshop};
use crate::error::{Error, Result};
use crate::files;
use crate::package::StatedLimits;
use crate::report::console;
use crate::run::campaign::Shard;
use crate::run::case::{Case, Input};
use crate::run::event::{Sink, Summary, Task};
use crate::run::limits::Settings;
use crate::run::station::Arbiter;
use crate::run::transcript::{Line, Reader, Speaker};

pub fn show(args: &Replay) -> Result<()> {
    if args.output.json {
        return Err(Error::input("--json reports on a solution, so name one"));
    }
    let mut is_empty = true;
    for line in Reader::open(&args.transcript)? {
        is_empty = false;
        match line?.1 {
            Line { speaker: Speaker::Judge, text } if args.print_input => {
                console::print_raw([&text[..], b"\n"].concat())?
            }
            _ if args.print_input => {}
            Line { speaker, text } => {
                console::say(console::dialogue_line(speaker, &text, usize::MAX))?
            }
        }
    }
    if is_empty { crate::run::replay::check(&args.transcript) } else { Ok(()) }
}

pub fn replay(args: &Replay, sink: &mut dyn Sink) -> Result<Summary> {
    if args.transcript.exists() && !args.transcript.is_file() {
        return Err(Error::in_file(&args.transcript, "a transcript to replay must be a file"));
    }
    crate::run::replay::check(&args.transcript)?;
    let solutions = Solution::named(args.solution.clone(), &args.command);
    let mut workshop =
        Workshop::new(None, args.sandbox, args.output.folder(), vec![args.transcript.clone()])?;
    let entries = workshop.entries(&solutions, false, None, sink)?;
    let settings = Settings {
        listener: listener(args.verbose, args.output.json),
        ..args.limits.settings(&StatedLimits::default())
    };
    let judge = Judge {
        name: "replay".to_owned(),
        kind: Kind::Other,
        arbiter: Arbiter::Transcript,
        settings,
        time_is_stated: true,
        sources: Vec::new(),
    };
    let work = WorkOptions { sandbox: args.sandbox, ..WorkOptions::default() };
    let repeat = Repeat::new(
        "replay",
        &args.transcript,
        &JudgeOptions::default(),
        &args.limits,
        &work,
        &args.output,
    )
    .with_command(&args.command);
    let series = Series {
        task: Task::Run,
        judge: &judge,
        cases: &[Case::new(
            files::stem_of(&args.transcript),
            Input::Exact(args.transcript.clone()),
        )],
        solutions: &solutions,
        entries: &entries,
        seed: None,
        // The new transcript must never replace the one that is being replayed.
        suffix: "-replayed".to_owned(),
        keep_going: true,
        shard: Shard::WHOLE,
        is_whole_package: false,
        repeat: &|solution, _| repeat.line(solution.path(), &[]),
    };
    series.judge(&mut workshop, sink)
}
