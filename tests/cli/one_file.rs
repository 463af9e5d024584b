//! One-file judges: their verdicts, their mistakes, their case files and their cases.

mod draws;
mod failures;
mod kits;
mod picks;
mod subtasks;

use crate::support::{Place, Ran, as_saved, has, needs};

fn python(body: &str) -> String {
    format!("from colloq.judge import *\n{body}\n")
}

fn cpp(body: &str) -> String {
    format!(
        "#include <bits/stdc++.h>\n#include \"colloq.h\"\nusing namespace std; using namespace colloq;\nint main() {{\n{body}\n}}\n"
    )
}

/// Each reply is the sum of the array.
fn summing() -> Place {
    Place::with(&[
        (
            "j.py",
            &python(
                "n = size(1, 1000)\na = integers(n, 0, 10**9)\nrefusal(-1)\nsay(n, a)\nwhile query('?', limit=2):\n    spend(read_int(1, 9), 10)\n    say(sum(a))\nanswer(sum(a))",
            ),
        ),
        (
            "j.cpp",
            &cpp(
                "long long n = size(1, 1000);\nauto a = integers(n, 0, 1e9);\nrefusal(-1); say(n, a); auto sum = accumulate(a.begin(), a.end(), 0LL);\nwhile (query(\"?\", 2)) spend(read_int(1, 9), 10), say(sum);\nanswer(sum);",
            ),
        ),
        ("1.in", "2\n3 4\n"),
    ])
}

fn against(place: &Place, call: &str, script: &str) -> Ran {
    Ran::of(place.colloq(&format!("{call} --json --")).args(["sh", "-c", script]))
}

#[test]
fn both_kits_rule_alike() {
    needs!("python3", "g++");
    let place = summing();
    let table = [
        ("echo ? 4; echo ! 7", "AC", ""),
        ("echo ! 8", "WA", "the answer is `8`; expected 7"),
        ("echo ! 07", "PE", "`07`"),
        ("echo ! 7 7", "PE", "the end of the output"),
        ("echo ask", "PE", "expected `?` or `!`"),
        ("echo ? 10", "WA", "from 1 to 9"),
        ("echo ? 1; echo ? 1; echo ? 1", "QLE", "query 3 is over the limit of 2"),
        ("echo ? 9; echo ? 2", "QLE", "the cost comes to 11, over the budget of 10"),
        ("echo ? 1", "WA", "the output ended after query 1"),
        ("echo ? 1; exit 3", "RE", "status 3"),
        ("echo ! 7; exit 3", "RE", "status 3"),
        ("read a; read b", "ILE", "deadlock"),
    ];
    for judge in ["j.py", "j.cpp"] {
        let run = |script| against(&place, &format!("run {judge} -i 1.in"), script);
        for (script, verdict, words) in table {
            let record = run(script).rules(verdict, words);
            assert_eq!(
                record["secret"].as_str(),
                (verdict != "AC").then_some("n = 2\na = 3 4"),
                "{judge} {script}"
            );
        }
        let record = run("echo ? 4; echo ! 7").last("case");
        assert_eq!(
            ["queries", "cost", "budget", "size"].map(|field| record[field].as_f64().unwrap()),
            [1.0, 4.0, 10.0, 2.0]
        );
        assert!(
            place
                .saved(&run("echo ? 0; read a; read b").last("case")["transcript"])
                .ends_with("<-1\n")
        );
    }
}

