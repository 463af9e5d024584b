"""Packs files for a machine that shares no disk with this one, and unpacks them there.

They are unpacked under a root folder, at the paths that they have here. So relative paths and
links between them go on working.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ._command import Error
from ._texts import write_once

MAX_BYTES = 1 << 30
MAX_FILES = 300_000
_SKIPPED_NAMES = (".git", ".colloq", "__pycache__")


class PackedFile(NamedTuple):
    path: str
    contents: bytes | str | None
    """The bytes of a file, the target of a link, or None for a folder."""
    mode: int


def pack(paths: Iterable[str], *, follows_links: bool = True) -> list[PackedFile]:
    """Reads these files, and all that is in these folders.

    A missing path is skipped, so that the command reports it in its usual words.
    """
    files: list[PackedFile] = []
    bytes_left = MAX_BYTES
    for top in paths:
        try:
            for path in _walk(os.path.abspath(top), follows_links, ()):
                files.append(_read(path, follows_links, bytes_left))
                bytes_left -= len(files[-1].contents or b"")
                if bytes_left < 0 or len(files) > MAX_FILES:
                    limit = f"{MAX_BYTES >> 30} GiB and {MAX_FILES:,} files"
                    raise Error(
                        f"{top} is more than the {limit} that are sent to a node"
                    )
        except (OSError, ValueError) as error:
            raise Error(f"cannot read {top}: {error}") from None
    return files


def refuse_links_out(package: str) -> None:
    """Fails if a folder has a link that leads out of it.

    `pack` would send the link's target, and the sandbox on the node could not tell.
    """
    root = os.path.join(os.path.realpath(package), "")
    for folder, subfolders, names in os.walk(package):
        for path in (os.path.join(folder, name) for name in subfolders + names):
            real = os.path.join(os.path.realpath(path), "")
            if os.path.exists(path) and not real.startswith(root):
                raise Error(
                    f"{path} leads outside the package, which `sandbox` forbids"
                )


def _walk(path: str, follows_links: bool, ancestors: tuple[str, ...]) -> Iterator[str]:
    """Yields a path and all paths below it.

    `ancestors` holds the real paths of the folders above, so that a loop of links ends.
    """
    is_kept_link = os.path.islink(path) and not follows_links
    if is_kept_link or os.path.isfile(path):
        yield path
    elif os.path.isdir(path) and (real := os.path.realpath(path)) not in ancestors:
        yield path
        for name in sorted(os.listdir(path)):
            if name not in _SKIPPED_NAMES:
                inner = os.path.join(path, name)
                yield from _walk(inner, follows_links, (*ancestors, real))


def _read(path: str, follows_links: bool, bytes_left: int) -> PackedFile:
    if os.path.islink(path) and not follows_links:
        return PackedFile(path, os.readlink(path), 0)
    if os.path.isdir(path):
        return PackedFile(path, None, 0)
    with open(path, "rb") as file:
        status = os.fstat(file.fileno())
        # One byte more than is allowed shows the caller that the limit is passed.
        contents = file.read(min(status.st_size, bytes_left) + 1)
        return PackedFile(path, contents, status.st_mode & 0o777)


def unpack(files: Iterable[PackedFile], root: str) -> None:
    """Writes the files under `root`. Other processes may be unpacking the same files."""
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
