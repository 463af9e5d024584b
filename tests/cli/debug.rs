//! `debug`, with real debuggers. Those that use the terminal run in tmux.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::support::{DOUBLING, Place, ROOT, Ran, eventually, needs};
use crate::terminal::Terminal;

/// Its limits are so short that a second at a breakpoint would pass them, even those of a debug build.
const JUDGE: &str = "# time limit: 10 ms
from colloq.judge import *
n = size(1, 99)
say(n)
while query('?'):
    say(read_int(1, 99) + 100)
answer(2 * n)";

const C: &str = "#include <stdio.h>
int main() {
    int n, reply;
    scanf(\"%d\", &n);
    printf(\"? %d\\n\", n); fflush(stdout);
    scanf(\"%d\", &reply);
    printf(\"! %d\\n\", 2 * n); fflush(stdout);
    return 0;
}";

const PYTHON: &str = "import sys
n = int(input())
print('?', n, flush=True)
reply = int(sys.stdin.readline())
print('!', 2 * n, flush=True)
";

fn place(name: &str, source: &str) -> Place {
    Place::with(&[("judge.py", JUDGE), (name, source), ("1.in", "21\n")])
}

/// Runs `debug` with these commands as its stdin.
fn scripted(place: &Place, arguments: &str, commands: &[&str]) -> Ran {
    place.write("commands", commands.join("\n") + "\n");
    let commands = File::open(place.path("commands")).unwrap();
    Ran::of(place.colloq(&format!("debug {arguments}")).stdin(commands))
}

#[test]
fn gdb_stays_at_a_breakpoint_past_every_limit() {
    needs!("tmux", "gdb", "gcc", "python3");
    let terminal = Terminal::open(place("a.c", C), "colloq debug judge.py a.c -i 1.in");
    terminal.answers("(gdb)", "break 7");
    terminal.answers("(gdb)", "run");
    terminal.shows("The solution is running already");
    terminal.answers("(gdb)", "continue");
    terminal.shows("< 121");
    terminal.answers("(gdb)", "shell sleep 3");
    terminal.answers("(gdb)", "print reply");
    terminal.shows("$1 = 121");
    terminal.answers("(gdb)", "continue");
    assert!(terminal.shows("status 0").contains("the answer is right"));
}

#[test]
fn ctrl_c_shows_gdb_where_a_deadlock_waits_and_quitting_gives_no_verdict() {
    needs!("tmux", "gdb", "gcc", "python3");
    let source = C.replacen("fflush(stdout);", "fputs(\"asked\\n\", stderr);", 1);
    let terminal = Terminal::open(place("a.c", &source), "colloq debug judge.py a.c -i 1.in");
    terminal.answers("(gdb)", "continue");
    terminal.shows("# asked");
    terminal.keys(&["C-c"]);
    terminal.shows("SIGINT");
    terminal.answers("(gdb)", "backtrace -1");
    terminal.shows("in main () at");
    terminal.answers("(gdb)", "quit");
    let screen = terminal.shows("status 2");
    assert!(screen.contains("there is no verdict") && !screen.contains("WA"), "{screen}");
}

#[test]
fn lldb_has_the_dialogue_too() {
    needs!("tmux", "lldb", "gcc", "python3");
    let call = "colloq debug judge.py a.c -i 1.in --debugger lldb";
    let terminal = Terminal::open(place("a.c", C), call);
    terminal.shows("one-shot breakpoint");
    terminal.answers("(lldb)", "b 7");
    terminal.shows("Breakpoint 2");
    terminal.answers("(lldb)", "continue");
    terminal.shows("breakpoint 2.1");
    terminal.keys(&["p reply", "Enter"]);
    terminal.shows(" 121\n(lldb)");
    terminal.keys(&["continue", "Enter"]);
    terminal.shows("exited with status = 0");
    terminal.keys(&["quit", "Enter"]);
    terminal.shows("status 0");
}

#[test]
fn pdb_keeps_off_the_dialogue_and_ctrl_c_reaches_it_in_a_read() {
    needs!("tmux", "python3");
    let source = PYTHON.replacen("flush=True)", "); print('asked', file=sys.stderr)", 1);
    let terminal = Terminal::open(place("a.py", &source), "colloq debug judge.py a.py -i 1.in");
    terminal.answers("(Pdb)", "print('not', 'for the judge')");
    terminal.shows("not for the judge");
    terminal.answers("(Pdb)", "continue");
    terminal.shows("# asked");
    terminal.keys(&["C-c"]);
    terminal.shows("Interrupted.");
    terminal.answers("(Pdb)", "!import time; time.sleep(3); sys.__stdout__.flush()");
    terminal.shows("< 121");
    terminal.answers("(Pdb)", "continue");
    assert!(terminal.shows("status 0").contains("the answer is right"));
}

#[test]
fn a_rejected_solution_can_still_be_examined() {
    needs!("tmux", "gdb", "gcc", "python3");
    let place = place("a.c", &C.replace("2 * n", "3 * n"));
    let terminal = Terminal::open(place, "colloq debug judge.py a.c -i 1.in");
    terminal.answers("(gdb)", "break 8");
    terminal.answers("(gdb)", "continue");
    terminal.shows("[the judge has ended with WA");
    // Any other solution is stopped a tenth of a second after its rejection.
    terminal.keys(&["shell sleep 1", "Enter", "print n * 1000", "Enter"]);
    terminal.shows("= 21000");
    terminal.answers("(gdb)", "quit");
    let screen = terminal.shows("status 1");
    assert!(!screen.contains("SIGKILL"), "{screen}");
}

#[test]
fn a_crash_stops_in_the_debugger() {
    needs!("gdb", "gcc", "python3");
    let place = place("crash.c", &C.replace("return 0", "static int a[2]; return a[n - 19]"));
    scripted(&place, "judge.py crash.c -i 1.in", &["continue", "backtrace -1", "continue"])
        .exits(1)
        .says("Program received signal SIGABRT")
        .says("in main () at");
    place.write("crash.py", PYTHON.replace("2 * n", "n // 0"));
    scripted(&place, "judge.py crash.py -i 1.in", &["continue", "p reply * 1000"])
        .exits(1)
        .says("ZeroDivisionError")
        .says("121000")
        .says("RE: ");
}

#[test]
fn breakpoints_last_when_the_judge_restarts_the_solution() {
    needs!("gdb", "rustc", "python3");
    let source = "fn main() {
        let line = std::io::stdin().lines().next().unwrap().unwrap();
        let (role, text) = line.split_once(' ').unwrap();
        if role == \"send\" { return println!(\"{:030b}\", text.parse::<u32>().unwrap()); }
        let x = u32::from_str_radix(text, 2).unwrap();
        std::hint::black_box(x);
        println!(\"{}\", x.min((1 << 30) - 1 - x));\n}";
    let twice = format!("{ROOT}/examples/twice");
    let place = Place::with(&[("a.rs", source)]);
    place
        .shell(&format!("cp '{twice}'/*.py . && colloq gen judge.py --family low --size 77 > 1.in"))
        .exits(0);
    scripted(&place, "judge.py right.py -i 1.in", &["break 6", "c", "c", "p role", "c"])
        .exits(0)
        .says("started the solution again")
        .says("'receive'");

    needs!("tmux");
    let terminal = Terminal::open(place, "colloq debug judge.py a.rs -i 1.in");
    terminal.answers("(gdb)", "break 6");
    terminal.answers("(gdb)", "continue");
    terminal.shows("started the solution again");
    terminal.answers("(gdb)", "continue");
    terminal.answers("(gdb)", "print role");
    terminal.shows("$1 = \"receive\"");
    terminal.answers("(gdb)", "continue");
    terminal.shows("status 0");
}

#[test]
fn the_last_failure_is_taken_from_run_or_stress_for_each_kind_of_judge() {
    needs!("python3");
    let place = place("a.py", &PYTHON.replace("2 * n", "2 * n + (n > 6)"));
    place.write("judge.py", JUDGE.replace("10 ms", "9 s"));
    place.run("debug judge.py a.py").refuses("no failure of a.py against judge.py is saved");
    place.run("stress judge.py a.py").exits(1);
    scripted(&place, "judge.py a.py", &["c"]).exits(1).says("the last failure").says("expected 14");
    place.run("run judge.py a.py -i 1.in").exits(1);
    scripted(&place, "judge.py a.py", &["c"]).exits(1).says("expected 42");

    place.run("run primes a.py").exits(1);
    scripted(&place, "primes a.py", &["break 3", "c", "p n * 1000"]).exits(2).says("5000");

    place.write("right.py", PYTHON);
    place.run("export judge.py right.py --as icpc --cases 5 --for 0.01 -o package").exits(0);
    let failed = place.run("run package a.py --json").exits(1).last("case");
    scripted(&place, "package a.py", &["c"]).exits(1).says(failed["case"].as_str().unwrap());
    scripted(&place, "package right.py --case sample/1", &["c"]).exits(0);

    // The trial plays for an unknown interactor must not open the debugger.
    place.write("judge.sh", DOUBLING);
    place.write("double.py", "print(2 * int(input()))");
    let ran = scripted(&place, "judge.sh double.py", &["c"]).exits(0);
    assert_eq!(ran.stdout.matches("is stopped in pdb").count(), 1, "{ran:#?}");
}

#[test]
fn what_cannot_be_debugged_is_refused_with_the_way_out() {
    needs!("python3");
    let place = place("a.sh", "read n");
    place.run("debug judge.py a.sh -i 1.in").says("no debugger for bash").refuses("--print-input");
    place.write("a.py", "import sys\nprint(int(input()) + 1 if sys.argv[1] == '0' else 12)");
    place.run("debug judge.py a.py -i 1.in --debugger gdb").refuses("Python runs under pdb");
    place.run("debug a.py judge.py -i 1.in").refuses("this is a judge");
    place.write("manager.sh", crate::cms::MANAGER);
    place.run("debug manager.sh a.py --dialect cms --processes 2 -i 1.in").refuses("--attach");

    place.write("without/debugpy.py", "raise ImportError");
    let mut command = place.colloq("debug judge.py a.py -i 1.in --attach");
    Ran::of(command.env("PYTHONPATH", place.path("without"))).refuses("pip install debugpy");
}

/// A running `debug --attach`, whose output goes to the file `log`.
struct AwaitingAttach<'a> {
    place: &'a Place,
    child: Child,
}

impl<'a> AwaitingAttach<'a> {
    fn start(place: &'a Place, arguments: &str) -> Self {
        let log = File::create(place.path("log")).unwrap();
        let mut command = place.colloq(&format!("debug {arguments} --attach"));
        Self { place, child: command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap() }
    }

    /// Waits until colloq has printed `count` numbers after these words, and returns them.
    fn numbers_after(&self, words: &str, count: usize) -> Vec<String> {
        eventually(words, || self.place.read("log").matches("Ctrl-C quits").count() >= count);
        let digits = |rest: &str| rest.chars().take_while(char::is_ascii_digit).collect();
        self.place.read("log").split(words).skip(1).map(digits).collect()
    }

    fn status(&mut self) -> Option<i32> {
        eventually("colloq's end", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().code()
    }
}

impl Drop for AwaitingAttach<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn another_debugger_attaches_to_each_process_by_its_id() {
    needs!("gdb", "gcc");
    let source = "#include <stdio.h>\nint main(int count, char **words) { int n; scanf(\"%d\", &n);
        printf(\"%d\\n\", words[1][0] == '0' ? n + 1 : 2 * n); }";
    let place =
        Place::with(&[("manager.sh", crate::cms::MANAGER), ("a.c", source), ("1.in", "5\n")]);
    let call = "manager.sh a.c --dialect cms --processes 2 -i 1.in";
    let mut colloq = AwaitingAttach::start(&place, call);
    for id in colloq.numbers_after("Process ", 2) {
        // gdb waits until colloq has lifted its own stop, as a person at an editor would have. The
        // sign of that is a pending SIGCONT, which is bit 17 of the mask.
        let is_lifted = format!("grep -q '^ShdPnd:.*2....$' /proc/{id}/status");
        let gdb = format!(
            "gdb -batch -p {id} -ex \"shell until {is_lifted}; do sleep 0.02; done\" \
             -ex 'break main' -ex continue -ex detach"
        );
        place.shell(&gdb).exits(0).says("Breakpoint 1, main (count=2");
    }
    assert_eq!(colloq.status(), Some(0), "{}", place.read("log"));

    let mut colloq = AwaitingAttach::start(&place, call);
    let ids = colloq.numbers_after("Process ", 2);
    crate::support::signal(&colloq.child, rustix::process::Signal::INT);
    assert_eq!(colloq.status(), Some(130));
    assert!(ids.iter().all(|id| !std::path::Path::new("/proc").join(id).exists()));
}

/// The editor's side of the Debug Adapter Protocol.
struct EditorConnection(BufReader<TcpStream>);

impl EditorConnection {
    fn send(&mut self, command: &str, arguments: Value) {
        let request =
            json!({"seq": 1, "type": "request", "command": command, "arguments": arguments});
        let body = request.to_string();
        write!(self.0.get_mut(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    /// Reads up to the event or the response of this name, and returns its body.
    fn wait_for(&mut self, name: &str) -> Value {
        loop {
            let mut head = String::new();
            while !head.ends_with("\r\n\r\n") {
                assert!(self.0.read_line(&mut head).unwrap() > 0, "no `{name}` came");
            }
            let mut body = vec![0; head.trim().rsplit(' ').next().unwrap().parse().unwrap()];
            self.0.read_exact(&mut body).unwrap();
            let message: Value = serde_json::from_slice(&body).unwrap();
            if message["event"] == name || message["command"] == name {
                return message["body"].clone();
            }
        }
    }
}

#[test]
fn an_editor_stops_a_python_solution_through_debugpy() {
    needs!("debugpy");
    let place = place("a.py", PYTHON);
    let python = which::which("debugpy").unwrap().canonicalize().unwrap().with_file_name("python3");
    place.script("bin/python3", &format!("exec '{}' \"$@\"", python.display()));
    let mut colloq = AwaitingAttach::start(&place, "judge.py a.py -i 1.in");
    let port = &colloq.numbers_after("127.0.0.1:", 1)[0];
    let stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
    stream.set_read_timeout(Some(std::time::Duration::from_secs(90))).unwrap();
    let mut editor = EditorConnection(BufReader::new(stream));
    editor.send("initialize", json!({"adapterID": "debugpy"}));
    editor.send("attach", json!({"justMyCode": true}));
    editor.wait_for("initialized");
    let source = json!({"path": place.path("a.py")});
    editor.send("setBreakpoints", json!({"source": source, "breakpoints": [{"line": 5}]}));
    editor.wait_for("setBreakpoints");
    editor.send("configurationDone", json!({}));
    let thread = editor.wait_for("stopped")["threadId"].clone();
    editor.send("stackTrace", json!({"threadId": thread}));
    let frame = editor.wait_for("stackTrace")["stackFrames"][0]["id"].clone();
    editor.send("evaluate", json!({"expression": "reply", "frameId": frame}));
    assert_eq!(editor.wait_for("evaluate")["result"], "121");
    editor.send("continue", json!({"threadId": thread}));
    assert_eq!(colloq.status(), Some(0), "{}", place.read("log"));
}

#[test]
fn an_acceptance_says_that_the_limits_were_not_judged() {
    needs!("python3");
    let source = format!(
        "import code\ndef dive(n): return n and dive(n - 1)\ndive(990 + code.ZERO)\n{PYTHON}"
    );
    let place = place("a/main.py", &source);
    place.write("a/code.py", "ZERO = 0");
    scripted(&place, "judge.py a/main.py -i 1.in", &["continue"])
        .exits(0)
        .says("memory were not judged");
}

#[test]
fn pdb_stops_at_a_crash_in_a_thread() {
    needs!("python3");
    let source = "import threading\ndef main(): n = int(input()); n // 0\nthreading.Thread(target=main).start()";
    scripted(
        &place("a.py", source),
        "judge.py a.py -i 1.in",
        &["continue", "p n * 1000", "continue"],
    )
    .says("21000");
}

#[test]
fn a_judge_that_outlives_the_solution_is_given_up() {
    needs!("python3");
    let place = place("a.py", "print(1)");
    place.write(
        "judge.py",
        "from colloq.judge import *\nsize(1, 99)\nread()\nimport time\ntime.sleep(9999)",
    );
    let call = "judge.py a.py -i 1.in";
    scripted(&place, call, &["continue"]).exits(3).says("has not ended within");
}

#[test]
fn gdb_ends_when_colloq_is_told_to() {
    needs!("tmux", "gdb", "gcc", "python3");
    let terminal = Terminal::open(place("a.c", C), "colloq debug judge.py a.c -i 1.in");
    // The shell's parent is gdb, whose parent is colloq.
    terminal
        .answers("(gdb)", "shell echo gdb $PPID is here; kill $(cut -d' ' -f4 /proc/$PPID/stat)");
    let screen = terminal.shows("status 143");
    let gdb = screen.lines().find_map(|line| line.strip_prefix("gdb ")?.strip_suffix(" is here"));
    assert!(!std::path::Path::new(&format!("/proc/{}", gdb.unwrap())).exists());
}
