"""Finding the command, and running it so that nothing outlives the call."""

from __future__ import annotations

import functools
import os
import shutil
import subprocess
import sysconfig
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

# The command ends its programs and removes its folders in much less.
_SECONDS_TO_END = 20


class Error(Exception):
    """A wrong call, unreadable input or a missing compiler. A rejection is no error."""


class Interrupted(Error):
    """A signal ended the command before it had a result."""


@functools.cache
def find_command() -> str:
    """The one that was installed with this module, or else the one on the PATH."""
    site = Path(__file__).absolute().parent.parent
    # Where pip puts it: with --target, in a prefix on Unix or Windows, and for a Windows user.
    beside = ["bin", "../../../bin", "../../Scripts", "../Scripts"]
    folders = [site / folder for folder in beside if site.name.endswith("-packages")]
    folders = [*(folders or [site / "bin"]), Path(sysconfig.get_path("scripts"))]
    name = "colloq.exe" if os.name == "nt" else "colloq"
    for folder in folders:
        if (folder / name).is_file():
            return os.path.normpath(folder / name)
    if found := shutil.which("colloq"):
        return os.path.abspath(found)
    raise Error("the colloq command is neither beside this module nor on the PATH")


def call(
    words: Sequence[str], on_line: Callable[[str], object], folder: str | None
) -> tuple[int, str]:
    """Gives each line of stdout to `on_line`, and returns the exit status and stderr."""
    command, verb = find_command(), words[0]
    with tempfile.TemporaryFile() as stderr:
        try:
            # Its stdin ends when this process does, however that happens.
            child = subprocess.Popen(
                [command, verb, "--json", "--stop-at-eof", *words[1:]],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                cwd=folder,
                env={**os.environ, "NO_COLOR": "1"},
            )
        except (OSError, ValueError) as error:
            raise Error(f"cannot start {command}: {error}") from None
        try:
            for line in child.stdout or ():
                # A kill may cut the last one.
                if line.endswith(b"\n"):
                    on_line(line.decode())
            child.wait()
        finally:
            _end(child)
        stderr.seek(0)
        return child.returncode, stderr.read().decode(errors="replace")


def _end(child: subprocess.Popen[bytes]) -> None:
    for pipe in (child.stdin, child.stdout):
        if pipe:
            pipe.close()
    try:
        # A forked copy of this process may hold the pipes open.
        if os.name != "nt":
            child.terminate()
        child.wait(_SECONDS_TO_END)
    except subprocess.TimeoutExpired:
        pass
    finally:
        child.kill()
        child.wait()
