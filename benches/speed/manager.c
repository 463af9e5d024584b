/* Passes a number through two processes in turn, as often as its input says. */
#include <stdio.h>

int main(int argc, char **argv) {
    FILE *to[2], *from[2];
    int rounds, number = 0;
    if (argc != 5 || scanf("%d", &rounds) != 1) return 1;
    for (int i = 0; i < 2; i++) to[i] = fopen(argv[2 * i + 2], "w"), from[i] = fopen(argv[2 * i + 1], "r");
    for (int turn = 0; turn < 2 * rounds; turn++) {
        fprintf(to[turn % 2], "%d\n", number), fflush(to[turn % 2]);
        if (fscanf(from[turn % 2], "%d", &number) != 1) break;
    }
    printf("%d\n", number == 2 * rounds);
}
