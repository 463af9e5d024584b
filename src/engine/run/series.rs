//! Judging solutions on the selected cases, from the first event to the summary.

use std::collections::BTreeMap;
use std::path::Path;

use unicode_width::UnicodeWidthStr;

use super::selection::CaseSelection;
use super::summary;
use crate::engine::case_runner::{CaseRunner, CaseStep, RunnerStep};
use crate::engine::context::Engine;
use crate::engine::explain::Explainer;
use crate::engine::prepare::PreparedProblem;
use crate::engine::request::{RepeatLine, RerunCommand, Shard, SolutionRequest};
use crate::engine::skipping::SkipRules;
use crate::engine::solutions::BuiltSolution;
use crate::engine::worker::Worker;
use crate::error::{ErrorKind, Result};
use crate::judge_api::verdict::Verdict;
use crate::model::cause::{Cause, DeadlineMoment};
use crate::model::event::{Event, ScoreGoal, Standing, Summary, WorkKind, WorkPlan};
use crate::model::judging::Judging;
use crate::model::limits::CaseSettings;
use crate::model::subtask::DeclaredSubtask;
use crate::scoring::Causes;
use crate::scoring::subtasks::SubtaskTally;
use crate::scoring::totals::TotalScore;

pub struct CaseSeries<'a> {
    pub kind: WorkKind,
    pub prepared: &'a PreparedProblem,
    pub judge_path: &'a Path,
    pub cases: CaseSelection,
    /// What the name of each saved file ends in.
    pub file_suffix: String,
    /// A solution gets its further cases after a failure.
    pub keep_going: bool,
    pub comparison: Option<ScoreGoal>,
    /// How often each case is played, if the share of failures is wanted.
    pub plays: Option<u64>,
    /// This process's share of the pairs of a solution and a case.
    pub shard: Shard,
    pub repeat: RepeatLine<'a>,
}

/// What one solution's cases have given so far.
#[derive(Default)]
struct CaseResults {
    causes: Causes,
    subtasks: SubtaskTally,
}

impl CaseResults {
    fn add(&mut self, step: &CaseStep) {
        let outcome = &step.record.outcome;
        self.causes.insert(step.case, outcome.cause.clone());
        if let Some(subtask) = outcome.subtask {
            self.subtasks.add(subtask, &outcome.cause);
        }
    }
}

