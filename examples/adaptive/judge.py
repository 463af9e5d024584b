# Find x from 1 to n. The reply to `? y` is 1 if x <= y, and 0 otherwise.
# The judge has no x: each reply leaves as many candidates as it can.
from colloq.judge import *

n = size(1, 10**9)
low, high = 1, n
say(n)
while query("?", limit=(n - 1).bit_length()):
    y = read_int(1, n)
    is_at_most = y - low + 1 >= high - y
    low, high = (low, min(high, y)) if is_at_most else (max(low, y + 1), high)
    say(is_at_most)
if not low == read_int(1, n) == high:
    reject(f"x may be anything from {low} to {high}")
