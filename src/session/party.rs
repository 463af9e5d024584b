//! Those who take part in a dialogue.

use super::observation::PartyKind;
use crate::error::Result;
use crate::kit::judge::Budget;
use crate::model::cause::Ruling;
use crate::model::transcript::Transcript;
use crate::os::{Launch, Status};
use crate::process::program::Program;
use crate::process::runner::Runner;

pub enum Party<'a> {
    Interactor { runner: &'a mut Runner, launch: Launch, read_ruling: ReadRuling<'a> },
    Solution { runner: &'a mut Runner, launch: Launch, program: &'a Program },
    InProcess(&'a mut dyn InProcess),
    Person(&'a dyn Person),
}

impl Party<'_> {
    pub(super) fn kind(&self) -> PartyKind {
        match self {
            Self::Interactor { .. } | Self::Solution { .. } => PartyKind::Program,
            Self::InProcess(_) => PartyKind::InProcess,
            Self::Person(_) => PartyKind::Person,
        }
    }
}

/// Reads an interactor's ruling from its exit status and its stderr.
pub type ReadRuling<'a> = &'a dyn Fn(Status, &str) -> Ruling;

/// A judge that lives in this process. It adds what it says to `replies`.
pub trait InProcess {
    fn open(&mut self, replies: &mut Vec<u8>);

    /// Takes one line of the solution's output, or the start of one.
    fn feed(&mut self, bytes: &[u8], replies: &mut Vec<u8>);

    /// Takes EOF, after which it has a ruling.
    fn finish(&mut self, replies: &mut Vec<u8>);

    /// Whether its output has ended.
    fn is_silent(&self) -> bool;

    fn ruling(&self) -> Option<&Ruling>;

    /// Whether the solution has something left to say.
    fn expects_more(&self) -> bool {
        !self.is_silent()
    }

    /// Whether it has put off looking at some of what it was fed, until [`Self::catch_up`].
    fn is_behind(&self) -> bool {
        false
    }

    fn catch_up(&mut self, _replies: &mut Vec<u8>) {}

    /// How many of the bytes that it was fed came after the ones that it ruled on.
    fn unread(&self) -> u64 {
        0
    }

    /// Whether it has a line for the solution that it holds until [`Self::offer`].
    fn has_offer(&self) -> bool {
        false
    }

    /// Is told that the solution has read everything, and waits for more.
    fn offer(&mut self, _replies: &mut Vec<u8>) {}

    fn budget_left(&self) -> Option<Budget> {
        None
    }
}

/// Someone who types one side of the dialogue. They see the other side through the listener.
pub trait Person {
    /// Their next line with its newline, or `None` to end their output.
    fn say(&self, so_far: &Transcript, left: Option<Budget>) -> Result<Option<Vec<u8>>>;
}
