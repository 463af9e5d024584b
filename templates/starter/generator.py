"""Prints one case. `colloq stress` calls it as `generator.py SEED SIZE`, from size 1."""

import random
import sys

seed, size = map(int, sys.argv[1:])
random.seed(seed)
print(size, random.randint(1, size))
