M = 1_000_000_009


def ask(left: int, right: int) -> int:
    print("?", left, right, flush=True)
    return int(input())


n, step = int(input()), 2
total, before = ask(1, n), 1
array: list[int] = []
for end in range(step, n + step, step):
    # A long stretch is cheap, so each prefix is asked from its far end.
    if end >= n:
        after = total
    elif 2 * end >= n:
        after = ask(1, end)
    else:
        after = total * pow(ask(end + 1, n), -1, M) % M
    block, before = after * pow(before, -1, M) % M, after
    least = next(p for p in range(array[-1] if array else 2, M) if block % p == 0)
    array += [least] if block == least else [least, block // least]
print("!", *array)
