n = int(input())
order: list[int] = []
for i in range(1, n + 1):
    low, high = 0, len(order)
    while low < high:
        middle = (low + high) // 2
        print("?", i, order[middle], flush=True)
        low, high = (low, middle) if input() == "<" else (middle + 1, high)
    order.insert(low, i)
rank = {i: place for place, i in enumerate(order, 1)}
print("!", *(rank[i] for i in range(1, n + 1)))
