# Wrong: it stops with two candidates left.
low, high = 1, int(input())
while low + 1 < high:
    middle = (low + high) // 2
    print("?", middle, flush=True)
    low, high = (low, middle) if input() == "1" else (middle + 1, high)
print("!", low)
