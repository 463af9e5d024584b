//! The crate's one error type, for whatever keeps colloq from judging a case.

use std::fmt;
use std::path::Path;

use crate::judge_api::verdict::Verdict;

/// Something that prevented judging. It displays as a sentence that names the cause.
#[derive(Clone, Debug)]
pub struct Error {
    pub(crate) kind: ErrorKind,
    message: String,
    /// The part of the message that a compiler or the system wrote. Code that must tell causes apart
    /// reads this, and never colloq's own wording.
    tool_output: String,
}

/// Whose fault an error is. This decides the verdict, if there is one, and the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    /// A wrong call, unreadable input, or a failure of the machine.
    Input,
    /// The language is unknown, or its tools are not installed.
    NoToolchain,
    /// A file or a folder is not the program or the zip that it was named as.
    Malformed,
    /// A compiler refused the source.
    Compile,
    /// A program on the judge's side failed.
    Judge,
    /// The user pressed Ctrl-C, a deadline has passed, or the work is no longer wanted.
    Cancelled,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), tool_output: String::new() }
    }

    /// The same error, which remembers what a compiler or the system said.
    pub(crate) fn quoting(self, tool_output: impl Into<String>) -> Self {
        Self { tool_output: tool_output.into(), ..self }
    }

    pub(crate) fn tool_output(&self) -> &str {
        &self.tool_output
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// An error of input, whose message is `PATH: CAUSE`.
    pub(crate) fn in_file(path: &Path, cause: impl fmt::Display) -> Self {
        Self::input(format!("{}: {cause}", crate::text::name(path)))
    }

    /// As [`Self::in_file`], for a file or a folder whose contents are at fault.
    pub(crate) fn malformed(path: &Path, cause: impl fmt::Display) -> Self {
        Self::in_file(path, cause).with_kind(ErrorKind::Malformed)
    }

    pub(crate) fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) fn judge(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Judge, message)
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "interrupted")
    }

    /// The same error, for a program on the judge's side, where not compiling is the judge's fault.
    pub(crate) fn on_judge_side(self) -> Self {
        if self.kind == ErrorKind::Compile { Self { kind: ErrorKind::Judge, ..self } } else { self }
    }

    /// The same error, with one more line.
    pub(crate) fn with_hint(self, hint: &str) -> Self {
        Self { message: format!("{}\n{hint}", self.message), ..self }
    }

    /// The verdict that the error amounts to, if it is a program's fault.
    pub(crate) fn verdict(&self) -> Option<Verdict> {
        match self.kind {
            ErrorKind::Compile => Some(Verdict::CompileError),
            ErrorKind::Judge => Some(Verdict::JudgeError),
            ErrorKind::Input
            | ErrorKind::NoToolchain
            | ErrorKind::Malformed
            | ErrorKind::Cancelled => None,
        }
    }

    /// Whether the solution was refused by its compiler, whose words are in the message.
    pub fn is_compile_error(&self) -> bool {
        self.kind == ErrorKind::Compile
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Turns an error of the system or a library into an [`Error`] that says what was being done.
pub(crate) trait ErrorContext<T>: Sized {
    /// The message is `cannot ACTION: CAUSE`.
    fn cannot(self, action: impl fmt::Display) -> Result<T>;

    fn reading(self, path: &Path) -> Result<T> {
        self.cannot(format_args!("read {}", crate::text::name(path)))
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.cannot(format_args!("write {}", crate::text::name(path)))
    }
}

impl<T, E: fmt::Display> ErrorContext<T> for Result<T, E> {
    fn cannot(self, action: impl fmt::Display) -> Result<T> {
        self.map_err(|cause| {
            let cause = cause.to_string();
            // The system's number for the error, as in "(os error 2)", is of no use to the user.
            let cause = cause.split(" (os error").next().unwrap_or_default();
            let hint = match cause {
                "Too many open files" => " (see `ulimit -n`)",
                "File too large" => " (see `ulimit -f`)",
                "Resource temporarily unavailable" => " (see `ulimit -u`)",
                _ => "",
            };
            Error::input(format!("cannot {action}: {cause}{hint}"))
                .quoting(format!("{cause}{hint}"))
        })
    }
}
