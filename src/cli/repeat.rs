//! The command that repeats a case, ready to paste into a shell.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::Duration;

use super::options::SharedFlags;
use super::values::Grace;
use crate::engine::request::{CaseChoice, Rerun};

/// `verb` may have flags of its own. `command` is the solution, where the rerun names none.
/// `--adversary` is left out, because the saved case is the secret that it settled on.
pub fn line(verb: &str, flags: SharedFlags<'_>, command: &[OsString], rerun: &Rerun<'_>) -> String {
    let SharedFlags { judging, limits, work, output, build, .. } = flags;
    // As the user typed it, so that it works where colloq is not on the PATH.
    let own = std::env::args_os().next().unwrap_or_else(|| "colloq".into());
    let mut words = vec![own];
    words.extend(verb.split(' ').map(Into::into).chain([as_operand(rerun.judge)]));
    words.extend(rerun.solution.map(as_operand));

    let (input, case, seed) = match rerun.case {
        CaseChoice::File(path) => (Some(path), None, None),
        CaseChoice::Named { name, seed } => (None, Some(name), seed),
        CaseChoice::Only => (None, None, None),
    };
    let seconds = |time: Option<Duration>| time.map(|time| time.as_secs_f64().to_string().into());
    let number = |number: Option<u64>| number.map(|number| number.to_string().into());
    let values = [
        ("--input", input.map(as_operand)),
        ("--case", case.map(Into::into)),
        ("--seed", number(seed)),
        ("--lang", build.language.clone().map(Into::into)),
        ("--dialect", judging.dialect.map(|dialect| dialect.name().into())),
        ("--time-limit", seconds(limits.time_limit.or(rerun.time_limit))),
        ("--memory-limit", number(limits.memory_limit)),
        ("--wall-limit", seconds(limits.wall_limit)),
        ("--output-limit", number(limits.output_limit)),
        ("--judge-time-limit", seconds(limits.judge_time_limit)),
        ("--judge-memory-limit", number(limits.judge_memory_limit)),
        (
            "--deadlock-grace",
            limits.deadlock_grace.map(|Grace(grace)| seconds(grace).unwrap_or("off".into())),
        ),
        ("--checker", judging.checker.as_deref().map(as_operand)),
        ("--reference", judging.reference.as_deref().map(as_operand)),
        ("--reject-if", judging.reject_if.as_ref().map(|pattern| pattern.as_str().into())),
        ("--processes", number(judging.processes.processes.map(u64::from))),
        ("--out", output.out.as_deref().map(as_operand)),
    ];
    let arguments =
        judging.judge_arg.iter().map(|argument| ("--judge-arg", Some(argument.clone())));
    let defines = build.defines.iter().map(|define| ("-D", Some(define.into())));
    let folders = build.include_folders.iter().map(|folder| ("-I", Some(as_operand(folder))));
    let attachments = build.attachments.iter().map(|path| ("--with", Some(as_operand(path))));
    for (flag, value) in
        values.into_iter().chain(arguments).chain(defines).chain(folders).chain(attachments)
    {
        words.extend(value.into_iter().flat_map(|value| [flag.into(), value]));
    }
    let switches = [
        ("--fifo", judging.processes.fifo),
        ("--two-steps", judging.processes.two_steps),
        ("--debug", build.debug),
        ("--sandbox", work.sandbox),
        ("--direct", work.direct),
    ];
    words.extend(switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.into()));
    if rerun.solution.is_none() && !command.is_empty() {
        words.push("--".into());
        words.extend_from_slice(command);
    }
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// A path that no parser takes for a flag.
pub fn as_operand(path: &Path) -> OsString {
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") {
        Path::new(".").join(path).into()
    } else {
        path.into()
    }
}

pub fn quote(word: impl AsRef<OsStr>) -> String {
    let bytes = word.as_ref().as_encoded_bytes();
    let is_safe = |c: char| c.is_alphanumeric() || "-_./+:,@".contains(c);
    match std::str::from_utf8(bytes) {
        Ok(text) if !text.is_empty() && text.chars().all(is_safe) => text.to_owned(),
        Ok(text) if crate::text::escape(text) == text && !text.contains('\t') => {
            format!("'{}'", text.replace('\'', r"'\''"))
        }
        // The only quoting in which control bytes can be shown safely and still mean themselves.
        _ => format!("$'{}'", bytes.escape_ascii()),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_survive_a_shell() {
        let words = [
            "plain/caf\u{e9}.in",
            "",
            "a b",
            "it's",
            "$(touch x)",
            "{a,b}",
            "!!",
            "new\nline\x1b'",
        ];
        let script = format!("printf '%s\\0' {}", words.map(super::quote).join(" "));
        let printed =
            std::process::Command::new("bash").args(["-c", &script]).output().unwrap().stdout;
        assert_eq!(String::from_utf8(printed).unwrap(), words.join("\0") + "\0");
        assert!(!script.contains(['\n', '\x1b']));
    }
}
