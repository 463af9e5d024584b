//! Cutting the bytes of a dialogue into the lines of its transcript.

use crate::model::transcript::{LONGEST_LINE, Speaker, Transcript};

/// Is shown each line as it is said, the solution's stderr included.
pub type Listener<'a> = &'a dyn Fn(Speaker, &[u8]);

pub struct Recorder<'a> {
    pub transcript: &'a mut Transcript,
    listener: Option<Listener<'a>>,
    /// The unfinished line of the judge, the solution and a program's stderr.
    open: [Vec<u8>; 3],
    /// The solution's line was closed by a reply, so its own newline may still come.
    was_closed_early: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(transcript: &'a mut Transcript, listener: Option<Listener<'a>>) -> Self {
        Self { transcript, listener, open: Default::default(), was_closed_early: false }
    }

    pub fn is_live(&self) -> bool {
        self.listener.is_some()
    }

    /// Lines are recorded whole, so the two sides never split each other's. Returns how many
    /// pieces of lines the bytes hold.
    pub fn record(&mut self, speaker: Speaker, bytes: &[u8]) -> u64 {
        // A query may end in a space instead of a newline, and must stay before its reply.
        if speaker == Speaker::Judge && self.open[Speaker::Solution as usize].ends_with(b" ") {
            self.close(Speaker::Solution);
            self.was_closed_early = true;
        }
        let mut pieces = 0;
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            pieces += 1;
            let is_late_newline = speaker == Speaker::Solution
                && std::mem::take(&mut self.was_closed_early)
                && piece == b"\n";
            let open = &mut self.open[speaker as usize];
            open.extend_from_slice(piece.strip_suffix(b"\n").unwrap_or(piece));
            if piece.ends_with(b"\n") && !is_late_newline || open.len() >= LONGEST_LINE {
                self.close(speaker);
            }
        }
        pieces
    }

    /// Records the lines that never got their newline.
    pub fn finish(&mut self) {
        for speaker in [Speaker::Judge, Speaker::Solution, Speaker::Aside] {
            if !self.open[speaker as usize].is_empty() {
                self.close(speaker);
            }
        }
    }

    fn close(&mut self, speaker: Speaker) {
        let text = &mut self.open[speaker as usize];
        if let Some(listener) = self.listener {
            listener(speaker, text);
        }
        if speaker != Speaker::Aside {
            self.transcript.add(speaker, text);
        }
        text.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::Speaker::{Judge, Solution};
    use super::*;

    #[test]
    fn lines_stay_whole_and_in_causal_order() {
        let mut transcript = Transcript::default();
        let mut recorder = Recorder::new(&mut transcript, None);
        for (speaker, bytes) in [
            (Solution, "? 1\n? "),
            (Solution, "2"),
            (Judge, " a\n"),
            (Solution, " "),
            (Judge, "b\n"),
            (Solution, "\n! 3"),
        ] {
            recorder.record(speaker, bytes.as_bytes());
        }
        recorder.finish();
        assert_eq!(transcript.end(0), b">? 1\n<  a\n>? 2 \n<b\n>! 3\n");
    }
}
