//! The report that a kit writes when the judge ends. It has a line `NAME VALUE` for each field, and
//! last the field `message`, which may take several lines. Only the field `reveal` may come more than once.

use std::collections::BTreeMap;
use std::path::Path;

use crate::draws::drawer::MOST_VALUES;
use crate::files;
use crate::judge_api::judge::Budget;
use crate::judge_api::verdict::Verdict;
use crate::model::cause::{JudgeFault, JudgeProgram, Ruling, Score};
use crate::model::outcome::{Outcome, SecretValue};
use crate::model::pick::{Pick, PickLists};
use crate::model::subtask::DeclaredSubtask;
use crate::model::transcript::ReadTail;
use crate::protocol::rulings::message::{one_line, ruling_with_message};
use crate::text::escape_lines;

/// How a run of the judge has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KitEnding {
    Accepted,
    Rejected(Verdict),
    /// The judge accepts this pass, and asks for the solution to be started again.
    NextPass,
    /// An exception in the judge, or a call that it misused.
    Mistake,
    /// The case file does not fit the draws.
    CaseDoesNotFit,
    /// `assume` has ruled out a fresh case.
    Discarded,
    /// The judge has not replied as in the recorded dialogue.
    Differs,
}

impl KitEnding {
    pub fn parse(result: &str) -> Option<Self> {
        Some(match result {
            "AC" => Self::Accepted,
            "WA" => Self::Rejected(Verdict::WrongAnswer),
            "PE" => Self::Rejected(Verdict::PresentationError),
            "QLE" => Self::Rejected(Verdict::QueryLimit),
            "next" => Self::NextPass,
            "JE" => Self::Mistake,
            "misfit" => Self::CaseDoesNotFit,
            "discard" => Self::Discarded,
            "differs" => Self::Differs,
            _ => return None,
        })
    }
}

/// What a judge's compiled program can do, whether or not a run gets there.
#[derive(Clone, Debug, Default)]
pub struct Abilities {
    pub can_score: bool,
    pub can_restart: bool,
    /// The modules in its own folder that a Python judge imports.
    pub neighbours: Vec<String>,
}

#[derive(Default)]
pub struct KitReport {
    /// `None` if the judge was killed, or died before the kit could report.
    pub ending: Option<KitEnding>,
    pub message: String,
    /// The line of source at which the judge ended. In C++, it is the line of the last call of the
    /// kit.
    pub line: usize,
    /// In C++, the addresses of the calls that led to a mistake.
    pub frames: Vec<u64>,
    /// The number of the test that was being played, counted from 1. It is 0 outside any test.
    pub test: u64,
    pub test_count: u64,
    /// How much of the end of the dialogue belongs to that test.
    pub test_dialogue: ReadTail,
    /// The bytes that the kit had read and not used.
    pub unread_bytes: u64,
    /// The values that the judge has given to `reveal`, in that test or outside any.
    pub revealed: Vec<SecretValue>,
    fields: BTreeMap<String, String>,
}

impl KitReport {
    /// A missing or unfinished file gives a report with no ending.
    pub fn read(path: &Path) -> Self {
        Self::parse(&String::from_utf8_lossy(&files::read(path, 64).unwrap_or_default()))
    }

    pub fn parse(text: &str) -> Self {
        let Some((head, message)) = text.split_once("\nmessage ") else { return Self::default() };
        let fields = head
            .lines()
            .filter_map(|line| line.split_once(' '))
            .map(|(name, value)| (name.into(), value.into()));
        let report = Self { fields: fields.collect(), ..Self::default() };
        let text_of = |name| report.fields.get(name).map_or("", String::as_str);
        let count = |name| report.number(name).unwrap_or(0);
        Self {
            ending: KitEnding::parse(text_of("result")),
            message: one_line(&escape_lines(message)),
            line: count("line") as usize,
            frames: text_of("frames")
                .split(' ')
                .filter_map(|address| address.parse().ok())
                .collect(),
            test: count("test"),
            test_count: count("tests"),
            test_dialogue: ReadTail { judge_lines: count("said"), solution_tokens: count("heard") },
            unread_bytes: count("unread"),
            revealed: head
                .lines()
                .filter_map(|line| line.strip_prefix("reveal ")?.split_once('\t'))
                .map(|(name, value)| SecretValue { name: name.to_owned(), value: value.to_owned() })
                .collect(),
            ..report
        }
    }

    fn number<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.fields.get(name)?.parse().ok()
    }

    pub fn subtask(&self) -> Option<DeclaredSubtask> {
        let mut numbers = self.fields.get("subtask")?.split(' ').map(str::parse::<usize>);
        let mut next = || numbers.next()?.ok();
        Some(DeclaredSubtask { number: next()?, points: next()? as u64, count: next()? })
    }

    /// The picks that the judge has made. The report has four numbers for each: the index of its test,
    /// its bounds and its value.
    pub fn picks(&self) -> PickLists {
        let text = self.fields.get("picks").map_or("", String::as_str);
        let numbers: Vec<i64> = text.split(' ').map_while(|number| number.parse().ok()).collect();
        let mut lists = PickLists::new();
        for &[test, lo, hi, value] in numbers.as_chunks().0 {
            let Some(test) = usize::try_from(test).ok().filter(|&test| test < MOST_VALUES) else {
                break;
            };
            lists.resize(lists.len().max(test + 1), Vec::new());
            lists[test].push(Pick { lo, hi, value });
        }
        lists
    }

    /// Only the report of a run in the mode `describe` lists all the abilities.
    pub fn abilities(&self) -> Abilities {
        let neighbours = self.fields.get("neighbours").map_or("", String::as_str);
        Abilities {
            can_score: self.fields.contains_key("can_score"),
            can_restart: self.fields.contains_key("can_restart"),
            neighbours: neighbours.split_whitespace().map(escape_lines).collect(),
        }
    }

    pub fn ruling(&self) -> Option<Ruling> {
        let with_message =
            |verdict| ruling_with_message(verdict, JudgeProgram::Interactor, Some(&self.message));
        let as_score = if self.subtask().is_some() { Score::share } else { Score::points };
        Some(match self.ending? {
            KitEnding::Accepted => Ruling {
                score: self.number("score").map(as_score),
                ..with_message(Verdict::Accepted)
            },
            KitEnding::NextPass => with_message(Verdict::Accepted),
            KitEnding::Rejected(verdict) => with_message(verdict),
            _ => Ruling::fault(JudgeProgram::Interactor, JudgeFault::Failed(self.message.clone())),
        })
    }

    /// Sets the outcome's queries, cost, budget, size and subtask. If the case has several tests, the kit
    /// reports those of the test that came closest to its budget.
    pub fn add_counts_to(&self, outcome: &mut Outcome) {
        let limit = self.number::<f64>("limit").map(|limit| Budget::Queries(limit as u64));
        outcome.counts.queries = self.number("queries");
        outcome.counts.cost = self.number("cost");
        outcome.counts.budget = self.number("budget").map(Budget::Cost).or(limit);
        outcome.size = self.number("size");
        outcome.subtask = self.subtask();
    }
}
