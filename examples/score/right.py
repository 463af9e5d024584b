n, best = int(input()), 1
for i in range(2, n + 1):
    print("?", best, i, flush=True)
    if input() == "1":
        best = i
print("!", best)
