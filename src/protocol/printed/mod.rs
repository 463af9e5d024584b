//! Reading a ruling from what a judge prints, where no package says how the judge rules.
//!
//! A rule that the user states comes first, then a rejecting exit status, and then a plain
//! verdict in the judge's last words. An acceptance with none of these is left to `control`.
//! This file gathers the words, and `decision` weighs them.

mod decision;
mod evidence;
mod quotation;
mod search;
pub mod verdicts;

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use decision::ProgramWords;
pub use evidence::{ClosingWords, WordEvidence};
use quotation::{Author, authors, may_be_quoted};
use search::{Hit, OutputSearch};
use verdicts::{LastWords, PlainVerdict};

use super::excerpt;
use crate::files::MIB;
use crate::model::case_deadline::CaseDeadline;
use crate::model::cause::{JudgeFault, JudgeProgram, Ruling};
use crate::model::dialect::{Dialect, StatedRule};
use crate::model::transcript::{Speaker, Transcript, parse_line};
use crate::session::JudgeEnd;
use crate::text::escape;

/// How many of a judge's last replies may hold its last words.
const MOST_LAST_REPLIES: usize = 20;
/// The ends of a judge's files are kept in memory, and share this many bytes.
const BYTES_FOR_FILE_ENDS: u64 = 4 * MIB;
/// However many files there are, this many bytes are read from the end of each.
const SHORTEST_FILE_END: u64 = 4 << 10;

/// What one of the judge's programs has printed.
pub struct ProgramOutput<'a> {
    program: JudgeProgram,
    /// The start and the end of its stderr.
    stderr: &'a str,
    /// The last words of each of its other outputs, apart from the dialogue.
    other_outputs: Vec<LastWords>,
    /// The lines with which it ended the dialogue.
    replies: String,
}

impl<'a> ProgramOutput<'a> {
    /// The output of a checker or a grader, which sends nothing to the solution.
    pub fn outside_dialogue(program: JudgeProgram, stdout: &str, stderr: &'a str) -> Self {
        Self { program, stderr, other_outputs: vec![LastWords::of(stdout)], replies: String::new() }
    }
}

/// Reads the words of the judge's programs on one case.
pub struct WordReader {
    rule: Arc<StatedRule>,
    dialect: Dialect,
    /// The files and folders in which the judge may leave words.
    places: Vec<PathBuf>,
    /// The copy of the case in one of those folders, which holds no words of the judge's.
    case_copy: Option<PathBuf>,
    search: RefCell<OutputSearch>,
    evidence: RefCell<WordEvidence>,
}

impl WordReader {
    pub fn new(
        rule: Arc<StatedRule>,
        dialect: Dialect,
        places: Vec<PathBuf>,
        case_copy: Option<PathBuf>,
        deadline: CaseDeadline,
    ) -> Self {
        let search = RefCell::new(OutputSearch::new(Arc::clone(&rule), deadline));
        Self { rule, dialect, places, case_copy, search, evidence: RefCell::default() }
    }

    /// Where the case is to be copied before the judge starts.
    pub fn case_copy(&self) -> Option<&Path> {
        self.case_copy.as_deref()
    }

    pub fn evidence(&self) -> WordEvidence {
        self.evidence.borrow().clone()
    }

    /// Takes a piece of a judge's output. The piece is searched, and not kept.
    pub fn hear(&self, bytes: &[u8]) {
        // A search fails only after the deadline, when the ruling no longer counts.
        let _ = self.search.borrow_mut().write_all(bytes);
    }

    /// Takes the whole stdout and stderr of a program that has ended.
    pub fn hear_both(&self, stdout: &[u8], stderr: &str) {
        self.hear(stdout);
        self.hear(b"\n");
        self.hear(stderr.as_bytes());
    }

    /// Rules on an interactor, a manager or a tool that has ended, and whose stderr was heard.
    pub fn rule_on_dialogue(&self, by_status: Ruling, end: &JudgeEnd<'_>) -> Ruling {
        let program = match self.dialect {
            Dialect::Tool => JudgeProgram::Tool,
            Dialect::Cms => JudgeProgram::Manager,
            _ => JudgeProgram::Interactor,
        };
        let files = self.written_files();
        if let Err(error) = self.search_replies_and_files(end.transcript, &files) {
            return unreadable(program, &error);
        }
        let output = ProgramOutput {
            program,
            stderr: end.stderr,
            other_outputs: last_words_in(&files, &end.transcript.deadline),
            // A tool gives its verdict to the user, and not to the solution.
            replies: if program == JudgeProgram::Tool { String::new() } else { last_replies(end) },
        };
        self.rule(by_status, output, end.transcript)
    }

