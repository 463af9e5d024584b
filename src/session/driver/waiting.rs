//! Sleeping until a pipe or a process needs attention, and serving it.

use std::time::{Duration, Instant};

use super::Driver;
use crate::error::Result;
use crate::model::cancel::Scheduler;
use crate::model::transcript::Speaker;
use crate::os;
use crate::session::observation::{FIRST_SOLUTION, JUDGE};
use crate::session::running::RunningProgram;

/// How long the solution must pause before an in-process judge that is behind is made to catch up.
/// Named pipes that must be polled are read this often too.
const PAUSE: Duration = Duration::from_millis(2);

impl Driver<'_> {
    pub(super) fn wait(&mut self, until: Instant, scheduler: &dyn Scheduler) -> Result<()> {
        let is_judge_behind = self.relay.is_judge_behind();
        let must_poll =
            os::TRAITS.must_poll_named_pipes && self.relay.links.iter().any(|link| link.is_named);
        let mut timeout = until.saturating_duration_since(Instant::now());
        if is_judge_behind || must_poll {
            timeout = timeout.min(PAUSE);
        }

        // There are two events for each party, two for each link, and one for a new stand-in.
        let program_events = self
            .programs
            .iter()
            .flat_map(|program| program.as_ref().map_or([None; 2], RunningProgram::events));
        let stand_in_event = self
            .starter
            .as_ref()
            .and_then(|starter| starter.stand_in_listener.connection_waiting());
        let events: Vec<_> =
            program_events.chain(self.relay.events()).chain([stand_in_event]).collect();
        let happened = os::wait(&events, Some(timeout));
        let (of_programs, rest) = happened.split_at(2 * self.programs.len());
        let (of_links, of_stand_in) = rest.split_at(2 * self.relay.links.len());

        self.serve_programs(of_programs, of_links.contains(&true))?;
        self.relay.serve(of_links);
        if must_poll {
            self.read_named_pipes();
        }
        if is_judge_behind && !of_links.contains(&true) {
            self.relay.catch_up();
        }
        if of_stand_in.contains(&true) {
            self.admit_stand_in(scheduler)?;
        }
        Ok(())
    }

    /// Reads each program's stderr, and notes its exit. `has_traffic` says that a link is about to
    /// be served.
    fn serve_programs(&mut self, happened: &[bool], has_traffic: bool) -> Result<()> {
        let recorder = &mut self.relay.recorder;
        for (party, happened) in happened.chunks(2).enumerate() {
            let Some(program) = &mut self.programs[party] else { continue };
            let is_shown = recorder.is_live() && self.monitor.policy(party).shows_stderr;
            // The judge's stderr is shown among the lines of the first process.
            let process = party.saturating_sub(FIRST_SOLUTION);
            // The wait looks at one pipe after another. So it may have seen a line of stdout, and
            // have missed the stderr that was written just before that line.
            let may_have_missed = has_traffic && party != JUDGE && recorder.follows_stderr();
            program.serve(&[happened[0] || may_have_missed, happened[1]], |bytes| {
                if party != JUDGE {
                    recorder.place_stderr(bytes);
                }
                if is_shown {
                    recorder.record(process, Speaker::Aside, bytes);
                }
            })?;
        }
        Ok(())
    }

    /// On macOS, only a read shows that a named pipe has been closed, or that a long write to it
    /// has begun.
    pub(super) fn read_named_pipes(&mut self) {
        for link in 0..self.relay.links.len() {
            if self.relay.links[link].is_named && self.relay.has_room(link) {
                self.relay.drain(link);
            }
        }
    }
}
