//! Moving the bytes of a dialogue, and recording them.

use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};

use super::InProcess;
use super::pipes::{Inlet, Outlet, pipe};
use crate::error::{Context, Result};
use crate::kit::tokens::is_separator;
use crate::run::sys;
use crate::run::transcript::{Speaker, Transcript};

/// Replies that the solution may leave unread before the judge has to wait.
pub const MOST_UNREAD_MIB: usize = 24;

pub enum FarEnd<'a> {
    InProcess(&'a mut dyn InProcess),
    Piped { to: Outlet, from: Inlet },
}

pub struct Relay<'a> {
    pub to_solution: Outlet,
    pub from_solution: Inlet,
    pub far: FarEnd<'a>,
    pub transcript: &'a mut Transcript,
    /// The programs share their pipes, and nothing passes through here.
    pub direct: bool,
    /// Once false, the solution's output is read and dropped.
    pub listening: bool,
    pub tally: Tally,
    output_limit: u64,
    chunk: Vec<u8>,
    replies: Vec<u8>,
}

/// What has passed so far.
#[derive(Default)]
pub struct Tally {
    pub from_solution: u64,
    /// Grows with every transfer.
    pub moves: u64,
    pub exchanges: u64,
    pub last_speaker: Option<Speaker>,
    /// Whether the last byte of each side left a token open.
    pub solution_in_token: bool,
    pub judge_in_line: bool,
    /// How many pieces the judge's output came in.
    pub replies: u64,
    /// The end of the last piece of each side.
    pub last_query: Vec<u8>,
    pub last_reply: Vec<u8>,
    /// What an in-process judge spent on slow turns.
    pub thinking: Duration,
}

fn keep_end(piece: &[u8], kept: &mut Vec<u8>) {
    kept.clear();
    kept.extend_from_slice(&piece[piece.len().saturating_sub(4096)..]);
}

/// The ends that the programs write to.
pub struct Stdouts {
    pub solution: OwnedFd,
    pub judge: Option<OwnedFd>,
}

impl<'a> Relay<'a> {
    pub fn open(
        in_process: Option<&'a mut dyn InProcess>,
        direct: bool,
        transcript: &'a mut Transcript,
        output_limit: u64,
    ) -> Result<(Self, Stdouts)> {
        let direct = direct && in_process.is_none();
        let (to_solution, from_solution, far, stdouts) = if direct {
            let ((queries, solution), (replies, judge)) = (pipe()?, pipe()?);
            sys::enlarge_pipe(queries.as_fd());
            sys::enlarge_pipe(replies.as_fd());
            // A second writer holds the solution's EOF back.
            let to = Outlet::of(queries, Some(solution.try_clone().cannot("set up a pipe")?));
            let far = FarEnd::Piped { to, from: Inlet::default() };
            (
                Outlet::of(replies, None),
                Inlet::default(),
                far,
                Stdouts { solution, judge: Some(judge) },
            )
        } else {
            let (far, judge) = match in_process {
                Some(judge) => (FarEnd::InProcess(judge), None),
                None => {
                    let (from, stdout) = Inlet::open()?;
                    (FarEnd::Piped { to: Outlet::open()?, from }, Some(stdout))
                }
            };
            let (from_solution, solution) = Inlet::open()?;
            (Outlet::open()?, from_solution, far, Stdouts { solution, judge })
        };
        let (tally, chunk, replies) = Default::default();
        let mut relay = Self {
            to_solution,
            from_solution,
            far,
            transcript,
            direct,
            listening: true,
            tally,
            output_limit,
            chunk,
            replies,
        };
        relay.consult(|judge, replies| judge.open(replies));
        relay.send_replies();
        Ok((relay, stdouts))
    }

    pub fn to_judge(&self) -> Option<&Outlet> {
        match &self.far {
            FarEnd::Piped { to, .. } => Some(to),
            FarEnd::InProcess(_) => None,
        }
    }

    pub fn has_room_for_replies(&self) -> bool {
        self.to_solution.queued() < MOST_UNREAD_MIB << 20
    }

    /// A judge that is behind makes the solution wait, as a bare pipe would.
    pub fn has_room_for_queries(&self) -> bool {
        !self.listening
            || self.to_judge().map_or(self.has_room_for_replies(), |to| to.queued() == 0)
    }

    pub fn is_over_output_limit(&self) -> bool {
        self.tally.from_solution > self.output_limit
    }

    /// What to wait for: the solution's output, the judge's, and room in their inputs.
    pub fn interests(&self) -> [Option<PollFd<'_>>; 4] {
        let from_judge = match &self.far {
            FarEnd::Piped { from, .. } => from.descriptor().filter(|_| self.has_room_for_replies()),
            FarEnd::InProcess(_) => None,
        };
        [
            (
                self.from_solution.descriptor().filter(|_| self.has_room_for_queries()),
                PollFlags::IN,
            ),
            (from_judge, PollFlags::IN),
            (self.to_solution.awaiting_room(), PollFlags::OUT),
            (self.to_judge().and_then(Outlet::awaiting_room), PollFlags::OUT),
        ]
        .map(|(descriptor, events)| {
            descriptor.map(|descriptor| PollFd::from_borrowed_fd(descriptor, events))
        })
    }

