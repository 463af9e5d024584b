//! An export holds the cases that kill its wrong solutions, and the dearest for its right one.

use crate::support::{Place, as_saved, needs};

const JUDGE: &str = "from colloq.judge import *
n = size(1, 6)
p = permutation(n)
say(p)
while query('?', limit=20):
    say(0)
answer(n)";

/// `rare.py` is wrong on one case in 873, which no ladder of three cases has.
fn permuting() -> Place {
    Place::with(&[
        ("j.py", JUDGE),
        ("right.py", "print('!', len(input().split()))"),
        ("rare.py", "p = input()\nprint('!', 0 if p == '2 4 1 3' else len(p.split()))"),
    ])
}

/// A solution that fails one in so many of its plays on the least case, as a random one would.
fn failing_one_in(period: u32, place: &Place) -> String {
    format!(
        "p = input()\nplays = 1\nif p == '1':\n    with open({:?}, 'ab', 0) as tally:\n        \
         tally.write(b'.')\n        plays = tally.tell()\nprint('!', len(p.split()) if plays % {period} != 0 else 0)",
        place.path("tally")
    )
}

#[test]
fn a_rarely_wrong_solution_is_killed_whether_or_not_it_is_called_wrong() {
    needs!("python3");
    let place = permuting();
    for (flag, folder) in [("--wrong", "told"), ("", "untold")] {
        // Without a limit on the search, it would try all cases on the right solution too.
        place
            .run(&format!("export j.py {flag} rare.py --as icpc --cases 3 --for 1h -o {folder}"))
            .exits(0)
            .says("rare.py gets WA; it is kills-rare");
        assert_eq!(place.read(&format!("{folder}/data/secret/kills-rare.in")), "4\n2 4 1 3\n");
        assert_eq!(
            place.run(&format!("verify {folder} --json")).exits(0).labels(),
            ["wrong_answer/rare.py WA true null"]
        );
    }
}

#[test]
fn a_wrong_solution_that_survives_is_an_error_and_is_not_filed() {
    needs!("python3");
    let place = permuting();
    place.write("seldom.py", failing_one_in(1000, &place));
    place.write("tally", [b'.'; 999]);
    place
        .run("export j.py --wrong right.py --wrong seldom.py --as icpc --cases 3 --for 0.1")
        .exits(1)
        .says("right.py is left out: it survives")
        .says("seldom.py is left out: it fails, but too rarely");
    assert!(
        place.path("package/problem.yaml").exists() && !place.path("package/submissions").exists()
    );
}

#[test]
fn a_case_that_a_solution_fails_by_chance_is_repeated() {
    needs!("python3", "g++");
    let place = permuting();
    place.write("coin.py", failing_one_in(2, &place));
    place.write("j.cpp", "#include \"colloq.h\"\nint main() { colloq::say(colloq::size(1, 2)); colloq::read(); colloq::answer(1); }");
    for judge in ["j.py", "j.cpp"] {
        let folder = &judge[2..];
        place.write("tally", ".");
        place
            .run(&format!(
                "export {judge} --wrong coin.py --as icpc --cases 3 --for 0.01 -o {folder}"
            ))
            .exits(0)
            .says("such cases");
        // Ten tosses of a coin are the fewest that leave a chance of one in a thousand.
        let copy =
            place.shell(&format!("cat {folder}/data/secret/*.in | grep -c '^#copy '")).stdout;
        assert!(copy.trim().parse::<u32>().unwrap() >= 9, "{copy}");
        for _ in 0..2 {
            let ran = place.run(&format!("verify {folder} --quick")).exits(0);
            assert!(!ran.stderr.contains("validator"), "{}", ran.stderr);
        }
    }
}

#[test]
fn the_dearest_case_is_added_and_its_margin_is_printed() {
    needs!("python3");
    let place = permuting();
    place.write("j.py", JUDGE.replace("1, 6", "1, 4"));
    place.write("asks.py", "p = input()\nfor _ in range(17 if p == '3 1 2' else 1):\n    print('?', flush=True)\n    input()\nprint('!', len(p.split()))");
    place.run("export j.py asks.py --as icpc --cases 2 --for 1h").exits(0).says(
        "the dearest case for asks.py is dearest-asks: it takes 17 of 20 queries, a margin of 3",
    );
    // Its dialogue is the longest, but a case of the search is never the sample.
    assert_eq!(place.read("package/data/secret/dearest-asks.in"), "3\n3 1 2\n");
}

