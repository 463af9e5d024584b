//! Each subtask gets cases at its own bounds, a result and a score.

use serde_json::Value;

use super::{cpp, python};
use crate::support::{Place, needs};

/// `low.py` is right up to n = 5, and gets half of the points from n = 3 on.
fn graded() -> Place {
    Place::with(&[
        (
            "j.py",
            &python(
                "n = size(1, subtask((10, 2), (30, 5), (60, 99)))\nsay(n)\nanswer(n)\nscore(read_real())",
            ),
        ),
        (
            "j.cpp",
            &cpp(
                "auto n = size(1, subtask({{10, 2}, {30, 5}, {60, 99}})); say(n); answer(n); score(read_real());",
            ),
        ),
        ("low.py", "n = int(input())\nprint(min(n, 5), 1 if n < 3 else 0.5)"),
        ("full.py", "print(input(), 1)"),
    ])
}

/// Each group of a summary, as `NAME VERDICT SCORE/FULL`.
fn groups(summary: &Value) -> Vec<String> {
    let row = |group: &Value| {
        format!(
            "{} {} {}/{}",
            group["group"], group["verdict"], group["score"], group["full_score"]
        )
        .replace('"', "")
    };
    summary["groups"].as_array().unwrap().iter().map(row).collect()
}

const OF_LOW: [&str; 3] =
    ["subtask1 AC 10.0/10.0", "subtask2 AC 15.0/30.0", "subtask3 WA 0.0/60.0"];

#[test]
fn run_stress_and_gen_know_the_subtasks_of_both_kits() {
    needs!("python3", "g++");
    let place = graded();
    for judge in ["j.py", "j.cpp"] {
        let ran = place.run(&format!("run {judge} low.py --cases 6 -k --json")).exits(1);
        let greatest = |number: u64| {
            let cases = ran.records("case").into_iter().filter(|case| case["subtask"] == number);
            cases.filter_map(|case| case["size"].as_u64()).max()
        };
        assert_eq!([1, 2, 3].map(greatest), [2, 5, 99].map(Some));
        assert_eq!(
            (groups(&ran.last("summary")), &ran.last("summary")["score"]),
            (OF_LOW.map(String::from).into(), &25.0.into())
        );

        let found =
            place.run(&format!("stress {judge} low.py --seed 1 --cases 40 --json")).exits(1);
        assert_eq!(groups(&found.last("summary")), OF_LOW);
        assert_eq!(place.saved(&found.rules("WA", "")["input"]), "3\n6\n");
        assert_eq!(place.run(&format!("gen {judge} --size 50")).exits(0).stdout, "3\n50\n");
        assert_eq!(
            place.run(&format!("gen {judge} --size 50 --subtask 2")).exits(0).stdout,
            "2\n5\n"
        );
    }
    let only_second = place.run("stress j.py low.py --subtask 2 --json").exits(0).last("summary");
    assert_eq!(
        (groups(&only_second), &only_second["score"]),
        (vec![OF_LOW[1].to_owned()], &Value::Null)
    );
    // The failure that was saved for the third subtask is played first, and only there.
    place
        .run("stress j.py low.py --cases 9")
        .exits(1)
        .says("an earlier failure fails again")
        .says("score 25");
    place.run("stress j.py full.py --min-size 50 --cases 9 --seed 1").exits(0).says("of sizes 5");
    place.run("stress j.py low.py --subtask 4").refuses("numbered from 1 to 3");
    place.run("gen primes --subtask 1").refuses("only a one-file judge that calls subtask()");
}

