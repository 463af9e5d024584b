//! Small Polygon packages. The interactor copies the reply to TOUT, and the checker judges it.

use crate::icpc::ECHO;
use crate::support::{Place, needs};

const XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem><judging RUNS><testset name="tests">
<time-limit>1500</time-limit><memory-limit>67108864</memory-limit><test-count>3</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test method="manual" points="10" group="a"/><test method="generated" cmd="gen 2" points="20" group="b"/>
<test method="generated" cmd="gen 30" points="30" group="b"/></tests>
<groups><group name="b" points-policy="complete-group"><dependencies><dependency group="a"/></dependencies></group></groups>
</testset></judging>
<files><executables><executable><source path="files/gen.sh"/></executable></executables></files>
<assets><checker><source path="files/check.sh"/></checker>
<interactor><source path="files/interactor.sh"/>WHICH</interactor>
<solutions><solution tag="main"><source path="solutions/main.sh"/></solution>
<solution tag="wrong-answer"><source path="solutions/small.sh"/></solution>
<solution tag="time-limit-exceeded"><source path="solutions/big.sh"/></solution>
<solution tag="do-not-run"><source path="solutions/main.sh"/></solution></solutions></assets></problem>
"#;

fn package(runs: &str, which: &str) -> Place {
    Place::with(&[
        ("p/problem.xml", &XML.replace("RUNS", runs).replace("WHICH", which).replace('\n', "\r\n")),
        ("p/tests/01", "1\r\n"),
        ("p/files/gen.sh", "echo $1\r\n"),
        ("p/files/interactor.sh", "cat \"$1\"; read reply; echo $reply > \"$2\""),
        ("p/files/check.sh", "cmp -s \"$2\" \"$3\" || { echo wrong answer differs >&2; exit 1; }"),
        ("p/solutions/main.sh", ECHO),
        ("p/solutions/small.sh", "read n; echo $((n < 10 ? n : 0))"),
        ("p/solutions/big.sh", "read n; echo $((n > 1 ? n : 0))"),
    ])
}

#[test]
fn tests_and_answers_are_generated_and_points_follow_groups() {
    let place = package("", "");
    let expected = [
        "solutions/main.sh AC true 60.0",
        "solutions/small.sh WA true 10.0",
        "solutions/big.sh WA false 0.0",
        "solutions/main.sh null null null",
    ];
    assert_eq!(place.run("verify p --json").exits(1).labels(), expected);
    place.run("run p -- echo 1").exits(1).says("(1.5 s, 64 MiB)").says("WA on 02: differs");
    assert_eq!(place.path("p/tests").read_dir().unwrap().count(), 1);
}

