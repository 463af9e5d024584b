//! Every package format gives each solution the score that it has with the original judge.

use crate::support::{Place, needs};

/// Each format's flags, and the folder that the tests write it to.
const FORMATS: [(&str, &str); 5] = [
    ("icpc", "final"),
    ("icpc --format-version 2023-07-draft", "draft"),
    ("icpc --format-version legacy", "legacy"),
    ("polygon", "polygon"),
    ("cms", "cms"),
];
const QUICK: &str = "--cases 3 --for 0.01";

/// A solution that reads n, and prints these values. It is in C, since an export plays each loss again
/// up to a hundred times.
fn printing(format: &str, values: &str) -> String {
    format!(
        "#include <stdio.h>\nint main() {{ int n; scanf(\"%d\", &n); printf(\"{format}\\n\", {values}); }}"
    )
}

/// The solution repeats n, and says what score it wants.
fn graded(bound: &str) -> Place {
    let best = if bound.starts_with("subtask") { 1 } else { 40 };
    let judge = format!(
        "from colloq.judge import *\nn = size(1, {bound})\nsay(n)\nanswer(n)\nscore(read_real(0, {best}))\n"
    );
    Place::with(&[
        ("j.py", &judge),
        ("full.c", &printing("%d 1", "n")),
        ("half.c", &printing("%d 0.5", "n")),
        ("low.c", &printing("%d 1", "n < 5 ? n : 5")),
        ("none.c", &printing("%d 1", "0")),
    ])
}

/// Verifies a package, and returns the score of each solution in the order of their names.
fn scores(place: &Place, folder: &str) -> Vec<f64> {
    let ran = place.run(&format!("verify {folder} --json -t 20")).exits(0);
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    let mut records = ran.records("solution");
    records.sort_by_key(|record| {
        record["solution"].as_str().unwrap().rsplit('/').next().map(str::to_owned)
    });
    records.iter().map(|record| record["score"].as_f64().unwrap()).collect()
}

#[test]
fn subtasks_and_shares_survive_in_every_format() {
    needs!("python3", "gcc");
    // The points do not add up to 100, which CMS has to be told in another way.
    let place = graded("subtask((10, 5), (25, 99))");
    for (flags, folder) in FORMATS {
        place
            .run(&format!(
                "export j.py full.c half.c low.c --wrong none.c --as {flags} -o {folder} {QUICK}"
            ))
            .exits(0)
            .says("with a score of 17.5 (5 + 12.5)");
        assert_eq!(scores(&place, folder), [35.0, 17.5, 10.0, 0.0], "{folder}");
    }
    for folder in ["final", "draft", "legacy"] {
        let filed = place.shell(&format!("cd {folder}/submissions; echo */*")).stdout;
        assert_eq!(
            filed,
            "accepted/full.c partially_accepted/half.c partially_accepted/low.c wrong_answer/none.c\n"
        );
    }
    // A label that states a score is missed by a solution with another.
    for path in ["final/submissions/partially_accepted/low.c", "cms/sol/low.c"] {
        place.write(path, place.read(path).replace("%d 1", "%d 0.5"));
        place.run(&format!("verify {}", path.split('/').next().unwrap())).exits(1);
    }
    // Each subtask has a validator that refuses a legal case of another.
    let first_cases = [
        ("final", "data/secret/subtask1/1-mixed.in"),
        ("legacy", "data/secret/subtask1/1-mixed.in"),
        ("polygon", "tests/01"),
        ("cms", "input/input0.txt"),
    ];
    for (folder, case) in first_cases {
        place.write(&format!("{folder}/{case}"), "2\n1\n");
        place.run(&format!("verify {folder} --quick")).says("the subtask is 2, and not 1");
    }
}

#[test]
fn a_sum_of_scores_survives_in_every_format_and_only_the_best_is_accepted() {
    needs!("python3", "gcc");
    let place = graded("99");
    place.write("best.c", printing("%d 40", "n"));
    for (flags, folder) in FORMATS {
        place.run(&format!("export j.py half.c best.c --as {flags} -o {folder} {QUICK}")).exits(0);
        assert_eq!(scores(&place, folder), [120.0, 1.5], "{folder}");
    }
    assert!(place.path("legacy/submissions/partially_accepted/half.c").exists());
    let ran = place.run(&format!("export j.py half.c --wrong best.c --as icpc {QUICK}"));
    ran.exits(1).says("no solution has a higher score").says("accepted/half.c");
    assert!(
        place.read("polygon/problem.xml").contains("\"main\"><source path=\"solutions/best.c\"")
    );
}

