"""Programs and cases that are given as text."""

from __future__ import annotations

import enum
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final, Union

from ._command import Error

# The languages that the command knows by an extension alone.
_EXTENSIONS = {
    "bash": ".sh",
    "c": ".c",
    "cpp": ".cpp",
    "csharp": ".cs",
    "go": ".go",
    "java": ".java",
    "javascript": ".js",
    "kotlin": ".kt",
    "pascal": ".pas",
    "python": ".py",
    "rust": ".rs",
}


@dataclass(frozen=True)
class Source:
    """The text of a solution or of one of the judge's programs, and its language as `--lang` takes it.

    `name` names the file in which the text is saved. A language of `colloq.toml` may need it, to
    get the right extension.
    """

    text: str | bytes = field(repr=False)
    lang: str
    name: str | None = None


@dataclass(frozen=True)
class Input:
    """The text of a case file, and of its answer file if the judge needs one.

    A case without a `name` is named by its place in the list, counted from 1.
    """

    text: str | bytes = field(repr=False)
    answer: str | bytes | None = field(default=None, repr=False)
    name: str | None = None


class Reference(enum.Enum):
    """The type of `REFERENCE`."""

    REFERENCE = "reference"


REFERENCE: Final = Reference.REFERENCE
"""Stands for the reference solver of a built-in problem, in place of a solution."""

Path = Union[str, "os.PathLike[str]"]
Program = Union[Path, Source]
SolutionArgument = Union[Path, Source, Reference]


def file_name(source: Source, stem: str) -> str:
    """The name of the file in which a source is saved."""
    # For example, `cpp17` is saved as `cpp` is, and `pypy3` as `python`.
    family = re.sub(r"\d+$", "", source.lang).replace("pypy", "python")
    return source.name or stem + _EXTENSIONS.get(family, "")


def check_told_by_name(source: Source, role: str) -> None:
    """Refuses a language that only `lang` could select, since that is for solutions alone."""
    if source.lang not in _EXTENSIONS and not source.name:
        raise Error(
            f"the {role}'s language is chosen by its file's extension, and `{source.lang}` "
            f"has none of its own; give the Source a `name`, or use one of: {', '.join(_EXTENSIONS)}"
        )


def common_language(
    solutions: Sequence[SolutionArgument], stated: str | None
) -> str | None:
    """The one `--lang` that suits all these solutions, or None if their extensions suffice."""
    languages = {_needed_language(solution, stated) for solution in solutions}
    if stated:
        languages.add(stated)
    if len(languages) > 1:
        names = ", ".join(sorted(language or "none" for language in languages))
        raise Error(f"one call takes one `lang`, and these solutions need: {names}")
    return next(iter(languages), None)


def _needed_language(solution: SolutionArgument, stated: str | None) -> str | None:
    if not isinstance(solution, Source):
        return stated
    extension = _EXTENSIONS.get(solution.lang)
    is_told_by_extension = extension and (solution.name or extension).endswith(
        extension
    )
    return None if is_told_by_extension and not stated else solution.lang
