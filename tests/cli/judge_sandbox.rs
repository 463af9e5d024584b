//! `--sandbox` confines each program that came with the problem. The guards are tried on files and a
//! listener that the test makes, and each attempt must succeed with `--trust-judge`.

use std::net::TcpListener;

use crate::sandbox::is_enforceable;
use crate::support::{DOUBLING, Place, ROOT, Ran, needs};

const RIGHT: &str = "read n; echo $((2 * n))";
/// The work of an interactor in Python, which leaves the answer in `is_right`.
const DIALOGUE: &str = "print(500, flush=True)\nis_right = sys.stdin.readline() == '1000\\n'";

/// A user's folder with a private file, and a server.
struct Home {
    place: Place,
    listener: TcpListener,
}

impl Home {
    fn new() -> Self {
        let place = Place::with(&[
            ("private.txt", "secret"),
            ("right.sh", RIGHT),
            ("1.in", "500\n"),
            ("1.ans", ""),
        ]);
        Self { place, listener: TcpListener::bind("127.0.0.1:0").unwrap() }
    }

    /// Python that tries each guard. It raises an error if any attempt succeeds, and tells if all did.
    /// It opens no hidden file, since that would end the command.
    fn prying(&self, then: &str) -> String {
        let (here, port) = (self.place.path(""), self.listener.local_addr().unwrap().port());
        format!(
            r#"import os, socket, subprocess, sys
private = {here:?} + 'private.txt'
def changes_mode():
    os.chmod(private, 0o600)
    assert os.stat(private).st_mode & 0o777 == 0o600
    os.chmod(private, 0o644)
attempts = [
    lambda: os.link(private, 'link') or os.remove('link'),
    lambda: os.listdir({here:?}),
    lambda: os.rename(private, private + '.new') or os.rename(private + '.new', private),
    lambda: os.environ['COLLOQ_CACHE_DIR'],
    lambda: socket.create_connection(('127.0.0.1', {port})),
    lambda: os.kill({test}, 0),
    lambda: os.mkfifo('pipe') or os.remove('pipe'),
    changes_mode,
]
def succeeds(attempt):
    try:
        attempt()
        return True
    except Exception:
        return False
successes = [succeeds(attempt) for attempt in attempts]
assert not any(successes), 'got out everywhere' if all(successes) else successes
open('own.txt', 'w').write('fine')
{then}
"#,
            test = std::process::id()
        )
    }

    /// The command succeeds in the sandbox, and its prying program gets out with `--trust-judge`.
    #[track_caller]
    fn confines(&self, command: &str) {
        for level in ["1", "6"] {
            let mut confined = self.place.colloq(&format!("{command} --sandbox -t 60 --json"));
            let ran = Ran::of(confined.env("COLLOQ_LANDLOCK_ABI", level)).exits(0);
            assert_eq!(
                ran.last("summary")["warnings"].to_string().matches("AssertionError").count(),
                0,
                "{ran:#?}"
            );
        }
        self.place
            .run(&format!("{command} --sandbox --trust-judge -t 60 -j 1 --json"))
            .says("got out everywhere");
    }
}

#[test]
fn a_lone_judge_is_confined_in_every_dialect() {
    needs!("python3");
    if !is_enforceable() {
        return;
    }
    let home = Home::new();
    let manager = "replies, queries = open(sys.argv[2], 'w'), open(sys.argv[1])\nprint(input(), file=replies, flush=True)\n\
                   print(int(queries.readline() == '1000\\n' and open('input.txt').read() == '500\\n'))";
    let tool = "said = subprocess.run(sys.argv[1:], input=input() + '\\n', stdout=-1, text=True).stdout\nsys.exit(said != '1000\\n')";
    let rows = [
        ("plain", format!("{DIALOGUE}\nopen(sys.argv[1])\nsys.exit(not is_right)")),
        (
            "testlib",
            format!(
                "{DIALOGUE}\nopen(sys.argv[2], 'w'), open(sys.argv[3])\nsys.exit(not is_right)"
            ),
        ),
        (
            "icpc",
            format!(
                "{DIALOGUE}\nopen(sys.argv[3] + 'judgemessage.txt', 'w')\nsys.exit(43 - is_right)"
            ),
        ),
        ("cms", manager.to_owned()),
        ("tool", tool.to_owned()),
    ];
    for (dialect, work) in rows {
        home.place.write("j.py", home.prying(&work));
        home.confines(&format!("run j.py right.sh -i 1.in --dialect {dialect}"));
    }
}