#[test]
fn a_failure_ends_only_its_own_subtask() {
    needs!("python3");
    let place = graded();
    place.write("odd.py", "n = int(input())\nprint(0 if n == 2 else n, 1)");
    place.write("naps.py", "n = int(input())\nwhile n > 5: pass\nprint(n, 1)");
    let summary = place.run("run j.py odd.py --cases 8 --json").exits(1).last("summary");
    let cases: Vec<_> =
        summary["groups"].as_array().unwrap().iter().map(|group| group["cases"].as_u64()).collect();
    assert!(cases.len() == 3 && cases.iter().all(|&count| count < Some(8)), "{summary}");
    // The judge is killed along with a solution that runs out of time, and leaves no report.
    let summary = place.run("run j.py naps.py --cases 3 -t 1 --json").exits(1).last("summary");
    assert_eq!((&*groups(&summary)[2], &summary["score"]), ("subtask3 TLE 0.0/60.0", &40.0.into()));
}

#[test]
fn a_total_needs_a_case_of_every_subtask_and_shards_add_up_to_it() {
    needs!("python3");
    let place = graded();
    for (name, text) in [("1", "1 2"), ("2", "2 4"), ("3", "3 5")] {
        place.write(&format!("own/{name}.in"), text);
    }
    let score = |flags: &str| {
        place.run(&format!("run j.py low.py {flags} --json")).last("summary")["score"].as_f64()
    };
    assert_eq!(score("-i own"), Some(55.0));
    assert_eq!(score("-i own/2.in"), None);
    assert_eq!(score("--case subtask1 --cases 3"), None);
    let shards = "for part in 1 2; do colloq run j.py low.py --cases 6 --shard $part/2 --json > $part.jsonl; done";
    place.shell(&format!("{shards}; colloq report 1.jsonl 2.jsonl")).says("score 25");
    place.write("4.in", "4 1");
    place.run("run j.py low.py -i 4.in").refuses("line 1: `4` is no subtask from 1 to 3");
    place.write("big.in", "1 3");
    place.run("run j.py low.py -i big.in").refuses("`3` is no integer from 1 to 2");
}

#[test]
fn a_rival_has_the_subtask_of_its_case() {
    needs!("python3");
    let judge = python("x = integer(1, subtask((40, 1), (60, 9)))\nanswer(x)");
    let place =
        Place::with(&[("j.py", &judge), ("one.py", "print(1)"), ("1.in", "1 1"), ("2.in", "2 1")]);
    place.run("run j.py one.py --adversary -i 1.in").exits(0);
    let record = place.run("run j.py one.py --adversary -i 2.in --json").rules("WA", "");
    assert!(place.saved(&record["input"]).starts_with("2\n"));
}

#[test]
fn a_subtask_whose_cases_stay_small_earns_nothing() {
    needs!("python3");
    let judge = python(
        "top = subtask((40, 99), (60, 5))\nn = size(1, top)\nassume(n < 9)\nsay(top)\nanswer(99)",
    );
    let place = Place::with(&[("j.py", &judge), ("s.py", "print(input())")]);
    let ran = place.run("run j.py s.py --cases 4 --json").exits(1).says("gets no score");
    assert_eq!(ran.last("summary")["score"], Value::Null);
}

#[test]
fn a_misused_subtask_is_the_judges_mistake() {
    needs!("python3", "g++");
    let table = [
        ("size(1, 2); subtask((9, 1))", "size(1, 2); subtask({{9, 1}});", "before any other draw"),
        (
            "tests(2, lambda t: subtask((9, 1)))",
            "tests(2, [] { subtask({{9, 1}}); });",
            "before tests()",
        ),
        ("subtask((0, 1))", "subtask({{0, 1}});", "whole numbers from 1"),
        (
            "subtask((9, 1)); read(); score(9)",
            "subtask({{9, 1}}); read(); score(9);",
            "a share from 0 to 1",
        ),
    ];
    for (in_python, in_cpp, words) in table {
        let place = Place::with(&[("j.py", &python(in_python)), ("j.cpp", &cpp(in_cpp))]);
        for judge in ["j.py", "j.cpp"] {
            place
                .run(&format!("run {judge} --cases 1 --json -- echo 1"))
                .exits(3)
                .rules("JE", words);
        }
    }
}
