"""The start of a solution of `primes`, with the commonest mistake of all."""

import sys

n = int(sys.stdin.readline())
print("?", 1, n)
product = int(sys.stdin.readline())
