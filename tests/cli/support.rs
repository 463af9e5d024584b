//! A folder to work in, and the results of running colloq there.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::Value;

pub const COLLOQ: &str = env!("CARGO_BIN_EXE_colloq");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// An interactor that says 500, and accepts its double. It answers `?` with 0.
pub const DOUBLING: &str =
    "echo 500; read a; [ \"$a\" = '?' ] && echo 0 && read a; [ \"$a\" = 1000 ]";

/// Leaves the test, saying so, unless all these programs are installed.
macro_rules! needs {
    ($($tool:expr),+) => {
        $(if !$crate::support::has($tool, which::which($tool).is_ok()) {
            return;
        })+
    };
}
pub(crate) use needs;

pub fn has(what: &str, is_there: bool) -> bool {
    if !is_there {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "CI needs {what}");
        skip(&format!("it needs {what}"));
    }
    is_there
}

pub fn skip(reason: &str) {
    let test = std::thread::current();
    // Past the harness, which hides what a passing test prints.
    let line = format!("skipped {}: {reason}\n", test.name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// `tests/programs/actor.c`, built.
pub fn actor() -> &'static str {
    static ACTOR: LazyLock<String> = LazyLock::new(|| {
        let folder = std::path::absolute(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let named = |name: &str| format!("{}{EXE_SUFFIX}", folder.join(name).display());
        let (path, draft) = (named("actor"), named(&format!("actor-{}", std::process::id())));
        let source = format!("{ROOT}/tests/programs/actor.c");
        assert!(
            Command::new("gcc")
                .args(["-O1", "-std=gnu11", "-pthread", &source, "-o", &draft])
                .status()
                .unwrap()
                .success()
        );
        fs::rename(draft, &path).unwrap();
        path
    });
    &ACTOR
}

/// Its name has a space and an accent, so every test has them in its paths.
pub struct Place(tempfile::TempDir);

impl Place {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("caf\u{e9} test ").tempdir().unwrap())
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let place = Self::new();
        files.iter().for_each(|(name, text)| place.write(name, text));
        place
    }

    /// One with [`DOUBLING`] as `judge.sh`, and a solution.
    pub fn doubling(name: &str, source: &str) -> Self {
        Self::with(&[("judge.sh", DOUBLING), (name, source)])
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    #[cfg(unix)]
    pub fn script(&self, name: &str, body: &str) {
        use std::os::unix::fs::PermissionsExt;
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Has problemtools and BAPCtools run Python programs with CPython. They ask for PyPy, which takes
    /// several times as long to start.
    #[cfg(unix)]
    pub fn use_cpython_for_pypy(&self) {
        // BAPCtools makes `python3` another name for `pypy3`, so the script needs the whole path.
        let python = self.shell("python3 -c 'import sys; print(sys.executable)'").exits(0).stdout;
        self.script("bin/pypy3", &format!("exec {} \"$@\"", shell_words::quote(python.trim_end())));
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(
            &fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}")),
        )
        .into_owned()
    }

    /// The file that a field of a record names.
    pub fn saved(&self, field: &Value) -> String {
        self.read(field.as_str().expect("a path"))
    }

    /// A command that finds the colloq under test on its PATH, and none of the user's settings.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let own = [self.path("bin"), Path::new(COLLOQ).parent().unwrap().to_owned()];
        let path = std::env::join_paths(
            own.into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())),
        );
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).stdin(Stdio::null()).env("PATH", path.unwrap());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
            .env("COLLOQ_CACHE_DIR", self.path(".cache"))
            .env("XDG_CONFIG_HOME", self.path(".config"));
        command.env("PYTHONUNBUFFERED", "1").env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command.env("COLLOQ_PORTABLE", if crate::SEES_WAITS { "0" } else { "1" });
        command
    }

    /// colloq with these arguments, split as a shell would.
    pub fn colloq(&self, arguments: &str) -> Command {
        let mut command = self.command(COLLOQ);
        command.args(shell_words::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.colloq(arguments))
    }

    pub fn shell(&self, script: &str) -> Ran {
        Ran::of(self.command("bash").args(["-c", script]))
    }

    /// One actor's script as the interactor, against another's as the solution.
    pub fn duel(&self, judge: &str, solution: &str, flags: &str) -> Ran {
        let mut command = self.colloq(&format!("run --json {flags}"));
        Ran::of(command.args([actor(), "--judge-arg", judge, "--", actor(), solution]))
    }
}

/// A command that hangs fails its test, instead of holding up all the others.
fn output_within_limit(command: &mut Command) -> std::process::Output {
    let child = command.spawn().unwrap();
    let id = child.id().to_string();
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait_with_output().unwrap()));
    receiver.recv_timeout(Duration::from_secs(900)).unwrap_or_else(|_| {
        let words: &[&str] =
            if cfg!(windows) { &["taskkill", "/f", "/pid"] } else { &["kill", "-9"] };
        let _ = Command::new(words[0]).args(&words[1..]).arg(id).status();
        panic!("{command:?} hangs");
    })
}

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = output_within_limit(command);
        let text = |bytes| String::from_utf8(bytes).expect("output is UTF-8");
        let ran = Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        };
        assert!(!ran.stderr.contains("panicked"), "{ran:#?}");
        ran
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.stdout.contains(words) || self.stderr.contains(words),
            "no `{words}` in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// A refusal: status 2, and these words on stderr.
    #[track_caller]
    pub fn refuses(self, words: &str) {
        assert!(self.stderr.contains(words), "no `{words}` in:\n{}\n{}", self.stdout, self.stderr);
        self.exits(2);
    }

    pub fn records(&self, kind: &str) -> Vec<Value> {
        let all = self
            .stdout
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).expect("stdout is JSON Lines"));
        all.filter(|record| record["type"] == kind).collect()
    }

    #[track_caller]
    pub fn last(&self, kind: &str) -> Value {
        self.records(kind).pop().unwrap_or_else(|| panic!("no {kind} record in {self:#?}"))
    }

    /// The last case's record, which has this verdict and these words in its message.
    #[track_caller]
    pub fn rules(&self, verdict: &str, words: &str) -> Value {
        let record = self.last("case");
        assert!(
            record["verdict"] == verdict && record["message"].as_str().unwrap().contains(words),
            "expected {verdict} `{words}`: {record:#}"
        );
        record
    }

    /// Each submission of `verify`, as `NAME VERDICT MATCHES SCORE`.
    pub fn labels(&self) -> Vec<String> {
        let row = |record: &Value| {
            ["solution", "verdict", "matches", "score"]
                .map(|field| record[field].to_string().replace('"', ""))
                .join(" ")
        };
        self.records("solution").iter().map(row).collect()
    }
}

/// Waits for something that must happen. The limit only keeps a failing test from hanging.
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let began = Instant::now();
    while !has_happened() {
        assert!(began.elapsed() < Duration::from_secs(90), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// How many processes have this text in their arguments.
pub fn processes_with(mark: &str) -> usize {
    let arguments = fs::read_dir("/proc")
        .unwrap()
        .filter_map(|entry| fs::read(entry.ok()?.path().join("cmdline")).ok());
    arguments.filter(|arguments| String::from_utf8_lossy(arguments).contains(mark)).count()
}

#[cfg(unix)]
pub fn signal(child: &std::process::Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

/// A text as other editors and systems would have saved it.
pub fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    vec![
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        marked.into(),
        crlf.into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
        format!("\n{}", text.replace('\n', " \n\n")).into(),
    ]
}
