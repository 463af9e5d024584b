//! Explaining a deadlock, by finding out who holds output that was never sent.

use std::time::{Duration, Instant};

use super::pipes::Inlet;
use super::relay::{FarEnd, MOST_UNREAD_MIB, Relay};
use crate::error::Result;
use crate::kit::tokens::quote;
use crate::kit::verdict::Verdict;
use crate::run::blame::Ruling;
use crate::run::keeper::{Running, Status};
use crate::run::sys;
use crate::run::transcript::Speaker;

/// What came out of a program that was made to end.
#[derive(Debug, PartialEq)]
enum Loose {
    /// It was in the program's buffer before the probe.
    Held(String),
    /// It may have been, or it may be a reaction to the probe.
    Maybe(String),
    Nothing,
    /// Nothing came, but this kind of program drops its buffer when it ends.
    Unknown,
}

/// The verdict is ILE, or JE if the interactor held output. No text that comes loose is judged.
pub fn explain<'k>(
    relay: &mut Relay<'_>,
    solution: &mut Running<'k>,
    judge: Option<&mut Running<'k>>,
    flush: Option<&str>,
) -> Result<Ruling> {
    let idle = |cause: String| Ok(Ruling::new(Verdict::IdleLimit, format!("deadlock: {cause}")));
    if solution.observe().writes {
        let room = if relay.direct {
            "the pipe holds".to_owned()
        } else {
            format!("{MOST_UNREAD_MIB} MiB")
        };
        return idle(format!(
            "both sides are stuck writing, because the solution has left more than {room} of replies unread"
        ));
    }
    let last_speaker = relay.tally.last_speaker;
    let mut probes = vec![Probe::begin(
        solution,
        if relay.direct {
            relay.to_judge().map(|to| to.take_over()).unwrap_or_default()
        } else {
            std::mem::take(&mut relay.from_solution)
        },
    )];
    if let (Some(judge), FarEnd::Piped { to, from }) = (judge, &mut relay.far) {
        if relay.direct {
            // It would read what the solution lets go. Its end gives the solution EOF.
            judge.stop()?;
        } else {
            let probe = Probe::begin(judge, std::mem::take(from));
            if !probe.interrupted {
                to.close();
            }
            probes.push(probe);
        }
    }
    if !probes[0].interrupted {
        relay.to_solution.close();
    }
    let began = Instant::now();
    while probes.iter().any(|probe| !probe.done) {
        std::thread::sleep(Duration::from_millis(2));
        probes.iter_mut().try_for_each(|probe| probe.advance(began.elapsed()))?;
    }
    let from_judge =
        probes.get(1).map_or(Loose::Unknown, |probe| probe.result(&relay.tally.last_reply));
    let from_solution = probes[0].result(&relay.tally.last_query);

    // Many interactors answer EOF with `-1`, which proves nothing.
    let solution_held = matches!(from_solution, Loose::Held(_));
    let judge_held = match from_judge {
        Loose::Held(text) if last_speaker == Some(Speaker::Solution) => Some(text),
        Loose::Held(text) if text != "-1" && !(last_speaker.is_some() && solution_held) => {
            Some(text)
        }
        Loose::Maybe(text)
            if text != "-1" && last_speaker != Some(Speaker::Judge) && !solution_held =>
        {
            Some(text)
        }
        _ => None,
    };
    if let Some(text) = judge_held {
        let cause = format!(
            "deadlock: the interactor did not flush, so `{text}` never reached the solution"
        );
        return Ok(Ruling::new(Verdict::JudgeError, cause));
    }
    let fix = flush.unwrap_or(
        "flush after each line, as with `std::endl`, `fflush(stdout)` or `print(..., flush=True)`",
    );
    let tally = &relay.tally;
    let is_piped = relay.to_judge().is_some();
    idle(match (from_solution, last_speaker) {
        (Loose::Held(text), _) => format!("the solution did not flush, so `{text}` is stuck in its buffer; {fix}"),
        _ if tally.solution_in_token => "the solution's last token lacks its newline, so the judge waits for the rest of it".to_owned(),
        (_, Some(Speaker::Judge)) if tally.judge_in_line => {
            "the interactor's last line lacks its newline, so the solution waits for the rest of it".to_owned()
        }
        (Loose::Maybe(text), None | Some(Speaker::Judge)) => format!("the solution probably did not flush: `{text}` came out as it ended ({fix}); or else it reads more than was sent"),
        (Loose::Nothing, None) if !relay.direct => {
            "both sides wait to read, and neither has sent anything: the interactor never spoke or never flushed, or the solution should speak first".to_owned()
        }
        (Loose::Nothing | Loose::Maybe(_), Some(Speaker::Solution)) => format!(
            "the solution reads more than was sent: its last line got no reply, so that line is incomplete or needs none{}",
            if is_piped { ", or the interactor never answers it" } else { "" }
        ),
        (Loose::Nothing | Loose::Maybe(_), _) => "the solution reads more than was sent: it waits for input, but it is its turn to speak".to_owned(),
        (Loose::Unknown, None) if !relay.direct => {
            format!("neither side has sent anything: the interactor never spoke, or the solution did not flush ({fix})")
        }
        (Loose::Unknown, _) => format!("both sides wait to read: the solution did not flush ({fix}), or it reads more than was sent"),
    })
}

