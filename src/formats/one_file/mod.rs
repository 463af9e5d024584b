//! Reads a one-file judge. Such a judge is recognised by its import of one of colloq's kits.

mod limits;
pub mod secret_part;
mod syntax;

use std::path::{Path, PathBuf};

use secret_part::SecretMark;
use syntax::{CommentLine, KitLanguage, ScannedSource};

use crate::build::Builder;
use crate::error::{Error, Result};
use crate::files::{self, Fingerprint};
use crate::model::judging::Judging;
use crate::model::problem::{Problem, ProblemLimits};
use crate::model::problem_cases::{CaseOrigin, ProblemCases};
use crate::model::recipe::{Additions, CompilerOptions, Recipe};
use crate::protocol::one_file::JudgeSource;

pub const PYTHON_KIT: &str = include_str!("../../../kits/python/colloq/judge.py");
pub const CPP_KIT: &str = include_str!("../../../kits/cpp/colloq.h");
/// The script that keeps Python running between the runs of a judge.
const HOST: &str = "colloq/_host.py";
/// The script that does the same for a solution.
const SOLUTION_HOST: &str = "colloq/_solution_host.py";
/// The path and the text of each file that is written to the cache for judges to import.
const KIT_FILES: [(&str, &str); 9] = [
    // In the package that pip installs, this file has the functions that run the command. A judge
    // does not need them.
    ("colloq/__init__.py", ""),
    ("colloq/judge.py", PYTHON_KIT),
    (HOST, include_str!("../../../kits/python/colloq/_host.py")),
    (SOLUTION_HOST, include_str!("../../../kits/python/colloq/_solution_host.py")),
    ("colloq/_fork_server.py", include_str!("../../../kits/python/colloq/_fork_server.py")),
    ("colloq/_picking.py", include_str!("../../../kits/python/colloq/_picking.py")),
    ("colloq/_stateless.py", include_str!("../../../kits/python/colloq/_stateless.py")),
    ("colloq/_bytecode.py", include_str!("../../../kits/python/colloq/_bytecode.py")),
    ("colloq.h", CPP_KIT),
];

/// Scans a source, and returns it with its language if it imports or includes a kit.
fn scan_judge<'a>(path: &Path, source: &'a str) -> Option<(KitLanguage, ScannedSource<'a>)> {
    if !source.contains("colloq") {
        return None;
    }
    let candidates: &[KitLanguage] = if files::has_any_extension(path, &["py", "py3"]) {
        &[KitLanguage::Python]
    } else if files::has_any_extension(path, &["cpp", "cc", "cxx", "c++", "c"]) {
        &[KitLanguage::Cpp]
    } else {
        // A `colloq.toml` may give either language further extensions.
        &[KitLanguage::Python, KitLanguage::Cpp]
    };
    for &language in candidates {
        let scanned = language.scan(source);
        let uses_kit = match language {
            KitLanguage::Python => scanned.imports_kit(),
            KitLanguage::Cpp => !scanned.includes_of_kit().is_empty(),
        };
        if uses_kit {
            return Some((language, scanned));
        }
    }
    None
}

pub fn is_judge(path: &Path, builder: &Builder) -> bool {
    scan_judge(path, &builder.source_of(&Recipe::new(path))).is_some()
}

