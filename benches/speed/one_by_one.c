/* The tournament for `progression` with q = 2, waiting for each reply. */
#include <stdio.h>

static int tree[2 * 131072];

static long ask(const char *format, int x, int y) {
    long reply = 0;
    printf(format, x, y);
    fflush(stdout);
    return scanf("%ld", &reply) == 1 ? reply : 0;
}

/* 0 stands for no term. */
static int lesser(int x, int y) { return !x || !y ? x + y : ask("> %d %d\n", x, y) ? y : x; }

int main(void) {
    int n, q, leaves = 131072, second = 0;
    if (scanf("%d %d", &n, &q) != 2) return 1;
    for (int x = 1; x <= n; x++) tree[leaves + x - 1] = x;
    for (int at = leaves - 1; at; at--) tree[at] = lesser(tree[2 * at], tree[2 * at + 1]);
    for (int at = leaves + tree[1] - 1; at > 1; at /= 2) second = lesser(second, tree[at ^ 1]);
    long least = ask("? %d\n", tree[1], 0), next = ask("? %d\n", second, 0);
    printf("! %ld\n", (next - least + 1000000007) % 1000000007);
}