#[test]
fn a_mistake_in_the_judge_is_its_own_fault_and_has_a_line() {
    needs!("python3", "g++", "addr2line");
    let table = [
        ("j.py", python("n = size(1, 5)\nsay(n)\nread()\n[][n]"), "at j.py:5, `[][n]`: IndexError"),
        ("j.py", python("n = size(1, 5)\n1 / 0"), "at j.py:3"),
        ("j.py", python("read()\ninteger(1, 2)"), "after the first read"),
        ("j.py", python("read()\nassert False"), "at j.py:3"),
        ("j.py", python("size(5, 1)"), "no value from 5 to 1"),
        ("j.py", python("read()\nexit(1)"), "use reject()"),
        ("j.py", python("import os\nread()\nos._exit(0)"), "without a verdict"),
        ("j.py", python("n = ("), "line 2"),
        ("j.py", python("query('?', 10)"), "limit=10"),
        ("j.py", python("read()\neach_test([1], answer)"), "at j.py:3"),
        ("j.py", python("read()\neach_test([1])"), "no loop has gone through"),
        ("j.py", python("for x in each_test([1, 2]):\n    read()\n    break"), "middle of tests()"),
        ("j.py", python("def main(): read()"), "without reading"),
        ("j.py", python("int(input())"), "standard input"),
        ("j.py", python("import sys\nsys.stdin.readline()\nread()"), "standard input"),
        (
            "j.py",
            python("import threading\nthreading.Thread(target=lambda: read() / 2).start()"),
            "at j.py:3",
        ),
        (
            "j.cpp",
            format!(
                "#define int long long\n{}",
                "#include \"colloq.h\"\nsigned main() { int n = colloq::size(1, 2); }"
            ),
            "without reading",
        ),
        (
            "j.cpp",
            cpp("tests(1, [] { int x; cin >> x; choice(\"LR\"); read(); });"),
            "standard input",
        ),
        ("j.py", python("assume(size(1, 5) > 5)"), "assume() in line 2"),
        ("j.py", python("while True: pass"), "limit"),
        ("j.cpp", cpp("read();\nvolatile int *nowhere = nullptr;\n*nowhere = 1;"), "at j.cpp:7"),
        ("j.cpp", cpp("read();\nvector<int>().at(1);"), "j.cpp"),
    ];
    for (name, judge, words) in table {
        let limit = if words == "limit" { 1 } else { 60 };
        let call = format!("run {name} --cases 1 --judge-time-limit {limit}");
        against(&Place::with(&[(name, &judge)]), &call, "echo 1; cat > /dev/null")
            .exits(3)
            .says(words);
    }
}

#[test]
fn a_print_for_a_say_swapped_arguments_and_a_missing_import_are_pointed_out() {
    needs!("python3");
    let place = Place::with(&[("j.py", &python("print(size(1, 5))\nread()")), ("a.sh", "read n")]);
    place.run("run j.py a.sh --json").rules("ILE", "only `say` reaches the solution");
    place.run("stress a.sh j.py").refuses("j.py: this is a judge; name it first");
    place.write("bare.py", "n = size(1, 5)");
    place.run("run bare.py a.sh").exits(3).says("begins with `from colloq.judge import *`");
}

#[test]
fn a_case_file_is_read_as_people_save_it_or_refused_with_its_line() {
    needs!("python3", "g++");
    let place = summing();
    for judge in ["j.py", "j.cpp"] {
        let run = || against(&place, &format!("run {judge} -i 1.in"), "echo ! 7");
        for bytes in as_saved("2\n3 4\n").into_iter().chain(["2\n3\u{a0}4".into()]) {
            place.write("1.in", bytes);
            run().exits(0);
        }
        let misfits = [
            ("2\n3\n", "1.in, line 2: the integers()"),
            ("2\n3 -4\n", "line 2: `-4` is no integer from 0"),
            ("2\n3 4\n5\n", "line 3: `5` follows the last draw"),
            ("", "the file ends"),
        ];
        for (text, words) in misfits {
            place.write("1.in", text);
            run().refuses(words);
        }
    }
}

#[test]
fn a_judge_is_known_however_it_was_saved() {
    needs!("python3");
    let place = summing();
    for bytes in as_saved(&format!("# time limit: 3 s\n{}", place.read("j.py"))) {
        place.write("j.py", bytes);
        place.run("run j.py -i 1.in -- echo ! 7").exits(0).says("(3 s,");
    }
}

#[test]
fn an_overflow_shrinks_to_a_handful_of_numbers() {
    needs!("python3", "gcc");
    let place = summing();
    place.write("s.c", "#include <stdio.h>\nint main() { int n, x; unsigned sum = 0; scanf(\"%d\", &n); while (n--) scanf(\"%d\", &x), sum += x; printf(\"! %d\\n\", (int)sum); }");
    let record = place.run("stress j.py s.c --seed 1 --shrink-for 1h --json").rules("WA", "");
    assert_eq!(place.saved(&record["input"]), "3\n147483648 1000000000 1000000000\n");
}

