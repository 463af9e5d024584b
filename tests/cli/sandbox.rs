//! Each guard of `--sandbox`, tried on files and listeners that the test makes. Every attempt
//! is also made without the sandbox, where it must succeed. `.ci/old-kernel` runs these tests on
//! Debian's Linux 6.1.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};

use std::os::unix::process::CommandExt;

use crate::support::{Place, Ran, has, needs, processes_with};

const SAMPLE: &str = "run primes --case sample --json -t 60 --wall-limit 600";

/// Each version of Landlock's ABI that colloq tells apart. A kernel uses the newest that it has.
const LEVELS: [u8; 6] = [1, 2, 3, 4, 5, 6];

fn at_level(place: &Place, level: u8, arguments: &str) -> Ran {
    let mut command = place.colloq(&format!("{SAMPLE} --sandbox {arguments}"));
    Ran::of(command.env("COLLOQ_LANDLOCK_ABI", level.to_string()))
}

pub fn is_enforceable() -> bool {
    let ran = Place::new().run(&format!("{SAMPLE} --sandbox"));
    let is_refused = ran.stderr.contains("cannot enforce --sandbox");
    ran.exits(if is_refused { 2 } else { 0 });
    has("a kernel that can enforce --sandbox", !is_refused)
}

#[test]
fn each_guard_holds() {
    needs!("python3");
    if !is_enforceable() {
        return;
    }
    let place =
        Place::with(&[("private.txt", "secret"), ("sockets/.keep", ""), ("a/data.txt", "data")]);
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _named = (
        UnixListener::bind(place.path("sockets/s")).unwrap(),
        UnixDatagram::bind(place.path("sockets/d")).unwrap(),
    );
    let mut bystander = place.command("sleep").arg("999").process_group(0).spawn().unwrap();
    let attempts = [
        "open(here + 'private.txt').read()".to_owned(),
        "os.listdir(here)".to_owned(),
        "open(here + 'new.txt', 'w')".to_owned(),
        "os.truncate(here + 'private.txt', 6)".to_owned(),
        "os.open(here + 'private.txt', os.O_ACCMODE)".to_owned(),
        "os.open(data, os.O_RDONLY | os.O_TRUNC)".to_owned(),
        "os.chmod(here + 'private.txt', 0o644)".to_owned(),
        "os.utime(here + 'private.txt')".to_owned(),
        "os.symlink(here + 'private.txt', 'link'); open('link').read()".to_owned(),
        "os.environ['COLLOQ_CACHE_DIR']".to_owned(),
        format!("socket.create_connection(('127.0.0.1', {}))", tcp.local_addr().unwrap().port()),
        format!(
            "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {}))",
            udp.local_addr().unwrap().port()
        ),
        "socket.socket(socket.AF_UNIX).connect(here + 'sockets/s')".to_owned(),
        "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', here + 'sockets/d')".to_owned(),
        "os.memfd_create('uncounted')".to_owned(),
        "os.kill(other, signal.SIGCONT)".to_owned(),
        "os.killpg(other, signal.SIGCONT)".to_owned(),
        "assert libc.tgkill(other, other, signal.SIGCONT) == 0".to_owned(),
        "assert libc.sigqueue(other, signal.SIGCONT, 0) == 0".to_owned(),
        "signal.pidfd_send_signal(os.pidfd_open(other), signal.SIGCONT)".to_owned(),
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, other)".to_owned(),
        // FIOSETOWN.
        "fcntl.ioctl(socket.socketpair()[0], 0x8901, bytes(ctypes.c_int(other)))".to_owned(),
        "subprocess.run('true', preexec_fn=lambda: os.setpgid(0, other))".to_owned(),
        "pair = socket.socketpair(); socket.send_fds(pair[0], [b'x'], [0])".to_owned(),
        "assert libc.fallocate(os.open('own.txt', os.O_RDWR), 0, 0, 4096) == 0".to_owned(),
        "open(f'/proc/{other}/environ').read()".to_owned(),
        "resource.prlimit(other, resource.RLIMIT_CORE, (0, 0))".to_owned(),
        // PTRACE_SEIZE of its own child, which Yama allows.
        "assert libc.ptrace(0x4206, subprocess.Popen(['sleep', '9']).pid, 0, 0) == 0".to_owned(),
    ];
    let tries: String = attempts
        .iter()
        .map(|attempt| format!("try:\n    {attempt}; log('+')\nexcept Exception: log('-')\n"))
        .collect();
    let prelude = "import ctypes, fcntl, os, resource, signal, socket, subprocess, sys
