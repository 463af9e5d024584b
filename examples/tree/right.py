def distances(v: int) -> list[int]:
    print("?", v, flush=True)
    return list(map(int, input().split()))


input()
first = distances(1)
print("!", max(distances(first.index(max(first)) + 1)))
