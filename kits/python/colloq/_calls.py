"""`run`, `stress` and `verify`. Each may be called from many threads at once."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Optional

from . import _command, _flags, _source
from ._command import Error, Interrupted
from ._results import Case, Collector, Result, json_line
from ._source import REFERENCE, Path, Program, SolutionArgument, Source
from ._texts import TextSaver

if TYPE_CHECKING:
    from typing_extensions import Unpack

OnCase = Optional[Callable[[Case], object]]


def run(
    judge: Program,
    *solutions: SolutionArgument,
    on_case: OnCase = None,
    **flags: Unpack[_flags.RunFlags],
) -> Result:
    """Judges solutions on every case, as `colloq run` does. Its flags are keywords.

    `on_case` gets each case as it finishes. An exception in it stops the work.
    """
    return call("run", judge, solutions, flags, on_case)


def stress(
    judge: Program,
    solution: SolutionArgument | None = None,
    *,
    on_case: OnCase = None,
    **flags: Unpack[_flags.StressFlags],
) -> Result:
    """Tries generated cases until one fails. The result's cases are the shrunk failures."""
    solutions = [] if solution is None else [solution]
    return call("stress", judge, solutions, flags, on_case)


def verify(
    package: Path, *, on_case: OnCase = None, **flags: Unpack[_flags.VerifyFlags]
) -> Result:
    """Checks that each submission of a package earns its label."""
    return call("verify", package, [], flags, on_case)


def save_sources(
    solutions: Sequence[SolutionArgument], flags: Mapping[str, object], texts: TextSaver
) -> tuple[list[str], dict[str, object]]:
    """Saves each `Source` as a file.

    Returns the paths of all solutions, and the flags with the `lang` that the solutions need.
    """
    if REFERENCE in solutions:
        if len(solutions) > 1 or _flags.values_of(flags.get("command")):
            raise Error("colloq.REFERENCE must be the only solution of its call")
        return [], dict(flags)
    stated_lang = _flags.to_text(flags["lang"]) if flags.get("lang") else None
    lang = _source.common_language(solutions, stated_lang)
    paths = [
        texts.solution(solution) if isinstance(solution, Source) else solution
        for solution in solutions
    ]
    return [_flags.to_operand(path) for path in paths], {**flags, "lang": lang}


def check_input_not_empty(flags: Mapping[str, object]) -> None:
    """Refuses an empty list of case files, for which the command would judge the default cases."""
    given = flags.get("input")
    if isinstance(given, (list, tuple)) and not given:
        raise Error("`input` is an empty list; leave it out to judge the default cases")


def check_solutions(
    verb: str, solutions: Sequence[SolutionArgument], flags: Mapping[str, object]
) -> None:
    """Explains the usual mistakes in passing solutions."""
    if (
        verb != "verify"
        and not solutions
        and not _flags.values_of(flags.get("command"))
    ):
        raise Error(
            f"{verb} was given no solution; "
            "colloq.REFERENCE names the reference solver of a built-in problem"
        )
    for solution in solutions:
        if isinstance(solution, (list, tuple)):
            raise Error("each solution is an argument, as in `run(judge, *paths)`")
        if (
            isinstance(solution, str)
            and "\n" in solution
            and not os.path.exists(solution)
        ):
            raise Error("a solution's text is given as `Source(text, lang)`")


def error_message(stderr: str) -> str:
    """The command's error, without the notes before it and the usage after it."""
    message = ("\n" + stderr).split("\nerror: ", 1)[-1]
    return message.split("\n\nUsage: ")[0].split("\n\nFor more")[0].strip()


def call(
    verb: str,
    judge: Program,
    solutions: Sequence[SolutionArgument],
    flags: Mapping[str, object],
    on_case: OnCase = None,
    folder: str | None = None,
) -> Result:
    """Runs `colloq VERB` in `folder`, and collects its records."""
    _flags.check_keywords(verb, flags)
    check_input_not_empty(flags)
    check_solutions(verb, solutions, flags)
    collector, texts = Collector(), TextSaver(flags)

    def on_line(line: str) -> None:
        record = texts.lasting(json.loads(line))
        case = collector.add(json_line(record) if texts.temporary else line, record)
        if case and on_case:
            on_case(case)

    with closing(texts):
        judge_path = texts.program(judge, "judge")
        paths, flags = save_sources(solutions, texts.with_paths(flags), texts)
        flag_words = _flags.to_arguments({**flags, "temporary": texts.temporary})
        arguments = [verb, judge_path, *paths, *flag_words]
        status, stderr = _command.call(arguments, on_line, folder)
    stderr = texts.without_folder(stderr)
    # The command's own exit statuses are 0 to 3.
    if not 0 <= status <= 3:
        is_signal = status < 0 or 128 < status < 256
        error_type = Interrupted if is_signal else Error
        raise error_type(f"colloq ended with status {status}\n{stderr}".strip())
    result = collector.result(stderr.splitlines())
    if result is None:
        raise Error(error_message(stderr))
    return result
