role, text = input().split()
if role == "send":
    print(f"{int(text):030b}")
else:
    x = int(text, 2)
    print(min(x, 2**30 - 1 - x))
