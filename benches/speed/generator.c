/* The smallest case of `progression`. */
#include <stdio.h>

int main(void) { puts("2 2\n0 1\n0 1"); }
