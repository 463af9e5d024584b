"""The command's JSON records, as data classes with the same names."""

from __future__ import annotations

import dataclasses
import json
from dataclasses import dataclass, field
from typing import Any, TypeVar


@dataclass(frozen=True)
class Case:
    """One solution on one case. A field that does not apply is None."""

    judge: str
    hashes: dict[str, str] | None = field(hash=False)
    solution: str
    case: str
    number: int | None
    verdict: str
    message: str
    queries: int | None
    cost: float | None
    budget: float | None
    size: int | None
    exchanges: int | None
    score: float | None
    cpu_ms: int
    wall_ms: int
    memory_kib: int
    input: str | None
    transcript: str | None
    test: int | None
    secret: str | None
    stderr: str | None
    judge_stderr: str | None
    stderr_file: str | None
    judge_stderr_file: str | None
    location: str | None
    finding: str | None
    repeat: str | None
    unbounded_score: float | None
    plays: int | None
    failed_plays: int | None
    needed: float | None
    subtask: int | None
    dialogue: list[str] | None = field(hash=False)


@dataclass(frozen=True)
class Group:
    """A subtask, or a subfolder of cases."""

    group: str
    verdict: str
    cases: int
    passed: int
    score: float | None
    full_score: float | None


@dataclass(frozen=True)
class Solution:
    """How one solution did. Its verdict is None if it could not be judged."""

    solution: str
    verdict: str | None
    message: str
    passed: int
    score: float | None
    unbounded_score: float | None
    expected: str | None
    matches: bool | None
    warnings: list[str]
    groups: list[Group]
    cases: list[Case] = field(repr=False)


@dataclass(frozen=True)
class Result:
    """What one call found. Its verdict is None if a solution could not be judged."""

    judge: str
    hashes: dict[str, str] | None
    """The hashes of the `judge`, the `cases` and the `limits`, which tell problems apart."""
    verdict: str | None
    message: str
    passed: int
    score: float | None
    unbounded_score: float | None
    seed: int | None
    warnings: list[str]
    groups: list[Group]
    solutions: list[Solution] = field(repr=False)
    cases: list[Case] = field(repr=False)
    summary: dict[str, Any] = field(repr=False)
    """The whole summary record, including the fields that only `stress` and `compare` have."""
    notes: list[str] = field(repr=False)
    """The lines that the command wrote to stderr."""
    jsonl: str = field(repr=False)
    """Every record as the command wrote it, for `colloq report`."""


_Record = TypeVar("_Record", Case, Group, Solution, Result)


def parse(
    record_type: type[_Record], record: dict[str, Any], **overrides: object
) -> _Record:
    """Makes a data class from a JSON record. Fields that a newer command adds are ignored."""
    groups = [parse(Group, group) for group in record.get("groups", ())]
    values = {**record, "groups": groups, **overrides}
    fields: dict[str, Any] = {
        member.name: values.get(member.name)
        for member in dataclasses.fields(record_type)
    }
    return record_type(**fields)


def json_line(record: dict[str, Any]) -> str:
    """Writes a record as the command does."""
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n"


class Collector:
    """Builds a result from its records, one at a time."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._cases: list[Case] = []
        self._solutions: list[Solution] = []
        # The index in `_cases` of the first case of the solution that is being judged.
        self._solution_start = 0
        self._summary: dict[str, Any] | None = None

    def add(self, line: str, record: dict[str, Any]) -> Case | None:
        """Takes one line of output and its parsed record. Returns the case, if it is one."""
        self._lines.append(line)
        if record["type"] == "case":
            self._cases.append(parse(Case, record))
            return self._cases[-1]
        if record["type"] == "summary":
            self._summary = record
        # A run of one solution has no `solution` record, and its summary serves as one.
        is_lone_summary = record["type"] == "summary" and not self._solutions
        if record["type"] == "solution" or (is_lone_summary and record.get("solution")):
            cases = self._cases[self._solution_start :]
            self._solution_start = len(self._cases)
            self._solutions.append(parse(Solution, record, cases=cases))
        return None

    def result(self, notes: list[str]) -> Result | None:
        """Returns the result, or None if no summary has come."""
        if self._summary is None:
            return None
        return parse(
            Result,
            self._summary,
            solutions=self._solutions,
            cases=self._cases,
            summary=self._summary,
            notes=notes,
            jsonl="".join(self._lines),
        )
