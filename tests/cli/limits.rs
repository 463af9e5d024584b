//! Limits hold for the whole process tree, and nothing of it survives.

use rustix::process::Signal;

use crate::support::{Place, Ran, actor, eventually, needs, processes_with, signal};

#[test]
fn each_limit_has_its_verdict() {
    needs!("gcc");
    let table = [
        ("spin", "-t 0.1", "TLE"),
        ("spin 150; say !", "-t 0.1", "TLE"),
        ("daemon spinning; hang", "-t 0.2 --wall-limit 1000", "TLE"),
        ("fork; fork; spin 100; wait; say !", "-t 0.3", "TLE"),
        ("loop 30; disown 150; end", "-t 0.3 --wall-limit 1000", "TLE"),
        ("loop; say ?; poll 10; end", "--wall-limit 0.3", "ILE"),
        ("eat 40; say !", "-m 32", "MLE"),
        ("fork; fork; eat 12; hang", "-m 32 --wall-limit 1000", "MLE"),
        ("eat 20; fork; fork; sleep 200; wait; say !", "-m 32", "AC"),
        ("recurse 100; say !", "-m 128", "AC"),
        ("loop; hold 0123456789; end", "--output-limit 1", "OLE"),
        ("hang", "--wall-limit 0.2", "ILE"),
    ];
    for (solution, flags, verdict) in table {
        Place::new().duel("drain", solution, flags).rules(verdict, "");
    }
}

#[test]
fn java_can_put_most_of_its_memory_in_one_array() {
    needs!("javac");
    let source = "class A { public static void main(String[] a) { System.out.println(\"! 2 3 7 11 3\" + ++(new int[48_000_000])[0]); } }";
    Place::with(&[("a.java", source)]).run("run primes a.java --case sample -t 20").exits(0);
}

#[test]
fn java_may_fill_the_limit_with_live_data_and_no_more() {
    needs!("javac");
    let source = "class A { public static void main(String[] a) { System.out.println(\"! 2 3 7 11 3\" + ++(new int[SIZE])[0]); } }";
    for (size, verdict) in [("110_000_000", "AC"), ("140_000_000", "MLE")] {
        let place = Place::with(&[("a.java", &source.replace("SIZE", size))]);
        place.run("run primes a.java --case sample -t 20 -m 512 --json").rules(verdict, "");
    }
}

/// Each keeps 40 MiB alive, and replaces it many times over.
#[test]
fn garbage_is_not_memory() {
    needs!("javac", "kotlinc", "node");
    let place = Place::with(&[
        (
            "a.java",
            "class A { public static void main(String[] a) { var live = new long[40 << 10][]; for (int k = 0; k < 1 << 20; k++) live[k % live.length] = new long[126]; System.out.println(\"! 2 3 7 11 31\"); } }",
        ),
        (
            "a.kt",
            "fun main() { val live = arrayOfNulls<LongArray>(5); for (k in 0 until 99) live[k % 5] = LongArray(1 shl 20) { 1 }; println(\"! 2 3 7 11 31\") }",
        ),
        (
            "a.js",
            "const live = []; for (let k = 0; k < 5e5; k++) live[k % 4e4] = new Array(124).fill(k); console.log('! 2 3 7 11 31');",
        ),
        ("hoard.js", "for (const all = []; ; ) all.push(new Array(1000).fill(1));"),
    ]);
    place.run("run primes a.java a.kt a.js --case sample -t 60 -m 128").exits(0);
    place.run("run primes hoard.js --case sample -t 60 -m 128 --json").rules("MLE", "");
}

#[test]
fn limits_hold_while_colloq_is_suspended() {
    needs!("gcc");
    let table = [("eat 60; hang", "MLE"), ("daemon spinning; hang", "TLE")];
    for (misdeed, verdict) in table {
        let place = Place::new();
        let mark = place.path("solution").display().to_string();
        let script =
            "touch started; until [ -e go ]; do sleep 0.02; done; exec \"$0\" \"$1\" \"$2\"";
        let mut command =
            place.colloq("run primes --case sample --json -m 32 -t 1 --wall-limit 999 -- sh -c");
        let child = command.args([script, actor(), &mark, misdeed]).spawn().unwrap();
        eventually("the solution to start", || place.path("started").exists());
        signal(&child, Signal::STOP);
        place.write("go", "");
        // colloq itself has the mark in its arguments.
        eventually("the solution to be killed", || processes_with(&mark) == 1);
        signal(&child, Signal::CONT);
        let stdout = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        Ran { status: None, stdout, stderr: String::new() }.rules(verdict, "");
    }
}

