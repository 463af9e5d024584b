//! The command that repeats a case, ready to paste into a shell.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::Duration;

use super::options::{JudgeOptions, LimitOptions, OutputOptions, WorkOptions};
use super::values::Grace;
use crate::run::dialect;

#[derive(Clone)]
pub struct Repeat {
    /// Everything before the solution.
    head: Vec<OsString>,
    flags: Vec<OsString>,
    command: Vec<OsString>,
}

impl Repeat {
    /// `--adversary` is left out, because the saved case is the secret that it settled on.
    pub fn new(
        verb: &str,
        judge: &Path,
        judging: &JudgeOptions,
        limits: &LimitOptions,
        work: &WorkOptions,
        output: &OutputOptions,
    ) -> Self {
        // As the user typed it, so that it works where colloq is not on the PATH.
        let own = std::env::args_os().next().unwrap_or_else(|| "colloq".into());
        let mut repeat = Self {
            head: vec![own, verb.into(), as_operand(judge)],
            flags: Vec::new(),
            command: Vec::new(),
        };
        let seconds = |time: Option<Duration>| time.map(|time| time.as_secs_f64().to_string());
        let mib = |size: Option<u64>| size.map(|size| size.to_string());
        let texts = [
            ("--dialect", judging.dialect.map(|dialect| dialect::name(dialect).to_owned())),
            ("--time-limit", seconds(limits.time_limit)),
            ("--memory-limit", mib(limits.memory_limit)),
            ("--wall-limit", seconds(limits.wall_limit)),
            ("--output-limit", mib(limits.output_limit)),
            ("--judge-time-limit", seconds(limits.judge_time_limit)),
            ("--judge-memory-limit", mib(limits.judge_memory_limit)),
            (
                "--deadlock-grace",
                limits
                    .deadlock_grace
                    .map(|Grace(grace)| seconds(grace).unwrap_or_else(|| "off".to_owned())),
            ),
        ];
        let texts = texts.into_iter().map(|(flag, text)| (flag, text.map(OsString::from)));
        let paths = [("--checker", &judging.checker), ("--out", &output.out)]
            .map(|(flag, path)| (flag, path.as_deref().map(as_operand)));
        let arguments =
            judging.judge_arg.iter().map(|argument| ("--judge-arg", Some(argument.clone())));
        for (flag, value) in texts.chain(paths).chain(arguments) {
            repeat.flags.extend(value.into_iter().flat_map(|value| [flag.into(), value]));
        }
        let switches = [("--sandbox", work.sandbox), ("--direct", work.direct)];
        repeat
            .flags
            .extend(switches.into_iter().filter(|(_, on)| *on).map(|(flag, _)| flag.into()));
        repeat
    }

    pub fn with_command(self, command: &[OsString]) -> Self {
        Self { command: command.to_vec(), ..self }
    }

    /// Without a solution's path, it is the command or the reference solver that runs.
    pub fn line(&self, solution: Option<&Path>, case: &[&OsStr]) -> String {
        let solution = solution.map(as_operand);
        let command = self.command.iter().filter(|_| solution.is_none());
        let dashes = command.clone().next().map(|_| OsStr::new("--"));
        let words =
            self.head.iter().chain(&solution).map(OsString::as_os_str).chain(case.iter().copied());
        let words = words
            .chain(self.flags.iter().map(OsString::as_os_str))
            .chain(dashes)
            .chain(command.map(OsString::as_os_str));
        words.map(quote).collect::<Vec<_>>().join(" ")
    }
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
