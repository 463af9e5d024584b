# The first run gets x, and sends it as a word of 30 bits. The second run gets that
# word, perhaps with every bit flipped, and must tell x.
from colloq.judge import *

x = size(0, 2**29 - 1)
flips = choice([False, True])
say("send", x)
bits = read()
if len(bits) != 30 or bits.strip("01"):
    reject("the word is not 30 bits")
restart()
say("receive", bits.translate(str.maketrans("01", "10")) if flips else bits)
answer(x)
