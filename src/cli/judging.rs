//! Carries out the commands that judge or report. Each turns its flags into a request, hands that
//! to the engine, and returns the exit status.

use std::path::Path;

use super::args::{PlayArgs, PlayedRole, ReplayArgs, ReportArgs, RunArgs, StressArgs, VerifyArgs};
use super::flags::TypedFlags;
use super::options::{
    BuildFlags, ExplainFlags, JudgeOptions, ProcessFlags, SharedFlags, WorkOptions, solutions,
};
use super::rounds::JudgingCommand;
use super::watch::Watch;
use super::{repeat, status};
use crate::draws::scale::SizeLimits;
use crate::engine::request::{
    Opponent, PlayRequest, ReplayRequest, RunRequest, SharedOptions, SolutionRequest,
    StressRequest, VerifyRequest,
};
use crate::engine::{self, Keyboard, StressFinding};
use crate::error::{Error, ErrorKind, Result};
use crate::formats;
use crate::judge_api::judge::Budget;
use crate::model::cancel::CancelToken;
use crate::model::event::ScoreGoal;
use crate::model::transcript::{LinePrefix, Speaker, TranscriptLine};
use crate::report::console::{self, RemarkLevel};
use crate::report::overview::{self, CsvRows};
use crate::report::prompt::{self, PlaySink, Prompt};
use crate::text;

pub fn run(args: &RunArgs, typed: &TypedFlags, cancel: &CancelToken) -> Result<u8> {
    let RunArgs { judging, limits, work, output, build, explain, .. } = args;
    let solutions = solutions(&args.solutions, &args.command);
    let flags = SharedFlags {
        typed,
        limits,
        work,
        output,
        build,
        explain,
        verbose: args.verbose,
        // Under a deadline, there is no time to play a failure again.
        explains_by_default: solutions.len() == 1 && args.deadline.is_none(),
    };
    let goal = if args.minimize { ScoreGoal::Lower } else { ScoreGoal::Higher };
    let request = RunRequest {
        judge: judging.request(&args.judge),
        solutions,
        inputs: args.input.clone(),
        names: args.case.clone(),
        generator: args.generator.clone(),
        cases: args.cases,
        family: args.family.clone(),
        plays: args.repeat,
        seed: args.seed,
        keep_going: args.keep_going,
        comparison: if args.compare { Some(goal) } else { None },
        deadline: args.deadline,
        options: args.saving.apply_to(flags.options()),
        repeat: &|rerun| repeat::line("run", typed, &args.command, rerun),
    };
    flags.cancel_on_interrupt(cancel)?;
    let judged_solutions =
        SolutionRequest::or_built_in_solver(&request.solutions, &request.judge).unwrap_or_default();
    let splits_cases = work.shard.is_some_and(|shard| !shard.takes_whole(judged_solutions.len()));
    // These flags are hashed into each shard's records. `report` treats shards as parts of one run
    // only if their hashes are equal.
    let case_flags = (
        &args.input,
        &args.case,
        &args.generator,
        args.cases,
        args.seed,
        &args.family,
        args.repeat,
    );
    let call = flags.recorded_command(&args.judge, &judged_solutions, splits_cases, case_flags);
    let command = JudgingCommand { flags, call: &call, cancel };
    if args.watch {
        return command.watch(|watch| run_after_stress_failure(&command, &request, watch));
    }
    command.once(&|sink| engine::run(&request, sink, cancel))
}

/// One round of `run --watch`. The failure that `stress` has saved last is judged first, unless the
/// user has picked cases by name or by shard.
fn run_after_stress_failure(
    command: &JudgingCommand<'_>,
    request: &RunRequest<'_>,
    watch: &mut Watch,
) -> Result<u8> {
    let run = |request: &RunRequest<'_>, watch: &mut Watch| {
        command.watched(watch, &|sink| engine::run(request, sink, command.cancel))
    };
    if !request.names.is_empty() || request.options.shard.is_some() {
        return run(request, watch);
    }
    let StressFinding { notes, case_file } = StressFinding::for_run(request, command.cancel);
    watch.follow(&notes);
    if let Some(path) = case_file.filter(|path| !request.inputs.contains(path)) {
        let name = text::name(&path);
        console::remark(
            RemarkLevel::Note,
            format!("the failure that `stress` saved comes first: {name}"),
        );
        match run(&request.for_file(path), watch) {
            // The judge may have been changed, so that the case no longer fits it.
            Err(error) if error.kind == ErrorKind::Input => {
                console::remark(RemarkLevel::Note, format!("that case is left out: {error}"));
            }
            Ok(status) if status != status::REJECTED || request.keep_going => {
                console::say_on_stderr("")
            }
            result => return result,
        }
    }
    run(request, watch)
}

