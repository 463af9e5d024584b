def occurs(part: str) -> bool:
    print("?", part, flush=True)
    return input() == "1"


n, known = int(input()), ""
while longer := next((known + c for c in "abc" if occurs(known + c)), ""):
    known = longer
while len(known) < n:
    known = next(c + known for c in "abc" if occurs(c + known))
print("!", known)
