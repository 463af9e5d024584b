//! A built-in problem as a complete ICPC package.

use std::io::Write;
use std::path::Path;

use zip::write::SimpleFileOptions;

use super::icpc::Version;
use crate::error::{Context, Error, Result};
use crate::files::{self, Fingerprint};
use crate::kit::serve::Dialect;
use crate::model::label;
use crate::problems::{Builtin, export};

/// Contest systems build only C, C++ and Python by themselves.
const BUILD_SCRIPT: &str =
    "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\nrustc -O --edition 2021 -o run main.rs\n";

/// Writes a new folder, or a zip if the path ends in `.zip`.
pub fn write(
    problem: &Builtin,
    version: Version,
    adversary: bool,
    seed: u64,
    path: &Path,
) -> Result<()> {
    if path.is_file() || std::fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::in_file(
            path,
            "this exists already; remove it, or name another place with -o",
        ));
    }
    let contents = contents(problem, version, adversary, seed);
    let is_script = |name: &str| name.ends_with("/build");
    if files::has_extension(path, "zip") {
        return files::publish(path, |file| {
            let mut zip = zip::ZipWriter::new(file);
            for (name, text) in &contents {
                zip.start_file(
                    name,
                    SimpleFileOptions::default().unix_permissions(if is_script(name) {
                        0o755
                    } else {
                        0o644
                    }),
                )?;
                zip.write_all(text.as_bytes())?;
            }
            Ok(zip.finish().map(drop)?)
        });
    }
    std::fs::create_dir_all(path).writing(path)?;
    // The metadata comes last, so a folder that was left unfinished is no package.
    for (name, text) in &contents {
        files::write(&path.join(name), text)?;
        if is_script(name) {
            files::make_executable(&path.join(name))?;
        }
    }
    Ok(())
}

fn contents(
    problem: &Builtin,
    version: Version,
    adversary: bool,
    seed: u64,
) -> Vec<(String, String)> {
    let (statement, validator) = match version {
        Version::Legacy => ("problem_statement", "output_validators/interactor"),
        // problemtools finds a `build` script only one level down.
        Version::Draft2023 => ("statement", "output_validator/interactor"),
        Version::Final2025 => ("statement", "output_validator"),
    };
    let mut contents = vec![
        (format!("{statement}/problem.en.tex"), latex(problem)),
        (format!("{validator}/main.rs"), export::interactor(problem, Dialect::Icpc, adversary)),
        (format!("{validator}/build"), BUILD_SCRIPT.into()),
        ("input_validators/canonical/main.rs".into(), export::input_validator(problem)),
        ("input_validators/canonical/build".into(), BUILD_SCRIPT.into()),
        ("submissions/accepted/reference.rs".into(), export::solver(problem)),
        ("data/sample/1.interaction".into(), problem.sample_dialogue.into()),
    ];
    contents.extend(problem.mistakes.iter().map(|mistake| {
        let label = if label::WA.contains(&mistake.verdict) { "wrong_answer" } else { "rejected" };
        (format!("submissions/{label}/{}", mistake.file_name), mistake.text.into())
    }));
    for (number, (name, family, size)) in problem.default_cases().enumerate() {
        let stem = if family.name == "sample" {
            "data/sample/1".to_owned()
        } else {
            format!("data/secret/{number:02}-{name}")
        };
        contents.extend([
            (format!("{stem}.in"), family.case(size, seed)),
            (format!("{stem}.ans"), String::new()),
        ]);
    }
    if version == Version::Final2025 {
        // Otherwise contestants would download the secret as the sample's input.
        contents.extend(
            ["in", "ans"].map(|kind| (format!("data/sample/1.{kind}.download"), String::new())),
        );
    }
    if version == Version::Legacy {
        // That version has no field for it.
        contents.push((".timelimit".into(), format!("{}\n", problem.time_limit_seconds)));
    }
    contents.push(("problem.yaml".into(), metadata(problem, version)));
    contents
}

fn metadata(problem: &Builtin, version: Version) -> String {
    let Builtin { id, title, origin, time_limit_seconds, memory_limit_mib, .. } = problem;
    let hash = Fingerprint::default().add("colloq").add(id).hex();
    let uuid = format!(
        "{}-{}-8{}-8{}-{}",
        &hash[..8],
        &hash[8..12],
        &hash[13..16],
        &hash[17..20],
        &hash[20..]
    );
    let common = format!(
        "name: {title:?}\nuuid: {uuid}\nsource: {origin:?}\nlimits:\n  memory: {memory_limit_mib}\n"
    );
    let name = match version {
        Version::Legacy => return format!("validation: custom interactive\n{common}"),
        Version::Draft2023 => "2023-07-draft",
        Version::Final2025 => "2025-09",
    };
    format!(
        "problem_format_version: {name}\ntype: interactive\n{common}  time_limit: {time_limit_seconds}.0\n"
    )
}

/// The statement's few kinds of Markdown as LaTeX.
fn latex(problem: &Builtin) -> String {
    let mut document = format!("\\problemname{{{}}}\n\n", escape(problem.title));
    for block in problem.statement.split("\n\n").map(str::trim) {
        document += &match (block.strip_prefix("## "), block.strip_prefix("- ")) {
            (Some(heading), _) => format!("\\section*{{{}}}", inline(heading)),
            (_, Some(items)) => {
                let items: String =
                    items.split("\n- ").map(|item| format!("\\item {}\n", inline(item))).collect();
                format!("\\begin{{itemize}}\n{items}\\end{{itemize}}")
            }
            _ => inline(block),
        };
        document += "\n\n";
    }
    document.trim_end().to_owned() + "\n"
}

fn inline(text: &str) -> String {
    let pieces = text.split('`').enumerate();
    pieces
        .map(
            |(index, piece)| {
                if index % 2 == 1 {
                    format!("\\texttt{{{}}}", escape(piece))
                } else {
                    escape(piece)
                }
            },
        )
        .collect()
}

fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '\\' => "\\textbackslash{}".into(),
        _ => c.into(),
    };
    text.chars().map(escaped).collect()
}
