//! The `tool` dialect: a tester that starts the solution by itself, as contests hand them out.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, MAIN_SEPARATOR_STR, Path};

use regex::Regex;

use super::interactor::{Interactor, JudgeFiles, end_of, worded};
use super::plain::{complaint, stated_score};
use super::staging::{allow_many_files, wire_to_files};
use super::trial::{JudgeSide, Protocol, Trial};
use crate::error::{Context, Result};
use crate::kit::verdict::Verdict;
use crate::model::cause::{Cause, Fault, JudgeProgram, Reason, Ruling, Score};
use crate::model::transcript::{Line, Speaker, Transcript, parse_line};
use crate::os::{Doorway, Status};
use crate::text::{Pattern, last_line, pattern};

const PROGRAM: JudgeProgram = JudgeProgram::Tool;
/// The hidden command of colloq's that stands in for the solution.
pub const STAND_IN: &str = "stand-in";

pub struct Tool {
    pub tool: Interactor,
    pub reject_if: Option<Regex>,
}

impl Protocol for Tool {
    fn judge(&self, trial: &mut Trial<'_>) -> Result<()> {
        allow_many_files();
        let files = JudgeFiles::new(&mut trial.runners.judge)?;
        let (input, output) = (files.input(trial)?, files.path("tout"));
        let runner = &mut trial.runners.judge;
        let doorway = Doorway::open(&runner.fresh_folder("doorway")?, STAND_IN)?;
        let arguments = self.arguments(&input, &doorway.command);
        let launch =
            self.tool.launch(runner, trial.assignment.settings.judge_limits, &arguments)?;
        let wiring = wire_to_files(&input, &output, Vec::new())?;
        let read = |status, stderr: &str| self.ruling(status, &end_of(&output), stderr, &[]);
        trial.play(JudgeSide::Tool {
            launch: launch.into(),
            wiring,
            read_ruling: &read,
            doorway: &doorway,
        })?;

        let (outcome, printed) = (&mut trial.outcome, end_of(&output));
        outcome.cause.name_judge(PROGRAM);
        if outcome.score().is_some() {
            // Testers copy the solution's lines to their own output.
            let claimed = claimed_scores(&trial.transcript).cannot("read the transcript")?;
            outcome.cause =
                self.ruling(Status::Code(0), &printed, &outcome.judge_stderr, &claimed).into();
        }
        outcome.is_doubtful = outcome.cause.is_accepted() && outcome.score().is_none();
        if let Cause::Ruled { ruling, .. } = &mut outcome.cause
            && let Reason::Fault { fault: Fault::NeverJudged { said: said @ None, .. }, .. } =
                &mut ruling.reason
        {
            *said = last_line(&printed).map(str::to_owned);
        }
        if !outcome.cause.is_accepted() {
            outcome.judge_stderr = format!("{printed}\n{}", outcome.judge_stderr).trim().to_owned();
        }
        Ok(())
    }
}

impl Tool {
    /// The command comes last, unless an argument says where it goes.
    fn arguments(&self, input: &Path, command: &Path) -> Vec<OsString> {
        // Many tools join the words for a shell. The tool's own folder is beside the doorway's.
        let is_plain = |c: char| c.is_alphanumeric() || "/._-:".contains(c) || c == MAIN_SEPARATOR;
        let command = match command.to_str().filter(|path| path.chars().all(is_plain)) {
            Some(path) => path.to_owned(),
            None => ["..", "doorway", &crate::files::name_of(command)].join(MAIN_SEPARATOR_STR),
        };
        let fill = |word: &OsString| match word.to_str() {
            Some("{input}") => input.into(),
            Some(word) => word
                .replace("{input}", &input.to_string_lossy())
                .replace("{command}", &command)
                .into(),
            None => word.clone(),
        };
        let is_placed =
            self.tool.arguments.iter().any(|word| word.to_string_lossy().contains("{command}"));
        self.tool
            .arguments
            .iter()
            .map(fill)
            .chain((!is_placed).then(|| command.clone().into()))
            .collect()
    }

    /// The scores in `claimed` may be copies of the solution's words, so they count only to reject.
    fn ruling(&self, status: Status, stdout: &str, stderr: &str, claimed: &[f64]) -> Ruling {
        let Status::Code(code) = status else { return Ruling::fault(PROGRAM, Fault::Died(status)) };
        let mut printed = stdout.lines().chain(stderr.lines()).filter_map(stated_score);
        let score = printed.rfind(|score| *score <= 0.0 || !claimed.contains(score));
        let last_words = |text| {
            str::lines(text).rfind(|line| !line.trim().is_empty() && stated_score(line).is_none())
        };
        let matched = self.reject_if.as_ref().and_then(|pattern| {
            stderr.lines().chain(stdout.lines()).find(|line| pattern.is_match(line))
        });
        // Some tools catch the exception with which they reject, print it, and exit with 0.
        let traceback = stderr.lines().any(|line| line == "Traceback (most recent call last):");
        let is_rejected = code != 0 || traceback || score.is_some_and(|score| score <= 0.0);
        let words = match (matched, score) {
            (Some(line), _) => Some(line.to_owned()),
            _ if traceback => complaint(stderr),
            (_, Some(score)) if score > 0.0 && code == 0 => last_words(stderr).map(str::to_owned),
            (_, None) if !is_rejected => Some(
                [last_words(stdout), last_words(stderr)]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join("\n"),
            ),
            _ => last_words(stderr).or(last_words(stdout)).map(str::to_owned),
        };
        match is_rejected || matched.is_some() {
            true => worded(Verdict::WrongAnswer, PROGRAM, words.as_deref()),
            false => Ruling {
                score: score.map(Score::points),
                ..worded(Verdict::Accepted, PROGRAM, words.as_deref())
            },
        }
    }
}

/// The number in each `Score = N` that the solution sent. A tool may cut its lines elsewhere than
/// at newlines, as Python does at a CR.
fn claimed_scores(transcript: &Transcript) -> io::Result<Vec<f64>> {
    static CLAIM: Pattern = pattern!(r"Score\s*=\s*([-+.\deE]+)");

    #[derive(Default)]
    struct Scanner {
        line: Vec<u8>,
        scores: Vec<f64>,
    }

    impl Write for Scanner {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
                self.line.extend_from_slice(piece);
                if piece.ends_with(b"\n") {
                    let said = parse_line(&self.line)
                        .filter(|(mark, _)| mark.speaker == Speaker::Solution);
                    let sent = said
                        .map(|(mark, text)| Line { number: 0, mark, text: text.to_vec() }.bytes())
                        .unwrap_or_default();
                    let sent = String::from_utf8_lossy(&sent);
                    let claims = CLAIM.captures_iter(&sent);
                    self.scores.extend(claims.filter_map(|parts| parts[1].parse::<f64>().ok()));
                    self.line.clear();
                }
            }
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut scanner = Scanner::default();
    transcript.write_to(&mut scanner).map(|()| scanner.scores)
}
