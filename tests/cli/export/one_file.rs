//! An exported one-file judge judges as its original does, or is refused.

use crate::support::{Place, Ran, needs};

/// It has the judge, and `echo.py`, which repeats a line.
fn with_judge(name: &str, judge: &str) -> Place {
    Place::with(&[(name, judge), ("echo.py", "print(input())")])
}

fn python(body: &str) -> Place {
    with_judge("j.py", &format!("from colloq.judge import *\nn = size(1, 6)\nsay(n)\n{body}\n"))
}

fn cpp(before: &str, body: &str) -> Place {
    let main = format!("int main() {{ long long n = colloq::size(1, 6); colloq::say(n); {body} }}");
    with_judge("j.cpp", &format!("#include \"colloq.h\"\n{before}\n{main}\n"))
}

/// The `type` of its package. No solution is named, so no run gets past the first read.
fn problem_type(place: &Place, judge: &str) -> String {
    place.run(&format!("export {judge} --as icpc --cases 2")).exits(0).says("silent solution");
    let metadata = place.read("package/problem.yaml");
    metadata.lines().find_map(|line| line.strip_prefix("type: ")).unwrap().to_owned()
}

#[test]
fn the_compiled_judge_says_whether_it_scores_or_restarts() {
    needs!("python3", "g++");
    let (plain, scored) = ("interactive", "[scoring, interactive]");
    let table = [
        ("read() == '#' or score(1)", scored),
        ("from colloq.judge import score as give\nread()\ngive(1)", scored),
        ("import colloq.judge as kit\ndef end():\n    kit.score(1)\nread()\nend()", scored),
        (
            "def end():\n    import colloq.judge\n    return lambda: colloq.judge.score(1)\nread()",
            scored,
        ),
        ("class Game:\n    def score(self):\n        score(1)\nread()", scored),
        ("give = score\nscore = 0\nread()", scored),
        ("read()\nrestart()", "[interactive, multi-pass]"),
        ("def end():\n    return score(restart)\ndef score(x): pass\nrestart = read()", plain),
        ("def end(score):\n    return lambda: score(1)\nread()\n'score(1), restart()'", plain),
    ];
    for (body, expected) in table {
        assert_eq!(problem_type(&python(body), "j.py"), expected, "{body}");
    }
    let with_both =
        cpp("#define GIVE colloq::score", "colloq::read(); colloq::restart(); GIVE(1);");
    assert_eq!(problem_type(&with_both, "j.cpp"), "[scoring, interactive, multi-pass]");
    let with_its_own =
        cpp("int score(int x) { return x; }", "score(colloq::read_int()); /* restart() */");
    assert_eq!(problem_type(&with_its_own, "j.cpp"), plain);
}

#[test]
fn a_call_that_only_a_run_can_show_is_declared_or_fails() {
    needs!("python3");
    for call in ["globals()['score'](1)", "globals()['restart']()"] {
        let place = python(&format!("read()\n{call}"));
        assert_eq!(problem_type(&place, "j.py"), "interactive");
        place.run("run package echo.py --json").rules("JE", "line 5 of the judge");
    }
    let place = python("read()\nif n == 6:\n    globals()['score'](2.5)");
    place.run("export j.py echo.py --as icpc --for 0.1").exits(0).says("with a score of 2.5");
    assert_eq!(place.run("run package echo.py --json").exits(0).last("summary")["score"], 2.5);
}

#[test]
fn scores_survive_in_every_dialect() {
    needs!("python3");
    let place = python("score((read_int() - 1) / 3)");
    place.write("1.in", "4\n");
    for dialect in ["plain", "testlib", "icpc"] {
        place
            .run(&format!("export j.py echo.py --as interactor --dialect {dialect} -o i.py"))
            .exits(0);
        let record = place
            .run(&format!("run i.py echo.py --dialect {dialect} -i 1.in --json"))
            .rules("AC", "");
        assert_eq!(record["score"], 1.0);
    }
}

