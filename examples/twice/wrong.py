# Wrong: it does not undo a flip.
role, text = input().split()
if role == "send":
    print(f"{int(text):030b}")
else:
    x = int(text, 2)
    print(x)
