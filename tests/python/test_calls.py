import dataclasses
import json
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import colloq
import pytest
from colloq import Input, Source, _flags
from conftest import EXAMPLES, needs

JUDGE = """from colloq.judge import *
n = size(1, 1000)
say(n)
while query("?", limit=3):
    say(0)
answer(2 * n)
score(n)
"""
RIGHT = Source("print('!', 2 * int(input()))", "python")
WRONG = Source("n = int(input())\nprint('!', 2 * n if n < 40 else [][n])", "python")


@pytest.fixture(autouse=True)
def judge(place):
    Path("judge.py").write_text(JUDGE)


def test_a_result_has_every_field_of_the_records():
    result = colloq.run(
        "primes", EXAMPLES / "primes.py", keep_going=True, time_limit=9.5
    )
    assert (result.verdict, result.score, result.passed) == ("AC", None, 32)
    assert [own.cases for own in result.solutions] == [result.cases]
    records = [json.loads(line) for line in result.jsonl.splitlines()]
    cases = [{"type": "case", **dataclasses.asdict(own)} for own in result.cases]
    assert records == [*cases, result.summary]


def test_a_rejection_is_a_result_and_its_repeat_command_works():
    result = colloq.run("judge.py", WRONG, time_limit=9)
    case = result.cases[-1]
    assert (result.verdict, case.verdict) == ("RE", "RE")
    assert case.location.endswith("solution.py:2") and "IndexError" in case.finding
    again = subprocess.run(case.repeat, shell=True, capture_output=True, check=False)
    assert again.returncode == 1 and b"IndexError" in again.stdout

    broken = colloq.run("judge.py", Source(b"int main( {", "c"))
    assert (broken.verdict, broken.cases) == ("CE", []) and "error" in broken.message
    Path("judge.py").write_text(JUDGE + "1 / 0")
    assert colloq.run("judge.py", RIGHT).verdict == "JE"


@pytest.mark.parametrize(
    "solutions, flags, words",
    [
        (["missing.cpp"], {}, "^cannot read missing.cpp"),
        ([RIGHT], {"time_limit": -1}, "^invalid value '-1' for '--time-limit"),
        ([RIGHT], {"keep_goin": True}, "did you mean `keep_going`"),
        ([RIGHT], {"timeout": 3}, "did you mean `time_limit`"),
        ([[RIGHT]], {}, "each solution is an argument"),
        ([RIGHT], {"watch": True}, "no keyword `watch`"),
        ([RIGHT], {"seed": {1}}, "expected a text"),
        ([Source("", "cobol")], {}, "`cobol` is unknown"),
        ([Source("", "c", "../a.c")], {}, "a file's name alone"),
        ([Source("", "cpp17"), RIGHT], {}, "one `lang`"),
        (["import sys\nprint(1)"], {}, "Source"),
        (["a\0b"], {}, "null"),
        ([RIGHT], {"input": []}, "`input` is an empty list"),
        ([colloq.REFERENCE], {}, "only a built-in problem"),
        ([colloq.REFERENCE, RIGHT], {}, "must be the only solution"),
    ],
)
def test_a_wrong_call_raises(solutions, flags, words):
    with pytest.raises(colloq.Error, match=words):
        colloq.run("judge.py", *solutions, **flags)


def test_the_reference_solver_is_judged_only_on_request():
    for call, flags in (colloq.run, {"case": "sample"}), (colloq.stress, {"cases": 2}):
        for nothing in {}, {"command": []}:
            with pytest.raises(colloq.Error, match="was given no solution"):
                call("primes", *[], **flags, **nothing)
        result = call("primes", colloq.REFERENCE, **flags)
        assert (result.verdict, result.solutions[0].solution) == ("AC", "reference")
        assert list(result.hashes) == ["judge", "cases", "limits"]


def test_a_case_can_be_in_a_set():
    cases = colloq.run("primes", colloq.REFERENCE, case="sample").cases
    assert len({*cases, *cases}) == 1


def test_the_keywords_are_the_flags_of_the_command():
    for verb, keywords in _flags.KEYWORDS.items():
        words = [sys.executable, "-m", "colloq", verb, "-h"]
        flags = re.findall(
            r"(?m)^  (?:-., |    )--([a-z-]+)",
            subprocess.check_output(words, text=True),
        )
        ours = {own.rstrip("_").replace("_", "-") for own in keywords}
        assert set(flags) - ours <= {"help", "json", "stop-at-eof", "verbose", "watch"}
        assert ours - set(flags) == (set() if verb == "verify" else {"command"})


def test_sources_paths_and_commands():
    text = '#include <cstdio>\nint main() { int n; scanf("%d", &n); printf("! %d\\n", K * n); }'
    flags = {"cases": 3, "time_limit": 9}
    assert (
        colloq.run("judge.py", Source(text, "cpp17"), define="K=2", **flags).verdict
        == "AC"
    )
    Path("-a.py").write_text(RIGHT.text)
    assert (
        colloq.run("judge.py", command=[sys.executable, "./-a.py"], **flags).verdict
        == "AC"
    )
    both = colloq.run(Path("judge.py"), "-a.py", Source("echo ! 0", "bash"), **flags)
    rows = [(own.verdict, len(own.cases)) for own in both.solutions]
    assert (both.verdict, rows) == ("WA", [("AC", 3), ("WA", 1)])
    assert both.solutions[0].score == sum(own.size for own in both.solutions[0].cases)


