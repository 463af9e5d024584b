# Wrong: it tries one number after another, which earns only the first subtask.
n = int(input())
for x in range(1, n + 1):
    print("?", x, flush=True)
    if input() == "1":
        break
print("!", x)
