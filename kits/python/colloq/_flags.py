"""The command's flags, as keywords. `colloq help COMMAND` says what each does.

A dash in a flag is an underscore here, and a word that Python reserves ends in one.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TypedDict, Union

from ._command import Error
from ._source import Input, Path, Program

Paths = Union[Path, Sequence[Path]]
Words = Union[str, Sequence[str]]
Time = Union[float, str]
"""A number of seconds, or a text such as "5m"."""


class _CommonFlags(TypedDict, total=False):
    time_limit: Time | None
    memory_limit: int | None
    wall_limit: Time | None
    output_limit: int | None
    judge_time_limit: Time | None
    judge_memory_limit: int | None
    deadlock_grace: Time | None
    build_time_limit: Time | None
    jobs: int | None
    shard: str | None
    sandbox: bool
    trust_judge: bool
    direct: bool
    processes: int | None
    fifo: bool
    stdio: bool
    out: Path | None
    report: Path | None
    junit: Path | None
    csv: Path | None


class _RunAndStressFlags(_CommonFlags, total=False):
    command: Sequence[Path] | None
    generator: Program | None
    cases: int | None
    seed: int | None
    keep_going: bool
    adversary: bool
    family: str | None
    minimize: bool
    dialect: str | None
    judge_arg: Words
    checker: Program | None
    reference: Program | None
    accept_if: str | None
    reject_if: str | None
    two_steps: bool
    lang: str | None
    define: Words
    include: Paths
    with_: Paths
    debug: bool
    explain: bool
    no_explain: bool


class RunFlags(_RunAndStressFlags, total=False):
    input: Path | Input | Sequence[Path | Input]
    deadline: Time | None
    no_save: bool
    case: Words
    compare: bool
    repeat: int | None


class StressFlags(_RunAndStressFlags, total=False):
    for_: Time | None
    shrink_for: Time | None
    min_size: int | None
    subtask: int | None
    max_size: int | None


class VerifyFlags(_CommonFlags, total=False):
    quick: bool
    no_save: bool


# The keywords that each command takes.
KEYWORDS = {
    "run": RunFlags.__optional_keys__,
    "stress": StressFlags.__optional_keys__,
    "verify": VerifyFlags.__optional_keys__,
}


def check_keywords(verb: str, flags: Mapping[str, object]) -> None:
    """Refuses a keyword that this command does not take, and suggests a similar one."""
    for name in flags.keys() - KEYWORDS[verb]:
        import difflib

        if name in ("json", "verbose", "watch"):
            raise Error(f"{verb} has no keyword `{name}`; it is for the command alone")
        likely_name = "time_limit" if name == "timeout" else name
        matches = difflib.get_close_matches(likely_name, KEYWORDS[verb], 1)
        hint = f"; did you mean `{matches[0]}`?" if matches else ""
        raise Error(f"{verb} has no keyword `{name}`{hint}")


def values_of(value: object) -> list[object]:
    """The values of a keyword. A list repeats its flag, and None or False leaves it out."""
    if value is None or value is False:
        return []
    return list(value) if isinstance(value, (list, tuple)) else [value]


def to_text(value: object) -> str:
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        return str(value)
    raise Error(f"expected a text, a path or a number, and not {value!r}")


def to_operand(path: object) -> str:
    """Writes a path so that the command cannot take it for a flag."""
    word = to_text(path)
    return os.path.join(".", word) if word.startswith("-") else word


def to_arguments(flags: Mapping[str, object]) -> list[str]:
    """Writes the keywords as flags. The solution's command comes last, after `--`."""
    arguments = []
    for name, value in flags.items():
        if name == "command":
            continue
        flag = "--" + name.rstrip("_").replace("_", "-")
        for item in values_of(value):
            arguments.append(flag if item is True else f"{flag}={to_text(item)}")
    command = [to_text(word) for word in values_of(flags.get("command"))]
    if command:
        arguments += ["--", *command]
    return arguments
