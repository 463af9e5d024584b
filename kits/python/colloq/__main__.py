"""`python -m colloq` is the command, for where pip's scripts are not on the PATH."""

import os
import signal
import subprocess
import sys

from ._command import Error, find_command

try:
    words = [find_command(), *sys.argv[1:]]
except Error as error:
    sys.exit(f"error: {error}")
if os.name != "nt":
    os.execv(words[0], words)
# Windows has no `exec`. The command gets Ctrl-C too, and decides when to end.
signal.signal(signal.SIGINT, lambda *_: None)
sys.exit(subprocess.call(words))