#[test]
fn programs_die_even_if_their_supervisors_are_killed_with_colloq() {
    needs!("gcc");
    let place = Place::with(&[("tmp/.keep", "")]);
    let mark = place.path("mark").display().to_string();
    let body = |name| format!("'{}' '{mark}' hang &\necho $PPID > '{mark}-{name}'; wait", actor());
    ["judge", "solution"].iter().for_each(|name| place.script(name, &body(name)));
    let mut child = place
        .colloq("run ./judge ./solution -t 999")
        .env("TMPDIR", place.path("tmp"))
        .spawn()
        .unwrap();
    let is_written = |name| std::fs::read(place.path(name)).is_ok_and(|pid| pid.ends_with(b"\n"));
    eventually("both to start", || {
        is_written("mark-judge") && is_written("mark-solution") && processes_with(&mark) == 2
    });
    let all = format!("{} $(cat mark-judge mark-solution)", child.id());
    place.shell(&format!("kill -STOP {all}; kill -KILL {all}")).exits(0);
    child.wait().unwrap();
    eventually("both to go", || processes_with(&mark) == 0);
}

#[test]
fn memory_is_the_solutions_own() {
    needs!("gcc");
    // The judge holds this case, several megabytes, when the solution starts.
    let place = Place::new();
    let peak = |script| {
        Ran::of(
            place.colloq("run progression --case random-100000 --json --").args([actor(), script]),
        )
        .last("case")["memory_kib"]
            .as_u64()
            .unwrap()
    };
    assert!(peak("exit 0") < 3 << 10);
    assert!((50 << 10..54 << 10).contains(&peak("eat 50")));
}

#[test]
fn the_solution_is_handed_nothing_but_its_pipes() {
    let place = Place::with(&[("hidden-name.in", "2\n9967 9973\n")]);
    place.script("spy", "ls /proc/$$/fd | tr '\\n' ' ' >&2; echo \"$* $(ls -A) $(pwd)\" >&2; env | grep -c 'hidden-name\\|9967 9973\\|SUPERVISOR' >&2");
    let record = place
        .shell("exec 7< hidden-name.in; colloq run primes ./spy -i hidden-name.in --json")
        .last("case");
    let stderr = record["stderr"].as_str().unwrap();
    assert!(
        stderr.starts_with("0 1 ")
            && !stderr.contains(" 7 ")
            && !stderr.contains("hidden")
            && stderr.ends_with("\n0"),
        "{stderr}"
    );
}

#[test]
fn each_case_gets_an_empty_scratch_folder() {
    let place = Place::with(&[("cases/1.in", ""), ("cases/2.in", "")]);
    place.script("judge", "read files; test -z \"$files\"");
    place.script("litterer", "ls -A; echo; mkdir -p a/b; chmod 0 a");
    place.run("run ./judge ./litterer -i cases -j 1").exits(0).says("2 of 2");
}

#[test]
fn nothing_outlives_a_run_however_it_ends() {
    needs!("gcc");
    for (ending, status) in [
        (None, Some(0)),
        (Some(Signal::INT), Some(130)),
        (Some(Signal::TERM), Some(143)),
        (Some(Signal::KILL), None),
    ] {
        let place = Place::with(&[("tmp/.keep", "")]);
        let mark = place.path("started").display().to_string();
        // The actor cuts its script into pieces, so the mark is an argument of its own.
        let script =
            format!("daemon; touch started; {}", if ending.is_some() { "hang" } else { "say !" });
        let mut command = place.colloq("run -t 1000 --junit j.xml");
        command.args([
            actor(),
            "--judge-arg",
            &mark,
            "--judge-arg",
            "daemon; need !",
            "--",
            actor(),
            &mark,
            &script,
        ]);
        let mut child = command
            .env("TMPDIR", place.path("tmp"))
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap();
        if let Some(ending) = ending {
            eventually("the solution to start", || place.path("started").exists());
            assert!(processes_with(&mark) >= 3);
            signal(&child, ending);
        }
        assert_eq!(child.wait().unwrap().code(), status);
        assert_eq!(place.path("j.xml").exists(), status.is_some());
        let is_clean =
            || processes_with(&mark) == 0 && place.path("tmp").read_dir().unwrap().count() == 1;
        if status.is_some() {
            assert!(is_clean())
        } else {
            eventually("the supervisors to clean up", is_clean)
        }
    }
}

#[test]
fn a_solution_that_kills_or_stops_its_parent_does_not_hang_the_run() {
    let place = Place::new();
    let ran = place.run("run primes --json -k --case sample --case random-2 -j 1 -- sh -c 'sleep 0.2; kill -KILL $PPID; sleep 100'").exits(1);
    ran.rules("RE", "SIGKILL");
    place.run("run primes --json --case sample --wall-limit 0.3 -- sh -c 'sleep 0.1; kill -STOP $PPID; sleep 100'").rules("ILE", "");
}
