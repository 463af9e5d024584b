//! Crashes, limits and the end of every process.

use std::process::Stdio;

use crate::support::{Place, Ran, actor, eventually, needs};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

#[test]
fn crashes_are_named_and_the_stack_is_as_large_as_the_memory_limit() {
    needs!("gcc");
    let source = "#include <stdio.h>
        int descend(int kib) { volatile char frame[1024] = {1}; return kib ? descend(kib - 1) + frame[kib % 1024] : 0; }
        int main() { volatile int zero = 0, one = 1; BODY; puts(\"!\"); }";
    let named = |windows, unix| if cfg!(windows) { windows } else { unix };
    let mut table = vec![
        ("descend(40 << 10)", "AC", ""),
        ("*(volatile int *)8 = 1", "RE", named("an access violation", "SIGSEGV")),
        ("return -1", "RE", named("status -1", "status 255")),
    ];
    // Other processors give a result.
    table.extend(cfg!(target_arch = "x86_64").then_some((
        "one /= zero",
        "RE",
        "a division by zero",
    )));
    // Wine cannot deliver a real one.
    let overflow = "void RaiseException(unsigned, unsigned, unsigned, void *); RaiseException(0xC00000FD, 0, 0, 0)";
    table.extend(cfg!(windows).then_some((overflow, "RE", "a stack overflow")));
    for (body, verdict, words) in table {
        let place = Place::with(&[("a.c", &source.replace("BODY", body))]);
        let mut command = place.colloq("run --json -t 20 --judge-arg 'need !'");
        Ran::of(command.args([actor(), "a.c"])).rules(verdict, words);
    }
}

#[test]
fn time_and_memory_are_measured_while_a_program_runs() {
    needs!("gcc");
    Place::new().duel("need !", "eat 200; hang", "-m 100 -t 1000").rules("MLE", "100 MiB");
    let record = Place::new().duel("need !", "eat 60; sleep 300; say !", "").rules("AC", "");
    assert!(record["memory_kib"].as_u64().unwrap() >= 60 << 10, "{record}");
    // A process's time must not be charged to the one after it.
    let place = Place::with(&[("c/1.in", ""), ("c/2.in", ""), ("c/3.in", ""), ("c/4.in", "")]);
    place.duel("need !", "spin 500; say !", "-i c -t 1.2 -j 1").exits(0);
}

#[test]
fn no_process_outlives_a_kill_of_colloq() {
    needs!(PYTHON);
    // The child holds a lock for as long as it lives.
    let source = "import os, subprocess, sys, time
file = open(sys.argv[1], 'w')
if len(sys.argv) == 2: subprocess.run([sys.executable, sys.argv[0], 'held', 'child'])
if os.name == 'nt': import msvcrt; msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
else: import fcntl; fcntl.flock(file, fcntl.LOCK_EX)
open('began', 'w')
time.sleep(600)";
    let place = Place::with(&[("a.py", source)]);
    let mut command = place.colloq(&format!(
        "run primes --case sample -t 600 --deadlock-grace off -- {PYTHON} a.py parent"
    ));
    let mut colloq = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the child to start", || place.path("began").exists());
    let is_free = || std::fs::File::open(place.path("held")).unwrap().try_lock().is_ok();
    assert!(!is_free());
    colloq.kill().unwrap();
    colloq.wait().unwrap();
    eventually("the child to die", is_free);
}

#[test]
#[cfg(not(target_os = "linux"))]
fn the_sandbox_refuses_with_its_reason() {
    Place::new().run("run primes --sandbox").refuses("it needs Linux");
}
