# Find a hidden permutation. The reply to `? i j` compares two of its elements.
from colloq.judge import *

n = size(1, 1000)
p = permutation(n)
say(n)
while query("?", limit=n * (n - 1).bit_length()):
    i, j = read_ints(2, 1, n)
    say("<" if p[i - 1] < p[j - 1] else ">")
answer(p)
