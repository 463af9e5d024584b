"""Carrying files to a machine that shares no disk with this one.

There they lie under a root of their own, at the paths that they have here. So relative paths
and links between them go on working.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ._command import Error
from ._source import write_once

MOST_BYTES = 1 << 30
MOST_FILES = 300_000
_LEFT_OUT = (".git", ".colloq", "__pycache__")


class File(NamedTuple):
    path: str
    contents: bytes | str | None
    """The bytes of a file, the target of a link, or None for a folder."""
    mode: int


def pack(paths: Iterable[str], *, follows_links: bool = True) -> list[File]:
    """These files and folders, whole. A path that is missing is left for the command to name."""
    files: list[File] = []
    room = MOST_BYTES
    for top in paths:
        try:
            for path in _below(os.path.abspath(top), follows_links, ()):
                files.append(_read(path, follows_links, room))
                room -= len(files[-1].contents or b"")
                if room < 0 or len(files) > MOST_FILES:
                    limit = f"{MOST_BYTES >> 30} GiB and {MOST_FILES:,} files"
                    raise Error(
                        f"{top} is more than the {limit} that are sent to a node"
                    )
        except (OSError, ValueError) as error:
            raise Error(f"cannot read {top}: {error}") from None
    return files


def _below(path: str, follows_links: bool, above: tuple[str, ...]) -> Iterator[str]:
    is_kept_link = os.path.islink(path) and not follows_links
    if is_kept_link or os.path.isfile(path):
        yield path
    elif os.path.isdir(path) and (real := os.path.realpath(path)) not in above:
        yield path
        for name in sorted(os.listdir(path)):
            if name not in _LEFT_OUT:
                inner = os.path.join(path, name)
                yield from _below(inner, follows_links, (*above, real))


def _read(path: str, follows_links: bool, room: int) -> File:
    if os.path.islink(path) and not follows_links:
        return File(path, os.readlink(path), 0)
    if os.path.isdir(path):
        return File(path, None, 0)
    with open(path, "rb") as file:
        mode = os.fstat(file.fileno())
        return File(path, file.read(min(mode.st_size, room) + 1), mode.st_mode & 0o777)


def unpack(files: Iterable[File], root: str) -> None:
    """Others may be unpacking the same files."""
    for file in files:
        path = root + file.path
        if isinstance(file.contents, bytes):
            write_once(path, file.contents, file.mode | 0o600)
        elif file.contents is None:
            os.makedirs(path, exist_ok=True)
        else:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with suppress(FileExistsError):
                os.symlink(file.contents, path)
