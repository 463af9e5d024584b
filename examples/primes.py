"""Learns the product of every pair.

Two primes multiply to less than M, so each product can be factored.
"""

import sys

M = 1_000_000_009


def ask(left: int, right: int) -> int:
    print("?", left, right, flush=True)
    reply = int(sys.stdin.readline() or -1)
    if reply == -1:
        sys.exit()
    return reply


def prefix(count: int, n: int, total: int) -> int:
    """The product of the first elements, asked from the far end to keep it cheap."""
    if count >= n:
        return total
    if 2 * count >= n:
        return ask(1, count)
    return total * pow(ask(count + 1, n), -1, M) % M


def main() -> None:
    n = int(input())
    total, before = ask(1, n), 1
    array: list[int] = []
    for start in range(0, n, 2):
        after = prefix(start + 2, n, total)
        pair = after * pow(before, -1, M) % M
        least = next(p for p in range(array[-1] if array else 2, M) if pair % p == 0)
        array += [least] if pair == least else [least, pair // least]
        before = after
    print("!", *array, flush=True)


if __name__ == "__main__":
    main()
