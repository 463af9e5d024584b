//! Which cases a run judges: the user's files, the problem's own cases, or generated ones.

use std::sync::Arc;

use crate::engine::cases;
use crate::engine::cases::ladders::CaseLadders;
use crate::engine::cases::plans::DEFAULT_LADDER_LENGTH;
use crate::engine::cases::recipe::SharedRecipe;
use crate::engine::context::Engine;
use crate::engine::identity::CaseSet;
use crate::engine::prepare::PreparedProblem;
use crate::engine::request::{CaseChoice, RunRequest};
use crate::engine::skipping::CaseGroups;
use crate::error::{Error, Result};
use crate::model::case::Case;
use crate::model::event::{JudgedCase, Standing};
use crate::model::flag::Flag;
use crate::model::judging::Judging;
use crate::model::problem::Problem;
use crate::model::problem_cases::CaseOrigin;
use crate::model::subtask::DeclaredSubtask;
use crate::protocol::built_in::judge_of;
use crate::scoring::totals::ScoredCases;
use crate::text::suggestion;

/// Even a case that is not played takes a little time, after the deadline has passed.
const MOST_CASES_WITH_DEADLINE: u64 = 25_000;

pub struct CaseSelection {
    pub recipes: Vec<SharedRecipe>,
    /// The seed that the cases follow from, if they depend on one.
    pub seed: Option<u64>,
    /// It is empty unless the cases are generated.
    pub ladders: CaseLadders,
    /// The cases themselves, unless they are generated.
    listed: Vec<Case>,
    kind: SelectionKind,
    /// The user has picked some of the cases by name.
    is_partial: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SelectionKind {
    UserFiles,
    Package,
    /// The cases follow from a seed.
    Seeded,
    /// The problem's only case, or all the dialogues of a transcript.
    Unnamed,
}

impl CaseSelection {
    /// `listed` is what [`listed_cases`] has returned.
    pub fn of_listed(
        listed: Vec<Case>,
        request: &RunRequest<'_>,
        problem: &Problem,
    ) -> Result<Self> {
        check_case_count(request, listed.len() as u64)?;
        let kind = match problem.cases.origin {
            _ if !request.inputs.is_empty() => SelectionKind::UserFiles,
            CaseOrigin::Package => SelectionKind::Package,
            CaseOrigin::Families(_) | CaseOrigin::Draws => SelectionKind::Seeded,
            CaseOrigin::Single => SelectionKind::Unnamed,
        };
        let seed = (kind == SelectionKind::Seeded).then_some(request.seed);
        Ok(Self { seed, is_partial: !request.names.is_empty(), ..Self::of_all(listed, kind) })
    }

    pub fn of_transcript(problem: &Problem) -> Self {
        Self::of_all(problem.cases.list.clone(), SelectionKind::Unnamed)
    }

    /// A ladder of cases from the request's generator, or else from its one-file judge.
    pub fn generated(
        engine: &Engine<'_>,
        request: &RunRequest<'_>,
        prepared: &PreparedProblem,
    ) -> Result<Self> {
        let family = request.family.as_deref();
        let sources = cases::sources_for(engine, prepared, request.generator.as_deref(), family)?;
        check_case_count(request, sources.len() as u64 * ladder_length(request))?;
        let ladders = CaseLadders::new(sources, request.seed, ladder_length(request), family);
        Ok(Self {
            recipes: select(ladders.recipes(), |recipe| recipe.name(), &request.names)?,
            seed: Some(request.seed),
            ladders,
            listed: Vec::new(),
            kind: SelectionKind::Seeded,
            is_partial: !request.names.is_empty(),
        })
    }

    fn of_all(listed: Vec<Case>, kind: SelectionKind) -> Self {
        let recipes =
            listed.iter().map(|case| -> SharedRecipe { Arc::new(case.clone()) }).collect();
        Self {
            recipes,
            seed: None,
            ladders: CaseLadders::default(),
            listed,
            kind,
            is_partial: false,
        }
    }

    /// The subtask of each case, for skipping. The list is empty unless all those subtasks are known.
    pub fn subtasks_for_skipping(&self) -> Vec<CaseGroups> {
        let groups = |recipe: &SharedRecipe| Some(CaseGroups::of_subtask(recipe.subtask()?.number));
        self.recipes.iter().map(groups).collect::<Option<_>>().unwrap_or_default()
    }

    /// How the results of these cases add up to a score.
    pub fn scored<'a>(&'a self, problem: &'a Problem) -> ScoredCases<'a> {
        match self.kind {
            SelectionKind::Package if !self.is_partial => ScoredCases::WholePackage(problem),
            SelectionKind::Package if problem.scoring.root.is_scored() => {
                ScoredCases::PartOfPackage(problem, &self.listed)
            }
            _ => ScoredCases::Plain(&self.listed),
        }
    }

    /// Gives a solution that does not compile the score 0, if the problem says that it has scores.
    pub fn score_as_unbuilt(&self, standing: &mut Standing, problem: &Problem) {
        let has_subtasks = self.recipes.iter().any(|recipe| recipe.subtask().is_some());
        if has_subtasks || (self.kind == SelectionKind::Package && problem.scoring.root.is_scored())
        {
            standing.score = Some(0.0);
        }
        if matches!(problem.judging, Judging::Testlib { has_ratios: true, .. }) {
            standing.unbounded_sum = Some(0.0);
        }
    }

    /// Whether only a saved file could bring one of these cases back.
    pub fn needs_saved_files(&self) -> bool {
        self.kind == SelectionKind::Seeded
    }

