# Wrong: it takes as many stones as it may.
n, k = map(int, input().split())
while n:
    move = min(n, k)
    print(move, flush=True)
    n -= move
    if n:
        n -= int(input())
