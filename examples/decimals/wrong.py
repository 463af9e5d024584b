# Wrong: it prints too few decimals.
low, high = 0.0, float(input())
for _ in range(45):
    middle = (low + high) / 2
    print(f"? {middle:.9f}", flush=True)
    low, high = (low, middle) if input() == "1" else (middle, high)
print(f"! {low:.5f}")
