//! Polygon's package format.

use std::path::{Path, PathBuf};

use roxmltree::{Document, Node};

use super::metadata::{LARGEST_METADATA_MIB, duration, not_interactive, unsupported};
use crate::error::{Error, Result};
use crate::files::{self, MIB};
use crate::kit::verdict::Verdict;
use crate::model::case::{Case, Input};
use crate::model::group::{Aggregation, Group, Member, Policy};
use crate::model::label::{AC, RTE, Rule, Submission, TLE, WA};
use crate::model::limits::StatedLimits;
use crate::model::problem::{CaseOrigin, Generated, Judging, Problem, SecondRun};
use crate::model::recipe::Recipe;

const MOST_TESTS: usize = 100_000;

/// The elements at the end of a path of names, such as `assets/checker/source`.
fn all<'a, 'x>(node: Node<'a, 'x>, path: &str) -> Vec<Node<'a, 'x>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

fn first<'a, 'x>(node: Node<'a, 'x>, path: &str) -> Option<Node<'a, 'x>> {
    all(node, path).into_iter().next()
}

struct Reader<'a, 'x> {
    root: &'a Path,
    path: PathBuf,
    problem: Node<'a, 'x>,
}

pub fn read(root: &Path) -> Result<Problem> {
    let path = root.join("problem.xml");
    let text = files::read_text(&path, LARGEST_METADATA_MIB)?;
    let document =
        Document::parse(text.trim_start()).map_err(|error| Error::in_file(&path, error))?;
    Reader { root, path, problem: document.root_element() }.package()
}

impl Reader<'_, '_> {
    fn package(&self) -> Result<Problem> {
        let interactor = first(self.problem, "assets/interactor")
            .ok_or_else(|| not_interactive(&self.path, "it names no interactor"))?;
        let testsets = all(self.problem, "judging/testset");
        let testset = testsets.iter().find(|testset| testset.attribute("name") == Some("tests"));
        let testset = *testset.ok_or_else(|| self.fault("there is no testset named `tests`"))?;
        if all(self.problem, "files/resources/file/assets/asset")
            .iter()
            .any(|asset| asset.attribute("name") == Some("solution"))
        {
            return Err(unsupported(
                &self.path,
                "a resource that is compiled with the solution (a grader)",
            ));
        }
        let tests = all(testset, "tests/test");
        let (cases, generated) = self.cases(testset, &tests)?;
        let submissions = all(self.problem, "assets/solutions/solution")
            .into_iter()
            .map(|solution| self.submission(solution));
        let submissions = submissions.collect::<Result<Vec<_>>>()?;
        let main = submissions.iter().find(|submission| submission.label == "main");
        let checker = first(self.problem, "assets/checker");
        let judging = Judging::Testlib {
            interactor: self.program(interactor)?,
            checker: checker.map(|checker| self.program(checker).map(Box::new)).transpose()?,
            second_run: self.second_run(interactor)?,
            has_ratios: false,
        };
        let seconds = self.number(testset, "time-limit")? as f64 / 1000.0;
        Ok(Problem {
            limits: StatedLimits::of(
                duration(seconds, "time-limit", &self.path)?,
                self.number(testset, "memory-limit")?.div_ceil(MIB),
            ),
            groups: self.groups(testset, &tests, cases.len())?,
            answerer: main.map(|main| main.recipe.clone()),
            generated,
            submissions,
            ..Problem::new(judging, cases, CaseOrigin::Package)
        })
    }