/// Returns `None` if the file is not a one-file judge.
pub fn read(path: &Path, builder: &Builder) -> Result<Option<Problem>> {
    let default_recipe = Recipe::new(path);
    let source = builder.source_of(&default_recipe);
    let Some((language, scanned)) = scan_judge(path, &source) else { return Ok(None) };
    let recipe = match language {
        KitLanguage::Python => Recipe {
            additions: Additions {
                host: Some(install_kits(builder)?.join(HOST)),
                ..Additions::default()
            },
            ..default_recipe
        },
        // The flags add line numbers, which show where a crash happened. They ask for DWARF 4,
        // because `addr2line` may name the wrong file with DWARF 5.
        KitLanguage::Cpp => Recipe {
            compiler: CompilerOptions {
                header_folders: vec![install_kits(builder)?],
                flags: ["-gdwarf-4", "-g1"].map(str::to_owned).into(),
                ..CompilerOptions::default()
            },
            ..default_recipe
        },
    };
    let limits =
        limits::read(&scanned.comments).map_err(|cause| Error::in_file(path, cause))?.limits;
    Ok(Some(Problem {
        limits: ProblemLimits { stated: limits, ..ProblemLimits::default() },
        ..Problem::new(Judging::OneFile(recipe), ProblemCases::new(Vec::new(), CaseOrigin::Draws))
    }))
}

/// The script that keeps Python warm for a solution. It is installed with the kits, since it shares
/// the judges' fork server.
pub fn solution_host(builder: &Builder) -> Result<PathBuf> {
    Ok(install_kits(builder)?.join(SOLUTION_HOST))
}

/// Writes the kits to the cache unless they are there, and returns their folder.
fn install_kits(builder: &Builder) -> Result<PathBuf> {
    let mut key = Fingerprint::default();
    for (_, text) in KIT_FILES {
        key.add(text);
    }
    let fill = |folder: &Path| {
        for (name, text) in KIT_FILES {
            files::write(&folder.join(name), text)?;
        }
        Ok(Vec::new())
    };
    Ok(builder.cache.entry(&key, fill)?.folder)
}

/// The problem's statement, which is the comments and the docstring at the top of the judge,
/// without its secret parts and the lines that state limits.
pub fn statement(source: &JudgeSource) -> String {
    let language = if source.is_python { KitLanguage::Python } else { KitLanguage::Cpp };
    let comments = language.scan(&source.text).comments;
    let limit_lines = limits::read(&comments).unwrap_or_default().lines;
    let first_line = if source.text.starts_with("#!") { 2 } else { 1 };
    let lines = comments.iter().filter(|comment| {
        comment.is_opening && comment.line >= first_line && !limit_lines.contains(&comment.line)
    });
    let mark_of =
        |comment: &CommentLine<'_>| Some((comment.line, SecretMark::of_comment(comment.text)?));
    let marks = Vec::from_iter(comments.iter().filter_map(mark_of));
    let (mut text, mut secret_until) = (String::new(), 0);
    for comment in lines {
        // A beginning counts only if the next mark is an end. Otherwise it is prose.
        let next_marks = &marks[marks.partition_point(|&(line, _)| line < comment.line)..];
        if let [(first, SecretMark::Beginning), (last, SecretMark::End), ..] = *next_marks
            && first == comment.line
        {
            secret_until = last;
        }
        if comment.line > secret_until {
            text.extend([comment.text, "\n"]);
        }
    }
    text
}

/// A judge's source without the lines that state its limits, so that other limits can be added.
pub fn without_limits(source: &str, is_python: bool) -> String {
    let language = if is_python { KitLanguage::Python } else { KitLanguage::Cpp };
    let limit_lines = limits::read(&language.scan(source).comments).unwrap_or_default().lines;
    let kept = (1..).zip(source.lines()).filter(|(number, _)| !limit_lines.contains(number));
    kept.flat_map(|(_, line)| [line, "\n"]).collect()
}

/// A C++ judge without its `#include` of the kit. Every line keeps its number.
pub fn without_include(source: &str) -> String {
    let mut text = source.to_owned();
    for include in KitLanguage::Cpp.scan(source).includes_of_kit().into_iter().rev() {
        text.replace_range(include, "");
    }
    text
}

/// Runs every parser of this module on a text, so that the fuzzer can look for panics.
#[cfg(fuzzing)]
pub fn parse_all(source: &str) {
    for is_python in [true, false] {
        without_limits(source, is_python);
    }
    let _ = (without_include(source), KitLanguage::Python.scan(source).imports_kit());
}
