// Find x from 1 to n. The reply to `? y` is 1 if x <= y, and 0 otherwise.
// The judge has no x: each reply leaves as many candidates as it can.
#include "colloq.h"
using namespace colloq;

int main() {
    long long n = size(1, 1'000'000'000), low = 1, high = n;
    say(n);
    while (query("?", std::ceil(std::log2(n)))) {
        long long y = read_int(1, n);
        bool is_at_most = y - low + 1 >= high - y;
        if (is_at_most) high = std::min(high, y);
        else low = std::max(low, y + 1);
        say(is_at_most);
    }
    if (read_int(1, n) != low || low != high) reject("x may be anything from", low, "to", high);
}
