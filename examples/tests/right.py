for _ in range(int(input())):
    ones = 0
    for i in range(1, int(input()) + 1):
        print("?", i, flush=True)
        ones += int(input())
    print("!", ones, flush=True)