pub fn stress(args: &StressArgs, typed: &TypedFlags, cancel: &CancelToken) -> Result<u8> {
    let StressArgs { judging, limits, work, output, build, explain, .. } = args;
    let flags = SharedFlags {
        typed,
        limits,
        work,
        output,
        build,
        explain,
        verbose: false,
        explains_by_default: true,
    };
    let request = StressRequest {
        judge: judging.request(&args.judge),
        solution: solutions(args.solution.as_slice(), &args.command).pop(),
        generator: args.generator.clone(),
        cases: args.cases.map(u64::from),
        time: args.time,
        shrink_time: args.shrink_for,
        family: args.family.clone(),
        subtask: args.subtask,
        goal: if args.minimize { ScoreGoal::Lower } else { ScoreGoal::Higher },
        sizes: SizeLimits { least: args.min_size, most: args.max_size },
        seed: args.seed,
        keep_going: args.keep_going,
        options: flags.options(),
        repeat: &|rerun| repeat::line("run", typed, &args.command, rerun),
    };
    flags.cancel_on_interrupt(cancel)?;
    let judged_solutions =
        SolutionRequest::or_built_in_solver(request.solution.as_slice(), &request.judge)
            .unwrap_or_default();
    let case_flags =
        (&args.generator, args.cases, args.seed, args.min_size, args.max_size, &args.family);
    let call = flags.recorded_command(&args.judge, &judged_solutions, true, case_flags);
    let command = JudgingCommand { flags, call: &call, cancel };
    command.once_or_watched(args.watch, &|sink| engine::stress(&request, sink, cancel))
}

pub fn verify(args: &VerifyArgs, typed: &TypedFlags, cancel: &CancelToken) -> Result<u8> {
    let VerifyArgs { limits, work, output, .. } = args;
    let processes = ProcessFlags {
        processes: args.processes,
        fifo: args.fifo,
        stdio: args.stdio,
        two_steps: false,
    };
    let judging = &JudgeOptions { processes, ..JudgeOptions::default() };
    let flags = SharedFlags {
        typed,
        limits,
        work,
        output,
        build: &BuildFlags::default(),
        explain: &ExplainFlags::default(),
        verbose: false,
        explains_by_default: false,
    };
    let request = VerifyRequest {
        judge: judging.request(&args.package),
        is_quick: args.quick,
        options: args.saving.apply_to(flags.options()),
        repeat: &|rerun| repeat::line("run", typed, &[], rerun),
    };
    flags.cancel_on_interrupt(cancel)?;
    let call = flags.recorded_command(&args.package, &[], false, ());
    JudgingCommand { flags, call: &call, cancel }
        .once(&|sink| engine::verify(&request, sink, cancel))
}

/// Plays a solution against a transcript. Without a solution, it prints the transcript.
pub fn replay(args: &ReplayArgs, typed: &TypedFlags, cancel: &CancelToken) -> Result<u8> {
    let Some(solution) = solutions(args.solution.as_slice(), &args.command).pop() else {
        show_transcript(args)?;
        return Ok(status::ACCEPTED);
    };
    let ReplayArgs { limits, output, build, explain, verbose, .. } = args;
    let work = &WorkOptions { sandbox: args.sandbox, trust_judge: true, ..WorkOptions::default() };
    let flags = SharedFlags {
        typed,
        limits,
        work,
        output,
        build,
        explain,
        verbose: *verbose,
        explains_by_default: true,
    };
    let request = ReplayRequest {
        transcript: args.transcript.clone(),
        tolerance: args.tolerance.unwrap_or(1e-6),
        processes: args.processes.into(),
        solution,
        options: flags.options(),
        repeat: &|rerun| repeat::line("replay", typed, &args.command, rerun),
    };
    flags.cancel_on_interrupt(cancel)?;
    let call = flags.recorded_command(
        &args.transcript,
        std::slice::from_ref(&request.solution),
        false,
        (),
    );
    let command = JudgingCommand { flags, call: &call, cancel };
    command.once_or_watched(args.watch, &|sink| engine::replay(&request, sink, cancel))
}

