//! A hostile machine: no panic, and no finding lost.

use crate::support::{Place, Ran, has, needs};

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
