//! A hostile machine: no panic, and no finding lost.

use crate::support::{Place, Ran, actor, has, needs};

#[test]
fn a_closed_stdout_ends_the_work_quietly() {
    let place = Place::new();
    for arguments in [
        "run primes",
        "run primes --json",
        "run primes -v",
        "gen progression -n 100000",
        "show primes",
        "completions bash",
        "stress primes",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::of(place.colloq(arguments).stdout(writer));
        assert!(ran.stderr.is_empty() && (ran.status == Some(141)), "{arguments}: {ran:#?}");
    }
}

#[test]
fn a_full_stdout_is_an_error() {
    Place::new().shell("colloq run primes > /dev/full").refuses("No space left");
}

#[test]
fn a_failure_is_saved_elsewhere_if_the_out_folder_cannot_be_written() {
    let place = Place::with(&[("file", ""), ("tmp/.keep", "")]);
    let ran = Ran::of(
        place.colloq("run primes --out file/out --json -- true").env("TMPDIR", place.path("tmp")),
    )
    .exits(1)
    .says("cannot save in file/out");
    assert_eq!(place.saved(&ran.last("case")["input"]), "5\n2 3 7 11 31\n");
    place.run("run primes --report file/report.html").refuses("cannot write file/report.html");
}

#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    let place = Place::with(&[(".cache", ""), ("a.sh", "echo ! 2 3 7 11 31")]);
    place.run("run primes a.sh --case sample").exits(0);
}

#[test]
fn a_full_disk_is_named_and_damages_nothing() {
    needs!("gcc", "unshare");
    let place = Place::with(&[("disk/.keep", ""), ("tmp/.keep", ""), ("a.c", "int main() {}")]);
    if has("user namespaces", place.shell("unshare -rm true").status == Some(0)) {
        let script = "mount -t tmpfs -o size=256k none disk; export COLLOQ_CACHE_DIR=disk/cache TMPDIR=tmp; mkdir -p disk/cache/builds
            cat /dev/zero > disk/filler 2> /dev/null
            colloq run primes a.c; echo build $?
            colloq run primes --out disk/out -- true; echo save $?
            rm disk/filler; colloq run primes a.c > /dev/null; echo again $?";
        let ran = Ran::of(place.command("unshare").args(["-rm", "sh", "-c", script]));
        ran.says("build 2")
            .says("No space left")
            .says("save 1")
            .says("colloq-saved-")
            .says("again 1");
    }
}

#[test]
fn oversized_and_endless_files_are_refused() {
    let place = Place::new();
    std::fs::File::create(place.path("huge.in")).unwrap().set_len(1 << 40).unwrap();
    place.run("run primes -i huge.in").refuses("limit of 256 MiB");
    place.shell("mkfifo pipe.in; colloq run primes -i pipe.in").refuses("the file ends before");
    place.shell("ln -s huge.in huge.c; colloq run primes huge.c").refuses("limit of 64 MiB");
    place.run("run primes --case sample --json -- cat /dev/zero").rules("PE", "a token of over");
}

#[test]
fn a_full_temporary_folder_is_not_the_solutions_fault() {
    needs!("unshare");
    let place = Place::with(&[
        ("tmp/.keep", ""),
        ("a.sh", "head -c 999999 /dev/zero > file && echo ! 2 3 7 11 31"),
    ]);
    if has("user namespaces", place.shell("unshare -rm true").status == Some(0)) {
        let script = "mount -t tmpfs -o size=256k none tmp; TMPDIR=tmp colloq run primes a.sh -j 1";
        Ran::of(place.command("unshare").args(["-rm", "sh", "-c", script])).refuses("tmp is full");
    }
}

#[test]
fn a_temporary_folder_that_another_job_has_filled_and_cleared_is_not_the_solutions_fault() {
    needs!("unshare");
    // On case 2, the solution fills the disk. On case 1, it fails only once there is room again.
    let solution = r#"await() { until [ -e "$MARKS/$1" ]; do sleep 0.1; done; }
        read n
        if [ $n = 2 ]; then await began; head -c 999999 /dev/zero > file; touch "$MARKS/full"; exit 1; fi
        touch "$MARKS/began"; await full
        until head -c 99999 /dev/zero > file; do sleep 0.1; done; exit 1"#;
    let place = Place::with(&[("tmp/.keep", ""), ("in/1.in", "1"), ("in/2.in", "2")]);
    place.write("judge.sh", "cat \"$1\"; echo; read answer; exit 1");
    place.write("a.sh", format!("MARKS='{}'\n{solution}", place.path(".").display()));
    if has("user namespaces", place.shell("unshare -rm true").status == Some(0)) {
        let script = "mount -t tmpfs -o size=256k none tmp; TMPDIR=tmp colloq run judge.sh a.sh -i in -j 2 -t 20";
        Ran::of(place.command("unshare").args(["-rm", "sh", "-c", script])).refuses("tmp is full");
    }
}