pub fn report(args: &ReportArgs) -> Result<u8> {
    let csv_rows = if args.by_solution { CsvRows::Solutions } else { CsvRows::Cases };
    let merged = overview::write_overview(
        &args.files,
        args.report.as_deref(),
        args.csv.as_deref(),
        csv_rows,
    )?;
    Ok(status::of_results(merged.verdict, merged.is_incomplete))
}

fn show_transcript(args: &ReplayArgs) -> Result<()> {
    if args.output.json {
        return Err(Error::input("--json reports on a solution, so name one"));
    }
    if args.watch {
        return Err(Error::input("--watch replays a solution, so name one"));
    }
    if args.print_input {
        print_one_side(args, Speaker::Judge)
    } else if args.print_output {
        print_one_side(args, Speaker::Solution)
    } else {
        print_dialogue(args)
    }
}

/// Prints exactly the bytes that one side sent. If the solution ran as several processes, only the
/// lines of one are printed: the one that `--process` names, or else the first.
fn print_one_side(args: &ReplayArgs, side: Speaker) -> Result<()> {
    let process = args.process.unwrap_or(0);
    formats::transcript::each_line(&args.transcript, |mark, text| {
        let Some(mark) = mark else {
            return Err(Error::in_file(
                &args.transcript,
                "this sample does not say who speaks; replay it with a solution, and use the transcript that is saved",
            ));
        };
        if mark.speaker != side || is_of_another_process(mark, process) {
            return Ok(());
        }
        console::print_raw(TranscriptLine { number: 0, mark, text: text.to_vec() }.bytes())
    })
}

/// Prints the lines of both sides in colour, for all processes unless one is chosen.
fn print_dialogue(args: &ReplayArgs) -> Result<()> {
    formats::transcript::each_line(&args.transcript, |mark, text| {
        let Some(mark) = mark else {
            return console::say(format!("  {}", text::escape(text)));
        };
        if args.process.is_some_and(|chosen| is_of_another_process(mark, chosen)) {
            return Ok(());
        }
        console::say(console::dialogue_line(mark, text, usize::MAX))
    })
}

fn is_of_another_process(mark: LinePrefix, chosen: u8) -> bool {
    mark.process.is_some_and(|process| process != chosen)
}

pub fn play(args: &PlayArgs, typed: &TypedFlags, cancel: &CancelToken) -> Result<u8> {
    let opponent = match (args.role, &args.other) {
        (PlayedRole::Judge, _) => {
            solutions(args.other.as_slice(), &args.command).pop().map(Opponent::Solution)
        }
        (PlayedRole::Solution, other) => other.as_ref().map(|path| Opponent::Judge {
            judge: args.judging.request(path).into(),
            input: args.input.clone(),
            size: args.size,
            seed: args.seed,
        }),
    };
    let opponent = opponent
        .ok_or_else(|| Error::input("a command can only be the solution; add `--as judge`"))?;
    let options = SharedOptions {
        build: args.build.options(),
        given_flags: typed.given(),
        ..SharedOptions::new(args.out.clone())
    };
    let request = PlayRequest { opponent, options };
    let judged = engine::play(
        &request,
        &mut Prompt::new(cancel.clone())?,
        &mut PlaySink::default(),
        cancel,
    )?;
    prompt::conclude(&judged)?;
    Ok(status::of_verdict(judged.outcome.cause.verdict()))
}

impl Keyboard for Prompt {
    fn begin(&mut self, side: Speaker, transcript: &Path) -> Result<()> {
        Prompt::begin(self, side, transcript)
    }

    fn read_line(&mut self, left: Option<Budget>) -> Result<Option<String>> {
        Prompt::read_line(self, left)
    }
}
