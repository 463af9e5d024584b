//! The sink that writes one JSON record to a line. `model::record` defines the fields.

use std::io::Write;

use super::comparison::SolutionComparison;
use super::console::check_written;
use super::records::{case_record, group_record, solution_record};
use super::spread::SpendingSpread;
use crate::error::{ErrorContext, Result};
use crate::files::Fingerprint;
use crate::model::event::{Event, Sink, StressSummary, Summary, WorkKind};
use crate::model::hashes::{CommandHashes, ProblemHashes};
use crate::model::record::{
    ExhaustedRecord, JsonRecord, RecordBody, ShardRecord, StressRecord, SummaryRecord, TriedSizes,
};

/// What a command was asked to judge. Its records repeat this, so that `colloq report` can tell
/// them from the records of other commands.
#[derive(Clone)]
pub struct RecordedCommand {
    pub judge: String,
    /// The solution, if the command has exactly one.
    pub solution: Option<String>,
    pub shard: Option<ShardRecord>,
}

pub struct JsonSink<W> {
    out: W,
    command: RecordedCommand,
    hashes: Option<ProblemHashes>,
    work_kind: Option<WorkKind>,
    seed: Option<u64>,
    spread: SpendingSpread,
    comparison: Option<SolutionComparison>,
}

impl<W: Write> JsonSink<W> {
    pub fn new(out: W, command: RecordedCommand) -> Self {
        Self {
            out,
            command,
            hashes: None,
            work_kind: None,
            seed: None,
            spread: SpendingSpread::default(),
            comparison: None,
        }
    }

    fn set_hashes(&mut self, hashes: CommandHashes) {
        self.hashes = Some(hashes.problem);
        // Shards belong to one run only if the files of their solutions are the same too.
        if let Some(shard) = &mut self.command.shard {
            shard.work = Fingerprint::default().add(&shard.work).add(hashes.shared_solutions).hex();
        }
    }

    fn summary_record(&self, summary: &Summary) -> SummaryRecord {
        SummaryRecord {
            verdict: summary.verdict,
            message: summary.message(),
            cases: summary.cases,
            passed: summary.passed,
            score: summary.score,
            seed: self.seed,
            groups: summary.groups.iter().map(group_record).collect(),
            warnings: summary.warnings.clone(),
            comparison: self.comparison.as_ref().map(SolutionComparison::totals),
            solution: self.command.solution.clone(),
            shard: self.command.shard.clone(),
            subtotals: summary.subtotals.clone(),
            stress: summary.stress.as_ref().map(|stress| self.stress_record(stress)),
            unbounded_score: summary.unbounded_score,
        }
    }

    fn stress_record(&self, stress: &StressSummary) -> StressRecord {
        StressRecord {
            flaky: stress.flaky,
            spent: self.spread.range(),
            worst: stress.closest.as_ref().map(case_record),
            reference: stress.reference,
            sizes: stress.sizes.map(|(least, most)| TriedSizes { least, most }),
            worst_score: stress.worst_scored.as_ref().map(case_record),
            exhausted: stress.exhausted.map(|cases| ExhaustedRecord {
                up_to_size: cases.up_to_size,
                one_test: cases.has_tests,
                one_edge_order: cases.has_edges,
            }),
            random: stress.is_random,
            earlier_passed: stress.earlier_passed,
        }
    }

    fn write(&mut self, body: RecordBody) -> Result<()> {
        let judge = Some(self.command.judge.clone());
        let record = JsonRecord { body, judge, hashes: self.hashes.clone() };
        let line = serde_json::to_string(&record).cannot("write JSON")? + "\n";
        check_written(self.out.write_all(line.as_bytes()))
    }
}

impl<W: Write + Send> Sink for JsonSink<W> {
    fn send(&mut self, event: &Event<'_>) -> Result<()> {
        SolutionComparison::follow(&mut self.comparison, event);
        match event {
            Event::Begin(plan) => {
                self.work_kind = Some(plan.kind);
                self.seed = plan.seed;
            }
            Event::Identity(compute_hashes) => self.set_hashes(compute_hashes()?),
            Event::Tried(outcome) => self.spread.add(outcome),
            Event::Case(judged) => self.write(RecordBody::Case(case_record(judged).into()))?,
            // A run of one solution states that solution's result in its summary.
            Event::Solution(standing) if self.work_kind != Some(WorkKind::Run) => {
                self.write(RecordBody::Solution(solution_record(standing).into()))?;
            }
            Event::Summary(summary) => {
                self.write(RecordBody::Summary(self.summary_record(summary).into()))?;
            }
            _ => {}
        }
        Ok(())
    }
}
