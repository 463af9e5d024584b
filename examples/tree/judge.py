# Find the diameter of a hidden tree. The reply to `? v` is every distance from v.
from colloq.judge import *

n = size(1, 50_000)
near: list[list[int]] = [[] for _ in range(n + 1)]
for u, v in tree(n):
    near[u].append(v)
    near[v].append(u)


def distances(start: int) -> list[int]:
    found, queue = {start: 0}, [start]
    for u in queue:
        queue += [v for v in near[u] if v not in found]
        found.update({v: found[u] + 1 for v in near[u] if v not in found})
    return [found[v] for v in range(1, n + 1)]


say(n)
while query("?", limit=2):
    say(distances(read_int(1, n)))
answer(max(distances(max(zip(distances(1), range(1, n + 1)))[1])))
