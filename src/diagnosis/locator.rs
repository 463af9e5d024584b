//! Finds the frame of a stack trace that lies in the user's own source.

use std::path::{Path, PathBuf};

use super::trace::{Frame, Trace, TraceKind};
use super::wording;
use crate::model::finding::{Finding, SourceLocation};
use crate::process::program::{Program, SourcePath};
use crate::text::{self, Pattern, clip, escape, pattern};
use crate::{build, files, os};

/// How many lines are shown on each side of the one at fault.
const CONTEXT_LINES: usize = 2;
/// A larger source is not read, since searching it would hold up each failed case.
const LARGEST_SOURCE_MIB: u64 = 4;
const LONGEST_CODE: usize = 120;
const LONGEST_TEXT: usize = 300;
/// Only this many frames are looked at, since a program may print as many as it likes.
const MOST_FRAMES: usize = 300;
/// How many of the last reports before a crash are searched for a better explanation of it.
const REPORTS_NEAR_CRASH: usize = 8;

/// A crash report in plain words, and the innermost line of its stack that is in the user's source.
pub struct Explanation {
    pub text: String,
    pub place: Option<SourceLocation>,
}

impl Explanation {
    pub fn into_finding(self) -> Finding {
        Finding::Error { text: self.text, place: self.place }
    }
}

/// Maps the frames that a program prints to its source files.
pub struct Locator<'a> {
    sources: &'a [SourcePath],
    /// Files beside the main source may be shown too. This is false in the sandbox, where a program
    /// could print a false frame to get another file shown.
    may_read_neighbours: bool,
}

impl<'a> Locator<'a> {
    pub fn of(program: &'a Program) -> Self {
        Self {
            sources: &program.origin.sources,
            may_read_neighbours: program.files.access.is_none(),
        }
    }

    pub fn explain(&self, trace: &Trace) -> Explanation {
        let found = self.find(&trace.frames);
        // The wording may use the first frame's column to quote a part of the line. So it gets the
        // line only if that has the same number as the first frame's.
        let code = match &found {
            Some((place, code)) if place.line == trace.frames[0].line => Some(code.as_str()),
            _ => None,
        };
        let text = clip(&escape(wording::in_plain_words(trace, code)), LONGEST_TEXT);
        Explanation { text, place: found.map(|(place, _)| place) }
    }

    /// Explains the last report. A failed bounds check in the same line is preferred, because it says
    /// more than the bad access that follows it.
    pub fn explain_crash(&self, traces: &[Trace]) -> Option<Explanation> {
        let crash = self.explain(traces.last()?);
        let check_in_same_line = traces[traces.len().saturating_sub(REPORTS_NEAR_CRASH)..]
            .iter()
            .filter(|trace| trace.kind == TraceKind::UndefinedBehaviour)
            .map(|trace| self.explain(trace))
            .find(|check| check.place.is_some() && check.place == crash.place);
        Some(check_in_same_line.unwrap_or(crash))
    }

    pub fn innermost(&self, frames: &[Frame]) -> Option<SourceLocation> {
        self.find(frames).map(|(place, _)| place)
    }

    /// The innermost frame in the user's own files, or else in a stub or a grader. Also returns
    /// that line as it is written.
    fn find(&self, frames: &[Frame]) -> Option<(SourceLocation, String)> {
        let innermost_where = |is_wanted: fn(&SourcePath) -> bool| {
            frames.iter().take(MOST_FRAMES).find_map(|frame| {
                let source =
                    possible_paths(&frame.file).iter().find_map(|path| self.source_at(path));
                locate(&source.filter(is_wanted)?, frame.line)
            })
        };
        innermost_where(|source| !source.is_attached)
            .or_else(|| innermost_where(|source| source.is_attached))
    }

    /// The source that a frame means by this path.
    fn source_at(&self, path: &Path) -> Option<SourcePath> {
        if path.is_relative() {
            // The JVM gives only a file's name, and Cargo its path within the project.
            let path = path.strip_prefix(".").unwrap_or(path);
            return self.sources.iter().find(|source| source.built.ends_with(path)).cloned();
        }
        let real_path = path.canonicalize().ok()?;
        match self.sources.iter().find(|source| resolves_to(&source.built, &real_path)) {
            Some(source) => Some(source.clone()),
            None => self.neighbour_at(real_path),
        }
    }

    /// A header or a module that lies beside the main source.
    fn neighbour_at(&self, real_path: PathBuf) -> Option<SourcePath> {
        let main = self.sources.first()?;
        if !self.may_read_neighbours || !resolves_to(main.built.parent()?, real_path.parent()?) {
            return None;
        }
        let shown = main.shown.with_file_name(real_path.file_name()?);
        Some(SourcePath { built: real_path, shown, is_attached: false })
    }
}

fn resolves_to(path: &Path, real_path: &Path) -> bool {
    path.canonicalize().is_ok_and(|resolved| resolved == real_path)
}

/// A line of a source with the lines around it, and that line as it is written. Returns `None` for
/// a line past the end of the user's text, such as one that a debug build appended.
fn locate(source: &SourcePath, line_number: usize) -> Option<(SourceLocation, String)> {
    let text = text_of(source)?;
    let lines: Vec<&str> =
        text.lines().take_while(|line| !build::begins_added_code(line)).collect();
    let code = lines.get(line_number.checked_sub(1)?)?;
    let printable = |line: &str| clip(&escape(line.replace('\t', "    ").trim_end()), LONGEST_CODE);
    let context = (1_usize..)
        .zip(&lines)
        .filter(|(number, _)| number.abs_diff(line_number) <= CONTEXT_LINES)
        .map(|(number, line)| (number, printable(line)))
        .collect();
    let file = escape(text::name(&source.shown));
    Some((SourceLocation { file, line: line_number, context }, (*code).to_owned()))
}

/// The text of the file that the compiler was given, which may be a changed copy of the user's.
/// Returns `None` for a file that is binary, is too large or cannot be read.
pub fn text_of(source: &SourcePath) -> Option<String> {
    files::read_text(&source.built, LARGEST_SOURCE_MIB).ok().filter(|text| !text.contains('\0'))
}

/// The paths that the file of a frame may stand for.
fn possible_paths(file: &str) -> Vec<PathBuf> {
    let mut paths = vec![file.into(), undo_python_escapes(file).into()];
    // The program's own output may come before a report in the same line.
    if let Some(start) = file.find('/') {
        paths.push(file[start..].into());
    }
    // Node names an ES module by its URL.
    if let Some(url_path) = file.strip_prefix("file://") {
        paths.push(undo_percent_escapes(url_path));
    }
    paths.dedup();
    paths
}

/// Python's fault handler writes a character outside ASCII as an escape, such as `\xe9`.
fn undo_python_escapes(file: &str) -> String {
    static ESCAPE: Pattern = pattern!(r"\\(?:x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})");
    let character = |parts: &regex::Captures<'_>| {
        let number = u32::from_str_radix(&parts[0][2..], 16).ok();
        String::from_iter(number.and_then(char::from_u32))
    };
    ESCAPE.replace_all(file, character).into_owned()
}

fn undo_percent_escapes(url_path: &str) -> PathBuf {
    let mut parts = url_path.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for (digits, rest) in parts.filter_map(|part| part.split_at_checked(2)) {
        bytes.extend(u8::from_str_radix(digits, 16));
        bytes.extend(rest.bytes());
    }
    os::files::name_from_bytes(bytes).into()
}
