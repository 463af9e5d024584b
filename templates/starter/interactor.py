"""The judge of "guess the number". Change the rules below into your problem's.

What it prints goes to the solution, and what the solution prints comes to its stdin.
Exit status 0 accepts and 1 rejects; the last line of stderr is the reason.
"""

import random
import sys
from typing import NoReturn

TOKENS = (token for line in sys.stdin for token in line.split())


def reject(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(1)


def read_word() -> str:
    return next(TOKENS, None) or reject("the output ended before the answer")


def read_int(least: int, most: int) -> int:
    word = read_word()
    if not word.removeprefix("-").isdecimal() or not least <= int(word) <= most:
        reject(f"expected an integer from {least} to {most}, but got {word}")
    return int(word)


def say(*values: object) -> None:
    print(*values, flush=True)


def read_case() -> list[int]:
    """A case file holds `n secret`. Without a generator, `stress` gives just a seed."""
    numbers = [0]
    if len(sys.argv) > 1:
        with open(sys.argv[1]) as file:
            numbers = [int(word) for word in file.read().split()]
    if len(numbers) == 1:
        return [1000, random.Random(numbers[0]).randint(1, 1000)]
    return numbers


# The rules: `? x` asks whether the secret is at most x, and `! x` is the answer.
n, secret = read_case()
budget = (n - 1).bit_length()
say(n)
queries = 0
while (word := read_word()) == "?":
    queries += 1
    if queries > budget:
        reject(f"more than {budget} queries")
    say("yes" if secret <= read_int(1, n) else "no")
if word != "!":
    reject(f"expected ? or !, but got {word}")
answer = read_int(1, n)
if answer != secret:
    reject(f"the answer is {secret}, not {answer}")
