//! A place to judge one case after another: a core, and a keeper for each side.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::blame::Ruling;
use super::case::{self, Case, Input};
use super::dialect::feedback_text;
use super::interactor::{Batch, Interactor, Passes};
use super::keeper::Keeper;
use super::limits::{JudgeLimits, Settings};
use super::outcome::{Evidence, Outcome};
use super::pool::Supervisor;
use super::program::Program;
use super::replay::Script;
use super::session::{self, Contestant, InProcess, Opponent, Played};
use super::sys::Core;
use super::transcript::{Reader, Transcript};
use crate::error::{Context, Error, Result};
use crate::files;
use crate::kit::judge::Judge;
use crate::kit::referee::Referee;
use crate::kit::serve::JudgeMaker;
use crate::kit::verdict::Verdict;

/// Whoever judges the cases.
#[derive(Clone)]
pub enum Arbiter {
    BuiltIn(JudgeMaker),
    Interactor(Box<Interactor>),
    /// Each case's input is a transcript to replay.
    Transcript,
}

/// What is asked of a station.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub solution: &'a Program,
    pub case: &'a Case,
    pub settings: &'a Settings,
    pub supervisor: &'a dyn Supervisor,
}

/// The right to keep one core busy. The core is chosen when it is first needed.
#[derive(Clone, Default)]
pub struct Job {
    core: Arc<OnceLock<Option<Core>>>,
    /// Other cores have no job, so the judge's programs can start on them meanwhile.
    has_spare_cores: bool,
}

impl Job {
    pub(super) fn new(has_spare_cores: bool) -> Self {
        Self { core: Arc::default(), has_spare_cores }
    }
}

#[derive(Default)]
pub struct Station {
    job: Job,
    solution: Option<Keeper>,
    judge: Option<Keeper>,
}

impl Station {
    pub(super) fn assign(&mut self, job: &Job) {
        self.job.clone_from(job);
    }

    /// Pins the calling thread, for good, and the keepers to the job's core.
    pub fn occupy(&mut self) {
        if let Some(core) = self.job.core.get_or_init(Core::claim) {
            core.pin(None);
            self.solution.iter().for_each(|keeper| core.pin(Some(keeper.pid())));
            match &self.judge {
                Some(keeper) if self.job.has_spare_cores => core.unpin(keeper.pid()),
                Some(keeper) => core.pin(Some(keeper.pid())),
                None => {}
            }
        }
    }

    pub fn judge(&mut self, arbiter: &Arbiter, trial: Trial<'_>) -> Result<(Outcome, Evidence)> {
        match arbiter {
            Arbiter::BuiltIn(make_judge) => {
                self.judge_by(built_in_judge(*make_judge, trial.case)?, trial)
            }
            Arbiter::Interactor(interactor) => self.interact(interactor, trial),
            Arbiter::Transcript => self.replay(trial),
        }
    }

    pub fn judge_by(
        &mut self,
        judge: Box<dyn Judge + '_>,
        trial: Trial<'_>,
    ) -> Result<(Outcome, Evidence)> {
        let mut opening = Vec::new();
        let mut seat = Seat { referee: Referee::open(judge, &mut opening), opening };
        let mut transcript = Transcript::new(trial.settings.listener);
        let played =
            play(&mut self.solution, Opponent::InProcess(&mut seat), trial, &mut transcript)?;
        let judge = seat.referee.judge();
        let (cost, budget, size, warning) =
            (judge.cost(), judge.budget(), judge.size(), judge.warning());
        let outcome = Outcome {
            queries: Some(seat.referee.queries()),
            cost,
            budget,
            size,
            warning,
            ..Outcome::of(played)
        };
        Ok((
            outcome,
            Evidence { transcript: Some(transcript), witness: judge.witness(), tout: None },
        ))
    }

    fn replay(&mut self, trial: Trial<'_>) -> Result<(Outcome, Evidence)> {
        let mut script =
            Script::new(Reader::open(trial.case.input.path().unwrap_or(Path::new("")))?);
        let mut transcript = Transcript::new(trial.settings.listener);
        let mut outcome = Outcome::of(play(
            &mut self.solution,
            Opponent::InProcess(&mut script),
            trial,
            &mut transcript,
        )?);
        let mut pass = 1;
        while outcome.ruling.is_accepted() && script.has_next_pass {
            pass += 1;
            transcript.next_pass();
            outcome = outcome.then(
                play(&mut self.solution, Opponent::InProcess(&mut script), trial, &mut transcript)?,
                pass,
            );
        }
        Ok((outcome, Evidence { transcript: Some(transcript), witness: None, tout: None }))
    }

