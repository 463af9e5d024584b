//! The tables of dialogues that go wrong. `tests/systems` plays them too.

pub mod blame;
pub mod deadlock;
mod load;

/// A verdict, and words of its message.
pub type Expectation = (&'static str, &'static str);
