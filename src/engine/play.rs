//! `play`: a person takes one side of a dialogue.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use super::context::{Engine, EngineSetup};
use super::generate::case_text;
use super::prepare::{ExtraPrograms, PreparedProblem};
use super::request::{DEFAULT_SEED, Opponent, PlayRequest, fresh_seed};
use super::store::SavePolicy;
use super::worker::Worker;
use crate::error::{Error, Result};
use crate::judge_api::judge::Budget;
use crate::model::cancel::CancelToken;
use crate::model::case::{Case, Input};
use crate::model::event::{Event, JudgedCase, Sink};
use crate::model::limits::CaseSettings;
use crate::model::transcript::{LinePrefix, Speaker, Transcript};
use crate::protocol::person::PersonAsJudge;
use crate::protocol::trial::{Assignment, Protocol, SolutionSide};
use crate::session::Person;
use crate::{files, formats};

/// The source of the lines that a person types. The person sees the other side's lines as events.
pub trait Keyboard {
    /// Is called when the programs are built. The person plays `side`, and the dialogue is saved at
    /// `transcript` after each turn.
    fn begin(&mut self, side: Speaker, transcript: &Path) -> Result<()>;

    /// Returns the next line without its newline, or `None` to end the person's output. `left` is
    /// the remaining budget.
    fn read_line(&mut self, left: Option<Budget>) -> Result<Option<String>>;
}

/// Plays one dialogue between a person and a program, and returns its result.
pub fn play(
    request: &PlayRequest,
    keyboard: &mut dyn Keyboard,
    sink: &mut dyn Sink,
    cancel: &CancelToken,
) -> Result<JudgedCase> {
    Engine::with(&request.options, EngineSetup::default(), sink, cancel, |engine| {
        match &request.opponent {
            Opponent::Solution(solution) => {
                let built = engine
                    .build_solutions(std::slice::from_ref(solution), None, false)?
                    .swap_remove(0);
                let program = built.program?;
                let player = Player::new(engine, Speaker::Judge, keyboard)?;
                player.play(
                    &PersonAsJudge(&player),
                    SolutionSide::Program(&program),
                    &Case::default(),
                    &CaseSettings::default(),
                )
            }
            Opponent::Judge { judge, input, size, seed } => {
                let extra_programs =
                    ExtraPrograms { has_own_cases: input.is_some(), ..ExtraPrograms::default() };
                let (prepared, _) = engine.open_with(judge, DEFAULT_SEED, extra_programs)?;
                let case = case(&prepared, input.as_ref(), *size, *seed, cancel)?;
                let player = Player::new(engine, Speaker::Solution, keyboard)?;
                player.play(
                    &*prepared.protocol,
                    SolutionSide::Person(&player),
                    &case,
                    &prepared.settings,
                )
            }
        }
    })
}

/// The case to play: the given file, or else a generated case, or else the package's first case.
fn case(
    prepared: &PreparedProblem,
    input: Option<&PathBuf>,
    size: u64,
    seed: Option<u64>,
    cancel: &CancelToken,
) -> Result<Case> {
    if let Some(input) = input {
        return Ok(formats::case_files::read(std::slice::from_ref(input))?.swap_remove(0));
    }
    match case_text(prepared, None, None, size, seed.unwrap_or_else(fresh_seed), cancel)? {
        Some(text) => Ok(Case::new("random", Input::text(text))),
        None => {
            let missing = prepared.problem.cases.missing.clone();
            let none = || missing.unwrap_or_else(|| Error::input("there is no case"));
            prepared.problem.cases.list.first().cloned().ok_or_else(none)
        }
    }
}

/// The person who plays, as the session sees them.
struct Player<'a> {
    engine: &'a Engine<'a>,
    side: Speaker,
    keyboard: RefCell<&'a mut dyn Keyboard>,
    /// The path of the saved files within the store, without their extensions.
    stem: PathBuf,
    transcript: PathBuf,
}

impl<'a> Player<'a> {
    fn new(engine: &'a Engine<'a>, side: Speaker, keyboard: &'a mut dyn Keyboard) -> Result<Self> {
        let stem = engine.store.claim_folder(Path::new("play")).join("dialogue");
        let transcript = engine.options.out.join(files::with_suffix(&stem, "interaction"));
        engine.send(&Event::Ready)?;
        keyboard.begin(side, &transcript)?;
        Ok(Self { engine, side, keyboard: RefCell::new(keyboard), stem, transcript })
    }

    fn play(
        &self,
        protocol: &dyn Protocol,
        solution: SolutionSide<'_>,
        case: &Case,
        settings: &CaseSettings,
    ) -> Result<JudgedCase> {
        let show = |mark: LinePrefix, text: &[u8]| {
            if mark.speaker != self.side {
                self.engine.show_line(mark, text);
            }
        };
        let assignment = Assignment {
            solution,
            case,
            settings,
            listener: Some(&show),
            scheduler: self.engine.cancel,
        };
        let judged = Worker::default().judge(protocol, assignment)?;
        Ok(self.engine.store.keep(
            &self.stem,
            "",
            case,
            judged.0,
            &judged.1,
            SavePolicy::Everything,
        ))
    }
}

impl Person for Player<'_> {
    fn say(&self, so_far: &Transcript, left: Option<Budget>) -> Result<Option<Vec<u8>>> {
        // A failure to save is reported at the end, when the store tries again.
        let _ = files::write_atomically(&self.transcript, |file| so_far.write_to(file));
        Ok(self.keyboard.borrow_mut().read_line(left)?.map(|line| (line + "\n").into_bytes()))
    }
}
