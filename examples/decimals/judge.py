# Find a real x from 0 to n, within 1e-6, absolutely or relatively.
# The reply to `? y` is 1 if x <= y, and 0 otherwise.
from colloq.judge import *

n = size(1, 10**6)
x = real(0, n)
say(n)
while query("?", limit=45):
    say(x <= read_real(0, n))
answer(x)
