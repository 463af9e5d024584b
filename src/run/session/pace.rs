//! The fast path of a quick dialogue.
//!
//! All three processes share a core. Sleeping in `poll` costs a wake-up for each message;
//! yielding the core and then reading costs none, as long as the other side answers at once
//! and nobody else wants the core. When either fails, we back off.

use std::time::{Duration, Instant};

use super::relay::Relay;

/// Turns between two looks at the other descriptors.
const STRIDE: usize = 128;
/// A longer yield means a slow peer, or that a stranger had the core.
const QUICK: Duration = Duration::from_micros(300);
const LONGEST_PAUSE: u32 = 4096;

pub struct Pace {
    /// Calls to sit out now, and after the next failure.
    rest: u32,
    pause: u32,
}

impl Default for Pace {
    fn default() -> Self {
        // Programs take a while to start.
        Self { rest: 8, pause: 4 }
    }
}

impl Pace {
    pub fn sprint(&mut self, relay: &mut Relay<'_>, until: Instant) {
        if self.rest > 0 {
            self.rest -= 1;
            return;
        }
        let mut before = Instant::now();
        for turn in 0..STRIDE {
            let heard = relay.hear_next()
                || (0..3).any(|_| {
                    std::thread::yield_now();
                    relay.hear_next()
                });
            let now = Instant::now();
            let slow = now - std::mem::replace(&mut before, now) > QUICK;
            if slow || !heard && turn < STRIDE / 8 {
                self.rest = self.pause;
                self.pause = (self.pause * 4).min(LONGEST_PAUSE);
                return;
            }
            if !heard || now >= until || !relay.listening {
                return;
            }
        }
        self.pause = (self.pause / 2).max(4);
    }
}
