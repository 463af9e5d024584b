//! `colloq play`: a person at a prompt.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{Editor, Helper, completion, highlight, hint, validate};

use super::args::{Play, Role};
use super::options::{LimitOptions, WorkOptions};
use super::setup::{Kind, Solution, Workshop, fresh_seed};
use crate::error::{Context, Error, Result};
use crate::files;
use crate::kit::verdict::Verdict;
use crate::report::Reports;
use crate::report::console::{self, DIM, dialogue_line, paint, say, speaker_style, verdict_style};
use crate::run::case::{Case, Input};
use crate::run::interrupt;
use crate::run::limits::Limits;
use crate::run::partner::{self, Partner, Said};
use crate::run::station::{Arbiter, built_in_judge};
use crate::run::transcript::{Speaker, Transcript};
use crate::text::escape;

pub fn play(args: &Play) -> Result<Verdict> {
    let mut workshop = Workshop::new(None, false, args.out.clone(), Vec::new())?;
    let mut progress = Reports::new(false, false, None, None)?;
    let (ruling, seat) = match (args.role, &args.other) {
        (Role::Judge, _) => {
            let solution = workshop
                .entries(
                    &Solution::named(args.other.clone(), &args.command),
                    false,
                    None,
                    &mut progress,
                )?
                .swap_remove(0)
                .program?;
            drop(progress);
            let mut seat = Seat::take(Speaker::Judge, &workshop, args)?;
            (
                partner::with_solution(&solution, Limits::default(), &mut |partner| {
                    seat.converse(partner)
                })?,
                seat,
            )
        }
        (Role::Solution, None) => {
            return Err(Error::input("a command can only be the solution; add `--as judge`"));
        }
        (Role::Solution, Some(path)) => {
            let judge = workshop.judge(
                path,
                &args.judging,
                &LimitOptions::default(),
                &WorkOptions::default(),
                &mut progress,
            )?;
            drop(progress);
            let case = match (&args.input, &judge.kind) {
                (Some(input), _) => Case::from_paths(std::slice::from_ref(input))?.swap_remove(0),
                (None, Kind::BuiltIn(problem)) => {
                    let text = super::problem::generate(
                        problem,
                        None,
                        args.size,
                        args.seed.unwrap_or_else(fresh_seed),
                    )?;
                    Case::new("random", Input::text(text))
                }
                (None, _) => judge.default_cases(0).swap_remove(0),
            };
            let mut seat = Seat::take(Speaker::Solution, &workshop, args)?;
            let person = &mut |partner: &mut dyn Partner| seat.converse(partner);
            let (ruling, witness) = match &judge.arbiter {
                Arbiter::BuiltIn(make_judge) => {
                    partner::with_judge(built_in_judge(*make_judge, &case)?, person)?
                }
                Arbiter::Interactor(interactor) => (
                    partner::with_interactor(
                        interactor,
                        &case,
                        judge.settings.judge_limits,
                        person,
                    )?,
                    None,
                ),
                Arbiter::Transcript => {
                    return Err(Error::input("a transcript cannot be played against"));
                }
            };
            if matches!(judge.kind, Kind::BuiltIn(_)) {
                let input = witness.map_or(case.input, Input::text);
                seat.saved_case = Some(seat.path.with_extension("in")).filter(|path| {
                    input.bytes().and_then(|bytes| files::write(path, bytes)).is_ok()
                });
            }
            (ruling, seat)
        }
    };
    // Only the person knows whether a solution that ended well was right.
    let is_judged = args.role == Role::Solution || !ruling.is_accepted();
    let verdict = if is_judged {
        format!("{}: ", paint(verdict_style(ruling.verdict), ruling.verdict))
    } else {
        String::new()
    };
    say(format!("\n{verdict}{}", escape(&ruling.message)))?;
    seat.tell_files()?;
    Ok(ruling.verdict)
}

/// The person's side of the dialogue.
struct Seat {
    own: Speaker,
    editor: Editor<Colour, DefaultHistory>,
    transcript: Transcript,
    path: PathBuf,
    saved: Result<()>,
    saved_case: Option<PathBuf>,
    passes: u32,
}