#[test]
fn a_low_limit_of_the_account_is_named() {
    needs!("gcc");
    let run = |limit: &str, script: &str| {
        let command =
            format!("colloq run primes --case sample -t 5 --json -- '{}' '{script}'", actor());
        Place::new().shell(&format!("ulimit {limit}; {command}"))
    };
    run("-s 8192", "recurse 20").rules("RE", "a stack of only 8 MiB (`ulimit -Hs`)");
    run("-s 8192", "say ! 2 3 7 11 31").exits(0).says("note: this system allows a stack of only");
    run("-Ss 8192", "recurse 20; say ! 2 3 7 11 31").exits(0);
    run("-v 1000000", "eat 2000").rules("RE", "`ulimit -v`");
    run("-t 1", "spin").refuses("`ulimit -t`");
    let writer = "colloq run primes --case sample -- sh -c 'exec head -c 9999 /dev/zero > file'";
    Place::new().shell(&format!("ulimit -f 4; {writer}")).refuses("`ulimit -f`");
}

#[test]
fn jobs_fit_the_number_of_open_files() {
    let place = Place::with(&[("judge.sh", "echo 9; sleep 0.2; read line; [ $line = 5 ]")]);
    (0..40).for_each(|number| place.write(&format!("cases/{number}.in"), ""));
    let run = |limit| {
        place.shell(&format!("ulimit {limit}; colloq run judge.sh -i cases -j 40 -- echo 5"))
    };
    assert_eq!(run("-Sn 100").exits(0).says("40 of 40").stderr, "");
    run("-n 200").exits(0).says("40 of 40").says("only 7 cases run at once");
    run("-n 12").refuses("ulimit -n");
}

#[test]
fn a_path_may_have_accents_in_an_ascii_locale() {
    needs!("javac", "pypy3");
    let java = "class A { public static void main(String[] a) { System.out.println(\"! 2 3 7 11 31\"); } }";
    let missing = "unset LC_CTYPE LC_ALL; export LANG=xx_XX.UTF-8";
    for locale in ["unset LANG LC_CTYPE LC_ALL", "export LC_ALL=C", missing] {
        let python = "#!/usr/bin/env pypy3\nprint('! 2 3 7 11 31')";
        let place = Place::with(&[("\u{e9}.java", java), ("\u{e9}.py", python)]);
        place.shell(&format!("{locale}; colloq run primes *.* --case sample -t 20")).exits(0);
    }
}

#[test]
fn names_need_not_be_utf_8() {
    needs!("gcc", "python3", "rustc", "node", "javac");
    let place = Place::with(&[
        ("a.c", "#include <stdio.h>\nint main() { puts(\"! 2 3\"); }"),
        ("a.py", "print('! 2 3')"),
        ("a.rs", "fn main() { println!(\"! 2 3\"); }"),
        ("a.js", "console.log('! 2 3')"),
        (
            "a.java",
            "class A { public static void main(String[] a) { System.out.println(\"! 2 3\"); } }",
        ),
    ]);
    let script = r"mkdir $'\xe9'; for a in a.*; do mv $a $'\xe9/m\xfc'.${a#a.}; done
        echo 2 2 3 > $'\xfc.in'; echo 2 2 3 > $'\xf6.in'
        for solution in */m*; do colloq run primes $solution -i $'\xfc.in' -i $'\xf6.in' -t 20 --json || exit; done";
    let records = place.shell(script).exits(0).records("case");
    let transcripts: std::collections::BTreeSet<_> =
        records.iter().map(|record| record["transcript"].as_str()).collect();
    assert_eq!((transcripts.len(), &records[0]["case"]), (10, &r"\xfc".into()));
}

#[test]
fn a_stray_variable_takes_nothing_over() {
    let place = Place::with(&[("mine/file", "")]);
    for (name, value) in [
        ("COLLOQ_KEEPER", "mine"),
        ("COLLOQ_SUPERVISOR", "mine"),
        ("COLLOQ_SUPERVISOR", "socket 9 1"),
    ] {
        let (stdin, _) = std::os::unix::net::UnixStream::pair().unwrap();
        let mut command = place.colloq("run primes --case sample");
        Ran::of(command.env(name, value).stdin(std::os::fd::OwnedFd::from(stdin)))
            .exits(0)
            .says("1 of 1");
        assert!(place.path("mine/file").exists());
    }
}
