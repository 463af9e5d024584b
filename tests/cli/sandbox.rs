//! Each guard of `--sandbox`, tried on files and listeners that the test makes. Every attempt
//! is also made without the sandbox, where it must succeed.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};

use crate::support::{Place, has, needs, processes_with};

const SAMPLE: &str = "run primes --case sample --json -t 20";

fn is_enforceable() -> bool {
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
    let place = Place::with(&[("private.txt", "secret"), ("sockets/.keep", "")]);
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _named = (
        UnixListener::bind(place.path("sockets/s")).unwrap(),
        UnixDatagram::bind(place.path("sockets/d")).unwrap(),
    );
    let mut bystander = place.command("sleep").arg("999").spawn().unwrap();
    let attempts = [
        "open(here + 'private.txt').read()".to_owned(),
        "os.listdir(here)".to_owned(),
        "open(here + 'new.txt', 'w')".to_owned(),
        "os.truncate(here + 'private.txt', 6)".to_owned(),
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
        "open(f'/proc/{other}/environ').read()".to_owned(),
        "resource.prlimit(other, resource.RLIMIT_CORE, (0, 0))".to_owned(),
        // PTRACE_SEIZE of its own child, which Yama allows.
        "assert ctypes.CDLL(None).ptrace(0x4206, subprocess.Popen(['sleep', '9']).pid, 0, 0) == 0"
            .to_owned(),
    ];
    let tries: String = attempts
        .iter()
        .map(|attempt| format!("try:\n    {attempt}; log('+')\nexcept Exception: log('-')\n"))
        .collect();
    let prelude =
        "import ctypes, os, resource, signal, socket, subprocess, sys\nlog = sys.stderr.write";
    place.write(
        "a.py",
        format!(
            "{prelude}\nhere, other = '{}', {}\nopen('own.txt', 'w').write('fine')\n{tries}",
            place.path("").display(),
            bystander.id()
        ),
    );
    let [open, closed] = ["", "--sandbox"]
        .map(|flag| place.run(&format!("{SAMPLE} a.py {flag}")).last("case")["stderr"].clone());
    bystander.kill().unwrap();
    bystander.wait().unwrap();
    assert_eq!([open, closed], ["+", "-"].map(|sign| sign.repeat(attempts.len())));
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
        place.run(&format!("{SAMPLE} {name} --sandbox")).exits(1).says("Permission denied");
    }
    place.shell(&format!("mkdir folder; cp a.cpp folder; ln -s ../answer.txt folder; colloq {SAMPLE} folder --sandbox")).refuses("this link leaves");
    place
        .shell(&format!("ln -s a.cpp b.cpp; colloq {SAMPLE} b.cpp --sandbox"))
        .refuses("this link may lead");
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
    place.run(&format!("{SAMPLE} a.cpp a.rs a.java a.py --sandbox")).exits(0);
    assert_eq!(processes_with(&mark), 0);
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
        .refuses("cannot enforce --sandbox");
}
