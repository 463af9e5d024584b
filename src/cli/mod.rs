//! The `colloq` command. It reads flags, and leaves the work to `engine` and `report`.

mod args;
mod audit;
mod completions;
mod debug;
mod export;
mod flags;
mod gallery;
mod judging;
mod listen;
mod new;
mod options;
mod problem;
mod quoting;
mod repeat;
mod rounds;
mod status;
mod values;
mod watch;

use std::ffi::OsString;
use std::process::ExitCode;

use args::{Cli, Command};
use clap::{CommandFactory, FromArgMatches};
use flags::TypedFlags;

use crate::engine::debug::{HOLD_COMMAND, hold};
use crate::error::Result;
use crate::judge_api::dialogue::solve_on_stdio;
use crate::model::cancel::CancelToken;
use crate::os;
use crate::protocol::tool::STAND_IN;
use crate::protocol::{live_script, script};

/// Runs the `colloq` command with this process's arguments.
pub fn main() -> ExitCode {
    // The shells of Windows do not expand `*.cpp`, so `wild` does it there.
    let words = Vec::from_iter(wild::args_os());
    let cancel = CancelToken::default();
    match &words[..] {
        // Only colloq itself makes these calls, so they are kept from the help and the completions.
        [_, verb, folder, _, arguments @ ..] if verb == STAND_IN => {
            os::stand_in(folder.as_ref(), arguments)
        }
        [_, verb, folder, ..] if verb == script::COMMAND => {
            script::play(folder.as_ref()).map(|()| status::ACCEPTED)
        }
        [_, verb, folder, arguments @ ..] if verb == live_script::COMMAND => {
            live_script::play(folder.as_ref(), arguments).map(|()| status::ACCEPTED)
        }
        [_, verb, folder, argv @ ..] if verb == HOLD_COMMAND => hold(folder.as_ref(), argv),
        _ => dispatch(words, &cancel),
    }
    .unwrap_or_else(|error| status::complain(&error, &cancel))
    .into()
}

fn dispatch(words: Vec<OsString>, cancel: &CancelToken) -> Result<u8> {
    let mut root = Cli::command();
    let matches = root.try_get_matches_from_mut(words).unwrap_or_else(|error| error.exit());
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let typed = &TypedFlags::of(&root, &matches);
    match cli.command {
        Command::Run(args) => return judging::run(&args, typed, cancel),
        Command::Stress(args) => return judging::stress(&args, typed, cancel),
        Command::Verify(args) => return judging::verify(&args, typed, cancel),
        Command::Audit(args) => return audit::audit(&args, typed, cancel),
        Command::Replay(args) => return judging::replay(&args, typed, cancel),
        Command::Debug(args) => return debug::debug(&args, typed, cancel),
        Command::Play(args) => return judging::play(&args, typed, cancel),
        Command::Report(args) => return judging::report(&args),
        Command::Solve(args) => solve_on_stdio(args.problem.solver),
        Command::Interact(args) => return Ok(problem::interact(&args, cancel)),
        Command::Gen(args) => problem::generate(&args, cancel)?,
        Command::Export(args) => return export::export(&args, cancel),
        Command::New(args) => new::new(&args)?,
        Command::List => problem::list()?,
        Command::Show(args) => problem::show(args.problem)?,
        Command::Completions { shell } => completions::completions(shell)?,
    }
    Ok(status::ACCEPTED)
}
