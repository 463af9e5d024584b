//! The one-file judges in `examples`, in both languages.

use crate::support::{Place, ROOT, needs};

const JUDGES: [&str; 2] = ["judge.py", "judge.cpp"];

fn start(name: &str) -> Place {
    let place = Place::new();
    place.run(&format!("new --template {name}")).exits(0).says("colloq stress judge.py wrong.py");
    place
        .shell(&format!("colloq new cpp --template {name} --lang cpp && mv cpp/judge.cpp ."))
        .exits(0);
    place
}

/// Both judges accept the right solution at every size, and shrink the wrong one to this case.
fn check(name: &str, verdict: &str, smallest: &str) {
    needs!("python3", "g++");
    let place = start(name);
    for judge in JUDGES {
        let cases = place
            .run(&format!("run {judge} right.py --cases 4 -t 30 --json"))
            .exits(0)
            .records("case");
        let has_sizes = name != "liar";
        let do_sizes_rise = cases[0]["size"].as_u64() < cases[3]["size"].as_u64();
        assert!(
            cases.len() == if name == "subtasks" { 8 } else { 4 } && do_sizes_rise == has_sizes,
            "{cases:#?}"
        );
        let found = place.run(&format!(
            "stress {judge} wrong.py --seed 1 -t 30 --cases 99 --shrink-for 1h --json"
        ));
        assert_eq!(place.saved(&found.exits(1).rules(verdict, "")["input"]), smallest, "{judge}");
    }
}

macro_rules! gallery {
    ($($name:ident: $verdict:literal $smallest:literal,)*) => {
        $(#[test]
        fn $name() {
            check(stringify!($name), $verdict, $smallest);
        })*

        #[test]
        fn every_folder_is_tested() {
            let tested = [$(stringify!($name)),*];
            for path in std::fs::read_dir(format!("{ROOT}/examples")).unwrap().map(|entry| entry.unwrap().path()) {
                assert!(!path.join("judge.py").exists() || tested.iter().any(|name| path.ends_with(name)), "{path:?}");
            }
        }
    };
}

gallery! {
    guess: "WA" "2\n2\n",
    sort: "WA" "3\n2 3 1\n",
    tests: "WA" "2\n1\n1\n1\n0\n",
    tree: "WA" "3\n1 2 1 3\n",
    game: "WA" "4\n2\n",
    adaptive: "QLE" "8\n",
    decimals: "WA" "1\n0.000001001\n",
    strings: "WA" "2\nba\n",
    score: "WA" "2\n1 2\n",
    subtasks: "QLE" "2\n31\n31\n",
    twice: "WA" "0\n1\n",
    liar: "WA" "0 0 0\n#seed 0 100 0\n#picks 0 0 1 1\n",
    colouring: "PE" "1\n2\n1\n1 2\n#seed 0 100 0\n",
    impostor: "WA" "1\n3\n#seed 0 100 0\n#picks 0 2\n",
    dungeon: "QLE" "4\n3\n1 2 1 4 2 3\n",
    hint: "WA" "1\n10\n2 3 4 9 1 5 6 7 8 10\n",
    primes: "QLE" "2\n0 0\n",
    progression: "WA" "3\n2\n0\n500000004\n1 2 3\n",
}

#[test]
fn the_two_problems_give_the_built_in_verdicts() {
    needs!("python3", "g++");
    for problem in ["primes", "progression"] {
        let place = start(problem);
        let wrong = std::fs::read_dir(format!("{ROOT}/src/problems/{problem}/wrong")).unwrap();
        for solution in wrong.map(|entry| entry.unwrap().path()) {
            let verdict = |judge: &str| {
                let mut command = place.colloq(&format!(
                    "stress {judge} --seed 1 --cases 2000 --shrink-for 1ms -t 30 --json"
                ));
                crate::support::Ran::of(command.arg(&solution)).exits(1).last("summary")["verdict"]
                    .clone()
            };
            assert_eq!(JUDGES.map(verdict), [verdict(problem), verdict(problem)], "{solution:?}");
        }
        for judge in JUDGES {
            place.run(&format!("run {judge} --cases 8 -t 30 -- colloq solve {problem}")).exits(0);
        }
    }
}

#[test]
fn exported_interactors_judge_alike_in_every_dialect() {
    needs!("python3", "g++");
    let place = start("guess");
    place.write("1.in", "2\n2\n");
    for (judge, exported) in JUDGES.into_iter().zip(["one.py", "one.cpp"]) {
        for dialect in ["plain", "testlib", "icpc"] {
            place
                .run(&format!("export {judge} --as interactor --dialect {dialect} -o {exported}"))
                .exits(0);
            let run = format!("run {exported} --dialect {dialect} -i 1.in --json");
            place.run(&format!("{run} right.py")).exits(0);
            place.run(&format!("{run} wrong.py")).rules("WA", "expected 2");
        }
    }
    place.run("export judge.py --as interactor -o judge.py").refuses("no export of colloq's");
    place.run("export right.py --as interactor").refuses("one-file judge");
    start("twice").run("export judge.py --as interactor").refuses("restart()");
}

fn package(name: &str, judge: &str, version: &str) -> Place {
    let place = start(name);
    let export = format!(
        "export {judge} right.py wrong.py --as icpc --cases 4 --for 0.3 --format-version {version}"
    );
    place.run(&export).exits(0).says("submissions/wrong_answer/wrong.py");
    let labels = place.run("verify package --json -t 20").exits(0).labels();
    assert!(labels.len() == 2 && labels.iter().all(|label| label.contains(" true ")), "{labels:?}");
    place
}

#[test]
fn problemtools_accepts_the_packages() {
    needs!("python3", "g++", "verifyproblem");
    for (name, judge, version) in [
        ("sort", "judge.cpp", "legacy"),
        ("score", "judge.py", "legacy"),
        ("twice", "judge.py", "2023-07-draft"),
    ] {
        let check = "verifyproblem package -p config data validators submissions";
        let place = package(name, judge, version);
        // One judge keeps the real PyPy, which Kattis uses.
        if name != "score" {
            place.use_cpython_for_pypy();
        }
        place.shell(check).exits(0).says(" 0 errors");
    }
}

#[test]
fn bapctools_accepts_the_packages() {
    needs!("python3", "g++", "bt");
    // To check a sample's dialogue, it gives the interactor 0.1 s to speak, which a busy machine misses.
    let check = "cd package && bt validate -B --input && bt validate -B --generic && bt run -B && bt tmp --clean";
    for (name, judge) in [("strings", "judge.py"), ("twice", "judge.cpp")] {
        let place = package(name, judge, "2025-09");
        place.use_cpython_for_pypy();
        place.shell(check).exits(0).says("wrong.py");
    }
}
