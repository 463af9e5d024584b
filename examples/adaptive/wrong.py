# Wrong: it splits unevenly, and hopes for the smaller part.
low, high = 1, int(input())
while low < high:
    middle = (2 * low + high) // 3
    print("?", middle, flush=True)
    low, high = (low, middle) if input() == "1" else (middle + 1, high)
print("!", low)
