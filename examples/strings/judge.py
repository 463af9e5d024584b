# Find a word of n letters from a to c. The reply to `? s` is 1 if s occurs in it.
from colloq.judge import *

n = size(1, 300)
secret = word(n, "abc")
say(n)
while query("?", limit=3 * n + 3):
    say(read() in secret)
answer(secret)
