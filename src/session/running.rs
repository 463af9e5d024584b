//! A party that is a program, while it runs.

use super::party::ReadRuling;
use crate::error::Result;
use crate::os::{Event, Handle, Launch, PipeReader, ProcessTree};
use crate::process::capture::Capture;
use crate::process::program::Program;
use crate::process::runner::Runner;

pub struct Running<'a> {
    pub tree: ProcessTree<'a>,
    pub role: Role<'a>,
    pub stderr: Capture,
    stderr_pipe: PipeReader,
    chunk: Vec<u8>,
}

#[derive(Clone, Copy)]
pub enum Role<'a> {
    Interactor(ReadRuling<'a>),
    Solution(&'a Program),
}

impl<'a> Running<'a> {
    pub fn start(
        runner: &'a mut Runner,
        launch: Launch,
        role: Role<'a>,
        pipes: [&Handle; 2],
    ) -> Result<Self> {
        let (stderr_pipe, stderr) = PipeReader::open()?;
        let tree = runner.spawn(launch, [pipes[0], pipes[1], &stderr])?;
        Ok(Self { tree, role, stderr: Capture::default(), stderr_pipe, chunk: Vec::new() })
    }

    /// That it has written to its stderr, and that it has started or ended.
    pub fn events(&self) -> [Option<Event<'_>>; 2] {
        [self.stderr_pipe.readable(), self.tree.changed()]
    }

    /// Serves those of [`Self::events`] that have happened. `echo` gets what comes on stderr.
    pub fn serve(&mut self, happened: &[bool], mut echo: impl FnMut(&[u8])) -> Result<()> {
        if happened[1] {
            self.tree.update()?;
        }
        if happened[0] || happened[1] && self.tree.exit().is_some() {
            self.stderr_pipe.drain(&mut self.chunk, |bytes| {
                self.stderr.push(bytes);
                echo(bytes);
            });
        }
        Ok(())
    }
}
