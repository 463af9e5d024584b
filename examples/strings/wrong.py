# Wrong: it never grows the word to the left.
def occurs(part: str) -> bool:
    print("?", part, flush=True)
    return input() == "1"


n, known = int(input()), ""
while longer := next((known + c for c in "abc" if occurs(known + c)), ""):
    known = longer
print("!", known)
