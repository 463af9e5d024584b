//! Entry points for the fuzzer, one for each parser of ours. None may panic on any bytes.

use std::io::Cursor;
use std::path::Path;

use crate::draws::drawer::{ValueDrawer, ValueOrigin};
use crate::draws::record::DrawRecord;
use crate::judge_api::referee::Referee;
use crate::model::transcript_reader::TranscriptReader;
use crate::problems::ALL;
use crate::text::decode;

/// The first byte picks the parser, and the rest is its input.
pub fn parse(bytes: &[u8]) {
    let [choice, input @ ..] = bytes else { return };
    let text = decode(input).into_owned();
    match choice {
        b'd' => play_dialogue(input),
        b'c' => ALL.iter().for_each(|problem| read_case(problem, &text)),
        b't' => TranscriptReader::new(Path::new(""), Box::new(Cursor::new(input.to_vec())))
            .map_while(Result::ok)
            .for_each(drop),
        b's' => drop(crate::formats::sample::parse(&text)),
        b'p' => read_package(input),
        b'b' => crate::build::parse_all(&text),
        b'e' => crate::diagnosis::parse_all(&text),
        b'r' => crate::report::merged::parse_all(&text),
        b'j' => crate::protocol::parse_all(&text),
        b'k' => crate::formats::one_file::parse_all(&text),
        b'w' => serve_draws(&text),
        b'l' => read_companion_task(input),
        _ => {}
    }
}

/// Serves each line as a one-file judge's request for values. Requests with a long count are skipped,
/// since they would only spend time on millions of values.
fn serve_draws(text: &str) {
    let mut drawer = ValueDrawer::new(ValueOrigin::Edited(DrawRecord::empty()));
    let is_quick = |line: &&str| line.split(' ').nth(1).is_none_or(|length| length.len() < 5);
    let _ = text.lines().filter(is_quick).try_for_each(|request| drawer.serve(request).map(drop));
    drawer.case_file();
}

/// Reads the JSON that the browser extension Competitive Companion sends.
fn read_companion_task(body: &[u8]) {
    if let Ok(task) = serde_json::from_slice::<crate::formats::companion::CompanionTask>(body) {
        let _ = (task.folder_name(), task.comment_lines(), task.limit_flags(), task.samples_text());
    }
}

/// Sends the input to every built-in judge as a solution's output. A judge's witness must be a valid case.
fn play_dialogue(input: &[u8]) {
    for problem in ALL {
        for make_judge in [problem.judge, problem.adversary] {
            let mut replies = Vec::new();
            let mut referee =
                Referee::open(make_judge(&problem.families[1].case(6, 1)).unwrap(), &mut replies);
            input.chunks(7).for_each(|chunk| referee.feed(chunk, &mut replies));
            referee.finish(&mut replies);
            assert!(
                referee.judge().witness().is_none_or(|witness| (problem.judge)(&witness).is_ok())
            );
        }
    }
}

/// The canonical form of a case must be its own canonical form.
fn read_case(problem: &crate::problems::Builtin, text: &str) {
    if let Ok(canonical) = (problem.canonical)(text) {
        assert_eq!((problem.canonical)(&canonical), Ok(canonical));
    }
}

/// Writes a folder with the files of every package format, and reads it as each. The input holds the
/// files of metadata, separated by zero bytes. The other files are empty.
fn read_package(input: &[u8]) {
    let root = std::env::temp_dir().join(format!("colloq-fuzz-{}", std::process::id()));
    let metadata = [
        "problem.yaml",
        "data/secret/test_group.yaml",
        "submissions/submissions.yaml",
        "domjudge-problem.ini",
        "problem.xml",
        "problem.json",
        "subtasks.json",
        "solutions.json",
        "gen/data",
        "task.yaml",
        "gen/GEN",
        "sol/a.cpp",
        "config.yaml",
        "generators/generators.yaml",
        "submissions/other/a.py",
        "meta.json",
    ];
    let others = [
        "data/secret/1.in",
        "output_validator/run",
        "submissions/accepted/a.c",
        "tests/01",
        "grader/manager.cpp",
        "check/manager.cpp",
        "gen/generator.py",
        "gen/gen.cpp",
        "interactor.cc",
        "interactor/non_adaptive.cpp",
        "interactor/adaptive.cpp",
        "cases/001.in",
        "cases/101.in",
    ];
    let texts = input.splitn(metadata.len(), |&byte| byte == 0).chain(std::iter::repeat(&[][..]));
    for (name, text) in metadata.iter().chain(&others).zip(texts) {
        crate::files::write(&root.join(name), text).unwrap();
    }
    crate::formats::read_every_format(&root);
}
