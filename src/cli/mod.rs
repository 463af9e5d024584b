//! The `colloq` command.

mod args;
mod completions;
mod new;
mod options;
mod play;
mod problem;
mod repeat;
mod replay;
mod run;
mod setup;
mod stress;
mod values;
mod verify;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;

use args::{Cli, Command};
use clap::Parser;
use options::OutputOptions;
use watch::Watch;

use crate::error::{Error, ErrorKind, Result};
use crate::kit::dialogue::solve_on_stdio;
use crate::kit::serve::serve;
use crate::kit::verdict::Verdict;
use crate::report::console;
use crate::run::event::{Event, Sink, Summary};
use crate::run::interrupt;

const ACCEPTED: u8 = 0;
const REJECTED: u8 = 1;
const WRONG_CALL: u8 = 2;
const JUDGE_ERROR: u8 = 3;

/// Runs the `colloq` command with this process's arguments.
pub fn main() -> ExitCode {
    dispatch(Cli::parse().command).unwrap_or_else(|error| complain(&error)).into()
}

fn dispatch(command: Command) -> Result<u8> {
    match command {
        Command::Run(args) if args.watch => return watch(&args),
        Command::Run(args) => {
            return report(&args.output, args.verbose, |sink| {
                run::run(&args, &mut Vec::new(), sink)
            });
        }
        Command::Stress(args) => {
            return report(&args.output, false, |sink| stress::stress(&args, sink));
        }
        Command::Verify(args) => {
            return report(&args.output, false, |sink| verify::verify(&args, sink));
        }
        Command::Replay(args) if args.solution.is_none() && args.command.is_empty() => {
            replay::show(&args)?
        }
        Command::Replay(args) => {
            return report(&args.output, args.verbose, |sink| replay::replay(&args, sink));
        }
        Command::Play(args) => return play::play(&args).map(status_of),
        Command::Solve(args) => solve_on_stdio(args.problem.solver),
        Command::Interact(args) => {
            return Ok(serve(
                setup::judge_maker(args.problem, args.adversary),
                args.dialect,
                &args.arguments,
            ));
        }
        Command::Gen(args) => console::print_raw(problem::generate(
            args.problem,
            args.family.as_deref(),
            args.size,
            args.seed,
        )?)?,
        Command::Export(args) => problem::export(&args)?,
        Command::New(args) => new::new(&args)?,
        Command::List => problem::list()?,
        Command::Show(args) => problem::show(args.problem)?,
        Command::Completions { shell } => completions::completions(shell)?,
    }
    Ok(ACCEPTED)
}

/// Runs a judging command, and ends its reports with a summary.
fn report(
    output: &OutputOptions,
    live: bool,
    work: impl FnOnce(&mut dyn Sink) -> Result<Summary>,
) -> Result<u8> {
    interrupt::catch()?;
    let mut reports = output.reports(live)?;
    let summary = work(&mut reports).or_else(|error| match verdict_of(&error) {
        Some(verdict) => {
            Ok(Summary { verdict: Some(verdict), message: error.to_string(), ..Summary::default() })
        }
        // The reports still get the cases that were judged.
        None if interrupt::signal().is_some() => Ok(Summary::interrupted()),
        None => Err(error),
    })?;
    reports.send(&Event::Summary(&summary))?;
    let status = summary.verdict.map_or(ACCEPTED, status_of).max(if summary.incomplete {
        WRONG_CALL
    } else {
        ACCEPTED
    });
    // Work that was cut short has not shown that all is well.
    if status == ACCEPTED { interrupt::check().map(|()| status) } else { Ok(status) }
}

fn watch(args: &args::Run) -> Result<u8> {
    let OutputOptions { report: html, junit, .. } = &args.output;
    let judge =
        Some(&args.judge).filter(|judge| judge.to_str().and_then(crate::problems::find).is_none());
    let named = judge
        .into_iter()
        .chain(&args.solutions)
        .chain(&args.input)
        .chain(&args.judging.checker)
        .cloned();
    let named: Vec<PathBuf> = named.chain(["colloq.toml".into()]).collect();
    // A build that fails names no headers, so those of earlier builds stay watched.
    let mut sources = Vec::new();
    loop {
        let ours = [args.output.folder()].into_iter().chain(html.clone()).chain(junit.clone());
        let watch = Watch::start([named.clone(), sources.clone()].concat(), ours);
        match report(&args.output, args.verbose, |sink| run::run(args, &mut sources, sink)) {
            Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
            Err(error) => drop(complain(&error)),
            Ok(_) => {}
        }
        sources.sort();
        sources.dedup();
        console::say_on_stderr(console::paint(
            console::DIM,
            "\nWatching for changes; Ctrl-C ends it.\n",
        ));
        watch.wait(&sources)?;
    }
}

fn verdict_of(error: &Error) -> Option<Verdict> {
    match error.kind {
        ErrorKind::Compile => Some(Verdict::CompileError),
        ErrorKind::Judge => Some(Verdict::JudgeError),
        ErrorKind::Input | ErrorKind::NoToolchain | ErrorKind::Cancelled => None,
    }
}

fn status_of(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Accepted => ACCEPTED,
        Verdict::JudgeError => JUDGE_ERROR,
        _ => REJECTED,
    }
}

/// Tells the user of an error, and returns its exit status.
fn complain(error: &Error) -> u8 {
    if error.kind == ErrorKind::Cancelled {
        // As a shell reports a death by that signal. Without one, our reader has gone.
        return 128 + interrupt::signal().unwrap_or(libc::SIGPIPE as u8);
    }
    console::remark("error", error);
    verdict_of(error).map_or(WRONG_CALL, status_of)
}
