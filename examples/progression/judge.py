# Find the difference of a shuffled arithmetic progression. `> x y` compares two terms,
# and `? x` gives one modulo P. Of the 2n queries, at most q may ask for a value.
# time limit: 2 s
from colloq.judge import *

P = 1_000_000_007
n = size(2, 100_000)
q, a, d = choice([2, 2 * n]), integer(0, P - 1), integer(1, P - 1)
rank = permutation(n)
say(n, q)
while mark := query("?", ">", limit=2 * n):
    x = rank[read_int(1, n) - 1]
    if mark == "?":
        spend(1, q)
    say((a + (x - 1) * d) % P if mark == "?" else x > rank[read_int(1, n) - 1])
answer(d)