def test_stress_and_verify():
    found = colloq.stress("judge.py", WRONG, seed=1, for_="1m")
    assert (found.verdict, found.cases[0].size, found.summary["flaky"]) == (
        "RE",
        40,
        False,
    )

    Path("judge.py").write_text(JUDGE.replace("score(n)", ""))
    Path("a.py").write_text(RIGHT.text)
    Path("b.py").write_text(WRONG.text)
    export = "export judge.py a.py b.py --as icpc --cases 3 --for 0.3"
    subprocess.run([sys.executable, "-m", "colloq", *export.split()], check=True)
    result = colloq.verify("package", quick=True, time_limit=9)
    rows = [(own.expected, own.verdict, own.matches) for own in result.solutions]
    assert rows == [("accepted", "AC", True), ("run_time_error", "RE", True)]


def test_a_case_arrives_before_the_next_has_ended(place):
    waits = f"read n; while [ $n != 1 -a ! -e '{place}/go' ]; do sleep 0.01; done; echo ! $((2 * n))"
    result = colloq.run(
        "judge.py",
        Source(waits, "bash"),
        cases=3,
        time_limit=30,
        on_case=lambda _: Path("go").touch(),
    )
    assert (result.verdict, len(result.cases)) == ("AC", 3)


def test_the_example_in_the_docs():
    page = (EXAMPLES.parent / "docs/python.md").read_text()
    Path("my.cpp").write_text((EXAMPLES / "primes.cpp").read_text())
    example = page.split("```python file=grade.py")[1].split("```")[0]
    printed = subprocess.check_output([sys.executable, "-c", example], text=True)
    assert printed.startswith("AC 32 ") and "expected 3" in printed


def test_the_reward_function_in_the_docs(tmp_path, monkeypatch):
    page = (EXAMPLES.parent / "docs/grading.md").read_text()
    example = page.split("```python file=reward.py")[1].split("```")[0]
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    ran = subprocess.run(
        [sys.executable, "-c", example], capture_output=True, text=True, check=False
    )
    needs("a kernel that can enforce the sandbox", "cannot enforce" not in ran.stderr)
    assert ran.stdout == "1.0 0.5 0.0\n", ran.stderr
    assert os.listdir() == ["judge.py"] and not os.listdir(temporary)


@pytest.mark.parametrize("no_save", [False, True])
def test_everything_can_be_text(no_save):
    judge = Source('cat "$1"; read a; echo $a > "$2"', "bash")
    checker = Source('[ "$(cat "$2")" = "$(cat "$3")" ]', "bash")
    double = Source("read n; echo $((2 * n))", "bash")
    flags = {"dialect": "compare", "checker": checker, "no_save": no_save}
    cases = [Input("4\n", "8\n"), Input(b"5\r\n", answer="11", name="odd")]
    result = colloq.run(judge, double, input=cases, **flags)
    assert [(case.case, case.verdict) for case in result.cases] == [
        ("1", "AC"),
        ("odd", "WA"),
    ]
    failure = result.cases[1]
    assert failure.dialogue == ["< 5", "> 10"]
    assert (failure.repeat is None, failure.input is None) == (no_save, no_save)
    assert os.path.exists(".colloq") != no_save

    generator = Source('echo "$2"', "bash")
    flags.update(generator=generator, reference=double, cases=2)
    first = colloq.run(judge, double, **flags)
    assert (first.verdict, first.passed) == ("AC", 2)
    # The records of two calls name the same problem, and the judge is not built again.
    builds = Path(os.environ["COLLOQ_CACHE_DIR"], "builds")
    entries = sorted(builds.iterdir())
    second = colloq.run(judge, command=["sh", "-c", double.text], **flags)
    assert (second.judge, second.hashes) == (first.judge, first.hashes)
    assert sorted(builds.iterdir()) == entries


def test_a_bare_text_is_refused_with_its_wrapper():
    with pytest.raises(colloq.Error, match=r"Source\(text, lang\)"):
        colloq.run(JUDGE, RIGHT)
    with pytest.raises(colloq.Error, match=r"Input\(text\)"):
        colloq.run("judge.py", RIGHT, input=["4\n"])
    with pytest.raises(colloq.Error, match="extension"):
        colloq.run(Source("int main() {}", "cpp17"), RIGHT)


def test_a_judge_that_is_run_by_itself_says_how_to_run_it():
    ran = subprocess.run([sys.executable, "judge.py"], capture_output=True, check=False)
    assert ran.returncode == 1 and ran.stderr.startswith(b"this is a judge; colloq")


def test_many_threads():
    def verdict(number):
        solution = [RIGHT, WRONG][number % 2]
        return colloq.run(
            "judge.py", solution, cases=3, seed=number // 4, time_limit=30
        ).verdict

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(verdict, range(32))) == ["AC", "RE"] * 16


def processes_with(mark):
    def has_mark(path):
        try:
            return mark.encode() in path.read_bytes()
        except OSError:
            return False

    return sum(map(has_mark, Path("/proc").glob("[0-9]*/cmdline")))


def eventually(has_happened):
    began = time.monotonic()
    while not has_happened():
        assert time.monotonic() - began < 90
        time.sleep(0.02)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_caller_leaves_nothing(how, tmp_path):
    mark = f"999.{os.getpid()}{how.value}"
    Path("a.sh").write_text(f"sleep {mark}")
    (temporary := tmp_path / "temporary").mkdir()
    # A shell's background job inherits an ignored SIGINT.
    call = """import colloq, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
colloq.run('judge.py', 'a.sh', wall_limit=999)"""
    caller = subprocess.Popen(
        [sys.executable, "-c", call], env={**os.environ, "TMPDIR": temporary}
    )
    eventually(lambda: processes_with(mark))
    caller.send_signal(how)
    assert caller.wait(timeout=120) == -how
    if how == signal.SIGKILL:
        eventually(lambda: not any(temporary.iterdir()))
    assert (processes_with(mark), list(temporary.iterdir())) == (0, [])
