//! The reports that runtimes and sanitizers write on stderr.

use crate::text::{Pattern, pattern};

/// One report: what went wrong, and where.
#[derive(Debug)]
pub struct Trace {
    pub kind: Kind,
    pub text: String,
    /// The innermost comes first.
    pub frames: Vec<Frame>,
    /// The index of its first line.
    pub start: usize,
    /// Its further lines, without the frames.
    pub details: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Undefined behaviour, after which the program may go on.
    Recoverable,
    /// Its text is the address sanitizer's name for the fault.
    Address,
    /// Python's, which has the innermost frame and the exception at its end.
    Traceback,
    /// Its text is the number of one of Free Pascal's errors.
    Pascal,
    /// Its text is the type of a C++ exception.
    Thrown,
    /// Its text is the condition that was false.
    Assertion,
    /// A checked container's, whose text goes on to the next blank line.
    Container,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub file: String,
    pub line: usize,
    pub column: Option<usize>,
}

const MOST_DETAILS: usize = 12;

/// The first line of each kind of report. Without a `text`, the next line that is no frame has it.
static HEADLINES: [(Kind, Pattern); 14] = [
    (
        Kind::Recoverable,
        pattern!(r"^(?<file>.+?):(?<line>\d+)(?::(?<column>\d+))?: runtime error: (?<text>.+)"),
    ),
    (
        Kind::Address,
        pattern!(r"==ERROR: AddressSanitizer: (?:attempting |requested )?(?<text>[\w-]+)"),
    ),
    (
        Kind::Assertion,
        pattern!(r"^(?:.*?: )??(?<file>[^:]+):(?<line>\d+): .*Assertion [`'](?<text>.*)' failed"),
    ),
    (
        Kind::Assertion,
        pattern!(r"Assertion failed: \((?<text>.*)\), .*file (?<file>.+), line (?<line>\d+)\.$"),
    ),
    (
        Kind::Container,
        pattern!(
            r"^Error: (?<text>(?:attempt to|function requires|elements in|comparison|cannot) .*)"
        ),
    ),
    (Kind::Thrown, pattern!(r"terminate called after throwing an instance of '(?<text>.+)'")),
    (Kind::Other, pattern!(r"thread '.*' (?:\(\d+\) )?panicked at (?<file>.+):(?<line>\d+):\d+:$")),
    (Kind::Other, pattern!(r"^fatal runtime error: (?<text>stack overflow)")),
    (Kind::Traceback, pattern!(r"Traceback \(most recent call last\):$")),
    (
        Kind::Other,
        pattern!(r"^(?:panic|fatal error|Fatal Python error|Caused by|FATAL ERROR): (?<text>.+)"),
    ),
    (Kind::Other, pattern!(r#"Exception in thread ".*?" (?<text>.+)"#)),
    (Kind::Other, pattern!(r"^(?:Unhandled Exception|An unhandled exception occurred at .*):$")),
    (Kind::Pascal, pattern!(r"^Runtime error (?<text>\d+) at ")),
    (Kind::Other, pattern!(r"^(?<text>(?:[A-Z]\w*)?Error(?: \[\w+\])?(?:: .*)?)$")),
];

/// A frame of a sanitizer, Python, the JVM, Go, Mono, Rust or Node, and Free Pascal.
static FRAMES: [Pattern; 7] = [
    pattern!(r"^\s*#\d+ 0x\S+ in .*? (?<file>/.*?):(?<line>\d+)(?::\d+)?$"),
    pattern!(r#"^\s*File "(?<file>.+)", line (?<line>\d+)"#),
    pattern!(r"^\s+at [^(]*\((?:.*/)??(?<file>[^/():]+):(?<line>\d+)\)$"),
    pattern!(r"^\t(?<file>.+\.go):(?<line>\d+)"),
    pattern!(r"^\s+at .*[\]>] in (?<file>.+):(?<line>\d+) ?$"),
    pattern!(r"^\s+at (?:async )?(?:[^/(]* \()?(?<file>.+?):(?<line>\d+):\d+\)?(?: \{)?$"),
    pattern!(r"^\s+\$[0-9A-F]+ .*line (?<line>\d+) of (?<file>.+)"),
];

fn frame_in(parts: &regex::Captures<'_>) -> Option<Frame> {
    let number = |name| parts.name(name)?.as_str().parse().ok();
    let file = parts.name("file")?.as_str().to_owned();
    Some(Frame { file, line: number("line")?, column: number("column") })
}

fn frame(line: &str) -> Option<Frame> {
    let is_indented = line.starts_with([' ', '\t']);
    frame_in(&FRAMES.iter().filter(|_| is_indented).find_map(|own| own.captures(line))?)
}

fn headline(start: usize, line: &str) -> Option<Trace> {
    // Most of a log is the program's own, and need not meet every pattern.
    let marks =
        ["rror", "RROR", "ssertion", "xception", "anic", "terminate", "Traceback", "Caused"];
    let mut all = HEADLINES.iter().filter(|_| marks.iter().any(|mark| line.contains(mark)));
    let (kind, parts) = all.find_map(|(kind, own)| Some((*kind, own.captures(line)?)))?;
    let text = parts.name("text").map_or("", |text| text.as_str()).to_owned();
    let frames = frame_in(&parts).into_iter().collect();
    Some(Trace { kind, text, frames, start, details: Vec::new() })
}

/// Every report, in order.
pub fn parse(stderr: &str) -> Vec<Trace> {
    let mut traces: Vec<Trace> = Vec::new();
    let mut is_skipping = false;
    for (index, line) in stderr.lines().enumerate() {
        let last = traces.last_mut();
        let is_frame = frame(line);
        match (last, is_frame) {
            (Some(last), Some(frame)) if !is_skipping => last.frames.push(frame),
            (_, Some(_)) => {}
            (Some(last), None) if last.text.is_empty() => {
                if !line.starts_with(' ') || last.kind != Kind::Traceback {
                    line.trim().clone_into(&mut last.text);
                }
            }
            (last, None) => match (headline(index, line), last) {
                // The sanitizer adds its frames to the words of whoever called `abort`.
                (Some(next), Some(last)) if next.text == "ABRT" && last.calls_abort() => {}
                (Some(next), _) => {
                    is_skipping = false;
                    traces.push(next);
                }
                (None, Some(last)) => {
                    // Later frames tell where the memory came from.
                    is_skipping |= last.kind == Kind::Address && line.contains(" is located ");
                    if last.details.len() < MOST_DETAILS && !line.trim_start().starts_with('#') {
                        last.details.push(line.to_owned());
                    }
                }
                (None, None) => {}
            },
        }
    }
    for trace in traces.iter_mut().filter(|trace| trace.kind == Kind::Traceback) {
        trace.frames.reverse();
    }
    // A program may print "Error" by itself, but Node always adds frames.
    traces.retain(|trace| !trace.frames.is_empty() || !trace.text.starts_with("Error"));
    // Joining a Rust thread that has panicked only repeats its failure.
    traces.retain(|trace| !trace.text.ends_with(": Any { .. }"));
    traces
}

impl Trace {
    fn calls_abort(&self) -> bool {
        matches!(self.kind, Kind::Thrown | Kind::Assertion | Kind::Container)
    }
}

/// The frames that an interrupted program printed, the innermost of a working thread first.
pub fn frames_at_stop(text: &str) -> Vec<Frame> {
    let mut threads: Vec<&str> = text.split("\n\n").collect();
    threads.sort_by_key(|own| !own.contains("State: RUNNABLE") && !own.contains("Current thread"));
    let mut frames: Vec<Frame> =
        threads.iter().flat_map(|own| own.lines()).filter_map(frame).collect();
    if text.contains("(most recent call last)") {
        frames.reverse();
    }
    frames
}
