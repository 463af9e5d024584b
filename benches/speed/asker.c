/* A solution of `progression` that asks as many times as the opening says, and answers 1. */
#include <stdio.h>

int main(void) {
    long n, q, reply;
    if (scanf("%ld %ld", &n, &q) != 2) return 1;
    while (n--) {
        puts("> 1 2");
        fflush(stdout);
        if (scanf("%ld", &reply) != 1) return 1;
    }
    puts("! 1");
}
