//! The testing tool runs with nothing but Python, and lacks the secret parts of its judge.

use crate::support::{Place, Ran, as_saved, needs};

fn tool(place: &Place, arguments: &str) -> Ran {
    place.shell(&format!("${{COLLOQ_OLD_PYTHON:-python3}} -I -S tool.py {arguments}"))
}

#[test]
fn the_tool_judges_and_says_why() {
    needs!("python3");
    let place = Place::new();
    place.run("new --template guess").exits(0);
    place
        .run("export judge.py right.py wrong.py --as testing-tool --cases 3 -o tool.py")
        .exits(0)
        .says("holds the whole judge");
    for saved in as_saved("2\n2\n") {
        place.write("1.in", saved);
        assert_eq!(
            tool(&place, "-f 1.in python3 right.py").exits(0).stdout,
            "< 2\n> ? 1\n< 0\n> ! 2\nAccepted\n"
        );
    }
    tool(&place, "-q 'python3 right.py'").exits(0);
    tool(&place, "-f 1.in python3 wrong.py")
        .exits(1)
        .says("Rejected: the answer is `1`; expected 2");
    tool(&place, "-f 1.in sh -c 'exit 9'").exits(1).says("the solution ended with status 9");
    tool(&place, "-f 1.in sh -c 'echo ! 2; exit 9'")
        .exits(1)
        .says("the solution ended with status 9");
    tool(&place, "--wait 1 -f 1.in sleep 999").exits(1).says("nothing came for 1 s");
    assert!(!tool(&place, r"-f 1.in printf '\033[2J\n'").exits(1).stdout.contains('\x1b'));
    tool(&place, "-f 1.in ./missing").refuses("cannot start ./missing");
    tool(&place, "-f none.in true").refuses("cannot read none.in");
    place.write("2.in", "2\n3\n");
    tool(&place, "-f 2.in python3 right.py").refuses("line 2: `3` is no integer from 1 to 2");
    place.run("export primes --as testing-tool").refuses("a one-file judge in Python");
}

#[test]
fn the_tool_runs_a_solution_twice() {
    needs!("python3");
    let place = Place::new();
    place.run("new --template twice").exits(0);
    place.run("export judge.py right.py --as testing-tool --cases 2 -o tool.py").exits(0);
    place.write("1.in", "5 1");
    tool(&place, "-f 1.in python3 right.py").exits(0).says("\n---\n< receive");
    tool(&place, "-f 1.in python3 wrong.py").exits(1);
}

#[test]
fn a_secret_part_is_left_out_or_the_export_is_refused() {
    needs!("python3");
    let judge = |begin: &str, end: &str| {
        format!(
            "from colloq.judge import *\nx = size(1, 9)\nsay(x)\n{begin}\nx += 4242\n{end}\nanswer(x, '# end secret'[0])\n"
        )
    };
    let place = Place::with(&[("echo.py", "print(input(), '#')")]);
    let export = || place.run("export j.py echo.py --as testing-tool --cases 1");
    for (begin, end) in [
        ("# begin secret", "# end secret"),
        ("# the secret begins here", "# secret ends here"),
        ("#--- SECRET BEGIN ---", "  # End of secret part"),
    ] {
        place.write("j.py", judge(begin, end));
        let ran =
            export().exits(0).says("leaves out lines 4 to 6").says("accepts echo.py on 1 of 1");
        assert!(!ran.stdout.contains("4242"));
    }
    let table = [
        ("# begin secret", "", "line 4 begins a secret part that has no"),
        ("# secret", "# end secret", "line 6 ends a secret part"),
        ("# begin secret", "y = 1\n# end secret\nx = y", "without its secret parts"),
    ];
    for (begin, end, words) in table {
        place.write("j.py", judge(begin, end));
        let ran = export().says(words);
        assert!(ran.status > Some(1) && ran.stdout.is_empty());
    }
}

#[test]
fn a_statement_lacks_the_secret_parts_too() {
    needs!("python3");
    let comments =
        "# Say a word.\n# begin secret\n# Any will do.\n# end secret\n# The secret starts at 1.";
    let place =
        Place::with(&[("j.py", &format!("{comments}\nfrom colloq.judge import *\nread()"))]);
    place.run("export j.py --as icpc --cases 1").exits(0);
    assert!(
        place
            .read("package/statement/problem.en.tex")
            .ends_with("\nSay a word.\nThe secret starts at 1.\n")
    );
}