#[test]
fn run_twice_feeds_the_first_tout_to_the_second_run() {
    for which in ["<runs><run>1</run><run>2</run></runs>", ""] {
        let place = package(r#"run-count="2""#, which);
        place.write("p/tests/01.a", "3\n");
        let record =
            place.run("run p --case 01 --json -- sh -c 'read n; echo $((n + 1))'").rules("AC", "");
        assert_eq!(place.saved(&record["transcript"]), "<1\n>2\n---\n<2\n>3\n");
    }
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    package(r#"run-count="3""#, "").run("verify p").refuses("run-count of 3");
    let table = [
        ("interactor>", "other>", "not interactive"),
        ("gen 2", "absent 2", "no such generator"),
        ("files/check.sh", "../check.sh", "outside the package"),
        ("</problem>", "", "problem.xml"),
    ];
    for (from, to, words) in table {
        let place = package("", "");
        place.write("p/problem.xml", place.read("p/problem.xml").replace(from, to));
        place.run("verify p").refuses(words);
    }
}

#[test]
fn play_judges_both_runs_as_run_does() {
    for which in ["", "<runs><run>1</run><run>2</run></runs>"] {
        let place = package("run-count=\"2\"", which);
        place.write("p/tests/01.a", "right\n");
        place.shell("printf 'hint\\nright\\n' | colloq play p").exits(0).says("< 1\n---\n< hint\n");
        place.shell("printf 'hint\\nwrong\\n' | colloq play p").exits(1).says("WA: differs");
    }
}

#[test]
fn a_checkers_fault_quotes_no_file_of_the_users() {
    let place = package("", "");
    place.write("p/files/check.sh", "exit 99");
    place.write("judgeerror.txt", "private");
    assert!(
        !place
            .run("run p p/solutions/main.sh")
            .exits(3)
            .says("status 99")
            .stdout
            .contains("private")
    );
}

fn edit(place: &Place, from: &str, to: &str) {
    let text = place.read("p/problem.xml");
    assert!(text.contains(from), "{from}");
    place.write("p/problem.xml", text.replace(from, to));
}

#[test]
fn partial_points_fail_a_tag_and_lock_the_groups_that_depend_on_them() {
    let check = |right, wrong| {
        format!("cmp -s \"$2\" \"$3\" && x={right} || x={wrong}; echo points $x >&2; exit 7")
    };
    let place = package(r#"treat-points-from-checker-as-percent="true""#, "");
    place.write("p/files/check.sh", check(100, 40));
    edit(&place, "time-limit-exceeded", "accepted");
    let ran = place
        .run("verify p --json")
        .exits(1)
        .says("01 must get all its points, but got AC with 40");
    let expected = ["main.sh AC true 60.0", "small.sh AC true 30.0", "big.sh AC false 4.0"];
    assert_eq!(ran.labels()[..3], expected.map(|row| format!("solutions/{row}")));

    place.write("p/files/check.sh", check(250, 0));
    place.run("verify p").exits(3).says("gave 250 percent");

    let place = package("", "");
    place.write("p/files/check.sh", check(20, 5));
    place.run("verify p").exits(1).says("03 must get all its points, but got AC with 20");
}

#[test]
fn a_tag_may_be_for_one_group() {
    let tags = |a, b| {
        format!(
            r#"<extra-tags><extra-tag group="a" tag="{a}"/><extra-tag group="b" tag="{b}"/></extra-tags>"#
        )
    };
    for (a, b, miss) in [
        ("accepted", "wrong-answer", ""),
        ("wrong-answer", "rejected", "no case in group a got WA"),
        ("accepted", "accepted", "03 got WA, but only AC is permitted in group b: differs"),
    ] {
        let place = package("", "");
        edit(&place, r#"small.sh"/>"#, &format!(r#"small.sh"/>{}"#, tags(a, b)));
        let record = &place.run("verify p --json").records("solution")[1];
        assert_eq!(record["matches"], miss.is_empty());
        assert!(record["message"].as_str().unwrap().contains(miss), "{record}");
    }
}

#[test]
fn generators_get_their_words_and_their_tests_are_never_stale() {
    needs!("python3");
    let place = package("", "");
    edit(
        &place,
        "</executables>",
        r#"<executable><source path="files/gen.big.py"/></executable></executables>"#,
    );
    edit(&place, "gen 2", r"gen.big #. it's a\b &quot;c d&quot;");
    place.write(
        "p/files/gen.big.py",
        "import sys\nfrom lib import word\nprint(word.WORD, *sys.argv[1:], sep='|')",
    );
    for word in ["old", "new"] {
        place.write("p/files/lib/word.py", format!("WORD = '{word}'"));
        place.run("run p --case 02 -v -- true").says(&format!(r"< {word}|#.|it's|a\b|c d"));
    }
}

#[test]
fn solutions_are_built_as_they_are_declared_and_inputs_are_validated() {
    needs!("g++", "pypy3");
    let place = package("", "");
    edit(&place, r#"small.sh"/>"#, r#"a.cpp" type="cpp.msys2-mingw64-9-g++17"/>"#);
    edit(&place, r#"big.sh"/>"#, r#"b.py" type="python.pypy3-64"/>"#);
    edit(&place, "time-limit-exceeded", "accepted");
    edit(
        &place,
        "<checker>",
        r#"<validators><validator><source path="files/v.sh"/></validator></validators><checker>"#,
    );
    place.write("p/files/v.sh", "read n; [ $n -lt 10 ] || { echo $* >&2; exit 3; }");
    place.write("p/solutions/a.cpp", "static_assert(__cplusplus == 201703); int main() {}");
    place.write("p/solutions/b.py", "import __pypy__\nprint(input())");
    let ran = place.run("verify p").exits(0).says("3 of 3");
    ran.says(
        "v.sh finds 1 case invalid (03); on 03, it exited with status 3: --testset tests --group b",
    );
    place.run("run p p/solutions/a.cpp --json").rules("WA", "differs");
}
