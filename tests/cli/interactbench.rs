//! Problems of InteractBench, laid out as its import script does.

use crate::support::{Place, as_saved, needs};

/// It counts the lines before `1000`, and leaves the limit to the harness.
const INTERACTOR: &str = r#"#include <stdio.h>
#include <testlib.h>
int main(int argc, char **argv) {
    int limit, x = 0, asked = 0;
    FILE *out = fopen(argv[2], "w");
    if (argc != 3 || fscanf(fopen(argv[1], "r"), "%d", &limit) != 1) return 3;
    fprintf(out, "queries=0\nquery_limit = %d\n", limit);
    while (scanf("%d", &x) == 1 && x < 7) asked++;
    fprintf(out, "queries=%d\n", asked);
    if (x == 7) return fputs("points 5", stderr), 7;
    return x != ANSWER;
}
"#;
const PROBLEM: &str = "data/problems/p";

fn benchmark() -> Place {
    let place =
        Place::with(&[("third_party/testlib/testlib.h", ""), ("right.sh", "echo 1 2 1000")]);
    let write = |name: &str, text: &str| place.write(&format!("{PROBLEM}/{name}"), text);
    write(
        "meta.json",
        r#"{"cpu_time_limit_ms": 9000, "memory_limit_mb": null, "interactor_mode": "both"}"#,
    );
    write("interactor/non_adaptive.cpp", &INTERACTOR.replace("ANSWER", "1000"));
    write("interactor/adaptive.cpp", &INTERACTOR.replace("ANSWER", "2000"));
    for name in ["001", "100", "101", "201", "notes"] {
        write(&format!("cases/{name}.in"), "2\n");
    }
    place
}

#[test]
fn the_rules_of_the_harness_decide() {
    needs!("g++", "python3");
    let place = benchmark();
    let run = |arguments: &str| place.run(&format!("run {PROBLEM} --json {arguments}"));
    let names = |arguments| {
        Vec::from_iter(run(arguments).records("case").iter().map(|case| case["case"].clone()))
    };
    assert_eq!(names("right.sh"), ["001", "100"]);
    let record = run("right.sh").says("adaptive cases 101 to 200 are left out").rules("AC", "");
    assert_eq!((&record["queries"], &record["budget"]), (&2.into(), &2.0.into()));
    run("-- echo 1 2 3 1000").rules("QLE", "counted 3 queries; the limit is 2");
    run("-- echo 1 2 3 999").rules("WA", "");
    run("-- echo 7").rules("JE", "points");

    assert_eq!(names("right.sh --adversary"), ["101"]);
    let record = run("right.sh --adversary").rules("WA", "");
    place.shell(record["repeat"].as_str().unwrap()).exits(1);

    let meta = format!("{PROBLEM}/meta.json");
    for saved in as_saved("{\"cpu_time_limit_ms\": 300,\n\"interactor_mode\": \"Non-Adaptive\"}\n")
    {
        place.write(&meta, saved);
        run("right.sh --adversary").refuses("this problem has none");
    }
    place.write("spin.py", "while True: pass");
    run("spin.py").rules("TLE", "0.6 s");
    run("spin.py -t 0.3").rules("TLE", "0.3 s");
}

#[test]
fn a_problem_that_the_harness_could_not_judge_is_refused() {
    let place = benchmark();
    let refuses = |words| place.run(&format!("run {PROBLEM} right.sh")).refuses(words);
    place.write(&format!("{PROBLEM}/meta.json"), r#"{"interactor_mode": "adaptive"}"#);
    place.shell(&format!("rm {PROBLEM}/cases/101.in")).exits(0);
    refuses("needs cases from 101.in to 200.in");
    place.write(&format!("{PROBLEM}/meta.json"), r#"{"cpu_time_limit_ms": -1}"#);
    refuses("expected a positive number");
    place.shell(&format!("rm {PROBLEM}/interactor/*; echo {{}} > {PROBLEM}/problem.json")).exits(0);
    refuses("such as its IOI tasks");
}