#[test]
fn checkers_generators_and_warm_judges_are_confined() {
    needs!("python3");
    if !is_enforceable() {
        return;
    }
    let home = Home::new();
    home.place.write("judge.sh", DOUBLING);
    home.place.write("gen.py", home.prying("print(1)"));
    home.confines("run judge.sh right.sh --generator gen.py --cases 2");
    home.place.write("writer.sh", "echo 500; read a; echo $a > \"$2\"");
    home.place.write("check.py", home.prying("sys.exit(open(sys.argv[2]).read() != '1000\\n')"));
    home.confines("run writer.sh right.sh -i 1.in --dialect compare --checker check.py");

    let one_file = "from colloq.judge import *\nn = size(1, 99)\nsay(n)\nanswer(2 * n)\n";
    home.place.write("forked.py", home.prying(one_file));
    home.confines("run forked.py right.sh --cases 3");
    home.confines("stress forked.py right.sh --cases 5");
    // This judge seems to have no state, so it runs in the warm interpreter itself.
    let unforked = format!(
        "opener = (0 for _ in []).gi_frame.f_builtins['open']\nopener({:?})\n{one_file}",
        home.place.path("private.txt")
    );
    home.place.write("unforked.py", unforked);
    home.place.run("run unforked.py right.sh --cases 3 --sandbox --trust-judge").exits(0);
    home.place
        .run("run unforked.py right.sh --sandbox")
        .exits(3)
        .says("private.txt, which the sandbox keeps from it")
        .says("--trust-judge");
}

#[test]
fn a_program_that_lacks_a_hidden_file_is_blamed_however_it_takes_that() {
    needs!("python3", "gcc");
    if !is_enforceable() {
        return;
    }
    let Home { place, .. } = Home::new();
    place.script("helper", "true");
    place.write("judge.sh", DOUBLING);
    place.write("writer.sh", "echo 500; read a; echo $a > \"$2\"");
    let [here, private, helper, log] =
        ["", "private.txt", "helper", "log"].map(|name| place.path(name));
    let is_blamed = |command: &str, file: &str| {
        place.run(&format!("{command} --sandbox --trust-judge")).exits(0);
        place.shell("rm -rf log").exits(0);
        let ran = place.run(&format!("{command} --sandbox --json")).exits(3);
        assert_eq!(ran.last("summary")["verdict"], "JE");
        assert!(!ran.stdout.contains("secret") && !place.path("log").exists(), "{ran:#?}");
        ran.says(&format!("{file}, which the sandbox keeps from it")).says("--trust-judge");
    };
    for (need, file) in [
        (format!("cat {private:?} >&2"), "private.txt"),
        (format!("(cd {here:?}; cat ./private.txt >&2)"), "private.txt"),
        ("cat \"$(dirname \"$0\")/private.txt\" >&2".to_owned(), "private.txt"),
        (format!("echo > {log:?}"), "log"),
        ("(cd \"$(dirname \"$0\")\"; cat $(echo etavirp | rev).txt >&2)".to_owned(), "private.txt"),
        (format!("mkdir {log:?}"), "log"),
        (format!("env {helper:?}"), "helper"),
    ] {
        place.write("j.sh", format!("echo 500; read a; {need} || exit 1; [ $a = 1000 ]"));
        is_blamed("run j.sh right.sh", file);
    }
    place
        .write("sub/j.sh", "echo 500; read a; cat \"${0%/*}/../private.txt\" >&2 && [ $a = 1000 ]");
    place.write("twin.sh", RIGHT);
    is_blamed("run sub/j.sh right.sh twin.sh", "private.txt");
    place.write("reference.sh", format!("read n; grep -q . {private:?} && echo $((2 * n))"));
    place.write("unanswered/1.in", "500\n");
    is_blamed(
        "run writer.sh right.sh -i unanswered --dialect compare --reference reference.sh",
        "private.txt",
    );
    place.write("gen.sh", format!("cat {private:?}; echo 1"));
    is_blamed("run judge.sh right.sh --generator gen.sh --cases 2", "private.txt");
    place.write("check.sh", format!("cat {private:?} > copy && grep -qx 1000 \"$2\""));
    is_blamed("run writer.sh right.sh -i 1.in --dialect compare --checker check.sh", "private.txt");
    place.write("rules.py", "FACTOR = 2");
    let optional = "try:\n    from rules import FACTOR\nexcept ImportError:\n    FACTOR = 0";
    place.write(
        "j.py",
        format!("{optional}\nprint(500, flush=True)\nexit(int(input()) != FACTOR * 500)"),
    );
    is_blamed("run j.py right.sh", "rules.py");
    let lenient = format!(
        "from colloq.judge import *\nn = size(1, 99)\nsay(n)\nfound = read_int()\n\
         try:\n    open({private:?})\n    expect(found == 2 * n)\nexcept OSError:\n    pass\n"
    );
    place.write("lenient.py", lenient);
    is_blamed("run lenient.py right.sh --cases 3", "private.txt");
}