#[test]
fn an_export_that_would_judge_otherwise_is_refused() {
    needs!("python3", "g++");
    let beside = "import os\npath = os.path.join(os.path.dirname(__file__), 'rules.py')\n";
    let table = [
        ("read()\nif n > 6:\n    import rules", "your `rules`"),
        (&format!("{beside}read()\nopen(path)"), "but JE from its export"),
        (
            &format!("{beside}answer(n + 1 - os.path.exists(path))"),
            "gets AC from the judge, but WA",
        ),
        (
            &format!("{beside}read()\nscore(os.path.exists(path))"),
            "with the score 1 from the judge, but",
        ),
        ("read()\nscore(3 - n)", "no negative scores"),
    ];
    for (body, words) in table {
        let place = python(body);
        place.write("rules.py", "");
        for product in ["icpc", "interactor --dialect testlib"] {
            place
                .run(&format!("export j.py echo.py --cases 2 -o out --as {product}"))
                .refuses(words);
            assert!(!place.path("out").exists());
        }
    }
    let place = cpp("#include \"rules.h\"", "colloq::read();");
    place.write("rules.h", "");
    place.run("export j.cpp --as interactor --cases 2").refuses("your `rules.h`");
    let place = python(&format!("{beside}assume(os.path.exists(path))\nread()"));
    place.write("rules.py", "");
    place.run("export j.py --as icpc --cases 2").refuses("the input validator draws.py finds");
}

#[test]
fn a_solution_that_uses_randomness_does_not_stop_an_export() {
    needs!("python3");
    let place = python("score(read_int())");
    place.write("lucky.py", "import random\nprint(random.getrandbits(50))");
    place
        .run("export j.py lucky.py --as interactor --cases 1")
        .exits(0)
        .says("varies from run to run");
}

#[test]
fn the_exported_judge_runs_as_under_colloq_and_gives_its_verdict_first() {
    needs!("python3", "g++");
    let place =
        python("import sys\nprint('log')\nanswer(hash('a') % 1000, len(sys.argv))\nassert n == 4");
    place.run("export j.py --as interactor --dialect testlib --cases 2 -o i.py").exits(0);
    let play = |case: &str| {
        place.write("1.in", case);
        let solution = "PYTHONHASHSEED=0 python3 -c 'print(hash(\"a\") % 1000, 1)'";
        place.shell(&format!(
            "{solution} | PYTHONHASHSEED=7 PYTHONOPTIMIZE=1 python3 i.py 1.in tout ans"
        ))
    };
    assert_eq!(play("4").exits(0).stderr, "ok the answer is right\n");
    assert!(play("5").exits(3).stderr.starts_with("FAIL "));

    let place = cpp("", "puts(\"log\"), fputs(\"log\", stderr), colloq::answer(n);");
    place.run("export j.cpp echo.py --as interactor --dialect testlib --cases 2 -o i.cpp").exits(0);
    let ran = place
        .shell("echo 4 > 1.in; g++ -std=c++17 -Wall -Wextra i.cpp && echo 4 | ./a.out 1.in tout");
    assert_eq!(ran.exits(0).stderr, "ok the answer is right\n");
}

#[test]
fn only_an_earlier_export_is_overwritten() {
    needs!("python3");
    let place = python("read()");
    for export in ["j.py --as interactor --cases 1", "primes --as solver", "primes --as interactor"]
    {
        place.run(&format!("export {export} -o out")).exits(0);
        place.run(&format!("export {export} -o echo.py")).refuses("no export of colloq's");
    }
    assert_eq!(place.read("echo.py"), "print(input())");
}

#[test]
fn packages_have_the_forms_of_their_versions() {
    needs!("python3");
    let place = python("answer(n)");
    place.write("mixed.py", "print(0 // (int(input()) - 1))");
    let export = |version: &str| -> Ran {
        place
            .run(&format!("export j.py mixed.py --as icpc --format-version {version} -o {version}"))
            .exits(0)
    };
    export("legacy").says("mixed.py is left out").says("DOMjudge 8 and 9 read");
    export("2023-07-draft").says("submissions/rejected/mixed.py");
    export("2025-09").says("DOMjudge 8 needs --format-version legacy");
    assert!(!place.path("legacy/submissions/rejected").exists());
    assert_eq!(place.read("legacy/.timelimit"), place.read("2023-07-draft/.timelimit"));
    for name in ["in.download", "in.statement", "ans.download", "ans.statement"] {
        assert_eq!(place.read(&format!("2025-09/data/sample/1.{name}")), "");
    }
}