impl Seat {
    fn take(own: Speaker, workshop: &Workshop, args: &Play) -> Result<Self> {
        let mut editor = Editor::new().cannot("open the terminal")?;
        editor.set_helper(console::has_colour().then_some(Colour(speaker_style(own))));
        let path = args
            .out
            .join(workshop.store.claim_folder(Path::new("play")))
            .join("dialogue.interaction");
        let role = if own == Speaker::Judge { "judge" } else { "solution" };
        say(paint(DIM, format!("You are the {role}. Ctrl-D ends your output, and Ctrl-C quits.")))?;
        Ok(Self {
            own,
            editor,
            transcript: Transcript::default(),
            path,
            saved: Ok(()),
            saved_case: None,
            passes: 0,
        })
    }

    fn converse(&mut self, partner: &mut dyn Partner) -> Result<()> {
        self.passes += 1;
        if self.passes > 1 {
            self.transcript.next_pass();
            say(dialogue_line(Speaker::NextPass, b"", 0))?;
        }
        let mut typed = Some(String::new());
        loop {
            let said = partner.exchange(typed.as_ref().map(String::as_bytes))?;
            self.hear(&said)?;
            if said.ended || typed.is_none() {
                return Ok(());
            }
            let budget = partner.budget_left().map(|left| format!("[{left}] ")).unwrap_or_default();
            typed = match self.editor.readline(&format!("{budget}{} ", self.own.mark())) {
                Ok(line) => {
                    let _ = self.editor.add_history_entry(&line);
                    Some(line + "\n")
                }
                Err(ReadlineError::Eof) => None,
                Err(ReadlineError::Interrupted) => {
                    interrupt::raise();
                    return self.tell_files().and(Err(Error::cancelled()));
                }
                Err(error) => return Err(error).cannot("read the terminal"),
            };
            self.transcript.record(self.own, typed.as_deref().unwrap_or_default().as_bytes());
        }
    }

    /// Shows the partner's turn, and saves the dialogue so far.
    fn hear(&mut self, said: &Said) -> Result<()> {
        let other = if self.own == Speaker::Judge { Speaker::Solution } else { Speaker::Judge };
        self.transcript.record(other, &said.output);
        self.transcript.finish();
        self.saved = files::publish(&self.path, |file| self.transcript.write_to(file));
        for (speaker, bytes) in [(Speaker::Aside, &said.stderr), (other, &said.output)] {
            for line in bytes.split_inclusive(|&byte| byte == b'\n') {
                say(dialogue_line(speaker, line.trim_ascii_end(), 4000))?;
            }
        }
        Ok(())
    }

    fn tell_files(&self) -> Result<()> {
        if let Err(error) = &self.saved {
            console::remark("note", format!("{error} (--out names another folder)"));
            return Ok(());
        }
        let files = [("case", self.saved_case.as_ref()), ("transcript", Some(&self.path))];
        let mut rows = files.into_iter().filter_map(|(name, path)| Some((name, path?)));
        rows.try_for_each(|(name, path)| {
            say(format!(
                "  {} {}",
                paint(DIM, format!("{name:10}")),
                escape(path.as_os_str().as_encoded_bytes())
            ))
        })
    }
}

/// Shows what the person types in their side's colour.
struct Colour(anstyle::Style);

impl highlight::Highlighter for Colour {
    fn highlight<'l>(&self, line: &'l str, _cursor: usize) -> Cow<'l, str> {
        paint(self.0, line).into()
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(
        &'s self,
        prompt: &'p str,
        _default: bool,
    ) -> Cow<'b, str> {
        paint(self.0, prompt).into()
    }

    fn highlight_char(&self, _line: &str, _cursor: usize, _kind: highlight::CmdKind) -> bool {
        true
    }
}

impl completion::Completer for Colour {
    type Candidate = String;
}

impl hint::Hinter for Colour {
    type Hint = String;
}

impl validate::Validator for Colour {}

impl Helper for Colour {}