    /// Serves those of [`Self::interests`] that are ready.
    pub fn serve(&mut self, [solution_spoke, judge_spoke, solution_read, judge_read]: [bool; 4]) {
        if solution_read {
            self.tally.moves += u64::from(self.to_solution.flush());
        }
        if judge_read && let FarEnd::Piped { to, .. } = &mut self.far {
            self.tally.moves += u64::from(to.flush());
        }
        if judge_spoke {
            self.hear_judge();
        }
        if solution_spoke {
            self.hear_solution();
        }
    }

    /// Reads from the side whose turn it is, and tells whether it had spoken.
    pub fn hear_next(&mut self) -> bool {
        if self.to_judge().is_some() && self.tally.last_speaker == Some(Speaker::Solution) {
            self.has_room_for_replies() && self.hear_judge()
        } else {
            self.has_room_for_queries() && self.hear_solution()
        }
    }

    fn hear_judge(&mut self) -> bool {
        let FarEnd::Piped { from, .. } = &mut self.far else { return false };
        from.read(&mut self.replies);
        let (heard, ended) = (!self.replies.is_empty(), from.has_ended());
        self.note_replies(0);
        self.send_replies();
        if ended {
            self.to_solution.close();
        }
        heard
    }

    pub fn hear_solution(&mut self) -> bool {
        let mut chunk = std::mem::take(&mut self.chunk);
        self.from_solution.read(&mut chunk);
        let allowed =
            self.output_limit.saturating_sub(self.tally.from_solution).min(chunk.len() as u64);
        let said = &chunk[..allowed as usize];
        self.tally.from_solution += chunk.len() as u64;
        if let Some(&last) = said.last().filter(|_| self.listening) {
            self.tally.moves += 1;

            self.tally.solution_in_token = !is_separator(last);
            self.pass_to_judge(said);
        }
        let heard = !chunk.is_empty();
        self.chunk = chunk;
        heard
    }

    fn pass_to_judge(&mut self, said: &[u8]) {
        if let FarEnd::Piped { to, .. } = &mut self.far {
            to.send(said);
            return self.note_queries(said);
        }
        // Line by line, so that what is recorded does not depend on how the output was batched,
        // and ends with the line that was rejected.
        let started = Instant::now();
        for line in said.split_inclusive(|&byte| byte == b'\n') {
            if self.listening {
                self.note_queries(line);
                self.consult(|judge, replies| judge.feed(line, replies));
            }
        }
        self.tally.thinking += started.elapsed();
        self.send_replies();
    }

    /// Lets an in-process judge add to the replies.
    fn consult(&mut self, ask: impl FnOnce(&mut dyn InProcess, &mut Vec<u8>)) {
        let FarEnd::InProcess(judge) = &mut self.far else { return };
        let known = self.replies.len();
        ask(*judge, &mut self.replies);
        self.listening &= judge.ruling().is_none();
        self.note_replies(known);
    }

    fn note_queries(&mut self, said: &[u8]) {
        // The newline of a query that has had its reply is no new turn.
        if !said.trim_ascii().is_empty() {
            self.tally.exchanges += u64::from(
                self.tally.last_speaker.replace(Speaker::Solution) != Some(Speaker::Solution),
            );
        }
        keep_end(said, &mut self.tally.last_query);
        self.transcript.record(Speaker::Solution, said);
    }

    fn note_replies(&mut self, known: usize) {
        let said = &self.replies[known..];
        self.tally.replies += u64::from(!said.is_empty());
        if let Some(&last) = said.last().filter(|_| !self.direct) {
            self.tally.moves += 1;
            keep_end(said, &mut self.tally.last_reply);
            self.tally.last_speaker = Some(Speaker::Judge);
            self.tally.judge_in_line = last != b'\n';
            self.transcript.record(Speaker::Judge, said);
        }
    }

    fn send_replies(&mut self) {
        self.to_solution.send(&self.replies);
        self.replies.clear();
        if matches!(&self.far, FarEnd::InProcess(judge) if judge.is_silent()) {
            self.to_solution.close();
        }
    }

    /// Gives the judge the end of the solution's output.
    pub fn pass_eof(&mut self) {
        if let FarEnd::Piped { to, .. } = &mut self.far {
            to.close();
        }
        self.transcript.finish();
        self.consult(|judge, replies| judge.finish(replies));
        self.send_replies();
    }

    /// The solution has ended, so the judge's output goes nowhere.
    pub fn lose_solution(&mut self) {
        self.to_solution.abandon();
        if let (true, FarEnd::Piped { from, .. }) = (self.direct, &mut self.far) {
            *from = self.to_solution.take_over();
        }
    }

    /// The interactor has ended, so the solution's output goes nowhere.
    pub fn lose_judge(&mut self) {
        // Its last words belong before whatever the solution says next. They fit in one pipe.
        for _ in 0..16 {
            if !self.hear_judge() {
                break;
            }
        }
        if let FarEnd::Piped { to, .. } = &mut self.far {
            to.abandon();
            if self.direct {
                self.from_solution = to.take_over();
                self.listening = false;
            }
        }
    }
}
