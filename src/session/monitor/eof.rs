//! When a party is told that another's output has ended.

use std::time::Duration;

use super::link_state::{Eof, LinkState};
use super::{Monitor, PATIENCE, TICK};
use crate::session::observation::{Action, JUDGE, PartyKind, Route, Tick};

impl Monitor {
    /// Gives a receiver that has read everything what it waits for: a held EOF, or a person's line.
    pub(super) fn serve_waiting_receivers(&mut self, tick: &Tick) {
        for link in 0..self.links.len() {
            let (Route { from, to }, now) = (self.routes[link], self.clock.now);
            let Some(receiver) = tick.samples[to].map(|sample| sample.activity) else { continue };
            // A tool may wait for its stand-in to exit, and read only then.
            let is_for_tool = self.has_stand_ins && to == JUDGE;
            let is_all_read =
                tick.traffic[link].is_all_read || is_for_tool && !tick.traffic[link].is_in_transit;
            let has_ended_well =
                self.parties[from].has_ended && self.parties[from].conduct.failure.is_none();
            let may_read = receiver.is_opaque && !(to == JUDGE && self.clock.judge_spoke);
            let waits = is_all_read && !receiver.runs && (receiver.reads || may_read);
            let LinkState { wanted_since: since, is_polled, .. } = &mut self.links[link];
            if is_all_read && receiver.runs && *is_polled {
                continue;
            }
            *since = waits.then(|| since.unwrap_or(now));
            *is_polled = waits && receiver.has_timeout;
            // With a timer or other threads, it may go on without more input.
            let needed = match receiver {
                _ if is_for_tool && has_ended_well => Duration::ZERO,
                _ if receiver.has_timer() || receiver.is_opaque => 25 * TICK,
                _ if receiver.is_threaded || receiver.may_be_waking => 3 * TICK,
                _ => Duration::ZERO,
            };
            let waited = since.map(|since| now - since);
            let wants_more = waited >= Some(needed);
            let is_silent = is_all_read && self.clock.judge_silent >= self.hang_time();
            // Unseen, it may wait for just this EOF, so it is never found to hang without it.
            let is_late = self.clock.charged(JUDGE) > self.settings.judge_limits.time;
            let may_want_eof =
                waits && may_read && (is_silent || is_late && waited >= Some(3 * TICK));
            match self.links[link].eof {
                Eof::Held { .. }
                    if (wants_more || may_want_eof) && !self.may_another_speak(tick, from) =>
                {
                    self.judge_has_listened = true;
                    self.pass_eof(link);
                }
                Eof::Held { .. } if is_silent && self.parties[from].was_stopped => {
                    self.pass_eof(link)
                }
                // A judge that polls its input between naps is never seen to wait for it.
                Eof::Held { .. } if is_silent => {
                    self.links[link].eof = Eof::Tried(now);
                    self.actions.push(Action::PassEof(link));
                }
                Eof::NotYet if from == JUDGE && self.judge_has_offer && wants_more => {
                    self.links[link].wanted_since = None;
                    self.actions.push(Action::Prompt);
                }
                Eof::NotYet if self.parties[from].kind == PartyKind::Person => {
                    let is_shown = tick.traffic.iter().all(|traffic| !traffic.is_in_transit);
                    if wants_more && is_shown || now - self.last_prompt > PATIENCE {
                        (self.last_prompt, self.links[link].wanted_since) = (now, None);
                        self.actions.push(Action::Prompt);
                    }
                }
                _ => {}
            }
        }
    }

    /// With several solutions, a judge that waits may be waiting for another one than `party`.
    fn may_another_speak(&self, tick: &Tick, party: usize) -> bool {
        let is_busy = |other: usize| {
            tick.samples[other].is_some_and(|sample| sample.activity.runs || sample.activity.sleeps)
        };
        self.solutions().any(|other| other != party && is_busy(other))
    }

    /// Passes each EOF that cannot change the blame. Two kinds are held until the judge waits for
    /// input: that of a failed solution, so that the judge first rules on what was sent, and that
    /// of a silent one, so that a judge that never reads is found out. A tool gets every EOF so
    /// late, because many reject a solution that has exited before they have read its answer.
    pub(super) fn pass_harmless_eofs(&mut self) {
        for link in 0..self.links.len() {
            let Eof::Held { is_empty } = self.links[link].eof else { continue };
            let Route { from, to } = self.routes[link];
            let (sender, receiver) = (&self.parties[from], &self.parties[to]);
            let has_ended_well = sender.has_ended && sender.conduct.failure.is_none();
            let judge_takes_part = !is_empty
                || self.judge_has_listened
                || self.positions.iter().any(|own| own.last_speaker.is_some());
            if to != JUDGE
                || receiver.kind != PartyKind::Program
                || receiver.has_ended
                || has_ended_well && judge_takes_part && !self.has_stand_ins
            {
                self.pass_eof(link);
            }
        }
    }

    fn pass_eof(&mut self, link: usize) {
        let Route { from, to } = self.routes[link];
        self.links[link].eof = Eof::Passed;
        if !self.parties[to].has_ended {
            self.parties[from].conduct.judge_had_eof |= to == JUDGE;
            self.actions.push(Action::PassEof(link));
        }
    }
}
