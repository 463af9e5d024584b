"""Grades thousands of different texts, and prints a row on what is left at two counts."""

import os
import resource
import subprocess
import time

import colloq

JUDGE = colloq.Source('cat "$1"; read answer; [ "$answer" = 6 ]', "bash")
CODES = ["read n; echo $((2 * n))", "echo 0", "exit 1", "if"]


def mib_on_disk(folder: str) -> float:
    return int(subprocess.check_output(["du", "-sk", folder]).split()[0]) / 1024


began = time.monotonic()
for number in range(1, 10_001):
    code = colloq.Source(f"{CODES[number % len(CODES)]} # {number}", "bash")
    result = colloq.run(
        JUDGE, code, input=colloq.Input("3\n"), sandbox=True, deadline=60, no_save=True
    )
    assert result.verdict not in ("JE", None), result.message
    if number in (1_000, 10_000):
        each = (time.monotonic() - began) * 1000 / number
        cache = mib_on_disk(os.environ["COLLOQ_CACHE_DIR"])
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        left = len(os.listdir()) + len(os.listdir(os.environ["TMPDIR"]))
        print(f"| {number} | {each:.0f} | {cache:.1f} | {peak:.1f} | {left} |")