    /// How the user can choose a judged case again.
    pub fn choice_of<'a>(&self, record: &'a JudgedCase) -> CaseChoice<'a> {
        match (self.kind, &record.input) {
            (SelectionKind::UserFiles | SelectionKind::Seeded, Some(input)) => {
                CaseChoice::File(input)
            }
            (SelectionKind::Package | SelectionKind::Seeded, _) => {
                CaseChoice::Named { name: &record.case, seed: self.seed }
            }
            (SelectionKind::UserFiles | SelectionKind::Unnamed, _) => CaseChoice::Only,
        }
    }

    /// The reason why passing these cases does not show that a solution is right, if there is one.
    /// Only the subtasks that it `has_passed` count. `is_shared` tells that other shards have judged
    /// some of the cases.
    pub fn insufficiency(
        &self,
        engine: &Engine<'_>,
        problem: &Problem,
        has_passed: impl Fn(Option<DeclaredSubtask>) -> bool,
        is_shared: bool,
    ) -> Result<Option<Error>> {
        if self.is_partial {
            return Ok(None);
        }
        if self.kind == SelectionKind::Seeded {
            return self.ladders.shortfall(engine, has_passed, is_shared);
        }
        Ok(match (self.kind, &problem.cases.missing) {
            (SelectionKind::Package, Some(missing)) => Some(missing.clone().with_hint(&format!(
                "passing the cases that are there earns no verdict; choose cases with {} or {}",
                Flag::Case,
                Flag::Input
            ))),
            _ => None,
        })
    }
}

/// Refuses a run with so many cases that it could not end in time after its deadline.
fn check_case_count(request: &RunRequest<'_>, count: u64) -> Result<()> {
    if request.deadline.is_none() || count <= MOST_CASES_WITH_DEADLINE {
        return Ok(());
    }
    Err(Error::input(format!(
        "{count} cases are too many for a run with {}; the limit is {MOST_CASES_WITH_DEADLINE}",
        Flag::Deadline
    )))
}

/// What identifies the request's generated cases.
pub fn ladder_of<'a>(request: &'a RunRequest<'_>) -> CaseSet<'a> {
    let (generator, count) = (request.generator.as_deref(), ladder_length(request));
    CaseSet::Ladder {
        generator,
        seed: request.seed,
        count,
        names: &request.names,
        family: request.family.as_deref(),
    }
}

fn ladder_length(request: &RunRequest<'_>) -> u64 {
    request.cases.unwrap_or(DEFAULT_LADDER_LENGTH)
}

/// The cases that the request picks from the user's `files`, or else from the problem's own.
/// Returns `None` if the cases are to be generated.
pub fn listed_cases(
    engine: &Engine<'_>,
    request: &RunRequest<'_>,
    files: Vec<Case>,
    prepared: &PreparedProblem,
) -> Result<Option<Vec<Case>>> {
    if !request.inputs.is_empty() {
        let cases = select(files, |case| &case.name, &request.names)?;
        // A malformed file for a built-in problem is refused before any case is judged.
        if let Some(problem) = request.judge.built_in() {
            cases.iter().try_for_each(|case| judge_of(problem.judge, case).map(drop))?;
        }
        Ok(Some(cases))
    } else if request.generator.is_some() || request.family.is_some() || prepared.one_file.is_some()
    {
        Ok(None)
    } else if request.cases.is_some() {
        Err(Error::input(format!(
            "{} needs a {} or a one-file judge; to judge one case, use {}",
            Flag::Cases,
            Flag::Generator,
            Flag::Case
        )))
    } else {
        cases_of_problem(engine, &prepared.problem, &request.names).map(Some)
    }
}

fn cases_of_problem(engine: &Engine<'_>, problem: &Problem, names: &[String]) -> Result<Vec<Case>> {
    match &problem.cases.missing {
        Some(missing) if problem.cases.list.is_empty() => return Err(missing.clone()),
        // If the user picks no cases, the missing ones cost a passing solution its verdict instead.
        Some(missing) if !names.is_empty() => engine.warn([missing.to_string()]),
        _ => {}
    }
    engine.warn(problem.cases.warnings.clone());
    let names: Vec<String> = names.iter().flat_map(|name| expand_group(name, problem)).collect();
    select(problem.cases.list.clone(), |case| &case.name, &names).map_err(|error| {
        let subtasks = problem.scoring.root.subtasks();
        let names: Vec<&str> = subtasks.iter().map(|group| &*group.name).collect();
        if names.len() < 2 {
            error
        } else {
            error.with_hint(&format!("the groups are {}", names.join(", ")))
        }
    })
}

/// The names of a group's cases, if `name` is that group's and matches no case. Otherwise, just `name`.
fn expand_group(name: &str, problem: &Problem) -> Vec<String> {
    let (cases, groups) = (&problem.cases.list, problem.scoring.root.groups_with_cases());
    let matches_a_case = cases.iter().any(|case| is_within(&case.name, name));
    match groups.iter().find(|group| group.name == name) {
        Some(group) if !matches_a_case => {
            group.cases().map(|index| cases[index].name.clone()).collect()
        }
        _ => vec![name.to_owned()],
    }
}

/// Whether a case has this name, or is in a folder of this name.
fn is_within(case: &str, name: &str) -> bool {
    let rest = case.strip_prefix(name.trim_end_matches('/'));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The cases that are within one of the names, or all cases if there are no names.
fn select<T>(mut cases: Vec<T>, name_of: fn(&T) -> &str, names: &[String]) -> Result<Vec<T>> {
    for name in names {
        if !cases.iter().any(|case| is_within(name_of(case), name)) {
            let hint = suggestion(name, cases.iter().map(name_of));
            return Err(Error::input(format!("there is no case `{name}`; {hint}")));
        }
    }
    if !names.is_empty() {
        cases.retain(|case| names.iter().any(|name| is_within(name_of(case), name)));
    }
    Ok(cases)
}
