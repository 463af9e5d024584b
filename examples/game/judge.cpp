// Players take 1 to k of the n stones in turn, and whoever takes the last one wins.
// The solution moves first, from a position that it can win.
#include "colloq.h"
using namespace colloq;

int main() {
    long long n = size(1, 10'000), k = integer(1, 10);
    assume(n % (k + 1) != 0);
    say(n, k);
    while (n -= read_int(1, std::min(n, k))) {
        long long move = std::max(n % (k + 1), 1LL);
        n -= move;
        say(move);
        if (n == 0) reject("the judge took the last stone");
    }
}
