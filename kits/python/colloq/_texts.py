"""Saves the texts of a call as files, which is how the command takes them."""

from __future__ import annotations

import hashlib
import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from . import _flags, _source
from ._command import Error
from ._source import Input, Source

# The keywords whose values are programs of the judge's.
_PROGRAM_FLAGS = ("generator", "checker", "reference")


def out_folder(flags: Mapping[str, object]) -> str:
    return _flags.to_text(flags.get("out") or ".colloq")


class TextSaver:
    """Saves under `out`, or with `no_save` in a temporary folder that `close` removes.

    Under `out`, a path depends only on the text, so the command that repeats a failure
    goes on working.
    """

    def __init__(self, flags: Mapping[str, object]) -> None:
        self._out = None if flags.get("no_save") else out_folder(flags)
        self.temporary: str | None = None

    def close(self) -> None:
        if self.temporary:
            shutil.rmtree(self.temporary, ignore_errors=True)

    def solution(self, source: Source) -> str:
        return self._save({_source.file_name(source, "solution"): source.text})

    def program(self, program: object, role: str) -> str:
        """The path of a program of the judge's, which is a path already or a `Source`."""
        if not isinstance(program, Source):
            _refuse_bare_text(program, f"the {role}'s text", "Source(text, lang)")
            return _flags.to_operand(program)
        _source.check_told_by_name(program, role)
        return _flags.to_operand(
            self._save({_source.file_name(program, role): program.text})
        )

    def with_paths(self, flags: Mapping[str, object]) -> dict[str, object]:
        """The same flags, with the path of a saved file in place of each text."""
        saved = dict(flags)
        for role in _PROGRAM_FLAGS:
            if flags.get(role):
                saved[role] = self.program(flags[role], role)
        if cases := _flags.values_of(flags.get("input")):
            saved["input"] = [
                self._case(case, number) for number, case in enumerate(cases, 1)
            ]
        return saved

    def _case(self, case: object, number: int) -> object:
        if not isinstance(case, Input):
            _refuse_bare_text(case, "a case's text", "Input(text)")
            return case
        name = case.name or str(number)
        answer = {} if case.answer is None else {name + ".ans": case.answer}
        return self._save({name + ".in": case.text, **answer})

    def _save(self, texts: Mapping[str, str | bytes]) -> str:
        """Saves texts side by side under these names, and returns the path of the first."""
        for name in texts:
            if name != os.path.basename(name) or name in (".", ".."):
                raise Error(
                    f"the name of a text is a file's name alone, and not {name!r}"
                )
        # Text that a language model wrote may hold half of a surrogate pair.
        contents = [
            text.encode(errors="replace") if isinstance(text, str) else text
            for text in texts.values()
        ]
        digest = hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]
        try:
            folder = os.path.join(self._root(), "sources", digest)
            for name, content in zip(texts, contents):
                write_once(os.path.join(folder, name), content)
        except (OSError, ValueError) as error:
            place = f"{self._out} (`out` names another)" if self._out else "TMPDIR"
            raise Error(f"cannot save a text in {place}: {error}") from None
        return os.path.join(folder, next(iter(texts)))

    def _root(self) -> str:
        if self._out:
            return self._out
        self.temporary = self.temporary or tempfile.mkdtemp(prefix="colloq-texts-")
        return self.temporary

    def lasting(self, record: dict[str, Any]) -> dict[str, Any]:
        """A record that does not name the temporary folder, so that it is the same in every call."""
        if not self.temporary:
            return record
        gone = [
            name
            for name in ("input", "repeat")
            if self.temporary in (record.get(name) or "")
        ]
        rest: dict[str, Any] = self.without_folder(record)
        return {**rest, **dict.fromkeys(gone)}

    def without_folder(self, value: Any) -> Any:
        """A value of JSON, with the temporary folder left out of every path in it."""
        if isinstance(value, dict):
            return {name: self.without_folder(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self.without_folder(item) for item in value]
        if isinstance(value, str) and self.temporary:
            return value.replace(os.path.join(self.temporary, ""), "")
        return value


def _refuse_bare_text(value: object, what: str, wrapper: str) -> None:
    if isinstance(value, str) and "\n" in value and not os.path.exists(value):
        raise Error(f"{what} is given as `{wrapper}`")


def write_once(path: str, contents: bytes, mode: int = 0o644) -> None:
    """Writes a file atomically, unless it already has these contents.

    Other processes may be writing or reading the same file, and never see half of it.
    """
    with suppress(FileNotFoundError), open(path, "rb") as file:
        if file.read() == contents:
            return
    folder = os.path.dirname(path) or "."
    os.makedirs(folder, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=folder, prefix=".unfinished-")
    try:
        with open(descriptor, "wb") as output:
            output.write(contents)
        os.chmod(draft, mode)
        os.replace(draft, path)
    except BaseException:
        with suppress(OSError):
            os.remove(draft)
        raise