#[test]
fn a_failure_shows_its_test_and_the_figure_is_that_of_the_closest_one() {
    needs!("python3");
    let judge = python(
        "def test(t):\n    n = size(1, 9)\n    say(n)\n    while query('?', limit=n):\n        say(0)\n    answer(n)\ntests(5, test)",
    );
    let place = Place::with(&[("j.py", &judge), ("1.in", "3\n9\n2\n8\n")]);
    let ask = "read t; for i in 1 2 3; do read n; echo ?; read r; echo ! $((n < 9 && i == WRONG ? 0 : n)); done";
    let record = against(&place, "run j.py -i 1.in", &ask.replace("WRONG", "0")).rules("AC", "");
    assert_eq!((record["queries"].as_u64(), record["budget"].as_f64()), (Some(1), Some(2.0)));
    let script = ask.replace("WRONG", "2");
    assert_eq!(
        against(&place, "run j.py -i 1.in", &script).rules("WA", "in test 2 of 3")["test"],
        2
    );
    Ran::of(place.colloq("run j.py -i 1.in --report r.html --").args(["sh", "-c", &script]))
        .says("> ! 9\n\n  The dialogue of test 2 (< judge, > solution):\n    < 2\n    > ?\n    < 0\n    > ! 0\n");
    assert!(place.read("r.html").contains("<h3>The secret</h3><pre>n = 2</pre>"));
}

#[test]
fn a_judge_may_draw_until_it_gets_a_new_value() {
    needs!("python3");
    let judge = python(
        "n = size(2, 50)\na = b = integer(1, n)\nwhile a == b:\n    b = integer(1, n)\nsay(n)\nanswer(n < 20)",
    );
    let place = Place::with(&[("j.py", &judge)]);
    place.run("gen j.py --family low").exits(0);
    let record = against(&place, "stress j.py --seed 1 --shrink-for 1h", "echo 1").rules("WA", "");
    assert_eq!(place.saved(&record["input"]), "20\n1\n2\n");
}

#[test]
fn no_state_passes_from_one_case_to_the_next() {
    needs!("python3");
    let judge = python(
        "import os, random, helper\nassert not hasattr(random, 'mark') and 'MARK' not in os.environ and not helper.seen and not os.path.exists('mark')\nrandom.mark = os.environ['MARK'] = 'x'\nhelper.seen.append(open('mark', 'w'))\nsay(size(1, 9))\nanswer(1)",
    );
    let place = Place::with(&[("j.py", &judge), ("helper.py", "seen = []\n")]);
    assert_eq!(
        against(&place, "run j.py -j 1 --cases 8", "echo 1").exits(0).records("case").len(),
        8
    );
}

#[test]
fn a_judge_shares_its_process_only_if_it_can_keep_no_state() {
    needs!("python3");
    // Each of these finds a mark of the case before it, if there is one, and then rejects.
    let keepers = [
        "import math\nseen = hasattr(math, 'mark')\nmath.mark = 1",
        "seen = hasattr(say, 'mark')\nsetattr(say, 'mark', 1)",
        "seen = say.__dict__.setdefault('marks', [])[:]\nsay.__dict__['marks'].append(1)",
        "from fractions import marks\nseen = marks[:]\nmarks.append(1)",
    ];
    for keeper in keepers {
        let judge = python(&format!("{keeper}\nsay(size(1, 9))\nanswer(not seen)"));
        let place = Place::with(&[("j.py", &judge), ("fractions.py", "marks = []\n")]);
        against(&place, "run j.py -j 1 --cases 4", "echo 1").exits(0);
    }
}

#[test]
fn a_judge_that_shares_its_process_is_charged_only_for_its_own_case() {
    needs!("python3");
    // All cases together take several times the limit. The greatest size then loops for ever.
    let judge =
        python("n = size(1, 10**6)\nsay(n)\nread()\nsum(range(3 * 10**6))\nwhile n == 10**6: pass");
    let place = Place::with(&[("j.py", &judge)]);
    for index in 10..70 {
        place.write(&format!("cases/{index}.in"), if index == 67 { "1000000" } else { "1" });
    }
    let ran =
        against(&place, "run j.py -j 1 -i cases --judge-time-limit 0.7 --keep-going", "echo 1");
    let cases = ran.exits(3).records("case");
    let failed: Vec<_> =
        cases.iter().filter(|case| case["verdict"] != "AC").map(|case| &case["case"]).collect();
    assert_eq!((cases.len(), failed), (60, vec![&"67".into()]));
}

#[test]
fn a_judge_that_shares_its_process_frees_the_memory_of_each_case() {
    needs!("python3");
    let judge = python(
        "table = [0] * (4 * 10**6)\ndef one(x): return table[x] + 1\nanswer(one(size(1, 99)))",
    );
    let place = Place::with(&[("j.py", &judge)]);
    for verb in ["run j.py --cases 8", "stress j.py --seed 1 --cases 24"] {
        against(&place, &format!("{verb} -j 1 --judge-memory-limit 64"), "echo 1").exits(0);
    }
}