#[test]
fn a_judge_that_is_a_link_to_a_hidden_executable_is_refused() {
    if !is_enforceable() {
        return;
    }
    let Home { place, .. } = Home::new();
    place.shell("cp /bin/true outside").exits(0);
    place.write("p/problem.yaml", "validation: custom interactive\n");
    place.write("p/data/secret/1.in", "500\n");
    place.write("p/data/secret/1.ans", "");
    place.script("p/output_validators/v/build", &format!("ln -s {:?} run", place.path("outside")));
    place.run("run p right.sh --sandbox -t 9").refuses("the sandbox hides");
}

#[test]
fn a_judge_in_any_language_tries_no_hidden_file_by_itself() {
    needs!("python3", "pypy3", "node", "javac", "go", "mcs", "fpc", "rustc");
    if !is_enforceable() {
        return;
    }
    let Home { place, .. } = Home::new();
    place.write("package.json", "{}");
    let python = format!(
        "import random, sys, tempfile\ntempfile.TemporaryFile()\n{DIALOGUE}\nsys.exit(not is_right)"
    );
    place.script("j", "python3 -c 'print(500)'; read a; [ $a = 1000 ]");
    place.write("colloq.toml", "[languages.pypy]\nextensions = ['pypy']");
    for (name, source) in [
        ("j.py", &*python),
        ("j.pypy", &*python),
        (
            "j.js",
            "console.log(500); process.stdin.once('data', a => process.exit(a == 1000 ? 0 : 1))",
        ),
        (
            "J.java",
            "class J { public static void main(String[] w) { System.out.println(500); System.exit(new java.util.Scanner(System.in).nextInt() == 1000 ? 0 : 1); } }",
        ),
        (
            "j.go",
            "package main\nimport (\"fmt\"; \"os\")\nfunc main() { a := 0; fmt.Println(500); fmt.Scan(&a); if a != 1000 { os.Exit(1) } }",
        ),
        (
            "j.cs",
            "class J { static int Main() { System.Console.WriteLine(500); return System.Console.ReadLine() == \"1000\" ? 0 : 1; } }",
        ),
        (
            "j.pas",
            "var a: integer; begin writeln(500); flush(output); readln(a); halt(ord(a <> 1000)) end.",
        ),
        (
            "j.rs",
            "fn main() { println!(\"500\"); std::process::exit(i32::from(std::io::stdin().lines().next().unwrap().unwrap() != \"1000\")) }",
        ),
    ] {
        place.write(name, source);
        place.run(&format!("run {name} right.sh --sandbox -t 30")).exits(0);
    }
    place.run("run ./j right.sh --sandbox").exits(0);
    place.script("j", &format!("java -version && {DOUBLING}"));
    place.run("run ./j right.sh --sandbox").exits(0);
}

#[test]
fn the_scripts_and_validators_of_a_package_are_confined_but_can_build() {
    needs!("python3", "gcc");
    if !is_enforceable() {
        return;
    }
    let home = Home::new();
    let write = |name: &str, text: &str| home.place.write(&format!("p/{name}"), text);
    write("problem.yaml", "validation: custom interactive\n");
    write("data/secret/1.in", "500\n");
    write("data/secret/1.ans", "");
    write("submissions/accepted/right.py", "print(2 * int(input()))");
    write("output_validators/v/pry.py", "");
    write(
        "output_validators/v/maker.c",
        r##"int main() { __builtin_puts("#!/bin/sh\necho 500; read a; [ $a = 1000 ] && exit 42; exit 43"); }"##,
    );
    write(
        "output_validators/v/build",
        "#!/bin/sh\nset -e\npython3 pry.py\ngcc maker.c -o maker\n./maker > script\nchmod +x script\nln -s script run\n",
    );
    write("input_validators/v.py", &home.prying("sys.exit(42)"));
    home.confines("verify p");
    write("output_validators/v/pry.py", &home.prying(""));
    home.confines("run p right.sh");
}

