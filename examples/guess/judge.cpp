// Find x from 1 to n. The reply to `? y` is 1 if x <= y, and 0 otherwise.
#include "colloq.h"
using namespace colloq;

int main() {
    long long n = size(1, 1'000'000'000'000'000'000), x = integer(1, n);
    say(n);
    while (query("?", 60)) say(x <= read_int(1, n));
    answer(x);
}
