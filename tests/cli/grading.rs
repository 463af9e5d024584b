//! Every submission gets a result, and `--no-save` leaves nothing behind.

use std::io::Write;

use crate::support::{Place, needs};

const RIGHT: &str = "read n; echo $((2 * n))";

fn write_zip(place: &Place, name: &str, entries: &[(&str, &str)]) {
    let mut zip = zip::ZipWriter::new(std::fs::File::create(place.path(name)).unwrap());
    for (entry, text) in entries {
        zip.start_file(*entry, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}

/// A Frontier-CS problem of two cases, in which a right answer earns more than the full score.
fn scored() -> Place {
    let interactor = "echo 500; read a; [ \"$a\" = 1000 ] || exit 1; echo 'points 1 Ratio: 1.0, RatioUnbounded: 1.5' >&2; exit 7";
    Place::with(&[
        (
            "p/config.yaml",
            "type: interactive\ninteractor: i.sh\ntime: 9s\nsubtasks:\n  - n_cases: 2\n",
        ),
        ("p/i.sh", interactor),
        ("p/testdata/1.in", "1"),
        ("p/testdata/2.in", "2"),
        ("right.sh", RIGHT),
    ])
}

#[test]
fn every_submission_gets_a_verdict_and_a_score() {
    needs!("python3");
    let place = scored();
    std::fs::create_dir(place.path("empty")).unwrap();
    for (name, text) in [
        ("notes/a.txt", "sorry"),
        ("mixed/a.c", ""),
        ("mixed/b.py", ""),
        ("fenced.py", "```"),
        ("torn.zip", "PK"),
        ("old.py", "#!/usr/bin/python2"),
    ] {
        place.write(name, text);
    }
    write_zip(&place, "good.zip", &[("ann/main.sh", RIGHT), ("__MACOSX/._main.sh", "")]);
    write_zip(&place, "bad.zip", &[("main.py", "```")]);
    write_zip(&place, "escaping.zip", &[("../main.sh", RIGHT)]);
    let rejected = "empty notes mixed fenced.py torn.zip bad.zip escaping.zip";
    let ran = place
        .run(&format!("run p {rejected} notes/a.txt old.py good.zip -k --json"))
        .exits(1)
        .says("bad.zip/main.py");
    let results = Vec::from_iter(
        ran.records("solution")
            .iter()
            .map(|one| format!("{} {} {}", one["verdict"], one["score"], one["unbounded_score"])),
    );
    assert_eq!(results, [vec!["\"CE\" 0.0 0.0"; 9], vec!["\"AC\" 100.0 150.0"]].concat());
    place.write("all.jsonl", ran.stdout);
    assert_eq!(place.run("report all.jsonl").exits(1).says("1 of 10").stderr, "");

    for name in rejected.split(' ') {
        let summary = place.run(&format!("run p {name} --json")).exits(1).last("summary");
        assert_eq!((&summary["verdict"], &summary["score"]), (&"CE".into(), &0.0.into()), "{name}");
    }
    assert_eq!(place.run("run p right.sh --json").last("summary")["unbounded_score"], 150.0);
    // A lone file of no known kind is taken for a slip in the command.
    place.run("run p notes/a.txt").refuses("neither an executable nor a source file");
}

#[test]
fn an_executable_that_the_system_cannot_start_gets_ce_and_the_reason() {
    needs!("python3", "gcc");
    let place = scored();
    let rows = [
        ("missing", "#!/no/such/python -u\n", r#"run by "/no/such/python", which does not exist"#),
        ("crlf", "#!/bin/sh\r\necho\r\n", "save the script with LF line ends"),
        ("crlf_env", "#!/usr/bin/env bash\r\n", "save the script with LF line ends"),
        ("relative", "#! python3\n", "is not an absolute path"),
        ("folder", "#!/usr\n", "is not an executable"),
    ];
    let is_refused = |name: &str, words: &str| {
        let ran = place.run(&format!("run p ./{name} right.sh -k --json")).exits(1);
        let [refused, right] = &ran.records("solution")[..] else { panic!("{ran:#?}") };
        assert_eq!((&refused["verdict"], &refused["score"]), (&"CE".into(), &0.0.into()), "{name}");
        assert_eq!(right["verdict"], "AC");
        place.run(&format!("run p ./{name}")).refuses(words);
    };
    for (name, text, words) in rows {
        place.write(name, text);
        place.shell(&format!("chmod +x {name}")).exits(0);
        is_refused(name, words);
    }
    place.write("main.c", "int main() {}");
    place.shell("gcc main.c -o foreign -Wl,--dynamic-linker=/lib/ld-other.so").exits(0);
    is_refused("foreign", r#"run by "/lib/ld-other.so""#);
}

#[test]
fn a_compile_error_scores_0_only_where_there_are_scores() {
    needs!("python3");
    let place = Place::doubling("fenced.py", "```");
    place.write("j.py", "from colloq.judge import *\nsay(subtask((30, 1), (70, 2)))\nanswer(1)");
    for (judge, score) in [("judge.sh", None), ("j.py", Some(0.0))] {
        let ran = place.run(&format!("run {judge} fenced.py --json")).exits(1);
        assert_eq!(ran.last("summary")["score"].as_f64(), score);
    }
}

#[test]
fn no_save_writes_nothing_and_the_record_has_the_dialogue() {
    let place = scored();
    place.write("wrong.sh", "read n; echo 7");
    let listing = || place.shell("find . -path ./.cache -prune -o -print | sort").stdout;
    let before = listing();
    let record = place.run("run p wrong.sh --no-save --json").rules("WA", "");
    assert_eq!(record["dialogue"], serde_json::json!(["< 500", "> 7"]));
    assert!(record["transcript"].is_null());
    place.run("run primes wrong.sh right.sh --compare --no-save").exits(1);
    assert_eq!(listing(), before);
    place.shell(record["repeat"].as_str().unwrap()).exits(1).says("WA");
}

#[test]
fn the_judge_gets_the_folders_of_headers_too() {
    needs!("gcc");
    let judge = "#include <answer.h>\n#include <stdio.h>\nint main() { int x; puts(\"500\"); fflush(stdout); return scanf(\"%d\", &x) != 1 || x != ANSWER; }";
    let place = Place::with(&[
        ("j.c", judge),
        ("lib/answer.h", "#define ANSWER 1000"),
        ("right.sh", RIGHT),
    ]);
    place.run("run j.c right.sh").exits(3);
    place.run("run j.c -I lib -- sh right.sh").exits(0);
}

#[test]
fn failed_builds_count_towards_the_size_of_the_cache() {
    let place = Place::doubling(
        "colloq.toml",
        "[languages.never]\nextensions = [\"no\"]\nbuild = [\"false\"]\n",
    );
    (0..400).for_each(|number| place.write(&format!("all/{number}.no"), number.to_string()));
    place.shell("COLLOQ_CACHE_MIB=1 colloq run judge.sh all/*").exits(1);
    let left = std::fs::read_dir(place.path(".cache/builds")).unwrap().count();
    assert!(left < 256, "{left}");
}
