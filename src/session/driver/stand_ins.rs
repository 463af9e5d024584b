//! Running the solution for a testing tool.
//!
//! The tool starts a stand-in in place of the solution. The stand-in hands its pipes to colloq,
//! which starts the real solution as a new party. The stand-in later exits as the solution did.

use super::Driver;
use crate::error::{Error, Result};
use crate::model::cancel::Scheduler;
use crate::os::{PipeReader, PipeWriter, StandInConnection};
use crate::session::link::Link;
use crate::session::observation::{
    FIRST_SOLUTION, JUDGE, Route, process_of, query_link, reply_link,
};
use crate::session::party::LinkAccess;
use crate::session::running::{ProgramRole, ProgramStart};

impl Driver<'_> {
    /// Starts the solution for a stand-in that has just connected.
    pub(super) fn admit_stand_in(&mut self, scheduler: &dyn Scheduler) -> Result<()> {
        let Some(starter) = &mut self.starter else { return Ok(()) };
        let Some(connection) = starter.stand_in_listener.admit(&|| scheduler.check().is_ok())
        else {
            return Ok(());
        };
        let StandInConnection { arguments, from_tool, to_tool, stand_in } = connection;
        let party = self.programs.len();
        let Some(runner) = starter.runners.next() else {
            return Err(Error::input(format!(
                "the tool starts the solution more than the limit of {} times",
                process_of(party)
            )));
        };
        let launch = (starter.launch)(runner, &arguments)?;
        let role = ProgramRole::Solution(starter.program);

        let [reply_route, query_route] = Route::both_ways(party);
        let (output, stdout) = PipeReader::open()?;
        let links = [
            Link::new(reply_route, Some(from_tool), Some(PipeWriter::open()?)),
            Link::new(query_route, Some(output), Some(to_tool)),
        ];
        let start = ProgramStart { runner, launch, role, access: LinkAccess::Stdio };
        let program = start.spawn(party, &links, Some(stdout))?;
        if let Some(tool) = &mut self.programs[JUDGE] {
            tool.tree.add_pipes(Some(stand_in.pipe()), links[0].output());
        }

        let number = self.place_in_transcript(party);
        self.relay.add(links, number);
        self.programs.push(Some(program));
        self.stand_ins.push(Some(stand_in));
        self.monitor.add_solution();
        self.grow_tables();
        Ok(())
    }

    /// A solution that starts after all earlier ones are done begins a new pass. One that runs
    /// beside an earlier one gets a number in the transcript, which is returned.
    fn place_in_transcript(&mut self, party: usize) -> Option<u8> {
        // The tool may have closed the last solution's input only just now.
        for link in 0..self.relay.links.len() {
            self.relay.drain(link);
        }
        self.serve_stand_ins();
        let is_done =
            |earlier| self.relay.links[reply_link(earlier)].has_ended || self.has_ended(earlier);
        if !(FIRST_SOLUTION..party).all(is_done) {
            return Some(process_of(party) as u8);
        }
        if party > FIRST_SOLUTION {
            self.relay.recorder.begin_next_pass();
        }
        None
    }

    /// Lets each stand-in exit whose solution has ended and whose EOF has been passed. If the tool
    /// has killed a stand-in, the input of its solution ends.
    pub(super) fn serve_stand_ins(&mut self) {
        for (party, slot) in (FIRST_SOLUTION..).zip(&mut self.stand_ins) {
            let exit = self.programs[party].as_ref().and_then(|program| program.tree.exit());
            let to_tool = self.relay.links[query_link(party)].sink.as_ref();
            if let Some(exit) = exit
                && to_tool.is_some_and(|sink| sink.pipe.is_closed())
            {
                if let Some(stand_in) = slot.take() {
                    stand_in.release(exit.status);
                }
            } else if slot.take_if(|stand_in| stand_in.has_gone()).is_some() {
                self.relay.drain(reply_link(party));
                self.relay.links[reply_link(party)].has_ended = true;
            }
        }
    }
}
