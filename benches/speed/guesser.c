/* A binary search for the starter's game, whose replies are `yes` or 1. */
#include <stdio.h>

int main(void) {
    long long low = 1, high;
    char reply[8];
    if (scanf("%lld", &high) != 1) return 1;
    while (low < high) {
        long long middle = (low + high) / 2;
        printf("? %lld\n", middle), fflush(stdout);
        if (scanf("%7s", reply) != 1) return 1;
        if (*reply == 'y' || *reply == '1') high = middle;
        else low = middle + 1;
    }
    printf("! %lld\n", low);
}
