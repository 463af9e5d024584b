//! What the formats for CMS share: subtasks, stubs, and how a solution reaches its manager.

use std::path::{Path, PathBuf};

use super::metadata::{Context, list_if_any};
use crate::error::{Error, Result};
use crate::files;
use crate::model::dialect::Processes;
use crate::model::group::{Aggregation, Group, Member, Policy};
use crate::model::limits::StatedLimits;
use crate::text::{Pattern, pattern};

pub const MOST_PROCESSES: u64 = 64;
pub const MOST_CASES: usize = 100_000;

#[derive(Clone, Default)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    /// A case may be in several subtasks.
    pub cases: Vec<usize>,
}

/// Each subtask earns its points times the lowest score of its cases.
pub fn groups(subtasks: &[Subtask]) -> Group {
    let group = |subtask: &Subtask| {
        let mut cases = subtask.cases.clone();
        cases.sort_unstable();
        cases.dedup();
        Member::Group(Group {
            name: subtask.name.clone(),
            members: cases.into_iter().map(Member::Case).collect(),
            policy: points(subtask.points, Aggregation::Min),
        })
    };
    Group {
        name: String::new(),
        members: subtasks.iter().map(group).collect(),
        policy: points(subtasks.iter().map(|subtask| subtask.points).sum(), Aggregation::Sum),
    }
}

/// The cases share 100 points equally.
pub fn mean_of(cases: usize) -> Group {
    let members = (0..cases).map(Member::Case).collect();
    let all = Group { name: "tests".to_owned(), members, policy: points(100.0, Aggregation::Sum) };
    Group {
        name: String::new(),
        members: vec![Member::Group(all)],
        policy: points(100.0, Aggregation::Sum),
    }
}

fn points(full: f64, aggregation: Aggregation) -> Policy {
    Policy::Points { full: Some(full), aggregation, requires: Vec::new() }
}

/// With the memory that CMS gives a manager.
pub fn limits(time: std::time::Duration, memory_mib: u64) -> StatedLimits {
    StatedLimits { judge_memory_mib: Some(4096), ..StatedLimits::of(time, memory_mib.max(1)) }
}

/// The source file, or else the executable, that has one of these stems in a folder.
pub fn program(folder: &Path, stems: &[&str]) -> Result<Option<PathBuf>> {
    let mut paths = list_if_any(folder)?;
    paths.retain(|path| {
        let is_product = ["h", "hpp", "o", "exe", "txt", "md", "out"]
            .iter()
            .any(|end| files::has_extension(path, end));
        path.is_file() && stems.contains(&&*files::stem_of(path)) && !is_product
    });
    paths.sort_by_key(|path| path.extension().is_none());
    let header = folder.join("testlib.h");
    if !paths.is_empty() && header.is_symlink() && !header.exists() {
        return Err(Error::in_file(
            &header,
            "this link leads nowhere; `git submodule update --init` may fetch its target",
        ));
    }
    Ok(paths.into_iter().next())
}

pub fn is_header(path: &Path) -> bool {
    ["h", "hpp"].iter().any(|end| files::has_extension(path, end)) && !path.ends_with("testlib.h")
}

pub fn process_count(stated: Option<u64>, metadata: &Path) -> Result<u8> {
    match stated.unwrap_or(1) {
        count @ 1..=MOST_PROCESSES => Ok(count as u8),
        count => Err(Error::in_file(
            metadata,
            format!("num_processes is {count}; expected 1 to {MOST_PROCESSES}"),
        )),
    }
}

/// Unless `has_fifos` is stated, it follows from whether the programs that have the solution's
/// `main` open their arguments. A note tells the user so.
pub fn processes(
    count: u8,
    has_fifos: Option<bool>,
    mains: &[PathBuf],
    context: &Context<'_>,
    notes: &mut Vec<String>,
) -> Processes {
    let has_fifos = context.has_fifos
        || has_fifos.unwrap_or_else(|| {
            let opener = opener(mains);
            let how = match opener {
            Some(path) => {
                format!("they get FIFOs, since {} opens its arguments", files::name_of(path))
            }
            None => {
                "they use stdin and stdout, since no stub opens its arguments; --fifo changes that"
                    .to_owned()
            }
        };
            notes.push(format!("the package does not say how solutions reach the manager; {how}"));
            opener.is_some()
        });
    Processes { count: Some(count), has_fifos, has_two_steps: false }
}

/// The first of these sources that opens a file which its arguments name.
pub fn opener(sources: &[PathBuf]) -> Option<&PathBuf> {
    static OPENS_ARGUMENT: Pattern = pattern!(
        r"(?i-u:open|stream|file|assign)\w*[ \w]*\([^;\n]*\b(?i-u:argv|args|paramstr)\s*[\[(]"
    );
    let opens = |path: &&PathBuf| {
        files::read_text(path, 64).is_ok_and(|text| OPENS_ARGUMENT.is_match(&text))
    };
    sources.iter().find(opens)
}
