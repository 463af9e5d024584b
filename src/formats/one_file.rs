//! A judge on one of colloq's kits, which is known by its import.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::build::Builder;
use crate::error::{Error, Result};
use crate::files::{self, Fingerprint};
use crate::model::limits::StatedLimits;
use crate::model::problem::{CaseOrigin, Judging, Problem};
use crate::model::recipe::Recipe;
use crate::protocol::one_file::Source;

pub const PYTHON_KIT: &str = include_str!("../../kits/python/colloq/judge.py");
pub const CPP_KIT: &str = include_str!("../../kits/cpp/colloq.h");
const HOST: &str = "colloq/_host.py";
const KIT_FILES: [(&str, &str); 4] = [
    // The installed package has the calls of the command here, which a judge does not need.
    ("colloq/__init__.py", ""),
    ("colloq/judge.py", PYTHON_KIT),
    (HOST, include_str!("../../kits/python/colloq/_host.py")),
    ("colloq.h", CPP_KIT),
];

fn is_python_import(line: &str) -> bool {
    let words: Vec<&str> =
        line.split([' ', '\t', ',', ';', '(']).filter(|word| !word.is_empty()).collect();
    match words[..] {
        ["from", "colloq.judge", ..] | ["from", "colloq", "import", "judge", ..] => true,
        ["import", ref names @ ..] => names.contains(&"colloq.judge"),
        _ => false,
    }
}

pub fn is_cpp_include(line: &str) -> bool {
    let line: String = line.split_whitespace().collect();
    ["#include\"colloq.h\"", "#include<colloq.h>"].iter().any(|include| line.starts_with(include))
}

pub fn is_judge(path: &Path, builder: &Builder) -> bool {
    builder.has_line(&Recipe::new(path), |line| is_python_import(line) || is_cpp_include(line))
}

/// `None` if the file is no such judge.
pub fn read(path: &Path, builder: &Builder) -> Result<Option<Problem>> {
    let plain = Recipe::new(path);
    let recipe = if builder.has_line(&plain, is_python_import) {
        Recipe { host: Some(install_kits(builder)?.join(HOST)), ..plain }
    } else if builder.has_line(&plain, is_cpp_include) {
        // Line numbers, for the place of a crash. `addr2line` may name the wrong file from DWARF 5.
        Recipe {
            header_folders: vec![install_kits(builder)?],
            flags: ["-gdwarf-4", "-g1"].map(str::to_owned).into(),
            ..plain
        }
    } else {
        return Ok(None);
    };
    let limits = stated_limits(path)?;
    Ok(Some(Problem {
        limits,
        ..Problem::new(Judging::OneFile(recipe), Vec::new(), CaseOrigin::Draws)
    }))
}

fn install_kits(builder: &Builder) -> Result<PathBuf> {
    let mut key = Fingerprint::default();
    for (_, text) in KIT_FILES {
        key.add(text);
    }
    let fill = |folder: &Path| {
        KIT_FILES
            .iter()
            .try_for_each(|(name, text)| files::write(&folder.join(name), text))
            .map(|()| Vec::new())
    };
    Ok(builder.cache.entry(&key, fill)?.folder)
}

/// The text of each comment at the top of a judge, with the number of its line.
pub fn opening_comments(source: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..)
        .zip(source.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with("#!"));
    let comment = |line| {
        str::strip_prefix(line, "//")
            .or_else(|| line.strip_prefix("# "))
            .or((line == "#").then_some(""))
    };
    lines.map_while(move |(number, line)| Some((number, comment(line)?.trim())))
}

/// The name and the value, in lower case, if a comment states a limit.
pub fn split_limit(comment: &str) -> Option<(&'static str, String)> {
    let comment = comment.trim().to_lowercase();
    let (name, value) = comment.split_once(':')?;
    let is_named = |known: &&str| *known == name.trim_end_matches(" per test");
    Some((["time limit", "memory limit"].into_iter().find(is_named)?, value.to_owned()))
}

/// From the comments `time limit: 2 s` and `memory limit: 256 MiB`.
fn stated_limits(path: &Path) -> Result<StatedLimits> {
    let mut limits = StatedLimits::default();
    for (number, comment) in opening_comments(&Source::read(&Recipe::new(path))?.text) {
        let Some((name, value)) = split_limit(comment) else { continue };
        let amount = |units: &[(&str, f64)],
                      legal: std::ops::RangeInclusive<f64>,
                      example: &str| {
            let read = |&(unit, factor): &(&str, f64)| {
                Some(
                    value.trim_end_matches('.').strip_suffix(unit)?.trim().parse::<f64>().ok()?
                        * factor,
                )
            };
            let found = units.iter().find_map(read).filter(|amount| legal.contains(amount));
            found.ok_or_else(|| {
                Error::in_file(
                    path,
                    format!("line {number}: expected a limit such as `{name}: {example}`"),
                )
            })
        };
        match name {
            "time limit" => {
                let units =
                    [("ms", 0.001), ("s", 1.0), ("sec", 1.0), ("second", 1.0), ("seconds", 1.0)];
                limits.time = Some(Duration::from_secs_f64(amount(&units, 0.001..=1e6, "2 s")?));
            }
            _ => {
                let units = [
                    ("mib", 1.0),
                    ("mb", 1.0),
                    ("megabytes", 1.0),
                    ("gib", 1024.0),
                    ("gb", 1024.0),
                ];
                limits.memory_mib = Some(amount(&units, 1.0..=1e7, "256 MiB")? as u64);
            }
        }
    }
    Ok(limits)
}