#[test]
fn cases_that_are_drawn_in_batches_are_the_same_cases() {
    needs!("python3");
    let judge = python(
        "assert 'n' not in globals()\nn = size(1, 99)\nsay(n)\ntests(3, lambda t: (integers(n, 0, 9), answer(1)))",
    );
    let place = Place::with(&[("batched.py", &judge), ("single.py", &format!("{judge}import os"))]);
    let script = "read n; read t; [ $n$t = 173 ] && t=0; yes 1 | head -n $t";
    let [batched, single] = ["batched.py", "single.py"].map(|judge| {
        let ran = against(
            &place,
            &format!("stress {judge} --seed 1 --cases 5000 --shrink-for 1ms"),
            script,
        );
        (ran.last("summary")["cases"].as_u64().unwrap(), ran.exits(1).last("case")["case"].clone())
    });
    assert!(batched == single && batched.0 > 20, "{batched:?} {single:?}");
}

#[test]
fn other_pythons_draw_and_judge_the_same() {
    needs!("python3", "pypy3");
    let oldest = std::env::var("COLLOQ_OLD_PYTHON");
    if !has("Python 3.9 in COLLOQ_OLD_PYTHON", oldest.is_ok()) {
        return;
    }
    let place = summing();
    let case = place.run("gen j.py --size 4").exits(0).stdout;
    for interpreter in ["pypy3", &oldest.unwrap()] {
        place.write("colloq.toml", format!("languages.python.compiler = '{interpreter}'"));
        assert_eq!(place.run("gen j.py --size 4").exits(0).stdout, case);
        against(&place, "run j.py --cases 3", "echo ? 1; read a; read sum; echo ! $sum").exits(0);
        against(&place, "run j.py -i 1.in", "echo ! 1").rules("WA", "expected 7");
    }
}

#[test]
fn every_command_takes_one() {
    needs!("python3", "g++");
    let place = summing();
    for judge in ["j.py", "j.cpp"] {
        assert_eq!(
            place.run(&format!("gen {judge} -n 2 -f high")).stdout,
            "2\n1000000000 1000000000\n"
        );
    }
    place.run("gen j.py -f hihg").refuses("high");
    place.run("run j.py --dialect icpc -- true").refuses("does not apply");
    place.shell("echo '! 7' | colloq play j.py -i 1.in").exits(0);
    place.shell("echo '! -1' | colloq play j.py --size 1").exits(1).says("expected");
    let right = "echo ? 1; read a; read sum; echo ! $sum";
    let sizes: Vec<_> = against(&place, "run j.py", right)
        .exits(0)
        .records("case")
        .iter()
        .map(|case| case["size"].as_u64().unwrap())
        .collect();
    assert!(
        sizes.len() == 30 && sizes.is_sorted() && (sizes[0], sizes[29]) == (1, 1000),
        "{sizes:?}"
    );
    let summary =
        against(&place, "stress j.py --cases 10 --min-size 5 --max-size 70", right).last("summary");
    assert_eq!(summary["sizes"].to_string(), r#"{"least":5,"most":70}"#);
    place.write(
        "j.py",
        format!("# time limit: 500 ms\n# Memory limit: 64 MB\n{}", place.read("j.py")),
    );
    place.run("run j.py -i 1.in -- echo ! 7").says("(0.5 s, 64 MiB)");
    place.write("j.py", format!("# time limit: soon\n{}", place.read("j.py")));
    place.run("run j.py -- true").refuses("line 1");
}

#[test]
fn a_generator_reaches_its_greatest_size_at_once() {
    let place = Place::new();
    place.script("gen", "echo $2");
    place.script("judge", "cat \"$1\"; read reply; [ \"$reply\" = yes ]");
    let below = |limit: &str| format!("read n; [ $n -lt {limit} ] && echo yes || echo no");
    let stress =
        "stress judge -g gen --seed 1 --shrink-for 1ms --cases 10 --max-size 1000000000000000000";
    against(&place, stress, &below("1000000000000000000")).rules("WA", "");
    against(&place, stress, "echo yes").exits(0).says("of sizes 1 to 1000000000000000000");
    let record = against(&place, "stress judge -g gen --min-size 500", "echo no").rules("WA", "");
    assert_eq!(record["size"], 500);
    let cases =
        against(&place, "run judge -g gen --cases 5 -k", &below("1000")).exits(1).records("case");
    assert_eq!((cases.len(), place.saved(&cases[4]["input"])), (5, "1000\n".to_owned()));
    place.run("run judge --cases 5 -- true").refuses("--generator");
    place.run("stress judge -g gen --min-size 9 --max-size 8 -- true").refuses("--min-size");
}
