"""Prints the median seconds of the command, and of the same call from Python in two ways."""

import statistics
import subprocess
import timeit
from collections.abc import Callable
from pathlib import Path

import colloq

Path("one.c").write_text(text := "int main(void) { return 0; }")
command = ["colloq", "run", "primes", "one.c", "--keep-going", "--json"]
calls: list[Callable[[], object]] = [
    lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=False),
    lambda: colloq.run("primes", "one.c", keep_going=True),
    lambda: colloq.run("primes", colloq.Source(text, "c"), keep_going=True),
]
rounds = [[timeit.timeit(call, number=1) for call in calls] for _ in range(51)]
print(*map(statistics.median, zip(*rounds)))
