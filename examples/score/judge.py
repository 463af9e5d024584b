# Find the place of the greatest of n values. The reply to `? i j` is 1 if value i
# is less than value j. The score is 100 for n - 1 queries, and less for more.
from colloq.judge import *

n = size(2, 1000)
p = permutation(n)
say(n)
asked = 0
while query("?", limit=10 * n):
    i, j = read_ints(2, 1, n)
    asked += 1
    say(p[i - 1] < p[j - 1])
answer(p.index(n) + 1)
score(100 * (n - 1) / max(asked, n - 1))
