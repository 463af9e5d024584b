/* Its ICPC interactor, which does the least that a judge can. */
#include <stdio.h>

int main(int argc, char **argv) {
    long n;
    char line[64];
    if (argc < 2 || fscanf(fopen(argv[1], "r"), "%ld", &n) != 1) return 1;
    printf("%ld 2\n", n);
    while (fflush(stdout), fgets(line, sizeof line, stdin)) {
        if (line[0] == '!') return getchar() == EOF ? 42 : 43;
        puts("0");
    }
    return 43;
}
