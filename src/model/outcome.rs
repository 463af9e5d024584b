//! What judging a case yields.

use std::path::PathBuf;
use std::time::Duration;

use super::cause::{Cause, FailureShare};
use super::finding::{Finding, SourceLocation};
use super::limits::SilenceLimit;
use super::pick::PickLists;
use super::subtask::DeclaredSubtask;
use super::transcript::Transcript;
use crate::judge_api::judge::Budget;
use crate::judge_api::verdict::Verdict;

/// The result and the measurements of a case, or of one pass of a case.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub cause: Cause,
    pub counts: DialogueCounts,
    pub usage: ResourceUsage,
    /// The size of the case, if the judge or the generator has told it.
    pub size: Option<u64>,
    /// The subtask of the case, if a one-file judge has declared subtasks.
    pub subtask: Option<DeclaredSubtask>,
    pub judge_input: JudgeInput,
    pub printed: PrintedText,
    /// Frontier-CS's second score for the case, which may be above 1.
    pub unbounded_score: Option<f64>,
    /// Warnings about behaviour that is allowed but suspicious.
    pub warnings: Vec<String>,
    /// After a failure against a one-file judge, the values that it drew for the failing test.
    pub secret: Vec<SecretValue>,
    /// What is known of the line at fault. The first finding explains the failure best.
    pub findings: Vec<Finding>,
    /// The session was cut short while a party may only have been asleep, so the case must be
    /// played again with this longer limit. Until then, the cause is the solution's wall limit.
    pub retry_with: Option<SilenceLimit>,
    /// If the case was played several times, this is how many of the plays failed.
    pub plays: Option<FailureShare>,
    /// After a QLE, what the solution spent when it was run again with no limit.
    pub need: Option<BudgetNeed>,
}

/// What a solution spends if nothing stops it at its budget.
#[derive(Clone, Copy, Debug)]
pub struct BudgetNeed {
    pub unit: CostUnit,
    pub spent: f64,
    pub budget: f64,
    /// The verdict that it then got.
    pub verdict: Verdict,
}

/// How much was said in a dialogue. The queries, the cost and the budget are known only if the
/// judge reports them.
#[derive(Clone, Copy, Debug)]
pub struct DialogueCounts {
    pub queries: Option<u64>,
    pub cost: Option<f64>,
    pub budget: Option<Budget>,
    /// How often the turn passed from the solution to the judge. It is unknown if the two were
    /// joined directly.
    pub exchanges: Option<u64>,
    pub passes: u32,
}

/// What the solution used.
#[derive(Clone, Copy, Debug, Default)]
pub struct ResourceUsage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_kib: u64,
}

/// How much of its input the judge took in. It tells whether an acceptance can be believed.
#[derive(Clone, Copy, Debug)]
pub struct JudgeInput {
    /// The judge was given the end of the solution's output before it ruled.
    pub had_eof: bool,
    /// The judge has read some of the solution's output. It is also true if colloq cannot tell.
    pub was_read: bool,
    /// A testing tool got the case only on its stdin, and read none of it.
    pub is_case_unread: bool,
}

/// What the programs wrote outside the dialogue.
#[derive(Clone, Debug, Default)]
pub struct PrintedText {
    pub solution_stderr: String,
    pub judge_stderr: String,
    /// An ICPC validator's whole `judgemessage.txt`.
    pub judge_message: String,
}

/// The values that one source line of a one-file judge drew, under the name of the variable on that
/// line.
#[derive(Clone, Debug)]
pub struct SecretValue {
    pub name: String,
    pub value: String,
}

impl Outcome {
    /// The outcome of one pass, of which only the cause is known so far.
    pub fn new(cause: Cause) -> Self {
        Self {
            cause,
            counts: DialogueCounts {
                queries: None,
                cost: None,
                budget: None,
                exchanges: None,
                passes: 1,
            },
            usage: ResourceUsage::default(),
            size: None,
            subtask: None,
            judge_input: JudgeInput { had_eof: false, was_read: true, is_case_unread: false },
            printed: PrintedText::default(),
            unbounded_score: None,
            warnings: Vec::new(),
            secret: Vec::new(),
            findings: Vec::new(),
            retry_with: None,
            plays: None,
            need: None,
        }
    }

    /// Says that this is one of several plays of its case. A failure that only some had is flaky.
    pub fn set_plays(&mut self, share: FailureShare) {
        self.plays = Some(share);
        if !self.cause.is_accepted() && share.failed < share.plays {
            self.cause = Cause::Flaky(share, self.cause.clone().into());
        }
    }

    /// Combines the outcome of the earlier passes with that of the next pass, whose number is
    /// `pass`.
    pub fn then(self, mut next: Self, pass: u32) -> Self {
        if !next.cause.is_accepted() {
            next.cause = Cause::InPass(pass, next.cause.into());
        }
        let exchanges = self.counts.exchanges.zip(next.counts.exchanges);
        next.counts.exchanges = exchanges.map(|(earlier, later)| earlier + later);
        next.counts.passes = pass;
        next.judge_input.was_read |= self.judge_input.was_read;
        // The limits hold for each pass, so the usage is that of the worst.
        next.usage = ResourceUsage {
            cpu: self.usage.cpu.max(next.usage.cpu),
            wall: self.usage.wall.max(next.usage.wall),
            memory_kib: self.usage.memory_kib.max(next.usage.memory_kib),
        };
        next
    }

    /// The source line that caused the failure, if it is known.
    pub fn location(&self) -> Option<&SourceLocation> {
        self.findings.iter().find_map(Finding::place)
    }

    pub fn score(&self) -> Option<f64> {
        self.cause.score().map(|score| score.value)
    }

    /// How much the solution spent, in the unit that the problem counts.
    pub fn spending(&self) -> Option<Spending> {
        let (unit, spent, budget) = match (self.counts.budget, self.counts.queries) {
            (Some(Budget::Cost(most)), _) => (CostUnit::Cost, self.counts.cost?, Some(most)),
            (Some(Budget::Queries(most)), queries) => {
                (CostUnit::Queries, queries? as f64, Some(most as f64))
            }
            (None, Some(queries)) => (CostUnit::Queries, queries as f64, None),
            (None, None) => (CostUnit::Exchanges, self.counts.exchanges? as f64, None),
        };
        Some(Spending { unit, spent, budget })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Spending {
    pub unit: CostUnit,
    pub spent: f64,
    pub budget: Option<f64>,
}

impl Spending {
    /// The share of the budget that was spent, and then the amount, to break a tie. The share is 0 if
    /// there is no budget to spend.
    pub fn closeness(self) -> (f64, f64) {
        let budget = self.budget.filter(|&budget| budget > 0.0);
        (budget.map_or(0.0, |budget| self.spent / budget), self.spent)
    }
}

/// What a problem counts. Exchanges are counted if the judge reports neither queries nor a cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CostUnit {
    Cost,
    Queries,
    #[default]
    Exchanges,
}

/// What judging a case leaves that can be saved as files.
#[derive(Default)]
pub struct CaseArtifacts {
    /// The dialogue. It is not recorded if the judge and the solution were joined directly.
    pub transcript: Option<Transcript>,
    /// If the judge was an adversary, this is a fixed case that gives the same replies. If a one-file
    /// judge has picked in a case that failed, it is that case with the picks listed.
    pub witness: Option<String>,
    /// What a one-file judge has picked.
    pub picks: PickLists,
    /// The file that a testlib interactor wrote for the checker. The worker's next case overwrites
    /// it.
    pub judge_output: Option<PathBuf>,
}
