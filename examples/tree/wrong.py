# Wrong: it takes vertex 1 for an end of the longest path.
def distances(v: int) -> list[int]:
    print("?", v, flush=True)
    return list(map(int, input().split()))


input()
print("!", max(distances(1)))
