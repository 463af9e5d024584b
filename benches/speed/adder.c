#include <stdio.h>

int main(void) {
    for (int number; scanf("%d", &number) == 1; fflush(stdout)) printf("%d\n", number + 1);
}