    /// Rules on a program whose whole output has been heard.
    pub fn rule(
        &self,
        by_status: Ruling,
        output: ProgramOutput<'_>,
        transcript: &Transcript,
    ) -> Ruling {
        let mut logs = vec![LastWords::of(output.stderr)];
        logs.extend(output.other_outputs);
        let hits = self.take_hits();
        let authors = match authors(&hits, transcript) {
            Ok(authors) => authors,
            Err(error) => return unreadable(output.program, &error),
        };
        let mut judge_hits = Vec::new();
        let mut echoed_hits = Vec::new();
        for (hit, author) in hits.into_iter().zip(authors) {
            match author {
                Author::Judge => judge_hits.push(hit),
                Author::Either => echoed_hits.push(hit),
                Author::Solution => {}
            }
        }
        let words = ProgramWords {
            program: output.program,
            dialect: self.dialect,
            rule: &self.rule,
            stderr: output.stderr,
            logs,
            replies: LastWords::of(&output.replies),
            judge_hits,
            echoed_hits,
            transcript,
        };
        words.decide(by_status, &mut self.evidence.borrow_mut())
    }

    fn search_replies_and_files(
        &self,
        transcript: &Transcript,
        files: &[PathBuf],
    ) -> io::Result<()> {
        let mut search = self.search.borrow_mut();
        search.end_stream();
        transcript.for_each_line(|_, prefix, line| {
            if prefix.speaker == Speaker::Judge {
                search.add_reply(line);
            }
        })?;
        transcript.deadline.charge_to_problem(|| {
            for path in files {
                transcript.deadline.check_io()?;
                io::copy(&mut File::open(path)?, &mut *search)?;
                search.end_stream();
            }
            Ok(())
        })
    }

    fn take_hits(&self) -> Vec<Hit> {
        let mut search = self.search.borrow_mut();
        search.end_stream();
        search.take_hits()
    }

    fn written_files(&self) -> Vec<PathBuf> {
        self.places
            .iter()
            .flat_map(|place| walkdir::WalkDir::new(place).max_depth(1).sort_by_file_name())
            .flatten()
            .filter(|entry| entry.file_type().is_file())
            .map(walkdir::DirEntry::into_path)
            .filter(|path| Some(path) != self.case_copy.as_ref())
            .collect()
    }
}

/// The plain rejection with which a judge ends its log or the dialogue, if the words are its own
/// and its log does not end with an acceptance.
pub fn closing_rejection(log: &str, transcript: &Transcript) -> Option<String> {
    let tail = transcript.end(4096);
    let last_reply = match tail.rsplit(|&byte| byte == b'\n').find_map(parse_line) {
        Some((prefix, line)) if prefix.speaker == Speaker::Judge => escape(line),
        _ => String::new(),
    };
    let streams = [LastWords::of(log), LastWords::of(&last_reply)];
    let stated = streams.into_iter().find(|stream| stream.verdict.is_some())?;
    if stated.verdict != Some(PlainVerdict::Rejects) {
        return None;
    }
    stated.line.filter(|line| !may_be_quoted(line, transcript))
}

/// The last words of each file, until the deadline passes.
fn last_words_in(files: &[PathBuf], deadline: &CaseDeadline) -> Vec<LastWords> {
    let share = BYTES_FOR_FILE_ENDS / files.len().max(1) as u64;
    let last_words =
        |path: &PathBuf| LastWords::of(&excerpt::last_bytes_of(path, share.max(SHORTEST_FILE_END)));
    let files_in_time = files.iter().take_while(|_| !deadline.has_passed());
    deadline.charge_to_problem(|| files_in_time.map(last_words).collect())
}

/// The lines that a judge sent after the last of the solution's lines that it read.
fn last_replies(end: &JudgeEnd<'_>) -> String {
    let tail = end.transcript.end(MIB);
    let mut unread_bytes = end.unread;
    let mut replies = Vec::new();
    for (prefix, line) in tail.rsplit(|&byte| byte == b'\n').filter_map(parse_line) {
        let length_with_newline = line.len() as u64 + 1;
        match prefix.speaker {
            Speaker::Judge if replies.len() < MOST_LAST_REPLIES => replies.push(escape(line)),
            Speaker::Solution if unread_bytes >= length_with_newline => {
                unread_bytes -= length_with_newline;
            }
            Speaker::Solution if line.trim_ascii().is_empty() => {}
            _ => break,
        }
    }
    replies.reverse();
    replies.join("\n")
}

fn unreadable(program: JudgeProgram, error: &io::Error) -> Ruling {
    Ruling::fault(program, JudgeFault::Failed(format!("its output cannot be read back: {error}")))
}
