//! Exporting a Python judge as a testing tool.

use super::agreement::ExpressedResult;
use super::check::ExportCheck;
use super::original::OriginalJudge;
use super::request::ExportRequest;
use super::test_set::SolutionRole;
use crate::engine::context::Engine;
use crate::engine::request::JudgeRequest;
use crate::error::{Error, ErrorContext, ErrorKind, Result};
use crate::files;
use crate::formats::export::testing_tool;
use crate::formats::one_file::secret_part::without_secret_parts;
use crate::model::dialect::Dialect;
use crate::model::event::Event;
use crate::protocol::one_file::JudgeSource;
use crate::text::{count, decode};

pub fn export(engine: &Engine<'_>, request: &ExportRequest) -> Result<String> {
    let (path, prepared) = (&request.judge.path, engine.open(&request.judge, request.seed)?);
    let source = match &prepared.one_file {
        Some(judge) if judge.source.is_python => &judge.source,
        _ => {
            return Err(Error::in_file(
                path,
                "only a one-file judge in Python can become a testing tool",
            ));
        }
    };
    let public = without_secret_parts(&source.text).map_err(|cause| Error::in_file(path, cause))?;
    if public.secret_parts.is_empty() {
        engine.send(&Event::Note(
            "the tool holds the whole judge; to leave a part out, put it between `# begin secret` and `# end secret`",
        ))?;
        return checked_tool(engine, request, source);
    }
    // What is left is a judge of its own, and the tool must judge as that one does.
    let folder = tempfile::tempdir().cannot("make a temporary folder")?;
    let public_path = folder.path().join(files::name_of(path));
    files::write(&public_path, &public.text)?;
    let judge = JudgeRequest { path: public_path.clone(), ..JudgeRequest::default() };
    let tool = checked_tool(
        engine,
        &ExportRequest { judge, ..request.clone() },
        &JudgeSource { text: public.text, ..source.clone() },
    );
    let tool = tool.map_err(|error| match error.kind {
        ErrorKind::Cancelled | ErrorKind::Compile => error,
        kind => {
            let cause = error.to_string().replace(&public_path.display().to_string(), &source.name);
            Error::new(
                kind,
                format!("the judge fails without its secret parts, whose lines are not counted here: {cause}"),
            )
        }
    })?;
    for part in public.secret_parts {
        let (first, last) = part.into_inner();
        engine.send(&Event::Note(&format!("the tool leaves out lines {first} to {last}")))?;
    }
    Ok(tool)
}

fn checked_tool(
    engine: &Engine<'_>,
    request: &ExportRequest,
    source: &JudgeSource,
) -> Result<String> {
    let prepared = engine.open(&request.judge, request.seed)?;
    let original = OriginalJudge::study(engine, &prepared, request, &[])?;
    let mut right = None;
    for (index, solution) in original.set.solutions.iter().enumerate() {
        let passed = solution.results.iter().filter(|result| result.is_accepted()).count();
        if passed == solution.results.len() {
            right = right.or(Some(index));
        }
        if solution.role != SolutionRole::Silent {
            let (name, cases) = (&solution.name, count(solution.results.len(), "case"));
            engine
                .send(&Event::Note(&format!("the tool accepts {name} on {passed} of {cases}")))?;
        }
    }
    let sample = &original.set.cases[original.sample(right).0];
    let tool = testing_tool::program(source, &decode(&sample.input), prepared.settings.limits.time);
    let check = ExportCheck::new(engine, &original, ExpressedResult::OnlyAcceptance)?;
    check.check_program(&tool, Dialect::Tool, &["-q", "-f", "{input}"]).map(|()| tool)
}
