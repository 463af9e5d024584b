//! A sample dialogue as a statement prints it, which may not tell the order of the turns.

use super::transcript::Speaker;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    pub lines: Vec<SampleLine>,
    /// Otherwise only each side's own lines are in order, as in an Input and an Output block.
    pub is_ordered: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SampleLine {
    /// Within the file.
    pub number: u64,
    /// `None` where the statement shows it only by its layout, which copying loses.
    pub speaker: Option<Speaker>,
    pub text: String,
}

impl SampleLine {
    /// Whether it begins as queries and answers do by custom.
    pub fn is_marked(&self) -> bool {
        self.text.starts_with(['?', '!'])
    }
}
