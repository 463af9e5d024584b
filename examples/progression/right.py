P = 1_000_000_007


def ask(*query: object) -> int:
    print(*query, flush=True)
    return int(input())


n, _ = map(int, input().split())
least, most = (2, 1) if ask(">", 1, 2) else (1, 2)
for x in range(3, n + 1, 2):
    y = min(x + 1, n)
    low, high = (y, x) if x != y and ask(">", x, y) else (x, y)
    least = low if ask(">", least, low) else least
    most = high if ask(">", high, most) else most
print("!", (ask("?", most) - ask("?", least)) * pow(n - 1, -1, P) % P)