    fn interact(
        &mut self,
        interactor: &Interactor,
        trial: Trial<'_>,
    ) -> Result<(Outcome, Evidence)> {
        let Trial { case, settings, .. } = trial;
        let keeper = Keeper::ready(&mut self.judge)?;
        let desk = interactor.lay_out(keeper, case)?;
        let mut transcript = Transcript::new(settings.listener);
        let mut play_pass = |pass: u32| {
            if pass > 1 {
                transcript.next_pass();
            }
            if pass > 1 && interactor.passes == (Passes::Twice { second_is_interactive: false }) {
                let output =
                    std::io::BufWriter::new(fs::File::create(desk.tout()).writing(&desk.tout())?);
                let mut batch = Batch {
                    input: files::read(&desk.input(), case::LARGEST_MIB)?,
                    output,
                    result: None,
                };
                return play(
                    &mut self.solution,
                    Opponent::InProcess(&mut batch),
                    trial,
                    &mut transcript,
                );
            }
            let launch = interactor.launch(keeper, &desk, case, settings.judge_limits)?;
            let read_verdict =
                &|status, stderr: &str| interactor.read_verdict(&desk, status, stderr);
            play(
                &mut self.solution,
                Opponent::Program { keeper, launch, read_verdict },
                trial,
                &mut transcript,
            )
        };
        let mut outcome = Outcome::of(play_pass(1)?);
        let mut pass = 1;
        while outcome.ruling.is_accepted() {
            match interactor.prepare_next_pass(&desk, pass)? {
                Ok(true) => pass += 1,
                Ok(false) => break,
                Err(breach) => {
                    outcome.ruling = breach;
                    break;
                }
            }
            outcome = outcome.then(play_pass(pass)?, pass);
        }
        if outcome.ruling.is_accepted()
            && let Some((ruling, stderr)) =
                interactor.check(keeper, &desk, case, settings.judge_limits)?
        {
            let score = ruling.score.or(outcome.ruling.score).filter(|_| ruling.is_accepted());
            (outcome.ruling, outcome.judge_stderr) = (Ruling { score, ..ruling }, stderr);
        }
        outcome.score_is_share =
            outcome.ruling.score.is_some() && desk.feedback().join("score_multiplier.txt").exists();
        outcome.judge_message =
            feedback_text(&desk.feedback(), "judgemessage.txt").unwrap_or_default();
        if outcome.judge_message.contains('\n') && outcome.judge_stderr.is_empty() {
            // The message has only its last line.
            outcome.judge_stderr.clone_from(&outcome.judge_message);
        }
        Ok((
            outcome,
            Evidence {
                transcript: (!settings.direct).then_some(transcript),
                witness: None,
                tout: Some(desk.tout()),
            },
        ))
    }

    /// Runs a generator or a grader, which `role` names. Returns its output, or else the file
    /// `made` that it wrote in its working folder.
    pub fn consult(&mut self, role: &str, call: Call<'_>, limits: JudgeLimits) -> Result<Vec<u8>> {
        let keeper = Keeper::ready(&mut self.judge)?;
        let scratch = keeper.fresh_folder("scratch")?;
        let finished = keeper.complete(
            call.program.launch(&scratch, limits.memory_mib, call.arguments)?,
            call.input,
            limits,
        )?;
        if let Some(failure) = finished.failure() {
            let arguments = call.arguments.join(" ".as_ref());
            let message = format!(
                "{role}, called with `{}`, {failure}\n{}",
                arguments.display(),
                finished.stderr
            );
            return Err(Error::judge(message.trim_end()));
        }
        match call.made {
            Some(name) => files::read(&scratch.join(name), case::LARGEST_MIB),
            None => finished.output(&format!("the output of {role}"), case::LARGEST_MIB),
        }
    }
}

/// A program to run without a dialogue.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub program: &'a Program,
    pub arguments: &'a [OsString],
    pub input: &'a [u8],
    pub made: Option<&'a Path>,
}

/// The judge of a case, or what is wrong with its file.
pub fn built_in_judge(make_judge: JudgeMaker, case: &Case) -> Result<Box<dyn Judge>> {
    let bytes = case.input.bytes()?;
    let name = match &case.input {
        Input::Exact(path) | Input::Saved(path) => path.to_string_lossy(),
        Input::None | Input::Made(_) => case.name.as_str().into(),
    };
    make_judge(&String::from_utf8_lossy(&crate::kit::case::decode(&bytes)))
        .map_err(|error| Error::input(format!("{name}, {error}")))
}

fn play(
    slot: &mut Option<Keeper>,
    opponent: Opponent<'_>,
    trial: Trial<'_>,
    transcript: &mut Transcript,
) -> Result<Played> {
    let Trial { solution, case, settings, supervisor } = trial;
    let keeper = Keeper::ready(slot)?;
    let scratch = keeper.fresh_folder("scratch")?;
    let launch = solution.launch(&scratch, settings.limits.memory_mib, &case.solution_arguments)?;
    if let Some(folder) = &case.solution_files {
        files::copy_folder(folder, &scratch)?;
    }
    // Rebuilt so that its borrows can shrink to this call.
    let opponent = match opponent {
        Opponent::InProcess(judge) => Opponent::InProcess(judge),
        Opponent::Program { keeper, launch, read_verdict } => {
            Opponent::Program { keeper, launch, read_verdict }
        }
    };
    let contestant = Contestant { keeper, launch, flush_advice: solution.flush_advice.as_deref() };
    session::play(contestant, opponent, settings, transcript, supervisor)
}

/// A referee in a session.
struct Seat<'a> {
    referee: Referee<'a>,
    opening: Vec<u8>,
}

impl InProcess for Seat<'_> {
    fn open(&mut self, replies: &mut Vec<u8>) {
        replies.append(&mut self.opening);
    }

    fn feed(&mut self, bytes: &[u8], replies: &mut Vec<u8>) {
        self.referee.feed(bytes, replies);
    }

    fn finish(&mut self, replies: &mut Vec<u8>) {
        self.referee.finish(replies);
    }

    fn is_silent(&self) -> bool {
        self.referee.is_silent()
    }

    fn ruling(&self) -> Option<Ruling> {
        self.referee
            .ruling()
            .map(|(verdict, message): &(Verdict, String)| Ruling::new(*verdict, message))
    }
}
