n, k = map(int, input().split())
while n:
    move = n % (k + 1)
    print(move, flush=True)
    n -= move
    if n:
        n -= int(input())
