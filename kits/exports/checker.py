# Exported by colloq. Polygon calls this checker with `INPUT OUTPUT ANSWER`. The interactor
# has judged the dialogue already, and has written its verdict to OUTPUT.
import re
import sys

with open(sys.argv[2], encoding="utf-8", errors="replace") as output:
    verdict = output.readline()
points = re.match(r"points (\d+(\.\d+)?) ", verdict)
if points:
    # Polygon may not find the points if any other text follows them.
    sys.stderr.write(f"points {points[1]}\n")
    sys.exit(7)
if verdict.startswith("ok "):
    sys.stderr.write("ok the interactor has accepted\n")
    sys.exit(0)
sys.stderr.write("wrong answer the interactor has not accepted\n")
sys.exit(1)