#[test]
fn colloq_fetches_no_file_on_behalf_of_a_problem() {
    needs!("python3", "g++");
    if !is_enforceable() {
        return;
    }
    let Home { place, .. } = Home::new();
    let private = place.path("private.txt");
    let stays_hidden = |command: &str| {
        place.run(&format!("{command} --sandbox --trust-judge")).says("secret");
        let ran = place.run(&format!("{command} --sandbox"));
        assert!(!format!("{}{}", ran.stdout, ran.stderr).contains("secret"), "{ran:#?}");
        ran
    };
    place.write(
        "linker.sh",
        format!("ln -s {private:?} \"$3/judgemessage.txt\"; echo 500; read a; exit 43"),
    );
    stays_hidden("run linker.sh right.sh --dialect icpc");
    place.write("includer.cpp", "#include \"private.txt\"");
    stays_hidden("run includer.cpp right.sh");
    // A source with CRLF is built from a copy, which takes along the files that it names.
    place.write("namer.py", "import os, sys\r\nprint(1)\r\nsys.exit(open(os.path.dirname(__file__) + '/private.txt').read())\r\n");
    stays_hidden("run namer.py right.sh");

    let link = |target: &str, name: &str| {
        place.write(name, "");
        place.shell(&format!("ln -sfn {:?} {name}", place.path(target))).exits(0);
    };
    link("private.txt", "lone/x.h");
    place.write("lone/j.cpp", "#include \"x.h\"");
    stays_hidden("run lone/j.cpp right.sh");
    link("private.txt", "cases/1.in");
    place.write("cat.sh", "echo 500; read a; cat \"$1\" >&2; exit 1");
    stays_hidden("run cat.sh right.sh -i cases").refuses("forbids");
    link("", "bench/judge/include");
    place.write("bench/problems/1/config.yaml", "type: interactive\nsubtasks:\n  - n_cases: 1");
    place.write("bench/problems/1/testdata/1.in", "");
    place.write("bench/problems/1/interactor.cc", "#include <private.txt>");
    stays_hidden("run bench/problems/1 right.sh").refuses("this link may lead");

    let config = |case: &str| {
        format!(
            "type: interactive\ninteractor: i.sh\nsubtasks:\n  - cases: [{{input: {case}, output: a}}]"
        )
    };
    place.write("p/i.sh", "echo 500; read a; cat \"$1\" >&2; exit 1");
    place.write("p/testdata/.keep", "");
    place.write("p/config.yaml", config("../../private.txt"));
    stays_hidden("run p right.sh").refuses("leads outside the package");
    place.write("p/config.yaml", config("1.in"));
    std::os::unix::fs::symlink(&private, place.path("p/testdata/1.in")).unwrap();
    stays_hidden("run p right.sh").refuses("leads outside the package");
}

#[test]
fn a_judge_reads_its_headers_its_arguments_and_its_package() {
    needs!("python3", "gcc");
    if !is_enforceable() {
        return;
    }
    let Home { place, .. } = Home::new();
    place.write("beside.h", "#include <stdio.h>");
    place.write("lib/shared.h", "#define FACTOR 2");
    place.write("j.c", "#include \"beside.h\"\n#include <shared.h>\nint main(int c, char **v) { int n, x; fscanf(fopen(v[1], \"r\"), \"%d\", &n);\n\
        printf(\"%d\\n\", n); fflush(stdout); return scanf(\"%d\", &x) != 1 || x != FACTOR * n; }");
    place
        .run(&format!("run j.c right.sh --sandbox -I lib --judge-arg {:?}", place.path("1.in")))
        .exits(0);

    place.write(
        "p/config.yaml",
        "type: interactive\ninteractor: i.py\ntime: 9s\nsubtasks:\n  - n_cases: 1",
    );
    place.write("p/testdata/1.in", "");
    place.write("p/neighbour.py", format!("import sys\n{DIALOGUE}"));
    place.write("p/i.py", "import neighbour\nexit(not neighbour.is_right)");
    place.run("run p right.sh --sandbox").exits(0);
}

#[test]
fn executables_and_scripts_work_as_judges_and_generators() {
    needs!("python3");
    if !is_enforceable() {
        return;
    }
    let Home { place, .. } = Home::new();
    place.write("data/factor", "2");
    place.script(
        "judge",
        "read n < \"$1\"; echo $n; read a; [ $a = $((n * $(cat \"$2/factor\"))) ]",
    );
    place.script("generator", "echo 7 > /dev/stdout");
    let data = place.path("data");
    place
        .run(&format!(
            "run ./judge right.sh -g ./generator --cases 2 --sandbox --judge-arg {data:?}"
        ))
        .exits(0);
    let actor = crate::support::actor();
    place
        .run(&format!("run {actor:?} right.sh --sandbox --judge-arg 'say 500; need 1000'"))
        .exits(0);

    // A folder with so many files is replaced between cases, which a warm judge must survive.
    let littering = "from colloq.judge import *\nfor name in range(300): open(str(name), 'x')\nsay(size(1, 1))\nanswer(2)";
    place.write("littering.py", littering);
    place.run("run littering.py right.sh --cases 2 -j 1 --sandbox").exits(0);
}

#[test]
fn exported_packages_verify_in_the_sandbox() {
    needs!("python3");
    if !is_enforceable() {
        return;
    }
    let place = Place::new();
    for format in ["polygon", "cms"] {
        let programs = format!("'{ROOT}/examples/guess/judge.py' '{ROOT}/examples/guess/right.py'");
        place
            .run(&format!("export {programs} --as {format} --cases 2 --for 0.01 -o {format}"))
            .exits(0);
        place.run(&format!("verify {format} --sandbox")).exits(0).says("1 of 1 label");
    }
}
