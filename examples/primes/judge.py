# Find a sorted array of primes. The reply to `? l r` is the product of that stretch,
# modulo 1000000009, and costs 1 / (r - l + 1)^2 of a budget of 0.45.
# time limit: 1 s
from fractions import Fraction
from math import isqrt, prod

from colloq.judge import *

primes = [p for p in range(2, 10**4) if all(p % d for d in range(2, isqrt(p) + 1))]
n = size(2, 500)
a = sorted(primes[i] for i in integers(n, 0, len(primes) - 1))
refusal(-1)
say(n)
while query("?"):
    left = read_int(1, n)
    right = read_int(left, n)
    spend(Fraction(1, (right - left + 1) ** 2), Fraction(45, 100))
    say(prod(a[left - 1 : right]) % 1_000_000_009)
answer(a)