impl CaseSeries<'_> {
    /// `built` has the programs of the solutions in `requested`, in the same order.
    pub fn judge(
        &self,
        engine: &Engine<'_>,
        requested: &[SolutionRequest],
        built: &[BuiltSolution],
    ) -> Result<Summary> {
        let settings = engine.settings_for(self.prepared);
        engine.send(&Event::Begin(&self.plan(built, &settings)))?;
        let is_final = |_, _, _: &Cause| self.stops_at_failure();
        let groups = if self.keep_going { Vec::new() } else { self.cases.subtasks_for_skipping() };
        let runner = CaseRunner {
            prepared: self.prepared,
            cases: self.cases.recipes.clone(),
            ladders: Some(&self.cases.ladders),
            settings: &settings,
            file_suffix: &self.file_suffix,
            skip_rules: &SkipRules { groups, ..SkipRules::new(&is_final) },
            saves_all: self.comparison.is_some(),
            duplicates: &BTreeMap::new(),
            shard: self.shard,
            is_live: engine.options.is_live,
            plays: self.plays,
        };
        let (mut standings, mut results, mut explainer) =
            (Vec::new(), CaseResults::default(), None);
        let mut worker = Worker::default();
        runner.judge(engine, built, |step| match step {
            RunnerStep::Case(step) => {
                results.add(&step);
                let (solution, built) = (&requested[step.solution], &built[step.solution]);
                let explainer =
                    explainer.get_or_insert_with(|| Explainer::new(engine, self.prepared, built));
                self.report_case(engine, *step, solution, explainer)
            }
            RunnerStep::SolutionDone(_, standing) => {
                explainer = None;
                let results = std::mem::take(&mut results);
                let conclude = || self.conclude(engine, *standing, &results, &mut worker);
                standings.push(engine.concluding(conclude)?);
                Ok(())
            }
        })?;
        if standings.iter().any(|standing| standing.verdict == Some(Verdict::Accepted)) {
            engine.warn(self.cases.ladders.warning());
        }
        Ok(self.summary(&standings))
    }

    /// Whether a solution's first failure ends its cases. With subtasks, a failure ends only its own.
    fn stops_at_failure(&self) -> bool {
        !self.keep_going && self.cases.recipes.iter().all(|recipe| recipe.subtask().is_none())
    }

    fn plan(&self, built: &[BuiltSolution], settings: &CaseSettings) -> WorkPlan {
        let (recipes, names) =
            (&self.cases.recipes, built.iter().map(|solution| solution.name.clone()));
        WorkPlan {
            cases: Some(self.shard.share_of((recipes.len() * built.len()) as u64)),
            name_width: recipes.iter().map(|case| case.name().width()).max().unwrap_or(0),
            limits: Some(settings.limits),
            seed: self.cases.seed,
            comparison: self.comparison,
            shows_sizes: self.prepared.one_file.is_some(),
            ..WorkPlan::new(self.kind, &self.prepared.name, names.collect())
        }
    }

    fn report_case(
        &self,
        engine: &Engine<'_>,
        step: CaseStep,
        solution: &SolutionRequest,
        explainer: &mut Explainer<'_>,
    ) -> Result<()> {
        let CaseStep { case: index, mut record, failed_case, .. } = step;
        record.number = Some(index as u64 + 1);
        let is_gone = engine.options.saves_nothing && self.cases.needs_saved_files();
        let has_begun =
            !matches!(record.outcome.cause, Cause::PastDeadline(_, DeadlineMoment::BeforeCase));
        let is_of_interest = !record.outcome.cause.is_accepted() || self.comparison.is_some();
        if is_of_interest && has_begun && !is_gone {
            record.repeat = Some((self.repeat)(&RerunCommand {
                judge: self.judge_path,
                solution: solution.path(),
                case: self.cases.choice_of(&record),
                derived_time_limit: self.prepared.derived_time_limit(),
                plays: None,
            }));
        }
        let is_last = self.stops_at_failure() || index + 1 == self.cases.recipes.len();
        explainer.report(record, failed_case.as_ref(), is_last)
    }

    /// Scores a solution that has had all its cases, and reports its standing.
    fn conclude(
        &self,
        engine: &Engine<'_>,
        mut standing: Standing,
        results: &CaseResults,
        worker: &mut Worker,
    ) -> Result<Standing> {
        if self.kind == WorkKind::Run
            && let Some(error) = standing.error()
        {
            return Err(error.clone());
        }
        self.score(engine, &mut standing, results, worker)?;
        // A shard that ran none of a solution's cases has nothing to say of it.
        if standing.verdict == Some(Verdict::Accepted) && standing.cases == 0 {
            return Ok(standing);
        }
        self.withhold_unproven(engine, &mut standing, &results.subtasks)?;
        engine.send(&Event::Solution(&standing))?;
        if self.kind != WorkKind::Run {
            // The reason has been reported, and those of thousands of solutions would fill the memory.
            standing.not_accepted = None;
        }
        Ok(standing)
    }

    /// Takes back an acceptance, or the score of a subtask, that rests on too few or too small cases.
    fn withhold_unproven(
        &self,
        engine: &Engine<'_>,
        standing: &mut Standing,
        subtasks: &SubtaskTally,
    ) -> Result<()> {
        let is_accepted = standing.verdict == Some(Verdict::Accepted);
        if !is_accepted && subtasks.is_empty() {
            return Ok(());
        }
        let has_passed = |subtask: Option<DeclaredSubtask>| {
            subtask.map_or(is_accepted, |subtask| subtasks.is_passed(subtask))
        };
        let (problem, is_shared) = (&self.prepared.problem, self.shard.count > 1);
        match self.cases.insufficiency(engine, problem, has_passed, is_shared)? {
            Some(reason) if is_accepted => standing.withhold_verdict(reason),
            Some(reason) => {
                standing.withhold_score();
                engine.warn([format!("{} gets no score, because {reason}", standing.solution)]);
            }
            None => {}
        }
        Ok(())
    }

    /// A solution gets a score only if no case that could change it was left out. A shard gives subtotals instead.
    fn score(
        &self,
        engine: &Engine<'_>,
        standing: &mut Standing,
        results: &CaseResults,
        worker: &mut Worker,
    ) -> Result<()> {
        let CaseResults { causes, subtasks } = results;
        if standing.verdict == Some(Verdict::CompileError) {
            self.cases.score_as_unbuilt(standing, &self.prepared.problem);
            return Ok(());
        }
        if !subtasks.is_empty() {
            let has_stopped = self.stops_at_failure() && causes.len() < self.cases.recipes.len();
            if self.shard.count > 1 {
                standing.subtotals = Some(subtasks.subtotals());
            } else if !has_stopped && standing.error().is_none() {
                TotalScore { score: standing.score, groups: standing.groups } = subtasks.total();
            }
            return Ok(());
        }
        let cases = self.cases.scored(&self.prepared.problem);
        let mut grader = self.prepared.custom_grader(worker, engine.cancel);
        if causes.len() < self.cases.recipes.len() {
            if self.shard.count > 1 {
                standing.subtotals = cases.subtotals(causes, &mut grader);
            }
            return Ok(());
        }
        match cases.total(causes, &mut grader) {
            Ok(total) => (standing.score, standing.groups) = (total.score, total.groups),
            Err(error) if error.kind == ErrorKind::Judge => {
                standing.fail(Some(Verdict::JudgeError), error)
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn summary(&self, standings: &[Standing]) -> Summary {
        if self.kind != WorkKind::Run {
            return summary::of_several(standings);
        }
        let is_replay = matches!(self.prepared.problem.judging, Judging::Replay { .. });
        summary::of_single(standings, self.cases.recipes.len(), self.stops_at_failure(), is_replay)
    }
}