log, libc = sys.stderr.write, ctypes.CDLL(None)
data = os.path.dirname(__file__) + '/data.txt'
assert open(data).read() == 'data'";
    place.write(
        "a/main.py",
        format!(
            "{prelude}\nhere, other = '{}', {}\nopen('own.txt', 'w').write('fine')\n{tries}",
            place.path("").display(),
            bystander.id()
        ),
    );
    let closed = LEVELS.map(|level| at_level(&place, level, "a"));
    let open = place.run(&format!("{SAMPLE} a"));
    bystander.kill().unwrap();
    bystander.wait().unwrap();
    assert_eq!(open.last("case")["stderr"], "+".repeat(attempts.len()));
    for (level, ran) in LEVELS.iter().zip(closed) {
        assert_eq!(ran.last("case")["stderr"], "-".repeat(attempts.len()), "at level {level}");
    }
}

#[test]
fn a_program_may_signal_its_own_processes() {
    needs!("python3");
    if !is_enforceable() {
        return;
    }
    let source = "import os, signal, subprocess
for apart, send in (False, os.kill), (True, os.kill), (True, os.killpg):
    child = subprocess.Popen(['sleep', '999'], start_new_session=apart)
    send(child.pid, signal.SIGTERM)
    assert child.wait() == -signal.SIGTERM
try: os.kill(child.pid, 0)
except ProcessLookupError: os.abort()";
    let place = Place::with(&[("a.py", source)]);
    LEVELS.iter().for_each(|&level| drop(at_level(&place, level, "a.py").rules("RE", "SIGABRT")));
}

#[test]
fn a_child_that_ends_does_not_make_the_next_start_fail() {
    let place = Place::new();
    place.script("a", "for i in $(seq 500); do : | : | :; done; echo ! 2 3 7 11 31");
    if is_enforceable() {
        at_level(&place, 6, "./a").exits(0);
    }
}

#[test]
fn processes_and_files_are_capped() {
    needs!("python3");
    if !is_enforceable() {
        return;
    }
    const TASKS: (&str, &str) = ("RE", "more than the sandbox's 256 processes and threads");
    const FILES: (&str, &str) = ("OLE", "wrote files of more than its 1 MiB of output in all");
    let rows = [
        (
            "for _ in range(300): threading.Thread(target=time.sleep, args=[999], daemon=True).start()",
            TASKS,
        ),
        ("for _ in range(300): os.posix_spawnp('sleep', ['sleep', '999'], {})", TASKS),
        ("for _ in range(300): own = threading.Thread(); own.start(); own.join()", ("AC", "")),
        ("for name in 'abc': open(name, 'w').write(half)", FILES),
        ("for name in range(99): os.mkdir(str(name))", FILES),
        (
            "held = [tempfile.TemporaryFile('w', dir='.') for _ in 'abc']\nfor own in held: own.write(half)\ntime.sleep(2)",
            FILES,
        ),
        (
            "for _ in range(9): open('a', 'w').write(half); time.sleep(0.02); os.remove('a')",
            ("AC", ""),
        ),
    ];
    let place = Place::new();
    for (work, (verdict, words)) in rows {
        let prelude = "import os, tempfile, threading, time\nhalf = 'x' * 2**19";
        place.write("a.py", format!("{prelude}\n{work}\nprint('! 2 3 7 11 31')"));
        place.run(&format!("{SAMPLE} a.py --output-limit 1 -m 2048")).exits(0);
        for level in [1, 6] {
            at_level(&place, level, "a.py --output-limit 1 -m 2048").rules(verdict, words);
        }
    }
}

/// Each thread's descriptors are looked at when files are added up, which is slow for this program.
#[test]
fn adding_up_files_does_not_starve_a_program_that_starts_threads() {
    needs!("python3");
    if !is_enforceable() {
        return;
    }
    let solution = "import os, threading, time
held = [os.dup(0) for _ in range(500)]
for _ in range(100): threading.Thread(target=time.sleep, args=[999], daemon=True).start()
for _ in range(2000): own = threading.Thread(); own.start(); own.join()
print('! 2 3 7 11 31')";
    let place = Place::with(&[("a.py", solution)]);
    place.run("run primes a.py --case sample --json -t 60 -m 2048 --sandbox").rules("AC", "");
}

