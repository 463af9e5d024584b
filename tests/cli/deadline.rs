//! A run ends at its deadline, and a lost case ends at once. No other limit would end these runs, so a
//! test that returns has shown that.

use crate::support::{DOUBLING, Place, needs, processes_with};

const ENDLESS: &str = "--json -t 1h --judge-time-limit 1h --build-time-limit 1h";
/// Its compiler sleeps for as many seconds as the first line of the source says.
const SLOW_LANGUAGE: &str = r#"[languages.slow]
extensions = ["slow"]
compiler = "sh"
build = ["{compiler}", "-c", "sleep $(head -n 1 \"$0\")", "{source}"]
run = ["sh", "-c", "eval \"$(tail -n +2 \"$0\")\"", "{source}"]
"#;
const SLOW_JUDGE: &str =
    "echo 500; while read q; do [ $q = '?' ] || break; sleep 0.1; echo 0; done; [ $q = 1000 ]";
const ASKER: &str = "read n; while echo '?'; do read reply; done";

fn with_solutions(judge: &str) -> Place {
    Place::with(&[
        ("colloq.toml", SLOW_LANGUAGE),
        ("judge.sh", judge),
        ("asker.sh", ASKER),
        ("right.sh", "read n; echo 1000"),
        ("stuck.slow", "9999\n"),
        ("in/1.in", "1"),
        ("in/2.in", "2"),
    ])
}

#[test]
fn a_solution_that_asks_for_ever_gets_tle_with_its_dialogue() {
    let place = with_solutions(SLOW_JUDGE);
    let ran =
        place.run(&format!("run judge.sh asker.sh -i in -k -j 1 --deadline 3 {ENDLESS}")).exits(1);
    let [cut, unplayed] = &ran.records("case")[..] else { panic!("{ran:#?}") };
    assert_eq!(cut["message"], "the solution's --deadline of 3 s passed during this case");
    assert!(cut["dialogue"].as_array().unwrap().contains(&"> ?".into()), "{cut}");
    assert_eq!(unplayed["message"], "the solution's --deadline of 3 s passed before this case");
    assert_eq!(ran.last("summary")["verdict"], "TLE");
}

#[test]
fn a_flood_that_is_cut_off_has_only_the_start_of_its_transcript_saved() {
    let place = Place::with(&[
        ("judge.sh", "echo 1; cat > /dev/null"),
        ("flood.sh", "yes $(printf %0999d 0) | head -n 8000; while :; do :; done"),
    ]);
    let ran = place
        .run(&format!("run judge.sh flood.sh --deadline 4 --report r.html {ENDLESS}"))
        .exits(1);
    let ran = ran.says("a transcript is cut short: the --deadline left no time to save it");
    let saved = place.read(ran.last("case")["transcript"].as_str().unwrap());
    assert_eq!(saved.len() >> 20, 1);
    assert!(saved.ends_with(&format!("\n>{}\n", "0".repeat(999))));
    assert!(place.read("r.html").contains("<td>8001<td><td>000"));
}

#[test]
fn the_search_of_a_huge_file_of_the_judges_ends_at_the_deadline() {
    // The file of a terabyte takes no room on the disk, but searching it would take many minutes.
    let place = with_solutions("echo 500; read a; dd if=/dev/null of=log bs=1 seek=1000000000000");
    let ran = place.run(&format!("run judge.sh right.sh --deadline 6 {ENDLESS}"));
    ran.exits(3).rules("JE", "kept it waiting");
}

#[test]
fn a_solution_is_to_blame_for_the_time_that_its_words_take_to_search() {
    // The judge logs what it reads, so each of its last lines is sought in every line of the solution's.
    let solution =
        "yes 'x 1' | head -n 3000000; for n in $(seq 200); do echo wrong answer $n 1; done";
    let judge = "echo 1; tail -n 200 >&2; exit 1";
    let place = Place::with(&[("judge.sh", judge), ("s.sh", solution)]);
    let ran = place.run(&format!("run judge.sh s.sh --deadline 6 {ENDLESS}"));
    ran.exits(1).rules("TLE", "during this case");
}

#[test]
fn a_test_of_the_judge_that_is_cut_off_blames_no_solution_and_is_not_remembered() {
    // In the plain dialect, this judge rejects at once, so colloq tries other calls. Those hang
    // until the judge has had a second solution, and from then on they work.
    let place = with_solutions("");
    let log = place.path("plain-calls").display().to_string();
    let judge = format!(
        "if [ $# = 1 ]; then echo called >> '{log}'; exit 1; fi
        until [ $(wc -l < '{log}') -ge 2 ]; do sleep 0.1; done
        echo 500; read answer; exit 42"
    );
    place.write("judge.sh", judge);
    let call = "run judge.sh asker.sh right.sh --dialect plain -i in/1.in -j 1 --deadline 7";
    let ran = place.run(&format!("{call} {ENDLESS}")).exits(3);
    let [first, second] = &ran.records("solution")[..] else { panic!("{ran:#?}") };
    assert_eq!(first["verdict"], "JE");
    assert!(first["message"].to_string().contains("while colloq was testing the judge"), "{first}");
    assert!(second["message"].to_string().contains("it works with --dialect icpc"), "{second}");
}

#[test]
fn a_slow_generator_is_blamed_although_no_single_case_waits_long() {
    let place = with_solutions(DOUBLING);
    place.write("slow.sh", "sleep 1; echo 1");
    let ran = place
        .run(&format!("run judge.sh right.sh --generator slow.sh -j 1 --deadline 5 {ENDLESS}"));
    ran.exits(3).says("the problem's own programs took up the --deadline of 5 s");
}

