//! The conventions by which an outside judge is called, and gives its verdict.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Plain,
    Testlib,
    Icpc,
    Assert,
    Compare,
    Cms,
    Grader,
    Tool,
}

impl Dialect {
    pub const ALL: [Self; 8] = [
        Self::Plain,
        Self::Testlib,
        Self::Icpc,
        Self::Assert,
        Self::Compare,
        Self::Cms,
        Self::Grader,
        Self::Tool,
    ];

    pub fn name(self) -> &'static str {
        ["plain", "testlib", "icpc", "assert", "compare", "cms", "grader", "tool"][self as usize]
    }
}

/// How the solution's processes are started, where that is not once and with no arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Processes {
    /// How many run at once beside a CMS manager.
    pub count: Option<u8>,
    /// They get the paths of named pipes, instead of stdin and stdout.
    pub has_fifos: bool,
    /// A grader runs twice, and the first run leaves a file for the second.
    pub has_two_steps: bool,
}
