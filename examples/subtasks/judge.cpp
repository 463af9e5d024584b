// Find x from 1 to n. The reply to `? y` is 1 if x <= y, and 0 otherwise.
// n is at most 20 for 30 points, and at most 1,000,000,000 for the other 70.
#include "colloq.h"
using namespace colloq;

int main() {
    long long n = size(1, subtask({{30, 20}, {70, 1'000'000'000}}));
    long long x = integer(1, n);
    say(n);
    while (query("?", 30)) say(x <= read_int(1, n));
    answer(x);
}
