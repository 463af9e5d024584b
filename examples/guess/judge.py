# Find x from 1 to n. The reply to `? y` is 1 if x <= y, and 0 otherwise.
from colloq.judge import *

n = size(1, 10**18)
x = integer(1, n)
say(n)
while query("?", limit=60):
    say(x <= read_int(1, n))
answer(x)