#[test]
fn a_cpp_judge_with_shares_and_two_runs_becomes_a_polygon_and_a_cms_package() {
    needs!("python3", "g++");
    let judge = "#include \"colloq.h\"\nusing namespace colloq;\nint main() {\n\
        auto x = size(1, subtask({{40, 5}, {60, 99}})); say(x); auto word = read(); restart();\n\
        say(word); answer(x); score(x > 5 && word[0] != '-' ? 0.25 : 1); }";
    let place = Place::with(&[
        ("j.cpp", judge),
        ("minus.c", &printing("%d", "-n")),
        ("plain.c", &printing("%d", "n")),
        ("quiet.c", "int main() {}"),
    ]);
    for (flags, folder) in [FORMATS[3], FORMATS[4]] {
        place
            .run(&format!("export j.cpp minus.c plain.c quiet.c --as {flags} -o {folder} {QUICK}"))
            .exits(0);
        assert_eq!(scores(&place, folder), [100.0, 55.0, 0.0], "{folder}");
    }
    // CMS runs the manager that is built already.
    std::fs::remove_file(place.path("cms/check/manager.cpp")).unwrap();
    assert_eq!(scores(&place, "cms"), [100.0, 55.0, 0.0]);
}

#[test]
fn a_python_judge_with_two_runs_becomes_a_polygon_and_a_cms_package() {
    needs!("python3");
    let place = Place::new();
    place.run("new --template twice").exits(0);
    for format in ["polygon", "cms"] {
        place.run(&format!("export judge.py right.py --wrong wrong.py --as {format} -o {format} --cases 6 --for 1")).exits(0);
        place.run(&format!("verify {format} -t 20")).exits(0).says("2 of 2 labels earned");
    }
    let blocks = [place.read("cms/att/sample-input.txt"), place.read("cms/att/sample-output.txt")];
    assert!(blocks[0].starts_with("send ") && blocks[0].contains("\n\nreceive "), "{blocks:?}");
    assert_eq!(blocks[0], place.read("polygon/statements/english/example.01"));
    place.write(
        "thrice.py",
        "from colloq.judge import *\nfor _ in range(2):\n    read()\n    restart()\nread()",
    );
    place.write("one.py", "print(1)");
    place.run("export thrice.py one.py --as polygon --cases 1").refuses("at most twice");
    place.write(
        "maybe.py",
        "from colloq.judge import *\nn = size(1, 2)\nread()\nif n == 2:\n    restart()\n    read()",
    );
    place.run("export maybe.py one.py --as cms --cases 2").refuses("more often on some cases");
    place.run("export maybe.py --as polygon --cases 2").refuses("name a right solution");
}

#[test]
fn the_built_in_problems_become_polygon_and_cms_packages() {
    needs!("g++");
    for (problem, format) in [("progression", "polygon"), ("primes", "cms")] {
        let place = Place::new();
        place.run(&format!("export {problem} --as {format} -o out")).exits(0).says("a margin of");
        let ran = place.run("verify out --quick --json -t 10").exits(0);
        let labels = ran.labels();
        assert!(
            labels.len() > 2 && labels.iter().all(|label| label.contains(" true ")),
            "{labels:?}"
        );
        assert!(!ran.stderr.contains("validator"), "{}", ran.stderr);
    }
}

#[test]
fn contestants_in_cms_are_not_told_the_secret_and_polygons_checker_refuses_junk() {
    needs!("python3", "g++");
    let place = graded("99");
    place.run(&format!("export j.py --as cms -o cms {QUICK}")).exits(0);
    let ran = place
        .shell("mkfifo from to; (exec < to > from; echo 0) & echo 77 | cms/check/manager from to");
    assert_eq!(ran.stdout, "0.0\n");
    assert!(
        ran.stderr.starts_with("translate:wrong\nADMIN_MESSAGE: ") && ran.stderr.contains("77")
    );

    let kits = format!("{}/kits/exports", crate::support::ROOT);
    place.shell(&format!("g++ -Wall -Werror '{kits}/checker.cpp' -o checker")).exits(0);
    for (output, status) in
        [("ok fine", 0), ("points 12.5 fine", 7), ("", 1), ("points x", 1), ("okay", 1)]
    {
        place.write("tout", output);
        place.shell("./checker in tout ans").exits(status);
        place.shell(&format!("python3 '{kits}/checker.py' in tout ans")).exits(status);
    }
}

#[test]
fn other_tools_read_the_subtasks_and_the_polygon_folder() {
    needs!("python3", "gcc", "verifyproblem", "p2d");
    let place = graded("subtask((30, 5), (70, 99))");
    for (flags, folder) in [FORMATS[1], FORMATS[2], FORMATS[3]] {
        place
            .run(&format!("export j.py full.c half.c low.c --as {flags} -o {folder} {QUICK}"))
            .exits(0);
    }
    place.use_cpython_for_pypy();
    for folder in ["draft", "legacy"] {
        let ran =
            place.shell(&format!("verifyproblem {folder} -p config data validators submissions"));
        ran.exits(0).says(" 0 errors").says("OK: AC (100)").says("OK: AC (50)").says("OK: AC (30)");
    }
    place.shell("p2d --code A --yes -o converted.zip polygon && python3 -m zipfile -e converted.zip converted").exits(0);
    let found =
        place.shell("cd converted; cat problem.yaml domjudge-problem.ini; echo */*/*").exits(0);
    found
        .says("custom interactive")
        .says("memory: 256")
        .says("timelimit = 2.0")
        .says("accepted/full.c")
        .says("secret/06.in");
}
