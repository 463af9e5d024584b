"""The two least terms differ by d.

A knockout tournament finds the least, and the second least is among those that lost
to it: n + ceil(log2 n) queries in all.
"""

P = 1_000_000_007
# Games that are asked together. Their replies must fit in a pipe until they are read.
BATCH = 1000


def value(x: int) -> int:
    print("?", x, flush=True)
    return int(input())


def knockout(players: list[int], beaten: list[list[int]]) -> int:
    """Return the position of the least term. beaten[x] collects those who lost to x."""
    while len(players) > 1:
        games = [(players[i - 1], players[i]) for i in range(1, len(players), 2)]
        players = players[2 * len(games) :]
        for start in range(0, len(games), BATCH):
            batch = games[start : start + BATCH]
            print("\n".join(f"> {x} {y}" for x, y in batch), flush=True)
            for x, y in batch:
                winner, loser = (y, x) if int(input()) == 1 else (x, y)
                beaten[winner].append(loser)
                players.append(winner)
    return players[0]


def main() -> None:
    n, _ = map(int, input().split())  # Two values are enough, so q does not matter.
    beaten: list[list[int]] = [[] for _ in range(n + 1)]
    least = knockout(list(range(1, n + 1)), beaten)
    second = knockout(beaten[least], beaten)
    print("!", (value(second) - value(least)) % P, flush=True)


if __name__ == "__main__":
    main()