#[test]
fn a_built_in_problem_takes_a_wrong_solution_and_own_cases() {
    needs!("python3");
    let place = Place::with(&[("lazy.py", "input()\nprint('!')")]);
    let case = place.run("gen primes --size 7").exits(0).stdout;
    place.write("mine.in", case.replace('\n', "  \r\n"));
    place
        .run("export primes --wrong lazy.py --sample mine.in --as icpc --for 0.1")
        .exits(0)
        .says("wrong_answer/lazy.py");
    assert_eq!(place.read("primes/data/sample/1.in"), case);
    assert!(place.read("primes/data/sample/1.interaction").starts_with("<7"));
}

#[test]
fn own_cases_are_kept_exactly_however_they_were_saved() {
    needs!("python3");
    let judge = "from colloq.judge import *\nsay(subtask((1, 'a'), (2, 'b')), real(0, 1), integers(2, 0, 9), pick(0, 5))\nread()";
    let place =
        Place::with(&[("j.py", judge), ("s.py", "print(input()[0])"), ("bad.in", "2 0.5\n3 10")]);
    let text = "2\n0.12345678901234\n7 8\n#picks 4\n";
    for (number, saved) in as_saved(&text.replacen('\n', " ", 2)).into_iter().enumerate() {
        place.write(&format!("mine/my case {number}.in"), saved);
    }
    place.write("sample.txt", "1 1 0 0\n#picks 5");
    let export = "export j.py s.py --as icpc --cases 1 --for 0.01";
    place.run(&format!("{export} --input mine --sample sample.txt")).exits(0);
    assert_eq!(place.shell("cat package/data/secret/subtask2/own-*.in").stdout, text);
    assert_eq!(place.read("package/data/sample/1.interaction"), "<a 1.0 0 0 5\n>a\n");
    assert_eq!(place.read("package/attachments/sample-input.txt"), "a 1.0 0 0 5\n");
    assert_eq!(place.read("package/attachments/sample-output.txt"), "a\n");
    place
        .run(&format!("{export} --input bad.in"))
        .refuses("bad.in, line 2: `10` is no integer from 0 to 9");
    place.run(&format!("{export} --sample mine")).refuses("one case file");
    place.run("export j.py --as interactor --wrong s.py").refuses("--wrong applies only to");
}

#[test]
fn a_loss_that_does_not_come_back_is_in_no_label() {
    needs!("python3");
    let judge = "from colloq.judge import *\nsay(subtask((20, 1), (30, 2), (50, 3)))\nanswer(1)\nscore(read_real())";
    let place = Place::with(&[("j.py", judge)]);
    // Each solution does something else the first time that it gets the first subtask.
    let once = |name: &str, first: &str, others: &str| {
        let flag = place.path(&format!("{name}.flag"));
        let text = format!(
            "import os\nn = int(input())\nis_first = n == 1 and not os.path.exists({flag:?})\n\
             if is_first: open({flag:?}, 'w')\nprint({first} if is_first else {others})"
        );
        place.write(&format!("{name}.py"), text);
    };
    once("lucky", "'1 0.5'", "'1 1'");
    once("partial", "0", "'1 1' if n < 3 else 0");
    once("unknown", "0", "'1 1' if n < 2 else 0");
    place
        .run("export j.py partial.py --wrong unknown.py --wrong lucky.py --as cms --for 0.01")
        .exits(1)
        .says("error: lucky.py is left out")
        .says("note: unknown.py is left out");
    assert_eq!(place.run("verify package --json").exits(0).labels(), ["partial.py WA true 50.0"]);
}

#[test]
fn the_label_of_a_varying_score_still_rules_out_the_full_score() {
    needs!("python3");
    let judge =
        "from colloq.judge import *\nsay(subtask((20, 1), (80, 2)))\nanswer(1)\nscore(read_real())";
    let varying = "import random\nprint(1, 1 if input() == '1' else random.random() / 2)";
    let place = Place::with(&[("j.py", judge), ("varying.py", varying)]);
    place.run("export j.py --wrong varying.py --as icpc --for 0.01").exits(0).says("which varies");
    place.run("verify package --quick").exits(0);
    place.write("package/submissions/partially_accepted/varying.py", "print(1, 1)");
    place.run("verify package --quick").exits(1);
}
