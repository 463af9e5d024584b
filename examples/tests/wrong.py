# Wrong: it does not reset its count between tests.
ones = 0
for _ in range(int(input())):
    for i in range(1, int(input()) + 1):
        print("?", i, flush=True)
        ones += int(input())
    print("!", ones, flush=True)