struct Probe<'r, 'k> {
    program: &'r mut Running<'k>,
    output: Inlet,
    /// Python flushes when it is interrupted, and runs none of its code for EOF.
    interrupted: bool,
    /// The program's memory before the probe, in which held text must be.
    memory: Option<Vec<u8>>,
    cpu_before: Duration,
    text: Vec<u8>,
    done: bool,
}

impl<'r, 'k> Probe<'r, 'k> {
    fn begin(program: &'r mut Running<'k>, output: Inlet) -> Self {
        let before = program.observe();
        let python = sys::python_process(&program.subject).filter(|_| !before.threaded);
        let memory = (python.is_none() && !before.threaded)
            .then(|| sys::writable_memory(&program.subject))
            .flatten();
        if let Some(pid) = python {
            sys::signal(pid, libc::SIGINT);
        }
        Self {
            program,
            output,
            interrupted: python.is_some(),
            memory,
            cpu_before: before.cpu,
            text: Vec::new(),
            done: false,
        }
    }

    /// Goes on until the program has spoken, ended, or shown that it will do neither.
    fn advance(&mut self, elapsed: Duration) -> Result<()> {
        if self.done {
            return Ok(());
        }
        self.program.wait(Duration::ZERO)?;
        let now = self.program.observe();
        if self.text.is_empty() {
            self.output.read(&mut self.text);
        }
        let (patience, effort) = if self.memory.is_some() { (40, 30) } else { (100, 150) };
        let spinning = now.cpu.saturating_sub(self.cpu_before) > Duration::from_millis(effort);
        let resting = !now.running && elapsed > Duration::from_millis(patience);
        self.done = !self.text.is_empty() && !self.interrupted
            || self.program.exit.is_some()
            || spinning
            || resting
            || elapsed > Duration::from_secs(2);
        Ok(())
    }

    fn result(&self, last_sent: &[u8]) -> Loose {
        let start = self.text.len() - self.text.trim_ascii_start().len();
        let end = self.text[start..]
            .iter()
            .position(|&byte| byte == b'\n')
            .map_or(self.text.len(), |length| start + length + 1);
        let (first_line, shown) = (&self.text[..end], quote(&self.text[start..end]));
        let status = self.program.exit.map(|exit| exit.status);
        let exited = matches!(status, Some(Status::Code(_)));
        match &self.memory {
            _ if shown.is_empty() && (self.interrupted || self.memory.is_some() && exited) => {
                Loose::Nothing
            }
            _ if shown.is_empty() => Loose::Unknown,
            // Unless Python died of the signal, a handler may have printed it.
            None if self.interrupted && status == Some(Status::Signal(libc::SIGINT)) => {
                Loose::Held(shown)
            }
            None => Loose::Maybe(shown),
            // What was last flushed is still in the buffer, and a program that ignores EOF says it again.
            Some(_) if last_sent.ends_with(first_line) => Loose::Maybe(shown),
            // A buffer starts at an aligned address, which makes a chance match unlikely.
            Some(memory)
                if (0..memory.len()).step_by(8).any(|at| memory[at..].starts_with(first_line)) =>
            {
                Loose::Held(shown)
            }
            Some(_) => Loose::Nothing,
        }
    }
}
