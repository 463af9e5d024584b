// Find a real x from 0 to n, within 1e-6, absolutely or relatively.
// The reply to `? y` is 1 if x <= y, and 0 otherwise.
#include "colloq.h"
using namespace colloq;

int main() {
    long long n = size(1, 1'000'000);
    double x = real(0, n);
    say(n);
    while (query("?", 45)) say(x <= read_real(0, n));
    answer(x);
}