    fn fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::in_file(&self.path, cause)
    }

    fn text<'n>(&self, parent: Node<'n, '_>, name: &str) -> Result<&'n str> {
        first(parent, name)
            .and_then(|node| node.text())
            .map(str::trim)
            .ok_or_else(|| self.fault(format!("<{name}> is missing")))
    }

    fn number(&self, parent: Node<'_, '_>, name: &str) -> Result<u64> {
        let text = self.text(parent, name)?;
        text.parse()
            .ok()
            .filter(|&number| number > 0)
            .ok_or_else(|| self.fault(format!("<{name}> is `{text}`; expected a positive integer")))
    }

    fn file(&self, relative: &str) -> Result<PathBuf> {
        let relative = relative.replace('\\', "/");
        if relative.starts_with('/') || relative.split('/').any(|part| part == "..") {
            return Err(self.fault(format!("the path `{relative}` leads outside the package")));
        }
        Ok(self.root.join(relative))
    }

    fn program(&self, holder: Node<'_, '_>) -> Result<Recipe> {
        let source = first(holder, "source").and_then(|source| {
            Some((source.attribute("path")?, source.attribute("type").unwrap_or_default()))
        });
        let (path, kind) = source.ok_or_else(|| {
            self.fault(format!("<{}> has no source file", holder.tag_name().name()))
        })?;
        let language = match kind {
            _ if kind.starts_with("cpp") => Some("cpp"),
            _ if kind.starts_with("python.2") || kind.starts_with("python.pypy2") => {
                Some("python2")
            }
            _ => None,
        };
        Ok(Recipe {
            language: language.map(Into::into),
            header_folders: vec![self.root.join("files")],
            ..Recipe::new(self.file(path)?)
        })
    }

    fn second_run(&self, interactor: Node<'_, '_>) -> Result<Option<SecondRun>> {
        let runs: Vec<&str> = all(interactor, "runs/run")
            .iter()
            .filter_map(|run| run.text())
            .map(str::trim)
            .collect();
        match (
            first(self.problem, "judging").and_then(|judging| judging.attribute("run-count")),
            &runs[..],
        ) {
            (None | Some("1"), _) => Ok(None),
            (Some("2"), [] | ["1"]) => Ok(Some(SecondRun::Batch)),
            (Some("2"), ["1", "2"] | ["2", "1"]) => Ok(Some(SecondRun::Interactive)),
            (Some(count), _) => Err(unsupported(
                &self.path,
                format!("a run-count of {count} with the interactor in runs {runs:?}"),
            )),
        }
    }

    /// Fills a pattern such as `tests/%02d`.
    fn numbered(&self, pattern: &str, number: usize) -> Result<PathBuf> {
        let filled = pattern.split_once('%').and_then(|(before, rest)| {
            let (width, after) = rest.split_once('d')?;
            let width = usize::from(if width.is_empty() { 0 } else { width.parse::<u8>().ok()? });
            Some(format!("{before}{number:0width$}{after}"))
        });
        self.file(
            &filled
                .ok_or_else(|| unsupported(&self.path, format!("the path pattern `{pattern}`")))?,
        )
    }

    fn cases(
        &self,
        testset: Node<'_, '_>,
        tests: &[Node<'_, '_>],
    ) -> Result<(Vec<Case>, Vec<Generated>)> {
        let count = self.number(testset, "test-count")?;
        if count > MOST_TESTS as u64 {
            return Err(self.fault(format!("there are more than the limit of {MOST_TESTS} tests")));
        }
        let (inputs, answers) = (
            self.text(testset, "input-path-pattern")?,
            self.text(testset, "answer-path-pattern").ok(),
        );
        let (mut cases, mut generated) = (Vec::new(), Vec::new());
        for index in 0..count as usize {
            let input = self.numbered(inputs, index + 1)?;
            if !input.is_file() {
                let test = tests.get(index).filter(|test| test.has_attribute("cmd"));
                generated.push(self.generated(
                    index,
                    *test.ok_or_else(|| {
                        Error::in_file(&input, "this test is missing, and is not a generated one")
                    })?,
                )?);
            }
            let answer = answers
                .map(|pattern| self.numbered(pattern, index + 1))
                .transpose()?
                .filter(|answer| answer.is_file());
            cases.push(Case { answer, ..Case::new(files::name_of(&input), Input::Saved(input)) });
        }
        Ok((cases, generated))
    }

    fn generated(&self, case: usize, test: Node<'_, '_>) -> Result<Generated> {
        let command = test.attribute("cmd").unwrap_or_default();
        let words = shell_words::split(command)
            .map_err(|error| self.fault(format!("in the command `{command}`: {error}")))?;
        let name = words.first().map(|name| files::stem_of(name.as_ref()));
        let executables = all(self.problem, "files/executables/executable")
            .into_iter()
            .filter_map(|executable| self.program(executable).ok());
        let generator =
            executables.into_iter().find(|recipe| Some(files::stem_of(&recipe.path)) == name);
        Ok(Generated {
            case,
            generator: generator.ok_or_else(|| {
                self.fault(format!(
                    "test {} is made by `{command}`, but there is no such generator",
                    case + 1
                ))
            })?,
            arguments: words.iter().skip(1).map(Into::into).collect(),
            made: test.attribute("from-file").map(|name| files::name_of(name.as_ref()).into()),
        })
    }

    fn groups(&self, testset: Node<'_, '_>, tests: &[Node<'_, '_>], count: usize) -> Result<Group> {
        let points = |node: Option<&Node<'_, '_>>| {
            let parse = |text: &str| {
                text.parse()
                    .ok()
                    .filter(|points: &f64| points.is_finite())
                    .ok_or_else(|| self.fault(format!("`{text}` is no number of points")))
            };
            node.and_then(|node| node.attribute("points")).map(parse).transpose()
        };
        let described = all(testset, "groups/group");
        let is_scored = tests.iter().chain(&described).any(|node| node.has_attribute("points"));
        let mut by_name: Vec<(&str, Vec<usize>)> = Vec::new();
        for index in 0..count {
            let name = tests.get(index).and_then(|test| test.attribute("group")).unwrap_or("tests");
            match by_name.iter_mut().rfind(|(known, _)| *known == name) {
                Some((_, indices)) => indices.push(index),
                None => by_name.push((name, vec![index])),
            }
        }
        let mut members = Vec::new();
        for (name, indices) in by_name {
            let description = described.iter().find(|group| group.attribute("name") == Some(name));
            let each = indices
                .iter()
                .map(|&index| Ok(points(tests.get(index))?.unwrap_or(0.0)))
                .collect::<Result<Vec<f64>>>()?;
            let whole = description
                .is_some_and(|group| group.attribute("points-policy") == Some("complete-group"));
            let full =
                points(description)?.filter(|_| whole && each.iter().all(|&points| points == 0.0));
            let dependencies =
                description.map(|&group| all(group, "dependencies/dependency")).unwrap_or_default();
            let requires = dependencies
                .iter()
                .filter_map(|dependency| dependency.attribute("group"))
                .map(Into::into)
                .collect();
            let aggregation = if full.is_some() {
                Aggregation::PassFail
            } else {
                Aggregation::Listed { points: each, whole }
            };
            let policy = if is_scored {
                Policy::Points { full, aggregation, requires }
            } else {
                Policy::Unscored
            };
            members.push(Member::Group(Group {
                name: name.to_owned(),
                members: indices.into_iter().map(Member::Case).collect(),
                policy,
            }));
        }
        let total =
            Policy::Points { full: None, aggregation: Aggregation::Sum, requires: Vec::new() };
        Ok(Group {
            name: String::new(),
            members,
            policy: if is_scored { total } else { Policy::Unscored },
        })
    }

    fn submission(&self, solution: Node<'_, '_>) -> Result<Submission> {
        const PE: &[Verdict] = &[Verdict::PresentationError];
        const MLE: &[Verdict] = &[Verdict::MemoryLimit];
        let label = solution.attribute("tag").unwrap_or_default();
        let rule = match label {
            "main" | "accepted" => Some(Rule::of(&[AC], &[])),
            "rejected" => Some(Rule::of(&[], &[WA, TLE, RTE])),
            "wrong-answer" => Some(Rule::of(&[AC, WA], &[WA])),
            "presentation-error" => Some(Rule::of(&[AC, PE], &[PE])),
            "time-limit-exceeded" => Some(Rule::of(&[AC, TLE], &[TLE])),
            "memory-limit-exceeded" => Some(Rule::of(&[AC, MLE], &[MLE])),
            "time-limit-exceeded-or-accepted" => Some(Rule::of(&[AC, TLE], &[])),
            "time-limit-exceeded-or-memory-limit-exceeded" => {
                Some(Rule::of(&[AC, TLE, MLE], &[TLE, MLE]))
            }
            "failed" => Some(Rule::of(&[], &[&[Verdict::JudgeError]])),
            _ => None,
        };
        let recipe = self.program(solution)?;
        let name = recipe
            .path
            .strip_prefix(self.root)
            .unwrap_or(&recipe.path)
            .to_string_lossy()
            .into_owned();
        Ok(Submission {
            name,
            recipe,
            label: label.to_owned(),
            rules: rule.into_iter().collect(),
            bounds_time_limit: false,
        })
    }
}
