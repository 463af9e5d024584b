//! Blame with judges and solutions that the table's actor cannot play.

use crate::support::{Place, Ran, needs};
use crate::tables::blame::always;

#[test]
fn an_uncaught_python_exception_is_the_judges_fault() {
    needs!("python3");
    always("JE", "ZeroDivisionError", |place, flags| {
        place.write("judge.py", "print(5, flush=True)\ninput()\n1 / 0\n");
        let ran =
            place.run(&format!("run judge.py --json {flags} -- sh -c 'read n; echo 1; read r'"));
        assert!(ran.last("case")["judge_stderr"].as_str().unwrap().contains("line 3"));
        ran
    });
}

#[test]
fn a_timer_beside_a_reading_thread_is_charged_to_whoever_was_awaited() {
    needs!("python3", "gcc");
    let judge = "import queue, sys, threading, time\nlines = queue.Queue()\n\
        threading.Thread(target=lambda: [lines.put(line) for line in sys.stdin], daemon=True).start()\n\
        time.sleep(0.8)\nsum(range(10**7))\nprint(5, flush=True)\nlines.get(timeout=50)\nlines.get(timeout=50)\n";
    let table = [
        ("read; say 1; say 2", "AC", ""),
        ("read; say 1; poll 1500; say 2", "ILE", "wall limit"),
        ("read; say 1; read", "ILE", "deadlock"),
    ];
    for (script, verdict, words) in table {
        let place = Place::with(&[("judge.py", judge)]);
        let mut command =
            place.colloq("run judge.py --json --wall-limit 0.5 --judge-time-limit 4 --");
        Ran::of(command.args([crate::support::actor(), script])).rules(verdict, words);
    }
}

#[test]
fn a_judge_that_is_slow_to_begin_is_not_tried_in_other_dialects() {
    needs!("python3");
    let judge = "import sys, threading\nprint(sys.argv[1:], file=open(sys.path[0] + '/calls', 'a'))\n\
        threading.Timer(1.5, lambda: print(21, flush=True)).start()\nsys.exit(input() != '42')";
    let place = Place::with(&[("judge.py", judge), ("my.sh", "read n; echo 0")]);
    place.run("run judge.py my.sh --wall-limit 0.3 --judge-time-limit 9 --json").rules("WA", "");
    assert!(place.read("calls").lines().all(|arguments| arguments == "[]"));
}

#[test]
fn a_built_in_judge_blames_in_the_same_way() {
    needs!("gcc");
    let table = [
        ("say ? 0 1; read; read; segv", "WA", "query 1"),
        ("say ! 2 3; drain; exit 1", "RE", "accepted"),
        ("put ! 2 5; segv", "RE", "SIGSEGV"),
    ];
    for (script, verdict, words) in table {
        always(verdict, words, |place, flags| {
            Ran::of(
                place
                    .colloq(&format!("run primes --json {flags} --"))
                    .args([crate::support::actor(), script]),
            )
        });
    }
}

#[test]
fn an_interactor_that_does_not_compile_is_the_judges_fault() {
    needs!("gcc");
    let ran = Place::with(&[("judge.c", "int main() { return oops; }")])
        .run("run judge.c --json -- true")
        .exits(3)
        .says("oops");
    assert_eq!(ran.last("summary")["verdict"], "JE");
}
