//! What the monitor remembers of each link.

use std::time::Duration;

#[derive(Clone, Copy, Default)]
pub struct LinkState {
    pub eof: Eof,
    /// How much its sender had written when a sample first showed it over a limit.
    pub sent_within_limits: Option<u64>,
    /// Since when its receiver has read everything and waited for more.
    pub wanted_since: Option<Duration>,
    /// Its receiver waits with a timeout, so a sample may catch it awake between two waits.
    pub is_polled: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Eof {
    #[default]
    NotYet,
    /// The sender's output has ended, and the receiver does not know it.
    Held {
        is_empty: bool,
    },
    /// Passed at this time to a silent judge, to learn whether it polls its input.
    Tried(Duration),
    Passed,
}
