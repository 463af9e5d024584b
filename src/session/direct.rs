//! Following a dialogue whose programs share their pipes, so that colloq sees none of its bytes.

use std::time::{Duration, Instant};

use super::link::Link;
use super::observation::JUDGE;
use super::running::Running;
use crate::error::Result;
use crate::os::{self, Activity};

/// Waits until the judge has spoken, waits for input, or has ended. Once the solution runs,
/// little would tell whether the judge took part at all. Returns whether it has.
pub fn await_first_move(judge: &mut Running<'_>, replies: &Link) -> Result<bool> {
    const PATIENCE: Duration = Duration::from_secs(2);
    let Some(sink) = &replies.sink else { return Ok(false) };
    let began = Instant::now();
    loop {
        let [stderr, changed] = judge.events();
        let happened =
            os::wait(&[stderr, changed, sink.pipe.filled()], Some(Duration::from_millis(1)));
        if happened[2] && sink.pipe.unread() == 0 {
            // It has closed its output.
            judge.tree.wait(Duration::from_millis(1))?;
            judge.serve(&[true, false], |_| ())?;
        } else {
            judge.serve(&happened, |_| ())?;
        }
        let may_read = |now: Activity| now.reads || now.is_opaque && !now.runs;
        let has_moved = sink.pipe.unread() > 0
            || !happened[1] && judge.tree.sample().is_some_and(|sample| may_read(sample.activity));
        if has_moved || began.elapsed() > PATIENCE || judge.tree.exit().is_some() {
            return Ok(has_moved);
        }
    }
}

/// Guesses a solution's traffic from how often it has woken and how much it has written.
#[derive(Clone, Copy, Default)]
pub struct Estimate {
    wakeups: u64,
    written: u64,
    unread: u64,
}

impl Estimate {
    /// `solution` is `None` once it has ended.
    pub fn update(&mut self, solution: Option<(&Running<'_>, Activity)>, link: &mut Link) {
        let has_woken = solution.is_some_and(|(_, now)| {
            now.wakeups > 0 && std::mem::replace(&mut self.wakeups, now.wakeups) != now.wakeups
        });
        if link.route.to != JUDGE {
            link.taken += u64::from(has_woken);
            link.lines += u64::from(has_woken);
            return;
        }
        let unread = link.sink.as_ref().map_or(0, |sink| sink.pipe.unread());
        link.passed += u64::from(std::mem::replace(&mut self.unread, unread) > unread);
        let Some((solution, now)) = solution else { return };
        if has_woken || now.runs {
            let written = solution.tree.inspect().and_then(|process| process.bytes_written());
            let more =
                written.map_or(1, |all| all.abs_diff(std::mem::replace(&mut self.written, all)));
            link.lines += more;
            // The pipe is measured after the count, so that a write in between is not a read.
            let unread = link.sink.as_ref().map_or(0, |sink| sink.pipe.unread());
            link.passed += u64::from(more > 0 && written.map_or(unread == 0, |all| all > unread));
            link.taken += u64::from(more > 0);
        } else if !solution.tree.holds_output() {
            link.has_ended = true;
        }
    }
}
