# Wrong: it never looks at the last value.
n, best = int(input()), 1
for i in range(2, n):
    print("?", best, i, flush=True)
    if input() == "1":
        best = i
print("!", best)
