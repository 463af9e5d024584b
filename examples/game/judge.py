# Players take 1 to k of the n stones in turn, and whoever takes the last one wins.
# The solution moves first, from a position that it can win.
from colloq.judge import *

n, k = size(1, 10_000), integer(1, 10)
assume(n % (k + 1) != 0)
say(n, k)
while n := n - read_int(1, min(n, k)):
    move = n % (k + 1) or 1
    n -= move
    say(move)
    if n == 0:
        reject("the judge took the last stone")
