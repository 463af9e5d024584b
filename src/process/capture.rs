//! Keeping the start and the end of a program's stderr, however much it writes.

use crate::text::escape_lines;

const HEAD: usize = 8 << 10;
/// Room for testlib's longest message, which comes last.
const TAIL: usize = 40 << 10;

#[derive(Clone, Debug, Default)]
pub struct Capture {
    bytes: Vec<u8>,
    left_out: usize,
}

impl Capture {
    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() > HEAD + 2 * TAIL {
            let end = self.bytes.len() - TAIL;
            self.left_out += self.bytes.drain(HEAD..end).len();
        }
    }

    /// The text, safe to print.
    pub fn text(&self) -> String {
        if self.left_out == 0 {
            return escape_lines(&self.bytes);
        }
        let (head, tail) = self.bytes.split_at(HEAD);
        format!(
            "{}\n[{} bytes left out]\n{}",
            escape_lines(head),
            self.left_out,
            escape_lines(tail)
        )
    }
}

impl std::io::Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