#[test]
fn a_solution_that_hangs_is_blamed_although_another_job_keeps_the_generator_busy() {
    let place = with_solutions(DOUBLING);
    place.write("slow.sh", "sleep 0.5; echo 1");
    // It hangs only the first time that it is started.
    let mark = place.path("started").display().to_string();
    place.write(
        "once.sh",
        format!("mkdir '{mark}' && while :; do sleep 0.1; done; read n; echo $((2 * n))"),
    );
    let call = "run judge.sh once.sh --generator slow.sh --cases 99 -j 4 -k --deadline 6";
    assert_eq!(place.run(&format!("{call} {ENDLESS}")).exits(1).last("summary")["verdict"], "TLE");
}

#[test]
fn a_case_that_waits_while_another_job_tests_the_judge_is_not_the_solutions_fault() {
    // The first case is slower, so the second begins the test. Its first spoiled answer hangs the judge.
    let judge = "[ $(cat \"$1\") = 1 ] && sleep 1; echo 500; read a; while [ $a != 1000 ]; do sleep 0.1; done";
    let place = with_solutions(judge);
    let ran = place.run(&format!("run judge.sh right.sh -i in -j 2 --deadline 8 {ENDLESS}"));
    ran.exits(3).rules("JE", "while colloq was testing the judge");
}

#[test]
fn too_many_cases_for_a_deadline_are_refused() {
    needs!("python3");
    let judge = "from colloq.judge import *\nsay(subtask((30, 1), (70, 2)))\nanswer(1)";
    let place = Place::with(&[("j.py", judge), ("s.sh", "sleep 9999")]);
    // Each of the two subtasks gets the cases.
    for (cases, refused) in [(1_000_000, 2_000_000), (12_501, 25_002)] {
        place.run(&format!("run j.py s.sh --cases {cases} --deadline 60")).exits(2).says(&format!(
            "{refused} cases are too many for a run with --deadline; the limit is 25000"
        ));
    }
}

#[test]
fn each_of_several_solutions_has_its_own_deadline() {
    let place = with_solutions(SLOW_JUDGE);
    let ran =
        place.run(&format!("run judge.sh asker.sh stuck.slow right.sh --deadline 4 {ENDLESS}"));
    let solutions = ran.exits(1).records("solution");
    assert_eq!(
        Vec::from_iter(solutions.iter().map(|one| one["verdict"].clone())),
        ["TLE", "CE", "AC"]
    );
}

#[test]
fn a_build_that_does_not_end_is_blamed_on_its_own_side() {
    let place = with_solutions(DOUBLING);
    place
        .run(&format!("run judge.sh stuck.slow --deadline 3 {ENDLESS}"))
        .exits(1)
        .says("\"CE\"")
        .says("still being built");
    place
        .run("run judge.sh stuck.slow --build-time-limit 0.3")
        .exits(1)
        .says("did not finish in 0.3 s");
    let of_problem = "the problem's own programs took up the --deadline";
    place
        .run(&format!("run stuck.slow right.sh --deadline 0.5 {ENDLESS}"))
        .exits(3)
        .says(of_problem);
    // This judge builds in time, but leaves the solution too little of it to be blamed.
    place.write("late.slow", format!("1.6\n{SLOW_JUDGE}"));
    place.run(&format!("run late.slow asker.sh --deadline 3 {ENDLESS}")).exits(3).says(of_problem);
}

#[test]
fn a_program_of_the_problem_that_outlasts_the_deadline_is_blamed() {
    needs!("python3");
    let mark = format!("9999.{}", std::process::id());
    let place = with_solutions(DOUBLING);
    place.write("sleeper.sh", format!("trap '' TERM; sleep {mark}"));
    place.write("draws.py", format!("from colloq.judge import *\nimport time\ntime.sleep({mark})"));
    let stopper = "from colloq.judge import *\nimport os, signal\nsay(1)\nread()\nwhile True: os.kill(os.getppid(), signal.SIGSTOP)";
    place.write("stopper.py", stopper);
    for problem in [
        "sleeper.sh",
        "judge.sh --generator sleeper.sh",
        "judge.sh --dialect testlib --checker sleeper.sh -i in",
        "sleeper.sh --dialect tool",
        "draws.py",
        "stopper.py",
    ] {
        place
            .run(&format!("run {problem} right.sh --deadline 2 {ENDLESS}"))
            .exits(3)
            .says("--deadline of 2 s");
        assert_eq!(processes_with(&mark), 0);
    }
}

#[test]
fn cases_that_were_passed_before_the_deadline_keep_their_points() {
    needs!("python3");
    let judge = "from colloq.judge import *\nsay(subtask((30, 1), (70, 2)))\nanswer(1)";
    let place =
        Place::with(&[("j.py", judge), ("s.sh", "read n; [ $n = 1 ] || sleep 9999; echo 1")]);
    let ran = place.run(&format!("run j.py s.sh --cases 1 -j 1 --deadline 8 {ENDLESS}")).exits(1);
    assert_eq!(ran.last("summary")["score"], 30.0);
}

#[test]
fn a_case_is_over_once_the_solution_has_passed_a_limit() {
    let judge = "echo 500; while read q; do sleep 1; echo 0; done";
    let place = Place::with(&[
        ("judge.sh", judge),
        ("a.sh", "yes '?' | head -n 9999; while :; do :; done"),
    ]);
    place.run("run judge.sh a.sh --json -t 0.2 --judge-time-limit 1h").rules("TLE", "CPU");
}