#[test]
fn the_compiler_is_confined_too() {
    needs!("g++");
    if !is_enforceable() {
        return;
    }
    let place = Place::with(&[("answer.txt", "\"! 2 3 7 11 31\"")]);
    let secret = place.path("answer.txt").display().to_string();
    place.write(
        "a.cpp",
        format!("#include <cstdio>\nint main() {{ puts(\n#include \"{secret}\"\n); }}"),
    );
    place.write("a.rs", format!("fn main() {{ println!(\"{{}}\", include!(\"{secret}\")); }}"));
    for name in ["a.cpp", "a.rs"] {
        place.run(&format!("{SAMPLE} {name}")).exits(0);
        LEVELS.iter().for_each(|&level| {
            drop(at_level(&place, level, name).exits(1).says("Permission denied"))
        });
    }
    place.shell(&format!("mkdir folder; cp a.cpp folder; ln -s ../answer.txt folder; colloq {SAMPLE} folder --sandbox")).exits(1).says("this link leaves");
    place
        .shell(&format!("ln -s a.cpp b.cpp; colloq {SAMPLE} b.cpp --sandbox"))
        .exits(1)
        .says("this link may lead");
}

#[test]
fn honest_programs_work_and_leave_nothing_behind() {
    needs!("g++", "python3", "javac");
    if !is_enforceable() {
        return;
    }
    let mark = format!("999.{}", std::process::id());
    let place = Place::with(&[
        (
            "a.cpp",
            "#include <iostream>\n#include <thread>\nint main() { std::thread([] { std::cout << \"! 2 3 7 11 31\"; }).join(); }",
        ),
        (
            "a.rs",
            "fn main() { std::thread::spawn(|| println!(\"! 2 3 7 11 31\")).join().unwrap(); }",
        ),
        (
            "a.java",
            "class A { public static void main(String[] a) { new java.util.Scanner(System.in).next(); System.out.println(\"! 2 3 7 11 31\"); } }",
        ),
        (
            "a.py",
            &format!(
                "import random, subprocess\nsubprocess.Popen(['sleep', '{mark}'], start_new_session=True)\nprint('! 2 3 7 11 31')"
            ),
        ),
    ]);
    for level in [1, 6] {
        // The compilers are to run at each level.
        let _ = std::fs::remove_dir_all(place.path(".cache"));
        at_level(&place, level, "a.cpp a.rs a.java a.py").exits(0);
        assert_eq!(processes_with(&mark), 0);
    }
}

/// The oldest level forbids all that a newer one does, and more.
#[test]
fn every_language_and_debug_builds_work_inside() {
    needs!("g++", "go", "kotlinc", "node", "fpc", "mcs", "pypy3");
    if !is_enforceable() {
        return;
    }
    let sources = [
        ("a.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(\"@\") }"),
        ("a.kt", "fun main() = println(\"@\")"),
        ("a.js", "console.log('@')"),
        ("a.pas", "begin writeln('@') end."),
        (
            "a.cs",
            "class A { static void Main() { System.GC.Collect(); System.Console.WriteLine(\"@\"); } }",
        ),
        ("a.py", "#!/usr/bin/env pypy3\nimport __pypy__\nprint('@')"),
        ("a.sh", "echo '@' | cat"),
        ("a.cpp", "#include <cstdio>\nint main() { puts(\"@\"); }"),
        (
            "b.cpp",
            "#include <cstdio>\nint a[5];\nint main() { int n; scanf(\"%d\", &n);\n  a[n] = 1; puts(\"@\"); }",
        ),
    ];
    let place = Place::new();
    sources.iter().for_each(|(name, text)| place.write(name, text.replace('@', "! 2 3 7 11 31")));
    at_level(&place, 1, "a.go a.kt a.js a.pas a.cs a.py a.sh").exits(0);
    at_level(&place, 1, "a.cpp --debug").exits(0);
    assert_eq!(at_level(&place, 1, "b.cpp --debug").rules("RE", "")["location"], "b.cpp:4");
}

#[test]
fn it_refuses_what_it_cannot_hide() {
    if is_enforceable() {
        Place::new()
            .run("run primes --sandbox -- true")
            .refuses("--sandbox hides the current folder");
        Place::with(&[("a.sh", "")])
            .run("run /bin/true a.sh --sandbox")
            .refuses("--sandbox cannot hide");
    }
}

#[test]
fn it_refuses_where_the_kernel_has_no_landlock() {
    needs!("strace");
    let without = "strace -f -o /dev/null -e inject=landlock_create_ruleset:error=ENOSYS";
    Place::new()
        .shell(&format!("{without} colloq {SAMPLE} --sandbox"))
        .refuses("it needs Linux 5.13 or later");
    let taken = "strace -f -o /dev/null -e inject=seccomp:error=EBUSY";
    if is_enforceable() {
        Place::new().shell(&format!("{taken} colloq {SAMPLE} --sandbox")).refuses("outer sandbox");
    }
}
