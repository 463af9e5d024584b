// Find the difference of a shuffled arithmetic progression. `> x y` compares two terms,
// and `? x` gives one modulo P. Of the 2n queries, at most q may ask for a value.
// time limit: 2 s
#include "colloq.h"
using namespace colloq;

int main() {
    const long long P = 1'000'000'007, n = size(2, 100'000);
    long long q = choice({2LL, 2 * n}), a = integer(0, P - 1), d = integer(1, P - 1);
    auto rank = permutation(n);
    say(n, q);
    while (auto mark = query({"?", ">"}, 2 * n)) {
        long long x = rank[read_int(1, n) - 1];
        if (mark == "?") spend(1, q), say((a + (x - 1) * d) % P);
        else say(x > rank[read_int(1, n) - 1]);
    }
    answer(d);
}
