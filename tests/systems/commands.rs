//! The commands, on programs and files as they are saved on Windows.

use crate::support::{Place, Ran, needs};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const ECHO: &str = "print(input(), flush=True)\r\n";
const PATIENT: &str = "-t 30 --json";

#[test]
fn both_built_in_problems_are_solved() {
    for problem in ["primes", "progression"] {
        let place = Place::new();
        place.write(
            "a.in",
            place.run(&format!("gen {problem} --size 60")).exits(0).stdout.replace('\n', "\r\n"),
        );
        place.run(&format!("run {problem} -i a.in {PATIENT}")).rules("AC", "");
        place.run(&format!("stress {problem} --cases 8 --max-size 200 {PATIENT}")).exits(0);
    }
}

#[test]
fn sources_may_have_any_path_and_a_missing_flush_is_explained() {
    needs!("g++", PYTHON, "javac");
    let cpp = "#include <bits/stdc++.h>\r\n#include \"word.h\"\r\nint main() { std::ios::sync_with_stdio(false); std::cin.tie(0); int n; std::cin >> n; std::cout << WORD << END; std::cin >> n; }";
    let python = "import sys\r\nsys.stdin.readline()\r\nprint('!', 2, 3, 7, 11, 31, flush=END)\r\nsys.stdin.readline()\r\n";
    let java = "public class Main { public static void main(String[] a) throws Exception { java.io.PrintWriter out = new java.io.PrintWriter(System.out, END);\r\nout.println(\"! 2 3 7 11 31\"); while (System.in.read() >= 0); } }";
    let table = [
        ("cpp", cpp, "std::endl", "'\\n'"),
        ("py", python, "True", "False"),
        ("java", java, "true", "false"),
    ];
    let place =
        Place::with(&[("\u{437}\u{430} \u{4e2d}/word.h", "#define WORD \"! 2 3 7 11 31\"\r\n")]);
    for (extension, source, right, wrong) in table {
        let name = format!("\u{437}\u{430} \u{4e2d}/\u{434}\u{430}.{extension}");
        let call = format!("run primes '{name}' --case sample {PATIENT}");
        place.write(&name, source.replace("END", right));
        place.run(&call).rules("AC", "");
        place.write(&name, source.replace("END", wrong));
        let record = place.run(&call).rules("ILE", "did not flush");
        assert!(record["repeat"].as_str().unwrap().contains(&format!(" '{name}' ")), "{record}");
    }
}

#[test]
fn a_one_file_judge_finds_and_shrinks_a_failure_and_an_exception_has_its_line() {
    needs!(PYTHON);
    let place = Place::with(&[
        ("judge.py", "from colloq.judge import *\r\nn = size(1, 50)\r\nsay(n)\r\nanswer(n)\r\n"),
        ("a.py", "n = int(input())\r\nprint(n if n < 4 else n // 0)\r\n"),
    ]);
    let record = place.run(&format!("stress judge.py a.py --seed 1 {PATIENT}")).rules("RE", "");
    assert_eq!(
        (place.saved(&record["input"]).trim(), &record["location"]),
        ("4", &"a.py:2".into())
    );
    place.write("b.py", ECHO);
    place.run(&format!("run judge.py b.py --cases 3 {PATIENT}")).exits(0);
    let transcript = record["transcript"].as_str().unwrap();
    Ran::of(place.colloq("replay --json -t 30").args([transcript, "a.py"])).rules("RE", "");
    place.run("export judge.py b.py --as icpc --cases 2 --for 0.3 -o p.zip").exits(0);
}

