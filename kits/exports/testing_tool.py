# The testing tool. It starts this file again as an ICPC interactor, starts the solution, and
# carries the lines between the two.
import argparse
import contextlib
import os
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, NoReturn

# With this variable set, the file is the judge and not the tool.
_JUDGE_VARIABLE = "COLLOQ_TOOL_IS_JUDGE"
# The exit statuses of the judge.
_JUDGE_ACCEPTS, _JUDGE_REJECTS = 42, 43
# After a rejection, the solution has this many seconds to end.
_GRACE = 0.5


def _end_tool(status: int, message: str) -> NoReturn:
    print(message, file=sys.stderr if status == 2 else sys.stdout, flush=True)
    sys.exit(status)


class _Relay(threading.Thread):
    """Carries one side's output to the other side, and shows it."""

    def __init__(self, source: IO[bytes], target: IO[bytes], mark: str) -> None:
        super().__init__(daemon=True)
        self.source, self.target = source, target
        # What each shown line begins with. Nothing is shown if it is empty.
        self.mark = mark
        self.last_active = time.monotonic()
        self.has_ended = False
        self.start()

    def run(self) -> None:
        unshown = b""
        while data := os.read(self.source.fileno(), 1 << 16):
            self.last_active = time.monotonic()
            if self.mark:
                *lines, unshown = (unshown + data).split(b"\n")
                self.show(lines)
            # The other side may have stopped listening, which is judged elsewhere.
            with contextlib.suppress(OSError):
                while data:
                    data = data[os.write(self.target.fileno(), data) :]
        self.show([unshown] if unshown else [])
        self.has_ended = True
        with contextlib.suppress(OSError):
            self.target.close()

    def show(self, lines: list[bytes]) -> None:
        for line in lines:
            text = line.decode("ascii", "replace").rstrip("\r")
            printable = "".join(c if " " <= c <= "~" else "?" for c in text)
            os.write(1, f"{self.mark} {printable}\n".encode())


def _play_pass(case: Path, feedback: Path, options: argparse.Namespace) -> None:
    """Plays one run of the solution. It returns only if the judge accepts that run."""
    pipe = subprocess.PIPE
    try:
        solution = subprocess.Popen(options.command, stdin=pipe, stdout=pipe)
    except OSError as error:
        cause = f"cannot start {options.command[0]}: {error.strerror}"
        _end_tool(
            2, f"Error: {cause}; give a whole command, as `python3 a.py` or `./a.out`"
        )
    judge = subprocess.Popen(
        [sys.executable, __file__, case, os.devnull, feedback],
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.DEVNULL,
        env={**os.environ, _JUDGE_VARIABLE: "1", "PYTHONHASHSEED": "0"},
    )
    assert judge.stdin and judge.stdout and solution.stdin and solution.stdout
    replies = _Relay(judge.stdout, solution.stdin, "" if options.quiet else "<")
    queries = _Relay(solution.stdout, judge.stdin, "" if options.quiet else ">")

    def wait_for(process: "subprocess.Popen[bytes]") -> None:
        while process.poll() is None:
            silence = time.monotonic() - max(replies.last_active, queries.last_active)
            if 0 < options.wait < silence:
                advice = "the solution is too slow, or does not flush its output"
                _end_tool(1, f"Rejected: nothing came for {options.wait:g} s; {advice}")
            time.sleep(0.005)

    try:
        wait_for(judge)
        # A solution that fails only after the judge has rejected it gets the judge's verdict.
        has_ended_first = queries.has_ended
        if judge.returncode == _JUDGE_ACCEPTS:
            wait_for(solution)
        with contextlib.suppress(subprocess.TimeoutExpired):
            solution.wait(_GRACE)
        solution_status = solution.returncode
    finally:
        judge.kill()
        solution.kill()
    replies.join(_GRACE)
    queries.join(_GRACE)

    message = _read_feedback(feedback / "judgemessage.txt")
    if judge.returncode not in (_JUDGE_ACCEPTS, _JUDGE_REJECTS):
        _end_tool(2, f"Error: the case does not fit, or the judge failed: {message}")
    if judge.returncode == _JUDGE_REJECTS:
        if solution_status and has_ended_first:
            message += f"; the solution ended with status {solution_status}"
        _end_tool(1, f"Rejected: {message}")
    if solution_status:
        _end_tool(1, f"Rejected: the solution ended with status {solution_status}")


def _read_feedback(path: Path) -> str:
    return path.read_text("utf-8", "replace").strip() if path.exists() else ""


def _parse_options(time_limit: float) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Tries a solution on one case. The exit status is 0 if it is accepted, "
        "1 if it is rejected, and 2 for any other error. Time and memory are not judged."
    )
    parser.add_argument(
        "-f", dest="case", help="a case file like the sample's (default: the sample)"
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="show no dialogue")
    parser.add_argument(
        "--wait",
        type=float,
        default=max(10.0, 5 * time_limit),
        metavar="SECONDS",
        help="reject after so long a silence; 0 waits for ever (default: %(default)g)",
    )
    parser.add_argument(
        "--print-sample", action="store_true", help="print the sample's case file"
    )
    parser.add_argument("command", nargs=argparse.REMAINDER, help="starts the solution")
    options = parser.parse_args()
    if options.command[:1] == ["--"]:
        del options.command[0]
    if len(options.command) == 1 and not os.path.exists(options.command[0]):
        # The whole command may have been given in quotes.
        options.command = shlex.split(options.command[0], posix=os.name == "posix")
    if not options.command and not options.print_sample:
        parser.error("the command that starts the solution is missing")
    return options


def _read_case(path: str) -> bytes:
    """The case file as UTF-8 with LF, however an editor has saved it."""
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        _end_tool(2, f"Error: cannot read {path}: {error.strerror}")
    is_utf16 = data[:2] in (b"\xff\xfe", b"\xfe\xff")
    text = data.decode("utf-16" if is_utf16 else "utf-8", "replace")
    return "".join(line + "\n" for line in text.splitlines()).encode()


def _main_of_tool(be_judge: Callable[[], None], sample: str, time_limit: float) -> None:
    if os.environ.get(_JUDGE_VARIABLE):
        be_judge()
    options = _parse_options(time_limit)
    if options.print_sample:
        _end_tool(0, sample.rstrip("\n"))
    with tempfile.TemporaryDirectory() as folder:
        feedback = Path(folder)
        case, next_pass = feedback / "case.in", feedback / "nextpass.in"
        case.write_bytes(_read_case(options.case) if options.case else sample.encode())
        _play_pass(case, feedback, options)
        while next_pass.exists():
            if not options.quiet:
                print("---", flush=True)
            _play_pass(next_pass.replace(case), feedback, options)
        score = _read_feedback(feedback / "score.txt")
    _end_tool(0, f"Accepted\nScore = {score}" if score else "Accepted")