#[test]
fn icpc_and_polygon_packages_are_verified() {
    needs!(PYTHON, "gcc");
    let validator = "import sys\r\nn = open(sys.argv[1]).read().strip()\r\nprint(n, flush=True)\r\nsys.exit(42 if input() == n else 43)\r\n";
    let interactor = "#include <stdio.h>\r\nint main(int c, char **v) { int n, m = 0; fscanf(fopen(v[1], \"r\"), \"%d\", &n); printf(\"%d\\n\", n); fflush(stdout); scanf(\"%d\", &m); return n != m; }";
    let xml = r#"<problem><judging><testset name="tests"><time-limit>30000</time-limit><memory-limit>268435456</memory-limit>
<test-count>2</test-count><input-path-pattern>tests\%02d</input-path-pattern><tests><test method="manual"/><test method="generated" cmd="gen 7"/></tests></testset></judging>
<files><executables><executable><source path="files/gen.py" type="python.3"/></executable></executables></files>
<assets><interactor><source path="files/i.c" type="c.gcc"/><binary path="files/i.exe" type="exe.win32"/></interactor><solutions>
<solution tag="main"><source path="solutions/a.py" type="python.3"/></solution>
<solution tag="wrong-answer"><source path="solutions/b.py" type="python.3"/></solution></solutions></assets></problem>"#;
    let place = Place::with(&[
        ("icpc/problem.yaml", "validation: custom interactive\r\n"),
        ("icpc/output_validators/v/v.py", validator),
        ("icpc/data/secret/a/1.in", "5\r\n"),
        ("icpc/submissions/accepted/a.py", ECHO),
        ("icpc/submissions/wrong_answer/b.py", "print(5 + 1)"),
        ("polygon/problem.xml", &xml.replace('\n', "\r\n")),
        ("polygon/tests/01", "5\r\n"),
        ("polygon/files/gen.py", "import sys\r\nprint(sys.argv[1])"),
        ("polygon/files/i.c", interactor),
        ("polygon/files/i.exe", "MZ"),
        ("polygon/solutions/a.py", ECHO),
        ("polygon/solutions/b.py", "print(5)"),
    ]);
    Ran::of(place.command(PYTHON).args(["-m", "zipfile", "-c", "polygon.zip", "polygon"])).exits(0);
    let expected = ["accepted/a.py AC true null", "wrong_answer/b.py WA true null"];
    assert_eq!(place.run(&format!("verify icpc {PATIENT}")).exits(0).labels(), expected);
    let expected = ["solutions/a.py AC true null", "solutions/b.py WA true null"];
    assert_eq!(place.run("verify polygon.zip --json").exits(0).labels(), expected);
}

#[test]
fn no_case_of_a_zip_is_lost_to_a_name_that_differs_only_in_case() {
    needs!(PYTHON);
    let script = "import zipfile
with zipfile.ZipFile('p.zip', 'w') as own:
    own.writestr('problem.yaml', 'validation: custom interactive')
    own.writestr('output_validators/v.py', 'input(); exit(42)')
    own.writestr('data/secret/a.in', '1')
    own.writestr('data/secret/A.in', '2')";
    let place = Place::with(&[("make.py", script), ("my.py", "print(1)")]);
    Ran::of(place.command(PYTHON).arg("make.py")).exits(0);
    let ran = place.run(&format!("run p.zip my.py {PATIENT}"));
    match place.path("MAKE.py").exists() {
        true => ran.refuses("cannot tell from another's"),
        false => assert_eq!(ran.exits(0).records("case").len(), 2),
    }
}

#[test]
fn a_manager_and_a_testing_tool_reach_their_solutions() {
    needs!(PYTHON);
    let manager = "import sys
to, back = [open(sys.argv[k], 'w') for k in (2, 4)], [open(sys.argv[k]) for k in (1, 3)]
for own in to: print(5, file=own, flush=True)
print(int(all(own.readline().split() == ['5'] for own in back)))";
    let tool = "import subprocess, sys
p = subprocess.Popen(' '.join(sys.argv[1:]), shell=True, stdin=-1, stdout=-1, text=True)
print(5, file=p.stdin, flush=True)
print('Score =', 9 * (p.stdout.readline() == '5\\n' and p.wait() == 0))";
    let place = Place::with(&[
        ("manager.py", manager),
        ("tool.py", tool),
        ("right.py", ECHO),
        ("wrong.py", "print(input() * 2)"),
        ("stuck.py", "import sys\nprint(input())\nsys.stdin.readline()"),
        (
            "fifo.py",
            "import sys\nprint(open(sys.argv[1]).readline(), file=open(sys.argv[2], 'w'), flush=True)",
        ),
    ]);
    let (cms, tool) =
        ("manager.py --dialect cms --processes 2", "tool.py --dialect tool --wall-limit 3");
    for judge in [cms, tool] {
        for (solution, verdict) in [("right.py", "AC"), ("wrong.py", "WA"), ("stuck.py", "ILE")] {
            place.run(&format!("run {judge} {solution} {PATIENT}")).rules(verdict, "");
        }
    }
    // One process crashes with its line unread, while the manager waits for the other.
    place.write("mixed.py", "import sys\nprint(input(), flush=sys.argv[1] == '1')\nassert sys.argv[1] == '0'\nsys.stdin.readline()");
    place.run(&format!("run {cms} mixed.py --wall-limit 3 {PATIENT}")).exits(1);
    place.run(&format!("run {cms} fifo.py --fifo {PATIENT}")).rules("AC", "");
}
